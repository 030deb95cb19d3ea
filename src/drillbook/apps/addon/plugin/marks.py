"""What we note in a card's custom data, which Anki syncs and undoes with the card.

All add-ons share 100 bytes there, so our marks are packed under one key, and take less than 65. Each is a capital
letter followed by its value, with numbers in hexadecimal: {"dbk":"W1L0.0P3e8"}.
"""

from __future__ import annotations

import json
import re
from typing import Any

from anki.cards import Card

WAITING = "W"  # 1 while we hold it back; 0 once it was freed, after which it is never held again
RETIRED = "R"  # 1 if we suspended it, 0 if the user had already
LOGGED = "L"  # its reviews by its own count and by the log's, when we last changed it
PLACED = "D"  # a checksum of the deck that we last moved it to
MISTAKES = "M"  # see mistakes.py
POSITION = "P"  # the place among the new cards that we last gave it
_BY_IMPORTANCE = (WAITING, RETIRED, LOGGED, PLACED, MISTAKES, POSITION)

# The note of a card that we suspended also has a tag, which stands in for a mark that is missing.
WAITING_TAG, RETIRED_TAG, DROPPED_TAG = "drillbook::waiting", "drillbook::retired", "drillbook::dropped"

_KEY = "dbk"
# Releases 1 and 2 gave each mark a key of its own.
_OLD_KEYS = dict(zip(("dbWait", "dbOff", "dbLog", "dbDeck", "dbMiss", "dbPos"), _BY_IMPORTANCE))
_MOST_BYTES, _OUR_SHARE = 100, 64

# Conditions in SQL, which hold for at least the cards that they name.
HAS_MARKS = "(" + " OR ".join(f"data LIKE '%{key}%'" for key in (_KEY, *_OLD_KEYS)) + ")"
HAS_WAITING_MARK = f"(data LIKE '%{_KEY}%{WAITING}1%' OR data LIKE '%dbWait%')"


def marks_in(custom_data: str) -> dict[str, Any]:
    data = json.loads(custom_data or "{}")
    packed = re.findall(f"([{''.join(_BY_IMPORTANCE)}])([0-9a-f.]+)", data.get(_KEY, ""))
    marks = {name: _unpacked(name, text) for name, text in packed}
    return {**marks, **{name: data[key] for key, name in _OLD_KEYS.items() if key in data}}


def _unpacked(name: str, text: str) -> str | int | list[int]:
    if name == MISTAKES:
        return text
    return [int(number, 16) for number in text.split(".")] if name == LOGGED else int(text, 16)


def _packed(value: str | int | list[int]) -> str:
    if isinstance(value, list):
        return ".".join(map(_packed, value))
    return value if isinstance(value, str) else f"{value:x}"


def with_marks(custom_data: str, changes: dict[str, Any]) -> str:
    """None takes a mark away. If other add-ons have left too little room, our least important marks give way."""
    marks = {**marks_in(custom_data), **changes}
    theirs = {key: value for key, value in json.loads(custom_data or "{}").items() if key not in (_KEY, *_OLD_KEYS)}
    ours = [name + _packed(marks[name]) for name in _BY_IMPORTANCE if marks.get(name) is not None]
    while ours and len(_written({**theirs, _KEY: "".join(ours)}).encode()) > _MOST_BYTES:
        ours.pop()
    return _written({**theirs, _KEY: "".join(ours)} if ours else theirs)


def _written(data: dict[str, Any]) -> str:
    return json.dumps(data, separators=(",", ":"), ensure_ascii=False)


def needs_packing(custom_data: str) -> bool:
    """Whether an earlier release took more than our share."""
    return len(custom_data) > _OUR_SHARE and any(f'"{key}"' in custom_data for key in _OLD_KEYS)


def mark(card: Card, name: str, value: Any) -> Card:
    card.custom_data = with_marks(card.custom_data, {name: value})
    return card
