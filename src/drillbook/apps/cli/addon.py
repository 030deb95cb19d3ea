"""`drillbook addon`."""

from argparse import Namespace
from pathlib import Path

from drillbook.apps.cli.console import say
from drillbook.apps.cli.options import Commands, command


def declare(commands: Commands) -> None:
    """Adds the command and its flags to the parser."""
    add = command(commands, addon).add_argument
    default = Path("output", "drillbook.ankiaddon")
    add("-o", "--output", metavar="FILE.ankiaddon", type=Path, default=default, help=f"By default, {default}.")


def addon(given: Namespace) -> int:
    """Write the Anki add-on, which keeps the deck current whenever Anki opens."""
    from drillbook.apps.addon.bundle import write_addon

    write_addon(given.output)
    say(f"Wrote {given.output}.\nNext: double-click it, restart Anki, and choose your vault when it asks.")
    return 0
