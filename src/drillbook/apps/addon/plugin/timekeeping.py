"""Shortens the day's plan when it is taking longer than was expected."""

from __future__ import annotations

from itertools import accumulate
from typing import NamedTuple

from anki.cards import CardId
from anki.collection import Collection
from anki.consts import QUEUE_TYPE_LRN

from .answer_times import answers_to, seconds_spent
from .decks import practice_deck
from .exam_order import cards_for
from .exam_plans import exams_to_plan, has_unburied, left_today, put_off_steps, replan
from .exams import Exam
from .holdings import rows
from .study_cards import SLIPS, StudyCard
from .study_reading import read_studies
from .undo_steps import undone_with_the_last_step

_LEEWAY, _LEEWAY_FOR_STEPS = 1.1, 1.2  # times the stated minutes
_LOOKS_EVERY = 45_000  # milliseconds, from answer to answer
_STEPS_LEFT = f"SELECT id, max(1, left % 1000) FROM cards WHERE queue = {QUEUE_TYPE_LRN}"


class _Watched(NamedTuple):
    day: int
    exams: list[Exam]
    cards: list[dict[CardId, StudyCard]]  # for each exam, those that no earlier one has


class _Today(NamedTuple):
    """One exam's day, in seconds."""

    stated: int
    spent: float
    steps: dict[CardId, float]  # the learning steps that are left
    rest: float  # for the cards that are not yet begun

    @property
    def runs_over(self) -> bool:
        return (
            bool(self.spent and self.rest) and self.spent + sum(self.steps.values()) + self.rest > _LEEWAY * self.stated
        )

    def steps_too_many(self) -> list[CardId]:
        """Once the time is up, the longest of those that would take the day far beyond it."""
        cards = sorted(self.steps, key=self.steps.__getitem__) if self.spent >= self.stated else []
        ends = accumulate(self.steps[card] for card in cards)
        return [card for card, end in zip(cards, ends) if self.spent + end > _LEEWAY_FOR_STEPS * self.stated]


class Timekeeper:
    """Watches the answers in one collection. It reads the cards once a day, so that an answer stays quick."""

    def __init__(self, col: Collection) -> None:
        self.col = col
        self._watched = _Watched(-1, [], [])
        self._last_look = 0

    def after_answer(self) -> bool:
        """Call it straight after an answer, with which it is then undone. Returns whether cards were put off."""
        [(latest,)] = rows(self.col, "SELECT coalesce(max(id), 0) FROM revlog")
        if abs(latest - self._last_look) < _LOOKS_EVERY:
            return False
        self._last_look = latest
        days = self._days()
        runs_over, steps = any(day.runs_over for day in days), [card for day in days for card in day.steps_too_many()]
        if not (runs_over or steps):
            return False
        before = left_today(self.col)
        with undone_with_the_last_step(self.col) as merge:
            if runs_over:
                replan(self.col, merge)
                self._watched = _Watched(-1, [], [])
            put_off_steps(self.col, steps)
        return bool(before - left_today(self.col))

    def _days(self) -> list[_Today]:
        if not (exams := exams_to_plan(self.col)) or practice_deck(self.col) or has_unburied(self.col):
            return []
        if self._watched[:2] != (self.col.sched.today, exams):
            self._watch(exams)
        left, steps, days = left_today(self.col), dict(rows(self.col, _STEPS_LEFT)), []
        for exam, cards in zip(exams, self._watched.cards):
            answers = answers_to(self.col, {card.id: card.kind for card in cards.values()}, only_today=True)
            ahead = [cards[card] for card in left & cards.keys()]
            days.append(
                _Today(
                    stated=60 * exam.minutes,
                    spent=sum(seconds_spent(its, cards[card].seconds) for card, its in answers.items()),
                    steps={card.id: card.seconds * steps[card.id] * SLIPS for card in ahead if card.id in steps},
                    rest=sum(card.cost(card.progress, 0) for card in ahead if not (card.id in steps or card.first_day)),
                )
            )
        return days

    def _watch(self, exams: list[Exam]) -> None:
        studies, taken = read_studies(self.col), set[CardId]()
        self._watched = _Watched(self.col.sched.today, exams, [])
        for exam in exams:
            own = {card.id: card for card in cards_for(exam, studies.cards) if card.id not in taken}
            self._watched.cards.append({} if exam.is_off(studies.today) else own)
            taken.update(own)
