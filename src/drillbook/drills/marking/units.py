"""Reads the unit after a number. Only powers of ten are converted, so kJ is understood for J, and h is not for s."""

import re
from collections import Counter
from functools import cache
from typing import NamedTuple

from drillbook.drills.marking.conventions import Unclear
from drillbook.drills.marking.notation import in_one_spelling, notation

_FACTOR = r"([^ *·./^()0-9+-]+)\^?\(?(-?[0-9])?\)?"
_UNIT = rf"(?: 1(?=/))?(?:[ *·./(]*{_FACTOR}(?![^ *·./)]))+\)?"


class TypedUnit(NamedTuple):
    """A unit at the end of a text."""

    start: int
    tens: int  # the power of ten that turns it into the wanted unit


@cache
def _spellings() -> dict[str, tuple[int, str]]:
    """Each with the power of ten of its prefix, and its meaning in base units. `min` has no prefix."""
    names = [(name, meaning) for meaning, names in notation()["units"].items() for name in names]
    return {prefix + name: (tens, meaning) for prefix, tens in notation()["prefixes"] for name, meaning in names}


def _powers(unit: str) -> Counter[str]:
    """Of "10" and of each base unit. A name that is not known is a base unit, and all after a / divides."""
    powers = Counter[str]()
    for factor in re.finditer(_FACTOR, unit):
        name = factor[1].lower().removesuffix("s") if len(factor[1]) > 4 else factor[1]
        power = int(factor[2] or 1) * (-1 if "/" in unit[: factor.start()] else 1)
        tens, meaning = _spellings().get(name, (0, name))
        powers["10"] += tens * power
        for base, times in ({meaning: 1} if meaning.isalpha() or meaning == name else _powers(meaning)).items():
            powers[base] += times * power
    return powers


def trailing_unit(text: str, wanted: str) -> TypedUnit | None:
    """With no wanted unit, any known one will do, and is measured in SI units. Raises Unclear for the wrong sort."""
    for number in re.finditer(r"[0-9)](?![0-9])| ", text):
        if not re.fullmatch(_UNIT, unit := text[number.end() :]):
            continue
        powers = _powers(unit)
        is_known = all(base in _spellings() for base in powers if base != "10")
        powers.subtract(_powers(in_one_spelling(wanted)))
        tens = powers.pop("10")
        if not any(powers.values()) if wanted else is_known:
            return TypedUnit(number.end(), tens)
        if is_known:
            raise Unclear(f"Give the answer in {wanted}.")
    return None
