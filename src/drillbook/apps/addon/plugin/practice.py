"""Practice before an exam: a filtered deck that reschedules nothing."""

from __future__ import annotations

from collections.abc import Iterable

from anki.cards import CardId
from anki.collection import Collection
from anki.consts import QUEUE_TYPE_SIBLING_BURIED
from anki.decks import DeckId, FilteredDeckConfig
from anki.utils import ids2str

from . import locks
from .decks import LENT, PRACTICE_NAME, practice_deck
from .exam_decks import exam_deck_ids, send_home
from .exam_plans import plan_again_later
from .holdings import cards_where, rows
from .marks import WAITING_TAG, mark
from .review_log import save
from .runner import Failed
from .undo_steps import one_step

DECK_NAME = PRACTICE_NAME
_AGAIN_SECONDS, _HARD_SECONDS = 60, 600  # until the card comes again; "Good" ends it
# Anki buries a card's siblings also in practice. This key of the deck lists those that were awake when it began.
_SIBLINGS = "drillbookSiblings"
_AWAKE_SIBLINGS = """SELECT DISTINCT sibling.id FROM cards JOIN cards AS sibling USING (nid)
    WHERE cards.id IN {cards} AND sibling.id != cards.id AND sibling.queue >= 0"""


def start_practice(col: Collection, cards: Iterable[CardId], waiting_too: bool = False) -> DeckId:
    """Fills the deck with those of the cards that Anki will show, mixed, and makes it the current one."""
    with one_step(col, DECK_NAME):
        return _filled(col, set(cards), waiting_too)


def practisable_cards(col: Collection) -> set[CardId]:
    """Anki puts no card into a filtered deck that is suspended, buried, or in another. Ours give theirs up."""
    ours = "".join(f" or did:{deck}" for deck in exam_deck_ids(col))
    return set(col.find_cards(f'-is:suspended -is:buried (-deck:filtered or "deck:{DECK_NAME}"{ours})'))


def _filled(col: Collection, cards: set[CardId], waiting_too: bool) -> DeckId:
    end_practice(col)
    waiting = filter(locks.is_waiting, locks.marked_as_waiting(col)) if waiting_too else ()
    lent = [card.id for card in waiting if card.id in cards and not card.is_filtered]
    usable = sorted((practisable_cards(col) & cards).union(lent))
    if not usable:
        raise Failed("Each of these cards waits, is buried, or is in another filtered deck.")
    if col.decks.id_for_name(DECK_NAME):
        raise Failed(f"You have a deck named {DECK_NAME}. Rename it, as practice needs that name.")
    if planned := [card.id for card in cards_where(col, f"id IN {ids2str(usable)}") if card.is_filtered]:
        send_home(col, planned)
        plan_again_later(col)
    col.sched.unsuspend_cards(lent)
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
    col.decks.update_dict({**(col.decks.get(made) or {}), _SIBLINGS: siblings, LENT: lent})
    col.decks.select(made)
    return made


def end_practice(col: Collection) -> None:
    """A card that stayed in the deck would be missing from its own when it falls due."""
    if deck := practice_deck(col):
        query = f"SELECT id FROM cards WHERE queue = ? AND id IN {ids2str(deck.get(_SIBLINGS, []))}"
        with one_step(col, DECK_NAME):
            col.sched.unbury_cards([card for (card,) in rows(col, query, QUEUE_TYPE_SIBLING_BURIED)])
            col.decks.remove([deck["id"]])
            _take_back(col, deck.get(LENT, []))


def _take_back(col: Collection, lent: list[CardId]) -> None:
    """The waiting cards wait again. One that the user suspended meanwhile is theirs, and we must never wake it."""
    cards = [card for card in cards_where(col, f"id IN {ids2str(lent)}") if card.marks.waiting and card.is_new]
    theirs = [card for card in cards if card.suspended]
    save(col, [mark(col.get_card(card.id), waiting=0 if card.suspended else 1) for card in cards])
    col.tags.bulk_remove([card.note for card in theirs], WAITING_TAG)
    col.sched.suspend_cards([card.id for card in cards])
