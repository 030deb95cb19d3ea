"""The numbers that suit each sort of quantity, and the words and letters by which a sort is known."""

from collections.abc import Mapping
from typing import NamedTuple

from drillbook.drills.ranges import Range, range_of
from drillbook.drills.words import QuantityWords, says
from drillbook.notes.language import any_language

POSITIVE = range_of("2 3 4 5 6 8 9 10 12", 0)
UP_TO_TWENTY = range_of(" ".join(map(str, range(1, 21))), 0)
SPREAD = range_of("2 3 4 5 6", 0)
REAL = range_of("-3 -2 -1 -0.5 0.5 1 1.5 2 3 4")
SMALL = range_of("0.2 0.4 0.5 1.5 2 3", 0)
WEIGHT = range_of("-2 -1.5 -1 -0.5 0.5 1.5 2 3")
DATA = range_of("1 2 3 4 5 6 7 8 9")
ENTRY = range_of("-3 -2 -1 1 2 3 4")
PROBABILITY = range_of("0.1 0.2 0.25 0.3 0.4 0.5 0.6 0.7 0.75 0.8 0.9", 0, 1)
CORRELATION = range_of("-0.8 -0.6 -0.5 -0.3 0.2 0.4 0.5 0.6 0.8 0.9", -1, 1)
COUNT = range_of("4 5 6 8 10 12 15 20 25 30 40", 0, is_whole=True)
SAMPLE_SIZE = range_of("16 25 36 49 64 81 100 400", 0, is_whole=True)
TRIALS = range_of("3 4 5 6 7 8", 0, is_whole=True)
FEW = range_of("2 3 4 5", 0, is_whole=True)
LABEL = range_of("0 1")
SIGNED_LABEL = range_of("-1 1")
DEGREES = range_of("10 15 20 25 30 35 40 45 50 55 60 70 75")
LEARNING_RATE = range_of("0.01 0.05 0.1 0.2 0.5", 0)
PENALTY = range_of("0.1 0.2 0.5 2", 0)
MONEY = range_of("100 200 250 400 500 800 1000 2000")
TEMPERATURE = range_of("250 280 300 320 350 400 500 600", 0)
BODY_MASS = range_of("50 55 60 65 70 75 80 90", 0)
BODY_HEIGHT = range_of("1.5 1.6 1.65 1.7 1.75 1.8 1.9", 0)
WAVELENGTH = range_of("4 4.5 5 5.5 6 6.5 7").times(-7)
REFRACTIVE_INDEX = range_of("1.2 1.33 1.4 1.5 1.6 2.4", 1)
CRITICAL_VALUE = range_of("1.645 1.96 2.576", 0)
SUM_OF_SQUARES = range_of("10 12 15 20 24 30 40 50 60 80 100", 0)


class Meaning(NamedTuple):
    """The numbers for a quantity whose legend has one of these words."""

    words: QuantityWords
    numbers: Range

    @property
    def name(self) -> str:
        """That of its list of words."""
        return self.words.value


MEANINGS = [
    Meaning(QuantityWords.LEARNING_RATE, LEARNING_RATE),
    Meaning(QuantityWords.PENALTY, PENALTY),
    Meaning(QuantityWords.CORRELATION, CORRELATION),
    Meaning(QuantityWords.INTEREST, range_of("0.02 0.03 0.04 0.05 0.06 0.08 0.1")),
    Meaning(QuantityWords.CRITICAL_VALUE, CRITICAL_VALUE),
    Meaning(QuantityWords.SPREAD, SPREAD),
    Meaning(QuantityWords.SUM_OF_SQUARES, SUM_OF_SQUARES),
    Meaning(QuantityWords.SHARE, PROBABILITY),
    Meaning(QuantityWords.REFRACTIVE_INDEX, REFRACTIVE_INDEX),
    Meaning(QuantityWords.SAMPLE_SIZE, SAMPLE_SIZE),
    Meaning(QuantityWords.COUNT, COUNT),
    Meaning(QuantityWords.CHANGE, POSITIVE),
    Meaning(QuantityWords.STRAIN, range_of("0.001 0.002 0.004 0.005 0.008", 0)),
    Meaning(QuantityWords.TEMPERATURE, TEMPERATURE),
    Meaning(QuantityWords.MONEY, MONEY),
]


def meaning_in(words: str) -> Range | None:
    """By the first telling words, since "the probability of a high price" is no price."""
    meanings = [each for each in MEANINGS if len(words) > 3 and says(each.words, words)]
    if meanings[1:]:
        meanings.sort(key=lambda each: next(any_language().find_all(each.words, words)).start())
    return meanings[0].numbers if meanings else None


def by_letter(*pairs: tuple[str, Range]) -> dict[str, Range]:
    """From pairs of some letters, with spaces between them, and their numbers."""
    return {letter: numbers for letters, numbers in pairs for letter in letters.split()}


class Subject(NamedTuple):
    """What some letters usually stand for in a note that has one of these words."""

    words: QuantityWords
    letters: Mapping[str, Range]  # by a whole name, or else by its letter

    @property
    def name(self) -> str:
        """That of its list of words."""
        return self.words.value


_OF_LEARNING = by_letter(
    (r"\eta \alpha lr", LEARNING_RATE),
    (r"\gamma \beta \beta_1 \beta_2", range_of("0.5 0.6 0.7 0.8 0.9 0.95", 0, 1)),
    (r"\lambda", PENALTY),
    (r"\epsilon \varepsilon", range_of("0.001 0.01", 0)),
    (r"w \theta b", WEIGHT),
    ("z", REAL),
)
_OF_REGRESSION = by_letter(
    (r"\beta \hat\beta \theta \epsilon \varepsilon", WEIGHT), (r"\phi \rho", CORRELATION), ("k p", FEW)
)
_OF_STATISTICS = by_letter(
    (r"p q \hatp \pi", PROBABILITY),
    (r"\sigma s SE SD std", SPREAD),
    (r"\rho", CORRELATION),
    (r"z_\alpha/2 Z_\alpha/2 z_1-\alpha/2 z_c z_crit z^ t^", CRITICAL_VALUE),
    (r"n N df \nu", COUNT),
    ("k", FEW),
)
_OF_INTERFERENCE = by_letter((r"\lambda", WAVELENGTH), ("d", range_of("1 2 4 5").times(-4)), ("D L n m", FEW))
SUBJECTS = [
    Subject(QuantityWords.ON_BOOSTING, by_letter(("w", PROBABILITY), ("y G h", SIGNED_LABEL))),
    Subject(QuantityWords.ON_LEARNING, _OF_LEARNING),
    Subject(QuantityWords.ON_REGRESSION, _OF_REGRESSION),
    Subject(QuantityWords.ON_STATISTICS, _OF_STATISTICS),
    Subject(QuantityWords.ON_HEAT, {"T": TEMPERATURE, r"\gamma": range_of("1.3 1.4 1.67", 1)}),
    Subject(QuantityWords.ON_IMPURITY, by_letter(("H G", PROBABILITY))),
    Subject(QuantityWords.ON_SIGNIFICANCE, {r"\alpha": range_of("0.01 0.05 0.1", 0, 1)}),
    Subject(QuantityWords.ON_INTERFERENCE, _OF_INTERFERENCE),
    Subject(QuantityWords.ON_REFRACTION, {"n": REFRACTIVE_INDEX}),
    Subject(QuantityWords.ON_FRICTION, {r"\mu": PROBABILITY}),
    Subject(QuantityWords.ON_FLUIDS, {r"\rho": range_of("700 800 900 1000 1200", 0)}),
]
IN_ANY_SUBJECT = by_letter(
    ("TP TN FP FN n N O", COUNT), ("RSS TSS ESS SS SSE SSR SST", SUM_OF_SQUARES), ("R^2 R_j^2 R_i^2", PROBABILITY)
)
