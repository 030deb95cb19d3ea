"""Each rule that chooses a drill's numbers has a note whose pool is sensible with the rule, and not without it."""

import math
from fractions import Fraction

import pytest

from drillbook.drills.from_notes.constants import CONSTANTS
from drillbook.drills.from_notes.examples.fixed_numbers import FIXED_NUMBERS
from drillbook.drills.from_notes.formulas.infer_ranges import RANGE_RULES
from drillbook.drills.from_notes.formulas.likeness import LIKENESSES
from drillbook.drills.from_notes.formulas.result_bounds import RESULT_BOUNDS
from drillbook.drills.from_notes.formulas.sense import DEMANDS
from drillbook.drills.from_notes.meanings import MEANINGS, SUBJECTS
from tests.drills.found import drills_in, example, note, numbers_in
from tests.support.rules import assert_is_needed, name_of


def each_rule_of(table):
    return pytest.mark.parametrize("rule", table, ids=name_of)


def assert_holds_only_with(table, rule, formula, prose, holds, title="A rule"):
    """`holds` is given the givens in the order of the front, and then the answer. A list or an array is flat."""

    def holds_of_the_pool():
        pool = [variant for drill in drills_in(note(title, formula, prose)) for variant in drill.pool()]
        draws = (map(numbers_in, (*each.given.values(), *each.answer.values())) for each in pool)
        return bool(pool) and all(holds(*(each if each[1:] else each[0] for each in draw)) for draw in draws)

    assert_is_needed(table, rule, holds_of_the_pool, True)


RANGES = {
    "array_entry": (r"W = \vec F \cdot \vec s", "", lambda f, s, _: max(map(abs, f + s)) <= 4),
    "number_of_rows": (r"J = \frac{1}{m} (Xw - y)^T (Xw - y)", "", lambda m, X, w, y, _: m == len(y)),
    "angle": (r"h = L \sin\theta", "", lambda length, angle, _: round(math.degrees(angle)) % 5 == 0),
    "probability": (r"u = a P(A)", "", lambda a, p, _: 0 < p < 1),
    "variance": (r"v = a (1 - \operatorname{Var}(X))^2", "", lambda a, variance, _: variance > 1),
    "under_a_factorial": ("u = a m!", "", lambda a, m, _: m <= 5),
    "size_of_a_set": (r"u = \frac{a}{|S|}", "", lambda a, size, _: size >= 4),
    "binary_label": (r"L = -y \ln p - (1 - y) \ln(1 - p)", "", lambda y, p, _: y in (0, 1)),
    "signed_label": (r"u = y (w x + b)", "", lambda y, *_: y in (-1, 1), "Perceptron rule"),
    "predicted_probability": (r"H = -\sum_{i=1}^n a_i \ln a_i", "", lambda a, *_: sum(a) == 1),
    "exponent": ("u = a r^k", "", lambda a, r, k, _: k <= 5),
    "stated_range": ("u = a b^2", r"Elsewhere $a \in [100, 200]$.", lambda a, b, _: 100 < a < 200),
    "legend": ("u = a b^2", "where $a$ is the price.", lambda a, b, _: a >= 100),
    "mass_or_height": ("u = a b^2", "where $a$ is the weight in kg.", lambda a, b, _: 50 <= a <= 90),
    "example_value": ("u = a b^2", "A lorry has $a = 4000$.", lambda a, b, _: a >= 1000),
    "share": ("u = a (1 - r)", "", lambda a, r, _: 0 < r < 1),
    "usual_letter": (r"u = \frac{a}{N}", "", lambda a, n, _: n >= 4),
    "rate": (r"u = a \tanh(k t)", "", lambda a, k, t, _: max(k, t) <= 3),
    "expected_count": (r"\chi^2 = \sum_i \frac{(O_i - E_i)^2}{E_i}", "", lambda o, e, _: min(e) >= 4),
    "datum": (r"u = \sum_{i=1}^n x_i^2", "", lambda x, *_: max(x) <= 9),
    "signed_input": (r"u = a \max(1, x)", "", lambda a, x, _: x <= 4),
}


@each_rule_of(RANGE_RULES)
def test_a_rule_for_the_range_of_a_given(rule):
    assert_holds_only_with(RANGE_RULES, rule, *RANGES[name_of(rule)])


BOUNDS = {
    "probability": (r"P(A) = \frac{a}{b}", "", lambda a, b, p: p < 1),
    "spread": (r"\sigma^2 = a^2 - \max(b, c)", "", lambda a, b, c, variance: variance > 0),
    "statistic_of_a_test": (r"z = \frac{a b}{c}", "It tests a hypothesis.", lambda a, b, c, z: z < 5),
    "named_result": (r"u = \frac{a}{b}", "where $u$ is the efficiency.", lambda a, b, u: u < 1),
    "score": (r"u = 1 - \frac{a b}{c}", "", lambda a, b, c, u: abs(u) < 1),
}


@each_rule_of(RESULT_BOUNDS)
def test_a_rule_for_the_bounds_of_a_result(rule):
    assert_holds_only_with(RESULT_BOUNDS, rule, *BOUNDS[name_of(rule)])


SENSIBLE = {
    "ascending_interval": (r"v = \frac{(b - a)^2}{12}", "It is uniform.", lambda b, a, _: a < b),
    "positive_divisor": (r"u = \frac{a - c}{b - k}", "", lambda a, c, b, k, _: b > k),
    "modest_exponential": (r"u = a + e^{b - c}", "", lambda a, b, c, _: abs(b - c) <= 7),
    "positive_base": ("u = (a - b)^k", "", lambda a, b, k, _: a > b),
    "unsigned_exponent": ("u = a r^{m - k}", "", lambda a, r, m, k, _: m >= k),
    "small_cubes": (r"u = \frac{a b^3}{c k}", "", lambda a, b, c, k, _: b <= 5),
    "proper_choice": (r"u = a \binom{m}{k}", "", lambda a, m, k, _: k < m),
}


@each_rule_of(DEMANDS)
def test_a_demand_on_each_draw(rule):
    assert_holds_only_with(DEMANDS, rule, *SENSIBLE[name_of(rule)])


ALIKE = {
    "same_order": (r"u = c T_1 T_2", r"$$u = 3 \cdot 4 \cdot 5 = 60$$", lambda c, first, second, _: first < second),
    "shares_of_a_whole": (
        "u = w_1 a + w_2 b",
        r"$$u = 0.3 \cdot 5 + 0.7 \cdot 9 = 7.8$$",
        lambda first, a, second, b, _: first + second == 1,
    ),
    "same_sign": ("u = a b - c^2", r"$$u = 3 \cdot 4 - 5^2 = -13$$", lambda a, b, c, u: u < 0),
    "share_of_counts": (r"u = \frac{a}{b + c}", r"$$u = \frac{6}{3 + 5} = 0.75$$", lambda a, b, c, u: u < 1),
}


@each_rule_of(LIKENESSES)
def test_a_likeness_to_the_notes_example(rule):
    assert_holds_only_with(LIKENESSES, rule, *ALIKE[name_of(rule)])


# A legend, and the least and the greatest number that its letter may then be.
LEGENDS = {
    "learning_rate": ("the step size", 0, 0.5),
    "penalty": ("the penalty", 0.1, 2),
    "correlation": ("the correlation", -1, 1),
    "interest": ("the interest", 0.01, 0.1),
    "critical_value": ("the critical value", 1.6, 2.6),
    "spread": ("the standard deviation", 2, 6),
    "sum_of_squares": ("the sum of squares", 10, 100),
    "share": ("the chance", 0, 1),
    "refractive_index": ("the refractive index", 1, 2.5),
    "sample_size": ("the sample size", 16, 400),
    "count": ("the number of sheep", 4, 40),
    "change": ("the change in price", 2, 12),
    "strain": ("the strain", 0, 0.01),
    "temperature": ("the temperature", 250, 600),
    "money": ("the price", 100, 2000),
}


@each_rule_of(MEANINGS)
def test_a_meaning_in_a_legend(rule):
    legend, low, high = LEGENDS[rule.name]
    assert_holds_only_with(MEANINGS, rule, "u = a b^2", f"where $a$ is {legend}.", lambda a, *_: low <= a <= high)


# What the note is about, a letter, and the least and the greatest number that it may then be.
TOPICS = {
    "on_boosting": ("AdaBoost", "w", 0, 1),
    "on_learning": ("neural networks", r"\eta", 0.01, 0.5),
    "on_regression": ("regression", r"\beta", -2, 3),
    "on_statistics": ("sampling", "p", 0, 1),
    "on_heat": ("thermodynamics", "T", 250, 600),
    "on_impurity": ("impurity", "H", 0, 1),
    "on_significance": ("significance", r"\alpha", 0.01, 0.1),
    "on_interference": ("fringes", "L", 2, 5),
    "on_refraction": ("refraction", "n", 1, 2.5),
    "on_friction": ("friction", r"\mu", 0, 1),
    "on_fluids": ("buoyancy", r"\rho", 700, 1200),
}


@each_rule_of(SUBJECTS)
def test_a_subject_of_a_note(rule):
    topic, letter, low, high = TOPICS[rule.name]
    formula, prose = f"u = {letter} a^2", f"This is about {topic}."
    assert_holds_only_with(SUBJECTS, rule, formula, prose, lambda x, *_: low <= float(x) <= high)


# A formula that opens with the constant, what its note is about, and the constant's value.
OF_NATURE = {
    "g": ("u = g t^2 a", "free fall", "9.81"),
    "G": (r"F = G \frac{M m}{r^2}", "orbits", "6.67e-11"),
    "h": ("E = h f", "photons", "6.63e-34"),
    r"\hbar": (r"E = \hbar \omega", "waves", "1.05e-34"),
    "c": (r"f = \frac{c}{\lambda}", "the speed of light", "3e8"),
    "k_B": ("E = k_B T", "gases", "1.38e-23"),
    "k": (r"F = k \frac{q Q}{r^2}", "charges", "8.99e9"),
    r"\epsilon_0": (r"C = \epsilon_0 \frac{A}{d}", "capacitors", "8.85e-12"),
    "m_e": ("u = m_e v^2", "electrons", "9.11e-31"),
    r"\mu_0": (r"B = \mu_0 n I", "magnets", "1.26e-6"),
    "R": (r"p = \frac{R T}{V}", "the ideal gas", "8.31"),
    r"\sigma": (r"P = \sigma A T^4", "Stefan's law", "5.67e-8"),
    "N_A": ("u = N_A a", "moles", "6.02e23"),
}


@each_rule_of(CONSTANTS)
def test_a_constant_of_nature(rule):
    formula, topic, value = OF_NATURE[rule.name]
    assert_holds_only_with(CONSTANTS, rule, formula, f"This is about {topic}.", lambda x, *_: x == Fraction(value))


# A title, a task and a working, and the text that every question must keep.
FIXED = {
    "parts_of_a_formula": ("", "Find $y = 7 x + b$ for $x = 30$, $b = 17$.", r"$$y = 7 \cdot 30 + 17 = 227$$", "7 x"),
    "facts_of_the_world": (
        "",
        "Roll 30 6-sided dice 17 times. Find $u$.",
        r"$$u = 6 \cdot 30 + 17 = 197$$",
        " 6-sided",
    ),
    "measured_values": (
        "",
        "Take $a = 125$, $b = 40$, $c = 85$ and $k = 17$. Find $u$.",
        r"$$u = 125 \cdot 40 + 85 \cdot 17 = 6445$$",
        "a = 125",
    ),
    "equal_shares": (
        "",
        "It pays 30 or 80, with chances 0.5 and 0.5. Find $w$.",
        "$$w = 0.5(30) + 0.5(80) = 55$$",
        "0.5 and",
    ),
    "said_in_words": (
        ": Seven boxes",
        "Take $k = 7$, $b = 30$ and $c = 19$. Find $u$.",
        r"$$u = 7 \cdot 30 + 19 = 229$$",
        "k = 7",
    ),
    "confidence_levels": (
        "",
        "At 95% we have $s = 30$ and $n = 15$. Find $u$.",
        r"$$u = 1.96 \cdot \frac{30}{15} = 3.92$$",
        "95%",
    ),
    "in_the_title": (
        ": 7 weeks",
        "Save 30 a week for 7 weeks, from 17. Find $u$.",
        r"$$u = 7 \cdot 30 + 17 = 227$$",
        " 7 weeks",
    ),
}


@each_rule_of(FIXED_NUMBERS)
def test_a_number_that_an_example_keeps(rule):
    title, task, working, kept = FIXED[name_of(rule)]

    def is_kept():
        pool = [each for drill in drills_in(example(task, working, title=f"Example 1{title}")) for each in drill.pool()]
        return bool(pool) and all(kept in variant.question for variant in pool)

    assert_is_needed(FIXED_NUMBERS, rule, is_kept, True)
