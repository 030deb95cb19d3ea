"""Pictures of distributions, of a tree of outcomes and of a chain's states."""

import cmath
import math
from collections.abc import Container, Sequence

from drillbook.drills.builtin.pictures.plot import HEIGHT, MARGIN, WIDTH, Numbers, circle, path, svg, text
from drillbook.maths.evaluation.exact import Array, Number
from drillbook.maths.printing.latex import decimal

_FLOOR = HEIGHT - 2 * MARGIN
_AXIS = path("axis", f"M8 {_FLOOR}H{WIDTH - 8}")
_REACH = 3.4  # standard deviations that are drawn on each side
_RADIUS = 15  # of a state
_PLACES = {2: (85 + 95j, 195 + 95j), 3: (140 + 58j, 72 + 154j, 208 + 154j)}


def bars(values: Sequence[int] | Array, chances: Numbers, chosen: Container[int], mean: Number | None = None) -> str:
    """A bar at each value, coloured if it is chosen. A mean is drawn as the pivot on which they balance."""
    step = (WIDTH - MARGIN) / (values[-1] - values[0] + 1)
    width, tallest = round(min(0.7 * step, 30)), float(max(chances))

    def across(value: Number) -> int:
        return round(MARGIN / 2 + (float(value) - values[0] + 0.5) * step)

    shapes = [_AXIS]
    for value, chance in zip(values, map(float, chances), strict=True):
        x, height = across(value), max(1, round(chance / tallest * (_FLOOR - MARGIN)))
        role = "kept" if value in chosen else "dropped"
        label = f"{round(chance + 1e-9, 3) or '≈0'}"  # the nudge rounds a half up
        shapes.append(path(role, f"M{x - width // 2} {_FLOOR}v-{height}h{width}v{height}"))
        shapes += [text(x, _FLOOR - height - 5, label), text(x, _FLOOR + 22, value)]
    if mean is not None:
        shapes.append(path("other", f"M{across(mean)} {_FLOOR}l6 10h-12"))
        shapes.append(text(across(mean), _FLOOR + 38, f"mean {decimal(mean)}", "value"))
    return svg("The probability of each value", shapes)


def bell(mean: Number, deviation: Number, low: Number | None, high: Number | None) -> str:
    """A normal density, shaded between two bounds. None stands for no bound."""

    def across(z: float) -> int:
        return round(WIDTH / 2 + z / _REACH * (WIDTH / 2 - 12))

    def outline(start: float, end: float) -> str:
        count = math.ceil(7 * (end - start))
        scores = (start + (end - start) * index / count for index in range(count + 1))
        return " ".join(f"{across(z)} {round(_FLOOR - (_FLOOR - 14) * math.exp(-z * z / 2))}" for z in scores)

    start = -_REACH if low is None else float(low - mean) / deviation
    end = _REACH if high is None else float(high - mean) / deviation
    shapes = [
        path("area", f"M{across(start)} {_FLOOR} {outline(start, end)}V{_FLOOR}"),
        path("fit", f"M{outline(-_REACH, _REACH)}"),
        _AXIS,
        text(14, _FLOOR + 34, "z", "value"),
    ]
    bounds = [each for each in (low, high) if each is not None]
    is_crowded = any(-deviation < each - mean < deviation and len(decimal(each)) > 3 for each in bounds)
    for value in bounds if is_crowded else (*bounds, mean):
        z = float(value - mean) / deviation
        shapes.append(path("axis", f"M{across(z)} {_FLOOR}v5"))
        shapes += [text(across(z), _FLOOR + 18, decimal(value)), text(across(z), _FLOOR + 34, f"{z:g}", "value")]
    return svg("The density, with the area that is asked for shaded", shapes)


def tree(causes: Sequence[str], seen: Sequence[str], paths: Sequence[Sequence[Number]], asked: int) -> str:
    """Each path holds the probability of a cause, then of each thing seen. What was not seen is a stub."""
    gap, step = (HEIGHT - 10) // len(causes), 216 // (len(seen) + 1)
    lines, shapes = {"axis": "", "fit": ""}, []
    for index, (cause, steps) in enumerate(zip(causes, paths, strict=True)):
        y, role = gap // 2 + index * gap + 5, "fit" if index == asked else "axis"
        lines[role] += f"M6 {HEIGHT // 2}L{step - 14} {y}"
        shapes.append(text(step / 2 - 10, (y + HEIGHT / 2) / 2 + (18 if y > HEIGHT / 2 else -8), decimal(steps[0])))
        shapes.append(text(step, y + 4, cause))
        for column, (name, chance) in enumerate(zip(seen, steps[1:], strict=True), 1):
            x = column * step
            lines[role] += f"M{x + 14} {y}h{step - 26}"
            lines["axis"] += f"M{x + 14} {y}l24 16"
            shapes += [text(x + step / 2, y - 6, decimal(chance)), text(x + step, y + 4, name)]
        shapes.append(text(254, y + 4, decimal(math.prod(steps)), "value" if index == asked else ""))
    edges = [path(role, line) for role, line in lines.items()]
    return svg("The tree of outcomes, with the product along each path that fits the evidence", edges + shapes)


def _spot(point: complex) -> str:
    return f"{round(point.real)} {round(point.imag)}"


def _arrow(start: complex, first: complex, second: complex, end: complex) -> str:
    """A curve with two control points, and a head."""
    back = 7 * (second - end) / abs(second - end)
    left, right = (_spot(end + back * cmath.rect(1, turn)) for turn in (0.45, -0.45))
    return f"M{_spot(start)}C{_spot(first)} {_spot(second)} {_spot(end)}M{left} {_spot(end)} {right}"


def states(names: str, transitions: Array) -> str:
    """Two or three states, with an arrow for each move that is possible. Points are complex numbers."""
    places = _PLACES[len(transitions)]
    centre, arrows, shapes = sum(places) / len(places), "", []
    for name, here, row in zip(names, places, transitions, strict=False):
        shapes.append(circle("node", round(here.real), round(here.imag), _RADIUS))
        shapes.append(text(here.real, here.imag + 4, name))
        for there, chance in ((there, chance) for there, chance in zip(places, row, strict=True) if chance):
            heading = there - here or here - centre
            way = heading / abs(heading)
            if there == here:
                arrows += _arrow(*(here + way * offset for offset in (13 - 8j, 42 - 22j, 42 + 22j, 13 + 8j)))
                label = here + way * (45 + 5 * abs(way.real))
            else:
                ends = (
                    here + way * (14 - 5j),
                    here + way * (35 - 10j),
                    there - way * (35 + 10j),
                    there - way * (15 + 5j),
                )
                arrows += _arrow(*ends)
                label = (here + there) / 2 - way * 20j
            shapes.append(text(label.real, label.imag + 4, decimal(chance), "value"))
    return svg("The states, and the probability of each move", [path("axis", arrows), *shapes])
