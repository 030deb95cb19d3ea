"""Opens the page of exams and weak spots, and does what its buttons ask."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from datetime import timedelta

from anki.cards import CardId
from aqt.main import AnkiQt
from aqt.operations import QueryOp
from aqt.utils import tooltip

from .decks import practice_deck
from .exam_dialog import ExamDialog
from .exam_plans import delete_exam, exams_to_plan, keep_planned, save_exam
from .exams import Exam
from .page import Actions, PageWindow
from .planning import Plan
from .practice import end_practice, start_practice
from .runner import Failed
from .standing import Overview, overview
from .standing_page import STANDING_TITLE, standing_html
from .study_reading import Studies, read_studies

_USUAL_DAYS, _USUAL_MINUTES = 21, 45  # what a new exam starts with


class StandingWindow:
    """The page, the dialog of an exam, and practice."""

    def __init__(self, mw: AnkiQt, open_mock_exams: Callable[[Exam], object]) -> None:
        self.mw, self.open_mock_exams = mw, open_mock_exams

    def show(self) -> None:
        self._catch_up()
        QueryOp(parent=self.mw, op=overview, success=self._open).run_in_background()

    def _catch_up(self) -> None:
        """Practice has borrowed cards, and the day may have turned."""
        assert self.mw.col
        if practice_deck(self.mw.col):
            end_practice(self.mw.col)
            self.mw.moveToState("deckBrowser")
        if keep_planned(self.mw.col):
            self.mw.reset()

    def _open(self, view: Overview) -> None:
        areas, plans = view.areas, [exam.advice.plan for exam in view.exams]

        def cards_at(places: list[int]) -> list[CardId]:
            return [card for place in places for card in areas[place].cards]

        actions: Actions = {
            "new": lambda _: self.edit(),
            "edit": lambda places: self.edit(plans[places[0]].exam),
            "delete": lambda places: self.delete(plans[places[0]].exam),
            "study": lambda places: self.study(plans[places[0]]),
            "mock": lambda places: self.open_mock_exams(plans[places[0]].exam),
            "weak": lambda _: self.practise(view.spots.forgotten),
            "practise": lambda places: self.practise(cards_at(places)),
            "practise-waiting": lambda places: self.practise(cards_at(places), waiting_too=True),
        }
        PageWindow(self.mw, STANDING_TITLE, standing_html(view), actions)

    def edit(self, exam: Exam | None = None) -> None:
        """Asks for a new exam, or for changes to this one."""

        def ask(studies: Studies) -> None:
            assert self.mw.col
            given = exam or Exam(date=str(studies.today + timedelta(_USUAL_DAYS)), minutes=_USUAL_MINUTES)
            others = [other for other in exams_to_plan(self.mw.col) if other.id != given.id]
            dialog = ExamDialog(self.mw, studies, given, others)
            if is_saved := dialog.exec():
                save_exam(self.mw.col, dialog.exam())
                self.mw.reset()
            dialog.deleteLater()
            if is_saved or exam:
                self.show()

        self._catch_up()
        QueryOp(parent=self.mw, op=read_studies, success=ask).run_in_background()

    def delete(self, exam: Exam) -> None:
        assert self.mw.col
        delete_exam(self.mw.col, exam)
        self.mw.reset()
        tooltip("The exam is deleted. Edit › Undo brings it back.", parent=self.mw)
        self.show()

    def study(self, plan: Plan) -> None:
        """Opens the top deck that holds most of today's cards."""
        col, today = self.mw.col, plan.days[0]
        assert col
        decks = Counter(col.decks.name(col.get_card(card).did) for card in (*today.new, *today.due, *today.early))
        tops = Counter(name.partition("::")[0] for name in decks.elements())
        if deck := col.decks.id_for_name(tops.most_common(1)[0][0]):
            col.decks.select(deck)
            self._review()

    def practise(self, cards: Iterable[CardId], waiting_too: bool = False) -> None:
        """Opens a practice deck with these cards."""
        assert self.mw.col
        try:
            start_practice(self.mw.col, cards, waiting_too)
        except Failed as failure:
            tooltip(str(failure), parent=self.mw)
            self.mw.moveToState("deckBrowser")
        else:
            self._review()
        self.mw.update_undo_actions()

    def _review(self) -> None:
        assert self.mw.col
        self.mw.col.startTimebox()
        self.mw.moveToState("review")
