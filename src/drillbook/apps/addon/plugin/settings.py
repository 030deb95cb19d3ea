"""What belongs to this computer: where Drillbook is, and each profile's vaults. Anki does not sync it."""

from __future__ import annotations

from pathlib import Path

from .schema import short_hash
from .stored_files import StoredFile, StoredSettings, VaultLocation


def _offers(addon_folder: Path) -> StoredFile[dict[str, list[str]]]:
    """Each offered vault's path, with the profiles that have declined it."""
    return StoredFile(addon_folder / "user_files" / "offered.json", dict[str, list[str]])


def offer_vault(addon_folder: Path, vault: Path) -> None:
    """`drillbook setup` does not know the profile, so the next one to open takes the vault."""
    offers = _offers(addon_folder)
    offers.write({**offers.read(), str(vault): []})


class AddonSettings:
    """The settings of one profile, as they were stored when this was made."""

    def __init__(self, addon_folder: Path, profile: str) -> None:
        self.folder = addon_folder / "user_files"  # which outlives a new install
        self.packages = addon_folder / "packages"  # the last of each vault, so that a build need not repeat itself
        self._file, self._offers = StoredFile(self.folder / "settings.json", StoredSettings), _offers(addon_folder)
        self._profile = profile
        self._bundled = StoredFile(addon_folder / "command.json", list[str]).read() or ["drillbook"]
        stored = self._file.read()
        self.is_new = profile not in stored.vaults
        self.vaults = stored.vaults.get(profile, [])
        # Whether other plugins' cards give way to ours; None until the user is asked.
        self.replaces_duplicates = stored.replaces.get(profile)
        # A program that the user chose holds until the add-on is written by another Drillbook.
        self.command = stored.command if stored.command and stored.instead_of == self._bundled else self._bundled

    def package_of(self, vault: VaultLocation) -> Path:
        """Where the vault's last package lies."""
        return self.packages / f"{short_hash(ascii(vault))[:12]}.apkg"

    def save(self) -> None:
        """Leaves the other profiles as the file has them."""
        stored = self._file.read()
        stored.vaults[self._profile], stored.replaces[self._profile] = self.vaults, self.replaces_duplicates
        stored.command, stored.instead_of = self.command, self._bundled
        self._file.write(stored)

    def add_offered_vaults(self) -> bool:
        """Whether any is new to this profile. The caller saves them or not, and then calls `settle_offers`."""
        known = [Path(vault.path) for vault in self.vaults]
        offered = (path for path, declined in self._offers.read().items() if self._profile not in declined)
        new = [VaultLocation(path) for path in offered if Path(path) not in known]
        self.vaults += new
        return bool(new)

    def settle_offers(self) -> None:
        """A vault that this profile has not taken stays on offer to the others."""
        if offers := self._offers.read():
            known = [Path(vault.path) for vault in self.vaults]
            left = {path: sorted({*offers[path], self._profile}) for path in offers if Path(path) not in known}
            self._offers.write(left)

    def missing(self) -> list[str]:
        """The paths of the program, the vaults and the ledger folders that are not there."""
        folders = [folder for vault in self.vaults for folder in vault if folder]
        return [path for path in (self.command[0], *folders) if not Path(path).exists()]
