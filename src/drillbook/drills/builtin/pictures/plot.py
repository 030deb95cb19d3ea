"""Axes to draw on, and the frame of any picture."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

WIDTH, HEIGHT, MARGIN = 280, 190, 24
Point = Sequence[Any]


class Plot:
    """Axes that hold the given points and the origin."""

    def __init__(self, points: Iterable[Point], square: bool) -> None:
        xs, ys = zip((0, 0), *((float(x), float(y)) for x, y in points), strict=True)
        self.left, self.right = math.floor(min(xs)) - 0.5, math.ceil(max(xs)) + 0.5
        self.bottom, self.top = math.floor(min(ys)) - 0.5, math.ceil(max(ys)) + 0.5
        self.x_scale = (WIDTH - 2 * MARGIN) / (self.right - self.left)
        self.y_scale = (HEIGHT - 2 * MARGIN) / (self.top - self.bottom)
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
        x = WIDTH / 2 + (float(point[0]) - (self.left + self.right) / 2) * self.x_scale
        return round(x), round(HEIGHT / 2 - (float(point[1]) - (self.bottom + self.top) / 2) * self.y_scale)

    def segment(self, start: Point, end: Point, role: str) -> None:
        self.shapes.append('<path class="{}" d="M{} {}L{} {}"/>'.format(role, *self.at(start), *self.at(end)))

    def curve(self, points: Iterable[Point], role: str) -> None:
        """With the role "area" it is filled."""
        corners = " ".join("{} {}".format(*self.at(point)) for point in points)
        self.shapes.append(f'<path class="{role}" d="M{corners}"/>')

    def line(self, through: Point, direction: Point, role: str = "fit") -> None:
        (x, y), (dx, dy) = map(float, through), map(float, direction)
        bounds = ((self.left, self.right, x, dx), (self.bottom, self.top, y, dy))
        spans = [sorted(((low - at) / step, (high - at) / step)) for low, high, at, step in bounds if step]
        first, last = max(span[0] for span in spans), min(span[1] for span in spans)
        self.segment((x + first * dx, y + first * dy), (x + last * dx, y + last * dy), role)

    def dot(self, point: Point, role: str = "") -> None:
        style = f' class="{role}"' if role else ""
        self.shapes.append('<circle{} cx="{}" cy="{}" r="4"/>'.format(style, *self.at(point)))

    def label(self, point: Point, text: str, right: int, down: int) -> None:
        x, y = self.at(point)
        self.shapes.append(f'<text x="{x + right}" y="{y + down}">{text.replace("-", "−")}</text>')


def svg(description: str, shapes: Iterable[str]) -> str:
    opening = f'<svg class="plot" viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{description}">'
    return f"{opening}{''.join(shapes)}</svg>"
