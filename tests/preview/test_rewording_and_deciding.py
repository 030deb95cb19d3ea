import pytest
from playwright.sync_api import expect

from tests.preview.note_support import answer, click, expect_quotes, typeset
from tests.preview.support import button, card, eventually, only_tile
from tests.quotes.support import CAPACITY, CLAY, NOTE, add

NEGATED = CLAY.replace("holds water well", "does not hold water well")


@pytest.fixture
def notes(vault):
    vault.write("Note.md", NOTE)
    vault.write("Energy.md", "**Kinetic energy** is the work stored in a moving body.\n\nSky? :: Blue\n")
    vault.guid = add(vault, "Why is clay wet?", CLAY)
    vault.build()
    return vault


def fronts(vault):
    return {note.entry.guid: note.card.front for note in vault.plan().outcome.issued}


def reword(page, question):
    page.keyboard.press("e")
    page.keyboard.type(question)
    page.keyboard.press("Enter")


def test_a_derived_card_is_reworded_undone_and_set_back_under_one_id(page, notes):
    tile = only_tile(page, "moving body")
    guid = tile.get_attribute("data-id")
    button(tile, "Reword").click()
    expect(tile.get_by_label("Your question")).to_have_value("Kinetic energy What does it mean?")
    page.keyboard.press("Escape")
    reword(page, "What is $E_k$, after all?")
    expect(card(tile)).to_contain_text("after all?")
    assert fronts(notes)[guid] == "What is $E_k$, after all?"
    page.keyboard.press("u")
    eventually(page, lambda: guid in fronts(notes), False)
    expect(tile).to_have_attribute("data-state", "suggested")
    expect(card(tile)).not_to_contain_text("after all?")
    reword(page, "Another?")
    expect(card(tile)).to_contain_text("Another?")
    button(tile, "Reword").click()
    button(tile, "Use Drillbook's question").click()
    expect(card(tile)).not_to_contain_text("Another?")
    assert "Kinetic energy" in fronts(notes)[guid]
    expect(button(only_tile(page, "Sky"), "Reword")).to_be_hidden()


def test_a_rewording_outlasts_a_reload_and_a_quote_card_keeps_its_id(page, notes):
    button(only_tile(page, "clay wet"), "Reword").click()
    page.keyboard.type("Why does clay stay wet?")
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    button(page.locator("article"), "Save").click()
    eventually(page, lambda: fronts(notes)[notes.guid], "Why does clay stay wet?")


@pytest.fixture
def waiting(page, notes):
    notes.edit("Note.md", "Clay holds water well", "Clay does not hold water well")
    section = page.locator("section.waiting")
    section.scroll_into_view_if_needed()
    expect(card(section).locator("dd")).to_have_text([CLAY, NEGATED])
    return section


def test_a_changed_card_takes_the_new_text_or_a_new_question(page, notes, waiting):
    button(waiting, "Take the new text").click()
    expect_quotes(page, notes, {"Why is clay wet?": NEGATED})
    expect(waiting).to_have_count(0)
    page.click("#undo")
    button(waiting, "Reword the question").click()
    page.keyboard.type("Why is clay dry?")
    page.keyboard.press("Enter")
    expect_quotes(page, notes, {"Why is clay dry?": NEGATED})
    assert notes.guid in fronts(notes)


def test_a_changed_card_is_removed_or_given_other_text(page, notes, waiting):
    button(waiting, "Remove the card").click()
    expect(waiting).to_have_count(0)
    assert notes.plan().open_questions == [] and notes.guid not in fronts(notes)
    page.click("#undo")
    button(waiting, "Select other text").click()
    click(typeset(page), "field capacity")
    expect(answer(page)).to_have_text(CAPACITY)
    page.fill("#question", "What is the field capacity?")
    page.keyboard.press("Enter")
    expect_quotes(page, notes, {"What is the field capacity?": CAPACITY})
    assert notes.guid in fronts(notes)


def test_a_card_whose_note_is_gone_cannot_take_new_text(page, notes):
    (notes.root / "Note.md").unlink()
    page.select_option("#show", "waiting")
    expect(page.locator("section.waiting")).to_contain_text("Its note is gone.")
    expect(page.locator("section.waiting .bar button:visible")).to_have_text(["Select other text", "Remove the card"])
