"""Everything that one note gives. It depends only on the note, the settings, and the look-ups that it lists."""

from typing import NamedTuple

from drillbook.drills.builtin.catalogue import Topic
from drillbook.model.card import Skipped
from drillbook.model.placed_correction import PlacedCorrection
from drillbook.model.placed_question import PlacedQuestion
from drillbook.model.problems import Problem, Tally
from drillbook.model.rendered_card import FoundCard

CHECK_TAG = "drillbook::check"


class Reading(NamedTuple):
    """A note that `failed` says nothing about its cards, so none of them is retired."""

    source: str
    cards: tuple[FoundCard, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    problems: tuple[Problem, ...] = ()
    topics: tuple[Topic, ...] = ()
    uses: tuple[tuple[str, int], ...] = ()  # built-in kinds and levels that its blocks ask for
    deck: tuple[str, ...] = ()
    last_line: int = 1
    lookups: tuple[tuple[str, str, str, str], ...] = ()
    equations: Tally = Tally()
    may_repeat: tuple[int, ...] = ()  # lines where duplicate-front is silenced; 0 for all
    failed: bool = False
    rivals: tuple[tuple[int, str], ...] = ()  # a formula's drill by its place in `cards`, and a built-in kind like it
    kinds: tuple[str, ...] = ()  # those that the settings allow it
    why_switched_off: str = ""
    corrections: tuple[PlacedCorrection, ...] = ()
    lapsed: tuple[str, ...] = ()  # the ids of its other corrections, whose formulas have been edited
    questions: tuple[PlacedQuestion, ...] = ()

    @property
    def gives_cards(self) -> bool:
        """Whether the note was read and is not switched off, though it may have no card."""
        return not (self.failed or self.why_switched_off)
