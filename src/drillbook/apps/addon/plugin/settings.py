"""What belongs to this computer: where Drillbook is, and each profile's vaults. Anki does not sync it."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from .stored_files import read_json, reading, write_json

_OFFERED = "offered.json"


class VaultLocation(NamedTuple):
    path: str
    state: str = ""  # the ledger's folder, where it is not the vault


def offer_vault(addon_folder: Path, vault: Path) -> None:
    """`drillbook setup` does not know the profile, so the next one to open takes the vault."""
    file = addon_folder / "user_files" / _OFFERED
    write_json(file, {**_offers(file), str(vault): []})


def _offers(file: Path) -> dict[str, list[str]]:
    """Each vault's path, with the profiles that have declined it."""
    with reading(file, {}) as offers:
        return {path: list(declined) for path, declined in offers.items()}


class Settings:
    def __init__(self, addon_folder: Path, profile: str) -> None:
        self.folder = addon_folder / "user_files"  # which outlives a new install
        self.packages = addon_folder / "packages"  # the last of each vault, so that a build need not repeat itself
        self._path, self._profile = self.folder / "settings.json", profile
        self._bundled: list[str] = read_json(addon_folder / "command.json", ["drillbook"])
        with reading(self._path, {}) as stored:
            self.is_new = profile not in stored.get("vaults", {})
            self.vaults = [VaultLocation(*vault) for vault in stored.get("vaults", {}).get(profile, [])]
            # Whether other plugins' cards give way to ours; None until the user is asked.
            self.replaces_duplicates: bool | None = stored.get("replaces", {}).get(profile)
            # A program that the user chose holds until the add-on is written by another Drillbook.
            chosen = stored.get("command") if stored.get("instead_of") == self._bundled else None
        self.command: list[str] = chosen or self._bundled

    def save(self) -> None:
        with reading(self._path, {}) as stored:
            stored.setdefault("vaults", {})[self._profile] = self.vaults
            stored.setdefault("replaces", {})[self._profile] = self.replaces_duplicates
        write_json(self._path, {**stored, "command": self.command, "instead_of": self._bundled})

    def add_offered_vaults(self) -> bool:
        """Whether any is new to this profile. The caller saves them or not, and then calls `settle_offers`."""
        known = [Path(vault.path) for vault in self.vaults]
        offered = (path for path, declined in _offers(self.folder / _OFFERED).items() if self._profile not in declined)
        new = [VaultLocation(path) for path in offered if Path(path) not in known]
        self.vaults += new
        return bool(new)

    def settle_offers(self) -> None:
        """A vault that this profile has not taken stays on offer to the others."""
        if offers := _offers(self.folder / _OFFERED):
            known = [Path(vault.path) for vault in self.vaults]
            left = {path: sorted({*offers[path], self._profile}) for path in offers if Path(path) not in known}
            write_json(self.folder / _OFFERED, left)

    def missing(self) -> list[str]:
        folders = [folder for vault in self.vaults for folder in vault if folder]
        return [path for path in (self.command[0], *folders) if not Path(path).exists()]
