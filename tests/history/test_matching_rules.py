"""Each rule of matching, with an edit that ends otherwise without it."""

import pytest

from drillbook.build.deciding import decide
from drillbook.history.ledger.model import Entry
from drillbook.history.matching import comparison, difference, opposites, weighing
from drillbook.history.matching.tokens import tokenize
from drillbook.model.schema import Verdict
from tests.support.rules import assert_is_needed, name_of

KEPT, OFFERED, NEW = "the card keeps its reviews", "a new card, with the offer to join the two", "a new card"
A, B, C = "Largest planet? :: Jupiter", "Hardest mineral? :: Diamond", "Longest bone? :: Femur"
TABLES = [
    *(weighing.QUESTION, weighing.ANSWER, weighing.SUBJECT, weighing.PLACE, weighing.LONE_QUESTION),
    *(weighing.EXTRAS, weighing.DOUBTS, comparison.CORRECTIONS, difference.SPELLINGS, opposites.HARMLESS_REPLACEMENTS),
]


# An edit is a list of the versions of a vault, each with the paragraphs of its notes.


def in_place(before, after):
    return [{"Note": [A, before, B]}, {"Note": [A, after, B]}]


def beside_a_deletion(before, after):
    return [{"Note": [A, before, C, B]}, {"Note": [A, after, B]}]


def moved_down(before, after):
    return [{"Note": [before, A, B, C]}, {"Note": [A, B, after, C]}]


def to_another_section(before, after):
    return [{"Note": ["# One", before, A, "# Two", B, C]}, {"Note": ["# One", A, "# Two", B, after, C]}]


def to_another_note(before, after):
    return [{"Note": [before, A], "Other": [B]}, {"Note": [A], "Other": [B, after]}]


def back_later(before, after):
    return [{"Note": [A, before, B]}, {"Note": [A, B]}, {"Note": [A, after, B]}]


TIDE = "What is a tide? :: The sea's daily rise", "What is a tide? :: An effect of the moon"
AIR = (
    "Why does warm air rise above cold air in a closed room? :: It is lighter",
    "Why does warm air rise above cold air in a closed room, as smoke shows? :: Lower density",
)
COLLAR = "The collar bone, near its middle"
BEES = "Why do bees dance? :: TODO", "Why do honey bees dance? :: To point at food"
BATS = "Bats hunt by ==smell==", "Bats hunt by ==echo=="
OWLS = "Owls hunt by ==sound== and sleep in ==barns=="
CROWS = "Owls hunt by ==sound== and are hated by every crow, which will mob them in ==daylight=="
LIVER = "It stores sugar, makes bile, breaks down poisons and builds blood proteins"
FALLING = (
    "Speed after falling freely from rest for ${}$ seconds? :: Gravity times the elapsed time gives the speed ${}$"
)
LITMUS = "What does {} do to litmus paper in a school test? :: It turns the blue paper {} at once"
KERNEL = "What is the {0} of a linear map between two spaces? :: The {0} holds all inputs sent to zero"
FARM = ["Colour of the {} door? :: Green", "Owner of the {} farm? :: Smith", "Age of the {} oak? :: Ninety"]
CHAINS = ["Bonds of an alkane? :: Single", "Test for an alkene? :: Bromine"]
OAK, ASH = ["Leaf? :: Lobed", "Wood? :: Hard"], ["Leaf? :: Pinnate", "Wood? :: Hard"]
METALS = "## Metals\n| Metal | {} | Use |\n|---|---|---|\n| Iron | dull grey | rails |\n| Copper | warm red | wires |"
LAW = "## {}\n$$V = I R$$"

EDITS = {
    "same_question": (in_place(*TIDE), KEPT),
    "question_grew_or_shrank": (beside_a_deletion(*AIR), KEPT),
    "like_question": (in_place(OWLS, CROWS), KEPT),
    "same_answer": (
        beside_a_deletion(f"Which bone do cyclists break? :: {COLLAR}", f"What joins shoulder and chest? :: {COLLAR}"),
        KEPT,
    ),
    "answer_grew_or_shrank": (in_place(*BEES), KEPT),
    "rewritten_answer": (
        in_place(
            "Why do leaves fall? :: To save water", "Why do leaves fall in a cold autumn? :: A hormone loosens them"
        ),
        OFFERED,
    ),
    "term_renamed_throughout": ([{"Note": [card.format(term) for card in FARM]} for term in ("north", "upland")], KEPT),
    "better_picture": (in_place("Which bird? ![](wren.png) :: A wren", "Which bird? ![](sharper.png) :: A wren"), KEPT),
    "column_retitled": (in_place(METALS.format("Colour"), METALS.format("Shade")), KEPT),
    "short_question_on_another_subject": (
        in_place("Who painted Guernica? :: Picasso", "Who painted Dora? :: Picasso"),
        OFFERED,
    ),
    "another_subject_and_answer": (
        beside_a_deletion(
            "Does iron float on liquid mercury at room temperature? :: It does float",
            "Does iron not float on liquid mercury at room temperature? :: It does not float",
        ),
        OFFERED,
    ),
    "slight_change_and_another_answer": (in_place("Knots to miles :: multiply", "Miles to knots :: divide"), NEW),
    "other_numbers_on_both_sides": (in_place("Half of $x$? :: $x/2$", "Half of $x+y$? :: $(x+y)/2$"), OFFERED),
    "look_alike_in_place_of_its_note": ([{"Oak": OAK}, {"Ash": ASH}], OFFERED),
    "look_alike_note": ([{"Oak": [*OAK, A]}, {"Oak": [A], "Ash": [ASH[0], "Wood? :: Hard, pale"]}], OFFERED),
    "another_note": (
        to_another_note(
            "Why do leaves fall? :: To save water", "Why do leaves fall in autumn? :: So that the tree can save water"
        ),
        OFFERED,
    ),
    "same_slot": (in_place(*AIR), KEPT),
    "beside_the_same_card": (beside_a_deletion(*AIR), KEPT),
    "same_section": (moved_down(OWLS, CROWS), KEPT),
    "same_note": (to_another_section(*TIDE), KEPT),
    "more_than_the_question_to_go_by": (
        to_another_section("Boils at? :: 100", "Boils at? :: About 100, at sea level"),
        KEPT,
    ),
    "asked_twice": (
        [{"Note": [f"Example? :: A {animal}", "Example? :: A newt"]} for animal in ("wren", "toad")],
        OFFERED,
    ),
    "answers_alike_in_words": (
        to_another_section("Purpose? :: Glycogen storage depot", "Purpose? :: Glycogen storage organ"),
        KEPT,
    ),
    "question_leans_on_its_place": (
        to_another_section("Purpose? :: It stores sugar", "Purpose? :: To pump blood"),
        NEW,
    ),
    "nothing_is_as_it_was": (to_another_note(TIDE[0], "Define a tide. :: An effect of the moon"), OFFERED),
    "whole_question_cut_and_pasted": (to_another_note(*TIDE), KEPT),
    "long_question_kept": (in_place(*AIR), KEPT),
    "long_answer_kept": (in_place(f"What does the liver do? :: {LIVER}", f"Tasks of this organ? :: {LIVER}"), KEPT),
    "letter_for_letter": (beside_a_deletion(*AIR), KEPT),
    "hidden_texts_followed": (
        to_another_section(OWLS, "These birds find prey through ==sound== and spend days inside ==barns=="),
        KEPT,
    ),
    "deletions_untouched": (in_place(OWLS, CROWS), KEPT),
    "same_formula_in_the_same_note": (in_place(LAW.format("Ohm's law"), LAW.format("Resistor rule")), KEPT),
    "retired_before": (back_later(*TIDE), NEW),
    "another_kind": (
        moved_down("Tide :: The sea's daily rise", "> [!definition] Tide\n> An effect of the moon."),
        OFFERED,
    ),
    "turned_into_its_opposite": (in_place(LITMUS.format("an acid", "red"), LITMUS.format("a base", "dark")), OFFERED),
    "question_typed_over": (
        in_place("Draw a heart :: ![](heart.png) ![](valve.png)", "What pumps blood? :: ![](heart.png) ![](valve.png)"),
        OFFERED,
    ),
    "placeholder_filled": (in_place(*BEES), KEPT),
    "one_keystroke": (in_place("Colour of a rad fox? :: Rust", "Colour of a red fox? :: Rust"), KEPT),
    "other_words_hidden": (in_place("==Ice== floats on water", "Ice floats on ==water=="), KEPT),
    "what_a_cloze_shows": (in_place(*BATS), KEPT),
    "another_ending": (
        in_place("Why do glaciers retreat? :: Warm summers", "Why is a glacier retreating? :: Warm summers"),
        KEPT,
    ),
    "both_in_use": ([{"Note": [f"Use of an {chain}? :: Fuel", *CHAINS]} for chain in ("alkane", "alkene")], OFFERED),
    "letters_swapped": (
        in_place("Use of a baromteer? :: Weather", "Use of a barometer? :: Reading air pressure"),
        KEPT,
    ),
    "a_letter_away": (in_place("Use of a baromter? :: Weather", "Use of a barometer? :: Weather reports"), KEPT),
    "other_numbers": (in_place(FALLING.format("t", "v"), FALLING.format("s", "u")), KEPT),
    "a_term_renamed": (in_place(KERNEL.format("kernel"), KERNEL.format("nullspace")), KEPT),
    "a_hidden_word_corrected": (in_place(*BATS), KEPT),
    "a_deletion_stays": (
        in_place(
            f"{OWLS} through each long hot summer day",
            "Owls hunt by ==sound== and nest in ==trees== through each long hot summer day",
        ),
        KEPT,
    ),
}
RULES = [
    pytest.param(table, rule, id=name_of(rule)) for table in TABLES for rule in table if rule is not opposites.a_drill
]


def write(vault, notes):
    for path in vault.root.glob("*.md"):
        path.unlink()
    for name, paragraphs in notes.items():
        vault.write(f"{name}.md", "\n\n".join(["#flashcards", *paragraphs]))


@pytest.mark.parametrize(("table", "rule"), RULES)
def test_each_rule_decides_what_becomes_of_an_edited_card(vault, table, rule):
    (*earlier, edited), expected = EDITS[name_of(rule)]
    for notes in earlier:
        write(vault, notes)
        plan = vault.plan()
        offered = [*plan.suggested, *(note for note in plan.outcome.left_out if note.card.kind == "table")]
        decide(plan, {note.entry.guid: Verdict.ACCEPTED for note in offered})
        vault.build()
    write(vault, edited)

    def outcome():
        changes = vault.plan().outcome.changes
        return OFFERED if changes.unsure else NEW if changes.new else KEPT

    assert_is_needed(table, rule, outcome, expected)


def test_a_drill_is_not_its_own_opposite_when_its_title_and_its_formula_change():
    old = Entry("", "drill", "Note.md", "", "Height of a wave", r"$h = \sin x$")
    new = old._replace(front="Height of a ripple", back=r"$h = \cos x$")
    table, rule = opposites.HARMLESS_REPLACEMENTS, opposites.a_drill
    assert_is_needed(table, rule, lambda: opposites.says_the_opposite(old, new, tokenize), False)
