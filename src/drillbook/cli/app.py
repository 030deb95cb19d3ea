"""The `drillbook` command. Each subcommand imports its work when it runs, so that `--help` is quick."""

import io
import sys
from typing import Annotated

import typer

from drillbook.cli import build, cards, check, drill, ledger
from drillbook.cli.console import complain, report, say
from drillbook.pipeline.workers import collect_seldom
from drillbook.problems import DrillbookError
from drillbook.version import VERSION

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (build.build, cards.cards, check.check, drill.drill, ledger.leftovers, ledger.join, ledger.recover):
    app.command()(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        say(f"drillbook {VERSION}")
        raise typer.Exit


@app.callback()
def _drillbook(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Turn Obsidian notes into an Anki deck that stays current and makes you compute.

    Start with: drillbook build PATH-TO-YOUR-VAULT
    """


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    collect_seldom()
    try:
        app(prog_name="drillbook")
    except DrillbookError as error:
        report(error.problems)
        complain(f"error: {error}")
        sys.exit(1)
    except OSError as error:
        complain(f"error: {error}")
        sys.exit(1)
