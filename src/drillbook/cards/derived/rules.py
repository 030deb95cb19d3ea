"""The rules that draft cards from a note's own text. docs/adding-a-rule.md shows how to add one."""

from collections.abc import Callable, Iterator

from drillbook.cards.derived.callouts import callouts
from drillbook.cards.derived.draft import Draft
from drillbook.cards.derived.formulas import display_formulas
from drillbook.cards.derived.lists import introduced_lists
from drillbook.cards.derived.questions import answered_questions
from drillbook.cards.derived.statements import labelled_statements
from drillbook.cards.derived.steps_aligned import aligned_steps
from drillbook.cards.derived.steps_apart import steps_over_displays
from drillbook.cards.derived.tables import table_rows
from drillbook.cards.derived.terms import defined_terms
from drillbook.cards.page import Page

# Where two rules draft equally good cards for one fact, the earlier rule's stays.
CARD_RULES: list[Callable[[Page], Iterator[Draft]]] = [
    callouts,
    labelled_statements,
    aligned_steps,
    display_formulas,
    steps_over_displays,
    answered_questions,
    defined_terms,
    introduced_lists,
    table_rows,
]
