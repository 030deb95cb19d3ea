"""Saves the verdicts that the learner gives on a page of findings. When the page closes, the cards are updated once."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass

from aqt.main import AnkiQt
from aqt.utils import showInfo

from . import runner
from .page import PageWindow
from .schema import from_json
from .settings import AddonSettings

AfterSaving = Callable[[dict[str, Sequence[str]]], None]  # takes the command that was run for each finding


@dataclass
class _Verdict:
    vault: int
    id: str
    verdict: str  # take, own, keep or undo; for a quote card that waits, accept, forget or reword
    tex: str = ""  # or the question

    @property
    def arguments(self) -> list[str]:
        if self.verdict in ("accept", "forget"):
            return [self.verdict, self.id]
        if self.verdict == "reword":
            return ["reword", f"--question={self.tex}", self.id]
        flags = {"take": [], "own": [f"--to={self.tex}"], "keep": ["--keep"], "undo": ["--undo"]}
        return ["correct", *flags[self.verdict], self.id]


class Correcting:
    """Serves one window."""

    def __init__(self, mw: AnkiQt, window: PageWindow, settings: AddonSettings, update: AfterSaving) -> None:
        self.mw, self.col, self.settings, self.update = mw, mw.col, settings, update
        self.window: PageWindow | None = window
        self.running, self.commands = 0, dict[str, Sequence[str]]()
        window.on_record = self.save
        window.finished.connect(self.window_closed)

    def save(self, record: object) -> None:
        given = from_json(_Verdict, record)
        command, vault = self.settings.command, self.settings.vaults[given.vault]
        self.running += 1
        self.mw.taskman.run_in_background(
            lambda: runner.on_vault(command, vault, given.arguments),
            lambda future: self.saved(given, future),
            uses_collection=False,
        )

    def saved(self, given: _Verdict, future: Future[None]) -> None:
        self.running -= 1
        error = future.exception()
        if error is None:
            self.commands[given.id] = given.arguments
        failure = str(error).removeprefix("error: ") if error else ""
        if self.window:
            self.window.call("verdictSaved", given.vault, given.id, failure)
        elif failure:
            showInfo(f"Your decision was not saved. {failure}", self.mw, title="Drillbook", textFormat="plain")
        self.update_if_done()

    def window_closed(self) -> None:
        self.window = None
        self.update_if_done()

    def update_if_done(self) -> None:
        if self.commands and not (self.window or self.running) and self.mw.col is self.col:
            saved, self.commands = self.commands, {}
            self.update(saved)
