"""Runs the Drillbook command, with no shell."""

from __future__ import annotations

import json
import os
import re
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .schema import Report, from_json
from .stored_files import StoredFile, VaultLocation

_PATIENCE_SECONDS = 900
_ANKIS_OWN = ("PYTHON", "VIRTUAL_ENV", "LD_LIBRARY_PATH", "DYLD_")


class Failed(Exception):
    """An update or a command could not be done. The message is for the user."""


@dataclass
class Suggestion:
    """A card that is offered. Its sides are Markdown."""

    id: str
    front: str
    back: str


@dataclass
class ExamQuestion:
    """A question on a mock exam, as `exam --json` lists it."""

    id: str
    ordinal: int
    question: str
    marks: int
    minutes: int
    seed: int


def build(command: list[str], vault: VaultLocation, package: Path) -> Report:
    """A build that fails says why in its report, unless it could not even start."""
    report = package.with_suffix(".json")
    report.unlink(missing_ok=True)
    try:
        _run([*command, "build", f"--output={package}", f"--report={report}", *_place(vault)])
    except Failed:
        if not report.exists():
            raise
    return StoredFile(report, Report).read()


def version(command: list[str]) -> str:
    """The version of the Drillbook that the command runs."""
    if not (found := re.search(r"^drillbook (\d\S*)", _run([*command, "--version"]), re.MULTILINE)):
        raise Failed(f"{command[0]} is not Drillbook. Find it under Vaults.")
    return found[1]


def set_up(command: list[str], anki_folder: Path) -> None:
    """Has the program install its own add-on."""
    _run([*command, "setup", f"--anki-folder={anki_folder}"])


def recover(command: list[str], vault: VaultLocation, export: Path, root: str) -> None:
    """Rebuilds the vault's ledger from an export of its root deck."""
    _run([*command, "recover", f"--deck={root}", str(export), *_place(vault)])


def join(command: list[str], vault: VaultLocation, old: str, new: str) -> None:
    """Gives the history of the card with the guid `old` to that with `new`."""
    _run([*command, "join", old, new, *_place(vault)])


def forget(command: list[str], vault: VaultLocation, guid: str) -> None:
    """Forgets the learner's choice on a card."""
    _run([*command, "forget", guid, *_place(vault)])


def on_vault(command: list[str], vault: VaultLocation, arguments: Sequence[str]) -> None:
    """Runs a command whose last argument is the vault."""
    _run([*command, *arguments, *_place(vault)])


def suggestions(command: list[str], note: VaultLocation) -> list[Suggestion]:
    """Those of one note, the best first."""
    return from_json(list[Suggestion], json.loads(_run([*command, "cards", "--suggested", "--json", *_place(note)])))


def exam(command: list[str], vaults: Sequence[VaultLocation], flags: Sequence[str]) -> list[ExamQuestion]:
    """Writes a mock exam on these vaults."""
    places = sorted((each for vault in vaults for each in _place(vault)), key=lambda each: not each.startswith("--"))
    return from_json(list[ExamQuestion], json.loads(_run([*command, "exam", "--json", *flags, *places])))


def note_file(vault: VaultLocation, source: str) -> Path:
    """A note's path is from the vault's root, which may lie above the folder that the user added."""
    folder = Path(vault.path).absolute()
    for root in (folder, *folder.parents):
        if (file := root / source).is_file() and (file == folder or folder in file.parents):
            return file
    return folder / source


def split(command: list[str], vault: VaultLocation, guids: Sequence[str]) -> None:
    """Gives these cards new guids."""
    _run([*command, "split", *guids, *_place(vault)])


def start_preview(command: list[str], vault: VaultLocation) -> subprocess.Popen[bytes]:
    """It opens the browser, and serves the page until it is ended."""
    return _start([*command, "preview", *_place(vault)], subprocess.DEVNULL)


def _place(vault: VaultLocation) -> list[str]:
    path = str(Path(vault.path).absolute())
    return [f"--state={vault.state}", path] if vault.state else [path]


def _start(arguments: list[str], output: int) -> subprocess.Popen[bytes]:
    try:
        return subprocess.Popen(
            arguments,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            env={name: value for name, value in os.environ.items() if not name.startswith(_ANKIS_OWN)},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except OSError as error:
        raise Failed(f"{arguments[0]} could not be run ({error.strerror}). Find it under Vaults.") from error


def _run(arguments: list[str]) -> str:
    """Returns what it printed."""
    with _start(arguments, subprocess.PIPE) as process:
        try:
            printed, complaint = (
                each.decode(errors="replace") for each in process.communicate(timeout=_PATIENCE_SECONDS)
            )
        except subprocess.TimeoutExpired as error:
            process.kill()
            raise Failed(f"Drillbook was stopped after {_PATIENCE_SECONDS // 60} minutes.") from error
    if process.returncode:
        raise Failed(complaint.strip() or f"Drillbook ended with status {process.returncode}.")
    return printed
