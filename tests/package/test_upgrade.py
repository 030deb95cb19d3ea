"""Vaults that an earlier release built and Anki studied, built again by today's code. This must stay green for ever."""

import re
import shutil
from contextlib import contextmanager

import pytest

from drillbook.apps.addon.plugin.exams import load_exams
from drillbook.apps.addon.plugin.sweep import sweep
from drillbook.apps.addon.plugin.weak_spots import weak_spots
from drillbook.model.prompts import WORDING
from tests.support.addon import Addon
from tests.support.anki import Anki
from tests.support.commands import run
from tests.support.needs import ROOT, copy_shared
from tests.support.once import warm_cache
from tests.support.releases import Release
from tests.support.vault import TestVault, copy_example

FIXTURES = ROOT / "tests" / "fixtures"
CARDS = "SELECT cards.id, guid, ord, mid, reps, ivl, due, queue FROM cards JOIN notes ON notes.id = nid"
REBUILT = [
    *((1, notes) for notes in ("notes", "samples", "course", "vaults/engineering", "vaults/computing")),
    *((2, notes) for notes in ("notes", "samples", "course", "vaults/engineering")),
]
OLD_ADDON = """
import sys
from pathlib import Path
import anki.collection
from drillbook.addon.plugin.package import Package
try:
    Package(Path(sys.argv[1]))
except Exception as refusal:
    print(refusal)
"""


@pytest.fixture
def release_1(tmp_path):
    return Release(1, tmp_path / "their cache")


@contextmanager
def stored(fixtures, tmp_path):
    vault = TestVault(shutil.copytree(fixtures / "Studied", tmp_path / "Studied"))
    with Anki(tmp_path / "anki", backup=fixtures / "Studied.colpkg") as anki:
        for marks in fixtures.glob("drillbook-marks.json"):
            shutil.copy(marks, tmp_path / "anki")
        yield Addon(vault, anki, shutil.copytree(fixtures / "Studied-user_files", tmp_path / "user_files"))


@pytest.fixture
def frozen(tmp_path):
    """Every kind of prompt, after edits, a move, a retirement and a deletion that release 1's add-on handled."""
    with stored(FIXTURES / "format-1", tmp_path) as addon:
        yield addon


@pytest.fixture(scope="module", params=REBUILT, ids=lambda given: "release_{}-{}".format(*given))
def rebuilt(request, tmp_path_factory):
    """A vault that a release built, Anki's folder after studying it, and today's first build of it."""
    folder, (release, notes) = tmp_path_factory.mktemp("rebuilt"), request.param
    copy_example(folder / "Vault") if notes == "notes" else copy_shared(notes, folder / "Vault")
    vault = TestVault(folder / "Vault")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DRILLBOOK_CACHE", str(folder / "our cache"))
        if notes.startswith("vaults/"):  # which are large, and are read for other tests too
            warm_cache(vault.root)
        Release(release, folder / "their cache").build(vault)
        study_and_tag(vault.package, folder / "anki")
        return vault, folder / "anki", vault.build(drills=None)


def study_and_tag(package, folder):
    with Anki(folder) as anki:
        anki.load(package)
        anki.review()
        imported = anki.col.db.all("SELECT mod, id FROM notes")
        anki.col.tags.bulk_add(anki.col.find_notes(""), "mine")
        # Tagged in the second of the next build, a note would be too new for any import to change.
        anki.col.db.executemany("UPDATE notes SET mod = ? WHERE id = ?", imported)


def shown_fields(col):
    return {guid: fields.partition(guid)[0] for guid, fields in col.db.all("SELECT guid, flds FROM notes")}


def assert_upgrade_keeps_everything(addon, route, plan=None):
    col = addon.col
    cards, log, note_types = col.db.all(CARDS), col.db.all("SELECT * FROM revlog"), col.models.all_names_and_ids()
    tagged = set(col.find_notes("tag:mine"))
    assert len(log) >= len(tagged) > 0
    shown = shown_fields(col)
    plan = plan or addon.vault.build(drills=None)
    retired = plan.outcome.changes.retired
    # Only a drill whose formula we misread may leave.
    assert all(entry.kind == "drill" and "no longer" not in entry.why_out for entry in retired)
    held = {
        (note.entry.source, note.entry.back) for note in plan.outcome.issued if note.entry.guid in plan.before.entries
    }
    assert [new for new in plan.outcome.changes.new if new.kind != "drill" and (new.source, new.back) in held] == []
    assert plan.outcome.changes.dropped == []
    if route == "add-on":
        update = addon.survey(build=False)
        assert update.kept_edits == update.replaced_edits == []
        addon.update(build=False)
    else:
        assert not addon.anki.load(addon.vault.package).conflicting
    gone, now = {entry.guid for entry in retired}, set(map(tuple, col.db.all(CARDS)))
    assert {tuple(card) for card in cards if card[1] not in gone} <= now
    assert col.db.all("SELECT * FROM revlog") == log and col.models.all_names_and_ids() == note_types
    # A plain import replaces the tags of a card that now has another answer, or a finding on its back.
    before, flagged = plan.before.entries, {note.entry.guid for note in plan.outcome.issued if note.card.findings}
    changed = plan.outcome.changes.changed if route == "import" else []
    rewritten = {entry.guid for entry in changed if entry.back != before[entry.guid].back or entry.guid in flagged}
    # Since format 2, so does a mended look. Cards that release 1 made are spared that.
    restyled = {guid for guid, fields in shown_fields(col).items() if guid in before and fields != shown.get(guid)}
    rewritten |= {guid for guid in restyled if before[guid].follows and route == "import"}
    assert {col.get_note(note).guid for note in tagged - set(col.find_notes("tag:mine"))} <= rewritten


@pytest.mark.parametrize("route", ["add-on", "import"])
def test_a_stored_collection_keeps_everything(frozen, route):
    assert_upgrade_keeps_everything(frozen, route)
    assert bool(frozen.anki.cards("tensor")) == (route == "import")  # which the user had deleted in Anki


@pytest.mark.parametrize("route", ["add-on", "import"])
def test_a_vault_that_an_earlier_release_builds_now_keeps_everything(rebuilt, route, tmp_path):
    vault, studied, plan = rebuilt
    with Anki(shutil.copytree(studied, tmp_path / "anki")) as anki:
        assert_upgrade_keeps_everything(Addon(vault, anki, tmp_path / "user_files"), route, plan)


def test_format_2_keeps_a_handed_schedule_a_correction_a_retirement_and_a_deletion(tmp_path):
    with stored(FIXTURES / "format-2", tmp_path) as addon:
        cards = addon.col.db.all(CARDS)
        addon.update()
        assert addon.col.db.all(CARDS) == cards and not addon.anki.cards("tensor")
        assert addon.anki.clozes("-is:suspended")["median"].reps == addon.card("divide is:suspended").reps == 1
        assert [edit.typed for edit in addon.survey().kept_edits] == ["Lima, by the sea"]
        assert any(entry.inherits for entry in addon.vault.plan().before.entries.values())


def test_format_3_keeps_the_order_the_waiting_cards_and_a_mistake(tmp_path):
    with stored(FIXTURES / "format-3", tmp_path) as addon:
        cards, plan = addon.col.db.all(CARDS), addon.vault.plan(drills=None)
        addon.update()
        assert addon.col.db.all(CARDS) == cards and len(addon.anki.cards("tag:drillbook::waiting is:suspended")) == 2
        assert plan.course.positions == {guid: entry.position for guid, entry in plan.before.entries.items()}
        assert [kind.mistakes.total() for kind in weak_spots(addon.col).kinds] == [1]
        addon.anki.review("tag:drillbook::level::1")
        sweep(addon.col)
        assert not addon.anki.cards("tag:drillbook::level::2 is:suspended")


@pytest.mark.parametrize("ledger", ["stored", "recovered"])
def test_format_4_keeps_choices_a_kept_card_and_the_reasons_for_leaving(tmp_path, new_computer, ledger):
    with stored(FIXTURES / "format-4", tmp_path) as addon:
        vault, cards = addon.vault, addon.col.db.all(CARDS)
        if ledger == "recovered":
            vault.ledger.unlink()
            assert run("recover", FIXTURES / "format-4" / "Studied.apkg", vault.root).returncode == 0
        addon.update()
        assert addon.col.db.all(CARDS) == cards and len(addon.anki.cards("tag:drillbook::waiting is:suspended")) == 2
        plan = vault.plan(drills=None)
        assert [choice.verdict for choice in plan.unplaced] == ["rejected"]
        # The rule that suggested "Axle" is deleted.
        assert plan.suggested == [] and not any("Axle" in note.card.front for note in plan.outcome.issued)
        assert {"Backlash", "**Lubricant**"} <= {note.card.question for note in plan.outcome.issued}
        assert not any("plants" in note.card.front for note in plan.outcome.issued)
        assert ledger == "recovered" or all(entry.why_out for entry in plan.retired)
        vault.edit("Facts.md", ":: Lima", ":: Lima\nWhat is a tensor? :: An array with any number of axes")
        addon.update()
        assert addon.card("tensor -is:suspended").reps == 1


@pytest.mark.parametrize("source", ["the ledger", "Studied.apkg", "Studied.colpkg"])
def test_format_5_keeps_the_ranges_and_conditions_of_a_drill(tmp_path, new_computer, source):
    with stored(FIXTURES / "format-5", tmp_path) as addon:
        vault, cards = addon.vault, addon.col.db.all(CARDS)
        if source != "the ledger":
            vault.ledger.unlink()
            assert run("recover", FIXTURES / "format-5" / source, vault.root).returncode == 0
        addon.update()
        assert addon.col.db.all(CARDS) == cards
        assert re.search(r"m = 1\d00\b", addon.card("tag:drillbook::drill").note()["Question"])
        tunings = [each.tuning for each in vault.plan(drills=None).after.decisions.values() if each.tuning.is_set]
        assert ((("m", "1100 to 1900 step 100", False), ("v", "", True)), "v > 2") in tunings
        assert len(tunings) == (2 if source == "the ledger" else 1)  # the other drill is rejected


@pytest.mark.parametrize("source", ["the ledger", "Studied.apkg", "Studied.colpkg"])
def test_format_6_keeps_corrections_questions_and_an_exam(tmp_path, new_computer, source):
    with stored(FIXTURES / "format-6", tmp_path) as addon:
        vault, cards = addon.vault, addon.col.db.all(CARDS)
        if source != "the ledger":
            vault.ledger.unlink()
            assert run("recover", FIXTURES / "format-6" / source, vault.root).returncode == 0
        vault.edit("Soil.md", "very small", "really small")
        addon.update()
        # The exam's plan moves cards in the queue, by the day on which the test runs.
        assert [card[:6] for card in addon.col.db.all(CARDS)] == [card[:6] for card in cards]
        plan = vault.plan(drills=None)
        backs = {note.card.front: note.card.back for note in plan.outcome.issued}
        assert backs["Why does clay hold water?"].endswith("really small.")
        assert backs["How long does a field drain?"] == "two days" and "Which soil is called a loam?" in backs
        assert backs["What is seven times eight?"] == r"$7 \cdot 8 = 56$"
        assert [problem for problem in plan.problems if problem.code == "arithmetic"] == []  # the other line is kept
        assert [(exam.name, exam.date, exam.minutes) for exam in load_exams(addon.col)] == [
            ("Finals", "2027-06-01", 30)
        ]


@pytest.mark.parametrize("ledger", ["format 1", "today's", "none"])
def test_our_prompts_can_be_translated(frozen, new_computer, monkeypatch, ledger):
    def issued():
        outcome = frozen.vault.plan(drills=None).outcome
        return {note.entry.guid: note.card.front for note in (*outcome.issued, *outcome.left_out)}

    if ledger == "today's":
        frozen.vault.build(drills=None)
    elif ledger == "none":
        frozen.vault.ledger.unlink()
    before = issued()
    new_computer()
    for ask in WORDING:
        monkeypatch.setitem(WORDING, ask, "*Antworte bitte:* {}")
    after = issued()
    assert list(after) == list(before) and sum("Antworte" in front for front in after.values()) >= 12
    if ledger != "none":
        assert_upgrade_keeps_everything(frozen, "add-on")


def test_a_correction_typed_under_release_1_outlives_the_upgrade_and_a_move(frozen):
    frozen.anki.type_into("Lima", Back="Lima, by the sea")
    (frozen.vault.root / "Facts.md").rename(frozen.vault.root / "Maths" / "Known.md")
    frozen.update()
    assert "file=Maths%2FKnown" in frozen.card("sea").answer()
    assert [edit.typed for edit in frozen.survey().kept_edits] == ["Lima, by the sea"]


def test_a_ledger_recovered_from_the_stored_collection_knows_every_card(frozen, tmp_path):
    frozen.vault.ledger.unlink()
    assert run("recover", frozen.anki.export(tmp_path / "export.apkg"), frozen.vault.root).returncode == 0
    issued = {note.entry.guid for note in frozen.vault.build(drills=None).outcome.issued}
    assert {card.note().guid for card in frozen.anki.cards("-is:suspended")} <= issued


def test_with_no_ledger_guids_are_those_of_release_1(release_1, frozen):
    vault = frozen.vault
    working = "## Root {0}\n$$\\begin{{align}} y &= (x+a)^2 \\\\ &= (x+{0})^2 \\\\ &= x^2+{1}x+{2} \\end{{align}}$$\n"
    vault.write("Alike but for the goal.md", working.format(1, 2, 1) + working.format(2, 4, 4))
    vault.ledger.unlink()
    release_1.build(vault)
    theirs = set(vault.plan(drills=None).before.entries)
    vault.ledger.unlink()
    outcome = vault.plan(drills=None).outcome
    assert theirs <= {note.entry.guid for note in (*outcome.issued, *outcome.left_out)}


def test_the_add_on_of_release_1_changes_nothing_and_asks_to_be_replaced(release_1, frozen):
    frozen.vault.build(drills=None)
    assert "newer than its add-on" in release_1.python("-c", OLD_ADDON, frozen.vault.package)
