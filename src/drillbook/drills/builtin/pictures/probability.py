"""Pictures of distributions, of a tree of outcomes and of a chain's states."""

import cmath
import math
from collections.abc import Container, Sequence
from typing import Any

from drillbook.drills.builtin.pictures.plot import HEIGHT, MARGIN, WIDTH, svg
from drillbook.maths.printing.latex import decimal

_FLOOR = HEIGHT - 2 * MARGIN
_AXIS = f'<path class="axis" d="M8 {_FLOOR}H{WIDTH - 8}"/>'
_REACH = 3.4  # standard deviations that are drawn on each side
_RADIUS = 15  # of a state
_PLACES = {2: (85 + 95j, 195 + 95j), 3: (140 + 58j, 72 + 154j, 208 + 154j)}


def _text(x: float, y: float, text: object, role: str = "") -> str:
    style = f' class="{role}"' if role else ""
    return f'<text{style} x="{round(x)}" y="{round(y)}">{str(text).replace("-", "−")}</text>'


def bars(values: Sequence[int], chances: Sequence[Any], chosen: Container[int], mean: Any = None) -> str:
    """A bar at each value, coloured if it is chosen. A mean is drawn as the pivot on which they balance."""
    step = (WIDTH - MARGIN) / (values[-1] - values[0] + 1)
    width, tallest = round(min(0.7 * step, 30)), float(max(chances))

    def across(value: Any) -> int:
        return round(MARGIN / 2 + (float(value) - values[0] + 0.5) * step)

    shapes = [_AXIS]
    for value, chance in zip(values, map(float, chances), strict=True):
        x, height = across(value), max(1, round(chance / tallest * (_FLOOR - MARGIN)))
        role = "kept" if value in chosen else "dropped"
        label = f"{round(chance + 1e-9, 3) or '≈0'}"  # the nudge rounds a half up
        shapes.append(f'<path class="{role}" d="M{x - width // 2} {_FLOOR}v-{height}h{width}v{height}"/>')
        shapes += [_text(x, _FLOOR - height - 5, label), _text(x, _FLOOR + 22, value)]
    if mean is not None:
        shapes.append(f'<path class="other" d="M{across(mean)} {_FLOOR}l6 10h-12"/>')
        shapes.append(_text(across(mean), _FLOOR + 38, f"mean {decimal(mean)}", "value"))
    return svg("The probability of each value", shapes)


def bell(mean: int, deviation: int, low: Any, high: Any) -> str:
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
        f'<path class="area" d="M{across(start)} {_FLOOR} {outline(start, end)}V{_FLOOR}"/>',
        f'<path class="fit" d="M{outline(-_REACH, _REACH)}"/>',
        _AXIS,
        _text(14, _FLOOR + 34, "z", "value"),
    ]
    bounds = [each for each in (low, high) if each is not None]
    is_crowded = any(abs(each - mean) < deviation and len(decimal(each)) > 3 for each in bounds)
    for value in bounds if is_crowded else (*bounds, mean):
        z = float(value - mean) / deviation
        shapes.append(f'<path class="axis" d="M{across(z)} {_FLOOR}v5"/>')
        shapes += [_text(across(z), _FLOOR + 18, decimal(value)), _text(across(z), _FLOOR + 34, f"{z:g}", "value")]
    return svg("The density, with the area that is asked for shaded", shapes)


def tree(causes: Sequence[str], seen: Sequence[str], paths: Sequence[Sequence[Any]], asked: int) -> str:
    """Each path holds the probability of a cause, then of each thing seen. What was not seen is a stub."""
    gap, step = (HEIGHT - 10) // len(causes), 216 // (len(seen) + 1)
    lines, shapes = {"axis": "", "fit": ""}, []
    for index, (cause, path) in enumerate(zip(causes, paths, strict=True)):
        y, role = gap // 2 + index * gap + 5, "fit" if index == asked else "axis"
        lines[role] += f"M6 {HEIGHT // 2}L{step - 14} {y}"
        shapes.append(_text(step / 2 - 10, (y + HEIGHT / 2) / 2 + (18 if y > HEIGHT / 2 else -8), decimal(path[0])))
        shapes.append(_text(step, y + 4, cause))
        for column, (name, chance) in enumerate(zip(seen, path[1:], strict=True), 1):
            x = column * step
            lines[role] += f"M{x + 14} {y}h{step - 26}"
            lines["axis"] += f"M{x + 14} {y}l24 16"
            shapes += [_text(x + step / 2, y - 6, decimal(chance)), _text(x + step, y + 4, name)]
        shapes.append(_text(254, y + 4, decimal(math.prod(path)), "value" * (index == asked)))
    edges = [f'<path class="{role}" d="{line}"/>' for role, line in lines.items()]
    return svg("The tree of outcomes, with the product along each path that fits the evidence", edges + shapes)


def _spot(point: complex) -> str:
    return f"{round(point.real)} {round(point.imag)}"


def _arrow(start: complex, first: complex, second: complex, end: complex) -> str:
    """A curve with two control points, and a head."""
    back = 7 * (second - end) / abs(second - end)
    left, right = (_spot(end + back * cmath.rect(1, turn)) for turn in (0.45, -0.45))
    return f"M{_spot(start)}C{_spot(first)} {_spot(second)} {_spot(end)}M{left} {_spot(end)} {right}"


def states(names: str, transitions: Sequence[Sequence[Any]]) -> str:
    """Two or three states, with an arrow for each move that is possible. Points are complex numbers."""
    places = _PLACES[len(transitions)]
    centre, arrows, shapes = sum(places) / len(places), "", []
    for name, here, row in zip(names, places, transitions, strict=False):
        shapes.append(f'<circle class="node" cx="{here.real:g}" cy="{here.imag:g}" r="{_RADIUS}"/>')
        shapes.append(_text(here.real, here.imag + 4, name))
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
            shapes.append(_text(label.real, label.imag + 4, decimal(chance), "value"))
    return svg("The states, and the probability of each move", [f'<path class="axis" d="{arrows}"/>', *shapes])
