"""What we note in a card's custom data, which Anki syncs and undoes with the card."""

from __future__ import annotations

import json
from typing import Any

from anki.cards import Card

RETIRED = "dbOff"  # 1 if we suspended it, 0 if the user had already
PLACED = "dbDeck"  # a checksum of the deck that we last moved it to
LOGGED = "dbLog"  # its reviews by its own count and by the log's, when we last changed it
WAITING = "dbWait"  # 1 while we hold it back; 0 once it was freed, after which it is never held again
POSITION = "dbPos"  # the place among the new cards that we last gave it
MISTAKES = "dbMiss"  # see mistakes.py
_MOST_BYTES = 100  # that Anki stores, for all add-ons together
_DISPENSABLE = (POSITION, MISTAKES)


def marks_in(custom_data: str) -> dict[str, Any]:
    marks: dict[str, Any] = json.loads(custom_data or "{}")
    return marks


def with_mark(custom_data: str, key: str, value: Any) -> str:
    """None takes the mark away. Other add-ons keep their own beside ours."""
    marks = {name: mark for name, mark in {**marks_in(custom_data), key: value}.items() if mark is not None}
    for name in _DISPENSABLE:
        if len(_written(marks)) > _MOST_BYTES:
            marks.pop(name, None)
    return _written(marks)


def _written(marks: dict[str, Any]) -> str:
    return json.dumps(marks, separators=(",", ":"))


def mark(card: Card, key: str, value: Any) -> Card:
    card.custom_data = with_mark(card.custom_data, key, value)
    return card
