"""The add-on's update, with no window."""

import json
import sys
from pathlib import Path

import anki.collection  # noqa: F401  (the library cannot be entered through any other of its modules)

import drillbook
from drillbook.apps.addon.plugin.package import Package
from drillbook.apps.addon.plugin.report_page import headline, report_html
from drillbook.apps.addon.plugin.update import Update, export_for_recovery
from drillbook.model.schema import Report, from_json
from tests.support.commands import run


def program_of_version(version, folder):
    """The command of a Drillbook that is today's in all but its version."""
    script = folder / f"drillbook-{version}.py"
    lines = [
        f"import runpy, sys; sys.path.insert(0, {str(Path(drillbook.__file__).parents[1])!r})",
        f"import drillbook.version; drillbook.version.VERSION = {version!r}",
        "runpy.run_module('drillbook', run_name='__main__')",
    ]
    script.write_text("\n".join(lines), encoding="utf-8")
    return [sys.executable, str(script)]


class Addon:
    def __init__(self, vault, anki, folder):
        self.vault, self.anki, self.col, self.folder = vault, anki, anki.col, folder

    def survey(self, build=True, **options):
        if build:
            self.vault.build(drills=None)
        return Update(self.col, [Package(self.vault.package)], self.folder, **options)

    def update(self, **options):
        update = self.survey(**options)
        assert not any(update.strangers)
        if update.is_needed():
            update.apply()
        return update.summary()

    def last_update(self):
        """Builds with the command and updates. Returns the headline, and the page."""
        file = self.vault.package.with_suffix(".json")
        assert run("build", self.vault.root, "-o", self.vault.package, "--report", file, "--jobs=1").returncode == 0
        reports, update = [from_json(Report, json.loads(file.read_bytes()))], self.survey(build=False)
        if update.is_needed():
            update.apply()
        return headline(reports, update.outcome()), report_html(reports, update.outcome())

    def recover(self):
        """As when the add-on has found cards that the ledger does not know, and the user agrees."""
        update, export = self.survey(), self.folder.parent / "export.apkg"
        assert update.strangers[0]
        export_for_recovery(self.col, root := update.strangers[0][0].root, export)
        result = run("recover", f"--deck={root}", export, self.vault.root)
        assert result.returncode == 0, result.stderr

    def card(self, search):
        [card] = self.anki.cards(search)
        return card

    def state(self):
        queries = (
            "SELECT id, flds, tags FROM notes",
            "SELECT id, did, odid, queue, due, ivl, data FROM cards",
            "SELECT * FROM revlog",
            "SELECT id, name FROM decks",
        )
        return [self.col.db.all(query) for query in queries]
