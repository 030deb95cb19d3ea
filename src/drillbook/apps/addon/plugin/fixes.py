"""A change that the learner makes to the ledger from the reviewer, and how Anki's undo takes it back there too."""

from __future__ import annotations

import json
import time
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from anki.collection import Collection

from .schema import MANIFEST_ENTRY, Manifest, Origin, Verdict, from_json

_KEY = "drillbookFix"  # in the collection's settings, where Anki's undo and redo move it with the cards
Arguments = Sequence[str]  # of one command, less the vault


class Fix(NamedTuple):
    """`name` is that of its step in Anki's undo."""

    name: str
    commands: Sequence[Arguments]
    undoing: Sequence[Arguments]


def dropping(guid: str, manifest: Manifest) -> Fix:
    was_accepted = guid in manifest.decisions and manifest.decisions[guid].verdict is Verdict.ACCEPTED
    return Fix("Drop Card", [["reject", guid]], [["accept" if was_accepted else "forget", guid]])


def rewording(guid: str, origin: Origin, question: str) -> Fix:
    before = origin.question.text if origin.question else ""
    return Fix("Reword Card", [["reword", f"--question={question}", guid]], [["reword", f"--question={before}", guid]])


def accepting(guids: Sequence[str]) -> Fix:
    return Fix("Add Cards", [["accept", *guids]], [["accept", "--undo", *guids]])


def deciding(commands: Sequence[Arguments], findings: Sequence[str]) -> Fix:
    return Fix("Decide Finding", commands, [["correct", "--undo", *findings]])


def manifest_of(package: Path) -> Manifest | None:
    """That of a vault's last package, if it can be read."""
    with suppress(OSError, zipfile.BadZipFile, KeyError, ValueError, TypeError), zipfile.ZipFile(package) as archive:
        return from_json(Manifest, json.loads(archive.read(MANIFEST_ENTRY)))
    return None


class FixHistory:
    """The fixes that Anki can still undo or redo, each with the place of its vault."""

    def __init__(self) -> None:
        self._marks: list[int] = []
        self._fixes: list[tuple[int, Fix]] = []
        self._in_force = 0

    def record(self, col: Collection, vault: int, fix: Fix) -> None:
        """Call it inside the step that changes the cards."""
        col.set_config(_KEY, mark := time.time_ns() // 1000, undoable=True)
        self._marks[self._in_force :], self._fixes[self._in_force :] = [mark], [(vault, fix)]
        self._in_force += 1

    def catch_up(self, col: Collection) -> list[tuple[int, Arguments]]:
        """The commands that bring the ledgers into line with what Anki has undone or redone since the last call."""
        if not self._marks:
            return []
        mark, was = col.get_config(_KEY, None), self._in_force
        now = self._in_force = self._marks.index(mark) + 1 if mark in self._marks else 0
        undone = [(vault, each) for vault, fix in reversed(self._fixes[now:was]) for each in fix.undoing]
        return undone + [(vault, each) for vault, fix in self._fixes[was:now] for each in fix.commands]

    def forget(self) -> None:
        """For when Anki empties its undo. A sync may replace the key, which would look like an undo."""
        self._marks, self._fixes, self._in_force = [], [], 0
