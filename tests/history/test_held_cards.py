"""A card that the deck holds leaves only with its text, by the learner's wish, or if it cannot be shown."""

import json

import pytest

from drillbook.history.keeping import KEPT
from tests.support.commands import run

DERIVATION = r"""## A shortcut for the variance

$$\begin{align}
\operatorname{Var} X &= E[(X - \mu)^2] \tag{1} \\
&= E[X^2] - 2\mu E[X] + \mu^2 \tag{2} \\
&= E[X^2] - \mu^2 \tag{3}
\end{align}$$

(2) Multiply out, and use linearity.

(3) The mean of $X$ is $\mu$.

## Derivation of the minimum

### Step 1: Expand the square
$$f(x) = x^2 - 2ax + a^2 + b$$

### Step 2: Take the derivative
$$f'(x) = 2x - 2a$$
"""
BACKLASH = "> [!definition] Backlash\n> The play that is left between the teeth of two meshing gears.\n"


def deck(plan):
    return {note.entry.guid: note.card for note in plan.outcome.issued}


def under_a_heading(vault):
    vault.write("Note.md", "# Examples\n\n" + DERIVATION)


def into_a_folder(vault):
    (vault.root / "Note.md").unlink()
    vault.write("Exam/Note.md", DERIVATION)


def into_a_renamed_note(vault):
    (vault.root / "Note.md").unlink()
    vault.write("Homework 3.md", "# Examples\n\n" + DERIVATION)


def into_another_note(vault):
    vault.write("Note.md", "Nothing is left here.")
    vault.write("Worked.md", "# Examples\n\n" + DERIVATION)


@pytest.mark.parametrize("change", [under_a_heading, into_a_folder, into_a_renamed_note, into_another_note])
def test_no_heading_or_folder_retires_a_held_step(addon, change):
    addon.vault.write("Note.md", DERIVATION)
    before = deck(addon.vault.build())
    assert sum(card.kind == "step" for card in before.values()) == 4
    addon.update(build=False)
    addon.anki.review()
    change(addon.vault)
    for _ in range(2):
        plan = addon.vault.build()
        assert {guid: " ".join(card.back.split()) for guid, card in deck(plan).items()} == {
            guid: " ".join(card.back.split()) for guid, card in before.items()
        }
        addon.update(build=False)
        assert not addon.anki.cards("is:suspended") and not addon.anki.cards("is:new")
    assert plan.outcome.changes.changed == []


def test_a_kept_card_has_its_hint_in_anki_follows_an_edit_and_leaves_with_its_text(addon):
    vault = addon.vault
    vault.write("Note.md", DERIVATION)
    addon.update()
    under_a_heading(vault)
    addon.update()
    assert "Multiply out" in addon.card("linearity tag:drillbook::step").question()
    vault.edit("Note.md", "f'(x) = 2x - 2a", "f'(x) = 2x - 2a, \\text{ a line}")
    vault.write("Other.md", BACKLASH)
    vault.build()
    vault.edit("Note.md", r"&= E[X^2] - 2\mu E[X] + \mu^2 \tag{2}", r"&= E[X^2] - 2\mu E(X) + \mu^2 \tag{2}")
    assert any(r"2\mu E(X)" in card.back and card.doubt == KEPT for card in deck(vault.build()).values())
    vault.write("Note.md", "# Examples\n\nNone yet.")
    assert [card.question for card in deck(vault.build()).values()] == ["Backlash"]


def test_a_definition_stays_when_its_callout_becomes_a_quotation_and_can_be_rejected(vault):
    vault.write("Other.md", "One? :: 1")
    before = vault.guids(BACKLASH)
    guid = next(guid for front, guid in before.items() if "Backlash" in front)
    assert guid in vault.guids(BACKLASH.replace("definition", "quote")).values()
    assert run("reject", guid, vault.root).returncode == 0
    assert guid not in vault.guids().values()


def test_a_new_card_does_not_ask_again_for_the_answer_of_a_held_one(vault):
    formula = "$$R = \\frac{\\rho l}{A}$$"
    vault.write("Note.md", f"## Resistance of a wire\n{formula}\n")
    before = list(deck(vault.build()))
    vault.write("Note.md", f"## Resistance of a wire\n> [!formula] Pouillet's law\n> {formula}\n")
    assert list(deck(vault.build())) == before


LEAVING = [
    ("Note.md", "Two? :: 2", "its text is no longer in the note"),
    ("Note.md", f"%%\n{BACKLASH}%%\n\nTwo? :: 2", "its text is no longer in the note"),
    ("Note.md", f"%% drillbook: skip %%\n{BACKLASH}", "a comment says to skip it"),
    ("Note.md", f"---\ndrillbook: false\n---\n{BACKLASH}", "the note is switched off"),
    ("Note.md", None, "its note is gone"),
    ("drillbook.toml", 'exclude = ["Note"]', "a setting excludes its note"),
    ("drillbook.toml", 'kinds = ["basic"]', "the setting kinds leaves out callout"),
    ("drillbook.toml", '[callouts]\ndefinition = "none"', "is not mapped to a kind of card"),
]


@pytest.mark.parametrize(("name", "text", "reason"), LEAVING)
def test_a_card_that_leaves_is_named_with_the_reason(vault, tmp_path, name, text, reason):
    vault.write("Other.md", "One? :: 1")
    vault.guids(BACKLASH)
    (vault.root / name).unlink() if text is None else vault.write(name, text)
    [line] = [line for line in run("build", vault.root, "-o", vault.package).stdout.split("\n") if "retired N" in line]
    assert "Note.md: Backlash" in line and reason in line
    run("build", vault.root, "-o", vault.package, "--report", tmp_path / "report.json")
    [retired] = json.loads((tmp_path / "report.json").read_bytes())["retired"]
    assert retired["front"] == "Backlash" and reason in retired["reason"]
    assert reason in run("leftovers", vault.root).stdout


def test_each_of_many_cards_that_leave_is_named(vault):
    vault.guids("\n".join(f"Question {number}? :: {number}" for number in range(30)))
    vault.write("Note.md", "Question 0? :: 0")
    said = run("build", vault.root, "-o", vault.package).stdout
    assert all(f"retired Note.md: Question {number}? (" in said for number in range(1, 30))


OHM = """## Power in a resistor
$$P = I^2 R$$
where $I$ is the current and $R$ is the resistance.

With $I = 3$ and $R = 7$, we get $P = 3^2 \\cdot 7 = 63$.
"""


def drills(plan):
    return {guid: card for guid, card in deck(plan).items() if card.kind == "drill"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Exam/Note.md", OHM),
        ("Homework 2.md", OHM),
        ("Note.md", "# Examples\n\n" + OHM),
        ("Note.md", OHM.partition("With")[0]),
        ("Note.md", "# Examples\n\n" + OHM.replace("I^2 R$$", "R I^2$$")),
    ],
)
def test_no_folder_heading_or_lack_of_evidence_retires_a_held_drill(vault, name, text):
    vault.write("Note.md", OHM)
    [guid] = drills(vault.build(drills="formula"))
    (vault.root / "Note.md").unlink()
    vault.write(name, text)
    for _ in range(2):
        assert list(drills(vault.build(drills="formula"))) == [guid]


def test_a_held_drill_whose_formula_is_doubted_stays_and_says_so(vault):
    note = "## Square of a sum\n$$S = (a + b)^2 = a^2 + 2ab + b^2$$\n\nWith $a = 3$ and $b = 4$, $S = (3 + 4)^2 = 49$."
    vault.write("Note.md", note)
    [guid] = drills(vault.build(drills="formula"))
    vault.edit("Note.md", "2ab", "3ab")
    [drill] = [note for note in vault.build(drills="formula").outcome.issued if note.entry.kind == "drill"]
    assert drill.entry.guid == guid and "2ab" in drill.rendered.fields[-1].replace(" ", "")


def test_a_held_drill_whose_formula_cannot_be_read_as_numbers_is_retired_and_named(vault):
    vault.write("Note.md", OHM)
    [guid] = drills(vault.build(drills="formula"))
    vault.write("Note.md", OHM.partition("where")[0] + "where $I$ is an ideal and $R$ is a ring.")
    [retired] = vault.build(drills="formula").outcome.changes.retired
    assert retired.guid == guid and "no sound drill" in retired.why_out


def test_a_held_drill_with_no_evidence_is_listed_until_it_is_accepted(vault):
    vault.write("Note.md", OHM)
    [guid] = drills(vault.build(drills="formula"))
    vault.write("Note.md", OHM.partition("With")[0])
    assert f"{guid} Note.md: Power" in run("build", vault.root, "-o", vault.package).stdout
    assert run("accept", guid, vault.root).returncode == 0
    assert guid not in run("build", vault.root, "-o", vault.package).stdout


def test_a_formula_that_a_note_states_again_gives_no_second_card(vault):
    formula = "$$R = \\frac{\\rho l}{A}$$"
    vault.write("Note.md", f"## Resistance of a wire\n{formula}\n")
    before = list(deck(vault.build()))
    vault.write("Note.md", f"## Resistance of a wire\n{formula}\n\n> [!theorem] Pouillet's law\n> {formula}\n")
    assert list(deck(vault.build())) == before


QUOTED = BACKLASH.replace("definition", "quote")


def fronts_and_backs(vault, text):
    vault.write("Other.md", "One? :: 1")
    vault.write("Note.md", text)
    plan = vault.build()
    assert vault.build().outcome.changes.changed == []
    return [(card.question, card.back) for card in deck(plan).values() if card.back != "1"]


@pytest.mark.parametrize(
    ("question", "answer", "left"),
    [
        ("Is my test result positive?", "Yes", "Yesterday it rained."),
        ("How many chromosomes have we?", "48", "See page 1480."),
        ("How many chromosomes have we?", "48", "We have 46 chromosomes, and chimpanzees have 48."),
    ],
)
def test_a_deleted_card_is_not_kept_for_words_that_stand_by_chance(vault, question, answer, left):
    assert fronts_and_backs(vault, f"# Biology\n\n> [!question] {question}\n> {answer}\n\n{left}")
    assert fronts_and_backs(vault, f"# Biology\n\n{left}") == []


@pytest.mark.parametrize("leave", ["delete", "exclude"])
def test_a_card_does_not_live_on_in_another_note_that_mentions_it(vault, leave):
    mention = "The play that is left between the teeth of two meshing gears."
    vault.write("Diary/2026-01-02.md", f"Today we met Backlash at last. {mention} Then we had lunch.")
    vault.write("Terms.md", f"Backlash: see there. {mention}")
    vault.write("Other.md", "One? :: 1")
    vault.guids(f"# Gears\n\nTwo wheels meet.\n\n{BACKLASH}\nThat is why they rattle.")
    (vault.root / "Note.md").unlink() if leave == "delete" else vault.write("drillbook.toml", 'exclude = ["Note"]')
    assert list(vault.guids()) == ["One?"]


def test_a_kept_answer_is_the_notes_text_of_today_and_no_more(vault):
    fronts_and_backs(vault, BACKLASH.replace("gears.", "gears, so $b = 0$ at best."))
    edited = QUOTED.replace("gears.", "gear-wheels, so $b >= 0$ at best. My PIN is 4711.")
    answer = "The play that is left between the teeth of two meshing gear-wheels, so $b >= 0$ at best."
    assert fronts_and_backs(vault, edited) == [("Backlash", answer)]


def test_the_front_of_a_kept_step_follows_the_note(vault):
    fronts_and_backs(vault, DERIVATION)
    text = "# Examples\n\n" + DERIVATION.replace(r"\mu", "m").replace(r"\tag{1}", r"\tag{0}")
    cards = fronts_and_backs(vault, text)
    assert len(cards) == len(deck(vault.build())) - 1 >= 4 and not any(r"\mu" in front + back for front, back in cards)


@pytest.mark.parametrize("text", ["# Examples\n\n" + DERIVATION, QUOTED], ids=["formed", "quoted"])
def test_a_kept_card_returns_after_an_exclusion_and_after_a_rejection(vault, text):
    fronts_and_backs(vault, BACKLASH if text is QUOTED else DERIVATION)
    held = set(vault.guids(text).values()) | set(deck(vault.build()))
    vault.write("drillbook.toml", 'exclude = ["Note"]')
    assert len(deck(vault.build())) == 1
    vault.write("drillbook.toml", "")
    kept = [guid for guid, card in deck(vault.build()).items() if card.doubt == KEPT]
    assert kept and set(deck(vault.build())) == held
    assert run("reject", *kept, vault.root).returncode == 0
    plan = vault.build()
    assert {entry.why_out for entry in plan.outcome.changes.retired} == {"you rejected it"} and plan.unplaced == []
    assert run("forget", *kept, vault.root).returncode == 0
    assert run("split", kept[0], vault.root).returncode == 0
    now = set(deck(vault.build()))
    assert len(now) == len(held) and held - now == {kept[0]}


@pytest.mark.parametrize("rows", [0, 25])
def test_a_held_row_stays_in_a_table_of_any_size(vault, rows):
    table = "| Method | Penalty | Effect |\n|---|---|---|\n| Ridge | squared weights | shrinks them all |\n"
    vault.write("Other.md", "One? :: 1")
    plan = vault.plan(table + "| Lasso | absolute weights | sets some to zero |\n")
    [guid] = [n.entry.guid for n in plan.outcome.left_out if "Ridge" in n.card.front]
    assert run("accept", guid, vault.root).returncode == 0
    vault.build()
    vault.write("Note.md", table + "".join(f"| Method {'x' * n} | its penalty | its effect |\n" for n in range(rows)))
    assert guid in deck(vault.build())


def test_a_deleted_card_does_not_take_the_answer_of_its_near_twin(vault):
    rank = "> [!definition] Rank\n> The dimension of the column space of a matrix.\n\n"
    note = "# Rank and nullity\n\n{}Now for the other one. The dimension of the null space of a matrix."
    assert fronts_and_backs(vault, note.format(rank))
    assert fronts_and_backs(vault, note.format("")) == []


def test_a_card_whose_question_is_gone_does_not_take_another_answer_in_its_place(vault):
    assert fronts_and_backs(vault, "> [!definition] Rank\n> The dimension of the column space of a matrix.")
    assert fronts_and_backs(vault, "The dimension of the null space of a matrix.") == []


def test_a_quoted_card_stays_through_a_typo_and_new_surroundings(vault):
    sentence = "The play that is left between the teeth of two meshing gears."
    fronts_and_backs(vault, f"Two wheels meet.\n\n{BACKLASH}\nSo they rattle.")
    mistyped = sentence.replace("between", "betwen")
    for text in (f"Two wheels meet.\n\n{sentence}\n\nSo they rattle.", f"Other words.\n\n{sentence}\n\nA new end."):
        assert fronts_and_backs(vault, text) == [("Backlash", sentence)]
    assert fronts_and_backs(vault, f"Other words.\n\n{mistyped}\n\nA new end.") == [("Backlash", mistyped)]


@pytest.mark.parametrize("sentences", [8, 16])
def test_a_long_quoted_card_does_not_take_in_a_card_that_is_put_into_its_middle(vault, sentences):
    start, end = (
        " ".join(f"Sentence {word} number {n} says more." for n in range(sentences)) for word in ("one", "two")
    )
    assert fronts_and_backs(vault, f"> [!card] Rank\n> {start} {end}")
    assert fronts_and_backs(vault, f"{start}\n\nPIN :: 4711\n\n{end}") == [("PIN", "4711")]


def test_a_slip_in_an_example_does_not_suspend_its_drill(addon):
    example = (
        "> [!example] Example 1\n> **Setup**: A score of $x = 85$, where $\\mu = 70$ and $\\sigma = 6$. Find $z$.\n"
        "> **Step 1**: $$d = 85 - 70 = 15$$\n> **Step 2**: $$z = \\frac{15}{6} = 2.5$$"
    )
    addon.vault.write("Note.md", example)
    addon.update()
    addon.vault.edit("Note.md", "2.5", "3.5")
    addon.update()
    assert len(addon.anki.cards("tag:drillbook::drill::example -is:suspended")) == 1


def test_a_held_row_keeps_its_history_when_a_column_gets_another_title(vault):
    table = "| Method | Penalty | Sparse |\n|---|---|---|\n| Ridge | squares | never |\n| Lasso | sizes | often |\n"
    vault.write("Other.md", "One? :: 1")
    plan = vault.plan(table)
    [guid] = [n.entry.guid for n in plan.outcome.left_out if "Lasso" in n.card.front]
    assert run("accept", guid, vault.root).returncode == 0
    vault.build()
    vault.edit("Note.md", "Sparse", "Zeros")
    assert guid in deck(vault.build())


def test_a_rejected_card_that_is_still_in_the_notes_cannot_be_joined_to_another(vault):
    guids = vault.guids("One? :: 1\nTwo? :: 2")
    run("reject", guids["One?"], vault.root)
    vault.build()
    assert "is still in Note.md" in run("join", guids["One?"], guids["Two?"], vault.root).stderr
