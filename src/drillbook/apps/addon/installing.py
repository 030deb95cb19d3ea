"""Puts the add-on straight into Anki's folder, as a double click on its file would."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import platformdirs

from drillbook.apps.addon.bundle import MANIFEST, addon_files
from drillbook.apps.addon.plugin.settings import offer_vault
from drillbook.apps.addon.plugin.stored_files import StoredFile, UnreadableFile
from drillbook.files import durable, staged
from drillbook.model.problems import DrillbookError


def anki_folder() -> Path:
    """The folder in which Anki keeps its profiles and add-ons."""
    if chosen := os.environ.get("ANKI_BASE"):
        return Path(chosen)
    if sys.platform == "darwin":  # where platformdirs follows XDG_DATA_HOME, and Anki does not
        return Path.home() / "Library" / "Application Support" / "Anki2"
    return platformdirs.user_data_path("Anki2", appauthor=False, roaming=True)


def install_addon(anki: Path, vault: Path | None) -> Path:
    """Returns the add-on's folder. What an earlier version stored there stays."""
    if not (anki / "prefs21.db").is_file():
        advice = "Install Anki and open it once. If its profiles are elsewhere, name that folder with --anki-folder."
        raise DrillbookError(f"Anki keeps no profiles in {anki}. {advice}")
    folder = anki / "addons21" / str(MANIFEST["package"])
    try:
        meta = {**StoredFile(folder / "meta.json", dict[str, object]).read(), **MANIFEST, "disabled": False}
        _make_folder(anki, folder / "user_files")
        if vault:
            offer_vault(folder, vault)
        _replace_files(folder, {**addon_files(), "meta.json": json.dumps(meta)})
    except UnreadableFile as error:
        raise DrillbookError(f"{error} Mend it or move it away, and try again.") from error
    except OSError as error:
        raise DrillbookError(f"{folder} could not be written ({error.strerror}).") from error
    _require_that_anki_sees(folder)
    return folder


def _make_folder(anki: Path, folder: Path) -> None:
    """Windows hides a folder that the Microsoft Store's Python makes in AppData, but not one that cmd.exe makes."""
    if sys.platform == "win32" and anki.absolute().drive.endswith(":"):  # cmd.exe cannot start in a network folder
        # The command holds only our own names, since cmd.exe would act on a & or % in the user's.
        subprocess.run(f"mkdir {folder.relative_to(anki)}", shell=True, cwd=anki, capture_output=True)
    folder.mkdir(parents=True, exist_ok=True)


def _replace_files(folder: Path, files: dict[str, str]) -> None:
    """None is replaced until all are written, so that a full disk leaves no mixture of two versions."""
    with ExitStack() as drafts:
        for name, text in files.items():
            with durable(drafts.enter_context(staged(folder / name))) as file:
                file.write(text.encode())
    for module in folder.glob("*.py"):
        if module.name not in files:
            module.unlink()


def _require_that_anki_sees(folder: Path) -> None:
    """The real path of a file shows whether Windows has put it into the private copy of AppData."""
    real = Path(os.path.realpath(folder / "manifest.json")).parent
    if "LocalCache" in real.parts and "LocalCache" not in folder.parts:
        raise DrillbookError(
            f"Windows put the add-on into {real}, where Anki does not look, because this Python is from the Microsoft "
            "Store. Delete that folder, run `drillbook addon`, and double-click the file that it writes."
        )
