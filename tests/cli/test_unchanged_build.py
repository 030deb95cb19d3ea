"""A build in which nothing changed repeats what a whole one would say, without doing its work."""

import os
import shutil
from pathlib import Path

import pytest

from tests.support.vault import TestVault, copy_example, run


def build(vault, *flags):
    report = vault.package.with_suffix(".json")
    result = run("build", vault.root, "-o", vault.package, "--report", report, *flags)
    assert result.returncode == 0, result.stderr
    return result.stdout, result.stderr, report.read_bytes()


def is_written_again(vault, *flags):
    before = vault.package.stat().st_ino if vault.package.exists() else None
    build(vault, *flags)
    return vault.package.stat().st_ino != before


def edit_within_one_tick(vault):
    before = (vault.root / "Note.md").stat()
    vault.edit("Note.md", "Lima", "Lyma")
    os.utime(vault.root / "Note.md", ns=(before.st_atime_ns, before.st_mtime_ns))


def build_a_namesake(vault):
    other = TestVault(vault.root.parent / "elsewhere" / "Vault")
    other.write("Note.md", "Capital of Peru? :: Cusco")
    build(other)


CHANGES = {
    "a note, with its size and time kept": edit_within_one_tick,
    "a new note": lambda vault: vault.write("More/Other.md", "One? :: 1"),
    "a note's name": lambda vault: (vault.root / "Note.md").rename(vault.root / "Peru.md"),
    "an image": lambda vault: vault.write("dot.svg", "<svg></svg>"),
    "a setting": lambda vault: vault.write("drillbook.toml", 'deck = "Other"'),
    "a plugin's setting": lambda vault: vault.plugin(convertFoldersToDecks=True),
    "the ledger": lambda vault: vault.ledger.unlink(),
    "a conflicted copy of it": lambda vault: shutil.copy(vault.ledger, vault.root / "drillbook (2).ledger"),
    "a lost package": lambda vault: vault.package.unlink(),
    "a damaged package": lambda vault: vault.package.write_bytes(b"PK"),
    "another vault of this name": build_a_namesake,
}


@pytest.fixture
def built(vault, new_computer):
    vault.write("Note.md", "Capital of Peru? :: Lima ![[dot.svg]]")
    vault.write("dot.svg", "<svg/>")
    build(vault)
    return vault


@pytest.mark.parametrize("change", CHANGES)
def test_the_package_is_written_again_only_after_a_change_to(built, change):
    assert not is_written_again(built)
    CHANGES[change](built)
    assert is_written_again(built)


@pytest.mark.parametrize("flags", [("--seed", "3"), ("--deck", "Other"), ("--drills", "rank"), ("--refresh", ".")])
def test_a_flag_counts_as_a_change_and_a_refresh_does_each_time(built, flags):
    assert is_written_again(built, *flags)
    assert is_written_again(built, *flags) == ("--refresh" in flags)


def test_it_says_what_a_whole_build_would_and_leaves_the_same_files(vault, new_computer):
    copy_example(vault.root)
    vault.write("Slips.md", "$2 + 2 = 5$\n\nWho wrote it? :: Ada\n\nGone? :: Soon\n\nShown? :: ![[missing.png]]")
    build(vault)
    vault.edit("Slips.md", "Who wrote it? :: Ada\n\nGone? :: Soon", "Who wrote it? :: Ada Lovelace")
    assert "0 new, 0 changed" not in build(vault)[0]
    written = vault.package.stat().st_ino
    quick = build(vault), vault.package.read_bytes(), vault.ledger.read_bytes()
    assert vault.package.stat().st_ino == written and "missing-media" in quick[0][1]
    (receipt,) = Path(os.environ["DRILLBOOK_CACHE"]).glob("*.receipt.cache")
    receipt.unlink()
    assert (build(vault), vault.package.read_bytes(), vault.ledger.read_bytes()) == quick
    assert vault.package.stat().st_ino != written
