import re

import pytest

from tests.checks.findings import codes_in, problems_in
from tests.support.needs import ROOT

A = r"\begin{bmatrix} 1 & 2 \\ 3 & 4 \end{bmatrix}"
V = r"\begin{bmatrix} 1 \\ 1 \end{bmatrix}"


@pytest.mark.parametrize(
    ("text", "right"),
    [
        (r"$$\frac{1}{2} + \frac{1}{3} = \frac{2}{5}$$", "is 5/6, not 2/5"),
        ("So $3(14) - 6(6) = 42 - 36 = 5$.", "is 6, not 5"),
        (r"$\sqrt{16} + 2^3 = 13$", "is 12"),
        (r"$\sqrt{8} = 3\sqrt{2}$", r"is 2\sqrt{2}"),
        ("$0.1 + 0.2 = 0.4$", "3/10"),
        (r"$2/3 = 0.76$", "2/3"),
        (r"$\frac{6}{8} = \frac{2}{3}$", "3/4"),
        (rf"$${A}^{{-1}} = \frac{{1}}{{2}} \begin{{bmatrix}} 4 & -2 \\ -3 & 1 \end{{bmatrix}}$$", "[-2, 1; 3/2, -1/2]"),
        ("$$\n\\begin{align}\nx &= 2 \\cdot 7 \\\\\n&= 7 + 7 \\\\\n&= 15\n\\end{align}\n$$", "is 14"),
        ("$$2 \\cdot 6$$\n$$= 13$$", "is 12"),
        (r"$\frac{28}{5} = 5.8$", "is 5.6, not 5.8"),
        ("$0.0095 + 0.0495 = 0.069$", "is 0.059"),
        (r"$\frac{8}{12} \approx 0.76$", "0.666667"),
        (r"$\frac{1}{1 + e^{-2}} \approx 0.731$", "0.880797"),
        ("$e^0 = 0$", "is 1, not 0"),
        (r"$12 \times 1000 + 5 = 12,050$", "is 12005, not 12,050"),
        (r"$\ln 2 \approx 0.963$", "0.693147"),
        (r"$\int_0^1 x^2\,dx = \frac12$", "0.333333"),
        (r"$\sum_{k=1}^{4} k^2 = 20$", "is 30"),
        (r"$0{,}5 \cdot 0{,}5 = 2{,}5$", "is 0.25"),
        (rf"$${V} - 0.1{V} = \begin{{bmatrix}} 1.1 \\ 1.1 \end{{bmatrix}}$$", "is [0.9; 0.9], not [1.1; 1.1]"),
        (r"$$\begin{aligned} 2+3 &= 5 & (2+2) &= 5 \end{aligned}$$", "is 4, not 5"),
        (r"$$\boxed{7 \times 8 = 54}$$", "is 56"),
        ("> [!mistake] Sums\n> **Wrong:** $2 + 2 = 5$\n> **Fix:** $2 + 2 = 3$", "is 4, not 3"),
    ],
)
def test_a_false_equation_is_found_with_the_right_value(text, right):
    [problem] = problems_in(text)
    assert (problem.code, problem.severity) == ("arithmetic", "error") and right in problem.message


@pytest.mark.parametrize(
    "text",
    [
        "$2/3 + 3 = 3.67$ and $2/3 = 0.66$",
        r"$9.82 \cdot 70 = 687$, $0.33 \cdot 3 = 1$, $1000/3 = 333$, $\sqrt{2} = 1.414$, $1/8 = 13\%$",
        r"$x = 0.33$ gives $30 x = 10$",
        r"$1,5 + 2 = 3,5$ and $2 \cdot 500 = 1.000$ and $2 \cdot 500 = 1,000$",
        r"$2x + 3 = 7$",
        r"With $x = 5$ done, solve $2x + 3 = 7$.",
        "$x = 2$ or $x = 3$, so $x^2 + 1 = 5$",
        "## One\n$x = 5$\n## Two\n$x + 1 = 3$",
        r"$3 + 4 = 2 \pmod 5$",
        r"In $\mathbb{Z}_5$ we have $3 \cdot 4 = 2$.",
        "# Modular arithmetic\n$3 + 4 = 2$",
        "$1 + 1 = 1$ and $1 + 1 = 10$ and $0 = 1$",
        "Then $2 + 2 = 5$, a contradiction.",
        "Is $2 + 2 = 5$? :: no",
        r"$2 \cdot 500 = 1 \quad \text{km}$ and $2 \cdot 500 = 1 \text{ km}$",
        r"$m = 3$, so $2 \cdot 5 = 10 m$",
        r"$f = 50$, and $f(2) = 7$",
        r"$i = 1$, then $i = i + 1$",
        rf"$${A} = \begin{{bmatrix}} 1 & 2 \\ 0 & -2 \end{{bmatrix}}$$",
        r"$\begin{pmatrix} 5 \\ 2 \end{pmatrix} = 10$",
        "$$\\begin{align} x &= 1 + 2 \\\\ &\\quad + 3 \\\\ &= 6 \\end{align}$$",
        "%% drillbook: ignore arithmetic %%\n$$2 + 2 = 5$$",
        "---\ndrillbook-ignore: arithmetic\n---\n$2 + 2 = 5$",
        "In $S_3$, $(12)(12) = 1$ and $(12)(23) = (123)$.",
        r"The Legendre symbol $\left(\frac{2}{7}\right) = 1$.",
        "We get $x = 1$.\n\nThen $5x - 1 = -4$.",
        "$x = 2$ and later $(x, 1) = (3, 4)$",
        r"$$\begin{aligned} 2+3 &= 5 & (2+2) &= 4 \\ 1 + 2 &= 3 & 7 &= 7 \end{aligned}$$",
        r"$\frac{2}{4} \times 100 = 50\%$",
        r"$90^3 = 729,\!000$ and $90^3 = 729\,000$ and $1/2 = 0{,}5$",
        r"$\begin{pmatrix} 1 & 2 & 3 \\ 2 & 3 & 1 \end{pmatrix} \begin{pmatrix} 1 & 2 & 3 \\ 3 & 2 & 1 \end{pmatrix}$",
        f"The product ${V} {A}$ is not defined.",
        f"We cannot multiply ${V} {A}$.",
        r"$\begin{matrix} 1 & 2 & 3 \end{matrix} \begin{matrix} 4 & 5 \end{matrix} = 7$",
        "$f = 50$ and $x = 1$. We get $f(x+1) = 7$",
        "$g = 50$ and $x = 1$ and $y = 2$. We get $c = g(x+y) = 7$",
        "$x = 3$ and $y = 1$ give $z = x^{(2)} + y = 5$",
        f"Exemple 1\n\n$A = {A}$\n\nExemple 2\n\n$\\det A = 7$",
        f"Esempio 1\n\n$A = {A}$\n\n**Esempio 2.**\n\n$\\det A = 7$",
        "---\ndrillbook:\n  callouts: {trap: mistake}\n---\n> [!trap] Sums\n> Many write $2 + 3 \\cdot 4 = 20$.",
        r"$2^{32} = 4$ GB, $2/3 = 0.\overline{6}$, $1 - e^2 = 0.75$, $\pi \approx 3$, $2^{10} \approx 10^3$",
        "$101010 = 8 + 2 + 1/2$ and $(123) = (13)(12)$",
        "So $17 / 5 = 3$ remainder 2.",
        r"$\frac{7}{3} = 2,\overline{3}$ and $\frac19 = 0{,}\overline{1}$",
        r"$\sin(1) = 1 - \frac16 + \frac{1}{120}$",
        rf"$$\begin{{array}}{{ll}} v = {V} & v^T = \begin{{bmatrix}} 1 & 1 \end{{bmatrix}} \end{{array}}$$",
        r"$$\begin{align} J &= 2 + 3 \\ && c &= -4 \\ &= 4 + 1 \end{align}$$",
        r"$v = 0\; t = 5$ and $3^2 < 4! = 9 < 24$",
        r"$\int_0^1 u \frac{du}{dx} dx = \int_0^1 3u\,du$",
        "$s = 2$ fits the first. For the second, $y = 3s + 1 = 10$",
        r"Let $P$ be a $m \times n$ matrix and $Q$ be a $n \times p$ matrix. In general $PQ \neq QP$.",
        r"$r = \begin{pmatrix} 1 & 2 & 3 \\ 2 & 3 & 1 \end{pmatrix}$ has $c = r r r$",
        r"$\frac34 : \frac98 = \frac23$ and $8 : \frac12 = 16$",
        r"$6\times10^5/2\times10^{-3} = 3\times10^8$",
        r"$4 \times 5 = 2\ [9]$ and $\frac{9\pi}{2} = \frac{\pi}{2}\ [2\pi]$",
        r"$(32\times100)(100\times4) = (32\times4)$",
        r"$\arctan\frac{1}{-1} = 135^\circ$ and $300^\circ + 90^\circ = 30^\circ$",
        rf"${A} * \begin{{bmatrix}} 1 & 0 & 2 \end{{bmatrix}} = 5$",
        r"$\left(\frac{3}{7}\right) = -\left(\frac{7}{3}\right)$",
        r"$50/12 = 5$ boxes, $(2+7)/2 = 4$, $[\frac92] = 4$, and roughly $9.8 \times 3 = 30$",
        r"The index is $\frac{130}{100} = 130$, and $60 - 10\% = 54$",
        "$3^2=9,3^3=27,3^4=81$ and the length $|0110| = 4$, $|110| = 3$",
        r"$12 + 91.3(0.000081) = 12 + 0.007$",
        r"In percent, $\frac{7}{90} \approx 7.78$",
        "$k = 0$ is one case. Next, $12 = k(k + 1)$",
        r"$\frac{10^{(3)}}{10^3} = 0.72$",
        r"$1 + \frac12 + \frac14 = \sum_{n=0}^\infty 2^{-n}$",
        r"$\sum_{n=0}^\infty \frac{(-1)^n \pi^{2n+1}}{(2n+1)!} = \sin(\pi)$",
        r"$\sum_{n=1}^{4} 2n-1 = 16$",
        "The currents obey $I_1 + 2I_1 = 6$ and $3I_2 = 5I_2$.",
        r"$\left(\frac{2}{7}\right)\left(\frac{3}{7}\right) = -1$",
        r"$\frac21 \cdot \frac23 \cdot \frac43 = \prod_{n=1}^\infty (1 + 2^{-n})$",
        "$w_1 = 0.2$ and $w_2 = 0.3$. Any weights obey $w_1 + w_2 = 1$.",
        r"$3^{-1} = 2$ and $3 + 4 = + 2 \cdot 5$",
        r"Let $A$ be a $2 \times 3$ matrix and $v = \begin{bmatrix} 1 & 2 & 3 \end{bmatrix}$. Then $Av = b$.",
        "$a = 3$, $b = 4$. " + "$u = v$, " * 12 + "$a + 2b = 1$",
    ],
)
def test_what_is_not_an_error_raises_no_alarm(vault, text):
    assert vault.plan(text).problems == []


def test_one_wrong_side_is_reported_once():
    assert codes_in(r"$2 \cdot 6 = 13 + 1 = 12$") == ["arithmetic"]


def test_the_line_is_that_of_the_false_result():
    [problem] = problems_in("text\n\n$$\n\\begin{align}\nx &= 2 + 2 \\\\\n&= 5\n\\end{align}\n$$")
    assert (problem.line, problem.text) == (6, "2 + 2 = 5")


def test_a_tower_of_powers_is_refused():
    assert codes_in("$9^{9^{9^9}} = 2$") == ["too-large"]


def test_single_number_changes_to_the_worked_examples_are_caught():
    caught = changes = 0
    for path in sorted((ROOT / "notes").rglob("*.md")):
        for example in re.findall(r"^> \[!example\].*\n(?:>.*\n)*", path.read_text("utf-8"), re.MULTILINE):
            assert codes_in(example) == []
            for formula in re.finditer(r"\$\$.+?\$\$", example):
                for number in re.compile(r"\d+").finditer(example, *formula.span()):
                    changed = f"{example[: number.start()]}{int(number[0]) + 1}{example[number.end() :]}"
                    caught, changes = caught + bool({"arithmetic", "algebra"} & {*codes_in(changed)}), changes + 1
    print(f"caught {caught} of {changes}")
    assert changes > 50 and caught >= 0.9 * changes


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (r"$pH = -\log(2 \times 10^{-5}) = 5.7$", "4.69897"),
        (r"$40^\circ + 30^\circ = 80^\circ$", "is 70, not 80"),
        ("$2.3 + 4 = 8$", "is 6.3"),
    ],
)
def test_the_right_value_is_given_as_the_writer_would_give_it(text, said):
    assert said in problems_in(text)[0].message
