"""Pictures of two clusters and of how their centres move."""

from collections.abc import Sequence
from typing import Any

from drillbook.drills.builtin.pictures.plot import HEIGHT, MARGIN, WIDTH, Plot, svg

_ROLES = ("kept", "other")


def _square(x: int, y: int, role: str) -> str:
    return f'<rect class="{role}" x="{x - 5}" y="{y - 5}" width="10" height="10"/>'


def on_a_line(points: Sequence[Any], clusters: Sequence[int], path: Sequence[Sequence[Any]]) -> str:
    """The centres step down towards the points. The last boundary that parted the points is dashed."""
    low, high = min(*points, *path[0]), max(*points, *path[0])
    floor, left = HEIGHT - MARGIN, 2 * MARGIN + 8

    def x(place: Any) -> int:
        return round(left + float((place - low) / (high - low)) * (WIDTH - left - MARGIN / 2))

    rows = [MARGIN + (floor - MARGIN) * row // len(path) for row in range(len(path))]
    shapes = [f'<path class="axis" d="M{left - 8} {floor}H{WIDTH - 4}"/>']
    shapes.append(f'<path class="residual" d="M{x(sum(path[-2]) / 2)} {rows[-2]}V{floor}"/>')
    shapes += [f'<text x="20" y="{y + 4}">{f"step {row}" if row else "start"}</text>' for row, y in enumerate(rows)]
    for role, places in zip(_ROLES, zip(*path, strict=True), strict=True):
        corners = list(zip(map(x, places), rows, strict=True))
        shapes.append('<path class="axis" d="M{}"/>'.format(" ".join(f"{a} {b}" for a, b in corners)))
        shapes += [_square(*corners[0], "node"), _square(*corners[-1], role)]
    is_crowded = x(1) - x(0) < 17
    for point, cluster in zip(points, clusters, strict=True):
        shapes.append(f'<circle class="{_ROLES[cluster]}" cx="{x(point)}" cy="{floor}" r="4"/>')
        shapes.append(f'<text x="{x(point)}" y="{floor + (-9 if point % 2 and is_crowded else 17)}">{point}</text>')
    return svg("The two clusters, and the path of each centre", shapes)


def in_the_plane(points: Sequence[Any], clusters: Sequence[int], old: Sequence[Any], new: Sequence[Any]) -> str:
    """The dashed line is as far from one old centre as from the other."""
    plot = Plot([*points, *old], square=True)
    across, up = old[1] - old[0]
    plot.line((old[0] + old[1]) / 2, (-up, across), "residual")
    for role, start, end in zip(_ROLES, old, new, strict=True):
        plot.segment(start, end, "axis")
        plot.shapes += [_square(*plot.at(start), "node"), _square(*plot.at(end), role)]
    for point, cluster in zip(points, clusters, strict=True):
        plot.dot(point, _ROLES[cluster])
    plot.shapes.append(f'<text x="{WIDTH // 2}" y="12">hollow squares: old centres; filled: new</text>')
    return svg("The two clusters, with their old and new centres", plot.shapes)
