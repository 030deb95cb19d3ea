"""Finds the drills that a note's formulas and worked examples give, and records them as cards."""

from collections.abc import Callable, Set

from drillbook.cards.page import Page, Spot
from drillbook.drills.from_notes.found import DerivedDrill, DrillSearch
from drillbook.drills.variant import DERIVED_POOL_SIZE
from drillbook.model.card_content import Drill
from drillbook.model.card_kinds import DERIVED_DRILL_TAG
from drillbook.model.shown_formula import FormulaId
from drillbook.notes.analysis.note_maths import NoteMaths


def derived_drills(
    page: Page,
    maths: NoteMaths | None,
    doubted: Set[FormulaId],
    seed: int,
    is_held: Callable[[str], bool],
    size: int = DERIVED_POOL_SIZE,
) -> list[DerivedDrill]:
    """Call it once the page has its other cards. What gives no drill is noted there as skipped.

    The `doubted` formulas have a finding. A held drill is lost only if we misread its formula, or cannot compute it.
    """
    wanted = page.settings.derived_drills if "drill" in page.settings.kinds else ()
    if not (wanted and maths):
        return []
    # A vault with no equations loads none of this.
    from drillbook.drills.from_notes.examples.finding import example_drills
    from drillbook.drills.from_notes.formulas.finding import formula_drills
    from drillbook.drills.from_notes.surroundings import Surroundings

    search = DrillSearch(page, Surroundings(page.note, maths, doubted), seed, size, is_held)
    return [
        *(formula_drills(search) if "formula" in wanted else ()),
        *(example_drills(search) if "example" in wanted else ()),
    ]


def add_derived_drill(page: Page, drill: DerivedDrill) -> None:
    """Records the drill's card, which shows its sample."""
    headings = page.context(drill.rows.start)
    if headings[1:] and headings[-1].rstrip(":.") == drill.title:
        headings = headings[:-1]
    tags = (DERIVED_DRILL_TAG + drill.origin,)
    spot = Spot(drill.rows.start, drill.rows.stop, drill.line, headings=headings, tags=tags)
    content = Drill(drill.sample.question, drill.sample.solution_markdown, drill.origin, drill.identity)
    page.add_card(spot, content, drill.tier, drill.doubt)
