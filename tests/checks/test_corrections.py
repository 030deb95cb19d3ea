"""The corrected equation, and the explanation that a card typesets."""

import json

import pytest

from tests.checks.findings import inspected, problems_in
from tests.support.commands import run


def finding_in(text):
    [[finding]] = inspected(text).by_formula.values()
    return finding


@pytest.mark.parametrize(
    ("text", "correction"),
    [
        ("$p = (x-2)(x-5) - 4 = x^2-7x+10$", "(x-2)(x-5) - 4 = x^2-7x+6"),
        (r"$\dfrac{d}{dx}\sin 2x = \cos 2x$", r"\dfrac{d}{dx}\sin 2x = 2 \cos 2x"),
        (r"$\int x \cos x \, dx = x \sin x - \cos x + C$", r"\int x \cos x \, dx = x \sin x + \cos x + C"),
        (r"$\text{Var}(X) = E[X^2] + E[X]^2$", r"\text{Var}(X) = E[X^2] - E[X]^2"),
        ("$(AB)^T = A^T B^T$", "(AB)^T = B^T A^T"),
        (r"$\frac{d}{dx} x^{11} = 11x^9$", r"\frac{d}{dx} x^{11} = 11x^{10}"),
        (r"$$\begin{align} p &= (x+1)^3 \\ &= x^3 + 3x^2 \\ &+ 2x + 1 \end{align}$$", "(x+1)^3 = x^3 + 3x^2 + 3x + 1"),
        (r"$3(14) - 6(6) = 42 - 36 = 5$", "42 - 36 = 6"),
        (
            r"$F = 4\,\mathrm{kg} \cdot 3\,\mathrm{m/s^2} = 15\,\mathrm{N}$",
            r"4\,\mathrm{kg} \cdot 3\,\mathrm{m/s^2} = 12\,\mathrm{N}",
        ),
    ],
)
def test_the_correction_is_the_users_own_tex_with_one_edit(text, correction):
    [problem] = problems_in(text)
    assert problem.correction == correction


def test_check_gives_the_correction_as_json(vault):
    vault.write("Note.md", "$3(14) - 6(6) = 42 - 36 = 5$ and $\\frac{1}{2$")
    assert {each["correction"] for each in json.loads(run("check", vault.root, "--json").stdout)} == {"42 - 36 = 6", ""}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (r"$\frac12 + \frac13 = \frac25$", r"$\frac12 + \frac13$ is $\frac{5}{6}$, not $\frac25$."),
        ("$p = (x-2)(x-5) - 4 = x^2-7x+10$", "with $x = 1$, the sides are $0$ and $4$."),
        ("$(AB)^{-1} = A^{-1}B^{-1}$", r"$A = \begin{bmatrix}"),
        ("$A$ is a $2 \\times 3$ matrix, and $B$ is $2 \\times 3$. $C = AB$", r"A $2 \times 3$ matrix cannot"),
        (r"$\alpah$", r"Anki does not know `\alpah`."),
    ],
)
def test_the_explanation_is_markdown_with_its_mathematics_marked(text, said):
    assert said in finding_in(text).explanation


@pytest.mark.parametrize(
    ("text", "correction", "doubted"),
    [
        (
            r"\frac{d}{dt}\cos(\tan t) = (\tan t)'\sin(\tan t) = -\sec^2 t\sin(\tan t)",
            r"\frac{d}{dt}\cos(\tan t) = -(\tan t)'\sin(\tan t)",
            [r"(\tan t)'\sin(\tan t)"],
        ),
        (r"3 \cdot 4 = 21 = 6 + 6", r"3 \cdot 4 = 12", ["21"]),
        (r"\frac{5 + 1}{8} = \frac{6}{8} = 65\%", r"\frac{6}{8} = 75\%", [r"65\%"]),
        (r"\frac{1 + 1}{3} = \frac23 \approx 0{,}76", r"\frac23 \approx 0{,}67", ["0{,}76"]),
        (r"1 + \tan^2 u = \sec u", r"1 + \tan^2 u = \sec^{2} u", [r"\sec u"]),
        ("c = (3m+1) = 9m^2+6m+1 = 3(3m^2+2m)+1", "(3m+1)^{2} = 9m^2+6m+1", ["(3m+1)"]),
        # A mistyped input explains each of these as well as a wrong result does.
        (r"\frac{15}{3} = 3", "", [r"\frac{15}{3}", "3"]),
        ("47.5 - 12.25 = 55.25", "", ["47.5 - 12.25", "55.25"]),
        (
            r"E[\sum_{i=2}^n c_i Y_i] = \sum_{i=1}^n c_i E[Y_i]",
            "",
            [r"E[\sum_{i=2}^n c_i Y_i]", r"\sum_{i=1}^n c_i E[Y_i]"],
        ),
    ],
)
def test_only_a_side_that_is_shown_to_be_wrong_is_corrected(text, correction, doubted):
    finding = finding_in(f"${text}$")
    assert (finding.problem.correction, [text[side.start : side.end] for side in finding.doubted]) == (
        correction,
        doubted,
    )


def test_a_very_long_derivation_is_read_to_its_end():
    rows = "".join(rf"&= {step} + {2000 - step} \\" for step in range(2000))
    assert finding_in(rf"$$\begin{{align}} s {rows} &= 2010 \end{{align}}$$").problem.correction == "1999 + 1 = 2000"


@pytest.mark.parametrize(
    "text",
    [
        # A bound may be wrong, or a factor of the integrand.
        r"\int_0^2 a t^2 \, dt = \frac{8a^2}{3}",
        r"\int_0^3 x^2 \, dx = 8",
        # The name of either function may be wrong, wherever else the note has it.
        r"q = \sec t = \frac{1}{\sin t} = \frac{\cos t}{\cos^2 t + u}",
        # The working goes on rightly from the right side, which may have been known beforehand.
        "(t-1)(t-4) - 2 = t^2 - 5t + 6 = (t-2)(t-3)",
        # In the middle of a working, neither side was given.
        "f(u) + g(u) = (u+3)(u+5) + u = u^2 + 9u + 16",
    ],
)
def test_that_one_symbol_would_mend_a_side_is_no_evidence_against_it(text):
    finding = finding_in(f"${text}$")
    assert finding.problem.correction == "" and len(finding.doubted) >= 2
    assert not finding.problem.fix.startswith(("It holds", "Write"))


def test_the_integral_of_a_polynomial_may_be_out_only_by_the_rounding_of_its_terms():
    integral = r"\int_0^1 t^2 + t^6 - t^8 \, dt"  # 0.365079…
    assert not problems_in(f"${integral} = 0.3652$")
    [problem] = problems_in(f"${integral} = 0.3657$")
    assert (problem.code, problem.severity) == ("arithmetic", "warning")


def test_the_last_step_of_an_integration_by_parts_is_checked():
    left = r"\frac{t}{4} e^{4t} - \int \frac{1}{4} e^{4t} \, dt"
    assert not problems_in(rf"${left} = \frac{{e^{{4t}}}}{{16}} (4t - 1) + C$")
    [problem] = problems_in(rf"${left} = \frac{{e^{{t}}}}{{8}} (t + 3) + C$")
    assert (problem.code, problem.severity) == ("algebra", "warning")
