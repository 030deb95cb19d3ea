import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from drillbook.checks.typesetting import known_names
from tests.checks.findings import inspected
from tests.maths.test_parser import PIECES
from tests.support.commands import run
from tests.support.mathjax import NAMES
from tests.support.needs import ROOT

SHAPES = r"Let $X \in \mathbb{R}^{m \times n}$, $\theta \in \mathbb{R}^n$ and $y \in \mathbb{R}^m$. "


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        (SHAPES + r"$J = \theta^T X \theta$", ["shape"]),
        (SHAPES + "\n## Later\n$b = Xy$", ["shape"]),
        ("$A$ is a $2 \\times 3$ matrix, and $B$ is $2 \\times 3$. $C = AB$", ["shape"]),
        (r"$\begin{bmatrix} 1 & 2 \end{bmatrix} \begin{bmatrix} 1 & 2 \\ 3 & 4 \\ 5 & 6 \end{bmatrix}$", ["shape"]),
        (SHAPES + r"$(X^TX)^{-1}X^Ty$, $\theta \cdot \theta$, $X y^T y$, $y^T y X$, $\|X\theta - y\|^2$", []),
        (SHAPES + r"If $m = n$, $\theta^T X \theta$", []),
        ("$$\n2 + 2 = 5 % größer\n$$", ["arithmetic"]),
        # What a formula in question shows of the notation holds for the others, though it is not judged itself.
        (r"Is $A = \begin{bmatrix} 1 & 2 & 3 \\ 4 & 5 & 6 \end{bmatrix}$? Then $B = AAA$", ["shape"]),
        (r"$\frac{1}{2$", ["brace"]),
        (r"$x^2^3$", ["brace"]),
        (r"$\left( x$", ["delimiter"]),
        ("$$x = 1\n\n## Next", ["delimiter"]),
        (r"$\begin{bmatrix} 1 \end{pmatrix}$", ["environment"]),
        (r"$\begin{matrx} 1 \end{matrx}$", ["environment"]),
        (r"$a &= b$", ["environment"]),
        (r"$\begin{bmatrix} 1 & 2 \\ 3 \end{bmatrix}$", ["short-row"]),
        (r"$\begin{bmatrix} 1 & 2 \ 3 & 4 \end{bmatrix}$", ["row-break"]),
        (r"$\begin{bmatrix} 1 \ 2 \end{bmatrix}$", ["row-break"]),
        (r"$$\begin{align} a &= b \ &= c \end{align}$$", ["row-break"]),
        (r"$\alpah + \bm{x}$", ["unknown-command"]),
        (r"$\begin{bmatrix} a\ b \\ 1\ \text{m} \end{bmatrix} \text{\any \{} \left\{ x \right. \ce{H2O}$", []),
        (r"$\newcommand{\mine}{x} \mine$ and $\mine$", []),
        ("What is the kernel of a map? :: kernel", ["answer-on-front"]),
        ("Is it convex or concave? :: convex", []),
        ("Law :: one\nLaw :: two", ["duplicate-front"]),
        ("Law :: one\n%% drillbook: ignore duplicate-front %%\nLaw :: two", []),
        ("## A\nLaw :: one\n## B\nLaw :: two", []),
        ("Long :: " + "word " * 600, ["huge-side"]),
        ("![[gone.png]] and ![[Gone]]", ["broken-embed", "missing-media"]),
    ],
)
def test_codes(vault, text, codes):
    assert vault.codes(text) == codes


def test_the_known_names_are_those_of_ankis_mathjax(reviewer):
    reviewer.show_html(r"\(x\)")
    assert known_names() == set(reviewer.page.evaluate(NAMES))


@pytest.mark.parametrize(
    "text",
    [
        "> [!formula] Sum\n> $$2 + 2 = 5$$",
        "## Area of a disc\n$$A = \\pi \\radius^2$$",
        "## Step 1: Add them\n$$f = x \\cdt 4$$",
        "> [!formula] Sum\n> ![[Other]]",
    ],
)
def test_a_derived_card_with_an_error_is_withheld(vault, text):
    vault.write("Other.md", "$$2 + 2 = 5$$")
    plan = vault.plan(text + "\n\n> [!def] Cam\n> A lobe.")
    assert [note.card.back for note in plan.outcome.issued] == ["A lobe."]
    assert sum(skipped.reason.startswith("withheld") for skipped in plan.skipped) == 1


def test_an_example_keeps_its_card_without_a_damaged_line(vault):
    damaged = r"$$\begin{bmatrix} 11 \ 25 \end{bmatrix}$$"
    [fields] = vault.html(
        f"> [!example] Sum\n> **Setup**: Add $1$ and $2$.\n> **Step 1**: {damaged}\n> So $1 + 2 = 3$."
    )
    assert "bmatrix" not in fields[1] and "damaged in the note" in fields[1] and "1 + 2 = 3" in fields[1]


def test_a_written_card_is_kept_tagged_and_shows_the_finding(vault, anki):
    guid = vault.guids("Sum? :: $2 + 2 = 5$\n\nOther? :: $2 + 2 = 4$")["Sum?"]
    anki.load(vault.package)
    [card] = anki.cards("tag:drillbook::check")
    assert "2 + 2 = 5" in card.note()["Back"] and "2 + 2 = 4" in card.answer() and "= 4" not in card.question()
    assert vault.guids("Sum? :: $2 + 2 = 4$")["Sum?"] == guid


def test_the_command_reports_like_a_compiler_and_writes_nothing(vault):
    vault.write("Note.md", "$1 + 2 = 3$\n\n$2 + 2 = 5$")
    result = run("check", vault.root)
    assert (
        result.returncode == 1
        and "Note.md:3: error[arithmetic]" in result.stdout
        and "1 equation confirmed" in result.stdout
    )
    [problem] = json.loads(run("check", vault.root, "--json").stdout)
    assert (problem["source"], problem["line"], problem["code"]) == ("Note.md", 3, "arithmetic")
    vault.write("Note.md", "![[gone.png]]")
    assert run("check", vault.root).returncode == 0 and not vault.ledger.exists()


@given(st.lists(st.sampled_from([*PIECES, "=", "=", "$ $", "2.5", "A", r"\in", r"\quad"]), max_size=25))
def test_no_formula_crashes_the_checks(pieces):
    text = r"$A = \begin{bmatrix} 1 & 2 \\ 3 & 4 \end{bmatrix}$ $" + " ".join(pieces) + "$"
    assert all(problem.line == 1 for problem in inspected(text).problems)


def test_equations_that_are_exact_or_not_judged_load_neither_mpmath_nor_numpy():
    program = (
        "import sys; from tests.checks.findings import inspected;"
        r"print(*inspected(r'$y = m x$, $\det M = 2$, $1 + 2 = 3$').equations, {'mpmath', 'numpy'} & {*sys.modules})"
    )
    printed = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True).stdout
    assert printed == "1 0 2 set()\n"


def test_tildes_that_open_a_row_of_a_formula_are_no_fence(vault):
    assert vault.codes("$$\ns = \\begin{cases}\n-1 & a \\\\\n~~~0 & b\n\\end{cases}\n$$") == []


@pytest.mark.parametrize(
    ("text", "severity"),
    [
        ("$$x = 1\n\n## Next", "error"),
        ("$$x = 1\n\n## Next\ny = 2$$", "warning"),
        ("It costs a lot ($$$) to run.", "warning"),
        ("One slip: $\\frac{1}{2$, beside $a$ and $b$.", "error"),
        ("\n\n".join(f'{{key: "k{n}", text: "\\\\hat{{$a}} b{n}$ "}}' for n in range(8)), "warning"),
    ],
)
def test_broken_tex_is_an_error_only_where_it_is_surely_tex(vault, text, severity):
    assert {problem.severity for problem in vault.plan(text).problems} == {severity}


def test_an_escaped_footnote_mark_is_no_formula(vault):
    assert vault.codes(r"Write \[\^1\] or \[^note\] for a footnote.") == []
