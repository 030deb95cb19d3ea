"""`drillbook cards`."""

from argparse import Namespace

from drillbook.apps.cli.console import complain, progress_bar, report, say, say_json
from drillbook.apps.cli.options import CHOICES, Commands, command
from drillbook.model.problems import count, shorten


def declare(commands: Commands) -> None:
    """Adds the command and its flags to the parser."""
    add = command(commands, cards, "path", *CHOICES, "--json").add_mutually_exclusive_group().add_argument
    add(
        "--suggested",
        action="store_true",
        help="List the cards that are offered, best first, each with a reason.",
    )
    add("--skipped", action="store_true", help="List what was passed over, and why.")


def cards(given: Namespace) -> int:
    """List the cards that a build would hold. Writes nothing."""
    from drillbook.build.options import Options
    from drillbook.build.stages import plan_build

    options = Options(given.deck, given.state, given.drills, given.seed, jobs=given.jobs)
    with progress_bar() as progress:
        plan = plan_build(given.path, options, progress)
    report(plan.problems)
    if given.json:
        say_json((item._asdict() for item in plan.skipped) if given.skipped else plan.listing(given.suggested))
    elif given.skipped:
        for item in plan.skipped:
            say(f"{item.source}:{item.line}: {item.kind}: {item.text}\n    {item.reason}")
            if item.id not in item.reason:
                say(f"    Its id is {item.id}.")
    else:
        for card in plan.listing(given.suggested):
            say(f"{card['source'] or 'drills'}:{card['line']}: {card['kind']} {card['id']} in {card['deck']}")
            say(f"    {shorten(card['front'], 110)}\n  {'↔' if card['reverse'] else '→'} {shorten(card['back'], 110)}")
            if card["reason"]:
                say(f"    {card['reason']}")
        others = f"{len(plan.suggested):,} suggested (--suggested); {len(plan.skipped):,} passed over (--skipped)"
        complain(f"{count(len(plan.outcome.issued), 'Anki note')}; {others}.")
    return 0
