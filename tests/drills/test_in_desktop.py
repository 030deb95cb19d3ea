"""Drills reviewed in Anki's real desktop app, with real key presses."""

import json

from anki.collection import ImportAnkiPackageRequest

from tests.support.desktop import in_desktop
from tests.support.vault import TestVault

SHOWN = """(() => {
  const card = document.querySelector(".db.drill"), variant = card.querySelectorAll("template")[card.dataset.variant];
  return JSON.stringify([card.querySelector(".question").textContent, JSON.parse(variant.dataset.key)]);
})()"""
MARKS = "[...document.querySelectorAll('.mark')].map((mark) => mark.classList[2]).join()"


def typing_answers(desktop, folder):
    vault = TestVault(folder / "Vault")
    vault.write("Note.md", "")
    vault.build(drills="normal-equation")
    desktop.col.import_anki_package(ImportAnkiPackageRequest(package_path=str(vault.package)))
    desktop.study("Vault")
    last_question = {}  # by card
    for review in range(6):
        question, key = json.loads(desktop.js(SHOWN))
        cells, is_right = key["parts"][0]["cells"], review % 2 == 0
        desktop.activate()
        # In a review, 1 and 4 are answer buttons, and "/" opens the deck's menu.
        desktop.type("\t".join(cells if is_right else ["411/4"] * len(cells)))
        assert desktop.mw.reviewer.state == "question" and desktop.col.db.scalar("SELECT count() FROM revlog") == review
        desktop.type("\n")
        desktop.until(lambda: desktop.js(MARKS) and desktop.js("!!document.querySelector('.solution mjx-container')"))
        assert desktop.js(MARKS) == ("right" if is_right else "wrong")
        assert json.loads(desktop.js(SHOWN)) == [question, key]
        assert question != last_question.get(desktop.mw.reviewer.card.id)
        last_question[desktop.mw.reviewer.card.id] = question
        desktop.answer(1)
    assert len(last_question) == 3  # so cards came again


def test_front_and_back_agree_and_typed_answers_are_marked(tmp_path):
    in_desktop(typing_answers, tmp_path)
