"""A finding keeps a new card of ours out of the deck, never takes a held one away, and never hides."""

import pytest

from tests.support.needs import copy_shared
from tests.support.vault import TestVault

STEPS = r"""## Derivation of the normal equation
Let $X \in \mathbb{R}^{m \times n}$, $\theta \in \mathbb{R}^n$ and $y \in \mathbb{R}^m$.

### Step 1: Expand the cost
$$J = (X\theta - y)^T(X\theta - y) = \theta^TX^TX\theta - 2\theta^TX^Ty + y^Ty$$

### Step 2: Take the gradient
$$g = 2X^TX\theta - 2X^Ty$$

### Step 3: Set it to zero
$$X^TX\theta = X^Ty$$
"""
RIGHT, WRONG = r"\theta^TX^TX\theta - 2", r"\theta^TX\theta - 2"
ROWS = r"""## Difference of squares
$$\begin{align}
p &= (x+1)^2 - (x-1)^2 \tag{1} \\
&= x^2+2x+1 - (x-1)^2 \tag{2} \\
&= x^2+2x+1 - x^2+2x-1 \tag{3} \\
&= 4x \tag{4}
\end{align}$$

(2) Expand the first square.

(3) Expand the second square.

(4) Collect the terms.
"""


def sides(plan, words):
    [note] = [note for note in plan.outcome.issued if words in note.card.front and note.card.kind != "derivation"]
    return note.rendered.fields[:2]


def test_no_new_card_shows_a_doubted_line_but_a_derivation_that_is_suggested_with_the_doubt(vault):
    plan = vault.plan(STEPS.replace(RIGHT, WRONG))
    assert plan.outcome.issued and not any(WRONG in note.card.front + note.card.back for note in plan.outcome.issued)
    [whole] = [note.card for note in plan.suggested if WRONG in note.card.front + note.card.back]
    assert whole.kind == "derivation" and whole.findings
    assert plan.withheld == 3  # two steps, and the derivation


def test_a_held_card_stays_with_the_doubt_on_the_side_where_the_line_stands(vault):
    before = set(vault.guids(STEPS).values())
    vault.edit("Note.md", RIGHT, WRONG)
    plan = vault.build()
    assert {note.entry.guid for note in plan.outcome.issued} == before
    for title, doubted_side in (("Expand the cost", 1), ("Take the gradient", 0)):
        both = sides(plan, title)
        assert 'class="doubt"' not in both[1 - doubted_side]
        doubt = both[doubted_side].partition('class="doubt"')[2]
        assert r"\theta^TX^TX\theta" in doubt.replace("{", "").replace("}", "").replace(" ", "")
    assert "doubt" not in "".join(sides(plan, "Set it to zero"))
    vault.edit("Note.md", WRONG, RIGHT)
    assert not any("doubt" in "".join(note.rendered.fields) for note in vault.build().outcome.issued)


def test_a_doubted_row_is_marked_where_it_is_the_answer_and_where_it_is_given(vault):
    before = set(vault.guids(ROWS).values())
    vault.edit("Note.md", "x^2+2x-1", "x^2+2x+1")
    plan = vault.build()
    assert {note.entry.guid for note in plan.outcome.issued} == before
    marked = {
        title: ['class="doubt"' in side for side in sides(plan, title)] for title in ("first", "second", "Collect")
    }
    assert marked == {"first": [False, False], "second": [False, True], "Collect": [True, False]}


@pytest.mark.parametrize("slip", [r"\pi \radius^2", r"\frac{\pi r^2}{1"])
def test_broken_tex_does_not_take_a_held_card_away(vault, slip):
    before = vault.guids("> [!formula] Area of a disc\n> It is $$A = \\pi r^2$$ for a disc whose radius is $r$.")
    vault.edit("Note.md", r"\pi r^2", slip)
    [note] = vault.build().outcome.issued
    assert [note.entry.guid] == list(before.values()) and 'class="doubt"' in note.rendered.fields[1]


def test_a_formula_that_asks_does_not_get_its_answer_from_the_correction(vault):
    vault.guids("## Variance\n$$\\text{Var}(X) = E[X^2] - E[X]^2$$")
    vault.edit("Note.md", " - ", " + ")
    front, back = sides(vault.build(), "Variance")
    assert "?" in front and "doubt" not in front and "] - E[" in back.partition('class="doubt"')[2]


def test_a_cloze_has_its_doubt_on_the_back_alone(vault, anki):
    vault.guids("#flashcards\n\nIn whole numbers ==$6 \\cdot 7 = 43$== is a product.")
    anki.load(vault.package)
    [card] = anki.cards()
    assert "42" not in card.question().rpartition("</style>")[2] and "42" in card.answer().rpartition("</style>")[2]


def test_a_doubt_is_typeset_in_a_browser(vault, anki, reviewer):
    vault.guids(STEPS)
    vault.edit("Note.md", RIGHT, WRONG)
    anki.load(vault.build().written)
    [card] = anki.cards('"Take the gradient" tag:drillbook::check tag:drillbook::step')
    reviewer.show_html(card.question())
    doubt = reviewer.page.locator(".doubt")
    assert doubt.locator("mjx-container").count() and not reviewer.page.locator("[data-mjx-error]").count()
    assert "\\" not in doubt.inner_text()


def test_the_first_sample_gives_no_card_with_its_false_line(tmp_path):
    copy_shared("samples", tmp_path / "Vault")
    plan = TestVault(tmp_path / "Vault").plan()
    suggested = (note for note in plan.suggested if not (note.entry.kind == "derivation" and note.card.findings))
    cards = [note.card for note in (*plan.outcome.issued, *suggested) if note.entry.kind != "basic"]
    assert cards and not any(r"\theta^TX\theta" in (card.front + card.back).replace(" ", "") for card in cards)


def test_a_card_is_not_doubted_for_a_symbol_that_a_broken_formula_beside_it_also_has(vault):
    plan = vault.plan("A matrix $Q$ is **orthogonal** if $Q^TQ = I$. Elsewhere we had $Q = \\frac{1}{2$.")
    assert plan.withheld == 0


@pytest.mark.parametrize(
    "text",
    [
        "> [!definition] Gross\n> A dozen dozen.[^1]\n\n[^1]: So $12 \\cdot 12 = 124$.",
        "## Why $12 \\cdot 12 = 124$ matters\n> [!definition] Gross\n> A dozen dozen.",
    ],
)
def test_a_doubted_line_in_a_footnote_or_a_heading_withholds_the_card_that_shows_it(vault, text):
    plan = vault.plan(text)
    assert plan.outcome.issued == [] and plan.withheld == 1
