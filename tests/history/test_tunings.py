"""What the learner sets for a formula's drill is kept as a choice is."""

import re
import shutil
import zipfile
from base64 import b64decode

import pytest

from drillbook.build.deciding import decide, save_verdicts
from drillbook.build.exercises import of_plan
from drillbook.history.ledger.decisions import hand_on
from drillbook.history.ledger.join import split
from drillbook.model.schema import Tuning, TypedRange, Verdict
from tests.drills.found import note
from tests.support.addon import Addon
from tests.support.anki import Anki
from tests.support.commands import run

FORMULA = r"E = \frac{1}{2} m v^2"
NOTE = note("Kinetic energy", FORMULA, "Here $m$ is the mass of a car and $v$ is its speed.")
HEAVY = Tuning((TypedRange("m", "1100 to 1900 step 100"),), "v != 777")
LIGHT = Tuning((TypedRange("m", "31 to 39"),))


def drill_of(plan):
    (only,) = (each for each in (*plan.outcome.issued, *plan.outcome.left_out) if each.card.kind == "drill")
    return only


def tune(vault, tuning):
    plan = vault.plan(drills="formula")
    entry = drill_of(plan).entry
    save_verdicts(plan, {entry: Verdict.ACCEPTED}, {entry.guid: tuning})
    return entry.guid


def masses(vault):
    """Those of all the variants that a build sends."""
    drill = drill_of(vault.build(drills="formula"))
    assert not drill.entry.retired, drill.entry.why_out
    return set(map(int, re.findall(r"for \\\(m = (\d+)\\\)", drill.rendered.fields[3])))


def is_heavy(vault):
    return set() < masses(vault) <= set(range(1100, 2000, 100))


@pytest.fixture
def guid(vault):
    vault.write("Energy.md", NOTE)
    return tune(vault, HEAVY)


def test_it_can_be_changed_and_undone_and_the_card_keeps_its_reviews(vault, guid, tmp_path):
    assert is_heavy(vault)
    with Anki(tmp_path / "anki") as anki:
        addon = Addon(vault, anki, tmp_path / "user_files")
        addon.update(build=False)
        anki.review()
        assert tune(vault, LIGHT) == guid and set() < masses(vault) <= set(range(31, 40))
        addon.update(build=False)
        (card,) = anki.cards("tag:drillbook::drill")
        assert card.reps == 1 and card.note().guid == guid and re.search(r"m = 3\d", card.note().fields[1])
    assert tune(vault, Tuning()) == guid and max(masses(vault)) < 20
    assert b"tuning" not in vault.ledger.read_bytes()


@pytest.mark.parametrize("is_sent", [False, True])
@pytest.mark.parametrize(
    ("old", "new"),
    [("Kinetic energy", "The energy of a moving body"), (FORMULA, r"E = \frac{m v^2}{2}"), ("Here", "Text.\n\nHere")],
)
def test_it_follows_an_edit_and_then_a_move(vault, guid, old, new, is_sent):
    assert not is_sent or is_heavy(vault)
    vault.edit("Energy.md", old, new)
    assert is_heavy(vault)
    vault.write("Physics/Motion.md", (vault.root / "Energy.md").read_bytes())
    (vault.root / "Energy.md").unlink()
    assert is_heavy(vault)


@pytest.mark.parametrize("verdict", [Verdict.REJECTED, Verdict.UNDECIDED])
def test_another_verdict_keeps_it(vault, guid, verdict):
    decide(vault.plan(drills="formula"), {guid: verdict})
    decide(vault.plan(drills="formula"), {guid: Verdict.ACCEPTED})
    assert is_heavy(vault)


def test_it_goes_with_the_choice_to_a_card_that_takes_its_place(vault, guid):
    plan = vault.build(drills="formula")
    decisions, drill = dict(plan.after.decisions), drill_of(plan)
    hand_on(decisions, drill.entry, "heir", drill.card, 2**31)
    assert decisions["heir"].tuning == HEAVY and decisions[guid].heir == "heir"


def test_a_split_keeps_it(vault, guid):
    after = split(vault.build(drills="formula").after, [guid], 2**31)
    assert [after.tuning_of(each) for each in after.decisions if after.choice_on(each)] == [HEAVY]


@pytest.mark.parametrize("newer_is_the_copy", [False, True])
def test_the_later_one_wins_a_merge(vault, guid, new_computer, newer_is_the_copy):
    tune(vault, LIGHT)
    older = vault.ledger.read_bytes()
    tune(vault, HEAVY)
    ledgers = [older, vault.ledger.read_bytes()]
    vault.write("drillbook (conflicted copy).ledger", ledgers.pop(1 if newer_is_the_copy else 0))
    vault.write("drillbook.ledger", ledgers[0])
    new_computer()
    assert is_heavy(vault)


@pytest.mark.parametrize("source", ["our package", "Anki's export"])
def test_recover_brings_it_back(vault, guid, tmp_path, new_computer, source):
    vault.build(drills="formula")
    saved = shutil.move(vault.package, tmp_path / "saved.apkg")
    if source == "Anki's export":
        with Anki(tmp_path / "anki") as anki:
            anki.load(saved)
            anki.col.export_collection_package(str(saved := tmp_path / "all.colpkg"), False, False)
    vault.ledger.unlink()
    new_computer()
    assert run("recover", saved, vault.root).returncode == 0
    assert is_heavy(vault) and drill_of(vault.plan(drills="formula")).entry.guid == guid


def test_a_package_has_no_word_of_it_once_the_drill_has_left_the_deck(vault, guid):
    def is_in_the_package():
        vault.build(drills="formula")
        with zipfile.ZipFile(vault.package) as archive:
            content = b"".join(map(archive.read, archive.namelist()))
        origins = (b64decode(each[: len(each) // 4 * 4]) for each in re.findall(rb"eyJ[A-Za-z0-9+/]+", content))
        return any(b"1100 to" in each or b"!= 777" in each for each in (content, *origins))

    assert is_in_the_package()
    decide(vault.plan(drills="formula"), {guid: Verdict.REJECTED})
    assert not is_in_the_package()


@pytest.mark.parametrize(
    ("formula", "reason"),
    [(r"E = \frac{1}{2} M v^2", "no longer has the symbol m"), (FORMULA + r", \quad m < 100", "condition m < 100")],
)
def test_a_drill_that_it_no_longer_fits_is_left_out_until_it_does(vault, guid, formula, reason):
    assert is_heavy(vault)
    vault.edit("Energy.md", FORMULA, formula)
    plan = vault.build(drills="formula")
    (problem,) = plan.problems
    assert (problem.source, problem.code) == ("Energy.md", "drill") and reason in problem.message
    assert [entry.guid for entry in plan.retired] == [guid] and drill_of(plan).entry.retired
    vault.edit("Energy.md", formula, FORMULA)
    assert is_heavy(vault) and drill_of(vault.plan(drills="formula")).entry.guid == guid


def test_it_holds_for_a_drill_that_only_the_deck_keeps(vault, guid):
    assert is_heavy(vault)
    vault.edit("Energy.md", "> [!formula]", "## Example 1\n\n> [!formula]")
    assert is_heavy(vault) and drill_of(vault.plan(drills="formula")).card.tier == "skipped"


def test_practice_and_exams_use_it(vault, guid):
    exercises, _ = of_plan(vault.plan(drills="formula"), ["formula"], seed=5, count=30)
    assert len(exercises) == 30 and all(int(each.variant.given["m"]) > 1000 for each in exercises)
