"""Changing the ranges and conditions of a formula's drill in the preview."""

import re

import pytest
from playwright.sync_api import expect

from drillbook.model.schema import Tuning, TypedRange
from tests.drills.found import note
from tests.preview.support import button, eventually

HEAVY = re.compile(r"m = 1\d00\b")


@pytest.fixture
def notes(vault):
    prose = "Here $m$ is the mass of a car and $v$ is its speed."
    vault.write("Energy.md", note("Kinetic energy", r"E = \frac{1}{2} m v^2", prose))
    return vault


@pytest.fixture
def tile(page):
    tile = page.locator("article[data-kind=drill]")
    tile.scroll_into_view_if_needed()
    expect(tile.locator(".tuner")).to_have_attribute("data-variants", "20")
    return tile


def expect_shown(tile, title, pattern, times):
    """So many formulas of the frame with that title fit the pattern."""
    frame = tile.locator(f"iframe[title='{title}']").element_handle().content_frame()
    read = "() => [...window.MathJax?.startup.document?.math ?? []].map((each) => each.math)"
    eventually(tile.page, lambda: sum(bool(pattern.search(tex)) for tex in frame.evaluate(read)), times)


def expect_saved(page, notes, *decisions):
    def saved():
        return [(each.verdict, each.tuning) for each in notes.plan(drills=None).after.decisions.values()]

    eventually(page, saved, list(decisions))


def test_the_variants_follow_the_keys_and_accepting_keeps_them(page, tile, notes):
    page.set_viewport_size({"width": 360, "height": 740})
    expect(tile.locator(".symbol").first).to_contain_text("m the mass of a car")
    tile.get_by_label("Range of m").focus()
    page.keyboard.type("1100 to 1900 step 100")
    for key in ("Tab", "Tab", "Tab", "Space", "Tab"):
        page.keyboard.press(key)
    page.keyboard.type("v > 2")
    expect_shown(tile, "Three variants", re.compile("v > 2"), 3)
    expect_shown(tile, "Three variants", HEAVY, 3)
    expect_shown(tile, "Card", HEAVY, 1)
    assert not notes.ledger.exists() and page.evaluate("document.documentElement.scrollWidth") <= 360
    page.keyboard.press("Escape")
    page.keyboard.press("a")
    tuning = Tuning((TypedRange("m", "1100 to 1900 step 100"), TypedRange("v", "", True)), "v > 2")
    expect_saved(page, notes, ("accepted", tuning))
    page.keyboard.press("u")
    expect_saved(page, notes, ("withdrawn", Tuning()))
    expect(tile.get_by_label("Conditions", exact=True)).to_have_value("v > 2")


def test_what_cannot_be_used_stays_with_its_message_and_is_not_accepted(page, tile, notes):
    typed = "<img src=x onerror=alert(1)> < m"
    tile.get_by_label("Range of v").fill("fast")
    tile.get_by_label("Conditions", exact=True).fill(typed)
    page.reload()
    tile.scroll_into_view_if_needed()
    expect(tile.get_by_label("Range of v")).to_have_accessible_description(re.compile("cannot be read"))
    expect(tile.get_by_label("Range of v")).to_have_value("fast")
    expect(tile.locator(".fault").last).to_contain_text(typed)
    button(tile, "Accept").click()
    expect(page.locator("#said")).to_contain_text("Not accepted")
    assert not notes.ledger.exists()


def test_a_trial_needs_the_pages_token_and_has_a_limit(page, tile):
    send = """async ([id, conditions, hasToken]) => {
        const token = hasToken ? (await (await fetch("/api/state")).json()).token : "";
        const body = JSON.stringify({ id, tuning: [[], conditions] });
        return (await fetch("/api/trials", { method: "POST", headers: { "X-Drillbook-Token": token }, body })).status;
    }"""
    guid, plain = tile.get_attribute("data-id"), page.context.new_page()  # whose console may show the refusals
    plain.goto(page.url)
    requests = [("m < v", True), ("m < v", False), ("m" * 30_000, True), (7, True)]
    assert [plain.evaluate(send, [guid, *each]) for each in requests] == [200, 403, 400, 400]


def test_a_drill_in_the_deck_is_changed_and_mended_after_an_edit(page, tile, notes):
    button(tile, "Accept").click()
    expect_saved(page, notes, ("accepted", Tuning()))
    guid = tile.get_attribute("data-id")
    notes.build(drills=None)
    page.reload()
    button(tile, "Ranges").click()
    tile.get_by_label("Range of m").fill("1100 to 1900 step 100")
    button(tile, "Keep changes").click()
    expect_saved(page, notes, ("accepted", Tuning((TypedRange("m", "1100 to 1900 step 100"),))))
    notes.edit("Energy.md", "m v^2", "M v^2")
    expect(tile.locator(".status")).to_contain_text("no longer has the symbol m")
    tile.get_by_label("Range of m", exact=True).fill("")
    tile.get_by_label("Range of M", exact=True).fill("5 to 9")
    button(tile, "Keep changes").click()
    expect_saved(page, notes, ("accepted", Tuning((TypedRange("M", "5 to 9"),))))
    expect(tile).to_have_attribute("data-state", "deck")
    expect(tile).to_have_attribute("data-id", guid)
