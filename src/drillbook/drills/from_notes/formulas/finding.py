"""Finds the formulas of a note that get a drill, and decides which of those drills are sure."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from drillbook.cards.derived import tiers
from drillbook.cards.derived.signals import DOUBTFUL, Signal
from drillbook.cards.page import Page
from drillbook.drills.from_notes.formulas.cue import cue_of, title_of
from drillbook.drills.from_notes.formulas.placement import StatedFormula, why_out_of_place
from drillbook.drills.from_notes.found import DerivedDrill, DrillSearch, TunedPool, tier_of
from drillbook.drills.from_notes.pools import LazyPool
from drillbook.model.card import CannotMakeCard, Card, Tier
from drillbook.model.card_content import Derived, Flashcard
from drillbook.model.card_kinds import DEFAULT_MEANINGS
from drillbook.model.schema import Tuning
from drillbook.model.shown_formula import FormulaId
from drillbook.notes.analysis.formulas import Formula

if TYPE_CHECKING:
    from drillbook.drills.from_notes.formulas.recipes import FormulaRecipe

_AN_EQUATION = re.compile(r"[=≈]|\\(?:approx|leftarrow|gets|coloneqq|equiv|triangleq)")
_IN_A_FLASHCARD = "Its formula stands in a flashcard, which you may want to leave at that."
_STATES_A_FORMULA = ("definition", "theorem", "formula")  # what a callout may mean
_NAMED = (Signal.FORMULA_BY_HEADING, Signal.FORMULA_BY_LABEL, Signal.FORMULA_BY_TAG)
_UNCLEAR = (
    *(Signal.HAS_RIVAL, Signal.DEEP_IN_SECTION, Signal.FRONT_LEANS, Signal.SUBJECT_IS_GENERIC, Signal.PARTICULAR),
    *(Signal.IS_DERIVED, Signal.IN_A_PROOF, Signal.IN_A_DERIVATION, Signal.IN_AN_EXAMPLE, Signal.SUBJECT_IS_A_CLAUSE),
)


def formula_drills(search: DrillSearch) -> Iterator[DerivedDrill]:
    """One drill at most for each equation. Where a reader would expect one and gets none, the page is told why."""
    page, backs = search.page, set[str]()
    earlier: dict[str, list[Callable[[], bool]]] = defaultdict(list)  # by equation: whether each can fill its pool
    callouts = (block for block in page.document.root.children if block.kind == "callout")
    in_callouts = {row for block in callouts for row in range(block.start, block.end)}
    for stated in _stated_formulas(search):
        formula, rows = stated.formula, stated.rows
        back = f"$${formula.span.text.strip()}$$"
        is_held = back not in backs and search.is_held(back)
        if not (stated.card or is_held) and (formula.span.kind != "display" or rows.start in in_callouts):
            continue
        try:
            if (why_skipped := why_out_of_place(stated, search)) and not is_held:
                raise CannotMakeCard(why_skipped)
            pool = _pool(stated, search, is_held)
            recipe = pool.recipe
            why_skipped = why_skipped or recipe.model.reading.why_poor
            # A suggestion that cannot fill its pool does not displace a sure drill.
            if any(recipe.why_unsure or can_be_filled() for can_be_filled in earlier[recipe.equation]):
                why_skipped = why_skipped or "The note has a drill of this formula already."
            if why_skipped and not is_held:
                raise CannotMakeCard(why_skipped)
        except CannotMakeCard as reason:
            if formula.span.kind == "display" or not stated.is_in_a_flashcard:  # most answers are meant for no drill
                page.skip("drill", rows.start, formula.span.text, str(reason))
            continue
        earlier[recipe.equation].append(pool.can_be_filled)
        backs.add(back)
        doubt = why_skipped or recipe.why_unsure or _why_unclear(stated, page)
        yield DerivedDrill(
            "formula",
            rows,
            formula.span.line,
            title_of(stated),
            (stated.question, back),
            (formula.id,),
            tier_of(why_skipped, doubt),
            doubt,
            pool.sample,
            pool.variants,
            recipe.cue,
            partial(_tuned_pool, pool, search.size),
        )


def _pool(stated: StatedFormula, search: DrillSearch, is_held: bool) -> "LazyPool[FormulaRecipe]":
    """A drill that the deck holds gets its pool even if it is a poor one. Raises CannotMakeCard."""
    from drillbook.drills.from_notes.formulas.ways_to_read import readings_of  # which most notes never need

    readings = readings_of(stated.formula, search.note, f"{stated.headings[-1]} {title_of(stated)}", is_held)
    from drillbook.drills.from_notes.formulas.recipes import recipes_of  # which loads NumPy

    recipes = recipes_of(readings, cue_of(stated), search.seed)
    if stated.is_in_a_flashcard:
        recipes = [each._replace(why_unsure=each.why_unsure or _IN_A_FLASHCARD) for each in recipes]
    return LazyPool(recipes, search.size, draws_now=not all(each.why_unsure for each in recipes), is_held=is_held)


def _tuned_pool(pool: "LazyPool[FormulaRecipe]", size: int, tuning: Tuning) -> TunedPool:
    from drillbook.drills.from_notes.formulas.tuning import tuned_pool  # which most builds never need

    return tuned_pool(pool, size, tuning)


def _stated_formulas(search: DrillSearch) -> Iterator[StatedFormula]:
    """Those of our best cards first, then those of flashcards, and then those that no card asks for."""
    page, unasked = search.page, dict(search.note.formulas)
    cards = (each._replace(card=_as_the_cue_of_a_drill(page, each.card)) for each in page.cards)
    ranked = sorted(cards, key=lambda each: (each.card.kind == "basic", list(Tier).index(each.card.tier), each.start))
    for start, end, card in ranked:
        asked = _asked_for(card, range(start, end), page)
        if len(asked) == 1 and asked[0] in unasked:
            yield StatedFormula(unasked.pop(asked[0]), range(start, end), page.context(start), card)
    for formula in unasked.values():
        if _AN_EQUATION.search(formula.tex):
            row = page.document.row_at(formula.span.line)
            yield StatedFormula(formula, range(row, row + 1), page.context(row), None)


def _as_the_cue_of_a_drill(page: Page, card: Card) -> Card:
    """The card in the tier that counts for its drill, which asks for the formula's use and shows its symbols.

    So a flashcard on the formula does not displace the drill, and a card that is too vague to suggest may still cue it.
    """
    if not isinstance(card.content, Derived) or not card.content.signals:
        return card
    own, weights = {Signal[name] for name in card.content.signals}, tiers.fitted_weights()
    signals, doubt = own - {Signal.OWN_FLASHCARD}, card.doubt
    if signals == own and (card.tier is not Tier.SKIPPED or tiers.tier_of(own, weights) is not Tier.SKIPPED):
        return card
    if tiers.tier_of(signals, weights, page.settings.likely_cards) is Tier.SURE:
        return card.with_tier(Tier.SURE, "")
    if signals != own:
        doubt = tiers.reason_of(tiers.strongest_doubt(signals, weights))
    return card.with_tier(Tier.SUGGESTED if tiers.chance_of(signals, weights) >= DOUBTFUL else Tier.SKIPPED, doubt)


def _asked_for(card: Card, rows: range, page: Page) -> list[FormulaId]:
    """The formula of a formula's card, or the equations of a flashcard's answer or of a callout that states one."""
    if isinstance(content := card.content, Flashcard):
        formulas = _formulas_on(rows, page) if "$" in content.back and _AN_EQUATION.search(content.back) else []
        return _equations(
            [each for each in formulas if each.span.markdown in content.back and each.span.text not in content.question]
        )
    if not isinstance(content, Derived):
        return []
    if content.kind == "formula":
        return [shown.id for shown in content.formulas or ()][:1]
    meaning = page.settings.callouts.get(content.callout_type) or DEFAULT_MEANINGS.get(content.callout_type)
    is_a_statement = meaning in _STATES_A_FORMULA or Signal.NAMED_STATEMENT.name in content.signals
    if content.kind != "callout" or not is_a_statement:
        return []
    return _equations(_formulas_on(rows, page))


def _formulas_on(rows: range, page: Page) -> Sequence[Formula]:
    return page.analysis.formulas_in("".join(page.document.lines[rows.start : rows.stop]))


def _equations(formulas: Sequence[Formula]) -> list[FormulaId]:
    """The displays, or else the inline formulas with an equals sign."""
    displays = [each.id for each in formulas if each.span.kind == "display"]
    return displays or [each.id for each in formulas if "=" in each.span.text]


def _why_unclear(stated: StatedFormula, page: Page) -> str:
    """The doubt of its card. But a card may be only suggested because its formula is short, and yet name it clearly."""
    if not (stated.card and isinstance(stated.card.content, Derived)):
        return ""
    signals = {Signal[name] for name in stated.card.content.signals}
    is_named = not signals.isdisjoint(_NAMED) and signals.isdisjoint(_UNCLEAR)
    return "" if is_named and page.language.telling_words(stated.headings[-1]) else stated.card.doubt
