"""Keeps the waiting cards, the exams' plans and the practice deck in step with what the user does outside a review."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from anki.collection import OpChanges
from anki.hooks import wrap
from aqt import gui_hooks, qt
from aqt.main import AnkiQt

from .deletions import notice_arrivals
from .exam_plans import keep_planned
from .exams import copy_before_sync
from .locks import levels_are_earned
from .mark_copies import keep_marks_quietly
from .practice import end_practice
from .stored_files import UnreadableFile
from .sweep import free_all, sweep, sweep_after_sync, switch_levels

_PACKAGE = __name__.partition(".")[0]
_USER_FILES = Path(__file__).with_name("user_files")


class Pacing:
    """The hooks that run outside a review, and the menu's switch "Levels Are Earned"."""

    def __init__(self, mw: AnkiQt) -> None:
        self.mw = mw
        self.switch = qt.QAction("Levels Are Earned", mw)
        self.changed_since_sync = False
        self.has_synced = False  # or has tried to, since the profile opened

    def install(self, menu: qt.QMenu) -> None:
        self.switch.setCheckable(True)
        self.switch.triggered.connect(self.switched)
        menu.addAction(self.switch)
        menu.aboutToShow.connect(self.show_switch)
        gui_hooks.state_will_change.append(self.screen_changing)
        gui_hooks.collection_did_load.append(self.collection_loaded)
        gui_hooks.day_did_change.append(self.day_changed)
        gui_hooks.profile_did_open.append(self.record_arrivals)
        gui_hooks.operation_did_execute.append(self.operation_done)
        gui_hooks.sync_will_start.append(self.syncing)
        gui_hooks.sync_did_finish.append(self.synced)
        gui_hooks.profile_will_close.append(self.leave_practice)
        gui_hooks.addons_dialog_will_delete_addons.append(self.addons_going)
        if hasattr(AnkiQt, "_sync_collection_and_media"):  # which is private, so a later Anki may lack it
            AnkiQt._sync_collection_and_media = wrap(AnkiQt._sync_collection_and_media, self.sync, "around")  # type: ignore[method-assign]

    def show_switch(self) -> None:
        self.switch.setChecked(bool(self.mw.col and levels_are_earned(self.mw.col)))

    def switched(self) -> None:
        """Turns the switch over."""
        if self.mw.col:
            switch_levels(self.mw.col, not levels_are_earned(self.mw.col))
            self.plan()
            self.mw.reset()

    def screen_changing(self, screen: str, before: str) -> None:
        """The user may have suspended or deleted a card that others wait for."""
        if self.mw.col and screen in ("deckBrowser", "overview", "review") and not self.mw.progress.busy():
            if screen == "deckBrowser":
                end_practice(self.mw.col)
            sweep(self.mw.col)
            self.plan()
            self.mw.update_undo_actions()

    def collection_loaded(self, col: object) -> None:
        self.has_synced = False

    def plan(self) -> bool:
        """Not before a sync that is about to bring a phone's reviews. Returns whether a plan was made."""
        return bool(self.mw.col and (self.has_synced or not self.mw.can_auto_sync()) and keep_planned(self.mw.col))

    def day_changed(self) -> None:
        if not self.mw.progress.busy() and self.plan():
            self.mw.reset()

    def operation_done(self, changes: OpChanges, initiator: object) -> None:
        """Another add-on may have cleared our marks, or an import or a sync may have brought notes of ours."""
        if self.mw.col and changes.card and initiator is not self.mw.reviewer:
            keep_marks_quietly(self.mw.col)
            if changes.note:
                self.record_arrivals()

    def record_arrivals(self) -> None:
        if self.mw.col:
            with suppress(UnreadableFile, OSError):  # the next update says what is wrong with the file
                notice_arrivals(self.mw.col, _USER_FILES)

    def syncing(self) -> None:
        """Frees cards before a sync, so that it sends them."""
        if self.mw.col:
            copy_before_sync(self.mw.col)
            sweep(self.mw.col)

    def synced(self) -> None:
        """Mends and frees cards after a sync, and remembers whether another sync must send them."""
        self.has_synced = True
        if self.mw.col:
            self.changed_since_sync = sweep_after_sync(self.mw.col)

    def sync(
        self, mw: AnkiQt, after_sync: Callable[[], None], _old: Callable[[AnkiQt, Callable[[], None]], None]
    ) -> None:
        """Cards are freed and mended after a sync has sent its changes, so a second one takes them to the phone."""
        _old(mw, lambda: _old(mw, after_sync) if self.changed_since_sync else after_sync())

    def leave_practice(self) -> None:
        if self.mw.col:
            end_practice(self.mw.col)

    def addons_going(self, dialog: object, packages: list[str]) -> None:
        """Frees all waiting cards before this add-on is deleted."""
        if self.mw.col and _PACKAGE in packages:
            free_all(self.mw.col)
            self.mw.reset()
