"""Reads a ledger back from one of our packages, or from an export made by Anki."""

import base64
import json
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import zstandard
from msgspec import convert

from drillbook.deck.apkg.manifest import MANIFEST
from drillbook.deck.apkg.note_types import SPARE_FIELDS
from drillbook.history.model import Choices, Decision, Entry, Ledger
from drillbook.history.text import entry_from
from drillbook.model.problems import DrillbookError

# Newest first: beside the real collection, Anki writes an older one that only says to upgrade.
_COLLECTIONS = ("collection.anki21b", "collection.anki21", "collection.anki2")
_FAILURES = (zipfile.BadZipFile, zlib.error, sqlite3.Error, zstandard.ZstdError, ValueError, KeyError, TypeError)
_NOTES = """SELECT guid, notes.id / 1000, notes.mod, flds, group_concat(ord)
    FROM notes JOIN cards ON nid = notes.id GROUP BY notes.id ORDER BY notes.mod"""


def read_ledger(path: Path, vault_name: str, root: str) -> Ledger:
    """An export may hold several vaults; then the one with this name, or with the root deck `root`, is meant."""
    try:
        with zipfile.ZipFile(path) as archive:
            found = list(_notes(archive))
            state = json.loads(archive.read(MANIFEST)) if MANIFEST in archive.namelist() else None
            retired = list(map(entry_from, _retired_records(state))) if state else []
            decisions = convert(state.get("decisions", {}), dict[str, Decision]) if state else {}
    except OSError as error:
        raise DrillbookError(f"{path} could not be read ({error.strerror}).") from error
    except _FAILURES as error:
        raise DrillbookError(f"{path} is not an Anki package, or is damaged ({error}).") from error
    roots = Counter(origin["root"] for origin, _ in found)
    if not roots:
        raise DrillbookError(f"{path} holds no cards from Drillbook. Export the deck as an .apkg, and name that.")
    if root or len(roots) > 1:
        found = [
            (o, entry) for o, entry in found if (o["root"] == root if root else vault_name in (o["vault"], o["root"]))
        ]
        if not found:
            raise DrillbookError(f"{path} holds the decks {', '.join(sorted(roots))}. Say which is meant with --deck.")
    latest = found[-1][0]
    drills, seed = next((origin["drills"] for origin, _ in reversed(found) if "drills" in origin), ("auto", 0))
    choices = Choices(**state["choices"]) if state else Choices(latest["root"], latest["vault"], drills, seed)
    entries = {entry.guid: entry for entry in [*retired, *(entry for _, entry in found)]}
    return Ledger(choices, {}, entries, decisions)


def _retired_records(state: dict[str, Any]) -> Iterable[list[object]]:
    """A manifest of format 1 holds them in plain."""
    records: Iterable[list[object]] = state["retired"].values() if state["format"] == 1 else state["sealed"]
    return records


def _notes(archive: zipfile.ZipFile) -> Iterator[tuple[dict[str, Any], Entry]]:
    name = next((name for name in _COLLECTIONS if name in archive.namelist()), _COLLECTIONS[-1])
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
            # Of two notes with one text, as after a join, the one that was added first has the history.
            for guid, added, mod, fields, held in connection.execute(_NOTES):
                if (origin := _origin(guid, fields.split("\x1f"))) is not None:
                    *text, ordinals, siblings = origin["card"]
                    cards = [origin["deck"], ordinals, sorted({*map(int, held.split(","))} - {*ordinals}), siblings]
                    sent = min(mod, origin.get("mod", mod))  # a tag or an edit made in Anki raises the note's own
                    record = [guid, *text, *cards, origin["hash"], mod, min(added, sent), sent, False, []]
                    if origin.get("format", 1) > 1:
                        record += ["", [], origin.get("refreshed", 0), 0, origin.get("position", 0)]
                    yield origin, entry_from(record)


def _origin(guid: str, fields: list[str]) -> dict[str, Any] | None:
    """The origin follows the id. The user may have added fields, so they are not counted from either end."""
    if len(fields) <= len(SPARE_FIELDS) or guid not in fields[:-1]:
        return None
    try:
        origin = json.loads(base64.b64decode(fields[fields.index(guid) + 1]))
    except ValueError:
        return None
    return origin if isinstance(origin, dict) and "card" in origin else None
