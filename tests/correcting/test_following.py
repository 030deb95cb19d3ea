"""A correction follows its formula, lapses when the note is mended, and is the learner's data like any choice."""

import shutil
import zipfile

import pytest

from drillbook.build import correcting
from drillbook.model.placed_correction import CORRECTED
from tests.correcting.support import PRODUCT, SQUARE, backs, correct_to, finding, findings, take
from tests.support.commands import run
from tests.support.vault import TestVault

RIGHT = [r"$7 \cdot 8 = 56$"]


@pytest.fixture
def corrected(vault):
    vault.write("Note.md", SQUARE)
    take(vault, "54")
    take(vault)
    vault.build()
    return vault


def places(vault):
    return [(each.source, each.line) for each in vault.build().decided_lines]


def test_it_holds_through_edits_around_it_and_in_other_rows(corrected):
    corrected.edit("Note.md", "We expand", "New words.\n\nWe multiply out")
    corrected.edit("Note.md", "(a+b)(a+b)", "(b+a)(a+b)")
    corrected.edit("Note.md", r"7 \cdot 8 = 54", r"7\cdot 8=54")
    assert not findings(corrected) and places(corrected) == [("Note.md", 11), ("Note.md", 17)]


def test_it_follows_a_rename_and_a_move(corrected):
    (corrected.root / "Note.md").unlink()
    corrected.write("Algebra/Squares.md", SQUARE)
    assert places(corrected) == [("Algebra/Squares.md", 9), ("Algebra/Squares.md", 15)]
    first, second = SQUARE.split("That is all")
    corrected.write("Algebra/Squares.md", first)
    corrected.write("Tables.md", "That is all" + second)
    assert places(corrected) == [("Algebra/Squares.md", 9), ("Tables.md", 3)] and backs(corrected) == RIGHT


@pytest.mark.parametrize("mended", [r"7 \cdot 8 = 56", r"6 \cdot 9 = 54", r"7 \cdot 8 = 54 + 2"])
def test_it_lapses_however_the_note_is_mended(corrected, mended):
    corrected.edit("Note.md", r"7 \cdot 8 = 54", mended)
    [card] = [note for note in corrected.build().outcome.issued if note.card.kind == "basic"]
    assert card.card.back == f"${mended}$" and CORRECTED not in "".join(card.rendered.fields)
    assert places(corrected) == [("Note.md", 9)]


def test_it_is_not_put_on_other_numbers(corrected):
    corrected.edit("Note.md", r"7 \cdot 8", r"7 \cdot 7")
    assert backs(corrected) == [r"$7 \cdot 7 = 54$"] and finding(corrected).correction == r"7 \cdot 7 = 49"


def test_the_same_slip_in_another_place_is_never_corrected_unasked(vault):
    text = (
        f"The first table.\n\n{PRODUCT}\nSomething else entirely.\n\n{PRODUCT.replace('What is', 'Give')}\nThe end.\n"
    )
    vault.write("Note.md", text)
    vault.write("Other.md", "An unrelated page says $7 \\cdot 8 = 54$ and nothing more.")
    first, second, other = findings(vault)
    correcting.take_corrections(vault.plan(), [first.id])
    assert [each.id for each in findings(vault)] == [second.id, other.id]
    vault.write("Note.md", text.replace("54", "56", 1))
    assert [each.line for each in findings(vault)] == [second.line, other.line]
    vault.write("Note.md", "Sky? :: Blue")
    assert [each.id for each in findings(vault)] == [other.id]


def test_one_whose_formula_has_gone_is_listed_and_holds_again(corrected, tmp_path):
    corrected.write("Note.md", "Sky? :: Blue")
    said = run("build", corrected.root, "-o", tmp_path / "deck.apkg").stdout
    assert "no longer in your notes" in said and "corrected Note.md: 54" in said and "correct --undo" in said
    corrected.write("Note.md", SQUARE)
    assert backs(corrected) == RIGHT


def test_a_card_keeps_its_reviews_however_much_a_correction_changes(vault, anki):
    vault.write("Note.md", "$7 \\cdot 8 = 54$ holds in which ring :: The integers\n")
    vault.build()
    anki.load(vault.package)
    anki.review()
    name = finding(vault).id
    for change in (
        lambda: correct_to(vault, r"\sin^2 x + \cos^2 x = 1"),
        lambda: correcting.undo_corrections(vault.plan(), [name]),
    ):
        change()
        changes = vault.build().outcome.changes
        assert (len(changes.changed), changes.new, changes.retired) == (1, [], [])
        anki.load(vault.package)
        assert len(anki.cards("prop:reps=1")) == anki.col.card_count() == 1


def test_corrections_from_two_computers_merge_and_an_undo_wins(vault, tmp_path):
    vault.write("Note.md", SQUARE)
    vault.build()
    other = TestVault(shutil.copytree(vault.root, tmp_path / "there" / vault.root.name))
    product = take(vault, "54")
    take(other, "2ab")
    shutil.copy(other.ledger, vault.root / "drillbook (conflicted copy).ledger")
    assert not findings(vault)
    vault.build()
    shutil.copy(vault.ledger, vault.root / "drillbook (conflicted copy).ledger")
    correcting.undo_corrections(vault.plan(), [product])
    assert finding(vault).id == product


def test_a_ledger_that_git_has_set_back_loses_none(vault):
    vault.write("Note.md", PRODUCT)
    vault.build()
    earlier = vault.ledger.read_bytes()
    take(vault)
    vault.ledger.write_bytes(earlier)
    assert backs(vault) == RIGHT


def test_a_lost_ledger_gets_them_back_from_anki(vault, anki, tmp_path):
    vault.write("Note.md", PRODUCT + "\nNine squared? :: $9 \\cdot 9 = 80$\n")
    take(vault, "54")
    correcting.keep_lines(vault.plan(), [finding(vault).id])
    vault.build()
    anki.load(vault.package)
    anki.export(export := tmp_path / "export.apkg")
    vault.ledger.unlink()
    elsewhere = TestVault(shutil.copytree(vault.root, tmp_path / "there" / vault.root.name))
    assert run("recover", export, elsewhere.root).returncode == 0
    assert not findings(elsewhere) and backs(elsewhere) == [*RIGHT, r"$9 \cdot 9 = 80$"]


def test_a_package_holds_no_correction_of_a_line_that_is_on_no_card(vault, tmp_path):
    from drillbook.deck.apkg.reader import read_ledger

    vault.write("Note.md", "Sky? :: Blue\n\nMy pay is $1200 + 345 = 1555$ this month.\n")
    correct_to(vault, r"1545 \text{ secret}")
    vault.build()
    assert read_ledger(vault.package, "", "").corrections == {}
    with zipfile.ZipFile(vault.package) as package:
        assert not any(b"secret" in package.read(name) for name in package.namelist())


WORKING = (
    "## Example\n\nThe area is $a = 6 \\times 9 = 56$.\n\nTwice that is $2a = 2 \\times 56 = 112$.\n\nSky? :: Blue\n"
)
MATRIX = "Let $A = \\begin{pmatrix}1&2\\\\3&4\\end{pmatrix}$.\n\nThen $\\det A = 2$.\n\nSky? :: Blue\n"
TWINS = ["Seven eights? :: $6 \\times 9 = 56$\n\n", "Six nines? :: $6 \\times 9 = 56$\n\n"]


@pytest.mark.parametrize(("edit", "lines"), [(("6 \\times 9", "7 \\times 8"), []), (("9 = 56", "9 = 54"), [5])])
def test_a_line_that_was_worked_again_holds_while_its_number_stands_above(vault, edit, lines):
    vault.write("Note.md", WORKING)
    take(vault), take(vault)
    assert len(places(vault)) == 2
    vault.edit("Note.md", *edit)
    assert [line for _, line in places(vault)] == lines


@pytest.mark.parametrize("decide", [lambda vault: correct_to(vault, "-2"), lambda vault: keep(vault)])
def test_a_verdict_on_a_result_lapses_with_the_numbers_that_it_rests_on(vault, decide):
    vault.write("Note.md", MATRIX)
    decide(vault)
    vault.edit("Note.md", "Then", "And so")
    assert len(places(vault)) == 1 and not findings(vault)
    vault.edit("Note.md", "1&2", "10&2")
    assert not places(vault) and finding(vault).written == r"\det A = 2"


def keep(vault):
    correcting.keep_lines(vault.plan(), [finding(vault).id])


@pytest.mark.parametrize("order", [[1], [1, 0]])
def test_twins_keep_their_own_corrections(vault, order):
    vault.write("Note.md", "".join(TWINS))
    first, second = findings(vault)
    correcting.take_corrections(vault.plan(), [second.id])
    correcting.correct_to(vault.plan(), first.id, r"7 \times 8 = 56")
    vault.build()
    vault.write("Note.md", "".join(TWINS[at] for at in order))
    assert backs(vault) == [[r"$7 \times 8 = 56$", r"$6 \times 9 = 54$"][at] for at in order]


def test_a_new_twin_does_not_take_the_place_of_a_correction(vault):
    vault.write("Note.md", TWINS[1])
    take(vault)
    vault.build()
    vault.write("Note.md", "".join(TWINS))
    correct_to(vault, r"7 \times 8 = 56")
    assert backs(vault) == [r"$7 \times 8 = 56$", r"$6 \times 9 = 54$"]


def test_a_typed_line_may_begin_with_its_relation(vault):
    vault.write("Note.md", PRODUCT)
    correct_to(vault, "= 56")
    assert backs(vault) == RIGHT
