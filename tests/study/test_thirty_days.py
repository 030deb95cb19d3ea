"""A month of study against Anki's own scheduler, with the add-on."""

import pytest

from drillbook.apps.addon.plugin.locks import WAITING_TAG
from drillbook.apps.addon.plugin.weak_spots import Standing, weak_spots
from drillbook.drills.builtin.catalogue import catalogue
from drillbook.notes.vault.vault import reading_order
from tests.support.learner import Learner, longest_runs, role
from tests.support.needs import copy_course
from tests.support.once import warm_cache
from tests.support.vault import copy_example

FAILED = "normal-equation"


@pytest.fixture(params=[copy_course, copy_example], ids=["samples and course", "example vault"])
def plan(request, addon, vault):
    request.param(vault.root)
    warm_cache(vault.root)
    plan = vault.build(drills="auto")
    addon.update(build=False)
    return plan


def builds_on(kind, foundation):
    return any(each == foundation or builds_on(each, foundation) for each in catalogue()[kind].prerequisites)


def assert_in_order(learner, plan):
    entries, firsts = plan.after.entries, [card for card in learner.met if card.ord == 0]
    runs = longest_runs(map(role, firsts))
    assert runs["drill"] <= 3 and runs["step"] <= 2
    sources = [entries[card.note().guid].source for card in firsts if role(card) == "fact"]
    assert sources == sorted(sources, key=reading_order) and len(set(sources)) > 1
    needs = {guid: before for guid, before in plan.course.prerequisites.items() if guid in learner.met_on}
    assert {entries[guid].kind for guid in needs} == {"step", "derivation", "drill"}
    for guid, before in needs.items():
        assert all(learner.learnt_on[each] < learner.met_on[guid] for each in before), entries[guid]


def test_a_learner_who_is_always_right_earns_every_card(plan, addon, anki):
    learner = Learner(anki.col, plan.after.choices.root)
    assert len(anki.cards(f"tag:{WAITING_TAG} is:suspended is:new")) == len(plan.course.prerequisites)
    learner.study()
    first_day = [role(card) for card in learner.met]
    assert len(first_day) == 20 and first_day.count("fact") > 10 and "drill" in first_day
    assert not anki.cards("-is:new (tag:drillbook::level::2 or tag:drillbook::level::3)")
    learner.sleep()
    learner.study_for(29)
    assert_in_order(learner, plan)
    assert not anki.cards(f"is:new or is:suspended or tag:{WAITING_TAG}")
    assert not addon.survey(build=False).is_needed()
    spots = weak_spots(anki.col)
    assert not spots.forgotten and all(subject.count(Standing.MASTERED) for subject in spots.notes)


def test_a_learner_who_fails_a_kind_is_kept_from_what_builds_on_it(plan, anki):
    learner = Learner(
        anki.col, plan.after.choices.root, lambda card: card.note().has_tag(f"drillbook::drill::{FAILED}")
    )
    learner.study_for(30)
    assert_in_order(learner, plan)
    keys = {entry.key for entry in plan.after.entries.values() if entry.key.startswith("drill:")}
    barred = {key for key in keys if builds_on(key[6:-2], FAILED)} | {f"drill:{FAILED}/2", f"drill:{FAILED}/3"}
    waiting = {plan.after.entries[card.note().guid].key for card in anki.cards("is:new")}
    assert waiting == barred and len(anki.cards("is:new is:suspended")) == len(barred) > 2
    weakest = weak_spots(anki.col).kinds[0]
    assert (weakest.title, weakest.count(Standing.FORGOTTEN)) == (catalogue()[FAILED].title, 1)

    # The answer that earns them is undone together with its effect.
    learner.fails = lambda card: False
    found = learner.study(until=lambda card: card.note().has_tag(f"drillbook::drill::{FAILED}") and card.left == 1)
    state = [anki.col.db.all(f"SELECT {columns}") for columns in ("* FROM cards", "tags FROM notes", "* FROM revlog")]
    freed = {plan.after.entries[anki.col.get_note(each.card.note).guid].key for each in learner.answer(*found)}
    assert f"drill:{FAILED}/2" in freed and f"drill:{FAILED}/3" not in freed
    assert len(anki.cards("is:new is:buried")) == len(freed)
    assert anki.col.undo().operation == "Answer Card"
    assert state == [
        anki.col.db.all(f"SELECT {columns}") for columns in ("* FROM cards", "tags FROM notes", "* FROM revlog")
    ]
    learner.study_for(10)
    assert not anki.cards("is:new")
