"""`drillbook drill`."""

import os
from argparse import Namespace
from pathlib import Path

from drillbook.cli.console import report, say, say_json
from drillbook.cli.options import Commands, UsageError, between, command
from drillbook.drills.catalogue import CATALOGUE, require_kind
from drillbook.problems import DrillbookError

_MOST = 100_000
_MEASURED = 200
_FIELDS = ("given", "answer", "question", "steps", "result", "check")


def declare(commands: Commands) -> None:
    add = command(commands, drill, "--json").add_argument
    add("kind", metavar="KIND|NOTE", nargs="?", help="A kind of drill, or a note with drill blocks.")
    add("--level", metavar="N", type=between(1, 3), help="From 1, the default, to 3.")
    add("--count", metavar="N", type=between(1, _MOST), help="How many of each drill.")
    add("--seed", metavar="N", type=int, help="The same seed gives the same drills.")
    add("--list", action="store_true", help="Name the kinds.")
    add("--quality", action="store_true", help="Measure variety and guessability.")


def drill(given: Namespace) -> int:
    """Practise in the terminal. Type an answer to have it marked, or press Enter to see the working."""
    kind, level, count, seed, as_json = given.kind, given.level, given.count, given.seed, given.json
    is_note = kind is not None and kind.lower().endswith((".md", ".txt"))
    try:
        kinds = list(CATALOGUE) if kind is None else [] if is_note and not given.quality else [require_kind(kind)]
    except DrillbookError as error:
        raise UsageError(str(error)) from None
    if given.list:
        _list_kinds(as_json)
    elif given.quality:
        from drillbook.cli.quality import show_quality

        show_quality(kinds, [level] if level else [1, 2, 3], seed or 0, count or _MEASURED, as_json)
    elif kind is None:
        raise UsageError("Name a kind of drill, or a note. To see the kinds: drillbook drill --list")
    else:
        _ask(kind, is_note, level or 1, count or 1, int.from_bytes(os.urandom(4)) if seed is None else seed, as_json)
    return 0


def _ask(name: str, is_note: bool, level: int, count: int, seed: int, as_json: bool) -> None:
    from drillbook.cli.practice import practise
    from drillbook.pipeline.exercises import of_kind, of_note

    exercises, problems = of_note(Path(name), seed, count) if is_note else (of_kind(name, level, seed, count), [])
    report(problems)
    if as_json:
        say_json(
            {"kind": item.kind, "level": item.level, **{field: getattr(item.variant, field) for field in _FIELDS}}
            for item in exercises
        )
    else:
        practise((item.title, item.variant) for item in exercises)


def _list_kinds(as_json: bool) -> None:
    if as_json:
        say_json({"kind": name, "title": listing.title, "levels": [1, 2, 3]} for name, listing in CATALOGUE.items())
        return
    for name, listing in CATALOGUE.items():
        levels = "; ".join(f"{number}: {text}" for number, text in enumerate(listing.levels, 1))
        say(f"{name:24}{listing.title}\n{'':26}{levels}")
