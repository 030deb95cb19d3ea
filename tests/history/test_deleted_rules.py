"""Choices and reviews outlive the rules that formed their cards. Release 4 still had these rules."""

import json

import pytest

from tests.support.releases import Release

NOTE = r"""# Machines

One? :: 1

## Flywheels
They smooth out an engine's strokes.

## Gears
- **Pinion** - the smaller wheel of a meshing pair
- Rack: a toothed bar
- **Worm**
    - turns slowly
    - locks itself
- **Idlers** reverse the turn of the next wheel.

**Daily belt checks**:
- Look for cracks in the rubber
- Press on the middle of the span
- Listen for a squeal at the start

A stretched spring stores $E = kx^2/2$.

Why oil a chain? It keeps the pins from wearing out.
"""


def chosen_in_release_4(vault, tmp_path, command):
    """The release, and the answers of its suggestions by their ids. It has made the choice on them all."""
    vault.write("Note.md", NOTE)
    release = Release(4, tmp_path / "their cache")
    offers = json.loads(release.python("-m", "drillbook", "cards", vault.root, "--suggested", "--json"))
    answers = {offer["id"]: offer["back"] for offer in offers if offer["kind"] != "drill"}
    assert len(answers) >= 6
    release.python("-m", "drillbook", command, *answers, vault.root)
    return release, answers


def derived_answers(plan):
    return {note.entry.guid: note.card.back.split() for note in plan.outcome.issued if note.card.kind != "basic"}


def test_studied_cards_stay_with_their_answers_and_reviews(vault, anki, tmp_path):
    release, answers = chosen_in_release_4(vault, tmp_path, "accept")
    release.build(vault)
    anki.load(vault.package)
    for card in anki.cards():
        card.start_timer()
        anki.col.sched.answerCard(card, 3)
    studied = {card.id: card.reps for card in anki.cards()}
    for _ in range(2):
        plan = vault.build()
        assert derived_answers(plan) == {guid: answer.split() for guid, answer in answers.items()}
        assert plan.retired == plan.unplaced == []
    anki.load(vault.package)
    assert {card.id: card.reps for card in anki.cards()} == studied and set(studied.values()) == {1}


def test_accepted_cards_that_were_never_sent_are_in_the_next_build(vault, tmp_path):
    _, answers = chosen_in_release_4(vault, tmp_path, "accept")
    assert derived_answers(vault.build()) == {guid: answer.split() for guid, answer in answers.items()}


@pytest.mark.parametrize("builds_first", [True, False])
def test_rejected_cards_are_neither_suggested_again_nor_lost(vault, tmp_path, builds_first):
    release, _ = chosen_in_release_4(vault, tmp_path, "reject")
    if builds_first:
        release.build(vault)
    for _ in range(2):
        plan = vault.build()
        assert derived_answers(plan) == {} and plan.suggested == plan.unplaced == []
