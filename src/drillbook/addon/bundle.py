"""Writes the .ankiaddon file."""

import json
import sys
import zipfile
from pathlib import Path

from drillbook.files import staged
from drillbook.problems import DrillbookError
from drillbook.version import VERSION

_PLUGIN = Path(__file__).with_name("plugin")
_OLDEST_ANKI = 241100  # 24.11


def write_addon(output: Path) -> None:
    if output.suffix.lower() != ".ankiaddon":
        raise DrillbookError(f"{output} cannot be the add-on. Name a file that ends in .ankiaddon.")
    manifest = {
        "package": "drillbook_addon",
        "name": "Drillbook",
        "human_version": VERSION,
        "min_point_version": _OLDEST_ANKI,
    }
    files = {path.name: path.read_text(encoding="utf-8") for path in sorted(_PLUGIN.iterdir()) if path.is_file()}
    files["__init__.py"] += "\nfrom .menu import install\n\ninstall()\n"
    files["manifest.json"] = json.dumps(manifest)
    # -E and -P keep Anki's own Python settings, and whatever is in the current folder, out of ours.
    files["command.json"] = json.dumps([sys.executable, "-E", "-P", "-m", "drillbook"])
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        with staged(output) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, text in files.items():
                archive.writestr(name, text)
    except OSError as error:
        raise DrillbookError(f"{output} could not be written ({error.strerror}).") from error
