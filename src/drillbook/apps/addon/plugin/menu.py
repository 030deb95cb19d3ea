"""Tools › Drillbook, and the update that runs when a profile opens."""

from __future__ import annotations

import atexit
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path

import aqt
from anki.hooks import wrap
from aqt import gui_hooks, qt, sync
from aqt.main import AnkiQt
from aqt.utils import tooltip

from . import runner
from .correcting import Correcting
from .dialogs import VaultsDialog, offer_to_set_aside
from .edits_page import EDITS_TITLE, edits_html
from .fixing import Fixing
from .flow import Flow, Step
from .mock_page import MOCK_TITLE
from .mock_window import MockWindow, tidy_up
from .pacing import Pacing
from .page import PageWindow
from .report_page import REPORT_TITLE
from .reviewing import Reviewing
from .settings import AddonSettings
from .standing_page import STANDING_TITLE
from .standing_window import StandingWindow
from .stored_files import UnreadableFile, VaultLocation


class Menu:
    """What each item of the menu does, and when an update starts by itself."""

    def __init__(self, mw: AnkiQt) -> None:
        self.mw = mw
        self.flow: Flow | None = None
        self.preview: subprocess.Popen[bytes] | None = None
        self.awaits_sync = self.sync_failed = False

    def settings(self) -> AddonSettings:
        return AddonSettings(Path(__file__).parent, self.mw.pm.name or "")

    def run(self, action: Callable[[], object]) -> None:
        """Every action starts here, as any may meet a file that cannot be read."""
        try:
            action()
        except UnreadableFile as error:
            if offer_to_set_aside(self.mw, error):
                self.run(action)

    def profile_opened(self) -> None:
        """Starts an update, unless a sync is to come first."""
        self.awaits_sync, self.sync_failed = self.mw.can_auto_sync(), False
        if not (self.awaits_sync or self.mw.restoring_backup):
            self.mw.progress.single_shot(0, partial(self.run, self.update_unasked))

    def sync_ended(self) -> None:
        """Starts the update that waited for the first sync, if that went well."""
        if self.awaits_sync and not self.sync_failed:
            self.awaits_sync = False
            self.mw.progress.single_shot(0, partial(self.run, self.update_unasked))
        self.sync_failed = False

    def sync_in_doubt(self, *arguments: object, **named: object) -> None:
        """Takes a sync for failed when it meets an error or offers a full sync."""
        self.sync_failed = True

    def full_sync_began(self, col: object) -> None:
        """The user has agreed to the full sync, so it has not failed."""
        self.sync_failed = False

    def profile_closing(self) -> None:
        self.awaits_sync, self.flow = False, None
        self.end_preview()

    def update_unasked(self) -> None:
        """Updates a profile that has vaults, or asks a new one for them."""
        self.take_offered_vaults()
        settings = self.settings()
        if settings.vaults or settings.is_new:
            self.update()

    def take_offered_vaults(self) -> None:
        """Takes the vaults that `drillbook setup` named. With several profiles, it asks first."""
        proposed = self.settings()
        if proposed.add_offered_vaults():
            is_meant = len(self.mw.pm.profiles()) == 1 or VaultsDialog(self.mw, proposed).exec()
            (proposed if is_meant else self.settings()).save()
        self.settings().settle_offers()

    def update(
        self, bring_back: bool = False, first: Callable[[], None] | None = None, step: Step | None = None
    ) -> None:
        """Builds and imports. `first` is a command to run before that; `bring_back` imports deleted notes again."""
        settings = self.settings()
        if self.flow and self.flow.is_running:
            tooltip("Drillbook is updating already.", parent=self.mw)
        elif not settings.vaults or settings.missing():
            self.choose_vaults()
        else:
            self.flow = Flow(
                self.mw, settings, bring_back, try_again=partial(self.run, partial(self.update, bring_back))
            )
            self.flow.step = step
            if first:
                self.flow.start_after(first)
            else:
                self.flow.start()

    def choose_vaults(self) -> None:
        self.settings().save()  # so that a profile with no use for Drillbook is asked only once
        settings = self.settings()
        if VaultsDialog(self.mw, settings).exec():
            settings.save()
            if settings.vaults and not settings.missing():
                self.update()

    def show_edits(self) -> None:
        PageWindow(self.mw, EDITS_TITLE, edits_html(self.settings().folder, self.flow.kept_edits if self.flow else []))

    def ask_again_about_duplicates(self) -> None:
        settings = self.settings()
        settings.replaces_duplicates = None
        settings.save()
        self.update()

    def show_report(self) -> None:
        if not (flow := self.flow):
            PageWindow(self.mw, REPORT_TITLE, "<p>There has been no update since Anki opened.</p>")
            return
        command, vaults = flow.settings.command, flow.settings.vaults

        def join(places: list[int]) -> None:
            vault, place = places
            pair = flow.reports[vault].unsure[place]
            self.run(partial(self.update, first=partial(runner.join, command, vaults[vault], pair.old.id, pair.new.id)))

        def forget(places: list[int]) -> None:
            vault, place = places
            choice = flow.reports[vault].unplaced[place]
            self.run(partial(self.update, first=partial(runner.forget, command, vaults[vault], choice.id)))

        def choose(places: list[int]) -> None:
            self.open_preview(vaults[places[0]])

        window = PageWindow(self.mw, REPORT_TITLE, flow.html, {"join": join, "forget": forget, "choose": choose})
        Correcting(self.mw, window, flow.settings, lambda _: self.run(self.update))

    def open_preview(self, vault: VaultLocation) -> None:
        self.end_preview()
        self.preview = runner.start_preview(self.settings().command, vault)
        tooltip("Your browser will show the cards. When you have chosen, use Update Now.", parent=self.mw)

    def end_preview(self) -> None:
        if self.preview:
            self.preview.terminate()
            self.preview.wait()
            self.preview = None


def install() -> None:
    """Puts the menu and our hooks into Anki."""
    mw = aqt.mw
    menu, pacing, submenu = Menu(mw), Pacing(mw), qt.QMenu("Drillbook", mw)
    standing = StandingWindow(mw, lambda exam: menu.run(lambda: MockWindow(mw, menu.settings(), exam)))
    for text, action in (
        ("Update Now", menu.update),
        (f"{STANDING_TITLE}…", standing.show),
        ("New Exam…", standing.edit),
        (f"{MOCK_TITLE}…", lambda: MockWindow(mw, menu.settings())),
        (f"{REPORT_TITLE}…", menu.show_report),
        (f"{EDITS_TITLE}…", menu.show_edits),
        ("Take Over From Other Plugins…", menu.ask_again_about_duplicates),
        ("Bring Back Deleted Notes", lambda: menu.update(bring_back=True)),
        ("Vaults…", menu.choose_vaults),
    ):
        item = qt.QAction(text, submenu)
        item.triggered.connect(lambda checked=False, action=action: menu.run(action))
        submenu.addAction(item)
    pacing.install(submenu)
    Reviewing(mw).install()
    Fixing(mw, menu).install()
    atexit.register(menu.end_preview)
    mw.form.menuTools.addMenu(submenu)
    mw.addonManager.setConfigAction(__name__.partition(".")[0], partial(menu.run, menu.choose_vaults))
    # Anki says that a sync ended, but not how. It failed if it met an error, or if a full sync was offered and refused.
    sync.handle_sync_error = wrap(sync.handle_sync_error, menu.sync_in_doubt, "before")
    sync.full_sync = wrap(sync.full_sync, menu.sync_in_doubt, "before")
    gui_hooks.collection_will_temporarily_close.append(menu.full_sync_began)
    gui_hooks.profile_did_open.append(menu.profile_opened)
    gui_hooks.sync_did_finish.append(menu.sync_ended)
    gui_hooks.profile_will_close.append(menu.profile_closing)
    gui_hooks.profile_will_close.append(tidy_up)
