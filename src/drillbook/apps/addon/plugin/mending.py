"""Gives a card the reviews that a sync took from it. review_log.py finds them."""

from __future__ import annotations

from anki.cards import Card, FSRSMemoryState
from anki.collection import Collection
from anki.consts import CARD_TYPE_LRN, CARD_TYPE_NEW, CARD_TYPE_RELEARNING, CARD_TYPE_REV, REVLOG_LRN, REVLOG_RELRN
from anki.decks import DeckConfigDict

from .review_log import AGAIN, GOOD, HARD, LogRow, ReviewLog
from .schedules import leave_filtered_deck, requeue, set_last_review
from .schema import DAY

_LOWEST_EASE = 1300  # under FSRS the log holds a difficulty in the ease's place, always below this


def mended(col: Collection, card: Card, lost: list[LogRow]) -> Card:
    """The card as these reviews left it. If it has been reviewed since, they are counted, and that review decides."""
    options = col.decks.config_dict_for_deck_id(card.odid or card.did)
    later = [row for row in ReviewLog(col, [card.id]).reviews(card.id) if row.id > lost[-1].id]
    card.reps += len(lost)
    card.lapses += sum(row.is_lapse for row in lost)
    if col.get_config("fsrs", False) and (memory := col.compute_memory_state(card.id)).stability and memory.difficulty:
        card.memory_state = FSRSMemoryState(stability=memory.stability, difficulty=memory.difficulty)
    if not later:
        leave_filtered_deck(card)
        for row in lost:
            _replay(col, card, row, options)
        set_last_review(card, lost[-1].time)
    elif lost[-1].is_lapse and len(later) == 1 and card.type == CARD_TYPE_REV:
        # That review gave a long interval to a card that had just been forgotten.
        leave_filtered_deck(card)
        card.ivl = min(card.ivl, _interval_after_a_lapse(col, card, options))
        card.due = _day_of(col, later[0]) + card.ivl
        _take_ease(card, lost[-1], options)
    else:
        return card
    return requeue(card)


def _replay(col: Collection, card: Card, row: LogRow, options: DeckConfigDict) -> None:
    """A step that ends on another day is logged in days, as an interval is. So the steps have to be counted."""
    is_learning = row.kind == REVLOG_LRN
    card.left = _steps_left_after(card, row, len(options["new" if is_learning else "lapse"]["delays"]))
    card.due = row.time - row.interval if row.interval <= 0 else _day_of(col, row) + row.interval
    if row.interval > 0 and not card.left:
        card.type, card.ivl = CARD_TYPE_REV, row.interval
    elif is_learning:
        card.type = CARD_TYPE_LRN
    else:
        card.type = CARD_TYPE_RELEARNING
        if row.button == AGAIN:
            card.ivl = _interval_after_a_lapse(col, card, options)
    _take_ease(card, row, options)


def _steps_left_after(card: Card, row: LogRow, steps: int) -> int:
    if row.button == AGAIN:
        return steps
    if row.kind not in (REVLOG_LRN, REVLOG_RELRN) or row.button not in (HARD, GOOD):
        return 0
    # Older versions of Anki keep another count in the thousands of `left`.
    left = steps if card.type == CARD_TYPE_NEW else min(steps, max(1, card.left % 1000))
    return max(0, left - 1) if row.button == GOOD else left


def _interval_after_a_lapse(col: Collection, card: Card, options: DeckConfigDict) -> int:
    if col.get_config("fsrs", False) and card.memory_state:
        return max(1, round(card.memory_state.stability))
    return int(max(options["lapse"]["minInt"], card.ivl * options["lapse"]["mult"]))


def _take_ease(card: Card, row: LogRow, options: DeckConfigDict) -> None:
    card.factor = row.ease if row.ease >= _LOWEST_EASE else card.factor or options["new"]["initialFactor"]


def _day_of(col: Collection, row: LogRow) -> int:
    return col.sched.today - max(0, (col.sched.day_cutoff - 1 - row.time) // DAY)
