"""A question of an exam, with its marking scheme."""

from collections.abc import Callable
from enum import StrEnum, auto
from typing import NamedTuple


class Skill(StrEnum):
    """What a question tests. A paper asks them in this order."""

    DEFINITION = auto()  # or a formula, or any other fact
    EXPLANATION = auto()
    COMPUTATION = auto()
    DERIVATION = auto()


class Point(NamedTuple):
    """A piece of the solution, and what it earns. It is never parted by a page break if it fits on a page."""

    html: str
    marks: int


class AnswerBox(NamedTuple):
    """Where one part of a drill's answer is written."""

    label: str  # HTML
    rule: str
    rows: int
    columns: int
    unit: str


class Wording(NamedTuple):
    """A question as it is compared with another. All is words and `$` maths."""

    asks: str  # without its context and our prompts
    shows: str  # all that the paper prints
    answer: str


class Question(NamedTuple):
    """`html` and `boxes` go on the paper, and hold nothing of the answer."""

    id: str  # of its card
    kind: str
    skill: Skill
    source: str
    text: str  # as it is asked, in Markdown
    html: str
    points: tuple[Point, ...]
    minutes: int
    wording: Wording
    ordinal: int = 0  # which card of the Anki note
    boxes: tuple[AnswerBox, ...] = ()
    built_in: str = ""  # the kind of a built-in drill
    title: str = ""  # likewise. It may name the method, so only the solutions show it
    level: int = 0
    example: str = ""  # the heading of the worked example that it is, with the note's numbers or with others

    @property
    def marks(self) -> int:
        return sum(point.marks for point in self.points)


class Candidate(NamedTuple):
    """A card that may be asked. A large vault has many, so its question is made only when its turn comes."""

    skill: Skill
    note: str  # tells its note from those of any vault
    weight: float  # how likely it is to come early
    question: Callable[[int], Question | None]  # a drill gives another for each number, while it has one
    topic: str = ""  # shared by the levels of a built-in drill
    is_a_fragment: bool = False  # such as one step of a derivation
    is_a_drill: bool = False
    answer: str = ""  # Markdown
