"""A card: where it stands in its note, what it holds, and where it goes."""

from enum import StrEnum, auto
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from drillbook.model.anchor import Anchor
from drillbook.model.card_content import Content, Derived, Drill, Flashcard
from drillbook.model.card_kinds import CardKind
from drillbook.model.problems import Problem
from drillbook.model.prompts import Prompt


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


class Location(Struct, frozen=True, array_like=True, gc=False):
    """Where a card stands: its note's path, its lines in that file, and the heading above it."""

    source: str
    line: int
    last_line: int
    heading: str = ""
    context: tuple[str, ...] = ()  # the note's name and the headings that its front shows, as Markdown
    block_id: str = ""
    anchor: Anchor | None = None  # by which a card that our rules formed is found again after an edit
    whole_text: str = ""  # of a cloze that shows only some paragraphs of it; the ledger knows the cloze by this


class Placement(Struct, frozen=True, array_like=True, gc=False):
    """Whether a card goes into the deck unless the learner says otherwise, and where."""

    tier: Tier = Tier.SURE
    doubt: str = ""  # why it is not sure
    deck: tuple[str, ...] = ()  # below the root deck
    tags: tuple[str, ...] = ()
    tier_but_for_a_finding: Tier | None = None  # set where it is skipped because it shows a doubted line


class PluginHistory(Struct, frozen=True, array_like=True, gc=False):
    """What other plugins have written beside a card."""

    schedules: tuple[Schedule | None, ...] = ()  # one for each sibling
    anki_ids: tuple[int, ...] = ()  # of the Anki notes that they made of it


class Card(Struct, frozen=True, array_like=True, gc=False):
    """One Anki note to be. The properties are short ways to what every sort of card has."""

    location: Location
    content: Content
    placement: Placement = Placement()
    plugin_history: PluginHistory = PluginHistory()
    findings: tuple[Problem, ...] = ()  # on the lines that it shows
    corrections: tuple[str, ...] = ()  # the ids of the learner's verdicts on lines that it shows in full

    @property
    def kind(self) -> CardKind:
        return self.content.kind

    @property
    def source(self) -> str:
        return self.location.source

    @property
    def line(self) -> int:
        return self.location.line

    @property
    def tier(self) -> Tier:
        return self.placement.tier

    @property
    def doubt(self) -> str:
        return self.placement.doubt

    @property
    def tags(self) -> tuple[str, ...]:
        return self.placement.tags

    @property
    def question(self) -> str:
        return self.content.question

    @property
    def prompts(self) -> tuple[Prompt, ...]:
        return self.content.prompts if isinstance(self.content, Derived) else ()

    @property
    def front(self) -> str:
        """The front as it is shown."""
        content = self.content
        return content.front if isinstance(content, Derived) else content.question

    @property
    def back(self) -> str:
        return self.content.back

    @property
    def derived_text(self) -> str:
        """Both sides as we made them, whatever question the learner has put in place of ours."""
        return f"{self.content.question}\n\n{self.back}"

    @property
    def is_two_way(self) -> bool:
        return isinstance(self.content, Flashcard) and self.content.is_two_way

    @property
    def identity(self) -> tuple[str, ...]:
        """Its question and answer for the ledger, where those shown vary or are less. Otherwise empty."""
        content = self.content
        if isinstance(content, Derived) and content.whole_question:
            return content.whole_question, content.back
        return content.identity if isinstance(content, Drill) else ()

    @property
    def is_withheld(self) -> bool:
        """Whether only a finding keeps it from being in the deck or suggested."""
        return self.placement.tier_but_for_a_finding in (Tier.SURE, Tier.SUGGESTED)

    def with_tier(self, tier: Tier, doubt: str, tier_but_for_a_finding: Tier | None = None) -> "Card":
        """The same card in another tier, with the reason for it."""
        old = self.placement
        return replace(self, placement=Placement(tier, doubt, old.deck, old.tags, tier_but_for_a_finding))


class CannotMakeCard(Exception):
    """No fair question can be formed; the message says why."""


class Skipped(NamedTuple):
    """Something that might have been a card, and why it is not."""

    source: str
    line: int
    kind: str
    text: str
    reason: str
    id: str = ""  # of a card that was formed, and can be accepted anyway
