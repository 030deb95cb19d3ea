"""Practice before an exam: a filtered deck that reschedules nothing."""

from __future__ import annotations

from collections.abc import Iterable

from anki.cards import CardId
from anki.collection import Collection
from anki.decks import DeckId, FilteredDeckConfig

from .review_log import save
from .runner import Failed

DECK_NAME = "Drillbook Practice"
_AGAIN_SECONDS, _HARD_SECONDS = 60, 600  # until the card comes again; "Good" ends it


def start_practice(col: Collection, cards: Iterable[CardId]) -> DeckId:
    """Fills the deck with those of the cards that Anki will show, mixed, and makes it the current one."""
    start = col.add_custom_undo_entry(DECK_NAME)
    try:
        return _filled(col, cards)
    finally:
        col.merge_undo_entries(start)


def practisable_cards(col: Collection) -> set[CardId]:
    """Anki puts no card into a filtered deck that is suspended, buried, or in another."""
    return set(col.find_cards(f'-is:suspended -is:buried (-deck:filtered or "deck:{DECK_NAME}")'))


def _filled(col: Collection, cards: Iterable[CardId]) -> DeckId:
    end_practice(col)
    usable = sorted(practisable_cards(col).intersection(cards))
    if not usable:
        raise Failed("Each of these cards waits, is buried, or is in another filtered deck.")
    if col.decks.id_for_name(DECK_NAME):
        raise Failed(f"You have a deck named {DECK_NAME}. Rename it, as practice needs that name.")
    save(col, [col.get_card(card) for card in usable])  # so that a phone's unsynced review is found again
    deck = col.sched.get_or_create_filtered_deck(DeckId(0))
    search = FilteredDeckConfig.SearchTerm(
        search=f"cid:{','.join(map(str, usable))}", limit=len(usable), order=FilteredDeckConfig.SearchTerm.RANDOM
    )
    deck.name = DECK_NAME
    deck.config.CopyFrom(
        FilteredDeckConfig(
            reschedule=False, search_terms=[search], preview_again_secs=_AGAIN_SECONDS, preview_hard_secs=_HARD_SECONDS
        )
    )
    made = DeckId(col.sched.add_or_update_filtered_deck(deck).id)
    col.decks.select(made)
    return made


def end_practice(col: Collection) -> None:
    """A card that stayed in the deck would be missing from its own when it falls due."""
    if (deck := col.decks.id_for_name(DECK_NAME)) and col.decks.is_filtered(deck):
        col.decks.remove([deck])
