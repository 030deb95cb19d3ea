"""Cards and schedules that another plugin made before we came."""

import json
import time

import pytest

from tests.support.commands import run


def their_note(anki, note_type, *fields):
    note = anki.col.new_note(anki.col.models.by_name(note_type))
    note.fields[: len(fields)] = fields
    anki.col.add_note(note, anki.col.decks.id("Theirs"))
    return note.id


def schedules(anki, search):
    return sorted((card.type, card.queue, card.due, card.ivl, card.factor, card.reps) for card in anki.cards(search))


@pytest.fixture
def switched(addon, vault, anki):
    peru = their_note(anki, "Basic", "Capital of Peru?", "Lima")
    dog = their_note(anki, "Basic (and reversed card)", "dog", "Hund")
    chile = their_note(anki, "Basic", "Capital of Chile?", "Santiago")
    anki.review("-Chile")
    anki.review("dog card:2")
    vault.write(
        "Note.md",
        f"Capital of Peru? :: Lima\n<!--ID: {peru}-->\n\ndog ::: Hund\n^{dog}\n\n"
        f"Capital of Chile? :: Santiago ^{chile}\n\nRoot of 81? :: 9\n<!--ID: 1700000000012-->\n",
    )
    return addon


@pytest.mark.parametrize("imported_plainly", [False, True])
def test_our_cards_take_their_schedules_in_one_undo_step_and_with_no_full_sync(switched, vault, anki, imported_plainly):
    if imported_plainly:
        anki.load(vault.build().written)
    theirs, before, schema = schedules(anki, "deck:Theirs -Chile"), switched.state(), "SELECT scm FROM col"
    last_change_of_schema = anki.col.db.scalar(schema)
    assert switched.survey().count_duplicates() == 3
    assert switched.update().endswith("3 scheduled, 4 replaced")
    assert schedules(anki, "deck:Vault -is:new") == theirs
    assert switched.card("deck:Vault dog card:2").reps == 2 and len(anki.cards("deck:Vault is:new")) == 2
    assert len(anki.cards("deck:Theirs is:suspended tag:drillbook::replaced")) == len(anki.cards("deck:Theirs")) == 4
    assert anki.col.db.scalar(schema) == last_change_of_schema and switched.update() == "up to date"
    anki.col.undo()
    assert switched.state() == before


def test_the_user_may_keep_both(switched, anki):
    theirs = schedules(anki, "deck:Theirs")
    update = switched.survey()
    update.leave_duplicates()
    update.apply()
    assert schedules(anki, "deck:Theirs") == theirs and len(anki.cards("deck:Vault is:new")) == 5


def test_a_card_that_the_user_had_suspended_stays_out_of_the_reviews(switched, anki):
    anki.col.sched.suspend_cards([switched.card("Peru").id])
    switched.update()
    assert switched.card("deck:Vault is:suspended").id == switched.card("deck:Vault Peru prop:reps=1").id


def test_of_two_schedules_the_one_with_more_reviews_stays(switched, vault, anki):
    anki.load(vault.build().written)
    for _ in range(2):
        anki.review("deck:Vault Peru")
    ours = schedules(anki, "deck:Vault Peru")
    switched.update()
    assert schedules(anki, "Peru -is:suspended") == ours


def test_clozes_are_paired_by_what_they_hide(addon, vault, anki):
    note = their_note(anki, "Cloze", "The capital of {{c2::Peru}} is {{c1::Lima}}.")
    anki.review("card:1")
    vault.write("Note.md", f"#flashcards\n\nThe capital of ==Peru== is ==Lima==.\n<!--ID: {note}-->\n")
    addon.update()
    assert {hidden: card.reps for hidden, card in anki.clozes().items()} == {"Peru": 0, "Lima": 1}


def test_an_id_that_was_pasted_onto_another_card_gives_it_nothing(addon, vault, anki):
    note = their_note(anki, "Basic", "Capital of Peru?", "Lima")
    anki.review()
    vault.write("Note.md", f"Root of 81? :: 9\n<!--ID: {note}-->\n\nCapital of Peru? :: Lima\n<!--ID: {note}-->\n")
    addon.update()
    assert (addon.card("deck:Vault 81").reps, addon.card("deck:Vault Peru").reps) == (0, 1)


def test_a_plain_build_warns_and_check_finds_the_line(switched, vault):
    assert "warning[other-plugin]" in run("build", vault.root, "-o", vault.package).stderr
    [finding] = json.loads(run("check", vault.root, "--json").stdout)
    assert (finding["code"], finding["line"]) == ("other-plugin", 1) and "4 cards" in finding["message"]


@pytest.mark.parametrize("route", ["add-on", "import", "import, then add-on"])
def test_under_fsrs_a_spaced_repetition_schedule_counts_from_its_last_review(addon, vault, anki, route):
    def good(card):
        return anki.col._backend.get_scheduling_states(card.id).good.normal.review.scheduled_days

    anki.col.set_config("fsrs", True)
    vault.write("Note.md", f"#flashcards\n\nRoot of 81? :: 9\n<!--SR:!{time.strftime('%Y-%m-%d')},100,250-->\n")
    if route != "add-on":
        anki.load(vault.build().written, with_scheduling=route == "import")
    if route != "import":
        addon.update()
    card = addon.card("81")
    assert (time.time() - card.last_review_time) / 86_400 == pytest.approx(100, abs=1)
    assert good(card) > 200  # with no time of its last review, it is about 110


def test_a_schedule_that_release_1_imported_gets_its_time_when_fsrs_is_on(addon, vault, anki):
    vault.write("Note.md", f"#flashcards\n\nRoot of 81? :: 9\n<!--SR:!{time.strftime('%Y-%m-%d')},100,250-->\n")
    addon.update()
    card = addon.card("81")
    card.last_review_time = None
    anki.col.update_card(card)
    assert addon.update() == "up to date"
    anki.col.set_config("fsrs", True)
    assert (addon.update(), addon.update()) == ("1 scheduled", "up to date")
    assert (time.time() - addon.card("81").last_review_time) / 86_400 == pytest.approx(100, abs=1)


def test_no_last_review_lies_in_the_future(addon, vault):
    vault.write("Note.md", "#flashcards\n\nRoot of 81? :: 9\n<!--SR:!2099-01-01,3,250-->\n")
    addon.update()
    assert addon.card("81").last_review_time <= time.time()


def test_an_id_that_is_left_only_beside_another_card_gives_it_nothing(addon, vault, anki):
    note = their_note(anki, "Basic", "Capital of Peru?", "Lima")
    anki.review()
    vault.write("Note.md", f"Capital of Chile? :: Santiago\n<!--ID: {note}-->\n")
    assert addon.update() == "1 new" and addon.card("Peru -is:suspended").reps == 1


def test_each_direction_keeps_its_schedule_where_the_sides_have_changed_places(addon, vault, anki):
    note = their_note(anki, "Basic (and reversed card)", "dog", "Hund")
    anki.review("card:1")
    vault.write("Note.md", f"Hund ::: dog\n^{note}\n")
    addon.update()
    assert "dog" in addon.card("deck:Vault prop:reps=1").question()


def test_a_card_that_is_mostly_pictures_hands_over_too(addon, vault, anki):
    note = their_note(anki, "Basic", '<img src="scan_1.png">', "The femur")
    anki.review()
    vault.write("Note.md", f"![[scan 1.png]] :: A thigh bone\n<!--ID: {note}-->\n")
    addon.update()
    assert addon.card("deck:Vault").reps == 1
