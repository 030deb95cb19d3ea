"""A build from the cache, or in several processes, equals a plain one."""

import os
import random
import shutil

import pytest

from drillbook.build import reader, workers
from drillbook.build.cache import Cache
from tests.support.vault import copy_example

EDITS = {
    "a note": lambda vault: vault.edit("Host.md", "Shown", "Seen"),
    "an embedded note": lambda vault: vault.edit("Parts/Guest.md", "guest", "visitor"),
    "an embed of an embed": lambda vault: vault.edit("Parts/Inner.md", "inner", "inside"),
    "an image": lambda vault: vault.write("Parts/dot.svg", "<svg></svg>"),
    "a lost image": lambda vault: (vault.root / "Parts/dot.svg").unlink(),
    "a file that was missing": lambda vault: vault.write("late.png", "x"),
    "a file that no card shows": lambda vault: vault.write("aside.png", "x"),
    "a nearer namesake": lambda vault: vault.write("Guest.md", "another"),
    "a new name": lambda vault: (vault.root / "Host.md").rename(vault.root / "Parts/Host.md"),
    "the preamble": lambda vault: vault.write("preamble.sty", r"\newcommand{\R}{\mathbf{R}}"),
    "a setting": lambda vault: vault.write("drillbook.toml", 'reverse = "never"'),
    "a drill setting": lambda vault: vault.write("drillbook.toml", "fixed_drills = true"),
    "a plugin setting": lambda vault: vault.plugin(singleLineCardSeparator="=>"),
}


@pytest.fixture
def built(vault):
    vault.write(
        "Host.md", "![[aside.png]]\n\nShown in $\\R$? ::: ![[Guest]] ![[dot.svg]] ![[late.png]]\n\nA => b #flashcards"
    )
    vault.write("Parts/Guest.md", "A guest, and ![[Inner]]")
    vault.write("Parts/Inner.md", "the inner one")
    vault.write("Parts/dot.svg", "<svg/>")
    vault.write("preamble.sty", r"\newcommand{\R}{\mathbb{R}}")
    vault.build(drills="rank")
    return vault


def outcome(plan):
    return plan.readings, [(note.card, note.rendered) for note in plan.outcome.issued], plan.looks


def cold(vault, **options):
    shutil.rmtree(os.environ["DRILLBOOK_CACHE"])
    return outcome(vault.build(drills="rank", **options))


@pytest.mark.parametrize("edit", EDITS)
def test_a_cached_build_equals_a_cold_one_after_a_change_to(built, edit):
    before = outcome(built.plan(drills="rank"))
    EDITS[edit](built)
    cached = outcome(built.build(drills="rank"))
    package = built.package.read_bytes()
    assert before != cached == cold(built) and built.package.read_bytes() == package


def test_a_new_seed_is_not_served_from_the_cache(built):
    copy_example(built.root)
    before = outcome(built.build(drills="rank"))
    assert before != outcome(built.build(drills="rank", seed=5)) == cold(built, seed=5)


def test_only_the_edited_note_is_read_again_even_with_its_size_and_time_unchanged(built, monkeypatch):
    read, real = [], reader.Reader.read
    monkeypatch.setattr(reader.Reader, "read", lambda self, *note: read.append(note[0]) or real(self, *note))
    status = (built.root / "Host.md").stat()
    built.edit("Host.md", "Shown", "Known")
    os.utime(built.root / "Host.md", ns=(status.st_atime_ns, status.st_mtime_ns))
    built.build(drills="rank")
    assert read == ["Host.md"]


def test_a_damaged_cache_is_only_a_slow_build(built):
    expected, path, dice = outcome(built.plan(drills="rank")), Cache(built.root).path, random.Random(1)
    whole = path.read_bytes()
    assert not path.is_relative_to(built.root)
    for damaged in (b"", whole[: len(whole) // 2], whole.replace(b"Shown", b"Wrong"), dice.randbytes(5000)):
        path.write_bytes(damaged)
        assert outcome(built.plan(drills="rank")) == expected
    path.unlink()
    path.mkdir()
    assert outcome(built.build(drills="rank")) == expected


@pytest.mark.parametrize("method", ["spawn", "fork"][: 1 + hasattr(os, "fork")])
def test_worker_processes_give_the_same_cards(built, monkeypatch, method):
    copy_example(built.root)
    monkeypatch.setattr(workers, "start_method", lambda: method)
    assert cold(built, jobs=2) == cold(built, jobs=1)
