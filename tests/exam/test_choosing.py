import json
import re
from collections import Counter

import pytest

from drillbook.build.deciding import decide, save_verdicts
from drillbook.model.schema import Tuning, TypedRange, Verdict
from tests.drills.found import note
from tests.exam.support import DOUBLING, STOPPING, body_of, listed, numbered_cards
from tests.support.commands import run
from tests.support.vault import copy_read_example


@pytest.mark.parametrize("minutes", [25, 60, 90])
def test_a_paper_fills_its_minutes_with_every_skill_and_from_many_notes(vault, tmp_path, minutes):
    copy_read_example(vault.root)
    vault.write("Braking.md", STOPPING + "\nWhy do wet roads lengthen it? :: Water lowers the friction.")
    paper = listed(tmp_path, vault.root, "--minutes", minutes, "--seed", 4)
    assert minutes - 2 <= sum(each["minutes"] for each in paper) <= minutes
    assert {each["skill"] for each in paper} == {"definition", "explanation", "computation", "derivation"}
    assert len({each["id"] for each in paper}) == len(paper) and len({each["source"] for each in paper}) >= 5
    assert all(each["marks"] > 0 and each["minutes"] > 0 for each in paper)


def test_a_large_note_does_not_crowd_out_small_ones_and_no_drill_is_needed(vault, tmp_path):
    for name, many in (("Gears", 80), ("Cams", 6), ("Belts", 6)):
        vault.write(f"{name}.md", numbered_cards(name.lower(), many).replace("the part", f"the {name}wheel"))
    assert set(Counter(each["source"] for each in listed(tmp_path, vault.root, "--count", 9)).values()) == {3}


def test_paths_may_overlap_come_in_any_order_and_lie_in_several_vaults(vault, tmp_path):
    for name in ("A/One", "A/Two", "B/Three", "B/Unnamed"):
        vault.write(f"{name}.md", f"What is {name[2:]}? :: A {name[2:]}ish thing")
    plain = vault.write("B/Plain.txt", "What is a cog? :: A tooth")
    (other := tmp_path / "other").mkdir()
    (other / "Far.md").write_text("Who hums? :: Bees", encoding="utf-8")
    paths = [vault.root / "A", vault.root / "A" / "One.md", vault.root / "B" / "Three.md", plain, other, other]
    paper = listed(tmp_path, *paths, "--seed", 1)
    assert sorted(each["source"] for each in paper) == ["A/One.md", "A/Two.md", "B/Plain.txt", "B/Three.md", "Far.md"]
    assert listed(tmp_path, *reversed(paths), "--seed", 1) == paper
    assert "does not exist" in run("exam", other, other / "Gone.md").stderr


def test_no_rejected_suggested_or_doubted_card_is_asked(vault, tmp_path):
    offered = "**Pinion** is the smaller wheel of a meshing pair."
    doubted = "Expand the square :: $(a+b)^2 = a^2 - 2ab + b^2$"
    vault.write(
        "Note.md",
        f"Who hums? :: Bees\n\nWho digs? :: Moles\n\n{doubted}\n\n{offered}\n",
    )
    plan = vault.plan()
    cards = {note.card.front: note for note in plan.outcome.issued}
    assert plan.suggested and cards["Expand the square"].card.findings
    decide(plan, {cards["Who digs?"].entry.guid: Verdict.REJECTED})
    assert [each["id"] for each in listed(tmp_path, vault.root)] == [cards["Who hums?"].entry.guid]


def test_a_built_in_drill_beside_another_note_is_asked_by_its_id_unless_it_is_rejected(vault, tmp_path):
    for name in ("Bayes' theorem", "Revision"):
        vault.write(f"{name}.md", "## Bayes' rule\n\n$$P(A|B) = \\frac{P(B|A) P(A)}{P(B)}$$")
    vault.build(drills="auto")
    plan = vault.plan(drills="auto")
    rejected, *kept = (note.entry.guid for note in plan.outcome.issued if note.entry.key.startswith("drill:bayes"))
    decide(plan, {rejected: Verdict.REJECTED})
    asked = {each["id"] for each in listed(tmp_path, vault.root / "Revision.md")}
    assert kept and asked >= {*kept} and rejected not in asked


def test_minutes_are_never_filled_by_asking_again(vault, tmp_path):
    vault.write("Note.md", DOUBLING)
    said = run("exam", vault.root, "-o", tmp_path / "exam.html").stdout
    assert "with 1 question for 2 minutes" in said and "no more questions" in said
    assert "No question fits" in run("exam", vault.root, "--minutes", 1, cwd=tmp_path).stderr


def test_a_count_is_filled_with_other_numbers_and_never_with_the_same(vault, tmp_path):
    vault.write("Note.md", DOUBLING.replace("2..90", "2..13"))
    questions = [each["question"] for each in listed(tmp_path, vault.root, "--count", 50)]
    assert 4 < len(set(questions)) == len(questions) <= 12


def test_weights_name_the_cards_that_may_be_asked_and_the_weighty_come_first(vault, tmp_path):
    guids = list(vault.guids(numbered_cards("gear", 30)).values())
    weights = {guid: {0: 500 if guid in guids[:3] else 0.01} for guid in guids[:20]}
    (file := tmp_path / "weights.json").write_text(json.dumps(weights), encoding="utf-8")
    assert {each["id"] for each in listed(tmp_path, vault.root, "--weights", file)} == set(guids[:20])
    first = listed(tmp_path, vault.root, "--weights", file, "--count", 3, "--seed", 1)
    assert {each["id"] for each in first} == set(guids[:3])
    file.write_text('{"a": {"0": 0}}', encoding="utf-8")
    assert "could not be read as weights" in run("exam", vault.root, "--weights", file).stderr


def test_the_learners_own_questions_are_asked(vault, tmp_path):
    file = vault.write("Note.md", "> [!definition] Cam\n> A lump on a turning shaft.\n\nOil keeps the gears cool.\n")
    [guid] = vault.guids().values()
    assert run("reword", guid, vault.root, "--question", "What lifts a valve?").returncode == 0
    assert run("add", file, "--question", "Why lubricate?", "--quote", "Oil keeps the gears cool.").returncode == 0
    paper = [(each["kind"], each["question"].split("\n")[-1]) for each in listed(tmp_path, vault.root)]
    assert paper == [("callout", "What lifts a valve?"), ("quote", "Why lubricate?")]
    assert "What lifts a valve?" in body_of(tmp_path / "exam.html")


def test_a_formulas_drill_has_the_learners_ranges_and_never_stands_beside_its_formula(vault, tmp_path):
    legend = "Here $m$ is the mass of a car and $v$ is its speed."
    vault.write("Energy.md", note("Kinetic energy", r"E = \frac{1}{2} m v^2", legend))
    plan = vault.plan(drills="formula")
    [drill] = (each.entry for each in (*plan.outcome.issued, *plan.suggested) if each.card.kind == "drill")
    save_verdicts(plan, {drill: Verdict.ACCEPTED}, {drill.guid: Tuning((TypedRange("m", "1100 to 1900 step 100"),))})
    papers = [listed(tmp_path, vault.root, "--seed", seed) for seed in range(2)]
    assert len(vault.plan(drills="formula").outcome.issued) == 2
    assert all(len(paper) == 1 and re.search(r"m = 1[1-9]00\b", paper[0]["question"]) for paper in papers)


def test_a_card_that_is_only_in_the_deck_because_it_was_held_is_not_asked(vault, tmp_path):
    vault.write("Note.md", "Who hums? :: Bees\n\n> [!definition] Cam\n> A lump on a turning shaft.\n")
    vault.build()
    vault.edit("Note.md", "Bees\n", "Bees\n\nWhat is a cam? :: An eccentric wheel\n")
    assert [card.kind for card in vault.cards() if card.tier != "sure"] == ["callout"]
    assert {each["kind"] for seed in range(3) for each in listed(tmp_path, vault.root, "--seed", seed)} == {"basic"}


def test_steps_stand_in_where_there_is_no_whole_derivation(vault, tmp_path):
    vault.write("drillbook.toml", 'kinds = ["basic", "step"]')
    vault.write("Note.md", f"{STOPPING}\n{numbered_cards('gear', 40)}")
    assert "step" in {each["kind"] for each in listed(tmp_path, vault.root, "--minutes", 20)}


def test_an_exam_needs_cards_and_never_overwrites_a_note(vault):
    file = vault.write("Note.md", "Nothing to ask.")
    assert "no cards to ask" in run("exam", vault.root).stderr
    assert run("exam", vault.root, "-o", file).returncode == run("build", vault.root, "--report", file).returncode == 2
    assert file.read_text(encoding="utf-8") == "Nothing to ask."
