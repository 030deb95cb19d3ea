"""`drillbook add` and `reword`."""

from argparse import Namespace
from pathlib import Path

from drillbook.apps.cli.console import complain, progress_bar, say
from drillbook.apps.cli.options import CHOICES, Commands, add_shared, between, command
from drillbook.model.problems import DrillbookError, shorten


def declare(commands: Commands) -> None:
    """Adds this module's commands and their flags to the parser."""
    parser = command(commands, add)
    parser.add_argument("note", metavar="NOTE", type=Path, help="The note's file.")
    parser.add_argument("--question", metavar="TEXT", required=True, help="Plain text, with formulas between $.")
    parser.add_argument(
        "--quote",
        metavar="TEXT",
        required=True,
        action="append",
        help="The answer, copied from the note. Repeat it for more.",
    )
    parser.add_argument("--line", metavar="N", type=between(1, 10**9), default=0, help="If the text stands twice.")
    add_shared(parser, *CHOICES)
    parser = command(commands, reword)
    parser.add_argument("id", metavar="ID", help="As `drillbook cards` lists it.")
    add_shared(parser, "path", *CHOICES)
    parser.add_argument("--question", metavar="TEXT", required=True, help="An empty one brings back Drillbook's.")


def add(given: Namespace) -> int:
    """Make a card of your own question and a piece of a note. The note is not changed.

    The answer is always the note's current text.
    """
    from drillbook.build.options import Options
    from drillbook.build.questions import add_question, excerpts_of, quotable
    from drillbook.build.stages import plan_build

    if given.note.is_dir():
        raise DrillbookError(f"{given.note} is a folder. Name one note.")
    options = Options(given.deck, given.state, given.drills, given.seed, jobs=given.jobs)
    with progress_bar() as progress:
        plan = plan_build(given.note, options, progress)
    note = quotable(plan, plan.vault.scope)
    excerpts = [excerpt for quote in given.quote for excerpt in excerpts_of(note, quote, given.line)]
    guid = add_question(plan, note, given.question, excerpts)
    plan = plan_build(given.note, options)
    card = next((each for each in (*plan.outcome.issued, *plan.outcome.left_out) if each.entry.guid == guid), None)
    say(f"Added the card {guid}. Build and import again.")
    if card:
        say(f"    {shorten(card.card.front, 110)}\n  → {shorten(card.card.back, 110)}")
    if not card or card.entry.retired:
        why = plan.why_out(card) if card else "see drillbook cards NOTE --skipped"
        complain(f"It is not in the deck yet ({why}).")
    return 0


def reword(given: Namespace) -> int:
    """Give a derived card or a quote card your own question. It keeps its reviews, and a suggestion is accepted."""
    from drillbook.build import questions
    from drillbook.build.options import Options
    from drillbook.build.stages import plan_build

    with progress_bar() as progress:
        options = Options(given.deck, given.state, given.drills, given.seed, jobs=given.jobs)
        plan = plan_build(given.path, options, progress)
    questions.reword(plan, given.id.lower(), given.question)
    say("Reworded the card. Build and import again.")
    return 0
