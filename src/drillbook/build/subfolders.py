"""Ledgers below the root, left by builds of a subfolder before the vault was known to be larger."""

import posixpath
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from drillbook.history.ledger.merge import latest_revisions, with_learners_data
from drillbook.history.ledger.model import Ledger, later
from drillbook.history.ledger.store import LedgerStore
from drillbook.model.problems import Problem
from drillbook.notes.vault.index import LEDGER_FILE
from drillbook.notes.vault.vault import Vault, is_declared_root, within

_OWN_VAULT = "This folder is also built as a vault of its own, so its cards are in Anki twice."


class TakenOver(NamedTuple):
    """The vault's ledger with those of its subfolders, and the files that these came from."""

    ledger: Ledger
    files: list[Path]
    problems: list[Problem]


def take_over_ledgers(vault: Vault, ledger: Ledger, own_file: Path, now: int) -> TakenOver:
    """Takes over those of the folders whose notes this build reads, since the cards of any other would be retired."""
    result = TakenOver(ledger, [], [])
    for source in sorted(source for source in vault.index.on_disk if source.endswith(f"/{LEDGER_FILE}")):
        folder, path = source.removesuffix(f"/{LEDGER_FILE}"), vault.index.path(source)
        if not vault.in_scope(folder) or path.resolve() == own_file.resolve():
            continue
        if is_declared_root(path.parent):
            if any(within(note, folder) for note in vault.notes(())):
                fix = f'Add exclude = ["{folder}"] to drillbook.toml, or remove what makes it a vault and build again.'
                result.problems.append(Problem(source, 1, "warning", "ledger", _OWN_VAULT, fix))
            continue
        theirs = _seen_from_above(LedgerStore(path.parent).load(), folder, now)
        sources = {entry.source for entry in theirs.entries.values()}
        # A folder that `--state` named has a ledger too, but of another folder's notes.
        if theirs.choices.vault == posixpath.basename(folder) or not sources.isdisjoint(vault.notes(sources)):
            result.files.append(path)
            result = result._replace(ledger=_joined(result.ledger, theirs))
    return result


def set_aside(ledgers: Iterable[Path]) -> None:
    """Renames each, or it would make its folder a vault again. One that cannot be renamed is taken over again."""
    for path in ledgers:
        with suppress(OSError):
            path.replace(path.with_name(f"{path.name}.bak"))


def _seen_from_above(ledger: Ledger, folder: str, now: int) -> Ledger:
    entries = {
        guid: entry._replace(source=entry.source and f"{folder}/{entry.source}", touched=later(now, entry.touched))
        for guid, entry in ledger.entries.items()
    }
    corrections = {
        name: each._replace(source=each.source and f"{folder}/{each.source}", moves=each.moves + 1)
        for name, each in ledger.corrections.items()
    }
    questions = {
        guid: each._replace(source=each.source and f"{folder}/{each.source}", moves=each.moves + 1)
        for guid, each in ledger.questions.items()
    }
    return replace(ledger, entries=entries, corrections=corrections, questions=questions)


def _joined(ours: Ledger, theirs: Ledger) -> Ledger:
    drills = ours.choices if ours.entries else theirs.choices
    revisions = latest_revisions(ours.note_types.items(), theirs.note_types.items())
    choices = replace(ours.choices, drills=drills.drills, seed=drills.seed)
    sent = {guid: entry for guid, entry in ours.entries.items() if entry.was_sent}
    entries, decisions = {**ours.entries, **theirs.entries, **sent}, {**theirs.decisions, **ours.decisions}
    joined = with_learners_data(replace(ours, choices=choices, note_types=revisions, entries=entries), theirs)
    return replace(joined, decisions=decisions)
