"""A piece of a note with its surroundings, by which it is found again after the note is edited.

An anchor is stored in the ledger, where the text around a card does not belong. So it holds sketches: one letter
for each word. Two sketches are as alike as their texts, and no text can be read from one.
"""

import re
import string
import zlib
from collections.abc import Callable
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

_QUOTED_WORDS, _SURROUNDING_WORDS = 60, 12
_ALIKE = 0.7
_LETTERS = string.ascii_letters + string.digits
WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W_\u3040-\u30ff\u3400-\u9fff]+")  # an ideograph is one


class Anchor(NamedTuple):
    """Three sketches. A surrounding is empty at the edge of the note."""

    quote: str = ""
    before: str = ""
    after: str = ""


def sketch(text: str) -> str:
    """One letter for each word of the text."""
    return "".join(map(letter_for, WORD.findall(text)))


@lru_cache(maxsize=16384)
def letter_for(word: str) -> str:
    """What stands for the word in a sketch."""
    return _LETTERS[zlib.crc32(word.casefold().encode(errors="replace")) % len(_LETTERS)]


def anchor_in(sketch_of: Callable[[int], str], rows: int, start: int, end: int) -> Anchor:
    """The anchor of the rows from `start` up to `end`, of a note that has so many. Only the nearest are sketched."""
    quote = islice(chain.from_iterable(map(sketch_of, range(start, min(end, rows)))), _QUOTED_WORDS)
    above = (reversed(sketch_of(row)) for row in reversed(range(min(start, rows))))
    before = islice(chain.from_iterable(above), _SURROUNDING_WORDS)
    after = islice(chain.from_iterable(map(sketch_of, range(end, rows))), _SURROUNDING_WORDS)
    return Anchor("".join(quote), "".join(before)[::-1], "".join(after))


def likeness(one: str, other: str) -> float:
    """From 0 to 1, letter for letter. Two unrelated sentences reach about 0.4, and their sketches 0.2."""
    from rapidfuzz.distance import Indel

    return Indel.normalized_similarity(one, other)


def sides_alike(one: Anchor, other: Anchor) -> int:
    """On how many sides, from 0 to 2, two quotes have the same text beside them, give or take an edit."""
    sides = ((one.before, other.before), (one.after, other.after))
    return sum(likeness(ours, theirs) >= _ALIKE for ours, theirs in sides if ours)


def is_in_its_slot(old: Anchor, new: Anchor) -> bool:
    """Whether a quote stands between the texts that another stood between, and so is an edit of it."""
    is_between = likeness(old.before, new.before) >= _ALIKE and likeness(old.after, new.after) >= _ALIKE
    return is_between and not was_beside(old, new)


def was_beside(old: Anchor, new: Anchor) -> bool:
    """Whether the new quote is the old one's neighbour, which a deletion has moved into its place."""
    start, end = new.quote[:_SURROUNDING_WORDS], new.quote[-_SURROUNDING_WORDS:]
    was_below = old.after.startswith(start) and not old.quote.startswith(start)
    was_above = old.before.endswith(end) and not old.quote.endswith(end)
    return was_below or was_above
