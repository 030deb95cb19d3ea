"""Gives a card a schedule: one from the Spaced Repetition plugin, or another card's."""

from __future__ import annotations

from datetime import date, timedelta

from anki import cards_pb2
from anki.cards import Card, FSRSMemoryState
from anki.collection import Collection
from anki.consts import (
    CARD_TYPE_REV,
    QUEUE_TYPE_DAY_LEARN_RELEARN,
    QUEUE_TYPE_LRN,
    QUEUE_TYPE_REV,
    QUEUE_TYPE_SUSPENDED,
)
from anki.decks import DeckId

from .package import PluginSchedule

KEEPS_REVIEW_TIME = "last_review_time_secs" in cards_pb2.Card.DESCRIPTOR.fields_by_name  # older versions do not
_FIRST_TIMESTAMP = 1_000_000_000  # a learning card is due at a time, or if less than this, on a day
# Older versions of Anki lack the last two.
_PROGRESS = (
    "type",
    "ivl",
    "factor",
    "reps",
    "lapses",
    "left",
    "memory_state",
    "desired_retention",
    "decay",
    "last_review_time",
)


def from_plugin(col: Collection, card: Card, known: PluginSchedule) -> Card:
    """The card, with the progress that the plugin knew."""
    today = date.fromtimestamp(col.sched.day_cutoff) - timedelta(1)
    card.type, card.due = CARD_TYPE_REV, col.sched.today + (known.due - today).days
    card.ivl, card.factor, card.reps, card.lapses = known.interval, known.factor, known.reps, known.lapses
    if known.stability:
        card.memory_state = FSRSMemoryState(stability=known.stability, difficulty=known.difficulty)
    set_last_review(card, known.last_review)
    return requeue(card)


def from_card(card: Card, giver: Card, last_review: int | None) -> Card:
    """The card, with the giver's progress. The log stays with the giver, so FSRS is told of its last review."""
    leave_filtered_deck(card)
    for name in _PROGRESS:
        if hasattr(giver, name):
            setattr(card, name, getattr(giver, name))
    card.due, card.flags = giver.odue if giver.odid else giver.due, card.flags or giver.flags
    set_last_review(card, last_review)
    return requeue(card)


def set_last_review(card: Card, time: int | None) -> None:
    if time and KEEPS_REVIEW_TIME:
        card.last_review_time = time


def leave_filtered_deck(card: Card) -> None:
    """Sends a card home, as a review would."""
    card.did, card.odid, card.odue = card.odid or card.did, DeckId(0), 0


def requeue(card: Card) -> Card:
    """Puts a card that is no longer new in the queue for its type, unless it is suspended."""
    if card.queue != QUEUE_TYPE_SUSPENDED:
        learning = QUEUE_TYPE_LRN if card.due >= _FIRST_TIMESTAMP else QUEUE_TYPE_DAY_LEARN_RELEARN
        card.queue = QUEUE_TYPE_REV if card.type == CARD_TYPE_REV else learning
    return card
