import pytest

from drillbook.drills.builtin.topics import TEACHING, topics_of
from drillbook.maths.syntax.macros import Macros
from drillbook.notes.analysis.note_analysis import NoteAnalysis
from drillbook.notes.vault.note import parse_note
from tests.support.rules import assert_is_needed, name_of

RIDGE = r"$$w = (X^TX + \lambda I)^{-1} X^T y$$"
FIT = r"$$w = (X^TX)^{-1} X^T y$$"


def topics(name, text):
    found = topics_of(NoteAnalysis(parse_note(f"{name}.md", text), Macros(""), {}))
    return {topic.kind: topic for topic in found}


def taught(name, text):
    return {kind for kind, topic in topics(name, text).items() if topic.is_taught}


FIXTURES = {
    "formula_under_its_name": ("svd", "Week 4", "## Singulärwertzerlegung von Bildern\n\n$$A = U \\Sigma V^T$$"),
    "equations_under_its_own_title": ("qr", "Week 5", "## Gram-Schmidt\n\n$$u_1 = a_1$$\n\n$$u_2 = a_2 - c u_1$$"),
    "example_under_its_name": (
        "singularity",
        "Week 6",
        "> [!example] Why this price list is no invertible matrix\n> $$d = 1 \\cdot 4 - 2 \\cdot 2$$\n> So $d = 0$.",
    ),
    "formula_under_a_word_of_its_name": ("newton-step", "Week 7", "## Newton's idea\n\n$$x = x - f(x) / f'(x)$$"),
    "formula_in_a_note_that_dwells_on_it": (
        "top-eigenvector",
        "Week 8",
        "We look for an eigenvector.\n\n$$\\max_w w^T \\Sigma w$$\n\nThe best direction is the first eigenvector.",
    ),
}


@pytest.mark.parametrize("rule", TEACHING, ids=name_of)
def test_each_rule_is_needed(rule):
    kind, name, text = FIXTURES[name_of(rule)]
    assert_is_needed(TEACHING, rule, lambda: kind in taught(name, text), True)


@pytest.mark.parametrize(
    ("name", "text", "kind", "reason"),
    [
        ("Week 1", f"One could also take {RIDGE}", "ridge", "has no section on it"),
        ("Week 1", f"## Ridge regression\n\nLater.\n\n## Odds and ends\n\n{RIDGE}", "ridge", "has no section on it"),
        ("Ridge regression", "To be written.", "ridge", "no formula or worked example"),
        ("Page rank", "The link matrix has $r = M r$ and $s = 1$.", "rank", "no formula or worked example"),
        ("Least squares", f"{FIT}\n\nIn practice, use a QR decomposition.", "qr", "only mentions"),
        ("Homework 3", f"## Ridge regression\n\n{RIDGE}", "ridge", "homework or an exam"),
        ("Exams/June", f"## Ridge regression\n\n{RIDGE}", "ridge", "homework or an exam"),
    ],
)
def test_a_kind_that_is_only_touched_on_has_a_reason(name, text, kind, reason):
    assert reason in topics(name, text)[kind].doubt


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "Tracking",
            "> [!formula] Forecast covariance\n> $$P = A P A^T + Q$$\n\nThe covariance grows: $t = t + 1$.",
        ),
        ("Covariant functors", "$$F(g f) = F(g) F(f)$$ and $$F(1) = 1$$"),
        ("Rank", "A captain has $n = 100$ soldiers and a major $n = 400$."),
        ("Week 1", "We tried a QR decomposition, and then another QR decomposition. The loss is $L = 3$."),
    ],
)
def test_a_word_alone_brings_no_kind(name, text):
    assert topics(name, text) == {}


@pytest.mark.parametrize("name", ["The rank of a matrix", "3.2 Basis and rank", "1712-rank", "Ранг матрицы"])
def test_a_name_may_hold_a_number_another_subject_or_the_field(name):
    assert taught(name, "The matrix has $r = 2$, as $c = a + b$.") == {"rank"}
