"""The benchmark's equations time the checker only if it really judges them."""

from benchmarks.derivations import EQUATIONS_A_NOTE, write_derivations
from drillbook.checks.inspection import inspect
from drillbook.maths.syntax.macros import Macros
from drillbook.model.problems import Tally
from drillbook.notes.vault.note import parse_note
from drillbook.notes.vault.settings import Settings


def test_every_equation_is_confirmed(tmp_path):
    write_derivations(tmp_path, 3)
    notes = [parse_note(path.name, path.read_text(encoding="utf-8")) for path in tmp_path.iterdir()]
    assert [inspect(note, Macros(""), Settings()).equations for note in notes] == [Tally(EQUATIONS_A_NOTE, 0, 0)] * 3
