"""Other people's notes, where they are at hand."""

from collections import Counter, defaultdict

import pytest

from drillbook.model.card import Skipped
from drillbook.model.schema import BUILT_IN
from tests.support.commands import run
from tests.support.needs import copy_shared
from tests.support.once import warm_cache
from tests.support.vault import TestVault


@pytest.fixture
def samples(tmp_path):
    return TestVault(copy_shared("samples", tmp_path / "samples"))


def test_the_samples_build_with_no_flags_and_import(samples, anki, tmp_path):
    result = run("build", samples.root, cwd=tmp_path)
    assert result.returncode == 0
    assert result.stderr.count("[flattened]") == 2
    assert "[missing-media]" in result.stderr and "[delimiter]" in result.stderr
    anki.load(tmp_path / "output" / "samples.apkg")
    assert anki.empty_cards() == []
    assert len(anki.cards("tag:drillbook::basic deck:samples::ai-ml")) == 23
    assert len(anki.cards("tag:drillbook::cloze")) == 9
    for kind in ("normal-equation", "singularity", "top-eigenvector"):
        assert len(anki.cards(f"tag:drillbook::drill::{kind}")) == 3


def test_each_flashcard_has_exactly_its_own_text(samples):
    cards = samples.cards(kind="basic")
    text = (samples.root / cards[0].source).read_text(encoding="utf-8")
    assert len(cards) == 12
    assert " ".join(f"{card.front} {':::' if card.is_two_way else '::'} {card.back}" for card in cards) + " ##" in text
    assert all(card.back.endswith(".") and card.front[0].isupper() and ". " not in card.front for card in cards)


def test_derived_cards_come_from_both_notes(samples):
    cards = samples.offers()
    flavours = Counter(getattr(card.content, "callout_type", "") for card in cards)
    assert [flavours[name] for name in ("definition", "formula", "example", "mistake", "note")] == [1, 0, 2, 3, 2]
    assert len({card.source for card in samples.formed(kind="formula")}) == 2
    assert sum("Remark" in card.front for card in cards if card.kind == "step") == 2  # another shows a slip


def test_every_card_of_the_samples_typesets(samples, anki, reviewer):
    samples.build()
    anki.load(samples.package)
    assert reviewer.failures_of(anki.cards()) == []


@pytest.mark.parametrize("name", ["engineering", "computing"])
def test_real_vaults_build_unrepaired_and_typeset(name, tmp_path, anki, reviewer):
    vault = TestVault(copy_shared(f"vaults/{name}", tmp_path / "Vault"))
    warm_cache(vault.root)
    plan = vault.build(drills="formula,example")
    assert not {"flattened", "internal"} & {problem.code for problem in plan.problems}
    anki.load(vault.package)
    assert anki.empty_cards() == []
    cards = anki.cards()
    assert len(reviewer.failures_of(cards)) < len(cards) / 100


def doubts(vault):
    return [problem for problem in vault.plan().problems if problem.code in ("arithmetic", "algebra", "shape")]


def test_the_lost_transposes_of_the_samples_are_found_and_reach_only_flashcards_flagged(samples):
    found = doubts(samples)
    mended = [problem.fix for problem in found if "It holds with" in problem.fix]
    assert Counter(problem.source[0] for problem in found if problem.fix in mended) == {"O": 2, "P": 3}
    assert all("^T" in problem.fix for problem in found)
    for card in samples.cards():
        has_slip = any(
            slip in card.front + card.back for slip in (r"\theta^TX\theta", "x_i(w^Tx_iw)", "(wx_i^T)", "nx_i^Tx_i")
        )
        assert not has_slip or (card.kind == "basic" and card.findings)


def test_the_slips_of_the_course_are_found_and_nothing_else(tmp_path):
    found = doubts(TestVault(copy_shared("course", tmp_path / "course")))
    assert [(problem.source[0], problem.line) for problem in found] == [
        *(("B", line) for line in (20, 44, 50, 54)),
        *(("L", line) for line in (64, 76, 102)),
    ]


def test_the_samples_derivation_questions_table_and_list_are_in_the_deck(samples):
    fronts = defaultdict(list)
    for card in samples.cards():
        fronts[card.kind].append(card.front)
        assert "Connections" not in card.location.context
    assert all(any(step in front for front in fronts["step"]) for step in ("expand", "to Zero"))
    assert not any("the Gradient" in front for front in fronts["step"])  # which starts from a line with a slip
    assert any(front.startswith("Matrix") for front in fronts["formula"])
    assert [len(fronts[kind]) for kind in ("table", "list")] == [3, 1] and len(fronts["question"]) >= 1


def test_the_samples_callouts_are_asked_once_or_have_a_reason(samples):
    plan = samples.plan()
    in_the_deck = [card for card in plan.listing(False) if card["kind"] == "callout"]
    assert sum(card["source"].startswith("P") for card in in_the_deck) == 2
    others = [card for card in (*plan.listing(True), *map(Skipped._asdict, plan.skipped)) if card["kind"] == "callout"]
    assert len(in_the_deck + others) == sum(note.read_text("utf-8").count("[!") for note in samples.root.glob("*.txt"))
    gave_way = Counter(each.kind for each in plan.skipped if each.reason.startswith("Your own flashcard"))
    assert (gave_way["callout"], gave_way["question"], gave_way["table"]) == (2, 2, 1)


def test_each_note_gets_its_own_kinds_of_drill(samples):
    copy_shared("course", samples.root / "course")
    for sample in list(samples.root.glob("*.txt")):
        sample.rename(sample.with_suffix(".md"))
    kinds = defaultdict(set)
    for entry in (note.entry for note in samples.plan(drills="auto").outcome.issued):
        if entry.key.startswith(BUILT_IN):
            kinds[entry.source.removeprefix("course/")[0]].add(entry.key.removeprefix(BUILT_IN).partition("/")[0])
    assert kinds["B"] == {"bayes", "conjugate-prior", "gaussian", "mle"}
    assert kinds["L"] == {"hessian", "logistic", "newton-step"}
    assert kinds["P"] == {"pca", "top-eigenvector"}
    assert kinds["O"] == {"cost", "gram-matrix", "matrix-gradient", "no-intercept", "normal-equation", "singularity"}
