"""Says whether an exam's cards fit into its days, and if not, what would."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from anki.cards import CardId

from .exams import MOST_MINUTES, Exam
from .planning import DAYS_TO_SETTLE, Plan, Planner, least
from .study_cards import StudyCard
from .wording import count, percent

_STEP = 5  # minutes


class Advice(NamedTuple):
    """A plan, and the changes that would make it fit."""

    plan: Plan
    minutes: int = 0  # with which as many cards fit as ever can; 0 if more would not help
    top_level: int = 0  # with which they do in the stated minutes; 0 if there is none
    beyond_reach: int = 0  # cards that are late with any minutes

    @property
    def fits(self) -> bool:
        return bool(self.plan.cards) and not (self.plan.skimps_on_reviews or self.plan.late())

    def sentences(self) -> list[str]:
        """The verdict first, and then what would help."""
        plan, late = self.plan, self.plan.late()
        if not plan.cards:
            return ["Anki holds no card of these notes, or you have suspended them all."]
        if all(day.is_off for day in plan.days):
            return ["No day is left to study on."]
        recall = f"On the day you should recall about {percent(plan.mean_recall)} of {count(len(plan.cards), 'card')}"
        recall += ", at a first guess." if plan.is_a_first_guess else "."
        if self.fits:
            met = [plan.met_on[card.id] for card in plan.cards if card.progress is None]
            last = f" The last new card comes {count(len(plan.days) - max(met), 'day')} before it." if met else ""
            return [f"It fits. {recall}{last}"]
        never = sum(card.id not in plan.met_on for card in late)
        shortfalls = [
            f"{count(never, 'card')} would never come" if never else "",
            f"{count(len(late) - never, 'card')} would first come in the last {DAYS_TO_SETTLE - 1} days"
            if never < len(late)
            else "",
            "reviews would be put off" if plan.skimps_on_reviews else "",
        ]
        return [f"It does not fit: {'; '.join(filter(None, shortfalls))}. {recall}", *self._remedies()]

    def _remedies(self) -> list[str]:
        what = "the rest would fit" if self.beyond_reach else "it would fit"
        remedies = []
        if self.beyond_reach:
            remedies.append(f"With any number of minutes, {count(self.beyond_reach, 'card')} would be late.")
            if any(card.after for card in self.plan.late()):
                remedies.append("Each level needs a day of its own, unless you turn off “Levels Are Earned”.")
        if self.minutes:
            remedies.append(f"With {self.minutes} minutes a day, {what}.")
        if self.top_level:
            remedies.append(f"Without the drills above level {self.top_level}, it would fit as it is.")
        return remedies


def advise(plan: Plan, cards: Mapping[CardId, StudyCard], today: date, plans: Sequence[Plan]) -> Advice:
    """`plans` are those of all exams, the earliest first."""
    exam = plan.exam
    if not (plan.skimps_on_reviews or plan.late()):
        return Advice(plan)
    earlier = plans[: [each.exam.id for each in plans].index(exam.id)]
    planner = Planner(exam, cards, today, earlier)
    late, beyond_reach = (len(planner.play(minutes).late()) for minutes in (exam.minutes, MOST_MINUTES))

    def is_enough(steps: int) -> bool:
        return len(planner.play(steps * _STEP).late()) <= beyond_reach

    def fits(other: Exam) -> bool:
        return not Planner(other, cards, today, earlier).play(other.minutes).late()

    minutes = _STEP * least(exam.minutes // _STEP + 1, MOST_MINUTES // _STEP, is_enough) if beyond_reach < late else 0
    levels = range(max(card.kind.level for card in plan.cards) - 1, 0, -1)
    top_level = next((level for level in levels if fits(replace(exam, top_level=level))), 0)
    return Advice(plan, minutes, top_level, beyond_reach)
