"""Reads a ledger back from one of our packages, or from an export made by Anki."""

import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import zstandard
from msgspec import Struct, convert, json

from drillbook.history.ledger.merge import latest_records
from drillbook.history.ledger.model import Entry, Ledger
from drillbook.history.ledger.text import entry_from
from drillbook.history.migrations import without_prompts
from drillbook.model.problems import DrillbookError
from drillbook.model.schema import (
    COLLECTION_ENTRY,
    FIELD_SEPARATOR,
    MANIFEST_ENTRY,
    SPARE_FIELDS,
    Choices,
    Decision,
    Origin,
    origin_in,
)

# Newest first: beside the real collection, Anki writes an older one that only says to upgrade.
_COLLECTIONS = ("collection.anki21b", "collection.anki21", COLLECTION_ENTRY)
_FAILURES = (zipfile.BadZipFile, zlib.error, sqlite3.Error, zstandard.ZstdError, ValueError, KeyError, TypeError)
_NOTES = """SELECT guid, notes.id / 1000, notes.mod, flds, group_concat(ord)
    FROM notes JOIN cards ON nid = notes.id GROUP BY notes.id ORDER BY notes.mod"""


class _Recoverable(Struct):
    """As much of a manifest, of any format, as a recovery reads."""

    format: int
    choices: Choices
    retired: dict[str, object]  # in format 1, whole entries in plain
    decisions: dict[str, Decision] = {}
    sealed: list[object] = []

    def retired_entries(self) -> list[Entry]:
        records = list(self.retired.values()) if self.format == 1 else self.sealed
        return list(map(entry_from, convert(records, list[list[object]])))


class _FoundNote(NamedTuple):
    origin: Origin
    entry: Entry


def read_ledger(path: Path, vault_name: str, root: str) -> Ledger:
    """The ledger that a package implies. Of several vaults, the one with this name or the root deck `root` is meant."""
    try:
        with zipfile.ZipFile(path) as archive:
            found = list(_notes(archive))
            has_manifest = MANIFEST_ENTRY in archive.namelist()
            manifest = json.decode(archive.read(MANIFEST_ENTRY), type=_Recoverable) if has_manifest else None
            retired = manifest.retired_entries() if manifest else []
    except OSError as error:
        raise DrillbookError(f"{path} could not be read ({error.strerror}).") from error
    except _FAILURES as error:
        raise DrillbookError(f"{path} is not an Anki package, or is damaged ({error}).") from error
    roots = {note.origin.root for note in found}
    if not roots:
        raise DrillbookError(f"{path} holds no cards from Drillbook. Export the deck as an .apkg, and name that.")
    if root:
        found = [note for note in found if note.origin.root == root]
    elif len(roots) > 1:
        found = [note for note in found if vault_name in (note.origin.vault, note.origin.root)]
    if not found:
        raise DrillbookError(f"{path} holds the decks {', '.join(sorted(roots))}. Say which is meant with --deck.")
    entries = {entry.guid: entry for entry in [*retired, *(note.entry for note in found)]}
    tuned = {note.entry.guid: note.origin.tuned for note in found if note.origin.tuned}
    corrections = latest_records(*(note.origin.corrections.items() for note in found if note.origin.corrections))
    questions = {note.entry.guid: note.origin.question for note in found if note.origin.question}
    if manifest:
        return Ledger(manifest.choices, {}, entries, manifest.decisions | tuned, corrections, questions)
    return Ledger(_choices_in([note.origin for note in reversed(found)]), {}, entries, tuned, corrections, questions)


def _choices_in(origins: list[Origin]) -> Choices:
    """The origins are the latest first."""
    root, vault = origins[0].root, origins[0].vault
    drills = next((origin.drills for origin in origins if origin.drills), None)
    return Choices(root, vault, *drills) if drills else Choices(root, vault)


def _notes(archive: zipfile.ZipFile) -> Iterator[_FoundNote]:
    name = next((name for name in _COLLECTIONS if name in archive.namelist()), COLLECTION_ENTRY)
    with tempfile.TemporaryDirectory() as folder:
        database = Path(folder, "collection")
        with archive.open(name) as packed, database.open("wb") as file:
            shutil.copyfileobj(
                zstandard.ZstdDecompressor().stream_reader(packed) if name.endswith("b") else packed, file
            )
        with closing(sqlite3.connect(database)) as connection:
            connection.create_collation(
                "unicase", lambda a, b: (a.casefold() > b.casefold()) - (a.casefold() < b.casefold())
            )
            for guid, added, mod, fields, ordinals in connection.execute(_NOTES):
                if origin := _origin(guid, fields.split(FIELD_SEPARATOR)):
                    yield _FoundNote(origin, _entry(guid, origin, added, mod, set(map(int, ordinals.split(",")))))


def _origin(guid: str, fields: list[str]) -> Origin | None:
    """The origin follows the id. The user may have added fields, so they are not counted from either end."""
    if len(fields) <= len(SPARE_FIELDS) or guid not in fields[:-1]:
        return None
    return origin_in(fields[fields.index(guid) + 1])


def _entry(guid: str, origin: Origin, added: int, mod: int, ordinals_in_anki: set[int]) -> Entry:
    if not guid.isalnum():
        raise ValueError(f"{guid} is none of our ids")
    card, sent = origin.card, min(mod, origin.mod)  # a tag or an edit made in Anki raises the note's own `mod`
    return Entry(
        guid,
        card.kind,
        card.source,
        card.heading,
        without_prompts(card.kind, card.front) if origin.format == 1 else card.front,
        card.back,
        card.key,
        deck=origin.deck,
        ordinals=card.ordinals,
        dropped=tuple(sorted(ordinals_in_anki - {*card.ordinals})),
        siblings=card.deletions,
        digest=origin.hash,
        mod=mod,
        born=min(added, sent),  # of two notes with one text, as after a join, the first has the history
        touched=sent,
        refreshed=origin.refreshed,
        position=origin.position,
    )
