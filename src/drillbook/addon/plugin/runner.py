"""Runs the Drillbook command, with no shell."""

from __future__ import annotations

import os
import subprocess
from pathlib import Path

from .settings import Vault

_PATIENCE_SECONDS = 900
_ANKIS_OWN = ("PYTHON", "VIRTUAL_ENV", "LD_LIBRARY_PATH", "DYLD_")


class Failed(Exception):
    """The message is for the user."""


def build(command: list[str], vault: Vault, package: Path) -> str:
    return _run([*command, "build", f"--output={package}", *_place(vault)])


def recover(command: list[str], vault: Vault, export: Path, root: str) -> str:
    return _run([*command, "recover", f"--deck={root}", str(export), *_place(vault)])


def _place(vault: Vault) -> list[str]:
    return [f"--state={vault.state}"] * bool(vault.state) + [str(Path(vault.path).absolute())]


def _run(arguments: list[str]) -> str:
    """Returns all that the command said."""
    try:
        result = subprocess.run(
            arguments,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_PATIENCE_SECONDS,
            env={name: value for name, value in os.environ.items() if not name.startswith(_ANKIS_OWN)},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Failed(f"Drillbook could not be run: {error}") from error
    if result.returncode:
        raise Failed(result.stderr.strip() or f"Drillbook ended with status {result.returncode}.")
    return f"{result.stdout}\n{result.stderr}".strip()
