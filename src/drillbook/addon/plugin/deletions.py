"""Tells a note that the user deleted from one that never arrived.

Anki keeps no trace of a deleted note, so a file on this computer lists the notes that were there after each update.
The collection names the list that holds. After an undo or a restored backup it names an earlier one, and what
vanished that way is not taken for deleted.
"""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from pathlib import Path

from anki.collection import Collection

from .settings import read_json, write_json

_KEY = "drillbook"
_LISTS_KEPT = 10


class Deletions:
    def __init__(self, col: Collection, folder: Path, present: Iterable[str]) -> None:
        self._folder = folder / "seen"
        self._stored = col.get_config(_KEY, {"deleted": [], "lists": []})
        # The newest list may have been made on another computer.
        lists = (read_json(self._folder / f"{name}.json") for name in self._stored["lists"])
        seen: Iterable[str] = next(filter(None, lists), [])
        self._present = set(present)
        self.guids: set[str] = {*self._stored["deleted"], *seen} - self._present

    def is_recorded(self) -> bool:
        return bool(self._stored == self._record(self._present) and self._list(self._present).exists())

    def record(self, col: Collection, arrived: Iterable[str]) -> None:
        present = {*self._present, *arrived}
        write_json(self._list(present), sorted(present))
        col.set_config(_KEY, self._record(present), undoable=True)
        for old in sorted(self._folder.glob("*.json"), key=lambda path: -path.stat().st_mtime)[3 * _LISTS_KEPT :]:
            old.unlink()

    def _list(self, present: set[str]) -> Path:
        return self._folder / f"{hashlib.sha256(' '.join(sorted(present)).encode()).hexdigest()[:16]}.json"

    def _record(self, present: set[str]) -> dict[str, list[str]]:
        lists = dict.fromkeys([self._list(present).stem, *self._stored["lists"]])
        return {"deleted": sorted(self.guids - present), "lists": list(lists)[:_LISTS_KEPT]}
