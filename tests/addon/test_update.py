"""What the add-on does to a real collection. test_desktop.py drives it through Anki's window."""

import time

import pytest

from drillbook.apps.addon.plugin import changes
from drillbook.apps.addon.plugin.deletions import notice_arrivals
from tests.support.addon import Addon
from tests.support.vault import TestVault

CARDS = "#flashcards/Old\n\nCapital of Peru? :: Lima\n\ndog ::: Hund\n\nThe ==mean== and the ==median== are averages.\n"


@pytest.fixture
def addon(vault, anki, tmp_path):
    vault.write("Note.md", CARDS)
    addon = Addon(vault, anki, tmp_path / "user_files")
    assert addon.update() == "5 new"
    return addon


def test_nothing_is_touched_when_nothing_changed(addon):
    addon.col.tags.bulk_add(addon.col.find_notes(""), "mine")
    assert not addon.survey().is_needed() and addon.update() == "up to date"


def test_a_change_keeps_history_and_the_users_tags_and_replaces_ours(addon, vault, anki):
    vault.edit("Note.md", "Lima", "Lima #geo")
    addon.update()
    anki.review()
    vault.edit("Note.md", "Lima #geo", "Lima, by the sea #towns")
    vault.build()
    addon.col.tags.bulk_add(addon.col.find_notes("Peru"), "marked mine")
    addon.col.db.execute("UPDATE notes SET mod = mod + 60")  # touched after the build, so an import would skip it
    assert addon.update(build=False) == "1 changed"
    card = addon.card("Peru")
    assert "by the sea" in card.answer() and card.reps == 1
    assert sorted(card.note().tags) == ["drillbook::basic", "marked", "mine", "towns"]


def test_an_edit_made_in_anki_stays_until_a_refresh(addon, vault):
    note = addon.card("Peru").note()
    note["Back"] = "My own words"
    addon.col.update_note(note)
    addon.col.db.execute("UPDATE notes SET mod = mod - 60")
    vault.build(refresh=("Note",))
    assert "changed" in addon.update(build=False) and "Lima" in addon.card("Peru").answer()
    addon.col.db.execute("UPDATE notes SET mod = mod + 60, flds = replace(flds, 'Lima', 'Mine')")
    assert addon.update() == "up to date" and "Mine" in addon.card("Peru").answer()


def test_a_change_brings_its_pictures_and_its_new_siblings(addon, vault, anki):
    vault.write("map.svg", "<svg/>")
    vault.edit("Note.md", "Peru? :: Lima", "Peru? ::: Lima ![[map.svg]]")
    vault.edit("Note.md", "averages", "==averages==")
    vault.edit("Note.md", "flashcards/Old", "flashcards/New")
    addon.update()
    assert len(anki.cards("deck:Vault::New")) == len(anki.cards()) == 7
    assert not addon.col.media.check().missing


def test_only_the_new_notes_media_is_imported_with_them(addon, vault):
    vault.write("a.svg", "<svg/>")
    vault.write("More.md", "Which shape? :: ![[a.svg]]")
    assert addon.update() == "1 new" and not addon.col.media.check().missing


def test_cards_follow_the_vault_unless_the_user_moved_them(addon, vault, anki):
    col = addon.col
    col.set_deck([addon.card("Peru").id], col.decks.id("Mine"))
    old = col.decks.by_name("Vault::Old")
    col.decks.set_config_id_for_deck_dict(old, preset := col.decks.add_config_returning_id("Slow"))
    vault.edit("Note.md", "flashcards/Old", "flashcards/Between")
    vault.build()  # many builds may pass between two updates
    vault.edit("Note.md", "flashcards/Between", "flashcards/New")
    assert addon.update() == "4 moved"
    assert len(anki.cards("deck:Vault::New")) == 4 and addon.card("deck:Mine")
    assert col.decks.by_name("Vault::Old") is None and col.decks.by_name("Vault::New")["conf"] == preset
    col.set_deck([addon.card("dog card:1").id], col.decks.id("Vault::Old"))
    assert addon.update() == "up to date"


def test_a_card_in_a_filtered_deck_stays_there_and_gets_a_new_home(addon, vault, anki):
    col = addon.col
    deck = col.sched.get_or_create_filtered_deck(0)
    deck.name, deck.config.search_terms[0].search = "Cram", "Peru"
    del deck.config.search_terms[1:]
    cram = col.sched.add_or_update_filtered_deck(deck).id
    vault.edit("Note.md", "flashcards/Old", "flashcards/New")
    addon.update()
    assert addon.card("Peru").did == cram
    col.sched.empty_filtered_deck(cram)
    assert addon.card("Peru deck:Vault::New")


def test_what_leaves_the_notes_is_suspended_and_only_that_comes_back(addon, vault, anki):
    anki.review()
    addon.col.sched.suspend_cards([addon.card("Peru").id])
    vault.write("Note.md", "#flashcards/Old\n\ndog :: Hund\n\nThe mean and the ==median== are averages.\n")
    assert addon.update() == "2 changed, 3 retired"
    assert addon.card("tag:drillbook::retired is:suspended Peru")
    assert [card.ord for card in anki.cards("tag:drillbook::dropped is:suspended")] == [1, 0]
    vault.write("Note.md", CARDS)
    assert addon.update() == "2 changed, 3 back"
    assert addon.card("is:suspended").id == addon.card("Peru").id
    assert len(anki.cards("prop:reps=1 -tag:drillbook::retired -tag:drillbook::dropped")) == len(anki.cards()) == 5


def test_a_retired_card_that_the_user_wakes_stays_awake(addon, vault):
    vault.edit("Note.md", "Capital of Peru? :: Lima", "")
    addon.update()
    addon.col.sched.unsuspend_cards([addon.card("Peru").id])
    assert addon.update() == "up to date" and addon.card("Peru -is:suspended")


def test_an_unreadable_note_retires_nothing(addon, vault):
    vault.write("Other.md", "One? :: 1")
    vault.write("Note.md", b"\xe9")
    assert addon.update() == "1 new"


def test_a_deleted_note_stays_away_here_and_on_another_computer(addon, vault, anki, tmp_path):
    addon.col.remove_notes(addon.col.find_notes("Peru"))
    vault.edit("Note.md", "Lima", "Lima.\n\nCapital of Chile? :: Santiago")
    assert addon.update() == "1 new" and not anki.cards("Peru")
    assert Addon(vault, anki, tmp_path / "elsewhere").update() == "up to date"
    assert addon.update(bring_back=True) == "1 new" and addon.card("Peru")
    assert addon.update() == "up to date"


@pytest.mark.parametrize("is_undone", [False, True])
def test_a_note_of_a_plain_import_that_is_deleted_before_any_update_stays_away(addon, vault, anki, is_undone):
    vault.write("More.md", "Root of 81? :: 9")
    anki.load(vault.build().written)
    notice_arrivals(anki.col, addon.folder)  # as after every import and sync
    anki.col.undo() if is_undone else anki.col.remove_notes(anki.col.find_notes("81"))
    notice_arrivals(anki.col, addon.folder)
    assert addon.update() == ("1 new" if is_undone else "up to date")


def edit_in_every_way(vault):
    more = "".join(f"\n#flashcards/Deck{n}\n\nSquare of {n}? :: {n * n}\n" for n in range(40))
    vault.write("More.md", more)
    vault.write("Note.md", "#flashcards/New\n\nCapital of Peru? :: Lima, of course\n\ndog :: Hund\n")


def test_one_undo_takes_it_all_back_and_what_it_removed_comes_again(addon, vault, anki):
    edit_in_every_way(vault)
    addon.update()
    anki.review()
    vault.write("More.md", (vault.root / "More.md").read_text().replace("Deck", "Box") + "\nOne more? :: Yes")
    vault.write("Note.md", CARDS)
    before = addon.state()
    summary = addon.update()
    assert summary == "1 new, 2 changed, 42 moved, 3 back" and addon.col.undo_status().undo == changes.UNDO_NAME
    addon.col.undo()
    assert addon.state() == before
    assert addon.update() == summary


def test_a_failure_halfway_changes_nothing(addon, vault, monkeypatch):
    edit_in_every_way(vault)
    before = addon.state()
    monkeypatch.setattr(changes, "_retire", lambda *arguments: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        addon.update()
    assert addon.state() == before


@pytest.mark.parametrize("chosen", [False, True])
def test_the_import_dialog_keeps_its_defaults_and_no_full_sync_is_forced(addon, vault, chosen):
    col = addon.col
    if chosen:
        addon.anki.load(vault.package, merge_notetypes=True, update_notes=2, update_notetypes=1, with_deck_configs=True)
    before = col._backend.get_import_anki_package_presets(), col.db.scalar("SELECT scm FROM col")
    edit_in_every_way(vault)
    addon.update()
    assert (col._backend.get_import_anki_package_presets(), col.db.scalar("SELECT scm FROM col")) == before
    assert not before[0].with_scheduling


def test_a_newer_look_arrives_and_a_field_that_the_user_added_stays(addon, vault):
    col, card = addon.col, addon.card("Peru")
    note_type = card.note_type()
    col.models.add_field(note_type, col.models.new_field("Mine"))
    col.models.update_dict({**note_type, "css": "old"})
    col.models._clear_cache()
    note = col.get_note(card.nid)
    note["Mine"] = note["Spare1"] = "kept"
    col.update_note(note)
    col.db.execute("UPDATE notetypes SET mtime_secs = 1")
    col.models._clear_cache()
    col.close()
    col.reopen()
    vault.edit("Note.md", "Lima", "Lima, of course")
    addon.update()
    col.models._clear_cache()
    note = col.get_note(card.nid)
    assert (note["Back"], note["Mine"], note["Spare1"]) == ("Lima, of course", "kept", "kept")
    assert "--paper" in note.note_type()["css"] and addon.update() == "up to date"


@pytest.mark.parametrize("imported_plainly", [False, True])
def test_plugin_schedules_arrive_once(addon, vault, anki, imported_plainly):
    due = time.strftime("%Y-%m-%d", time.localtime(addon.col.sched.day_cutoff + 9 * 86_400))
    vault.write("Old.md", f"#flashcards\n\nRoot of 81? :: 9\n<!--SR:!{due},30,270-->\n")
    if imported_plainly:
        vault.build()
        anki.load(vault.package)
    addon.update()
    card = addon.card("81 prop:due=10 is:review")
    assert (card.ivl, card.factor) == (30, 2700)
    addon.col.sched.schedule_cards_as_new([card.id])
    assert addon.update() == "up to date"


def test_a_large_retirement_is_put_to_the_user(addon, vault, anki):
    vault.write("Big.md", "#flashcards/Big\n\n" + "\n".join(f"Square of {n}? :: {n * n}" for n in range(20)))
    addon.update()
    vault.edit("Big.md", "Square of 7? :: 49", "")
    assert addon.survey().large == []
    (vault.root / "Big.md").unlink()
    update = addon.survey()
    assert update.large == [("Vault", 20, 25), ("Vault::Big", 20, 20)]
    update.keep_retired_cards()
    assert not update.is_needed()


@pytest.mark.parametrize("deck", [None, "Chosen"])
def test_a_lost_ledger_is_noticed_and_recovered(vault, anki, tmp_path, deck):
    addon = Addon(vault, anki, tmp_path / "user_files")
    vault.write("Note.md", CARDS)
    vault.build(deck=deck)
    vault.edit("Note.md", "Capital of Peru?", "What is the capital of Peru?")
    addon.update()
    anki.review()
    addon.col.set_deck([addon.card("Peru").id], addon.col.decks.id("Mine"))
    vault.ledger.unlink()
    assert len(addon.survey().strangers[0]) == (3 if deck else 1)
    addon.recover()
    addon.update()
    assert len(anki.cards("prop:reps=1 -is:suspended")) == len(anki.cards()) == 5 and addon.card("deck:Mine")


def test_another_vault_is_left_alone(addon, anki, tmp_path):
    other = TestVault(tmp_path / "elsewhere" / "Other")
    other.write("Note.md", CARDS)
    assert Addon(other, anki, addon.folder).update() == "5 new"
    assert addon.update() == "up to date" and len(anki.cards("-is:suspended")) == 10
