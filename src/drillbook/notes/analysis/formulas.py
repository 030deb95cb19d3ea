"""A note's formulas in order, each with what the text around it says."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from drillbook.maths.syntax.macros import Macros
from drillbook.model.card_kinds import DEFAULT_MEANINGS
from drillbook.model.problems import Refused
from drillbook.notes.analysis.caveats import OTHER_ARITHMETIC, SAID_TO_BE_WRONG
from drillbook.notes.analysis.examples import scope_starts
from drillbook.notes.markdown.document import Document
from drillbook.notes.markdown.spans import MASK, OPEN, Span
from drillbook.notes.vault.note import Note

_QUESTION_MARK = re.compile(r"[*_ ]*[?？]")
_LATER_QUESTION_MARK = re.compile(r"[\w *_,]{1,40}[?？]")  # in the same sentence, as in "Is … true in general?"
_PUT_TO_THE_READER = re.compile(
    r"(?:\b(?:whether|true or|disprove|(?:decide|determine|check|test|see) if|ob|vrai ou|wahr oder)\b"
    r"|是否|\[ \])[^.\n]*\s*$",
    re.IGNORECASE,
)
_OPENS_A_CLAIM = re.compile(r"(?i)(?:^|[\n.:>*-]) *(?:is|does|do|are|can|ist|gilt)\b[\w ]{0,20}$")
_CHOICES = re.compile(
    r"\b(?:which (?:of|is|are|one|statement)\w*|true or|decide|whether)\b[^.\n]{0,100}[?:][*_ ]*\n(?:[> ]*\n)?"
    r"((?:[>\t ]*+(?:[-+*]|\(?\w[.)]) .*+\n?){2,})",
    re.IGNORECASE,
)
_CALLOUT_TYPE = re.compile(r"[>\s]*\[!([^\]|:]+)")
_FAILURES = ("fail", "error", "bug")  # Obsidian's own types, which make no card


class Formula(NamedTuple):
    """Formulas with one `scope` belong to one example, and share their names."""

    span: Span
    tex: str  # with macros expanded
    scope: int
    before: str  # the words since the last formula
    after: str
    is_in_flashcard: bool = False
    is_ordinary: bool = True  # not in modular, binary or any other arithmetic
    is_disowned: bool = False  # the note questions it, or calls it wrong

    @property
    def is_asserted(self) -> bool:
        return self.is_ordinary and not self.is_disowned


def formulas_of(note: Note, macros: Macros, callouts: Mapping[str, str]) -> Iterator[Formula | tuple[Span, Refused]]:
    """`callouts` is the setting, which may say that a type of callout shows a mistake."""
    document, lowered = note.document, f"{note.name}\n{note.text}".lower()
    may_disown = "[!" in lowered or SAID_TO_BE_WRONG.occur_in(lowered)
    is_all_ordinary = not (may_disown or OTHER_ARITHMETIC.occur_in(lowered))
    lines, spans, flashcard_rows = document.lines, document.masked.spans, _flashcard_rows(document)
    in_flashcards = {index for row in flashcard_rows for index in MASK.findall(lines[row])}
    starts = scope_starts(document, flashcard_rows)
    for scope, (start, end) in enumerate(zip(starts, [*starts[1:], len(lines)], strict=False)):
        text = "\n".join(lines[start:end])
        if OPEN not in text:
            continue
        pieces, is_a_mistake = MASK.split(text), may_disown and _shows_a_mistake(text, callouts)
        choices = {index for found in _CHOICES.finditer(text) for index in MASK.findall(found[1])}
        is_ordinary = is_all_ordinary or _is_ordinary(note, start, text)
        for at in range(1, len(pieces), 2):
            if (span := spans[int(pieces[at])]).kind not in ("maths", "display"):
                continue
            try:
                tex = macros.expand(span.text)
            except Refused as refusal:
                yield span, refusal
                continue
            is_disowned = len(tex) > 2 and bool(
                pieces[at] in choices
                or _is_in_question(pieces, at)
                or (may_disown and _is_called_wrong(pieces, at, is_a_mistake, tex))
            )
            before, after = pieces[at - 1][-200:], pieces[at + 1][:80]
            yield Formula(span, tex, scope, before, after, pieces[at] in in_flashcards, is_ordinary, is_disowned)


def _is_in_question(pieces: list[str], at: int) -> bool:
    before, after = pieces[at - 1][-120:], pieces[at + 1]
    is_asked = _LATER_QUESTION_MARK.match(after) and _OPENS_A_CLAIM.search(before)
    return bool(is_asked or _QUESTION_MARK.match(after) or _PUT_TO_THE_READER.search(before))


def _flashcard_rows(document: Document) -> set[int]:
    """As far as the default separators show them."""
    rows = {row for row, line in enumerate(document.lines) if "::" in line}
    for block in document.blocks:
        if (
            block.kind == "paragraph"
            and "\n?" in block.text
            and {"?", "??"} & {*map(str.strip, block.text.split("\n"))}
        ):
            rows.update(range(block.start, block.end))
    return rows


def _is_ordinary(note: Note, row: int, text: str) -> bool:
    headings = " ".join(heading.text for heading in note.document.headings_above(row + 1)).lower()
    whole = note.document.masked.markdown(f"{note.name}\n{headings}\n{text}").lower()
    return not (OTHER_ARITHMETIC.occur_in(whole) or SAID_TO_BE_WRONG.occur_in(headings))


def _shows_a_mistake(text: str, callouts: Mapping[str, str]) -> bool:
    name = found[1].strip().lower() if (found := _CALLOUT_TYPE.match(text)) else ""
    return callouts.get(name, DEFAULT_MEANINGS.get(name)) == "mistake" or name.startswith(_FAILURES)


def _is_called_wrong(pieces: list[str], at: int, is_in_a_mistake: bool, tex: str) -> bool:
    before = " ".join(pieces[max(0, at - 7) : at : 2])[-300:].rstrip("> \n")
    after = " ".join(pieces[at + 1 : at + 6 : 2])[:200].lstrip("> \n")
    line, rest = before.rpartition("\n")[2], after.partition("\n")[0]
    is_corrected = re.search(r"(?i)\b(?:fix|right|correct|reality|instead)\b", line)
    return (is_in_a_mistake and not is_corrected) or SAID_TO_BE_WRONG.occur_in(f"{line} {tex} {rest}".lower())
