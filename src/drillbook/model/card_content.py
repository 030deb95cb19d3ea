"""What a card asks and answers. There are five sorts, and their text is Markdown unless they say otherwise."""

import re
from collections.abc import Sequence
from typing import ClassVar, Literal, NamedTuple

from msgspec import Struct

from drillbook.model.card_kinds import CardKind, DerivedKind
from drillbook.model.prompts import Prompt
from drillbook.model.shown_formula import ShownFormula

# In `Cloze.marked`, blank number n runs from BLANK_START n ";" to ";" BLANK_END. The semicolons let
# emphasis open and close beside the marks.
BLANK_START, BLANK_END = "\ufdd2", "\ufdd3"
BLANK_MARKS = re.compile(f"{BLANK_START}[0-9]+;|;{BLANK_END}")

DrillOrigin = Literal["built-in", "block", "formula", "example"]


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


class WorkedLine(NamedTuple):
    """One line of a derivation. Its `hint`, if it has one, is uncovered first."""

    hint: str
    text: str


class _TwoSides(Struct, frozen=True, array_like=True, tag=True, gc=False):
    question: str  # the user's own words on the front
    back: str


class Flashcard(_TwoSides, frozen=True):
    """A question and an answer that the user wrote."""

    kind: ClassVar[CardKind] = "basic"
    is_two_way: bool = False
    # A side that begins in the middle of a line of the note is text, even if it opens with `>`, `-` or `#`.
    front_is_inline: bool = False
    back_is_inline: bool = False
    reverse_context: tuple[str, ...] = ()  # the headings that are shown when the back asks


class Cloze(_TwoSides, frozen=True):
    """A text in which the user marked what to hide. `question` is the text as written, and `back` lists the answers."""

    kind: ClassVar[CardKind] = "cloze"
    marked: str  # the text, with each blank between our marks
    blanks: tuple[Blank, ...]
    siblings: tuple[Sibling, ...]
    extra: str = ""  # shown below the answer
    text_is_inline: bool = False
    extra_is_inline: bool = False


class Derived(_TwoSides, frozen=True):
    """A card that one of our rules formed from the note's own text."""

    kind: DerivedKind
    prompts: tuple[Prompt, ...] = ()  # what we ask, below the user's words
    callout_type: str = ""  # the frame in which the front is shown
    whole_question: str = ""  # by which the ledger knows it, where less is shown
    signals: tuple[str, ...] = ()  # the names of those that gave it its tier
    quoted_for: str = ""  # the guid of the held card that this one was quoted to keep
    formulas: tuple[ShownFormula, ...] | None = None  # those that it shows; None if that is all those of its rows
    lines: tuple[WorkedLine, ...] = ()  # of a derivation, which make up its back
    own_question: str = ""  # the learner's, in plain text with formulas. It is shown in place of ours

    @property
    def keeps_its_start(self) -> bool:
        """Whether the lines that it sets out from are still shown, above the learner's own question."""
        return self.kind in ("step", "derivation")

    @property
    def front(self) -> str:
        if not self.own_question:
            return front_of(self.question, self.prompts)
        return f"{self.question}\n\n{self.own_question}" if self.keeps_its_start else self.own_question


class Quote(_TwoSides, frozen=True):
    """A question in plain text with formulas, and the pieces of the note that answer it."""

    kind: ClassVar[CardKind] = "quote"
    id: str  # of the question, which is also the card's guid
    formulas: tuple[ShownFormula, ...]


class Drill(_TwoSides, frozen=True):
    """A task with new numbers at each review. `question` and `back` are those of one variant."""

    kind: ClassVar[CardKind] = "drill"
    origin: DrillOrigin
    identity: tuple[str, str]  # its question and answer for the ledger, which stay when the numbers change


Content = Flashcard | Cloze | Derived | Quote | Drill


def front_of(question: str, prompts: Sequence[Prompt]) -> str:
    """The user's words with our prompts below them."""
    return "\n\n".join([question, *filter(None, (prompt.worded for prompt in prompts))]) if prompts else question
