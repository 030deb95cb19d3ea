"""A file that the add-on or `setup` cannot read is named, and left as it is."""

from pathlib import Path

import pytest

from drillbook.apps.addon.plugin.edits_page import edits_html
from drillbook.apps.addon.plugin.settings import AddonSettings
from drillbook.apps.addon.plugin.stored_files import UnreadableFile, VaultLocation
from drillbook.apps.addon.plugin.sweep import sweep
from tests.support.commands import run

DAMAGES = {
    "cut short": lambda data: data[:-3],
    "emptied": lambda data: b"",
    "zeroed": lambda data: bytes(len(data)),
    "of another shape": lambda data: b"null",
}


@pytest.fixture(params=DAMAGES)
def damage(request):
    def damage(file):
        file.write_bytes(DAMAGES[request.param](file.read_bytes()))
        return file.read_bytes()

    return damage


def test_settings_are_not_saved_over_and_are_whole_once_mended(tmp_path, damage):
    settings, file = AddonSettings(tmp_path, "Student"), tmp_path / "user_files" / "settings.json"
    settings.vaults.append(VaultLocation("Notes"))
    settings.save()
    whole, damaged = file.read_bytes(), damage(file)
    for action in (lambda: AddonSettings(tmp_path, "Student"), settings.save):
        with pytest.raises(UnreadableFile, match=r"settings\.json could not be read \(it is damaged\)"):
            action()
    assert file.read_bytes() == damaged
    file.write_bytes(b"\xef\xbb\xbf" + whole)  # as Notepad saves it
    assert AddonSettings(tmp_path, "Student").vaults == [VaultLocation("Notes")]


def test_a_file_that_is_set_aside_replaces_none_that_was_set_aside_before(tmp_path):
    (file := tmp_path / "user_files" / "settings.json").parent.mkdir()
    for data in (b'{"vaults": 1}', b'{"vaults": {"Student": [1]}}'):
        file.write_bytes(data)
        with pytest.raises(UnreadableFile) as raised:
            AddonSettings(tmp_path, "Student")
        raised.value.set_aside()
    assert AddonSettings(tmp_path, "Student").is_new and len({each.read_bytes() for each in file.parent.iterdir()}) == 2


def test_a_file_that_cannot_be_opened_is_not_taken_for_empty(tmp_path):
    (tmp_path / "user_files" / "settings.json").mkdir(parents=True)
    with pytest.raises(UnreadableFile, match="could not be read"):
        AddonSettings(tmp_path, "Student")


@pytest.mark.parametrize("pattern", ["records/*", "seen/*", "replaced-edits.json", "../anki/drillbook-marks.json"])
def test_an_update_stops_and_changes_nothing_until_the_file_is_set_aside(addon, vault, anki, damage, pattern):
    vault.write("Note.md", "#flashcards/Old\n\nCapital of Peru? :: Cusco\n\nCapital of Chile? :: Santiago")
    addon.update()
    anki.type_into("Peru", Back="Typed first")
    vault.write("Note.md", "#flashcards/New\n\nCapital of Peru? :: Lima\n\nCapital of Chile? :: Santiago")
    addon.update()
    anki.type_into("Peru", Back="Typed second")
    anki.col.remove_notes(anki.col.find_notes("Chile"))
    vault.edit("Note.md", "Lima", "Lima, by the sea")
    [file] = addon.folder.glob(pattern)
    damaged, before = damage(file), addon.state()
    sweep(anki.col)
    with pytest.raises(UnreadableFile, match=file.name) as raised:
        addon.update()
    assert addon.state() == before and file.read_bytes() == damaged
    raised.value.set_aside()
    assert addon.update() == "1 changed" and "Typed second" in edits_html(addon.folder, [])
    assert Path(f"{file}.unreadable-1").read_bytes() == damaged and not anki.cards("Chile")


@pytest.mark.parametrize("name", ["meta.json", "user_files/offered.json"])
def test_setup_names_the_file_and_changes_nothing(tmp_path, vault, damage, name):
    (tmp_path / "prefs21.db").touch()
    run("setup", vault.root, "--anki-folder", tmp_path)
    folder = tmp_path / "addons21" / "drillbook_addon"
    (folder / "menu.py").write_bytes(b"old")
    damaged = damage(folder / name)
    result = run("setup", vault.root, "--anki-folder", tmp_path)
    assert result.returncode == 1 and f"{folder / name} could not be read" in result.stderr
    assert (folder / name).read_bytes() == damaged and (folder / "menu.py").read_bytes() == b"old"
