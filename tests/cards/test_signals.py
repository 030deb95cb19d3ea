"""Each signal has a note on whose card it makes a difference."""

import pytest

from drillbook.cards.derived import measures
from drillbook.cards.derived.draft import Draft
from drillbook.cards.derived.measures import MEASURES, signal_of
from drillbook.cards.derived.signals import SURE, Flaw, Grant, Signal, Veto, Weighted
from drillbook.cards.derived.tiers import chance_of, fitted_weights
from drillbook.model.card import Tier
from tests.support.derived import derived_cards
from tests.support.rules import assert_is_needed, name_of

CAM = "> [!definition] Cam\n> A lobe."
UNTITLED_CAM = "# Cam\n> [!definition]\n> A lobe."
CHORD = "A **chord** is a segment that joins two points of a circle."
LEVERS = "Levers come in three kinds:\n- seesaw\n- wheelbarrow\n- tweezers"
MOMENTUM = "## Momentum\n$$p = m v$$"
SECOND_FORMULA = "## Motion\n$$s = v t$$\n\n{}\n$$E = m v^2 / 2$$"
TABLE = "| Gear | {} |\n|---|---|\n| Idler | reverses the turn |\n| Worm | slows the turn |"
LONG_SUM = " + ".join(rf"\frac{{\partial^2 u_{name}}}{{\partial x_{name} \partial y}}" for name in "abcdefghijklmn")


def remark(body, title="Wear"):
    return f"> [!tip] {title}\n> {body}"


def words(count):
    return remark("teeth " * count + "grind.")


def aligned(*rows):
    return "$$\\begin{align}" + " \\\\ ".join(rows) + "\\end{align}$$"


# For each signal: a note with a card that has it. A pair is a note's text and its name.
WORKING = "f &= a(b + c) - a(b - c)", "&= ab + ac - a(b - c)", "&= ab + ac - ab + ac", "&= \\boxed{2ac}"
FIXTURES = {
    "no_question": "> [!card]\n> Oil the gears.",
    "asked_for": "> [!recall] What wears first?\n> See the figure above.",
    "coursework": (CAM, "Homework 3"),
    "journal": (CAM, "2024-03-01"),
    "own_flashcard": f"{CHORD}\n\nWhat is a chord? :: A segment in a circle.",
    "asked_already": f"{CHORD}\n\n{CHORD}",
    "no_single_move": aligned("f &= a + b", "&= c = d = e g", "&= h k"),
    "conclusion": "We derive it.\n"
    + aligned("f &= (a+b)^2", "&= (a+b)(a+b)", "&= a(a+b) + b(a+b)", "&= aa + ab + ba + bb", "&= a^2 + 2ab + b^2"),
    "like_own_flashcard": "**Why oil?** Dry pins scrape, heat, swell and seize.\n\n"
    "What does oil do for a chain? :: Without it pins scrape, heat up, swell and then seize.",
    "unfit_statement": "> [!definition] Cam\n> A lobe that lifts a follower by $h = r - s$, as before.",
    "named_statement": CAM,
    "states_a_rule": "> [!note]\n> When a belt is slack, then the driven wheel is slower.",
    "plain_form": UNTITLED_CAM,
    "untitled_theorem": "## Proof\n> [!theorem]\n> Levers balance.",
    "completion": "## Proof\n> [!note]\n> When the belt is slack, it slips.",
    "formula_part": f"## Proof of stress\n$$S = {LONG_SUM}$$",
    "stray_step": "## Proof\n" + aligned("f &= a(b + c)", "&= ab + ac"),
    "step_with_reason": "## Derivation\n"
    + aligned(*WORKING[:1], WORKING[1] + " && \\text{multiply out}", *WORKING[2:]),
    "step_with_goal": "## Derivation\n" + aligned(*WORKING),
    "mnemonic": "> [!mnemonic] OWL for gears\n> Oil, watch and listen, every week.",
    "titled_definition": "Definition (Cam). A lobe on a shaft.",
    "titled_theorem": "Theorem (Thales). An angle in a semicircle is right.",
    "untitled_definition": "# Cam\n> [!definition]\n> A lobe.",
    "definition_by_term": "# Geometry\n> [!definition]\n> Two points of a circle bound a **chord**.",
    "theorem_by_hypothesis": "> [!theorem]\n> If $f$ is convex, then each local minimum is global.",
    "example": "> [!example]\n> Solve $2x = 8$.\n> $x = 4$",
    "titled_remark": remark("Dry teeth grind each other down."),
    "untitled_remark": "# Wear\n> [!tip]\n> Dry teeth grind each other down quickly.",
    "callout_question": remark("Dry teeth grind each other down.", "Why oil gears?"),
    "in_a_question_callout": "> [!question] Why oil gears?\n> Dry teeth grind each other down.",
    "loose_statement": "Theorem (Thales). An angle in a semicircle is right.",
    "answered_bold_question": "**Why oil a chain?** It keeps the pins from wearing out.",
    "bold_question": "**Why oil a chain?**\nIt keeps the pins from wearing out.",
    "heading_question": "## Why oil a chain?\nIt keeps the pins from wearing out.",
    "asks_what": "## What is a cam?\nA lobe that turns rotation into a stroke.",
    "asks_why": "## Why oil a chain?\nIt keeps the pins from wearing out.",
    "formula_by_tag": "$$E = m v^2 / 2 \\tag{kinetic energy}$$",
    "formula_by_label": SECOND_FORMULA.format("Kinetic energy:"),
    "formula_by_heading": MOMENTUM,
    "formula_by_sentence": SECOND_FORMULA.format("The work that a moving body can do is given by"),
    "formula_unnamed": SECOND_FORMULA.format(""),
    "formula_whole": "## Archimedes' axiom\n$$\\exists n : n > x$$",
    "formula_several": "## Polar form\n$$x = r \\cos t, \\quad y = r \\sin t$$",
    "step_with_remark": aligned("f &= a(b + c) \\tag{1}", "&= ab + ac \\tag{2}") + "\n(2) Multiply out.",
    "step_under_heading": "## Step 1: Multiply out\n$$C = a^2 - 2ab + b^2$$",
    "starts_a_derivation": "## Cost\n$$e = a - b$$\n$$C = (a - b)^2$$\n## Step 1: Multiply out\n$$C = (a - b)^2$$",
    "alone_in_section": MOMENTUM,
    "left_is_named": SECOND_FORMULA.format("").replace("E =", "\\text{Energy} ="),
    "has_legend": SECOND_FORMULA.format("") + "\nwhere $m$ is the mass.",
    "has_dots": "## Partial sum\n$$s = a_1 + \\dots + a_n$$",
    "is_derived": SECOND_FORMULA.format("Substituting gives"),
    "unreadable_maths": SECOND_FORMULA.format("").replace("m v^2 / 2", "m \\clubsuit + * v"),
    "term_then_verb": CHORD,
    "term_called": "A wheel that drives nothing is called an *idler*.",
    "term_with_condition": "A belt is **slack** if its tension is below the least.",
    "subject_then_verb": "## Chord\nA chord is a segment that joins two points of a circle.",
    "plain_definition": "A chord is a segment that joins two points of a circle.",
    "labelled_formula": "**Momentum**: $p = m v$",
    "among_terms": "Momentum: $p = m v$\nForce: $F = m a$",
    "label_recurs": "Speed: $v = s / t$\n\nWheels differ.\n\nSpeed: $v = r w$",
    "back_is_a_name": CHORD,
    "counted_list": LEVERS,
    "introduced_list": LEVERS.replace("three", "several"),
    "names_a_category": LEVERS,
    "leads_into_its_list": LEVERS,
    "two_items": "Belts come in two kinds:\n- flat\n- toothed",
    "items_have_parts": f"{LEVERS}\n    - fine ones",
    "in_a_sublist": f"- Circles\n    - {CHORD}",
    "table_row": TABLE.format("Effect"),
    "asks_for_an_attribute": TABLE.format("Purpose"),
    "in_an_example": f"## Example 2\n{CHORD}",
    "in_a_proof": f"## Proof\n{CHORD}",
    "in_a_derivation": f"## Derivation\n{CHORD}",
    "in_navigation": f"## See also\n{CHORD}",
    "deep_in_section": "Circles roll.\n\n" * 9 + CHORD,
    "names_the_note": (remark("Dry teeth grind each other down."), "Wear"),
    "names_a_law": remark("Springs pull back in proportion.", "Hooke's law"),
    "subject_is_one_word": CHORD,
    "subject_is_generic": "# Overview\n> [!definition]\n> A lobe.",
    "subject_is_a_clause": remark("Dry teeth grind each other down.", "With dry gears"),
    "has_rival": "## Energy\n$$E = m g h$$\n\n$$E = m v^2 / 2$$",
    "front_leans": "## Why does this gear wear?\nDry teeth grind each other down.",
    "particular": "## Why does the gear with 24 teeth wear?\nIt turns fastest.",
    "given_away": remark("Dry teeth grind down.", "Dry teeth grind"),
    "back_is_tiny": remark("Dry teeth grind."),
    "back_is_medium": words(25),
    "back_is_long": words(45),
    "back_is_huge": words(80),
    "back_is_one_sentence": remark("Dry teeth grind each other down."),
    "back_is_cut": remark("Dry teeth suffer in several ways:"),
    "back_leans": remark("Dry teeth grind down, as the figure shows."),
    "back_is_personal": remark("I think dry teeth grind down."),
    "back_is_evasive": remark("It is important for dry teeth."),
    "back_has_numbers": remark("Teeth last 200 hours at 90 degrees."),
    "back_has_maths": remark("It grows with the load, as $w = k F$."),
    "back_has_picture": remark("Dry teeth grind each other down. ![[teeth.png]]"),
    "back_says_which": remark("The loss that friction causes."),
    "back_is_on_the_subject": remark("Dry teeth wear each other down."),
    "back_repeats_the_term": "Of two meshing wheels, the smaller is called the **pinion**.",
}

# For each measure: a note much like its fixture, with a card on which it does not hold.
NEAR_MISSES = {
    "coursework": (CAM, "Exam revision"),
    "journal": (CAM, "2024-03-01 Gears"),
    "in_an_example": "## Example 2\n> [!example]\n> Solve $2x = 8$.\n> $x = 4$",
    "in_a_proof": f"## Proof\nCircles roll.\n## Circles\n{CHORD}",
    "in_a_derivation": f"## Derivation\n{CAM}",
    "in_navigation": f"## Links of a chain\n{CHORD}",
    "deep_in_section": "Circles roll.\n\n" * 9 + f"## Circles\n{CHORD}",
    "names_the_note": (remark("Dry teeth grind each other down."), "Wear and tear"),
    "names_a_law": remark("Springs pull back in proportion.", "Hooke's spring"),
    "subject_is_one_word": CHORD.replace("**chord**", "**straight chord**"),
    "subject_is_generic": "# Cam\n> [!definition]\n> A lobe.",
    "subject_is_a_clause": remark("Dry teeth grind each other down.", "Dry gears"),
    "front_leans": "## Why does a gear wear?\nDry teeth grind each other down.",
    "particular": "## Why does the small gear wear?\nIt turns fastest.",
    "given_away": remark("Dry teeth grind down, as $w = k F$.", "Dry teeth grind"),
    "back_is_tiny": TABLE.format("Effect"),
    "back_is_medium": words(24),
    "back_is_long": words(44),
    "back_is_huge": words(79),
    "back_is_one_sentence": remark("Dry teeth grind. They wear down."),
    "back_is_cut": remark("Dry teeth suffer in several ways."),
    "back_leans": remark("Dry teeth grind down, as age shows."),
    "back_is_personal": remark("Some think dry teeth grind down."),
    "back_is_evasive": remark("It is fatal for dry teeth."),
    "back_says_which": remark("The loss from friction."),
    "back_has_numbers": remark("Teeth last 200 hours at $x_{12}$ degrees."),
    "back_has_maths": remark("It grows with the load $F$."),
    "back_has_picture": remark("Dry teeth grind each other down. [[Teeth]]"),
    "back_is_on_the_subject": remark("Dry teeth grind each other down."),
    "back_repeats_the_term": CHORD,
    "mnemonic": remark("Oil, watch and listen, every week.", "OWL for gears"),
    "plain_form": f"{UNTITLED_CAM} See the figure.",
}


def cards_of(fixture):
    return derived_cards(fixture) if isinstance(fixture, str) else derived_cards(*fixture)


def has_signal(fixture, signal):
    return any(signal.name in card.content.signals for card in cards_of(fixture))


def fate(card, signal):
    """A veto or a grant must change the card's tier or its reason. A weight need only move it, or give its reason."""
    if not isinstance(signal.effect, Weighted):
        return card.tier, card.doubt if card.tier is Tier.SKIPPED else ""
    return chance_of({Signal[name] for name in card.content.signals}, fitted_weights()), card.doubt


def switch_off(signal, monkeypatch):
    """As if no card rule, no measure and no search for repeats set it."""
    others, mark = [measure for measure in MEASURES if signal_of(measure) is not signal], Draft.mark
    monkeypatch.setattr(measures, "MEASURES", [lambda page, draft: draft.signals.discard(signal), *others])
    monkeypatch.setattr(Draft, "mark", lambda draft, each, reason: each is signal or mark(draft, each, reason))


@pytest.mark.parametrize("signal", Signal, ids=lambda signal: signal.name.lower())
def test_a_card_fares_otherwise_without_the_signal(signal, monkeypatch):
    fixture = FIXTURES[signal.name.lower()]
    with_it = cards_of(fixture)
    switch_off(signal, monkeypatch)
    pairs = zip(with_it, cards_of(fixture), strict=True)
    differs = any(signal.name in on.content.signals and fate(on, signal) != fate(off, signal) for on, off in pairs)
    assert differs, f"no card of the fixture depends on the signal: {[(c.content.signals, c.doubt) for c in with_it]}"


@pytest.mark.parametrize("measure", MEASURES, ids=name_of)
def test_a_measure_finds_its_signal_and_not_in_a_near_miss(measure):
    name, signal = name_of(measure), signal_of(measure)
    assert_is_needed(MEASURES, measure, lambda: has_signal(FIXTURES[name], signal), True)
    assert cards_of(NEAR_MISSES[name]) and not has_signal(NEAR_MISSES[name], signal)


def test_no_fixture_is_left_over():
    assert FIXTURES.keys() == {signal.name.lower() for signal in Signal}
    assert NEAR_MISSES.keys() == set(map(name_of, MEASURES))


@pytest.mark.parametrize("signal", Signal, ids=lambda signal: signal.name.lower())
def test_all_that_keeps_a_card_out_of_the_deck_says_why_in_a_sentence(signal):
    effect = signal.effect
    if effect.reason or isinstance(effect, Veto | Flaw) or (isinstance(effect, Grant) and effect.chance < SURE):
        assert effect.reason[0].isupper() and effect.reason.endswith(".")
    for card in cards_of(FIXTURES[signal.name.lower()]):
        assert card.doubt.endswith(".") == (card.tier is not Tier.SURE)


@pytest.mark.parametrize(
    ("note", "reason"),
    [
        ("## Proof\n> [!theorem] Balance\n> Both arms carry one moment.", Signal.IN_A_PROOF.effect.reason),
        (FIXTURES["back_is_cut"], Signal.BACK_IS_CUT.effect.reason),
        (FIXTURES["plain_definition"], Signal.PLAIN_DEFINITION.effect.reason),
        (FIXTURES["stray_step"], Signal.STRAY_STEP.effect.reason),
        (FIXTURES["own_flashcard"], 'Your own flashcard "What is a chord?" already asks this.'),
        (FIXTURES["asked_already"], 'The card "chord" already asks this.'),
    ],
)
def test_the_reason_given_is_the_one_that_counts_most(note, reason):
    assert derived_cards(note)[-1].doubt == reason
