"""A mock exam in Anki's desktop app, from the order to the review of its mistakes."""

from pathlib import Path

from tests.exam.support import STOPPING, body_of
from tests.support import desktop_addon
from tests.support.desktop import in_desktop
from tests.support.vault import TestVault, copy_example


def sitting_a_paper(desktop, folder):
    from aqt import qt

    vault, opened = TestVault(folder / "Vault"), []
    copy_example(vault.root)
    vault.write("Braking.md", STOPPING)
    desktop_addon.install_addon(desktop, vault)
    qt.QDesktopServices.openUrl = lambda url: opened.append(Path(url.toLocalFile())) or True
    desktop_addon.choose(desktop, "Mock Exams…")
    page = desktop_addon.open_page(desktop)
    page.js("document.querySelector('[name=minutes]').value = 30")
    page.click(".order button")
    desktop.until(lambda: opened and not desktop.mw.progress.busy())
    assert "Question 5" in body_of(opened[0]) and "solution" not in body_of(opened[0])

    desktop.reopen_profile()
    desktop.wait_for_decks()
    desktop.until(lambda: desktop_addon.menu().flow and not desktop_addon.menu().flow.is_running)
    desktop_addon.choose(desktop, "Mock Exams…")
    page = desktop_addon.open_page(desktop)
    page.click("[data-do=solutions]")
    desktop.until(lambda: opened[1:])
    assert opened[1].name == f"{opened[0].stem}-solutions.html"
    desktop.until(lambda: page.js("document.querySelectorAll('mjx-container').length"))
    page.click("tbody tr:first-child input")
    page.click("tbody tr:last-child input")
    page.click("[data-do=review]")
    desktop.until(lambda: page.js("document.querySelector('.outcome').textContent").startswith("Added 2 cards"))
    page.picture(folder / "mock.png")
    page.dialog.close()
    desktop.pause(0.5)
    desktop.picture(folder / "decks.png")
    wrong = desktop.col.find_cards('"deck:*::Mock exam mistakes"')
    assert len(wrong) == 2 and "Mock Exam Mistakes" in desktop.mw.form.actionUndo.text()
    desktop.study(desktop.col.decks.name(desktop.col.get_card(wrong[0]).did).partition("::")[0])
    assert desktop.mw.reviewer.card.id in wrong


def test_a_paper_is_written_and_after_a_restart_its_mistakes_come_up(tmp_path):
    in_desktop(sitting_a_paper, tmp_path)
