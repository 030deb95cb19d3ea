"""The benchmark's equations time the checker only if it really judges them."""

from benchmarks.derivations import EQUATIONS_A_NOTE, write_derivations
from drillbook.model.problems import Tally
from tests.checks.findings import inspected


def test_every_equation_is_confirmed(tmp_path):
    write_derivations(tmp_path, 3)
    notes = [path.read_text(encoding="utf-8") for path in tmp_path.iterdir()]
    assert [inspected(note).equations for note in notes] == [Tally(EQUATIONS_A_NOTE, 0, 0)] * 3
