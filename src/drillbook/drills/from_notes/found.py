"""A drill that was found in a note's formulas or worked examples, and what the search for one is given."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, NamedTuple

from drillbook.cards.page import Page
from drillbook.drills.builtin.topics import kinds_stated_in
from drillbook.drills.variant import Variant
from drillbook.model.card import Tier
from drillbook.model.schema import Tuning
from drillbook.model.shown_formula import FormulaId

if TYPE_CHECKING:
    from drillbook.drills.from_notes.surroundings import Surroundings

LONGEST_TITLE = 60  # characters


class DrillSearch(NamedTuple):
    """The search of one note for drills, with pools of `size` variants."""

    page: Page
    note: "Surroundings"
    seed: int
    size: int
    is_held: Callable[[str], bool]  # whether the ledger holds a drill whose identity ends in this text


class SymbolInUse(NamedTuple):
    """A given of a formula's drill, as the preview shows it. All but `symbol` is plain text."""

    symbol: str  # by which a tuning names it
    name: str
    meaning: str
    guessed: str  # our own range
    understood: str  # the learner's range as we read it, if they have set one
    fault: str  # what is wrong with that


class TunedPool(NamedTuple):
    """A formula's drill under a tuning. It has no variants if anything has a fault."""

    symbols: list[SymbolInUse]
    fault: str  # of the conditions
    variants: list[Variant]

    @property
    def first_fault(self) -> str:
        return next((each.fault for each in self.symbols if each.fault), self.fault)


class DerivedDrill(NamedTuple):
    """The drill of a formula or of a worked example. Its pool is not drawn unless somebody asks for it."""

    origin: Literal["formula", "example"]
    rows: range
    line: int
    title: str
    identity: tuple[str, str]  # for the ledger: the user's words and formulas, which stay when the numbers change
    formulas: tuple[FormulaId, ...]  # the one that it practises, or all those of its example
    tier: Tier
    doubt: str  # why it is not sure
    sample: Variant  # for the listing
    pool: Callable[[], list[Variant]]  # it never fails, and gives at least one variant
    cue: str = ""  # of a formula: the Markdown with which each question opens. All else is words and maths
    tune: Callable[[Tuning], TunedPool] | None = None  # of a formula

    @property
    def rivals(self) -> tuple[str, ...]:
        """The built-in kinds that practise the same."""
        return tuple(kinds_stated_in([self.identity[1].strip("$")])) if self.origin == "formula" else ()


def tier_of(why_skipped: str, why_unsure: str) -> Tier:
    """A drill with a reason to be skipped is made only if the deck holds it."""
    return Tier.SKIPPED if why_skipped else Tier.SUGGESTED if why_unsure else Tier.SURE
