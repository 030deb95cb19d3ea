"""Where the learner stands with each exam, and with each note. It changes nothing."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from datetime import date
from statistics import fmean
from typing import NamedTuple

from anki.collection import Collection

from .exam_plans import left_today
from .exams import coming_exams, today_in
from .plan_advice import Advice, advise
from .planning import Plan, plan_exams
from .study_cards import StudyCard
from .study_reading import Studies, read_studies
from .weak_spots import StudyArea, WeakSpots, weak_spots

_NO_NOTE = "Drills of no note"


class ExamStanding(NamedTuple):
    """One exam on the page."""

    advice: Advice
    notes: list[StudyArea]  # with the exam's cards alone, the weakest on the day first


class Overview(NamedTuple):
    """All that the page shows."""

    today: date
    exams: list[ExamStanding]
    spots: WeakSpots
    other_notes: list[StudyArea]  # that are begun, and in no exam
    drills: list[StudyArea]  # that are begun
    other_seconds: float  # of today's reviews outside the exams

    @property
    def areas(self) -> list[StudyArea]:
        """The rows, in the order of the page."""
        return [*(area for exam in self.exams for area in exam.notes), *self.other_notes, *self.drills]


def plans_as_they_stand(col: Collection) -> tuple[Studies, list[Plan]]:
    """With today as Anki has it now."""
    studies = read_studies(col)
    return studies, plan_exams(coming_exams(col), studies.cards, studies.today, left_today(col))


def overview(col: Collection) -> Overview:
    studies, plans = plans_as_they_stand(col) if coming_exams(col) else (Studies(today_in(col), {}, {}), [])
    spots, planned = weak_spots(col), {card.id for plan in plans for card in plan.cards}
    exams = [ExamStanding(advise(plan, studies.cards, studies.today, plans), _notes(plan, spots)) for plan in plans]
    other_notes = [area for area in spots.notes if area.is_begun and planned.isdisjoint(area.cards)]
    others = (studies.cards[card] for card in (left_today(col) & studies.cards.keys()) - planned)
    seconds = sum(card.cost(card.progress, 0) for card in others)
    return Overview(studies.today, exams, spots, other_notes, [area for area in spots.kinds if area.is_begun], seconds)


def _notes(plan: Plan, spots: WeakSpots) -> list[StudyArea]:
    of_no_note = StudyArea(_NO_NOTE, _NO_NOTE)
    places = {card: place for place, area in enumerate(spots.notes) for card in area.cards}
    for area in spots.kinds:
        of_no_note.cards.update(area.cards)
        of_no_note.learnt |= area.learnt
        of_no_note.can_be_practised |= area.can_be_practised
    by_note: dict[int, list[StudyCard]] = defaultdict(list)
    for card in plan.cards:
        by_note[places.get(card.id, -1)].append(card)
    notes = []
    for place, cards in sorted(by_note.items()):
        area = [*spots.notes, of_no_note][place]
        standings = {card.id: area.cards[card.id] for card in cards if card.id in area.cards}
        recall = fmean(map(plan.recall, cards))
        notes.append(replace(area, cards=standings, learnt=area.learnt & standings.keys(), recall=recall))
    return sorted(notes, key=lambda area: round(area.recall or 0, 2))
