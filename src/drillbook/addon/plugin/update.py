"""One update of a collection from the packages of its vaults. It needs no window, so any client could run it."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from anki.collection import Collection, ExportAnkiPackageOptions, NoteIdsLimit, OpChanges

from . import changes
from .deletions import Deletions
from .holdings import held_notes, rows
from .package import Package
from .survey import large_retirements, strangers, survey


class Update:
    """Making one changes nothing. `folder` holds this computer's files."""

    def __init__(self, col: Collection, packages: Sequence[Package], folder: Path, bring_back: bool = False) -> None:
        self.col, self.packages, self.held = col, packages, held_notes(col)
        self.deletions = Deletions(col, folder, self.held)
        # The user may have given a note a type of their own.
        absent = {guid for (guid,) in rows(col, "SELECT guid FROM notes")}
        absent.update(() if bring_back else self.deletions.guids)
        self.works = []
        for package in packages:
            self.works.append(survey(col, self.held, package, absent))
            absent.update(package.notes)
        self.strangers = [strangers(self.held, package, packages) for package in packages]
        self.large = [deck for work in self.works for deck in large_retirements(col, self.held, work)]

    def keep_retired_cards(self) -> None:
        for work in self.works:
            work.retirements.clear()

    def is_needed(self) -> bool:
        return any(self.works) or not self.deletions.is_recorded()

    def apply(self) -> OpChanges:
        return changes.apply(self.col, self.works, self.deletions)

    def summary(self) -> str:
        works = self.works
        counts = {
            "new": sum(len(work.new) for work in works),
            "changed": sum(len(work.changed) for work in works),
            "moved": sum(len(work.moves) for work in works),
            "retired": sum(len(work.retirements) for work in works),
            "back": sum(len(work.returns) for work in works),
            "scheduled": sum(len(work.schedules) for work in works),
        }
        return ", ".join(f"{number:,} {name}" for name, number in counts.items() if number) or "up to date"

    def export_vault(self, index: int, path: Path) -> str:
        """Writes what `drillbook recover` needs for one vault, and returns its root deck."""
        root: str = self.strangers[index][0].origin["root"]
        notes = [note.id for note in self.held.values() if note.origin.get("root") == root]
        options = ExportAnkiPackageOptions(with_scheduling=True)
        self.col.export_anki_package(out_path=str(path), options=options, limit=NoteIdsLimit(notes))
        return root
