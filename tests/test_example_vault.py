import re

from drillbook.model.card_kinds import KINDS
from tests.support.vault import copy_example, copy_read_example


def test_it_shows_every_kind_of_card_and_has_no_problem(vault):
    copy_example(vault.root)
    plan = vault.plan(drills="auto")
    assert {note.entry.kind for note in plan.outcome.issued} == set(KINDS)
    assert plan.problems == []


def test_every_card_typesets_and_fits_a_phone(vault, anki, reviewer):
    copy_read_example(vault.root)
    vault.build(drills="auto")
    anki.load(vault.package)
    assert anki.empty_cards() == []
    assert list(anki.col.media.check().missing) == []
    reviewer.page.set_viewport_size({"width": 360, "height": 640})
    for card in anki.cards():
        for back in (False, True):
            reviewer.show(card, back)
            assert reviewer.failures() == []
            assert reviewer.page.evaluate("document.documentElement.scrollWidth") <= 360
    assert reviewer.errors == []


def test_the_signs_of_failure_are_seen(reviewer):
    for tex, sign in ((r"\(\frac{1}\)", "argument"), (r"\(\nosuch\)", "unknown"), (r"\(x{\) and \(y\)", "left over")):
        reviewer.show_html(tex)
        assert re.search(sign, " ".join(reviewer.failures()))
