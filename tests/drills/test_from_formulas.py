"""A formula of a note becomes a drill. Each answer is worked out again here, in plain Python, from the JSON."""

import json
import math
from fractions import Fraction

import numpy as np
import pytest

from drillbook.build.deciding import decide
from drillbook.drills.marking.marker import mark
from drillbook.model.schema import Verdict
from tests.drills.found import note, search
from tests.drills.test_on_the_card import UNCONVERTED, shown
from tests.support.browser import FAILURES
from tests.support.commands import run

F_SCORE = "## F-score\n\n$$F_1 = \\frac{2PR}{P+R}$$\n\nwhere $P$ is the precision and $R$ is the recall.\n"


WORKED_F_SCORE = F_SCORE + "\n### Example\n\n$$F_1 = \\frac{2 \\cdot 0.6 \\cdot 0.9}{0.6 + 0.9} = 0.72$$\n"


def numbers(value):
    return np.array(list(map(numbers, value))) if isinstance(value, list) else float(Fraction(value))


def drawn(text, origin="formula"):
    variants = [variant for drill in search(text, seed=3)[0] if drill.origin == origin for variant in drill.pool()]
    assert len({json.dumps(variant.given) for variant in variants}) == 20
    return variants


def reasons(text):
    return search(text)[1]


def is_a_distribution(shares):
    return math.isclose(sum(shares), 1) and min(shares) > 0


# Each with its answer and what makes its givens sensible, as functions of the givens in the order of the front.
FORMULAS = {
    "shares": (F_SCORE, lambda p, r: 2 * p * r / (p + r), lambda p, r: 0 < p < 1 and 0 < r < 1),
    "counts": (
        note("Recall", r"\text{Recall} = \frac{TP}{TP + FN}"),
        lambda tp, fn: tp / (tp + fn),
        lambda tp, fn: tp % 1 == fn % 1 == 0,
    ),
    "probabilities that fit": (
        note("Bayes", r"P(A \mid B) = \frac{P(B \mid A) P(A)}{P(B)}"),
        lambda given, a, b: given * a / b,
        lambda given, a, b: given * a < b < given * a + 1 - a,
    ),
    "a distribution": (
        note("Entropy", r"H = -\sum_{i=1}^n p_i \log_2 p_i", "Each $p_i$ is a probability."),
        lambda p, n: -sum(p * np.log2(p)),
        lambda p, n: is_a_distribution(p) and n == len(p),
    ),
    "two distributions": (
        note("Divergence", r"D_{KL}(P \| Q) = \sum_x P(x) \ln \frac{P(x)}{Q(x)}"),
        lambda p, q: sum(p * np.log(p / q)),
        lambda p, q: is_a_distribution(p) and is_a_distribution(q),
    ),
    "the mean of its list": (
        note("Sample variance", r"s^2 = \frac{1}{n-1} \sum_{i=1}^n (x_i - \bar{x})^2"),
        lambda x, mean, n: np.var(x, ddof=1),
        lambda x, mean, n: math.isclose(mean, x.mean()),
    ),
    "k of n": (
        note("Binomial distribution", r"P(X = k) = \binom{n}{k} p^k (1-p)^{n-k}"),
        lambda n, k, p: math.comb(int(n), int(k)) * p**k * (1 - p) ** (n - k),
        lambda n, k, p: k < n and 0 < p < 1,
    ),
    "a power beside a factorial": (
        note("Poisson distribution", r"P(N = k) = \frac{\mu^k e^{-\mu}}{k!}"),
        lambda mean, k: mean**k * math.exp(-mean) / math.factorial(int(k)),
        lambda mean, k: k % 1 == 0,
    ),
    "parts of a count": (
        note("Pooled share", r"q = \frac{n_L}{n} a + \frac{n_R}{n} b"),
        lambda left, n, a, right, b: (left * a + right * b) / n,
        lambda left, n, a, right, b: left + right == n,
    ),
    "a constant of nature": (
        note("Photon energy", r"E = \frac{hc}{\lambda}", "Planck's constant and the speed of light."),
        lambda h, c, length: h * c / length,
        lambda h, c, length: (h, c) == (6.63e-34, 3e8) and 3e-7 < length < 8e-7,
    ),
    "an angle": (
        note("Range of a projectile", r"R = \frac{v^2 \sin 2\theta}{g}"),
        lambda v, angle, g: v**2 * math.sin(2 * angle) / g,
        lambda v, angle, g: 0 < angle < math.pi / 2 and g == 9.81,
    ),
    "a gradient is a vector": (
        note("Gradient descent", r"\mathbf{w}' = \mathbf{w} - \eta \frac{\partial L}{\partial \mathbf{w}}"),
        lambda w, rate, gradient: w - rate * gradient,
        lambda w, rate, gradient: w.shape == gradient.shape and 0 < rate < 1,
    ),
    "as many examples as rows": (
        note("Mean error", r"J = \frac{1}{m} (Xw - y)^T (Xw - y)"),
        lambda m, X, w, y: np.mean((X @ w - y) ** 2),
        lambda m, X, w, y: m == len(y),
    ),
    "a letter that is a constant elsewhere in the note": (
        note("Heat in a resistor", "Q = I^2 R t", "Further down we meet the ideal gas."),
        lambda current, r, t: current**2 * r * t,
        lambda current, r, t: r != 8.31,
    ),
    "two letters, not one name": (
        note(
            "Cutoff of an RC filter", r"f_c = \frac{1}{2\pi RC}", "Here $R$ is the resistance and $C$ the capacitance."
        ),
        lambda r, c: 1 / (2 * math.pi * r * c),
        lambda r, c: r > 0 and c > 0,
    ),
}


@pytest.mark.parametrize(("text", "answer", "is_sensible"), FORMULAS.values(), ids=FORMULAS)
def test_the_givens_are_sensible_and_the_answer_is_right(text, answer, is_sensible):
    for variant in drawn(text):
        givens = list(map(numbers, variant.given.values()))
        assert is_sensible(*givens), variant.given
        assert np.allclose(numbers(*variant.answer.values()), answer(*givens), rtol=1e-9, atol=0)


def test_a_function_that_the_note_defines_is_put_in():
    text = note("Unit", r"a = s(wx + b)", "The squashing function is $s(z) = \\frac{z}{1 + z}$.")
    for variant in drawn(text):
        z = numbers(variant.given["w"]) * numbers(variant.given["x"]) + numbers(variant.given["b"])
        assert math.isclose(numbers(variant.answer["a"]), z / (1 + z))


def test_a_function_is_not_put_in_if_it_does_not_show_its_argument():
    text = note("Gain", r"G = I(s) - w I(u) - v I(r)", "The impurity of a node is $I(t) = 1 - p^2$.")
    assert all("p" not in variant.given for variant in drawn(text))


def test_the_front_hides_the_formula_and_the_back_works_it():
    variant = drawn(F_SCORE)[0]
    assert variant.question.startswith("F-score. Find $F_1$ for $P = ") and "frac" not in variant.question
    assert variant.steps[0] == r"$$F_1 = \frac{2PR}{P+R}$$" and "P" not in variant.steps[1]
    assert "your note" in variant.check


def test_a_likely_slip_is_named():
    for variant in drawn(note("Kinetic energy", r"E = \frac{1}{2} m v^2")):
        m, v = map(Fraction, variant.given.values())
        [right], [slip] = (mark(variant.key, {"answer": [str(each)]}) for each in (m * v * v / 2, m * v / 2))
        assert (right.status, slip.status) == ("right", "wrong") and "square" in slip.message


@pytest.mark.parametrize(
    ("formula", "prose", "reason"),
    [
        ("T = A + B", "", "one addition"),
        (r"S = \sum_{i=1}^n a_i", "", "only adds"),
        (r"D = (a + b)^2 = a^2 + 2ab - b^2", "", "doubts this formula"),
        ("h(x) = f(x) g(x)", "", "relates functions"),
        (r"y = \mathbf{w}^T \phi(\mathbf{x})", "", "shapes"),
        (r"d = h \cdot u", "Project the vector.", "shapes"),
        (r"r = \|x - w^T x w\|^2", "Here $w$ is a unit vector.", "unit length"),
        (r"w^{(t+1)} = w^{(t)} + e^{(t)} x", "", "may be an index"),
        (r"r = \frac{\sum_{i \in M} w_i}{\sum_{j=1}^n w_j}", "", "different sets"),
        (r"R = \frac{V}{I} \Omega", "", "a unit"),
        (r"\rho = \frac{a}{b} = 0.25", "", "an example"),
        (r"W = \vec F \cdot \Delta \vec r", "", "act on the next"),
        ("k = a\u200b b", "", "typeset text"),
        (r"P = m \dot{\vec v} \cdot \vec v", "", "shapes"),
        (r"v = \sum_{i=1}^n (x_i - \mu)^2 p_i", "", "of which list"),
        (r"L = \vec r \times p", "", "makes sense"),
        (r"E = \frac{a}{r^2} \hat r", "", "unit length"),
        (r"\text{1 joule} = \text{1 newton} \cdot \text{1 metre}", "", "units"),
        (r"s = q \cdot k \sqrt d", "A dot product.", "shapes"),
        (r"u = w - \eta \Delta_w J(w)", "", "act on the next"),
        (r"W = \sum_i (x - u_i)^2", "", "runs over"),
        (r"\frac{\partial f}{\partial x} = 2x + 3y", "", "particular function"),
        (r"J = c V^{\pi_\theta}(s_1)", "", "may be an index"),
        (r"R = \frac{1}{N} L(y_i, u_i) + \lambda J", "", "lost its sum"),
        (r"\mu = \frac{1}{|S|} \sum_{i \in S} x_i^2", "", "size of a set"),
        ("S = U K", "Both are operators.", "matrices"),
        (r"r = 2 a", "", "one multiplication"),
        (r"A = \int_0^b x^2 \, dx", "", "integral"),
    ],
)
def test_what_would_make_a_poor_or_wrong_drill_is_skipped_with_its_reason(formula, prose, reason):
    [given] = reasons(note("A rule", formula, prose))
    assert reason in given


def drills(plan):
    return [issued for issued in plan.outcome.issued if "drillbook::drill::formula" in issued.card.tags]


def test_it_keeps_its_history_through_edits(vault):
    vault.write("Note.md", WORKED_F_SCORE)
    [first] = drills(vault.build(drills="auto"))
    for old, new in (("F-score", "The F-score"), ("2PR", r"2 \cdot P R"), ("## The", "Some words.\n\n## The")):
        vault.edit("Note.md", old, new)
        assert [each.entry.guid for each in drills(vault.build(drills=None, seed=len(new)))] == [first.entry.guid]


def test_it_can_be_switched_off_by_kind_or_alone(vault):
    [drill] = drills(vault.plan(WORKED_F_SCORE, drills="formula"))
    assert drills(vault.plan(drills="none")) == drills(vault.plan(drills="example,ridge")) == []
    assert drills(vault.plan("---\ndrillbook-derived_drills: []\n---\n" + WORKED_F_SCORE, drills="formula")) == []
    assert drills(vault.plan(WORKED_F_SCORE.replace("$$F", "%% drillbook: skip %%\n$$F", 1), drills="formula")) == []
    vault.write("Note.md", WORKED_F_SCORE)
    vault.build(drills="formula")
    for setting in ('derived_drills = ["example"]', f'skip = ["{drill.entry.guid}"]'):
        vault.write("drillbook.toml", setting)
        plan = vault.plan(drills="formula")
        assert drills(plan) == [] and [each.entry.kind for each in plan.outcome.issued] == ["formula"]


def test_a_built_in_kind_beside_it_takes_its_place(vault):
    text = note("The normal equation", r"\theta = (X^TX)^{-1}X^Ty")
    assert len(vault.plan(text, drills="formula").suggested) == 1
    plan = vault.plan(text + "```drill\nuse normal-equation\n```", drills="formula")
    assert drills(plan) == plan.suggested == [] and any("normal-equation" in each.reason for each in plan.skipped)


def test_the_command_lists_them_by_origin(vault):
    vault.write("Metrics/Note.md", F_SCORE + "\n```drill\nuse ridge level 2\n```\n")

    def listed(*arguments):
        return json.loads(run("drill", vault.root / "Metrics", "--json", "--seed", 1, *arguments).stdout)

    formulas = listed("--from", "formula", "--count", 30)
    assert {(each["source"], each["line"], *each["given"], *each["answer"]) for each in formulas} == {
        ("Metrics/Note.md", 3, "P", "R", "F_1")
    }
    assert len({json.dumps(each["given"]) for each in formulas}) == 30
    assert ("ridge", 2) in [(each["kind"], each["level"]) for each in listed("--from", "built-in")]
    assert listed("--from", "example") == listed("--from", "block") == []
    assert "Answer:" in run("drill", vault.write("Alone.md", F_SCORE), input="\n").stdout


def test_in_anki_every_variant_typesets_and_is_marked(vault, anki, reviewer):
    for at, (text, _, _) in enumerate(FORMULAS.values()):
        vault.write(f"Note {chr(65 + at)}.md", text)
    plan = vault.plan(drills="formula")
    decide(plan, {note.entry.guid: Verdict.ACCEPTED for note in plan.suggested})
    vault.build(drills="formula")
    anki.load(vault.package)
    cards = anki.cards("tag:drillbook::drill::formula")
    assert len(cards) == len(FORMULAS)
    for card in cards:
        reviewer.show(card)
        for box, cell in zip(
            reviewer.page.locator(".entry input").all(), shown(reviewer)[2]["parts"][0]["cells"], strict=True
        ):
            box.fill(f"{float(Fraction(cell)):.5e}")
        reviewer.show(card, back=True)
        assert "Right" in reviewer.text(".marks")
        assert reviewer.page.evaluate(UNCONVERTED) == []
        assert reviewer.page.locator("#qa").evaluate(FAILURES) == []
    assert reviewer.errors == []


def test_a_result_in_percent_may_be_typed_with_its_sign():
    variant = drawn(note("Relative change", r"c = \frac{b - a}{a} \cdot 100"))[0]
    [status] = (each.status for each in mark(variant.key, {"answer": [f"{numbers(variant.answer['c']):.4f}%"]}))
    assert status == "right" and variant.key["parts"][0]["unit"] == "%"
