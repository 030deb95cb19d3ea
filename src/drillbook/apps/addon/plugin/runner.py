"""Runs the Drillbook command, with no shell."""

from __future__ import annotations

import os
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .report import Report, read_report
from .settings import VaultLocation
from .stored_files import read_json

_PATIENCE_SECONDS = 900
_ANKIS_OWN = ("PYTHON", "VIRTUAL_ENV", "LD_LIBRARY_PATH", "DYLD_")


class Failed(Exception):
    """The message is for the user."""


def build(command: list[str], vault: VaultLocation, package: Path) -> Report:
    """A build that fails says why in its report, unless it could not even start."""
    report = package.with_suffix(".json")
    report.unlink(missing_ok=True)
    try:
        _run([*command, "build", f"--output={package}", f"--report={report}", *_place(vault)])
    except Failed:
        if not report.exists():
            raise
    return read_report(read_json(report, {}))


def version(command: list[str]) -> str:
    if not (found := re.search(r"^drillbook (\d\S*)", _run([*command, "--version"]), re.MULTILINE)):
        raise Failed(f"{command[0]} is not Drillbook. Find it under Vaults.")
    return found[1]


def set_up(command: list[str], anki_folder: Path) -> None:
    _run([*command, "setup", f"--anki-folder={anki_folder}"])


def recover(command: list[str], vault: VaultLocation, export: Path, root: str) -> None:
    _run([*command, "recover", f"--deck={root}", str(export), *_place(vault)])


def join(command: list[str], vault: VaultLocation, old: str, new: str) -> None:
    _run([*command, "join", old, new, *_place(vault)])


def forget(command: list[str], vault: VaultLocation, guid: str) -> None:
    _run([*command, "forget", guid, *_place(vault)])


def split(command: list[str], vault: VaultLocation, guids: Sequence[str]) -> None:
    _run([*command, "split", *guids, *_place(vault)])


def start_preview(command: list[str], vault: VaultLocation) -> subprocess.Popen[bytes]:
    """It opens the browser, and serves the page until it is ended."""
    silent = subprocess.DEVNULL
    return subprocess.Popen([*command, "preview", *_place(vault)], stdout=silent, stderr=silent, **_surroundings())


def _place(vault: VaultLocation) -> list[str]:
    path = str(Path(vault.path).absolute())
    return [f"--state={vault.state}", path] if vault.state else [path]


def _surroundings() -> dict[str, Any]:
    return {
        "stdin": subprocess.DEVNULL,
        "env": {name: value for name, value in os.environ.items() if not name.startswith(_ANKIS_OWN)},
        "creationflags": getattr(subprocess, "CREATE_NO_WINDOW", 0),
    }


def _run(arguments: list[str]) -> str:
    """Returns what it printed."""
    try:
        result = subprocess.run(
            arguments,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_PATIENCE_SECONDS,
            **_surroundings(),
        )
    except OSError as error:
        raise Failed(f"{arguments[0]} could not be run ({error.strerror}). Find it under Vaults.") from error
    except subprocess.TimeoutExpired as error:
        raise Failed(f"Drillbook was stopped after {_PATIENCE_SECONDS // 60} minutes.") from error
    if result.returncode:
        raise Failed(result.stderr.strip() or f"Drillbook ended with status {result.returncode}.")
    return str(result.stdout)
