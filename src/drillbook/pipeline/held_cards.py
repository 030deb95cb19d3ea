"""Looks again for the cards that the deck holds and the notes did not give, before any of them is retired.

A note's first reading depends on the note alone. This second one is told what to look for.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property

from drillbook.cards.held import KEPT, HeldCard
from drillbook.cards.note_text import squeezed
from drillbook.ledger.identity import describe, parts_of
from drillbook.ledger.model import Entry
from drillbook.ledger.notes import file_name
from drillbook.pipeline.reading import Reading
from drillbook.problems import Refused
from drillbook.render.face import Face
from drillbook.vault.text import read_text
from drillbook.vault.vault import Vault

_MOST_OTHER_NOTES = 3
_PROBED_CHARACTERS = 40


def where_to_look(vault: Vault, readings: Sequence[Reading], lost: Sequence[Entry]) -> dict[str, list[HeldCard]]:
    """For each note that may have some of them, which."""
    notes, wanted = _Texts(vault, [reading.source for reading in readings if reading.gives_cards]), defaultdict(list)
    for entry in lost:
        held = HeldCard(entry.kind, parts_of(entry.front), parts_of(entry.back), entry.anchor)
        for source in notes.that_may_hold(held, entry.source):
            wanted[source].append(held)
    return wanted


class _Texts:
    def __init__(self, vault: Vault, sources: Sequence[str]) -> None:
        self._vault, self._sources = vault, dict.fromkeys(sources)

    def _text(self, source: str) -> str:
        with suppress(Refused):
            return squeezed(read_text(self._vault.index.path(source))).replace("$", "")
        return ""

    @cached_property
    def _all(self) -> dict[str, str]:
        return {source: self._text(source) for source in self._sources}

    def that_may_hold(self, held: HeldCard, own: str) -> list[str]:
        """Its own note or, if that has lost its words, also those that it may have been moved to."""
        probe = held.sought[0].replace("$", "")[:_PROBED_CHARACTERS]
        if own in self._sources and probe in self._text(own):
            return [own]
        if own not in self._sources and own in self._vault.index.on_disk:
            return []  # the learner has excluded it
        renamed = [
            source for source in self._sources if own not in self._sources and file_name(source) == file_name(own)
        ]
        # With no anchor, nothing tells a moved text from the same formula in another note.
        may_have_moved = held.anchor is not None or own not in self._sources
        others = [source for source, text in self._all.items() if probe in text] if may_have_moved else []
        found = dict.fromkeys(source for source in (own, *renamed, *others) if source in self._sources)
        return list(found)[: 1 + _MOST_OTHER_NOTES]


def with_found(faces: Sequence[Face], again: Sequence[Reading], lost: Sequence[Entry]) -> list[Face]:
    """The faces, and at the end of each note's those that only its second reading gave."""
    by_source: dict[str, list[Face]] = defaultdict(list)
    for face in faces:
        by_source[face.card.source].append(face)
    as_sent = {entry.text: entry for entry in lost}
    for reading in again:
        own = by_source[reading.source]
        own += _new_faces(reading, {describe(face.card).text for face in own}, as_sent)
        own.sort(key=lambda face: (face.card.kind == "drill", face.card.kind != "drill" and face.card.line))
    return [face for own in by_source.values() for face in own]


def _new_faces(reading: Reading, had: set[tuple[str, ...]], as_sent: Mapping[tuple[str, ...], Entry]) -> Iterator[Face]:
    for face in reading.faces:
        if (text := describe(face.card).text) not in had:
            entry = as_sent.get(text)
            # Anki has it with its hints, which the ledger lacks, so it is not sent again while its text stays.
            is_unchanged = entry and entry.digest and face.card.doubt == KEPT and not face.card.findings
            yield face._replace(digest=entry.digest) if entry and is_unchanged else face
