"""Cuts a note into scopes. A name keeps its value within one, and each worked example is one."""

import re
from collections.abc import Iterator, Set

from drillbook.notes.language import Words, any_language
from drillbook.notes.markdown.document import Document
from drillbook.notes.markdown.plain import plain

_RULE = re.compile(r"[-*_ ]{3,}$")
_WORD_AND_NUMBER = re.compile(r"[\W_]*[^\W\d_]+\.? ?[0-9][0-9.]*[\W_]*$")  # "Voorbeeld 2", in any language
_LONGEST_NUMBERED, _LONGEST_TITLE = 40, 60  # characters


def flashcard_rows(document: Document) -> set[int]:
    """The rows of a note's flashcards, as far as the default separators show them."""
    rows = {row for row, line in enumerate(document.lines) if "::" in line}
    for block in document.blocks:
        if "\n?" in block.text and {"?", "??"} & {*map(str.strip, block.text.split("\n"))}:
            rows.update(range(block.start, block.end))
    return rows


def scopes_of(document: Document, flashcard_rows: Set[int]) -> list[range]:
    """A scope begins at each heading, callout, flashcard and example, and just after a callout or a flashcard."""
    lines = document.lines
    starts = {0, len(lines), *(heading.start for heading in document.headings if not _goes_on(heading.text))}
    for block in document.root.children:
        if block.kind == "callout":
            below = next((line for line in lines[block.end : block.end + 3] if line.strip()), "")
            starts.update((block.start,) if _goes_on(below) else (block.start, block.end))
    starts.update(row + step for row in flashcard_rows if "::" in lines[row] for step in (0, 1))
    starts.update(row for row, line in enumerate(lines) if line and row not in starts and _is_labelled(line))
    rows = sorted(starts)
    return list(map(range, rows, rows[1:]))


def worked_examples(document: Document) -> Iterator[range]:
    """The scopes whose heading, callout or label speaks of an example or an exercise."""
    language = any_language()
    for rows in scopes_of(document, frozenset()):
        line = document.lines[rows.start]
        if line.startswith("#") or "[!" in line or _is_labelled(line):
            title = (line if "[!" in line else plain(document.masked, line))[:_LONGEST_TITLE]
            if language.has(Words.EXAMPLE, title) or language.has(Words.EXERCISE, title):
                yield rows


def _opens(words: Words, line: str) -> bool:
    return any_language().pattern(words, r"[\W_]*+{}").match(line) is not None


def _goes_on(line: str) -> bool:
    return _opens(Words.CONTINUES_EXAMPLE, line)


def _is_labelled(line: str) -> bool:
    is_labelled = (
        _opens(Words.EXAMPLE, line)
        or _opens(Words.EXERCISE, line)
        or _opens(Words.NEXT_CASE, line)
        or _RULE.match(line)
        or (len(line) < _LONGEST_NUMBERED and _WORD_AND_NUMBER.match(line))
    )
    return bool(is_labelled) and not _goes_on(line)
