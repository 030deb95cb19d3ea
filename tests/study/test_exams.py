"""An exam's plan, against Anki's own scheduler."""

import random
from dataclasses import replace
from datetime import timedelta

import pytest
from anki.scheduler.v3 import CardAnswer

from drillbook.apps.addon.plugin.exam_plans import delete_exam, keep_planned, left_today, save_exam
from drillbook.apps.addon.plugin.exams import Exam, Topic, copy_before_sync, load_exams, today_in
from drillbook.apps.addon.plugin.memory import MemoryModel, Trial
from drillbook.apps.addon.plugin.mock_mistakes import review_mistakes
from drillbook.apps.addon.plugin.practice import end_practice, start_practice
from drillbook.apps.addon.plugin.standing import overview, plans_as_they_stand
from drillbook.apps.addon.plugin.standing_page import standing_html
from drillbook.apps.addon.plugin.study_reading import read_studies
from drillbook.apps.addon.plugin.sweep import free_all, sweep_after_sync
from drillbook.apps.addon.plugin.timekeeping import Timekeeper
from tests.support.anki import Anki, wait_for_the_next_second
from tests.support.learner import Learner
from tests.support.sync import log_in, sync, sync_fully, sync_server

LIMITS = ("newLimit", "reviewLimit", "newLimitToday", "reviewLimitToday")
MATHS = "deck:Vault::Maths"


def facts(word, count):
    return "\n\n".join(f"{word} {number}? :: Answer {number}" for number in range(count))


@pytest.fixture
def learner(addon, vault, anki):
    vault.write("Art/Painters.md", facts("Painter", 30))
    vault.write("Maths/Algebra.md", facts("Algebra", 20))
    vault.write("Maths/Ranks.md", facts("Rank", 10) + "\n\n```drill\nuse rank\n```")
    addon.update()
    return Learner(anki.col, "Vault")


def plan_exam(col, days, minutes=30, paths=("Maths",), **more):
    topics = tuple(Topic("Vault", path) for path in paths)
    exam = Exam(more.pop("name", "Maths"), str(today_in(col) + timedelta(days)), topics, minutes, **more)
    save_exam(col, exam)
    return exam


def arrangement(col):
    """All that a plan may change."""
    decks = [(deck["name"], [deck.get(name) for name in LIMITS], "drillbookLimits" in deck) for deck in col.decks.all()]
    return sorted(decks), col.db.all("SELECT id, did, odid, queue, due, odue, ivl FROM cards")


def shown(col, deck="Vault"):
    col.decks.select(col.decks.id_for_name(deck))
    return [each.card.id for each in col.sched.get_queued_cards(fetch_limit=9999).cards]


def today(col):
    return plans_as_they_stand(col)[1][0].days[0]


def set_preset(col, **changes):
    preset = col.decks.config_dict_for_deck_id(col.decks.id_for_name("Vault"))
    col.decks.update_config({**preset, **changes})


def set_deck(col, name, **changes):
    col.decks.update_dict({**col.decks.by_name(name), **changes})


def answer_in(learner, seconds, clock, rating=CardAnswer.EASY):
    """The next card, at `clock` seconds into the day."""
    card, states = learner.next_card()
    answer = learner.col.sched.build_answer(card=card, states=states, rating=rating)
    answer.answered_at_millis = 1000 * (learner.col.sched.day_cutoff - 86_400 + clock)
    answer.milliseconds_taken = 1000 * seconds
    learner.col.sched.answer_card(answer)
    return card


def test_its_new_cards_come_first_across_its_notes_and_others_fill_the_users_limit(learner, anki):
    plan_exam(anki.col, days=10, minutes=12)
    queue, ours = shown(anki.col), set(anki.col.find_cards(MATHS))
    planned = today(anki.col).new.keys()
    assert len(queue) == 20 and set(queue) & ours == planned == set(shown(anki.col, "Vault::Maths"))
    assert all(planned & set(anki.col.find_cards(search)) for search in ("Algebra", "Rank*?", "tag:drillbook::drill"))


@pytest.mark.parametrize("fsrs", [True, False])
def test_from_start_to_end(learner, anki, fsrs):
    col = anki.col
    col.set_config("fsrs", fsrs)
    set_deck(col, "Vault", newLimit=0, reviewLimit=15)
    anki.review("Painter*1?")
    anki.col.sched.suspend_cards(suspended := col.find_cards('"Algebra 3?"'))
    decks, positions = arrangement(col)[0], dict(col.db.all("SELECT id, due FROM cards WHERE type = 0"))
    plan_exam(col, days=12, dates_off=(str(today_in(col) + timedelta(1)),))
    for day in range(12):
        keep_planned(col)
        planned = today(col)
        if not planned.is_off:
            assert {*planned.new, *planned.due, *planned.early} == set(shown(col)) & set(col.find_cards(MATHS))
            learner.study()
        assert planned.is_off == (day == 1)
        assert col.find_cards(f"{MATHS} is:new") == suspended or day < 9
        learner.sleep()
    assert col.db.scalar("SELECT count() FROM revlog WHERE type = 3 AND factor > 0")  # the last pass
    assert not col.db.scalar("SELECT count() FROM revlog WHERE ease = 0")  # nothing was rescheduled by hand
    assert keep_planned(col) and not keep_planned(col)
    assert arrangement(col)[0] == decks and col.find_cards("is:suspended") == suspended
    assert dict(col.db.all("SELECT id, due FROM cards WHERE type = 0")).items() <= positions.items()
    assert "Good luck" in standing_html(overview(col))


def test_the_last_pass_leaves_fsrs_what_its_own_log_gives(learner, anki):
    anki.col.set_config("fsrs", True)
    plan_exam(anki.col, days=6)
    learner.study_for(6)
    early = anki.col.db.list("SELECT DISTINCT cid FROM revlog WHERE type = 3")
    assert len(early) > 10
    for card in map(anki.col.get_card, early):
        assert card.memory_state.stability == pytest.approx(anki.col.compute_memory_state(card.id).stability, rel=0.01)


def test_our_memory_model_is_ankis(learner, anki):
    anki.col.set_config("fsrs", True)
    dice, model = random.Random(1), MemoryModel()
    for card in anki.cards("Painter*1?"):
        memory = None
        for days in (0, 0, 1, 0, 2, 3):
            for _ in range(days):
                learner.sleep()
            anki.review(f"cid:{card.id}", button := dice.randint(1, 4))
            memory = model.after(memory, days, button) if memory else model.first(button)
            state = anki.col.get_card(card.id).memory_state
            assert memory == pytest.approx((state.stability, state.difficulty), rel=0.01, abs=0.002)


@pytest.mark.parametrize("strength", [0.25, 1, 4])
def test_the_strength_of_a_learners_memory_is_found(strength):
    dice, model = random.Random(2), MemoryModel()
    strains = [dice.uniform(0.5, 4) for _ in range(4000)]
    trials = [Trial(strain, dice.random() < model.recall(strength, strain)) for strain in strains]
    assert model.strength(trials) == pytest.approx(strength, rel=0.25) and model.strength([]) == 1


def test_saving_is_one_step_of_undo_and_so_is_deleting(learner, anki):
    learner.study_for(3)
    before = arrangement(anki.col)
    exam = plan_exam(anki.col, days=4, minutes=3, paths=("",))
    planned = arrangement(anki.col)
    assert planned != before
    delete_exam(anki.col, exam)
    assert arrangement(anki.col) == before and not load_exams(anki.col)
    assert anki.col.undo().operation == "Drillbook Exam" and arrangement(anki.col) == planned
    anki.col.undo()
    assert arrangement(anki.col) == before and not load_exams(anki.col) and not keep_planned(anki.col)


def test_deleting_the_addon_sends_early_cards_home(learner, anki):
    learner.study_for(6)
    before = arrangement(anki.col)
    plan_exam(anki.col, days=3, minutes=2, paths=("",))
    assert anki.cards("deck:filtered")
    free_all(anki.col)
    assert arrangement(anki.col)[0] == before[0]
    reviews = "SELECT id, did, odid, queue, due, odue, ivl FROM cards WHERE type"
    assert all(row in before[1] for row in anki.col.db.all(reviews))


def test_what_the_user_changes_meanwhile_is_kept_through_overlapping_exams(learner, anki):
    col = anki.col
    set_deck(col, "Vault::Maths", newLimit=3)
    first, second = plan_exam(col, days=8), plan_exam(col, days=20, paths=("",))
    assert len(shown(col)) == len(set(shown(col))) == sum(len(plan.days[0].new) for plan in plans_as_they_stand(col)[1])
    set_deck(col, "Vault", newLimit=7)
    col.sched.reposition_new_cards([moved := shown(col)[0]], 5, 1, False, False)
    learner.sleep()
    keep_planned(col)
    delete_exam(col, first)
    assert col.find_cards("prop:pos<0")
    delete_exam(col, second)
    limits = {deck["name"]: deck["newLimit"] for deck in col.decks.all()}
    assert limits == {"Default": None, "Vault": 7, "Vault::Art": None, "Vault::Maths": 3}
    assert col.get_card(moved).due == 5 and not col.db.scalar("SELECT count() FROM cards WHERE due < 0")


def test_a_limit_that_the_user_sets_for_today_holds(learner, anki):
    plan_exam(anki.col, days=8)
    set_deck(anki.col, "Vault", newLimitToday={"limit": 1, "today": anki.col.sched.today})
    keep_planned(anki.col, is_stale=True)
    assert len(shown(anki.col)) == 1


def test_after_missed_days_the_backlog_is_spread_and_other_cards_keep_their_reviews(learner, anki):
    anki.review("Algebra or Painter")
    anki.col.db.execute("UPDATE revlog SET time = 30000")
    for _ in range(9):
        learner.sleep()
    plan_exam(anki.col, days=20, minutes=5)
    queue = set(shown(anki.col))
    assert 3 < len(queue & set(anki.col.find_cards(MATHS))) < 12 and today(anki.col).seconds <= 300
    assert len(others := anki.col.find_cards("deck:Vault::Art is:due")) > 10 and queue.issuperset(others)
    learner.study_for(5)
    assert not anki.col.find_cards("Algebra -is:new prop:reps<2")


def test_cards_that_the_user_unburies_are_not_put_off_again(learner, anki):
    anki.review("Algebra")
    for _ in range(6):
        learner.sleep()
    anki.col.db.execute("UPDATE revlog SET time = 50000")
    plan_exam(anki.col, days=20, minutes=3)
    assert anki.cards("is:buried")
    anki.col.sched.unbury_deck(anki.col.decks.id_for_name("Vault"))
    shown(anki.col)
    answer_in(learner, 50, clock=100)
    assert not Timekeeper(anki.col).after_answer() and keep_planned(anki.col, is_stale=True)
    assert not anki.cards("is:buried")


def test_a_card_from_another_note_that_it_waits_for_is_planned_too(addon, vault, anki):
    vault.write("A.md", facts("Fact", 30) + "\n\n```drill\nuse normal-equation\n```")
    vault.write("B.md", "```drill\nuse ridge\n```")
    addon.update()
    set_deck(anki.col, "Vault", newLimit=0)
    plan_exam(anki.col, days=9, paths=("B.md",))
    Learner(anki.col, "Vault").study_for(7)
    assert len(anki.cards("-is:new")) == 4 and not anki.cards("tag:drillbook::drill::ridge is:new")


def test_all_clozes_of_a_note_come_in_time_though_siblings_are_buried(addon, vault, anki):
    vault.write("A.md", facts("Fact", 30) + "\n\n#flashcards\n\n==One==, ==two==, ==three== and ==four==.")
    addon.update()
    plan_exam(anki.col, days=12, minutes=5, paths=("",))
    Learner(anki.col, "Vault").study_for(10)
    assert len(anki.clozes()) == 4 and not anki.cards("is:new")


def test_with_the_users_own_order_the_days_cards_get_a_deck_of_their_own(learner, anki):
    set_preset(anki.col, newGatherPriority=4)
    before = arrangement(anki.col)
    exam = plan_exam(anki.col, days=10)
    ours = set(anki.col.find_cards(MATHS))
    assert set(shown(anki.col, "Exams today (Vault)")) == today(anki.col).new.keys() != set()
    assert len(shown(anki.col)) == 20 and ours.isdisjoint(shown(anki.col))
    delete_exam(anki.col, exam)
    assert arrangement(anki.col) == before


def test_an_update_plans_new_notes_and_follows_a_renamed_one(learner, addon, vault, anki):
    exam = plan_exam(anki.col, days=10, paths=("Maths/Algebra.md", "Physics"))
    assert not addon.survey().is_needed()
    vault.write("Physics/Forces.md", facts("Force", 5))
    (vault.root / "Maths/Algebra.md").rename(vault.root / "Art/Groups.md")
    addon.update()
    assert anki.col.undo_status().undo == "Drillbook Update"
    [plan] = plans_as_they_stand(anki.col)[1]
    assert len(plan.cards) == 25 and set(shown(anki.col)) & set(anki.col.find_cards("Force"))
    delete_exam(anki.col, exam)
    assert not addon.survey().is_needed()
    in_order = sorted(anki.cards("tag:drillbook::basic"), key=lambda card: card.due)
    words = [card.note()["Front"].split()[0] for card in in_order]
    assert words == ["Algebra"] * 20 + ["Painter"] * 30 + ["Rank"] * 10 + ["Force"] * 5


def test_practice_borrows_early_cards_and_the_plan_gets_them_back(learner, anki):
    learner.study_for(6)
    plan_exam(anki.col, days=1)
    planned = set(shown(anki.col))
    assert anki.cards("deck:filtered")
    start_practice(anki.col, anki.col.find_cards(MATHS))
    assert not keep_planned(anki.col) and not anki.cards('"deck:Vault::Early for exams"')
    end_practice(anki.col)
    assert keep_planned(anki.col) and set(shown(anki.col)) == planned


def test_a_new_card_that_was_wrong_in_a_mock_exam_comes_today(learner, anki):
    plan_exam(anki.col, days=10, minutes=8)
    [card] = anki.cards("tag:drillbook::level::3")
    question = type("Question", (), {"id": card.note().guid, "ordinal": 0})
    assert review_mistakes(anki.col, [question]) == 1 and card.id in shown(anki.col)


def test_what_does_not_fit_is_said_with_what_would(learner, anki):
    exam = plan_exam(anki.col, days=7, minutes=8)
    advice = overview(anki.col).exams[0].advice
    assert not advice.fits and "It does not fit" in standing_html(overview(anki.col))
    assert advice.minutes > 8 and advice.top_level
    assert {card.kind.level for card in advice.plan.late()} <= {2, 3}
    for remedy in ({"minutes": advice.minutes}, {"top_level": advice.top_level}):
        save_exam(anki.col, replace(exam, **remedy))
        assert overview(anki.col).exams[0].advice.fits
    save_exam(anki.col, replace(exam, date=str(today_in(anki.col) + timedelta(4)), minutes=600))
    assert overview(anki.col).exams[0].advice.beyond_reach == 1  # the third level


def test_a_name_stays_text_and_a_record_that_cannot_be_read_is_passed_over(learner, anki):
    anki.col.set_config("drillbookExams", {"a": "{", "b": '{"date": "soon"}', "c": "[]"})
    plan_exam(anki.col, days=3, name="<script>&", weekdays_off=tuple(range(7)))
    page = standing_html(overview(anki.col))
    assert (
        "&lt;script&gt;&amp;" in page and "No day is left" in page and len(anki.col.get_config("drillbookExams")) == 4
    )


def test_an_answer_beyond_ankis_cap_is_timed_from_the_one_before(learner, anki):
    def seconds():
        return read_studies(anki.col).cards[drill.id].seconds

    drill, _ = learner.study(until=lambda card: card.note().has_tag("drillbook::drill"))
    while not drill:
        learner.sleep()
        drill, _ = learner.study(until=lambda card: card.note().has_tag("drillbook::drill"))
    anki.col.db.execute("DELETE FROM revlog")
    usual = seconds()
    anki.review("Painter*29?")
    anki.col.db.execute("UPDATE revlog SET id = ?", 1000 * (anki.col.sched.day_cutoff - 86_400 + 100))
    learner.study(until=lambda card: card.id == drill.id)
    answer_in(learner, 400, clock=500)
    assert anki.col.db.scalar("SELECT time FROM revlog WHERE cid = ?", drill.id) == 60_000
    assert read_studies(anki.col).cards[drill.id].spent == 400 and usual == 90 < seconds() < 400


def test_a_day_that_runs_over_is_cut_short_and_undo_takes_that_back(learner, anki):
    plan_exam(anki.col, days=5, minutes=10, paths=("Maths/Algebra.md", "Art"))
    timekeeper, planned = Timekeeper(anki.col), len(today(anki.col).new)
    set_deck(anki.col, "Vault", newLimit=0)
    keep_planned(anki.col, is_stale=True)
    answers = 0
    while shown(anki.col):
        answers, before = answers + 1, left_today(anki.col)
        answer_in(learner, 55, clock=55 * answers)
        if timekeeper.after_answer() and not shown(anki.col):
            break
    assert answers < planned and answers * 55 <= 1.3 * 600
    assert anki.col.undo().operation == "Answer Card" and left_today(anki.col) == before


def test_a_card_that_is_failed_again_and_again_waits_for_tomorrow_when_the_time_is_up(addon, vault, anki):
    vault.write("A.md", facts("Fact", 1))
    addon.update()
    plan_exam(anki.col, days=5, minutes=4, paths=("",))
    learner, timekeeper, answers = Learner(anki.col, "Vault"), Timekeeper(anki.col), 0
    while shown(anki.col) and answers < 10:
        answers += 1
        answer_in(learner, 50, 50 * answers, CardAnswer.AGAIN)
        timekeeper.after_answer()
    assert 240 <= 50 * answers <= 1.3 * 240
    learner.sleep()
    learner.study()
    assert [(card.type, card.queue) for card in anki.cards()] == [(2, 2)]


@pytest.fixture
def other(learner, anki, tmp_path):
    """A second device. `sync(col)` syncs as a phone does, and `sync_with_addon(col)` as the add-on does."""
    with sync_server(tmp_path / "server") as address, Anki(tmp_path / "other") as other:
        auth = log_in(anki.col, address)
        sync_fully(anki.col, auth, upload=True)
        sync_fully(other.col, auth, upload=False)

        def sync_with_addon(col):
            copy_before_sync(col)
            sync(col, auth)
            if sweep_after_sync(col):
                sync(col, auth)

        other.sync, other.sync_with_addon = lambda col: sync(col, auth), sync_with_addon
        yield other


def test_a_phone_gets_the_days_cards_and_the_next_days_without_the_computer(other, anki):
    plan_exam(anki.col, days=10, minutes=12)
    [plan] = plans_as_they_stand(anki.col)[1]
    other.sync_with_addon(anki.col)
    other.sync(other.col)
    assert shown(other.col) == shown(anki.col)
    while shown(other.col):
        other.review(f"cid:{shown(other.col)[0]}")
    Learner(other.col, "Vault").sleep()
    awake = set(other.col.find_cards("-is:suspended"))
    assert set(shown(other.col)) >= plan.days[1].new.keys() & awake != set()


def test_no_exam_is_lost_to_a_phone_or_a_second_computer_and_none_comes_back(other, anki):
    first = plan_exam(anki.col, days=10, name="First")
    other.sync_with_addon(anki.col)
    wait_for_the_next_second()
    plan_exam(other.col, days=12, name="Second")  # its settings are newer, and lack the first
    other.sync(other.col)
    other.sync_with_addon(anki.col)
    other.sync(other.col)
    assert [exam.name for exam in load_exams(other.col)] == ["First", "Second"]
    delete_exam(anki.col, first)
    wait_for_the_next_second()
    other.review("Painter*29?")
    for col in (other.col, anki.col, other.col):
        other.sync_with_addon(col)
    assert [exam.name for col in (anki.col, other.col) for exam in load_exams(col)] == ["Second", "Second"]


def test_a_phones_review_of_a_card_that_we_then_moved_is_kept(other, anki):
    other.review('"Algebra 0?"')
    wait_for_the_next_second()
    exam = plan_exam(anki.col, days=10)
    assert anki.cards('"Algebra 0?"')[0].due < 0
    other.sync(other.col)
    other.sync_with_addon(anki.col)
    delete_exam(anki.col, exam)
    other.sync_with_addon(anki.col)
    other.sync(other.col)
    assert [(card.type, card.queue, card.reps) for card in other.cards('"Algebra 0?"')] == [(2, 2, 1)]
    assert arrangement(other.col) == arrangement(anki.col) and not other.cards("prop:pos<0")


def test_a_card_that_a_phone_failed_in_a_deck_which_we_removed_comes_home(other, anki):
    anki.review("Algebra")
    anki.col.db.execute("UPDATE revlog SET id = id - 3 * 86400000")
    exam = plan_exam(anki.col, days=1, paths=("Maths/Algebra.md",))
    other.sync_with_addon(anki.col)
    other.sync(other.col)
    card = other.cards("deck:filtered")[0]
    delete_exam(anki.col, exam)
    other.sync_with_addon(anki.col)
    wait_for_the_next_second()
    other.review(f"cid:{card.id}", button=1)
    other.sync(other.col)
    other.sync_with_addon(anki.col)
    card = anki.col.get_card(card.id)
    assert (anki.col.decks.name(card.did), card.odid, card.reps, card.lapses) == ("Vault::Maths", 0, 2, 1)
