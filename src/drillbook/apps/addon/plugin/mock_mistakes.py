"""Brings the cards that were wrong in a mock exam into today's review.

They go into a filtered deck that reschedules, inside their own top deck. That changes no interval and no memory state,
and logs no answer. Only the review itself does, after which Anki sends the card home.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from anki.cards import Card, CardId
from anki.collection import Collection
from anki.consts import CARD_TYPE_NEW, QUEUE_TYPE_NEW
from anki.decks import DeckId, FilteredDeckConfig

from . import locks
from .exam_plans import replan
from .holdings import CardInAnki, cards_by_guid, rows
from .mark_copies import keep_marks_quietly
from .mock_papers import may_be_asked
from .practice import end_practice
from .review_log import save
from .runner import ExamQuestion
from .schedules import leave_filtered_deck, requeue
from .undo_steps import one_step

DECK_NAME, UNDO_NAME = "Mock exam mistakes", "Mock Exam Mistakes"
_KEY = "drillbookMistakes"  # on the deck; the id of the top deck that it serves


def review_mistakes(col: Collection, wrong: Sequence[ExamQuestion]) -> int:
    """One step of undo. Returns how many cards come up; those that were deleted or suspended since do not."""
    if not _cards_of(col, wrong):
        return 0
    with one_step(col, UNDO_NAME) as merge:
        end_practice(col)  # which may have borrowed some
        cards = _cards_of(col, wrong)
        locks.free(col, [locks.Release(card, False) for card in cards if card.marks.waiting])
        save(col, [_awake_at_home(col.get_card(card.id)) for card in cards])
        by_top: dict[DeckId, list[CardId]] = {}
        for card in cards:
            by_top.setdefault(_top_deck(col, card.home), []).append(card.id)
        for top, ids in by_top.items():
            merge()
            _fill(col, top, ids)
        replan(col, merge)  # so that an exam's limit on new cards has room for these
    keep_marks_quietly(col)
    return len(cards)


def remove_empty_decks(col: Collection) -> None:
    if empty := [deck for deck in _decks(col) if not _cards_in(col, deck)]:
        col.decks.remove(empty)


def _cards_of(col: Collection, questions: Sequence[ExamQuestion]) -> list[CardInAnki]:
    asked = {(question.id, question.ordinal) for question in questions}
    held = cards_by_guid(col, {guid for guid, _ in asked})
    return [
        card for guid, cards in held.items() for card in cards if (guid, card.ordinal) in asked if may_be_asked(card)
    ]


def _awake_at_home(card: Card) -> Card:
    """Anki puts no card into a filtered deck that is buried, or in another."""
    if card.odid:
        card.due = card.odue or card.due
        leave_filtered_deck(card)
    if card.type != CARD_TYPE_NEW:
        return requeue(card)
    card.queue = QUEUE_TYPE_NEW
    return card


def _top_deck(col: Collection, deck: DeckId) -> DeckId:
    return next((parent["id"] for parent in col.decks.parents(deck)), deck)


def _decks(col: Collection) -> dict[DeckId, DeckId]:
    """Ours, each with the top deck that it serves."""
    return {deck["id"]: deck[_KEY] for deck in col.decks.all() if deck["dyn"] and _KEY in deck}


def _cards_in(col: Collection, deck: DeckId) -> list[CardId]:
    return [card for (card,) in rows(col, "SELECT id FROM cards WHERE did = ?", deck)]


def _fill(col: Collection, top: DeckId, cards: Iterable[CardId]) -> None:
    """The mistakes of an earlier paper that are not yet reviewed stay."""
    ours = next((deck for deck, served in _decks(col).items() if served == top), DeckId(0))
    wanted = sorted({*cards, *_cards_in(col, ours)})
    deck = col.sched.get_or_create_filtered_deck(ours)
    deck.name = deck.name if ours else f"{col.decks.name(top)}::{DECK_NAME}"
    search = FilteredDeckConfig.SearchTerm(search=f"cid:{','.join(map(str, wanted))}", limit=len(wanted))
    deck.config.CopyFrom(FilteredDeckConfig(reschedule=True, search_terms=[search]))
    current = col.decks.get_current_id()
    made = DeckId(col.sched.add_or_update_filtered_deck(deck).id)
    col.decks.update_dict({**(col.decks.get(made) or {}), _KEY: top})
    col.decks.set_current(current)
