"""Printing and parsing agree, every node knows its place, and no text is a danger."""

import random

import pytest

from drillbook.checks.mathematics import check_mathematics
from drillbook.maths.evaluation.evaluate import FAILURES, Evaluator, values_of
from drillbook.maths.syntax import tree
from drillbook.maths.syntax.parser import parse_text
from drillbook.maths.syntax.printer import tex_of
from drillbook.maths.syntax.tree import Function, Sign
from drillbook.notes.analysis.formulas import Formula
from drillbook.notes.analysis.note_maths import NoteMaths
from drillbook.notes.markdown.spans import Span

PIECES = r"""1 0 23 2.5 1,000 . x y n i e I A d E P f + - / ^ _ ' T { } ( ) [ ] | \| , & \\ ! \% \frac \sqrt \det \cdot
    \times \min \gcd \hat \vec \binom \begin{bmatrix} \end{bmatrix} (1,2) \sqrt{2} ^{-1} ^T ^2 _i \sum \sum_{i=1}^n
    \prod \int \int_0^1 dx \infty \frac{d}{dx} \nabla_x \sin \ln \log_2 \exp \left \right \left( \right) \text{a}
    \mathbb
    \begin{cases} \end{cases} \underbrace \lim \mid \cap ² ₁ α \u200b \overset \color \begin{array} \end{array} < E[ P(
    \text{Var} \text{Cov} \pi \circ \bar \over""".split()
LETTERS = [
    tree.Symbol("x"),
    tree.Symbol("y", "i"),
    tree.Symbol(r"\theta", "", "*"),
    tree.Symbol(r"\hat{w}", "k+1", "(t)"),
]
LETTERS += [tree.Symbol(r"\text{cost}"), tree.Symbol("u", "", "'")]
ONE_ARGUMENT = "SIN ARCTAN LN EXP ROOT ABS NORM FLOOR DET TRACE EXPECTATION VARIANCE".split()


def expression(rng, depth):
    terms = [term(rng, depth) for _ in range(rng.randint(1, 3) if depth else 1)]
    terms = [tree.Negative(each) if rng.random() < 0.3 else each for each in terms]
    return tree.Sum(tuple(terms)) if terms[1:] else terms[0]


def term(rng, depth):
    if depth and rng.random() < 0.2:
        kind, limits = rng.choice([tree.Summation, tree.Multiplication]), (expression(rng, 0), expression(rng, 0))
        return kind(tree.Symbol("k"), limits, term(rng, depth - 1))
    factors = tuple(factor(rng, depth) for _ in range(rng.randint(1, 3) if depth else 1))
    # A sign is needed before a digit or a bracket.
    signs = (Sign.NONE if isinstance(each, tree.Symbol) else rng.choice([Sign.DOT, Sign.CROSS]) for each in factors[1:])
    return tree.Product(factors, tuple(signs)) if factors[1:] else factors[0]


def factor(rng, depth):
    def inner():
        return expression(rng, depth - 1)

    def row(width):
        return tree.Row(tuple(inner() for _ in range(width)))

    leaves = [lambda: tree.Number(rng.choice(["0", "7", "12", "0.25", "1,5"])), lambda: rng.choice(LETTERS)]
    events = tree.Call(
        Function.GIVEN, (tree.Unread("A"), tree.Call(Function.AND, (tree.Unread("B"), tree.Unread("X=1"))))
    )
    branches = [
        lambda: tree.Group(inner()),
        lambda: tree.Quotient(inner(), inner()),
        lambda: tree.Power(tree.Group(inner()), inner()),
        lambda: tree.Transpose(rng.choice([LETTERS[1], tree.Group(inner())])),
        lambda: tree.Call(Function[rng.choice(ONE_ARGUMENT)], (inner(),)),
        lambda: tree.Call(
            rng.choice([Function.LOG, Function.BINOMIAL, Function.ROOT, Function.COVARIANCE]), row(2).items
        ),
        lambda: tree.Call(Function.FACTORIAL, (tree.Group(inner()),)),
        lambda: tree.Call(Function.PROBABILITY, (events,)),
        lambda: tree.Application(tree.Symbol("f"), row(rng.randint(1, 2)).items),
        lambda: tree.Matrix((row(2), row(2))),
        lambda: tree.Derivative(LETTERS[0], inner()),
        lambda: tree.Group(tree.Integral(LETTERS[0], rng.choice([(), row(2).items]), inner())),
        lambda: tree.Cases(row(2).items, (tree.Comparison((LETTERS[0], tree.Number("0")), (r"\le",)),)),
    ]
    return rng.choice(leaves + branches * bool(depth))()


def test_what_is_printed_is_read_back_as_the_same_tree():
    rng = random.Random(1)
    for _ in range(1500):
        node = expression(rng, rng.randint(1, 2))
        assert parse_text(tex_of(node)) == node, tex_of(node)


def test_each_operand_stands_where_its_place_says():
    rng, compared = random.Random(2), 0
    for _ in range(200):
        text = tex_of(expression(rng, 2))
        for node in (
            node for node in parse_text(text).walk() if isinstance(node, tree.Sum | tree.Product | tree.Quotient)
        ):
            for part in node.parts():
                assert parse_text(text[part.start : part.end]) == part, text
                compared += 1
    assert compared > 1000


@pytest.mark.parametrize(
    ("written", "plainly"),
    [
        ("sin x + ln(y)", r"\sin(x) + \ln(y)"),
        (r"\sin 2x \cos x", r"\sin(2x) \cos(x)"),
        (r"\sin^2 x + \tan^{-1} x", r"\sin(x)^2 + \arctan(x)"),
        ("𝑥² −\u200b α₁ × √2", r"x^2 - \alpha_1 \times \sqrt{2}"),
        (r"\hat{y_i} + x^2_i + X^\top", r"\hat{y}_i + x_i^2 + X^T"),
        (r"\dfrac{\mathrm{d}y}{\mathrm{d}x}", r"\frac{\partial y}{\partial x}"),
        (r"\int_0^1 \frac{dx}{1+x}", r"\int_0^1 \frac{1}{1+x} \, dx"),
        (r"\mathbb E_x[x] + \Pr(A \vert B)", r"E[x] + P(A \mid B)"),
        (
            r"\textcolor{red}{2} \cdot \left( \begin{array}{c} 1 \\ 2 \end{array} \right)",
            r"2 * \begin{pmatrix} 1 \\ 2 \end{pmatrix}",
        ),
        (r"\left< 1, 2 \right>", r"\langle 1, 2 \rangle"),
        ("Recall + 1", r"\text{Recall} + 1"),
    ],
)
def test_spellings_that_mean_the_same(written, plainly):
    assert parse_text(written) == parse_text(plainly)


@pytest.mark.parametrize(
    ("text", "kind"),
    [("f(x + 1)", tree.Application), ("g(x)", tree.Application), ("p(1 - p)", tree.Product), ("x^{(2)}", tree.Symbol)],
)
def test_an_application_or_an_index_is_no_product_or_power(text, kind):
    assert type(parse_text(text)) is kind


def soup(rng):
    return "".join(rng.choice(PIECES) + rng.choice(["", " "]) for _ in range(rng.randint(1, 9)))


def test_no_text_crashes_the_parser_or_the_evaluator():
    rng, read = random.Random(3), 0
    for _ in range(30_000):
        try:
            node = parse_text(soup(rng))
            read += 1
            values_of([node], lambda context: Evaluator(context=context))
        except FAILURES:
            continue
    assert read > 1000


def test_no_equation_crashes_the_checks():
    rng, judged = random.Random(4), 0
    for _ in range(250):
        side = tex_of(expression(rng, rng.randint(1, 2)))
        at = rng.randrange(len(side))
        texts = (
            f"x = {side} = {side[:at]}{rng.choice(PIECES)} {side[at + 1 :]}",
            f"{soup(rng)} = {soup(rng)}",
            f"({side}) = {side}",
        )
        tally = check_mathematics(
            NoteMaths([Formula(Span("display", text, text, 1), text, 0, "", "") for text in texts])
        )[1]
        judged += tally.confirmed + tally.doubted
    assert judged > 30


def test_a_name_that_a_later_formula_applies_is_a_function_in_the_first_side_that_is_asked_for():
    def first_side(*texts):
        formulas = [Formula(Span("maths", text, text, 1), text, 0, "", "") for text in texts]
        return NoteMaths(formulas).chains[0].sides[0].node

    assert isinstance(first_side("g(x + 1) = 2"), tree.Product)
    assert isinstance(first_side("g(x + 1) = 2", "y = g(x)"), tree.Application)


def test_a_raised_minus_is_part_of_a_name_with_an_index_or_a_hat():
    assert parse_text(r"\hat x_t^-") == tree.Symbol(r"\hat{x}", "t", "-")
    assert parse_text("P_k^{-} H").factors == (tree.Symbol("P", "k", "-"), tree.Symbol("H"))
    assert isinstance(parse_text("P_k^{-1}"), tree.Power)
    for tex in ("e^-x", "NO_3^-"):
        with pytest.raises(tree.NotUnderstood):
            parse_text(tex)
