"""The wheel on Windows' own Python, under Wine."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from drillbook.apps.cli.shell import command_lines
from drillbook.history.ledger.store import LedgerStore
from tests.support.vault import TestVault, copy_example

HOLD_AND_REPLACE = """
import pathlib, threading
from drillbook.files import write_atomically
(target := pathlib.Path("held")).write_bytes(b"old")
scanner = target.open("rb")
try:
    pathlib.Path("other").write_bytes(b"")
    pathlib.Path("other").replace(target)
except PermissionError:
    print("refused")
threading.Timer(0.5, scanner.close).start()
write_atomically(target, b"new")
print(target.read_text())
"""
AWKWARD_PATHS = [
    r"C:\Notes",
    r"C:\My notes & (more); it's ^ @ #1 {a,b}",
    r"C:\$(whoami) `n $HOME it's",
    r"C:\%OS%\100% & %%",
    "\\\\server\\my share\\",
]


def sent(vault):
    return {guid: entry.digest for guid, entry in LedgerStore(vault.root).load().entries.items() if not entry.retired}


def test_builds_and_rebuilds_in_worker_processes_give_the_cards_that_linux_does(windows, tmp_path, new_computer):
    ours, theirs = TestVault(tmp_path / "linux" / "Mes études"), TestVault(tmp_path / "windows" / "Mes études")
    copy_example(ours.root)
    notes = [note.relative_to(ours.root) for note in sorted(ours.root.rglob("*.md"))]
    copy_example(theirs.root)
    for note in notes:
        theirs.write(note, b"\xef\xbb\xbf" + (ours.root / note).read_bytes().replace(b"\n", b"\r\n"))
    for expected in ("0 changed", "2 new"):
        ours.build(drills=None)
        assert expected in windows.drillbook("build", theirs.root, "-o", theirs.package, "--jobs", "2")
        assert sent(theirs) == sent(ours) and len(sent(ours)) > 70
        for vault, note in ((vault, note) for vault in (ours, theirs) for note in notes[:2]):
            vault.write(
                note, (vault.root / note).read_bytes() + f"\n\nWhat follows {expected}? :: {note.stem}".encode()
            )


def test_a_folder_can_be_typed_in_another_case(windows, vault):
    vault.write("Maths/Note.md", "One? :: 1")
    [card] = json.loads(windows.drillbook("cards", vault.root / "MATHS", "--json"))
    assert card["source"] == "Maths/Note.md"


def test_the_printed_command_recovers_a_lost_ledger_in_cmd(windows, tmp_path):
    vault = TestVault(tmp_path / "My notes & more")
    vault.write("Note.md", "Capital of Peru? :: Lima")
    windows.drillbook("build", vault.root)
    [guid] = sent(vault)
    vault.edit("Note.md", "Capital of", "What is the capital of")
    windows.drillbook("build", vault.root)
    vault.ledger.unlink()
    [command] = [line for line in windows.drillbook("build", vault.root).splitlines() if "drillbook recover" in line]
    assert guid not in sent(vault) and "Recovered" in windows.type_into_cmd(command)
    windows.drillbook("build", vault.root)
    assert list(sent(vault)) == [guid]


def test_the_addon_that_setup_installs_updates_a_collection(windows, vault, tmp_path, new_computer):
    vault.write("Places.md", "Capital of Peru? :: Lima ![[dot.svg]]\n\n```drill\nuse rank level 1\n```")
    vault.write("Übung/dot.svg", "<svg/>")
    on_linux = TestVault(shutil.copytree(vault.root, tmp_path / "linux" / "Vault")).guids(drills=None)
    (anki := tmp_path / "Anki2").mkdir()
    (anki / "prefs21.db").touch()
    windows.drillbook("setup", vault.root, "--anki-folder", anki)
    result = json.loads(windows.run("python.exe", Path(__file__).with_name("addon_on_windows.py"), anki))
    assert result["updates"][0] == "2 new" and "2 moved" in result["updates"][1] and result["media"] == 1
    assert {guid for guid, _, _ in result["cards"]} == set(on_linux.values())
    assert [on_linux["Capital of Peru?"], "What is the capital of Peru?", 1] in result["cards"]


def test_a_file_that_another_program_holds_is_replaced_once_it_is_free(windows):
    assert windows.run("python.exe", "-c", HOLD_AND_REPLACE).split() == ["refused", "new"]


@pytest.mark.parametrize("shell", ["cmd.exe", "PowerShell"])
def test_a_printed_path_arrives_whole(windows, installed, tmp_path, monkeypatch, shell):
    """PowerShell runs on Linux here, where it reads a command as it does on Windows."""
    (tmp_path / "echo.py").write_text("import sys, json; print('\\n>>' + json.dumps(sys.argv[1:]))", encoding="utf-8")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        printed = [command_lines("join", "1e5", path, "--state", path) for path in AWKWARD_PATHS]
    lines = [each[-1] if shell == "cmd.exe" else each[: len(each) // 2 or 1][-1] for each in printed]
    if shell == "cmd.exe":
        output = "".join(windows.type_into_cmd(line.replace("drillbook", "python echo.py")) for line in lines)
    else:
        script = "\n".join(line.replace("drillbook", f"& '{sys.executable}' echo.py") for line in lines)
        command = [installed / "powershell" / "bin" / "pwsh", "-NoProfile", "-Command", script]
        quiet = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off", "HOME": str(tmp_path)}
        for name, value in quiet.items():
            monkeypatch.setenv(name, value)
        output = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=True).stdout
    arrived = [json.loads(line[2:]) for line in output.splitlines() if line.startswith(">>")]
    paths = [path + "." * path.endswith("\\") for path in AWKWARD_PATHS]
    assert arrived == [["join", "1e5", path, "--state", path] for path in paths]
