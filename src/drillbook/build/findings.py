"""What a fault in a note's mathematics means for the cards that show it."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from drillbook.build.reading import CHECK_TAG, DOUBTED, WITHHELD
from drillbook.checks.inspection import Finding, Inspection
from drillbook.deck.render.doubts import Doubt
from drillbook.maths.syntax import tex
from drillbook.model.card import Card, Tier
from drillbook.model.card_kinds import DERIVED_KINDS
from drillbook.model.prompts import Ask, Prompt
from drillbook.notes.markdown.lexer import mask

_DAMAGE = ("short-row", "row-break")
_CUT_FROM_FORMULAS = ("step", "formula")  # kinds of card that may show a part of one
_ONLY_UNJUDGED = "too-large"
_BETWEEN_SIDES = re.compile(r"=|\\approx|\\\\(?:\[[^\]]*\])?|\\text")
_SHORT_SIDE = 12  # characters


class _Shown(NamedTuple):
    """A formula on a card, as fingerprints."""

    whole: str
    rows: list[str]
    is_display: bool
    is_on_front: bool

    def doubted_sides(self, finding: Finding, formula: str) -> set[str]:
        """Those that it shows, where it was cut from the `formula` of the finding."""
        rows = [row for row in self.rows if row in formula]
        # Between equals signs, since a short side may be a part of any other.
        sides = {side.strip(".,;") for row in rows for side in _BETWEEN_SIDES.split(row)}
        long = (side for side in finding.doubted if _BETWEEN_SIDES.search(side) or len(side) > _SHORT_SIDE)
        return sides.intersection(finding.doubted) | {side for side in long if side in "\\\\".join(rows)}


def _formulas(markdown: str, is_on_front: bool) -> Iterator[_Shown]:
    for span in mask(markdown).spans:
        if span.kind in ("maths", "display"):
            rows = map(tex.fingerprint, tex.rows_of(tex.unwrap(span.text)[1]))
            yield _Shown(tex.fingerprint(span.text), list(rows), span.kind == "display", is_on_front)


class NoteFindings:
    """The findings of one note, each with the fingerprint of its formula."""

    def __init__(self, inspection: Inspection) -> None:
        self._by_formula = inspection.by_formula
        found = ((formula, finding) for formula, findings in self._by_formula.items() for finding in findings)
        self._in_order = sorted(found, key=_line)

    def on(self, card: Card) -> list[Doubt]:
        """Those on the lines that the card shows, each with the formulas beside which it belongs."""
        if not self._in_order:
            return []
        shown = [*_formulas(card.front, True), *_formulas(card.back, False), *_formulas(card.extra, False)]
        first, last = (bisect_left(self._in_order, line, key=_line) for line in (card.line, card.last_line + 1))
        placed = [(finding, _places(card, finding, formula, shown)) for formula, finding in self._in_order[first:last]]
        # The front of a card of ours may show a formula from further up.
        for formula in dict.fromkeys(each.whole for each in shown if each.is_on_front and card.kind in DERIVED_KINDS):
            placed += [(each, [formula]) for each in self._by_formula.get(formula, ()) if each.problem.line < card.line]
        return [Doubt(finding.problem, finding.explanation, tuple(places)) for finding, places in placed if places]

    def in_formula(self, formula: str) -> list[Doubt]:
        return [Doubt(each.problem, each.explanation, (formula,)) for each in self._by_formula.get(formula, ())]


def _line(found: tuple[str, Finding]) -> int:
    return found[1].problem.line


def _places(card: Card, finding: Finding, formula: str, shown: Sequence[_Shown]) -> list[str]:
    if any(each.whole == formula for each in shown):
        return [formula]
    if card.kind not in _CUT_FROM_FORMULAS:
        return []
    if not finding.doubted:  # the formula is broken, and we cannot tell in which row
        answers = (each for each in shown if each.is_display and not each.is_on_front)
        return [each.whole for each in answers if each.rows and each.rows[0] in formula][:1]
    sides = [(each.whole, each.doubted_sides(finding, formula)) for each in shown if each.is_display]
    with_all = [place for place, found in sides if found.issuperset(finding.doubted)]
    # A step from the front to the back is doubted on the back, where the correction gives nothing away.
    return with_all or [place for place, found in sides if found][-1:]


def damaged_working(card: Card, doubts: Sequence[Doubt]) -> frozenset[str]:
    """The formulas to leave off a worked example whose setup and result are sound, if that is all that is wrong."""
    damaged = frozenset(place for doubt in doubts for place in doubt.beside)
    needed = [*_formulas(card.front, True), *list(_formulas(card.back, False))[-1:]]
    is_example = Prompt(Ask.WORK_THROUGH) in card.prompts
    is_only_damage = all(doubt.problem.code in _DAMAGE for doubt in doubts)
    is_sound = is_example and is_only_damage and damaged.isdisjoint(each.whole for each in needed)
    return damaged if is_sound else frozenset()


def withheld(card: Card, doubts: Sequence[Doubt]) -> Card:
    """A card of ours that shows a doubted line is not put into the deck. One that the deck holds stays."""
    serious = [doubt.problem for doubt in doubts if doubt.problem.code != _ONLY_UNJUDGED]
    if not serious or card.kind not in (*DERIVED_KINDS, "drill"):
        return card
    opening = DOUBTED if card.tier is Tier.SKIPPED else WITHHELD
    return card._replace(tier=Tier.SKIPPED, doubt=f"{opening}{serious[0].message} [{serious[0].code}]")


def flagged(card: Card, doubts: Sequence[Doubt]) -> Card:
    findings = tuple(dict.fromkeys(doubt.problem for doubt in doubts))
    return card._replace(findings=findings, tags=tuple(sorted({*card.tags, CHECK_TAG}))) if findings else card
