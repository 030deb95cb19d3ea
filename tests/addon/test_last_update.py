"""What Last Update says of the cards that left the deck, and of choices that cannot be placed."""

import html
import json
import re

import pytest

from tests.support.commands import run

CARDS = """#flashcards

Is 1 < 2 & 3? :: Yes

dog ::: Hund

The ==mean== and the ==median== are averages.

Root of 81? :: 9
"""
FEWER = "#flashcards\n\ndog :: Hund\n\nThe mean and the ==median== are averages.\n\nRoot of 81? :: 9\n"


@pytest.fixture
def addon(addon, vault):
    vault.write("Maths/Note.md", CARDS)
    headline, page = addon.last_update()
    assert headline == "Drillbook: 6 new." and "left" not in page
    return addon


def listed(page, heading):
    """The text of each card under that heading."""
    section = page.partition(f"{heading}</h2>")[2].partition("<h2>")[0]
    cards = re.findall('<div class="problem">(.*?)</div></div>', section, re.DOTALL)
    return sorted(html.unescape(re.sub("<[^>]*>", "", card.replace("<div", " | <div"))) for card in cards)


def test_each_card_that_leaves_is_named_with_its_note_and_reason(addon, vault):
    vault.write("Maths/Note.md", FEWER)
    headline, page = addon.last_update()
    assert "3 cards left the deck: see Tools › Drillbook › Last Update" in headline
    whole, cloze, reverse = listed(page, "3 cards left the deck in this update")
    [retired] = json.loads(vault.package.with_suffix(".json").read_bytes())["retired"]
    assert whole.startswith("Maths/Note.md: Is 1 < 2 & 3? | Why: ") and retired["reason"] in whole
    assert cloze.endswith("averages. | Why: the cloze “mean” is no longer in this paragraph.")
    assert reverse == "Maths/Note.md: dog | Why: the note no longer asks it in reverse."
    assert page.count("obsidian://open?vault=Vault&amp;file=Maths%2FNote.md") == 3 and "1 < 2" not in page


def test_a_card_that_an_earlier_build_retired_is_named_by_the_update_that_suspends_it(addon, vault):
    vault.edit("Maths/Note.md", "Root of 81? :: 9", "")
    vault.build()
    vault.build()
    [card] = listed(addon.last_update()[1], "1 card left the deck in this update")
    assert "Root of 81?" in card


def test_the_list_outlives_a_restart_and_an_update_with_nothing_to_do(addon, vault, anki):
    vault.write("Maths/Note.md", FEWER)
    whole, _, reverse = listed(addon.last_update()[1], "in this update")
    anki.col.close()
    anki.col.reopen()
    headline, page = addon.last_update()
    assert headline == "Drillbook: up to date." and "in this update" not in page
    assert listed(page, "3 cards left the deck earlier")[::2] == [whole, reverse]
    vault.write("Maths/Note.md", CARDS)
    assert "left the deck" not in addon.last_update()[1]


def test_a_choice_that_cannot_be_placed_is_listed(addon, vault):
    vault.write("Terms.md", "> [!definition] Kernel\n> The vectors that a matrix sends to zero.")
    [guid] = [guid for front, guid in vault.guids().items() if "Kernel" in front]
    assert run("reject", guid, vault.root).returncode == 0
    assert "choice" not in addon.last_update()[1]
    (vault.root / "Terms.md").unlink()
    headline, page = addon.last_update()
    [choice] = listed(page, "1 choice could not be placed")
    assert choice.startswith("Terms.md: ") and "Kernel" in choice and choice.endswith("You rejected this card.")
    assert "1 unplaced choice" in headline


def test_a_drill_that_stays_with_no_evidence_is_listed(addon, vault):
    formula = (
        "> [!formula] F-score\n> $$F_1 = \\frac{2PR}{P+R}$$\n> where $P$ is the precision and $R$ is the recall.\n"
    )
    vault.write("Scores.md", formula)
    [guid] = [note.entry.guid for note in vault.plan(drills=None).suggested if note.entry.kind == "drill"]
    assert run("accept", guid, vault.root).returncode == 0
    assert "not sure" not in addon.last_update()[1]
    assert run("forget", guid, vault.root).returncode == 0
    headline, page = addon.last_update()
    [drill] = listed(page, "not sure of 1 drill")
    assert drill.startswith("Scores.md: ") and "1 unconfirmed drill" in headline
