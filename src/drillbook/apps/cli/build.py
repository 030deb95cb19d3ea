"""`drillbook build`."""

import time
from argparse import Namespace
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from drillbook.apps.cli.console import complain, fail, progress_bar, report, say
from drillbook.apps.cli.options import CHOICES, Commands, command, file_ending_in
from drillbook.model.problems import DrillbookError

if TYPE_CHECKING:
    from drillbook.build.options import Options
    from drillbook.build.receipt import BuildOutput, Receipt
    from drillbook.notes.vault.vault import Vault


def declare(commands: Commands) -> None:
    """Adds the command and its flags to the parser."""
    add = command(commands, build, "path", *CHOICES).add_argument
    add("-o", "--output", metavar="FILE.apkg", type=Path, help="By default, output/DECK.apkg.")
    add("--refresh", metavar="NOTE", action="append", default=[], help="Send its cards again, over edits made in Anki.")
    add("--dry-run", action="store_true", help="Say what would change, and write nothing.")
    add("--strict", action="store_true", help="Write nothing if there is any problem.")
    add(
        "--report",
        metavar="FILE.json",
        type=file_ending_in(".json"),
        help="Also write the problems and doubts there, as data.",
    )
    add("--watch", action="store_true", help="Build again whenever a note is saved, until Ctrl+C.")


def build(given: Namespace) -> int:
    """Write an Anki package from your notes.

    Says what is new, changed, moved and retired. The notes are never changed. The deck, the drills and the seed are
    remembered in the ledger, so a later build needs no flags.
    """
    return _keep_building(given) if given.watch else _build_once(given)


def _build_once(given: Namespace) -> int:
    from drillbook.apps.cli.report import report_of_failure, write_report
    from drillbook.build.options import Options
    from drillbook.build.receipt import Receipt
    from drillbook.notes.vault.vault import open_vault

    options = Options(given.deck, given.state, given.drills, given.seed, tuple(given.refresh), given.strict, given.jobs)
    try:
        vault = open_vault(given.path)
        receipt = None if given.dry_run else Receipt(vault, given.output, options)
        said = (receipt and receipt.output_if_unchanged()) or _run_the_stages(given, vault, options, receipt)
    except DrillbookError as error:
        if given.report:
            write_report(given.report, report_of_failure(error, given.path))
        raise
    if given.report:
        write_report(given.report, said.report)
    report(said.problems)
    say("\n".join(said.summary))
    return int(given.strict and bool(said.problems))


def _run_the_stages(given: Namespace, vault: "Vault", options: "Options", receipt: "Receipt | None") -> "BuildOutput":
    from drillbook.apps.cli.report import report_of
    from drillbook.apps.cli.summary import summary
    from drillbook.build import stages
    from drillbook.build.receipt import BuildOutput

    with progress_bar() as progress:
        if given.dry_run:
            plan = stages.plan_build(given.path, options, progress, output=given.output)
            plan.require_cards(given.path)
        else:
            plan = stages.build(given.path, given.output, options, progress, vault)
    if receipt and (again := plan.as_unchanged_rebuild()):
        said = BuildOutput(plan.problems, list(summary(again, is_repeat=True)), report_of(again, plan.problems))
        receipt.keep(said, plan.saved_ledger, plan.after.choices.root, plan.memory.output)
    return BuildOutput(plan.problems, list(summary(plan)), report_of(plan, plan.problems))


def _keep_building(given: Namespace) -> int:
    from drillbook.notes.vault.vault import find_root
    from drillbook.notes.vault.watch import saves

    with suppress(KeyboardInterrupt):
        for _ in saves(find_root(given.path)):
            try:
                _build_once(given)
                given.refresh = []
            except (DrillbookError, OSError) as error:
                fail(error)
            complain(f"[{time.strftime('%H:%M:%S')}] Watching for saves. Stop with Ctrl+C.\n")
    return 0
