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
from typing import NamedTuple

from anki.models import NotetypeDict

from .runner import Failed
from .schema import (
    COLLECTION_CREATED,
    COLLECTION_ENTRY,
    FIELD_SEPARATOR,
    MANIFEST_ENTRY,
    MANIFEST_FORMAT,
    MEDIA_ENTRY,
    ORIGIN_FIELD,
    Manifest,
    Origin,
    from_json,
    origin_in,
)

_SCHEDULES = """SELECT guid, ord, due, ivl, factor, reps, lapses, cards.data
    FROM cards JOIN notes ON notes.id = nid WHERE type = 2"""


class Incoming(NamedTuple):
    """An Anki note in a package."""

    note_type: NotetypeDict
    mod: int
    tags: list[str]
    fields: str

    @property
    def names(self) -> list[str]:
        """The names of its fields, as we gave them."""
        return [field["name"] for field in self.note_type["flds"]]

    @property
    def values(self) -> list[str]:
        """The texts of its fields."""
        return self.fields.split(FIELD_SEPARATOR)

    @property
    def origin(self) -> Origin:
        origin = origin_in(self.values[self.names.index(ORIGIN_FIELD)])
        assert origin, "a build writes one into every note"
        return origin

    def names_in(self, users_type: NotetypeDict) -> list[str]:
        """What each of our fields is called in the user's note type, where it may have been renamed or moved."""
        by_id = {field.get("id"): field["name"] for field in users_type["flds"]}
        return [by_id.get(field["id"], field["name"]) for field in self.note_type["flds"]]

    def by_name(self, users_type: NotetypeDict) -> dict[str, str]:
        """Our values, by the names of their fields in the user's note type."""
        return dict(zip(self.names_in(users_type), self.values))


class PluginSchedule(NamedTuple):
    """A card's progress in the Spaced Repetition plugin. `stability` is 0 unless it came from FSRS."""

    due: date
    interval: int
    factor: int
    reps: int
    lapses: int
    stability: float
    difficulty: float
    last_review: int


class Package:
    """A built .apkg. Its manifest covers the whole vault; `notes` lacks those of a file that could not be read."""

    def __init__(self, path: Path, scratch: Path | None = None) -> None:
        """It is unpacked into the folder `scratch`, or beside itself."""
        self.path, self._database = path, (scratch or path.parent) / f"{path.stem}.anki2"
        with zipfile.ZipFile(path) as archive:
            manifest = json.loads(archive.read(MANIFEST_ENTRY))
            if manifest["format"] != MANIFEST_FORMAT:
                raise Failed("Drillbook was replaced by another version while it ran. Update again.")
            self.manifest = from_json(Manifest, manifest)
            self._media: dict[str, str] = json.loads(archive.read(MEDIA_ENTRY))
            self._database.write_bytes(archive.read(COLLECTION_ENTRY))
        self.choices, self.live = self.manifest.choices, self.manifest.live
        with closing(sqlite3.connect(self._database)) as database:
            self.note_types: dict[str, NotetypeDict] = json.loads(
                database.execute("SELECT models FROM col").fetchone()[0]
            )
            self.notes = {
                guid: Incoming(self.note_types[str(note_type)], mod, tags.split(), fields)
                for guid, note_type, mod, tags, fields in database.execute(
                    "SELECT guid, mid, mod, tags, flds FROM notes"
                )
            }
            self.schedules = {(guid, ordinal): _schedule(*row) for guid, ordinal, *row in database.execute(_SCHEDULES)}

    def knows(self, guid: str) -> bool:
        """Whether the vault's ledger has this Anki note, in the deck or retired."""
        return guid in self.live or guid in self.manifest.retired

    def media_of(self, guids: Collection[str]) -> Iterator[tuple[str, str]]:
        """The files that these notes use: each one's name in the archive, and its own."""
        text = "".join(self.notes[guid].fields for guid in guids) if self._media else ""
        return ((entry, name) for entry, name in self._media.items() if name in text)

    def read(self, entry: str) -> bytes:
        """The bytes of one entry of the archive."""
        with zipfile.ZipFile(self.path) as archive:
            return archive.read(entry)

    def only(self, guids: Collection[str], users_types: dict[str, NotetypeDict]) -> Path:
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
                    fields = FIELD_SEPARATOR.join(values.get(field["name"], "") for field in users_type["flds"])
                    database.execute("UPDATE notes SET flds = ? WHERE guid = ?", (fields, guid))
            database.execute("UPDATE col SET models = ?", (json.dumps({**self.note_types, **users_types}),))
            database.commit()
        part, media = self._database.with_suffix(".part.apkg"), list(self.media_of(guids))
        with zipfile.ZipFile(self.path) as whole, zipfile.ZipFile(part, "w") as archive:
            archive.write(self._database, COLLECTION_ENTRY)
            archive.writestr(MEDIA_ENTRY, json.dumps({str(index): name for index, (_, name) in enumerate(media)}))
            for index, (entry, _) in enumerate(media):
                with whole.open(entry) as source, archive.open(str(index), "w") as target:
                    shutil.copyfileobj(source, target)
        return part


def _schedule(due: int, interval: int, factor: int, reps: int, lapses: int, data: str) -> PluginSchedule:
    memory = json.loads(data or "{}")  # with Anki's own keys
    fsrs = memory.get("s", 0), memory.get("d", 0), memory.get("lrt", 0)
    return PluginSchedule(COLLECTION_CREATED + timedelta(due), interval, factor, reps, lapses, *fsrs)
