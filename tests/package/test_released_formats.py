"""What users stored with a release must open in every later one. Never regenerate these fixtures; add new ones."""

import shutil
from pathlib import Path

import pytest

from tests.support.commands import run
from tests.support.vault import TestVault

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1"


@pytest.fixture
def stored(tmp_path):
    return TestVault(shutil.copytree(FORMAT_1 / "Fixture", tmp_path / "Fixture"))


@pytest.mark.parametrize("keeps_ledger", [True, False])
def test_a_new_build_updates_the_released_notes_in_place(stored, anki, keeps_ledger):
    anki.load(FORMAT_1 / "Fixture.apkg")
    anki.review()
    cards, note_types = [card.id for card in anki.cards()], len(anki.col.models.all())
    if not keeps_ledger:
        stored.ledger.unlink()
        assert run("recover", FORMAT_1 / "Fixture.apkg", stored.root).returncode == 0
    changes = stored.build(drills=None, refresh=(".",)).outcome.changes
    assert (changes.new, changes.retired, changes.dropped) == ([], [], [])
    log = anki.load(stored.package)
    assert (len(log.new), len(log.conflicting), len(log.updated)) == (0, 0, anki.col.note_count())
    assert [card.id for card in anki.cards("prop:reps=1")] == cards and len(anki.col.models.all()) == note_types


def test_guids_are_derived_as_they_were(stored):
    untouched = {entry.guid for entry in stored.plan(drills=None).after.entries.values() if entry.source != "Edited.md"}
    stored.ledger.unlink()
    outcome = stored.plan(drills="singularity").outcome
    assert untouched <= {note.entry.guid for note in (*outcome.issued, *outcome.left_out)}
