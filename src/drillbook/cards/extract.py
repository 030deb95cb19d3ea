"""Runs the extractors over one note."""

import re
from typing import NamedTuple

from drillbook.cards import cues
from drillbook.cards.callouts import add_callouts
from drillbook.cards.card import Card, Skipped
from drillbook.cards.displays import displays
from drillbook.cards.flashcards import add_flashcards
from drillbook.cards.formulas import add_formulas
from drillbook.cards.page import Page
from drillbook.cards.placement import Placement
from drillbook.cards.steps import add_steps, derivation_rows
from drillbook.kinds import DERIVED_KINDS
from drillbook.maths.macros import Macros
from drillbook.problems import Problem, Refused

_SKIP = re.compile(r"drillbook:? +skip")


class Extraction(NamedTuple):
    cards: list[Card]
    skipped: list[Skipped]
    problems: list[Problem]
    deck: tuple[str, ...]  # where the note's drills go


def extract_cards(page: Page, macros: Macros) -> Extraction:
    placement = Placement(page)
    add_flashcards(page)
    _add_derived_cards(page, macros)
    excluded = _excluded_rows(page)
    wanted = []
    for start, end, card in page.cards:
        if card.kind in DERIVED_KINDS and not excluded.isdisjoint(range(start, end)):
            page.skip(card.kind, start, card.front, "a comment says to skip it")
        elif card.kind in page.settings.kinds:
            wanted.append((start, end, card))
    page.cards = wanted
    cards = placement.place()
    return Extraction(cards, sorted(page.skipped, key=lambda skipped: skipped.line), page.problems, placement.note_deck)


def _add_derived_cards(page: Page, macros: Macros) -> None:
    kinds = page.settings.kinds
    held = add_callouts(page) if "callout" in kinds else set()
    if not any(span.kind == "display" for span in page.masked.spans) and "\n\n$" not in page.note.text:
        return
    single = []
    for display in displays(page):
        if display.row in held:
            continue
        try:
            expanded = macros.expand(display.span.text)
        except Refused:
            continue  # reported where the note's maths is checked
        is_announced = cues.REARRANGES.search(f"{page.context(display.row)[-1]} {display.lead_in[-200:]}") is not None
        if rows := derivation_rows(display.span.text, is_announced) or derivation_rows(expanded, is_announced):
            add_steps(page, display, rows)
        else:
            single.append((display, expanded))
    add_formulas(page, single)


def _excluded_rows(page: Page) -> set[int]:
    """`%% drillbook: skip %%` marks its own line or, standing alone, the next that holds anything."""
    return {page.document.row_marked_by(line) for line, comment in page.masked.comments if _SKIP.fullmatch(comment)}
