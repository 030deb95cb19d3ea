"""Says in which notes to look again for the cards that the ledger has and a first reading did not give.

A note's first reading depends on the note alone. Its second is told what to look for. It forms cards where the first
saw no reason to, as under "Examples", and it quotes those that no rule forms at all.
"""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, cached_property

from drillbook.build.reading import Reading
from drillbook.history.identity import parts_of
from drillbook.history.ledger.model import Entry
from drillbook.history.matching.notes import file_name
from drillbook.model.held_card import HeldCard
from drillbook.model.problems import Refused
from drillbook.notes.squeezed import JoinedRows, squeezed
from drillbook.notes.vault.text import read_text
from drillbook.notes.vault.vault import Vault

_MOST_OTHER_NOTES = 3
_PROBED_CHARACTERS = 40
_OUR_OWN_MARKS = ("$", r"\begin{align}", r"\end{align}")


def where_to_look(vault: Vault, readings: Sequence[Reading], lost: Sequence[Entry]) -> dict[str, list[HeldCard]]:
    """For each note that may have some of the lost cards, which."""
    notes = _Notes(vault, [reading.source for reading in readings if reading.gives_cards])
    sought = defaultdict(list)
    for entry in lost:
        sides = parts_of(entry.front), parts_of(entry.back)
        for source in notes.that_may_hold(entry):
            is_from_here = file_name(source) == file_name(entry.source)
            sought[source].append(HeldCard(entry.guid, entry.kind, *sides, entry.anchor, is_from_here))
    return sought


def _bare(markdown: str) -> str:
    text = squeezed(markdown)
    for mark in _OUR_OWN_MARKS:
        text = text.replace(mark, "")
    return text


class _Notes:
    def __init__(self, vault: Vault, sources: Sequence[str]) -> None:
        self._vault, self._sources, self._is_read = vault, sources, frozenset(sources).__contains__
        self._text = cache(self._read)

    def _read(self, source: str) -> str:
        with suppress(Refused):
            return _bare(read_text(self._vault.index.path(source)))
        return ""

    @cached_property
    def _all(self) -> JoinedRows:
        return JoinedRows(self._text(source) + "\n" for source in self._sources)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for source in self._sources:
            by_name[file_name(source)].append(source)
        return by_name

    def that_may_hold(self, entry: Entry) -> list[str]:
        """Its own note or, if that has lost its words, also those that it may have been moved to."""
        own, probe = entry.source, _bare(entry.back)[:_PROBED_CHARACTERS]
        if self._is_read(own) and probe in self._text(own):
            return [own]
        if entry.retired:  # it left in an earlier build, and returns only where it was
            return []
        if self._is_read(own):
            return [own, *self._holding(probe)]
        if own in self._vault.index.on_disk:  # the learner has excluded it
            return []
        return list(dict.fromkeys([*self._by_name[file_name(own)][:_MOST_OTHER_NOTES], *self._holding(probe)]))

    def _holding(self, probe: str) -> list[str]:
        found: list[str] = []
        start = self._all.text.find(probe)
        while start >= 0 and len(found) < _MOST_OTHER_NOTES and probe:
            place, _ = self._all.rows(start, start + 1)
            found.append(self._sources[place])
            start = self._all.text.find(probe, self._all.start_of(place + 1))
        return found
