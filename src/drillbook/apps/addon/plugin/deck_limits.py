"""Sets decks' daily limits for an exam, and gives the user's own back.

The user's value is kept on the deck itself, beside ours, so a sync or an undo never parts the two. A limit that is no
longer ours was changed by the user, and is then the one to keep.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from anki.collection import Collection
from anki.decks import DeckDict, DeckId

from .undo_steps import Merge

NEW, REVIEWS = "newLimit", "reviewLimit"  # Anki's "This deck"
TODAY = "Today"  # after either, its "Today only"
_KEY = "drillbookLimits"  # for each limit that we have set, the user's value and ours
_MOST = 9999
_IN_A_PRESET = {NEW: "new", REVIEWS: "rev"}

Limits = Mapping[DeckId, Mapping[str, int]]


def _users(deck: DeckDict, name: str) -> Any:
    theirs, ours = deck.get(_KEY, {}).get(name, (deck.get(name), deck.get(name)))
    return theirs if deck.get(name) == ours else deck.get(name)


def own_limit(col: Collection, deck: DeckDict, name: str) -> int:
    """The limit `NEW` or `REVIEWS`, as it would be today with no exam."""
    if (for_a_day := _users(deck, name + TODAY)) and for_a_day["today"] == col.sched.today:
        return int(for_a_day["limit"])
    standing = _users(deck, name)
    preset = col.decks.config_dict_for_deck_id(deck["id"])
    return int(preset[_IN_A_PRESET[name]]["perDay"] if standing is None else standing)


def given_limits(col: Collection) -> list[object]:
    """All that we have set, as the decks record it."""
    return [(deck["id"], deck[_KEY]) for deck in sorted(col.decks.all(), key=lambda deck: deck["id"]) if _KEY in deck]


def set_limits(col: Collection, limits: Limits, merge: Merge) -> None:
    """Every limit that is not among these becomes the user's own again."""
    for deck in col.decks.all():
        if _KEY in deck or deck["id"] in limits:
            changed = _with_limits(deck, limits.get(deck["id"], {}), col.sched.today)
            if changed != deck:
                col.decks.update_dict(changed)
                merge()


def _with_limits(deck: DeckDict, limits: Mapping[str, int], today: int) -> DeckDict:
    changed, record = {key: value for key, value in deck.items() if key != _KEY}, {}
    for name in {*deck.get(_KEY, {}), *limits}:
        changed[name] = theirs = _users(deck, name)
        is_for_a_day = name.endswith(TODAY)
        # A limit that the user has set for today alone is their word on today.
        if name in limits and not (is_for_a_day and theirs and theirs["today"] == today):
            limit = min(limits[name], _MOST)
            changed[name] = {"limit": limit, "today": today} if is_for_a_day else limit
            record[name] = [theirs, changed[name]]
    return {**changed, _KEY: record} if record else changed
