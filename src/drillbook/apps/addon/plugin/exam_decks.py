"""Shows a review before it is due, or after, without touching its schedule.

One that is to come early lies in a filtered deck that reschedules. One that is put off is buried, and every client
wakes a buried card when the day turns. So tomorrow's early cards can lie buried in that deck, ready for a phone.
"""

from __future__ import annotations

from collections.abc import Container, Iterable, Mapping, Sequence
from typing import NamedTuple

from anki.cards import Card, CardId
from anki.collection import Collection
from anki.consts import CARD_TYPE_NEW, QUEUE_TYPE_LRN, QUEUE_TYPE_SIBLING_BURIED
from anki.decks import DeckId
from anki.utils import ids2str

from .holdings import cards_where, rows
from .marks import HAS_MARKS
from .review_log import save
from .schedules import leave_filtered_deck, requeue
from .schema import DAY
from .undo_steps import Merge

_KEY = "drillbookExamDeck"  # on the deck; the id of the top deck that it serves
_FIRST_PLACE = -100_000  # as in Anki's own filtered decks
_DESCRIPTION = (
    "Drillbook fills this deck each day for your exams, and removes it after them. Deleting it loses no card."
)
# We bury as Anki buries a sibling. So such a card is ours if no sibling of it was answered today.
_PUT_OFF = f"""queue = {QUEUE_TYPE_SIBLING_BURIED} AND type != {CARD_TYPE_NEW} AND {HAS_MARKS} AND nid NOT IN (
    SELECT nid FROM cards WHERE id IN (SELECT cid FROM revlog WHERE id >= {{midnight}}))"""


class ExamDeck(NamedTuple):
    """What one filtered deck is to be."""

    name: str
    cards: Sequence[CardId]


def exam_deck_ids(col: Collection) -> dict[DeckId, DeckId]:
    """Our filtered decks, each with the top deck that it serves."""
    return {deck["id"]: deck[_KEY] for deck in col.decks.all() if deck["dyn"] and _KEY in deck}


def put_off_cards(col: Collection) -> set[CardId]:
    condition = _PUT_OFF.format(midnight=1000 * (col.sched.day_cutoff - DAY))
    return {card for (card,) in rows(col, f"SELECT id FROM cards WHERE {condition}")}


def put_off(col: Collection, cards: Iterable[CardId]) -> None:
    """Buries these until tomorrow, and wakes the others that we had buried."""
    wanted, before = set(cards), put_off_cards(col)
    changed = [requeue(col.get_card(card)) for card in before - wanted]
    for card in map(col.get_card, wanted - before):
        if card.queue >= 0:
            card.queue = QUEUE_TYPE_SIBLING_BURIED
            changed.append(card)
    if changed:
        save(col, changed)


def fill_decks(col: Collection, wanted: Mapping[DeckId, ExamDeck], merge: Merge) -> None:
    """By top deck. A deck is made when it is first needed, and stays while it is wanted, as a phone may be using it."""
    decks = {top: deck for deck, top in sorted(exam_deck_ids(col).items(), reverse=True)}
    for deck, top in exam_deck_ids(col).items():
        if top not in wanted or decks[top] != deck:  # two computers may each have made one
            send_home(col, _cards_in(col, deck))
            col.decks.remove([deck])
            merge()
    for top, (name, cards) in wanted.items():
        if cards or top in decks:
            _fill(col, _described(col, decks.get(top), top, name, cards), cards)
            merge()


def _described(col: Collection, deck_id: DeckId | None, top: DeckId, name: str, cards: Sequence[CardId]) -> DeckId:
    """The deck has the search for its cards, so that Anki's own Rebuild gives the same."""
    deck = (col.decks.get(deck_id) if deck_id else None) or col.decks.new_deck_legacy(filtered=True)
    terms = [[f"cid:{','.join(map(str, sorted(cards))) or 0}", max(1, len(cards)), 0]]
    wanted = {**deck, "terms": terms, "resched": True, "desc": _DESCRIPTION, _KEY: top}
    if not deck_id or deck["name"].count("::") != name.count("::"):
        wanted["name"] = name
    if not deck_id:
        return DeckId(col.decks.add_deck_legacy(wanted).id)
    if wanted != deck:
        col.decks.update_dict(wanted)
    return deck_id


def _cards_in(col: Collection, deck: DeckId, keep: Container[CardId] = (), condition: str = "1") -> list[CardId]:
    found = rows(col, f"SELECT id FROM cards WHERE did = ? AND {condition}", deck)
    return [card for (card,) in found if card not in keep]


def _fill(col: Collection, deck: DeckId, cards: Sequence[CardId]) -> None:
    """Unlike Anki's Rebuild, it changes no card that stays, since a phone may have answered it."""
    send_home(col, _cards_in(col, deck, set(cards), f"queue != {QUEUE_TYPE_LRN}"))
    arrivals = [card for card in map(col.get_card, cards) if not card.odid]
    for place, card in enumerate(arrivals, _FIRST_PLACE):
        card.odid, card.odue, card.did = card.did, card.due, deck
        if card.due > 0 and card.queue != QUEUE_TYPE_LRN:
            card.due = place
    if arrivals:
        save(col, arrivals)


def send_home(col: Collection, cards: Iterable[CardId]) -> None:
    """Takes these out of their filtered deck, with the schedules that they had."""
    if leaving := [_at_home(col.get_card(card)) for card in cards]:
        save(col, leaving)


def _at_home(card: Card) -> Card:
    card.due = card.odue or card.due
    leave_filtered_deck(card)
    return card


def stranded_cards(col: Collection) -> list[CardId]:
    """Those that a phone answered in a deck which we had removed meanwhile. Anki would show them nowhere."""
    decks = ids2str(deck.id for deck in col.decks.all_names_and_ids())
    return [card.id for card in cards_where(col, f"odid AND did NOT IN {decks} AND {HAS_MARKS}")]
