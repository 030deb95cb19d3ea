"""Deciding on a finding in the preview."""

import pytest
from playwright.sync_api import expect

from drillbook.deck.render.formula import formula_html
from drillbook.deck.render.versions import marked_versions
from tests.correcting.support import PRODUCT, backs
from tests.preview.support import button, eventually
from tests.support.commands import running


@pytest.fixture
def address(vault):
    vault.write("Note.md", PRODUCT)
    with running("preview", vault.root, "--no-open") as preview:
        yield preview.stdout.readline().strip()


def changed(line):
    """The marked characters of each version."""
    marks = line.frame_locator("iframe").locator("dd")
    return [each.locator("mjx-assistive-mml .changed").all_text_contents() for each in marks.all()]


def test_the_preview_marks_the_difference_and_takes_each_choice(page, vault):
    line = page.locator(".finding")
    eventually(page, lambda: changed(line), [["5", "4"], ["5", "6"]])
    button(line, "Take this correction").click()
    eventually(page, lambda: backs(vault), [r"$7 \cdot 8 = 56$"])

    button(page, "Lines that you corrected or kept: 1").click()
    button(line, "Undo").click()
    button(line, "Type my own").click()
    line.locator("textarea").fill("56$ a")
    line.locator("textarea").press("Enter")
    expect(line).to_contain_text("Not saved")
    line.locator("textarea").fill("")
    line.locator("textarea").press_sequentially(r"7 \cdot 8 = \frac{112}{2}")  # in which a and r are no shortcuts
    eventually(page, lambda: changed(line)[1:], [["1", "1", "2", "2"]])
    button(line, "Use my correction").click()
    eventually(page, lambda: backs(vault), [r"$7 \cdot 8 = \frac{112}{2}$"])

    button(line, "Undo").click()
    button(line, "The line is right").click()
    expect(line).to_contain_text("You said that this is right.")
    assert vault.codes() == [] and not vault.plan().after.decisions


PAIRS = [
    (r"x^2 + \frac12", r"x^3 - \frac13"),
    (r"\left( a \right)^+", r"\left[ b \right]^-"),
    (r"\sum_{i=1}^nx_i^Tx_i", r"\sum_{i=0}^n x_i x_i^T"),
    (r"\begin{bmatrix} 1 \ 2 \end{bmatrix}", r"\begin{bmatrix} 1 \\ 2 \end{bmatrix}"),
    (r"\max_w & \Big(\text{a b} \sin x\Big)", r"\max_v & \Big[\text{a c} \cos^2 x\Big]"),
    (r"\sqrt[3]{f'(x)}\,\hat\theta", r"\sqrt[4]{g''(x)}\,\hat\mu"),
]


def test_marked_versions_are_typeset_and_show_a_mark(page):
    inside = page.locator(".finding iframe")
    eventually(page, lambda: len(changed(page.locator(".finding"))), 2)
    for pair in PAIRS:
        html = "".join(formula_html(tex, display=True) for tex in marked_versions(*pair))
        inside.evaluate("(frame, html) => frame.contentWindow.showSide(html, '')", html)
        shown = inside.content_frame
        assert shown.locator("mjx-container:has(.changed)").count() == 2, pair
        assert shown.locator("[data-mjx-error], mjx-merror").count() == 0, pair
