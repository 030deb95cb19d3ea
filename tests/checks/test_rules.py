"""Each rule of each table has a note whose findings change when the rule is switched off."""

import pytest

from drillbook.checks import (
    algebra,
    allowed_differences,
    claims,
    matrix_rows,
    misreadings,
    other_systems,
    plausible_edits,
    severity,
    shapes,
    typesetting,
)
from drillbook.checks.false_laws import FALSE_LAWS
from tests.checks.findings import problems_in
from tests.support.rules import assert_is_needed, name_of

NOTHING, WARNING, ERROR = [], ["warning"], ["error"]


def matrix(body, kind="bmatrix"):
    return rf"\begin{{{kind}}} {body} \end{{{kind}}}"


SQUARE, SHEAR = matrix(r"1 & 2 \\ 3 & 4"), matrix(r"1 & 1 \\ 0 & 1")
COLUMN = matrix(r"1 \\ 3")
SHAPES = r"Let $A \in \mathbb{R}^{m \times n}$ and $B, C \in \mathbb{R}^{n \times p}$. "

# Each table, what is found in the notes of its rules, and the note of each rule.
TABLES = [
    (
        algebra.SIGNS_OF_A_SLIP,
        WARNING,
        {
            "is_the_odd_one_out": "$p = (x + 1)(x + 2) = 4x^3 + 5 = x^2 + 3x + 2$",
            "is_a_computation": r"$\frac{d}{dx} x^2 \ln x = \frac{2}{x}$",
            "cancels_to_another_number": "$d = g(x) - g(x) = 1$",
        },
    ),
    (
        algebra.REASONS_NOT_TO_MEND,
        NOTHING,
        {
            "shares_no_variable": r"$\frac{4}{8} = \frac{u}{u}$",
            "is_too_small": r"$L_3 = \frac{1}{4} L_3$",
            "has_other_letters": r"$s = 2(x + y) + \frac{abc}{abc} = 2x + 2y + 3$",
            "may_be_solvable": r"$\sin(-t) = -\cos(t)$",
            "ends_in_0_or_1": "$6t - 12 = 3(t - 2) = 0$",
        },
    ),
    (
        algebra.REASONS_NOT_TO_DOUBT,
        NOTHING,
        {
            "defines_a_function": r"$H(S) = \frac{1}{|S|} \sum_{i=1}^{|S|} H(S_i)$",
            "has_a_constrained_letter": "$H^2 = H$, so $(I - H)^2 = I - 2H + H^2 = I - H$",
            "may_follow_other_laws": "$h = (uv)^{-1}(uv)u = (uv)^{-1}u$",
        },
    ),
    (
        algebra.REASONS_TO_DISTRUST_MENDS,
        NOTHING,
        {
            "give_a_second_case": "$$s = 2ab + a + 3$$\n\n## Cards\nIts size? :: $s = 2ab + b + 3$",
            "make_the_sides_alike": r"$\left(\frac{1 - q}{q}\right)^t = \left(\frac{q}{1 - q}\right)^t$",
            "undo_a_substitution": r"$w = \sum_{j=1}^n c_j \hat u_j = \sum_{j=1}^n c_j b_j$",
            "mend_an_equation_to_be_solved": "Solve $3(x + 2) = 3x^2 + 6$.",
        },
    ),
    (
        plausible_edits.REASONS_AGAINST_AN_EDIT,
        NOTHING,
        {
            "adds_a_factor_too_freely": "$g(x) + g(x) + y = g(x) + y$",
            "lies_in_an_unknown_function": "$2g(-x) + 3y = g(x) + g(x) + 3y$",
            "undoes_a_scaling": "At twice the speed, $MSH_R = 4MSH_R$",
            "undoes_a_property": r"$\det(Q^{-1}Q) = \det(Q^TQ)$",
            "makes_a_zero": "$(x + 1)^2 = x^2 + 2x + 1 + 7x^4$",
            "leaves_a_letter_unexplained": "$(x + 1)^2 = x^2 + 2x + 1 + c + c$",
        },
    ),
    (
        plausible_edits.SIGNS_OF_A_WRONG_LETTER,
        WARNING,
        {
            "stands_nowhere_else": r"$\frac{p}{u} + \frac{q}{u + 1} = \frac{p(u + 1) + qU}{u(u + 1)}$",
            "has_left_its_sum": r"$\sum_{j=1}^m 3j = \frac{3m(j + 1)}{2}$",
            "is_the_only_new_letter": "With $y > 0$, $p = (x + 1)(x + 2) = x^2 + 3y + 2$",
            "stands_for_another_of_the_step": "$p = (x + y)(x + 2y) = x^2 + 3xy + 2x^2$",
        },
    ),
    (
        misreadings.MISREAD_LINKS,
        NOTHING,
        {
            "has_a_labelled_value": r"$s = a \underbrace{(x + y)}_{2x} + 3x + y = 2ax + 3x + y$",
            "has_a_convolution": r"$y = u(t) * w(t) = \int_0^t u(t - s) w(s) ds = w(t) * u(t)$",
            "is_in_units": r"$F = kg\,m\,s^{-2} = \frac{kg\,m\,s^{-1} - kg\,m\,s^{-1}}{s}$",
            "may_hold_two_things": r"$a = 0 \, b = 1$",
            "drops_constants": r"$c = n \cdot \frac{n}{2} \cdot 3 = n^2 \cdot 3 = O(n^2)$",
        },
    ),
    (
        misreadings.MISREAD_STEPS,
        NOTHING,
        {
            "has_a_dotted_letter": r"$\frac{d}{dx}(x \dot{x}^2) = 2 \dot{x}^2$",
            "has_a_function_as_a_letter": "$q = 2(g(x) + x) + g = 2g(x) + 2x - g$",
            "counts_multisets": r"$\left(\binom{m}{k}\right) = \binom{m + k - 1}{k}$",
            "is_in_dimensions": "$MLT^{-2} + MLT^{-2} = MLT^{-2}$",
            "may_hold_an_operator": "$m = M(U + W + 5) = MU + MW + 5$",
        },
    ),
    (
        misreadings.MISREAD_PARTS,
        NOTHING,
        {
            "hides_a_dependence": r"$\int_0^1 (y + y) \, dx = \int_0^1 y \, dx + y^2$",
            "has_a_differential": r"$(2t + 2) dt = -2 (t + 1) dt$",
            "may_lack_brackets": r"$\frac{d}{dt} t^3 + 5t = 3t^2 + 5$",
            "has_a_mark_for_an_exponent": "$q = (v + w)^H + 2v^H = 3v^H + (v - w + 2w)^H$",
            "is_a_binomial": r"$q = \begin{pmatrix} n \\ k - 1 \end{pmatrix} \cdot 2^k \cdot 2"
            r" = \begin{pmatrix} n \\ k + 1 \end{pmatrix} \cdot 2^{k + 1}$",
            "is_a_known_event": r"$p = P(\emptyset \cup \emptyset) = P(\emptyset) + P(\emptyset)$",
            "is_a_length_or_determinant": "The force has size $|5i + 12j| = 13$.",
            "is_a_numbered_name": r"With $M^1$ the swapped matrix, $\det M^1 = -\det M$.",
            "has_two_indices": "$t = C_0^n q^{n+2} + 1 = C_0^{n+1} q^{n+2} + 1$",
        },
    ),
    (
        claims.REASONS_FOR_NO_CLAIM,
        NOTHING,
        {
            "joins_inequalities": "$3^2 < 4! = 9 < 24$",
            "may_hold_two_things": r"$q = 0.2 \ (2 + 3) = 0.7$",
            "may_cut_a_number": r"$\frac{9!}{4!} = 15, 120$",
            "may_go_on_from_another_line": "$u^2 + w^2 = 4$\n\n$= \\int_0^1 6t\\,dt$",
            "is_a_definition": r"$2 \cdot 3 := 7$",
            "gives_a_value": r"The profit is $\pi = 3.4$.",
        },
    ),
    (
        claims.SIGNS_OF_A_STALE_VALUE,
        NOTHING,
        {
            "is_not_sure": "$a = 3$, $b = 4$. " + "$u = v$, " * 12 + "$a + 2b = 7$",
            "is_another_case": "$B = "
            + matrix(r"1 & 2 \\ 3 & 4")
            + r"$ has $\det(B) = -2$. A rotation has $\det(B) = 1$.",
            "puts_in_other_numbers": r"$n = 10$, $p = 0.5$. For the die, $\mu = np = 6 \cdot \frac16 = 1$",
            "has_a_long_name": r"$N = 4$ and $B = 30$. We call it $NB$, and $c = NB = \frac{30}{2}$",
            "may_apply_a_function": "$g = 50$ and $x = 1$ and $y = 2$. We get $c = g(x+y) = 7$",
            "may_be_a_rule": "$k = 0$ is one case. Next, $12 = k(k + 1)$",
            "may_be_an_equation": "$x = 2$ and later $(x, 1) = (3, 4)$",
        },
    ),
    (
        allowed_differences.ALLOWED_DIFFERENCES,
        NOTHING,
        {
            "is_an_estimate": r"$\frac{9}{34} \approx 0.25$",
            "is_said_to_be_rough": r"Roughly, $9.81 \times 3.2 = 30.5$",
            "is_a_cut_off_series": r"$\sin(1) = 1 - \frac16 + \frac{1}{120}$",
            "is_a_round_figure": "$2^{10} = 10^3$",
            "has_rounded_steps": r"$\int_0^1 t^2 + t^6 - t^8 \, dt = 0.3652$",
            "is_shown_to_fail": "$$2(1) + 3 = 7$$\n$$5 \\neq 7$$",
            "is_a_whole_quotient": "$50/12 = 5$ boxes",
            "is_of_bits": r"$10.11 = 1.011 \cdot 2^1$",
            "has_telling_brackets": r"$\frac{10^{(3)}}{10^3} = 0.72$",
            "is_a_modular_inverse": "$3^{-1} = 2$",
            "has_reduced_entries": f"${SHEAR}{SHEAR} = {SHEAR}$",
            "opens_a_series": r"$1 + \frac12 + \frac14 = \sum_{n=0}^\infty 2^{-n}$",
            "computes_nothing": "$" + matrix(r"1 & 2 \\ 3 & 4") + " = " + matrix(r"1 & 2 \\ 0 & -2") + "$",
            "has_e_for_a_variable": "$1 - e^2 = 0.75$",
            "is_the_same_angle": r"$300^\circ + 90^\circ = 30^\circ$",
            "has_left_out_brackets": r"$8/2 \cdot 5 = 4/5$",
            "goes_on_from_the_result": r"$2 + 3 = 5 \cdot 4 = 20$",
            "multiplies_shapes": r"$2 \times 3 \cdot 3 \times 4 = 2 \times 4$",
            "multiplies_entry_by_entry": rf"${SQUARE} \cdot {SQUARE} = " + matrix(r"1 & 4 \\ 9 & 16") + "$",
            "adds_a_percentage": r"$60 - 10\% = 54$",
            "is_only_quoted": "If $2 + 2 = 5$, then pigs fly.",
            "is_in_another_unit": "$2^{32} = 4$ GB",
        },
    ),
    (
        severity.REASONS_FOR_A_WARNING,
        WARNING,
        {
            "has_a_sign_with_other_meanings": "$|3 - 8| = 6$",
            "may_be_two_statements": "$2,2+5=9,2+5+1=8$",
            "has_a_power_of_a_decimal": "$(1 - 0.02)^{40} = 0.39$",
            "is_nearly_right": r"$\frac{500}{7} = 71.9$",
            "may_be_a_remainder": r"$5 \cdot 5 = 10$",
        },
    ),
    (
        other_systems.SIGNS_OF_ANOTHER_SYSTEM,
        NOTHING,
        {
            "is_a_law": "Two bonds give $2 + 2 = 3$, and again $2 + 2 = 3$.",
            "leaves_0_or_1": r"$5 \cdot 9 = 1$",
            "shares_a_modulus": r"$3 \cdot 4 = 2$ and $4 + 4 = 3$",
            "labels_a_total": "The pieces fetch $2 + 3 + 4 = 21$, $4 + 5 = 23$ and $1 + 8 = 20$.",
            "holds_in_another_base": "$17 + 1 = 20$",
            "overflows": "$127 + 1 = -128$",
        },
    ),
    (
        shapes.REASONS_FOR_NO_CLASH,
        NOTHING,
        {
            "is_only_mentioned": SHAPES + r"In general $AB \neq BA$.",
            "states_a_law": SHAPES + "As ever, $(B + C)A = BA + CA$.",
            "may_be_two_statements": f"$B = {SQUARE}$\n$$Bu = {COLUMN}\nBw = {COLUMN}$$",
        },
    ),
    (
        matrix_rows.REASONS_FOR_A_SHORT_ROW,
        NOTHING,
        {
            "has_no_brackets": "$" + matrix(r"a & b & c \\ d", "matrix") + "$",
            "is_sparse": "$" + matrix(r"a \\ & b") + "$",
            "is_triangular": r"$\begin{bmatrix} 1 \\ 2 & 3 \\ 4 & 5 & 6 \end{bmatrix}$",
            "trails_off": "$" + matrix(r"a & b & c \\ d & \dots") + "$",
        },
    ),
    (
        typesetting.TEX_CHECKS,
        ERROR,
        {
            "cannot_be_typeset": "$x^2^3$",
            "has_damaged_matrices": "$" + matrix(r"1 \ 2") + "$",
            "has_lost_a_row_break": r"$$\begin{align} a &= b \ &= c \end{align}$$",
        },
    ),
]


def severities(text):
    typesetting.typesetting_faults.cache_clear()
    return [problem.severity for problem in problems_in(text)]


@pytest.mark.parametrize(
    ("table", "rule", "expected", "notes"),
    [pytest.param(table, rule, *rest, id=name_of(rule)) for table, *rest in TABLES for rule in table],
)
def test_each_rule_is_needed(table, rule, expected, notes):
    try:
        assert_is_needed(table, rule, lambda: severities(notes[name_of(rule)]), expected)
    finally:
        typesetting.typesetting_faults.cache_clear()


@pytest.mark.parametrize("law", FALSE_LAWS, ids=name_of)
def test_each_false_law_is_needed(law):
    def is_named_as_a_law():
        fixes = [problem.fix for problem in problems_in(f"${law.name}$")]
        return [fix.startswith("The right side is" if law.true else "There is no such rule") for fix in fixes]

    assert_is_needed(FALSE_LAWS, law, is_named_as_a_law, [True])
