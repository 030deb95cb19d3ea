"""Keeps drills and steps spread among the new cards that are still to come, when some arrive late."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection as Many
from collections.abc import Iterable
from typing import NamedTuple

from anki.cards import CardId
from anki.collection import Collection
from anki.consts import CARD_TYPE_NEW, QUEUE_TYPE_SUSPENDED
from anki.decks import DeckId
from anki.utils import ids2str

from .holdings import rows
from .queue_front import OWN_POSITION, in_the_same_lane
from .review_log import save
from .schema import MOST_IN_A_ROW, kind_tag

_LOOKED_AHEAD = 2000  # cards
# Anki shows a note's further cards at the end of the day, so they part nothing.
_UPCOMING = f"""SELECT first.id, position, tags FROM (
    SELECT id, nid, {OWN_POSITION} AS position FROM cards
    WHERE did IN {{decks}} AND type = {CARD_TYPE_NEW} AND queue != {QUEUE_TYPE_SUSPENDED} AND ord = 0 AND NOT odid
    ORDER BY position LIMIT {_LOOKED_AHEAD}
) AS first JOIN notes ON notes.id = nid ORDER BY position"""


class Upcoming(NamedTuple):
    """A new card that is still to come."""

    id: CardId
    position: int
    kind: str  # "step", which a derivation is too, or "drill"; empty for a fact


def spread(col: Collection, decks: Iterable[DeckId], late: Many[CardId] = ()) -> None:
    """Spreads the new cards of the top decks above these. The `late` go behind today's, which may be half done."""
    cards = []
    for top in {next((parent["id"] for parent in col.decks.parents(deck)), deck) for deck in decks}:
        query = _UPCOMING.format(decks=ids2str(col.decks.deck_and_child_ids(top)))
        upcoming = [Upcoming(card, position, _kind_among(tags)) for card, position, tags in rows(col, query)]
        today = col.sched.deck_due_tree(top) if late else None
        for card_id, position in _new_positions(upcoming, late, today.new_count if today else 0).items():
            cards.append(col.get_card(card_id))
            cards[-1].due = in_the_same_lane(cards[-1].due, position)
    if cards:
        save(col, cards)


def _kind_among(tags: str) -> str:
    if f" {kind_tag('derivation')} " in tags:
        return "step"
    return next((kind for kind in MOST_IN_A_ROW if f" {kind_tag(kind)} " in tags), "")


def _new_positions(upcoming: list[Upcoming], late: Many[CardId], left_today: int) -> dict[CardId, int]:
    """A card that is late, or one too many between two facts, moves on to the next gap with room."""
    if all(card.kind for card in upcoming):
        return {}
    moved: dict[CardId, int] = {}
    homeless: list[Upcoming] = []
    gap: Counter[str] = Counter()
    last = passed = 0  # the position of the last card that stays, and how many stay
    takes_late_cards = False
    for card in upcoming:
        if not card.kind:
            for other in _those_that_fit(homeless, gap, card.position - last - 1) if takes_late_cards else ():
                homeless.remove(other)
                moved[other.id] = last = last + 1
            gap.clear()
            takes_late_cards = passed >= left_today
        elif gap[card.kind] == MOST_IN_A_ROW[card.kind] or (card.id in late and not takes_late_cards):
            homeless.append(card)
            continue
        gap[card.kind] += 1
        last, passed = card.position, passed + 1
    last_fact = max(card.position for card in upcoming if not card.kind)
    rest = [card for card in homeless if card.position < last_fact]
    return {**moved, **{card.id: last_fact + number for number, card in enumerate(rest, 1)}}


def _those_that_fit(homeless: list[Upcoming], gap: Counter[str], free_positions: int) -> list[Upcoming]:
    fitting: list[Upcoming] = []
    for card in homeless:
        if gap[card.kind] < MOST_IN_A_ROW[card.kind] and len(fitting) < free_positions:
            gap[card.kind] += 1
            fitting.append(card)
    return fitting
