"""Cuts a note into scopes. A name keeps its value within one, and each worked example is one."""

from collections.abc import Iterator, Set

from drillbook.notes.language import Words, any_language
from drillbook.notes.markdown.document import Document
from drillbook.notes.markdown.plain import plain

_LABELS = (Words.EXAMPLE, Words.EXERCISE, Words.NEXT_CASE)
# One of those words; or a rule; or a short line with any word and a number, such as "Voorbeeld 2".
_LABELLED = r"[\W_]*+{}|[-*_ ]{3,}$|(?!.{40})[\W_]*[^\W\d_]+\.? ?[0-9][0-9.]*[\W_]*$"
_LONGEST_TITLE = 60  # characters


def flashcard_rows(document: Document) -> set[int]:
    """The rows of a note's flashcards, as far as the default separators show them."""
    rows = {row for row, line in enumerate(document.lines) if "::" in line}
    for block in document.blocks:
        if "\n?" in block.text and {"?", "??"} & {*map(str.strip, block.text.split("\n"))}:
            rows.update(range(block.start, block.end))
    return rows


def example_starts(document: Document) -> set[int]:
    """The rows of each heading, callout and labelled example, and those just after a callout."""
    lines = document.lines
    starts = {0, *(heading.start for heading in document.headings if not _goes_on(heading.text))}
    for block in document.root.children:
        if block.kind == "callout":
            below = next((line for line in lines[block.end : block.end + 3] if line.strip()), "")
            starts.update((block.start,) if _goes_on(below) else (block.start, block.end))
    starts.update(row for row, line in enumerate(lines) if line and _is_labelled(line))
    return starts


def scopes_of(document: Document, example_starts: Set[int], flashcard_rows: Set[int]) -> list[range]:
    """A scope begins where an example may, and a flashcard of one line is a scope of its own."""
    one_liners = [row for row in flashcard_rows if "::" in document.lines[row]]
    rows = sorted({*example_starts, *one_liners, *(row + 1 for row in one_liners), len(document.lines)})
    return list(map(range, rows, rows[1:]))


def worked_examples(document: Document, example_starts: Set[int]) -> Iterator[range]:
    """The scopes whose heading, callout or label speaks of an example or an exercise."""
    for rows in scopes_of(document, example_starts, frozenset()):
        line = document.lines[rows.start]
        if line.startswith("#") or "[!" in line or _is_labelled(line):
            title = (line if "[!" in line else plain(document.masked, line))[:_LONGEST_TITLE]
            if any_language().has((Words.EXAMPLE, Words.EXERCISE), title):
                yield rows


def _goes_on(line: str) -> bool:
    return any_language().pattern(Words.CONTINUES_EXAMPLE, r"[\W_]*+{}").match(line) is not None


def _is_labelled(line: str) -> bool:
    return any_language().pattern(_LABELS, _LABELLED).match(line) is not None and not _goes_on(line)
