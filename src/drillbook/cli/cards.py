"""`drillbook cards`."""

from typing import Annotated

import typer

from drillbook.cli.console import complain, progress_bar, report, say, say_json
from drillbook.cli.options import Deck, Drills, Jobs, Json, NotesPath, Seed, State
from drillbook.problems import count, shorten


def cards(
    path: NotesPath,
    deck: Deck = None,
    state: State = None,
    drills: Drills = None,
    seed: Seed = None,
    skipped: Annotated[bool, typer.Option("--skipped", help="List what was passed over, and why.")] = False,
    as_json: Json = False,
    jobs: Jobs = 0,
) -> None:
    """List the cards that a build would hold. Writes nothing."""
    from drillbook.build import plan_build
    from drillbook.pipeline.plan import Options

    with progress_bar() as progress:
        plan = plan_build(path, Options(deck, state, drills, seed, jobs=jobs), progress)
    report(plan.problems)
    if skipped and as_json:
        say_json(item._asdict() for item in plan.skipped)
    elif skipped:
        say(
            "\n".join(
                f"{item.source}:{item.line}: {item.kind}: {item.text}\n    {item.reason}" for item in plan.skipped
            )
        )
    elif as_json:
        say_json(plan.listing())
    else:
        for card in plan.listing():
            say(f"{card['source'] or 'drills'}:{card['line']}: {card['kind']} {card['id']} in {card['deck']}")
            say(f"    {shorten(card['front'], 110)}\n  {'↔' if card['reverse'] else '→'} {shorten(card['back'], 110)}")
        complain(f"{count(len(plan.outcome.issued), 'Anki note')}; {len(plan.skipped):,} passed over (see --skipped).")
