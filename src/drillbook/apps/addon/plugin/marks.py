"""What we note in a card's custom data, which Anki syncs and undoes with the card.

All add-ons share 100 bytes there, so our marks are packed under one key, and take less than 65. Each is a capital
letter followed by its value, with numbers in hexadecimal: {"dbk":"W1L0.0P3e8"}.
"""

from __future__ import annotations

import json
import re
from typing import TYPE_CHECKING, NamedTuple, TypedDict

from anki.cards import Card

if TYPE_CHECKING:
    from typing import Unpack


class Marks(NamedTuple):
    """Our marks on one card, the most important first. None for a mark that it lacks."""

    waiting: int | None = None  # 1 while we hold it back; 0 once it was freed, after which it is never held again
    retired: int | None = None  # 1 if we suspended it, 0 if the user had already
    logged: list[int] | None = None  # its reviews by its own count and by the log's, when we last changed it
    placed: int | None = None  # the checksum of the deck that we last moved it to
    mistakes: str | None = None  # see mistakes.py
    position: int | None = None  # the place among the new cards that we last gave it


class _Changes(TypedDict, total=False):
    waiting: int | None
    retired: int | None
    logged: list[int]
    placed: int
    position: int


# The note of a card that we suspended also has a tag, which stands in for a mark that is missing.
WAITING_TAG, RETIRED_TAG, DROPPED_TAG = "drillbook::waiting", "drillbook::retired", "drillbook::dropped"

_KEY, _LETTERS = "dbk", "WRLDMP"  # a letter for each of the marks, in their order
_OLD_KEYS = ("dbWait", "dbOff", "dbLog", "dbDeck", "dbMiss", "dbPos")  # releases 1 and 2 gave each a key of its own
_MARK = re.compile(f"([{_LETTERS}])([0-9a-f.]+)")
_MOST_BYTES, _OUR_SHARE = 100, 64

# Conditions in SQL, which hold for at least the cards that they name.
HAS_MARKS = "(" + " OR ".join(f"data LIKE '%{key}%'" for key in (_KEY, *_OLD_KEYS)) + ")"
HAS_WAITING_MARK = f"(data LIKE '%{_KEY}%W1%' OR data LIKE '%dbWait%')"


def marks_in(custom_data: str) -> Marks:
    """Reads our marks, as any release wrote them."""
    data = json.loads(custom_data or "{}")
    packed = {letter: _unpacked(letter, text) for letter, text in _MARK.findall(data.get(_KEY, ""))}
    return Marks._make(data.get(key, packed.get(letter)) for letter, key in zip(_LETTERS, _OLD_KEYS))


def _unpacked(letter: str, text: str) -> str | int | list[int]:
    if letter == "M":
        return text
    return [int(number, 16) for number in text.split(".")] if letter == "L" else int(text, 16)


def _packed(value: str | int | list[int]) -> str:
    if isinstance(value, list):
        return ".".join(map(_packed, value))
    return value if isinstance(value, str) else f"{value:x}"


def with_marks(custom_data: str, marks: Marks) -> str:
    """The data with these marks in place of ours. Where other add-ons left too little room, the last give way."""
    theirs = {key: value for key, value in json.loads(custom_data or "{}").items() if key not in (_KEY, *_OLD_KEYS)}
    ours = [letter + _packed(value) for letter, value in zip(_LETTERS, marks) if value is not None]
    while ours and len(_written({**theirs, _KEY: "".join(ours)}).encode()) > _MOST_BYTES:
        ours.pop()
    return _written({**theirs, _KEY: "".join(ours)} if ours else theirs)


def _written(data: dict[str, object]) -> str:
    return json.dumps(data, separators=(",", ":"), ensure_ascii=False)


def needs_packing(custom_data: str) -> bool:
    """Whether an earlier release took more than our share."""
    return len(custom_data) > _OUR_SHARE and any(f'"{key}"' in custom_data for key in _OLD_KEYS)


def mark(card: Card, **changes: Unpack[_Changes]) -> Card:
    """Sets some of a card's marks, without saving it. None takes a mark away."""
    card.custom_data = with_marks(card.custom_data, marks_in(card.custom_data)._replace(**changes))
    return card
