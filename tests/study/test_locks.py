import pytest

from drillbook.apps.addon.plugin.locks import WAITING_TAG, free_after_answer
from drillbook.apps.addon.plugin.sweep import free_all, sweep, sweep_after_sync, switch_levels
from tests.support.anki import Anki, wait_for_the_next_second
from tests.support.commands import run
from tests.support.learner import Learner
from tests.support.sync import log_in, sync, sync_fully, sync_server

FORMULA = "> [!formula] F-score\n> $$F_1 = \\frac{2PR}{P+R}$$\n> where $P$ is the precision and $R$ is the recall.\n"
DERIVATION = """# Expanding
## Step 1: Multiply out
$$f(x) = (x + a)(x + b)$$
## Step 2: Differentiate
$$f'(x) = 2x + a + b$$
## Step 3: Differentiate again
$$f''(x) = 2 + 0 a$$
"""


def level(number, kind="rank"):
    return f"tag:drillbook::drill::{kind} tag:drillbook::level::{number}"


def waiting(anki):
    """The titles, where tag and suspension agree."""
    assert anki.col.find_cards(f"tag:{WAITING_TAG} -is:suspended") == []
    return sorted(card.note().fields[0].removeprefix("The ") for card in anki.cards(f"tag:{WAITING_TAG}"))


def retire(addon, *levels):
    addon.vault.write("drillbook.toml", f"skip = {[addon.card(level(number)).note().guid for number in levels]}")
    addon.update()


@pytest.fixture
def addon(addon, vault):
    vault.write("Note.md", "Capital of Peru? :: Lima\n\n```drill\nuse rank\n```\n")
    addon.update()
    assert waiting(addon.anki) == ["rank · level 2", "rank · level 3"]
    return addon


def test_a_level_waits_for_the_kinds_prerequisites_and_a_drill_for_its_formula(addon, vault, anki):
    vault.write("More.md", f"{FORMULA}\n```drill\nuse linear-system level 1\n```")
    [drill] = [note.entry.guid for note in vault.plan(drills=None).suggested if note.entry.kind == "drill"]
    assert run("accept", drill, vault.root).returncode == 0
    addon.update()
    assert waiting(anki) == ["F-score", "rank · level 1", "rank · level 2", "rank · level 3"]
    Learner(anki.col, "Vault").study()
    assert waiting(anki) == ["rank · level 2", "rank · level 3"] and len(anki.cards("is:buried is:new")) == 2


def test_a_step_waits_for_the_nearest_one_before_it_in_the_deck(vault):
    vault.write("Note.md", DERIVATION + "\n" + DERIVATION.replace("$f", "$g").replace("Expanding", "Another"))
    plan = vault.build()
    lines = {note.entry.guid: note.card.line for note in plan.outcome.issued}
    assert {lines[guid]: lines[before] for guid, [before] in plan.course.prerequisites.items()} == {
        5: 3, 7: 5, 13: 11, 15: 13,
    }  # fmt: skip
    vault.write("drillbook.toml", f"skip = {[guid for guid, line in lines.items() if line == 5]}")
    guid, [before] = next(iter(vault.build().course.prerequisites.items()))
    assert (lines[guid], lines[before]) == (7, 3)


@pytest.mark.parametrize("fate", ["suspended", "deleted", "retired"])
def test_nothing_waits_for_a_card_that_is_gone(addon, vault, anki, fate):
    if fate == "retired":
        retire(addon, 1)
    elif fate == "deleted":
        anki.col.remove_notes(anki.col.find_notes(level(1)))
    else:
        anki.col.sched.suspend_cards(anki.col.find_cards(level(1)))
    sweep(anki.col)
    assert waiting(anki) == ["rank · level 3"] and addon.card(level(2)).queue == 0


@pytest.mark.parametrize("fsrs", [False, True])
def test_with_no_learning_steps_again_earns_nothing(addon, anki, fsrs):
    anki.col.set_config("fsrs", fsrs)
    anki.set_steps([], [])
    card = addon.card(level(1)).id
    for _ in range(2):
        anki.review(level(1), button=1)
        assert not free_after_answer(anki.col, card) and not sweep(anki.col)
        switch_levels(anki.col, False)
        switch_levels(anki.col, True)
        assert waiting(anki) == ["rank · level 2", "rank · level 3"]
    anki.review(level(1), button=4)
    assert free_after_answer(anki.col, card) and waiting(anki) == ["rank · level 3"]


def test_a_note_that_is_suspended_whole_stays_so(addon, vault, anki):
    vault.edit("Note.md", "Lima", "Lima\n\nCapital of Chile? :: Santiago")
    addon.update()
    anki.col.sched.suspend_cards(anki.col.find_cards(""))
    addon.update()
    assert not anki.cards("-is:suspended")


def test_the_learner_can_overrule_and_is_not_overruled_again(addon, anki):
    anki.col.sched.unsuspend_cards(anki.col.find_cards(level(3)))
    addon.update()
    assert waiting(anki) == ["rank · level 2"] and not addon.survey().is_needed()
    anki.col.sched.suspend_cards(anki.col.find_cards(level(3)))
    Learner(anki.col, "Vault").study_for(4)
    assert addon.card(level(2)).type == 2 and addon.card(level(3)).queue == -1


def test_a_card_that_was_ever_studied_is_never_held(vault, anki, addon):
    switch_levels(anki.col, False)
    anki.review(level(3))
    anki.review(level(2))
    anki.col.sched.schedule_cards_as_new([addon.card(level(2)).id], reset_counts=True)
    switch_levels(anki.col, True)
    addon.update()
    assert waiting(anki) == [] and not anki.cards("is:suspended")


def test_it_can_be_switched_off_and_on_and_either_undone(addon, anki):
    switch_levels(anki.col, False)
    assert waiting(anki) == [] and not anki.cards("is:suspended") and not addon.survey().is_needed()
    switch_levels(anki.col, True)
    assert len(waiting(anki)) == 2
    anki.col.undo()
    assert waiting(anki) == [] and not addon.survey().is_needed()


def test_without_the_addon_the_deck_says_how_to_free_them(addon, anki):
    assert f"tag:{WAITING_TAG}" in anki.col.decks.by_name("Vault")["desc"]
    free_all(anki.col)  # as when it is deleted in Anki
    assert waiting(anki) == [] and not anki.cards("is:suspended")
    addon.update()
    assert waiting(anki)


def test_a_card_that_the_learner_freed_studied_and_suspended_on_a_phone_stays_suspended(addon, anki):
    anki.col.sched.unsuspend_cards(cards := anki.col.find_cards(level(2)))
    anki.review(level(2))
    anki.col.sched.suspend_cards(cards)
    sweep_after_sync(anki.col)
    assert len(anki.cards(f"{level(2)} is:suspended -tag:{WAITING_TAG}")) == 1


def test_a_waiting_card_that_leaves_the_notes_and_returns_waits_again(addon, vault, anki):
    retire(addon, 2, 3)
    Learner(anki.col, "Vault").study_for(2)
    assert waiting(anki) == [] and len(anki.cards("is:suspended tag:drillbook::retired")) == 2
    retire(addon)
    assert waiting(anki) == ["rank · level 3"] and addon.card(level(2)).queue == 0


@pytest.fixture
def phone(addon, anki, tmp_path):
    with sync_server(tmp_path / "server") as address, Anki(tmp_path / "phone") as other:
        auth = log_in(anki.col, address)
        sync_fully(anki.col, auth, upload=True)
        sync_fully(other.col, auth, upload=False)

        def sync_both():
            for col in (anki.col, other.col, anki.col):
                sync(col, auth)
            sweep_after_sync(anki.col)
            for col in (anki.col, other.col):
                sync(col, auth)

        other.sync_both = sync_both
        yield other


def test_what_is_learnt_on_a_phone_frees_the_next_level_after_a_sync(phone):
    assert len(waiting(phone)) == 2
    phone.review(level(1))
    phone.sync_both()
    assert waiting(phone) == ["rank · level 3"] and len(phone.cards(f"{level(2)} is:buried")) == 1


def test_a_card_that_we_held_after_a_phone_had_reviewed_it_keeps_that_review(phone, addon, vault, anki):
    phone.review(level(1))
    wait_for_the_next_second()
    vault.write("More.md", "```drill\nuse linear-system level 1\n```")
    addon.update()
    assert "rank · level 1" in waiting(anki)
    phone.sync_both()
    assert [(card.type, card.queue, card.reps) for card in phone.cards(level(1))] == [(2, 2, 1)]
