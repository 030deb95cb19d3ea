import re

from drillbook.model.card_kinds import KINDS
from tests.support.vault import copy_example


def test_it_shows_every_kind_of_card_and_has_no_problem(vault):
    copy_example(vault.root)
    plan = vault.plan(drills="auto")
    assert {note.entry.kind for note in plan.outcome.issued} == set(KINDS) - {"quote"}  # which only a ledger holds
    assert plan.problems == []


def test_the_signs_of_failure_are_seen(reviewer):
    for tex, sign in ((r"\(\frac{1}\)", "argument"), (r"\(\nosuch\)", "unknown"), (r"\(x{\) and \(y\)", "left over")):
        reviewer.show_html(tex)
        assert re.search(sign, " ".join(reviewer.failures()))
