"""A quote card follows its text, waits for a decision when that changes its meaning, and is the learner's data."""

import json
import shutil
import zipfile

import pytest

from drillbook.build.deciding import decide
from drillbook.build.questions import reword
from drillbook.cards.quotes import meaning
from drillbook.deck.apkg.reader import read_ledger
from drillbook.model.schema import Verdict
from tests.quotes.support import CAPACITY, CLAY, NOTE, add, answers
from tests.support.commands import run
from tests.support.vault import TestVault

WHY = "Why does clay hold water?"


@pytest.fixture
def clay(vault):
    vault.write("Note.md", NOTE.replace("very\nsmall", "very small"))
    guid = add(vault, WHY, CLAY)
    answers(vault)
    return guid


def waiting(vault):
    return {each.id: each.now for each in vault.plan().open_questions}


@pytest.mark.parametrize(
    "edited",
    [
        "Clay holds water well because its particles are very smal.",
        "[[Clay]] holds **water** well, because its particles are very small.",
        "Clay holds water well because its particles are very tiny.",
        "Clay holds water well because its particles are very small, under 2 microns.",
        "Because its particles are very small, clay holds water well.",
        "Clay holds water well. Its particles are very small.",
    ],
)
def test_the_answer_is_the_notes_current_text(vault, clay, edited):
    vault.edit("Note.md", CLAY, edited)
    assert answers(vault) == {clay: edited}


CHANGES = {
    "is_negated": "Clay holds water well because its particles are not very small.",
    "loses_what_is_asked_about": "Peat holds water well because its particles are very small.",
    "swaps_two_words": "Water holds clay well because its particles are very small.",
    "turns_a_word_round": "Clay holds water well because its microarticles are very small.",
    "is_mostly_rewritten": "Clay holds water badly because its grains are quite small.",
}


@pytest.mark.parametrize("name", CHANGES)
def test_a_change_of_meaning_waits_for_a_decision(vault, clay, name, monkeypatch):
    rule = getattr(meaning, name)
    vault.edit("Note.md", CLAY, CHANGES[name])
    assert answers(vault) == {} and waiting(vault) == {clay: CHANGES[name]}
    monkeypatch.setattr(meaning, "CHANGES_OF_MEANING", [each for each in meaning.CHANGES_OF_MEANING if each != rule])
    vault.edit("Note.md", "# Soil", "# Soil ")  # so that it is read again
    assert waiting(vault) == {}


def test_the_decisions_on_a_changed_text(vault, clay):
    vault.edit("Note.md", "Clay holds", "Peat holds")
    said = run("build", vault.root, "-o", vault.package).stdout
    assert "out of the deck until you decide" in said and "now Peat holds" in said
    reword(vault.plan(), clay, "Why does peat hold water?")
    assert vault.guids()["Why does peat hold water?"] == clay
    vault.edit("Note.md", "Peat holds", "Peat never holds")
    assert run("accept", clay, vault.root).returncode == 0 and "never" in answers(vault)[clay]
    vault.edit("Note.md", "never ", "")
    decide(vault.plan(), {clay: Verdict.UNDECIDED})
    assert answers(vault) == waiting(vault) == {}


def test_one_whose_text_has_gone_is_listed_and_returns_or_takes_other_text(vault, clay):
    vault.edit("Note.md", CLAY, "")
    assert answers(vault) == {}
    [skipped] = [
        each for each in json.loads(run("cards", vault.root, "--skipped", "--json").stdout) if WHY in each["text"]
    ]
    assert skipped["kind"] == "quote" and clay in skipped["reason"]
    assert "no longer found" in run("accept", clay, vault.root).stderr
    vault.edit("Note.md", "## Water", f"{CLAY}\n\n## Water")
    assert answers(vault) == {clay: CLAY}
    vault.edit("Note.md", CLAY, "Tiny pores keep it wet.")
    assert add(vault, WHY, "Tiny pores keep it wet.") == clay and answers(vault) == {clay: "Tiny pores keep it wet."}


def test_it_never_goes_to_a_look_alike(vault):
    vault.write("Note.md", NOTE)
    vault.write("Other.md", f"# Gardens\n\nMulch helps. {CAPACITY.replace('two', 'three')} So dig it in.")
    guid = add(vault, "What is left after draining?", CAPACITY)
    answers(vault)
    vault.edit("Note.md", CAPACITY + "\n\n", "")
    vault.edit("Note.md", "can no longer draw it", "cannot draw it")
    assert answers(vault) == {} and waiting(vault) == {guid: ""}


def test_a_sentence_that_stands_twice_stays_under_its_own_heading(vault):
    text = "## Merge sort\n\nIt splits the list.\n\nIt is stable.\n\n"
    text += "## Insertion sort\n\nIt shifts items.\n\nIt is stable.\n"
    vault.write("Note.md", text)
    guid = add(vault, "Is merge sort stable?", "It is stable.", line=5)
    answers(vault)
    vault.write("Note.md", text.replace("It is stable.\n\n", "", 1))
    assert answers(vault) == {} and waiting(vault) == {guid: ""}


def test_it_follows_a_rename_with_an_edit_and_a_move(vault, clay):
    text = (vault.root / "Note.md").read_text(encoding="utf-8").replace("very small", "really small")
    (vault.root / "Note.md").unlink()
    vault.write("Earth/Ground.md", text)
    sentence = CLAY.replace("very", "really")
    assert answers(vault) == {clay: sentence}
    vault.edit("Earth/Ground.md", sentence, "")
    vault.write(
        "Clay.md", f"# Clay\n\nIt is sticky. Soil is a mixture of minerals, water, air and living things. {sentence}"
    )
    assert answers(vault) == {clay: sentence} and vault.plan().after.entries[clay].source == "Clay.md"


def test_a_part_of_a_sentence_follows_its_place_in_it(vault):
    vault.write("Note.md", NOTE)
    guid = add(vault, "How long does a soil drain to reach field capacity?", "two days")
    vault.edit("Note.md", "for two days", "freely for three days")
    assert answers(vault) == {guid: "three days."}


def test_a_whole_list_takes_in_a_new_item_and_asks_about_a_lost_one(vault):
    vault.write("Note.md", "Sizes:\n\n- coarse sand\n- smooth silt\n- sticky clay\n\nThat is all.\n")
    guid = add(vault, "Which sizes are there?", "coarse sand smooth silt sticky clay")
    vault.edit("Note.md", "clay\n", "clay\n- rough gravel\n")
    assert answers(vault)[guid].endswith("- sticky clay\n- rough gravel")
    vault.edit("Note.md", "- smooth silt\n", "")
    assert waiting(vault) == {guid: "- coarse sand\n- sticky clay\n- rough gravel"}


def test_questions_from_two_computers_merge_and_outlast_an_older_ledger(vault, clay, tmp_path):
    other, earlier = (
        TestVault(shutil.copytree(vault.root, tmp_path / "there" / vault.root.name)),
        vault.ledger.read_bytes(),
    )
    theirs = add(other, "What is field capacity?", CAPACITY)
    reword(vault.plan(), clay, "Why is clay wet?")
    vault.ledger.write_bytes(earlier)
    shutil.copy(other.ledger, vault.root / "drillbook (conflicted copy).ledger")
    assert {"Why is clay wet?": clay, "What is field capacity?": theirs}.items() <= vault.guids().items()


def test_a_lost_ledger_gets_its_questions_back_from_anki(vault, clay, anki, tmp_path):
    part = add(vault, "How long?", "two days")
    vault.write("Gears.md", "**Pinion** is the smaller wheel of a meshing pair")
    reword(vault.plan(), vault.plan().suggested[0].entry.guid, "In my own words?")
    before = vault.guids()
    anki.load(vault.package)
    anki.export(export := tmp_path / "export.apkg")
    vault.ledger.unlink()
    elsewhere = TestVault(shutil.copytree(vault.root, tmp_path / "there" / vault.root.name))
    assert run("recover", export, elsewhere.root).returncode == 0
    assert elsewhere.guids() == before and answers(elsewhere) == {clay: CLAY, part: "two days."}


def test_a_package_holds_no_question_that_is_out_of_the_deck(vault, clay):
    decide(vault.plan(), {clay: Verdict.REJECTED})
    answers(vault)
    assert read_ledger(vault.package, "", "").questions == {}
    with zipfile.ZipFile(vault.package) as package:
        assert not any(b"clay hold" in package.read(name).lower() for name in package.namelist())
    vault.edit("Note.md", CLAY, "")
    assert waiting(vault) == {} and vault.plan().unplaced == []


@pytest.mark.parametrize(
    ("question", "quote", "old", "new"),
    [
        ("Capital of France?", "Paris", "The capital of France is Paris.", "The capital of Italy is Rome."),
        (
            "Capital of Australia?",
            "Sydney",
            "Its capital is Sydney, of course.",
            "Its capital is not Sydney, of course.",
        ),
        ("What do alkanes have?", "", "Alkanes have single bonds in them.", "Alkenes have double bonds in them."),
        (
            "No vitamin A causes what?",
            "",
            "A lack of vitamin A causes blindness.",
            "A lack of vitamin D causes rickets.",
        ),
        ("What if $x > 0$?", "", "If $x > 0$ the function is rising here.", "If $x < 0$ the function is falling here."),
        ("Waarom?", "", "Klei houdt water vast in de winter.", "Klei houdt geen water vast in de winter."),
        ("Why?", "", "Clay holds water in the winter.", "~~Clay holds water in the winter.~~"),
        (
            "How fast is binary search?",
            "The time is logarithmic in the size of the input.",
            "## Binary search\n\nThe time is logarithmic in the size of the input.",
            "## Bubble sort\n\nThe time is quadratic in the size of the input.",
        ),
    ],
)
def test_it_never_answers_with_another_fact(vault, question, quote, old, new):
    vault.write("Note.md", f"Some words to begin with.\n\n{old}\n\nAnd some at the end.\n")
    guid = add(vault, question, quote or old)
    assert guid in answers(vault)
    vault.edit("Note.md", old, new)
    assert answers(vault) == {} and list(waiting(vault)) == [guid]


@pytest.mark.parametrize(("old", "new"), [("5 mg", "0.5 mg"), ("with food.", "with food and water.")])
def test_a_part_takes_in_what_is_written_onto_it(vault, old, new):
    vault.write("Note.md", "# Doses\n\nThe usual dose is 5 mg a day, taken with food.\n")
    guid = add(vault, "How is it taken?", old)
    answers(vault)
    vault.edit("Note.md", old, new)
    assert answers(vault) == {guid: new}


def test_your_question_is_not_put_on_a_card_that_now_says_something_else(vault):
    vault.write("Note.md", "> [!theorem] Area of a circle\n> $$A = \\pi r^2$$\n")
    [guid] = vault.guids().values()
    reword(vault.plan(), guid, "How large is a circle?")
    vault.edit("Note.md", "r^2", "r^{2}")
    assert [note.card.front for note in vault.build().outcome.issued] == ["How large is a circle?"]
    vault.edit("Note.md", "circle\n> $$A =", "sphere\n> $$A = 4")
    plan = vault.build()
    assert "sphere" in plan.outcome.issued[0].card.front
    assert [each.text for each in plan.problems if each.code == "rewording"] == ["How large is a circle?"]
