"""A drill that the deck holds stays there, unless we find that we cannot read its formula."""

import pytest

from drillbook.build.deciding import decide
from drillbook.model.schema import Verdict
from tests.drills.found import note
from tests.drills.test_from_examples import Z_SCORE
from tests.drills.test_from_formulas import F_SCORE, WORKED_F_SCORE
from tests.drills.test_placement import RIDGE


def held(plan):
    return {each.entry.guid for each in plan.outcome.issued if each.entry.kind == "drill"}


def accept_all(vault, drills):
    plan = vault.plan(drills=drills)
    decide(plan, {each.entry.guid: Verdict.ACCEPTED for each in plan.suggested})
    return held(vault.build(drills=drills))


def move(vault, name):
    vault.write(name, (vault.root / "Note.md").read_text(encoding="utf-8"))
    (vault.root / "Note.md").unlink()


CHANGES = {
    "into a folder of exams": lambda vault: move(vault, "Exam/Note.md"),
    "into a folder of homework": lambda vault: move(vault, "Homework 3/Note.md"),
    "under a heading of examples": lambda vault: vault.edit("Note.md", "Intro.", "# Examples"),
    "under a heading of mistakes": lambda vault: vault.edit("Note.md", "Intro.", "# Common mistakes"),
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
@pytest.mark.parametrize(
    "text",
    [WORKED_F_SCORE, note("Kinetic energy", r"E = \frac{1}{2} m v^2"), Z_SCORE, f"## Ridge regression\n\n{RIDGE}"],
    ids=["worked", "accepted", "example", "built-in"],
)
def test_no_folder_or_heading_retires_it(vault, text, change):
    vault.write("Note.md", f"Intro.\n\n{text}\n\nq :: a\n")
    before = accept_all(vault, "auto")
    change(vault)
    assert before and held(vault.build(drills=None)) == before


def test_it_stays_when_its_example_is_deleted(vault):
    vault.write("Note.md", WORKED_F_SCORE)
    before = held(vault.build(drills="formula"))
    vault.write("Note.md", F_SCORE)
    assert len(before) == 1 and held(vault.build(drills=None)) == before


def test_a_built_in_kind_does_not_replace_it_after_a_move(vault):
    vault.write("Note.md", "> [!formula] Least squares\n> $$\n> \\theta =\n> (X^TX)^{-1}  X^Ty\n> $$\n")
    before = accept_all(vault, "formula")
    move(vault, "Regression/Note.md")
    assert len(before) == 1 and before < held(vault.build(drills="auto"))


def test_a_suggested_drill_of_its_formula_leaves_a_built_in_kind_in_the_deck(vault):
    plan = vault.plan(note("The normal equation", r"\theta = (X^TX)^{-1}X^Ty"), drills="auto")
    assert "drill:normal-equation/1" in {each.entry.key for each in plan.outcome.issued}


def test_it_leaves_with_its_reason_when_the_note_shows_that_we_misread_it(vault):
    vault.write("Note.md", note("Quotient of two things", "Q = W/U"))
    [guid] = accept_all(vault, "formula")
    vault.write("Note.md", note("Quotient of two things", "Q = W/U", "Here $W$ is a group."))
    plan = vault.build(drills=None)
    assert [entry.guid for entry in plan.outcome.changes.retired] == [guid]
    assert any(each.text == "Q = W/U" and "a set or a group" in each.reason for each in plan.skipped)
