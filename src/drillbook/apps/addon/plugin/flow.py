"""An update as the user meets it: build in the background, ask where needed, apply, and say what was done."""

from __future__ import annotations

import tempfile
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from html import escape
from pathlib import Path
from typing import NamedTuple, TypeVar

from anki.collection import Collection, OpChanges
from aqt.main import AnkiQt
from aqt.operations import CollectionOp
from aqt.utils import showInfo, tooltip

from . import runner
from .dialogs import ask, choose, offer_to_set_aside
from .edits_page import EDITS_TITLE, edits_html
from .mismatches import SharedIds
from .package import Package
from .page import PageWindow
from .report_page import headline, problems_html, report_html
from .schema import Report
from .settings import AddonSettings
from .stored_files import EditInAnki, UnreadableFile
from .update import Update, export_for_recovery, root_deck_of
from .upgrading import RestartNeeded, match_program

T = TypeVar("T")
_SUMMARY_MILLISECONDS = 6000
_RETRY_MILLISECONDS = 300
_STRANGERS = """Anki holds {count:,} notes from {vault} that its ledger does not know, or knows in another form. \
Nothing was changed.

If another computer built them, wait until the vault has synced, then update again. If they are from another vault of \
the same name, add that one under Vaults.

If the ledger was lost, or a sync replaced it, recover it from Anki now. Every card then keeps its history."""
_DAMAGED = """{failure}

Anki holds enough to recover it, and every card then keeps its history. The damaged file is kept beside it."""
_WHICH_VAULT = "{conflict}\n\nWhich have you studied so far? It keeps the reviews, and the other's cards get new ids."
_DUPLICATES = """Another plugin has put {count:,} of these notes into Anki already.

Drillbook can give its own cards their schedules, then suspend the old ones and tag them drillbook::replaced. \
Nothing is deleted, and Edit > Undo takes it back. Otherwise you will have each card twice."""


class Step(NamedTuple):
    """The name that an update is to have in Anki's undo, and something more to do within that step."""

    name: str
    also: Callable[[Collection], None]


class Flow:
    """One update of all vaults. Afterwards it holds the `headline` and the `html` of its report."""

    def __init__(self, mw: AnkiQt, settings: AddonSettings, bring_back: bool, try_again: Callable[[], None]) -> None:
        self.mw, self.col, self.settings, self.bring_back = mw, mw.col, settings, bring_back
        self.try_again = try_again
        self.step: Step | None = None
        self._temporary = tempfile.TemporaryDirectory(prefix="drillbook-")
        self.folder = Path(self._temporary.name)
        self.reports: list[Report] = []  # one for each vault
        self.headline, self.html = "", "<p>An update is running.</p>"
        self.is_running = True
        self.retires: bool | None = None  # the user's answer, once asked
        self.recovered: set[tuple[int, str]] = set()  # a vault's index and a root deck, so that each is offered once
        self.kept_edits: list[EditInAnki] = []

    def start(self) -> None:
        self._in_background(self._build, self._survey, uses_collection=False)

    def start_after(self, task: Callable[[], None]) -> None:
        """Runs a command in the background, and then the update."""

        def run() -> None:
            match_program(self.settings.command)
            task()

        self._in_background(run, lambda _: self.start())

    def _in_background(self, task: Callable[[], T], then: Callable[[T], None], uses_collection: bool = True) -> None:
        def done(future: Future[T]) -> None:
            if self.mw.col is not self.col:  # the profile was closed meanwhile
                self._end()
                return
            try:
                then(future.result())
            except Exception as error:
                self._handle(error)

        if uses_collection:  # behind a progress window, so that no card is edited between the survey and the change
            self.mw.taskman.with_progress(task, done, label="Drillbook")
        else:
            self.mw.taskman.run_in_background(task, done, uses_collection=False)

    def _build(self) -> list[Package]:
        """None of them, if a build fails."""
        match_program(self.settings.command)
        paths = [self.settings.package_of(vault) for vault in self.settings.vaults]
        self.reports = [runner.build(self.settings.command, *pair) for pair in zip(self.settings.vaults, paths)]
        return [] if any(report.failure for report in self.reports) else [Package(path, self.folder) for path in paths]

    def _survey(self, packages: list[Package]) -> None:
        if self.mw.col is not self.col:
            self._end()
        elif self.mw.progress.busy():  # with a sync, perhaps
            self.mw.progress.single_shot(_RETRY_MILLISECONDS, lambda: self._survey(packages), False)
        elif not packages:
            self._explain_failed_build()
        else:
            self._in_background(lambda: Update(self.col, packages, self.settings.folder, self.bring_back), self._decide)

    def _decide(self, update: Update) -> None:
        for index, strangers in enumerate(update.strangers):
            if strangers and (index, strangers[0].root) not in self.recovered:
                question = _STRANGERS.format(count=len(strangers), vault=self.settings.vaults[index].path)
                self._offer_recovery(question, index, strangers[0].root)
                return
        if update.count_duplicates() and self.settings.replaces_duplicates is None:
            question = _DUPLICATES.format(count=update.count_duplicates())
            self.settings.replaces_duplicates = ask(self.mw, question, "Take their schedules", "Keep both")
            self.settings.save()
        if not self.settings.replaces_duplicates:
            update.leave_duplicates()
        if update.large and self.retires is None:
            decks = "\n".join(f"{deck}: {going:,} of {total:,}" for deck, going, total in update.large[:10])
            question = f"Many cards are no longer in your notes:\n\n{decks}\n\nSuspend them? They keep their history."
            self.retires = ask(self.mw, question, "Suspend them", "Keep them for now")
        if self.retires is False:
            update.keep_retired_cards()
        if not (update.is_needed() or self.step):
            self._finish(update)
            return

        def succeeded(changes: OpChanges) -> None:
            self._finish(update)

        apply = partial(self._apply, update)
        CollectionOp(self.mw, apply).success(succeeded).failure(self._handle).run_in_background()

    def _apply(self, update: Update, col: Collection) -> OpChanges:
        if self.step is None:
            return update.apply()
        start = col.add_custom_undo_entry(self.step.name)
        update.apply()
        self.step.also(col)
        return col.merge_undo_entries(start)

    def _explain_failed_build(self) -> None:
        index, report = next((index, report) for index, report in enumerate(self.reports) if report.failure)
        root = root_deck_of(self.col, report) if report.damaged_ledger else ""
        if root and (index, root) not in self.recovered:
            self._offer_recovery(_DAMAGED.format(failure=report.failure), index, root)
        else:
            self._fail(runner.Failed(report.failure), problems_html(report))

    def _offer_recovery(self, question: str, index: int, root: str) -> None:
        def recover() -> None:
            export_for_recovery(self.col, root, export := self.folder / "export.apkg")
            runner.recover(self.settings.command, self.settings.vaults[index], export, root)

        self.recovered.add((index, root))
        if ask(self.mw, question, "Recover the ledger", "Not now"):
            self.start_after(recover)
        else:
            self._give_up(question)

    def _offer_to_part(self, conflict: SharedIds) -> None:
        vaults = [self.settings.vaults[index] for index in conflict.vaults]
        studied = choose(self.mw, _WHICH_VAULT.format(conflict=conflict), [vault.path for vault in vaults], "Not now")
        if studied is None:
            self._give_up(str(conflict))
        else:
            other = vaults[1 - studied]
            self.start_after(lambda: runner.split(self.settings.command, other, conflict.guids))

    def _finish(self, update: Update) -> None:
        outcome = update.outcome()
        self.headline, self.html = headline(self.reports, outcome), report_html(self.reports, outcome)
        self.kept_edits = update.kept_edits
        if any(guid in work.changed for work in update.works for guid in work.edits) and update.kept_edits:
            self.headline += f" Text that you typed in Anki was kept: see Tools › Drillbook › {EDITS_TITLE}."
        if update.replaced_edits:
            PageWindow(self.mw, EDITS_TITLE, edits_html(self.settings.folder, update.kept_edits))
        tooltip(self.headline, _SUMMARY_MILLISECONDS, self.mw)
        self._end()

    def _handle(self, error: Exception) -> None:
        if isinstance(error, SharedIds):
            self._offer_to_part(error)
        elif isinstance(error, RestartNeeded):
            self._give_up(str(error))
            showInfo(str(error), self.mw, title="Drillbook", textFormat="plain")
        elif not isinstance(error, UnreadableFile):
            self._fail(error)
        else:
            self._give_up(str(error))  # first, so that nothing is left running if the file cannot be moved either
            if offer_to_set_aside(self.mw, error):
                self.try_again()

    def _fail(self, error: BaseException, details: str = "") -> None:
        self._give_up(str(error) if isinstance(error, runner.Failed) else repr(error), details)
        PageWindow(self.mw, "The update failed", self.html)

    def _give_up(self, reason: str, details: str = "") -> None:
        self.html = f'<p class="failure">{escape(reason)}</p>{details}<p>Nothing in Anki was changed.</p>'
        self._end()

    def _end(self) -> None:
        self.is_running = False
        self._temporary.cleanup()
