"""Marks a typed answer. `templates/cards/marking.js` does the same on the card; one set of cases tests both.

A key has `parts` (name, rule, rows, columns, the right `cells` row by row) and `mistakes` (name, cells, message).
A part with no cells is right when left blank. It may also have an `origin`; `within`, by how much a decimal may miss
each cell; and, if it is an expression, the `points` at which its cells are its values.
"""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from drillbook.drills.marking.typed_expression import value_of

_NOISE = Fraction(1, 10**9)  # of a value that was computed in doubles
_FINE, _COARSE = 100, 10  # the largest entry of a direction, in units of its last place
_DECIMAL = r"([+-]?)(?=[.,]?[0-9])([0-9]{0,30})(?:[.,]([0-9]{0,30}))?"
_NUMBER = re.compile(rf"{_DECIMAL}(?:/{_DECIMAL})?(%?)")
_POWER_OF_TEN = re.compile(r"(?<=[0-9])(?:[eE]| *[*×x·] *10 *(?:\^|\*\*)[({]?)([+-]?[0-9]{1,2})[)}]?\Z")
_VERDICTS = {"yes": "yes", "y": "yes", "true": "yes", "no": "no", "n": "no", "false": "no"}


class Typed(NamedTuple):
    value: Fraction
    step: Fraction  # one unit of its last decimal place; 0 where it has none
    noise: Fraction = Fraction(0)


class Mark(NamedTuple):
    name: str
    status: str  # right, close, wrong, unreadable or blank
    message: str = ""


def read_number(text: str) -> Typed | None:
    return _plain_number(text) or _computed(value_of(text, {}))


def _computed(value: float | None) -> Typed | None:
    return None if value is None else Typed(Fraction(value), Fraction(0), _NOISE * Fraction(abs(value)))


def _plain_number(text: str) -> Typed | None:
    text = re.sub(
        r"\s*([/%])\s*|(?<=[+-])\s+", lambda found: found[1] or "", text.strip().replace("−", "-").replace("–", "-")
    )
    power = _POWER_OF_TEN.search(text)
    found = _NUMBER.fullmatch(text[: power.start()] if power else text)
    if found is None or (power and found[5] is not None):
        return None

    def decimal(sign: str, whole: str, places: str | None) -> Fraction:
        return Fraction(int(f"{sign}0{whole}{places or ''}"), 10 ** len(places or ""))

    scale = Fraction(1, 100 if found[7] else 1) * Fraction(10) ** int(power[1] if power else 0)
    top = decimal(found[1], found[2], found[3]) * scale
    if found[5] is None:
        return Typed(top, scale / 10 ** len(found[3] or "") if found[3] or scale < 1 else Fraction(0))
    bottom = decimal(found[4], found[5], found[6])
    return Typed(top / bottom, Fraction(0)) if bottom else None


def mark(key: Mapping[str, Any], typed: Mapping[str, Sequence[str]]) -> list[Mark]:
    signs = _signs([part for part in key["parts"] if part["rule"] == "signs"], typed)
    marks = []
    for part in key["parts"]:
        name, texts = part["name"], [text.strip() for text in typed.get(part["name"], ())]
        if not any(texts):
            marks.append(Mark(name, "blank" if part["cells"] else "right"))
            continue
        status = _compare(part, texts, part["cells"], signs.get(name))
        own = (mistake for mistake in key["mistakes"] if mistake["name"] == name and status == "wrong")
        made = (m["message"] for m in own if _compare(part, texts, m["cells"], signs.get(name)) in ("right", "close"))
        marks.append(Mark(name, status, next(made, "")))
    return marks


def _compare(part: Mapping[str, Any], texts: Sequence[str], cells: Sequence[str], signs: Sequence[int] | None) -> str:
    if part["rule"] == "verdict":
        verdict = _VERDICTS.get(texts[0].lower())
        return "unreadable" if verdict is None else "right" if verdict == cells[0] else "wrong"
    numbers = [number for number in _numbers(part, texts) if number]
    if len(numbers) != (len(part.get("points", ())) or part["rows"] * part["columns"]) or len(numbers) < len(texts):
        return "unreadable"
    if len(cells) != len(numbers):
        return "wrong"
    wanted = [Fraction(cell) * sign for cell, sign in zip(cells, signs or [1] * len(cells), strict=True)]
    if part["rule"] == "scale":
        origin = list(map(Fraction, part.get("origin") or ["0"] * len(cells)))
        moved = [number._replace(value=number.value - start) for number, start in zip(numbers, origin, strict=True)]
        return _compare_direction(moved, [cell - start for cell, start in zip(wanted, origin, strict=True)])
    if part["rule"] == "set":  # its cells are in rising order
        numbers.sort()
    statuses = set(map(_compare_number, numbers, wanted, map(Fraction, part.get("within") or ["0"] * len(cells))))
    return next(status for status in ("wrong", "close", "right") if status in statuses)


def _numbers(part: Mapping[str, Any], texts: Sequence[str]) -> list[Typed | None]:
    if part["rule"] == "expression":
        return [_computed(value_of(texts[0], point)) for point in part["points"]]
    # In a matrix, people leave a zero out.
    zeros = {place for place, cell in enumerate(part["cells"]) if cell == "0" and part["columns"] > 1}
    return [read_number(text or "0" * (place in zeros)) for place, text in enumerate(texts)]


def _compare_number(number: Typed, wanted: Fraction, within: Fraction) -> str:
    gap = abs(number.value - wanted)
    noise = number.noise if wanted or not number.noise else _NOISE  # sin(pi) is not quite 0 in doubles
    # A rounded decimal may be right. An exact form, such as 7/8 for 0.8754, must be the answer itself.
    if gap <= noise or (gap <= within and (number.step or number.value.denominator == 1)):
        return "right"
    return "close" if gap < number.step or gap <= 3 * within else "wrong"


def _compare_direction(numbers: Sequence[Typed], wanted: Sequence[Fraction]) -> str:
    pivot = max(range(len(wanted)), key=lambda index: abs(wanted[index]))
    largest = numbers[pivot]
    if not (wanted[pivot] and largest.value):
        return "wrong"
    ratios = [cell / wanted[pivot] for cell in wanted]
    gaps = [abs(number.value - ratio * largest.value) for number, ratio in zip(numbers, ratios, strict=True)]
    if all(gap <= number.noise + largest.noise for gap, number in zip(gaps, numbers, strict=True)):
        return "right"
    slack = [(number.step + abs(ratio) * largest.step) / 2 for number, ratio in zip(numbers, ratios, strict=True)]
    size, step = abs(largest.value), max(number.step for number in numbers)
    if size < _COARSE * step or any(gap > allowed for gap, allowed in zip(gaps, slack, strict=True)):
        return "wrong"
    return "right" if size >= _FINE * step else "close"


def _signs(parts: Sequence[Mapping[str, Any]], typed: Mapping[str, Sequence[str]]) -> dict[str, list[int]]:
    """QR is unique but for the sign of each column of Q with its row of R, so the typed signs are taken over."""
    if len(parts) != 2:
        return {}
    q, r = parts
    size = q["columns"]

    def agreement(part: Mapping[str, Any], places: range) -> Fraction:
        texts = typed.get(part["name"], ())
        numbers = ((read_number(texts[place]), part["cells"][place]) for place in places if place < len(texts))
        return sum((number.value * Fraction(cell) for number, cell in numbers if number), Fraction(0))

    agreements = (
        agreement(q, range(k, len(q["cells"]), size)) or agreement(r, range(k * size, (k + 1) * size))
        for k in range(size)
    )
    flips = [-1 if total < 0 else 1 for total in agreements]
    return {q["name"]: flips * q["rows"], r["name"]: [flip for flip in flips for _ in range(size)]}
