import json
import re
import statistics
from fractions import Fraction

import pytest
import sympy
from sympy.stats import Normal, density

from drillbook.maths.evaluation import operations
from tests.support.commands import run
from tests.support.needs import ROOT

RIDGE = r"""pick X = 3x2 of -1..2
pick y = 3x1 of -3..5
pick \lambda = 1..3
let G = X^TX + \lambda I
need \det(X^TX) \neq 0
answer \theta = G^{-1}X^Ty
need nice(\theta, 3)
trap (X^TX)^{-1}X^Ty -- You left out the penalty.
check X^T(y - X\theta) = \lambda\theta

Q: Fit ridge regression with $\lambda = <<\lambda>>$, $X = <<X>>$ and $y = <<y>>$."""


def note(block):
    return f"# Title\n\n```drill\n{block}\n```\n"


def drawn(vault, block, count=40):
    return json.loads(run("drill", vault.write("Note.md", note(block)), "--json", "--seed", 1, "--count", count).stdout)


def test_sympy_agrees_with_a_written_drill(vault):
    drills = drawn(vault, RIDGE)
    assert len({json.dumps(drill["given"]) for drill in drills}) == 40
    for drill in drills:
        X, y, penalty = sympy.Matrix(drill["given"]["X"]), sympy.Matrix(drill["given"]["y"]), drill["given"][r"\lambda"]
        theta = sympy.Matrix(drill["answer"][r"\theta"])
        assert theta == (X.T * X + int(penalty) * sympy.eye(2)).inv() * X.T * y != (X.T * X).inv() * X.T * y
        assert all(cell.q <= 3 for cell in theta) and drill["steps"][0].startswith(r"$$G = X^TX + \lambda I = \begin")


def test_it_becomes_one_card_with_a_pool_that_survives_edits(vault):
    vault.write("Note.md", note(RIDGE))
    [first] = vault.build().outcome.issued
    assert first.rendered.fields[3].count("<template") == 40 and "You left out the penalty." in first.rendered.fields[3]
    for old, new in (
        ("-3..5", "-2..4"),
        ("Fit ridge regression", "Find the ridge estimate"),
        ("G^{-1}X^Ty", "G^{-1}(X^Ty)"),
    ):
        vault.edit("Note.md", old, new)
        plan = vault.build(seed=len(new))
        assert [issued.entry.guid for issued in plan.outcome.issued] == [first.entry.guid] and plan.problems == []


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("let G", "lett G", 7, 'Did you mean "let"'),
        ("G^{-1}X", "H^{-1}X", 9, "H is not defined"),
        ("G^{-1}X^Ty", "G^{-1}Xy", 9, "2×2 cannot be multiplied by 3×2"),
        (r"\neq 0", "< 0", 8, "never met"),
        (r"= \lambda\theta", r"= -\lambda\theta", 12, "false for X = ["),
        (r"\lambda I", r"9^{9^{9^9}} I", 7, "too large"),
        ("3x2 of", "300x200 of", 4, "from 1 to 12"),
        ("1..3", "3..1", 6, "upwards"),
        ("1..3", "__import__('os')", 6, "not understood"),
        ("<<X>>", "<<Z>>", 14, "Z is not defined"),
        ("(X^TX)^{-1}X^Ty --", "G^{-1}X^Ty --", 11, "always gave the right answer"),
        ("Q:", "A:", 3, "no question"),
    ],
)
def test_a_fault_is_reported_at_its_line_and_the_drill_left_out(vault, old, new, line, message):
    plan = vault.plan(note(RIDGE.replace(old, new, 1)) + "\nq :: a")
    [problem] = plan.problems
    assert (problem.code, problem.line) == ("drill", line) and message in problem.message + problem.fix
    assert [issued.entry.kind for issued in plan.outcome.issued] == ["basic"]


@pytest.mark.parametrize(
    ("check", "codes"), [("check x^2 = a^2", ["weak-check"]), ("check a = a", ["weak-check"]), ("", [])]
)
def test_a_weak_or_missing_check_leaves_it_unverified(vault, check, codes):
    plan = vault.plan(note(f"pick a = 1..50\nanswer x = a\n{check}\nQ: <<a>>"))
    assert [problem.code for problem in plan.problems] == codes and "unverified" in plan.outcome.issued[
        0
    ].rendered.fields[2]


def test_an_answer_up_to_scale_accepts_multiples(vault):
    block = "pick u = 2x1 of 1..9\nanswer v = (-u_2, u_1) up to scale\ncheck u^Tv = 0\nQ: Orthogonal to <<u>>?"
    [drill] = drawn(vault, block, 1)
    typed = " ".join(str(-3 * Fraction(cell)) for cell in drill["answer"]["v"])
    assert "1 of 1 right" in run("drill", vault.root / "Note.md", "--seed", 1, input=typed).stdout
    assert vault.codes() == []


def test_a_filled_in_number_keeps_its_meaning(vault):
    [drill] = drawn(vault, "pick a = -3..-3\npick b = 2..2\nanswer x = a\nQ: $<<a>>^2 + 5<<b>> - <<a>> = <<a>>$ <b>", 1)
    assert drill["question"] == r"$\left(-3\right)^2 + 5\left(2\right) - \left(-3\right) = -3$ <b>"


def test_its_text_cannot_run_a_script(vault):
    [fields] = vault.html(
        note("pick a = 1..9\nanswer x = a\ntrap 0 -- <img src=x onerror=go()>\nQ: <script>go()</script> <<a>>")
    )
    assert "<script" not in "".join(fields) and "onerror" not in "".join(fields)


@pytest.mark.parametrize(
    ("written", "asked"),
    [
        (r"$2^<<c>> + \sqrt<<c>> + \frac<<c>><<b>> + x_<<c>>$", r"$2^{13} + \sqrt{13} + \frac{13}{-2} + x_{13}$"),
        ("$(<<a>>x + <<b>>)$", "$(-x - 2)$"),
        (r"$<<c>> + <<a>>y + <<b>>^2 + <<-a>>\text{ m}$", r"$13 - y + \left(-2\right)^2 + 1\text{ m}$"),
        (r"$3<<\sqrt{c}>> - <<1 + \sqrt{c}>>$", r"$3\left(\sqrt{13}\right) - \left(1 + \sqrt{13}\right)$"),
        ("It costs $8, or <<c>> for $n$.", r"It costs \$8, or $13$ for $n$."),
        ("Take <<c>>, and\nlet $y = <<b>>$, then\ncheck your sum, and\nuse no table.", None),
    ],
)
def test_a_value_is_filled_in_as_a_person_would_write_it(vault, written, asked):
    [drill] = drawn(vault, f"pick a = -1..-1\npick b = -2..-2\npick c = 13..13\nanswer x = c\nQ: {written}", 1)
    assert drill["question"] == (asked or written.replace("<<c>>", "$13$").replace("<<b>>", "-2"))


@pytest.mark.parametrize(
    ("wrapped", "message"), [("<<b", "<< is never"), ("$<<b>> + 1", "$ is never"), (r"$\frac{<<b>>}{2$", "braces")]
)
def test_what_would_break_the_card_is_an_error_at_its_line(vault, wrapped, message):
    plan = vault.plan(note(f"pick b = 1..9\nanswer x = b\nQ: Compute\n{wrapped}"))
    [problem] = plan.problems
    assert (problem.line, problem.severity, plan.outcome.issued) == (7, "error", []) and message in problem.message


def test_a_picked_t_is_an_exponent_on_a_number_and_a_transpose_on_a_vector(vault):
    for drill in drawn(vault, "pick r = 1..4\npick T = 2..3\npick v = 2x1 of 1..5\nanswer x = (1+r)^T v^Tv\nQ: <<r>>"):
        r, years, length = int(drill["given"]["r"]), int(drill["given"]["T"]), sympy.Matrix(drill["given"]["v"]).norm()
        assert int(drill["answer"]["x"]) == (1 + r) ** years * length**2


def test_every_root_is_drawn_and_can_be_typed(vault):
    drills = drawn(vault, r"pick v = 2..20" + "\n" + r"answer s = \sqrt{v}" + "\nQ: Root of <<v>>?")
    assert {int(drill["given"]["v"]) for drill in drills} == set(range(2, 21))
    assert all(abs(float(drill["answer"]["s"]) ** 2 - int(drill["given"]["v"])) < 1e-10 for drill in drills)
    for typed in (f"sqrt({drills[0]['given']['v']})", f"{float(drills[0]['answer']['s']):.2f}"):
        assert "1 of 1 right" in run("drill", vault.root / "Note.md", "--seed", 1, input=typed).stdout


def test_each_block_has_a_name(vault):
    block = "pick a = 1..9\nanswer x = 2a\n{}Q: Double the number <<a>> {}"
    blocks = (block.format("title Twice\n", "now"), block.format("", "again"), block.format("", "once more"))
    assert [fields[0] for fields in vault.html("".join(map(note, blocks)))] == [
        "Twice",
        "Double the number",
        "Double the number #2",
    ]


def sigmoid(z):
    return [1 / (1 + sympy.exp(-z))]


def softmax(z):
    return [sympy.exp(each) / sum(map(sympy.exp, z)) for each in z]


ORACLES = {
    "Sigmoid": sigmoid,
    "Softmax": softmax,
    "Gaussian density": lambda x, mean, spread: [density(Normal("X", mean, spread))(x)],
    "Sample variance": lambda x: [statistics.variance(map(Fraction, x))],
    "Eigenvalues": lambda matrix: sorted(sympy.Matrix(matrix).eigenvals(multiple=True)),
}


def documented(title):
    return re.search(
        f"```drill\n(title {title}\n.*?)\n```", (ROOT / "docs/drill-blocks.md").read_text("utf-8"), re.DOTALL
    )[1]


@pytest.mark.parametrize("title", ORACLES)
def test_sympy_agrees_with_the_manuals_blocks(vault, title):
    assert documented(title).count("\n") < 8
    for drill in drawn(vault, documented(title)):
        [answer] = sympy.sympify(list(drill["answer"].values()))
        expected = ORACLES[title](*sympy.sympify(list(drill["given"].values())))
        assert [float(each) for each in sympy.flatten([answer])] == pytest.approx(list(map(float, expected)), rel=1e-12)


def test_an_expression_is_marked_by_its_values(vault):
    [drill] = drawn(vault, documented("Chain rule"), 1)
    a, b = map(int, drill["given"].values())
    for typed, said in ((f"{2 * a * a}x + ({2 * a * b})", "✓ right"), (f"2({a}x+({b}))", "✗ wrong. You left out")):
        assert said in run("drill", vault.root / "Note.md", "--seed", 1, input=typed).stdout
    [problem] = vault.plan(note(documented("Chain rule").replace("= 2a(", "= 3a("))).problems
    assert "check is false" in problem.message


def test_a_fault_in_the_first_evaluation_reaches_no_card(vault, monkeypatch):
    monkeypatch.setattr(operations, "negative", lambda value: value)
    [problem] = vault.plan(note("pick a = 1..9\nanswer x = 20 - a\nQ: <<a>>")).problems
    assert "second evaluation" in problem.message and vault.cards() == []
