"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from drillbook.drills.topics import parse_choice
from drillbook.problems import DrillbookError


def _drill_choice(value: str | None) -> str | None:
    try:
        return None if value is None else parse_choice([value])
    except DrillbookError as error:
        raise typer.BadParameter(str(error)) from None


NotesPath = Annotated[Path, typer.Argument(metavar="PATH", help="A vault, a folder in one, or a note.", readable=False)]
State = Annotated[Path | None, typer.Option(metavar="DIR", help="Keep the ledger here, not in the vault.")]
Deck = Annotated[str | None, typer.Option(metavar="NAME", help="The root deck. By default, the vault's name.")]
Drills = Annotated[
    str | None,
    typer.Option(
        metavar="WHICH", callback=_drill_choice, help="auto (by topic), all, none, or kinds joined by commas."
    ),
]
Seed = Annotated[int | None, typer.Option(metavar="N", help="Another seed gives the drills other numbers.")]
Jobs = Annotated[
    int,
    typer.Option(
        min=0, max=61, metavar="N", show_default=False, help="How many processes. By default, as many as help."
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON array.")]
