"""Plans the days before an exam, by playing them through. It needs no collection.

A day is filled in seconds: first with the learning steps and the new cards that can wait no longer, then with what is
due, then with more new cards, and near the end with the cards that would be weakest in the exam.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta

from anki.cards import CardId

from .exam_order import cards_for, days_of_lead, in_order
from .exams import Exam
from .study_cards import Progress, StudyCard

DAYS_TO_SETTLE = 3  # between the last new card and the exam
LAST_PASS_DAYS = 14
_LAST_DAYS = 3  # on which a card that is due has no claim before one that is weaker
_MOST_DAYS_IN_HAND = 14  # we aim to end the new cards with a quarter of the time left, and at most this
_SPARE_DAYS = 1  # a new card comes before the reviews when it can wait no longer than this
_GOOD_RECALL = 0.98  # for which a plan takes more of the minutes
_SHARES = (0.5, 0.625, 0.75, 0.875, 1.0)  # of the stated minutes, of which a plan takes the least that will do
_KEPT_TO = 0.8  # a lighter plan must also do with this share of its time, since days get missed
_LEAST_GAIN = 0.005  # in recall on the day, for which a card comes early
_MOST_MISSES = 50  # cards that are too long for what is left of a day, before it counts as full


@dataclass
class Day:
    """The cards that are planned for a day, with the seconds of each."""

    new: dict[CardId, float] = field(default_factory=dict)
    due: dict[CardId, float] = field(default_factory=dict)
    early: dict[CardId, float] = field(default_factory=dict)
    put_off: list[CardId] = field(default_factory=list)  # due, and with no time left for them
    is_off: bool = False

    @property
    def seconds(self) -> float:
        return sum(self.new.values()) + sum(self.due.values()) + sum(self.early.values())


@dataclass
class Plan:
    """The days from today to the eve of an exam."""

    exam: Exam
    cards: Sequence[StudyCard]
    days: list[Day]
    progress: dict[CardId, Progress | None]  # on the day of the exam
    met_on: dict[CardId, int]  # of the cards that are new today
    learnt_on: dict[CardId, int]
    own: set[CardId]  # those that no earlier exam has
    is_rushed: bool = False  # new cards keep their pace, and reviews get the time that is left

    @property
    def spent(self) -> float:
        """The seconds that were given to its own cards today."""
        return sum(card.spent for card in self.cards if card.id in self.own)

    def recall(self, card: StudyCard) -> float:
        return card.recall(self.progress[card.id], len(self.days))

    @property
    def mean_recall(self) -> float:
        """A card that is never reached counts as forgotten."""
        return sum(map(self.recall, self.cards)) / max(1, len(self.cards))

    @property
    def skimps_on_reviews(self) -> bool:
        return self.is_rushed and any(day.put_off for day in self.days)

    @property
    def is_a_first_guess(self) -> bool:
        """Whether too few cards have been seen to tell how fast the learner forgets them."""
        return 2 * sum(card.progress is not None for card in self.cards) < len(self.cards)

    def late(self, days_before: int = DAYS_TO_SETTLE) -> list[StudyCard]:
        """The new cards that come less than so many days before the exam, or never."""
        end, new = len(self.days), (card for card in self.cards if card.progress is None)
        return [card for card in new if self.met_on.get(card.id, end) > _last_day_for_new(end, days_before)]


def _last_day_for_new(days_left: int, days_before: int) -> int:
    """With less time than that, any day before the exam has to do."""
    return days_left - days_before if days_left >= days_before else days_left - 1


def plan_exams(
    exams: Sequence[Exam], cards: Mapping[CardId, StudyCard], today: date, left_today: Container[CardId] | None = None
) -> list[Plan]:
    """The earliest first. With `left_today`, today is taken as it stands in Anki, and only later days are planned."""
    plans: list[Plan] = []
    for exam in sorted(exams, key=lambda exam: (exam.date, exam.id)):
        plans.append(Planner(exam, cards, today, plans, left_today).best())
    return plans


class Planner:
    """Plans one exam. A card that an `earlier` one also has follows that plan, until its date."""

    def __init__(
        self,
        exam: Exam,
        cards: Mapping[CardId, StudyCard],
        today: date,
        earlier: Sequence[Plan] = (),
        left_today: Container[CardId] | None = None,
    ) -> None:
        self.exam, self.left_today, self.end = exam, left_today, max(0, exam.days_left(today))
        self.is_off = [exam.is_off(today + timedelta(day)) for day in range(self.end)]
        self.last_study_day = max((day for day in range(self.end) if not self.is_off[day]), default=-1)
        whole = exam.days_left(date.fromisoformat(exam.since)) if exam.since else self.end
        self.days_in_hand = max(DAYS_TO_SETTLE, min(whole // 4, _MOST_DAYS_IN_HAND))
        needed = cards_for(exam, cards)
        self.lead = days_of_lead(needed)
        self.cards = in_order(needed, self.lead, whole - self.days_in_hand)
        self.first_day = {card.id: card.first_day for card in needed}
        self.start = Plan(exam, self.cards, [], {card.id: card.progress for card in needed}, {}, {}, {*self.first_day})
        for plan in earlier:
            for card in self.first_day.keys() & plan.progress.keys() if plan.days else ():
                self.first_day[card], self.start.progress[card] = len(plan.days), plan.progress[card]
                self.start.own.discard(card)
            self.start.met_on.update(plan.met_on)
            self.start.learnt_on.update(plan.learnt_on)

    def best(self) -> Plan:
        """The lightest plan that is safe. If the cards do not fit, the higher levels or some reviews give way."""
        levels = [self.exam.minutes * share for share in _SHARES]
        plan = self.play(levels[least(0, len(levels) - 1, lambda place: self._is_safe(levels[place]))])
        if not plan.late():
            return plan
        plans = [self.play(self.exam.minutes, easy_levels_first=True, is_rushed=each) for each in (False, True)]
        return max(plans, key=lambda each: each.mean_recall)

    def _is_safe(self, minutes: float) -> bool:
        plan = self.play(minutes * _KEPT_TO)
        is_behind = any(day.put_off for day in plan.days[:1])
        return not (is_behind or plan.late(self.days_in_hand)) and plan.mean_recall >= _GOOD_RECALL

    def play(self, minutes: float, easy_levels_first: bool = False, is_rushed: bool = False) -> Plan:
        """The plan with so many minutes a day."""
        start = self.start
        plan = replace(start, days=[], progress={**start.progress}, met_on={**start.met_on})
        plan.learnt_on, plan.is_rushed = {**start.learnt_on}, is_rushed
        new = [card for card in self.cards if plan.progress[card.id] is None]
        if easy_levels_first:
            new.sort(key=lambda card: max(1, card.kind.level))
        due_on: dict[int, list[StudyCard]] = defaultdict(list)
        for card in self.cards:
            if progress := plan.progress[card.id]:
                due_on[max(progress.due, self.first_day[card.id])].append(card)
        for number in range(self.end):
            filling = _Filling(self, plan, number, minutes * 60)
            due = [card for card in due_on.pop(number, []) if _due_day(plan.progress[card.id]) <= number]
            filling.fill(list({card.id: card for card in due}.values()), new)
            plan.days.append(filling.day)
            for card in (*filling.taken.values(), *(card for card in due if card.id not in filling.taken)):
                due_on[max(number + 1, _due_day(plan.progress[card.id]))].append(card)
            if filling.day.new:
                new = [card for card in new if card.id not in filling.day.new]
        return plan


def least(low: int, high: int, will_do: Callable[[int], bool]) -> int:
    """The least number that will do, given that greater ones do too. It is `high` if no lesser one does."""
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if will_do(middle) else (middle + 1, high)
    return low


def _due_day(progress: Progress | None) -> int:
    assert progress
    return progress.due


class _Filling:
    """One day of a plan, while it is filled."""

    def __init__(self, planner: Planner, plan: Plan, number: int, seconds: float) -> None:
        self.planner, self.plan, self.number = planner, plan, number
        self.day = Day(is_off=planner.is_off[number])
        self.taken: dict[CardId, StudyCard] = {}
        self.used = plan.spent if number == 0 else 0.0
        self.seconds = seconds
        self.notes = {card.note for card in plan.cards if card.spent} if number == 0 else set()

    def fill(self, due: list[StudyCard], new: Sequence[StudyCard]) -> None:
        planner, day, number = self.planner, self.day, self.number
        if number == 0 and planner.left_today is not None:
            self._take_as_it_stands(planner.left_today)
            return
        if day.is_off:
            return
        for card in due:
            if number == 0 and card.steps_left:
                self._take(card, day.due)
        self.notes.update(card.note for card in due)
        self._offer_urgent(new)
        if planner.last_study_day - number < _LAST_DAYS:
            self._offer_new(new)
            self._offer_reviews(due, self._weakest(new))
        else:
            self._offer_reviews(due, [])
            self._offer_new(new)
            if planner.end - number <= LAST_PASS_DAYS and all(card.id in self.taken for card in due):
                self._offer(self._weakest(new))
        day.put_off = [card.id for card in due if card.id not in self.taken]

    def _offer_urgent(self, new: Sequence[StudyCard]) -> None:
        planner, last = self.planner, _last_day_for_new(self.planner.end, DAYS_TO_SETTLE)
        if self.number <= last:
            self._offer_new([card for card in new if planner.lead[card.id] + _SPARE_DAYS >= last - self.number])
        if self.plan.is_rushed and (days := planner.is_off[self.number : max(0, last - _SPARE_DAYS)].count(False)):
            self._offer_new(new, up_to=sum(card.cost(None, self.number) for card in new) / days)

    def _offer_reviews(self, due: Sequence[StudyCard], early: Sequence[StudyCard]) -> None:
        """If not all fit, what others wait for comes first, and then what adds most to the exam for its time."""
        progress, end = self.plan.progress, self.planner.end

        def worth(card: StudyCard) -> tuple[bool, float]:
            before = progress[card.id]
            gain = card.recall(card.studied(before, self.number), end) - card.recall(before, end)
            is_awaited = self.planner.lead[card.id] > 0 and card.id not in self.plan.learnt_on
            return is_awaited, gain / card.cost(before, self.number)

        cards = [card for card in (*due, *early) if card.id not in self.taken]
        if self.used + sum(card.cost(progress[card.id], self.number) for card in cards) > self.seconds:
            cards.sort(key=worth, reverse=True)
        self._offer(cards)

    def _take_as_it_stands(self, left: Container[CardId]) -> None:
        for card in self.plan.cards:
            if card.id in left and card.id in self.plan.own and not (self.day.is_off and card.progress):
                is_early = card.progress is not None and card.progress.due > 0
                self._take(card, self.day.early if is_early else self.day.due if card.progress else self.day.new)

    def _offer_new(self, cards: Sequence[StudyCard], up_to: float = math.inf) -> None:
        misses = 0
        for card in cards:
            is_buried = card.habits.buries_new_siblings and card.note in self.notes
            is_earned = all(self.plan.learnt_on.get(before, self.number) < self.number for before in card.after)
            if is_earned and not is_buried and self.planner.first_day[card.id] <= self.number:
                misses += 0 if self._take_if_it_fits(card, self.day.new) else 1
                if misses > _MOST_MISSES or sum(self.day.new.values()) >= up_to:
                    return

    def _offer(self, reviews: Sequence[StudyCard]) -> None:
        misses = 0
        for card in reviews:
            is_due = _due_day(self.plan.progress[card.id]) <= self.number
            misses += 0 if self._take_if_it_fits(card, self.day.due if is_due else self.day.early) else 1
            if misses > _MOST_MISSES:
                return

    def _weakest(self, new: Sequence[StudyCard]) -> list[StudyCard]:
        """Those that Anki would not show again before the exam, by what an answer today would gain for its time."""
        planner, number, gains = self.planner, self.number, []
        if self.seconds - self.used < min((card.seconds for card in self.plan.cards), default=0):
            return []
        busy = self.notes | {card.note for card in new}  # a sibling would be buried, or would give the answer away
        for card in self.plan.cards:
            progress = self.plan.progress[card.id]
            if not progress or progress.due <= planner.last_study_day or progress.last >= number:
                continue
            if card.note not in busy and planner.first_day[card.id] <= number:
                # An early answer adds little stability, so most of its gain is that the forgetting starts anew.
                gain = card.recall(progress, planner.end - number + progress.last) - card.recall(progress, planner.end)
                if gain >= _LEAST_GAIN:
                    gains.append((gain / card.seconds, card))
        return [card for _, card in sorted(gains, key=lambda pair: -pair[0])]

    def _take_if_it_fits(self, card: StudyCard, part: dict[CardId, float]) -> bool:
        """A card that is longer than a whole day gets a day to itself."""
        if card.id in self.taken or (part is self.day.early and card.note in self.notes):
            return True
        if self.used and self.used + card.cost(self.plan.progress[card.id], self.number) > self.seconds:
            return False
        self._take(card, part)
        return True

    def _take(self, card: StudyCard, part: dict[CardId, float]) -> None:
        plan, before = self.plan, self.plan.progress[card.id]
        part[card.id] = card.cost(before, self.number)
        self.used += part[card.id]
        self.taken[card.id] = card
        self.notes.add(card.note)
        plan.progress[card.id] = card.studied(before, self.number)
        if before is None:
            plan.met_on[card.id] = self.number
        plan.learnt_on.setdefault(card.id, self.number + (0 if before else card.habits.learning_days))
