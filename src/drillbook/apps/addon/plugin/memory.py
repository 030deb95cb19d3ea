"""How likely a card is to be recalled on a later day, by the formulas of FSRS.

Anki gives only today's value, and none under SM-2. Nothing that is worked out here is ever written to a card.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .review_log import AGAIN, GOOD, HARD

# Those of FSRS 6, which Anki uses until the user has optimised their own.
_DEFAULTS = (
    *(0.212, 1.2931, 2.3065, 8.2956),  # the first stability, by button
    *(6.4133, 0.8334, 3.0194, 0.001),  # difficulty
    *(1.8722, 0.1666, 0.796),  # after recall
    *(1.4835, 0.0614, 0.2629, 1.6483),  # after a lapse
    *(0.6014, 1.8729),  # Hard and Easy
    *(0.5425, 0.0912, 0.0658),  # on the same day
    0.1542,  # decay
)
_FSRS_5, _ITS_LAST_TWO = 19, (0.0, 0.5)  # it has fewer parameters, and a fixed decay
_EASY = 4
_LEAST_STABILITY, _MOST_STABILITY = 0.001, 36_500.0
_STRENGTHS = [2 ** (step / 4) for step in range(-28, 17)]
_DOUBT = 1.0  # the standard deviation of a strength's logarithm, before any answer is seen


class Memory(NamedTuple):
    """What FSRS knows of one card."""

    stability: float  # the days after which recall is 90%
    difficulty: float  # from 1 to 10


class Trial(NamedTuple):
    """A card's first answer on a later day."""

    strain: float  # the days since its last answer, over its stability
    was_recalled: bool


class MemoryModel:
    """FSRS with the parameters of one preset. Those of FSRS 4, and any that make no sense, give way to the defaults."""

    def __init__(self, parameters: Sequence[float] = ()) -> None:
        given = (*parameters, *_ITS_LAST_TWO) if len(parameters) == _FSRS_5 else tuple(parameters)
        is_usable = len(given) == len(_DEFAULTS) and all(0 <= each <= 100 for each in given) and 0.1 <= given[-1] <= 1
        self._w = given if is_usable else _DEFAULTS
        self._decay = -self._w[20]
        self._factor = math.pow(0.9, 1 / self._decay) - 1
        self._easiest = self._first_difficulty(_EASY)

    def recall(self, stability: float, days: float) -> float:
        return math.pow(1 + self._factor * days / stability, self._decay)

    def interval(self, stability: float, retention: float) -> float:
        """The days after which recall has fallen to `retention`."""
        return stability / self._factor * (math.pow(retention, 1 / self._decay) - 1)

    def first(self, button: int) -> Memory:
        return _bounded(self._w[button - 1], self._first_difficulty(button))

    def after(self, memory: Memory, days: int, button: int) -> Memory:
        """The memory after an answer, so many days after the one before."""
        w = self._w
        harder = memory.difficulty - w[6] * (button - GOOD) * (10 - memory.difficulty) / 9
        if days <= 0:
            stability = self._stability_on_the_same_day(memory, button)
        elif button == AGAIN:
            stability = self._stability_after_a_lapse(memory, days)
        else:
            stability = self._stability_after_recall(memory, days, button)
        return _bounded(stability, w[7] * self._easiest + (1 - w[7]) * harder)

    def _first_difficulty(self, button: int) -> float:
        return self._w[4] - math.exp(self._w[5] * (button - 1)) + 1

    def _stability_on_the_same_day(self, memory: Memory, button: int) -> float:
        w = self._w
        growth = math.exp(w[17] * (button - GOOD + w[18])) * math.pow(memory.stability, -w[19])
        return memory.stability * (growth if button == AGAIN else max(growth, 1))

    def _stability_after_a_lapse(self, memory: Memory, days: int) -> float:
        w, (stability, difficulty) = self._w, memory
        left = w[11] * math.pow(difficulty, -w[12]) * (math.pow(stability + 1, w[13]) - 1)
        return min(left * math.exp(w[14] * (1 - self.recall(stability, days))), stability / math.exp(w[17] * w[18]))

    def _stability_after_recall(self, memory: Memory, days: int, button: int) -> float:
        w, (stability, difficulty) = self._w, memory
        effort = math.exp(w[10] * (1 - self.recall(stability, days))) - 1
        bonus = w[15] if button == HARD else w[16] if button == _EASY else 1
        return stability * (1 + math.exp(w[8]) * (11 - difficulty) * math.pow(stability, -w[9]) * effort * bonus)

    def strength(self, trials: Iterable[Trial]) -> float:
        """How many times as long as the model says the learner's memories last: the likeliest value, given these."""
        alike = Counter((round(4 * math.log2(trial.strain)), trial.was_recalled) for trial in trials)

        def likelihood(strength: float) -> float:
            total = -((math.log(strength) / _DOUBT) ** 2) / 2
            for (strain, was_recalled), number in alike.items():
                recall = min(self.recall(strength, 2 ** (strain / 4)), 0.999)
                total += number * math.log(recall if was_recalled else 1 - recall)
            return total

        return max(_STRENGTHS, key=likelihood)


def _bounded(stability: float, difficulty: float) -> Memory:
    return Memory(min(max(stability, _LEAST_STABILITY), _MOST_STABILITY), min(max(difficulty, 1.0), 10.0))


def blend(one: Memory, other: Memory, share: float) -> Memory:
    """A memory that stands for two outcomes, of which the first has this chance."""
    stability = math.pow(one.stability, share) * math.pow(other.stability, 1 - share)
    return Memory(stability, share * one.difficulty + (1 - share) * other.difficulty)
