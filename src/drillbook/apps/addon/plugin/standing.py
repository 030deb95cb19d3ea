"""Where the learner stands with each exam. It changes nothing."""

from __future__ import annotations

from anki.collection import Collection

from .exam_plans import left_today
from .exams import coming_exams
from .planning import Plan, plan_exams
from .study_reading import Studies, read_studies


def plans_as_they_stand(col: Collection) -> tuple[Studies, list[Plan]]:
    """With today as Anki has it now."""
    studies = read_studies(col)
    return studies, plan_exams(coming_exams(col), studies.cards, studies.today, left_today(col))
