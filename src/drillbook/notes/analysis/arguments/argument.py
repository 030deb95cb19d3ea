"""A proof or a calculation: what it sets as a task, and the lines that carry that out. All text is masked."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from drillbook.model.shown_formula import Extent


class Maths(NamedTuple):
    """A display or a row of one, as TeX that can stand on its own, with the places that it is taken from."""

    tex: str
    parts: tuple[Extent, ...]
    reason: str = ""  # what the note gives as the reason for this row
    number: str = ""  # its tag, which is shown only if the text refers to it


class Line(NamedTuple):
    """What the learner uncovers at once: words, a formula and more words. The `hint` comes before it."""

    row: int
    hint: str = ""
    before: str = ""
    maths: Maths | None = None
    after: str = ""


class Evidence(Enum):
    """What shows that the task is the one which the lines carry out."""

    THEOREM = auto()  # they are the proof of a statement that is marked as one
    TITLE = auto()  # the proof's title states the claim
    CONDITIONAL = auto()  # the proof follows a short text that reads as a theorem
    TEXT_ABOVE = auto()  # the proof follows a short section, which is taken for the claim
    LAST_WORDS_ABOVE = auto()  # or a long one, of which the end is taken
    PART_OF_A_PROOF = auto()
    MARKED_RESULT = auto()  # the last formula is boxed, named, or stated beforehand
    IN_STEPS = auto()  # a derivation goes by numbered steps
    ANNOUNCED = auto()  # a heading or a sentence says that something is derived
    EXPLAINED = auto()  # most lines come with their reasons
    LINKED = auto()  # the formulas follow from each other, and no more is known
    STRETCH = auto()  # the formulas of a section build on each other, with others brought in between
    TASK = auto()  # the text follows a sentence such as "Show that …"


@dataclass(frozen=True)
class Argument:
    """It stands in `rows`, with its claim. `title_row` is under the headings that say what it is about."""

    rows: range
    title_row: int
    evidence: Evidence
    given: str  # the claim of a proof; for a calculation, the words before its start
    lines: Sequence[Line]  # of a calculation, those after its start
    start: Line | None = None
    goal: Maths | None = None
    name: str = ""  # of the goal, or of the part of a claim that is proved
    start_legend: str = ""
    goal_legend: str = ""
    tools: Sequence[str] = ()  # what the hints take as given, and the learner could not guess
    has_a_gap: bool = False  # something in its rows cannot be shown, or its title calls it a sketch

    @property
    def is_a_wide_guess(self) -> bool:
        """Whether it was found by a looser reading, and may hold the lines of other arguments."""
        return self.evidence in (Evidence.STRETCH, Evidence.TASK)

    @property
    def is_a_proof(self) -> bool:
        return self.start is None
