"""A derived card gives way to a flashcard that asks its fact, and to no other."""

import pytest

from drillbook.cards.derived.own_flashcards import SAME_FACT
from drillbook.model.card import Tier
from tests.support.derived import derived_cards
from tests.support.rules import assert_is_needed, name_of

COSTS = "| Job | Cost |\n|---|---|\n| Sorting | $O(n \\log n)$ |\n| Scanning | $O(n)$ |\n| Total | $O(n + n \\log n)$ |"
ENERGY = "> [!formula] Kinetic energy\n> $$\\boxed{E = m v^2 / 2}$$"
SLIPPING = (
    "> [!intuition] Why Belts Slip Suddenly\n> Friction has a limit:\n> - cold rubber grips less\n> - oil wets the rim"
)
GRAPH = "> [!definition] Complete graph\n> A graph in which every two vertices are adjacent."

# For each rule: a note, and a flashcard to which one of its cards gives way.
FIXTURES = {
    "same_question": ("> [!definition] Cam\n> A lobe on a shaft.", "Define a cam. :: It turns rotation into a stroke."),
    "same_answer_on_its_subject": (
        SLIPPING,
        "Why might a belt's slipping be sudden? :: The friction is limited, and oil or cold lessen the grip.",
    ),
    "same_result_on_its_subject": (
        COSTS.replace("| Cost |", "| Cost | Why |")
        .replace("-|\n", "-|---|\n")
        .replace("$ |", "$ | one pass follows another |"),
        "What is the cost of finding twins? :: $O(n + n \\log n)$",
    ),
}


def giving_way(note, flashcard):
    """The questions of the cards that the flashcard takes out of the deck."""
    sure = {card.question for card in derived_cards(note) if card.tier is Tier.SURE}
    cards = derived_cards(f"{note}\n\n{flashcard}")
    left = [card for card in cards if card.question in sure and card.tier is not Tier.SURE]
    assert sure and all(flashcard[:12].replace("$", "") in card.doubt for card in left)
    assert {card.question for card in cards if card.tier is Tier.SURE} <= sure
    return [card.question for card in left]


@pytest.mark.parametrize("rule", SAME_FACT, ids=name_of)
def test_each_rule_finds_a_repeat_that_the_others_miss(rule):
    assert_is_needed(SAME_FACT, rule, lambda: len(giving_way(*FIXTURES[name_of(rule)])), 1)


@pytest.mark.parametrize(
    ("note", "flashcard"),
    [
        (ENERGY, "What is the kinetic energy of a cart? :: $E=mv^2/2$, in joules."),
        (
            "**Why the 2nd idler?** It reverses the turn again.",
            "Why do we add a 2nd idler to a train? :: To reverse the turn.",
        ),
        (
            "## Torque balance\n$$T_a = r F = I \\alpha$$",
            "How is torque balanced when $rF = I\\alpha$? :: Nothing is lost.",
        ),
    ],
)
def test_the_same_fact_in_other_words_gives_way(note, flashcard):
    assert len(giving_way(note, flashcard)) == 1


@pytest.mark.parametrize(
    ("note", "flashcard"),
    [
        (ENERGY, "What is kinetic energy? :: The energy of motion."),
        (ENERGY, "What is the rate of the kinetic energy? :: $P = m v a$"),
        (GRAPH, "What is a complete bipartite graph? :: One in which every two vertices of unlike parts are adjacent."),
        (GRAPH, "Give an example of a complete graph. :: A triangle."),
        (GRAPH, "Why are complete graphs dense? :: They have all edges."),
        ("> [!theorem] Thales\n> An angle in a semicircle is right.", "Prove Thales' theorem. :: Draw the radius."),
        ("> [!definition] X-axis\n> The axis along the shaft.", "What is the Y-axis? :: The axis across the shaft."),
        ("> [!definition] Sample\n> Some members of a population.", "What is the sample mean? :: Their average."),
        ("> [!definition] Input gear\n> The gear on the motor.", "What is the output gear? :: The gear on the load."),
        (COSTS, "What is the cost of merging? :: $O(n \\log n)$"),
        ("## Step 1: Multiply out\n$$C = a^2 - 2ab + b^2$$", "Multiply out the cost. :: $C = a^2 - 2ab + b^2$"),
    ],
)
def test_another_fact_or_a_step_stays(note, flashcard):
    assert giving_way(note, flashcard) == []


def test_what_stands_in_a_callout_gives_way_with_it():
    note, flashcard = FIXTURES["same_answer_on_its_subject"]
    cards = derived_cards(f"{note}\n\n{flashcard}")
    assert len(cards) > 1 and all(card.tier is Tier.SKIPPED and "Your own flashcard" in card.doubt for card in cards)


@pytest.mark.parametrize("stated", ["> [!formula] Kinetic energy\n> {}", "## Kinetic energy\n{}"])
def test_the_drill_of_a_formula_does_not_give_way_with_its_card(vault, stated):
    note = stated.format("$$E = \\frac{1}{2} m v^2$$") + "\n\nA ball with $m = 4$ and $v = 3$ has $E = 18$."

    def kinds(text):
        return sorted(card["kind"] for card in vault.plan(text, drills="formula").listing(False))

    assert "drill" in kinds(note)
    assert kinds(f"{note}\n\nWhat is the kinetic energy? :: $E = \\frac{{1}}{{2}} m v^2$") == ["basic", "drill"]
