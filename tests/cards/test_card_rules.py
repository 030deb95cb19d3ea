"""Each card rule has a note whose card it alone makes."""

import pytest

from drillbook.cards.derived.rules import CARD_RULES
from drillbook.model.card import Tier
from tests.support.derived import derived_cards
from tests.support.rules import assert_is_needed, name_of

# For each rule: a note, and the front and the back of the one card that it gives.
FIXTURES = {
    "callouts": (
        "> [!definition] Backlash\n> Play in gears.",
        "Backlash\n\n*State the definition.*",
        "Play in gears.",
    ),
    "labelled_statements": (
        "Theorem (Thales). Angles in a semicircle equal a quarter turn.",
        "Thales\n\n*State the theorem.*",
        "Angles in a semicircle equal a quarter turn.",
    ),
    "aligned_steps": (
        "$$\\begin{align} f &= a(b + c) \\\\ &= ab + ac \\end{align}$$",
        "$$\\begin{align}\nf &= a(b + c)\n\\end{align}$$\n\n*What is the next line?*",
        "$$\\begin{align}\n&= ab + ac\n\\end{align}$$",
    ),
    "display_formulas": (
        "## Momentum\n$$p = m v$$",
        "Momentum\n\n$$p = \\;?$$\n\n*It involves* $m$",
        "$$p = m v$$",
    ),
    "steps_over_displays": (
        "$$a (b + c)$$\nExpanding:\n$$a b + a c$$",
        "$$a (b + c)$$\n\nExpanding:\n\n*What is the next line?*",
        "$$a b + a c$$",
    ),
    "answered_questions": (
        "**Why oil a chain?** It keeps the pins from wearing out.",
        "Why oil a chain?",
        "It keeps the pins from wearing out.",
    ),
    "defined_terms": (
        "A **chord** is a segment that joins two points of a circle.",
        "**chord**\n\n*What does it mean?*",
        "A **chord** is a segment that joins two points of a circle.",
    ),
    "introduced_lists": (
        "Levers come in three kinds\n- seesaw\n- wheelbarrow\n- tweezers",
        "Levers come in three kinds\n\n*Give all 3.*",
        "- seesaw\n- wheelbarrow\n- tweezers",
    ),
    "table_rows": (
        "| Gear | Purpose |\n|---|---|\n| Idler | reverses |\n| Worm | |",
        "| Gear | Purpose |\n| --- | --- |\n| Idler | ? |",
        "reverses",
    ),
}


@pytest.mark.parametrize("rule", CARD_RULES, ids=name_of)
def test_a_note_loses_its_card_without_the_rule(rule):
    note, front, back = FIXTURES[name_of(rule)]

    def best():
        cards = derived_cards(note)
        offered = [card for card in cards if card.tier is not Tier.SKIPPED or card.kind == "step"]
        return [(card.front, card.back) for card in offered or cards]

    assert_is_needed(CARD_RULES, rule, best, [(front, back)])


def test_no_fixture_is_left_over():
    assert FIXTURES.keys() == set(map(name_of, CARD_RULES))
