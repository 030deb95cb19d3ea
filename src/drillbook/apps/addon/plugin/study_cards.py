"""A card as the planner sees it, and what an answer would make of it. Days are counted from today, which is 0."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

from anki.cards import CardId
from anki.notes import NoteId

from .answer_times import Kind
from .memory import Memory, MemoryModel, blend
from .review_log import AGAIN, GOOD
from .schema import Origin

SLIPS = 1.15  # answers for each learning step that is passed


class Habits(NamedTuple):
    """How one preset schedules, and how the learner fares with its facts, or with its drills."""

    model: MemoryModel
    retention: float | None  # FSRS's desired retention; None under SM-2
    longest_interval: int
    first_interval: int  # under SM-2, as is the next
    first_ease: float
    learning_days: int  # that the learning steps last; 0 if they end on the first day
    buries_new_siblings: bool
    strength: float  # see `MemoryModel.strength`
    first_memory: Memory  # at the end of a card's first day
    first_answers: float  # on that day
    answers_after_a_lapse: float


class Progress(NamedTuple):
    """Where a card stands that is no longer new."""

    memory: Memory
    last: int  # the day of its last answer
    due: int
    interval: float  # under SM-2, as is the next
    ease: float


@dataclass
class StudyCard:
    """One of our cards that is in play: it is not suspended, unless it waits."""

    id: CardId
    note: NoteId
    origin: Origin
    kind: Kind
    habits: Habits
    seconds: float  # for one answer
    progress: Progress | None  # None while it is new
    after: tuple[CardId, ...] = ()  # the cards that it waits for, and that are still to learn
    first_day: int = 0  # on which it can come; 1 if it is buried
    steps_left: int = 0  # learning steps that Anki will show today, whatever we plan
    spent: float = 0.0  # seconds, today

    def recall(self, progress: Progress | None, day: int) -> float:
        """The chance on that day, with no answer before then. It is 0 for a card that was never seen."""
        if progress is None:
            return 0.0
        return self.habits.model.recall(progress.memory.stability * self.habits.strength, max(0, day - progress.last))

    def cost(self, progress: Progress | None, day: int) -> float:
        """The seconds that it takes on that day, with the learning steps that may follow."""
        if progress is None:
            return self.seconds * self.habits.first_answers
        if day == 0 and self.steps_left:
            return self.seconds * self.steps_left * SLIPS
        return self.seconds * (1 + (1 - self.recall(progress, day)) * self.habits.answers_after_a_lapse)

    def studied(self, progress: Progress | None, day: int) -> Progress:
        """What is to be expected after that day: a blend of recalling it, and of forgetting and relearning it."""
        habits, model = self.habits, self.habits.model
        if progress is None:
            return self._scheduled(habits.first_memory, day, habits.first_interval, habits.first_ease)
        days, chance = day - progress.last, self.recall(progress, day)
        relearnt = model.after(model.after(progress.memory, days, AGAIN), 0, GOOD)
        memory = blend(model.after(progress.memory, days, GOOD), relearnt, chance)
        passed = days if day < progress.due else (progress.interval + days) / 2
        interval = math.pow(max(1.0, progress.interval, passed * progress.ease), chance)
        return self._scheduled(memory, day, interval, progress.ease)

    def _scheduled(self, memory: Memory, day: int, interval: float, ease: float) -> Progress:
        if self.habits.retention:
            interval = self.habits.model.interval(memory.stability, self.habits.retention)
        return Progress(memory, day, day + max(1, min(round(interval), self.habits.longest_interval)), interval, ease)
