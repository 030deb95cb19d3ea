"""The add-on's files, and the .ankiaddon file that holds them."""

import json
import sys
import zipfile
from pathlib import Path

from drillbook.files import staged
from drillbook.model import schema
from drillbook.model.problems import DrillbookError
from drillbook.version import VERSION

_PLUGIN = Path(__file__).with_name("plugin")
MANIFEST = {
    "package": "drillbook_addon",
    "name": "Drillbook",
    "human_version": VERSION,
    "min_point_version": 241100,  # Anki 24.11
}


def addon_files() -> dict[str, str]:
    """The texts of the add-on's files, by name."""
    files = {path.name: path.read_text(encoding="utf-8") for path in sorted(_PLUGIN.iterdir()) if path.is_file()}
    files["schema.py"] = Path(schema.__file__).read_text(encoding="utf-8")
    files["__init__.py"] += "\nfrom .menu import install\n\ninstall()\n"
    files["manifest.json"] = json.dumps(MANIFEST)
    # -E and -P keep Anki's own Python settings, and whatever is in the current folder, out of ours.
    files["command.json"] = json.dumps([sys.executable, "-E", "-P", "-m", "drillbook"])
    return files


def write_addon(output: Path) -> None:
    """Writes the file that Anki installs on a double click."""
    if output.suffix.lower() != ".ankiaddon":
        raise DrillbookError(f"{output} cannot be the add-on. Name a file that ends in .ankiaddon.")
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        with staged(output) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, text in addon_files().items():
                archive.writestr(name, text)
    except OSError as error:
        raise DrillbookError(f"{output} could not be written ({error.strerror}).") from error
