import pytest

RIDGE = "Ridge regression adds a penalty to least squares. Ridge regression shrinks."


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


def test_a_drill_follows_the_facts_of_the_note_that_treats_it_most(vault):
    vault.write("A.md", "Ridge regression, briefly.\n\na :: 1")
    vault.write("B.md", RIDGE + "\n\nb :: 2")
    vault.write("C.md", "c :: 3")
    keys = [note.entry.key or note.entry.front for note in vault.plan(drills="auto").outcome.issued]
    assert keys == ["a", "b", "drill:ridge/1", "drill:ridge/2", "drill:ridge/3", "c"]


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
    cards = [note.face.card for note in vault.plan("```drill\nuse cost level 1\n```").outcome.issued]
    assert len({card.front for card in cards}) == len(cards) == 40
