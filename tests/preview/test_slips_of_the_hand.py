"""Clicks and keys that must not make a choice which the learner did not mean."""

import pytest
from playwright.sync_api import expect

from tests.preview.support import (
    button,
    card,
    eventually,
    expect_choices,
    expect_no_choice,
    in_state,
    only_tile,
    open_place,
    settle,
    tile_of,
)


def places(page):
    return [each.bounding_box() for each in page.locator("main button:visible, #undo").all()]


@pytest.mark.parametrize("width", [1280, 380])
@pytest.mark.parametrize(
    ("words", "name", "verdict"),
    [("hat matrix", "Reject", "rejected"), ("Pinion", "Reject", "rejected"), ("Pinion", "Accept", "accepted")],
)
def test_a_double_click_is_one_choice_and_moves_no_button(page, notes, words, name, verdict, width):
    page.set_viewport_size({"width": width, "height": 2000})
    open_place(page, "Machines", "Gears")
    expect(page.locator("article[data-side]")).to_have_count(4)
    settle(page.locator("body"))
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    before = places(page)
    button(tile_of(page, notes, words), name).dblclick()
    expect_choices(page, notes, {words: verdict})
    assert places(page) == before
    page.click("#undo")
    expect_no_choice(page)


def test_a_second_click_on_a_button_for_many_cards_finds_no_other_button(page, notes):
    open_place(page, "Machines", "Gears")
    place = button(page, "Reject 2 suggestions").bounding_box()
    for _ in range(2):
        page.mouse.click(place["x"] + place["width"] - 5, place["y"] + 5)
    expect_choices(page, notes, {"Lubricant": "rejected", "Pinion": "rejected"})
    page.click("#undo")
    expect_no_choice(page)


def test_a_double_click_on_undo_takes_back_one_choice(page, notes):
    for words in ("Idler", "Pinion"):
        button(tile_of(page, notes, words), "Accept").click()
    page.dblclick("#undo")
    expect_choices(page, notes, {"Idler": "accepted"})


@pytest.mark.parametrize("answer", ["sqrt(2)", "r^2+a", "1/2"])
@pytest.mark.parametrize("way", ["New numbers", "Flip twice", "click beside the box"])
def test_an_answer_to_a_drill_goes_into_its_box(page, way, answer):
    tile = only_tile(page, "Practice Double")
    if way == "New numbers":
        button(tile, "New numbers").click()
    elif way == "Flip twice":
        for side in ("back", "front"):
            button(tile, "Flip").click()
            expect(tile).to_have_attribute("data-side", side)
    else:
        card(tile).locator(".context").click()
    page.keyboard.type(answer)
    expect(card(tile).locator("input")).to_have_value(answer)
    expect_no_choice(page)


def test_a_drill_reached_by_key_takes_an_answer_and_escape_gives_the_keys_back(page):
    tile = only_tile(page, "Practice Double")
    page.keyboard.press("Enter")
    page.keyboard.type("sqrt(2)")
    expect(card(tile).locator("input")).to_have_value("sqrt(2)")
    expect_no_choice(page)
    page.keyboard.press("Escape")
    page.keyboard.press("r")
    expect(tile).to_have_attribute("data-state", "rejected")


def test_a_word_typed_outside_any_box_decides_nothing(page, notes):
    tile_of(page, notes, "Pinion").focus()
    page.keyboard.type("gear ratio")
    expect_no_choice(page)


def test_a_key_that_is_held_down_decides_one_card(page, notes):
    tile_of(page, notes, "Idler").focus()
    for _ in range(4):
        page.keyboard.down("r")
    expect_choices(page, notes, {"Idler": "rejected"})


def test_keys_leave_a_card_that_is_off_the_screen_alone(page, notes):
    page.set_viewport_size({"width": 800, "height": 450})
    first = tile_of(page, notes, "Idler")
    first.focus()
    page.locator("footer").scroll_into_view_if_needed()
    page.keyboard.type("raf")
    expect(page.locator("#said")).to_contain_text("No card in sight is marked")
    expect_no_choice(page)
    page.keyboard.press("j")
    expect(page.locator("article.selected")).to_be_in_viewport()
    expect(first).not_to_be_in_viewport()


def test_keys_do_not_pass_to_another_card_when_the_marked_one_is_deleted(page, notes):
    (tile := tile_of(page, notes, "Pinion")).focus()
    notes.edit("Machines/Gears.md", "**Pinion** is the smaller wheel of a meshing pair", "")
    expect(tile).to_have_count(0)
    page.keyboard.type("rr")
    expect_no_choice(page)


def test_the_card_that_the_keys_act_on_stays_marked_without_the_focus(page, notes):
    (tile := tile_of(page, notes, "Idler")).focus()
    page.check("#night")
    expect(tile).to_have_css("outline-style", "solid")
    page.keyboard.press("a")
    expect_choices(page, notes, {"Idler": "accepted"})


@pytest.mark.parametrize(("key", "then"), [("Enter", "a"), ("Escape", "ja")])
def test_enter_and_escape_leave_the_search_box(page, notes, key, then):
    page.keyboard.type("/pinion")
    page.keyboard.press(key)
    page.keyboard.type(then)
    expect_choices(page, notes, {"Pinion": "accepted"})
    expect(page.locator("#search")).to_have_value("pinion")


@pytest.mark.parametrize(("control", "value"), [("#show", "suggested"), ("#kind", "term")])
def test_keys_do_not_go_to_a_filter_that_has_the_focus(page, notes, control, value):
    page.select_option(control, value)
    for key in "jrfs":
        page.focus(control)
        page.keyboard.press(key)
    expect(page.locator(control)).to_have_value(value)
    expect(in_state(page, "rejected")).to_have_count(1)
    expect_choices(page, notes, {"Idler": "rejected"})


def test_a_card_that_grows_while_the_mouse_is_down_does_not_lose_the_click(page, notes):
    page.set_viewport_size({"width": 360, "height": 2000})
    open_place(page, "Machines", "Gears")
    expect(page.locator("article[data-side]")).to_have_count(4)
    button(tile_of(page, notes, "Pinion"), "Accept").hover()
    page.mouse.down()
    page.evaluate(
        "for (const each of document.querySelectorAll('main iframe')) each.contentDocument.body.style.height = '500px'"
    )
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    page.mouse.up()
    expect_choices(page, notes, {"Pinion": "accepted"})
    eventually(page, lambda: page.locator("main iframe").first.bounding_box()["height"] >= 500, True)
