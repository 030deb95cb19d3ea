"""The cards that we derive from a note: callouts, then the formulas and derivations that no callout holds."""

from drillbook.cards import cues
from drillbook.cards.callouts import add_callouts
from drillbook.cards.displays import displays
from drillbook.cards.formulas import add_formulas
from drillbook.cards.page import Page
from drillbook.cards.steps import add_steps, derivation_rows
from drillbook.maths.macros import Macros
from drillbook.problems import Refused


def add_derived_cards(page: Page, macros: Macros) -> None:
    kinds = page.settings.kinds
    held = add_callouts(page) if "callout" in kinds else set()
    if not any(span.kind == "display" for span in page.masked.spans) and "\n\n$" not in page.note.text:
        return
    single = []
    for display in displays(page):
        if display.row in held:
            continue
        try:
            expanded = macros.expand(display.span.text)
        except Refused:
            continue  # reported where the note's maths is checked
        is_announced = cues.REARRANGES.search(f"{page.context(display.row)[-1]} {display.lead_in[-200:]}") is not None
        if rows := derivation_rows(display.span.text, is_announced) or derivation_rows(expanded, is_announced):
            add_steps(page, display, rows)
        else:
            single.append((display, expanded))
    add_formulas(page, single)
