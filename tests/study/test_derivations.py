"""A derivation card in Anki: uncovering it, waiting for its steps, and keeping its reviews."""

import json

import pytest

from drillbook.apps.addon.plugin.locks import WAITING_TAG
from drillbook.apps.addon.plugin.sweep import sweep
from tests.support.browser import Reviewer
from tests.support.commands import run
from tests.support.derivations import PROOF, STEPS, THEOREM, aligned
from tests.support.desktop import in_desktop
from tests.support.learner import Learner
from tests.support.vault import TestVault

WHOLE = "tag:drillbook::derivation"
# The hints and lines that can be seen, as "why" and "what".
UNCOVERED = """[...document.querySelectorAll(".uncovering li > div")]
  .filter((part) => getComputedStyle(part).visibility === "visible").map((part) => part.className).join(" ")"""


def loaded(vault, anki, note):
    vault.write("Note.md", note)
    anki.load(vault.build().written)
    [card] = anki.cards(WHOLE)
    return card


def test_taps_on_a_phone_uncover_each_hint_and_then_its_line(vault, anki, chromium):
    card = loaded(vault, anki, STEPS)
    with Reviewer(chromium, anki.col.media.dir(), viewport={"width": 360, "height": 740}, has_touch=True) as phone:
        phone.show(card, night=True)
        assert phone.page.evaluate(UNCOVERED) == "" and "Expand" not in phone.text()
        button, labels = phone.page.locator("button.uncover.tappable"), []
        while button.is_visible():
            labels.append(button.inner_text())
            button.tap()
            assert phone.page.evaluate("document.documentElement.scrollWidth") <= 360
        assert labels == ["Hint", "First line", "Hint", "Next line", "Hint", "Next line", "Next line"]
        assert "sorts the powers" in phone.text() and phone.failures() == []
        phone.show(card, back=True, night=True)
        assert phone.text().count("Expand the squares") == 1 and not button.count()
        assert phone.failures() == phone.errors == []


def test_without_scripts_the_front_hides_the_lines_and_the_back_shows_them_all(vault, anki, chromium):
    card = loaded(vault, anki, STEPS)
    page = chromium.new_context(java_script_enabled=False).new_page()
    page.set_content(card.question())
    assert "The midpoint" in page.inner_text("body") and "4c" not in page.inner_text("body")
    page.set_content(card.answer())
    assert all(page.inner_text("body").count(line) == 1 for line in ("2c^2", "4c - 2", "4c = 2", "{a + b}{2}"))
    page.context.close()


ROWS = ("f &= (a+b)^2", "&= (a+b)(a+b)", "&= a(a+b) + b(a+b)", "&= a^2 + 2ab - b^2")
SLIPS = [
    f"## Derivation\n{aligned(*ROWS)}",
    "## Derivation\n" + "\nso\n".join(f"$$f = {row.partition('= ')[2]}$$" for row in ROWS),
]


def accept_with_its_doubt(vault, note):
    vault.write("Note.md", note)
    [offered] = [each for each in vault.plan().suggested if each.card.kind == "derivation"]
    assert offered.card.findings and run("accept", offered.entry.guid, vault.root).returncode == 0


@pytest.mark.parametrize("note", SLIPS, ids=["aligned", "apart"])
def test_a_doubt_is_uncovered_with_the_line_that_it_doubts(vault, anki, reviewer, note):
    accept_with_its_doubt(vault, note)
    reviewer.show(loaded(vault, anki, note))
    seen = []
    for _ in range(4):
        seen.append(reviewer.page.locator(".doubt:visible").count())
        reviewer.page.keyboard.press("n")
    assert seen == [0, 0, 0, 1]


def test_it_keeps_its_reviews_when_its_result_is_corrected(vault, addon, anki):
    accept_with_its_doubt(vault, SLIPS[0])
    addon.update()
    Learner(anki.col, "Vault").study_for(10)
    before = addon.card(WHOLE)
    [finding] = json.loads(run("check", vault.root, "--json").stdout)
    assert run("correct", finding["id"], vault.root).returncode == 0
    addon.update()
    after = addon.card(WHOLE)
    assert (after.id, after.reps) == (before.id, before.reps) and after.reps and "- b^2" not in after.answer()


def test_it_comes_after_its_steps_and_waits_until_they_are_learnt(vault, addon, anki):
    vault.write("Note.md", STEPS)
    addon.update()
    whole, steps = addon.card(WHOLE), anki.cards("tag:drillbook::step")
    assert len(steps) == 3 and whole.due > max(step.due for step in steps) and whole.note().has_tag(WAITING_TAG)
    learner = Learner(anki.col, "Vault")
    learner.study_for(10)
    assert learner.met_on[whole.note().guid] > max(learner.learnt_on[step.note().guid] for step in steps)


@pytest.mark.parametrize("fate", ["rejected", "deleted", "suspended", "switched off"])
def test_it_does_not_wait_for_steps_that_will_never_come(vault, addon, anki, fate):
    vault.write("Note.md", STEPS)
    addon.update()
    steps = anki.cards("tag:drillbook::step")
    if fate == "rejected":
        assert run("reject", *(step.note().guid for step in steps), vault.root).returncode == 0
    elif fate == "deleted":
        anki.col.remove_notes([step.nid for step in steps])
    elif fate == "suspended":
        for step in steps:  # each is freed once the one before it is set aside
            anki.col.sched.suspend_cards([step.id])
            sweep(anki.col)
    else:
        vault.write("drillbook.toml", 'kinds = ["derivation"]')
    addon.update()
    sweep(anki.col)
    assert anki.cards(f"{WHOLE} -is:suspended -tag:{WAITING_TAG}")


@pytest.mark.parametrize(
    ("note", "old", "new"),
    [
        (STEPS, "2c^2 - 2(a + b)c", "2c^2 - 2ac - 2bc"),
        (STEPS, "J = (c - a)^2 + (c - b)^2", "J = (a - c)^2 + (b - c)^2"),
        (STEPS, "The cost of a guess $c$ is:", "We pay this much for guessing $c$:"),
        (STEPS, "The midpoint", "The best guess"),
        (STEPS, "$$4c = 2(a + b)$$", "$$4c - 2(a + b) = 0$$\nAdding to both sides:\n$$4c = 2(a + b)$$"),
        (STEPS, "## Derivation", "## Finding the minimum"),
        (THEOREM + PROOF, "If $n$ is odd, then $n^2$ is odd.", "The square of an odd number $n$ is odd."),
        (THEOREM + PROOF, PROOF, "**Proof.** A prime that divides $n^2$ divides $n$. So two cannot divide the square."),
    ],
)
def test_it_keeps_its_reviews_through_an_edit(vault, addon, anki, note, old, new):
    vault.write("Note.md", note)
    addon.update()
    Learner(anki.col, "Vault").study_for(10)
    before = addon.card(WHOLE)
    shown = before.note().fields[:3]
    vault.edit("Note.md", old, new)
    addon.update()
    after = addon.card(WHOLE)
    assert (after.id, after.reps) == (before.id, before.reps) and after.reps and not anki.cards(f"{WHOLE} is:suspended")
    assert after.note().fields[:3] != shown


def click(desktop, selector):
    from aqt.qt import QPoint, Qt
    from PyQt6.QtTest import QTest

    box = desktop.js(f"document.querySelector('{selector}').getBoundingClientRect().toJSON()")
    middle = QPoint(int(box["x"] + box["width"] / 2), int(box["y"] + box["height"] / 2))
    QTest.mouseClick(desktop.mw.windowHandle(), Qt.MouseButton.LeftButton, pos=desktop.mw.web.mapTo(desktop.mw, middle))


def two_derivations(desktop, folder):
    from anki.collection import ImportAnkiPackageRequest

    vault, mw = TestVault(folder / "Vault"), desktop.mw
    vault.write("drillbook.toml", 'kinds = ["derivation"]')
    vault.write("1 Midpoint.md", STEPS)
    vault.write("2 Squares.md", THEOREM + PROOF)
    desktop.col.import_anki_package(ImportAnkiPackageRequest(package_path=str(vault.build().written)))
    mw.setGeometry(0, 0, 760, 760)
    desktop.study("Vault")
    desktop.activate()

    def expect(parts):
        desktop.until(lambda: desktop.js(UNCOVERED) == parts)
        assert mw.reviewer.state == "question"

    expect("")
    desktop.type("n")
    expect("what why")  # the start comes with the first hint
    click(desktop, ".uncover")
    expect("what why what")
    desktop.type("n")
    expect("what why what why")
    desktop.picture(folder / "half-uncovered.png")
    desktop.type(" ")  # still Anki's own key, also after a click on the button
    desktop.shown("answer")
    assert desktop.js("document.querySelectorAll('.derivation > li').length") == 5
    desktop.picture(folder / "back.png")
    desktop.type("4")
    desktop.shown("question")

    # The page is the same, and the first card's keys must not act on this one.
    expect("")
    desktop.type("n")
    expect("what")
    desktop.pause(0.3)
    expect("what")
    assert desktop.col.db.scalar("SELECT count() FROM revlog") == 1


def test_keys_and_clicks_uncover_it_in_the_desktop_app(tmp_path):
    in_desktop(two_derivations, tmp_path)
