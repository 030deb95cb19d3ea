"""`drillbook exam`."""

from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from drillbook.apps.cli.console import complain, progress_bar, report, say, say_json
from drillbook.apps.cli.options import Commands, between, command, file_ending_in, fresh_seed
from drillbook.model.problems import DrillbookError, count

if TYPE_CHECKING:
    from drillbook.apps.exam.question import Question

_USUAL_MINUTES, _MOST_MINUTES = 60, 600
_MOST_QUESTIONS = 200
_FULL = 0.9  # of the minutes


def declare(commands: Commands) -> None:
    """Adds the command and its flags to the parser."""
    add = command(commands, exam, "--state").add_argument
    output = Path("output", "exam.html")
    add("paths", metavar="PATH", type=Path, nargs="+", help="Vaults, folders or notes.")
    add(
        "-o",
        "--output",
        metavar="FILE.html",
        type=file_ending_in(".html"),
        default=output,
        help=f"By default, {output}.",
    )
    add(
        "--minutes",
        metavar="N",
        type=between(1, _MOST_MINUTES),
        help=f"How long it takes; by default {_USUAL_MINUTES}.",
    )
    add("--count", metavar="N", type=between(1, _MOST_QUESTIONS), help="So many questions, however long they take.")
    add("--seed", metavar="N", type=int, help="The number on a paper gives that paper again.")
    add("--title", metavar="TEXT", help="At the top of the paper. By default, the names of the paths.")
    add("--json", action="store_true", help="Also list the paper's questions, as one JSON array.")
    add(
        "--weights",
        metavar="FILE",
        type=Path,
        help="Ask only these cards, the weighty ones first. The add-on writes it.",
    )


def exam(given: Namespace) -> int:
    """Write a mock exam to print, with marks and times, and its solutions in a second file."""
    from drillbook.apps.exam.candidates import candidates_of
    from drillbook.apps.exam.choosing import choose_questions
    from drillbook.apps.exam.named_notes import read_named_notes, title_of
    from drillbook.apps.exam.paper import write_exam
    from drillbook.apps.exam.weights import read_weights
    from drillbook.build.exercises import drill_problems

    weights = read_weights(given.weights) if given.weights else None
    with progress_bar() as progress:
        notes = read_named_notes(given.paths, given.state, progress)
    problems = [problem for each in notes for problem in drill_problems(each.plan) if problem.source in each.sources]
    seed = fresh_seed() if given.seed is None else given.seed
    minutes = given.minutes or (None if given.count else _USUAL_MINUTES)
    candidates = [card for each in notes for card in candidates_of(each, seed, given.count or 1, weights)]
    if not (questions := choose_questions(candidates, seed, minutes, given.count)):
        if minutes and choose_questions(candidates, seed, None, 1):
            raise DrillbookError(f"No question fits into {count(minutes, 'minute')}. Allow more.", problems)
        advice = "An exam asks the deck's cards, less any that are doubted. See: drillbook cards PATH --skipped"
        raise DrillbookError(f"These notes have no cards to ask. {advice}", problems)
    report(problems)
    solutions = write_exam(given.output, given.title or title_of(given.paths, notes), seed, questions)
    if given.json:
        say_json(_listed(question, seed) for question in questions)
    tell, filled = complain if given.json else say, sum(question.minutes for question in questions)
    size = f"{count(len(questions), 'question')} for {count(filled, 'minute')}"
    tell(f"Wrote {given.output}, with {size}, and {solutions}.")
    if len(questions) != given.count and filled < _FULL * (minutes or _MOST_MINUTES):
        tell("These notes give no more questions that fit without asking something twice.")
    tell("Open them in a browser, and print.")
    return 0


def _listed(question: "Question", seed: int) -> dict[str, object]:
    return {
        "id": question.id,
        "kind": question.kind,
        "source": question.source,
        "question": question.text,
        "marks": question.marks,
        "minutes": question.minutes,
        "skill": question.skill,
        "ordinal": question.ordinal,
        "seed": seed,
    }
