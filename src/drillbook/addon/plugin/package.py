"""Reads a package that Drillbook built, and cuts it down to the notes that are to be imported."""

from __future__ import annotations

import json
import shutil
import sqlite3
import zipfile
from collections.abc import Collection, Iterator
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path
from typing import Any, NamedTuple

from .runner import Failed

_FORMAT = 1
_COLLECTION = "collection.anki2"
_CREATED = date(2014, 9, 19)
_SCHEDULES = """SELECT guid, ord, due, ivl, factor, reps, lapses, cards.data
    FROM cards JOIN notes ON notes.id = nid WHERE type = 2"""


class Incoming(NamedTuple):
    note_type: dict[str, Any]
    mod: int
    tags: list[str]
    fields: str

    def by_name(self) -> dict[str, str]:
        names = [field["name"] for field in self.note_type["flds"]]
        return dict(zip(names, self.fields.split("\x1f")))


class Schedule(NamedTuple):
    due: date
    interval: int
    factor: int
    reps: int
    lapses: int
    memory: dict[str, Any]


class Package:
    """`live` and `retired` cover the whole vault; `notes` lacks those of a note that could not be read."""

    def __init__(self, path: Path) -> None:
        self.path, self._database = path, path.with_suffix(".anki2")
        with zipfile.ZipFile(path) as archive:
            manifest = json.loads(archive.read("drillbook.json"))
            if manifest["format"] > _FORMAT:
                raise Failed("This Drillbook is newer than its add-on. Run `drillbook addon` and install that.")
            self._media: dict[str, str] = json.loads(archive.read("media"))
            self._database.write_bytes(archive.read(_COLLECTION))
        self.root: str = manifest["choices"]["root"]
        self.vault: str = manifest["choices"]["vault"]
        self.live: dict[str, dict[str, Any]] = manifest["live"]
        self.retired = set(manifest["retired"])
        with closing(sqlite3.connect(self._database)) as database:
            self.note_types = json.loads(database.execute("SELECT models FROM col").fetchone()[0])
            self.notes = {
                guid: Incoming(self.note_types[str(note_type)], mod, tags.split(), fields)
                for guid, note_type, mod, tags, fields in database.execute(
                    "SELECT guid, mid, mod, tags, flds FROM notes"
                )
            }
            self.schedules = {
                (guid, ordinal): Schedule(
                    _CREATED + timedelta(due), days, factor, reps, lapses, json.loads(data or "{}")
                )
                for guid, ordinal, due, days, factor, reps, lapses, data in database.execute(_SCHEDULES)
            }

    def knows(self, guid: str) -> bool:
        return guid in self.live or guid in self.retired

    def media_of(self, guids: Collection[str]) -> Iterator[tuple[str, str]]:
        """Each file's name in the archive, and its own."""
        text = "".join(self.notes[guid].fields for guid in guids) if self._media else ""
        return ((entry, name) for entry, name in self._media.items() if name in text)

    def read(self, entry: str) -> bytes:
        with zipfile.ZipFile(self.path) as archive:
            return archive.read(entry)

    def only(self, guids: Collection[str]) -> Path:
        """A package of these notes alone."""
        if len(guids) == len(self.notes):
            return self.path
        with closing(sqlite3.connect(self._database)) as database:
            database.create_function("wanted", 1, set(guids).__contains__)
            database.executescript(
                "DELETE FROM notes WHERE NOT wanted(guid); DELETE FROM cards WHERE nid NOT IN (SELECT id FROM notes);"
            )
        part, media = self.path.with_suffix(".part.apkg"), list(self.media_of(guids))
        with zipfile.ZipFile(self.path) as whole, zipfile.ZipFile(part, "w") as archive:
            archive.write(self._database, _COLLECTION)
            archive.writestr("media", json.dumps({str(index): name for index, (_, name) in enumerate(media)}))
            for index, (entry, _) in enumerate(media):
                with whole.open(entry) as source, archive.open(str(index), "w") as target:
                    shutil.copyfileobj(source, target)
        return part
