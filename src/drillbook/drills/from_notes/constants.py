"""Constants of nature, which keep their values in a drill, and other numbers that everybody knows."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from drillbook.drills.from_notes.meanings import CRITICAL_VALUE, FEW, PROBABILITY, TEMPERATURE, WAVELENGTH, by_letter
from drillbook.drills.ranges import Range, range_of
from drillbook.drills.words import QuantityWords

OF_THE_WORLD = frozenset(map(Fraction, "9.8 52 100 180 360 1000".split()))
_CONVERSIONS = frozenset(
    map(Fraction, "3.6 60 273 273.15 3600 1.6 1.602 9.109 9.11 1240 3.14 3.1416 2.58 1.64".split())
)


class NaturalConstant(NamedTuple):
    """A letter is this constant if the note has one of the `words`, or if the formula has its `usual_place`."""

    name: str
    words: QuantityWords | None  # None if the letter never means anything else
    value: str
    partners: Mapping[str, Range]  # the letters that need a size to suit it
    usual_place: str = ""  # a regular expression for the formula's key, which serves in any language
    other_names: tuple[str, ...] = ()
    is_extreme: bool = False  # then no letter but its partners may stand beside it


def _digit(power: int) -> Range:
    return range_of("2 3 4 5 6 7 8 9").times(power)


_LIGHT = by_letter(
    (r"\lambda", WAVELENGTH),
    (r"f \nu \Deltaf \Delta\nu", range_of("4 4.5 5 6 6.5 7 7.5 8").times(14)),
    (r"\omega", _digit(15)),
    (r"E K \DeltaE", _digit(-19)),
    (r"W \phi \Phi", range_of("2 2.2 2.5 3 3.2 3.5 3.7 4").times(-19)),
)
_ELECTRONS = by_letter(
    ("m", range_of("9.11e-31")), ("v", _digit(6)), ("p", _digit(-24)), (r"L a \Deltax", _digit(-10)), ("n l", FEW)
)
_RELATIVITY = by_letter(
    ("v u V", range_of("0.6 0.9 1.2 1.5 1.8 2.1 2.4 2.7").times(8)),
    (r"m \Deltam", _digit(-3)),
    ("x", _digit(8)),
    ("p", _digit(5)),
)
_PLANETS = by_letter(("M m_1", _digit(24)), ("m", _digit(2)), ("r R d a", _digit(7)))
_MOLECULES = by_letter(("T", TEMPERATURE), ("m", _digit(-26)), ("N", _digit(23)), (r"E \epsilon", _digit(-21)))
_CHARGES = by_letter(("q Q", _digit(-6)), ("r d R a A", _digit(-1)), (r"\sigma \lambda", _digit(-9)))
_GASES = by_letter(("T", TEMPERATURE), ("M V", _digit(-2)))
_RADIATORS = by_letter(("T", TEMPERATURE), (r"\epsilon \varepsilon", PROBABILITY))
_G_IN_WEIGHTS = r"(?:[mM](?:_\w)?|\\rho(?:_\w+?)?|2)g(?![(_])|\\frac(?:[Ll]g|g[Ll])|gt\^2"
_H_IN_QUANTA = r"=h(?:\\Delta)?(?:f|\\nu)$|hc|\\frach(?:p|mv|\\lambda)"
_C_IN_RELATIVITY = r"[mE](?:_\w+?)?/?c\^2|v\^2/?c\^2|\\frac[vu]c|hc"
_K_IN_COULOMBS_LAW = r"k(?:_\w)?(?:\\frac)?\|?(?:Qq|qQ|[qQ]_1[qQ]_2|[qQ](?:\^2)?\|?/?r)"
CONSTANTS = [
    NaturalConstant("g", QuantityWords.ON_WEIGHT, "9.81", {}, _G_IN_WEIGHTS),
    NaturalConstant(
        "G", QuantityWords.ON_GRAVITATION, "6.67e-11", _PLANETS, r"G(?:\\frac)?(?:M|m_1m_2|mM)", is_extreme=True
    ),
    NaturalConstant("h", QuantityWords.ON_QUANTA, "6.63e-34", _LIGHT | _ELECTRONS, _H_IN_QUANTA, is_extreme=True),
    NaturalConstant(r"\hbar", None, "1.05e-34", _LIGHT | _ELECTRONS, is_extreme=True),
    NaturalConstant("c", QuantityWords.ON_LIGHT, "3e8", _LIGHT | _RELATIVITY, _C_IN_RELATIVITY, ("c_0",)),
    NaturalConstant("k_B", QuantityWords.ON_MOLECULES, "1.38e-23", _MOLECULES, "k_B", ("k",), is_extreme=True),
    NaturalConstant("k", QuantityWords.ON_COULOMB, "8.99e9", _CHARGES, _K_IN_COULOMBS_LAW, ("k_e", "k_c", "K")),
    NaturalConstant(
        r"\epsilon_0", QuantityWords.ON_CHARGES, "8.85e-12", _CHARGES | {"d": _digit(-3)}, "", (r"\varepsilon_0",)
    ),
    NaturalConstant("m_e", QuantityWords.ON_ELECTRONS, "9.11e-31", _ELECTRONS, is_extreme=True),
    NaturalConstant(r"\mu_0", QuantityWords.ON_MAGNETISM, "1.26e-6", by_letter(("r d R a", _digit(-2)))),
    NaturalConstant("R", QuantityWords.ON_GASES, "8.31", _GASES, r"nRT|RT(?:M|\\ln)"),
    NaturalConstant(r"\sigma", QuantityWords.ON_RADIATION, "5.67e-8", _RADIATORS),
    NaturalConstant("N_A", QuantityWords.ON_MOLES, "6.02e23", {"N": _digit(24)}),
]


def is_well_known(value: Fraction) -> bool:
    """A constant of nature, with or without its power of ten, a critical value, or a factor between units."""
    digits = (float(constant.value.partition("e")[0]) for constant in CONSTANTS)
    is_of_nature = value.denominator > 1 and any(abs(value / each - 1) < 0.005 for each in digits)
    return is_of_nature or value in (*OF_THE_WORLD, *_CONVERSIONS, *CRITICAL_VALUE.options)
