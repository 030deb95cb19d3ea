"""What else a model may say: that a line looks wrong, and what the symbols of a formula are."""

import json
import zipfile
from html import escape

import pytest

from drillbook.asking.note_drills import NOT_NUMBERS
from drillbook.build.deciding import save_verdicts
from drillbook.model.schema import Tuning, TypedRange, Verdict
from tests.asking.stand_in import QUESTIONS, Model, in_deck, suggested
from tests.support.commands import run

MOMENTUM, DECAY, WARM_UP = QUESTIONS
DOUBTING = Model(doubts={"pulls every weight": "Biases are \x1b[1m<b>left out</b>."})
SAID = "A model doubts this line: Biases are <b>left out</b>."


def doubts(vault):
    return [each for each in json.loads(run("check", vault.root, "--json").stdout) if each["code"] == "model"]


def test_a_doubt_is_a_warning_and_keeps_only_its_lines_cards_out_until_it_is_dismissed(files, vault):
    assert "doubts 1 line" in files.both_rounds(DOUBTING)[0].stdout
    (doubt,) = doubts(vault)
    assert (doubt["line"], doubt["severity"], doubt["message"]) == (3, "warning", SAID)
    assert suggested(vault) == {DECAY: SAID} and list(in_deck(vault)) == [MOMENTUM, WARM_UP]
    assert f"correct {doubt['id']} PATH --keep" in run("check", vault.root).stdout
    assert "only the note can mend it" in run("correct", doubt["id"], vault.root).stderr
    assert run("correct", doubt["id"], vault.root, "--keep").returncode == 0
    assert doubts(vault) == [] and list(in_deck(vault)) == list(QUESTIONS)
    vault.edit("Note.md", "towards zero.", "towards zero. Adam rescales each coordinate.")
    files.both_rounds(DOUBTING)
    assert doubts(vault) == []
    run("correct", doubt["id"], vault.root, "--undo")
    assert len(doubts(vault)) == 1


def test_a_model_that_doubts_every_line_is_not_believed(files, vault):
    files.both_rounds(Model(doubts=dict.fromkeys(("Optimisers", "Momentum", "decay", "warm-up"), "It is wrong.")))
    assert doubts(vault) == [] and list(in_deck(vault)) == list(QUESTIONS)


def test_a_doubt_follows_its_note_and_goes_when_its_line_is_edited(files, vault):
    files.both_rounds(DOUBTING)
    vault.build()
    (vault.root / "Note.md").rename(vault.root / "Renamed.md")
    assert [each["source"] for each in doubts(vault)] == ["Renamed.md"] and DECAY in suggested(vault)
    vault.edit("Renamed.md", "every weight towards zero", "every weight towards zero, but no bias")
    assert doubts(vault) == [] and [each.front for each in vault.plan().open_questions] == [DECAY]


@pytest.mark.parametrize("is_held", [False, True])
def test_a_doubt_keeps_out_a_new_derived_card_and_not_a_held_one(files, vault, is_held):
    vault.write(
        "Note.md", "Fields come from potentials.\n\n> [!definition] Electric field\n> The gradient of the potential."
    )
    assert len(vault.build().outcome.issued if is_held else vault.cards()) == 1
    files.both_rounds(Model({}, doubts={"The gradient": "The sign is missing."}))
    assert len(vault.cards()) == is_held and len(vault.offers()) == 1


FORMULA = "Some relation holds here.\n\n$$w = \\frac{u^2}{v} + u$$\n"


def set_up(u="11 to 19", conditions="v < u", is_about_numbers=True):
    symbols = [{"symbol": 1, "meaning": "speed", "range": u}, {"symbol": 2, "meaning": "load", "range": "2 to 15"}]
    said = {"formula": 1, "is_about_numbers": is_about_numbers, "symbols": symbols, "conditions": conditions}
    return Model({}, formulas=[said])


def the_drill(vault):
    plan = vault.plan(drills="auto")
    (drill,) = (each for each in (*plan.suggested, *plan.outcome.issued) if each.card.kind == "drill")
    return plan, drill


def test_a_drill_gets_the_models_ranges_and_stays_a_suggestion(files, vault):
    vault.write("Note.md", FORMULA)
    assert "F1. $w$ in piece 2, from: S1 u (now" in files.sent()
    assert "ranges of 1 suggested drill" in files.reply(files.lines(set_up())).stdout and files.requests() == []
    plan, drill = the_drill(vault)
    assert plan.is_suggested(drill) and "u: speed; v: load" in drill.card.doubt
    run("accept", drill.entry.guid, vault.root)
    plan, drill = the_drill(vault)
    assert drill in plan.outcome.issued and "$u = 1" in drill.card.front and "v < u" in drill.card.front


def test_what_a_model_says_of_a_suggestion_is_in_no_package(files, vault):
    vault.write("Note.md", FORMULA + "\n> [!definition] Rank\n> The dimension of the column space.")
    files.reply(files.lines(set_up()))
    vault.build(drills="auto")
    assert b"speed" in vault.ledger.read_bytes()
    assert b"speed" not in zipfile.ZipFile(vault.package).read("drillbook.json")


@pytest.mark.parametrize("model", [set_up(u="banana"), set_up(conditions="v > 100 u"), set_up(conditions="import os")])
def test_ranges_that_give_no_exercises_are_dropped(files, vault, model):
    vault.write("Note.md", FORMULA)
    before = the_drill(vault)[1].card
    assert "did not work" in files.reply(files.lines(model)).stdout
    assert the_drill(vault)[1].card == before and files.requests() == []


def test_a_model_may_say_that_the_symbols_are_not_numbers(files, vault):
    vault.write("Note.md", FORMULA)
    files.reply(files.lines(set_up(is_about_numbers=False)))
    plan, drill = the_drill(vault)
    assert plan.is_suggested(drill) and drill.card.doubt.endswith(NOT_NUMBERS)


def test_ranges_that_the_learner_sets_meanwhile_are_not_overwritten(vault, server):
    vault.write("Note.md", FORMULA)
    (plan, drill), own = the_drill(vault), Tuning((TypedRange("u", "3 to 9"),))

    def tune_meanwhile(body):
        if "Formulas:" in body["messages"][1]["content"]:
            save_verdicts(plan, {drill.entry: Verdict.UNDECIDED}, {drill.entry.guid: own})
        return set_up()(body)

    server.answer = tune_meanwhile
    run("ask", vault.root, "--url", server.url, "--model", "m")
    assert len(server.bodies) == 2 and the_drill(vault)[0].after.tuning_of(drill.entry.guid) == own


def test_a_skipped_formula_is_not_sent_for_its_drill(files, vault):
    vault.write("Note.md", f"Momentum damps the zigzag. <!-- open\n\n{FORMULA}")
    assert the_drill(vault) and files.requests() == []


def test_last_update_shows_a_doubt_as_text_with_a_way_to_dismiss_it(files, vault, addon):
    files.both_rounds(DOUBTING)
    _, page = addon.last_update()
    assert escape(SAID) in page and f'data-id="{doubts(vault)[0]["id"]}"' in page
    assert 'data-verdict="keep"' in page and "Type my own" not in page
