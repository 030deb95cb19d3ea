"""Files that end in .md and are no notes: conflicted copies, and what Excalidraw keeps."""

import pytest

from drillbook.notes.vault.note import parse_note


@pytest.mark.parametrize(
    "name",
    [
        "A (Conflicted copy Laptop 202601021200)",
        "A (Ann's conflicted copy 2026-01-02)",
        "A (Ann's conflicted copy 2026-01-02 (1))",
        "A (In Konflikt stehende Kopie von Ann 2026-01-02)",
        "A (conflicted copy 2026-01-02 120000)",
        "A (SFConflict ann 2026-01-02-12-00-00)",
        "A.sync-conflict-20260102-120000-ABCDEFG",
        "A_conflict-20260102-120000",
        "A_Laptop_Jan-02-120000-2026_Conflict",
        "A [conflicted]",
        "A-DESKTOP-4F7K2QA",
        "A-Ann’s MacBook Air",
    ],
)
def test_a_conflicted_copy_gives_no_cards_and_one_message(vault, name):
    vault.write("Week/A.md", "Why? :: So")
    vault.write(f"Week/{name}.md", "Why? :: So it is\n\nHow? ::")
    assert vault.pairs() == [("Why?", "So")]
    assert [(each.source, each.code) for each in vault.plan().problems] == [(f"Week/{name}.md", "conflicted-copy")]
    (vault.root / "Week/A.md").unlink()
    assert vault.pairs() == [("Why?", "So it is")]


@pytest.mark.parametrize("name", ["A 2", "A (1)", "A-Study PC"])
def test_a_numbered_copy_counts_only_while_it_adds_nothing(vault, name):
    vault.write("A.md", "Why? :: So\n\nHow? :: Thus")
    vault.write(f"{name}.md", "Why? :: So")
    assert len(vault.cards()) == 2 and vault.codes() == ["conflicted-copy"]
    vault.write(f"{name}.md", "Who? :: Me")
    assert len(vault.cards()) == 3 and vault.codes() == []


@pytest.mark.parametrize("name", ["A (conflict of 1948)", "A (Conflict resolution)", "A-MacBook"])
def test_a_note_about_conflict_is_a_note(vault, name):
    vault.write("A.md", "Why? :: So")
    vault.write(f"{name}.md", "Who? :: Me")
    assert len(vault.cards()) == 2


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("Plan.md", "---\nexcalidraw-plugin: parsed\n---\na :: b", "drawing"),
        ("Plan.md", "## Text Elements\na :: b\n\n%%\n## Drawing\n```compressed-json\nN4\n```\n%%", "drawing"),
        ("Excalidraw/Scripts/Downloaded/Grid.md", "const a = b ?? c; // a :: b $$", "script"),
        ("Tools/Grid.md", "/*\nSets the grid :: fast\n```javascript\n*/\nea.setView('first');", "script"),
    ],
)
def test_excalidraw_gives_no_cards_and_no_false_warning(vault, name, text, reason):
    vault.write(name, text)
    assert vault.pairs() == [] and vault.codes() == []
    assert parse_note(name, text).why_no_cards == f"it is an Excalidraw {reason}"
