from fractions import Fraction

import pytest

from drillbook.drills.builtin.catalogue import catalogue
from drillbook.drills.engine import load_kind, variants
from tests.drills.oracle import agrees

pytestmark = pytest.mark.parametrize(
    ("kind", "level"), [(kind, level) for kind, about in catalogue().items() for level in about.level_numbers]
)

SEED = 1
DRAWS = {"normal-equation": 400, "singularity": 400, "top-eigenvector": 400}
# A change to one entry of these can be right too: (2, 0) is as good an eigenvector as (1, 0).
ANY_LENGTH = {"null_vector", "vector", "direction"}


def changes(value):
    """The value with one number changed or its verdict flipped, in each possible place."""
    if isinstance(value, list):
        return [[*value[:i], new, *value[i + 1 :]] for i, old in enumerate(value) for new in changes(old)]
    return [not value if isinstance(value, bool) else str(Fraction(value) + 1)]


def test_the_oracle_agrees(kind, level):
    count = DRAWS.get(kind, 200)
    drawn = variants(load_kind(kind), level, SEED, count)
    assert len(drawn) == count
    for variant in drawn:
        assert agrees(kind, level, variant.given, variant.answer), (variant.given, variant.answer)


def test_the_oracle_rejects_a_changed_answer(kind, level):
    for variant in variants(load_kind(kind), level, SEED, 5):
        given, answer = variant.given, variant.answer
        assert not agrees(kind, level, given, answer | {"unchecked": "0"})
        for name, value in answer.items():
            accepted = [new for new in changes(value) if agrees(kind, level, given, answer | {name: new})]
            assert len(accepted) <= (1 if name in ANY_LENGTH else 0), (given, name, accepted)
