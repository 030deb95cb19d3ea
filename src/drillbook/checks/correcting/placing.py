"""Finds the formula that each of the learner's corrections is for, and gives the note with them in.

A correction holds while its formula and the numbers that it rests on are as they were. After an edit, it holds only
if the check still finds the same: a result that was right for the old numbers may be wrong for the new.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from drillbook.checks.correcting.premises import numbers_above, premises_of
from drillbook.checks.inspection import Finding, inspection_of
from drillbook.checks.tex_layout import with_lines_of
from drillbook.checks.tex_pieces import bare, digest_of, stretch_at
from drillbook.model.anchor import Anchor, anchor_in, likeness, sides_alike, sketch
from drillbook.model.placed_correction import PlacedCorrection
from drillbook.model.schema import Correction
from drillbook.model.shown_formula import Extent, FormulaId
from drillbook.notes.analysis.formulas import formula_ids_in
from drillbook.notes.analysis.note_analysis import NoteAnalysis
from drillbook.notes.markdown.spans import MASK
from drillbook.notes.vault.note import LOST_OPENER, Note
from drillbook.notes.vault.rewriting import with_formulas

_AN_EDIT_OF_IT = 0.6  # the likeness of two formulas' sketches
_THE_SAME_ROW = 0.75


class NoteFormulas:
    """The formulas of a note as it is written, among which a correction looks for its own."""

    def __init__(self, analysis: NoteAnalysis) -> None:
        self._analysis, self._masked = analysis, analysis.document.masked
        self._pieces = MASK.split("\n".join(self._masked.lines))
        self._place_of = {int(number): 2 * at + 1 for at, number in enumerate(self._pieces[1::2])}
        ids = formula_ids_in(self._masked, "".join(self._masked.lines))
        self._bare = {number: bare(self._masked.spans[number].text) for number in ids}
        self._copies = Counter(self._bare.values())

    def anchor(self, number: FormulaId) -> Anchor:
        """The formula with the words on either side of it."""

        def sketch_of(at: int) -> str:
            return sketch(self._masked.spans[int(self._pieces[at])].text if at % 2 else self._pieces[at])

        return anchor_in(sketch_of, len(self._pieces), self._place_of[number], self._place_of[number] + 1)

    def described(self, correction: Correction, piece: Extent) -> Correction:
        """The correction, with what today's note says of this piece."""
        formula = self._masked.spans[piece.formula].text
        return correction._replace(
            source=self._analysis.note.source,
            at=len(bare(formula[: piece.start])),
            formula=digest_of(formula),
            anchor=tuple(self.anchor(piece.formula)),
            has_twins=self._copies[self._bare[piece.formula]] > 1,
            row=self._row(piece.formula),
            premises=correction.premises and premises_of(self._analysis, piece.formula),
        )

    def piece_of(self, correction: Correction) -> Extent | None:
        """Where the correction applies. None if the note has been mended, or the formula has gone."""
        pieces = {at: piece for at, piece in self._possible_pieces(correction) if not self._is_a_twin(at, correction)}
        if not pieces:
            return None
        # The same slip may stand twice. Once its own is mended, a correction must not go to the other.
        mended = [number for number in self._holding(correction.new) if self._is_an_edit(number, correction)]
        best = max([*pieces, *mended], key=lambda number: self._fit(number, correction))
        return pieces.get(best)

    def has_an_edit_of(self, correction: Correction) -> bool:
        """Whether its formula is still there in another form."""
        old = Anchor(*correction.anchor)
        return any(
            sides_alike(old, self.anchor(number)) + self._is_an_edit(number, correction) >= 2
            or (self._is_an_edit(number, correction) and bare(correction.new or correction.old) in text)
            for number, text in self._bare.items()
        )

    def has_moved_here(self, correction: Correction) -> bool:
        """Whether its formula stands in this other note, with the text that stood beside it."""
        old, piece = Anchor(*correction.anchor), self.piece_of(correction)
        return piece is not None and (not (old.before or old.after) or sides_alike(old, self.anchor(piece.formula)) > 0)

    def _holding(self, piece: str) -> list[FormulaId]:
        sought = bare(piece)
        return [number for number, text in self._bare.items() if sought and sought in text]

    def _possible_pieces(self, correction: Correction) -> Iterator[tuple[FormulaId, Extent]]:
        old = bare(correction.old)
        for number in self._holding(old):
            text = self._bare[number]
            rests_on_the_same = not correction.premises or correction.premises == premises_of(self._analysis, number)
            if rests_on_the_same and digest_of(text) == correction.formula and text.startswith(old, correction.at):
                yield number, self._extent(number, correction.at, old)
                continue
            for finding in self._findings.get(number, ()):
                line = finding.line
                is_the_same = (rests_on_the_same and digest_of(finding.problem.written) == correction.equation) or (
                    line.key == correction.finding and bare(line.mended) == bare(correction.new) != ""
                )
                start = len(bare(self._masked.spans[number].text[: line.piece.start]))
                if is_the_same and (at := _nearest(old, text, start)) >= 0:
                    yield number, self._extent(number, at, old)

    def _extent(self, number: FormulaId, at: int, piece: str) -> Extent:
        return Extent(number, *stretch_at(self._masked.spans[number].text, at, piece))

    @cached_property
    def _findings(self) -> Mapping[FormulaId, list[Finding]]:
        return inspection_of(self._analysis, ()).by_formula

    def _is_an_edit(self, number: FormulaId, correction: Correction) -> bool:
        return likeness(Anchor(*correction.anchor).quote, self.anchor(number).quote) >= _AN_EDIT_OF_IT

    def _fit(self, number: FormulaId, correction: Correction) -> float:
        old, new = Anchor(*correction.anchor), self.anchor(number)
        around = likeness(old.before, new.before) + likeness(old.after, new.after) if correction.anchor else 0
        return around + 2 * self._has_its_row(number, correction)

    def _row(self, number: FormulaId) -> str:
        at = self._place_of[number]
        return sketch(self._pieces[at - 1].rpartition("\n")[2] + " " + self._pieces[at + 1].partition("\n")[0])

    def _has_its_row(self, number: FormulaId, correction: Correction) -> bool:
        return bool(correction.row) and likeness(self._row(number), correction.row) >= _THE_SAME_ROW

    def _is_a_twin(self, number: FormulaId, correction: Correction) -> bool:
        """The same formula in another place, which is left when its own is deleted."""
        if not (correction.has_twins and correction.anchor) or self._has_its_row(number, correction):
            return False
        return sides_alike(Anchor(*correction.anchor), self.anchor(number)) < (2 if correction.row else 1)


def _nearest(piece: str, text: str, start: int) -> int:
    """The place of the piece in the text that is nearest to `start`, or -1."""
    places = (text.find(piece, start), text.rfind(piece, 0, start + len(piece)))
    return min((place for place in places if place >= 0), key=lambda place: abs(place - start), default=-1)


def corrected_note(analysis: NoteAnalysis, corrections: Mapping[str, Correction]) -> Note:
    """The note with those of the corrections in that apply. Of two that change one piece, the later holds."""
    note, formulas = analysis.note, NoteFormulas(analysis)
    by_formula = defaultdict[FormulaId, list[PlacedCorrection]](list)
    for name, correction in sorted(corrections.items(), key=lambda item: item[::-1], reverse=True):
        if piece := formulas.piece_of(correction):
            span = note.document.masked.spans[piece.formula]
            line = span.line + (0 if note.repaired else span.text.count("\n", 0, piece.start))
            placed = PlacedCorrection(name, formulas.described(correction, piece), line, piece, piece)
            changed = (each.in_note for each in by_formula[piece.formula] if each.changes_its_line)
            if not (placed.changes_its_line and any(map(piece.overlaps, changed))):
                by_formula[piece.formula].append(placed)
    spans = note.document.masked.spans
    spliced = dict[FormulaId, tuple[str, list[PlacedCorrection]]]()
    for number, wanted in sorted(by_formula.items()):
        if any(each.correction.goes_on_with for each in wanted):
            above = numbers_above(analysis, number, {other: tex for other, (tex, _) in spliced.items()})
            wanted = [each for each in wanted if above.issuperset(each.correction.goes_on_with)]
        if wanted:
            spliced[number] = _spliced(spans[number].text, wanted)
    rewritten = with_formulas(note, {number: tex for number, (tex, _) in spliced.items()})
    if rewritten is None:  # one of them would end its formula, and must not cost the others
        spliced = {number: each for number, each in spliced.items() if with_formulas(note, {number: each[0]})}
        rewritten = with_formulas(note, {number: tex for number, (tex, _) in spliced.items()})
    if rewritten is None or not spliced:
        return note
    in_force = tuple(each for _, placed in spliced.values() for each in placed)
    return _without_retyped_openers(replace(rewritten, corrections=in_force, uncorrected=note))


def _spliced(formula: str, corrections: Sequence[PlacedCorrection]) -> tuple[str, list[PlacedCorrection]]:
    """The corrected formula, and each correction with its place in that."""
    text, copied, placed = "", 0, []
    for each in sorted((each for each in corrections if each.changes_its_line), key=lambda each: each.in_note):
        number, start, end = each.in_note
        text += formula[copied:start]
        new = with_lines_of(formula[start:end], each.correction.new)
        # A letter must not run into a command, as in \cdot x.
        text += " " if new[:1].isalpha() and text[-1:].isalpha() else ""
        placed.append(each._replace(in_cards=Extent(number, len(text), len(text) + len(new))))
        text, copied = text + new + (" " if new[-1:].isalpha() and formula[end : end + 1].isalpha() else ""), end
    kept = [
        each._replace(in_cards=Extent(each.in_note.formula, 0, 0)) for each in corrections if not each.changes_its_line
    ]
    return text + formula[copied:], placed + kept


def _without_retyped_openers(note: Note) -> Note:
    """A formula that had lost its beginning needs no error once the learner has typed that again."""
    spans = note.document.masked.spans
    retyped = [each for each in note.corrections if each.changes_its_line and not each.correction.at]
    lines = {each.line for each in retyped if spans[each.in_note.formula].kind == "display" and _is_headless(each)}
    problems = (each for each in note.problems if not (each.message == LOST_OPENER and each.line in lines))
    return replace(note, problems=tuple(problems))


def _is_headless(placed: PlacedCorrection) -> bool:
    return placed.correction.old.count(r"\end") > placed.correction.old.count(r"\begin")
