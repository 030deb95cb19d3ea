import errno
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from drillbook.deck.apkg import collection
from drillbook.history.ledger import text
from drillbook.model.problems import DrillbookError
from tests.support.commands import run
from tests.support.needs import missing

KILLED_AT = """
import os, sys
from drillbook.apps.cli.app import main
countdown = int(sys.argv.pop(1))
def hook(event, arguments):
    global countdown
    if event == "os.rename" or (event == "open" and str(arguments[0]).endswith(".tmp")):
        countdown -= 1
        if countdown < 0:
            os._exit(9)
sys.addaudithook(hook)
main()
"""


def test_the_same_notes_and_ledger_give_the_same_bytes(vault):
    vault.write("a.png", "x")
    vault.write("Note.md", "#flashcards\nq ::: ![[a.png]]\n\n==a== b")
    outputs = []
    for hash_seed in ("1", "2"):
        run(
            "build",
            vault.root,
            "-o",
            vault.package,
            "--drills",
            "singularity",
            env={**os.environ, "PYTHONHASHSEED": hash_seed},
        )
        outputs.append((vault.package.read_bytes(), vault.ledger.read_bytes()))
    assert outputs[0] == outputs[1]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[: data.rindex(b"\n[")], "cut short"),
        (lambda data: data.replace(b'"basic",', b'"basic,'), "cannot be read"),
        (lambda data: data.replace(b"[0]", b'"0"'), "cannot be read"),
        (lambda data: b"", "does not begin"),
        (lambda data: data.replace(b"ledger 6", b"ledger 7"), "newer"),
    ],
)
def test_a_damaged_or_newer_ledger_is_refused_and_kept(vault, damage, message):
    vault.guids("a :: 1\nb :: 2")
    package, damaged = vault.package.read_bytes(), damage(vault.ledger.read_bytes())
    vault.ledger.write_bytes(damaged)
    with pytest.raises(DrillbookError, match=message):
        vault.build()
    assert (vault.package.read_bytes(), vault.ledger.read_bytes()) == (package, damaged)


def test_a_ledger_that_windows_or_git_rewrote_opens(vault):
    before = vault.guids("Capital :: Lima") and vault.guids("Peru's capital :: Lima")
    vault.ledger.write_bytes(b"\xef\xbb\xbf" + vault.ledger.read_bytes().replace(b"\n", b"\r\n"))
    assert vault.guids() == before


def diverge(vault):
    """Two computers each reword a card and add one. Returns their ledgers and all guids."""
    vault.guids("Capital :: Lima\nLongest river :: Nile")
    base, ledgers, guids = vault.ledger.read_bytes(), [], {}
    for start, edited in (("x :: 1", "new x :: 1"), ("y :: 2", "new y :: 2")):
        vault.ledger.write_bytes(base)
        vault.guids(f"Capital :: Lima\nLongest river :: Nile\n{start}")
        guids.update(vault.guids(f"Capital :: Lima, {start[0]}\nLongest river :: Nile\n{edited}"))
        ledgers.append(vault.ledger.read_bytes())
    vault.write("Note.md", "Capital :: Lima, x\nLongest river :: Nile\nnew x :: 1\nnew y :: 2")
    return base, ledgers, guids


def test_a_git_conflict_is_merged_by_guid(vault, tmp_path):
    if not shutil.which("git"):
        missing("git is not installed")
    base, ledgers, guids = diverge(vault)
    paths = [tmp_path / name for name in ("ours", "base", "theirs")]
    for path, data in zip(paths, (ledgers[0], base, ledgers[1]), strict=True):
        path.write_bytes(data)
    merged = subprocess.run(["git", "merge-file", "-p", "--diff3", *paths], capture_output=True).stdout
    assert b"<<<<<<<" in merged
    vault.ledger.write_bytes(merged)
    assert vault.guids() == guids and b"<<<<<<<" not in vault.ledger.read_bytes()
    mods = [text.parse(data).entries[guids["Capital"]].mod for data in (vault.ledger.read_bytes(), ledgers[1])]
    assert mods[0] > mods[1]


@pytest.mark.parametrize(
    "name", ["drillbook (conflicted copy 2030-01-02).ledger", "drillbook.sync-conflict-1-A.ledger"]
)
def test_a_conflicted_copy_is_merged_once(vault, name):
    _, ledgers, guids = diverge(vault)
    vault.write(name, ledgers[0])
    assert vault.guids() == guids
    again = vault.build()
    assert again.before == again.after and [problem.code for problem in again.problems] == ["ledger"]


@pytest.mark.parametrize("moment", range(4))
def test_a_kill_leaves_a_ledger_that_knows_the_package(vault, anki, moment):
    guid = vault.guids("Capital :: Lima")["Capital"]
    vault.write("Note.md", "Peru's capital :: Lima\nnew :: card")
    command = [sys.executable, "-B", "-c", KILLED_AT, str(moment), "build", vault.root, "-o", vault.package]
    assert subprocess.run(command, capture_output=True).returncode == 9
    anki.load(vault.package)
    known = text.parse(vault.ledger.read_bytes()).entries
    assert all(known[card.note().guid].mod >= card.note().mod for card in anki.cards())
    assert vault.guids()["Peru's capital"] == guid


def test_a_full_temporary_folder_is_named_and_nothing_changes(vault, monkeypatch):
    vault.guids("a :: 1")
    vault.write("Note.md", "a :: 2")
    before = vault.ledger.read_bytes(), vault.package.read_bytes()
    monkeypatch.setattr(collection, "_QUICK", "PRAGMA max_page_count = 2")
    with pytest.raises(DrillbookError, match=r"drillbook-\w+ \(database or disk is full\)\. Make room"):
        vault.build()
    assert (vault.ledger.read_bytes(), vault.package.read_bytes()) == before


@pytest.mark.parametrize("failing_write", [1, 2])
def test_a_full_disk_changes_nothing(vault, monkeypatch, failing_write):
    vault.guids("a :: 1")
    vault.write("Note.md", "a :: 2")
    before = {path: path.read_bytes() for path in vault.root.parent.rglob("*") if path.is_file()}
    writes = iter(range(1, 9))

    def fsync(descriptor):
        if next(writes) == failing_write:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(DrillbookError, match="No space left"):
        vault.build()
    assert {path: path.read_bytes() for path in vault.root.parent.rglob("*") if path.is_file()} == before


def test_two_builds_at_once_lose_nothing(vault):
    for folder in "AB":
        vault.write(f"{folder}/a.md", "\n".join(f"{folder} {n} :: {n}" for n in range(300)))
    commands = [[sys.executable, "-m", "drillbook", "build", vault.root / f, "-o", vault.package] for f in "AB"]
    builds = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for command in commands]
    assert [build.wait() for build in builds] == [0, 0]
    assert len(text.parse(vault.ledger.read_bytes()).entries) == 600
    assert zipfile.ZipFile(vault.package).testzip() is None


def test_a_read_only_vault_keeps_its_history_and_choices_also_once_it_is_writable(vault):
    guids = vault.guids("Capital of Peru? :: Lima\nRoot of 81? :: 9")
    stored = vault.ledger.read_bytes()
    vault.root.chmod(0o555)
    guids |= vault.guids("What is the capital of Peru? :: Lima\nRoot of 81? :: 9\nCapital of Chile? :: Santiago")
    assert run("reject", guids["Root of 81?"], vault.root).returncode == 0 and vault.ledger.read_bytes() == stored
    vault.root.chmod(0o755)
    now = vault.guids("What is the capital of Peru? :: Lima\nRoot of 81? :: 9\nThe capital of Chile? :: Santiago")
    assert list(now.values()) == [guids["Capital of Peru?"], guids["Capital of Chile?"]]


def test_a_read_only_vault_builds_and_says_where_its_ledger_is(vault, tmp_path):
    vault.write("Note.md", "a :: 1")
    vault.root.chmod(0o555)
    assert "--state" in run("build", vault.root, "-o", vault.package).stdout and not vault.ledger.exists()
    assert "read-only" not in run("build", vault.root, "-o", vault.package, "--state", tmp_path / "state").stdout
    assert (tmp_path / "state" / "drillbook.ledger").exists()
    vault.root.chmod(0o755)


def test_recovery_after_a_build_without_the_ledger_still_finds_a_reworded_card(vault, tmp_path):
    [guid] = vault.guids("Capital of Peru? :: Lima").values()
    earlier = vault.package.rename(tmp_path / "earlier.apkg")
    vault.ledger.unlink()
    meanwhile = vault.guids("What is the capital of Peru? :: Lima\n\nRoot of 81? :: 9")
    assert run("recover", earlier, vault.root).returncode == 0
    assert vault.guids() == {**meanwhile, "What is the capital of Peru?": guid} != meanwhile
