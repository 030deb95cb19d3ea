"""What the extractors produce."""

from collections.abc import Sequence
from enum import StrEnum, auto
from typing import NamedTuple

from drillbook.model.anchor import Anchor
from drillbook.model.problems import Problem
from drillbook.model.prompts import Prompt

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


class Tier(StrEnum):
    """How sure we are that a card is worth keeping."""

    SURE = auto()  # in the deck
    SUGGESTED = auto()  # offered
    SKIPPED = auto()  # listed with its reason


class Card(NamedTuple):
    """One Anki note to be. `question`, `back` and `context` are Markdown; `deck` is below the root deck."""

    kind: str
    source: str
    line: int
    last_line: int
    question: str  # the user's own words on the front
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
    identity: tuple[str, ...] = ()  # its question and answer for the ledger, where those shown vary or are less
    prompts: tuple[Prompt, ...] = ()
    anki_ids: tuple[int, ...] = ()  # of the Anki notes that another plugin made of it
    tier: Tier = Tier.SURE
    doubt: str = ""  # why it is not sure
    signals: tuple[str, ...] = ()  # those that gave it its tier
    anchor: Anchor | None = None  # for a card that our rules formed
    quoted_for: str = ""  # the guid of the held card that this one was quoted to keep
    # A side that begins in the middle of a line of the note is text, even if it opens with `>`, `-` or `#`.
    front_is_inline: bool = False
    back_is_inline: bool = False  # of a cloze, this is about `extra`

    @property
    def front(self) -> str:
        """The front as it is shown."""
        return front_of(self.question, self.prompts)


def front_of(question: str, prompts: Sequence[Prompt]) -> str:
    return "\n\n".join([question, *(prompt.worded for prompt in prompts)]) if prompts else question


class CannotMakeCard(Exception):
    """No fair question can be formed; the message says why."""


class Skipped(NamedTuple):
    """Something that might have been a card, and why it is not."""

    source: str
    line: int
    kind: str
    text: str
    reason: str
