"""A choice holds through edits, syncs and accidents, or it is listed."""

import json
import shutil

import pytest

from drillbook.build.deciding import decide
from drillbook.model.schema import Verdict
from tests.support.commands import run
from tests.support.needs import ROOT
from tests.support.vault import TestVault

RIDGE = (ROOT / "notes" / "Regression" / "2 Rank and ridge regression.md").read_text(encoding="utf-8")
RIDGE = RIDGE.partition("## Practice")[0].replace("\\norm", "")
COST = "## Training\nThe cost of a fit is:\n\n$$J(\\theta) = \\sum_i (y_i - \\theta x_i)^2$$\n\nThat is all.\n"
SECTIONS = "# Penalties\n\n## What is the lasso?\nIt adds the absolute values of the weights to the cost\n"
LUBRICANT = "**Lubricant** is an oil or grease between the sliding teeth"
TERMS = f"One? :: 1\n\n{LUBRICANT}\n\n**Pinion** is the smaller wheel of a meshing pair\n"
either_verdict = pytest.mark.parametrize("verdict", [Verdict.ACCEPTED, Verdict.REJECTED])
with_or_without_a_build = pytest.mark.parametrize("builds_first", [True, False])


def cards_with(plan, words, kind=None):
    notes = (*plan.outcome.issued, *plan.outcome.left_out)
    return [n for n in notes if words in n.card.front + n.card.back and kind in (None, n.entry.kind)]


def choose(vault, verdict, words, kind=None):
    plan = vault.plan()
    guids = [note.entry.guid for note in cards_with(plan, words, kind)]
    assert guids
    decide(plan, dict.fromkeys(guids, verdict))
    return guids


def verdicts(plan, words, kind=None):
    return [plan.verdict_on(note) for note in cards_with(plan, words, kind)]


@with_or_without_a_build
def test_choices_outlive_a_reworded_answer_and_a_renamed_column(vault, builds_first):
    vault.write("Note.md", RIDGE + "\n**Elastic net** is a weighted sum of both.\n")
    if builds_first:
        vault.build()
    chosen = choose(vault, Verdict.ACCEPTED, "weighted sum of both", "term")
    choose(vault, Verdict.REJECTED, "Cost", "table")
    vault.edit("Note.md", "a weighted sum of both", "a mixture of the two penalties above")
    vault.edit("Note.md", "| Cost |", "| Running time |")
    plan = vault.build()
    assert verdicts(plan, "a mixture of the two", "term") == [Verdict.ACCEPTED] * len(chosen)
    assert verdicts(plan, "Running time", "table") == [Verdict.REJECTED] * 2
    assert plan.unplaced == []


@either_verdict
@with_or_without_a_build
def test_a_choice_outlives_a_renamed_symbol(vault, verdict, builds_first):
    vault.write("Note.md", "One? :: 1\n\n" + COST)
    [guid] = choose(vault, verdict, "J(\\theta)", "formula")
    if builds_first:
        vault.build()
    vault.edit("Note.md", "J(\\theta)", "L(\\theta)")
    plan = vault.build()
    assert [(n.entry.guid, plan.verdict_on(n)) for n in cards_with(plan, "L(\\theta)", "formula")] == [(guid, verdict)]


def test_an_accepted_section_keeps_its_history_under_another_heading(vault):
    vault.write("Note.md", SECTIONS)
    [guid] = choose(vault, Verdict.ACCEPTED, "absolute values")
    vault.build()
    vault.write("Note.md", SECTIONS.replace("the lasso?", "the L1 penalty?").replace("the cost", "the cost."))
    plan = vault.build()
    assert [note.entry.guid for note in plan.outcome.issued] == [guid] and plan.outcome.changes.retired == []


def test_an_acceptance_goes_to_a_card_that_changed_too_much_for_its_history_and_the_two_can_be_joined(vault):
    vault.write("Note.md", TERMS)
    [old] = choose(vault, Verdict.ACCEPTED, "Pinion")
    vault.build()
    vault.edit(
        "Note.md",
        "**Pinion** is the smaller wheel of a meshing pair",
        "**Sprocket** is the smaller wheel, of a meshing pair too",
    )
    plan = vault.build()
    [new] = [note.entry.guid for note in plan.outcome.issued if "Sprocket" in note.card.front]
    assert plan.unplaced == [] and [(was.guid, now.guid) for was, now in plan.outcome.changes.unsure] == [(old, new)]
    assert run("join", old, new, vault.root).returncode == 0
    plan = vault.build()
    assert old in [note.entry.guid for note in plan.outcome.issued] and plan.unplaced == []


@either_verdict
@with_or_without_a_build
def test_a_choice_outlives_an_edit_and_a_move_at_once(vault, verdict, builds_first):
    vault.write("Note.md", TERMS)
    choose(vault, verdict, "Lubricant")
    if builds_first:
        vault.build()
    (vault.root / "Note.md").unlink()
    vault.write("Machines/Gears.md", TERMS.replace("oil or grease", "oil or a grease"))
    assert verdicts(vault.build(), "Lubricant") == [verdict]


@either_verdict
def test_a_choice_on_a_deleted_card_is_listed_goes_to_no_neighbour_and_holds_when_it_returns(vault, verdict, tmp_path):
    rules = "One? :: 1\n\n**Left gear** is the wheel turning the lower shaft\n\n"
    rules += "**Right gear** is the wheel turning the upper shaft\n"
    vault.write("Note.md", rules)
    [guid] = choose(vault, verdict, "Left gear")
    vault.edit("Note.md", "**Left gear** is the wheel turning the lower shaft\n\n", "")
    said = run("build", vault.root, "-o", vault.package, "--report", tmp_path / "report.json").stdout
    assert f"{verdict} Note.md: " in said and f"forget {guid}" in said
    assert [choice["id"] for choice in json.loads((tmp_path / "report.json").read_bytes())["unplaced"]] == [guid]
    assert guid in run("cards", vault.root, "--skipped").stdout
    assert verdicts(vault.plan(), "Right gear") == [Verdict.UNDECIDED]
    assert verdicts(vault.plan(rules), "Left gear") == [verdict]


def test_a_listed_choice_can_be_forgotten(vault):
    vault.write("Note.md", TERMS)
    [guid] = choose(vault, Verdict.REJECTED, "Pinion")
    vault.write("Note.md", "One? :: 1")
    assert len(vault.build().unplaced) == 1
    assert run("forget", guid, vault.root).returncode == 0
    assert vault.build().unplaced == []


def test_a_rejected_flashcard_stays_out_when_it_is_reworded(vault):
    vault.write("Note.md", "One? :: 1\nWhich gas do plants take in? :: Carbon dioxide\nTwo? :: 2")
    vault.build()
    choose(vault, Verdict.REJECTED, "plants")
    vault.build()
    vault.edit("Note.md", "Which gas do plants take in?", "Which gas do green plants absorb?")
    assert "that you rejected, reworded: Note.md: Which gas" in run("build", vault.root, "-o", vault.package).stdout
    plan = vault.build()
    assert [note.card.back for note in plan.outcome.issued] == ["1", "2"] and plan.unplaced == []


@pytest.mark.parametrize("older", ["built", "missing", "begun on another computer"])
@pytest.mark.parametrize("then", ["accept", "split", "build"])
def test_choices_outlive_a_ledger_that_is_replaced(vault, new_computer, tmp_path, older, then):
    vault.write("Note.md", TERMS + "\nTwo? :: 2\n\n**Axle** is the rod on which a wheel turns round\n")
    other = TestVault(shutil.copytree(vault.root, tmp_path / "other" / "Vault"))
    one = vault.guids()["One?"]
    other.build(seed=5)
    replacement = (vault if older == "built" else other).ledger.read_bytes()
    choose(vault, Verdict.ACCEPTED, "Lubricant")
    choose(vault, Verdict.REJECTED, "Two?")
    vault.ledger.unlink() if older == "missing" else vault.ledger.write_bytes(replacement)
    if then == "accept":
        choose(vault, Verdict.ACCEPTED, "Axle")
    elif then == "split":
        run("split", one, vault.root)
    plan = vault.build()
    assert verdicts(plan, "Lubricant") + verdicts(plan, "Two?") == [Verdict.ACCEPTED, Verdict.REJECTED]
    new_computer()
    assert verdicts(vault.plan(), "Lubricant") == [Verdict.ACCEPTED]


def test_choices_made_on_two_computers_before_any_build_are_merged(vault, tmp_path):
    vault.write("Note.md", TERMS)
    other = TestVault(shutil.copytree(vault.root, tmp_path / "other" / "Vault"))
    choose(vault, Verdict.ACCEPTED, "Lubricant")
    choose(other, Verdict.REJECTED, "Pinion")
    shutil.copy(other.ledger, vault.root / "drillbook (conflicted copy).ledger")
    plan = vault.build()
    assert verdicts(plan, "Lubricant") + verdicts(plan, "Pinion") == [Verdict.ACCEPTED, Verdict.REJECTED]


def test_the_copy_of_a_ledger_outlives_the_systems_cache(vault, monkeypatch, tmp_path):
    monkeypatch.delenv("DRILLBOOK_CACHE")
    monkeypatch.setattr("platformdirs.user_cache_dir", lambda *_, **__: tmp_path / "cache")
    monkeypatch.setattr("platformdirs.user_data_dir", lambda *_, **__: tmp_path / "data")
    vault.guids(TERMS)
    older = vault.ledger.read_bytes()
    choose(vault, Verdict.ACCEPTED, "Lubricant")
    vault.ledger.write_bytes(older)
    shutil.rmtree(tmp_path / "cache")
    assert verdicts(vault.build(), "Lubricant") == [Verdict.ACCEPTED]


def test_an_acceptance_that_is_withdrawn_after_a_build_leaves_a_suggestion(vault):
    vault.write("Note.md", TERMS)
    [guid] = choose(vault, Verdict.ACCEPTED, "Lubricant")
    vault.build()
    choose(vault, Verdict.WITHDRAWN, "Lubricant")
    plan = vault.build()
    assert guid in [note.entry.guid for note in plan.suggested]
    assert [entry.why_out for entry in plan.outcome.changes.retired] == ["you took back your acceptance"]


def test_an_accepted_card_stays_in_the_deck_when_it_is_split_from_its_history(vault):
    vault.write("Note.md", TERMS)
    [guid] = choose(vault, Verdict.ACCEPTED, "Lubricant")
    vault.build()
    assert run("split", guid, vault.root).returncode == 0
    plan = vault.build()
    [new] = [note.entry.guid for note in plan.outcome.issued if "Lubricant" in note.card.front]
    assert new != guid and plan.unplaced == []


COUNTERPARTS = [
    (
        "What happens in an {} reaction? :: The system {} heat while it goes on",
        "endothermic absorbs",
        "exothermic releases",
    ),
    (
        "What does a {} solution do to a cell? :: It {} as water crosses its wall",
        "hypertonic shrinks",
        "hypotonic swells",
    ),
    ("{} neurons :: They carry signals {} the central nervous system", "Afferent towards", "Efferent from"),
    (
        "What does adding an {} do to pure water? :: It {} the pH, by way of free protons",
        "acid lowers",
        "alkali raises",
    ),
    ("An =={}== reaction is one in which the system {} heat.", "endothermic absorbs", "exothermic releases"),
    ("In an {} reaction the system =={}== heat throughout.", "endothermic absorbs", "exothermic releases"),
]


@pytest.mark.parametrize(("pattern", "fact", "opposite"), COUNTERPARTS)
def test_the_opposite_fact_does_not_take_the_history(vault, pattern, fact, opposite):
    note = "#flashcards\n\nOne? :: 1\n\n" + pattern + "\n\nTwo? :: 2"
    before, after = (vault.guids(note.format(*words.split())) for words in (fact, opposite))
    assert len(before) == len(after) == 3 and set(before.values()) & set(after.values()) == {
        after["One?"],
        after["Two?"],
    }


def test_a_term_that_is_renamed_on_both_sides_keeps_the_history(vault):
    pattern = (
        "What does the {0} function measure in training? :: The {0} is how far the predictions are from the targets"
    )
    assert list(vault.guids(pattern.format("cost")).values()) == list(vault.guids(pattern.format("loss")).values())


def test_the_next_build_removes_what_a_killed_one_left(vault):
    vault.guids("One? :: 1")
    drafts = [vault.root / ".drillbook.ledger.0123abcd.tmp", vault.package.with_name(".deck.apkg.0123abcd.tmp")]
    theirs = vault.write(".draft.0123abcd.tmp", "another program's")
    for draft in drafts:
        draft.write_bytes(b"half")
    vault.guids("One? :: one")
    assert theirs.exists() and not any(draft.exists() for draft in drafts)


@pytest.mark.parametrize("answer", ["![[heart.png]]", "Sir Isaac Newton", "$O(n \\log n)$"])
def test_another_question_over_an_answer_that_fits_many_is_a_new_card(vault, answer):
    before = vault.guids(f"One? :: 1\nWhich came first in the lecture? :: {answer}\nTwo? :: 2")
    after = vault.guids(f"One? :: 1\nWhat does page ten show? :: {answer}\nTwo? :: 2")
    assert after["What does page ten show?"] not in before.values()


def test_a_rejection_does_not_go_to_the_same_question_in_another_note(vault):
    vault.write("Other.md", "One? :: 1")
    vault.write("Sorting.md", "> [!question] What is the time complexity?\n> $O(n \\log n)$")
    choose(vault, Verdict.REJECTED, "complexity")
    vault.build()
    (vault.root / "Sorting.md").unlink()
    vault.write("Hashing.md", "> [!question] What is the time complexity?\n> Constant on average")
    assert len(vault.build().outcome.issued) == 2


def test_a_copy_stays_when_its_rejected_original_is_deleted(vault):
    card = "Which gas do green plants take in by day? :: Carbon dioxide"
    [original] = vault.guids(card).values()
    vault.write("Second.md", card)
    vault.build()
    decide(vault.plan(), {original: Verdict.REJECTED})
    [copy] = vault.guids().values()
    (vault.root / "Note.md").unlink()
    assert list(vault.guids().values()) == [copy]


def test_a_rejected_flashcard_stays_out_when_it_is_split_from_its_history(vault):
    guid = vault.guids("One? :: 1\nTwo? :: 2")["Two?"]
    choose(vault, Verdict.REJECTED, "Two?")
    assert run("split", guid, vault.root).returncode == 0
    assert list(vault.guids()) == ["One?"] and vault.build().unplaced == []
