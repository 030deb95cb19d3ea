"""Fixing a card in the reviewer of Anki's real desktop app."""

from drillbook.model.schema import Verdict
from tests.support.desktop import in_desktop
from tests.support.desktop_addon import finished, install_addon, open_page
from tests.support.vault import TestVault

NOTE = r"""# Gears

What is seven times eight? :: $7 \cdot 8 = 54$

> [!definition] Pinion
> The smaller wheel of a meshing pair of gears.

> [!formula] Speed of a belt
> $$v = 2 \pi r n$$
> where $r$ is the radius and $n$ is the number of turns in a second.
"""


def fixing_cards(desktop, folder):
    from aqt import qt

    vault, mw = TestVault(folder / "Vault"), desktop.mw
    vault.write("Machines/Gears.md", NOTE)
    install_addon(desktop, vault)
    desktop.wait_for_decks()
    desktop.study("Vault")

    def go_to(words):
        while words not in mw.reviewer.card.note()["Front"]:
            desktop.flip()
            desktop.answer(1)

    def pick(text):
        desktop.activate()
        [shortcut] = [each for each in mw.stateShortcuts if each.key().toString() == "Ctrl+Shift+F"]
        shortcut.activated.emit()
        popup = desktop.until(qt.QApplication.activePopupWidget)
        desktop.picture(folder / "menu.png", popup)
        [action] = [each for each in popup.actions() if text in each.text() and each.isEnabled()]
        popup.hide()
        action.trigger()

    def undo(name, is_back, step=mw.undo):
        assert name in (mw.form.actionUndo if step == mw.undo else mw.form.actionRedo).text()
        step()
        desktop.until(lambda: not mw.progress.busy() and is_back())
        redrawn()

    def redrawn():
        """Anki does this when its window has the focus again, which a virtual screen leaves to chance."""
        mw.reviewer.refresh_if_needed()

    def fronts():
        return [note.card.front for note in vault.plan().outcome.issued]

    go_to("Pinion")
    card, guid = mw.reviewer.card.id, mw.reviewer.card.note().guid
    desktop.when_asked(lambda dialog: (dialog.setTextValue("-Which wheel is <smaller>?"), dialog.accept()))
    finished(desktop, lambda: pick("Reword"))
    redrawn()
    desktop.until(lambda: "Which wheel is <smaller>?" in desktop.js("document.body.innerText"))
    assert "-Which wheel is <smaller>?" in fronts()
    undo("Reword Card", lambda: not any("Which wheel" in front for front in fronts()))
    assert "Pinion" in desktop.col.get_card(card).note()["Front"]

    finished(desktop, lambda: pick("Drop"))
    redrawn()
    desktop.until(lambda: mw.reviewer.card.id != card)
    assert desktop.col.get_card(card).queue == -1 and vault.plan().after.choice_on(guid) is Verdict.REJECTED
    undo("Drop Card", lambda: vault.plan().after.choice_on(guid) is Verdict.ACCEPTED)
    assert desktop.col.get_card(card).queue != -1
    undo("Drop Card", lambda: vault.plan().after.choice_on(guid) is Verdict.REJECTED, mw.redo)

    go_to("seven")
    pick("Finding")
    page = open_page(desktop)
    page.click("[data-verdict=take]")
    desktop.until(lambda: "Saved" in page.js("document.body.innerText"))
    finished(desktop, page.dialog.close)
    assert desktop.col.find_notes("tag:drillbook::corrected") and not vault.plan().problems
    undo("Decide Finding", lambda: len(vault.plan().problems) == 1)
    assert not desktop.col.find_notes("tag:drillbook::corrected")

    count, suggested = desktop.col.card_count(), len(vault.plan().suggested)
    pick("More Cards")
    page = open_page(desktop)
    desktop.until(lambda: page.js("document.querySelectorAll('td mjx-container').length"))
    page.click("tbody input")
    page.picture(folder / "more.png")
    finished(desktop, lambda: page.click("#chosen"))
    assert desktop.col.card_count() == count + 1
    undo("Add Cards", lambda: len(vault.plan().suggested) == suggested)
    finished(desktop)
    assert desktop.col.card_count() == count

    opened = []
    qt.QDesktopServices.openUrl = opened.append
    pick("Open the Note")
    assert opened[0].toString() == "obsidian://open?vault=Vault&file=Machines%2FGears.md"


def test_each_fix_reaches_the_ledger_and_is_one_step_to_undo(tmp_path):
    in_desktop(fixing_cards, tmp_path)
