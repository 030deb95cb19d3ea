"""Formulas that are easily misread. Each is read as the note means it, or gives no drill and says why."""

import math

import pytest

from tests.drills.found import note
from tests.drills.test_from_formulas import drawn, numbers, reasons


@pytest.mark.parametrize(
    ("formula", "prose", "reason"),
    [
        ("Q = W/U", "This is the quotient group.", "sets or groups"),
        (r"Q = \frac{G}{N}", "where $G$ is a finite group.", "a set or a group"),
        (r"C = A \times B", "Take $a \\in A$.", "a set or a group"),
        ("y(t) = (u*G)(t)", "", "function"),
        ("y = u * G", "The star is a convolution.", "convolution"),
        ("h = (f + g)(x)", "", "function"),
        (r"p = \frac{1}{|\Omega|}", "", "a set"),
        (r"p = \frac{1}{\|\Omega\|}", "", "a set"),
        (r"\tau = r \times F", "The torque is a vector.", "cross product"),
        (r"a = f \bigl( w x + b \bigr)", "", "function"),
        (r"F = c(v_\text{rel})^2", "", "a product or the value of a function"),
        (r"M = \frac{k R (\Delta v)^2}{G}", "where $R$ is the radius.", "a product or the value of a function"),
        (r"L = \mathrm{bias}^2(w) + s", "", "may be a function of"),
        ("y = a x[n] b", "", "entry of a sequence"),
        (r"v = E(X - m)^2", "", "before the expectation or after it"),
        (r"B = \frac{m \times \hat s}{s^2}", "The field of a dipole.", "unit length"),
        ("d = s(x) s(1 - s(x))", "", "once for a function"),
        ("c = a x a^{-1}", "", "its own inverse"),
        (r"v = \|x\| e_1 - x", "", "unit length"),
        (r"w = \sqrt{w^2}", "", "both sides"),
        (r"S = 1 + q S", "A geometric series.", "both sides"),
        (r"\operatorname{sen}\theta = \frac{a}{c}", "", "not the name of one quantity"),
        (r"\text{tg}(\alpha) = \frac{a}{b}", "", "not the name of one quantity"),
        (r"\operatorname{sgn} x = \frac{a}{c}", "", "not the name of one quantity"),
        (r"x_j = \frac{\det(M_j)}{\det(M)}", "", "depend on each other"),
        (r"c = \frac{1}{M} \sum_{i=1}^n m_i x_i", "", "divides a sum by M"),
        (r"q = \frac{b}{a}", r"where $a \mid b$.", "condition"),
        (r"q = \frac{a^2}{b}", "where $a > b$ and $b > a$.", "condition"),
        ("r = (p - 1)(q - 1)", "where $p$ is a prime.", "special sort of number"),
    ],
)
def test_what_we_cannot_read_or_honour_gives_no_drill(formula, prose, reason):
    [given] = reasons(note("A rule", formula, prose))
    assert reason in given


# Each with its answer, and what must hold of the givens in the order of the front.
READINGS = {
    "names of two letters": (
        note("Ratio", r"r = \frac{NP_a}{NP_b}", "where $NP_a$ is the first count and $NP_b$ is the second."),
        lambda a, b: a / b,
        lambda a, b: b > 0,
    ),
    "a name in small letters": (
        note("Yield", r"y = \frac{cf}{p}", "where $cf$ is the cash flow."),
        lambda flow, price: flow / price,
        lambda flow, price: flow > 0,
    ),
    "a coefficient before a bracket": (
        note("Drag", r"F = c(v_\text{rel})^2", "where $c$ is the drag coefficient."),
        lambda c, v: c * v**2,
        lambda c, v: v > 0,
    ),
    "a number before a bracket": (
        note("Update", r"m = \mu + K(z - \mu)", r"The weight is $K = \frac{P}{P + R}$."),
        lambda mean, gain, z: mean + gain * (z - mean),
        lambda mean, gain, z: gain > 0,
    ),
    "a condition after it": (
        note("Division", "z = tb + u", r"where $0 \leq u < b$."),
        lambda t, b, u: t * b + u,
        lambda t, b, u: 0 <= u < b,
    ),
    "a condition in it": (
        note("Division", r"z = tb + u, \quad 0 \le u < b"),
        lambda t, b, u: t * b + u,
        lambda t, b, u: 0 <= u < b,
    ),
    "a condition before it": (
        "> [!formula] Ring area\n> For $R > 2r$ it is\n> $$A = \\pi R r$$\n",
        lambda outer, inner: math.pi * outer * inner,
        lambda outer, inner: outer > 2 * inner,
    ),
    "a condition with a function": (
        note("Fraction", r"q = \frac{a}{b}", r"where $\gcd(a, b) = 1$."),
        lambda a, b: a / b,
        lambda a, b: math.gcd(int(a), int(b)) == 1,
    ),
    "a condition on two letters": (
        note("Gain", "g = a b^2", "with $a, b < 0$."),
        lambda a, b: a * b**2,
        lambda a, b: a < 0 and b < 0,
    ),
    "weights that sum to 1": (
        note("Mixture", r"m = \sum_{i=1}^n w_i x_i", r"where $\sum_i w_i = 1$."),
        lambda w, x, n: w @ x,
        lambda w, x, n: math.isclose(w.sum(), 1),
    ),
    "cases that are no conditions": (
        note("Slope", r"m = \frac{a}{b}", "where:\n- $a > b$ means steep\n- $a < b$ means flat"),
        lambda a, b: a / b,
        lambda a, b: b != 0,
    ),
    "cases in another language": (
        note("Pendiente", r"m = \frac{a}{b}", "donde sube si $a > b$ y baja si $a < b$."),
        lambda a, b: a / b,
        lambda a, b: b != 0,
    ),
    "a count that shares its letter with a constant": (
        note("Pipe length", r"l = (2k - 1) \frac{\lambda}{4}", "Further down comes Coulomb's law."),
        lambda k, length: (2 * k - 1) * length / 4,
        lambda k, length: k < 100,
    ),
    "an estimate with a hat": (
        note("Smoothing", r"s = a x + (1 - a) \hat{x}", "It is used in many fields."),
        lambda a, x, estimate: a * x + (1 - a) * estimate,
        lambda a, x, estimate: 0 < a < 1,
    ),
    "a sine in another language": (
        note("Altura", r"h = L \operatorname{sen}\theta"),
        lambda length, angle: length * math.sin(angle),
        lambda length, angle: 0 < angle < math.pi / 2,
    ),
    "a mean over K neighbours": (
        note("Neighbours", r"\hat y_0 = \frac{1}{K} \sum_{i \in N_0} y_i"),
        lambda y, k: y.mean(),
        lambda y, k: k == len(y),
    ),
    "a legend with units": (
        note("Build", r"B = \frac{m}{h^2}", "where $m$ is the mass in kilograms and $h$ is the height in metres."),
        lambda m, h: m / h**2,
        lambda m, h: 40 < m < 120 and 1.4 < h < 2.1,
    ),
    "a legend with units alone": (
        note("Build", r"B = \frac{m}{h^3}", "where $m$ is in kilograms and $h$ is in metres."),
        lambda m, h: m / h**3,
        lambda m, h: 40 < m < 120 and 1.4 < h < 2.1,
    ),
    "a condition in the next sentence": (
        note("Division", "z = tb + u", r"The last term must satisfy $u < b$."),
        lambda t, b, u: t * b + u,
        lambda t, b, u: u < b,
    ),
    "two temperatures": (
        note("Cooling", "q = k (T - T_r)", "where $T_r$ is the room temperature and $k$ a rate."),
        lambda k, hot, room: k * (hot - room),
        lambda k, hot, room: hot > 200 and room > 200 > k,
    ),
}


@pytest.mark.parametrize(("text", "answer", "holds"), READINGS.values(), ids=READINGS)
def test_a_suggested_drill_reads_the_formula_as_the_note_means_it(text, answer, holds):
    for variant in drawn(text):
        givens = list(map(numbers, variant.given.values()))
        assert holds(*givens), variant.given
        assert math.isclose(numbers(*variant.answer.values()), answer(*givens))


def test_each_formula_of_a_note_on_filters_has_a_true_reason(vault):
    text = (
        note("Spread", "S_k^- = F S_{k-1} F^T + W")
        + note("Estimate", r"\hat s_k = \hat s_k^- + G_k (o_k - F \hat s_k^-)")
        + "## Derivation\n\n### Step 1: The variance\n\n$$V = (1-G)^2 S + G^2 N$$\n\n"
        + "### Step 2: Set its slope to zero\n\n$$G = \\frac{S}{S + N}$$\n"
    )
    skipped = {each.text: each.reason for each in vault.plan(text, drills="formula").skipped if each.kind == "drill"}
    assert len(skipped) == 4 and r"G = \frac{S}{S + N}" in skipped
    assert all("matrices" in reason for tex, reason in skipped.items() if "^-" in tex)
