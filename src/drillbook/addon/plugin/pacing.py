"""Keeps the waiting cards and the practice deck in step with what the user does outside a review."""

from __future__ import annotations

from aqt import gui_hooks, qt
from aqt.main import AnkiQt

from .locks import levels_are_earned
from .practice import end_practice
from .sweep import free_all, sweep, sweep_after_sync, switch_levels

_PACKAGE = __name__.partition(".")[0]


class Pacing:
    def __init__(self, mw: AnkiQt) -> None:
        self.mw = mw
        self.switch = qt.QAction("Levels Are Earned", mw)

    def install(self, menu: qt.QMenu) -> None:
        self.switch.setCheckable(True)
        self.switch.triggered.connect(self.switched)
        menu.addAction(self.switch)
        menu.aboutToShow.connect(self.show_switch)
        gui_hooks.state_will_change.append(self.screen_changing)
        gui_hooks.sync_did_finish.append(self.synced)
        gui_hooks.profile_will_close.append(self.leave_practice)
        gui_hooks.addons_dialog_will_delete_addons.append(self.addons_going)

    def show_switch(self) -> None:
        self.switch.setChecked(bool(self.mw.col and levels_are_earned(self.mw.col)))

    def switched(self) -> None:
        if self.mw.col:
            switch_levels(self.mw.col, not levels_are_earned(self.mw.col))
            self.mw.reset()

    def screen_changing(self, screen: str, before: str) -> None:
        """The user may have suspended or deleted a card that others wait for."""
        if self.mw.col and screen in ("deckBrowser", "overview", "review") and not self.mw.progress.busy():
            if screen == "deckBrowser":
                end_practice(self.mw.col)
            sweep(self.mw.col)
            self.mw.update_undo_actions()

    def synced(self) -> None:
        if self.mw.col:
            sweep_after_sync(self.mw.col)

    def leave_practice(self) -> None:
        if self.mw.col:
            end_practice(self.mw.col)

    def addons_going(self, dialog: object, packages: list[str]) -> None:
        if self.mw.col and _PACKAGE in packages:
            free_all(self.mw.col)
            self.mw.reset()
