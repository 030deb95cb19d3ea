"""Daily review with the add-on in Anki's desktop app, with real key presses."""

import json

from tests.support.desktop import in_desktop
from tests.support.desktop_addon import choose, install_addon, open_page
from tests.support.vault import TestVault

KEY = """(() => {
  const card = document.querySelector(".db.drill");
  return card.querySelectorAll("template")[card.dataset.variant].dataset.key;
})()"""
BOXES = "[...document.querySelectorAll('.entry input')].map((box) => box.value)"
OUTLINED = """[...document.querySelectorAll("[data-ease]")]
  .filter((button) => getComputedStyle(button).outlineStyle === "solid").map((button) => +button.dataset.ease)"""
AGAIN, HARD, GOOD = 1, 2, 3


def start(desktop, folder, block):
    vault = TestVault(folder / "Vault")
    vault.write("Note.md", f"```drill\n{block}\n```")
    install_addon(desktop, vault)
    desktop.wait_for_decks()
    desktop.study("Vault")
    desktop.activate()


def cells(key, mistake=None):
    given = {mistake["name"]: mistake["cells"]} if mistake else {}
    return [cell for part in key["parts"] for cell in given.get(part["name"], part["cells"])]


def flip_with(desktop, keys):
    """Returns the buttons that are outlined."""
    desktop.type(keys)
    desktop.shown("answer")
    desktop.until(lambda: desktop.js("!!document.querySelector('#defease')", desktop.mw.reviewer.bottom.web))
    return desktop.js(OUTLINED, desktop.mw.reviewer.bottom.web)


def rate_with(desktop, key):
    """Returns the button that was pressed."""
    before = desktop.col.db.scalar("SELECT count() FROM revlog")
    desktop.type(key)
    desktop.until(lambda: desktop.col.db.scalar("SELECT count() FROM revlog") > before)
    desktop.shown("question")
    return desktop.col.db.scalar("SELECT ease FROM revlog ORDER BY id DESC")


def marks_and_weak_spots(desktop, folder):
    start(desktop, folder, "use top-eigenvector")
    col = desktop.col
    desktop.type("5\t-1\t4\t")  # "-" buries, 4 answers and 5 pauses, were they to reach Anki
    assert desktop.js(BOXES) == ["5", "-1", "4"] and not col.find_cards("is:buried")
    assert flip_with(desktop, "999\n") == [AGAIN]  # in the first box again
    assert rate_with(desktop, "\n") == AGAIN

    for rating, pressed in ((" ", AGAIN), ("2", HARD)):
        key = json.loads(desktop.js(KEY))
        mistake = key["mistakes"][0]
        assert flip_with(desktop, "\t".join(cells(key, mistake)) + "\n") == [AGAIN]
        desktop.picture(folder / "wrong.png")
        assert rate_with(desktop, rating) == pressed

    choose(desktop, "Exams and Weak Spots…")
    page = open_page(desktop)
    desktop.until(lambda: "\\(" not in page.js("document.querySelector('table').innerText"))
    row = page.js("document.querySelectorAll('tbody')[1].innerText")
    assert "top eigenvector" in row.lower() and "2 of 3" in row and ("2×" in row or "1×" in row), row
    assert page.js("document.querySelector('tbody a').href") == "obsidian://open?vault=Vault&file=Note.md"
    page.picture(folder / "weak-spots.png")
    schedule = col.db.all("SELECT did, queue, due, reps, left FROM cards")
    page.click("[data-action=weak]")
    desktop.until(lambda: col.decks.current()["name"] == "Drillbook Practice" and desktop.mw.reviewer.card.odid)
    desktop.shown("question")
    desktop.activate()
    assert flip_with(desktop, " ") == []  # Space flips, and with nothing typed nothing is chosen
    assert rate_with(desktop, " ") == GOOD
    desktop.mw.moveToState("deckBrowser")
    assert col.db.all("SELECT did, queue, due, reps, left FROM cards") == schedule
    assert not col.decks.id_for_name("Drillbook Practice")


def earning_a_level(desktop, folder):
    start(desktop, folder, "use singularity")
    col, waiting = desktop.col, "tag:drillbook::waiting is:suspended"
    for _ in range(2):
        assert len(col.find_cards(waiting)) == 2
        assert flip_with(desktop, "\t".join(cells(json.loads(desktop.js(KEY)))) + "\n") == [GOOD]
        assert rate_with(desktop, "\n") == GOOD
    assert len(col.find_cards(waiting)) == len(col.find_cards("tag:drillbook::level::2 is:buried")) == 1
    assert "Answer Card" in desktop.mw.form.actionUndo.text()
    desktop.mw.form.actionUndo.trigger()
    desktop.until(lambda: len(col.find_cards(waiting)) == 2 and not desktop.mw.progress.busy())

    desktop.study("Vault")
    desktop.activate()
    desktop.type("z", with_ctrl=True)  # though a box has the focus
    desktop.until(lambda: col.find_cards("tag:drillbook::level::1 is:new") and not desktop.mw.progress.busy())

    desktop.study("Vault")
    desktop.activate()
    desktop.type("\x1b@")  # Escape hands the keys to Anki, where @ suspends the card
    desktop.until(lambda: col.find_cards("tag:drillbook::level::1 is:suspended") and not desktop.mw.progress.busy())
    desktop.mw.moveToState("deckBrowser")
    assert len(col.find_cards(waiting)) == 1
    choose(desktop, "Levels Are Earned")
    assert not col.find_cards(waiting)


def hints_and_slips(desktop, folder):
    start(desktop, folder, "use normal-equation level 1")
    desktop.type("?")
    desktop.until(lambda: desktop.js("!!document.querySelector('.hints mjx-container')"))
    desktop.type("\t".join(cells(json.loads(desktop.js(KEY)))))
    desktop.picture(folder / "hint.png")
    assert flip_with(desktop, "\n") == [HARD]
    assert rate_with(desktop, "\n") == HARD

    desktop.type("2+\n")
    assert desktop.mw.reviewer.state == "question" and desktop.js(BOXES) == ["2+", ""]
    assert flip_with(desktop, "\n") == []


def test_a_hint_preselects_hard_and_an_unreadable_answer_nothing(tmp_path):
    in_desktop(hints_and_slips, tmp_path)


def test_a_wrong_answer_preselects_again_and_becomes_a_weak_spot(tmp_path):
    in_desktop(marks_and_weak_spots, tmp_path)


def test_a_right_answer_earns_the_next_level_and_undo_takes_it_back(tmp_path):
    in_desktop(earning_a_level, tmp_path)
