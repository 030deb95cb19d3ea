"""Pictures of two clusters and of how their centres move."""

from collections.abc import Sequence

from drillbook.drills.builtin.pictures.plot import (
    FLOOR,
    MARGIN,
    WIDTH,
    Coordinate,
    Plot,
    circle,
    path,
    rectangle,
    svg,
    text,
)
from drillbook.maths.evaluation.exact import Array

_ROLES = ("kept", "other")


def _square(x: int, y: int, role: str) -> str:
    return rectangle(role, x - 5, y - 5, 10, 10)


def on_a_line(points: Array, clusters: Sequence[int], centres: Sequence[Array]) -> str:
    """The centres step down towards the points. The last boundary that parted the points is dashed."""
    low, high = min(*points, *centres[0]), max(*points, *centres[0])
    left = 2 * MARGIN + 8

    def x(place: Coordinate) -> int:
        return round(left + float((place - low) / (high - low)) * (WIDTH - left - MARGIN / 2))

    rows = [MARGIN + (FLOOR - MARGIN) * row // len(centres) for row in range(len(centres))]
    shapes = [path("axis", f"M{left - 8} {FLOOR}H{WIDTH - 4}")]
    shapes.append(path("residual", f"M{x(sum(centres[-2]) / 2)} {rows[-2]}V{FLOOR}"))
    shapes += [text(20, y + 4, f"step {row}" if row else "start") for row, y in enumerate(rows)]
    for role, places in zip(_ROLES, zip(*centres, strict=True), strict=True):
        corners = list(zip(map(x, places), rows, strict=True))
        shapes.append(path("axis", "M" + " ".join(f"{a} {b}" for a, b in corners)))
        shapes += [_square(*corners[0], "node"), _square(*corners[-1], role)]
    is_crowded = x(1) - x(0) < 17
    for point, cluster in zip(points, clusters, strict=True):
        shapes.append(circle(_ROLES[cluster], x(point), FLOOR))
        shapes.append(text(x(point), FLOOR + (-9 if point % 2 and is_crowded else 17), point))
    return svg("The two clusters, and the path of each centre", shapes)


def in_the_plane(points: Array, clusters: Sequence[int], old: Array, new: Array) -> str:
    """The dashed line is as far from one old centre as from the other."""
    plot = Plot([*points, *old], square=True)
    across, up = old[1] - old[0]
    plot.line((old[0] + old[1]) / 2, (-up, across), "residual")
    for role, start, end in zip(_ROLES, old, new, strict=True):
        plot.segment(start, end, "axis")
        plot.shapes += [_square(*plot.at(start), "node"), _square(*plot.at(end), role)]
    for point, cluster in zip(points, clusters, strict=True):
        plot.dot(point, _ROLES[cluster])
    plot.shapes.append(text(WIDTH // 2, 12, "hollow squares: old centres; filled: new"))
    return svg("The two clusters, with their old and new centres", plot.shapes)
