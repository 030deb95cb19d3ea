"""Deciding on quote cards in the add-on's Last Update."""

from tests.quotes.support import CAPACITY, CLAY, NOTE, add
from tests.support import desktop_addon
from tests.support.desktop import in_desktop
from tests.support.vault import TestVault


def deciding_in_anki(desktop, folder):
    vault = TestVault(folder / "Vault")
    vault.write("Note.md", NOTE)
    vault.write("Filler.md", "".join(f"Number {n}? :: {n}\n\n" for n in range(20)))
    clay, sand = add(vault, "Why is <b>clay</b> wet?", CLAY), add(vault, "And sand?", "sandy soil drains quickly")
    capacity = add(vault, "What is the field capacity?", CAPACITY)
    desktop_addon.install_addon(desktop, vault)
    studied = set(desktop.col.find_cards(f"DrillbookId:{clay} or DrillbookId:{sand}"))
    vault.edit("Note.md", "Clay holds water", "Clay does not hold water")
    vault.edit("Note.md", "soil drains quickly", "soil never drains quickly")
    vault.edit("Note.md", CAPACITY, "")
    assert "3 changed quote cards" in desktop_addon.finished(desktop)
    desktop_addon.choose(desktop, "Last Update…")
    page = desktop_addon.open_page(desktop)
    text = page.js("document.body.innerText")
    assert "Why is <b>clay</b> wet?" in text and CLAY in text and "Clay does not hold water" in text

    def decide(guid, verdict, question=None):
        line = f"document.querySelector('[data-id=\"{guid}\"]')"
        if question is not None:
            page.js(f"{line}.querySelector('.opens').click(), {line}.querySelector('textarea').value = {question!r}")
        page.js(f"{line}.querySelector('[data-verdict={verdict}]').click()")
        desktop.until(lambda: page.js(f"{line}.querySelector('.outcome').textContent").startswith("Saved"))

    decide(clay, "reword", "--Why is clay dry?")
    decide(sand, "accept")
    decide(capacity, "forget")
    page.picture(folder / "questions.png")
    assert "quote card" not in desktop_addon.finished(desktop, page.dialog.close)
    decided = desktop.col.find_cards('-is:suspended ("Why is clay dry?" "does not hold" or "never drains")')
    assert set(decided) == studied and len(studied) == 2
    assert desktop.col.find_cards(f"is:suspended DrillbookId:{capacity}")


def test_the_add_on_lists_the_cards_that_wait_and_takes_each_decision(tmp_path):
    in_desktop(deciding_in_anki, tmp_path)
