"""Slips in letters: what is caught, with its edit, and what is left alone."""

import json
import re

import pytest

from drillbook.maths.evaluation.evaluate import Evaluator
from drillbook.maths.syntax.parser import parse_text
from tests.checks.findings import codes_in, inspected, problems_in
from tests.support.commands import run


def aligned(*rows):
    return "$$\n\\begin{align}\n" + " \\\\\n".join(rows) + "\n\\end{align}\n$$"


@pytest.mark.parametrize(
    ("text", "edit"),
    [
        ("$p = (x-2)(x-5) - 4 = x^2 - 7x + 10$", "6 in place of 10"),
        ("$(a+b)^2 = a^2 + ab + b^2$", "2 a b in place of a b"),
        ("$p = (x+12)(x+31) = x^2 + 43x + 273$", "372 in place of 273"),
        (r"$\frac{d}{dx}\sin 2x = \cos 2x$", r"2 \cos(2 x) in place of \cos(2 x)"),
        (r"$\frac{\mathrm{d}}{\mathrm{d}t} e^{-3t} = 3e^{-3t}$", "-3 e^{-3 t}"),
        (r"$\sum_{n=1}^\infty x^n = \frac{1}{1-x}$", "in place of 1"),
        (r"$\sum_{k=1}^n k = \frac{n(n-1)}{2}$", "+ 1 in place of - 1"),
        (r"$\int x \cos x \, dx = x \sin x - \cos x + C$", r"+ \cos(x) in place of - \cos(x)"),
        (r"$\text{Var}(X) = E[X^2] + E[X]^2$", "- E[X]^{2} in place of + E[X]^{2}"),
        (r"$\operatorname{Var}(aX + b) = a \operatorname{Var}(X)$", "a^{2} in place of a"),
        ("$(AB)^T = A^T B^T$", "B^T A^T in place of A^T B^T"),
        ("$(AB)^{-1} = A^{-1}B^{-1}$", "B^{-1} A^{-1} in place of"),
        (r"$\nabla_w \|Xw - y\|^2 = 2X^T(Xw + y)$", "- y in place of + y"),
        (r"$P(A \mid B) = \frac{P(A \mid B)P(A)}{P(B)}$", r"B \mid A in place of A \mid B"),
        ("$cos(x + y) = cos x cos y + sin x sin y$", r"- \sin(x) \sin(y) in place"),
        ("$(α + β)²\u200b = α² − 2αβ + β²$", r"+ 2 \alpha \beta in place"),
        (r"$z = (a + ib)(a - ib) = a^2 - b^2$", "+ b^{2} in place of - b^{2}"),
        ("$$J = (a - b)^2 + 2ab + c$$\nExpanding,\n$$J = a^2 - 2ab + b^2 - 2ab + c$$", "in place of - 2 a b"),
        (r"$\frac{p}{u} + \frac{q}{u + 1} = \frac{p(u + 1) + qU}{u(u + 1)}$", "u in place of U"),
        (r"$\sum_{j=1}^m 3j = \frac{3m(j + 1)}{2}$", "m in place of j"),
        (r"$P(S \cap R) = P(S \mid R) P(S)$", "in place of"),
        (r"$\frac{d}{dt}[u(t)w(t)] = u'(t)w(t) + w(t)w'(t)$", "u(t) in place of w(t)"),
        (r"$\left|\frac{t^2}{t^2 + 4} - 1\right| = \frac{4}{t^2 - 4}$", "+ 4 in place of - 4"),
        (r"$\exp(-t) = \frac{2}{\exp(t)}$", "1 in place of 2"),
        (r"$\int_0^\infty t c e^{-ct} dt = \frac{2}{c}$", "1 in place of 2"),
        ("$(B - 2I)(B + I) = B^2 + B - 2I$", "- B in place of + B"),
        ("$(P + Q)^T = P^T - Q^T$", "+ Q^T in place of - Q^T"),
        ("$$(x + 1)^3 - 1$$\n$$= x^3 + 3x^2 + 2x$$", "3 in place of 2"),
    ],
)
def test_a_step_one_token_off_is_found_with_its_edit(text, edit):
    [problem] = problems_in(text)
    assert (problem.code in ("algebra", "shape"), problem.severity) == (True, "warning") and edit in problem.fix


@pytest.mark.parametrize(
    "text",
    [
        r"$\frac{d}{dx} x^2 \ln x = \frac{2}{x}$",
        r"$\sin^2 x + \cos^2 x = 0$",
        "$d = g(x) - g(x) = 1$",
        "$p = (x + 1)(x + 2) = x^2 + 5 = x^2 + 3x + 2$",
    ],
)
def test_some_steps_are_false_though_no_edit_mends_them(text):
    assert codes_in(text) == ["algebra"]


def test_the_counter_example_is_one():
    [problem] = problems_in("$p = (x - y)(x + 2y) = x^2 - xy - 2y^2$")
    x, y, left, right = map(
        int, re.search(r"x = (\d), y = (\d), the sides are (-?\d+) and (-?\d+)", problem.message).groups()
    )
    assert (x - y) * (x + 2 * y) == left != right == x * x - x * y - 2 * y * y


@pytest.mark.parametrize(
    ("definition", "given"), [("", "g(t) = t^2 + "), (r"$g(u) = \frac{1}{1 + u}$", r"g(u) = \frac{1}{1 + u}, ")]
)
def test_a_counter_example_makes_up_a_function_only_if_the_note_does_not_define_it(definition, given):
    [problem] = problems_in(definition + "\n\n$p = (g(x) + 1)^2 = g(x)^2 + 3g(x) + 1$")
    assert given in problem.message and problem.message.count("g(") == 1


def test_the_mended_side_is_printed_so_that_it_can_be_pasted():
    [problem] = problems_in(r"$p = \frac{(x+1)^2}{2} = \frac{x^2}{2} + x - \frac12$")
    assert Evaluator({parse_text("x"): 3}).value(parse_text(problem.fix.partition(": ")[2])) == 8


@pytest.mark.parametrize(
    ("text", "code", "edit"),
    [
        (r"$c = \|u - Av\|^2 = u^Tu - 2u^TAv + v^TAv$", "algebra", "v^T A^T A v"),
        (r"$\frac{\partial}{\partial v}(v^TAv) = 2A^TAv$", "algebra", "v^T A^T A v"),
        (
            r"$\nabla_w (\frac{1}{2m}\|Xw - y\|^2 + \lambda w^Tw) = \frac1m(Xw - X^Ty) + 2\lambda w$",
            "algebra",
            "X^T X w",
        ),
        (r"$c = (u - v)^T(u - v) = u^Tu - 2uv + v^Tv$", "shape", "u^T in place of u"),
        (r"$s = \sum_i (v^Tz_i)^2 = v^T\Big(\sum_i z_i^Tz_i\Big)v$", "algebra", "z_{i} z_{i}^T"),
    ],
)
def test_a_lost_transpose_shows_with_no_shape_stated(text, code, edit):
    [problem] = problems_in(text)
    assert problem.code == code and edit in problem.fix


def test_a_lost_transpose_is_found_again_where_it_was_copied():
    text = "$$c = \\|Av\\|^2 + 1 = v^TAv + 1$$\n\n## Later\nThe term $v^TAv$ grows.\n\nWhat is left? :: $b = v^TAv$"
    assert [problem.line for problem in problems_in(text) if "elsewhere" in problem.message] == [6]


@pytest.mark.parametrize(("answer", "codes"), [("1 + t(x)^2", ["algebra"]), ("1 - t(x)^2", []), (r"\cosh^{-2} x", [])])
def test_a_flashcard_that_contradicts_its_note_by_one_token(answer, codes):
    assert codes_in(f"$$t'(x) = 1 - t(x)^2$$\n\n## Cards\nIts slope? :: $t'(x) = {answer}$") == codes


@pytest.mark.parametrize(
    "text",
    [
        "$2x + 3 = 7$ and $x^2 = 2x$ and $x^2 + 1 = x + 1$ and $a_n = a_{n-1} + 2$",
        "Solve $(x+1)^2 = x^2 + 3x$.",
        r"$x = \frac{-b + \sqrt{b^2 - 4ac}}{2a}$ and $x = \frac{-b - \sqrt{b^2 - 4ac}}{2a}$",
        r"$f(-x) = f(x)$ and $f(x + 2\pi) = f(x)$ and $T(u + v) = T(u) + T(v)$",
        r"$E = \frac12 m v^2 = \frac12 m u^2$",
        r"$\frac{d}{dx}(x y) = y + x \frac{dy}{dx}$",
        r"For symmetric $A$, $\nabla_x (x^TAx) = 2Ax$.",
        r"$Q^TQ = I$, so $\|Qx\|^2 = x^TQ^TQx = x^Tx$",
        r"$\sum_{i=1}^n (x_i - \bar x)^2 = \sum_{i=1}^n x_i^2 - n \bar x^2$",
        r"$|z|^2 = z \bar z$ and $\sin(x + 2\pi n) = \sin x$ and $\sqrt{x^2} = |x|$",
        "In a group, $(gN)(hN) = (gh)N$ and $r(a + I) = ra + I$ and $[a + b, c] = [a, c] + [b, c]$.",
        r"$P(A \cap B) = P(A)P(B)$ and $E[XY] = E[X]E[Y]$ and $\text{Var}(X) = E[X^2]$",
        r"$y = 0.33(3x + 6) = x + 2$",
        r"$\lim_{n \to \infty} \frac{n+1}{n} = \lim_{n \to \infty} \frac{n}{n}$",
        r"$\vec a \times \vec b = -\vec b \times \vec a$",
        r"$\theta = \theta - \alpha \nabla J$",
        "A common mistake is $(a+b)^2 = a^2 + ab + b^2$.",
        aligned(r"\min_w & \sum_i (y_i - w)^2", r"&= y_i^2 - 2wy_i + w^2"),
        r"$y = |3(t - 40)| + 1 = 121 - 3t$ and $z = 2 + \sqrt{9t^2} = 2 - 3t$",
        r"With $V$ as before, $\frac{p}{u} + \frac{q}{u + 1} = \frac{p(u + 1) + qV}{u(u + 1)}$.",
        r"$\int_p^q g(t)\,dt = (q - p) g(\xi)$",
        r"$\det(Q^{-1}Q) = \det(Q^TQ)$",
        r"$[t^m] t(1 + 2t)^4 = [t^{m-1}](1 + 2t)^4$",
        r"$\left(\binom{m}{k}\right) = \binom{m + k - 1}{k}$",
        r"$g^{(2m+1)}(0) = 1$ and $(c)' = 0$ and $0u + 0v = 4$ and $i + 1 = 5$",
        r"$\|e\| = e \cdot e = 1$ and $6t - 12 = 3(t - 2) = 0$",
        r"$\dots$ $+ (m - 1) + k = \frac{m(m-1)}{2} + k$",
        r"$\vec n \cdot c(\vec p - \vec q) = c \vec n \cdot \vec p - c \vec n \cdot \vec q$",
        r"$s = E[X(X + 2)] + E[X] - m^2 = E[X(X + 2)] + m - m^2$",
        r"$s = (u + v)^2 - 2uv = u^2 + v^2 \text{by expansion}$",
        "$(B - I)(B + I) = B^2 - I$ and $B(3B + 4I) = 3B^2 + 4B$ and $d = |3B| = 3^2|B| = 9|B|$",
        "$H^2 = H$, so $(I - H)^2 = I - 2H + H^2 = I - H$",
        "For an indicator, $(1 - Y)^2 = 1 - 2Y + Y^2 = 1 - Y$",
        "The force has size $|5i + 12j| = 13$.",
        r"$|S| = |R|$, so $n = |S| + |R| = 2|S|$",
        r"$h = (uv)^{-1}(uv)u = (uv)^{-1}u$ and $w = u^{-1}uv = ev = ve$",
        r"$\frac{d}{dt} t^3 + 5t = 3t^2 + 5$",
        r"With $M^1$ the swapped matrix, $\det M^1 = -\det M$.",
        r"$F = kg\,m\,s^{-2} = \frac{kg\,m\,s^{-1} - kg\,m\,s^{-1}}{s}$",
        r"| $H = \int (u(x) + w(x)) dx = \int u(x) dx + \int w(x) dx$ | $H = \int (u(x) - w(x)) dx$ |",
        r"$q = \begin{pmatrix} n \\ k - 1 \end{pmatrix} 2^{k + n - k} = \begin{pmatrix} n \\ k + 1 \end{pmatrix} 2^n$",
        "$x_1 = 0 und x_2 = 1$",
        r"$s = \sum_{n=1}^{m} 2n-1 = 2\sum_{n=1}^{m} n - m$",
        "$h = 1 + x + o(x^2) + o(x^2) = 1 + x + o(x^2)$",
        "$q = (2v)^H v + 3v = 2v^H v + 3v$",
        r"$s = a \underbrace{(x + y)}_{2x} + 3x + y = 2ax + 3x + y$",
        "At twice the speed, $MSH_R = 4MSH_R$",
        r"$p = P(\emptyset \cup \emptyset) = P(\emptyset) + P(\emptyset)$",
        r"$g = \frac{1}{2}f_x(y - 2b) + b = \frac{1}{2}f_x(-y + 2b) + b$",
        r"$w = \frac{P_1 V}{2 n R} + c T = \frac{P_2 V}{2 n R} + c T$",
        "%% drillbook: ignore algebra %%\n$(a+b)^2 = a^2 + ab + b^2$",
    ],
)
def test_a_definition_an_equation_or_an_assumption_is_no_slip(text):
    assert problems_in(text) == []


@pytest.mark.parametrize(
    "text",
    [
        r"$(fg)' (x) = 1$ $\frac{d}{dx}[f(x)g(x)] = f'(x)g(x) + f(x)g'(x)$",
        r"$\int_0^\infty \lambda e^{-\lambda x} dx = 1$",
        r"$\int_a^b x\,dx = \left[\frac{x^2}{2}\right]_a^b$",
        r"$\frac{\partial^2}{\partial x \partial y} x^2 y^3 = 6xy^2$",
        r"$|x| = \begin{cases} x & \text{if } x \ge 0 \\ -x & \text{otherwise} \end{cases}$",
        r"$\prod_{i=1}^n e^{x_i} = \exp \sum_{i=1}^n x_i$",
        r"$e^{i\theta} = \cos\theta + i\sin\theta$",
        r"$P(A \cup B) = P(A) + P(B) - P(A \cap B)$",
        r"$\text{Cov}(X, Y) = \mathbb{E}[XY] - \mathbb{E}[X]\mathbb{E}[Y]$",
        r"$\frac{\text{hits}}{\text{hits} + \text{misses}} = 1 - \frac{\text{misses}}{\text{hits} + \text{misses}}$",
        r"$\sin 30 = 0.5$",
        r"$\log 1000 = 3$",
        r"$0{,}5 \cdot 3 = 1,5$",
        r"$\ln 2 \approx 0.693$",
        "$g(x) = x^2$ and $g(3) = 9$",
        "$u = x + 1$\n## Later\n$u^2 - 1 = x(x + 2)$",
    ],
)
def test_what_students_write_is_confirmed(text):
    assert inspected(text).equations[:2] == (1, 0)


def test_check_counts_the_equations_and_points_into_a_long_line(vault):
    line = "Some words. " * 10 + "$x = 1 + 1 = 2$ and $p = (x+1)(x-1) = x^2 + 1$, $y = m x$"
    vault.write("Note.md", f"Title\n\n{line}")
    said, column = run("check", vault.root), line.index("1$, $y") + 1
    assert said.returncode == 0 and "1 equation confirmed, 1 doubted, 3 not judged" in said.stdout
    assert f"Note.md:3:{column}: warning[algebra]" in said.stdout
    assert json.loads(run("check", vault.root, "--json").stdout)[0]["column"] == column


def test_in_a_quoted_derivation_the_place_is_that_of_the_row():
    text = "> [!note]\n> " + aligned("p &= (x+2)(x+3)", "&= x^2 + 5x + 5").replace("\n", "\n> ")
    [problem] = problems_in(text)
    assert text.split("\n")[problem.line - 1][problem.column - 1 :] == "5"


def test_a_step_that_shows_a_doubted_row_is_withheld(vault):
    rows = ("p &= (x+1)^2 - (x-1)^2", "&= x^2+2x+1 - (x-1)^2", "&= x^2+2x+1 - x^2+2x+1", "&= 4x + 2", r"&\ge 4x")
    plan = vault.plan("## Difference\n" + aligned(*rows))
    assert [skipped.reason.endswith("[algebra]") for skipped in plan.skipped] == [False, True, True, True]
    first = vault.formed(kind="step")[0]
    assert rows[1] in first.back and first.findings == ()


def test_a_written_card_is_kept_with_the_doubt_and_a_derived_one_is_withheld(vault, anki):
    slip = r"$$\text{Var}(X) = E[X^2] + E[X]^2$$"
    vault.write("Note.md", f"> [!formula] Variance\n> {slip}\n\nThe shortcut? :: {slip}")
    anki.load(vault.build().written)
    [card] = anki.cards()
    assert card.note().has_tag("drillbook::check") and "no identity" in card.answer()
