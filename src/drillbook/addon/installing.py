"""Puts the add-on straight into Anki's folder, as a double click on its file would."""

import json
import os
from pathlib import Path

import platformdirs

from drillbook.addon.bundle import MANIFEST, addon_files
from drillbook.addon.plugin.settings import offer_vault, read_json
from drillbook.files import write_atomically
from drillbook.problems import DrillbookError


def anki_folder() -> Path:
    return Path(os.environ.get("ANKI_BASE") or platformdirs.user_data_dir("Anki2", appauthor=False, roaming=True))


def install_addon(anki: Path, vault: Path | None) -> Path:
    """Returns the add-on's folder. What an earlier version stored there stays."""
    if not (anki / "prefs21.db").is_file():
        advice = "Install Anki and open it once. If its profiles are elsewhere, name that folder with --anki-folder."
        raise DrillbookError(f"Anki keeps no profiles in {anki}. {advice}")
    folder = anki / "addons21" / str(MANIFEST["package"])
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in addon_files().items():
            write_atomically(folder / name, text.encode())
        meta = {**read_json(folder / "meta.json"), **MANIFEST, "disabled": False}
        write_atomically(folder / "meta.json", json.dumps(meta).encode())
        if vault:
            offer_vault(folder, vault)
    except OSError as error:
        raise DrillbookError(f"{folder} could not be written ({error.strerror}).") from error
    return folder
