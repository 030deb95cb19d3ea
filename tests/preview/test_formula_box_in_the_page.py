"""A formula's box in the preview."""

import pytest
from playwright.sync_api import expect

from tests.marking.formula_notes import RIDGE
from tests.preview.support import card, only_tile


@pytest.fixture
def notes(vault):
    vault.write("Ridge.md", RIDGE)
    return vault


def test_a_typed_formula_is_marked_and_is_kept_when_the_card_is_flipped_back(page):
    tile = only_tile(page, "Ridge estimator")
    box, typed = card(tile).locator(".formula-box input"), "inverse(A'A + lambda I) A'b"
    box.click()
    box.press_sequentially(typed)  # outside the box, some of these keys reject or flip the card
    box.press("Enter")
    expect(card(tile).locator(".verdict")).to_have_text("✓ Right")
    tile.get_by_text("Flip").click()
    expect(box).to_have_value(typed)
