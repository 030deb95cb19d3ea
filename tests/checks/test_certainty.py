"""What is an error, what is only a warning, and what belongs to another system and raises no alarm."""

import html

import pytest

from tests.checks.findings import inspected, problems_in


def matrix(*rows):
    return r"\begin{bmatrix} " + r" \\ ".join(" & ".join(map(str, row)) for row in rows) + r" \end{bmatrix}"


A, ROW, SHEAR = matrix((1, 2), (3, 4)), matrix((1, 2, 3)), matrix((1, 1), (0, 1))


@pytest.mark.parametrize(
    "text",
    [
        # Dimensions and orders of growth
        "$[F] = [M][L][T]^{-2} = [M][L]^2[T]^{-2}$",
        "$MLT^{-2} + MLT^{-2} = MLT^{-2}$",
        r"$c = n \cdot \frac{n}{2} \cdot 3 = n^2 \cdot 3 = O(n^2)$",
        # Logic
        "$x + x = x$ and $F = (x+y)(x+z) = x + xz + xy + yz = x + yz$",
        r"$G = PQR + P\bar{Q}R + PQ\bar{R} = PQR + PQR + P\bar{Q}R + PQ\bar{R}$",
        r"Take $p: 2 + 3 = 7$ and $q: 1 < 2$. Then $p \land q$ fails.",
        # Residues, other bases, and a line that recurs
        r"$3 \cdot 4 = 2$ and $4 + 4 = 3$",
        r"$5 \cdot 9 = 1$",
        "$255 + 3 = 2$, $127 + 1 = -128$, $17 + 1 = 20$",
        r"$10.11 = 1.011 \cdot 2^1$",
        "Two bonds give $2 + 2 = 3$, and again $2 + 2 = 3$.",
        f"${SHEAR}{SHEAR} = {SHEAR}$",
        rf"${A} \cdot {A} = {matrix((1, 4), (9, 16))}$",
        "The pieces fetch $2 + 3 + 4 = 21$, $4 + 5 = 23$ and $1 + 8 = 20$.",
        r"The lift is $\frac{3}{4} - \frac{2}{3} = +8\%$.",
        # Not asserted
        "Decide whether $3^2 = 6$.",
        "Decide whether this holds:\n$$3^2 = 6$$",
        "Is $3^2 = 6$ true for you?",
        "Which of these hold?\n- $3^2 = 6$\n- $2^3 = 9$",
        'Call "$12 + 3 = 16$" a claim.',
        "If $2 + 2 = 5$, then pigs fly.",
        "$$2(1) + 3 = 7$$\n$$5 \\neq 7$$",
        # A name that has moved on
        rf"$B = {A}$. A matrix has no inverse if $\det(B) = 0$.",
        rf"$B = {A}$ has $\det(B) = -2$. A rotation has $\det(B) = 1$.",
        r"$n = 10$, $p = 0.5$. For the die, $\mu = np = 6 \cdot \frac16 = 1$",
        r"$N = 4$ and $B = 30$. We call it $NB$, and $c = NB = \frac{30}{2}$",
        r"$H(S) = \frac{1}{|S|} \sum_{i=1}^{|S|} H(S_i)$",
        r"$c = Q + a(Q - QRQ) = Q + a(Id - QR)Q$",
        r"$U = RI + rI = \Delta U + rI$",
        r"$y = u(t) * w(t) = \int_0^t u(t - s) w(s) ds = w(t) * u(t)$",
        r"$d = g_x (\sqrt{u}) \frac{1}{2} u + g_x (-\sqrt{u}) \frac{1}{2} u = g_x (\sqrt{u}) u$",
        r"$w = \sum_{j=1}^n c_j \hat u_j = \sum_{j=1}^n c_j b_j$",
        # Vectors that are written either way
        f"$x = {ROW}$, $y = {ROW}^T$, $xy = 14$",
        f"$X = {ROW}$, $W = {ROW}^T$, $z = W^T X$",
        f"${A} {matrix((1, 1))} = {matrix((3, 7))}$",
        r"$n = \begin{pmatrix} 9 \\ 2 \end{pmatrix} \begin{pmatrix} 7 \\ 1 \end{pmatrix}$",
        r"Let $A \in \mathbb{R}^{m \times n}$, $B, C \in \mathbb{R}^{n \times p}$. As ever, $(B + C)A = BA + CA$.",
        # Ways of writing
        r"$2^{10} = 10^3$, $10\log(2) = 3$, $\frac{7}{2} = 3$, $\pi = 180$, $\frac{\pi}{2} = 90$",
        r"$2 \times 3 \cdot 3 \times 4 = 2 \times 4$",
        r"$x = 2 + 3 = 5 \;\;\; (2)$",
        r"$2 + 3 = 5 \cdot 4 = 20$",
        r"$8/2 \cdot 5 = 4/5$",
        r"$\arccos(0.5) = -60^\circ$",
        r"$3x = 1 \implies x = 5$ and $3y = 10 \implies y = 3.3$",
    ],
)
def test_what_may_be_meant_raises_no_alarm(text):
    assert problems_in(text) == []


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (rf"$$A = {A}$$ Then $\det A = 2$.", "is -2, not 2"),
        (rf"$$A = {A}, \quad v = {matrix([1], [1])}$$ $$A^Tv = {matrix([3], [7])}$$", "is [4; 6]"),
        ("$$a = 3$$\n$$b = 4$$\n$$a^2 + b^2 = 26$$", "is 25"),
        ("$$a = 3, b = 4$$\n$$c = a b = 13$$", "is 12"),
        (r"$5 \cdot 5 = 10$", "is 25"),
        (r"$17 \cdot 12 = 214$, and again $17 \cdot 12 = 214$", "is 204"),
        (r"$\frac{500}{7} = 71.9$", "71.4"),
        (r"$6p = 9 \implies p = \frac23$", "solved by 3/2"),
        (f"$A = {A}$ and $B = {matrix((1, 2), (3, 4), (5, 6))}$ give $C = AB$", "cannot be multiplied"),
    ],
)
def test_what_is_likely_but_not_certain_is_a_warning(text, said):
    problems = problems_in(text)
    assert {(problem.severity, said in problem.message) for problem in problems} == {("warning", True)}


@pytest.mark.parametrize(
    "text",
    [
        r"$7 \times 8 = \mathbf{54}$",
        "$2 + 2 = 5$\n\nSum? :: $2 + 2 = 5$",
        f"${A}{matrix((1, 2), (3, 4), (5, 6))} = {A}$",
    ],
)
def test_what_is_certain_is_an_error(text):
    assert {problem.severity for problem in problems_in(text)} == {"error"}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (r"$F = 4\,\mathrm{kg} \cdot 3\,\mathrm{m/s^2} = 15\,\mathrm{N}$", r"12\,\mathrm{N}"),
        (r"$F = 4\,kg \cdot 3\,m/s^2 = 14\,N$", r"12\,N"),
        (r"$v = 100\text{ m} / 8\text{ s} = 14.5 \frac{\text{m}}{\text{s}}$", r"12.5 \frac"),
        (r"$I = \frac{12\text{ V}}{4\text{ k}\Omega} = 30\text{ mA}$", r"3\text{ mA}"),
        (r"$E = \frac12 (2\text{ kg})(3\text{ m/s})^2 = 8.5\text{ J}$", r"9\text{ J}"),
        (r"$P = 230 \cdot 2 = 430\text{ W}$", r"460\text{ W}"),
        (r"$5 \times 4 = 25 \text{ ways}$", r"20 \text{ ways}"),
    ],
)
def test_false_arithmetic_with_units_is_found(text, value):
    [problem] = problems_in(text)
    assert problem.code == "arithmetic" and f" is {value}" in problem.message


@pytest.mark.parametrize(
    "text",
    [
        r"$3\,\mathrm{km} + 200\,\mathrm{m} = 3.2\,\mathrm{km}$",
        r"$\frac{100\text{ km}}{2\text{ h}} = 13.9\text{ m/s}$",
        r"$2\,\mu\text{F} \cdot 5\,\text{M}\Omega = 10\,\text{s}$",
        r"$2\text{ m} \cdot 30\text{ cm} = 6000\text{ cm}^2$",
    ],
)
def test_units_are_converted(text):
    assert inspected(text).equations[:2] == (1, 0)


@pytest.mark.parametrize(
    "text",
    [
        r"$2 \cdot 500 = 1 \text{ kW}$ and $2 \cdot 90 = 3\text{ h}$ and $4 \times 8 = 4\text{ bytes}$",
        r"On the map, $1\text{ cm} = 5\text{ km}$",
        r"$5\text{ km} \times 1000 = 5000 \text{ m}$",
        r"$\frac{100}{30} = 4\text{ buses}$ and $60\text{ dB} + 60\text{ dB} = 63\text{ dB}$",
        r"$2 \cdot 3 = 2\,m$",
    ],
)
def test_a_unit_may_explain_a_difference(text):
    assert problems_in(text) == []


@pytest.mark.parametrize(
    ("law", "right_side"),
    [
        ("(a+b)^2 = a^2+b^2", "a^{2} + 2 a b + b^{2}"),
        ("(x+3)^2 = x^2+9", "x^{2} + 6 x + 9"),
        ("(2u-v)^2 = 4u^2-v^2", "(2 u)^{2} - 4 u v + v^{2}"),
        ("e^{x+y} = e^x + e^y", "e^{x} e^{y}"),
        (r"\sqrt{x^2+y^2} = x+y", ""),
        (r"\log(a+b) = \log a + \log b", ""),
        (r"\frac{1}{a+b} = \frac1a + \frac1b", ""),
    ],
)
def test_a_well_known_false_law_is_found(law, right_side):
    [problem] = problems_in(f"${law}$")
    assert (problem.code, problem.correction.partition(" = ")[2]) == ("algebra", right_side)


@pytest.mark.parametrize(
    "text",
    [
        "Note that $(a+b)^2 = a^2+b^2$ does not hold.",
        "Solve $(x+1)^2 = x^2+1$.",
        r"$(x+1)^2 = x^2 + 1 \iff x = 0$",
        "In a field with two elements, $(a+b)^2 = a^2+b^2$.",
        "They anticommute, so $(A+B)^2 = A^2+B^2$.",
    ],
)
def test_a_false_law_that_is_not_asserted_of_numbers_is_left_alone(text):
    assert problems_in(text) == []


TYPESET_AS_MEANT = [
    r"\ce{N_{2}_{\text{(g)}} + 3H_{2}_{\text{(g)}} -> 2NH_{3}_{\text{(g)}}}",
    r"\text{a {b {c}} & # d}",
    r"\bbox[#eee]{x} + \style{color:#333}{y} + \colorbox{red}{a_b_c}",
    r"\verb|a_b_c#| + \class{one_two_three}{x}",
    r"\begin{bmatrix} a & ... & b \\ ... \\ c & ... & d \end{bmatrix}",
    r"\begin{bmatrix} a & b & 0 & \dots \\ 0 & \ddots \\ 0 & 0 & a & b \end{bmatrix}",
    r"\begin{matrix} \bullet & \bullet & \bullet \\ \bullet \end{matrix}",
    r"\begin{pmatrix} a_1 \ a_2 \\ b_1 \ b_2 \end{pmatrix}",
]


def test_tex_that_anki_typesets_as_it_is_meant_raises_no_alarm(vault, reviewer):
    for tex in TYPESET_AS_MEANT:
        reviewer.show_html(rf"\({html.escape(tex)}\)")
        assert (reviewer.failures(), vault.plan(f"${tex}$").problems) == ([], []), tex


@pytest.mark.parametrize(("rows", "severity"), [(((1, 2), (3,)), "error"), ((("P", "q"), ("R",)), "warning")])
def test_a_short_row_is_an_error_only_in_numbers(rows, severity):
    [problem] = problems_in(f"${matrix(*rows)}$")
    assert (problem.code, problem.severity) == ("short-row", severity)


@pytest.mark.parametrize(
    "text",
    [r"$(1 - 0.02)^{40} = 0.39$", "$$\\begin{align} a &= 2 && = 2 \\\\ &+ \\frac13 && = \\frac13 \\end{align}$$"],
)
def test_a_power_of_a_rounded_number_or_a_side_over_two_rows_is_no_error(text):
    assert "error" not in {problem.severity for problem in problems_in(text)}
