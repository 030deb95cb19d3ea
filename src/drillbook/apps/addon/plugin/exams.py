"""The learner's exams. They are kept in the collection's settings, so that they sync.

A sync replaces all those settings with the other side's, if that side changed later. So they are copied to a file
before each sync, and merged back after it. Of two versions of an exam the later wins, and a deleted exam leaves a stub.
"""

from __future__ import annotations

import json
import time
import uuid
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from datetime import date as Day  # in `Exam`, whose field has the name of that class
from pathlib import Path
from typing import NamedTuple

from anki.collection import Collection

from .schema import DAY, Origin, from_json, to_json
from .stored_files import StoredFile, UnreadableFile

MOST_DAYS_AHEAD, MOST_MINUTES = 730, 720
_KEY, _COPY = "drillbookExams", "drillbook-exams.json"


class Topic(NamedTuple):
    """A folder or a note that an exam is on."""

    root: str  # its vault's root deck
    path: str = ""  # in the vault; empty for all of it

    def holds(self, root: str, source: str) -> bool:
        return root == self.root and (self.path in ("", source) or source.startswith(f"{self.path}/"))


@dataclass(frozen=True)
class Exam:
    """An exam, as it is stored. Dates are written as 2030-06-21."""

    name: str = ""
    date: str = ""  # empty once it is deleted
    topics: tuple[Topic, ...] = ()
    minutes: int = 0  # on each day, for this exam's cards
    weekdays_off: tuple[int, ...] = ()  # Monday is 0
    dates_off: tuple[str, ...] = ()
    top_level: int = 0  # drills of a higher level are left out; 0 leaves none out
    since: str = ""  # the day on which it was first saved
    id: str = field(default_factory=lambda: uuid.uuid4().hex[:12])
    touched: int = 0  # in milliseconds

    def covers(self, origin: Origin) -> bool:
        """Whether the card with this origin comes from one of the exam's notes."""
        return any(topic.holds(origin.root, origin.card.source) for topic in self.topics)

    def days_left(self, today: Day) -> int:
        return (date.fromisoformat(self.date) - today).days

    def is_off(self, day: Day) -> bool:
        return day.weekday() in self.weekdays_off or day.isoformat() in self.dates_off


def today_in(col: Collection) -> date:
    """Anki's day, which by default lasts until four in the morning."""
    return date.fromtimestamp(col.sched.day_cutoff - DAY + 3600)  # an hour in, as the clocks may have changed


def load_exams(col: Collection) -> list[Exam]:
    """All exams, past ones too, the earliest first."""
    exams = (exam for exam in map(_exam_in, _records(col).values()) if exam)
    return sorted(exams, key=lambda exam: (exam.date, exam.id))


def coming_exams(col: Collection) -> list[Exam]:
    """Those of today and later."""
    return [exam for exam in load_exams(col) if exam.days_left(today_in(col)) >= 0]


def has_had_exams(col: Collection) -> bool:
    return bool(_records(col))


def store_exams(col: Collection, exams: Iterable[Exam]) -> None:
    """Adds or replaces these. `exam_plans.save_exam` also plans them."""
    records = _records(col)
    for exam in exams:
        touched = max(int(time.time() * 1000), _touched(records.get(exam.id, "")) + 1)
        since = exam.since or today_in(col).isoformat()
        records[exam.id] = to_json(replace(exam, since=since, touched=touched)).decode()
    col.set_config(_KEY, records, undoable=True)


def copy_before_sync(col: Collection) -> None:
    """A copy that is still there is from a sync that never ended, and is merged first."""
    merge_after_sync(col)
    if records := _records(col):
        with suppress(UnreadableFile, OSError):
            _copy(col).write(records)


def merge_after_sync(col: Collection) -> bool:
    """Puts back what the sync erased. Returns whether there was any."""
    copy, records = _copy(col), _records(col)
    try:
        lost = {key: text for key, text in copy.read().items() if _touched(text) > _touched(records.get(key, ""))}
    except UnreadableFile as error:
        error.set_aside()
        return False
    if lost:
        col.set_config(_KEY, {**records, **lost})
    copy.path.unlink(missing_ok=True)
    return bool(lost)


def _copy(col: Collection) -> StoredFile[dict[str, str]]:
    return StoredFile(Path(col.path).with_name(_COPY), dict[str, str])


def _records(col: Collection) -> dict[str, str]:
    """Each exam's JSON, by id. It stays text, so that what a later version adds is passed on whole."""
    with suppress(TypeError):
        return from_json(dict[str, str], col.get_config(_KEY, {}))
    return {}


def _touched(record: str) -> int:
    with suppress(ValueError, TypeError, KeyError):
        return int(json.loads(record)["touched"])
    return -1


def _exam_in(record: str) -> Exam | None:
    """None for one that is deleted or cannot be read."""
    with suppress(ValueError, TypeError):
        exam = from_json(Exam, json.loads(record))
        latest = date.today() + timedelta(MOST_DAYS_AHEAD + 1)
        if (
            all(map(date.fromisoformat, (exam.since, *exam.dates_off)))
            and date.fromisoformat(exam.date) <= latest
            and exam.minutes > 0
        ):
            return exam
    return None
