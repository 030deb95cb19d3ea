"""What a finding in a note's mathematics means for the cards that show its formula."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from msgspec.structs import replace

from drillbook.build.borrowed_formulas import borrowed_formulas
from drillbook.build.reading import CHECK_TAG
from drillbook.cards.page import CardInRows, Page
from drillbook.checks.inspection import Finding, Inspection, inspection_of
from drillbook.deck.render.doubts import CorrectionMark, Doubt, Remark
from drillbook.maths.syntax.tex import fingerprint
from drillbook.model.card import Card, Tier
from drillbook.model.card_content import Cloze, Derived, Quote
from drillbook.model.placed_correction import CORRECTED_TAG, PlacedCorrection
from drillbook.model.prompts import Prompt, PromptKind
from drillbook.model.shown_formula import Extent, FormulaId, ShownFormula
from drillbook.notes.analysis.note_analysis import NoteAnalysis
from drillbook.notes.vault.library import Library
from drillbook.notes.vault.note import Note

_DAMAGE = ("short-row", "row-break")
_ONLY_UNJUDGED = "too-large"
_ID = attrgetter("id")


class CheckedCard(NamedTuple):
    """A card with its findings, and what its HTML is to show of them."""

    card: Card
    doubts: Sequence[Remark] = ()
    damaged: frozenset[str] = frozenset()  # the fingerprints of formulas that are not to be shown


class NoteFindings:
    """Attaches findings to the cards of one note, by the ids of the formulas that each shows."""

    def __init__(self, page: Page, inspection: Inspection, library: Library) -> None:
        self._page, self._library, self._by_formula = page, library, inspection.by_formula
        self._inspections = {page.note.source: inspection}

    def on(self, placed: CardInRows) -> CheckedCard:
        """The card, tagged if it shows a doubted line. One that we formed is then kept out of the deck."""
        corrections = self._page.note.corrections
        shown = self._shown_by(placed) if self._by_formula or corrections else ()
        borrowed = list(borrowed_formulas(placed.card, placed.start, self._page.note, self._library))
        marks = [*self._marks_on(shown), *_marks_on_borrowed(borrowed)]
        card = _with_corrections(placed.card, marks, _shown_in_full(corrections, shown))
        doubts = [*self._doubts_on(shown), *self._doubts_on_borrowed(borrowed)]
        if not doubts:
            return CheckedCard(card, marks)
        damaged = self._damaged_working(card, shown, doubts)
        if isinstance(card.content, Cloze):  # beside the line, a correction would show what is hidden
            doubts = [doubt._replace(beside=()) for doubt in doubts]
        card = card if damaged else _withheld(card, doubts)
        return CheckedCard(_flagged(card, doubts), [*dict.fromkeys(doubts), *marks], damaged)

    def on_drill(self, card: Card, formulas: Iterable[FormulaId], shows_doubts: bool) -> CheckedCard:
        """The card of a drill that is made from these formulas."""
        shown = [ShownFormula(number) for number in formulas]
        doubts, marks = list(self._doubts_on(shown if shows_doubts else ())), self._marks_on(shown)
        return CheckedCard(_flagged(_with_corrections(card, marks, ()), doubts), [*doubts, *marks])

    def _marks_on(self, shown: Sequence[ShownFormula]) -> list[CorrectionMark]:
        pieces = [each.in_cards for each in self._page.note.corrections if each.changes_its_line]
        corrected = (each for each in shown if any(_shows(each, piece) for piece in pieces))
        return list(dict.fromkeys(CorrectionMark((self._fingerprint(each),)) for each in corrected))

    def _shown_by(self, placed: CardInRows) -> Sequence[ShownFormula]:
        content = placed.card.content
        if isinstance(content, Derived | Quote) and content.formulas is not None:
            return content.formulas
        return self._page.analysis.shown("", "".join(self._page.document.lines[placed.start : placed.end]))

    def _doubts_on(self, shown: Sequence[ShownFormula]) -> Iterator[Doubt]:
        doubted = sorted((each for each in shown if each.id in self._by_formula), key=_ID)
        for number, group in groupby(doubted, _ID):
            of_this = list(group)
            for finding in sorted(self._by_formula[number], key=lambda finding: finding.problem.line):
                if beside := _places(finding, of_this):
                    yield Doubt(finding.problem, finding.explanation, tuple(map(self._fingerprint, beside)))

    def _fingerprint(self, shown: ShownFormula) -> str:
        """By this the renderer knows the formula in the card's Markdown."""
        return fingerprint(shown.tex or self._page.masked.spans[shown.id].text)

    def _doubts_on_borrowed(self, borrowed: Sequence[tuple[Note, FormulaId]]) -> Iterator[Doubt]:
        for note, number in borrowed:
            for finding in self._inspection_of(note).by_formula.get(number, ()):
                beside = fingerprint(note.document.masked.spans[number].text)
                yield Doubt(finding.problem, finding.explanation, (beside,))

    def _inspection_of(self, note: Note) -> Inspection:
        if note.source not in self._inspections:
            page = self._page
            analysis = NoteAnalysis(note, page.analysis.macros, page.settings.callouts)
            self._inspections[note.source] = inspection_of(analysis, page.settings.ignore)
        return self._inspections[note.source]

    def _damaged_working(self, card: Card, shown: Sequence[ShownFormula], doubts: Sequence[Doubt]) -> frozenset[str]:
        """The formulas to leave off a worked example whose setup and result are sound, if that is all that is wrong."""
        if Prompt(PromptKind.WORK_THROUGH) not in card.prompts or any(
            doubt.problem.code not in _DAMAGE for doubt in doubts
        ):
            return frozenset()
        damaged = frozenset(place for doubt in doubts for place in doubt.beside)
        setup, working = [each for each in shown if each.is_on_front], [each for each in shown if not each.is_on_front]
        return damaged if damaged.isdisjoint(map(self._fingerprint, setup + working[-1:])) else frozenset()


def _shows(shown: ShownFormula, piece: Extent) -> bool:
    return shown.id == piece.formula and (not shown.parts or any(map(piece.overlaps, shown.parts)))


def _marks_on_borrowed(borrowed: Sequence[tuple[Note, FormulaId]]) -> Iterator[CorrectionMark]:
    for note, number in borrowed:
        if any(each.changes_its_line and each.in_cards.formula == number for each in note.corrections):
            yield CorrectionMark((fingerprint(note.document.masked.spans[number].text),))


def _shown_in_full(corrections: Sequence[PlacedCorrection], shown: Sequence[ShownFormula]) -> tuple[str, ...]:
    """The ids of those that may travel with the card, since they hold nothing of the note that it does not show."""

    def holds(formula: ShownFormula, piece: Extent) -> bool:
        in_a_part = (part.start <= piece.start < piece.end <= part.end for part in formula.parts)
        return formula.id == piece.formula and (not formula.parts or any(in_a_part))

    return tuple(each.id for each in corrections if any(holds(formula, each.in_cards) for formula in shown))


def _with_corrections(card: Card, marks: Sequence[CorrectionMark], ids: tuple[str, ...]) -> Card:
    card = _tagged(card, CORRECTED_TAG) if marks else card
    return replace(card, corrections=ids) if ids else card


def _tagged(card: Card, tag: str) -> Card:
    return replace(card, placement=replace(card.placement, tags=tuple(sorted({*card.tags, tag}))))


def _places(finding: Finding, shown: Sequence[ShownFormula]) -> list[ShownFormula]:
    """Those beside which a finding belongs, of all that a card shows of its formula."""
    if whole := [each for each in shown if not each.parts]:
        return whole[:1]
    if not finding.doubted:  # the formula is broken, and we cannot tell in which row
        return [each for each in shown if not each.is_on_front]

    def doubted_sides(each: ShownFormula) -> int:
        return sum(any(map(side.overlaps, each.parts)) for side in finding.doubted)

    with_all = [each for each in shown if doubted_sides(each) == len(finding.doubted)]
    # A step from the front to the back is doubted on the back, where the correction gives nothing away.
    return with_all or list(filter(doubted_sides, shown))[-1:]


def _withheld(card: Card, doubts: Sequence[Doubt]) -> Card:
    """A card of ours that shows a doubted line is not put into the deck. One that the deck holds stays."""
    serious = [doubt.problem for doubt in doubts if doubt.problem.code != _ONLY_UNJUDGED]
    if not (serious and isinstance(card.content, Derived | Quote)):
        return card
    if card.kind == "derivation" and card.tier is not Tier.SKIPPED:  # one doubted line must not hide a whole argument
        return card.with_tier(Tier.SUGGESTED, f"One of its lines may be wrong. {serious[0].message}", card.tier)
    opening = "doubted" if card.tier is Tier.SKIPPED else "withheld"
    return card.with_tier(Tier.SKIPPED, f"{opening}: {serious[0].message} [{serious[0].code}]", card.tier)


def _flagged(card: Card, doubts: Sequence[Doubt]) -> Card:
    if not doubts:
        return card
    return replace(_tagged(card, CHECK_TAG), findings=tuple(dict.fromkeys(doubt.problem for doubt in doubts)))
