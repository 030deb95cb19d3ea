"""Pictures of a fit and of principal components."""

from collections.abc import Iterable

from drillbook.drills.builtin.pictures.plot import FLOOR, MARGIN, WIDTH, Plot, Point, floor_line, rectangle, svg, text
from drillbook.maths.evaluation.exact import Array, Number


def fitted_line(xs: Array, ys: Array, intercept: Number, slope: Number) -> str:
    """Points, a line and the residuals between them."""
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


def scree(eigenvalues: Array, kept: int) -> str:
    """A bar for each eigenvalue, of which the first `kept` are coloured."""
    width = (WIDTH - 2 * MARGIN) // len(eigenvalues)
    shapes = [floor_line()]
    for index, value in enumerate(eigenvalues):
        left, height = MARGIN + index * width, round(float(value / eigenvalues[0]) * (FLOOR - MARGIN))
        role = "kept" if index < kept else "dropped"
        shapes.append(rectangle(role, left + 4, FLOOR - height, width - 8, height))
        shapes.append(text(left + width // 2, FLOOR - height - 5, f"{float(value):g}"))
        shapes.append(text(left + width // 2, FLOOR + 15, f"PC{index + 1}"))
    return svg("The eigenvalues in order, with the kept ones coloured", shapes)
