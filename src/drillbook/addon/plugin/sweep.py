"""Catches up with what happened while we were not looking: reviews on a phone, or a card that the user suspended."""

from __future__ import annotations

from collections.abc import Sequence

from anki.collection import Collection

from . import locks
from .holdings import cards_where
from .marks import LOGGED
from .review_log import ReviewLog, mended, save

UNDO_NAME = "Drillbook Levels"


def sweep(col: Collection) -> None:
    _free(col, locks.to_free(col))


def free_all(col: Collection) -> None:
    """Before the add-on is deleted. If it is installed again, they wait again."""
    _free(col, [locks.Release(card, False) for card in locks.marked_as_waiting(col)], may_wait_again=True)


def _free(col: Collection, releases: Sequence[locks.Release], may_wait_again: bool = False) -> None:
    if releases:
        start = col.add_custom_undo_entry(UNDO_NAME)
        locks.free(col, releases, may_wait_again)
        col.merge_undo_entries(start)


def sweep_after_sync(col: Collection) -> None:
    """A card that we held or placed may have lost a phone's review in the sync."""
    cards = cards_where(col, f"data LIKE '%{LOGGED}%'")
    log = ReviewLog(col, (card.id for card in cards))
    if mends := [mended(col, col.get_card(card.id), lost) for card in cards if (lost := log.uncounted(card))]:
        save(col, mends)
    sweep(col)


def switch_levels(col: Collection, are_earned: bool) -> None:
    start = col.add_custom_undo_entry(UNDO_NAME)
    locks.switch(col, are_earned)
    col.merge_undo_entries(start)
