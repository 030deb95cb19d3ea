import pytest

from drillbook.model.card import Tier


def sides(cards):
    return [(card.front, card.back) for card in cards]


@pytest.mark.parametrize(
    ("text", "front", "back"),
    [
        ("> [!definition|*]- Backlash\n> Play in gears.", "Backlash\n\n*State the definition.*", "Play in gears."),
        (">[!DEF]Backlash\n>Play in gears.", "Backlash\n\n*State the definition.*", "Play in gears."),
        ("> [!note] Definition 2.1: Cam\nA lobe.", "Cam\n\n*State the definition.*", "A lobe."),
        ("# Levers\n> [!lemma]\n> They balance.", "Levers\n\n*State the lemma.*", "They balance."),
        ("> [!thm] Order\n> $$\n> p > q\n> $$", "Order\n\n*State the theorem.*", "$$\np > q\n$$"),
        ("> [!thm] Shift\n> - $$\nn+2\n$$^shift-rule", "Shift\n\n*State the theorem.*", "- $$\n  n+2\n  $$"),
        ("> [!question] Question\n> Why oil it?\n> To cool it.", "Why oil it?", "To cool it."),
        ("> [!recall] What wears first?\n> The pin.", "What wears first?", "The pin."),
        (
            '> [!mistake] Dry running\n> **Wrong:** "Oil is optional."\n> **Fix:** It seizes.',
            '"Oil is optional."\n\n*What is wrong with this?*',
            "**Dry running**\n\n**Fix:** It seizes.",
        ),
        ("> [!example]\n> Solve $2x = 8$.\n> $x = 4$", "Solve $2x = 8$.\n\n*Work it through.*", "$x = 4$"),
        (
            ">[!note:]\n>When the belt is slack, it slips.",
            "When the belt is slack, …",
            "When the belt is slack, it slips.",
        ),
    ],
)
def test_callouts(vault, text, front, back):
    assert sides(vault.formed(text, "callout")) == [(front, back)]


@pytest.mark.parametrize(
    "text",
    [
        "> [!todo] Buy oil\n> Soon.",
        "> [!quote] Someone\n> Words.",
        "> [!box] Cam\n> A lobe.",
        "> [!definition] Cam",
        "> [!tip] Slides\n> [[lecture.pdf]]",
        "> [!example] Gears\n> ![[gone.png]]",
        "> [!mistake]\n> Always oil the chain.",
        "> [!theorem]\n> One.\n\n> [!theorem]\n> Two.",
        "## Speed\n$$v = 12 \\cdot 35 = 420$$",
        "## Speed\n$$= a t$$",
        "%% drillbook: skip %%\n> [!definition] Cam\n> A lobe.",
        "## Speed\n$$v = a t$$ %% drillbook: skip %%",
    ],
)
def test_what_is_passed_over_says_why(vault, text):
    plan = vault.plan(text)
    assert plan.outcome.issued == []
    assert plan.skipped and all(skipped.reason for skipped in plan.skipped)


def test_questions_under_one_title_are_asked_by_their_bodies(vault):
    text = "> [!question] Recap\n> Why A?\n> So.\n\n> [!question] Recap\n> Why B?\n> Thus."
    assert vault.pairs(text) == [("Why A?", "So."), ("Why B?", "Thus.")]


def test_settings_give_a_callout_type_its_meaning(vault):
    vault.write("drillbook.toml", '[callouts]\nbox = "definition"\ntheorem = "none"')
    assert [card.back for card in vault.cards("> [!box] Cam\n> A lobe.\n\n> [!theorem] Sum\n> Adds.")] == ["A lobe."]


def test_a_formula_is_asked_by_its_name_and_left_side(vault):
    text = "## Momentum\nIt is the product of mass and speed.\n$$p = m v$$\n$m$: the mass\n\nMore text."
    assert vault.pairs(text) == [("Momentum\n\n$$p = \\;?$$\n\n*It involves* $m$", "$$p = m v$$\n\n$m$: the mass")]


@pytest.mark.parametrize(
    "cue", ["**Kinetic energy:**\n$$E = m v^2 / 2$$", "$$\\boxed{E = m v^2 / 2}$$", "$$E = m v^2 / 2 \\tag{kinetic}$$"]
)
def test_a_later_formula_is_asked_by_its_own_cue(vault, cue):
    _, derived, named = vault.formed(f"## Motion\n$$p = m v$$\nand so\n$$v = p / m$$\n\n{cue}", "formula")
    assert derived.tier is Tier.SKIPPED
    assert "E = \\;?" in named.front and ("boxed" in cue or "inetic" in named.front)


def test_a_formula_that_a_card_holds_is_not_asked_again(vault):
    assert [card.kind for card in vault.cards("## Momentum\n$$p = m v$$\n\nMomentum? :: $p=mv$")] == ["basic"]


def test_a_theorem_with_no_left_side_is_asked_by_name(vault):
    [(front, back)] = sides(vault.formed("## Archimedes' axiom\nLet $x$ be real.\n$$\\exists n : n > x$$"))
    assert front.startswith("Archimedes' axiom") and "n > x" in back and "real" in back


def test_each_step_is_asked_with_its_remark(vault):
    rows = r"(a+b)^2 &= (a+b)(a+b) \tag{1} \\[4pt] &= a^2+ab+ba+b^2 \tag{2} \\ &= a^2+2ab+b^2 \tag{3}"
    third, second = vault.offers(f"$$\\begin{{align}}{rows}\\end{{align}}$$\n- (3) Products commute.", "step")
    assert "ba" in second.back and "ba" not in second.front and "Remark" not in second.front
    assert "2ab" in third.back and "2ab" not in third.front and third.front.endswith("Products commute.")


def test_a_list_of_equations_is_no_derivation(vault):
    assert vault.offers(r"$$\begin{align} x &= r \cos t \\ y &= r \sin t \end{align}$$", kind="step") == []


def test_a_step_with_no_remark_shows_where_the_derivation_leads(vault):
    first, last = vault.formed(
        "$$\\begin{align} f &= (a+b)^2 \\\\ &= (a+b)(a+b) \\\\ &= a^2+2ab+b^2 \\end{align}$$", "step"
    )
    assert "leads to" in first.front and "2ab" in first.front and "(a+b)(a+b)" not in first.front
    assert "2ab" not in last.front


@pytest.mark.parametrize(
    "text",
    [
        "$$\\begin{align} f &= a + b \\\\ f &= c d \\end{align}$$",
        "$$\\begin{align} f &= a + b \\\\ &= c = d = e g \\end{align}$$",
        "## Example\nThe speed is given by\n$$v = a t$$",
        "## Recurrences\nIf\n$$T(n) = a T(n/b) + n$$",
        "## Polar coordinates\n$$P = (r, \\phi)$$",
        "> [!tip] The point struct\n> ```c\n> struct point { int across; int down; };\n> ```",
    ],
)
def test_a_front_that_many_answers_would_fit_stays_out_of_the_deck(vault, text):
    assert vault.cards(text) == [] and (vault.plan().skipped or vault.plan().suggested)


@pytest.mark.parametrize(
    ("right", "hint"),
    [
        (r"\frac{1}{2} m v^2", "*In terms of* $m$, $v$"),
        (r"Q e^{-t/\tau}", r"*In terms of* $Q$, $t$, $\tau$"),
        ("F s", "*It involves* $F$"),
        (r"\sum_k m_k v_k^2", "*It involves* $m_k$"),
        (r"1.2 J", "*Give its value.*"),
        ("W", "$$E = \\;?$$"),
    ],
)
def test_a_lone_symbol_is_asked_with_a_hint_that_is_not_the_answer(vault, right, hint):
    [card] = vault.cards(f"## Energy stored\n$$E = {right}$$")
    assert card.front.endswith(hint)


def test_an_equation_transformed_as_a_whole_is_asked_with_the_reasons_in_its_rows(vault):
    rows = [r"ax + b &= c", r"ax &= c - b && \text{subtract } b", r"x &= (c - b)/a && \text{as } a = 1 + k"]
    second, first = vault.offers("$$\\begin{align}" + r" \\ ".join(rows) + "\\end{align}$$", "step")
    assert first.front.endswith(r"**Remark:** $\text{subtract } b$") and "c - b" not in first.front
    assert "(c - b)/a" in second.back


def test_a_list_of_named_rules_is_no_derivation(vault):
    rows = [r"a + b &= b + a && \text{swap}", r"a + 0 &= a && \text{zero}", r"a - a &= 0 && \text{inverse}"]
    assert vault.offers("$$\\begin{align}" + r" \\ ".join(rows) + "\\end{align}$$", kind="step") == []


def test_a_title_that_is_a_claim_asks_for_more_than_itself(vault):
    text = "> [!theorem] Every convergent sequence is bounded\n> Take a tail.\n\n"
    text += "> [!warning] Small terms are not enough\n> The harmonic series diverges."
    assert [front.rpartition("\n")[2] for front, _ in sides(vault.formed(text))] == ["*Explain.*", "*Why?*"]
