"""Pictures of a fit and of principal components."""

from collections.abc import Iterable, Sequence
from typing import Any

from drillbook.drills.builtin.pictures.plot import HEIGHT, MARGIN, WIDTH, Plot, Point, svg


def fitted_line(xs: Iterable[Any], ys: Iterable[Any], intercept: Any, slope: Any) -> str:
    pairs = [((x, y), (x, intercept + slope * x)) for x, y in zip(xs, ys, strict=True)]
    plot = Plot((point for pair in pairs for point in pair), square=False)
    plot.line((0, intercept), (1, slope))
    for point, fitted in pairs:
        plot.segment(point, fitted, "residual")
        plot.dot(point)
    return svg("The points, the line and the residuals", plot.shapes)


def projections(points: Iterable[Point], centre: Point, direction: Point) -> str:
    """Points, an axis through `centre`, and the perpendicular from each point to it."""
    (cx, cy), (dx, dy) = map(float, centre), map(float, direction)
    pairs = []
    for x, y in points:
        along = ((x - cx) * dx + (y - cy) * dy) / (dx * dx + dy * dy)
        pairs.append(((x, y), (cx + along * dx, cy + along * dy)))
    plot = Plot((point for pair in pairs for point in pair), square=True)
    plot.line(centre, direction)
    for point, foot in pairs:
        plot.segment(point, foot, "residual")
        plot.dot(point)
    return svg("Each point and its projection on the axis", plot.shapes)


def scree(eigenvalues: Sequence[Any], kept: int) -> str:
    width, floor = (WIDTH - 2 * MARGIN) // len(eigenvalues), HEIGHT - MARGIN
    shapes = [f'<path class="axis" d="M{MARGIN} {floor}H{WIDTH - MARGIN}"/>']
    for index, value in enumerate(eigenvalues):
        left, height = MARGIN + index * width, round(float(value / eigenvalues[0]) * (floor - MARGIN))
        role = "kept" if index < kept else "dropped"
        shapes.append(
            f'<rect class="{role}" x="{left + 4}" y="{floor - height}" width="{width - 8}" height="{height}"/>'
        )
        shapes.append(f'<text x="{left + width // 2}" y="{floor - height - 5}">{float(value):g}</text>')
        shapes.append(f'<text x="{left + width // 2}" y="{floor + 15}">PC{index + 1}</text>')
    return svg("The eigenvalues in order, with the kept ones coloured", shapes)
