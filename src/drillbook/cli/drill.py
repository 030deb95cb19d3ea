"""`drillbook drill`."""

import secrets
from typing import Annotated

import typer

from drillbook.cli.console import say, say_json
from drillbook.cli.options import Json
from drillbook.drills.catalogue import CATALOGUE, require_kind
from drillbook.problems import DrillbookError

_MOST = 100_000


def drill(
    kind: Annotated[str | None, typer.Argument(metavar="KIND", help="A kind of drill.")] = None,
    level: Annotated[int, typer.Option(min=1, max=3, metavar="N", help="1 is the easiest, 3 the hardest.")] = 1,
    count: Annotated[int, typer.Option(min=1, max=_MOST, metavar="N", help="How many to ask.")] = 1,
    seed: Annotated[int | None, typer.Option(metavar="N", help="The same seed gives the same drills.")] = None,
    show_list: Annotated[bool, typer.Option("--list", help="Name the kinds.")] = False,
    as_json: Json = False,
) -> None:
    """Practise in the terminal. Type an answer to have it marked, or press Enter to see the working."""
    if show_list:
        _list_kinds(as_json)
        return
    if kind is None:
        raise typer.BadParameter("Name a kind of drill. To see them: drillbook drill --list")
    try:
        require_kind(kind)
    except DrillbookError as error:
        raise typer.BadParameter(str(error)) from None
    from drillbook.cli.practice import practise
    from drillbook.drills.engine import load_kind, variants

    drawn = variants(load_kind(kind), level, secrets.randbits(32) if seed is None else seed, count)
    if as_json:
        fields = ("given", "answer", "question", "steps", "result", "check")
        say_json(
            {"kind": kind, "level": level, **{name: getattr(variant, name) for name in fields}} for variant in drawn
        )
    else:
        practise((f"{CATALOGUE[kind].title} · level {level}", variant) for variant in drawn)


def _list_kinds(as_json: bool) -> None:
    if as_json:
        say_json({"kind": name, "title": listing.title, "levels": [1, 2, 3]} for name, listing in CATALOGUE.items())
        return
    for name, listing in CATALOGUE.items():
        say(
            f"{name:24}{listing.title}\n{'':26}" + "; ".join(f"{n}: {text}" for n, text in enumerate(listing.levels, 1))
        )
