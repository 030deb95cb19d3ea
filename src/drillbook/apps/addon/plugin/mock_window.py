"""Tools › Drillbook › Mock Exams."""

from __future__ import annotations

from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field

import aqt
from aqt import qt
from aqt.main import AnkiQt
from aqt.utils import showInfo

from .exams import Exam, today_in
from .mock_mistakes import DECK_NAME, remove_empty_decks, review_mistakes
from .mock_page import MOCK_TITLE, mock_html
from .mock_papers import MOST_MINUTES, Paper, Papers, Subject, subjects, weights_of
from .page import PageWindow
from .schema import from_json
from .settings import AddonSettings
from .wording import count


@dataclass
class _Request:
    """What a button of the page sends."""

    do: str = ""
    subject: int = 0
    minutes: int = 0
    paper: str = ""
    wrong: list[int] = field(default_factory=list)


class MockWindow:
    """It opens as it is made, with the `exam` selected if one is given."""

    def __init__(self, mw: AnkiQt, settings: AddonSettings, exam: Exam | None = None) -> None:
        assert mw.col
        self.mw, self.papers, self.subjects = mw, Papers(settings, mw.pm.name or ""), subjects(mw.col)
        wanted = Subject.of(exam) if exam else None
        self._show(next((at for at, subject in enumerate(self.subjects) if subject == wanted), 0))

    def _show(self, chosen: int) -> None:
        self.listed = self.papers.latest_first()
        self.window = PageWindow(self.mw, MOCK_TITLE, mock_html(self.subjects, chosen, self.listed))
        self.window.on_record = self._on_record

    def _on_record(self, record: object) -> None:
        with suppress(TypeError):
            request = from_json(_Request, record)
            qt.QTimer.singleShot(0, lambda: self._do(request))  # not while the page is still calling us

    def _do(self, request: _Request) -> None:
        paper = next((each for each in self.listed if each.id == request.paper), None)
        if request.do == "write" and request.subject in range(len(self.subjects)):
            self._write(request.subject, max(1, min(request.minutes, MOST_MINUTES)))
        elif paper and request.do == "review":
            self._review(paper, request.wrong)
        elif paper:
            self._open(paper, solutions=request.do == "solutions")

    def _write(self, chosen: int, minutes: int) -> None:
        if not (col := self.mw.col):
            return
        subject, day = self.subjects[chosen], today_in(col).isoformat()

        def done(future: Future[Paper]) -> None:
            if error := future.exception():
                self._say(str(error))
                return
            with suppress(RuntimeError):  # the window may have been closed meanwhile
                self.window.close()
            self._show(chosen)
            self._open(future.result())

        self.mw.taskman.with_progress(
            lambda: self.papers.write(subject, minutes, weights_of(col, subject), day),
            done,
            self.window,
            label="Drillbook is writing a paper.",
        )

    def _open(self, paper: Paper, solutions: bool = False) -> None:
        file = self.papers.file_of(paper, solutions)
        if not file.exists():
            self._say(f"{file} is no longer there.")
        elif not qt.QDesktopServices.openUrl(qt.QUrl.fromLocalFile(str(file))):
            self._say(f"No browser could be started. Open this file in one: {file}")

    def _review(self, paper: Paper, places: list[int]) -> None:
        if not self.mw.col:
            return
        wrong = [question for at, question in enumerate(paper.questions) if at in places]
        coming = review_mistakes(self.mw.col, wrong)
        self.mw.reset()
        self.mw.update_undo_actions()
        said = [f"Added {count(coming, 'card')} to today's review, under “{DECK_NAME}”."] if coming else []
        if coming < len(wrong):
            said.append(f"Left out {count(len(wrong) - coming, 'card')} that you have deleted or suspended since.")
        self.window.call("mistakesSaved", paper.id, " ".join(said))

    def _say(self, text: str) -> None:
        showInfo(text, self.mw, title="Drillbook", textFormat="plain")


def tidy_up() -> None:
    """For when the profile closes. Any earlier, removing a deck would stand between the user and their undo."""
    if aqt.mw.col:
        remove_empty_decks(aqt.mw.col)
