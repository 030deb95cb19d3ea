"""Operators that look like factors, formulas that can be cut in another place, and the slips that look like these."""

import pytest

from tests.checks.findings import codes_in, problems_in


def matrix(*rows):
    return r"\begin{pmatrix} " + r" \\ ".join(" & ".join(map(str, row)) for row in rows) + r" \end{pmatrix}"


@pytest.mark.parametrize(
    "text",
    [
        r"$m = M(U + W + 5) = MU + MW + 5$",
        r"$s = \mathcal{V}\left(\frac{1}{k}(u + w)\right) = \frac{1}{k^2}\mathcal{V}(u + w)$",
        r"$s = Q u + Q(-w) + 2c = Q u + Q w + 2c$",
        r"$d\left(\frac{u}{w}\right) = \frac{w \cdot du - u \cdot dw}{w^2}$",
        r"$c = 4a\Gamma\left(\frac32 + 1\right) = 6a\Gamma\left(\frac32\right)$",
        r"$s = D^2(3u + 3w) = 9D^2(u + w)$",
        r"$t = C_0^n q^{n+2} + 1 = C_0^{n+1} q^{n+2} + 1$",
    ],
)
def test_an_operator_is_not_taken_for_a_factor(text):
    assert problems_in(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "$m = k(u + w + 5) = ku + kw + 5$",
        "$R = 20$, and $m = R(u + w + 5) = Ru + Rw + 5$",
        "$m = V_0(u + w + 5) = V_0 u + V_0 w + 5$",
    ],
)
def test_a_factor_is_not_taken_for_an_operator(text):
    assert codes_in(text) == ["algebra"]


@pytest.mark.parametrize(
    "text",
    [
        r"$a = 0 \, b = 1$",
        r"$2u + w = 0 \hspace{8mm} \vec{p} = \langle 2, 1, 4 \rangle$",
        "$$1 + 2 = 3\n\\sqrt{16} = 4$$",
        r"$2 \cdot 3 = 6 \, (1 + 4) = 5$",
        "$2,2+5=7,2+5+1=8$",
        r"$1500 \cdot 900 = 1, 350, 000$",
        r"$2, 500 \cdot 4 = 10,\ 000$",
        r"$\frac14 = 0, 25$ and $0, 5 \cdot 8 = 4$",
        f"$B = {matrix((1, 2, 0), (3, 4, 1))}$\n$$Bu = {matrix([1], [3])}\nBw = {matrix([2], [4])}$$",
        "$\\gcd(20, 8)$\n- $20 = 8 \\cdot 2 + 4$\n$= \\gcd(8, 4)$",
        "$u^2 + w^2 = 4$\n\n$= \\int_0^1 6t\\,dt$",
        "$$c = g(a, b) - h(a) - h(b)$$\n$$\\text{ Width of arm } = g(a, b) + h(a) - h(b)$$",
        "$U = \\frac{6}{2 \\cdot 10^3} =$ 3 kV\n$R = 5$\n$I = \\frac{U}{R} = \\frac{3000}{5}$",
        r"$\frac{9}{34} \approx 0.25$ and $\frac{10}{7} \approx 1.5$",
    ],
)
def test_what_is_true_in_another_reading_raises_no_alarm(text):
    assert problems_in(text) == []


@pytest.mark.parametrize(
    ("text", "severity"),
    [
        ("$2,2+5=9,2+5+1=8$", "warning"),
        (r"$\frac{9}{24} \approx 0.25$", "warning"),
        (r"$3 \cdot 3 = 8, 4 \cdot 4 = 16$", "error"),
        ("$15 - 20 = -3$", "error"),  # though it holds in base 8
        (r"$20^2 \cdot 0.5 + 9^2 \cdot 0.5 = 240.8$", "warning"),
        (r"$\frac{8!}{3!5!} = 65$", "error"),
        (r"$\langle 1, 0, 2 \rangle \times \langle 0, 1, 1 \rangle = \langle -2, 1, 1 \rangle$", "warning"),
        (f"${matrix((1, 0, 2), (0, 1, 1))}{matrix((1, 2, 3))} = {matrix([7], [5])}$", "warning"),
        (
            f"If we take $$B = {matrix((1, 2), (3, 4))}, u = {matrix([1], [2])}, "
            f"Bu = {matrix([1], [5])} + 2{matrix([2], [4])}$$",
            "warning",
        ),
    ],
)
def test_what_is_false_in_every_reading_is_found(text, severity):
    assert {problem.severity for problem in problems_in(text)} == {severity}


def test_a_side_is_not_corrected_to_agree_with_one_that_is_itself_in_doubt():
    [problem] = problems_in("$z = e^{(1 + u)(2u + w)} = e^{1 + u}e^{2u + w} = e^{2u + w + 2u^2 + uw}$")[-1:]
    assert problem.correction == ""
