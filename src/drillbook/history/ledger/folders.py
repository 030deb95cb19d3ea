"""Where a vault's ledger is kept."""

import hashlib
import os
from pathlib import Path

from drillbook.files import data_folder
from drillbook.notes.vault.index import LEDGER_FILE


def ledger_folder(vault: Path, state: Path | None) -> Path:
    """The folder `state` that the user named, or the vault, or one on this computer if the vault is read-only."""
    return state or (vault if _is_writable(vault / LEDGER_FILE) else folder_while_read_only(vault))


def file_name_for(subject: Path | str) -> str:
    """A short digest, which names what this computer keeps on a path or a deck."""
    return hashlib.sha256(os.fsencode(subject)).hexdigest()[:16]


def folder_while_read_only(vault: Path) -> Path:
    """Where this computer keeps the vault's ledger while the vault is read-only."""
    return data_folder() / "read-only-vaults" / file_name_for(vault.resolve())


def _is_writable(ledger: Path) -> bool:
    """A probe file is the only test that every file system answers truly, but it would disturb the vault."""
    folder = next(above for above in ledger.resolve().parents if above.exists())
    # The superuser passes every check of access, but should still respect a folder that was made read-only.
    return os.access(folder, os.W_OK) and bool(folder.stat().st_mode & 0o222 or os.name == "nt")
