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

from .holdings import ORIGIN, SentCard, decoded
from .runner import Failed

_FORMAT = 2
_COLLECTION = "collection.anki2"
_CREATED = date(2014, 9, 19)
_SCHEDULES = """SELECT guid, ord, due, ivl, factor, reps, lapses, cards.data
    FROM cards JOIN notes ON notes.id = nid WHERE type = 2"""


class Incoming(NamedTuple):
    note_type: dict[str, Any]
    mod: int
    tags: list[str]
    fields: str

    @property
    def names(self) -> list[str]:
        return [field["name"] for field in self.note_type["flds"]]

    @property
    def values(self) -> list[str]:
        return self.fields.split("\x1f")

    @property
    def origin(self) -> dict[str, Any]:
        return decoded(self.values[self.names.index(ORIGIN)])

    @property
    def card(self) -> SentCard:
        return SentCard(*self.origin["card"])

    def names_in(self, users_type: dict[str, Any]) -> list[str]:
        """What each of our fields is called in the user's note type, where it may have been renamed or moved."""
        by_id = {field.get("id"): field["name"] for field in users_type["flds"]}
        return [by_id.get(field["id"], field["name"]) for field in self.note_type["flds"]]

    def by_name(self, users_type: dict[str, Any]) -> dict[str, str]:
        return dict(zip(self.names_in(users_type), self.values))


class Schedule(NamedTuple):
    due: date
    interval: int
    factor: int
    reps: int
    lapses: int
    memory: dict[str, Any]


class Package:
    """`live` and `retired` cover the whole vault; `notes` lacks those of a note that could not be read."""

    def __init__(self, path: Path, scratch: Path | None = None) -> None:
        """It is unpacked into the folder `scratch`, or beside itself."""
        self.path, self._database = path, (scratch or path.parent) / f"{path.stem}.anki2"
        with zipfile.ZipFile(path) as archive:
            manifest = json.loads(archive.read("drillbook.json"))
            if manifest["format"] != _FORMAT:
                raise Failed("Drillbook was replaced by another version while it ran. Update again.")
            self._media: dict[str, str] = json.loads(archive.read("media"))
            self._database.write_bytes(archive.read(_COLLECTION))
        self.root: str = manifest["choices"]["root"]
        self.vault: str = manifest["choices"]["vault"]
        self.live: dict[str, dict[str, Any]] = manifest["live"]
        self.folder: str = manifest["choices"]["folder"]
        self.retired: dict[str, int] = manifest["retired"]  # the `mod` of each
        # For a guid and an ordinal, the card that it continues.
        self.inherits: dict[tuple[str, int], tuple[str, int]] = {
            (guid, ordinal): (giver, givers_ordinal)
            for guid, inherited in manifest["inherits"].items()
            for ordinal, giver, givers_ordinal in inherited
        }
        self.other_plugins: dict[str, list[int]] = manifest["other_plugins"]  # ids of their notes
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

    def only(self, guids: Collection[str], users_types: dict[str, dict[str, Any]]) -> Path:
        """A package of these notes alone. Anki would copy a note type that differs from the user's, so none does."""
        if len(guids) == len(self.notes) and not users_types:
            return self.path
        with closing(sqlite3.connect(self._database)) as database:
            database.create_function("wanted", 1, set(guids).__contains__)
            database.executescript(
                "DELETE FROM notes WHERE NOT wanted(guid); DELETE FROM cards WHERE nid NOT IN (SELECT id FROM notes);"
            )
            for guid in guids:
                if users_type := users_types.get(str(self.notes[guid].note_type["id"])):
                    values = self.notes[guid].by_name(users_type)
                    fields = "\x1f".join(values.get(field["name"], "") for field in users_type["flds"])
                    database.execute("UPDATE notes SET flds = ? WHERE guid = ?", (fields, guid))
            database.execute("UPDATE col SET models = ?", (json.dumps({**self.note_types, **users_types}),))
            database.commit()
        part, media = self._database.with_suffix(".part.apkg"), list(self.media_of(guids))
        with zipfile.ZipFile(self.path) as whole, zipfile.ZipFile(part, "w") as archive:
            archive.write(self._database, _COLLECTION)
            archive.writestr("media", json.dumps({str(index): name for index, (_, name) in enumerate(media)}))
            for index, (entry, _) in enumerate(media):
                with whole.open(entry) as source, archive.open(str(index), "w") as target:
                    shutil.copyfileobj(source, target)
        return part
