"""The installed add-on and a program of another version."""

import importlib
import sys
from types import ModuleType

import pytest

from drillbook.version import VERSION
from tests.support.addon import program_of_version
from tests.support.commands import run


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "prefs21.db").touch()
    assert run("setup", "--anki-folder", tmp_path).returncode == 0
    return tmp_path / "addons21" / "drillbook_addon"


@pytest.fixture
def start_anki(folder):
    """Loads the installed code, without the menu, and gives its module `upgrading`."""

    def quit_anki():
        for name in [name for name in sys.modules if name.startswith("installed_addon")]:
            del sys.modules[name]

    def start():
        quit_anki()
        sys.modules["installed_addon"] = ModuleType("installed_addon")
        sys.modules["installed_addon"].__path__ = [str(folder)]
        return importlib.import_module("installed_addon.upgrading")

    yield start
    quit_anki()


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*.*") if path.suffix != ".pyc"}


def test_a_newer_program_installs_its_addon_and_nothing_runs_until_a_restart(folder, start_anki, tmp_path):
    (folder / "user_files" / "settings.json").write_bytes(b'{"vaults": {}}')
    (folder / "menu.py").write_bytes(b"old")
    newer, upgrading = program_of_version("0.100.0", tmp_path), start_anki()
    for _ in ("installs", "only asks again"):
        with pytest.raises(upgrading.RestartNeeded, match=r"0\.100\.0 is installed\. Restart Anki"):
            upgrading.match_program(newer)
    assert b"def install" in (folder / "menu.py").read_bytes()
    assert (folder / "user_files" / "settings.json").read_bytes() == b'{"vaults": {}}'
    before = contents(folder)
    start_anki().match_program(newer)
    assert contents(folder) == before


def test_an_older_program_installs_nothing_and_both_versions_are_named(folder, start_anki, tmp_path):
    upgrading, before = start_anki(), contents(folder)
    with pytest.raises(upgrading.runner.Failed, match=rf"Drillbook {VERSION}, but .* the older Drillbook 0\.1\.0"):
        upgrading.match_program(program_of_version("0.1.0", tmp_path))
    assert contents(folder) == before


def test_another_program_is_not_taken_for_drillbook(start_anki):
    upgrading = start_anki()
    with pytest.raises(upgrading.runner.Failed, match="is not Drillbook"):
        upgrading.match_program([sys.executable])
