"""Deciding on a finding in Anki's desktop app."""

from tests.correcting.support import SQUARE
from tests.support import desktop_addon
from tests.support.desktop import in_desktop
from tests.support.vault import TestVault


def deciding_in_anki(desktop, folder):
    vault = TestVault(folder / "Vault")
    vault.write("Note.md", SQUARE + "\nHalf? :: $\\frac{1}{2$\n\nNine squared? :: $9 \\cdot 9 = 80$\n")
    desktop_addon.install_addon(desktop, vault)
    desktop_addon.choose(desktop, "Last Update…")
    page = desktop_addon.open_page(desktop)
    desktop.until(lambda: page.js("document.querySelectorAll('mjx-math .changed').length") > 4)

    def decide(words, verdict, outcome, tex=None):
        line = f"[...document.querySelectorAll('.line')].find((each) => each.innerHTML.includes({words!r}))"
        if tex is not None:
            page.js(f"{line}.querySelector('.opens').click(), {line}.querySelector('textarea').value = {tex!r}")
        page.js(f"{line}.querySelector('[data-verdict={verdict}]').click()")
        desktop.until(lambda: page.js(f"{line}.querySelector('.outcome').textContent").startswith(outcome))

    decide("= 56", "take", "Saved")
    decide("frac{1}{2", "own", "Not saved", "1$ 2")
    decide("frac{1}{2", "own", "Saved", r"-\frac{1}{2}")
    decide("= 81", "keep", "Saved")
    page.picture(folder / "findings.png")
    assert "changed" in desktop_addon.finished(desktop, page.dialog.close)
    found = [len(desktop.col.find_notes(search)) for search in ('"= 56"', "tag:drillbook::corrected", '"= 80"')]
    assert found == [1, 2, 1] and not desktop.col.find_notes("tag:drillbook::check")
    desktop_addon.choose(desktop, "Last Update…")
    assert "You have corrected or kept 3 lines" in desktop_addon.page_text(desktop)


def test_the_add_on_takes_each_choice_and_then_updates_the_cards(tmp_path):
    in_desktop(deciding_in_anki, tmp_path)
