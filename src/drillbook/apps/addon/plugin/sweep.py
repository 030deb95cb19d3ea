"""Catches up with what happened while we were not looking: reviews on a phone, or a card that the user suspended."""

from __future__ import annotations

from collections.abc import Sequence

from anki.collection import Collection

from . import locks
from .exam_plans import keep_planned, put_all_back
from .exams import merge_after_sync
from .holdings import cards_where
from .mark_copies import keep_marks_quietly
from .marks import HAS_MARKS
from .mending import mended
from .practice import end_practice
from .review_log import ReviewLog, save, was_changed_by_us
from .undo_steps import one_step

UNDO_NAME = "Drillbook Levels"


def sweep(col: Collection) -> bool:
    """Returns whether a card was changed."""
    has_restored = keep_marks_quietly(col)
    _free(col, releases := locks.to_free(col))
    return has_restored or bool(releases)


def free_all(col: Collection) -> None:
    """Before the add-on is deleted. If it is installed again, they wait again."""
    end_practice(col)
    put_all_back(col)
    _free(col, [locks.Release(card, False) for card in locks.marked_as_waiting(col)], may_wait_again=True)


def _free(col: Collection, releases: Sequence[locks.Release], may_wait_again: bool = False) -> None:
    if releases:
        with one_step(col, UNDO_NAME):
            locks.free(col, releases, may_wait_again)
        keep_marks_quietly(col)


def sweep_after_sync(col: Collection) -> bool:
    """A card that we held or placed may have lost a phone's review in the sync. Returns whether we changed anything."""
    has_restored = keep_marks_quietly(col)
    has_exams_back = merge_after_sync(col)
    cards = list(filter(was_changed_by_us, cards_where(col, HAS_MARKS)))
    log = ReviewLog(col, (card.id for card in cards))
    if mends := [mended(col, col.get_card(card.id), lost) for card in cards if (lost := log.uncounted(card))]:
        save(col, mends)
    has_freed = sweep(col)
    return keep_planned(col, is_stale=bool(mends)) or has_freed or has_restored or has_exams_back or bool(mends)


def switch_levels(col: Collection, are_earned: bool) -> None:
    """Turns "Levels Are Earned" on or off, as one step of undo."""
    with one_step(col, UNDO_NAME):
        locks.switch(col, are_earned)
    keep_marks_quietly(col)
