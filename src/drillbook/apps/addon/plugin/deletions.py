"""Tells a note that the user deleted from one that never arrived.

Of a deleted note Anki keeps only the id, and only until a full sync. So there are two records, and either is enough.

The one in the collection's settings reaches other computers. It holds the deleted guids, and names the lists, kept on
this computer, of the notes that were there after each update. After an undo or a restored backup it names an earlier
list, so what vanished that way is not taken for deleted.

A phone's sync may erase that record. The other is on this computer, and has the id of each note.
"""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TypedDict

from anki.collection import Collection
from anki.consts import REM_NOTE

from .holdings import note_ids, rows
from .schema import short_hash
from .stored_files import SeenNotes, StoredFile

_KEY = "drillbook"
_LISTS_KEPT = 10


class _SharedRecord(TypedDict):
    deleted: list[str]  # guids
    lists: list[str]  # the newest first


def _own_file(col: Collection, folder: Path) -> StoredFile[SeenNotes]:
    return StoredFile(folder / "records" / f"{short_hash(col.path)}.json", SeenNotes)


def _deleted_since(col: Collection, seen: SeenNotes) -> set[str]:
    graves = {note for (note,) in rows(col, "SELECT oid FROM graves WHERE type = ?", REM_NOTE)}
    return {*seen.deleted, *(guid for guid, note in seen.ids.items() if note in graves)}


def notice_arrivals(col: Collection, folder: Path) -> None:
    """Records the notes that an import or a sync has brought, since they may be deleted before the next update."""
    file, ids = _own_file(col, folder), note_ids(col)
    seen = file.read()
    if (now := SeenNotes(sorted(_deleted_since(col, seen) - ids.keys()), ids)) != seen:
        file.write(now)


class Deletions:
    """The `guids` of our notes that the user has deleted. Those that are `present` in Anki do not count."""

    def __init__(self, col: Collection, folder: Path, present: Iterable[str]) -> None:
        self._col, self._own_file, self._lists = col, _own_file(col, folder), folder / "seen"
        self._present = set(present)
        self._shared: _SharedRecord = col.get_config(_KEY, _SharedRecord(deleted=[], lists=[]))
        self._own = self._own_file.read()
        self.guids = {*self._shared["deleted"], *self._last_seen(), *_deleted_since(col, self._own)} - self._present

    def _list(self, name: str) -> StoredFile[list[str]]:
        return StoredFile(self._lists / f"{name}.json", list[str])

    def _last_seen(self) -> list[str]:
        """The newest list may have been made on another computer."""
        return next(filter(None, (self._list(name).read() for name in self._shared["lists"])), [])

    def is_recorded(self) -> bool:
        """Whether both records are up to date."""
        return (self._shared, self._own) == (self._shared_record(self._present), self._own_record(self._present))

    def record(self, arrived: Iterable[str]) -> None:
        """Brings both records up to date, after an update that imported the guids `arrived`."""
        present = {*self._present, *arrived}
        shared = self._shared_record(present)
        self._list(shared["lists"][0]).write(sorted(present))
        self._own_file.write(self._own_record(present))
        self._col.set_config(_KEY, shared, undoable=True)
        for old in sorted(self._lists.glob("*.json"), key=lambda path: -path.stat().st_mtime)[3 * _LISTS_KEPT :]:
            old.unlink()

    def _shared_record(self, present: set[str]) -> _SharedRecord:
        lists = dict.fromkeys([short_hash(" ".join(sorted(present))), *self._shared["lists"]])
        return _SharedRecord(deleted=sorted(self.guids - present), lists=list(lists)[:_LISTS_KEPT])

    def _own_record(self, present: set[str]) -> SeenNotes:
        return SeenNotes(sorted(self.guids - present), note_ids(self._col))
