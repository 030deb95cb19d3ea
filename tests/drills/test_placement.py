from importlib import import_module

import pytest

from drillbook.apps.preview.snapshot import Snapshot
from drillbook.build.deciding import decide
from drillbook.build.exercises import taught_but_placed_elsewhere
from drillbook.drills.builtin import pools
from drillbook.drills.builtin.catalogue import catalogue, module_of
from drillbook.model.schema import Verdict

RIDGE = r"$\theta = (X^TX + \lambda I)^{-1} X^T y$"
ON_RIDGE = f"## Ridge regression\n\n{RIDGE}"


def drills(plan):
    return {note.entry.key: note.entry.source for note in plan.outcome.issued if note.entry.kind == "drill"}


@pytest.mark.parametrize(
    "text",
    [
        "The bridge on the ridge. Rank of captain, and the rank of major. Projection is a defence; so is projection.",
        "Each determinant of health is a determinant of wealth. The residual risk, the residual value, the intercept.",
        "The extracellular matrix is a determinant of growth, and one determinant among many.",
    ],
)
def test_a_vault_on_another_subject_gets_no_drill(vault, text):
    assert drills(vault.plan(text + "\n\nq :: a", drills="auto")) == {}


def places(plan):
    return {key.removeprefix("drill:").partition("/")[0]: source for key, source in drills(plan).items() if key}


def test_a_drill_follows_the_facts_of_the_note_that_treats_it_most(vault):
    vault.write("A.md", f"{ON_RIDGE}\n\na :: 1")
    vault.write("Ridge regression.md", f"It solves {RIDGE}.\n\nb :: 2")
    vault.write("Z.md", "c :: 3")
    issued = vault.plan(drills="auto").outcome.issued
    keys = [note.entry.key or note.entry.front for note in issued if note.entry.kind in ("basic", "drill")]
    assert keys == ["a", "b", "drill:ridge/1", "drill:ridge/2", "drill:ridge/3", "c"]


def suggested(plan):
    return {note.entry.key: note for note in plan.suggested if note.entry.key.startswith("drill:")}


def test_a_formula_suggests_its_kind_in_any_language_and_draws_no_pool(vault, monkeypatch):
    monkeypatch.delattr(pools, "kind_variants")
    vault.write("Σημειώσεις.md", r"Ο τύπος είναι $$\hat\beta = (Z^\top Z)^{-1} Z^\top y$$")
    plan = vault.plan(drills="auto", seed=7231)
    assert places(plan) == {} and taught_but_placed_elsewhere(plan) == []
    assert [note.card.front for note in suggested(plan).values()] == [
        "The normal equation · level 1: three points",
        "The normal equation · level 2: four points",
        "The normal equation · level 3: two features",
    ]


def test_a_kind_that_is_named_is_in_the_deck_beside_the_note_that_mentions_it(vault):
    plan = vault.plan(f"In passing, {RIDGE}.", drills="ridge")
    assert places(plan) == {"ridge": "Note.md"} and not suggested(plan)


def test_a_suggested_level_is_previewed_accepted_and_taken_back(vault):
    vault.write("Note.md", f"In passing, {RIDGE}.\n\nq :: a")
    plan = vault.build(drills="auto")
    guid = suggested(plan)["drill:ridge/2"].entry.guid
    shown = Snapshot(plan).card(guid)
    decide(plan, {guid: Verdict.ACCEPTED})
    for _ in range(2):
        plan = vault.build(drills=None)
        assert drills(plan) == {"drill:ridge/2": "Note.md"} and len(suggested(plan)) == 2
        assert Snapshot(plan).card(guid) == shown and b"data-key" in shown
    decide(plan, {guid: Verdict.WITHDRAWN})
    for _ in range(2):
        plan = vault.build(drills=None)
        assert drills(plan) == {} and len(suggested(plan)) == 3
    decide(plan, {guid: Verdict.REJECTED})
    plan = vault.build(drills=None)
    assert drills(plan) == {} and len(suggested(plan)) == 2 and not plan.unplaced


def test_with_fixed_drills_one_suggestion_stands_for_all_variants(vault):
    vault.write("drillbook.toml", "fixed_drills = true")
    vault.write("Note.md", f"In passing, {RIDGE}.\n\nq :: a")
    plan = vault.build(drills="auto")
    assert list(suggested(plan)) == ["drill:ridge/1/1", "drill:ridge/2/1", "drill:ridge/3/1"]
    decide(plan, {suggested(plan)["drill:ridge/1/1"].entry.guid: Verdict.ACCEPTED})
    assert set(drills(vault.build(drills=None))) == {f"drill:ridge/1/{number}" for number in range(1, 41)}


def test_a_held_kind_stays_when_its_note_only_mentions_it(vault):
    vault.write("Note.md", ON_RIDGE)
    first = vault.build(drills="auto")
    vault.write("Note.md", f"In passing, {RIDGE}.")
    last = vault.build(drills=None)
    assert drills(last) == drills(first) != {} and not last.unconfirmed_drills


def test_a_kind_stays_with_its_note_and_in_the_deck(vault):
    vault.write("A.md", f"{ON_RIDGE}\n\na :: 1")
    first = vault.build(drills="auto")
    vault.write("Ridge regression.md", f"It solves {RIDGE}.\n\nb :: 2")
    assert places(first) == places(vault.build(drills=None)) == {"ridge": "A.md"}
    vault.write("A.md", "a :: 1")
    assert places(vault.build(drills=None)) == {"ridge": "Ridge regression.md"}
    (vault.root / "Ridge regression.md").unlink()
    last = vault.build(drills=None)
    assert places(last) == {"ridge": ""}
    before, after = ({note.entry.guid for note in plan.outcome.issued if note.entry.key} for plan in (first, last))
    assert before == after
    assert places(vault.build(drills="none")) == places(vault.build(drills="auto")) == {}


def test_a_kind_leaves_the_deck_with_a_note_that_is_excluded(vault):
    vault.write("A.md", ON_RIDGE)
    vault.write("B.md", "b :: 2")
    first = vault.build(drills="auto")
    vault.write("drillbook.toml", 'exclude = ["A"]')
    assert places(first) and places(vault.build(drills=None)) == {}
    vault.write("drillbook.toml", "")
    assert vault.build(drills=None).after.entries.keys() == first.after.entries.keys()


def test_a_formulas_drill_that_the_deck_holds_is_not_replaced(vault):
    vault.write("Note.md", "> [!formula] The normal equation\n> $$\\theta = (X^TX)^{-1}X^Ty$$")
    plan = vault.plan(drills="formula")
    decide(plan, {note.entry.guid: Verdict.ACCEPTED for note in plan.suggested})
    before = {note.entry.guid for note in vault.build(drills="formula").outcome.issued}
    after = vault.build(drills="auto")
    assert "normal-equation" in places(after) and len(before) == 2
    assert before <= {note.entry.guid for note in after.outcome.issued}


def test_each_kind_comes_after_its_prerequisites():
    order = list(catalogue())
    for kind, about in catalogue().items():
        assert all(order.index(each) < order.index(kind) for each in about.prerequisites)
        assert set(about.beside) <= set(order) and import_module(module_of(kind)).KIND


def test_use_places_a_built_in_kind(vault):
    assert drills(vault.plan("```drill\nuse qr level 2\n```")) == {"drill:qr/2": "Note.md"}


def test_a_new_seed_brings_new_numbers_to_the_same_cards(vault, anki):
    vault.write("Note.md", "q :: a")
    vault.build(drills="rank")
    anki.load(vault.package)
    anki.review()
    before = {card.id: card.note().fields for card in anki.cards("tag:drillbook::drill")}
    vault.build(drills="rank", seed=1)
    anki.load(vault.package)
    after = {card.id: card.note().fields for card in anki.cards("tag:drillbook::drill prop:reps=1")}
    assert len(before) == 3 and after.keys() == before.keys() and all(after[card] != before[card] for card in after)


def test_fixed_drills_make_a_card_of_each_variant(vault):
    vault.write("drillbook.toml", "fixed_drills = true")
    cards = [note.card for note in vault.plan("```drill\nuse cost level 1\n```").outcome.issued]
    assert len({card.front for card in cards}) == len(cards) == 40


def test_a_note_that_is_only_a_title_gets_no_drill(vault):
    vault.write("Ridge regression.md", "# Ridge regression\n\nTo be written. [A talk](https://example.org/talk)")
    assert places(vault.plan(drills="auto")) == {}
