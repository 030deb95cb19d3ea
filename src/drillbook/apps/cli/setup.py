"""`drillbook setup`."""

from argparse import Namespace
from pathlib import Path

from drillbook.apps.cli.console import say
from drillbook.apps.cli.options import Commands, command


def declare(commands: Commands) -> None:
    """Adds the command and its flags to the parser."""
    add = command(commands, setup).add_argument
    add("path", metavar="PATH", type=Path, nargs="?", help="A vault, or a folder in one. Not needed after an upgrade.")
    add("--anki-folder", metavar="DIR", type=Path, help="The folder with Anki's profiles, if you have moved it.")


def setup(given: Namespace) -> int:
    """Put the add-on into Anki, to keep a vault's deck current whenever Anki opens."""
    from drillbook.apps.addon.installing import anki_folder, install_addon
    from drillbook.notes.vault.vault import open_vault

    vault = open_vault(given.path) if given.path else None  # so that a wrong path or setting shows now
    installed = install_addon(given.anki_folder or anki_folder(), given.path and given.path.resolve())
    say(f"Put the add-on into {installed}.")
    if vault:
        say(f"Next: open Anki, or restart it. The cards of {vault.name} arrive, and follow your notes from then on.")
    else:
        say("Next: open Anki, or restart it. If it knows no vault yet, it asks for one.")
    return 0
