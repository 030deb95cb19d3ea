"""A formula's box on the card: in Chromium with Anki's reviewer script, and in the desktop app."""

import json

import pytest
from anki.collection import ImportAnkiPackageRequest

from tests.marking.formula_notes import RIDGE
from tests.support.anki import Anki
from tests.support.browser import Reviewer
from tests.support.desktop import in_desktop
from tests.support.vault import TestVault

BOX, MARK = ".formula-box input", ".formula-mark"
PLAIN = "#flashcards\n\nWho wrote it?::Nobody.\n"


@pytest.fixture(scope="module")
def sides(tmp_path_factory):
    """The front and back of a card with a box, and of one without."""
    folder = tmp_path_factory.mktemp("box")
    vault = TestVault(folder / "Vault")
    vault.write("Ridge.md", RIDGE)
    vault.write("Plain.md", PLAIN)
    vault.build()
    with Anki(folder / "anki") as anki:
        anki.load(vault.package)
        yield [(card.question(), card.answer()) for search in ("estimator", "Nobody") for card in anki.cards(search)]


@pytest.fixture
def reviewer(chromium, tmp_path):
    with Reviewer(chromium, tmp_path, viewport={"width": 360, "height": 640}) as shown:
        yield shown
        assert not shown.errors


def test_what_is_typed_is_shown_as_read_and_marked_on_the_back(reviewer, sides):
    (front, back), page = sides[0], reviewer.page
    reviewer.show_html(front)
    assert page.evaluate("document.activeElement.tagName") == "BODY"
    page.keyboard.press("Tab")
    page.keyboard.type("inv(A'A + lambda I) A b")
    assert "".join(reviewer.text(".reading").split()) == "Readas(ATA+λI)−1Ab"
    assert "Wrong" not in reviewer.text() and "Symbols: A, b, I, λ" in reviewer.text()
    page.keyboard.press("Enter")
    assert page.evaluate("sent").index("ans") > page.evaluate("sent").index('drillbook:marked:["wrong",[]]')
    reviewer.show_html(back, back=True)
    assert "✗ Wrong" in reviewer.text(MARK) and "A transpose is missing on A." in reviewer.text(MARK)
    assert not page.query_selector(BOX) and not reviewer.failures()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    reviewer.show_html(front)
    assert page.input_value(BOX) == ""


def test_a_learner_who_never_types_gets_no_mark_and_the_add_on_hears_nothing(reviewer, sides):
    reviewer.show_html(sides[0][0])
    reviewer.show_html(sides[0][1], back=True)
    assert not reviewer.page.query_selector(f"{BOX}, {MARK}")
    assert not [message for message in reviewer.page.evaluate("sent") if message.startswith("drillbook")]


def test_a_phone_that_loads_each_side_anew_keeps_the_answer(reviewer, sides, tmp_path):
    page = reviewer.page
    for name, html in zip(("front", "back"), sides[0], strict=True):
        (tmp_path / f"{name}.html").write_text(f'<meta charset="utf-8"><body class="card">{html}', encoding="utf-8")
    page.goto(page.url + "front.html")
    assert "tappable" in page.get_attribute(BOX, "class")
    page.fill(BOX, "A'(AA' + λI)^-1 b")
    page.goto(page.url.replace("front", "back"))
    assert "✓ Right" in page.inner_text(MARK) and not page.query_selector(BOX)


def test_what_is_typed_stays_text(reviewer, sides):
    typed = r"<img src=x onerror=alert(1)> \(x\)"
    reviewer.show_html(sides[0][0])
    reviewer.page.fill(BOX, typed)
    reviewer.show_html(sides[0][1], back=True)
    assert typed in reviewer.text(MARK) and "Not understood" in reviewer.text(MARK)


def test_a_card_with_no_formula_has_no_box_and_does_not_wait_for_mathjax(reviewer, sides):
    front, back = sides[1]
    reviewer.show_html(front)
    assert not reviewer.page.query_selector(BOX) and "\\(" not in back and "\\[" not in back


def reviewing(desktop, folder):
    vault = TestVault(folder / "Vault")
    vault.write("Ridge.md", RIDGE)
    vault.build()
    desktop.col.import_anki_package(ImportAnkiPackageRequest(package_path=str(vault.package)))
    desktop.study("Vault")
    mark = f"(document.querySelector({json.dumps(MARK)}) || {{}}).className || ''"
    desktop.activate()
    desktop.type(" ")
    desktop.shown("answer")
    assert not desktop.js(mark)
    desktop.type("1")
    desktop.until(lambda: desktop.col.db.scalar("SELECT count() FROM revlog") == 1)
    desktop.shown("question")
    # Outside the box, 1 is an answer button, - buries the card and b opens the browser. These keys come in lower case.
    desktop.type("\t1-b")
    assert desktop.js(f"document.querySelector({json.dumps(BOX)}).value") == "1-b"
    desktop.picture(folder / "front.png")
    desktop.type("\n")
    assert "formula-mark" in desktop.until(lambda: desktop.js(mark))
    desktop.picture(folder / "back.png")
    desktop.type("3")
    desktop.until(lambda: desktop.col.db.scalar("SELECT count() FROM revlog") == 2)


def test_in_the_desktop_app_ankis_keys_work_until_tab_is_pressed(tmp_path):
    in_desktop(reviewing, tmp_path)
