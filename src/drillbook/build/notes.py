"""Reads a vault's notes: from the cache where nothing has changed, and in several processes where much has."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec import msgpack

from drillbook.build.cache import Cache, digest
from drillbook.build.corrected_notes import CorrectedLibrary
from drillbook.build.progress import Progress
from drillbook.build.reading import Reading
from drillbook.build.standby import Standby
from drillbook.build.workers import spread
from drillbook.history.identity import Address, CardText
from drillbook.model.held_card import HeldCard
from drillbook.model.problems import Refused
from drillbook.model.schema import Question, Tuning
from drillbook.notes.vault.text import read_bytes
from drillbook.notes.vault.vault import Vault

_BYTES_A_SECOND = 150_000  # between notes of flashcards, which are quicker, and of formulas, which give drills
_NOTE, _AGAIN, _TUNED = "note:", "note again:", "tuned "
READER_MODULES = (
    "drillbook.build.reader",
    "drillbook.checks.mathematics",
    "drillbook.drills.from_notes.examples.finding",
)
_SECONDS_FOR_THE_STANDBY = 0.3  # more work than this is spread over all processors
# Of one note: the ranges of drills, and the questions of derived cards.
Tunings = Sequence[tuple[Address, Tuning | Question]]


class _Task(NamedTuple):
    """The arguments of `Reader.read`."""

    source: str
    data: bytes
    held: Sequence[HeldCard]
    wanted: Collection[CardText]
    tunings: Tunings = ()


class _Job:
    """Travels to each worker, and only there imports the parser."""

    def __init__(self, vault: Vault, seed: int) -> None:
        self.vault, self.seed = vault, seed

    @cached_property
    def read(self) -> Callable[[str, bytes, Sequence[HeldCard], Collection[CardText], Tunings], Reading]:
        from drillbook.build.reader import Reader

        return Reader(self.vault, self.seed).read

    def __call__(self, task: _Task) -> bytes:
        return msgpack.encode(self.read(*task))


class CachedNotes:
    """The readings of a vault's notes. `jobs` is the most processes to use, or 0 for as many as help."""

    def __init__(
        self, vault: Vault, seed: int, cache: Cache, jobs: int, progress: Progress, standby: Standby | None
    ) -> None:
        self._standby = standby
        self._vault, self._cache, self._jobs, self._progress = vault, cache, jobs, progress
        self._job, self._library = _Job(vault, seed), CorrectedLibrary(vault)
        self._settings = digest(ascii((vault.settings, vault.syntax, vault.preamble, seed)).encode())
        self._likely_wanted: Mapping[str, Collection[CardText]] = {}
        self._data: dict[str, bytes] = {}  # each note as it was first read, though it may be saved again meanwhile

    def read(self, sources: Sequence[str], likely_wanted: Mapping[str, Collection[CardText]]) -> list[Reading]:
        """A note that is not in the cache has its `likely_wanted` cards rendered too, which saves reading it twice."""
        self._likely_wanted = likely_wanted
        readings = self._readings(dict.fromkeys(sources, ()), {})
        on_disk = self._vault.index.on_disk
        self._cache.forget(
            lambda name: name.startswith((_NOTE, _AGAIN, _TUNED)) and name.partition(":")[2] not in on_disk
        )
        return readings

    def read_for_held_cards(self, sought: Mapping[str, Sequence[HeldCard]]) -> list[Reading]:
        """`sought` has, for each note, the cards that are to be looked for in it."""
        return self._readings(sought, {})

    def read_tuned(self, tunings: Mapping[str, Tunings], sought: Mapping[str, Sequence[HeldCard]]) -> list[Reading]:
        """The tuned drills of each note. Some may be among the held cards that were `sought`."""
        return self._readings({source: sought.get(source, ()) for source in tunings}, tunings)

    def render(self, wanted: Mapping[str, Collection[CardText]]) -> Iterator[Reading]:
        """Renders these cards too, of notes that `read` has read. The bytes are those that it saw."""
        return self._read_anew([_Task(source, self._data[source], (), texts) for source, texts in wanted.items()])

    def _readings(self, sources: Mapping[str, Sequence[HeldCard]], tunings: Mapping[str, Tunings]) -> list[Reading]:
        readings: dict[str, Reading] = {}
        changed, cached = list[_Task](), list[tuple[_Task, str, bytes]]()
        for source, held in sources.items():
            try:
                data = self._data[source] = self._data.get(source) or read_bytes(self._vault.index.on_disk[source])
            except Refused as refusal:
                readings[source] = Reading(source, problems=(refusal.problem(source),), failed=True)
                continue
            task = _Task(source, data, held, self._likely_wanted.get(source, ()), tunings.get(source, ()))
            if self._cache.has(*(name_and_key := self._name_and_key(task))):
                cached.append((task, *name_and_key))
            else:
                changed.append(task)
        anew, outdated = self._read_anew(changed), list[_Task]()
        for task, name, key in cached:
            known = self._cache.get(name, key, Reading)
            if known and all(map(self._library.still_holds, known.lookups)):
                readings[task.source] = known
            else:
                outdated.append(task)

        def take(fresh: Iterator[Reading]) -> None:
            for reading in fresh:
                readings[reading.source] = reading
                self._progress("Reading notes", len(readings), len(sources))

        take(anew)
        take(self._read_anew(outdated))
        return [readings[source] for source in sources]

    def _read_anew(self, tasks: list[_Task]) -> Iterator[Reading]:
        """The standby begins at once, so the caller can do other work before it takes the results."""
        tasks.sort(key=lambda task: -len(task.data))  # so that no worker is left with a long note at the end
        seconds = sum(len(task.data) for task in tasks) / _BYTES_A_SECOND
        if self._standby and tasks and seconds < _SECONDS_FOR_THE_STANDBY:
            return map(self._kept, self._standby.start(self._job, tasks), tasks)
        return map(self._kept, spread(self._job, tasks, seconds, self._jobs, READER_MODULES), tasks)

    def _kept(self, encoded: bytes, task: _Task) -> Reading:
        reading = msgpack.decode(encoded, type=Reading)
        if not reading.failed:
            self._cache.put(*self._name_and_key(task), encoded)
        return reading

    def _name_and_key(self, task: _Task) -> tuple[str, bytes]:
        """Which cards are rendered is no part of the key, since that changes no card."""
        name = (_TUNED if task.tunings else "") + (_AGAIN if task.held else _NOTE) + task.source
        learners = self._library.digest_of_corrections(task.source), self._library.questions_on(task.source)
        return name, digest(self._settings, task.data, msgpack.encode((task.held, task.tunings, learners)))
