"""A quote card's question, as a reading of its note has found it."""

from typing import NamedTuple

from drillbook.model.schema import Question

GONE = "its text is no longer in the note"
PARTLY_GONE = "a part of its text is no longer in the note"
CHANGED = "its text may now say something else"


class PlacedQuestion(NamedTuple):
    """`question` is anchored to today's text. It is as it was if all of that has gone."""

    id: str
    question: Question
    line: int  # 0 if its text has gone
    answer: str
    why_open: str = ""  # why it waits for the learner's decision
