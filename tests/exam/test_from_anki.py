import sys
from collections import Counter
from datetime import timedelta

import anki.collection  # noqa: F401  (the library cannot be entered through any other of its modules)
import pytest

from drillbook.apps.addon.plugin import mock_papers
from drillbook.apps.addon.plugin.exam_plans import keep_planned, save_exam
from drillbook.apps.addon.plugin.exams import Exam, Topic, today_in
from drillbook.apps.addon.plugin.mock_mistakes import DECK_NAME, UNDO_NAME, remove_empty_decks, review_mistakes
from drillbook.apps.addon.plugin.mock_page import mock_html
from drillbook.apps.addon.plugin.mock_papers import Paper, Papers, subjects, weights_of
from drillbook.apps.addon.plugin.practice import start_practice
from drillbook.apps.addon.plugin.runner import ExamQuestion, Failed
from drillbook.apps.addon.plugin.settings import AddonSettings
from drillbook.apps.addon.plugin.stored_files import VaultLocation
from drillbook.apps.addon.plugin.sweep import sweep
from tests.exam.support import listed, numbered_cards

MISTAKES = f'"deck:Vault::{DECK_NAME}"'


@pytest.fixture
def settings(vault, tmp_path):
    settings = AddonSettings(tmp_path, "Student")
    settings.command, settings.vaults = [sys.executable, "-m", "drillbook"], [VaultLocation(str(vault.root))]
    vault.package = settings.package_of(settings.vaults[0])
    return settings


def subject(col, name):
    return next(each for each in subjects(col) if each.name == name)


def write(settings, col, name="Vault"):
    return Papers(settings, "Student").write(subject(col, name), 60, weights_of(col, subject(col, name)), "2030-06-21")


def question_on(card):
    return ExamQuestion(card.note().guid, card.ord, "", 1, 1, 1)


def schedules(col):
    home, due = "CASE odid WHEN 0 THEN did ELSE odid END", "CASE odid WHEN 0 THEN due ELSE odue END"
    memory = [str(col.get_card(card).memory_state) for card in col.db.list("SELECT id FROM cards")]
    return col.db.all(f"SELECT {home}, {due}, type, ivl, reps FROM cards"), memory, col.db.all("SELECT * FROM revlog")


def todays_queue(col):
    col.decks.select(col.decks.id_for_name("Vault"))
    return {each.card.id for each in col.sched.get_queued_cards(fetch_limit=99).cards}


def test_a_paper_skips_deleted_and_suspended_cards_and_other_notes_and_is_kept(vault, settings, addon, anki):
    vault.write("Zoo/Bees.md", "Who hums? :: Bees\n\nWho digs? :: Moles\n\nWho barks? :: Dogs")
    vault.write("Zoo/Pets.md", "#flashcards\n\n==Cats== purr and ==owls== hoot.")
    vault.write("Other.md", "What is a cam? :: A lump")
    addon.update()
    anki.col.remove_notes([addon.card("Front:*digs*").nid])
    anki.col.sched.suspend_cards([addon.card("Front:*barks*").id, anki.clozes()["Cats"].id])
    paper = write(settings, anki.col, "Zoo")
    asked = {(each.id, each.ordinal) for each in paper.questions}
    assert asked == {(card.note().guid, card.ord) for card in (addon.card("Front:*hums*"), anki.clozes()["owls"])}
    papers = Papers(settings, "Student")
    assert papers.latest_first() == [paper] and not Papers(settings, "Sister").latest_first()
    assert "Cats purr and" in papers.file_of(paper).read_text(encoding="utf-8").replace("</span>", "")


def test_only_the_latest_papers_are_kept_and_a_failure_loses_none(vault, settings, addon, anki, monkeypatch):
    monkeypatch.setattr(mock_papers, "KEPT", 1)
    vault.write("Note.md", "Who hums? :: Bees")
    addon.update()
    first, second, papers = write(settings, anki.col), write(settings, anki.col), Papers(settings, "Student")
    vault.write("Note.md", "Nothing now.")
    with pytest.raises(Failed, match="no cards to ask"):
        write(settings, anki.col)
    assert papers.latest_first() == [second] and papers.file_of(second, True).exists()
    assert not papers.file_of(first).exists() and not papers.file_of(first, True).exists()


def test_a_paper_leans_on_forgotten_cards(vault, addon, anki, tmp_path):
    for name in ("gear", "belt"):
        vault.write(f"{name}.md", numbered_cards(name, 20).replace("the part", f"the {name}wheel"))
    addon.update()
    anki.review()
    anki.col.sched.set_due_date(anki.col.find_cards(""), "0")
    forgotten = anki.cards("Front:*gear*")[:4]
    anki.review(f"cid:{','.join(str(card.id) for card in forgotten)}", button=1)
    weights = tmp_path / "weights.json"
    weights.write_bytes(mock_papers.to_json(weights_of(anki.col, subject(anki.col, "Vault"))))
    papers = (listed(tmp_path, vault.root, "--minutes", 8, "--weights", weights, "--seed", seed) for seed in range(5))
    asked = Counter(each["id"] for paper in papers for each in paper)
    assert sum(asked[card.note().guid] for card in forgotten) >= 0.3 * asked.total()  # they are a tenth of the cards


@pytest.mark.parametrize("fsrs", [True, False])
def test_mistakes_come_up_today_with_their_schedules_untouched_as_one_undo_step(vault, addon, anki, fsrs):
    col = anki.col
    col.set_config("fsrs", fsrs)
    vault.write("Note.md", numbered_cards("gear", 30) + "```drill\nuse rank\n```")
    addon.update()
    learnt, buried, practised, gone, suspended, *_, new = anki.cards("Front:*gear*")
    anki.review(f"cid:{learnt.id},{buried.id},{practised.id}")
    waiting = anki.cards("tag:drillbook::waiting")[-1]
    coming = [learnt, buried, practised, new, waiting]
    wrong = list(map(question_on, [*coming, gone, suspended]))
    col.remove_notes([gone.nid])
    col.sched.suspend_cards([suspended.id])
    col.sched.bury_cards([buried.id])
    assert todays_queue(col).isdisjoint(card.id for card in coming)
    start_practice(col, [practised.id])
    before, state = schedules(col), addon.state()
    assert review_mistakes(col, wrong) == 5 and col.undo_status().undo == UNDO_NAME
    col.undo()
    assert addon.state() == state
    col.redo()
    assert not sweep(col) and not col.find_cards(f"cid:{waiting.id} tag:drillbook::waiting")
    assert set(col.find_cards(MISTAKES)) == {card.id for card in coming} <= todays_queue(col)
    after = schedules(col)
    assert after[1:] == before[1:] and [row for row in after[0] if row[2]] == [row for row in before[0] if row[2]]
    assert [col.get_card(card.id).type for card in (new, waiting)] == [0, 0]
    col.decks.select(col.decks.id_for_name(f"Vault::{DECK_NAME}"))
    while card := col.sched.getCard():
        col.sched.answerCard(card, 4)
    answered = [col.get_card(card.id) for card in coming]
    assert all(card.did == learnt.did and card.type == 2 and bool(card.memory_state) == fsrs for card in answered)
    remove_empty_decks(col)
    assert not col.decks.by_name(f"Vault::{DECK_NAME}")


def test_a_second_paper_adds_its_mistakes_and_an_update_leaves_them(vault, addon, anki):
    vault.write("Note.md", numbered_cards("gear", 3))
    addon.update()
    anki.review()
    one, two, three = anki.cards()
    before = schedules(anki.col)
    assert [review_mistakes(anki.col, [question_on(card)]) for card in (one, two, one)] == [1, 1, 1]
    vault.edit("Note.md", "What is gear 2?", "What is gear 2 for?")
    addon.update()
    remove_empty_decks(anki.col)
    assert todays_queue(anki.col) == {one.id, two.id} and schedules(anki.col) == before
    anki.col.sched.suspend_cards([three.id])
    assert review_mistakes(anki.col, [question_on(three)]) == 0 and anki.col.undo_status().undo != UNDO_NAME


def test_the_users_text_stays_text_on_the_page():
    odd = "<img src=x onerror=alert(1)>"
    paper = Paper(f'"{odd}', odd, odd, [ExamQuestion("1", 0, f"{odd} ${odd}$", 1, 1, 1)])
    assert "<img" not in mock_html([mock_papers.Subject(odd, ())], 0, [paper])


def test_beside_an_exams_plan_a_paper_keeps_to_its_notes_and_its_mistakes_come_up(vault, addon, anki):
    col = anki.col
    vault.write("Gears.md", numbered_cards("gear", 40) + "```drill\nuse rank\n```")
    vault.write("Bees.md", "Who hums? :: Bees")
    addon.update()
    learnt, *_, new = anki.cards("Front:*gear*")
    anki.review(f"cid:{learnt.id}")
    save_exam(col, Exam("Machines", str(today_in(col) + timedelta(21)), (Topic("Vault", "Gears.md"),), 30, top_level=2))
    asked = {anki.note(guid).id for guid in weights_of(col, subjects(col)[0])}
    assert asked == set(col.find_notes("-Front:*hums* -tag:drillbook::level::3"))
    planned = todays_queue(col)
    assert planned and planned.isdisjoint({learnt.id, new.id})
    state = addon.state()
    assert review_mistakes(col, [question_on(learnt), question_on(new)]) == 2
    assert not keep_planned(col) and todays_queue(col) >= {learnt.id, new.id}
    col.undo()
    assert addon.state() == state
