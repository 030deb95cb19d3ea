"""The names of the word lists that say something about a formula. `languages/en/formulas.toml` explains them."""

from enum import auto

from drillbook.notes.language import WordList


class FormulaWords(WordList, topic="formulas"):
    """The lists by which the words in and around a formula are read."""

    OTHER_ARITHMETIC = auto()
    ORDINARY_AFTER_ALL = auto()
    SAID_TO_BE_WRONG = auto()
    NOT_SAID_TO_BE_WRONG = auto()
    CORRECTS = auto()
    WHETHER = auto()
    ASKS_IF = auto()
    ASKS_TO_CHOOSE = auto()
    SUPPOSES = auto()
    ALTERNATIVE = auto()
    JOINS_STATEMENTS = auto()
    CONJUNCTION = auto()
    QUALIFIES_ROW = auto()
    HAS_SHAPE = auto()
    MATRIX = auto()
    SYMMETRIC = auto()
    LOGIC = auto()
    IDEMPOTENT = auto()
    ABSTRACT_ALGEBRA = auto()
    ON_MATRICES = auto()
    SAID_TO_BE_SYMMETRIC = auto()
    ORTHONORMAL = auto()
    COMMUTING = auto()
