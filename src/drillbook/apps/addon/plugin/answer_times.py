"""How long the learner takes over a card.

Anki logs no more than the preset's "Maximum answer seconds", 60 by default, and a drill takes minutes. But it also logs
when each answer was given. So an answer that reached the cap is timed from the answer before it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from anki.cards import CardId
from anki.collection import Collection
from anki.consts import REVLOG_CRAM
from anki.utils import ids2str

from .holdings import rows
from .schema import DAY

# Seconds for one answer, until the learner's own are known.
_USUAL_FACT = 15
_USUAL = {"formula": 25, "step": 45, "derivation": 300, "drill": 150}
_USUAL_BY_LEVEL = {1: 90, 2: 150, 3: 240}
_LONGEST = 8  # times the usual; a longer gap held a break
_DEFAULT_CAP = 60
_WEIGHT_OF_THE_USUAL, _WEIGHT_OF_THE_KIND = 3, 4  # in answers
_LATEST = 6  # answers of a card that count, since it gets quicker
_ANSWERS = f"""SELECT cid, id, ease, time,
    CASE WHEN time IN {{caps}} THEN id - coalesce((SELECT max(id) FROM revlog WHERE id < this.id), 0) END
    FROM revlog AS this WHERE id >= ? AND (type != {REVLOG_CRAM} OR factor > 0) AND (ease OR NOT factor) ORDER BY id"""


class Kind(NamedTuple):
    """Cards that take about as long as each other."""

    name: str
    level: int = 0  # of a built-in drill

    @property
    def usual_seconds(self) -> int:
        return _USUAL_BY_LEVEL.get(self.level) or _USUAL.get(self.name, _USUAL_FACT)

    @property
    def is_worked(self) -> bool:
        """Whether its answer is worked out, and not just remembered."""
        return self.name in ("drill", "derivation")


class Answer(NamedTuple):
    """One answer to a card, outside practice."""

    day: int  # 0 is today, and -1 yesterday
    button: int  # 0 where the card was reset
    seconds: float | None  # None if it reached the cap, and came after a break


def answers_to(col: Collection, kinds: Mapping[CardId, Kind], only_today: bool = False) -> dict[CardId, list[Answer]]:
    """The answers to these cards, oldest first."""
    caps = {1000 * cap for cap in (_DEFAULT_CAP, *(preset["maxTaken"] for preset in col.decks.all_config()))}
    midnight = 1000 * (col.sched.day_cutoff - DAY)
    answers = defaultdict(list)
    for card, at, button, logged, gap in rows(col, _ANSWERS.format(caps=ids2str(caps)), midnight if only_today else 0):
        if card in kinds:
            day = min(0, (at - midnight) // (1000 * DAY))
            answers[card].append(Answer(day, button, _seconds(kinds[card], logged / 1000, gap and gap / 1000)))
    return dict(answers)


def _seconds(kind: Kind, logged: float, gap: float | None) -> float | None:
    if gap is None:
        return logged
    if gap <= _LONGEST * kind.usual_seconds:
        return max(gap, logged)
    return None if kind.usual_seconds > logged else logged


def seconds_spent(answers: Iterable[Answer], usual: float) -> float:
    """On one card today. An answer that could not be timed counts as `usual`."""
    return sum(usual if each.seconds is None else each.seconds for each in answers if each.day == 0 and each.button)


def expected_seconds(kinds: Mapping[CardId, Kind], answers: Mapping[CardId, list[Answer]]) -> dict[CardId, float]:
    """For one answer to each card: its own times, drawn towards those of its kind, and those towards the usual."""
    own = {
        card: [each.seconds for each in its if each.button and each.seconds is not None][-_LATEST:]
        for card, its in answers.items()
    }
    by_kind: dict[Kind, list[float]] = defaultdict(list)
    for card, times in own.items():
        by_kind[kinds[card]] += times
    means = {kind: drawn_towards(kind.usual_seconds, _WEIGHT_OF_THE_USUAL, by_kind[kind]) for kind in {*kinds.values()}}
    return {card: drawn_towards(means[kind], _WEIGHT_OF_THE_KIND, own.get(card, [])) for card, kind in kinds.items()}


def drawn_towards(guess: float, weight: float, values: list[float]) -> float:
    """The mean of the values and of `weight` copies of the guess."""
    return (guess * weight + sum(values)) / (weight + len(values))
