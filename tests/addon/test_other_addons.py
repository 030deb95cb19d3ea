"""The add-on beside others, which share a card's custom data and Anki's undo with it."""

import json
import shutil
import time
from pathlib import Path

import pytest

from drillbook.apps.addon.plugin.locks import free_after_answer
from drillbook.apps.addon.plugin.marks import Marks, marks_in, with_marks
from drillbook.apps.addon.plugin.sweep import free_all, sweep
from tests.support.anki import Anki
from tests.support.needs import ROOT

FACTS = "#flashcards/Old\n\nCapital of Peru? :: Lima\n\ndog ::: Hund\n\nThe ==mean== and the ==median== are averages.\n"
FEWER_FACTS = "#flashcards/Old\n\ndog :: Hund\n\nThe mean and the ==median== are averages.\n"
FIRST, SECOND, THIRD = (f"tag:drillbook::level::{number}" for number in (1, 2, 3))
LARGEST = Marks(waiting=0, retired=1, logged=[9999, 9999], placed=2**32 - 1, mistakes="ffff9" * 4, position=2**31 - 1)


@pytest.fixture
def addon(addon, vault):
    vault.write("Facts.md", FACTS)
    vault.write("Drills.md", "```drill\nuse rank\n```")
    addon.update()
    return addon


@pytest.fixture(params=["here", "on another computer"])
def clear(request, anki):
    """On another computer the add-on has no copy of the marks, and only the tags to go by."""

    def clear():
        anki.clear_custom_data()
        if request.param != "here":
            Path(anki.col.path).with_name("drillbook-marks.json").unlink()

    return clear


def set_custom_data(card, text):
    card.custom_data = text
    card.col.update_card(card)


def reschedule_as_fsrs_helper_does(card):
    """It adds a key, and writes all of the data again with spaces."""
    set_custom_data(card, json.dumps({**json.loads(card.custom_data), "v": "reschedule"}))


@pytest.mark.parametrize("freed_by", ["the answer", "a sweep", "an update"])
def test_cleared_cards_still_wait_and_are_still_freed(addon, anki, clear, freed_by):
    clear()
    anki.review(FIRST)
    if freed_by == "the answer":
        free_after_answer(anki.col, addon.card(FIRST).id)
    elif freed_by == "a sweep":
        sweep(anki.col)
    else:
        addon.update()
    assert addon.card(f"{SECOND} is:buried -tag:drillbook::waiting") and addon.card(f"{THIRD} is:suspended")
    free_all(anki.col)
    assert not anki.cards("is:suspended or tag:drillbook::waiting")


def test_cleared_cards_that_had_left_come_back(addon, vault, anki, clear):
    anki.col.sched.suspend_cards([addon.card("dog card:1").id])
    vault.write("Facts.md", FEWER_FACTS)
    assert "3 retired" in addon.update()
    clear()
    assert addon.update() == "up to date"
    vault.write("Facts.md", FACTS)
    assert "3 back" in addon.update()
    assert addon.card("deck:Vault::Old is:suspended").id == addon.card("dog card:1").id
    assert not anki.cards("tag:drillbook::retired or tag:drillbook::dropped")


def test_a_retired_card_that_the_user_had_suspended_stays_so_after_a_clearing(addon, vault, anki):
    anki.col.sched.suspend_cards([addon.card("Peru").id])
    vault.write("Facts.md", FEWER_FACTS)
    addon.update()
    anki.clear_custom_data()
    vault.write("Facts.md", FACTS)
    addon.update()
    assert addon.card("deck:Vault::Old is:suspended").id == addon.card("Peru").id


def test_cards_that_the_user_woke_stay_awake_after_a_clearing(addon, vault, anki):
    anki.col.sched.unsuspend_cards([addon.card(THIRD).id])
    vault.write("Facts.md", FEWER_FACTS)
    addon.update()
    anki.col.sched.unsuspend_cards([addon.card("Peru").id])
    anki.clear_custom_data()
    assert addon.update() == "up to date" and len(anki.cards(f"-is:suspended (Peru or {THIRD})")) == 2


def test_a_card_that_the_user_moved_back_stays_there_after_a_clearing(addon, vault, anki):
    vault.edit("Facts.md", "Old", "New")
    addon.update()
    time.sleep(1.1)  # Anki counts whole seconds
    anki.col.set_deck([addon.card("Peru").id], anki.col.decks.id("Vault::Old"))
    anki.clear_custom_data()
    assert addon.update() == "up to date" and addon.card("Peru deck:Vault::Old")


def test_every_mark_is_put_back_and_one_undo_takes_the_clearing_back(addon, anki):
    card = addon.card("Peru")
    anki.col.tags.bulk_add([card.nid], "drillbook::retired")
    card.custom_data = with_marks(card.custom_data, LARGEST)
    anki.col.update_card(card)
    sweep(anki.col)
    reschedule_as_fsrs_helper_does(addon.card("Peru"))
    anki.clear_custom_data()
    sweep(anki.col)
    assert addon.card("Peru").custom_data == card.custom_data
    anki.col.undo()
    assert "reschedule" in addon.card("Peru").custom_data


@pytest.mark.parametrize("pause", [0, 1.1])
def test_marks_that_an_undo_took_stay_away(addon, vault, anki, pause):
    time.sleep(pause)
    vault.write("Facts.md", FEWER_FACTS.replace("Old", "New"))
    summary = addon.update()
    anki.col.undo()
    assert "2 moved, 3 retired" in summary and addon.update() == summary


def test_all_our_marks_at_their_largest_leave_room_for_fsrs_helper(addon):
    card = addon.card("Peru")
    card.custom_data = with_marks(card.custom_data, LARGEST)
    assert len(card.custom_data) < 65
    reschedule_as_fsrs_helper_does(card)
    assert marks_in(addon.card("Peru").custom_data) == LARGEST


def test_the_long_marks_of_release_2_are_made_short(addon):
    written = '{"dbDeck":4294967295,"dbLog":[0,0],"dbWait":0,"dbMiss":"12ab134cd256ef1789a2"}'
    set_custom_data(addon.card("Peru"), written)
    assert addon.update() == "up to date" and len(addon.card("Peru").custom_data) < 65
    marks = Marks(placed=4294967295, logged=[0, 0], waiting=0, mistakes="12ab134cd256ef1789a2")
    assert marks_in(addon.card("Peru").custom_data) == marks


@pytest.mark.parametrize("fixtures", ["format-1", "format-2", "format-3"])
def test_the_marks_of_earlier_releases_are_read_and_outlive_a_clearing(tmp_path, fixtures):
    names = {"dbOff": "retired", "dbDeck": "placed", "dbLog": "logged", "dbWait": "waiting", "dbPos": "position"}
    backup = shutil.copy(ROOT / "tests" / "fixtures" / fixtures / "Studied.colpkg", tmp_path)
    with Anki(tmp_path / "anki", backup=backup) as anki:
        stored = {card.id: json.loads(card.custom_data) for card in anki.cards() if card.custom_data}
        sweep(anki.col)
        anki.clear_custom_data()
        sweep(anki.col)
        assert stored
        for card, data in stored.items():
            expected = Marks(**{names.get(key, "mistakes"): value for key, value in data.items()})
            assert marks_in(anki.col.get_card(card).custom_data) == expected


@pytest.mark.parametrize("theirs", [{"v": "helper"}, {"v": "é" * 30}, {"v": "x" * 92}])
def test_another_addons_data_stays_even_if_it_leaves_us_no_room(addon, vault, theirs):
    set_custom_data(addon.card("Peru"), json.dumps(theirs, ensure_ascii=False, separators=(",", ":")))
    vault.edit("Facts.md", "Capital of Peru? :: Lima", "")
    assert addon.update() == "1 retired" and addon.update() == "up to date"
    vault.write("Facts.md", FACTS)
    assert addon.update() == "1 back"
    assert json.loads(addon.card("Peru -is:suspended").custom_data).items() >= theirs.items()


@pytest.mark.parametrize(
    ("between", "undos"),
    [
        (lambda col: col.set_config("theirs", 1), 1),
        (lambda col: [col.set_config("theirs", number) for number in range(50)], 1),
        (lambda col: col.update_cards([]), 1),
        (lambda col: col.set_config("theirs", 1, undoable=True), 2),
        (lambda col: col.db.execute("UPDATE cards SET flags = 1"), 0),  # which ends Anki's undo history
    ],
)
def test_a_level_is_freed_whatever_another_addon_did_after_the_answer(addon, anki, between, undos):
    anki.review(FIRST)
    between(anki.col)
    assert free_after_answer(anki.col, addon.card(FIRST).id) and addon.card(f"{SECOND} is:buried")
    for _ in range(undos):
        anki.col.undo()
    assert len(anki.cards(f"({FIRST} is:new) or ({SECOND} is:suspended)")) == (2 if undos else 0)


def test_another_addon_can_add_to_the_answers_step_after_us(addon, anki):
    anki.review(FIRST)
    free_after_answer(anki.col, addon.card(FIRST).id)
    step = anki.col.undo_status().last_step
    anki.col.set_user_flag_for_cards(1, [addon.card("Peru").id])
    anki.col.merge_undo_entries(step)
    assert anki.col.undo_status().undo == "Answer Card"
