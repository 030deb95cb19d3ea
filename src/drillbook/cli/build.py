"""`drillbook build`."""

from pathlib import Path
from typing import Annotated

import typer

from drillbook.cli.console import progress_bar, report, say
from drillbook.cli.options import Deck, Drills, Jobs, NotesPath, Seed, State


def build(
    path: NotesPath,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE.apkg", help="By default, output/DECK.apkg.")
    ] = None,
    deck: Deck = None,
    state: State = None,
    drills: Drills = None,
    seed: Seed = None,
    refresh: Annotated[
        list[str] | None, typer.Option(metavar="NOTE", help="Send this note's cards again, over edits made in Anki.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would change, and write nothing.")] = False,
    strict: Annotated[bool, typer.Option("--strict", help="Write nothing if there is any problem.")] = False,
    jobs: Jobs = 0,
) -> None:
    """Write an Anki package from your notes.

    Says what is new, changed, moved and retired. The notes are never changed. The deck, the drills and the seed are
    remembered in the ledger, so a later build needs no flags.
    """
    from drillbook import build as pipeline
    from drillbook.cli.summary import summary
    from drillbook.pipeline.plan import Options

    options = Options(deck, state, drills, seed, tuple(refresh or ()), strict, jobs)
    with progress_bar() as progress:
        plan = (
            pipeline.plan_build(path, options, progress) if dry_run else pipeline.build(path, output, options, progress)
        )
    if dry_run:
        plan.require_cards(path)
    report(plan.problems)
    say("\n".join(summary(plan)))
    if strict and plan.problems:
        raise typer.Exit(1)
