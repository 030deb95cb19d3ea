"""The three things that a learner can say of a finding, and what becomes of the cards."""

import json

import pytest

from drillbook.build import correcting
from drillbook.model.placed_correction import CORRECTED
from drillbook.model.problems import DrillbookError
from tests.correcting.support import PRODUCT, SQUARE, backs, correct_to, finding, findings, take
from tests.support.commands import run


def mended(vault, name="Note.md"):
    result = run("mended", vault.root / name)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_the_commands_correct_the_cards_and_leave_the_note_alone(vault):
    note = vault.write("Note.md", SQUARE)
    found = json.loads(run("check", vault.root, "--json").stdout)
    assert [each["correction"] for each in found] == ["a^2 + 2ab + b^2 - b^2 = a^2 + 2ab", r"7 \cdot 8 = 56"]
    assert all(f"drillbook correct {each['id']} PATH" in run("check", vault.root).stdout for each in found)
    assert backs(vault) == [r"$7 \cdot 8 = 54$"] and not vault.ledger.exists()

    assert "Corrected 2 lines" in run("correct", *(each["id"] for each in found), vault.root).stdout
    assert run("check", vault.root, "--strict").returncode == 0
    [card] = [each for each in json.loads(run("cards", vault.root, "--json").stdout) if each["kind"] == "basic"]
    assert (card["back"], "drillbook::corrected" in card["tags"]) == (r"$7 \cdot 8 = 56$", True)
    assert note.read_text(encoding="utf-8") == SQUARE
    assert mended(vault) == SQUARE.replace("- 2ab", "+ 2ab").replace("54", "56")

    decided = json.loads(run("check", vault.root, "--decided", "--json").stdout)
    assert [(each["line"], each["written"], each["correction"]) for each in decided][1] == (15, "54", "56")
    assert run("correct", "--undo", found[1]["id"], vault.root).returncode == 0
    assert finding(vault).id == found[1]["id"] and backs(vault) == [r"$7 \cdot 8 = 54$"]


def test_a_withheld_card_comes_back_and_says_that_it_differs(vault):
    vault.write(
        "Note.md", "> [!formula] Square of a sum\n> $$(a+b)^2 = (a+b)(a+b) = a^2 - 2ab + b^2$$\n\nSky? :: Blue\n"
    )
    assert vault.plan().withheld == 1 and not vault.cards(kind="callout")
    take(vault)
    [shown] = ["".join(fields) for fields in vault.html() if "Square" in fields[0]]
    assert "+ 2ab" in shown and "- 2ab" not in shown and shown.count(CORRECTED) == 1
    assert [CORRECTED in "".join(fields) for fields in vault.html()].count(True) == 1


def test_a_line_that_is_right_is_no_longer_doubted_until_it_changes(vault):
    vault.write("Note.md", PRODUCT)
    correcting.keep_lines(vault.plan(), [finding(vault).id])
    assert not findings(vault) and backs(vault) == [r"$7 \cdot 8 = 54$"]
    assert not any(card.findings or "drillbook::corrected" in card.tags for card in vault.cards())
    vault.edit("Note.md", "7", "9")
    assert finding(vault).written == r"9 \cdot 8 = 54"


CHAIN = r"Total? :: $T = 3 \cdot 4 + 1 = 12 + 1 = 14$"


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("13", r"T = 3 \cdot 4 + 1 = 12 + 1 = 13"),
        ("$$12 + 1 = 13$$", r"T = 3 \cdot 4 + 1 = 12 + 1 = 13"),
        (r"12 + 1 \le 14", r"T = 3 \cdot 4 + 1 = 12 + 1 \le 14"),
        ("T = 13", "T = 13"),
        (r"3 \cdot 4 + 1 = 13", r"T = 3 \cdot 4 + 1 = 13"),
        (r"T = 3 \cdot 4 + 2 = 12 + 2 = 14", r"T = 3 \cdot 4 + 2 = 12 + 2 = 14"),
    ],
)
def test_ones_own_correction_may_be_a_side_the_equation_or_the_formula(vault, typed, expected):
    vault.write("Note.md", CHAIN)
    assert correct_to(vault, typed).doubts == []
    assert backs(vault) == [f"${expected}$"]


def test_a_correction_is_checked_and_can_be_corrected_again(vault):
    vault.write("Note.md", PRODUCT)
    [doubt] = correct_to(vault, "58").doubts
    assert "is 56, not 58" in doubt.message and vault.cards()[0].findings
    name = take(vault)
    assert backs(vault) == [r"$7 \cdot 8 = 56$"] and len(vault.plan().decided_lines) == 1
    correcting.correct_to(vault.plan(), name, "50 + 6")
    assert backs(vault) == [r"$7 \cdot 8 = 50 + 6$"]


@pytest.mark.parametrize("typed", ["", "56$ :: <b>x</b> $1", "54", "5" * 10_001])
def test_what_cannot_be_a_correction_changes_nothing(vault, typed):
    vault.write("Note.md", PRODUCT)
    with pytest.raises(DrillbookError):
        correct_to(vault, typed)
    assert not vault.ledger.exists()


def test_an_unknown_id_or_a_finding_with_no_correction_saves_none_of_the_others(vault):
    vault.write("Note.md", PRODUCT + "\nHalf? :: $\\frac{1}{2$\n\n![[gone.png]]\n")
    brace, product, embed = (next(p.id for p in vault.plan().problems if p.code == code) for code in CODES)
    for other, said in ((brace, "--to"), ("abc", "No finding has the id"), (embed, "only the note")):
        result = run("correct", product, other, vault.root)
        assert result.returncode == 1 and said in result.stderr and not vault.ledger.exists()


CODES = ("brace", "arithmetic", "missing-media")


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        (r"v = \begin{pmatrix} 1 \ 2 \end{pmatrix}", r"v = \begin{pmatrix} 1 \\ 2 \end{pmatrix}"),
        (r"\bm{v} = \bm{w}", r"\boldsymbol{v} = \boldsymbol{w}"),
        (r"a &= b \\ &= c", r"\begin{aligned} a &= b \\ &= c \end{aligned}"),
        (r"\begin{aligned} a &= b \\ &= c", r"\begin{aligned} a &= b \\ &= c \end{aligned}"),
        (r"\begin{aligned} a &= b \ &= c \end{aligned}", r"\begin{aligned} a &= b \\ &= c \end{aligned}"),
    ],
)
def test_broken_tex_with_one_evident_mend_has_a_correction(vault, broken, whole):
    vault.write("Note.md", f"Which? :: $${broken}$$")
    take(vault)
    assert backs(vault) == [f"$${whole}$$"] and not findings(vault)


def test_other_broken_tex_takes_ones_own(vault):
    vault.write("Note.md", r"Half? :: $h = \frac{1}{2$")
    assert finding(vault).correction == ""
    correct_to(vault, r"h = \frac{1}{2}")
    assert backs(vault) == [r"$h = \frac{1}{2}$"] and not findings(vault)


def test_rows_quote_marks_and_comments_stay_where_they_are(vault):
    formula = (
        "> $$\\begin{aligned}\n> (a+b)^2 = (a+b)(a+b) &= a^2 % first\n> - 2ab \\\\ &\\quad + b^2\n> \\end{aligned}$$\n"
    )
    text = f"---\ntags: [x]\n---\n> [!note] Square %% mine %%\n{formula}\nAfter? :: Yes\n"
    vault.write("Note.md", text)
    take(vault)
    assert mended(vault).split() == text.replace("- 2ab", "+ 2ab").split()
    assert [card.line for card in vault.cards(kind="basic")] == [10]


def test_a_formula_with_macros_is_corrected(vault):
    vault.write("preamble.sty", r"\newcommand{\sq}[1]{#1^2}")
    vault.write("Note.md", r"Expand? :: $\sq{(a+b)} = (a+b)(a+b) = \sq{a} - 2ab + \sq{b}$")
    take(vault)
    assert backs(vault) == [r"$\sq{(a+b)} = (a+b)(a+b) = a^2 + 2ab + b^2$"] and not findings(vault)


def test_the_working_that_goes_on_with_a_corrected_number_is_doubted_and_worked_again(vault):
    steps = "> $$A = 7 \\cdot 8 = 54$$\n> $$V = 54 \\cdot 2 = 108$$\n> $$m = 108 + 1 = 109$$\n"
    vault.write("Note.md", f"> [!example] A box\n{steps}\n## Elsewhere\n\n$$n = 54 + 1 = 55$$\n")
    for said in ("is 56, not 54", "goes on with 54", "goes on with 108"):
        assert said in finding(vault).message
        take(vault)
    assert not findings(vault) and "112 + 1 = 113" in mended(vault) and "54 + 1 = 55" in mended(vault)


def test_a_copy_of_a_slip_stays_doubted_when_the_line_that_gave_it_away_is_corrected(vault):
    vault.write("Note.md", "$$J = (Aw)^T(Aw) + b^Tb$$\n\nSo:\n\n$$J = w^T A w + b^Tb$$\n\n## Next\n\n$$q = w^T A w$$")
    copy = findings(vault)[1]
    take(vault, "J")
    assert [each.id for each in findings(vault)] == [copy.id]
    take(vault)
    assert mended(vault).count("w^T A^T A w") == 2


def test_a_card_that_embeds_the_note_follows_its_correction(vault):
    vault.write("Sum.md", "$$7 \\cdot 8 = 54$$\n")
    vault.write("Note.md", "Show the sum :: ![[Sum]]\n")
    vault.build()
    take(vault)
    [note] = vault.build().outcome.issued
    assert "= 56" in note.rendered.fields[1] and CORRECTED in note.rendered.fields[1] and not note.card.findings


def test_drills_and_exams_use_the_corrected_line_and_say_so(vault, tmp_path):
    formula = r"> $$A = (a+b)(a+b) = a^2 - 2ab + b^2$$"
    vault.write("Note.md", f"> [!formula] Area of a square\n{formula}\n> where $a$ and $b$ are lengths.\n")
    assert not [note for note in vault.plan(drills=None).suggested if note.card.kind == "drill"]
    take(vault)
    plan = vault.plan(drills=None)
    [drill] = [note for note in (*plan.suggested, *plan.outcome.issued) if note.card.kind == "drill"]
    assert run("accept", drill.entry.guid, vault.root).returncode == 0
    [sent] = [note for note in vault.build(drills="auto").outcome.issued if note.card.kind == "drill"]
    assert CORRECTED in sent.rendered.fields[-1]
    assert json.loads(run("drill", vault.root, "--json").stdout)[0]["corrected"]
    assert run("exam", vault.root, "-o", tmp_path / "exam.html", "--count=1").returncode == 0
    assert CORRECTED in (tmp_path / "exam-solutions.html").read_text(encoding="utf-8")


def test_mended_restores_line_breaks_and_loses_no_comment(vault):
    flat = (
        "# Sums ## Products We multiply two numbers, as in the table that we learnt at school. %% ask Ann %% "
        "$$7 \\cdot 8 = 54$$ ## Squares > [!definition] Square > A number times itself. ## Cubes - one - two "
        "### More **Why cubes?** They measure volumes, which we need for every box that we want to fill with sand."
    )
    vault.write("Note.md", flat)
    assert "flattened" in vault.codes()
    take(vault)
    text = mended(vault)
    assert "\n## Squares\n" in text and "%% ask Ann %%" in text and "$$7 \\cdot 8 = 56$$" in text
    vault.write("Note.md", text)
    assert vault.codes() == []
