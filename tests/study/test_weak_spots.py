import html
import json
import re

import pytest
from anki.scheduler.v3 import CardAnswer

from drillbook.apps.addon.plugin.marking import MESSAGE, read_marked
from drillbook.apps.addon.plugin.practice import DECK_NAME, end_practice, start_practice
from drillbook.apps.addon.plugin.runner import Failed
from drillbook.apps.addon.plugin.standing import overview
from drillbook.apps.addon.plugin.standing_page import standing_html
from drillbook.apps.addon.plugin.sweep import sweep
from drillbook.apps.addon.plugin.weak_spots import Standing, weak_spots
from tests.support.learner import Learner

SCHEDULES = "SELECT id, did, odid, type, queue, due, ivl, factor, reps, lapses, left FROM cards"


@pytest.fixture
def learner(addon, vault, anki):
    vault.write("Hard/A & <b>.md", "Why? :: So\n\n```drill\nuse ridge\n```")
    vault.write("Easy.md", "Capital of Peru? :: Lima")
    addon.update()
    return Learner(anki.col, "Vault")


def is_a_drill(card):
    return card.note().has_tag("drillbook::drill")


def named_mistakes(card):
    key = json.loads(html.unescape(re.search('data-key="(.*?)"', card.note()["Variants"])[1]))
    return [mistake["message"] for mistake in key["mistakes"]]


def test_the_page_says_what_is_mastered_and_forgotten_and_links_to_the_note(learner, anki):
    learner.study_for(2)
    anki.col.sched.set_due_date(anki.col.find_cards("Peru"), "30!")
    anki.review("Why", button=1)
    spots = weak_spots(anki.col)
    standings = [(note.title, note.count(Standing.MASTERED), note.count(Standing.FORGOTTEN)) for note in spots.notes]
    assert standings == [("Hard/A & <b>", 0, 1), ("Easy", 1, 0)]
    assert spots.forgotten == set(anki.col.find_cards("Why tag:drillbook::basic"))
    assert [(kind.title, len(kind.cards)) for kind in spots.kinds] == [("Ridge regression", 3)]
    assert 'vault=Vault&amp;file=Hard%2FA%20%26%20%3Cb%3E.md">Hard/A &amp; &lt;b&gt;<' in standing_html(
        overview(anki.col)
    )


def test_only_what_is_begun_has_a_row(learner, anki):
    assert not overview(anki.col).areas and "once you have studied them" in standing_html(overview(anki.col))
    anki.review("Peru")
    assert [(area.title, len(area.learnt)) for area in overview(anki.col).areas] == [("Easy", 1)]


def test_a_named_mistake_is_counted_with_the_card_and_undone_with_the_answer(learner, anki):
    card, _ = learner.study(until=is_a_drill)
    common, rare = named_mistakes(card)[:2]
    for mistakes in ([common], [rare, "<script>not on this card</script>"], [common], [common]):
        learner.answer(*learner.study(until=is_a_drill), CardAnswer.AGAIN, mistakes)
    anki.col.undo()
    assert list(weak_spots(anki.col).kinds[0].mistakes.items()) == [(common, 2), (rare, 1)]
    assert f"{common} <b>2×</b>" in standing_html(overview(anki.col))


@pytest.mark.parametrize(
    "text", ["", "null", "[]", '["right"]', '[["right"], []]', '["x", []]', '["wrong", 1]', "[" * 9999]
)
def test_a_malformed_message_marks_nothing(text):
    assert read_marked(MESSAGE + text) is None


@pytest.mark.parametrize("finishes", [True, False])
@pytest.mark.parametrize("fsrs", [True, False])
def test_practice_changes_no_schedule(learner, anki, fsrs, finishes):
    anki.col.set_config("fsrs", fsrs)
    learner.study_for(1)
    before, due = anki.col.db.all(SCHEDULES), anki.col.sched.counts()
    start_practice(anki.col, anki.col.find_cards("deck:Vault::Hard"))
    assert len(anki.cards(f'"deck:{DECK_NAME}"')) == 3  # a fact, a learnt level and a new one; the last waits
    learner.answer(*learner.next_card(), CardAnswer.AGAIN)
    while finishes and (found := learner.next_card())[0]:
        assert not learner.answer(*found)
    end_practice(anki.col)
    anki.col.decks.select(anki.col.decks.id_for_name("Vault"))
    assert anki.col.db.all(SCHEDULES) == before and anki.col.sched.counts() == due
    assert not anki.col.decks.id_for_name(DECK_NAME) and not weak_spots(anki.col).forgotten


def test_practice_leaves_no_sibling_buried_and_wakes_none_that_study_buried(addon, vault, anki):
    vault.write("Words.md", "dog ::: Hund\n\ncat ::: Katze")
    addon.update()
    anki.review("cat card:1")
    before, learner = anki.col.db.all(SCHEDULES), Learner(anki.col, "Vault")
    start_practice(anki.col, anki.col.find_cards("card:1"))
    while (found := learner.next_card())[0]:
        learner.answer(*found)
    assert len(anki.cards("is:buried")) == 2
    end_practice(anki.col)
    assert anki.col.db.all(SCHEDULES) == before and addon.card("is:buried").id == addon.card("cat card:2").id


def test_practice_can_include_waiting_cards_which_then_wait_again(learner, anki):
    before, waiting = anki.col.db.all(SCHEDULES), "tag:drillbook::waiting is:suspended"
    start_practice(anki.col, anki.col.find_cards("tag:drillbook::drill"), waiting_too=True)
    shown = []
    while (found := learner.next_card())[0]:
        shown.append(found[0].id)
        learner.answer(*found)
        sweep(anki.col)  # which must not take them for cards that the user has freed
    assert len(shown) == 3
    end_practice(anki.col)
    assert anki.col.db.all(SCHEDULES) == before and len(anki.cards(waiting)) == 2
    learner.study_for(3)
    assert not anki.cards("is:new")


def test_a_waiting_card_that_is_suspended_in_practice_is_never_woken(learner, anki):
    start_practice(anki.col, anki.col.find_cards("tag:drillbook::drill"), waiting_too=True)
    anki.col.sched.suspend_cards(last := anki.col.find_cards("tag:drillbook::level::3"))
    end_practice(anki.col)
    learner.study_for(4)
    assert anki.col.find_cards("is:suspended") == last == anki.col.find_cards("is:new")


def test_practice_says_why_it_cannot_start(learner, anki):
    with pytest.raises(Failed, match="waits"):
        start_practice(anki.col, anki.col.find_cards("tag:drillbook::level::3"))
    anki.col.decks.id(DECK_NAME)
    with pytest.raises(Failed, match="Rename it"):
        start_practice(anki.col, anki.col.find_cards("Peru"))
