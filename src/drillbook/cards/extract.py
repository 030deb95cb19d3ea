"""Runs the extractors over one note."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from drillbook.cards.derived.derive import add_derived_cards
from drillbook.cards.held import quote_held_card
from drillbook.cards.note_text import NoteText
from drillbook.cards.page import CardInRows, Page
from drillbook.cards.placement import Placer
from drillbook.cards.written.flashcards import add_flashcards
from drillbook.cards.written.lost_cards import warn_of_lost_cards
from drillbook.cards.written.to_anki.blocks import add_blocks
from drillbook.cards.written.to_anki.file_settings import read_file_settings
from drillbook.cards.written.to_anki.regexes import add_regex_cards
from drillbook.model.card import Card, Skipped
from drillbook.model.card_kinds import DERIVED_KINDS, WRITTEN_KINDS
from drillbook.model.held_card import HeldCard
from drillbook.model.problems import Problem

_SKIP = re.compile(r"drillbook:? +skip")


class Extraction(NamedTuple):
    """The cards of a note in reading order, and what was found in their place."""

    cards: list[Card]
    skipped: list[Skipped]
    problems: list[Problem]
    deck: tuple[str, ...]  # where the note's drills go


def add_text_cards(page: Page) -> None:
    """The first step: the cards that the user wrote, and those that we derive. Drills are made from these."""
    read_file_settings(page)
    add_blocks(page)
    page.block_rows = set(page.written_rows)
    add_flashcards(page)
    if any(kind in DERIVED_KINDS for kind in page.settings.kinds):
        add_derived_cards(page)


def finish_cards(page: Page, held: Sequence[HeldCard] = ()) -> Extraction:
    """The last step, once the page has its drills. The `held` cards stay if their text does."""
    add_regex_cards(page, page.block_rows)
    if any(card.kind not in WRITTEN_KINDS for _, _, card in page.cards) or held:
        _anchor_cards(page, held)
    excluded = _excluded_rows(page)
    warn_of_lost_cards(page, excluded)
    wanted = []
    for start, end, card in page.cards:
        if not excluded.isdisjoint(range(start, end)):
            page.skip(card.kind, start, card.front, "a comment says to skip it")
        elif card.kind in page.settings.kinds:
            wanted.append(CardInRows(start, end, card))
    page.cards = wanted
    placer = Placer(page)
    page.cards = placer.place()
    cards = [placed.card for placed in page.cards]
    return Extraction(cards, sorted(page.skipped, key=lambda skipped: skipped.line), page.problems, placer.note_deck)


def _anchor_cards(page: Page, held: Sequence[HeldCard]) -> None:
    note = NoteText(page)
    for card in held:
        quote_held_card(page, note, card)
    for place, (start, end, formed) in enumerate(page.cards):
        if formed.kind not in (*WRITTEN_KINDS, "quote"):
            anchored = replace(formed, location=replace(formed.location, anchor=note.anchor(start, end)))
            page.cards[place] = CardInRows(start, end, anchored)


def is_a_skip_comment(comment: str) -> bool:
    return _SKIP.fullmatch(comment) is not None


def _excluded_rows(page: Page) -> set[int]:
    """`%% drillbook: skip %%` marks its own line or, standing alone, the next that holds anything."""
    return {page.document.row_marked_by(line) for line, comment in page.masked.comments if is_a_skip_comment(comment)}
