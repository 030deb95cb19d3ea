"""What belongs to this computer: where Drillbook is, and each profile's vaults. Anki does not sync it."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import Any, NamedTuple

_OFFERED = "offered.json"


class VaultLocation(NamedTuple):
    path: str
    state: str = ""  # the ledger's folder, where it is not the vault


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}


def write_json(path: Path, value: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".tmp")
    with draft.open("w", encoding="utf-8") as file:
        json.dump(value, file)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def offer_vault(addon_folder: Path, vault: Path) -> None:
    """`drillbook setup` does not know the profile, so the next one to open takes the vault."""
    file = addon_folder / "user_files" / _OFFERED
    write_json(file, {**read_json(file), str(vault): []})  # with the profiles that have declined it


class Settings:
    def __init__(self, addon_folder: Path, profile: str) -> None:
        self.folder = addon_folder / "user_files"  # which outlives a new install
        self.packages = addon_folder / "packages"  # the last of each vault, so that a build need not repeat itself
        self._path, self._profile = self.folder / "settings.json", profile
        self._bundled: list[str] = read_json(addon_folder / "command.json")
        self._stored: dict[str, Any] = {"vaults": {}, "replaces": {}, **read_json(self._path)}
        self.is_new = profile not in self._stored["vaults"]
        self.vaults = [VaultLocation(*vault) for vault in self._stored["vaults"].get(profile, [])]
        # Whether other plugins' cards give way to ours; None until the user is asked.
        self.replaces_duplicates: bool | None = self._stored["replaces"].get(profile)
        # A program that the user chose holds until the add-on is written by another Drillbook.
        chosen = self._stored.get("command") if self._stored.get("instead_of") == self._bundled else None
        self.command: list[str] = chosen or self._bundled

    def save(self) -> None:
        self._stored["vaults"][self._profile] = self.vaults
        self._stored["replaces"][self._profile] = self.replaces_duplicates
        write_json(self._path, {**self._stored, "command": self.command, "instead_of": self._bundled})

    def add_offered_vaults(self) -> bool:
        """Whether any is new to this profile. The caller saves them or not, and then calls `settle_offers`."""
        known = [Path(vault.path) for vault in self.vaults]
        offered = (
            path for path, declined in read_json(self.folder / _OFFERED).items() if self._profile not in declined
        )
        new = [VaultLocation(path) for path in offered if Path(path) not in known]
        self.vaults += new
        return bool(new)

    def settle_offers(self) -> None:
        """A vault that this profile has not taken stays on offer to the others."""
        if offers := read_json(self.folder / _OFFERED):
            known = [Path(vault.path) for vault in self.vaults]
            left = {path: sorted({*offers[path], self._profile}) for path in offers if Path(path) not in known}
            write_json(self.folder / _OFFERED, left)

    def missing(self) -> list[str]:
        folders = [folder for vault in self.vaults for folder in vault if folder]
        return [path for path in (self.command[0], *folders) if not Path(path).exists()]
