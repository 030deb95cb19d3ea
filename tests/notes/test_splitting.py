import pytest

from drillbook.cards.derived.equations import NotOneEquation, equation_of, equations_side_by_side
from drillbook.notes.analysis.statements import split_formula
from drillbook.notes.analysis.symbols import has_symbols, is_lone_symbol, is_particular


def sides(tex):
    formula = split_formula(tex)
    return [[formula.as_written(side) for side in statement.sides] for statement in formula.statements]


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        (r"\big(a + b\big)^2 = c \le \displaystyle d", [[r"\big(a + b\big)^2", "c", r"\displaystyle d"]]),
        (r"\boxed{a = b}, \quad c = d", [["a", "b"], ["c", "d"]]),
        (r"\begin{align} a &= b \\ &= c \end{align}", [["a", "b", "c"]]),
        (r"\begin{align} a &= b + \\ & c \end{align}", [["a", "b +   c"]]),
        (r"P(X = 1) = \sum_{i=1}^n p_i", [["P(X = 1)", r"\sum_{i=1}^n p_i"]]),
        ("a = b % c = d\n + e", [["a", "b \n + e"]]),
        # None of these can be parsed.
        (r"\ket{\psi} = \unknown{a}{b} \wr", [[r"\ket{\psi}", r"\unknown{a}{b} \wr"]]),
        (r"\begin{align} I &= [0, 1) \\ J &= K \end{align}", [["I", "[0, 1)"], ["J", "K"]]),
        (r"\begin{align} u &= \langle 0| \\ v &= w \end{align}", [["u", r"\langle 0|"], ["v", "w"]]),
    ],
)
def test_each_side_is_sliced_from_the_formula_as_it_is_written(tex, expected):
    assert sides(tex) == expected


def test_rows_inside_brackets_are_not_cut():
    assert len(split_formula(r"v = \left( \begin{aligned} a = 1 \\ b = 2 \end{aligned} \right)").rows) == 1


@pytest.mark.parametrize(
    ("tex", "left", "relation"),
    [
        (r"\Large E_{\text{kin}} &= \frac12 mv^2 \tag{3}", r"E_{\text{kin}}", "="),
        (r"\boxed{\sigma \le r + s}", r"\sigma", r"\le"),
        (r"\textcolor{blue}{f(x) = x + \cos x}", "f(x)", "="),
        (r"a \le b \iff b - a \in P", r"a \le b", r"\iff"),
        (r"w \gets w - \eta g", "w", r"\gets"),
        (r"\min_{w} \|Xw - y\|^2", r"\min_{w}", ""),
        (r"q = \det J, \begin{cases} J = A \\ A = B \end{cases}", "q", "="),
    ],
)
def test_an_equation_is_asked_at_the_sign_that_binds_most_loosely(tex, left, relation):
    assert equation_of(tex, tex)[:2] == (left, relation)


@pytest.mark.parametrize(
    "tex",
    [
        r"u = a + b, \quad v = a - b",
        r"u = a + b \hspace{2cm} v = a - b",
        r"u = a + b \text{ and } v = a - b",
        r"\begin{cases} u = a + b \\ v = a - b \end{cases}",
    ],
)
def test_two_equations_are_not_read_as_one_chain(tex):
    with pytest.raises(NotOneEquation):
        equation_of(tex, tex)
    assert [each.left for each in equations_side_by_side(tex)] == ["u", "v"]


@pytest.mark.parametrize(
    ("holds", "yes", "no"),
    [
        (is_lone_symbol, ["P", "-E_{kin}", r"\vec{AB}", "f(x, y)", r"\text{speed}"], ["ab", "x + 1", "f(x + 1)", ""]),
        (has_symbols, ["2x", r"\pi"], [r"\frac{1}{2} \cdot 3", r"5 \text{ kg}"]),
        (is_particular, ["35 + 47 - 8 = 74"], ["x_{11} + x_{22} + x_{33} + x_{44}", r"a = b \tag{3456}"]),
    ],
)
def test_what_tokens_show_without_parsing(holds, yes, no):
    assert [tex for tex in yes + no if holds(tex)] == yes
