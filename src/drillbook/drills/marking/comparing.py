"""How well the numbers of one reading fit a list of cells: the right ones, or those of a known mistake."""

import math
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from drillbook.drills.marking.formula import TypedTerm, estimate, last_place
from drillbook.drills.marking.key import KeyPart

_NEAR = 0.15  # of the answer: 0.3 is near 1/3, and 0.2 is not near 1/6
_FINE_CALCULATION, _NEAR_CALCULATION = 0.002, 0.01  # the same for one with rounded decimals in it, as in 0.333x
_FINE_DIRECTION = 100  # its largest entry, in units of its last place
_COMPUTED = 1e-11  # by how much of itself a cell may miss an irrational answer
_MOST_NOISE = 1e-6  # or tan(pi/2), which could be anything, would equal everything
_TWO_PLACES = 0.005
_TIE = 1 + 1e-9  # 2.62 and 2.63 are both roundings of 2.625


class Fit(IntEnum):
    """How well a typed number fits a cell, from worst to best."""

    OFF = 0
    COARSE = 1  # correctly rounded, but to too few figures
    CUT_OFF = 2  # after three figures or more, where no precision is stated
    FINE = 3  # rounded as finely as the drill asks
    EXACT = 4


class TypedNumber(NamedTuple):
    """The value of a box, or of an expression at one point."""

    value: float
    noise: float  # of computing in doubles
    step: float  # one unit of its last place; 0 for a calculation
    slack: float  # how far its rounded digits may have moved it


def numbers_of(part: KeyPart, terms: Sequence[TypedTerm]) -> list[TypedNumber]:
    """One for each cell of the part."""
    numbers = []
    for term in terms:
        for point in part.get("points") or [{}]:
            (value, noise), step = estimate(term, point), last_place(term)
            slack = step / 2 or estimate(term, point, takes_decimals_as_rounded=True).error - noise
            numbers.append(TypedNumber(value, noise if step else noise + _COMPUTED * abs(value), step, slack))
    return numbers


def value_of(cell: str) -> float:
    """The number in a cell of the key, such as "-2/3"."""
    top, _, bottom = cell.partition("/")
    return float(top) / float(bottom or 1)


def fits_of(part: KeyPart, terms: Sequence[TypedTerm], cells: Sequence[str], signs: Sequence[int] = ()) -> list[Fit]:
    """One for each box, or one for all where they are judged together. The cells are multiplied by `signs`."""
    if part["rule"] == "verdict":
        return [Fit.EXACT if [terms[0].text] == list(cells) else Fit.OFF]
    numbers = numbers_of(part, terms)
    if not cells:  # no vector is wanted, and the zero vector says so too
        return [Fit.OFF if any(number.value for number in numbers) else Fit.EXACT]
    if len(cells) != len(numbers):
        return [Fit.OFF]
    wanted = [value_of(cell) * (signs[at] if signs else 1) for at, cell in enumerate(cells)]
    within = [value_of(cell) for cell in part.get("within") or ["0"] * len(cells)]
    if part["rule"] == "scale":
        origin = [value_of(cell) for cell in part.get("origin") or ["0"] * len(cells)]
        moved = [number._replace(value=number.value - start) for number, start in zip(numbers, origin, strict=True)]
        return [_fit_of_direction(moved, [cell - start for cell, start in zip(wanted, origin, strict=True)])]
    if part["rule"] == "expression":
        size = max(map(abs, wanted))
        return [min(_fit(number, cell, 0, size) for number, cell in zip(numbers, wanted, strict=True))]
    places = _nearest_places(numbers, wanted) if part["rule"] == "set" else range(len(wanted))
    return [_fit(number, wanted[at], within[at], abs(wanted[at])) for number, at in zip(numbers, places, strict=True)]


def _nearest_places(numbers: Sequence[TypedNumber], wanted: Sequence[float]) -> list[int]:
    """Gives each number a cell of its own, the nearest pairs first."""
    pairs = [(abs(one.value - cell), box, at) for box, one in enumerate(numbers) for at, cell in enumerate(wanted)]
    places = [-1] * len(numbers)
    for _, box, at in sorted(pairs):
        if places[box] < 0 and at not in places:
            places[box] = at
    return places


def _fit(number: TypedNumber, wanted: float, within: float, size: float) -> Fit:
    """`within` is 0 where the drill states no precision. Nearness is measured against `size`."""
    gap = abs(number.value - wanted) / _TIE
    if gap <= min(number.noise, _MOST_NOISE * (size or 1)):
        return Fit.EXACT
    if not (number.slack > 0 and size < math.inf):  # an exact form, such as 7/8 for 0.8754, is no rounding
        return Fit.OFF
    third_figure = 10.0 ** (math.floor(math.log10(size) + 1e-12) - 2) if size else 0
    # The zeros of 250 or 2200 may only hold the place. But 150 for a count of 152 is a miscount.
    if number.step == 1 and size >= (1000 if wanted.is_integer() else 100):
        place = next((place for place in (10 * third_figure, third_figure) if number.value % place == 0), 1)
        number = number._replace(slack=place / 2)
    is_rounding = gap <= number.slack
    is_cut_off = abs(number.value) < abs(wanted) and gap < number.step / _TIE**2
    if within:
        # A share may be given to two places. A third figure must then be right too, rounded or cut off.
        is_a_share = within == _TWO_PLACES and 0.1 <= size < 1
        if is_a_share and not is_rounding:
            is_fine = gap <= third_figure / 2 or (is_cut_off and gap <= third_figure)
        else:
            is_fine = gap <= within
    elif number.step:
        is_fine = is_rounding and gap <= third_figure / 2 and not (number.step == 1 and wanted.is_integer())
    else:
        is_fine = is_rounding and gap <= _FINE_CALCULATION * size
    if is_fine:
        return Fit.FINE
    if is_cut_off and not within and number.step <= min(third_figure, 0.1) * _TIE:
        return Fit.CUT_OFF
    is_one_digit = number.step == 1 and abs(number.value) < 10  # which claims to be exact
    is_near = gap <= (_NEAR if number.step else _NEAR_CALCULATION) * size
    return Fit.COARSE if is_rounding and is_near and not is_one_digit else Fit.OFF


def _fit_of_direction(numbers: Sequence[TypedNumber], wanted: Sequence[float]) -> Fit:
    """Every multiple fits. Whole numbers are meant exactly, since a direction can be scaled to them."""
    pivot = max(range(len(wanted)), key=lambda at: abs(wanted[at]))
    largest, size = numbers[pivot], abs(numbers[pivot].value)
    if not wanted[pivot] or size <= largest.noise / _MOST_NOISE:
        return Fit.OFF
    ratios = [cell / wanted[pivot] for cell in wanted]
    gaps = [abs(number.value - ratio * largest.value) / _TIE for number, ratio in zip(numbers, ratios, strict=True)]
    if max(gaps) <= _COMPUTED * size:
        return Fit.EXACT
    slacks = [number.slack if number.step < 1 else 0 for number in numbers]
    allowed = [slack + abs(ratio) * slacks[pivot] for slack, ratio in zip(slacks, ratios, strict=True)]
    if any(gap > most + _COMPUTED * size for gap, most in zip(gaps, allowed, strict=True)):
        return Fit.OFF
    if max(gaps) <= _FINE_CALCULATION * size or 2 * max(slacks) * _FINE_DIRECTION <= size * _TIE:
        return Fit.FINE
    return Fit.COARSE if max(gaps) <= _NEAR * size else Fit.OFF
