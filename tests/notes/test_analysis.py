import pytest

from drillbook.maths.syntax.macros import Macros
from drillbook.notes.analysis.note_analysis import NoteAnalysis
from drillbook.notes.analysis.passages import Sort
from drillbook.notes.analysis.sections import Role
from drillbook.notes.vault.note import parse_note


def analysed(text, source="Note.md"):
    return NoteAnalysis(parse_note(source, text), Macros(), {})


def test_a_formula_has_the_number_of_its_mask_as_its_id():
    analysis = analysed("Both $a = b$ and `code` and $a = b$ again.")
    assert list(analysis.formulas) == [0, 2]
    assert [each.id for each in analysis.formulas_in(analysis.document.lines[0])] == [0, 2]


@pytest.mark.parametrize(
    ("formula", "written"),
    [
        (r"x + 1 = 2y", ["x + 1", "2y"]),
        (r"\sq{x} + 1 = \sq{y}", [r"\sq{x} + 1", r"\sq{y}"]),
        (r"x \is y", [r"x \is y", r"x \is y"]),
    ],
)
def test_a_side_knows_its_place_in_the_users_own_tex(formula, written):
    analysis = analysed(rf"$\newcommand{{\sq}}[1]{{#1^2}} \newcommand{{\is}}{{=}}$ So ${formula}$.")
    chain = analysis.maths(broken=set()).chains[-1]
    assert [formula[side.extent.start : side.extent.end] for side in chain.sides] == written


@pytest.mark.parametrize(
    ("opening", "roles"),
    [
        ("## Worked examples\n", {Role.EXAMPLE}),
        ("## Beispiel 2\n", {Role.EXAMPLE}),
        ("## Exercise 3: a falling stone\n", {Role.EXERCISE}),
        ("## Problem statement\n", set()),
        ("## Scoring examples by loss\n", set()),
        ("## Derivation of the bound\n### Example\n", {Role.DERIVATION, Role.EXAMPLE}),
        ("## Example\n## Speed\n", set()),
        ("## See also\n", {Role.NAVIGATION}),
        ("> [!example] A falling stone\n> ", {Role.EXAMPLE}),
        ("**Proof.** Take any point.\n\n", {Role.PROOF}),
        ("**Proof.** Take any point.\n\n**Theorem.** It is so.\n\n", set()),
        ("Example: what falls? :: A stone\n\n", set()),
    ],
)
def test_a_row_has_the_roles_of_the_sections_around_it(opening, roles):
    analysis = analysed(f"{opening}The stone falls.")
    assert analysis.sections.roles_at(len(analysis.document.lines) - 1) == roles


def test_a_worked_example_runs_through_its_steps_up_to_the_next():
    analysis = analysed("# Falling\n## Example 1\nGiven.\n### Step 1\nFound.\n\nExercise 2: again.\n## Speed\nText.")
    assert analysis.worked_examples == [range(1, 6), range(6, 7)]


@pytest.mark.parametrize(
    ("source", "purposes"),
    [("Homework 3/Sums.md", (True, False)), ("Exam revision.md", (False, False)), ("2024-03-01.md", (False, True))],
)
def test_a_notes_path_may_make_it_coursework_or_a_journal(source, purposes):
    analysis = analysed("Text.", source)
    assert (analysis.is_coursework, analysis.is_journal) == purposes


def test_prose_is_cut_into_passages_that_know_their_rows():
    prose = analysed("# Title\nOne thought that is\nwrapped.\nQ :: A\n\n1. An item").prose(written_rows={3})
    assert [(each.sort, each.start, each.end, each.text) for each in prose.passages] == [
        (Sort.HEADING, 0, 1, "Title"),
        (Sort.TEXT, 1, 3, "One thought that is wrapped."),
        (Sort.BREAK, 3, 4, ""),
        (Sort.ITEM, 5, 6, "An item"),
    ]


def test_a_display_has_its_lead_in_and_its_legend():
    analysis = analysed("Other text.\n\nThe force is\n$$F = ma$$\nwhere $m$ is the mass.\n\nMore text.")
    [display] = analysis.prose(set()).displays
    legend = analysis.document.masked.markdown(display.legend)
    assert (display.lead_in, display.written, legend) == ("The force is", "F = ma", "where $m$ is the mass.")


def test_an_aligned_derivation_has_lines_with_their_places_and_reasons():
    written = r"\large\begin{align} p &= (x+1)^2 \\ &= x^2 + \\ & 2x + 1 && \text{expand} \\[2pt] &= q \end{align}"
    [derivation] = analysed(f"$${written}$$").prose(set()).derivations().aligned.values()
    assert [written[line.extent.start : line.extent.end].strip() for line in derivation.lines] == [
        "p &= (x+1)^2",
        r"&= x^2 + \\ & 2x + 1 && \text{expand}",
        "&= q",
    ]
    assert [line.reason for line in derivation.lines] == ["", r"\text{expand}", ""]
    assert (derivation.start.tex, derivation.goal.tex) == ("p &= (x+1)^2", "&= q")


def test_a_list_of_equations_is_no_derivation():
    text = r"$$\begin{align} a &= x + y \\ b &= x - y \\ c &= xy \end{align}$$"
    assert analysed(text).prose(set()).derivations().aligned == {}


def test_a_derivation_runs_over_displays_where_words_say_what_is_done():
    text = "$$2x + a = b$$\nSubtracting the constant term:\n$$2x = b - a$$\nDividing both sides:\n$$x = (b - a)/2$$"
    [derivation] = analysed(text).prose(set()).derivations().over_displays
    assert [(line.tex, line.remark) for line in derivation.lines] == [
        ("2x + a = b", ""),
        ("2x = b - a", "Subtracting the constant term:"),
        ("x = (b - a)/2", "Dividing both sides:"),
    ]


@pytest.mark.parametrize(
    ("text", "is_asserted"),
    [
        ("So $1 + 1 = 0$.", True),
        ("In binary, $1 + 1 = 0$.", False),
        ("In a binary tree, $1 + 1 = 0$.", True),
        ("Das ist falsch: $1 + 1 = 0$.", False),
        ("For false positives, $1 + 1 = 0$.", True),
        ("Decide whether $1 + 1 = 0$.", False),
        ("Is $1 + 1 = 0$ true in general?", False),
        ("Which of these hold?\n- $1 + 1 = 0$\n- $2 = 2$", False),
    ],
)
def test_the_words_around_a_formula_say_whether_the_note_asserts_it(text, is_asserted):
    assert analysed(text).formulas[0].is_asserted == is_asserted
