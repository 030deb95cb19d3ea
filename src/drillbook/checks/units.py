"""Finds the units in a text of TeX, and rewrites it as plain numbers."""

import re
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

# Each with its size in the SI, and its powers of the metre, the kilogram, the second and the ampere.
_TAKE_A_PREFIX: dict[str, tuple[int | Fraction, str]] = {
    "m": (1, "m"),
    "g": (Fraction(1, 1000), "kg"),
    "s": (1, "s"),
    "A": (1, "A"),
    "K": (1, "K"),
    "mol": (1, "mol"),
    "L": (Fraction(1, 1000), "m3"),
    "l": (Fraction(1, 1000), "m3"),
    "Hz": (1, "s-1"),
    "N": (1, "kg m s-2"),
    "Pa": (1, "kg m-1 s-2"),
    "J": (1, "kg m2 s-2"),
    "Nm": (1, "kg m2 s-2"),
    "Wh": (3600, "kg m2 s-2"),
    "W": (1, "kg m2 s-3"),
    "C": (1, "A s"),
    "V": (1, "kg m2 s-3 A-1"),
    "Ω": (1, "kg m2 s-3 A-2"),
    "F": (1, "kg-1 m-2 s4 A2"),
    "H": (1, "kg m2 s-2 A-2"),
}
_POWERS_OF_TEN = {"": 0, "G": 9, "M": 6, "k": 3, "d": -1, "c": -2, "m": -3, "μ": -6, "n": -9, "p": -12}
_OF_TIME = {"min": 60, "h": 3600}

_GAP = r"(?:\s|~|\\[,;:! ])"
_UPRIGHT = r"\\(?:text|mathrm|textrm)\s*\{(?:[^{}]|\{[^{}]*\})*+\}"
_EXPONENT = r"(?:\^\s*(?:\d|\{\s*-?\d\s*\}))"
_PIECE = rf"(?:(?:\\mu{_GAP}*+)?(?:{_UPRIGHT}|\\Omega(?![A-Za-z])){_EXPONENT}?)"
_PIECES = rf"{_PIECE}(?:{_GAP}*+(?:/|\\cdot)?{_GAP}*+{_PIECE})*+"
_FRACTION = rf"\\[dt]?frac\s*\{{\s*({_PIECES})\s*\}}\s*\{{\s*({_PIECES})\s*\}}"
# Italic letters are a unit only where a typed space parts them from their number.
_ITALIC = (
    rf"(?<=\d)\s*+(?:\\[,;: ]|~)\s*+(?P<italic>[A-Za-z]{{1,3}}{_EXPONENT}?(?:/[A-Za-z]{{1,3}}{_EXPONENT}?)?)(?![\w(^'])"
)
_NUMBER = r"(?<![\d.^_])\d++(?:(?:[.,]|\{,\})\d++)*+(?:\s*+\\(?:times|cdot)\s*+10\^(?:\d|\{[^{}]*\}))?"
_QUANTITY = rf"(?P<number>{_NUMBER})?(?:(?P<upright>{_GAP}{{0,9}}+{_PIECES})|{_ITALIC})"
_MARKUP = rf"\\(?:text|mathrm|textrm)|[{{}}]|\\cdot|[·⋅]|{_GAP}"
_PART = r"\s*(/?)\s*([^\W\d_]+)\s*(?:\^\s*(-?\d))?\s*"
_SPELLINGS = {r"\Omega": "Ω", r"\mu": "μ", "µ": "μ", "²": "^2", "³": "^3"}
_PREFIX_APART = r"(?<![^\s/])(μ(?=\s)|[kMm](?=\s+Ω))\s+"


class Unit(NamedTuple):
    """A unit, which may be a product of several."""

    size: Fraction  # in the SI
    powers: Counter[str]  # of the base units. A word that we do not know, such as "apples", is a base unit of its own
    is_known: bool
    is_italic: bool = False  # so it may be a variable


class Quantities(NamedTuple):
    """One text, written in three ways."""

    bare: str  # without its units
    in_si: str
    rescaled: str  # as if each base unit had another size, which changes sides of unlike dimensions unlike
    units: list[Unit]


def quantities_in(text: str) -> Quantities | None:
    """The text rewritten without its units; None if it holds something upright that cannot be a unit."""
    text = re.sub(_FRACTION, r"\1/\2", text)
    found = list(re.finditer(_QUANTITY, text))
    units = [unit for each in found if (unit := _unit(each["upright"] or each["italic"], bool(each["italic"])))]
    if len(units) < len(found) or any(unit.is_italic and not unit.is_known for unit in units):
        return None

    def written(sizes: Iterator[Fraction]) -> str:
        return re.sub(_QUANTITY, lambda each: _times(each["number"], next(sizes)), text)

    bare = re.sub(_QUANTITY, lambda each: each["number"] or "", text)
    return Quantities(bare, written(unit.size for unit in units), written(map(_rescaled, units)), units)


def _times(number: str | None, size: Fraction) -> str:
    factor = rf"\cdot \frac{{{size.numerator}}}{{{size.denominator}}}"
    return f"({number} {factor})" if number else f" {factor}"


def _rescaled(unit: Unit) -> Fraction:
    size = unit.size
    for base, power in unit.powers.items():
        size *= Fraction(int.from_bytes(base.encode()) % 9973 + 2, 101) ** power
    return size


def _unit(written: str, is_italic: bool) -> Unit | None:
    for spelling, plain in _SPELLINGS.items():
        written = written.replace(spelling, plain)
    text = re.sub(_PREFIX_APART, r"\1", re.sub(_MARKUP, " ", written)).strip()
    if not text or len(text) > 40 or re.sub(_PART, "", text) or "dB" in text:  # decibels do not add up
        return None
    size, powers, is_known, sign = Fraction(1), Counter[str](), True, 1
    for slash, name, exponent in re.findall(_PART, text):
        sign = -1 if slash else sign  # J/kg K divides by both
        power = sign * int(exponent or 1)
        known = _size_and_dimension(name)
        is_known &= known is not None
        own_size, dimension = known or (Fraction(1), name)
        size *= own_size**power
        for base, times in re.findall(r"([^\s\d-]+)(-?\d)?", dimension):
            powers[base] += power * int(times or 1)
    return Unit(size, powers, is_known, is_italic)


def _size_and_dimension(name: str) -> tuple[Fraction, str] | None:
    if name in _OF_TIME:
        return Fraction(_OF_TIME[name]), "s"
    prefix, bare = ("", name) if name in _TAKE_A_PREFIX else (name[0], name[1:])
    if prefix not in _POWERS_OF_TEN or bare not in _TAKE_A_PREFIX:
        return None
    size, dimension = _TAKE_A_PREFIX[bare]
    return size * Fraction(10) ** _POWERS_OF_TEN[prefix], dimension
