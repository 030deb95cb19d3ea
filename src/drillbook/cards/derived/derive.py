"""Derives a note's cards: the rules draft them, the measures add signals, repeats give way, and each gets a tier."""

import re

from drillbook.cards.derived.derivation_doubts import doubt_about
from drillbook.cards.derived.derivations import add_derivation_card, arguments_on, without_overlaps
from drillbook.cards.derived.draft import Draft
from drillbook.cards.derived.measures import add_measured_signals
from drillbook.cards.derived.own_flashcards import mark_what_own_flashcards_ask
from drillbook.cards.derived.repeats import mark_repeats
from drillbook.cards.derived.rules import CARD_RULES
from drillbook.cards.derived.signals import Signal
from drillbook.cards.derived.steps_concluding import with_conclusions
from drillbook.cards.derived.tiers import fitted_weights, reason_of, strongest_doubt, tier_of
from drillbook.cards.page import Page, Spot
from drillbook.model.card import Tier
from drillbook.model.card_content import Derived

_SAYS_SOMETHING = re.compile(r"(?<![<\w])\w|\$")


def add_derived_cards(page: Page) -> None:
    """Adds the cards of every tier to a page that already has the user's own."""
    arguments = [(argument, doubt_about(page, argument)) for argument in arguments_on(page)]
    drafts = [draft for rule in CARD_RULES for draft in rule(page)]
    narrow = ((argument, doubt) for argument, doubt in arguments if not argument.is_a_wide_guess)
    offered = ((argument, not doubt) for argument, doubt in narrow if not doubt or doubt.tier is Tier.SUGGESTED)
    drafts = with_conclusions(page, drafts, offered)
    _mark_stray_steps(drafts, {row for argument, doubt in arguments if not doubt for row in argument.rows})
    _add_drafts(page, drafts)
    for argument, doubt in without_overlaps(arguments) if "derivation" in page.settings.kinds else ():
        add_derivation_card(page, argument, doubt)


def _mark_stray_steps(drafts: list[Draft], rows_of_sure_derivations: set[int]) -> None:
    for draft in drafts:
        is_a_guess = draft.signals & {Signal.STEP_WITH_REASON, Signal.STEP_WITH_GOAL}
        if is_a_guess and rows_of_sure_derivations.isdisjoint(range(draft.start, draft.end)):
            draft.signals.add(Signal.STRAY_STEP)


def _add_drafts(page: Page, drafted: list[Draft]) -> None:
    drafts = [draft for draft in drafted if draft.kind in page.settings.kinds and _SAYS_SOMETHING.search(draft.answer)]
    if not drafts:
        return
    for draft in drafts:
        add_measured_signals(page, draft)
    mark_what_own_flashcards_ask(page, drafts)
    mark_repeats(drafts)
    for draft in drafts:
        _add_card(page, draft)


def _add_card(page: Page, draft: Draft) -> None:
    content = Derived(
        draft.question,
        draft.answer,
        draft.kind,
        draft.prompts,
        draft.callout_type,
        draft.whole_question,
        signals=tuple(sorted(signal.name for signal in draft.signals)),
        formulas=draft.formulas,
    )
    tier = tier_of(draft.signals, fitted_weights(), page.settings.likely_cards)
    spot = Spot(draft.start, draft.end, line=draft.line, block_id=draft.block_id)
    page.add_card(spot, content, tier, "" if tier is Tier.SURE else _why_not_sure(draft))


def _why_not_sure(draft: Draft) -> str:
    doubt = strongest_doubt(draft.signals, fitted_weights())
    return draft.reasons[doubt] if doubt in draft.reasons else reason_of(doubt)
