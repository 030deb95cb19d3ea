"""Puts new cards at the front of Anki's queue, day by day, and back.

A card is moved forward by a whole number of `_LANE`s, which depends on the day that it is planned for. So its own
position is what remains after dividing, and no record is needed that a sync or another add-on could lose. A card that
the user has repositioned has no lane, and its new position is its own.
"""

from __future__ import annotations

from collections.abc import Mapping

from anki.cards import CardId
from anki.collection import Collection
from anki.consts import CARD_TYPE_NEW

from .holdings import rows
from .review_log import save

DAYS_AHEAD = 7  # that are put in order, for a phone that goes on without the computer
_LANE = 10_000_000
_CYCLE = 128  # days, after which the lanes start again, since a position has 32 bits
_POSITION = "CASE odid WHEN 0 THEN due ELSE odue END"
# In SQL.
IS_AT_THE_FRONT = f"(type = {CARD_TYPE_NEW} AND {_POSITION} < -{_LANE})"
OWN_POSITION = f"CASE WHEN due < -{_LANE} THEN (due % {_LANE} + {_LANE}) % {_LANE} ELSE due END"


def own_position(position: int) -> int:
    return position % _LANE if position < -_LANE else position


def in_the_same_lane(position: int, own: int) -> int:
    """For a card at `position`, whose own position is to change."""
    return position - own_position(position) + own


def _lane(col: Collection, day: int) -> int:
    return (col.sched.today % _CYCLE + day - _CYCLE - DAYS_AHEAD - 2) * _LANE


def in_todays_lane(col: Collection) -> str:
    """A condition in SQL."""
    return f"(type = {CARD_TYPE_NEW} AND due < {_lane(col, 1)})"


def put_in_front(col: Collection, days: Mapping[CardId, int]) -> None:
    """Gives these cards the lanes of their days, and every other card its own position."""
    at_the_front = [card for (card,) in rows(col, f"SELECT id FROM cards WHERE {IS_AT_THE_FRONT}")]
    changed = []
    for card in map(col.get_card, {*at_the_front, *days}):
        name = "odue" if card.odid and card.odue else "due"
        own = own_position(getattr(card, name))
        position = own + _lane(col, days[card.id]) if card.id in days and 0 <= own < _LANE else own
        if card.type == CARD_TYPE_NEW and position != getattr(card, name):
            card.due = position  # which is also its place in a filtered deck
            setattr(card, name, position)
            changed.append(card)
    if changed:
        save(col, changed)
