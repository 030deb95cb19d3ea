"""Only a card that is selected gets its HTML and its pool."""

import os
import shutil

import pytest
from msgspec import json

from drillbook.apps.preview.snapshot import GONE, Snapshot
from drillbook.build import reader, rendering
from drillbook.build.deciding import decide
from drillbook.drills.variant import DERIVED_POOL_SIZE
from drillbook.model.problems import Refused
from drillbook.model.schema import Verdict

NOTE = """# Motion

What is a newton? :: The unit of force

## Kinetic energy

The kinetic energy of a body is

$$E = \\frac{1}{2} m v^2$$

where $m$ is its mass and $v$ is its speed.
"""


def build(vault):
    return vault.build(drills="formula")


@pytest.fixture
def drill(vault):
    """The suggested drill of a vault that has been built."""
    vault.write("Motion.md", NOTE)
    [offered] = [note for note in build(vault).suggested if note.card.kind == "drill"]
    return offered


def accept(vault, note):
    decide(vault.plan(drills="formula"), {note.entry.guid: Verdict.ACCEPTED})


def rendered_in(plan, guid):
    return next(note.rendered for note in plan.outcome.issued if note.entry.guid == guid)


@pytest.fixture
def readings(monkeypatch):
    """The notes that are read from now on."""
    read, real = [], reader.Reader.read
    monkeypatch.setattr(reader.Reader, "read", lambda self, *task: read.append(task[0]) or real(self, *task))
    return read


def test_a_suggestion_has_no_html(drill):
    assert drill.rendered is None


def test_an_accepted_drill_gets_its_whole_pool_with_or_without_the_cache(vault, drill):
    accept(vault, drill)
    warm = rendered_in(build(vault), drill.entry.guid)
    shutil.rmtree(os.environ["DRILLBOOK_CACHE"])
    assert warm == rendered_in(build(vault), drill.entry.guid)
    assert warm.fields[3].count("<template") == DERIVED_POOL_SIZE


def test_an_accepted_card_costs_one_more_reading_once(vault, drill, readings):
    accept(vault, drill)
    build(vault)
    build(vault)
    assert readings == ["Motion.md"]
    vault.edit("Motion.md", "newton", "joule")
    build(vault)
    assert readings == ["Motion.md"] * 2


def test_the_preview_shows_a_suggestion_as_it_will_be_in_the_deck(vault, drill):
    guid, before = drill.entry.guid, Snapshot(vault.plan(drills="formula"))
    offered = before.card(guid)
    accept(vault, drill)
    after = Snapshot(build(vault))
    assert b"<template" in offered and offered == after.card(guid)
    marks = [
        next(card["hash"] for card in json.decode(each.index)["cards"] if card["id"] == guid)
        for each in (before, after)
    ]
    assert marks[0] == marks[1]  # or the page would load the card again under the learner's hand


@pytest.mark.parametrize("change", [lambda note: note.unlink(), lambda note: note.write_text("Other text")])
def test_the_preview_shows_no_suggestion_of_a_note_that_has_just_changed(vault, drill, change):
    snapshot = Snapshot(vault.plan(drills="formula"))
    change(vault.root / "Motion.md")
    assert snapshot.card(drill.entry.guid) == GONE


def test_an_accepted_card_that_cannot_be_shown_is_left_out_and_keeps_its_choice(vault, drill, monkeypatch):
    def refuse(*arguments):
        raise Refused("too-large", "It is too large.")

    accept(vault, drill)
    monkeypatch.setattr(rendering, "render_drill", refuse)
    plan = build(vault)
    assert drill.entry.guid not in [note.entry.guid for note in plan.outcome.issued]
    assert "it cannot be shown" in [skipped.reason for skipped in plan.skipped]
    assert plan.after.choice_on(drill.entry.guid) is Verdict.ACCEPTED
