"""The lists of words by which formulas and examples are read. The files in `notes/languages` hold and explain them."""

import re
from enum import auto

from drillbook.notes.language import WordList, any_language


class DrillWords(WordList, topic="drills"):
    """Words around a formula, and in a worked example."""

    EXPLAINS = auto()
    AND = auto()
    JOINS_A_REMARK = auto()
    OR = auto()
    IF = auto()
    PROVIDED = auto()
    STILL_THE_FORMULA = auto()
    REQUIRES = auto()
    SUPPOSE = auto()
    ALL = auto()
    RELATIVE = auto()
    LEADS_ON = auto()
    LEADS_ON_TO = auto()
    DANGLING = auto()
    CUT_OFF = auto()
    COEFFICIENT = auto()
    NO_COEFFICIENT = auto()
    FUNCTION = auto()
    UNIT_NAMES = auto()
    RARE_NUMBERS = auto()
    STRUCTURE = auto()
    PREPOSITION = auto()
    ON_STRUCTURES = auto()
    ON_CONVOLUTION = auto()
    ON_VECTORS = auto()
    ON_FIELDS = auto()
    ON_UNIT_VECTORS = auto()
    ON_MATRICES = auto()
    NO_MATRIX = auto()
    ON_LAYERS = auto()
    ON_UPDATES = auto()
    ON_REGRESSION_FIT = auto()
    ON_THE_SIGMOID = auto()
    NATURAL_LOGARITHM = auto()
    DECIMAL_LOGARITHM = auto()
    BINARY_LOGARITHM = auto()
    ASKS = auto()
    FIND = auto()
    STEP = auto()
    WORKING = auto()
    VERIFIES = auto()
    VERDICT = auto()
    ELSEWHERE = auto()
    NUMBERED = auto()
    OF_THE_WORLD = auto()
    PERCENT = auto()
    NUMBER_WORDS = auto()
    PART_WORDS = auto()


class QuantityWords(WordList, topic="quantities"):
    """Words that tell how large a letter may be: in its legend, or as the subject of its note."""

    LEARNING_RATE = auto()
    PENALTY = auto()
    CORRELATION = auto()
    INTEREST = auto()
    CRITICAL_VALUE = auto()
    SPREAD = auto()
    SUM_OF_SQUARES = auto()
    SHARE = auto()
    REFRACTIVE_INDEX = auto()
    SAMPLE_SIZE = auto()
    COUNT = auto()
    CHANGE = auto()
    STRAIN = auto()
    TEMPERATURE = auto()
    MONEY = auto()
    MASS = auto()
    IN_KILOGRAMS = auto()
    HEIGHT = auto()
    IN_METRES = auto()
    ON_BOOSTING = auto()
    ON_LEARNING = auto()
    ON_REGRESSION = auto()
    ON_STATISTICS = auto()
    ON_HEAT = auto()
    ON_IMPURITY = auto()
    ON_SIGNIFICANCE = auto()
    ON_INTERFERENCE = auto()
    ON_REFRACTION = auto()
    ON_FRICTION = auto()
    ON_FLUIDS = auto()
    ON_MARGINS = auto()
    ON_TESTS = auto()
    ON_INTERVALS = auto()
    ON_EFFICIENCY = auto()
    ON_SOFTMAX = auto()
    CONSTANT = auto()
    NO_CONSTANT = auto()
    ON_WEIGHT = auto()
    ON_GRAVITATION = auto()
    ON_QUANTA = auto()
    ON_LIGHT = auto()
    ON_MOLECULES = auto()
    ON_COULOMB = auto()
    ON_CHARGES = auto()
    ON_ELECTRONS = auto()
    ON_MAGNETISM = auto()
    ON_GASES = auto()
    ON_RADIATION = auto()
    ON_MOLES = auto()


def says(words: WordList, text: str) -> bool:
    """Whether the text has one of the phrases, in any language: a refusal must not hang on a guess of the language."""
    return any_language().mentions(words, text.lower())


def either(words: WordList) -> str:
    """A regular expression for any of the phrases, letter for letter and in lower case."""
    return f"(?:{'|'.join(map(re.escape, any_language().phrases(words)))})"
