"""Keeps the add-on at the version of the program, so that neither has to understand another version of the other."""

from __future__ import annotations

import re
from pathlib import Path

from . import runner
from .stored_files import StoredFile

_FOLDER = Path(__file__).parent
_OLDER_PROGRAM = """This add-on belongs to Drillbook {addon}, but {path} runs the older Drillbook {program}.

Upgrade that program, or choose a newer one under Tools › Drillbook › Vaults."""


class RestartNeeded(Exception):
    """A newer add-on is installed than the one that runs. The message is for the user."""


def _installed_version() -> str:
    return str(StoredFile(_FOLDER / "manifest.json", dict[str, object]).read().get("human_version", ""))


_RUNNING_VERSION = _installed_version()  # Anki runs the code that it loaded until it is restarted


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]


def match_program(command: list[str]) -> None:
    """Returns only if the running add-on and the program are of one version. A newer program installs its add-on."""
    program, installed = runner.version(command), _installed_version()
    if _numbers(program) < _numbers(installed):
        raise runner.Failed(_OLDER_PROGRAM.format(addon=installed, path=command[0], program=program))
    if program != installed:
        runner.set_up(command, anki_folder=_FOLDER.parents[1])
    if program != _RUNNING_VERSION:
        raise RestartNeeded(f"The add-on of Drillbook {program} is installed. Restart Anki to update your cards.")
