"""A build in which nothing changed repeats what a whole one would say, without doing its work."""

import os
import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from drillbook.apps.cli.summary import summary
from tests.support.commands import run
from tests.support.vault import TestVault, copy_read_example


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
    copy_read_example(vault.root)
    vault.write("Slips.md", "$2 + 2 = 5$\n\nWho wrote it? :: Ada\n\nGone? :: Soon\n\nShown? :: ![[missing.png]]")
    build(vault)
    vault.edit("Slips.md", "Who wrote it? :: Ada\n\nGone? :: Soon", "Who wrote it? :: Ada Lovelace")
    assert "0 new, 0 changed" not in build(vault)[0]
    written = vault.package.stat().st_ino
    quick = build(vault), vault.package.read_bytes(), vault.ledger.read_bytes()
    assert vault.package.stat().st_ino == written and "missing-media" in quick[0][1]
    (receipt,) = Path(os.environ["DRILLBOOK_CACHE"]).glob("*.receipt.cache")
    receipt.unlink()
    stdout, *rest = build(vault)
    repeated = stdout.replace(f"Wrote {vault.package}:", f"Nothing has changed. {vault.package} holds")
    assert ((repeated, *rest), vault.package.read_bytes(), vault.ledger.read_bytes()) == quick
    assert vault.package.stat().st_ino != written


def test_a_folder_that_stops_being_a_vault_of_its_own_counts_as_a_change(built):
    inner = TestVault(built.root / "Inner")
    inner.write("Note.md", "One? :: 1")
    inner.build()
    assert "vault of its own" in build(built)[1]
    (inner.root / ".obsidian").rmdir()
    assert "now belong to this vault" in build(built)[0]


def test_a_choice_counts_as_a_change_though_the_ledger_went_back(built):
    built.write("More.md", "One? :: 1")
    guid = built.guids()["One?"]
    build(built)
    before = built.ledger.read_bytes()
    assert run("reject", guid, built.root).returncode == 0
    built.ledger.write_bytes(before)
    assert "1 card in" in build(built)[0]


PARAGRAPHS = st.sampled_from(
    [
        *("Capital of Peru ::: Lima", "Capital of Peru :: Lima", "Capital of Peru :: Cusco", "Peru :: Lima ^abc"),
        *("The ==cat== sat on the ==mat==.", "The ==cat== sat on the mat.", "# Places", "#flashcards/other"),
        "> [!definition] Rank\n> The number of independent columns.",
    ]
)
EDITS = st.tuples(
    st.sampled_from(["a/x.md", "a/y.md", "b/x.md"]), st.lists(PARAGRAPHS), st.sampled_from(["", "a", "b"])
)


@settings(max_examples=60)
@given(st.lists(EDITS, min_size=1, max_size=5))
def test_a_second_build_would_change_nothing(tmp_path_factory, edits):
    vault = TestVault(tmp_path_factory.mktemp("again") / "Vault")
    for folder in "ab":
        vault.write(f"{folder}/z.md", f"Which folder is {folder}? :: This")
    for name, paragraphs, part in edits:
        vault.write(name, "\n\n".join(["#flashcards", *paragraphs]))
        first, package = vault.build(part), vault.package.read_bytes()
        if expected := first.as_unchanged_rebuild():
            second = vault.build(part)
            assert (second.saved_ledger, vault.package.read_bytes()) == (first.saved_ledger, package)
            assert list(summary(second)) == list(summary(expected))


def test_an_output_that_links_to_a_note_is_refused(built):
    built.package.unlink()
    built.package.symlink_to(built.root / "Note.md")
    assert "link to a note" in run("build", built.root, "-o", built.package).stderr
    assert (built.root / "Note.md").read_bytes().startswith(b"Capital")
