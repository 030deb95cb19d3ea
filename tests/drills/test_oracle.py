from fractions import Fraction

from drillbook.drills.builtin.pools import kind_variants
from tests.drills.levels import EVERY_LEVEL
from tests.drills.oracle import oracle

SEED = 1
DRAWS = {"normal-equation": 400, "singularity": 400, "top-eigenvector": 400}
CHANGED = 5  # of the draws, whose answers are also changed
# A change to one entry of these can be right too: (2, 0) is as good an eigenvector as (1, 0).
ANY_LENGTH = {"null_vector", "vector", "direction"}


def changes(value):
    """The value with one number changed or its verdict flipped, in each possible place."""
    if isinstance(value, list):
        return [[*value[:i], new, *value[i + 1 :]] for i, old in enumerate(value) for new in changes(old)]
    return [not value if isinstance(value, bool) else str(Fraction(value) + 1)]


@EVERY_LEVEL
def test_the_oracle_agrees_and_rejects_a_changed_answer(name, level):
    count = DRAWS.get(name, 200)
    drawn = kind_variants(name, level, SEED, count)
    assert len(drawn) == count
    for number, variant in enumerate(drawn):
        answer, is_right = variant.answer, oracle(name, level, variant.given)
        assert is_right(answer), (variant.given, answer)
        if number < CHANGED:
            assert not is_right(answer | {"unchecked": "0"})
            for part, value in answer.items():
                accepted = [new for new in changes(value) if is_right(answer | {part: new})]
                assert len(accepted) <= (1 if part in ANY_LENGTH else 0), (variant.given, part, accepted)
