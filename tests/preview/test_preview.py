"""`drillbook preview`, driven in Chromium."""

import http.client
import json
import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from drillbook.apps.preview.snapshot import Snapshot
from tests.preview.support import card, only_tile
from tests.support.browser import FAILURES
from tests.support.commands import run
from tests.support.vault import copy_read_example


@pytest.fixture
def notes(vault):
    copy_read_example(vault.root)
    vault.write("Mine/Sums.md", "Is it <b>so</b>? :: $2 + 2 = 5$\n\nCapital of Peru? ::: Lima\n\n$$3 \\cdot 3 = 10$$")
    vault.write("secret.png", "on no card")
    yield vault
    assert not vault.ledger.exists()


def test_search_flip_reverse_night_and_phone(page):
    tile = only_tile(page, "PERU capital")
    expect(card(tile)).not_to_contain_text("Lima")
    tile.get_by_text("Flip").click()
    expect(card(tile)).to_contain_text("Lima")
    tile.get_by_text("Card 1 of 2").click()
    expect(card(tile)).to_contain_text("Which question")
    page.check("#night")
    expect(tile.frame_locator("iframe").locator("body")).to_have_css("background-color", "rgb(30, 31, 34)")
    page.check("#phone")
    assert card(tile).evaluate("() => innerWidth") == 360


def test_decks_notes_and_kinds_narrow_the_list(page):
    page.get_by_role("button", name="Mine").click()
    expect(page.locator("#count")).to_have_text("3 cards")
    page.get_by_role("button", name="Regression").first.click()
    page.get_by_role("button", name="1 Least squares").click()
    page.select_option("#kind", "step")
    expect(page.locator("h2")).to_have_count(1)
    assert {tile.get_attribute("data-kind") for tile in page.locator("article").all()} == {"step"}


def test_findings_stand_beside_their_card_or_their_note(page):
    page.check("#flagged")
    expect(page.locator("article .finding")).to_have_text([re.compile(r"Line 1 · arithmetic 2 \+ 2 is 4")])
    expect(page.locator(".loose .finding")).to_contain_text(["is 9, not 10"])


def test_a_drill_gets_new_numbers_is_typeset_and_marks_an_answer(page):
    tile = only_tile(page, "drill::normal-equation level::1")
    drill = card(tile).locator(".drill")
    first = drill.get_attribute("data-variant")
    tile.get_by_text("New numbers").click()
    expect(drill).not_to_have_attribute("data-variant", first)
    second = drill.get_attribute("data-variant")
    key = json.loads(drill.locator("template").nth(int(second)).get_attribute("data-key"))
    for box, cell in zip(drill.locator("input").all(), key["parts"][0]["cells"], strict=True):
        box.fill(cell)
    box.press("Enter")
    expect(tile).to_have_attribute("data-side", "back")
    expect(drill.locator(".verdict")).to_have_text("✓ Right")
    assert drill.get_attribute("data-variant") == second and drill.locator(".solution mjx-container").count()
    assert card(tile).evaluate(FAILURES) == []


def test_the_page_follows_saves_and_outlives_a_bad_one(page, vault):
    tile = only_tile(page, "Peru")
    tile.get_by_text("Flip").click()
    vault.edit("Mine/Sums.md", "Lima", "Lima ![[projection.svg]]")
    expect(card(tile).locator("img")).to_have_js_property("complete", True)
    assert card(tile).locator("img").evaluate("(image) => image.naturalWidth") > 0
    vault.write("drillbook.toml", "dek = ")
    expect(page.locator("#failure")).to_contain_text("not valid TOML")
    vault.write("drillbook.toml", 'deck = "<img src=x>"')
    expect(page.locator("nav button").first).to_contain_text("<img src=x>")
    expect(page.locator("#failure")).to_be_hidden()


def test_only_cards_and_their_media_are_served_and_only_to_this_computer(address, vault):
    def status(path, **headers):
        connection = http.client.HTTPConnection(urlsplit(address).netloc)
        connection.request("GET", path, headers=headers)
        return connection.getresponse().status

    port = urlsplit(address).port
    assert urlsplit(address).hostname == "127.0.0.1"
    assert status("/api/cards") == status("/", Host=f"localhost:{port}") == 200
    assert status("/api/cards", Host=f"notes.example:{port}") == status("/", Host="") == 403
    hidden = ("/media/secret.png", "/secret.png", "/Mine/Sums.md", "/mathjax/../../../__init__.py", "/api/cards/x", "*")
    assert {status(path) for path in hidden} == {404}
    busy = run("preview", vault.root, "--no-open", "--port", port)
    assert busy.returncode == 1 and "--port" in busy.stderr


def test_the_preview_fills_the_templates_as_anki_does(vault, anki):
    copy_read_example(vault.root)
    vault.write(
        "More.md", "#flashcards\n\n==1;;a;;hint== ==2;;b== ==1;;$c$==\n\n$x^{{{c1::\\frac{a}{b}}}} = {{c2::y}}$"
    )
    snapshot = Snapshot(vault.build(drills="rank"))
    anki.load(vault.package)
    for real in anki.cards():
        ours = json.loads(snapshot.card(real.note().guid))
        theirs = (re.sub(r' data-(cloze|ordinal)="[^"]*"', "", side) for side in (real.question(), real.answer()))
        assert [f"<style>{ours['css']}</style>{side}" for side in ours["sides"][str(real.ord)]] == list(theirs)
