"""The `drillbook` command. Each subcommand imports its work when it runs, so that `--help` is quick."""

import gc
import io
import os
import sys
from argparse import ArgumentParser

from drillbook.apps.cli import (
    addon,
    ask,
    build,
    cards,
    check,
    choose,
    correct,
    drill,
    exam,
    ledger,
    preview,
    quote,
    setup,
)
from drillbook.apps.cli.console import fail
from drillbook.apps.cli.options import UsageError
from drillbook.build.workers import collect_seldom
from drillbook.model.problems import DrillbookError
from drillbook.version import VERSION

_INTERRUPTED = 130


def parser() -> ArgumentParser:
    """The parser of the whole command line."""
    root = ArgumentParser(
        prog="drillbook",
        description="Turn Obsidian notes into an Anki deck that stays current and makes you compute.",
        epilog="Start with: drillbook setup PATH-TO-YOUR-VAULT",
        allow_abbrev=False,
    )
    root.add_argument("--version", action="version", version=f"drillbook {VERSION}", help="Show the version.")
    commands = root.add_subparsers(title="commands", metavar="COMMAND")
    for module in (setup, build, cards, choose, quote, ask, check, correct, drill, exam, preview, addon, ledger):
        module.declare(commands)
    return root


def main() -> None:
    """Runs the command, and exits with its status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # No float is ever computed, so NumPy need not start its threads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    collect_seldom()
    root = parser()
    given = root.parse_args()
    if "run" not in given:
        root.exit(2, root.format_help())
    try:
        status = given.run(given)
    except UsageError as error:
        given.parser.error(str(error))
    except KeyboardInterrupt:
        status = _INTERRUPTED
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 1
    except (DrillbookError, OSError) as error:
        status = fail(error)
    if "mmdr" not in sys.modules:  # which would report its objects as leaked
        gc.freeze()  # or Python would search all that is left for cycles on its way out
    sys.exit(status)
