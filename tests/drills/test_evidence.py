"""A drill from a note is in the deck only if the note works it with numbers, and we get the same result."""

import json
import math

import pytest

from drillbook.build.deciding import decide
from drillbook.model.schema import Verdict
from tests.drills.found import example, note
from tests.drills.test_from_examples import redrawn
from tests.drills.test_from_formulas import F_SCORE, WORKED_F_SCORE, drawn, drills, numbers
from tests.support.commands import run

ENERGY, SCORE = r"E = \frac{1}{2} m v^2", r"z = \frac{x - \mu}{\sigma}"


@pytest.mark.parametrize(
    ("formula", "working"),
    [
        (ENERGY, r"$$E = \frac{1}{2} \cdot 4 \cdot 3^2 = 18$$"),
        (ENERGY, r"$$E = 0.5 \times 4 \times 3^2 = 18 \text{ J}$$"),
        (ENERGY, r"$$E = \frac{3^2 \cdot 4}{2} = \frac{36}{2} = 18\,J$$"),
        (ENERGY, r"$$E = \frac{1}{2} (4\,\text{kg}) (3\,\text{m/s})^2 = 18\,\text{J}$$"),
        (ENERGY, r"$$E = \frac{1}{2} \cdot 4 kg \cdot (3 \frac{m}{s})^2 = 18 J$$"),
        (ENERGY, "A ball with $m = 4$ and $v = 3$ has $E = 18$."),
        (ENERGY, "A ball has $E = 18$ if $m = 4$ and $v = 3$."),
        (ENERGY, "A ball with m = 4 kg and v = 3 m/s has E = 18 J."),
        (ENERGY, "> [!example]\n> Take $m = 4\\,\\text{kg}, v = 3\\,\\text{m/s}$.\n> $$E = \\frac12 m v^2 = 18$$"),
        (ENERGY, "$$E = \\frac{1}{2} \\cdot 4 \\cdot 3^2$$\n\n$$E = 18$$"),
        (ENERGY, r"$$\begin{aligned} E_1 &= \frac{1}{2} \cdot 4 \cdot 3^2 \\ &= 18 \end{aligned}$$"),
        (ENERGY, r"A ball has $\frac{1}{2} \cdot 4 \cdot 3^2 = 18$ joules."),
        (SCORE, r"$$z = \frac{70 - 85}{7} \approx -2.14$$"),
        (SCORE, r"$z = \frac{8,5 - 7}{0,6} = 2,5$"),
        (r"\rho = \frac{m}{V}", r"$$\rho = \frac{54}{20} = 2.7$$"),
        (r"\eta = \frac{W}{Q}", r"$$\eta = \frac{300}{1200} = 25\%$$"),
        (r"W = F d \cos\theta", r"$$W = 10 \cdot 3 \cdot \cos 60^\circ = 15$$"),
        (r"s(z) = \frac{1}{1 + e^{-z}}", r"So $s(2) \approx 0.881$."),
        (r"E = h f", r"A photon: $$E = 6.63 \times 10^{-34} \cdot 5 \times 10^{14} \approx 3.3 \times 10^{-19}$$"),
        (r"A = P (1 + r)^n", r"$$A = 1{,}000 (1 + 0.05)^3 = 1157.63$$"),
        (r"A = P (1 + r)^n", r"With $r = 5\%$: $$A = 1000 (1.05)^3 = 1157.63$$"),
        (r"A = P (1 + \frac{r}{n})^{nt}", r"$P = 1000$, $r = 0.05$, $n = 12$ and $t = 10$ give $A \approx 1647.01$."),
        (r"\bar x = \frac{1}{n} \sum_{i=1}^n x_i", r"$$\bar x = \frac{3 + 7 + 12 + 18}{4} = 10$$"),
        (r"q = \sqrt{\sum_{i=1}^n x_i^2}", "For $x = (3, 4)$ it is $q = 5$."),
        (r"W = \vec F \cdot \vec s", r"With $\vec F = (2, 5)$ and $\vec s = (3, 4)$, $W = 26$."),
    ],
)
def test_a_formula_that_the_note_works_is_in_the_deck(vault, formula, working):
    assert len(drills(vault.plan(note("Boyd's law", formula, working), drills="formula"))) == 1


@pytest.mark.parametrize(
    ("formula", "working"),
    [
        (ENERGY, ""),
        (ENERGY, "Take $m = 4$ and $v = 3$."),
        (ENERGY, r"$$E = \frac{1}{2} \cdot 4 \cdot 3^2$$"),
        (ENERGY, r"$$E = \frac{1}{2} \cdot 4 \cdot 3^2 = 16$$"),
        (ENERGY, r"$$E = \frac{1}{2} \cdot 4 \cdot 3 = 6$$"),
        (ENERGY, "With $m = 4$ and $v = 3$, $E = 36$."),
        (r"n = (\frac{z s}{d})^2", r"$$n = (\frac{1.96 \cdot 12}{2})^2 \approx 139$$"),
        (r"n = (\frac{z s}{d})^2", r"$$n = (\frac{1.96 \cdot 11}{2.1})^2 \approx 105$$"),
        (ENERGY, "With $m = 4$ and $v = 0$, $E = 0$."),
        (ENERGY, r"$$E = \frac{1}{2} \cdot 2 \cdot 1^2 = 1$$"),
        (ENERGY, "With $m = 6$ and $v = 1$, $E = 3$."),
        (ENERGY, r"$$p = \frac{1}{2} \cdot 4 \cdot 3^2 = 18$$"),
        (ENERGY, "> [!mistake] A slip\n> With $m = 4$ and $v = 3$, $E = 18$."),
        ("U = R I", r"$U = 2 + I = 3$, $U = 1/I = 4$ and $U = \binom{10^{12}}{10^{11}} = 5$"),
        ("U = R I", "With $R = 2$ and $I = 2$, $U = 4$."),
        ("U = R I", r"There are $3 \cdot 4 = 12$ resistors in the box."),
        ("P = F v", "In a circuit $P = U I$, so $P = 3 \\cdot 4 = 12$."),
        (r"z = \frac{\mu - x}{\sigma}", r"With $x = 85$, $\mu = 70$, $\sigma = 6$: $z = \frac{85 - 70}{6} = 2.5$"),
        (r"z = \frac{x + \mu}{\sigma}", r"$$z = \frac{85 - 70}{6} = 2.5$$"),
        (r"K = \frac{P}{P + R}", r"$$K = \frac{4}{3 + 2} = 0.8$$"),
        (r"L = a \log b", r"$$L = 3 \log 100 = 6$$"),
        (r"P(A \mid B) = \frac{P(A, B)}{P(B)}", r"$$P(A) = \frac{3}{6} = 0.5$$"),
    ],
)
def test_any_other_is_only_suggested_even_among_likely_cards(vault, formula, working):
    vault.write("drillbook.toml", "likely_cards = true")
    plan = vault.plan(note("Boyd's law", formula, working), drills="formula")
    [suggested] = [each.card for each in plan.suggested if each.card.kind == "drill"]
    assert drills(plan) == [] and "no example in the note" in suggested.doubt


def test_the_givens_are_like_those_of_the_notes_example():
    working = r"$$d = \frac{0.002 \cdot 45000}{300 - 120} = 0.5$$"
    for variant in drawn(note("Sensor drift", r"d = \frac{k L}{u_1 - u_2}", working)):
        k, length, high, low = map(numbers, variant.given.values())
        assert k < 0.01 and length > 1000 and high > low > 50
        assert math.isclose(numbers(variant.answer["d"]), k * length / (high - low))


def test_the_ends_of_two_intervals_keep_the_order_that_they_have_in_the_example():
    for variant in drawn(
        note("Share of a range", r"s = \frac{d - c}{b - a}", r"$$s = \frac{60 - 30}{90 - 15} = 0.4$$")
    ):
        d, c, b, a = map(numbers, variant.given.values())
        assert a < c < d < b


def test_a_short_formula_under_its_name_gets_its_drill_though_its_card_is_passed_over(vault):
    plan = vault.plan(
        "## Density\n$$\\rho = \\frac{m}{V}$$\n\n**Example.**\n\n$$\\rho = \\frac{12}{4} = 3$$\n", drills="formula"
    )
    assert len(drills(plan)) == 1 and "formula" in [each.card.kind for each in plan.outcome.left_out]


def test_a_letter_is_no_constant_of_nature_if_the_example_gives_it_another_value():
    for variant in drawn(note("Weight on the Moon", "W = m g", r"$$W = 50 \cdot 1.6 = 80$$")):
        assert numbers(variant.given["g"]) < 4 and "SI" not in variant.question


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        (("Take $a = 4$, $b = 30$ and $c = 17$. Find $D$.", r"$$D = 30^2 - 4 \cdot 4 \cdot 17 = 628$$"), "part of the"),
        (("Lift $m = 40$ by $h = 15$. Find the work $W$.", r"$$W = 40 \cdot 9.8 \cdot 15 = 5880$$"), "uses 9.8"),
        (("The cart above has $m = 40$ and $a = 15$. Find $F$.", r"$$F = 40 \cdot 15 = 600$$"), "another part"),
        (
            (
                r"Find the determinant $d$ of the covariance $\begin{bmatrix} 9 & 3 \\ 3 & 5 \end{bmatrix}$.",
                r"$$d = 9 \cdot 5 - 3 \cdot 3 = 36$$",
            ),
            "matrix",
        ),
    ],
)
def test_an_example_in_which_a_guess_remains_is_only_suggested(vault, lines, reason):
    plan = vault.plan(example(*lines), drills="example")
    [suggested] = [each.card for each in plan.suggested if each.card.kind == "drill"]
    assert redrawn(plan) == [] and reason in suggested.doubt


def test_equal_shares_of_a_whole_stay_in_an_example():
    text = example("A bet pays 30 or 80, with chances 0.5 and 0.5. Find $w$.", r"$$w = 0.5(30) + 0.5(80) = 55$$")
    assert all("chances 0.5 and 0.5" in variant.question for variant in drawn(text, "example"))


def test_practice_prefers_the_deck_and_says_when_a_drill_is_only_suggested(vault):
    vault.write("Worked.md", WORKED_F_SCORE)
    guessed = vault.write("Guessed.md", note("Kinetic energy", ENERGY))

    def listed(*arguments):
        found = json.loads(run("drill", *arguments, "--json").stdout)
        return {each["source"]: "doubt" in each for each in found if each["kind"] in ("Worked", "Guessed")}

    assert listed(vault.root) == {"Worked.md": False}
    assert listed(vault.root, "--from", "formula") == {"Worked.md": False, "Guessed.md": True}
    assert "only suggested" in run("drill", guessed, input="\n").stdout


def test_an_exam_has_no_suggested_or_rejected_drill(vault, tmp_path):
    vault.write("Note.md", F_SCORE.replace("F-score", "Blend") + "\n```drill\nuse ridge\n```\n")
    vault.write("Ridge regression.md", r"It solves $\theta = (X^TX + \lambda I)^{-1} X^T y$.")
    plan = vault.plan(drills="auto")
    built_in = [each.entry.guid for each in plan.outcome.issued if each.entry.kind == "drill"]
    decide(plan, dict.fromkeys(built_in, Verdict.REJECTED))
    paper = json.loads(run("exam", vault.root, "-o", tmp_path / "exam.html", "--json").stdout)
    assert built_in and paper and "drill" not in {question["kind"] for question in paper}


def test_an_example_that_rounds_to_a_whole_number_is_not_in_the_deck(vault):
    task = "A hall seats 45 people in each row, and 5330 people come. Find the number of rows."
    plan = vault.plan(f"> [!example] Rows\n> {task}\n> $$r = \\frac{{5330}}{{45}} \\approx 118$$", drills="example")
    assert drills(plan) == []
