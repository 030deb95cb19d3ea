"""The learner's own wording of a derived card, which goes where the choice on that card goes."""

from collections.abc import Mapping

from drillbook.history.ledger.model import later
from drillbook.model.schema import Decision, Question


def with_rewording_moved(questions: Mapping[str, Question], old: str, new: str, now: int) -> Mapping[str, Question]:
    """From the card with the guid `old` to that with `new`."""
    question = questions.get(old)
    if not (question and question.text) or question.pieces:
        return questions
    touched = later(now, max(question.touched, questions.get(new, question).touched))
    return {**questions, new: question._replace(touched=touched), old: Question(touched, 0, "")}


def with_rewordings_handed_on(
    questions: Mapping[str, Question], decisions: Mapping[str, Decision], now: int
) -> Mapping[str, Question]:
    """To each card that has taken another's place."""
    for guid in [guid for guid in questions if guid in decisions and decisions[guid].heir]:
        questions = with_rewording_moved(questions, guid, decisions[guid].heir, now)
    return questions
