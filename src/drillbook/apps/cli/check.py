"""`drillbook check`."""

from argparse import Namespace

from drillbook.apps.cli.console import complain, progress_bar, say, say_json, summed_up
from drillbook.apps.cli.options import Commands, command
from drillbook.model.problems import Tally, count
from drillbook.model.schema import DecidedLine


def declare(commands: Commands) -> None:
    """Adds the command and its flags to the parser."""
    add = command(commands, check, "path", "--state", "--jobs", "--json").add_argument
    add("--strict", action="store_true", help="Fail on a warning too.")
    add("--decided", action="store_true", help="List the lines that you have corrected or kept, and no findings.")


def check(given: Namespace) -> int:
    """Find false equations, broken TeX and poor cards. Writes nothing.

    Decide on a finding with `drillbook correct`.
    Or silence it with the comment %% drillbook: ignore CODE %% above it, or with the setting ignore.
    """
    from drillbook.build.options import Options
    from drillbook.build.stages import plan_build

    with progress_bar() as progress:
        plan = plan_build(given.path, Options(state=given.state, drills="none", jobs=given.jobs), progress)
    if given.decided:
        return _list_decided(plan.decided_lines, given.json)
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
    if decided := len(plan.decided_lines):
        (complain if given.json else say)(
            f"You have corrected or kept {count(decided, 'line')}. List them with --decided."
        )
    return int(bool(problems if given.strict else errors))


def _list_decided(lines: list[DecidedLine], as_json: bool) -> int:
    if as_json:
        say_json({name: value for name, value in vars(line).items() if name != "marked"} for line in lines)
        return 0
    for line in lines:
        place = f"{line.source}:{line.line}" if line.line else f"{line.source} (no longer found)"
        say(f"{place}: {line.verdict} {line.id}\n    {line.written}" + (line.correction and f"\n  → {line.correction}"))
    complain(f"{count(len(lines), 'line')}. To take one back: drillbook correct ID PATH --undo")
    return 0
