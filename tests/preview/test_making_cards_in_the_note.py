import re

import pytest
from playwright.sync_api import expect

from tests.preview.note_support import SOIL, answer, ask, click, drag, expect_quotes, marked, note, open_note, typeset
from tests.preview.support import button, eventually
from tests.quotes.support import CAPACITY, CLAY
from tests.support.commands import running


@pytest.fixture
def notes(vault):
    vault.write("Soil.md", SOIL)
    vault.write("Prose.md", "we walked a long way. Then it rained on us.\n")
    return vault


def test_the_note_is_shown_as_a_reader_knows_it_with_what_is_asked(page):
    open_note(page)
    for tag, count in {"h2": 3, "ol > li": 3, "tbody tr": 2, ".callout": 1, "mjx-container": 4}.items():
        expect(note(page).locator(tag)).to_have_count(count)
    expect(note(page)).not_to_contain_text("check this")
    assert "A mixture of sand" in marked(page, "in-deck")
    assert "moving body" in marked(page, "suggested") and "moving body" not in marked(page, "in-deck")
    click(page, "moving body")
    expect(page.locator("article.selected")).to_have_attribute("data-state", "suggested")
    button(page.locator("article.selected"), "Accept").click()
    eventually(page, lambda: "moving body" in marked(page, "in-deck"), True)


def test_any_selection_becomes_the_answer_that_was_shown(page, notes):
    open_note(page)
    drag(page, "ts particles are ve")
    expect(answer(page)).to_have_text("its particles are very")
    ask(page, "Part?")
    drag(page, "Clay holds", "in spring")
    ask(page, "Sentences?")
    drag(page, "sand, which", "smooth")
    ask(page, "Items?")
    click(page, "slow")
    expect(answer(page).locator("tr")).to_have_text([re.compile(r"Soil\s+Drainage"), re.compile(r"Clay\s+slow")])
    ask(page, "Row?")
    note(page).locator(".callout .display").click()
    ask(page, "Formula?")
    note(page).locator("mjx-mtr").nth(2).click()
    ask(page, "Line?")
    note(page).locator("mjx-mtr").nth(0).drag_to(note(page).locator("mjx-mtr").nth(1))
    ask(page, "Lines?")
    drag(page, "air and water", "a day")
    ask(page, "Marks?")
    click(page, "Clay holds")
    page.keyboard.down("Control")
    click(page, "field capacity")
    page.keyboard.up("Control")
    ask(page, "Two places?")
    expect_quotes(
        page,
        notes,
        {
            "Part?": "its particles are very",
            "Sentences?": f"{CLAY} However, sandy soil drains quickly and warms early in spring.",
            "Items?": "1. sand, which is coarse\n2. silt, which is smooth",
            "Row?": "| Soil | Drainage |\n|---|---|\n| Clay | slow |",
            "Formula?": r"$$q = -K \frac{dh}{dz}$$",
            "Line?": "$$\\begin{align}\n&= b^2 + 2bc + c^2\n\\end{align}$$",
            "Lines?": "$$\\begin{align}\na &= (b+c)^2 \\\\\n&= (b+c)(b+c)\n\\end{align}$$",
            "Marks?": "**air** and [[Water|water]], at $x^2$ a day.",
            "Two places?": f"{CLAY}\n\n{CAPACITY}",
        },
    )
    page.select_option("#kind", "quote")
    expect(page.locator("article")).to_have_count(9)


def test_a_picture_and_a_block_of_code_are_shown_and_quoted(page, notes):
    notes.write("Layers.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="40"/>')
    notes.write("Prose.md", "It is **layered**. Look:\n\n![[Layers.svg]]\n\n```python\ndig(2)\n```\n")
    open_note(page, "Prose")
    click(page, "Look")
    assert marked(page, "chosen") == "Look:"
    expect(note(page).locator("img")).to_have_js_property("naturalWidth", 90)
    note(page).locator("img").click()
    expect(answer(page).locator("img")).to_have_js_property("naturalWidth", 90)
    ask(page, "Picture?")
    note(page).locator("pre").click()
    ask(page, "Code?")
    expect_quotes(page, notes, {"Picture?": "![[Layers.svg]]", "Code?": "```python\ndig(2)\n```"})


def test_of_a_text_that_stands_twice_the_selected_one_is_quoted(page, notes):
    open_note(page)
    click(page, "It drains", nth=1)
    ask(page, "And then?")
    expect_quotes(page, notes, {"And then?": "It drains."})
    words = note(page).locator("[data-word]", has_text=re.compile(r"^drains\."))
    expect(words.last).to_contain_class("in-deck")
    expect(words.first).not_to_contain_class("in-deck")


def test_a_question_is_typed_into_its_box_though_the_note_has_the_focus(page, notes):
    open_note(page)
    click(page, "moving body")
    note(page).click(position={"x": 400, "y": 20})
    page.keyboard.type("a rule?")
    page.keyboard.press("Enter")
    expect_quotes(page, notes, {"a rule?": "**Kinetic energy** is the work stored in a moving body."})
    assert notes.plan().after.decisions == {}


def test_cards_are_made_in_a_row_by_keyboard_and_undone_in_a_note_with_none(page, notes):
    open_note(page, "Prose")
    page.keyboard.press("q")
    for question in ("First?", "Secnod?"):
        page.keyboard.press("ArrowDown")
        ask(page, question)
    page.keyboard.press("Control+z")
    expect(page.locator("#question")).to_have_value("Secnod?")
    expect(answer(page)).to_have_text("Then it rained on us.")
    expect_quotes(page, notes, {"First?": "we walked a long way."})
    page.fill("#question", "")
    page.keyboard.press("Shift+ArrowUp")
    ask(page, "Both?")
    expect_quotes(
        page, notes, {"First?": "we walked a long way.", "Both?": "we walked a long way. Then it rained on us."}
    )
    page.click("#undo")
    page.click("#undo")
    expect_quotes(page, notes, {})


def test_a_selection_follows_an_edit_elsewhere_and_is_given_up_after_one_inside(page, notes):
    open_note(page)
    click(page, "Clay holds")
    page.keyboard.type("Why clay?")
    notes.edit("Soil.md", "## Texture\n", "## Texture\n\nA new sentence stands first. So does another.\n")
    expect(note(page)).to_contain_text("A new sentence")
    eventually(page, lambda: marked(page, "chosen"), CLAY.replace("very ", "very"))  # the line breaks there
    notes.edit("Soil.md", "holds water well", "holds water badly")
    expect(page.locator("#trouble")).to_contain_text("The note has changed")
    page.keyboard.press("Enter")
    expect(page.locator("#trouble")).to_contain_text("Select the answer")
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    expect(page.locator("#question")).to_have_value("Why clay?")
    click(typeset(page), "Clay holds")
    page.keyboard.press("Enter")
    expect_quotes(page, notes, {"Why clay?": CLAY.replace("well", "badly")})


def test_questions_typed_while_the_preview_is_stopped_are_saved_or_handed_back(notes, open_page):
    with running("preview", notes.root, "--no-open") as preview:
        address = preview.stdout.readline().strip()
        page = open_note(open_page(address, requests_may_fail=True), "Prose")
        click(page, "we walked")
        page.keyboard.type("How far?")
        expect(answer(page)).to_contain_text("long way")
    page.keyboard.press("Enter")
    expect(page.locator("#unsaved")).to_contain_text("How far?")
    again = "preview", notes.root, "--no-open", "--port", address.rstrip("/").rpartition(":")[2]
    with running(*again):
        expect_quotes(page, notes, {"How far?": "we walked a long way."})
        expect(page.locator("#unsaved")).to_be_hidden()
    click(page, "Then it")
    ask(page, "And the weather?")
    notes.edit("Prose.md", "Then it rained on us.", "We ate. Then it snowed.")
    with running(*again):
        expect(page.locator("#unsaved")).to_contain_text("The note has changed")
        button(page, "Select the answer again").click()
        expect(note(page)).to_contain_text("snowed")
        click(page, "Then it")
        page.keyboard.press("Enter")
        expect_quotes(page, notes, {"How far?": "we walked a long way.", "And the weather?": "Then it snowed."})


def test_what_a_note_or_a_question_holds_stays_text(page, notes):
    html = '<img src=x onerror="top.ran=1"><script>top.ran=1</script> <span data-word="0,0,1">forged</span>'
    notes.write("Prose.md", f'Safe words here. {html}\n\n<div title="\n\nLeft open " onclick="top.ran=1">here.\n')
    open_note(page, "Prose")
    expect(note(page)).to_contain_text("<script>")
    expect(note(page).locator("script, [onerror], [onclick]")).to_have_count(0)
    click(page, "Safe words")
    ask(page, "<img src=x onerror=top.ran=1>?")
    expect(page.locator("#said")).to_contain_text("added the card “<img src=x")
    assert page.evaluate("window.ran") is None
