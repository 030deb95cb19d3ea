"""What the user changes in Anki itself: a card's text, or our note type."""

import pytest

from drillbook.apps.addon.plugin.edits_page import edits_html


@pytest.fixture
def corrected(addon, vault, anki):
    vault.write("Places/Note.md", "Capital of Peru? :: Cusco\n\nCapital of Chile? :: Santiago\n")
    addon.update()
    anki.type_into("Peru", Back="Lima <b>of course</b>")
    return addon


def page(addon):
    return edits_html(addon.folder, addon.survey().kept_edits)


def test_a_correction_stays_when_its_note_is_moved_and_is_listed(corrected, vault):
    (vault.root / "Places").rename(vault.root / "Towns")
    assert corrected.update() == "2 changed, 2 moved"
    answer = corrected.card("Peru deck:Vault::Towns").answer()
    assert "Lima" in answer and "file=Towns%2FNote" in answer and corrected.update() == "up to date"
    listed = page(corrected)
    assert "Lima &lt;b&gt;of course" in listed and "Cusco" in listed and "file=Towns%2FNote" in listed
    assert "Chile" not in listed and "Replaced" not in listed


def test_once_it_is_carried_into_the_note_it_is_no_longer_listed(corrected, vault, anki):
    anki.type_into("Peru", Back="Lima")
    vault.edit("Places/Note.md", "Cusco", "Lima")
    assert corrected.update() == "1 changed" and "no card" in page(corrected)


def test_if_both_changed_the_note_wins_and_what_was_replaced_is_shown(corrected, vault):
    vault.edit("Places/Note.md", "Cusco", "Lima, since 1535")
    update = corrected.survey()
    assert [edit.typed for edit in update.replaced_edits] == ["Lima <b>of course</b>"]
    update.apply()
    assert "since 1535" in corrected.card("Peru").answer()
    assert "Replaced" in page(corrected) and "of course" in page(corrected)


def test_a_correction_to_a_cloze_stays_when_its_note_is_renamed(addon, vault, anki):
    vault.write("Note.md", "#flashcards\n\nThe capital of ==Peru== is ==Cusco==.")
    addon.update()
    anki.type_into("Peru", Text="The capital of {{c1::Peru}} is {{c2::Lima}}.")
    (vault.root / "Note.md").rename(vault.root / "Peru.md")
    assert addon.update() == "2 changed" and list(anki.clozes()) == ["Peru", "Lima"]


@pytest.mark.parametrize("position", [0, 1, None])
def test_new_notes_land_in_a_note_type_to_which_the_user_added_a_field(addon, vault, anki, position):
    vault.write("Note.md", "Capital of Peru? :: Lima")
    addon.update()
    models, note_type = anki.col.models, addon.card("Peru").note_type()
    models.add_field(note_type, field := models.new_field("Mnemonic"))
    if position is not None:
        models.reposition_field(note_type, field, position)
    models.update_dict(note_type)
    before = models.all_names_and_ids(), anki.col.db.scalar("SELECT scm FROM col")
    vault.write("More.md", "Capital of Chile? :: Santiago")
    assert addon.update() == "1 new"
    note = addon.card("Chile").note()
    assert (note.mid, note["Back"], note["Mnemonic"]) == (note_type["id"], "Santiago", "")
    assert (models.all_names_and_ids(), anki.col.db.scalar("SELECT scm FROM col")) == before
    assert addon.update() == "up to date"


def test_a_plain_import_does_so_with_merge_note_types_turned_on(vault, anki):
    vault.write("Note.md", "Capital of Peru? :: Lima")
    anki.load(vault.build().written)
    models, note_type = anki.col.models, anki.cards()[0].note_type()
    models.add_field(note_type, models.new_field("Mnemonic"))
    models.update_dict(note_type)
    anki.col.db.execute("UPDATE notes SET mod = mod - 60")  # an import skips a note touched in the build's own second
    vault.write("Note.md", "Capital of Peru? :: Lima, by the sea\n\nCapital of Chile? :: Santiago")
    anki.load(vault.build().written, merge_notetypes=True)
    assert [card.note().mid for card in anki.cards("sea or Santiago")] == [note_type["id"]] * 2
