"""What the extractors produce."""

from typing import NamedTuple

from drillbook.problems import Problem

# In `Card.marked`, blank number n runs from BLANK_START n ";" to ";" BLANK_END. The semicolons let
# emphasis open and close beside the marks.
BLANK_START, BLANK_END = "\ufdd2", "\ufdd3"


class Blank(NamedTuple):
    """One hidden stretch of a cloze. `asked` and `hidden` index the card's siblings."""

    hint: str
    asked: tuple[int, ...]
    hidden: tuple[int, ...] = ()


class Sibling(NamedTuple):
    """One Anki card of a cloze, as the ledger knows it: what it hides, and the words around that."""

    answer: str
    before: str
    after: str


class Schedule(NamedTuple):
    """A sibling's progress in the Spaced Repetition plugin. `stability` is 0 unless it came from FSRS."""

    due: str
    interval: int
    ease: int = 250
    stability: float = 0
    difficulty: float = 0
    reps: int = 1
    lapses: int = 0
    last_review: int = 0


class Card(NamedTuple):
    """One Anki note to be. `front`, `back` and `context` are Markdown; `deck` is below the root deck."""

    kind: str
    source: str
    line: int
    last_line: int
    front: str
    back: str
    context: tuple[str, ...] = ()
    reverse_context: tuple[str, ...] = ()
    heading: str = ""
    deck: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    reverse: bool = False
    flavour: str = ""
    block_id: str = ""
    schedules: tuple[Schedule | None, ...] = ()
    marked: str = ""
    extra: str = ""
    blanks: tuple[Blank, ...] = ()
    siblings: tuple[Sibling, ...] = ()
    findings: tuple[Problem, ...] = ()
    identity: tuple[str, ...] = ()  # a front and a back for the ledger, where those shown vary


class Unfair(Exception):
    """No fair question can be formed; the message says why."""


class Skipped(NamedTuple):
    """Something that might have been a card, and why it is not."""

    source: str
    line: int
    kind: str
    text: str
    reason: str
