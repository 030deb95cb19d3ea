"""Cards from a note's prose, lists, tables and derivations, and what keeps them out of the deck."""

import pytest

from drillbook.cards.derived.signals import LIKELY, Signal
from drillbook.cards.derived.tiers import chance_of_card
from drillbook.model.card import Tier

DEFINITION = "> [!definition] Backlash\n> The play that is left between the teeth of two meshing gears.\n"
DERIVATION = r"""## Cost
$$C(x) = \|Ax - b\|^2 = (Ax - b)^T(Ax - b)$$
## Derivation
### Step 1: Multiply out
$$C(x) = (Ax - b)^T(Ax - b)$$
Expanding both brackets:
$$C(x) = x^TA^TAx - 2b^TAx + b^Tb$$
**Why this step?** Each term can then be differentiated by a known rule.
### Step 2: Take the gradient
$$\nabla C(x) = 2A^TAx - 2A^Tb$$
### Step 3: Set it to zero
$$2A^TAx - 2A^Tb = 0$$
$$A^TAx = A^Tb$$
"""


@pytest.mark.parametrize(
    ("text", "kind", "asked", "answer"),
    [
        ("A **chord** is a segment that joins two points of a circle.", "term", "chord", "joins two points"),
        ("Such a wheel, which drives nothing, is called an *idler*.", "term", "idler", "drives nothing"),
        ("A belt is **slack** if its tension is below the least.", "term", "**slack** if …", "tension"),
        ("Eine **Sehne** ist eine Strecke, die zwei Punkte auf dem Kreis verbindet.", "term", "Sehne", "Strecke"),
        ("Une **corde** est un segment qui joint deux points du cercle.", "term", "corde", "segment"),
        (
            "Un gruppo si dice **abeliano** se la sua operazione è commutativa.",
            "term",
            "abeliano** se …",
            "commutativa",
        ),
        ("**Хорда** — это отрезок, который соединяет две точки на окружности.", "term", "Хорда", "отрезок"),
        ("**弦**是连接圆上任意两点的线段。", "term", "弦", "线段"),
        ("**Why oil a chain?** It keeps the pins from wearing out.", "question", "Why oil a chain?", "pins"),
        ("## What is a cam?\nA lobe that turns rotation into a stroke.", "question", "What is a cam?", "lobe"),
        ("**Theorem (Thales).** An angle in a semicircle is right.", "statement", "Thales", "semicircle"),
        ("**Lemma 2.** If a tree has $n$ nodes, then it has $n - 1$ edges.", "statement", "nodes, then …", "edges"),
        ("> [!theorem]\n> If $f$ is convex, then each local minimum is global.", "callout", "convex, then …", "global"),
        ("There are three types of lever:\n- first\n- second\n- third", "list", "Give all 3", "second"),
        ("## Ridge\n$$\\min_w \\|Xw - y\\|^2 + \\lambda \\|w\\|^2$$", "formula", "\\min_w", "Xw"),
        ("## Momentum update\n$$v \\leftarrow \\beta v + g$$", "formula", "v \\leftarrow \\;?", "v + g"),
        ("## Yield\n$$\\text{Yield} = \\frac{\\text{made}}{\\text{possible}}$$", "formula", "Yield} = \\;?", "made"),
        ("## Polar form\n$$x = r \\cos t, \\quad y = r \\sin t$$", "formula", "x = \\;?, \\qquad y = \\;?", "\\sin"),
    ],
)
def test_what_is_asked(vault, text, kind, asked, answer):
    [card] = vault.formed(text, kind)
    assert asked in card.front and answer in card.back and answer not in card.front


@pytest.mark.parametrize(
    "text",
    [
        "- **Pinion**: the smaller wheel of a meshing pair",
        "## Flywheels\nThey smooth out an engine's strokes.",
        "**Flywheels** smooth out the strokes of an engine.",
        "A stretched spring stores $E = kx^2/2$.",
        "Why oil a chain? It keeps the pins from wearing out.",
    ],
)
def test_what_is_seldom_fair_makes_no_card(vault, text):
    assert vault.formed(text) == []


def test_a_card_that_fails_a_test_of_fairness_is_not_suggested(vault):
    [card] = vault.formed("Power is sent by two things:\n- flat and smooth belts\n- chains with teeth")
    assert card.tier is Tier.SKIPPED and chance_of_card(card) >= LIKELY


def test_a_derivation_under_step_headings_is_asked_from_the_line_before(vault):
    cost, expanded, why, gradient, solved = (
        card for card in vault.cards(DERIVATION) if card.kind not in ("drill", "derivation")
    )
    assert cost.kind == "formula" and "Expanding" in expanded.front and "2b^TAx" in expanded.back
    assert "2b^TAx" in why.front and why.front.endswith("Why this step?")
    assert "2b^TAx" in gradient.front and "(Ax - b)" not in gradient.front and "Take the gradient" in gradient.front
    assert "\\nabla" in solved.front and solved.back == "$$A^TAx = A^Tb$$"


def test_a_step_that_shows_a_doubted_line_is_withheld(vault):
    [card] = vault.cards(DERIVATION.replace("x^TA^TAx", "x^TAx"), "step")
    assert "x^TAx" not in card.front + card.back and not card.findings


def test_a_long_derivation_shows_only_its_first_and_last_lines(vault):
    rows = r" \\ &= ".join(["f &= (a+b)^2", "(a+b)(a+b)", "a(a+b) + b(a+b)", "a^2+ab+ba+b^2", "a^2+2ab+b^2"])
    [last] = [card for card in vault.formed(f"$$\\begin{{align}}{rows}\\end{{align}}$$", "step") if "2ab" in card.back]
    assert "(a+b)^2" in last.front and "ab+ba" in last.front and "b(a+b)" not in last.front


def test_a_long_formula_has_one_part_hidden(vault):
    terms = [rf"\frac{{\partial^2 u_{{{name}}}}}{{\partial x_{{{name}}} \partial y}}" for name in "abcdefghijkl"]
    [card] = vault.formed(f"## Stress\n$$S = {' + '.join(terms)}$$")
    assert "\\boxed" in card.front and terms[0] not in card.front and terms[1] in card.front
    assert card.back.startswith(f"$${terms[0]}$$")


def test_a_table_is_asked_by_its_rows_unless_it_holds_data(vault):
    table = "| Sort | Time |\n|---|---|\n| Merge sort | $O(n \\log n)$ |\n| Bubble sort | $O(n^2)$ |"
    merge, bubble = vault.offers(table)
    assert "| Merge sort | ? |" in merge.front and "Bubble" not in merge.front and bubble.back == "$O(n^2)$"
    assert vault.offers("| Day | Rain |\n|---|---|\n| Monday | 3 |\n| Tuesday | 4.5 |") == []


def test_a_list_of_explained_names_asks_for_the_names(vault):
    [card] = vault.formed("A drive has two parts:\n- **Motor**: it turns\n- **Gearbox**: it slows", "list")
    assert card.back == "- Motor\n- Gearbox"


def test_an_example_runs_on_below_its_callout(vault):
    [card] = vault.cards(
        "> [!example]\n> **Setup**: Solve $2x = 8$.\n\n**Step 1**: Halve.\n\n$$x = 4$$\n\n## Next\nMore."
    )
    assert "x = 4" in card.back and "More" not in card.back


@pytest.mark.parametrize(
    "name", ["Homework 3", "Course/HW2", "Exams/Gears", "Übungen/Zahnrad", "2024-03-01", "Daily/Idea"]
)
def test_coursework_and_diaries_are_no_source_of_facts(vault, name):
    vault.write(f"{name}.md", f"{DEFINITION}\nMy own? :: Card")
    assert [card.kind for card in vault.offers()] == ["basic"]
    [skipped] = vault.plan().skipped
    assert skipped.reason in (Signal.COURSEWORK.effect.reason, Signal.JOURNAL.effect.reason)


@pytest.mark.parametrize("name", ["Buffer solutions", "Exam revision", "Template metaprogramming", "2024-03-01 Gears"])
def test_a_name_that_only_holds_such_a_word_is_a_source(vault, name):
    vault.write(f"{name}.md", DEFINITION)
    assert len(vault.cards()) == 1


def test_a_callout_that_the_ledger_holds_stays_when_no_question_can_be_formed(vault):
    [guid] = vault.guids(DEFINITION).values()
    twins = DEFINITION.replace("Backlash", "") + "\n> [!definition]\n> Something else."
    assert list(vault.guids(twins).values()) == [guid]


def test_a_fact_is_asked_once(vault):
    chord = "A **chord** is a segment that joins two points of a circle.\n\n"
    assert len(vault.offers(f"## Chord\n{chord}{chord}")) == 1
    assert [card.kind for card in vault.offers(chord.replace("segment", "{{c1::segment}}"))] == ["cloze"]
    assert [card.kind for card in vault.offers(f"{chord}What is a chord? :: A segment in a circle.")] == ["basic"]


def test_context_shows_no_unrelated_heading_and_a_front_no_metadata(vault):
    for closing in ("## Connections\n- [[Belts]]\n\n", "## Wear\nText.\n\n---\n\n#flashcards\n\n", "## Flashcards\n"):
        [card] = vault.cards(f"# Gears\n{closing}Mesh? :: Teeth", "basic")
        assert card.location.context == ("Note", "Gears")
    [card] = vault.cards("# Momentum\nSubjects: [[Physics]]\n$$p = m v$$")
    assert "Physics" not in card.front


def test_the_setting_takes_likely_cards_too(vault):
    [card] = vault.offers("## Motion\n**Kinetic energy** is the work stored in a moving body.\n")
    vault.write("drillbook.toml", "likely_cards = true")
    assert card.tier is Tier.SUGGESTED and len(vault.cards()) == 1


@pytest.mark.parametrize(
    "answer",
    [
        "Call the area A: it is a number.",
        "It is a line such as #include that runs first.",
        "It was found by Dr. Fleming and J. Smith in St. Mary's.",
    ],
)
def test_an_answer_is_the_notes_own_words_whole(vault, answer):
    assert [card.back for card in vault.offers(f"**What is this thing called?** {answer}", "question")] == [answer]
    assert [card.back[-20:] for card in vault.offers(f"A **mould** is a thing; {answer}", "term")] == [answer[-20:]]


def test_no_list_is_cut_and_called_complete(vault):
    lead = "The main parts of a header are:\n"
    [card] = vault.formed(f"{lead}- Version: four\n- Length: in words\n- Source: an address\n- Flags: three", "list")
    assert "all 4" in card.front
    assert vault.formed(f"{lead}1. Version\n2. Length\n   ```\n   code\n   ```\n3. Flags", "list") == []
    [card] = vault.formed("There are two types of dose:\n- 10 mg - 20 mg for children\n- 30 mg - 40 mg for adults")
    assert "40 mg" in card.back
