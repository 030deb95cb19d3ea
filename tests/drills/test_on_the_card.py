import json

import pytest
from playwright.sync_api import expect

from drillbook.apps.addon.plugin.marking import MESSAGE, read_marked
from drillbook.apps.addon.plugin.review_log import AGAIN, GOOD, HARD
from drillbook.drills.builtin.catalogue import catalogue
from tests.support.anki import Anki
from tests.support.browser import Reviewer
from tests.support.vault import TestVault

BLOCK_STORAGE = 'Object.defineProperty(window, "sessionStorage", { get() { throw new Error("blocked"); } })'
# Gives MathJax every variant, with the labels and the messages of its key. Returns what it could not convert.
UNCONVERTED = r"""() => {
  const box = document.createElement("div");
  box.innerHTML = [...document.querySelectorAll("#qa template")].map((variant) => {
    const key = JSON.parse(variant.dataset.key);
    return variant.innerHTML + key.parts.map((p) => p.label).join("") + key.mistakes.map((m) => m.message).join("");
  }).join("");
  const seen = (window.seen ??= new Set());
  const formula = /\\\(.*?\\\)|\\\[.*?\\\]/gs;
  const left = box.textContent.replace(formula, "").match(/[$\\].{0,40}/g) ?? [];
  // Formulas that differ only in their digits typeset alike.
  const fresh = box.textContent.match(formula).filter((each) => seen.size < seen.add(each.replace(/-?\d+/g, "1")).size);
  const fails = (each) => /<merror|<mtext mathcolor="red">\\/.test(MathJax.tex2mml(each.slice(2, -2)));
  return [...left, ...fresh.filter(fails)];
}"""


@pytest.fixture(scope="module")
def studied(tmp_path_factory, chromium):
    """One card and one page, for the tests that leave both as they were."""
    folder = tmp_path_factory.mktemp("card")
    vault = TestVault(folder / "Vault")
    vault.write("Note.md", "```drill\nuse normal-equation level 1\n```")
    vault.build()
    with Anki(folder / "anki") as anki, Reviewer(chromium, anki.col.media.dir()) as reviewer:
        anki.load(vault.package)
        reviewer.page.set_viewport_size({"width": 360, "height": 740})
        yield anki.cards()[0], reviewer


@pytest.fixture
def card(studied):
    return studied[0]


@pytest.fixture
def reviewer(studied):
    studied[1].page.evaluate("sessionStorage.clear(); sent.length = 0; delete window.drillbookRetries")
    return studied[1]


@pytest.fixture
def own_reviewer(chromium, tmp_path):
    with Reviewer(chromium, tmp_path) as reviewer:
        yield reviewer


def shown(reviewer):
    index = int(reviewer.page.get_attribute(".drill", "data-variant"))
    key = json.loads(reviewer.page.locator("template").nth(index).get_attribute("data-key"))
    return reviewer.text(".question mjx-assistive-mml >> nth=-2"), index, key


def test_the_whole_catalogue_is_small_and_every_variant_typesets(vault, anki, own_reviewer):
    reviewer = own_reviewer
    vault.build(drills="all")
    assert vault.package.stat().st_size < 5_000_000
    anki.load(vault.package)
    assert len(anki.cards()) == 3 * len(catalogue()) and anki.empty_cards() == []
    broken = r"\(\nosuch\) \(x^2^2\) \(x\) $"
    reviewer.show_html(f"""<template data-key='{{"parts":[],"mistakes":[]}}'>{broken}</template>""")
    assert reviewer.page.evaluate(UNCONVERTED) == ["$", r"\(\nosuch\)", r"\(x^2^2\)"]
    reviewer.page.evaluate("() => { MathJax.typesetPromise = async () => {}; }")  # laying out finds no more, slowly
    for card in anki.cards():
        reviewer.show(card)
        assert reviewer.page.locator("template").count() == 40
        assert reviewer.page.evaluate(UNCONVERTED) == []
    assert reviewer.errors == []


def test_sides_agree_and_answers_are_marked_across_a_reload(card, reviewer):
    seen = []
    for typed in ("right", "mistake", "nothing") * 2:
        reviewer.show(card)
        question, index, key = shown(reviewer)
        cells = {"right": key["parts"][0]["cells"], "mistake": key["mistakes"][0]["cells"], "nothing": []}[typed]
        for box, cell in zip(reviewer.page.locator(".entry input").all(), cells, strict=False):
            box.fill(cell)
        reviewer.page.reload()
        reviewer.show(card, back=True)
        assert shown(reviewer)[:2] == (question, index) and index not in seen[-1:]
        marks = reviewer.text(".marks")
        assert ("Right" in marks, "divide by the determinant" in marks) == (typed == "right", typed == "mistake")
        seen.append(index)
    assert reviewer.errors == []


def test_typing_fires_no_shortcut_and_enter_flips(card, reviewer):
    reviewer.show(card)
    reviewer.page.evaluate("window.keys = []; document.addEventListener('keydown', (event) => keys.push(event.key))")
    reviewer.page.locator(".entry input").first.press_sequentially("1/2\n")
    assert reviewer.page.evaluate("[keys, sent.filter((command) => command === 'ans')]") == [[], ["ans"]]


def test_with_storage_blocked_the_sides_agree_and_change_daily(card, own_reviewer):
    reviewer = own_reviewer
    reviewer.page.add_init_script(BLOCK_STORAGE)
    days = []
    for day in ("2031-05-01T12:00:00", "2031-05-02T12:00:00"):
        reviewer.page.clock.set_fixed_time(day)
        reviewer.page.reload()
        reviewer.show(card)
        days.append(shown(reviewer)[:2])
        assert reviewer.page.locator(".entry input").count() == 0
        reviewer.page.reload()
        reviewer.show(card, back=True)
        assert shown(reviewer)[:2] == days[-1]
    assert days[0] != days[1]


def test_without_scripts_one_variant_shows(card, chromium, tmp_path):
    with Reviewer(chromium, tmp_path, java_script_enabled=False) as plain:
        plain.page.set_content(card.question())
        question = plain.text(".question")
        plain.page.set_content(card.answer())
        assert plain.text(".question") == question and "bmatrix" in question and plain.text("body").count("Check.") == 1


def boxes(reviewer):
    return reviewer.page.locator(".entry input")


def told(reviewer):
    """The last verdict that the card sent to the add-on."""
    messages = [each for each in reviewer.page.evaluate("sent") if each.startswith(MESSAGE)]
    return read_marked(messages[-1])


def test_the_reading_shows_while_it_is_typed_and_text_stays_text(card, reviewer):
    reviewer.show(card)
    box = boxes(reviewer).first
    narrow = box.bounding_box()["width"]
    box.fill("2,205")
    assert reviewer.text(".reading").split() == ["Read", "as", "2.205", "0", "or", "2205", "0", "or", "2", "205"]
    box.fill("1/sqrt(2) + 3^2")
    assert reviewer.page.locator(".reading .fraction .root").count() == 1 and reviewer.text(".reading .raised") == "2"
    assert box.bounding_box()["width"] > 2 * narrow
    typed = r"<img src=x> \(x\) " + "1+" * 60
    box.fill(typed)
    assert reviewer.text(".reading") == "“<” is not known here."
    assert reviewer.page.evaluate("document.documentElement.scrollWidth") == 360
    reviewer.show(card, back=True)
    assert reviewer.text(".marks .typed >> nth=0") == typed and "Not understood" in reviewer.text(".marks")
    assert reviewer.page.evaluate("document.documentElement.scrollWidth") == 360 and reviewer.errors == []


def test_an_unreadable_answer_chooses_no_button_and_holds_back_the_first_enter(card, reviewer):
    reviewer.show(card)
    boxes(reviewer).first.press_sequentially("99")
    assert told(reviewer).button == AGAIN
    boxes(reviewer).first.press_sequentially("+\n")
    assert told(reviewer) is None and "ans" not in reviewer.page.evaluate("sent")
    boxes(reviewer).first.press("Enter")
    assert reviewer.page.evaluate("sent")[-1] == "ans"


def test_hints_stop_before_the_last_step_and_a_right_answer_then_earns_hard(card, reviewer):
    reviewer.show(card)
    for box, cell in zip(boxes(reviewer).all(), shown(reviewer)[2]["parts"][0]["cells"], strict=True):
        box.fill(cell)
    assert told(reviewer).button == GOOD
    reviewer.page.get_by_role("button", name="Hint").click()
    reviewer.page.wait_for_selector(".hints mjx-container")
    assert told(reviewer).button == HARD and reviewer.page.locator(".hints li").count() == 1
    reviewer.page.keyboard.type("?????")
    hints = reviewer.page.locator(".hints li").count()
    assert not reviewer.page.locator(".ask-hint").is_visible()
    reviewer.show(card, back=True)
    assert "Right, after a hint" in reviewer.text(".marks")
    assert reviewer.page.locator(".solution .working li").count() == hints + 1 > 2 and reviewer.errors == []


def test_the_back_shows_which_entries_are_right(card, reviewer):
    reviewer.show(card)
    boxes(reviewer).first.fill(shown(reviewer)[2]["parts"][0]["cells"][0])
    boxes(reviewer).last.fill("99")
    reviewer.show(card, back=True)
    assert reviewer.text(".typed.wrong") == "99" and "1 of 2 entries right" in reviewer.text(".marks")


def test_a_front_that_is_drawn_again_or_flipped_back_keeps_the_answer(card, reviewer):
    def front():
        reviewer.show(card)
        return shown(reviewer)[1], boxes(reviewer).first.input_value()

    index, _ = front()
    boxes(reviewer).first.fill("1/2")
    assert front() == (index, "1/2")
    reviewer.show(card, back=True)
    reviewer.page.evaluate("window.drillbookRetries = true")  # as the preview does
    assert front() == (index, "1/2")
    reviewer.page.evaluate("window.drillbookRetries = false")
    assert front()[1] == ""


def test_a_unit_stands_beside_its_box_as_text_and_may_be_typed(card, reviewer):
    def with_a_unit(html):
        return html.replace("&quot;rule&quot;:", "&quot;unit&quot;:&quot;&lt;b&gt;&quot;,&quot;rule&quot;:")

    reviewer.show_html(with_a_unit(card.question()))
    assert reviewer.text(".entry .unit") == "<b>"
    for box, cell in zip(boxes(reviewer).all(), shown(reviewer)[2]["parts"][0]["cells"], strict=True):
        box.fill(f"{cell} <b>")
    reviewer.show_html(with_a_unit(card.answer()), back=True)
    assert reviewer.text(".marks .unit") == "<b>" and "Right" in reviewer.text(".marks")


def test_a_long_formula_goes_back_into_its_line_when_the_window_grows(card, own_reviewer):
    page = own_reviewer.page
    own_reviewer.show_html(r'<div class="db"><p id="sum">So \(a + b + c + d + e + f + g\).</p></div>' + card.question())
    for width, count in ((200, 1), (1200, 0)):
        page.set_viewport_size({"width": width, "height": 600})
        expect(page.locator("#sum .long")).to_have_count(count)
