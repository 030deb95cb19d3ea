"""Pictures of slopes, of Newton's method and of constraints."""

import math
from collections.abc import Callable, Sequence

from drillbook.drills.builtin.pictures.plot import (
    HEIGHT,
    MARGIN,
    WIDTH,
    Coordinate,
    Plot,
    Point,
    circle,
    path,
    svg,
    text,
)
from drillbook.maths.evaluation.exact import Number

_PIECES = 36  # of a curve


def paths(values: Sequence[Number], slopes: Sequence[Number]) -> str:
    """`values` are those of t, u, v and z, and `slopes` those from t to u, u to z, t to v and v to z."""
    left, middle, right, level = 34, WIDTH // 2, WIDTH - 34, HEIGHT // 2
    t, u, v, z = places = (left, level), (middle, 34), (middle, HEIGHT - 34), (right, level)
    shapes = []
    for ((x0, y0), (x1, y1)), slope in zip(((t, u), (u, z), (t, v), (v, z)), slopes, strict=True):
        x, y = (x0 + x1) // 2, (y0 + y1) // 2
        x, y = x + (12 if x > middle else -12), y + (18 if y > level else -10)
        shapes.append(path("axis", f"M{x0} {y0}L{x1} {y1}"))
        shapes.append(text(x, y, f"× {slope}", "slope"))
    for (x, y), name, value in zip(places, "tuvz", values, strict=True):
        shapes.append(circle("node", x, y, 26))
        shapes.append(text(x, y + 4, f"{name} = {value}", "value"))
    return svg("The two paths from t to z, with the slope of each link", shapes)


def component(gradient: Point, direction: Point) -> str:
    """A gradient, and its component along a direction."""
    (gx, gy), (dx, dy) = map(float, gradient), map(float, direction)
    share = (gx * dx + gy * dy) / (dx * dx + dy * dy)
    foot = (share * dx, share * dy)
    plot = Plot((gradient, direction, foot), square=True)
    plot.line((0, 0), direction, "axis")
    plot.segment((0, 0), gradient, "axis")
    plot.segment((0, 0), foot, "fit")
    plot.segment(gradient, foot, "residual")
    for point, role, name in ((gradient, "", "∇f"), (direction, "other", "v")):
        plot.dot(point, role)
        plot.label(point, name, 14 if point[0] > 0 else -14, 4)
    return svg("The gradient and its component along the direction", plot.shapes)


def newton(f: Callable[[float], float], model: Callable[[float], float], start: Coordinate, end: Coordinate) -> str:
    """The graph near one step, and the tangent or parabola that stands in for it."""
    start, end = float(start), float(end)
    left, right = min(start, end) - 0.7 * abs(end - start), max(start, end) + 0.7 * abs(end - start)
    xs = [left + (right - left) * piece / _PIECES for piece in range(_PIECES + 1)]
    heights = (f(start), f(end), model(end))
    low, high = min(heights), max(heights)
    low, high = low - 0.4 * (high - low), high + 0.6 * (high - low)

    def at(x: float, y: float) -> tuple[float, float]:
        across, up = (x - left) / (right - left), (y - low) / (high - low)
        return round(MARGIN + across * (WIDTH - 2 * MARGIN), 1), round(HEIGHT - MARGIN - up * (HEIGHT - 2 * MARGIN), 1)

    # A step towards a root ends on the x-axis. Coordinate other is shown over a line at the foot of the picture.
    is_on_the_axis = math.isclose(model(end), 0, abs_tol=1e-9)
    floor = round(at(left, 0 if is_on_the_axis else low)[1])
    shapes = [path("axis", f"M{MARGIN} {floor}H{WIDTH - MARGIN}")]
    for function, role in ((f, "fit"), (model, "residual")):
        corners, was_inside = [], False
        for x in xs:
            if is_inside := low <= (y := function(x)) <= high:
                corners.append("{}{} {}".format(" " if was_inside else "M", *at(x, y)))
            was_inside = is_inside
        shapes.append(path(role, "".join(corners)))
    for x, name, role in ((start, "x₀", ""), (end, "x₁", "other")):
        across, up = at(x, model(x))
        shapes += [path("axis", f"M{across} {up}V{floor}"), circle(role, across, up)]
        shapes.append(f'<text x="{across}" y="{floor + (-9 if up > floor else 16)}">{name}</text>')
    return svg("The graph, the approximation at the start, and where the step lands", shapes)


def _ellipse(centre: Point, weights: Point, value: Coordinate) -> list[Point]:
    (x, y), (wide, tall) = map(float, centre), (math.sqrt(value / weight) for weight in weights)
    angles = (math.tau * piece / _PIECES for piece in range(_PIECES + 1))
    return [(x + wide * math.cos(angle), y + tall * math.sin(angle)) for angle in angles]


def _shade(plot: Plot, normal: Point, bound: Coordinate) -> None:
    """The part of the frame where normal · (x, y) ≥ bound."""
    frame = [(plot.left, plot.bottom), (plot.right, plot.bottom), (plot.right, plot.top), (plot.left, plot.top)]
    corners = []
    for start, end in zip(frame, frame[1:] + frame[:1], strict=True):
        here, there = (normal[0] * x + normal[1] * y - bound for x, y in (start, end))
        if here >= 0:
            corners.append(start)
        if here * there < 0:
            share = here / (here - there)
            corners.append((start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1])))
    plot.curve(corners, "area")


def line_and_level_curve(
    normal: Point, bound: Coordinate, centre: Point, weights: Point, value: Coordinate, best: Point, is_shaded: bool
) -> str:
    """The level curve is the ellipse at `value`. At 0 it is a point, and a small one near it is drawn."""
    (p, q), curve = normal, _ellipse(centre, weights, value or min(weights) / 2)
    share = (bound - p * centre[0] - q * centre[1]) / (p * p + q * q)
    nearest = (centre[0] + share * p, centre[1] + share * q)
    plot = Plot((*curve, nearest), square=True)
    if is_shaded:
        _shade(plot, normal, bound)
    plot.line(nearest, (-q, p))
    plot.curve(curve, "residual")
    plot.dot(best, "other")
    return svg("The constraint, a level curve of f and the best point", plot.shapes)


def circle_and_level_line(radius_squared: Coordinate, best: Point) -> str:
    """A circular constraint, with the best point and the one opposite."""
    ring = _ellipse((0, 0), (1, 1), radius_squared)
    plot = Plot(ring, square=True)
    plot.curve(ring, "fit")
    plot.line(best, (-best[1], best[0]), "residual")
    plot.dot((-best[0], -best[1]))
    plot.dot(best, "other")
    return svg("The circle, both candidates, and the level line of f through the best", plot.shapes)
