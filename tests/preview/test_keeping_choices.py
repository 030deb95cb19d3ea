"""A choice reaches the ledger or is seen not to, and the page shows what the ledger holds."""

import shutil
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from drillbook.history.ledger.folders import folder_while_read_only
from tests.preview.support import button, card, eventually, expect_choices, id_of, in_state, kept, settle, tile_of
from tests.support.commands import run, running
from tests.support.vault import TestVault


@contextmanager
def preview(root, *flags):
    with running("preview", root, "--no-open", *flags) as process:
        yield process.stdout.readline().strip()


@contextmanager
def nowhere_to_save(vault):
    """The vault is read-only, and a file stands where its ledger would then go."""
    (away := folder_while_read_only(vault)).parent.mkdir(parents=True, exist_ok=True)
    away.touch()
    vault.chmod(0o555)
    try:
        yield
    finally:
        away.unlink()
        vault.chmod(0o755)


def test_undo_after_a_build_takes_the_card_out_again(page, notes):
    button(tile := tile_of(page, notes, "Pinion"), "Accept").click()
    kept(page, notes, 2)
    notes.build()
    page.click("#undo")
    assert kept(page, notes, 3) == []
    assert "Pinion" not in " ".join(notes.guids())
    page.reload()
    expect(tile).to_have_attribute("data-state", "suggested")
    settle(tile)
    button(tile, "Reject").click()
    page.click("#undo")
    expect_choices(page, notes, {})
    assert kept(page, notes, 3) == []


def test_undo_of_a_rejection_after_a_build_puts_a_held_card_back(page, notes):
    notes.write("Cams.md", "> [!card] Follower\n> The rod that rides on a cam.\n")
    notes.build()
    notes.edit("Cams.md", "[!card]", "[!note]")
    notes.build()
    assert [card.tier for card in notes.cards(kind="callout")] != ["sure"]
    button(tile := tile_of(page, notes, "Follower"), "Reject").click()
    expect_choices(page, notes, {"Follower": "rejected"})
    assert "Follower" not in " ".join(notes.guids())
    page.click("#undo")
    expect_choices(page, notes, {})
    expect(tile).to_have_attribute("data-state", "deck")
    assert "Follower" in " ".join(notes.guids())


@pytest.mark.parametrize("builds_again", [False, True])
def test_undo_reaches_the_card_that_took_over_the_choice(page, notes, builds_again):
    button(tile_of(page, notes, "Pinion"), "Accept").click()
    kept(page, notes, 2)
    notes.build()
    notes.edit("Machines/Gears.md", "**Pinion** is the smaller wheel of", "**Sprocket** is the smaller wheel, too, of")
    if builds_again:
        notes.build()
    assert any(decision.heir for decision in notes.plan().after.decisions.values())
    expect(tile_of(page, notes, "Sprocket")).to_have_attribute("data-state", "deck")
    page.click("#undo")
    assert kept(page, notes, 3) == [] and notes.plan().unplaced == []


def test_undo_outlasts_a_reload(page, notes):
    button(page.locator("#bulk"), "Reject 3 suggestions").click()
    kept(page, notes, 0)
    page.reload()
    page.click("#undo")
    kept(page, notes, 3)


@pytest.mark.parametrize("state", [None, "elsewhere/not yet made", "Vault/.hidden"])
def test_a_choice_made_in_the_terminal_shows(notes, open_page, tmp_path, state):
    flags = ("--state", tmp_path / state) if state else ()
    with preview(notes.root, *flags) as address:
        page = open_page(address, requests_may_fail=True)
        for command, shown in (("accept", "deck"), ("reject", "rejected")):
            assert run(command, id_of(notes, "Pinion"), notes.root, *flags).returncode == 0
            expect(tile_of(page, notes, "Pinion")).to_have_attribute("data-state", shown)


@pytest.mark.parametrize("name", ["drillbook.ledger", "drillbook (conflicted copy).ledger"])
def test_a_synced_choice_shows(page, notes, tmp_path, name):
    other = shutil.copytree(notes.root, tmp_path / "laptop" / notes.root.name)
    tile = tile_of(page, notes, "Pinion")
    assert run("reject", id_of(notes, "Pinion"), other).returncode == 0
    shutil.copy(other / "drillbook.ledger", notes.root / name)
    expect(tile).to_have_attribute("data-state", "rejected")


def test_undo_leaves_a_later_choice_of_another_tab_alone(page, open_page, address, notes):
    other = open_page(address)
    button(page.locator("#bulk"), "Accept 3 suggestions").click()
    expect(in_state(other, "suggested")).to_have_count(0)
    button(tile_of(other, notes, "Pinion"), "Reject").click()
    expect(in_state(page, "rejected")).to_have_count(1)
    page.click("#undo")
    expect(page.locator("#said")).to_contain_text("1 card that you have chosen again elsewhere")
    expect_choices(page, notes, {"Pinion": "rejected"})


def test_a_choice_that_cannot_be_saved_says_so_and_is_saved_when_it_can_be(page, notes):
    tile = tile_of(page, notes, "Pinion")
    with nowhere_to_save(notes.root):
        button(tile, "Accept").click()
        expect(page.locator("#failure")).to_contain_text("line 3 of Machines/Gears could not be saved.")
        expect(tile).to_have_attribute("data-state", "suggested")
        expect(tile.locator(".status")).to_contain_text("Not saved")
        page.once("dialog", lambda dialog: dialog.accept())
        page.reload()
        expect(tile.locator(".status")).to_contain_text("Not saved")
    expect_choices(page, notes, {"Pinion": "accepted"})
    expect(page.locator("#failure")).to_be_hidden()
    expect(tile).to_have_attribute("data-state", "deck")


@pytest.mark.parametrize("way_out", ["#discard", "#undo"])
def test_a_choice_that_cannot_be_saved_can_be_given_up(page, notes, way_out):
    tile = tile_of(page, notes, "Pinion")
    with nowhere_to_save(notes.root):
        button(tile, "Accept").click()
        expect(page.locator("#failure")).to_be_visible()
        page.click(way_out)
        expect(page.locator("#failure")).to_be_hidden()
    button(tile_of(page, notes, "Idler"), "Reject").click()
    expect_choices(page, notes, {"Idler": "rejected"})


def test_the_banner_on_a_damaged_ledger_clears_when_it_is_mended(page, notes):
    notes.build()
    whole = notes.ledger.read_bytes()
    notes.ledger.write_bytes(whole[:-40])
    expect(page.locator("#failure")).to_contain_text("damaged")
    notes.ledger.write_bytes(whole)
    expect(page.locator("#failure")).to_be_hidden()


def test_a_choice_made_while_the_settings_are_broken_is_shown_as_saved(page, notes):
    tile = tile_of(page, notes, "Pinion")
    notes.write("drillbook.toml", "dek = ")
    expect(page.locator("#failure")).to_be_visible()
    button(tile, "Reject").click()
    eventually(page, notes.ledger.exists, True)
    page.once("dialog", lambda dialog: dialog.accept())
    page.reload()
    expect(tile).to_have_attribute("data-state", "rejected")


def test_choices_made_while_the_preview_is_stopped_are_saved_when_it_runs_again(notes, open_page):
    with preview(notes.root) as address:
        page, port = open_page(address, requests_may_fail=True), urlsplit(address).port
        settle(page.locator("body"))
    expect(page.locator("#failure")).to_contain_text(f"start it again with --port {port}")
    for words in ("Idler", "Pinion"):
        button(tile_of(page, notes, words), "Accept").click()
    expect(page.locator(".status", has_text="Not saved")).to_have_count(2)
    assert run("reject", id_of(notes, "Idler"), notes.root).returncode == 0
    with preview(notes.root, "--port", port):
        expect(page.locator("#failure")).to_be_hidden()
        expect_choices(page, notes, {"Pinion": "accepted", "Idler": "rejected"})
        (last := page.locator("article").last).scroll_into_view_if_needed()
        expect(card(last)).to_contain_text("rank")


def test_a_choice_whose_card_went_while_the_preview_was_stopped_is_named(notes, open_page):
    with preview(notes.root) as address:
        page = open_page(address, requests_may_fail=True)
        settle(page.locator("body"))
    for words in ("Idler", "Pinion"):
        button(tile_of(page, notes, words), "Accept").click()
    (notes.root / "Machines/Belts.md").unlink()
    with preview(notes.root, "--port", urlsplit(address).port):
        expect(page.locator("#failure")).to_contain_text("Machines/Belts could not be saved, because the note has")
        expect_choices(page, notes, {"Pinion": "accepted"})
        button(page, "Close").click()
        expect(page.locator("#failure")).to_be_hidden()


def test_a_waiting_choice_does_not_go_to_another_vault_on_the_same_port(notes, open_page, tmp_path):
    other = TestVault(shutil.copytree(notes.root, tmp_path / "copy" / notes.root.name))
    with preview(notes.root) as address:
        page = open_page(address, requests_may_fail=True)
        settle(page.locator("body"))
    button(tile_of(page, notes, "Pinion"), "Accept").click()
    expect(page.locator("#failure")).to_contain_text("could not be saved")
    with preview(other.root, "--port", urlsplit(address).port):
        expect(page.locator("#failure")).to_be_hidden()
        button(tile_of(page, other, "Idler"), "Reject").click()
        expect_choices(page, other, {"Idler": "rejected"})


def choose_just_as_the_note_changes(page, notes, old, new):
    """The request is held back until the preview has read the change."""
    tile, held = tile_of(page, notes, "Pinion"), []
    page.route("**/api/decisions", lambda route: held.append(route), times=1)
    button(tile, "Accept").click()
    notes.edit("Machines/Gears.md", old, new)
    expect(tile).to_have_count(0)
    held[0].continue_()


def test_a_choice_made_just_as_its_card_is_reworded_follows_the_card(page, notes):
    choose_just_as_the_note_changes(page, notes, "Pinion**", "Pinion gear**")
    expect_choices(page, notes, {"Pinion gear": "accepted"})
    expect(page.locator("#failure")).to_be_hidden()


def test_a_choice_made_just_as_its_card_is_deleted_is_listed(page, notes):
    choose_just_as_the_note_changes(page, notes, "**Pinion** is the smaller wheel of a meshing pair", "")
    expect(card(page.locator(".unplaced"))).to_contain_text("Pinion")


def test_a_choice_whose_card_is_gone_is_listed_and_can_be_forgotten(page, notes):
    button(page.locator("#bulk"), "Reject 3 suggestions").click()
    kept(page, notes, 0)
    (notes.root / "Machines/Belts.md").unlink()
    notes.edit("Machines/Gears.md", "**Pinion** is the smaller wheel of a meshing pair", "")
    page.fill("#search", "drill")
    expect(page.locator("#unplaced")).to_contain_text("2 of your choices")
    button(page, "Show").click()
    expect(page.locator(".note-heading").first).to_contain_text("This note is no longer in the vault.")
    expect(page.locator(".unplaced .status")).to_contain_text(["You rejected this card"] * 2)
    expect(card(page.locator(".unplaced").first)).to_contain_text("Idler")
    button(page, "Forget this choice").first.dblclick()
    expect(page.locator(".unplaced")).to_have_count(1)
    assert [choice.source for choice in notes.plan().unplaced] == ["Machines/Gears.md"]
    page.click("#undo")
    expect(page.locator(".unplaced")).to_have_count(2)
