"""Reads a vault's notes: from the cache where nothing has changed, and in several processes where much has."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec import msgpack

from drillbook.build.cache import Cache, digest
from drillbook.build.progress import Progress
from drillbook.build.reading import Reading
from drillbook.build.workers import spread
from drillbook.cards.held import HeldCard
from drillbook.model.problems import Refused
from drillbook.notes.vault.library import Library
from drillbook.notes.vault.text import read_bytes
from drillbook.notes.vault.vault import Vault

if TYPE_CHECKING:
    from drillbook.build.reader import Reader

_BYTES_A_SECOND = 150_000  # between notes of flashcards, which are quicker, and of formulas, which give drills
_NOTE, _AGAIN = "note:", "note again:"
_NEEDS = ("drillbook.build.reader", "drillbook.checks.mathematics")


class _Job:
    """Travels to each worker, and only there imports the parser."""

    def __init__(self, vault: Vault, seed: int) -> None:
        self.vault, self.seed = vault, seed

    @cached_property
    def reader(self) -> "Reader":
        from drillbook.build.reader import Reader

        return Reader(self.vault, self.seed)

    def __call__(self, note: tuple[str, bytes, Sequence[HeldCard]]) -> bytes:
        return msgpack.encode(self.reader.read(*note))


def read_notes(
    vault: Vault, sources: Mapping[str, Sequence[HeldCard]], seed: int, cache: Cache, jobs: int, progress: Progress
) -> list[Reading]:
    """Each source comes with the cards that are to be looked for in it, which is none at its first reading."""
    library = Library(vault.index)
    setting = digest(ascii((vault.settings, vault.syntax, vault.preamble, seed)).encode())
    readings: dict[str, Reading] = {}
    unread: list[tuple[str, bytes, Sequence[HeldCard]]] = []

    def name_and_key(source: str, data: bytes, held: Sequence[HeldCard]) -> tuple[str, bytes]:
        return (_AGAIN if held else _NOTE) + source, digest(setting, data, msgpack.encode(held))

    for source, held in sources.items():
        try:
            data = read_bytes(vault.index.on_disk[source])
        except Refused as refusal:
            readings[source] = Reading(source, problems=(refusal.problem(source),), failed=True)
            continue
        known = cache.get(*name_and_key(source, data, held), Reading)
        if known and all(map(library.still_holds, known.lookups)):
            readings[source] = known
        else:
            unread.append((source, data, held))
    unread.sort(key=lambda note: -len(note[1]))  # so that no worker is left with a long note at the end
    seconds = sum(len(data) for _, data, _ in unread) / _BYTES_A_SECOND
    for encoded, note in zip(spread(_Job(vault, seed), unread, seconds, jobs, _NEEDS), unread, strict=True):
        source = note[0]
        readings[source] = msgpack.decode(encoded, type=Reading)
        if not readings[source].failed:
            cache.put(*name_and_key(*note), encoded)
        progress("Reading notes", len(readings), len(sources))
    cache.forget(lambda name: name.startswith((_NOTE, _AGAIN)) and name.partition(":")[2] not in vault.index.on_disk)
    return [readings[source] for source in sources]
