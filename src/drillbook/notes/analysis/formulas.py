"""A note's formulas in order, each with what the text around it says."""

import re
from collections.abc import Mapping, Sequence, Set
from typing import NamedTuple

from drillbook.maths.syntax.macros import Macros
from drillbook.model.card_kinds import DEFAULT_MEANINGS
from drillbook.model.problems import Refused
from drillbook.model.shown_formula import Extent, FormulaId
from drillbook.notes.analysis.caveats import OTHER_ARITHMETIC, SAID_TO_BE_WRONG
from drillbook.notes.analysis.formula_words import FormulaWords
from drillbook.notes.language import any_language
from drillbook.notes.markdown.spans import MASK, OPEN, Masked, Span
from drillbook.notes.vault.note import Note

_FORMULA_KINDS = ("maths", "display")  # of span
NOT_IN_THE_NOTE: FormulaId = -1
_QUESTION_MARK = re.compile(r"[*_ ]*[?？]|(?P<later>[\w *_,]{1,40}[?？])")  # as in "Is … true in general?"
_OPENS_A_CLAIM = r"(?:^|[\n.:>*-]) *{}[\w ]{0,20}$"
_PUT_TO_THE_READER = r"(?:{}|\[ \])[^.\n]*\s*$"
_CHOICES = r"{}[^.\n]{0,100}[?:][*_ ]*\n(?:[> ]*\n)?((?:[>\t ]*+(?:[-+*]|\(?\w[.)]) .*+\n?){2,})"
_CALLOUT_TYPE = re.compile(r"[>\s]*\[!([^\]|:]+)")
_FAILURES = ("fail", "error", "bug")  # Obsidian's own types, which make no card


class Formula(NamedTuple):
    """One formula, inline or displayed. Those with one `scope` belong to one example, and share their names."""

    span: Span  # its `text` is the TeX as the note has it
    tex: str  # with macros expanded
    scope: int
    before: str  # the words since the last formula
    after: str
    is_in_flashcard: bool = False
    is_ordinary: bool = True  # not in modular, binary or any other arithmetic
    is_disowned: bool = False  # the note questions it, or calls it wrong
    id: FormulaId = NOT_IN_THE_NOTE

    @property
    def is_asserted(self) -> bool:
        """Whether the note says that it holds, of ordinary numbers."""
        return self.is_ordinary and not self.is_disowned

    @property
    def extent(self) -> Extent:
        """All of it."""
        return Extent(self.id, 0, len(self.span.text))


def formula_ids_in(masked: Masked, text: str) -> list[FormulaId]:
    """The ids of the formulas in a masked piece of a note."""
    return [number for number in map(int, MASK.findall(text)) if masked.spans[number].kind in _FORMULA_KINDS]


class FormulaReader:
    """Reads a note's `formulas`, by id and in order. Those whose macros cannot be expanded are `refused`."""

    def __init__(
        self, note: Note, macros: Macros, callouts: Mapping[str, str], scopes: Sequence[range], flashcard_rows: Set[int]
    ) -> None:
        self._note, self._macros, self._callouts = note, macros, callouts
        self._in_flashcards = set(MASK.findall("".join(note.document.lines[row] for row in flashcard_rows)))
        self.formulas: dict[FormulaId, Formula] = {}
        self.refused: dict[FormulaId, Refused] = {}
        # What the note says nowhere is not looked for around each formula.
        self._language, lowered = any_language(), f"{note.name}\n{note.text}".lower()
        self._may_disown = "[!" in lowered or SAID_TO_BE_WRONG.occur_in(lowered)
        self._is_all_ordinary = not (self._may_disown or OTHER_ARITHMETIC.occur_in(lowered))
        self._may_ask_whether = "[ ]" in lowered or self._language.mentions(FormulaWords.WHETHER, lowered)
        self._may_offer_choices = self._language.mentions(FormulaWords.ASKS_TO_CHOOSE, lowered)
        for scope, rows in enumerate(scopes):
            self._read_scope(scope, rows)

    def _read_scope(self, scope: int, rows: range) -> None:
        document = self._note.document
        text = "\n".join(document.lines[rows.start : rows.stop])
        if OPEN not in text:
            return
        pieces, spans = MASK.split(text), document.masked.spans
        is_a_mistake = self._may_disown and self._shows_a_mistake(text)
        is_ordinary = self._is_all_ordinary or self._is_ordinary(rows.start, text)
        choices = self._choices(text) if self._may_offer_choices and len(rows) > 2 else ()
        for at in range(1, len(pieces), 2):
            if (span := spans[number := int(pieces[at])]).kind not in _FORMULA_KINDS:
                continue
            try:
                tex = self._macros.expand(span.text)
            except Refused as refusal:
                self.refused[number] = refusal
                continue
            before, after = pieces[at - 1][-200:], pieces[at + 1][:80]
            is_disowned = len(tex) > 2 and (
                pieces[at] in choices
                or self._is_in_question(before, after)
                or (self._may_disown and self._is_called_wrong(pieces, at, is_a_mistake, tex))
            )
            is_in_flashcard = pieces[at] in self._in_flashcards
            self.formulas[number] = Formula(
                span, tex, scope, before, after, is_in_flashcard, is_ordinary, is_disowned, number
            )

    def _choices(self, text: str) -> set[str]:
        """The masks in the lists that the reader is to choose from."""
        lists = self._language.pattern(FormulaWords.ASKS_TO_CHOOSE, _CHOICES).findall(text)
        return set(MASK.findall("".join(lists)))

    def _is_in_question(self, before: str, after: str) -> bool:
        pattern = self._language.pattern
        mark = ("?" in after or "？" in after) and _QUESTION_MARK.match(after)
        if mark and (not mark["later"] or pattern(FormulaWords.ASKS_IF, _OPENS_A_CLAIM).search(before[-120:])):
            return True
        return self._may_ask_whether and bool(pattern(FormulaWords.WHETHER, _PUT_TO_THE_READER).search(before[-120:]))

    def _is_ordinary(self, row: int, text: str) -> bool:
        note = self._note
        headings = " ".join(heading.text for heading in note.document.headings_above(row + 1)).lower()
        whole = note.document.masked.markdown(f"{note.name}\n{headings}\n{text}").lower()
        return not (OTHER_ARITHMETIC.occur_in(whole) or SAID_TO_BE_WRONG.occur_in(headings))

    def _shows_a_mistake(self, text: str) -> bool:
        name = found[1].strip().lower() if (found := _CALLOUT_TYPE.match(text)) else ""
        return self._callouts.get(name, DEFAULT_MEANINGS.get(name)) == "mistake" or name.startswith(_FAILURES)

    def _is_called_wrong(self, pieces: list[str], at: int, is_in_a_mistake: bool, tex: str) -> bool:
        before = " ".join(pieces[max(0, at - 7) : at : 2])[-300:].rstrip("> \n")
        after = " ".join(pieces[at + 1 : at + 6 : 2])[:200].lstrip("> \n")
        line, rest = before.rpartition("\n")[2], after.partition("\n")[0]
        if is_in_a_mistake and not self._language.has(FormulaWords.CORRECTS, line):
            return True
        return SAID_TO_BE_WRONG.occur_in(f"{line} {tex} {rest}".lower())
