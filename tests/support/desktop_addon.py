"""The add-on, installed in Anki's desktop app."""

import importlib
from datetime import timedelta

from tests.support.commands import run
from tests.support.desktop import press


def install_addon(desktop, vault):
    """Picks the vault in the dialog that opens with the profile. Returns what the first update says."""
    from aqt import addons, qt

    file = vault.root.parent / "drillbook.ankiaddon"
    assert run("addon", "-o", file).returncode == 0
    assert isinstance(desktop.mw.addonManager.install(str(file)), addons.InstallOk)
    importlib.invalidate_caches()
    desktop.mw.addonManager.loadAddons()
    qt.QFileDialog.getExistingDirectory = lambda *arguments: str(vault.root)
    desktop.when_asked(lambda dialog: (press(dialog, "Add a vault…"), press(dialog, "Save")))
    return finished(desktop, desktop.reopen_profile)


def menu():
    from aqt import gui_hooks

    return next(hook.__self__ for hook in gui_hooks.sync_did_finish._hooks if hook.__name__ == "sync_ended")


def choose(desktop, text):
    [ours] = [action.menu() for action in desktop.mw.form.menuTools.actions() if action.text() == "Drillbook"]
    [action] = [action for action in ours.actions() if action.text() == text]
    action.trigger()


def finished(desktop, start=None):
    """Runs an update, by default from the menu, and returns what it says."""
    last = menu().flow
    start() if start else choose(desktop, "Update Now")
    desktop.until(
        lambda: menu().flow not in (last, None) and not menu().flow.is_running and not desktop.mw.progress.busy()
    )
    return menu().flow.headline


class OpenPage:
    def __init__(self, desktop, dialog):
        self.desktop, self.dialog = desktop, dialog
        desktop.until(lambda: self.js("!!document.querySelector('h1')"))

    def js(self, script):
        return self.desktop.js(script, self.dialog.web)

    def click(self, selector):
        self.dialog.web.eval(f"document.querySelector({selector!r}).click()")

    def picture(self, path):
        self.desktop.picture(path, self.dialog)


def open_page(desktop):
    from aqt.qt import QDialog

    def find():
        return [
            each
            for each in desktop.mw.findChildren(QDialog)
            if type(each).__name__ == "PageWindow" and each.isVisible()
        ]

    return OpenPage(desktop, desktop.until(find)[0])


def page_text(desktop):
    page = open_page(desktop)
    text = page.js("document.body.innerText")
    page.dialog.close()
    return text


def add_exam(desktop, name, days, minutes, path, look=lambda dialog: None):
    """Opens the dialog from the menu, calls `look` once it has a verdict, and saves. Returns the page that opens."""
    from aqt.qt import Qt

    def act(dialog):
        try:
            dialog.name.setText(name)
            dialog.day.setDate(dialog.studies.today + timedelta(days))
            dialog.minutes.setValue(minutes)
            next(row for topic, row in dialog.tree.rows.items() if topic.path == path).setCheckState(
                0, Qt.CheckState.Checked
            )
            desktop.until(lambda: dialog.advice)
            look(dialog)
        finally:
            press(dialog, "Save")

    desktop.when_asked(act)
    choose(desktop, "New Exam…")
    return open_page(desktop)
