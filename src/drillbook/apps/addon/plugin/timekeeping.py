"""Shortens the day's plan when it is taking longer than was expected."""

from __future__ import annotations

from typing import NamedTuple

from anki.cards import CardId
from anki.collection import Collection
from anki.consts import QUEUE_TYPE_LRN

from .answer_times import answers_to, seconds_spent
from .decks import practice_deck
from .exam_order import cards_for
from .exam_plans import exams_to_plan, has_unburied, left_today, replan
from .exams import Exam
from .holdings import rows
from .study_cards import SLIPS, StudyCard
from .study_reading import read_studies
from .undo_steps import undone_with_the_last_step

_LEEWAY = 1.1  # times the stated minutes
_LOOKS_EVERY = 45_000  # milliseconds, from answer to answer
_STEPS_LEFT = f"SELECT id, max(1, left % 1000) FROM cards WHERE queue = {QUEUE_TYPE_LRN}"


class _Watched(NamedTuple):
    day: int
    exams: list[Exam]
    cards: list[dict[CardId, StudyCard]]  # for each exam, those that no earlier one has


class Timekeeper:
    """Watches the answers in one collection. It reads the cards once a day, so that an answer stays quick."""

    def __init__(self, col: Collection) -> None:
        self.col = col
        self._watched = _Watched(-1, [], [])
        self._last_look = 0

    def after_answer(self) -> bool:
        """Call it straight after an answer, with which it is then undone. Returns whether the day was planned anew."""
        [(latest,)] = rows(self.col, "SELECT coalesce(max(id), 0) FROM revlog")
        if abs(latest - self._last_look) < _LOOKS_EVERY:
            return False
        self._last_look = latest
        if not self.is_running_over():
            return False
        before = left_today(self.col)
        with undone_with_the_last_step(self.col) as merge:
            replan(self.col, merge)
        self._watched = _Watched(-1, [], [])
        return bool(before - left_today(self.col))

    def is_running_over(self) -> bool:
        """Whether an exam's day would end well past its minutes, and has cards left that could wait."""
        if not (exams := exams_to_plan(self.col)) or practice_deck(self.col) or has_unburied(self.col):
            return False
        if self._watched[:2] != (self.col.sched.today, exams):
            self._watch(exams)
        left, steps = left_today(self.col), dict(rows(self.col, _STEPS_LEFT))
        return any(self._runs_over(exam, cards, left, steps) for exam, cards in zip(exams, self._watched.cards))

    def _watch(self, exams: list[Exam]) -> None:
        studies, taken = read_studies(self.col), set[CardId]()
        self._watched = _Watched(self.col.sched.today, exams, [])
        for exam in exams:
            own = {card.id: card for card in cards_for(exam, studies.cards) if card.id not in taken}
            self._watched.cards.append({} if exam.is_off(studies.today) else own)
            taken.update(own)

    def _runs_over(
        self, exam: Exam, cards: dict[CardId, StudyCard], left: set[CardId], steps: dict[CardId, int]
    ) -> bool:
        ahead = [cards[card] for card in left & cards.keys()]
        if not (can_wait := [card for card in ahead if card.id not in steps and not card.first_day]):
            return False
        answers = answers_to(self.col, {card.id: card.kind for card in cards.values()}, only_today=True)
        seconds = sum(seconds_spent(its, cards[card].seconds) for card, its in answers.items())
        seconds += sum(card.seconds * steps.get(card.id, 0) * SLIPS for card in ahead)
        seconds += sum(card.cost(card.progress, 0) for card in can_wait)
        return bool(answers) and seconds > _LEEWAY * 60 * exam.minutes
