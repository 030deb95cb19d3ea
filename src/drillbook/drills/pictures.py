"""Small SVG pictures, drawn from an instance's proven numbers. The card's style sheet colours them."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

_WIDTH, _HEIGHT, _MARGIN = 280, 190, 24
Point = Sequence[Any]


class _Plot:
    """Axes that hold the given points and the origin."""

    def __init__(self, points: Iterable[Point], square: bool) -> None:
        xs, ys = zip((0, 0), *((float(x), float(y)) for x, y in points), strict=True)
        self.left, self.right = math.floor(min(xs)) - 0.5, math.ceil(max(xs)) + 0.5
        self.bottom, self.top = math.floor(min(ys)) - 0.5, math.ceil(max(ys)) + 0.5
        self.x_scale = (_WIDTH - 2 * _MARGIN) / (self.right - self.left)
        self.y_scale = (_HEIGHT - 2 * _MARGIN) / (self.top - self.bottom)
        if square:  # so that a right angle looks like one
            self.x_scale = self.y_scale = min(self.x_scale, self.y_scale)
        self.shapes: list[str] = []
        self.segment((self.left, 0), (self.right, 0), "axis")
        self.segment((0, self.bottom), (0, self.top), "axis")
        for x in {round(self.left + 0.5), round(self.right - 0.5)} - {0}:
            self.label((x, 0), str(x), 0, 14)
        for y in {round(self.bottom + 0.5), round(self.top - 0.5)} - {0}:
            self.label((0, y), str(y), -12, 4)

    def at(self, point: Point) -> tuple[int, int]:
        x = _WIDTH / 2 + (float(point[0]) - (self.left + self.right) / 2) * self.x_scale
        return round(x), round(_HEIGHT / 2 - (float(point[1]) - (self.bottom + self.top) / 2) * self.y_scale)

    def segment(self, start: Point, end: Point, role: str) -> None:
        self.shapes.append('<path class="{}" d="M{} {}L{} {}"/>'.format(role, *self.at(start), *self.at(end)))

    def line(self, through: Point, direction: Point) -> None:
        (x, y), (dx, dy) = map(float, through), map(float, direction)
        bounds = ((self.left, self.right, x, dx), (self.bottom, self.top, y, dy))
        spans = [sorted(((low - at) / step, (high - at) / step)) for low, high, at, step in bounds if step]
        first, last = max(span[0] for span in spans), min(span[1] for span in spans)
        self.segment((x + first * dx, y + first * dy), (x + last * dx, y + last * dy), "fit")

    def dot(self, point: Point) -> None:
        self.shapes.append('<circle cx="{}" cy="{}" r="4"/>'.format(*self.at(point)))

    def label(self, point: Point, text: str, right: int, down: int) -> None:
        x, y = self.at(point)
        self.shapes.append(f'<text x="{x + right}" y="{y + down}">{text.replace("-", "−")}</text>')


def _svg(description: str, shapes: Iterable[str]) -> str:
    opening = f'<svg class="plot" viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="{description}">'
    return f"{opening}{''.join(shapes)}</svg>"


def fitted_line(xs: Iterable[Any], ys: Iterable[Any], intercept: Any, slope: Any) -> str:
    pairs = [((x, y), (x, intercept + slope * x)) for x, y in zip(xs, ys, strict=True)]
    plot = _Plot((point for pair in pairs for point in pair), square=False)
    plot.line((0, intercept), (1, slope))
    for point, fitted in pairs:
        plot.segment(point, fitted, "residual")
        plot.dot(point)
    return _svg("The points, the line and the residuals", plot.shapes)


def projections(points: Iterable[Point], centre: Point, direction: Point) -> str:
    """Points, an axis through `centre`, and the perpendicular from each point to it."""
    (cx, cy), (dx, dy) = map(float, centre), map(float, direction)
    pairs = []
    for x, y in points:
        along = ((x - cx) * dx + (y - cy) * dy) / (dx * dx + dy * dy)
        pairs.append(((x, y), (cx + along * dx, cy + along * dy)))
    plot = _Plot((point for pair in pairs for point in pair), square=True)
    plot.line(centre, direction)
    for point, foot in pairs:
        plot.segment(point, foot, "residual")
        plot.dot(point)
    return _svg("Each point and its projection on the axis", plot.shapes)


def scree(eigenvalues: Sequence[Any], kept: int) -> str:
    width, floor = (_WIDTH - 2 * _MARGIN) // len(eigenvalues), _HEIGHT - _MARGIN
    shapes = [f'<path class="axis" d="M{_MARGIN} {floor}H{_WIDTH - _MARGIN}"/>']
    for index, value in enumerate(eigenvalues):
        left, height = _MARGIN + index * width, round(float(value / eigenvalues[0]) * (floor - _MARGIN))
        role = "kept" if index < kept else "dropped"
        shapes.append(
            f'<rect class="{role}" x="{left + 4}" y="{floor - height}" width="{width - 8}" height="{height}"/>'
        )
        shapes.append(f'<text x="{left + width // 2}" y="{floor - height - 5}">{float(value):g}</text>')
        shapes.append(f'<text x="{left + width // 2}" y="{floor + 15}">PC{index + 1}</text>')
    return _svg("The eigenvalues in order, with the kept ones coloured", shapes)
