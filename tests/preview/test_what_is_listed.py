"""The list shows what its filters say, keeps the reader's place, and explains what gives no card."""

import json

import pytest
from playwright.sync_api import expect

from drillbook.apps.preview.snapshot import Snapshot
from drillbook.build.deciding import decide
from drillbook.model.schema import Verdict
from tests.preview.support import button, card, expect_choices, in_state, open_place, tile_of
from tests.support.browser import FAILURES

LONG_SUM = " + ".join(f"\\frac{{{number}}}{{2}}" for number in range(1, 9))


def test_a_chosen_card_stays_only_until_the_filter_changes(page, notes):
    page.select_option("#show", "suggested")
    button(tile_of(page, notes, "Idler"), "Accept").click()
    button(tile_of(page, notes, "Pinion"), "Reject").click()
    expect_choices(page, notes, {"Idler": "accepted", "Pinion": "rejected"})
    expect(page.locator("article")).to_have_count(3)
    for show, others in (("rejected", "deck"), ("deck", "rejected"), ("skipped", "deck"), ("suggested", "deck")):
        page.select_option("#show", show)
        expect(in_state(page, others)).to_have_count(0)
    expect(page.locator("article")).to_have_count(1)


def test_going_through_several_pages_by_key_misses_no_card(page, notes):
    notes.write("Many.md", "\n\n".join(f"What is number {number}? :: Value {number}" for number in range(40)))
    page.fill("#search", "Many")
    page.select_option("#show", "deck")
    expect(page.locator("#count")).to_have_text("40 cards")
    page.keyboard.press("Enter")
    page.keyboard.type("r" * 39)
    expect(page.locator("#count")).to_have_text("1 card")
    expect(card(page.locator("article.selected"))).to_contain_text("number 39")


def test_back_and_forward_go_through_the_places_visited(page):
    open_place(page, "Machines", "Gears")
    page.select_option("#kind", "basic")
    page.locator("#search").press_sequentially("matrix")
    page.check("#night")
    expect(page.locator("article")).to_have_count(1)
    for articles in (2, 4, 5):
        page.go_back()
        expect(page.locator("article")).to_have_count(articles)
    expect(page.locator("#search")).to_have_value("")
    expect(page.locator("#kind")).to_have_value("")
    expect(page.locator("#night")).to_be_checked()
    page.go_forward()
    expect(page.locator("nav [aria-current]")).to_contain_text("Gears")


def test_deleting_the_open_note_says_so_and_its_return_shows_it_again(page, notes):
    notes.write("drillbook.toml", 'drills = ["rank"]')
    open_place(page, "Sums", "Practice")
    text = (path := notes.root / "Sums/Practice.md").read_text(encoding="utf-8")
    path.unlink()
    expect(page.locator("#cards")).to_have_text("The note Sums/Practice is no longer in the vault.")
    notes.write("Sums/Practice.md", text)
    expect(page.locator("h2")).to_contain_text("Sums/Practice")


def test_a_rename_that_arrives_as_a_deletion_and_a_new_note_is_followed(page, notes):
    open_place(page, "Machines", "Gears")
    text = (path := notes.root / "Machines/Gears.md").read_text(encoding="utf-8")
    path.unlink()
    expect(page.locator("#cards")).to_contain_text("no longer in the vault")
    notes.write("Machines/Cogs.md", text)
    expect(page.locator("h2")).to_contain_text("Machines/Cogs")


def test_a_skipped_card_is_typeset_with_its_answer_and_stays_in_place_when_accepted(page, notes):
    notes.write("Homework 1.md", "> [!definition] Cam\n> A `lobe` of radius $r^2$.")
    open_place(page, "Homework 1")
    button(page, "Passed over: 1").click()
    tile = page.locator("article")
    expect(card(tile).locator(".answer code")).to_have_text("lobe")
    expect(card(tile).locator(".answer mjx-container")).to_have_count(1)
    page.keyboard.type("ja")
    expect_choices(page, notes, {"Cam": "accepted"})
    expect(page.locator(".fold + article .status")).to_contain_text("Accepted")


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        (f"$$s = {LONG_SUM} = 18$$", 1),
        (f"> [!todo] Add **these** up\n> Is ${LONG_SUM}$ whole, or $x$?", 2),
        (f"- First\n  $$\n  s = {LONG_SUM} = 18\n  $$\n- Second", 1),
        (f"> [!quote]\n> It is ${LONG_SUM}$.", 1),
    ],
    ids=["formula", "callout", "in a list", "untitled callout"],
)
def test_passed_over_text_is_typeset_whole(page, notes, text, formulas):
    notes.write("Halves.md", text)
    page.fill("#search", "Halves")
    shown = card(page.locator(".passed").first)
    expect(shown.locator("mjx-container")).to_have_count(formulas)
    expect(shown.locator("mjx-mfrac")).to_have_count(8)
    assert shown.evaluate(FAILURES) == [] and not {"$", "*", "[", "\\"} & set(shown.inner_text())


def test_a_card_that_repeats_another_names_it(page, notes):
    notes.write("Cams.md", "> [!formula] Speed of a cam\n> $$v = r \\omega$$\n\n## Rim\n\n$$v = r \\omega$$")
    page.fill("#search", "Cams")
    expect(in_state(page, "skipped").locator(".status").last).to_contain_text('"Speed of a cam" already asks this.')


def test_a_card_that_shows_a_doubted_line_says_so_once_in_plain_words(page, notes):
    notes.write("Cams.md", "> [!example] Lift\n> Find the lift of three turns.\n>\n> $$3 \\cdot 4 = 13$$")
    page.fill("#search", "Cams")
    tile = page.locator("article[data-kind=callout]")
    expect(tile.locator(".status")).to_have_text("SkippedIt shows a line that may be wrong.")
    expect(tile.locator(".finding")).to_contain_text("is 12, not 13")


def test_notes_without_cards_are_listed_with_their_reasons(page, notes):
    notes.write("Machines/Diary.md", "# Monday\n")
    notes.write("Private.md", "---\ndrillbook: false\n---\nWhat is my code? :: 1234")
    fold = button(page, "3 notes give no cards")
    expect(fold).to_have_attribute("aria-expanded", "false")
    fold.click()
    reasons = notes.plan().notes_without_cards
    assert reasons["Private.md"] != reasons["Machines/Diary.md"]
    for source in ("Private.md", "Machines/Diary.md"):
        row = page.locator(".without-cards li", has_text=source.removesuffix(".md"))
        expect(row).to_contain_text(reasons[source], ignore_case=True)
    open_place(page, "Machines")
    page.fill("#search", "diary")
    expect(page.locator(".without-cards li")).to_have_count(1)


def test_switching_off_the_open_note_says_why_its_cards_went(page, notes):
    open_place(page, "Machines", "Belts")
    notes.edit("Machines/Belts.md", "Idler", "---\ndrillbook: false\n---\nIdler")
    expect(page.locator("#cards")).to_contain_text(notes.plan().notes_without_cards["Machines/Belts.md"][1:])


def test_a_notes_suggestions_follow_its_sure_cards_best_first_and_keep_their_places(vault):
    terms = "**Worm gear** is a screw meshing with a wheel\n\n**Pinion** is the smaller wheel of a meshing pair\n\n"
    vault.write("Note.md", f"{terms}One? :: 1")

    def listed():
        return json.loads(Snapshot(vault.plan()).index)["cards"]

    _, best, worst = listed()
    decide(vault.plan(), {best["id"]: Verdict.REJECTED, worst["id"]: Verdict.ACCEPTED})
    assert (best["line"], worst["line"]) == (3, 1) and [card["line"] for card in listed()] == [5, 3, 1]
