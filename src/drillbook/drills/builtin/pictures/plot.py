"""The shapes of a picture, its frame, and axes to draw on. A shape's role is its class in drill.css."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction

from drillbook.maths.evaluation.exact import Array

WIDTH, HEIGHT, MARGIN = 280, 190, 24
FLOOR = HEIGHT - MARGIN  # on which bars stand
Coordinate = float | Fraction
Numbers = Sequence[Coordinate] | Array
Point = Numbers


def _style(role: str) -> str:
    return f' class="{role}"' if role else ""


def path(role: str, outline: str) -> str:
    return f'<path class="{role}" d="{outline}"/>'


def rectangle(role: str, left: float, top: float, width: float, height: float) -> str:
    return f'<rect class="{role}" x="{round(left)}" y="{round(top)}" width="{round(width)}" height="{round(height)}"/>'


def circle(role: str, x: float, y: float, radius: int = 4) -> str:
    return f'<circle{_style(role)} cx="{x}" cy="{y}" r="{radius}"/>'


def text(x: float, y: float, words: object, role: str = "") -> str:
    """Words centred on x, with real minus signs."""
    return f'<text{_style(role)} x="{round(x)}" y="{round(y)}">{str(words).replace("-", "−")}</text>'


def floor_line() -> str:
    return path("axis", f"M{MARGIN} {FLOOR}H{WIDTH - MARGIN}")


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
        """The pixel of a point."""
        x = WIDTH / 2 + (float(point[0]) - (self.left + self.right) / 2) * self.x_scale
        return round(x), round(HEIGHT / 2 - (float(point[1]) - (self.bottom + self.top) / 2) * self.y_scale)

    def segment(self, start: Point, end: Point, role: str) -> None:
        self.shapes.append(path(role, "M{} {}L{} {}".format(*self.at(start), *self.at(end))))

    def curve(self, points: Iterable[Point], role: str) -> None:
        """A line through the points. With the role "area" it is filled."""
        corners = " ".join("{} {}".format(*self.at(point)) for point in points)
        self.shapes.append(path(role, f"M{corners}"))

    def line(self, through: Point, direction: Point, role: str = "fit") -> None:
        """A line from edge to edge."""
        (x, y), (dx, dy) = map(float, through), map(float, direction)
        bounds = ((self.left, self.right, x, dx), (self.bottom, self.top, y, dy))
        spans = [sorted(((low - at) / step, (high - at) / step)) for low, high, at, step in bounds if step]
        first, last = max(span[0] for span in spans), min(span[1] for span in spans)
        self.segment((x + first * dx, y + first * dy), (x + last * dx, y + last * dy), role)

    def dot(self, point: Point, role: str = "") -> None:
        self.shapes.append(circle(role, *self.at(point)))

    def label(self, point: Point, words: str, right: int, down: int) -> None:
        """Words beside a point, so many pixels to the right and down."""
        x, y = self.at(point)
        self.shapes.append(text(x + right, y + down, words))


def svg(description: str, shapes: Iterable[str]) -> str:
    """The finished picture. The description is for a screen reader."""
    opening = f'<svg class="plot" viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{description}">'
    return f"{opening}{''.join(shapes)}</svg>"
