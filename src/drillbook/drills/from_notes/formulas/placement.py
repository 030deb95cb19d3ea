"""Why a formula gets no new drill where it stands. None of these reasons takes a drill out of the deck."""

import re
from typing import NamedTuple

from drillbook.drills.from_notes.found import DrillSearch
from drillbook.drills.from_notes.reasons import IN_AN_EXAMPLE, NOT_ASSERTED
from drillbook.model.card import Card, Tier
from drillbook.notes.analysis.formulas import Formula

_ASKED_SIDE = re.compile(r"\$\$[^$]*\\;\?\$\$\Z")
_NUMBERING = re.compile(r"\A[0-9]+(?:\.[0-9]+)*\.? +")
_MATHS = re.compile(r"\$[^$]*\$")
_PARTICULAR_NUMBER = re.compile(r"(?<![\w(])(?:[0-9][0-9,.]*[0-9]|[0-9] ?%)")


class StatedFormula(NamedTuple):
    """A formula with the card that asks for it, if there is one, and with the rows and the headings of that."""

    formula: Formula
    rows: range
    headings: tuple[str, ...]
    card: Card | None

    @property
    def is_in_a_flashcard(self) -> bool:
        return self.card is not None and self.card.kind == "basic"

    @property
    def question(self) -> str:
        """The user's words that ask for the formula."""
        return self.card.content.question if self.card else self.headings[-1]

    @property
    def name(self) -> str:
        """Those words without a section's number, and without the side of the formula that the card shows."""
        return _NUMBERING.sub("", _ASKED_SIDE.sub("", self.question).strip())


def doubted(stated: StatedFormula, search: DrillSearch) -> str:
    """A check has a finding on the formula."""
    return "The check of the note doubts this formula." if stated.formula.id in search.note.doubted else ""


def not_asserted(stated: StatedFormula, search: DrillSearch) -> str:
    """The note calls the formula wrong, or counts modulo something."""
    return "" if stated.formula.is_asserted else NOT_ASSERTED


def in_an_example(stated: StatedFormula, search: DrillSearch) -> str:
    """What stands in an example or an exercise holds of that case alone."""
    page = search.page
    return IN_AN_EXAMPLE if page.analysis.sections.is_worked(page.document.row_at(stated.formula.span.line)) else ""


def after_particular_numbers(stated: StatedFormula, search: DrillSearch) -> str:
    """ "A tank holds 250 litres, so …" is an example too, though nothing calls it one."""
    words = stated.name if stated.is_in_a_flashcard else stated.name.partition("\n")[2]
    return IN_AN_EXAMPLE if _PARTICULAR_NUMBER.search(_MATHS.sub("", words)) else ""


def without_a_card(stated: StatedFormula, search: DrillSearch) -> str:
    """A drill asks with the words of the formula's card. So it is left out with that, as in homework."""
    if stated.card is None:
        return "No card asks for this formula by a name, so a drill could not say which formula to use."
    return f"The card of its formula is left out. {stated.card.doubt}" if stated.card.tier is Tier.SKIPPED else ""


def asked_by_a_question(stated: StatedFormula, search: DrillSearch) -> str:
    """A drill could not go on from "Why does it slow down?" with "Find v". A flashcard asks for the formula itself."""
    is_asked = stated.name.endswith("?") and not stated.is_in_a_flashcard
    return "A question leads to it, and nothing names it." if is_asked else ""


OUT_OF_PLACE = [
    doubted,
    not_asserted,
    in_an_example,
    after_particular_numbers,
    without_a_card,
    asked_by_a_question,
]


def why_out_of_place(stated: StatedFormula, search: DrillSearch) -> str:
    """The first reason, or nothing if the formula may get a new drill."""
    return next(filter(None, (rule(stated, search) for rule in OUT_OF_PLACE)), "")
