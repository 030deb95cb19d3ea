"""`drillbook setup`, which puts the add-on into Anki's own folder."""

import importlib
import json
import sys

import pytest

from drillbook.apps.addon.installing import anki_folder, install_addon
from drillbook.apps.addon.plugin.settings import AddonSettings
from drillbook.model.problems import DrillbookError
from tests.support.commands import run
from tests.support.desktop import in_desktop, press
from tests.support.desktop_addon import finished, menu
from tests.support.vault import TestVault


def set_up(folder, name):
    vault = TestVault(folder / name)
    vault.write("Note.md", f"What is in {name}? :: A card")
    assert run("setup", vault.root, "--anki-folder", folder / "anki").returncode == 0
    return vault


def from_one_command_to_a_deck(desktop, folder):
    first = set_up(folder, "First")
    importlib.invalidate_caches()
    desktop.mw.addonManager.loadAddons()
    assert [addon.human_name() for addon in desktop.mw.addonManager.all_addon_meta()] == ["Drillbook"]
    assert finished(desktop, desktop.reopen_profile) == "Drillbook: 1 new."

    set_up(folder, "First")
    assert finished(desktop, desktop.reopen_profile) == "Drillbook: up to date."

    desktop.mw.pm.create("Brother")
    second = set_up(folder, "Second")
    desktop.when_asked(lambda dialog: press(dialog, "Cancel"))
    for _ in ("asked", "not asked again"):
        assert finished(desktop, desktop.reopen_profile) == "Drillbook: up to date."
    assert AddonSettings(menu().settings().folder.parent, "Brother").add_offered_vaults()
    set_up(folder, "Second")
    asked = desktop.when_asked(lambda dialog: press(dialog, "Save"))
    assert finished(desktop, desktop.reopen_profile) == "Drillbook: 1 new." and "this profile" in asked[0]
    assert [vault.path for vault in menu().settings().vaults] == [str(first.root), str(second.root)]


def test_the_deck_arrives_with_no_question_unless_anki_has_several_profiles(tmp_path):
    in_desktop(from_one_command_to_a_deck, tmp_path)


def test_an_upgrade_keeps_what_the_addon_stored(tmp_path, monkeypatch):
    monkeypatch.setenv("ANKI_BASE", str(tmp_path))
    (tmp_path / "prefs21.db").touch()
    folder = tmp_path / "addons21" / "drillbook_addon"
    (folder / "user_files").mkdir(parents=True)
    stored = {
        "user_files/settings.json": "{}",
        "meta.json": '{"disabled": true, "mod": 5}',
        "menu.py": "old",
        "gone.py": "old",
    }
    for name, text in stored.items():
        (folder / name).write_text(text, encoding="utf-8")
    assert run("setup").returncode == 0
    assert [path.read_bytes() for path in (folder / "user_files").iterdir()] == [b"{}"]
    assert json.loads((folder / "meta.json").read_bytes()).items() >= {"disabled": False, "mod": 5}.items()
    assert b"def install" in (folder / "menu.py").read_bytes() and not (folder / "gone.py").exists()


def test_nothing_is_installed_without_anki_or_for_a_vault_that_is_not_there(tmp_path, vault):
    without_anki = run("setup", vault.root, "--anki-folder", tmp_path)
    (tmp_path / "prefs21.db").touch()
    without_vault = run("setup", tmp_path / "Nowhere", "--anki-folder", tmp_path)
    assert "open it once" in without_anki.stderr and "does not exist" in without_vault.stderr
    assert without_anki.returncode == without_vault.returncode == 1 and not (tmp_path / "addons21").exists()


def test_on_macos_the_profiles_are_where_anki_has_them_whatever_xdg_says(tmp_path, monkeypatch):
    monkeypatch.delenv("ANKI_BASE", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setattr(sys, "platform", "darwin")
    assert anki_folder() == tmp_path / "Library" / "Application Support" / "Anki2"


def test_an_addon_that_windows_hid_from_anki_is_no_success(tmp_path):
    """A link stands in for the redirection, which shows in a file's real path in the same way."""
    (private := tmp_path / "Packages" / "Python" / "LocalCache").mkdir(parents=True)
    (tmp_path / "prefs21.db").touch()
    (tmp_path / "addons21").symlink_to(private)
    with pytest.raises(DrillbookError, match=r"Microsoft Store.*drillbook addon"):
        install_addon(tmp_path, None)


def test_a_setup_that_fails_halfway_replaces_no_file(tmp_path):
    (tmp_path / "prefs21.db").touch()
    (folder := tmp_path / "addons21" / "drillbook_addon").mkdir(parents=True)
    (folder / "changes.py").write_bytes(b"old")
    (folder / "wording.py").symlink_to(tmp_path / "no folder" / "wording.py")
    assert "could not be written" in run("setup", "--anki-folder", tmp_path).stderr
    assert (folder / "changes.py").read_bytes() == b"old" and not list(folder.glob(".*"))
