"""Numbers the order of study. Anki keeps the number that a card was imported with, so numbers leave room and stay."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate

from drillbook.history.ledger.model import Entry

_HIGHEST = 999_999  # Check Database renumbers new cards above it
_ROOM_BEFORE_A_CARD, _ROOM_BEFORE_A_NOTE = 16, 2048
_CARDS_TO_COME = 5000


def positions_of(order: Sequence[Entry]) -> dict[str, int]:
    """Rising numbers, by guid. As many as can be are those that the entries have."""
    before = [entry.position for entry in order]
    kept = _longest_rise(before)
    numbers: list[int] = []
    for place in kept:
        # Where there is no room for the cards before it, a card has to move on.
        if before[place] - (numbers[-1] if numbers else 0) > place - len(numbers):
            numbers += _spaced(order, len(numbers), place, numbers[-1] if numbers else 0, before[place])
            numbers.append(before[place])
    last = numbers[-1] if numbers else 0
    # Cards at the end take only a share of the numbers that are left, since more notes will follow them.
    count = len(order) - len(numbers)
    share = (_HIGHEST - last) * count // (count + _CARDS_TO_COME)
    numbers += _spaced(order, len(numbers), len(order), last, last + share)
    return {entry.guid: number for entry, number in zip(order, numbers, strict=True)}


def _spaced(order: Sequence[Entry], start: int, end: int, low: int, high: int) -> list[int]:
    """Numbers for the places from `start` up to `end`, above `low` and, if they fit, below `high`."""
    if start == end:
        return []
    rooms = [
        _ROOM_BEFORE_A_CARD if 0 < place < len(order) and order[place].source == order[place - 1].source
        else _ROOM_BEFORE_A_NOTE
        for place in range(start, end + 1)
    ]  # fmt: skip
    wanted = sum(rooms)
    spare = max(0, min(high - low, wanted) - len(rooms))
    return [low + count + spare * room // wanted for count, room in enumerate(accumulate(rooms[:-1]), 1)]


def _longest_rise(numbers: Sequence[int]) -> list[int]:
    """The places of a longest strictly rising run of the numbers that are not 0."""
    ends: list[int] = []  # the least number with which a run of each length can end
    places: list[int] = []
    previous: dict[int, int] = {}
    for place, number in enumerate(numbers):
        if number:
            length = bisect_left(ends, number)
            previous[place] = places[length - 1] if length else -1
            ends[length : length + 1], places[length : length + 1] = [number], [place]
    run = []
    place = places[-1] if places else -1
    while place >= 0:
        run.append(place)
        place = previous[place]
    return run[::-1]
