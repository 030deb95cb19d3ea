"""`build --report`: what a build has to say, as data. The add-on shows it in its own words."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from drillbook.deck.render.versions import marked_versions
from drillbook.files import write_atomically
from drillbook.history.issuing import Issued
from drillbook.history.ledger.model import Entry
from drillbook.history.ledger.sealing import is_sealed
from drillbook.model.problems import DUPLICATES_FIX, DamagedLedger, DrillbookError, Problem
from drillbook.model.schema import NamedCard, Report, ReportedProblem, RetiredCard, UnplacedChoice, UnsurePair, to_json
from drillbook.notes.vault.vault import open_vault
from drillbook.version import VERSION

if TYPE_CHECKING:
    from drillbook.build.plan import Plan


def report_of(plan: "Plan", problems: Iterable[Problem]) -> Report:
    """The report of a build that went through."""
    return Report(
        VERSION,
        problems=_reported(problems, plan.outcome.issued),
        unsure=[UnsurePair(_named(old), _named(new)) for old, new in plan.outcome.changes.unsure],
        retired=[RetiredCard(entry.guid, entry.source, _front(entry), entry.why_out) for entry in plan.retired],
        unplaced=[UnplacedChoice(choice.id, choice.source, choice.front, choice.verdict) for choice in plan.unplaced],
        unconfirmed=[_named(note.entry) for note in plan.unconfirmed_drills],
        suggested=len(plan.suggested),
        withheld=plan.withheld,
        keeps_ledger=plan.ledger_away is None,
        vault=plan.vault.name_in_obsidian,
        folder=plan.vault.folder_in_obsidian,
        open_questions=plan.open_questions,
        decided=[replace(each, marked=marked_versions(each.written, each.correction)) for each in plan.decided_lines],
    )


def report_of_failure(error: DrillbookError, path: Path) -> Report:
    """The report of a build of `path` that this error stopped."""
    report = Report(VERSION, error.reason, isinstance(error, DamagedLedger), _reported(error.problems))
    with suppress(DrillbookError):
        vault = open_vault(path)
        report.vault, report.folder = vault.name_in_obsidian, vault.folder_in_obsidian
    return report


def _reported(problems: Iterable[Problem], deck: Iterable[Issued] = ()) -> list[ReportedProblem]:
    """Without the warning that a plain import would double another plugin's cards, which the add-on prevents."""
    cards = defaultdict[str, list[str]](list)
    for note in deck:
        for finding in note.card.findings:
            cards[finding.id].append(note.entry.guid)
    shown = (problem for problem in problems if problem.fix != DUPLICATES_FIX)
    return [
        ReportedProblem(*each, marked_versions(each.written, each.correction) if each.written else (), cards[each.id])
        for each in shown
    ]


def _named(entry: Entry) -> NamedCard:
    return NamedCard(entry.guid, entry.source, _front(entry))


def _front(entry: Entry) -> str:
    return "" if is_sealed(entry) else entry.front


def write_report(file: Path, report: Report) -> None:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(file, to_json(report))
    except OSError as error:
        raise DrillbookError(f"{file} could not be written ({error.strerror}).") from error
