"""Choosing cards in the preview, and keeping one's place there."""

import http.client
import json
import re
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.preview.support import GEARS, card, in_state, kept, only_tile, tile_of


def test_one_key_accepts_or_rejects_and_another_undoes_it(page, notes):
    page.select_option("#show", "suggested")
    expect(page.locator("article")).to_have_count(3)
    expect(page.locator(".status").first).to_contain_text("and not define it")
    page.locator("article").first.focus()
    page.keyboard.type("ar")
    expect(in_state(page, "rejected")).to_have_count(1)
    expect(page.locator("article").last).to_be_focused()
    assert ["Idler" in front for front in kept(page, notes, 1)] == [True]
    page.keyboard.type("uu")
    expect(in_state(page, "suggested")).to_have_count(3)
    assert kept(page, notes, 3) == []
    assert (notes.root / "Machines/Gears.md").read_text(encoding="utf-8") == GEARS


def test_typing_a_search_or_an_answer_decides_nothing(page, notes):
    page.locator("article").first.focus()
    page.locator("#search").press_sequentially("Practice Double")
    card(page.locator("article")).locator("input").press_sequentially("sqrt(a)")
    expect(page.locator("#undo")).to_be_disabled()
    assert not notes.ledger.exists()


def test_a_note_or_a_folder_is_done_at_once(page, notes):
    page.get_by_role("button", name="Machines").click()
    page.locator("#bulk").get_by_text("Accept 3 suggestions").click()
    assert len(kept(page, notes, 0)) == 3
    page.click("#undo")
    page.locator(".note-heading", has_text="Gears").get_by_text("Reject 2 suggestions").click()
    assert kept(page, notes, 1) == []
    page.reload()
    expect(in_state(page, "rejected")).to_have_count(2)


def test_it_says_why_something_is_no_card_and_takes_one_anyway(page, notes):
    notes.write("Homework 1.md", "> [!definition] Cam\n> A lobe on a shaft.")
    page.select_option("#show", "skipped")
    expect(page.locator(".passed").first).to_contain_text("not mapped")
    row = tile_of(page, notes, "Cam")
    expect(row).to_contain_text("homework")
    row.get_by_text("Accept anyway").click()
    expect(in_state(page, "deck")).to_have_count(1)


def test_a_built_in_drill_says_so_and_is_switched_off(page):
    page.fill("#search", "drill::rank")
    expect(page.locator(".bar").first).to_contain_text("built-in drill rank")
    page.get_by_text("Switch off").first.click()
    expect(in_state(page, "rejected")).to_have_count(3)


def test_a_note_with_no_card_keeps_its_problem_in_its_deck_under_any_kind(page):
    expect(page.locator("#problems")).to_have_text("1 problem")
    page.get_by_role("button", name="Sums").click()
    page.select_option("#kind", "basic")
    page.get_by_role("button", name="Wrong").click()
    expect(page.locator(".loose .finding")).to_contain_text("is 9, not 10")


def test_a_settings_error_is_seen_on_a_scrolled_page(page, notes):
    page.set_viewport_size({"width": 700, "height": 500})
    page.locator("footer").scroll_into_view_if_needed()
    notes.write("drillbook.toml", "dek = ")
    expect(page.locator("#failure")).to_be_in_viewport()
    assert page.evaluate("scrollY") > 0


def test_the_place_is_kept_through_a_reload_and_renames(page, notes):
    page.get_by_role("button", name="Machines").click()
    page.get_by_role("button", name="Gears").click()
    page.select_option("#kind", "basic")
    page.fill("#search", "fit")
    expect(page).to_have_url(re.compile("search=fit"))
    page.reload()
    expect(page.locator("#search")).to_have_value("fit")
    expect(page.locator("article")).to_have_count(1)
    (notes.root / "Machines/Gears.md").rename(notes.root / "Machines/Cogs.md")
    expect(page.locator("nav [aria-current]")).to_contain_text("Cogs")
    (notes.root / "Machines").rename(notes.root / "Engines")
    expect(page.locator("h2")).to_contain_text("Engines/Cogs")
    expect(page.locator("nav [aria-current]")).to_contain_text("Cogs")


def test_flip_by_keyboard_keeps_the_focus(page):
    tile = only_tile(page, "hat")
    flip = tile.get_by_text("Flip")
    flip.press("Enter")
    expect(tile).to_have_attribute("data-side", "back")
    expect(flip).to_be_focused()


def test_search_finds_whole_words_without_accents_and_marks_them(page):
    expect(card(only_tile(page, "hat matrix")).locator("mark")).to_have_text(["hat", "matrix"])
    expect(card(only_tile(page, "elasticite")).locator("mark")).to_have_text(["élasticité"])


def test_a_drill_is_retried_with_its_numbers_and_an_edit_clears_the_answer(page, notes):
    tile = only_tile(page, "Practice Double")
    drill = card(tile).locator(".drill")
    variant = drill.get_attribute("data-variant")
    for side in ("back", "front", "back"):
        drill.locator("input").fill("1") if side == "back" else None
        tile.get_by_text("Flip").click()
        expect(tile).to_have_attribute("data-side", side)
        assert drill.get_attribute("data-variant") == variant
    expect(drill.locator(".verdict")).to_have_text(re.compile("Wrong"))
    notes.edit("Sums/Practice.md", "2..40", "41..80")
    expect(tile).to_have_attribute("data-side", "front")
    expect(drill.locator(".verdict")).to_have_count(0)


def test_only_our_page_can_decide(address, notes):
    def request(method, path, body=None, **headers):
        connection = http.client.HTTPConnection(urlsplit(address).netloc)
        connection.request(method, path, body, {name.replace("_", "-"): value for name, value in headers.items()})
        return connection.getresponse()

    token = json.load(request("GET", "/api/state"))["token"]
    body = json.dumps({notes.plan().suggested[0].entry.guid: "accepted"})
    ours = {"Origin": address.rstrip("/"), "X_Drillbook_Token": token}
    others = [{}, {"Origin": ours["Origin"]}, {**ours, "X_Drillbook_Token": "é"}, {**ours, "Origin": "null"}]
    others += [{"X_Drillbook_Token": token}, {**ours, "Host": "notes.example", "Origin": "http://notes.example"}]
    assert {request("POST", "/api/decisions", body, **headers).status for headers in others} == {403}
    assert {request("POST", "/api/decisions", bad, **ours).status for bad in ("", "[1]", '{"a": "maybe"}')} == {400}
    assert not notes.ledger.exists()
    assert json.load(request("POST", "/api/decisions", body, **ours)) == {"failure": "", "unknown": []}
    assert len(notes.plan().suggested) == 2
