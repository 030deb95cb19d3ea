"""A proof that cannot fail proves nothing, so each is shown wrong answers."""

from dataclasses import replace
from fractions import Fraction

import pytest
from msgspec import structs

from drillbook.drills.builtin.pools import KindLevel, load_kind
from drillbook.maths.evaluation.exact import array, is_matrix
from drillbook.model.problems import DrillbookError
from tests.drills.levels import EVERY_LEVEL

NUDGE = Fraction(1, 100)


def near_misses(part):
    """Other values of the same shape, in which all entries or only one are changed."""
    right = part.value
    if right is None:
        yield array([1] * part.blank_size)
    elif isinstance(right, bool):
        yield not right
    elif not is_matrix(right):
        yield from (right + 1, right - 1, right + NUDGE, -right, 2 * right, 0 * right)
    else:
        yield from (-right, 2 * right, 0 * right, right[::-1])
        for index in range(right.size):
            changed = right.copy()
            changed.flat[index] += 1
            yield changed
    if part.blank_size:
        yield None


@EVERY_LEVEL
def test_the_proof_refuses_each_spoilt_part(name, level):
    drill = KindLevel(name, load_kind(name), level)
    for instance in drill.instances(seed=2, count=6):
        assert drill.prove(instance.givens, instance.solution)
        for part in instance.parts:
            wrong = [value for value in near_misses(part) if part.as_marked(value) != part.as_marked(part.value)]
            assert wrong
            for value in wrong:
                spoilt = structs.replace(instance.solution, **{part.name: value})
                assert not drill.prove(instance.givens, spoilt), (instance.givens, part.name, value)


@EVERY_LEVEL
def test_a_broken_solver_stops_the_build(name, level):
    kind = load_kind(name)
    for ask in KindLevel(name, kind, level).asks:

        def broken(givens, part=ask.name):
            solution = kind.solve(givens)
            if (right := getattr(solution, part)) is None:
                return solution
            return structs.replace(solution, **{part: (not right) if isinstance(right, bool) else right + 1})

        with pytest.raises(DrillbookError, match="failed its proof"):
            KindLevel(name, replace(kind, solve=broken), level).instances(seed=0, count=1)


def test_a_proof_is_shown_only_the_givens_and_what_is_asked():
    kind, shown = load_kind("no-intercept"), []
    spy = replace(kind, prove=lambda *records: shown.append(records) or True)
    KindLevel("no-intercept", spy, 2).instances(seed=0, count=1)
    givens, answer = shown[0]
    assert (type(givens), type(answer)) == (kind.givens, kind.answer)
    with pytest.raises(TypeError):
        bool(answer.error)  # which is solved for at every level, but asked only at the third
