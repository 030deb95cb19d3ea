"""Marks a typed answer, in named steps.

The card does the same in JavaScript: each module here has a twin of its name in `templates/cards/marking`, and
tests/marking holds the two together.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple

from drillbook.drills.marking.comparing import Fit, fits_of, numbers_of, value_of
from drillbook.drills.marking.conventions import Unclear
from drillbook.drills.marking.formula import TypedTerm
from drillbook.drills.marking.key import AnswerKey, KeyPart, KnownMistake
from drillbook.drills.marking.notation import in_one_spelling, is_word_for
from drillbook.drills.marking.readings import AnswerReading, readings_of

Status = Literal["right", "close", "wrong", "unreadable", "blank"]
_STATUS_BY_FIT: tuple[Status, ...] = ("wrong", "close", "right", "right", "right")


class Mark(NamedTuple):
    """The mark of one part of an answer."""

    name: str
    status: Status
    message: str = ""  # of the known mistake that was made, as the key has it
    remark: str = ""  # plain text on how the part was read, or why it was not
    terms: tuple[TypedTerm, ...] = ()  # the reading that was marked
    boxes: tuple[Status, ...] = ()  # of each box, or one for all where they are judged together


class PartAnswer:
    """What was typed for one part, with its readings."""

    def __init__(self, part: KeyPart, texts: Sequence[str], mistakes: Sequence[KnownMistake]) -> None:
        self.part, self.mistakes = part, [mistake for mistake in mistakes if mistake["name"] == part["name"]]
        self.is_empty = all(is_word_for("nothing", in_one_spelling(text)) for text in texts)
        self.signs: Sequence[int] = ()
        try:
            self.readings, self.unclear = [] if self.is_empty else readings_of(part, texts), ""
        except Unclear as unclear:
            self.readings, self.unclear = [], str(unclear)

    @property
    def checked_readings(self) -> list[AnswerReading]:
        """Those that leave out no word, and no unit of unknown size."""
        return [reading for reading in self.readings if not reading.unchecked]

    def fits(self, reading: AnswerReading, cells: Sequence[str]) -> list[Fit]:
        """How well each box of that reading fits these cells."""
        return fits_of(self.part, reading.terms, cells, self.signs)

    def marked(self, status: Status, reading: AnswerReading, message: str = "") -> Mark:
        """The part's mark, with the reading that earned it."""
        if reading.unchecked:
            remark = f"“{reading.unchecked}” was not checked."
        else:
            remark = (
                "" if reading == self.readings[0] else "This can be read in more than one way. It was read as shown."
            )
        boxes = tuple(_STATUS_BY_FIT[fit] for fit in self.fits(reading, self.part["cells"]))
        return Mark(self.part["name"], status, message, remark, reading.terms, boxes)

    def if_it_fits(self, least: Fit, cells: Sequence[str], status: Status, message: str = "") -> Mark | None:
        """That mark, if some reading fits these cells at least so well."""
        # 5 km is no mistake where 5000 is one: the question may have asked for km.
        readings = (reading for reading in self.readings if status != "wrong" or not reading.is_converted)
        fitting = (reading for reading in readings if min(self.fits(reading, cells)) >= least)
        return next((self.marked(status, reading, message) for reading in fitting), None)

    def if_a_mistake_fits(self, least: Fit) -> Mark | None:
        """Wrong, with the message of the first known mistake that some reading fits at least so well."""
        marks = (self.if_it_fits(least, mistake["cells"], "wrong", mistake["message"]) for mistake in self.mistakes)
        return next(filter(None, marks), None)


def left_empty(answer: PartAnswer) -> Mark | None:
    """An empty part is right only where nothing is wanted, as for the null vector of an invertible matrix."""
    return Mark(answer.part["name"], "blank" if answer.part["cells"] else "right") if answer.is_empty else None


def not_understood(answer: PartAnswer) -> Mark | None:
    """A text with no reading is neither right nor wrong."""
    return Mark(answer.part["name"], "unreadable", remark=answer.unclear) if answer.unclear else None


def exactly_right(answer: PartAnswer) -> Mark | None:
    """Of several honest readings, one that is right counts."""
    return answer.if_it_fits(Fit.EXACT, answer.part["cells"], "right")


def exactly_a_known_mistake(answer: PartAnswer) -> Mark | None:
    """What a wrong method gives is wrong, however near the answer it lies."""
    return answer.if_a_mistake_fits(Fit.EXACT)


def could_be_either(answer: PartAnswer) -> Mark | None:
    """Where the answer and a known mistake agree to three figures, those prove neither."""
    if not (rounded_as_asked(answer) and answer.if_a_mistake_fits(Fit.FINE)):
        return None
    remark = "Give more figures. Rounded so, the answer and a known mistake look the same."
    return Mark(answer.part["name"], "unreadable", remark=remark)


def rounded_as_asked(answer: PartAnswer) -> Mark | None:
    """To the drill's precision, or else to three significant figures."""
    return answer.if_it_fits(Fit.FINE, answer.part["cells"], "right")


def a_known_mistake_rounded(answer: PartAnswer) -> Mark | None:
    """A decimal that is too coarse to tell a known mistake from the answer is no pass."""
    return answer.if_a_mistake_fits(Fit.FINE) or answer.if_a_mistake_fits(Fit.COARSE)


def cut_off_late(answer: PartAnswer) -> Mark | None:
    """0.666 will do for 2/3, where the drill asks for no precision."""
    return answer.if_it_fits(Fit.CUT_OFF, answer.part["cells"], "right")


def rounded_too_coarsely(answer: PartAnswer) -> Mark | None:
    """Only a correct rounding that is near the answer is close."""
    return answer.if_it_fits(Fit.COARSE, answer.part["cells"], "close")


def hangs_on_what_is_unchecked(answer: PartAnswer) -> Mark | None:
    """`2 dozen` or `3600 s` may be right, for all that the key says."""
    if answer.checked_readings or not answer.readings:
        return None
    remark = f"Give the number alone, without “{answer.readings[0].unchecked}”."
    return Mark(answer.part["name"], "unreadable", remark=remark)


# The first step that gives a mark decides. What none of them marks is wrong.
MARKING_STEPS: list[Callable[[PartAnswer], Mark | None]] = [
    left_empty,
    not_understood,
    exactly_right,
    exactly_a_known_mistake,
    could_be_either,
    rounded_as_asked,
    a_known_mistake_rounded,
    cut_off_late,
    rounded_too_coarsely,
    hangs_on_what_is_unchecked,
]


def mark(key: AnswerKey, typed: Mapping[str, Sequence[str]]) -> list[Mark]:
    """A mark for each part. `typed` has, by a part's name, the text of each box, or the whole part on one line."""
    answers = [PartAnswer(part, typed.get(part["name"], ()), key["mistakes"]) for part in key["parts"]]
    if len(factors := [answer for answer in answers if answer.part["rule"] == "signs"]) == 2:
        _take_over_signs(*factors)
    return [next(filter(None, (step(answer) for step in MARKING_STEPS)), None) or _wrong(answer) for answer in answers]


def _wrong(answer: PartAnswer) -> Mark:
    """Shows the reading in which most is right."""
    cells = answer.part["cells"]
    best = max(answer.checked_readings, key=lambda reading: sum(answer.fits(reading, cells)), default=None)
    return answer.marked("wrong", best) if best else Mark(answer.part["name"], "wrong")


def _take_over_signs(q: PartAnswer, r: PartAnswer) -> None:
    """QR is unique but for the sign of each column of Q with its row of R, so the typed signs count."""
    size = q.part["columns"]

    def agreement(answer: PartAnswer, places: slice) -> float:
        numbers = numbers_of(answer.part, answer.readings[0].terms) if answer.readings else []
        pairs = zip(numbers[places], answer.part["cells"][places], strict=False)
        return sum(number.value * value_of(cell) for number, cell in pairs)

    totals = (agreement(q, slice(k, None, size)) or agreement(r, slice(k * size, (k + 1) * size)) for k in range(size))
    flips = [-1 if total < 0 else 1 for total in totals]
    q.signs, r.signs = flips * q.part["rows"], [flip for flip in flips for _ in range(size)]


def overall(key: AnswerKey, marks: Sequence[Mark]) -> Status:
    """Of the whole answer. It is blank if nothing was typed, and wrong if only some of it was."""
    statuses = {
        each.status for each, part in zip(marks, key["parts"], strict=True) if part["cells"] or each.status != "right"
    }
    if statuses <= {"blank"}:
        return "blank"
    worst: tuple[Status, ...] = ("wrong", "unreadable", "blank", "close", "right")
    status = next(status for status in worst if status in statuses)
    return "wrong" if status == "blank" else status
