"""Has the command write a mock exam that leans on weak spots, and keeps the latest papers on this computer."""

from __future__ import annotations

import posixpath
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from anki.cards import CardId
from anki.collection import Collection

from . import runner
from .exams import Exam, Topic, coming_exams
from .fixes import manifest_of
from .holdings import CardInAnki, held_notes
from .locks import is_waiting
from .runner import ExamQuestion, Failed
from .schema import Origin, short_hash, to_json
from .settings import AddonSettings
from .stored_files import StoredFile
from .weak_spots import Standing, weak_spots

KEPT = 20  # papers
USUAL_MINUTES, MOST_MINUTES = 60, 600
_BY_STANDING = {Standing.FORGOTTEN: 8.0, Standing.LEARNING: 1.5, Standing.MASTERED: 0.5, Standing.WAITING: 0.5}
_BY_FAILURES = 6  # a card of a note that is always failed weighs so many times more
_LEVEL_TAG = "drillbook::level::"

Weights = dict[str, dict[str, float]]  # by guid, then by ordinal


class Subject(NamedTuple):
    """What a paper may be on."""

    name: str
    topics: tuple[Topic, ...]
    group: str = "Exams"
    top_level: int = 0  # as in an exam

    @staticmethod
    def of(exam: Exam) -> Subject:
        return Subject(exam.name, exam.topics, top_level=exam.top_level)

    def covers(self, origin: Origin) -> bool:
        levels = (int(tag[-1]) for tag in origin.tags if tag[:-1] == _LEVEL_TAG and tag[-1].isdecimal())
        is_too_hard = self.top_level and any(level > self.top_level for level in levels)
        return not is_too_hard and any(topic.holds(origin.root, origin.card.source) for topic in self.topics)


@dataclass
class Paper:
    """A paper that was written. Its two files are named by its `id`."""

    id: str
    name: str
    day: str
    questions: list[ExamQuestion]


def may_be_asked(card: CardInAnki) -> bool:
    """A card that only waits may. One that the user suspended, or that has left the deck, may not."""
    return not card.is_retired and (not card.suspended or is_waiting(card))


def subjects(col: Collection) -> list[Subject]:
    """The coming exams, and then each vault, folder and note that has a card to ask."""
    origins = (note.origin for note in held_notes(col).values() if any(map(may_be_asked, note.cards)))
    notes = sorted({Topic(origin.root, origin.card.source) for origin in origins if origin})
    roots = sorted({note.root for note in notes})
    folders = {Topic(root, path[:at]) for root, path in notes for at, sign in enumerate(path) if sign == "/"}

    def named(topic: Topic, path: str, group: str) -> Subject:
        return Subject(f"{topic.root}/{path}" if roots[1:] else path, (topic,), group)

    return [
        *map(Subject.of, coming_exams(col)),
        *(Subject(root, (Topic(root),), "Vaults") for root in roots),
        *(named(folder, folder.path, "Folders") for folder in sorted(folders)),
        *(named(note, posixpath.splitext(note.path)[0], "Notes") for note in notes if note.path),
    ]


def weights_of(col: Collection, subject: Subject) -> Weights:
    """The cards that a paper may ask. One weighs more if it was forgotten, or its note or its kind is often failed."""
    spots = weak_spots(col)
    known: dict[CardId, float] = {}
    for area in (*spots.notes, *spots.kinds):
        _, failed = area.weakness
        for card, standing in area.cards.items():
            known[card] = max(known.get(card, 0), _BY_STANDING.get(standing, 1) * (1 + _BY_FAILURES * failed))
    return {
        guid: {str(card.ordinal): known.get(card.id, 1) for card in note.cards if may_be_asked(card)}
        for guid, note in held_notes(col).items()
        if note.origin and subject.covers(note.origin) and any(map(may_be_asked, note.cards))
    }


class Papers:
    """The papers of one profile."""

    def __init__(self, settings: AddonSettings, profile: str) -> None:
        self._settings, self._folder = settings, settings.folder / "mock-exams" / short_hash(ascii(profile))[:12]
        self._list = StoredFile(self._folder / "papers.json", list[Paper])

    def latest_first(self) -> list[Paper]:
        return self._list.read()

    def file_of(self, paper: Paper, solutions: bool = False) -> Path:
        return self._folder / Path(f"{paper.id}{'-solutions' if solutions else ''}.html").name

    def write(self, subject: Subject, minutes: int, weights: Weights, day: str) -> Paper:
        """Runs the command, and so is for a background thread. Raises Failed."""
        settings, earlier = self._settings, self.latest_first()
        if not weights:
            raise Failed("These notes have no cards in Anki, apart from any that you have suspended.")
        roots = {topic.root for topic in subject.topics}
        built = ((vault, manifest_of(settings.package_of(vault))) for vault in settings.vaults)
        vaults = [vault for vault, manifest in built if manifest and manifest.choices.root in roots]
        if not vaults:
            raise Failed("This computer has not built these notes' vault. Use Update Now, or add it under Vaults.")
        paper, file = Paper(uuid.uuid4().hex[:12], subject.name, day, []), self._folder / "weights.json"
        self._folder.mkdir(parents=True, exist_ok=True)
        file.write_bytes(to_json(weights))
        flags = [
            f"--minutes={minutes}",
            f"--title={paper.name}",
            f"--weights={file}",
            f"--output={self.file_of(paper)}",
        ]
        try:
            paper.questions = runner.exam(settings.command, vaults, flags)
        finally:
            file.unlink()
        self._keep([paper, *earlier])
        return paper

    def _keep(self, papers: Sequence[Paper]) -> None:
        self._list.write(list(papers[:KEPT]))
        for old in papers[KEPT:]:
            self.file_of(old).unlink(missing_ok=True)
            self.file_of(old, solutions=True).unlink(missing_ok=True)
