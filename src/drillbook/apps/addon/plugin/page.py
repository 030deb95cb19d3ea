"""A window that shows one of our pages, with MathJax. The HTML must have everything from a note escaped."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from html import escape
from pathlib import Path

from aqt import gui_hooks, qt
from aqt.main import AnkiQt
from aqt.webview import AnkiWebView

# By the first word of a button's `data-action`; numbers follow it.
Actions = Mapping[str, Callable[[list[int]], object]]
_OBSIDIAN = "obsidian://open?"
_MATHJAX = ["js/mathjax.js", "js/vendor/mathjax/tex-chtml-full.js"]
# Read with the code, since an upgrade replaces these files while it still runs.
_STYLE, _SCRIPT = (Path(__file__).with_name(name).read_text(encoding="utf-8") for name in ("page.css", "page.js"))


class PageWindow(qt.QDialog):
    """A window with one page. It opens as it is made, and a button with an action closes it."""

    def __init__(self, mw: AnkiQt, title: str, html: str, actions: Actions | None = None) -> None:
        super().__init__(mw)
        self.page_actions = actions or {}
        self.on_record: Callable[[object], None] | None = None  # takes what the page sends as JSON, and it stays open
        self.setWindowTitle(f"Drillbook: {title}")
        self.setAttribute(qt.Qt.WidgetAttribute.WA_DeleteOnClose)
        self.web = AnkiWebView(self)
        self.web.set_bridge_command(self.on_message, self)
        body = f"<h1>{escape(title)}</h1>{html}<script>{_SCRIPT}</script>"
        self.web.stdHtml(
            body,
            js=_MATHJAX if "\\(" in html or "data-verdict" in html or "\\[" in html else [],
            head=f"<style>{_STYLE}</style>",
            context=self,
        )
        layout = qt.QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.web)
        gui_hooks.profile_will_close.append(self.leave)
        self.resize(1020, 680)
        self.show()

    def on_message(self, message: str) -> None:
        """Opens a link in Obsidian, or runs the action of a button."""
        if message.startswith(_OBSIDIAN):
            qt.QDesktopServices.openUrl(qt.QUrl(message))
            return
        if message.startswith("{") and self.on_record:
            self.on_record(json.loads(message))
            return
        name, *numbers = message.split(" ")
        if name in self.page_actions and all(map(str.isdecimal, numbers)):
            self.leave()
            self.page_actions[name](list(map(int, numbers)))

    def call(self, function: str, *arguments: object) -> None:
        """Runs a function of the page's script."""
        self.web.eval(f"{function}(...{json.dumps(arguments)})")

    def leave(self) -> None:
        qt.QTimer.singleShot(0, self.close)  # not while the page, or a hook, is still calling us

    def done(self, result: int) -> None:
        gui_hooks.profile_will_close.remove(self.leave)
        self.web.cleanup()
        super().done(result)
