"""A piece of a note as the words that a reader sees, so that its markup may change freely."""

import re
from collections.abc import Iterator, Sequence
from enum import auto
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from drillbook.maths.syntax import tex
from drillbook.maths.syntax.tokens import TOKEN
from drillbook.model.anchor import WORD, letter_for
from drillbook.notes.language import WordList
from drillbook.notes.markdown.lexer import mask
from drillbook.notes.markdown.spans import MASK, Span
from drillbook.notes.markdown.wikilink import parse_wikilink

# The address of a link, a tag of HTML and a footnote's number are no words. 0.5 is one word.
_UNIT = re.compile(rf"{MASK.pattern}|(\]\([^()\s]*\)|</?[a-z][^<>\n]*>|\[\^[^\]\s]*\])|\d+(?:[.,]\d+)+|{WORD.pattern}")
_ONLY_LAYOUT = (r"\begin", r"\end", "\\\\")
_LONGEST_SKETCH = 300  # words


class QuoteWords(WordList, topic="quotes"):
    """The lists by which a quoted text is shown and compared."""

    NEGATION = auto()
    CONNECTIVE = auto()


class Word(NamedTuple):
    """In lower case, or a token of a formula. Those of a link or a formula share the place of its mask."""

    text: str
    start: int
    end: int
    is_maths: bool = False


class Wording:
    """The words of some Markdown."""

    def __init__(self, markdown: str) -> None:
        self._masked = mask(markdown)
        self._text = "\n".join(self._masked.lines)
        self.words = list(self._words())
        self.texts = tuple(word.text for word in self.words)

    @cached_property
    def sketch(self) -> str:
        """One letter for each word."""
        return sketch_of(self.texts)

    @property
    def prose(self) -> str:
        """Without its formulas, links and code."""
        return MASK.sub(" ", self._text)

    @property
    def formulas(self) -> list[tuple[str, ...]]:
        """The tokens of each."""
        maths = (word for word in self.words if word.is_maths)
        return [tuple(word.text for word in words) for _, words in groupby(maths, key=lambda word: word.start)]

    @property
    def capitals(self) -> set[str]:
        """The words in capitals, such as the C of vitamin C. The first word is so by chance."""
        return {word.text for word in self.words[1:] if self._text[word.start : word.end].isupper()}

    def markdown_between(self, first: int, end: int) -> str:
        """The words from `first` up to `end`, with the signs and the marks that cling to them."""
        text, start, stop = self._text, self.words[first].start, self.words[end - 1].end
        lowest = self.words[first - 1].end if first else 0
        highest = self.words[end].start if end < len(self.words) else len(text)
        if " " in (before := text[lowest:start]) or not first:
            start -= len(before.rpartition(" ")[2])
        if " " in (after := text[stop:highest]) or end == len(self.words):
            stop += len(after.partition(" ")[0])
        return self._masked.markdown(text[start:stop].strip(" |,;:"))

    def _words(self) -> Iterator[Word]:
        for unit in _UNIT.finditer(self._text):
            if unit[1]:
                span = self._masked.spans[int(unit[1])]
                is_maths = span.kind in ("maths", "display")
                yield from (Word(text, *unit.span(), is_maths) for text in _words_in(span))
            elif not unit[2]:
                yield Word(unit[0].casefold(), *unit.span())


def sketch_of(words: Sequence[str]) -> str:
    return "".join(map(letter_for, words[:_LONGEST_SKETCH]))


def _words_in(span: Span) -> list[str]:
    if span.kind in ("maths", "display"):
        tokens = TOKEN.findall(tex.without_layout(tex.without_comments(span.text)))
        return [token for token in tokens if tex.fingerprint(token) and not token.startswith(_ONLY_LAYOUT)]
    if span.kind in ("block_id", "schedule", "tag"):
        return []
    return WORD.findall((parse_wikilink(span.text).label if span.kind == "link" else span.text).casefold())
