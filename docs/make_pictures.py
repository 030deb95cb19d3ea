"""Takes the manual's pictures from the real product, on a copy of the example notes. Run it with `make pictures`."""

import json
import os
import sys
import tempfile
from base64 import b64encode
from html import escape
from pathlib import Path

import anki.collection  # noqa: F401  (the library cannot be entered through any other of its modules)

from drillbook.apps.addon.plugin.mistakes import messages_in
from tests.support.anki import Anki
from tests.support.browser import Reviewer, launch_chromium
from tests.support.commands import running
from tests.support.desktop import in_desktop
from tests.support.desktop_addon import add_exam, choose, finished, install_addon, open_page
from tests.support.learner import Learner
from tests.support.vault import TestVault, copy_example

IMAGES = Path(__file__).parent / "images"
NOTE = "Regression/1 Least squares.md"
FAILED_DRILL = "drillbook::drill::confusion-matrix"  # one that comes on the first day
KEY_OF_THE_SHOWN_VARIANT = """() => {
  const card = document.querySelector(".drill");
  return card.querySelectorAll("template")[card.dataset.variant].dataset.key;
}"""
SIDE_BY_SIDE = """<style>
  body { margin: 0; font: bold 15px sans-serif; color: #333 }
  main { display: inline-flex; gap: 20px; padding: 16px 20px 20px; background: #e8e8ee }
  img, pre { display: block; margin: 8px 0 0; border-radius: 10px; box-sizing: border-box; width: 400px }
  pre { padding: 18px; background: #202127; color: #eee; font: 14px/1.6 monospace; white-space: pre-wrap }
</style>"""


def example_vault(folder):
    vault = TestVault(folder / "notes")
    copy_example(vault.root)
    return vault


def take_preview(browser, vault):
    with running("preview", vault.root, "--no-open") as preview:
        page = browser.new_page(viewport={"width": 1320, "height": 720})
        page.goto(preview.stdout.readline().strip())
        for name in ("Regression", "2 Rank and ridge regression"):
            page.locator("nav").get_by_role("button", name=name).first.click()
        page.wait_for_timeout(6000)
        page.screenshot(path=IMAGES / "preview.png")


def take_quote_card(browser, vault):
    with running("preview", vault.root, "--no-open") as preview:
        page = browser.new_page(viewport={"width": 1320, "height": 760})
        page.goto(preview.stdout.readline().strip())
        for name in ("Regression", "1 Least squares"):
            page.locator("nav").get_by_role("button", name=name).first.click()
        page.frame_locator("#note-text iframe").get_by_text("chooses").first.click()
        page.keyboard.type("Which parameters does least squares choose?")
        page.wait_for_timeout(4000)
        page.screenshot(path=IMAGES / "quote-card.png")


def shown_card(reviewer):
    """As much of it as the screen holds."""
    png = reviewer.page.screenshot(clip=reviewer.page.locator("body").bounding_box())
    return f'<img src="data:image/png;base64,{b64encode(png).decode()}">'


def side_by_side(browser, name, panels):
    page = browser.new_page(viewport={"width": 1400, "height": 400})
    page.set_content(f"{SIDE_BY_SIDE}<main>" + "".join(f"<div>{title}{html}</div>" for title, html in panels.items()))
    page.locator("main").screenshot(path=IMAGES / name)


def take_cards(browser, vault):
    paragraphs = (vault.root / NOTE).read_text(encoding="utf-8").split("\n\n")
    [callout] = [f"<pre>{escape(each)}</pre>" for each in paragraphs if each.startswith("> [!formula]")]
    with (
        Anki(vault.root.parent / "collection") as collection,
        Reviewer(browser, collection.col.media.dir(), viewport={"width": 400, "height": 650}) as reviewer,
    ):
        collection.load(vault.build(drills=None).written)
        reviewer.page.add_style_tag(content="html { height: auto } body { display: flow-root; margin: 0 !important }")
        [card] = collection.cards('tag:drillbook::callout "Front:*The normal equation*"')
        reviewer.show(card)
        front = shown_card(reviewer)
        reviewer.show(card, back=True)
        back = shown_card(reviewer)

        [drill] = collection.cards("tag:drillbook::drill::normal-equation tag:drillbook::level::1")
        reviewer.show(drill)
        mistake = json.loads(reviewer.page.evaluate(KEY_OF_THE_SHOWN_VARIANT))["mistakes"][0]
        for box, typed in zip(reviewer.page.locator(".entry input").all(), mistake["cells"], strict=True):
            box.fill(typed)
        asked = shown_card(reviewer)
        reviewer.show(drill, back=True)
        marked = shown_card(reviewer)
    side_by_side(browser, "card.png", {"Your note": callout, "The card's front": front, "Its back": back})
    side_by_side(browser, "drill.png", {"You type an answer": asked, "The back marks it": marked})
    side_by_side(browser, "note-to-cards.png", {"Your note": callout, "Its card": back, "And a drill": asked})


def take_derivation(browser, vault):
    text = (vault.root / NOTE).read_text(encoding="utf-8")
    section = text[text.index("## The gradient") : text.index("## Solving")].strip()
    with (
        Anki(vault.root.parent / "collection") as collection,
        Reviewer(browser, collection.col.media.dir(), viewport={"width": 400, "height": 900}) as reviewer,
    ):
        collection.load(vault.build(drills=None).written)
        reviewer.page.add_style_tag(content="html { height: auto } body { display: flow-root; margin: 0 !important }")
        [card] = collection.cards('tag:drillbook::derivation "Front:*Differentiate the cost*"')
        reviewer.show(card)
        asked = shown_card(reviewer)
        for _ in ("a hint", "its line", "the next hint"):
            reviewer.page.keyboard.press("n")
        half_uncovered = shown_card(reviewer)
    note = f'<pre style="font-size: 12px">{escape(section)}</pre>'
    side_by_side(
        browser,
        "derivation.png",
        {"Your note": note, "The card asks": asked, "You uncover it line by line": half_uncovered},
    )


class ForgetfulLearner(Learner):
    """Makes a drill's first known mistake whenever it fails one."""

    def answer(self, card, states, rating):
        card.timer_started -= 60 if card.note().has_tag("drillbook::drill") else 15  # seconds
        known = list(messages_in(card.note().fields).values())
        return super().answer(card, states, rating, known[:1] if self.fails(card) else ())


def take_page(desktop, action, name, height):
    choose(desktop, action)
    page = open_page(desktop)
    page.dialog.resize(1020, height)
    desktop.pause(2)
    page.picture(IMAGES / name)
    page.dialog.close()


def take_addon(desktop, folder):
    vault, window = example_vault(folder), desktop.mw
    window.setGeometry(0, 0, 700, 400)
    install_addon(desktop, vault)
    desktop.col.decks.set_collapsed(desktop.col.decks.id_for_name("Drillbook examples"), False, 0)
    window.deckBrowser.refresh()
    desktop.pause(6)  # until the update's message has gone
    desktop.picture(IMAGES / "anki-decks.png")

    learner = ForgetfulLearner(desktop.col, "Drillbook examples", lambda card: card.note().has_tag(FAILED_DRILL))
    learner.study_for(2)
    take_page(desktop, "Exams and Weak Spots…", "weak-spots.png", 640)

    def take_dialog(dialog):
        dialog.weekdays[-1].setChecked(True)
        desktop.until(lambda: dialog.advice)
        desktop.picture(IMAGES / "exam-dialog.png", dialog)
        dialog.minutes.setValue(35)

    add_exam(desktop, "Machine learning", 21, 15, "", take_dialog).dialog.close()
    take_page(desktop, "Exams and Weak Spots…", "exam.png", 680)

    vault.edit(NOTE, r"4 \cdot 4 = 14", r"4 \cdot 4 = 16")
    finished(desktop)
    take_page(desktop, "Last Update…", "last-update.png", 350)


if __name__ == "__main__":
    in_chromium = {
        "preview": take_preview,
        "quote": take_quote_card,
        "cards": take_cards,
        "derivation": take_derivation,
    }
    wanted = sys.argv[1:] or [*in_chromium, "addon"]
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["DRILLBOOK_CACHE"] = f"{scratch}/cache"
        with launch_chromium() as chromium:
            for name, take in in_chromium.items():
                if name in wanted:
                    take(chromium, example_vault(Path(scratch, name)))
        if "addon" in wanted:
            in_desktop(take_addon, Path(scratch))
