"""Where the cards that are still unmatched stand: in the gaps between those that are matched."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from drillbook.history.ledger.model import TOP, Entry
from drillbook.history.matching.notes import EditedNotes

_BOTTOM = "$"
_NEAR = 2  # cards on either side of the one that stands in the same place


class Nearness(IntEnum):
    """How near a card stands to where an entry stood."""

    APART = 0
    SAME_GAP = 1  # beside the same unchanged card
    SAME_SLOT = 2  # between the same unchanged cards, with as many others on either side as before


class _Spot(NamedTuple):
    above: str  # the guid of the nearest matched card, or a note's edge
    below: str
    from_top: int
    from_bottom: int


class Gaps:
    """The places of the unmatched cards, and of the unmatched entries, in the notes that have such a card."""

    def __init__(self, notes: EditedNotes, new: Sequence[Entry], pairs: Mapping[int, Entry]) -> None:
        """`pairs` has the entry for each matched place in `new`."""
        renamed, edited = notes.renamed, {card.source for place, card in enumerate(new) if place not in pairs}
        before = {source: entries for source, entries in notes.before.items() if renamed.get(source, source) in edited}
        # A card that went to another note marks no place in the one that it left.
        matched = {
            entry.guid: place for place, entry in pairs.items() if renamed.get(entry.source, entry.source) in edited
        }
        stayed = {
            guid for guid, at in matched.items() if renamed.get(pairs[at].source, pairs[at].source) == new[at].source
        }
        after = defaultdict(list)
        for place, card in enumerate(new):
            if card.source in edited and (place not in pairs or pairs[place].guid in stayed):
                after[card.source].append((place, pairs[place].guid if place in pairs else ""))
        self._old: dict[str | int, _Spot] = {}
        for source, entries in before.items():
            guids = (guid for guid in _in_reading_order(entries) if guid in stayed or guid not in matched)
            self._old.update(_spots(renamed.get(source, source), ((g, g if g in stayed else "") for g in guids)))
        self._new = {place: spot for source, cards in after.items() for place, spot in _spots(source, cards)}
        self._by_top = {(spot.above, spot.from_top): str(guid) for guid, spot in self._old.items()}
        self._by_bottom = {(spot.below, spot.from_bottom): str(guid) for guid, spot in self._old.items()}

    def nearness(self, guid: str, place: int) -> Nearness:
        """How near the card at this place stands to where the entry with this guid stood."""
        old, new = self._old.get(guid), self._new.get(place)
        if old is None or new is None or (old.above != new.above and old.below != new.below):
            return Nearness.APART
        return Nearness.SAME_SLOT if old == new else Nearness.SAME_GAP

    def neighbours(self, place: int) -> Iterator[str]:
        """The guids of the unmatched entries that stood about where this card stands."""
        if spot := self._new.get(place):
            for shift in range(-_NEAR, _NEAR + 1):
                from_top = self._by_top.get((spot.above, spot.from_top + shift))
                yield from filter(None, [from_top, self._by_bottom.get((spot.below, spot.from_bottom + shift))])


def _in_reading_order(entries: list[Entry]) -> Iterator[str]:
    """As far as it is known: format 1 has no order, and a merge may leave two cards following the same one."""
    below = {entry.follows: entry.guid for entry in entries}
    guid = below.pop(TOP, "")
    while guid:
        yield guid
        guid = below.pop(guid, "")


def _spots(source: str, cards: Iterable[tuple[str | int, str]]) -> Iterator[tuple[str | int, _Spot]]:
    """`cards` are in reading order: each with its name, and its guid if it is matched."""
    above, gap = TOP + source, []
    for name, guid in (*cards, ("", _BOTTOM + source)):
        if not guid:
            gap.append(name)
            continue
        yield from ((each, _Spot(above, guid, index, len(gap) - 1 - index)) for index, each in enumerate(gap))
        above, gap = guid, []
