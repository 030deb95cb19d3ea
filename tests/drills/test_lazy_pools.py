"""Finding a suggested drill draws no pool, and no drill that was offered fails when its pool is asked for."""

import subprocess
import sys

import pytest

from drillbook.drills.from_notes import drill as drill_from_note
from drillbook.drills.from_notes.pools import TRIAL_SIZE
from drillbook.model.card import Tier
from tests.drills.found import drills_in, note, search
from tests.support.needs import ROOT

ENERGY = r"E = \frac{1}{2} m v^2"
WORKING = r"$$E = \frac{1}{2} \cdot 4 \cdot 3^2 = 18$$"
FEW_GIVENS = note("Pairs", "u = a b^2", r"Elsewhere $a \in \{2, 3\}$ and $b \in \{4, 5, 7\}$.")


@pytest.fixture
def sizes(monkeypatch):
    """Of the pools that are drawn."""
    drawn, fill_pool = [], drill_from_note.fill_pool

    def counted(drill, dice, size):
        drawn.append(size)
        return fill_pool(drill, dice, size)

    monkeypatch.setattr(drill_from_note, "fill_pool", counted)
    return drawn


def test_a_suggestion_draws_its_pool_only_when_asked_and_only_once(sizes):
    [drill] = drills_in(note("Kinetic energy", ENERGY))
    assert drill.tier is Tier.SUGGESTED and sizes == [TRIAL_SIZE]
    assert drill.pool()[0] == drill.sample and len(drill.pool()) == 20 and sizes == [TRIAL_SIZE, 20]


def test_a_sure_drill_draws_one_pool(sizes):
    [drill] = drills_in(note("Kinetic energy", ENERGY, WORKING))
    assert drill.tier is Tier.SURE and len(drill.pool()) == 20 and sizes == [20]


def test_a_suggestion_gets_the_pool_that_it_has_when_it_is_held():
    text = note("Kinetic energy", ENERGY)
    [suggested], [held] = drills_in(text), search(text, is_held=True)[0]
    assert suggested.pool() == held.pool()


@pytest.mark.parametrize("is_held", [False, True])
def test_a_drill_with_few_sets_of_givens_gets_them_all(is_held):
    [drill], _ = search(FEW_GIVENS, is_held=is_held)
    assert sorted(each.given["a"] + each.given["b"] for each in drill.pool()) == ["24", "25", "27", "34", "35", "37"]


def test_a_note_whose_formulas_are_all_refused_loads_no_numpy():
    script = (
        "import sys; from tests.drills.found import note, search;"
        "print(search(note('Total', 'T = a + b') + note('Cosets', 'Q = W/U'))[1], 'numpy' in sys.modules)"
    )
    printed = subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=True
    ).stdout
    assert "one addition" in printed and "sets or groups" in printed and printed.endswith("False\n")
