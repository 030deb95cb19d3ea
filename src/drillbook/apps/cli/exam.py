"""`drillbook exam`."""

from argparse import Namespace
from pathlib import Path

from drillbook.apps.cli.console import progress_bar, report, say
from drillbook.apps.cli.options import Commands, between, command, file_ending_in, fresh_seed
from drillbook.model.problems import DrillbookError, count

_USUAL, _MOST = 10, 200  # questions


def declare(commands: Commands) -> None:
    """Adds the command and its flags to the parser."""
    add = command(commands, exam, "path", "--state").add_argument
    output = Path("output", "exam.html")
    add(
        "-o",
        "--output",
        metavar="FILE.html",
        type=file_ending_in(".html"),
        default=output,
        help=f"By default, {output}.",
    )
    add(
        "--count", metavar="N", type=between(1, _MOST), default=_USUAL, help=f"How many questions; by default {_USUAL}."
    )
    add("--seed", metavar="N", type=int, help="The number on a paper gives that paper again.")


def exam(given: Namespace) -> int:
    """Write a mock exam to print, with fresh numbers, and its solutions in a second file."""
    from drillbook.apps.exam.paper import write_exam
    from drillbook.apps.exam.questions import exam_questions
    from drillbook.build.exercises import drill_problems
    from drillbook.build.options import Options
    from drillbook.build.stages import plan_build
    from drillbook.notes.vault.index import note_name

    with progress_bar() as progress:
        plan = plan_build(given.path, Options(state=given.state, jobs=0), progress)
    seed = fresh_seed() if given.seed is None else given.seed
    if not (questions := exam_questions(plan, given.count, seed)):
        advice = "An exam is made of the deck's drills. To see why there are none: drillbook cards PATH --skipped"
        raise DrillbookError(f"{given.path} has no drills. {advice}", drill_problems(plan))
    report(drill_problems(plan))
    title = note_name(plan.vault.scope) if given.path.is_file() else plan.vault.scope or plan.after.choices.root
    solutions = write_exam(given.output, title, seed, questions, plan.vault)
    say(f"Wrote {given.output}, with {count(len(questions), 'question')}, and {solutions}.")
    say("Open them in a browser, and print.")
    return 0
