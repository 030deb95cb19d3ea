"""Words and signs which say that the equations near them are not meant to be true, or not of ordinary numbers."""

import re
from functools import cached_property

from drillbook.notes.analysis.formula_words import FormulaWords
from drillbook.notes.language import any_language


class Caveat:
    """Something that a note may say in words or by its notation. The `signs` are searched for in running text."""

    def __init__(self, words: FormulaWords, *signs: str, unless: FormulaWords | None = None) -> None:
        self._words, self._signs, self._unless = words, signs, unless

    @cached_property
    def _patterns(self) -> list[re.Pattern[str]]:
        return list(map(re.compile, self._signs))

    def occur_in(self, lowered: str) -> bool:
        """Whether a text in lower case has one of the words or signs."""
        language = any_language()
        is_said = language.mentions(self._words, lowered)
        if is_said and self._unless and language.mentions(self._unless, lowered):
            is_said = language.mentions(self._words, language.without(self._unless, lowered))
        return is_said or any(sign.search(lowered) for sign in self._patterns)


OTHER_ARITHMETIC = Caveat(
    FormulaWords.OTHER_ARITHMETIC,
    # Each opens with a literal, which the search skips to.
    r"mod(?<=\\[pb]mod)",
    r"z(?:(?<=\\z)[_/]|(?<!\wz)[_/]\{?\d)",
    r"\\f[_/]",
    r"b[bf]\s*\{?[zf]\}?\s*[_/]",
    r"\(\d\d+\)\(\d\d+\) ?= ?(?:\(\d|1\b)",  # a product of cycles
    unless=FormulaWords.ORDINARY_AFTER_ALL,
)
SAID_TO_BE_WRONG = Caveat(FormulaWords.SAID_TO_BE_WRONG, "❌", "✗", "✘", unless=FormulaWords.NOT_SAID_TO_BE_WRONG)
SYMMETRIC = Caveat(FormulaWords.SYMMETRIC, r"\\sigma\^\{-1")
LOGIC = Caveat(FormulaWords.LOGIC, r"\\(?:land|lor|neg|lnot)\b|[∧∨¬]")
IDEMPOTENT = Caveat(FormulaWords.IDEMPOTENT)
ABSTRACT_ALGEBRA = Caveat(
    FormulaWords.ABSTRACT_ALGEBRA, r"\\(?:cong|trianglelefteq|triangleleft|unlhd|oplus|otimes|ker)\b", r"\\in +[ghr]\b"
)
