"""`build --report`: what a build has to say, as data. The add-on shows it in its own words."""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from drillbook.files import write_atomically
from drillbook.history.model import Entry
from drillbook.history.sealing import is_sealed
from drillbook.model.problems import DUPLICATES_FIX, DamagedLedger, DrillbookError, Problem
from drillbook.notes.vault.vault import Vault, open_vault
from drillbook.version import VERSION

if TYPE_CHECKING:
    from drillbook.build.plan import Plan


def report_of(plan: "Plan", problems: Iterable[Problem]) -> dict[str, Any]:
    return {
        "version": VERSION,
        "failure": "",
        "damaged_ledger": False,
        "problems": _problems(problems),
        "unsure": [{"old": _wording(old), "new": _wording(new)} for old, new in plan.outcome.changes.unsure],
        "retired": [{**_wording(entry), "reason": entry.why_out} for entry in plan.retired],
        "unplaced": [choice._asdict() for choice in plan.unplaced],
        "unconfirmed": [_wording(note.entry) for note in plan.unconfirmed_drills],
        "suggested": len(plan.suggested),
        "withheld": plan.withheld,
        "keeps_ledger": plan.ledger_away is None,
        **_place(plan.vault),
    }


def report_of_failure(error: DrillbookError, path: Path) -> dict[str, Any]:
    report = {
        "version": VERSION,
        "failure": error.reason,
        "damaged_ledger": isinstance(error, DamagedLedger),
        "problems": _problems(error.problems),
    }
    with suppress(DrillbookError):
        report |= _place(open_vault(path))
    return report


def _problems(problems: Iterable[Problem]) -> list[dict[str, Any]]:
    """Without the warning that a plain import would double another plugin's cards, which the add-on prevents."""
    return [problem._asdict() for problem in problems if problem.fix != DUPLICATES_FIX]


def _wording(entry: Entry) -> dict[str, str]:
    return {"id": entry.guid, "source": entry.source, "front": "" if is_sealed(entry) else entry.front}


def _place(vault: Vault) -> dict[str, str]:
    return {"vault": vault.name_in_obsidian, "folder": vault.folder_in_obsidian}


def write_report(file: Path, report: dict[str, Any]) -> None:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(file, json.dumps(report).encode())
    except OSError as error:
        raise DrillbookError(f"{file} could not be written ({error.strerror}).") from error
