"""`drillbook drill`."""

import secrets
from pathlib import Path
from typing import Annotated

import typer

from drillbook.cli.console import report, say, say_json
from drillbook.cli.options import Json
from drillbook.drills.catalogue import CATALOGUE, require_kind
from drillbook.problems import DrillbookError

_MOST = 100_000
_MEASURED = 200
_FIELDS = ("given", "answer", "question", "steps", "result", "check")


def drill(
    kind: Annotated[
        str | None, typer.Argument(metavar="KIND|NOTE", help="A kind of drill, or a note with drill blocks.")
    ] = None,
    level: Annotated[int | None, typer.Option(min=1, max=3, metavar="N", help="From 1, the default, to 3.")] = None,
    count: Annotated[int | None, typer.Option(min=1, max=_MOST, metavar="N", help="How many of each drill.")] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="The same seed gives the same drills.")] = None,
    show_list: Annotated[bool, typer.Option("--list", help="Name the kinds.")] = False,
    quality: Annotated[bool, typer.Option("--quality", help="Measure variety and guessability.")] = False,
    as_json: Json = False,
) -> None:
    """Practise in the terminal. Type an answer to have it marked, or press Enter to see the working."""
    is_note = kind is not None and kind.lower().endswith((".md", ".txt"))
    try:
        kinds = list(CATALOGUE) if kind is None else [] if is_note and not quality else [require_kind(kind)]
    except DrillbookError as error:
        raise typer.BadParameter(str(error)) from None
    if show_list:
        _list_kinds(as_json)
    elif quality:
        from drillbook.cli.quality import show_quality

        show_quality(kinds, [level] if level else [1, 2, 3], seed or 0, count or _MEASURED, as_json)
    elif kind is None:
        raise typer.BadParameter("Name a kind of drill, or a note. To see the kinds: drillbook drill --list")
    else:
        _ask(kind, is_note, level or 1, count or 1, secrets.randbits(32) if seed is None else seed, as_json)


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
