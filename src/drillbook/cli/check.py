"""`drillbook check`."""

import typer

from drillbook.cli.console import complain, progress_bar, say, say_json, summed_up
from drillbook.cli.options import Jobs, Json, NotesPath, State
from drillbook.problems import count


def check(path: NotesPath, state: State = None, as_json: Json = False, jobs: Jobs = 0) -> None:
    """Find false equations, broken TeX and poor cards. Writes nothing.

    Silence a finding with the comment %% drillbook: ignore CODE %% above it, or with the setting ignore.
    """
    from drillbook.build import plan_build
    from drillbook.pipeline.plan import Options

    with progress_bar() as progress:
        plan = plan_build(path, Options(state=state, drills="none", jobs=jobs), progress)
    problems = sorted(plan.problems, key=lambda problem: (problem.source, problem.line))
    if as_json:
        say_json(problem._asdict() for problem in problems)
    else:
        for text in summed_up(problems):
            say(text)
    errors = sum(problem.severity == "error" for problem in problems)
    confirmed = count(sum(reading.confirmed for reading in plan.own_readings), "equation")
    totals = f"{count(errors, 'error')}, {count(len(problems) - errors, 'warning')}"
    (complain if as_json else say)(f"{totals} in {count(len(plan.own_readings), 'note')}; {confirmed} confirmed.")
    if errors:
        raise typer.Exit(1)
