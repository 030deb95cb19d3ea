"""`drillbook accept`, `reject` and `forget`."""

from argparse import Namespace

from drillbook.apps.cli.console import complain, progress_bar, say
from drillbook.apps.cli.options import CHOICES, Commands, add_shared, command
from drillbook.model.problems import count


def declare(commands: Commands) -> None:
    """Adds this module's commands and their flags to the parser."""
    for run in (accept, reject, forget):
        parser = command(commands, run)
        parser.add_argument("ids", metavar="ID", nargs="+", help="As `drillbook cards` lists it.")
        add_shared(parser, "path", *CHOICES)
        if run is accept:
            parser.add_argument("--undo", action="store_true", help="Make them suggestions again, also after a build.")


def accept(given: Namespace) -> int:
    """Take suggested or rejected cards into the deck.

    The choice is kept in the ledger, and follows the card through edits.
    """
    return _record(given, "withdrawn" if given.undo else "accepted")


def reject(given: Namespace) -> int:
    """Leave cards out of the deck.

    A card that you have studied keeps its history, and `accept` brings it back.
    """
    return _record(given, "rejected")


def forget(given: Namespace) -> int:
    """Forget that cards were accepted or rejected.

    Use it for a choice whose card is gone. A card that Anki has held is then in the deck, if its text is in the notes.
    """
    return _record(given, "undecided")


def _record(given: Namespace, verdict: str) -> int:
    from drillbook.build.deciding import decide
    from drillbook.build.options import Options
    from drillbook.build.stages import plan_build
    from drillbook.model.schema import Verdict

    with progress_bar() as progress:
        options = Options(given.deck, given.state, given.drills, given.seed, jobs=given.jobs)
        plan = plan_build(given.path, options, progress)
    verdicts = dict.fromkeys(map(str.lower, given.ids), Verdict(verdict))
    decide(plan, verdicts)
    done = {"undecided": "Forgot the choice on", "withdrawn": "Took back"}.get(verdict, verdict.capitalize())
    say(f"{done} {count(len(verdicts), 'card')}. Build and import again.")
    if verdict == "accepted" and (barred := sorted(verdicts.keys() & plan.vault.settings.skip)):
        complain(f"The setting skip still keeps out {', '.join(barred)}. Remove it from drillbook.toml.")
    return 0
