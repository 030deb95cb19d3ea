"""`drillbook check`."""

from argparse import Namespace

from drillbook.apps.cli.console import complain, progress_bar, say, say_json, summed_up
from drillbook.apps.cli.options import Commands, command
from drillbook.model.problems import Tally, count


def declare(commands: Commands) -> None:
    """Adds the command and its flags to the parser."""
    add = command(commands, check, "path", "--state", "--jobs", "--json").add_argument
    add("--strict", action="store_true", help="Fail on a warning too.")


def check(given: Namespace) -> int:
    """Find false equations, broken TeX and poor cards. Writes nothing.

    Silence a finding with the comment %% drillbook: ignore CODE %% above it, or with the setting ignore.
    """
    from drillbook.build.options import Options
    from drillbook.build.stages import plan_build

    with progress_bar() as progress:
        plan = plan_build(given.path, Options(state=given.state, drills="none", jobs=given.jobs), progress)
    problems = sorted(plan.problems, key=lambda problem: (problem.source, problem.line))
    if given.json:
        say_json(problem._asdict() for problem in problems)
    else:
        for text in summed_up(problems):
            say(text)
    errors = sum(problem.severity == "error" for problem in problems)
    tally = Tally(*map(sum, zip(*(reading.equations for reading in plan.own_readings), strict=True)))
    equations = (
        f"{count(tally.confirmed, 'equation')} confirmed, {tally.doubted:,} doubted, {tally.unjudged:,} not judged"
    )
    totals = f"{count(errors, 'error')}, {count(len(problems) - errors, 'warning')}"
    (complain if given.json else say)(f"{totals} in {count(len(plan.own_readings), 'note')}; {equations}.")
    return int(bool(problems if given.strict else errors))
