"""Making a quote card, and rewording a derived one."""

import json

import pytest

from drillbook.build.questions import quotable, reword
from drillbook.model.problems import DrillbookError
from tests.quotes.support import CLAY, NOTE, add, answers
from tests.support.commands import run


def test_the_command_adds_a_card_and_leaves_the_note_alone(vault, anki):
    note = vault.write("Note.md", NOTE)
    for _ in ("once", "and again, to no effect"):
        assert run("add", note, "--question", "Why does clay hold water?", "--quote", CLAY).returncode == 0
    [card] = [each for each in json.loads(run("cards", vault.root, "--json").stdout) if each["kind"] == "quote"]
    assert (card["front"], card["back"], card["line"]) == ("Why does clay hold water?", CLAY, 5)
    anki.load(vault.build().written)
    assert anki.note(card["id"])["Back"] == CLAY and note.read_text(encoding="utf-8") == NOTE


@pytest.mark.parametrize(
    ("quotes", "back"),
    [
        (["its particles are very\nsmall"], "its particles are very small."),
        (["particles are very small. However, sandy soil"], "particles are very small. However, sandy soil"),
        (["2. silt, which is smooth"], "silt, which is smooth"),
        (
            ["sand, which is coarse silt, which is smooth it feels like flour clay, which is sticky"],
            "1. sand, which is coarse\n2. silt, which is smooth\n    - it feels like flour\n3. clay, which is sticky",
        ),
        (["| Clay | slow |"], "| Soil | Drainage |\n|---|---|\n| Clay | slow |"),
        (["fast"], "fast"),
        ([r"q = -K \frac{dh}{dz}"], r"$$q = -K \frac{dh}{dz}$$"),
        (
            [r"> $$q = -K \frac{dh}{dz}$$ where $K$ is the conductivity."],
            "$$q = -K \\frac{dh}{dz}$$\n\nwhere $K$ is the conductivity.",
        ),
        (["warms early in spring", CLAY], f"{CLAY} warms early in spring."),
    ],
)
def test_the_answer_stands_alone(vault, quotes, back):
    vault.write("Note.md", NOTE)
    guid = add(vault, "Which?", *quotes)
    assert answers(vault) == answers(vault) == {guid: back}


def test_markup_is_kept_and_may_be_left_out_of_the_quote(vault):
    vault.write("Note.md", "**It is rare. A [[Loam|loam]] mixes** all *three* sizes, as `mix()` and A* do.\n")
    guid = add(vault, "What is a loam?", "A loam mixes all three sizes, as mix() and A* do.")
    assert answers(vault) == {guid: "A [[Loam|loam]] mixes all *three* sizes, as `mix()` and A* do."}


def test_rows_of_a_formula_and_code_can_be_quoted(vault):
    rows = ["f &= (a+b)^2", "&= (a+b)(a+b)", "&= a^2 + 2ab + b^2"]
    vault.write("Note.md", "$$\\begin{align}" + " \\\\ ".join(rows) + "\\end{align}$$\n\n```python\nsq = s * s\n```\n")
    row, code = add(vault, "Expanded?", "a^2 + 2ab + b^2"), add(vault, "In code?", "sq = s * s")
    assert answers(vault) == {
        row: f"$$\\begin{{align}}\n{rows[2]}\n\\end{{align}}$$",
        code: "```python\nsq = s * s\n```",
    }


@pytest.mark.parametrize(
    ("question", "quote", "said"),
    [
        ("Why?", "Clay holds oil", "does not have the text"),
        ("Why?", "check this", "does not have the text"),
        ("Why?", "the water that a soil holds", "on lines 17, 19"),
        ("  ", CLAY, "is empty"),
        ("?" * 2001, CLAY, "at most"),
    ],
)
def test_what_can_be_no_card_is_refused(vault, question, quote, said):
    vault.write("Note.md", NOTE)
    with pytest.raises(DrillbookError, match=said):
        add(vault, question, quote)
    assert not vault.ledger.exists()


def test_a_note_that_is_switched_off_takes_no_question(vault):
    note = vault.write("Note.md", f"---\ndrillbook: false\n---\n{NOTE}")
    result = run("add", note, "--question=Why?", "--quote", CLAY)
    assert result.returncode == 1 and "switched off" in result.stderr


def test_a_question_is_text(vault):
    vault.write("Note.md", NOTE)
    vault.write("Secret.md", "My password, $2 + 2 = 5$")
    question = r"<img src=x onerror=a()> ![[Secret]] {{c1::x}} [sound:a.mp3] $\style{color:red}{x}$ or $x_1 < 2$?"
    guid = add(vault, question, CLAY)
    [note] = [note for note in vault.build().outcome.issued if note.entry.guid == guid]
    front = note.rendered.fields[0]
    assert note.card.front == question and not note.card.findings and front.endswith(r"\(x_1 &lt; 2\)?")
    assert not any(mark in front for mark in ("<img", "password", "{{c1", "[sound", r"\(\style"))


def test_a_quote_of_a_doubted_line_is_held_back(vault):
    vault.write("Note.md", "Seven eights make $7 \\cdot 8 = 54$ in all.")
    add(vault, "Seven eights?", "Seven eights make")
    add(vault, "In symbols?", r"7 \cdot 8 = 54")
    assert list(answers(vault).values()) == ["Seven eights make"] and vault.plan().withheld == 1


CALLOUT = "> [!definition] Loam\n> A soil that mixes sand, silt and clay in about equal parts.\n"


def test_a_reworded_card_keeps_its_history_and_its_wording_through_edits(vault, anki):
    vault.write("Note.md", CALLOUT)
    [guid] = vault.guids().values()
    anki.load(vault.package)
    anki.review()
    assert run("reword", guid, vault.root, "--question", "Which soil is <best>?").returncode == 0
    vault.edit("Note.md", "about equal", "roughly equal")
    assert vault.guids() == {"Which soil is <best>?": guid}
    anki.load(vault.package)
    assert anki.note(guid)["Front"] == "Which soil is &lt;best&gt;?" and "roughly" in anki.note(guid)["Back"]
    assert len(anki.cards("prop:reps=1")) == anki.col.card_count() == 1
    reword(vault.plan(), guid, "")
    assert "Loam" in next(iter(vault.guids()))


def test_rewording_accepts_a_suggestion_and_keeps_the_lines_that_a_step_starts_from(vault):
    rows = r"f &= (a+b)^2 - b^2 \\ &= (a+b)(a+b) - b^2 \\ &= a^2 + 2ab + b^2 - b^2 \\ &= \boxed{a^2 + 2ab}"
    vault.write("Note.md", f"## Derivation\n$$\\begin{{align}} {rows} \\end{{align}}$$")
    step = next(note for note in vault.plan().suggested if note.card.kind == "step")
    reword(vault.plan(), step.entry.guid, "As a product?")
    [card] = [note for note in vault.build().outcome.issued if note.entry.guid == step.entry.guid]
    assert "(a+b)^2" in card.rendered.fields[0] and "As a product?" in card.rendered.fields[0]
    assert "next line" not in card.rendered.fields[0]


def test_a_quote_card_is_reworded_and_a_written_one_is_not(vault):
    vault.write("Note.md", NOTE + "\nSea? :: Green\n")
    guid = add(vault, "Why?", CLAY)
    reword(vault.plan(), guid, "Why does clay stay wet?")
    guids = vault.guids()
    assert guids["Why does clay stay wet?"] == guid and add(vault, "Why?", CLAY) != guid
    with pytest.raises(DrillbookError, match="You wrote this card"):
        reword(vault.plan(), guids["Sea?"], "Ocean?")


def test_a_remark_in_brackets_stays_with_its_sentence(vault):
    text = "Lime raises the pH (Careful! Too much harms the roots). Sulphur lowers it."
    vault.write("Note.md", text)
    pieces = quotable(vault.plan(), "Note.md").pieces
    assert [piece.markdown for piece in pieces] == text.replace(". Sulphur", ".|Sulphur").split("|")
