"""Printing. Data goes to standard output; progress and problems go to standard error."""

import json
import re
import sys
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from drillbook.build.progress import Progress
from drillbook.model.problems import DUPLICATES_FIX, DrillbookError, Problem, count
from drillbook.model.schema import MODEL_DOUBT

if TYPE_CHECKING:
    from rich import progress

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_SHOWN_PER_CODE = 10
_FAR_COLUMN = 80  # before it, the line alone is enough to find the place
_PATIENCE_SECONDS = 0.4


def say(text: str = "") -> None:
    """Prints a line of the result, with no character that a terminal would obey."""
    print(_CONTROL.sub("?", text), flush=True)


def complain(text: str) -> None:
    """Prints a line on standard error, in the same way."""
    print(_CONTROL.sub("?", text), file=sys.stderr, flush=True)


def say_json(items: Iterable[object]) -> None:
    """Prints one JSON array, with an item on each line."""
    text = "[" + ",\n ".join(json.dumps(item, ensure_ascii=False) for item in items) + "]"
    # JSON lets the control characters from U+007F stand as they are, and a terminal would obey them.
    print(_CONTROL.sub(lambda control: f"\\u{ord(control[0]):04x}", text), flush=True)


def describe(problem: Problem) -> str:
    """A problem as it is printed: its place and message, the text that it is about, and the fix."""
    column = f":{problem.column}" if problem.column > _FAR_COLUMN else ""
    lines = [f"{problem.source}:{problem.line}{column}: {problem.severity}[{problem.code}]: {problem.message}"]
    if problem.text:
        lines.append(f"    {problem.text}")
    if problem.fix:
        lines.append(f"    fix: {problem.fix}")
    if problem.written:
        ways = "" if problem.correction else " --to TEX"
        lines.append(f"    or, for the cards alone: drillbook correct {problem.id} PATH{ways}")
    if problem.code == MODEL_DOUBT:
        lines.append(f"    if it is right: drillbook correct {problem.id} PATH --keep")
    return "\n".join(lines)


def summed_up(problems: Iterable[Problem], shown_per_code: int = sys.maxsize) -> Iterator[str]:
    """The problems as text. Of each code only the first few are shown, and the rest are counted."""
    # A note that could not be read is always named. Bad frontmatter or another plugin's copies can be in every note.
    limits = {"encoding": sys.maxsize, "unreadable": sys.maxsize, "frontmatter": 1, "duplicates": 1}
    seen: Counter[tuple[str, str]] = Counter()
    for problem in problems:
        group = "duplicates" if problem.fix == DUPLICATES_FIX else problem.code
        seen[group, problem.code] += 1
        if seen[group, problem.code] <= limits.get(group, shown_per_code):
            yield describe(problem)
    for (group, code), total in seen.items():
        if (rest := total - limits.get(group, shown_per_code)) > 0:
            places = (
                count(rest, "more note") + " with such cards"
                if group != code
                else count(rest, "more place") + " like it"
            )
            yield f"… and {places} [{code}]. List them with: drillbook check PATH --json"


def report(problems: Iterable[Problem]) -> None:
    """Prints the problems on standard error."""
    for text in summed_up(problems, _SHOWN_PER_CODE):
        complain(text)


def fail(error: DrillbookError | OSError) -> int:
    """Returns the exit status."""
    report(error.problems if isinstance(error, DrillbookError) else ())
    complain(f"error: {error}")
    return 1


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Appears on a terminal, once the work has proved long."""
    started = time.monotonic()
    bars: list[tuple[progress.Progress, progress.TaskID]] = []
    with ExitStack() as stack:

        def show(task: str, done: int, total: int) -> None:
            if not bars and sys.stderr.isatty() and time.monotonic() - started > _PATIENCE_SECONDS:
                from rich import console, progress

                bar = stack.enter_context(progress.Progress(console=console.Console(stderr=True), transient=True))
                bars.append((bar, bar.add_task(task)))
            for bar, line in bars:
                bar.update(line, description=task, completed=done, total=total)

        yield show
