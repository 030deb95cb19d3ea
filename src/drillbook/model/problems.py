"""What can go wrong: a Problem is reported and the work goes on; a DrillbookError stops it."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from drillbook.model.schema import MODEL_DOUBT, short_hash

Severity = Literal["error", "warning"]

# Stable names: programs read them, and the setting `ignore` takes them. docs/checking.md explains each.
CODES = (
    *("unreadable", "encoding", "too-large", "too-deep", "outside-vault", "frontmatter", "settings", "flattened"),
    *("missing-media", "broken-embed", "diagram", "macro", "schedule", "ledger", "internal", "conflicted-copy"),
    *("arithmetic", "algebra", "shape"),
    *("delimiter", "brace", "environment", "short-row", "row-break", "unknown-command"),
    *("empty-side", "huge-side", "answer-on-front", "duplicate-front", "drill", "weak-check", "other-plugin"),
    "rewording",
    MODEL_DOUBT,
)
# The code other-plugin is also that of a card which could not be read. This advice tells the two apart.
DUPLICATES_FIX = (
    "Use the add-on (drillbook addon), which takes over their schedules. "
    'When no other warning has this code, set ignore = ["other-plugin"].'
)


class Problem(NamedTuple):
    """Something wrong at a line of a file, with what to do about it. `text` quotes the place."""

    source: str
    line: int
    severity: Severity
    code: str
    message: str
    fix: str = ""
    text: str = ""
    column: int = 0  # from 1; 0 where it concerns the whole line
    correction: str = ""  # the TeX of the doubted equation, corrected; empty where we cannot tell what is right
    id: str = ""  # by which `correct` names it
    written: str = ""  # the TeX that `correction` stands for; empty unless the problem is in one formula


def with_ids(problems: Iterable[Problem]) -> list[Problem]:
    """A finding in a formula has its id already. The others get one here."""
    return [each if each.id else each._replace(id=short_hash(ascii(each))[:10]) for each in problems]


class Tally(NamedTuple):
    """Of the equals signs in a note."""

    confirmed: int = 0
    doubted: int = 0
    unjudged: int = 0


class DrillbookError(Exception):
    """A failure whose message is written for the user. The `problems` may be the cause of it.

    `terminal_advice` names commands or flags. The add-on shows the `reason` without it.
    """

    def __init__(self, message: str, problems: Iterable[Problem] = (), terminal_advice: str = "") -> None:
        super().__init__(f"{message} {terminal_advice}".rstrip())
        self.reason, self.problems = message, tuple(problems)


class DamagedLedger(DrillbookError):
    """The ledger cannot be read."""


class Refused(Exception):
    """One note, or one part of it, cannot be used. The caller knows the file and turns this into a Problem."""

    def __init__(self, code: str, message: str, fix: str = "", line: int = 0) -> None:
        super().__init__(message)
        self.code, self.message, self.fix, self.line = code, message, fix, line

    def problem(self, source: str, line: int = 1) -> Problem:
        """As an error in this file: at its own line if it knows one, else at `line`."""
        return Problem(source, self.line or line, "error", self.code, self.message, self.fix)


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that names the nearest known word, or all of them when none is near."""
    import difflib

    choices = sorted(known)
    nearest = difflib.get_close_matches(word, choices, n=1, cutoff=0.55)
    return f'Did you mean "{nearest[0]}"?' if nearest else f"Choose from: {', '.join(choices)}."


def shorten(text: str, width: int = 70) -> str:
    """The text on one line, cut to `width` characters."""
    line = " ".join(text[: width * 4].split())
    return line if len(line) <= width else line[: width - 1] + "…"


def count(number: int, noun: str) -> str:
    """A number with its noun: "1 card", "1,200 cards"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
