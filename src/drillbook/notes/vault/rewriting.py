"""A note with other TeX in some of its formulas. This happens in memory: no note is ever written."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from drillbook.model.shown_formula import FormulaId
from drillbook.notes.markdown.document import Document
from drillbook.notes.markdown.spans import Span
from drillbook.notes.vault.note import Note
from drillbook.notes.vault.repair.restore import restore_line_breaks

_COMMENT = re.compile(r" ?%%.*?%%| ?<!--(?!SR:|ID:).*?-->")
_COMMENT_MARK = "\ufdda"


class _RowChange(NamedTuple):
    column: int
    old: str
    new: str


def with_formulas(note: Note, formulas: Mapping[FormulaId, str]) -> Note | None:
    """Each new text has as many lines as the old. None if the note would not read back with just these changes."""
    if repair := restore_line_breaks(note.body):
        rewritten = replace(note, document=Document(_rewritten(repair.text, formulas), repair.numbers))
    else:
        body = _rewritten(note.body, formulas)
        rewritten = replace(note, text=_with_frontmatter(note, body), body=body, document=Document(body))
    wanted = [formulas.get(number, span.text) for number, span in enumerate(note.document.masked.spans)]
    return rewritten if [span.text for span in rewritten.document.masked.spans] == wanted else None


def mended_text(note: Note) -> str:
    """The text to paste back: with lost line breaks restored, and the learner's corrections in."""
    if not note.repaired:
        return note.text
    written = note.uncorrected or note
    # The repair drops comments, so each is set aside meanwhile.
    comments = iter(_COMMENT.findall(written.body))
    repair = restore_line_breaks(_COMMENT.sub(_COMMENT_MARK, written.body))
    restored = re.sub(_COMMENT_MARK, lambda _: next(comments), repair.text) if repair else written.body
    changed = (each.in_cards.formula for each in note.corrections if each.changes_its_line)
    body = _rewritten(restored, {number: note.document.masked.spans[number].text for number in changed})
    return f"{repair.frontmatter}\n{body}" if repair and repair.frontmatter else _with_frontmatter(written, body)


def _with_frontmatter(note: Note, body: str) -> str:
    """A note's body has blank lines in place of its frontmatter."""
    blank = len(note.body) - len(note.body.lstrip("\n"))
    return "\n".join([*note.text.split("\n")[:blank], *body.split("\n")[blank:]])


def _rewritten(text: str, formulas: Mapping[FormulaId, str]) -> str:
    lines, changes = text.split("\n"), defaultdict[int, list[_RowChange]](list)
    for number, span, column in _spans_with_columns(text, lines):
        if number not in formulas:
            continue
        marks = (len(span.markdown) - len(span.text)) // 2
        markdown = span.markdown[:marks] + formulas[number] + span.markdown[-marks:]
        for row, (old, new) in enumerate(zip(span.markdown.split("\n"), markdown.split("\n"), strict=False)):
            place = span.line - 1 + row
            # In a quote, each later row has marks before it.
            start = column if row == 0 else lines[place].find(old) if old.strip() else len(lines[place]) - len(old)
            changes[place].append(_RowChange(start, old, new))
    for place, in_line in changes.items():
        for column, old, new in sorted(in_line, reverse=True):
            lines[place] = lines[place][:column] + new + lines[place][column + len(old) :]
    return "\n".join(lines)


def _spans_with_columns(text: str, lines: list[str]) -> Iterator[tuple[int, Span, int]]:
    """One line may hold the same formula twice, so each is looked for after the span before it."""
    line, position = 0, 0
    for number, span in enumerate(Document(text).masked.spans):
        first_row, position = span.markdown.partition("\n")[0], position if span.line == line else 0
        line = span.line
        if (column := lines[line - 1].find(first_row, position)) >= 0:
            position = column + len(first_row)
            yield number, span, column
