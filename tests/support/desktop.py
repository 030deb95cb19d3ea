"""Runs a scenario inside Anki's desktop app, in a process of its own on a virtual screen."""

import os
import runpy
import shutil
import signal
import subprocess
import sys
import time
import traceback
from importlib.util import find_spec
from pathlib import Path

from tests.support.needs import ROOT, missing

_PATIENCE_SECONDS = 60


def in_desktop(scenario, folder):
    """Calls `scenario(desktop, folder)` there. It must be a function at the top level of its file."""
    if not (shutil.which("xvfb-run") and find_spec("PyQt6")):
        missing('Anki\'s desktop app needs xvfb-run and the extra "desktop-test"')
    environment = {
        **os.environ,
        "HOME": str(folder),
        "LANG": "C.UTF-8",
        "ANKI_SOFTWAREOPENGL": "1",
        "QT_QUICK_BACKEND": "software",  # which spares the processor from imitating a graphics card
        "ANKI_SINGLE_INSTANCE_KEY": f"drillbook-{os.getpid()}",
        "QTWEBENGINE_CHROMIUM_FLAGS": "--disable-gpu --no-sandbox",
    }
    screen = [
        "xvfb-run",
        "--auto-servernum",
        f"--server-num={100 + os.getpid() % 5000}",
        "--server-args=-screen 0 1400x1400x24",
    ]
    command = [*screen, sys.executable, "-m", __name__, scenario.__code__.co_filename, scenario.__name__, folder]
    log = folder / "desktop.log"
    with log.open("w", encoding="utf-8") as file:
        app = subprocess.Popen(command, cwd=ROOT, env=environment, stdout=file, stderr=file, start_new_session=True)
        try:
            app.wait(10 * _PATIENCE_SECONDS)
        except BaseException:
            os.killpg(app.pid, signal.SIGKILL)
            raise
    assert app.returncode == 0, log.read_text(encoding="utf-8")[-2500:]


class Desktop:
    def __init__(self, base):
        import anki.lang
        import aqt
        from aqt.profiles import ProfileManager

        anki.lang.set_lang("en_US")
        profiles = ProfileManager(ProfileManager.get_created_base_folder(str(base)))
        profiles.setupMeta()
        profiles.create("Student")
        profiles.meta.update(
            defaultLang="en_US", firstRun=False, check_for_updates=False, check_for_addon_updates=False
        )
        profiles.load("Student")
        profiles.save()
        profiles.db.close()
        self.app = aqt._run(["anki", "-b", str(base), "-p", "Student", "-l", "en_US"], exec=False)
        self.mw = aqt.mw
        self.errors = []
        sys.excepthook = lambda *error: self.errors.append("".join(traceback.format_exception(*error)))
        self.wait_for_decks()

    @property
    def col(self):
        return self.mw.col

    def until(self, condition):
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not (result := condition()):
            assert not self.errors, self.errors[0]
            assert time.monotonic() < deadline, "Anki never got there"
            self.app.processEvents()
            time.sleep(0.005)
        return result

    def pause(self, seconds):
        end = time.monotonic() + seconds
        self.until(lambda: time.monotonic() > end)

    def js(self, script, web=None):
        results = []
        (web or self.mw.web).evalWithCallback(script, results.append)
        return self.until(lambda: results)[0]

    def wait_for_decks(self):
        self.until(lambda: self.mw.col and self.mw.state == "deckBrowser" and not self.mw.progress.busy())
        self.until(lambda: self.js("!!document.querySelector('#studiedToday')"))

    def reopen_profile(self):
        closed = []
        self.mw.unloadProfile(lambda: closed.append(True))
        self.until(lambda: closed)
        self.mw.loadProfile()

    def study(self, deck):
        self.col.decks.select(self.col.decks.id_for_name(deck))

        def is_reviewing():
            # The list of decks is drawn in the background, and may arrive over the reviewer.
            self.mw.moveToState("review")
            self.pause(1.5)
            return self.js("!!document.querySelector('#qa > *')")

        self.until(is_reviewing)
        self.shown("question")

    def shown(self, side):
        self.until(
            lambda: self.mw.state != "review" or (self.mw.reviewer.state == side and not self.mw.progress.busy())
        )
        if self.mw.state == "review":
            self.js("window.settled = false; _queueAction(() => { window.settled = true })")
            self.until(lambda: self.js("window.settled"))

    def flip(self):
        self.mw.reviewer._showAnswer()
        self.shown("answer")

    def answer(self, ease):
        self.mw.reviewer._answerCard(ease)
        self.shown("question")

    def type(self, text, with_ctrl=False):
        """Real key presses, which Anki's shortcuts also see."""
        from aqt.qt import Qt
        from PyQt6.QtTest import QTest

        keys = {"\t": Qt.Key.Key_Tab, "\n": Qt.Key.Key_Return, "\x1b": Qt.Key.Key_Escape}
        held = Qt.KeyboardModifier.ControlModifier if with_ctrl else Qt.KeyboardModifier.NoModifier
        for character in text:
            QTest.keyClick(self.mw.windowHandle(), keys.get(character) or Qt.Key(ord(character.upper())), held)
            self.pause(0.03)

    def activate(self):
        """With no window manager, nothing else gives the window the keyboard."""
        self.mw.activateWindow()
        self.pause(0.2)

    def when_asked(self, act):
        """Calls `act` with the next modal dialog. Returns a list that then holds the dialog's text."""
        from aqt.qt import QLabel, QPushButton, QTimer

        texts, timer = [], QTimer(self.mw)

        def look():
            dialog = self.app.activeModalWidget()
            if dialog and dialog.findChildren(QPushButton):
                timer.stop()
                texts.append("\n".join(label.text() for label in dialog.findChildren(QLabel)))
                act(dialog)

        timer.timeout.connect(look)
        timer.start(20)
        return texts

    def picture(self, path, widget=None):
        self.pause(0.3)
        self.app.primaryScreen().grabWindow((widget or self.mw).winId()).save(str(path))


def press(dialog, text):
    from aqt.qt import QPushButton

    [button] = [button for button in dialog.findChildren(QPushButton) if button.text().replace("&", "") == text]
    button.click()


if __name__ == "__main__":
    file, name, folder = sys.argv[1:]
    status = 0
    try:
        desktop = Desktop(Path(folder, "anki"))
        runpy.run_path(file)[name](desktop, Path(folder))
        assert not desktop.errors, desktop.errors[0]
    except BaseException:
        traceback.print_exc(file=sys.__stderr__)
        status = 1
    os._exit(status)
