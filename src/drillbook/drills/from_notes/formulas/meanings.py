"""What quantities of each sort are like, and the words and letters by which the sort is known."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from drillbook.drills.ranges import Range, of

POSITIVE = of("2 3 4 5 6 8 9 10 12", 0)
UP_TO_TWENTY = of(" ".join(map(str, range(1, 21))), 0)
SPREAD = of("2 3 4 5 6", 0)
REAL = of("-3 -2 -1 -0.5 0.5 1 1.5 2 3 4")
SMALL = of("0.2 0.4 0.5 1.5 2 3", 0)
WEIGHT = of("-2 -1.5 -1 -0.5 0.5 1.5 2 3")
DATA = of("1 2 3 4 5 6 7 8 9")
ENTRY = of("-3 -2 -1 1 2 3 4")
PROBABILITY = of("0.1 0.2 0.25 0.3 0.4 0.5 0.6 0.7 0.75 0.8 0.9", 0, 1)
CORRELATION = of("-0.8 -0.6 -0.5 -0.3 0.2 0.4 0.5 0.6 0.8 0.9", -1, 1)
COUNT = of("4 5 6 8 10 12 15 20 25 30 40", 0, is_whole=True)
SAMPLE_SIZE = of("16 25 36 49 64 81 100 400", 0, is_whole=True)
TRIALS = of("3 4 5 6 7 8", 0, is_whole=True)
FEW = of("2 3 4 5", 0, is_whole=True)
LABEL = of("0 1")
SIGNED_LABEL = of("-1 1")
ANGLE = of("10 15 20 25 30 35 40 45 50 55 60 70 75")  # in degrees
LEARNING_RATE = of("0.01 0.05 0.1 0.2 0.5", 0)
DISCOUNT = of("0.5 0.6 0.7 0.8 0.9 0.95", 0, 1)
PENALTY = of("0.1 0.2 0.5 2", 0)
TINY = of("0.001 0.01", 0)
INTEREST = of("0.02 0.03 0.04 0.05 0.06 0.08 0.1")
MONEY = of("100 200 250 400 500 800 1000 2000")
TEMPERATURE = of("250 280 300 320 350 400 500 600", 0)
REFRACTIVE_INDEX = of("1.2 1.33 1.4 1.5 1.6 2.4", 1)
CRITICAL_VALUE = of("1.645 1.96 2.576", 0)
SIGNIFICANCE = of("0.01 0.05 0.1", 0, 1)
DENSITY = of("700 800 900 1000 1200", 0)
HEAT_RATIO = of("1.3 1.4 1.67", 1)
BODY_MASS = of("50 55 60 65 70 75 80 90", 0)
BODY_HEIGHT = of("1.5 1.6 1.65 1.7 1.75 1.8 1.9", 0)
SUM_OF_SQUARES = of("10 12 15 20 24 30 40 50 60 80 100", 0)

_BY_WORDS = [
    (re.compile(words), meaning)
    for words, meaning in (
        # These sizes suit a person as well as a thing.
        (r"(?:mass|weight)\b[^,;]{0,30}\b(?:kilogram|kg\b)|body (?:mass|weight)", BODY_MASS),
        (r"(?:height|stature)\b[^,;]{0,30}(?:\bcentimet|\bcm\b)", of("150 155 160 165 170 175 180 190", 0)),
        (r"(?:height|stature)\b[^,;]{0,30}(?:\bmet(?:re|er)|\(m\)|\bin m\b)|body height", BODY_HEIGHT),
        (r"\bage\b", of("20 25 30 35 40 50 60 70", 0, is_whole=True)),
        (r"learning.rate|step.size|скорость обучения", LEARNING_RATE),
        (r"discount|decay (?:rate|factor)|momentum (?:coef|term|factor|param)|smoothing (?:fac|par|con)", DISCOUNT),
        (r"regulari[sz]ation|penalty", PENALTY),
        (r"small (?:const|num|val|pos)|numerical stab", TINY),
        (r"correlation|корреляц", CORRELATION),
        (r"interest|rate of return|growth rate|inflation|risk.free", INTEREST),
        (r"significance", SIGNIFICANCE),
        (r"critical (?:\w+.)?(?:value|score)", CRITICAL_VALUE),
        (r"probability (?:density|distribution)|variance|standard (?:dev|err)|дисперси", SPREAD),
        (r"sum of (?:the )?squar", SUM_OF_SQUARES),
        (
            r"probabilit|chance|proportion\b|fraction|percentage|precision|recall|sensitivity|specificity|accuracy|"
            r"efficiency|prevalence|emissivity|coefficient of (?:\w+ )?(?:friction|restitution|determination)|"
            r"friction coef|(?:positive|negative|error) rate|f.?1?.(?:score|measure)|r.squared|"
            r"вероятност|sandsynlighed",
            PROBABILITY,
        ),
        (r"refractive|index of refraction", REFRACTIVE_INDEX),
        (r"sample size|size of the sample|number of (?:observations|samples|data|examples)", SAMPLE_SIZE),
        (r"number of (?:\w+ )?(?:predictors|parameters|features|groups|variables|regressors|classes|times)", FEW),
        (r"padding|stride|(?:kernel|filter|window) (?:size|width)|channels", FEW),
        (r"number of|count\b|degrees of freedom|antal|количество|число", COUNT),
        (r"change in|difference", POSITIVE),
        (r"strain\b", of("0.001 0.002 0.004 0.005 0.008", 0)),
        (r"digit", of("1 2 3 4 5 6 7 8 9", 0, is_whole=True)),
        (r"temperatur", TEMPERATURE),
        (r"angle|vinkel|winkel|угол", ANGLE),
        (r"(?:fluid|liquid) density|density of (?:the )?(?:fluid|liquid)", DENSITY),
        (r"principal\b|price|(?:present|future|face) value|investment|payment", MONEY),
    )
]


def meaning_in(words: str) -> Range | None:
    """By the first telling words, since "the probability of a large angle" is no angle."""
    found = ((hit.start(), at) for at, (pattern, _) in enumerate(_BY_WORDS) if (hit := pattern.search(words)))
    first = min(found, default=None)
    return _BY_WORDS[first[1]][1] if first else None


class Subject(NamedTuple):
    words: re.Pattern[str]
    letters: Mapping[str, Range]  # by a whole name, or else by its letter


def _letters(*pairs: tuple[str, Range]) -> dict[str, Range]:
    return {letter: meaning for letters, meaning in pairs for letter in letters.split()}


LEARNING = Subject(
    re.compile(r"gradient|neural|neuron|loss\b|training|classif|reward|learning|optimi[sz]er|activation|обучен"),
    _letters(
        (r"\eta \alpha lr", LEARNING_RATE),
        (r"\gamma \beta \beta_1 \beta_2", DISCOUNT),
        (r"\lambda", PENALTY),
        (r"\epsilon \varepsilon", TINY),
        (r"w \theta b", WEIGHT),
        ("z", REAL),
    ),
)
SUBJECTS = (
    Subject(re.compile(r"adaboost"), _letters(("w", PROBABILITY), ("y G h", SIGNED_LABEL))),
    LEARNING,
    Subject(
        re.compile(r"regression|time series|autoregress|least.squares"),
        _letters((r"\beta \hat\beta \theta \epsilon \varepsilon", WEIGHT), (r"\phi \rho", CORRELATION), ("k p", FEW)),
    ),
    Subject(
        re.compile(
            r"probabil|distribution|confidence|sampl|statistic|varian|classif|entropy|likelihood|correlat|вероятн"
        ),
        _letters(
            (r"p q \hatp \pi", PROBABILITY),
            (r"\sigma s SE SD std", SPREAD),
            (r"\rho", CORRELATION),
            (r"z_\alpha/2 Z_\alpha/2 z_1-\alpha/2 z_c z_crit z^ t^", CRITICAL_VALUE),
            (r"n N df \nu", COUNT),
            ("k", FEW),
        ),
    ),
    Subject(
        re.compile(r"thermodynam|kelvin|ideal gas|heat engine|carnot|black.?body|adiabat|boltzmann"),
        _letters(("T", TEMPERATURE), (r"\gamma", HEAT_RATIO)),
    ),
    Subject(re.compile(r"\bbmi\b|body.mass index"), _letters(("m w M W", BODY_MASS), ("h H", BODY_HEIGHT))),
    Subject(re.compile(r"information gain|impurity"), _letters(("H G", PROBABILITY))),
    Subject(re.compile(r"significance|hypothesis"), _letters((r"\alpha", SIGNIFICANCE))),
    Subject(
        re.compile(r"fringe|double.slit"),
        _letters((r"\lambda", of("4 4.5 5 5.5 6 6.5 7").times(-7)), ("d", of("1 2 4 5").times(-4)), ("D L n m", FEW)),
    ),
    Subject(re.compile(r"refract|snell"), _letters(("n", REFRACTIVE_INDEX))),
    Subject(re.compile(r"friction|friktion|reibung|gnid|attrito|frottement|трени"), _letters((r"\mu", PROBABILITY))),
    Subject(re.compile(r"fluid|buoyan|hydrostat|liquid"), _letters((r"\rho", DENSITY))),
    Subject(re.compile(r"interest rate|compound|annuit"), _letters(("r", INTEREST), ("P PV FV", MONEY))),
    Subject(
        re.compile(""),
        _letters(
            ("TP TN FP FN", COUNT),
            ("RSS TSS ESS SS SSE SSR SST", SUM_OF_SQUARES),
            ("n N O", COUNT),
            ("R^2 R_j^2 R_i^2", PROBABILITY),
        ),
    ),
)


# For notes in any language: how each constant stands in a formula, whose key is searched.
SIGNS_OF_CONSTANTS = {
    "g": r"(?:[mM](?:_\w)?|\\rho(?:_\w+?)?|2)g(?![(_])|\\frac(?:[Ll]g|g[Ll])|gt\^2",
    "G": r"G(?:\\frac)?(?:M|m_1m_2|mM)",
    "c": r"[mE](?:_\w+?)?/?c\^2|v\^2/?c\^2|\\frac[vu]c|hc",
    "h": r"=h(?:\\Delta)?(?:f|\\nu)$|hc|\\frach(?:p|mv|\\lambda)",
    "k": r"k(?:_\w)?(?:\\frac)?\|?(?:Qq|qQ|[qQ]_1[qQ]_2|[qQ](?:\^2)?\|?/?r)",
    "R": r"nRT|RT(?:M|\\ln)",
    "k_B": r"k_B",
}


class Constant(NamedTuple):
    """`partners` are the letters that need a size to suit it. If `is_extreme`, no other letter may stand beside it."""

    names: tuple[str, ...]
    words: re.Pattern[str]
    value: Fraction
    partners: Mapping[str, Range]
    is_extreme: bool


def _constant(names: str, words: str, value: str, partners: Mapping[str, Range], is_extreme: bool = False) -> Constant:
    return Constant(tuple(names.split()), re.compile(words), Fraction(value), partners, is_extreme)


_DIGIT = of("2 3 4 5 6 7 8 9")
_LIGHT = _letters(
    (r"\lambda", of("4 4.5 5 5.5 6 6.5 7").times(-7)),
    (r"f \nu \Deltaf \Delta\nu", of("4 4.5 5 6 6.5 7 7.5 8").times(14)),
    (r"\omega", _DIGIT.times(15)),
    (r"E K \DeltaE", _DIGIT.times(-19)),
    (r"W \phi \Phi", of("2 2.2 2.5 3 3.2 3.5 3.7 4").times(-19)),
)
_ELECTRONS = _letters(
    ("m", of("9.11").times(-31)),
    ("v", _DIGIT.times(6)),
    ("p", _DIGIT.times(-24)),
    (r"L a \Deltax", _DIGIT.times(-10)),
    ("n l", FEW),
)
_CHARGES = _letters(("q Q", _DIGIT.times(-6)), ("r d R a A", _DIGIT.times(-1)), (r"\sigma \lambda", _DIGIT.times(-9)))
_QUANTA = r"planck|photon|quantum|broglie|photoelectric"
CONSTANTS = (
    _constant(
        "g",
        r"gravit|weight\b|free.?fall|pendul|tyngde|projectile|potential energy|hydrostat|buoyan|inclin|schwer",
        "9.81",
        {},
    ),
    _constant(
        "G",
        r"gravitation|orbit|kepler|escape",
        "6.67e-11",
        _letters(("M m_1", _DIGIT.times(24)), ("m", _DIGIT.times(2)), ("r R d a", _DIGIT.times(7))),
        is_extreme=True,
    ),
    _constant("h", _QUANTA, "6.63e-34", _LIGHT | _ELECTRONS, is_extreme=True),
    _constant(r"\hbar", "", "1.05e-34", _LIGHT | _ELECTRONS, is_extreme=True),
    _constant(
        "c c_0",
        r"speed of light|relativ(?:ity|istic)|lorentz|photon|electromagnetic|refract|lysets|mass.energy",
        "3e8",
        _LIGHT
        | _letters(
            ("v u V", of("0.6 0.9 1.2 1.5 1.8 2.1 2.4 2.7").times(8)),
            (r"m \Deltam", _DIGIT.times(-3)),
            ("x", _DIGIT.times(8)),
            ("p", _DIGIT.times(5)),
        ),
    ),
    _constant(
        "k_B k",
        r"boltzmann.{0,3}constant|kinetic theory|equipartition",
        "1.38e-23",
        _letters(
            ("T", TEMPERATURE), ("m", _DIGIT.times(-26)), ("N", _DIGIT.times(23)), (r"E \epsilon", _DIGIT.times(-21))
        ),
        is_extreme=True,
    ),
    _constant("k k_e k_c K", r"coulomb", "8.99e9", _CHARGES),
    _constant(
        r"\epsilon_0 \varepsilon_0",
        r"electr|permittiv|capacit|charge|elektr",
        "8.85e-12",
        _CHARGES | {"d": _DIGIT.times(-3)},
    ),
    _constant("m_e", r"electron", "9.11e-31", _ELECTRONS, is_extreme=True),
    _constant(r"\mu_0", r"magnet|permeab|solenoid", "1.26e-6", _letters(("r d R a", _DIGIT.times(-2)))),
    _constant("R", r"gas.?[ck]onstant|ideal.?gas", "8.31", _letters(("T", TEMPERATURE), ("M V", _DIGIT.times(-2)))),
    _constant(r"\sigma", r"stefan", "5.67e-8", _letters(("T", TEMPERATURE), (r"\epsilon \varepsilon", PROBABILITY))),
    _constant("N_A", r"avogadro|\bmol", "6.02e23", _letters(("N", _DIGIT.times(24)))),
)
