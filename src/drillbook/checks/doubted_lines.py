"""Which piece of the user's own TeX a fault is in, what would replace it, and the id by which it is named."""

import re
from collections import Counter
from functools import cached_property
from typing import NamedTuple

from drillbook.checks.corrections import in_one_row
from drillbook.checks.fault import Fault
from drillbook.checks.tex_layout import on_one_line, with_alignment_of
from drillbook.checks.tex_pieces import bare, digest_of, traced_to_the_note, trimmed
from drillbook.model.schema import short_hash
from drillbook.model.shown_formula import Extent, FormulaId
from drillbook.notes.analysis.chains import Side
from drillbook.notes.analysis.note_analysis import NoteAnalysis

_SIZE_OF_A_BRACKET = re.compile(r"\\[Bb]igg?[lr]?\s*\Z")
_LONGEST_SIZE = 12  # characters


class DoubtedLine(NamedTuple):
    """A finding as something that the learner can correct."""

    id: str
    key: str  # a digest of what was found, wherever it stands
    piece: Extent  # which is to change
    mended: str  # our TeX for that piece; empty if we have none
    sides: tuple[Extent, ...]  # of the doubted equation; none for a fault of TeX
    builds_on_another: bool = False  # our correction shows its left side as another finding's corrects it


class DoubtedLines:
    """Of one note."""

    def __init__(self, analysis: NoteAnalysis) -> None:
        self._analysis, self._note = analysis, analysis.note
        self._spans = analysis.document.masked.spans
        self._spans_in_note = (self._note.uncorrected or self._note).document.masked.spans

    def of_side(self, side: Side, fault: Fault) -> DoubtedLine:
        """For a fault in the mathematics."""
        formula, piece, mended = side.formula, self._extent_of(side), fault.mended
        if mended and formula.tex != formula.span.text and side.extent == formula.extent:  # a macro hides its ends
            mended = formula.tex[: side.start] + with_alignment_of(side.text, mended) + formula.tex[side.end :]
        elif mended[:1] == side.text[:1] != "":
            mended = formula.span.text[piece.start : side.extent.start] + mended
        mended = mended and with_alignment_of(self._text_of(piece), on_one_line(mended))
        sides = tuple(map(self._extent_of, fault.equation or (side,)))
        line = self._named(digest_of(self._text_of(piece)), piece, mended, sides)
        if not (mended and side in fault.equation[1:]):
            return line
        return line._replace(builds_on_another=not fault.correction.startswith(in_one_row(fault.equation[0])))

    def of_tex(self, number: FormulaId, fault: Fault) -> DoubtedLine:
        """For a fault of TeX. A formula may have several, so its message is part of its key."""
        text = self._spans[number].text
        piece, mended = trimmed(Extent(number, 0, len(text)), text), fault.mended
        if fault.piece and (start := text.find(fault.piece)) >= 0:
            piece = Extent(number, start, start + len(fault.piece))
        elif fault.piece and mended:
            expanded = self._analysis.formulas[number].tex
            mended = expanded.replace(fault.piece, mended, 1) if fault.piece in expanded else ""
        return self._named(digest_of(fault.piece + fault.message), piece, on_one_line(mended), ())

    def _extent_of(self, side: Side) -> Extent:
        extent, text = side.extent, side.formula.span.text
        size = _SIZE_OF_A_BRACKET.search(text, max(0, extent.start - _LONGEST_SIZE), extent.start)
        return trimmed(extent._replace(start=size.start()) if size else extent, text)

    def _text_of(self, piece: Extent) -> str:
        return self._spans[piece.formula].text[piece.start : piece.end]

    def _named(self, key: str, piece: Extent, mended: str, sides: tuple[Extent, ...]) -> DoubtedLine:
        """The id is made of the note's own text, so it stays while the learner corrects other lines."""
        formula = self._spans_in_note[piece.formula].text
        at = len(bare(formula[: traced_to_the_note(piece, self._note.corrections).in_note.start]))
        name = f"{self._note.source} {digest_of(formula)} {self._twins_above[piece.formula]} {at} {key}"
        return DoubtedLine(short_hash(name)[:10], key, piece, mended, sides)

    @cached_property
    def _twins_above(self) -> list[int]:
        seen, counts = Counter[str](), []
        for text in (bare(span.text) for span in self._spans_in_note):
            counts.append(seen[text])
            seen[text] += 1
        return counts
