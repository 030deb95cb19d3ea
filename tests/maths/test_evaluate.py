import random
from fractions import Fraction

import pytest
import sympy

from drillbook.maths.evaluation.approximate import PRECISE
from drillbook.maths.evaluation.evaluate import FAILURES, Evaluator, values_of
from drillbook.maths.evaluation.exact import is_matrix
from drillbook.maths.evaluation.surds import Inexact, Surd
from drillbook.maths.syntax.parser import parse_text
from drillbook.maths.syntax.tree import Symbol, TooLarge

X = sympy.Symbol("x")


def value(tex):
    return Evaluator().value(parse_text(tex))


def any_value(tex, **known):
    given = {Symbol(name): number for name, number in known.items()}
    return values_of([parse_text(tex)], lambda context: Evaluator(given, context=context))[0][0]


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
        (r"1\,000 + 1,5 + 1,000,000", Fraction(2002003, 2)),
        ("2³ − 4 × √9", -4),
        (r"\sum_{i=1}^3 \prod_{j=1}^i j", 9),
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
    "tex", ["6/2(1+2)", r"2\frac{1}{2}", "2^10", "1,500", "0^0", r"\sqrt{-1}", r"\sin 0", "007", r"\ln 4/2"]
)
def test_what_is_ambiguous_or_inexact_has_no_value(tex):
    with pytest.raises(FAILURES):
        value(tex)


@pytest.mark.parametrize(
    "tex", ["9^{9^{9^9}}", "(" * 60 + "1" + ")" * 60, "1+" * 3000 + "1", "99999!", "(9^{999})^{999}"]
)
def test_what_is_too_large_is_refused(tex):
    with pytest.raises(TooLarge):
        value(tex)


@pytest.mark.parametrize(
    "tex",
    [
        r"\sum_{i=1}^{999} \sum_{j=1}^{999} i j",
        r"\exp(\exp(\exp(9)))",
        r"\sin(10^{99} e)",
        r"\int_0^1 \int_0^1 \int_0^1 \int_0^1 \sqrt{x y z t} \, dx \, dy \, dz \, dt",
    ],
)
def test_what_is_expensive_is_refused_in_the_same_words_each_time(tex):
    refusals = []
    for _ in range(2):
        with pytest.raises(TooLarge) as refusal:
            any_value(tex)
        refusals.append(str(refusal.value))
    assert refusals[0] == refusals[1]


def function(rng, depth):
    """A smooth function of x for positive x, as LaTeX and for SymPy."""
    if depth == 0:
        n = rng.randint(1, 4)
        return rng.choice([("x", X), (f"{n}x", n * X), (f"x^{n}", X**n), (f"(x + {n})", X + n)])
    (a, f), (b, g) = function(rng, depth - 1), function(rng, depth - 1)
    forms = [
        (f"({a} - {b})", f - g),
        (rf"{a} \cdot {b}", f * g),
        (rf"\frac{{{a}}}{{1 + ({b})^2}}", f / (1 + g**2)),
        (rf"\sin({a})", sympy.sin(f)),
        (rf"cos^2({a})", sympy.cos(f) ** 2),
        (rf"e^{{-({a})^2}}", sympy.exp(-(f**2))),
        (rf"\ln(1 + ({a})^2)", sympy.log(1 + f**2)),
        (rf"\sqrt{{2 + ({a})^2}}", sympy.sqrt(2 + f**2)),
        (rf"\tanh({a})", sympy.tanh(f)),
        (rf"\arctan({a})", sympy.atan(f)),
    ]
    return rng.choice(forms)


def test_functions_derivatives_sums_and_integrals_agree_with_sympy():
    rng, at = random.Random(3), sympy.Rational(7, 10)
    for _ in range(60):
        tex, f = function(rng, rng.randint(1, 2))
        cases = [
            (tex, f.subs(X, at), 1e-40),
            (rf"\frac{{d}}{{dx}}({tex})", f.diff(X).subs(X, at), 1e-15),
            (rf"\frac{{d^2}}{{dx^2}}({tex})", f.diff(X, 2).subs(X, at), 1e-15),
            (rf"\sum_{{x=1}}^{{2}} ({tex})", f.subs(X, 1) + f.subs(X, 2), 1e-40),
            (rf"\int_0^{{1/2}} {tex} \, dx", sympy.Integral(f, (X, 0, sympy.S.Half)).evalf(15), 1e-8),
        ]
        for written, expected, error in cases:
            found = any_value(written, x=Fraction(7, 10))
            found = as_sympy(found) if isinstance(found, Fraction | Surd) else sympy.Float(PRECISE.nstr(found, 50), 50)
            assert abs(sympy.N(found - expected, 50)) <= error * (1 + abs(found)), written
