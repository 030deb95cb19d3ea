"""Tells a note that the user deleted from one that never arrived.

Of a deleted note Anki keeps only the id, and only until a full sync. So there are two records, and either is enough.

The one in the collection's settings reaches other computers. It holds the deleted guids, and names the lists, kept on
this computer, of the notes that were there after each update. After an undo or a restored backup it names an earlier
list, so what vanished that way is not taken for deleted.

A phone's sync may erase that record. The other is on this computer, and has the id of each note.
"""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from anki.collection import Collection
from anki.consts import REM_NOTE

from .holdings import note_ids, rows
from .stored_files import reading, write_json

_KEY = "drillbook"
_LISTS_KEPT = 10


def _short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


class _OwnRecord(NamedTuple):
    deleted: list[str]  # guids
    ids: dict[str, int]  # of the notes that were there, by guid


def _own_path(col: Collection, folder: Path) -> Path:
    return folder / "records" / f"{_short_hash(col.path)}.json"


def _read_own(col: Collection, folder: Path) -> _OwnRecord:
    with reading(_own_path(col, folder), {"deleted": [], "ids": {}}) as record:
        return _OwnRecord(list(record["deleted"]), dict(record["ids"]))


def _deleted_by(col: Collection, own: _OwnRecord) -> set[str]:
    graves = {note for (note,) in rows(col, "SELECT oid FROM graves WHERE type = ?", REM_NOTE)}
    return {*own.deleted, *(guid for guid, note in own.ids.items() if note in graves)}


def notice_arrivals(col: Collection, folder: Path) -> None:
    """Records the notes that an import or a sync has brought, since they may be deleted before the next update."""
    own, ids = _read_own(col, folder), note_ids(col)
    if (now := _OwnRecord(sorted(_deleted_by(col, own) - ids.keys()), ids)) != own:
        write_json(_own_path(col, folder), now._asdict())


class Deletions:
    def __init__(self, col: Collection, folder: Path, present: Iterable[str]) -> None:
        self._col, self._folder, self._lists, self._present = col, folder, folder / "seen", set(present)
        self._shared: dict[str, list[str]] = col.get_config(_KEY, {"deleted": [], "lists": []})
        self._own = _read_own(col, folder)
        self.guids = {*self._shared["deleted"], *self._last_seen(), *_deleted_by(col, self._own)} - self._present

    def _last_seen(self) -> set[str]:
        """The newest list may have been made on another computer."""
        for name in self._shared["lists"]:
            with reading(self._lists / f"{name}.json", []) as guids:
                if guids:
                    return set(guids)
        return set()

    def is_recorded(self) -> bool:
        return (self._shared, self._own) == (self._shared_record(self._present), self._own_record(self._present))

    def record(self, arrived: Iterable[str]) -> None:
        present = {*self._present, *arrived}
        shared = self._shared_record(present)
        write_json(self._lists / f"{shared['lists'][0]}.json", sorted(present))
        write_json(_own_path(self._col, self._folder), self._own_record(present)._asdict())
        self._col.set_config(_KEY, shared, undoable=True)
        for old in sorted(self._lists.glob("*.json"), key=lambda path: -path.stat().st_mtime)[3 * _LISTS_KEPT :]:
            old.unlink()

    def _shared_record(self, present: set[str]) -> dict[str, list[str]]:
        lists = dict.fromkeys([_short_hash(" ".join(sorted(present))), *self._shared["lists"]])
        return {"deleted": sorted(self.guids - present), "lists": list(lists)[:_LISTS_KEPT]}

    def _own_record(self, present: set[str]) -> _OwnRecord:
        return _OwnRecord(sorted(self.guids - present), note_ids(self._col))
