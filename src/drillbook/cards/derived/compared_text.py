"""A question or an answer as the words and formulas by which it is compared with another, however each is worded."""

import re
from collections.abc import Set
from functools import cached_property, lru_cache

from drillbook.cards.derived.card_words import CardWords
from drillbook.cards.derived.draft import DraftSide
from drillbook.maths.syntax import tex
from drillbook.notes.language import Language, Words
from drillbook.notes.words import content_words

_SHORTEST_STEM, _LONGEST_WORD = 3, 40  # letters
_GLUED_NUMBER = re.compile(r"(?<=[a-z]{2})(?=\d)")  # pasting may lose the space in "of 10"
_LETTER_IN_A_NAME = re.compile(
    r"(?<!\S)(?:[A-Za-z]|\$\\?\w+\$)(?=-\w)|(?<=\w-)(?:[A-Za-z]\b|\$\\?\w+\$)|(?<=[a-z] )[A-Z]\b"
)
_SYMBOL = re.compile(r"(?:\\[A-Za-z]+|.)(?:[_^](?:\\[A-Za-z]+|.))?")


class ComparedText:
    """One side of a card, in Markdown. Each part is worked out when first asked for."""

    def __init__(self, language: Language, markdown: str) -> None:
        self._language, self._markdown, self._side = language, markdown, DraftSide(markdown)

    @cached_property
    def names(self) -> Set[str]:
        """Its words, less those that only ask or join, and the letters that tell "x-axis" from "y-axis"."""
        language, text = self._language, _GLUED_NUMBER.sub(" ", self._side.words)
        text = text.removeprefix(language.opening(CardWords.ASKING_VERB, text))
        if language.has(CardWords.BEFORE_MEANS, text):
            text = language.without(CardWords.MEANS, text)
        words = {word for word in content_words(text) if len(word) > 1 or not word.isascii() or word.isdigit()}
        letters = _LETTER_IN_A_NAME.findall(self._markdown.replace("*", ""))
        return (words - _empty_words(language)) | {letter.strip("$").lower() for letter in letters}

    @cached_property
    def words(self) -> Set[str]:
        """The stems of its `names`."""
        return {_stem(self._language, word) for word in self.names}

    @cached_property
    def formulas(self) -> list[list[str]]:
        """Each is the fingerprints of its sides."""
        sides = (tex.split_at(tex.fingerprint(formula), ("=",))[::2] for formula in self._side.formulas)
        return [[side for side in each if side != "?"] for each in sides]

    @cached_property
    def sides(self) -> Set[str]:
        """Of all its formulas."""
        return {side for formula in self.formulas for side in formula if side}

    @cached_property
    def terms(self) -> Set[str]:
        """Its words, and the sides of its formulas that are more than a symbol."""
        return self.words | {f"${side}" for side in self.sides if not _SYMBOL.fullmatch(side)}


@lru_cache(maxsize=64)
def _empty_words(language: Language) -> Set[str]:
    return content_words(" ".join(language.phrases((CardWords.ONLY_ASKS, Words.COMMON, Words.ARTICLES))))


@lru_cache(maxsize=20_000)
def _stem(language: Language, word: str) -> str:
    endings = (each for each in language.phrases(CardWords.ENDINGS) if word.endswith(each))
    ending = next(
        (each for each in endings if len(word) - len(each) >= _SHORTEST_STEM + (each not in ("ing", "ed"))), ""
    )
    if ending and len(word) <= _LONGEST_WORD:
        return _stem(language, word.removesuffix(ending))
    return word[:-1] if word[-2:-1] == word[-1:] and word.isalpha() else word  # as in "cancellation"
