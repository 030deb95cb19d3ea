"""Each rule that refuses a drill, or keeps one out of the deck, has a note that would get it without that rule."""

import pytest

from drillbook.drills.from_notes.examples.guesses import GUESSES
from drillbook.drills.from_notes.formulas import arrays
from drillbook.drills.from_notes.formulas.eligibility import NOT_WORTH_PRACTISING
from drillbook.drills.from_notes.formulas.givens import DEPENDENT_GIVENS
from drillbook.drills.from_notes.formulas.misreadings import MISREADINGS
from drillbook.drills.from_notes.formulas.non_numbers import NON_NUMBERS
from drillbook.drills.from_notes.formulas.placement import OUT_OF_PLACE
from drillbook.drills.from_notes.formulas.unclear_products import UNCLEAR_PRODUCTS
from drillbook.model.card import Tier
from tests.drills.found import drills_in, example, note
from tests.support.rules import assert_is_needed, name_of

ENERGY = r"E = \frac{1}{2} m v^2"

# A formula, or a formula and the prose below it.
FORMULAS = {
    "loose_word": r"F = m a^2 \text{roughly}",
    "differential": "W = F dx",
    "factor_set_apart": r"F = m a \; N",
    "operator": r"W = F \Delta (a + b)",
    "ohms": r"R = \frac{V}{I} \Omega",
    "ends_in_a_number": r"\rho = \frac{a}{b} = 0.25",
    "one_addition": "T = A + B",
    "one_multiplication": "d = 2 r",
    "total_of_a_list": r"S = \sum_{i=1}^n a_i",
    "too_long": "S = a b + c k + m n + p q",
    "relates_functions": "h(x) = f(x) g(x)",
    "table_of_cases": r"u = \begin{cases} 1 & x > 0 \\ -1 & x \le 0 \end{cases}",
    "particular_function": "f(x) = 3 x^2 + 4 x",
    "vector_from_numbers": r"\vec r = t \langle 1, 4 \rangle + t^2 \langle 3, 2 \rangle",
    "written_out_array": r"u = \begin{bmatrix} a b \\ a + b \end{bmatrix}",
    "partial_derivatives": "u_t = k u_{xx}",
    "relates_units": r"W = \frac{J}{s}",
    "size_of_a_set": r"v = \frac{1}{|S|} \sum_{i \in S} x_i^2",
    "data_without_an_index": r"W = \sum_i (x - u_i)^2",
    "transform": r"H(s) = \frac{k}{s + a}",
    "cases_by_equality": r"u = \begin{cases} a b & a = b \\ a^2 b & a \ne b \end{cases}",
    "value_with_a_unit": "g = 9.81 m / s^2",
    "mean_without_its_sum": r"R = \frac{1}{N} (y_i - u_i)^2",
    "exponent_as_an_index": r"u = \theta^{t} - a b",
    "letter_for_a_set": (r"Q = \frac{G}{N}", "where $G$ is a finite group."),
    "capitals_among_structures": ("Q = W/U", "This is the quotient group."),
    "size_of_the_sample_space": r"p = \frac{k}{|\Omega|}",
    "convolution": ("y = u * G", "The star is a convolution."),
    "conjugation": "c = a x a^{-1}",
    "cross_product": (r"\tau = r \times F", "The torque turns it."),
    "bracket_as_a_function": "h = (f + g)(x)",
    "power_of_a_function": r"L = \mathrm{bias}^2(w) + s",
    "undefined_function": r"a = f \bigl( w x + b \bigr)",
    "function_and_number": "d = s(x) s(1 - s(x))",
    "direction": (r"B = \frac{m \times \hat s}{s^2}", "The field of a dipole."),
    "entry_of_a_sequence": "y = a x[n] b",
    "power_of_an_expectation": "v = E(X - m)^2",
    "letter_on_both_sides": ("S = 1 + q S", "A geometric series."),
    "capital_as_a_matrix": ("S = U K", "Both are operators."),
    "letter_as_a_vector": (r"d = h \cdot u", "Project the vector."),
    "function_among_arrays": r"y = \mathbf{w}^T \mathbf{x} g(t)",
    "sum_or_hat_among_arrays": r"y = \vec{w} \cdot \vec{\hat x}",
    "unit_vector": (r"r = \mathbf{w}^T \mathbf{x}", "Here $w$ is a unit vector."),
    "vector_and_its_length": r"\vec u = \frac{\vec v}{v}",
    "marked_letter_as_a_number": r"P = m \dot{\vec v} \|\vec w\|",
    "basis_vector": r"\mathbf{v} = \|\mathbf{x}\| \mathbf{e}_1 - \mathbf{x}",
    "related_matrices": r"x_j = \frac{\det(M_j)}{\det(M)}",
    "means_of_groups": r"B = \sum_{i=1}^k n_i \bar{x}_i^2",
    "mean_of_no_list": r"v = \sum_{i=1}^n (x_i - \mu)^2 p_i",
    "summary_of_a_list": r"g = \frac{1}{s^2} \sum_{i=1}^n (x_i - \bar{x})^2",
}
# These only turn a guess of the shapes down. Each has a formula, and one of its letters that is then no array.
SHAPES = {
    "matrix_beside_arrows": (r"\vec F = M \vec a", "M"),
    "vectors_of_two_lengths": (r"S = \|\vec E\| \|\vec B\|", r"\vec B"),
    "number_as_an_array": ("u = k^T x", "k"),
    "special_matrix": (r"\mathbf{y} = Q^T \mathbf{x}", "Q"),
}
PLACES = {
    "doubted": note("Square of a sum", "D = (a + b)^2 = a^2 + 2ab - b^2"),
    "not_asserted": "## Modular arithmetic\n\n" + note("Next number", "y = a x + c") + "## Elsewhere\n\n$a = b$\n",
    "in_an_example": "## Example 2\n\n" + note("Kinetic energy", ENERGY),
    "after_particular_numbers": f"## Kinetic energy\n\nA cart of 250 kg has\n$${ENERGY}$$\n",
    "without_a_card": (note("Kinetic energy", ENERGY), "Homework 3/Note.md"),
    "asked_by_a_question": note("Why is speed dangerous?", ENERGY),
}
EXAMPLES = {
    "changing_matrix": (
        r"Find the determinant $d$ of $\begin{bmatrix} 9 & 3 \\ 3 & 5 \end{bmatrix}$.",
        r"$$d = 9 \cdot 5 - 3 \cdot 3 = 36$$",
    ),
    "looks_elsewhere": ("The cart above has $m = 40$ and $a = 15$. Find $F$.", r"$$F = 40 \cdot 15 = 600$$"),
    "number_from_nowhere": ("Lift $m = 40$ by $h = 15$. Find $W$.", r"$$W = 40 \cdot 9.8 \cdot 15 = 5880$$"),
    "given_or_coefficient": (
        "Take $a = 4$, $b = 30$ and $c = 17$. Find $D$.",
        r"$$D = 30^2 - 4 \cdot 4 \cdot 17 = 628$$",
    ),
}


def each_rule_of(*tables):
    rules = [pytest.param(table, rule, id=name_of(rule)) for table in tables for rule in table]
    return pytest.mark.parametrize(("table", "rule"), rules)


def as_arguments(fixture):
    return fixture if isinstance(fixture, tuple) else (fixture,)


@each_rule_of(
    *(UNCLEAR_PRODUCTS, NOT_WORTH_PRACTISING, MISREADINGS, NON_NUMBERS, DEPENDENT_GIVENS),
    *(arrays.UNMARKED_ARRAYS, arrays.UNSAFE_ARRAYS, arrays.DEPENDENT_ARRAYS),
)
def test_a_formula_gets_no_drill(table, rule):
    text = note("A rule", *as_arguments(FORMULAS[name_of(rule)]))
    assert_is_needed(table, rule, lambda: len(drills_in(text)), 0)


@each_rule_of(arrays.UNLIKELY_SHAPES)
def test_a_letter_is_not_drawn_as_an_array(table, rule):
    formula, letter = SHAPES[name_of(rule)]

    def is_drawn_as_an_array():
        return any(isinstance(drill.sample.given[letter], list) for drill in drills_in(note("A rule", formula)))

    assert_is_needed(table, rule, is_drawn_as_an_array, False)


@each_rule_of(OUT_OF_PLACE)
def test_a_formula_gets_no_drill_where_it_stands(table, rule):
    assert_is_needed(table, rule, lambda: len(drills_in(*as_arguments(PLACES[name_of(rule)]))), 0)


@each_rule_of(GUESSES)
def test_an_example_is_only_suggested(table, rule):
    text = example(*EXAMPLES[name_of(rule)])
    assert_is_needed(table, rule, lambda: [drill.tier for drill in drills_in(text)], [Tier.SUGGESTED])
