"""One update of a collection from the packages of its vaults. It needs no window, so any client could run it."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from anki.collection import Collection, ExportAnkiPackageOptions, NoteIdsLimit, OpChanges

from . import changes, decks, locks
from .deletions import Deletions
from .departures import departures
from .edits_page import record_replaced
from .holdings import held_notes, rows
from .mark_copies import keep_marks, keep_marks_quietly
from .mismatches import refuse_shared_guids, strangers
from .package import Package
from .report_page import Outcome
from .schema import Report
from .survey import large_retirements, survey


class Update:
    """An update, surveyed and ready to apply. Making one only restores cleared marks. `folder` is `user_files`."""

    def __init__(self, col: Collection, packages: Sequence[Package], folder: Path, bring_back: bool = False) -> None:
        refuse_shared_guids(packages)
        keep_marks(col)
        self.col, self.packages, self.folder, self.held = col, packages, folder, held_notes(col)
        self.deletions = Deletions(col, folder, self.held)
        # The user may have given a note a type of their own.
        absent = {guid for (guid,) in rows(col, "SELECT guid FROM notes")}
        absent.update(() if bring_back else self.deletions.guids)
        self.works = []
        speakers = {guid: package for package in reversed(packages) for guid in package.live}
        for package in packages:
            others = {guid for guid, speaker in speakers.items() if speaker is not package}
            self.works.append(survey(col, self.held, package, absent, others))
        edits = [edit for work in self.works for of_note in work.edits.values() for edit in of_note]
        self.kept_edits = [edit for edit in edits if edit.is_kept]
        self.replaced_edits = [edit for edit in edits if not edit.is_kept]
        self.strangers = [strangers(self.held, package, packages) for package in packages]
        self.large = [deck for work in self.works for deck in large_retirements(col, self.held, work)]

    def keep_retired_cards(self) -> None:
        """Leaves the cards that have left the notes as they are, this time."""
        for work in self.works:
            work.retirements.clear()

    def count_duplicates(self) -> int:
        """How many notes of other plugins would be replaced."""
        return sum(len(work.duplicates) for work in self.works)

    def leave_duplicates(self) -> None:
        """Leaves the notes of other plugins as they are, with their schedules."""
        for work in self.works:
            theirs = {handover.giver.id for found in work.duplicates for handover in found.handovers}
            work.handovers = [handover for handover in work.handovers if handover.giver.id not in theirs]
            work.duplicates.clear()

    def is_needed(self) -> bool:
        """Whether applying it would change anything."""
        if any(self.works) or not self.deletions.is_recorded():
            return True
        is_arranged = all(decks.is_arranged(self.col, package.choices.root) for package in self.packages)
        return not is_arranged or bool(locks.to_hold_back(self.col, self.held) or locks.to_free(self.col))

    def apply(self) -> OpChanges:
        """Changes the collection, as one step of Anki's undo."""
        record_replaced(self.folder, self.replaced_edits)  # first, so that no text is replaced that could not be kept
        done = changes.apply(self.col, self.works, self.deletions)
        keep_marks_quietly(self.col)
        return done

    def summary(self) -> str:
        """Such as "4 new, 2 moved". It counts cards, as Anki does."""
        works = self.works
        added = sum(len(work.package.live[guid].ordinals) for work in works for guid in work.new)
        # For each card of a changed note, the one that Anki holds; None for a new reverse or cloze.
        rewritten = [
            next((card for card in note.cards if card.ordinal == ordinal), None)
            for work in works
            for guid, note in work.changed.items()
            for ordinal in work.package.live[guid].ordinals
        ]
        counts = {
            "new": added + rewritten.count(None),
            "changed": sum(not card.is_retired for card in rewritten if card),
            "moved": sum(len(work.moves) for work in works),
            "retired": sum(len(work.retirements) for work in works),
            "back": sum(len(work.returns) for work in works),
            "scheduled": sum(len(work.schedules) + len(work.handovers) for work in works),
            "replaced": sum(len(found.handovers) for work in works for found in work.duplicates),
            "mended": sum(len(work.mends) for work in works),
        }
        return ", ".join(f"{number:,} {name}" for name, number in counts.items() if number) or "up to date"

    def outcome(self) -> Outcome:
        """What the update has left behind. Ask once it is applied."""
        roots = dict.fromkeys(package.choices.root for package in self.packages)
        unordered = [root for root in roots if not decks.follows_our_order(self.col, root)]
        waiting = len(locks.marked_as_waiting(self.col))
        return Outcome(self.summary(), waiting, unordered, departures(self.held, self.works))


def export_for_recovery(col: Collection, root: str, path: Path) -> None:
    """Writes what `drillbook recover` needs for the vault with this root deck."""
    notes = [note.id for note in held_notes(col).values() if note.origin and note.origin.root == root]
    options = ExportAnkiPackageOptions(with_scheduling=True)
    col.export_anki_package(out_path=str(path), options=options, limit=NoteIdsLimit(notes))


def root_deck_of(col: Collection, report: Report) -> str:
    """The root deck of the cards that Anki holds from the report's vault; empty if it holds none."""
    origins = (note.origin for note in held_notes(col).values() if note.origin)
    place = report.vault, report.folder
    return next((each.root for each in origins if (each.vault, each.folder) == place), "")
