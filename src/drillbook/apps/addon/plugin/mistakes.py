"""The named mistakes that were made on a drill.

A card has room for a few bytes, so each is kept as a short code of its message, with a digit that counts it.
"""

from __future__ import annotations

import html
import json
import re
import zlib
from collections.abc import Iterable

from .marks import Marks, marks_in, with_marks

_CODE_LENGTH, MOST_COUNTED, _MOST_KEPT = 4, 9, 4
_KEY = re.compile(r'data-key="([^"]*)"')
_TAG = re.compile(r"<[^<>]*>")
_NUMBERS = re.compile(r"[-0-9.]+")


def code_of(message: str) -> str:
    """A mistake's code, which is the same in every variant, whatever numbers the message names."""
    return f"{zlib.crc32(_NUMBERS.sub('', message).encode()):08x}"[:_CODE_LENGTH]


def messages_in(fields: Iterable[str]) -> dict[str, str]:
    """The messages of a drill's mistakes, by code, as plain text with MathJax's delimiters."""
    messages: dict[str, str] = {}
    for key in _KEY.findall("".join(fields)):
        try:
            written = [mistake["message"] for mistake in json.loads(html.unescape(key))["mistakes"]]
            messages.update({code_of(each): html.unescape(_TAG.sub("", each)) for each in written})
        except (ValueError, KeyError, TypeError):
            continue  # typed over in Anki
    return messages


def counts_in(marks: Marks) -> dict[str, int]:
    """How often each mistake was made on a card, by code, the latest first."""
    found = re.findall(f"([0-9a-f]{{{_CODE_LENGTH}}})([1-9])", marks.mistakes or "")
    return {code: int(count) for code, count in found}


def with_mistakes(custom_data: str, codes: Iterable[str]) -> str:
    """A card's custom data, with each of these mistakes counted once more."""
    marks = marks_in(custom_data)
    counts = counts_in(marks)
    made = {code: min(counts.get(code, 0) + 1, MOST_COUNTED) for code in codes}
    kept = [*made.items(), *(item for item in counts.items() if item[0] not in made)][:_MOST_KEPT]
    return with_marks(custom_data, marks._replace(mistakes="".join(f"{code}{count}" for code, count in kept) or None))
