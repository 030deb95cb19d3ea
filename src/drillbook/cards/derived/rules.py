"""The rules that draft cards from a note's own text. docs/adding-a-rule.md shows how to add one."""

from collections.abc import Callable, Iterator

from drillbook.cards.derived.callouts import callouts
from drillbook.cards.derived.displays import displays
from drillbook.cards.derived.draft import Draft
from drillbook.cards.derived.formulas import formula_drafts
from drillbook.cards.derived.inline_formulas import inline_formulas
from drillbook.cards.derived.lists import introduced_lists
from drillbook.cards.derived.questions import answered_questions
from drillbook.cards.derived.sections import short_sections
from drillbook.cards.derived.statements import labelled_statements
from drillbook.cards.derived.steps_aligned import aligned_steps, derivation_rows
from drillbook.cards.derived.steps_apart import starting_points, steps_over_displays
from drillbook.cards.derived.tables import table_rows
from drillbook.cards.derived.terms import defined_terms
from drillbook.cards.page import Page


def from_displays(page: Page) -> Iterator[Draft]:  # TEMP
    def is_in_an_example(row: int) -> bool:
        return page.analysis.sections.is_worked(row) and not page.seeks_held_cards

    single = []
    for display in displays(page, page.analysis.macros) if page.document.formulas else ():
        if rows := derivation_rows(page, display):
            yield from aligned_steps(page, display, rows, is_in_an_example(display.row))
        else:
            single.append(display)
    boxes = (b for b in page.document.root.children if b.kind == "callout" and not page.seeks_held_cards)
    in_callouts = {row for callout in boxes for row in range(callout.start, callout.end)}
    lines = [each for each in single if not is_in_an_example(each.row) and each.row not in in_callouts]
    starts = starting_points(page, lines)
    yield from formula_drafts(page, single, starts)
    yield from steps_over_displays(page, lines, starts)


# Where two rules draft equally good cards for one fact, the earlier rule's stays.
CARD_RULES: list[Callable[[Page], Iterator[Draft]]] = [
    callouts,
    labelled_statements,
    from_displays,
    answered_questions,
    defined_terms,
    inline_formulas,
    short_sections,
    introduced_lists,
    table_rows,
]
