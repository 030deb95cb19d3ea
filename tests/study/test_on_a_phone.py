"""Cards on a screen of 360 px that is touched."""

from typing import NamedTuple

import pytest

from tests.support.anki import Anki
from tests.support.browser import SHOW, Reviewer
from tests.support.needs import copy_course
from tests.support.once import warm_cache
from tests.support.vault import TestVault, copy_example

# What reaches beyond its box, with whether it says that it scrolls.
CUT_OFF = """() => [document.documentElement, ...document.querySelectorAll("#qa *")]
  .filter((box) => !box.closest("mjx-assistive-mml, mjx-math, input") && box.clientWidth)
  .filter((box) => box === document.documentElement || getComputedStyle(box).overflowX !== "visible")
  .filter((box) => box.scrollWidth > box.clientWidth + 1)
  .map((box) => [box.textContent.slice(0, 80), getComputedStyle(box, "::after").content.includes("scroll")])"""
# A pool keeps only its longest question, which is then the one that is shown.
LONGEST = """(html) => {
  const holder = Object.assign(document.createElement("template"), { innerHTML: html });
  const size = (variant) => variant.content.firstElementChild.innerHTML.length;
  const variants = [...holder.content.querySelectorAll("template")].sort((a, b) => size(b) - size(a));
  variants.slice(1).forEach((variant) => variant.remove());
  return holder.innerHTML;
}"""
UNTAPPABLE = """[...document.querySelectorAll(".entry input, .entry button, .entry .part")]
  .filter((each) => !each.matches(".tappable")).length"""
SCREEN = {"viewport": {"width": 360, "height": 740}, "has_touch": True}
WIDE = "+".join(f"a_{{{n}}} x^{{{n}}}" for n in range(14))


@pytest.fixture
def phone(chromium, anki):
    with Reviewer(chromium, anki.col.media.dir(), **SCREEN) as reviewer:
        yield reviewer
        assert reviewer.errors == []


def cut_off(phone, html, back=False):
    shown = f"async ([html, ...how]) => {{ await ({SHOW})([({LONGEST})(html), ...how]); return ({CUT_OFF})() }}"
    return phone.page.evaluate(shown, [html, back, "card card1"])


class Deck(NamedTuple):
    """What was seen while every card of a deck was shown, on both sides."""

    size: int
    empty_cards: list
    missing_media: list
    cut_off_fronts: list
    cut_off_backs: list  # that do not say so
    failures: list
    page_widths: list
    script_errors: list


def look_through(browser, folder, fill, drills):
    vault = TestVault(folder / "Vault")
    fill(vault.root)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DRILLBOOK_CACHE", str(folder / "cache"))
        warm_cache(vault.root)
        vault.build(drills=drills)
    with Anki(folder / "anki") as anki, Reviewer(browser, anki.col.media.dir(), **SCREEN) as phone:
        anki.load(vault.package)
        fronts, backs, failures, widths = [], [], [], []
        for card in anki.cards():
            for back, cut, html in ((False, fronts, card.question()), (True, backs, card.answer())):
                cut += [text for text, says_so in cut_off(phone, html, back) if not (back and says_so)]
                failures += phone.failures()
                widths.append(phone.page.evaluate("document.documentElement.scrollWidth"))
        missing = list(anki.col.media.check().missing)
        return Deck(len(anki.cards()), anki.empty_cards(), missing, fronts, backs, failures, widths, phone.errors)


@pytest.fixture(scope="module")
def example(chromium, tmp_path_factory):
    return look_through(chromium, tmp_path_factory.mktemp("example"), copy_example, "all")


@pytest.fixture
def course(chromium, tmp_path):
    return look_through(chromium, tmp_path, copy_course, "formula,example")


def test_every_card_of_the_example_vault_typesets_and_fits(example):
    assert example.empty_cards == example.missing_media == example.failures == example.script_errors == []
    assert max(example.page_widths) <= 360


@pytest.mark.parametrize("notes", ["example", "course"])
def test_no_question_is_cut_off_and_working_that_is_says_so(request, notes):
    deck = request.getfixturevalue(notes)
    assert deck.cut_off_fronts == deck.cut_off_backs == deck.script_errors == [] and deck.size > 60


@pytest.mark.parametrize(
    "front",
    [
        f"$${WIDE}$$",
        f"Is ${WIDE}$ odd?",
        f"$$\\begin{{align}} f(x) &= {WIDE} \\\\ &= {WIDE} \\end{{align}}$$",
        f"$${WIDE} \\tag{{7}}$$",
        f"$$\\begin{{align}} f(x) &= {WIDE} + {WIDE} \\tag{{1}} \\\\ &= 0 \\\\ &= {WIDE} \\tag{{2}} \\end{{align}}$$",
        "| " + " | ".join(["Heading"] * 5) + " |\n|" + " - |" * 5 + "\n|" + " wide |" * 5,
        "```python\n" + "total = first + " * 9 + "1\n```",
    ],
)
def test_a_wide_question_is_made_to_fit_on_either_side_and_after_a_reload(vault, anki, phone, front):
    vault.write("Note.md", f"#flashcards\n\n{front}\n?\nYes")
    anki.load(vault.build().written)
    [card] = anki.cards()
    assert cut_off(phone, card.question()) == []
    phone.page.reload()
    assert cut_off(phone, card.answer(), back=True) == []


def test_a_formula_that_is_barely_too_wide_is_made_to_fit(vault, anki, phone):
    vault.write("Note.md", "\n\n".join(f"Sum {n} :: $x = {'1' * n} + 2$" for n in range(15, 35)))
    anki.load(vault.build().written)
    assert [cut_off(phone, card.answer(), back=True) for card in anki.cards()] == [[]] * 20


def test_a_wrapped_row_keeps_its_own_number(vault, anki, phone):
    rows = f"f &= {WIDE} \\tag{{7}} \\\\ &= y \\\\ &= z \\tag{{8}}"
    vault.write("Note.md", f"Simplify. :: $$\\begin{{align}} {rows} \\end{{align}}$$")
    anki.load(vault.build().written)
    assert cut_off(phone, anki.cards()[0].answer(), back=True) == []
    shown = phone.page.locator("mjx-itable > *").all()
    digits = [[row.locator(f"mjx-number .mjx-c3{digit}").count() for digit in (7, 8)] for row in shown]
    assert digits == [[1, 0], [0, 0], [0, 1]]


def test_an_accent_at_the_end_of_a_line_brings_no_scroll_bar(vault, anki, phone):
    accents = ["hat", "tilde", "bar", "vec", "dot", "ddot", "check", "breve", "widehat", "widetilde"]
    lines = [f"What is $\\{accent}{{{letter}}}$ :: A" for accent in accents for letter in "ifW"]
    vault.write("Note.md", "\n\n".join(lines))
    anki.load(vault.build().written)
    # Where a line ends depends on the fonts, so every line is moved to the edge.
    phone.page.add_style_tag(content=".side { text-align: end }")
    assert [cut_off(phone, card.question()) for card in anki.cards()] == [[]] * len(lines)


def test_what_cannot_be_read_any_smaller_says_that_it_scrolls(vault, anki, phone):
    vault.write("Note.md", f"Simplify. :: $$\\frac{{{WIDE} + {WIDE}}}{{2}}$$")
    anki.load(vault.build().written)
    assert [says_so for _, says_so in cut_off(phone, anki.cards()[0].answer(), back=True)] == [True]


def test_boxes_take_taps_and_bring_up_no_keyboard_unasked(vault, anki, phone):
    vault.write("Note.md", "```drill\nuse singularity level 1\n```")
    anki.load(vault.build().written)
    phone.show(anki.cards()[0])
    assert phone.page.evaluate(UNTAPPABLE) == 0 and phone.page.evaluate("document.activeElement.tagName") == "BODY"
    phone.page.get_by_role("button", name="yes").tap()
    phone.show(anki.cards()[0], back=True)
    assert "yes" in phone.text(".marks")


@pytest.mark.parametrize("system", ["isWin", "isMac", "isLin"])
def test_a_laptop_with_a_touch_screen_has_the_focus_in_a_box_and_tells_the_addon_the_mark(vault, anki, phone, system):
    vault.write("Note.md", "```drill\nuse rank level 1\n```")
    anki.load(vault.build().written)
    phone.show_html(anki.cards()[0].question(), classes=f"card card1 {system}")
    assert phone.page.evaluate("matchMedia('(pointer: coarse)').matches")
    phone.page.keyboard.type("99")
    phone.page.keyboard.press("Enter")
    *_, marked, flipped = phone.page.evaluate("sent")
    assert marked.startswith('drillbook:marked:["wrong"') and flipped == "ans"
