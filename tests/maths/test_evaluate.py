import random
from fractions import Fraction

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from drillbook.maths.evaluate import Evaluator
from drillbook.maths.expression import NotUnderstood, TooLarge, parse
from drillbook.maths.operations import Mismatch, is_matrix
from drillbook.maths.surds import Inexact, Surd

REFUSALS = (NotUnderstood, TooLarge, Mismatch, ArithmeticError)


def value(tex):
    return Evaluator({}).value(parse(tex))


def as_sympy(found):
    if is_matrix(found):
        return sympy.Matrix([[as_sympy(cell) for cell in row] for row in found])
    if isinstance(found, Surd):
        return sum(sympy.Rational(coefficient) * sympy.sqrt(root) for root, coefficient in found.terms.items())
    return sympy.Rational(found)


def number(rng, depth):
    """LaTeX and SymPy's value, built side by side."""
    if depth == 0:
        n = rng.randint(1, 30)
        return rng.choice(
            [(f"{n}", sympy.Integer(n))] * 4
            + [(f"{n}.25", n + sympy.Rational(1, 4)), (rf"\sqrt{{{n}}}", sympy.sqrt(n))]
        )
    (a, x), (b, y), k = number(rng, depth - 1), number(rng, depth - 1), rng.randint(-2, 3)
    forms = [
        lambda: (f"{a} + {b}", x + y),
        lambda: (f"{a} - ({b})", x - y),
        lambda: (rf"({a}) \cdot ({b})", x * y),
        lambda: (rf"3\left({a}\right)", 3 * x),
        lambda: (rf"\frac{{{a}}}{{{b}}}", x / y),
        lambda: (f"({a})^{{{k}}}", x**k),
        lambda: (f"0 - ({a})^2", -(x**2)),
        lambda: (rf"\left| {a} - ({b}) \right|", abs(x - y)),
    ]
    return rng.choice(forms)()


def square(rng, depth, size):
    if depth == 0:
        rows = [[rng.randint(-4, 4) for _ in range(size)] for _ in range(size)]
        body = r" \\ ".join(" & ".join(map(str, row)) for row in rows)
        return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}", sympy.Matrix(rows)
    (a, x), (b, y) = square(rng, depth - 1, size), square(rng, depth - 1, size)
    forms = [
        lambda: (f"({a} - {b})", x - y),
        lambda: (f"({a} {b})", x * y),
        lambda: (rf"({a})^\top", x.T),
        lambda: (f"({a} + 2I)", x + 2 * sympy.eye(size)),
        lambda: (rf"(\frac{{1}}{{3}} {a})", x / 3),
        lambda: (rf"(\det({a}) {b})", x.det() * y),
        lambda: (rf"(\operatorname{{tr}}({a}) {b})", x.trace() * y),
        lambda: (f"({a})^{{-1}}", x.inv()) if x.det() else (a, x),
    ]
    return rng.choice(forms)()


def test_numbers_agree_with_sympy():
    rng, compared = random.Random(1), 0
    for _ in range(500):
        tex, expected = number(rng, rng.randint(1, 3))
        try:
            found = as_sympy(value(tex))
        except (Inexact, ZeroDivisionError):
            continue
        assert abs(sympy.N(found - expected, 40)) < 1e-25, tex
        compared += 1
    assert compared > 470


def test_matrices_agree_with_sympy():
    rng = random.Random(2)
    for _ in range(300):
        tex, expected = square(rng, rng.randint(1, 3), rng.randint(2, 3))
        assert as_sympy(value(tex)) == expected, tex


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        ("3(14) - 6(6)", 6),
        ("-2^2", -4),
        (r"\frac12 + \dfrac{1}{3}", Fraction(5, 6)),
        (r"8^{2/3} + \sqrt[3]{-27}", 1),
        (r"\sqrt{8} / \sqrt2", 2),
        (r"\frac{1}{1 + \sqrt{2} + \sqrt{6}} (1 + \sqrt{2} + \sqrt{6})", 1),
        (r"\binom{5}{2} - 3!", 4),
        (r"20\% \cdot 15", 3),
        (r"(1, 2) \cdot (3, 4)", 11),
        (r"\left\| \begin{bmatrix} 3 \\ 4 \end{bmatrix} \right\|_2^2", 25),
        (r"\begin{vmatrix} 1 & 2 \\ 3 & 4 \end{vmatrix}", -2),
        (r"((1, 0, 0) \times (0, 2, 0)) \cdot (0, 0, 1)", 2),
    ],
)
def test_values(tex, expected):
    assert value(tex) == expected


@pytest.mark.parametrize(
    "tex", ["6/2(1+2)", r"2\frac{1}{2}", "2^10", r"1\,000", "1,5", "0^0", r"\sqrt{-1}", r"\sin 0", "007"]
)
def test_what_is_ambiguous_or_inexact_has_no_value(tex):
    with pytest.raises(REFUSALS):
        value(tex)


@pytest.mark.parametrize(
    "tex", ["9^{9^{9^9}}", "(" * 60 + "1" + ")" * 60, "1+" * 3000 + "1", "99999!", "(9^{999})^{999}"]
)
def test_what_is_too_large_is_refused(tex):
    with pytest.raises(TooLarge):
        value(tex)


PIECES = r"""1 0 23 . x I + - / ^ _ T { } ( ) [ ] | \| , & \\ ! \% \frac \sqrt \det \cdot \times \min \gcd \hat \binom
    \begin{bmatrix} \end{bmatrix} (1,2) \sqrt{2} ^{-1}""".split()


@given(st.lists(st.sampled_from(PIECES), max_size=12))
def test_no_text_crashes_it(pieces):
    try:
        assert value("".join(pieces)) is not None
    except REFUSALS as refusal:
        assert type(refusal) is not OverflowError
