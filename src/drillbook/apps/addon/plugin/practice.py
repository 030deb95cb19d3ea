"""Practice before an exam: a filtered deck that reschedules nothing."""

from __future__ import annotations

from collections.abc import Iterable

from anki.cards import CardId
from anki.collection import Collection
from anki.consts import QUEUE_TYPE_SIBLING_BURIED
from anki.decks import DeckId, FilteredDeckConfig
from anki.utils import ids2str

from .holdings import rows
from .review_log import save
from .runner import Failed
from .undo_steps import one_step

DECK_NAME = "Drillbook Practice"
_AGAIN_SECONDS, _HARD_SECONDS = 60, 600  # until the card comes again; "Good" ends it
# Anki buries a card's siblings also in practice. This key of the deck lists those that were awake when it began.
_SIBLINGS = "drillbookSiblings"
_AWAKE_SIBLINGS = """SELECT DISTINCT sibling.id FROM cards JOIN cards AS sibling USING (nid)
    WHERE cards.id IN {cards} AND sibling.id != cards.id AND sibling.queue >= 0"""


def start_practice(col: Collection, cards: Iterable[CardId]) -> DeckId:
    """Fills the deck with those of the cards that Anki will show, mixed, and makes it the current one."""
    with one_step(col, DECK_NAME):
        return _filled(col, cards)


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
    siblings = [card for (card,) in rows(col, _AWAKE_SIBLINGS.format(cards=ids2str(usable)))]
    save(col, [col.get_card(card) for card in {*usable, *siblings}])  # so that a phone's unsynced review is found again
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
    col.decks.update_dict({**(col.decks.get(made) or {}), _SIBLINGS: siblings})
    col.decks.select(made)
    return made


def end_practice(col: Collection) -> None:
    """A card that stayed in the deck would be missing from its own when it falls due."""
    if (deck := col.decks.by_name(DECK_NAME)) and deck["dyn"]:
        query = f"SELECT id FROM cards WHERE queue = ? AND id IN {ids2str(deck.get(_SIBLINGS, []))}"
        with one_step(col, DECK_NAME):
            col.sched.unbury_cards([card for (card,) in rows(col, query, QUEUE_TYPE_SIBLING_BURIED)])
            col.decks.remove([deck["id"]])
