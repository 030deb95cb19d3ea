"""A made-up learner, whose memory and speed Anki and the planner do not know.

The memory has the form of FSRS, with every parameter drawn anew, a steeper forgetting curve, and a hidden hardness for
each card. It shares no code with the add-on. All of it was fixed before the first result was seen.
"""

import math
import random
from dataclasses import dataclass

# FSRS 6's defaults, by what they do.
_DEFAULTS = {
    "first_if_missed": 0.212,
    "first_if_known": 2.3065,
    "growth": math.exp(1.8722),
    "saturation": 0.1666,
    "effort": 0.796,
    "after_lapse": 1.4835,
    "lapse_power": 0.2629,
    "lapse_effort": 1.6483,
    "same_day": 0.0495,
}
_SPREAD = 0.25  # of the logarithm of each parameter
_DECAY = (0.15, 0.45)  # the collection's is 0.154
_HARDNESS, _SPEED, _CARD_SPEED, _ANSWER_SPEED = 0.4, 0.2, 0.3, 0.35  # spreads of logarithms too
_SECONDS = {"drill": 120.0, "derivation": 240.0, "step": 35.0, "fact": 11.0}  # medians; none is the add-on's guess
_SLOWER_A_LEVEL, _SLOWER_AT_FIRST = 1.35, 1.3
_KNOWN_AT_FIRST, _RIGHT_ON_THE_SAME_DAY = 0.55, 0.9


@dataclass
class _Trace:
    stability: float
    difficulty: float
    day: int


class SimulatedLearner:
    """A card is known by a name that is the same in every run, so two schedules meet the same cards."""

    def __init__(self, seed: int) -> None:
        self.seed, self.dice = seed, random.Random(seed)
        self.p = {name: value * self.dice.lognormvariate(0, _SPREAD) for name, value in _DEFAULTS.items()}
        self.decay, self.speed = self.dice.uniform(*_DECAY), self.dice.lognormvariate(0, _SPEED)
        self.traces: dict[str, _Trace] = {}

    def recall(self, card: str, day: int) -> float:
        """It is 0 for a card that was never shown."""
        if not (trace := self.traces.get(card)):
            return 0.0
        stretch = math.pow(0.9, -1 / self.decay) - 1
        return math.pow(1 + stretch * (day - trace.day) / trace.stability, -self.decay)

    def answer(self, card: str, kind: str, level: int, day: int) -> tuple[bool, float]:
        """Whether it was right, and the seconds that it took."""
        own = random.Random(f"{self.seed} {card}")
        ease, pace = own.lognormvariate(0, _HARDNESS), own.lognormvariate(0, _CARD_SPEED)
        seconds = _SECONDS.get(kind, _SECONDS["fact"]) * _SLOWER_A_LEVEL ** (level - 2 if level else 0)
        seconds *= self.speed * pace * self.dice.lognormvariate(0, _ANSWER_SPEED)
        if not (trace := self.traces.get(card)):
            is_right = self.dice.random() < _KNOWN_AT_FIRST
            stability = ease * self.p["first_if_known" if is_right else "first_if_missed"]
            self.traces[card] = _Trace(stability, 2.1 if is_right else 6.4, day)
            return is_right, seconds * _SLOWER_AT_FIRST
        chance = _RIGHT_ON_THE_SAME_DAY if day == trace.day else self.recall(card, day)
        is_right = self.dice.random() < chance
        trace.stability = self._stability(trace, day, chance, is_right, ease)
        trace.difficulty += 0 if is_right else 6 * (10 - trace.difficulty) / 9
        trace.day = day
        return is_right, seconds

    def _stability(self, trace: _Trace, day: int, chance: float, is_right: bool, ease: float) -> float:
        p, before = self.p, trace.stability
        if day == trace.day:
            return before * (max(1, math.exp(p["same_day"]) * math.pow(before, -0.066)) if is_right else 0.4)
        if is_right:
            growth = p["growth"] * (11 - trace.difficulty) * math.pow(before, -p["saturation"])
            return before * (1 + ease * growth * math.expm1(p["effort"] * (1 - chance)))
        kept = p["after_lapse"] * math.pow(trace.difficulty, -0.06) * (math.pow(before + 1, p["lapse_power"]) - 1)
        return min(before, ease * kept * math.exp(p["lapse_effort"] * (1 - chance)))
