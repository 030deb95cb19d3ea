"""Fix This Card: the reviewer's menu for the card that it shows."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import NamedTuple, Protocol, TypeVar

from anki.collection import Collection, OpChanges
from aqt import gui_hooks, qt
from aqt.main import AnkiQt
from aqt.reviewer import Reviewer
from aqt.utils import showInfo, tooltip

from . import fixes, runner
from .correcting import Correcting
from .fixes import Arguments, Fix, FixHistory
from .flow import Flow, Step
from .links import note_address
from .more_cards_page import MORE_TITLE, more_cards_html
from .page import PageWindow
from .report_page import findings_html
from .schema import ORIGIN_FIELD, Manifest, Origin, Report, origin_in
from .settings import AddonSettings
from .stored_files import VaultLocation

T = TypeVar("T")
SHORTCUT = "Ctrl+Shift+F"  # a plain letter would go into a card's box
_TITLE = "Fix This Card"
_NOT_REWORDED = ("basic", "cloze", "drill")


class Updater(Protocol):
    """What the add-on's menu does for us."""

    flow: Flow | None

    def settings(self) -> AddonSettings: ...
    def run(self, action: Callable[[], object]) -> None: ...
    def update(self, *, first: Callable[[], None] | None = None, step: Step | None = None) -> None: ...
    def open_preview(self, vault: VaultLocation) -> None: ...


class _Shown(NamedTuple):
    """The card under review. `vault` is the place of its vault in the settings."""

    guid: str
    origin: Origin
    vault: int
    manifest: Manifest


class Fixing:
    """Each fix is a command, and then an update. That update is its one step in Anki's undo."""

    def __init__(self, mw: AnkiQt, menu: Updater) -> None:
        self.mw, self.menu, self.history = mw, menu, FixHistory()

    def install(self) -> None:
        gui_hooks.reviewer_will_show_context_menu.append(self.add_entry)
        gui_hooks.state_shortcuts_will_change.append(self.add_shortcut)
        gui_hooks.operation_did_execute.append(self.follow_undo)
        gui_hooks.sync_will_start.append(self.history.forget)
        gui_hooks.profile_will_close.append(self.history.forget)
        gui_hooks.collection_will_temporarily_close.append(lambda col: self.history.forget())

    def add_entry(self, reviewer: Reviewer, more: qt.QMenu) -> None:
        if choices := self.choices(more):
            more.addSeparator()
            more.addMenu(choices)

    def add_shortcut(self, state: str, shortcuts: list[tuple[str, Callable[[], None]]]) -> None:
        if state == "review":
            shortcuts.append((SHORTCUT, self.pop_up))

    def pop_up(self) -> None:
        if choices := self.choices(self.mw):
            choices.setAttribute(qt.Qt.WidgetAttribute.WA_DeleteOnClose)
            choices.popup(self.mw.mapToGlobal(self.mw.rect().center()))
        else:
            tooltip("This card is not from Drillbook.", parent=self.mw)

    def choices(self, parent: qt.QWidget) -> qt.QMenu | None:
        """None for a card that is not ours."""
        note = self.mw.reviewer.card.note() if self.mw.reviewer.card else None
        if not (note and ORIGIN_FIELD in note and (origin := origin_in(note[ORIGIN_FIELD]))):
            return None
        choices, siblings = qt.QMenu(f"{_TITLE}\t{SHORTCUT}", parent), len(origin.card.ordinals)
        kind, has_a_note = origin.card.kind, bool(origin.card.source)
        for text, is_possible, action in (
            ("&Drop This Card" if siblings == 1 else f"&Drop All {siblings} Cards of This Text", True, self.drop),
            ("&Reword Its Question…", kind not in _NOT_REWORDED, self.reword),
            ("Decide Its &Finding…", note.has_tag("drillbook::check"), self.decide),
            ("&More Cards From This Note…", has_a_note, self.offer_more),
        ):
            self._add(choices, text, is_possible, partial(self.with_its_vault, note.guid, origin, action))
        address = qt.QUrl(note_address(origin.vault, origin.folder + origin.card.source))
        self._add(choices, "&Open the Note", has_a_note, lambda: qt.QDesktopServices.openUrl(address))
        return choices

    def _add(self, choices: qt.QMenu, text: str, is_possible: bool, action: Callable[[], object]) -> None:
        item = qt.QAction(text, choices)
        item.setEnabled(is_possible)
        item.triggered.connect(lambda: self.menu.run(action))
        choices.addAction(item)

    def with_its_vault(self, guid: str, origin: Origin, action: Callable[[_Shown], None]) -> None:
        settings = self.menu.settings()
        if self.menu.flow and self.menu.flow.is_running:
            tooltip("Drillbook is updating. Try again in a moment.", parent=self.mw)
            return
        for place, vault in enumerate(settings.vaults):
            if (manifest := fixes.manifest_of(settings.package_of(vault))) and guid in manifest.live:
                action(_Shown(guid, origin, place, manifest))
                return
        self._say(
            "This computer has not built this card's vault. Use Tools › Drillbook › Update Now, or add it under Vaults."
        )

    def drop(self, card: _Shown) -> None:
        self.apply(card.vault, fixes.dropping(card.guid, card.manifest))

    def reword(self, card: _Shown) -> None:
        was = card.origin.question.text if card.origin.question else ""
        dialog = qt.QInputDialog(self.mw)
        dialog.setWindowTitle(_TITLE)
        dialog.setLabelText("Your question, with formulas between $ signs. The answer stays the note's own text.")
        dialog.setTextValue(was)
        if dialog.exec() and (question := dialog.textValue().strip()) != was:
            self.apply(card.vault, fixes.rewording(card.guid, card.origin, question))

    def decide(self, card: _Shown) -> None:
        settings = self.menu.settings()
        vault = settings.vaults[card.vault]

        def update(saved: dict[str, Arguments]) -> None:
            step = self._step(card.vault, fixes.deciding(list(saved.values()), list(saved)))
            self.menu.run(partial(self.menu.update, step=step))

        def show(report: Report) -> None:
            if problems := [each for each in report.problems if card.guid in each.cards]:
                window = PageWindow(self.mw, _TITLE, findings_html(report, problems, card.vault))
                Correcting(self.mw, window, settings, update)
            else:
                self._say(
                    report.failure or "The check no longer doubts this card. The next update brings it up to date."
                )

        # The note may have changed since the last update.
        self._after(partial(runner.build, settings.command, vault, settings.package_of(vault)), show)

    def offer_more(self, card: _Shown) -> None:
        settings = self.menu.settings()
        vault = settings.vaults[card.vault]
        note = vault._replace(path=str(runner.note_file(vault, card.origin.card.source)))

        def show(cards: list[runner.Suggestion]) -> None:
            def add(places: list[int]) -> None:
                self.menu.run(partial(self.apply, card.vault, fixes.accepting([cards[at].id for at in places])))

            actions = {"add": add, "write": lambda _: self.menu.open_preview(note)}
            PageWindow(self.mw, MORE_TITLE, more_cards_html(Path(note.path).stem, cards), actions)

        self._after(partial(runner.suggestions, settings.command, note), show)

    def apply(self, vault: int, fix: Fix) -> None:
        commands = [(vault, each) for each in fix.commands]
        self.menu.update(first=partial(self._run, commands, self.menu.settings()), step=self._step(vault, fix))

    def _step(self, vault: int, fix: Fix) -> Step:
        def record(col: Collection) -> None:
            self.history.record(col, vault, fix)

        return Step(fix.name, record)

    @staticmethod
    def _run(commands: list[tuple[int, Arguments]], settings: AddonSettings) -> None:
        for vault, arguments in commands:
            runner.on_vault(settings.command, settings.vaults[vault], arguments)

    def follow_undo(self, changes: OpChanges, handler: object) -> None:
        """Anki has taken the cards back itself, so only the ledger is left."""
        if self.mw.col and (commands := self.history.catch_up(self.mw.col)):
            trouble = "Anki's cards have changed, but not the ledger, so the next update will change them back. "
            self._after(partial(self._run, commands, self.menu.settings()), lambda _: None, trouble)

    def _after(self, task: Callable[[], T], then: Callable[[T], None], trouble: str = "") -> None:
        """Runs a command behind a progress window, and says so if it fails."""

        def done(future: Future[T]) -> None:
            if error := future.exception():
                self._say(f"{trouble}{error}")
            else:
                then(future.result())

        self.mw.taskman.with_progress(task, done, label="Drillbook")

    def _say(self, text: str) -> None:
        showInfo(text, self.mw, title="Drillbook", textFormat="plain")
