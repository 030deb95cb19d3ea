"""People share packages, so one holds its cards and nothing else."""

import base64
import re
import sqlite3
import zipfile
from contextlib import closing
from urllib.parse import unquote

import pytest

from tests.support.commands import run

SUGGESTED = "**Zanzibar** is the place of the key, buried under a palm."


def everything_in(package):
    """The text of each entry of the zip, and of what its notes hold in base64 or in addresses."""
    with zipfile.ZipFile(package) as archive, closing(sqlite3.connect(":memory:")) as database:
        texts = [archive.read(name).decode(errors="replace") + name for name in archive.namelist()]
        database.deserialize(archive.read("collection.anki2"))
        for (fields,) in database.execute("SELECT flds FROM notes"):
            encoded = (field for field in fields.split("\x1f") if re.fullmatch(r"eyJ[\w+/=]+", field))
            texts += [unquote(fields), *(base64.b64decode(field).decode() for field in encoded)]
    return "\n".join(texts).casefold()


def guid_of(vault, words):
    outcome = vault.plan().outcome
    [guid] = [note.entry.guid for note in (*outcome.issued, *outcome.left_out) if words in note.card.front]
    return guid


def lose_the_ledger_and_recover(vault, new_computer):
    vault.ledger.unlink()
    new_computer()
    assert run("recover", vault.package, vault.root).returncode == 0


def deleted(vault):
    (vault.root / "Zanzibar" / "Diary.md").unlink()


def excluded(vault):
    vault.write("drillbook.toml", 'exclude = ["Zanzibar"]')


def switched_off(vault):
    vault.edit("Zanzibar/Diary.md", "# Vaultcode", "---\ndrillbook: false\n---\n# Vaultcode")


def rejected(vault):
    guids = [note.entry.guid for note in vault.plan().outcome.issued if "Zanzibar" in note.entry.source]
    assert run("reject", *guids, vault.root).returncode == 0


def unreadable(vault):
    vault.write("Zanzibar/Diary.md", b"\xff\xff\x00\x01")


@pytest.mark.parametrize("leave", [deleted, excluded, switched_off, rejected, unreadable])
def test_a_card_that_is_not_in_the_package_leaves_no_text_path_or_deck(vault, leave):
    vault.write("Note.md", "Capital of Peru :: Lima")
    vault.write(
        "Zanzibar/Diary.md",
        "# Vaultcode\n#flashcards\n\nBank PIN :: x4711x ^strongbox\n\nThe safe is ==behind the mirror==.",
    )
    vault.build()
    secrets = ("zanzibar", "diary", "vaultcode", "bank pin", "x4711x", "strongbox", "mirror", "the safe is")
    assert all(secret in everything_in(vault.package) for secret in secrets)
    leave(vault)
    for _ in range(2):
        vault.build()
        assert [secret for secret in secrets if secret in everything_in(vault.package)] == []


@pytest.mark.parametrize("verdict", ["reject", None])
def test_a_suggestion_is_not_in_the_package(vault, verdict):
    vault.write("Note.md", "Capital of Peru :: Lima")
    vault.write("Other.md", SUGGESTED)
    guid = guid_of(vault, "Zanzibar")
    if verdict:
        assert run(verdict, guid, vault.root).returncode == 0
    vault.build()
    assert not re.search(r"zanzibar|buried|other\.md", everything_in(vault.package))


def test_a_deleted_cloze_is_not_in_the_card_that_remains(vault):
    vault.guids("#flashcards\n\nLima is in ==Peru==. My locker opens with ==x4711x== at the gym.")
    vault.guids("#flashcards\n\nLima is in ==Peru==.")
    assert not re.search("x4711x|locker|gym", everything_in(vault.package))


def test_a_moved_card_does_not_name_its_former_folder(vault):
    vault.write("Zanzibar/Note.md", "Capital of Peru :: Lima")
    vault.build()
    (vault.root / "Zanzibar").rename(vault.root / "Geography")
    vault.build()
    assert "zanzibar" not in everything_in(vault.package)


def test_a_package_of_one_folder_does_not_name_the_others(vault):
    vault.write("Zanzibar/Diary.md", "Bank PIN :: x4711x")
    vault.write("Shared/Note.md", "Capital of Peru :: Lima")
    vault.build()
    vault.build("Shared")
    assert not re.search("zanzibar|diary|x4711x", everything_in(vault.package))


def test_after_a_recovery_a_retired_card_returns_with_its_guid_and_its_cloze_numbers(vault, new_computer):
    vault.write("Other.md", "Capital of Peru :: Lima")
    vault.guids("#flashcards\n\nWhat is the capital of Chile? :: Santiago de Chile\n\nMadrid is in ==Spain== now.")
    text = "#flashcards\n\nWhat is the capital city of Chile? :: Santiago de Chile\n\n==Madrid== is in ==Spain== now."
    vault.write("Note.md", text)
    before = {note.entry.guid: list(note.ordinals) for note in vault.build().outcome.issued}
    assert [1, 0] in before.values()
    vault.guids("")
    lose_the_ledger_and_recover(vault, new_computer)
    vault.build()
    vault.write("Note.md", text)
    assert {note.entry.guid: list(note.ordinals) for note in vault.build().outcome.issued} == before


def test_after_a_recovery_a_dropped_cloze_returns_to_its_number(vault, new_computer):
    whole = "#flashcards\n\nLima is in ==Peru==, Quito is in ==Ecuador==, and both are far from ==Spain==."
    vault.guids(whole)
    vault.guids(whole.replace(" Quito is in ==Ecuador==,", ""))
    lose_the_ledger_and_recover(vault, new_computer)
    vault.write("Note.md", whole)
    assert [list(note.ordinals) for note in vault.build().outcome.issued] == [[0, 1, 2]]


def test_after_a_recovery_each_of_two_cards_with_one_question_keeps_its_choice(vault, new_computer):
    vault.write("Note.md", "Name a prime :: two\nName a prime :: seven")
    [two] = [note.entry.guid for note in vault.build().outcome.issued if note.card.back == "two"]
    assert run("reject", two, vault.root).returncode == 0
    vault.build()
    lose_the_ledger_and_recover(vault, new_computer)
    outcome = vault.build().outcome
    assert [note.card.back for note in outcome.issued] == ["seven"]
    assert [note.entry.guid for note in outcome.left_out] == [two]


def test_a_recovery_does_not_take_the_text_of_retired_cards_from_a_sound_ledger(vault):
    vault.write("Other.md", "Capital of Peru :: Lima")
    guid = vault.guids("Which city is the capital of Chile? :: Santiago")["Which city is the capital of Chile?"]
    vault.guids("")
    assert run("recover", vault.package, vault.root).returncode == 0
    assert guid in vault.guids("Which city is the capital of Chile? :: Santiago, inland").values()
    assert "Santiago" in vault.ledger.read_text(encoding="utf-8")


@pytest.mark.parametrize("line", ["## Bank PIN :: x4711x", "## Bank PIN ::: x4711x"])
def test_a_rejected_card_in_a_heading_is_not_shown_above_the_cards_below_it(vault, line):
    vault.write("Note.md", f"{line}\n\nBank name :: Barclays")
    assert run("reject", guid_of(vault, "Bank PIN"), vault.root).returncode == 0
    vault.build()
    assert not re.search("x4711x|bank pin", everything_in(vault.package))
