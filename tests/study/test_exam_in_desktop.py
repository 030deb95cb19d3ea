"""One short exam in Anki's desktop app, from its dialog to the day after."""

from benchmarks.passing_days import pass_a_day
from tests.support.desktop import in_desktop, press
from tests.support.desktop_addon import add_exam, choose, install_addon, open_page
from tests.support.vault import TestVault

PAGE = "Exams and Weak Spots…"
EASY = 4
TILES = "[...document.querySelectorAll('.tiles b')].map((tile) => tile.innerText)"


def review(desktop, button=lambda card: EASY):
    """All that the reviewer shows."""
    desktop.until(lambda: desktop.mw.state == "review" and desktop.js("!!document.querySelector('#qa > *')"))
    desktop.shown("question")
    cards = []
    while desktop.mw.state == "review":
        cards.append(desktop.mw.reviewer.card.id)
        desktop.flip()
        desktop.answer(button(desktop.mw.reviewer.card))
    desktop.pause(0.5)
    # The page that congratulates shows an alert if it is left while it loads.
    desktop.until(lambda: desktop.js("!!document.querySelector('.congrats h1')"))
    return cards


def go_to_the_decks(desktop):
    """Anki draws its screens in the background, and drops a script that is sent meanwhile."""
    desktop.pause(0.3)
    desktop.mw.moveToState("deckBrowser")
    desktop.until(lambda: not desktop.mw._background_op_count)
    desktop.pause(0.3)


def next_morning(desktop):
    go_to_the_decks(desktop)
    pass_a_day(desktop.col)
    go_to_the_decks(desktop)


def limits(col):
    return {deck["name"]: (deck.get("newLimit"), deck.get("newLimitToday")) for deck in col.decks.all()}


def a_short_exam(desktop, folder):
    vault = TestVault(folder / "Vault")
    vault.write("Maths/Ranks.md", "Rank of I? :: n\n\nRank of 0? :: 0\n\n```drill\nuse rank\n```")
    install_addon(desktop, vault)
    desktop.wait_for_decks()
    col, verdicts = desktop.col, []
    decks = limits(col)

    def take_the_advice(dialog):
        verdicts.append(dialog.verdict.text())
        press(dialog, "Leave out the drills above level 2")
        desktop.until(lambda: dialog.advice)
        verdicts.append(dialog.verdict.text())

    page = add_exam(desktop, "Ranks <b>", 4, 30, "Maths", take_the_advice)
    assert verdicts[0].startswith("It does not fit") and verdicts[1].startswith("It fits")
    assert page.js("document.querySelector('h2').innerText").startswith("Ranks <b>")
    answers = []
    for days_left in range(4, 0, -1):
        assert (
            page.js(TILES)[0] == str(days_left) and page.js("document.querySelectorAll('.day').length") == days_left + 1
        )
        if page.js("document.querySelector('[data-action^=study]').disabled"):
            page.dialog.close()
        else:
            page.click("[data-action^=study]")
            answers += review(desktop)
        next_morning(desktop)
        choose(desktop, PAGE)
        page = open_page(desktop)
    assert page.js(TILES)[0::2] == ["Today", "4 of 4"] and len(answers) > len(set(answers)) == 4
    assert limits(col) == decks
    assert not col.find_cards("prop:pos<0 or deck:filtered")
    page.click("[data-action^=delete]")
    desktop.until(lambda: col.undo_status().undo == "Drillbook Exam")
    desktop.pause(0.5)
    assert "New exam" in open_page(desktop).js("document.body.innerText")


def practising_what_waits(desktop, folder):
    vault = TestVault(folder / "Vault")
    vault.write("Ranks.md", "```drill\nuse rank\n```")
    install_addon(desktop, vault)
    desktop.wait_for_decks()
    page = add_exam(desktop, "Ranks", 20, 30, "")
    page.click("#waiting")
    page.click("td [data-action^=practise]")
    assert len(review(desktop)) == 3
    go_to_the_decks(desktop)
    assert len(desktop.col.find_cards("is:new is:suspended tag:drillbook::waiting")) == 2
    choose(desktop, PAGE)
    open_page(desktop).click("[data-action^=mock]")
    desktop.pause(1)
    assert "Ranks" in open_page(desktop).js("document.querySelector('option:checked').innerText")


def test_an_exam_is_planned_studied_and_leaves_nothing_behind(tmp_path):
    in_desktop(a_short_exam, tmp_path)


def test_the_page_practises_waiting_drills_and_opens_a_mock_exam(tmp_path):
    in_desktop(practising_what_waits, tmp_path)
