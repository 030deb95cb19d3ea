"""Reviews that a sync kept in the log but took from the card.

In a sync the newer whole card wins. So when we change a card that a phone has reviewed and not yet synced, the review
is left only as a row of the log. Each card that we change is marked with its counts, and is mended when rows appear
that it has not counted.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from anki.cards import Card, CardId, FSRSMemoryState
from anki.collection import Collection
from anki.consts import CARD_TYPE_LRN, CARD_TYPE_RELEARNING, CARD_TYPE_REV, REVLOG_CRAM, REVLOG_LRN, REVLOG_REV
from anki.utils import ids2str

from .holdings import HeldCard, rows
from .marks import LOGGED, PLACED, RETIRED, mark
from .schedules import DAY, leave_filtered_deck, requeue, set_last_review

_AGAIN = 1
_LOWEST_EASE = 1300  # under FSRS the log holds a difficulty in the ease's place, always below this


class LogRow(NamedTuple):
    time: int  # in seconds
    button: int  # 0 where the card was reset or rescheduled by hand
    interval: int  # days, or minus seconds
    ease: int
    kind: int


class ReviewLog:
    """The rows of some cards, oldest first, less previews, which change no card."""

    def __init__(self, col: Collection, cards: Iterable[CardId]) -> None:
        self._rows: dict[CardId, list[LogRow]] = defaultdict(list)
        query = f"SELECT cid, id / 1000, ease, ivl, factor, type FROM revlog WHERE cid IN {ids2str(cards)} ORDER BY id"
        for card, *values in rows(col, query):
            row = LogRow(*values)
            if row.kind != REVLOG_CRAM or row.ease:
                self._rows[card].append(row)

    def of(self, card: CardId) -> list[LogRow]:
        return self._rows.get(card, [])

    def reviews(self, card: CardId) -> list[LogRow]:
        return [row for row in self.of(card) if row.button]

    def was_set_back(self, card: CardId) -> bool:
        """By "Again", or by hand, at its last change."""
        return any(row.button <= _AGAIN for row in self.of(card)[-1:])

    def uncounted(self, card: HeldCard) -> list[LogRow]:
        """None if the card has been reviewed or rescheduled since, as that is the later word on it."""
        log, reviews = self.of(card.id), self.reviews(card.id)
        if not (log and log[-1].button):
            return []
        if LOGGED in card.marks:
            reps, logged = card.marks[LOGGED]
            return reviews[logged:] if card.reps == reps else []
        # Release 1 left no counts. Then the card must be new, which no reviewed card is.
        return reviews[card.reps :] if card.is_new and len(log) == len(reviews) else []


def was_changed_by_us(card: HeldCard) -> bool:
    return not {LOGGED, PLACED, RETIRED}.isdisjoint(card.marks)


def save(col: Collection, cards: list[Card]) -> None:
    """Every card that we change is saved here."""
    log = ReviewLog(col, (card.id for card in cards))
    col.update_cards([mark(card, LOGGED, [card.reps, len(log.reviews(card.id))]) for card in cards])


def mended(col: Collection, card: Card, reviews: list[LogRow]) -> Card:
    """The card as the last of these reviews left it."""
    last, lapses = reviews[-1], sum(row.button == _AGAIN and row.kind == REVLOG_REV for row in reviews)
    leave_filtered_deck(card)
    options = col.decks.config_dict_for_deck_id(card.did)
    card.reps, card.lapses = card.reps + len(reviews), card.lapses + lapses
    card.factor = last.ease if last.ease >= _LOWEST_EASE else card.factor or options["new"]["initialFactor"]
    if last.interval > 0:
        days_ago = max(0, (col.sched.day_cutoff - 1 - last.time) // DAY)
        card.type, card.ivl, card.left = CARD_TYPE_REV, last.interval, 0
        card.due = col.sched.today - days_ago + last.interval
    else:
        is_relearning = last.kind != REVLOG_LRN
        steps = options["lapse" if is_relearning else "new"]["delays"]
        card.type, card.due = CARD_TYPE_RELEARNING if is_relearning else CARD_TYPE_LRN, last.time - last.interval
        card.left = len(steps) - max(0, sum(minutes * 60 <= -last.interval for minutes in steps) - 1)
        if is_relearning:
            card.ivl = max(options["lapse"]["minInt"], int(card.ivl * options["lapse"]["mult"] ** lapses))
    if col.get_config("fsrs", False) and (memory := col.compute_memory_state(card.id)).stability and memory.difficulty:
        card.memory_state = FSRSMemoryState(stability=memory.stability, difficulty=memory.difficulty)
        if card.type == CARD_TYPE_RELEARNING:
            card.ivl = max(1, round(memory.stability))
    set_last_review(card, last.time)
    return requeue(card)
