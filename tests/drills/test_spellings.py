"""Each line of `spellings/` is a formula as someone may write it, with the kind that it states or does not state."""

from pathlib import Path

import pytest

from drillbook.drills.builtin.catalogue import catalogue
from drillbook.drills.builtin.topics import kinds_stated_in

FILES = sorted((Path(__file__).parent / "spellings").glob("*.txt"))
LINES = [line for path in FILES for line in path.read_text(encoding="utf-8").splitlines() if line]


@pytest.mark.parametrize("line", LINES)
def test_a_formula_is_recognised_in_any_spelling(line):
    claim, formula = line.split(": ", 1)
    kind = claim.removeprefix("not ")
    assert kind in catalogue() and (kind in kinds_stated_in([formula])) == (claim == kind)
