"""How a command is declared, and the arguments that several commands share."""

import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace, _SubParsersAction
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

from drillbook.drills.choice import parse_choice
from drillbook.model.problems import DrillbookError

Commands: TypeAlias = "_SubParsersAction[ArgumentParser]"
_MOST_JOBS = 61  # on Windows


class UsageError(Exception):
    """The arguments make no sense together. The command's usage is printed with the message."""


def between(low: int, high: int) -> Callable[[str], int]:
    """The type of an argument that is a whole number in this range."""

    def number(text: str) -> int:
        if not low <= int(text) <= high:
            raise ArgumentTypeError(f"must be from {low} to {high}")
        return int(text)

    return number


def file_ending_in(suffix: str) -> Callable[[str], Path]:
    """Which also keeps a slip of the hand from overwriting a note."""

    def file(name: str) -> Path:
        if Path(name).suffix.lower() != suffix:
            raise ArgumentTypeError(f"name a file that ends in {suffix}")
        return Path(name)

    return file


def fresh_seed() -> int:
    """Short enough to be typed again."""
    return int.from_bytes(os.urandom(4)) % 1_000_000


def _drill_choice(text: str) -> str:
    try:
        return parse_choice([text])
    except DrillbookError as error:
        raise ArgumentTypeError(str(error)) from None


_SHARED: dict[str, dict[str, Any]] = {
    "path": {"metavar": "PATH", "type": Path, "help": "A vault, a folder in one, or a note."},
    "--deck": {"metavar": "NAME", "help": "The root deck. By default, the vault's name."},
    "--state": {"metavar": "DIR", "type": Path, "help": "Keep the ledger here, not in the vault."},
    "--drills": {
        "metavar": "WHICH",
        "type": _drill_choice,
        "help": "auto (by topic), all, none, or kinds joined by commas; formula and example are kinds too.",
    },
    "--seed": {"metavar": "N", "type": int, "help": "Another seed gives the drills other numbers."},
    "--jobs": {
        "metavar": "N",
        "type": between(1, _MOST_JOBS),
        "default": 0,
        "help": "How many processes. By default, as many as help.",
    },
    "--json": {"action": "store_true", "help": "Print one JSON array."},
}
CHOICES = ("--deck", "--state", "--drills", "--seed", "--jobs")


def command(commands: Commands, run: Callable[[Namespace], int], *shared: str) -> ArgumentParser:
    """The function gives the command its name and its help, and returns its exit status."""
    text = run.__doc__ or ""
    parser = commands.add_parser(run.__name__, help=text.partition("\n")[0], description=text, allow_abbrev=False)
    parser.set_defaults(run=run, parser=parser)
    add_shared(parser, *shared)
    return parser


def add_shared(parser: ArgumentParser, *names: str) -> None:
    """Adds those of the arguments that several commands share."""
    for name in names:
        parser.add_argument(name, **_SHARED[name])
