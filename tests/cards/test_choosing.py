"""Suggested cards, and the learner's choice among all cards."""

import json
import shutil

import pytest

from drillbook.build.deciding import decide
from drillbook.model.schema import Verdict
from tests.support.commands import run
from tests.support.vault import TestVault

SURE = "> [!definition] Backlash\n> The play that is left between the teeth of two meshing gears.\n\n"
OFFERED = "**Lubricant** is an oil or grease between the sliding teeth\n"


def listed(vault, *flags):
    return json.loads(run("cards", vault.root, "--json", *flags).stdout)


def choose(vault, verdict, words):
    plan = vault.plan()
    [note] = [note for note in (*plan.outcome.issued, *plan.outcome.left_out) if words in note.card.front]
    decide(plan, {note.entry.guid: verdict})
    return note.entry.guid


def guids(plan):
    return [note.entry.guid for note in plan.outcome.issued]


@pytest.fixture
def gears(vault):
    vault.write("Gears.md", SURE + OFFERED)
    return vault


def test_accept_takes_a_suggestion_into_the_deck_under_its_id_and_changes_no_note(gears, anki, tmp_path):
    [sure], [offer] = listed(gears), listed(gears, "--suggested")
    assert list(offer) == list(sure) and "Lubricant" in offer["front"]
    assert run("accept", offer["id"].upper(), gears.root).returncode == 0
    assert listed(gears) == [sure, offer | {"reason": ""}] and listed(gears, "--suggested") == []
    assert "2 new" in run("build", gears.root, "-o", gears.package).stdout
    anki.load(gears.package)
    assert {card.note().guid for card in anki.cards()} == {sure["id"], offer["id"]}
    assert (gears.root / "Gears.md").read_text(encoding="utf-8") == SURE + OFFERED


def test_suggestions_are_listed_best_first_with_their_reasons(vault):
    doubtful = "> [!mnemonic] OWL: Oil, watch and listen\n> Do so every week.\n\n"
    vault.write("Note.md", f"{doubtful}**Worm gear** is a screw meshing with a wheel\n\n{OFFERED}")
    offers = listed(vault, "--suggested")
    assert [offer["line"] for offer in offers] == [6, 4, 1]
    text = run("cards", vault.root, "--suggested").stdout
    assert all(offer["reason"].endswith(".") and offer["reason"] in text for offer in offers)


def test_a_card_that_is_passed_over_can_be_accepted_by_its_id(vault):
    vault.write("Note.md", "# Levers\n> [!lemma]\n> They balance.")
    [skipped] = listed(vault, "--skipped")
    assert skipped["id"] in run("cards", vault.root, "--skipped").stdout
    assert run("accept", skipped["id"], vault.root).returncode == 0
    assert [card["back"] for card in listed(vault)] == ["They balance."]


def test_a_suggestion_leaves_no_trace_in_the_ledger_or_the_package(gears):
    assert len(gears.build().after.entries) == 1 and b"Lubricant" not in gears.ledger.read_bytes()


def test_an_unknown_id_changes_nothing(gears):
    result = run("reject", listed(gears)[0]["id"], "nosuch", gears.root)
    assert result.returncode == 1 and "nosuch" in result.stderr and not gears.ledger.exists()


def test_a_rejected_card_is_retired_and_comes_back_with_its_guid(gears):
    gears.write("More.md", "One? :: 1")
    before = guids(gears.build())
    guid = choose(gears, Verdict.REJECTED, "Backlash")
    plan = gears.build()
    assert [entry.guid for entry in plan.outcome.changes.retired] == [guid]
    assert any(guid in skipped.reason for skipped in plan.skipped)
    choose(gears, Verdict.ACCEPTED, "Backlash")
    assert guids(gears.build()) == before


@pytest.mark.parametrize("builds_between", [True, False])
@pytest.mark.parametrize("verdict", [Verdict.ACCEPTED, Verdict.REJECTED])
def test_a_choice_follows_its_card_through_edits_and_a_move(gears, verdict, builds_between):
    guid = choose(gears, verdict, "Lubricant")
    for old, new in (("oil or grease", "oil or a grease"), ("Lubricant** is", "Lubricants** are")):
        gears.edit("Gears.md", old, new)
        gears.build() if builds_between else None
    gears.build()
    (gears.root / "Gears.md").rename(gears.root / "Cogs.md")
    plan = gears.build()
    assert (guid in guids(plan)) == (verdict is Verdict.ACCEPTED) and plan.suggested == []


def test_an_accepted_formula_with_a_drill_keeps_its_history_when_it_gains_a_legend(vault):
    text = "Two gears mesh.\n\nTheir ratio is then:\n\n$$g = \\frac{a}{b}$$\n"
    vault.write("Note.md", text)
    assert vault.cards() == []
    guid = choose(vault, Verdict.ACCEPTED, "ratio")
    before = vault.build(drills="formula")
    vault.write("Note.md", text + "\nwhere $a$ is the number of teeth on the driven gear.\n")
    after = vault.build(drills="formula")
    assert guid in guids(before) and guid in guids(after) and after.outcome.changes.retired == []
    assert "driven gear" in after.after.entries[guid].back


def test_a_rejection_survives_an_edit_made_later_on_another_computer(gears, tmp_path):
    gears.write("More.md", "One? :: 1")
    gears.build()
    other = TestVault(shutil.copytree(gears.root, tmp_path / "other" / gears.root.name))
    guid = choose(gears, Verdict.REJECTED, "Backlash")
    for each in (other, gears):
        each.edit("Gears.md", "The play", "The small play")
    other.build()
    shutil.copy(gears.ledger, other.root / "drillbook (conflicted copy).ledger")
    assert guid not in guids(other.build())


def test_an_undone_choice_is_a_suggestion_again(gears):
    guid = choose(gears, Verdict.ACCEPTED, "Lubricant")
    choose(gears, Verdict.UNDECIDED, "Lubricant")
    assert [note.entry.guid for note in gears.build().suggested] == [guid]
    assert "Suspend" not in run("leftovers", gears.root).stdout


def test_choices_are_recovered_from_a_package(gears):
    gears.write("More.md", "One? :: 1")
    choose(gears, Verdict.REJECTED, "Backlash")
    choose(gears, Verdict.ACCEPTED, "Lubricant")
    before = guids(gears.build())
    gears.ledger.unlink()
    assert run("recover", gears.package, gears.root).returncode == 0
    assert guids(gears.plan()) == before


def test_a_card_that_the_ledger_holds_stays_when_we_grow_unsure_of_it(gears):
    before = guids(gears.build())
    (gears.root / "Homework 3").mkdir()
    (gears.root / "Gears.md").rename(gears.root / "Homework 3" / "Gears.md")
    assert guids(gears.build()) == before
    gears.ledger.unlink()
    gears.package.unlink()
    assert guids(gears.plan(deck="Another")) == []


def test_a_suggestion_does_not_take_the_history_of_a_deleted_card(gears):
    gears.write("More.md", "One? :: 1")
    guid = choose(gears, Verdict.ACCEPTED, "Lubricant")
    gears.build()
    gears.edit("Gears.md", OFFERED, "**Pinion** is the smaller wheel of a meshing pair\n")
    plan = gears.build()
    assert guid not in guids(plan) and len(plan.suggested) == 1


@pytest.mark.parametrize("card", ["Two? :: 2", "Two?\n?\n2", "A {{c1::cog}} turns."])
def test_a_comment_skips_a_written_card_too(vault, card):
    plan = vault.plan(f"One? :: 1\n\n%% drillbook: skip %%\n{card}\n\nThree? :: 3")
    assert [note.card.back for note in plan.outcome.issued] == ["1", "3"]
    assert [skipped.reason for skipped in plan.skipped] == ["a comment says to skip it"]


WALLS = "# {}\nThe wall is made of three things:\n- {}\n- {}\n- water\n\n"
PLANTS, FUNGI = WALLS.format("Plants", "cellulose", "pectin"), WALLS.format("Fungi", "chitin", "glucan")


def test_of_two_suggestions_with_one_question_each_keeps_its_id_and_its_history(vault):
    vault.write("More.md", "One? :: 1")
    plants, fungi = (note.entry.guid for note in vault.plan(PLANTS + FUNGI).suggested if note.entry.kind == "list")
    decide(vault.plan(), {plants: Verdict.ACCEPTED})
    assert fungi in [note.entry.guid for note in vault.build().suggested]
    vault.write("Note.md", FUNGI)
    assert plants not in guids(vault.build())


def test_a_flashcard_that_becomes_a_suggestion_keeps_its_history(vault):
    before = vault.guids(f"**Lubricant** :: {OFFERED}")
    assert list(vault.guids(OFFERED).values()) == list(before.values())


def test_a_rejection_retires_a_card_of_a_subfolders_ledger(tmp_path):
    part = TestVault(tmp_path / "Whole" / "Part")
    (part.root / ".obsidian").rmdir()
    part.write("Gears.md", f"{SURE}One? :: 1")
    part.build()
    whole = TestVault(tmp_path / "Whole")
    guid = choose(whole, Verdict.REJECTED, "Backlash")
    assert [entry.guid for entry in whole.build().outcome.changes.retired] == [guid]
