"""Singular or invertible?: 2×2; 3×3; a Gram matrix."""

import numpy as np

from drillbook.drills.builtin import proofs
from drillbook.drills.dice import Dice, Draws, determinants, gram, has_parallel_rows, kept, largest, outer, times
from drillbook.drills.kind import ABSENT, Ask, Givens, Kind, Mistake, Record
from drillbook.maths.evaluation.exact import Array, Number, det, null_vector


class _Givens(Givens):
    A: Array
    X: Array = ABSENT


class _Answer(Record):
    singular: bool = ABSENT
    det: Number = ABSENT
    null_vector: Array | None = ABSENT


def draw(dice: Dice, level: int) -> Draws:
    """The verdict comes first. An invertible matrix is a singular one with ±1 in a cell, so the two look alike."""
    invertible = dice.coin()
    if level == 1:
        A = dice.nudged(outer(dice.nonzero(3, 2), dice.nonzero(4, 2)), invertible)
        return kept(A.all(axis=(1, 2)) & (abs(A[:, 0]) != abs(A[:, 1])).any(axis=1), A=A)
    free = dice.whole(-2, 3, 3, 2) if level == 2 else dice.whole(-1, 2, 4, 2)
    X = np.concatenate([free, times(free, dice.nonzero(2, 2))[:, :, None]], axis=2)
    X = dice.nudged(dice.shuffled(X, 2), invertible)
    A = X if level == 2 else gram(X)
    fair = ((determinants(A) != 0) == invertible) & ~has_parallel_rows(A) & ~has_parallel_rows(X.transpose(0, 2, 1))
    if level == 2:
        return kept(fair & (largest(A) <= 6), A=A)
    return kept(fair & (largest(A) <= 10) & ~has_parallel_rows(X), A=A, X=X)


def solve(g: _Givens) -> _Answer:
    vector = null_vector(g.A)
    return _Answer(singular=vector is not None, det=det(g.A), null_vector=vector)


def prove(g: _Givens, answer: _Answer) -> bool:
    if answer.det != proofs.determinant(g.A) or (g.level == 3 and not proofs.equal(g.A, g.X.T @ g.X)):
        return False
    if answer.null_vector is None:
        return not answer.singular and answer.det != 0
    return answer.singular and proofs.is_null_vector(g.A, answer.null_vector)


WORDING = r"""
[question]
%% if level < 3
Is $A$ singular?
$$A = <<A>>$$
%% else
Is $A = X^TX$ singular?
$$X = <<X>>$$
%% endif
Give $\det A$ and, if it is singular, a vector $v \neq 0$ with $Av = 0$.
[result]
%% if singular
Singular: $\det A = 0$, and $v = <<null_vector>>$ or any non-zero multiple
%% else
Not singular: $\det A = <<det>>$
%% endif
[working]
%% if level == 3
Each entry is the dot product of two columns of $X$: $$A = X^TX = <<A>>$$
%% endif
%% if level == 1
Multiply along the diagonals and subtract: $\det A = <<cross(A)>> = <<det>>$.
%% else
<<expanding(A)>>
%% endif
%% if singular
The determinant is zero, so some $v \neq 0$ is orthogonal to every row. <<finding_a_null_vector(A)>>
Its entries show how the columns $c_i$<% if level == 3 %> of $A$, and those of $X$,<% endif %> depend on each other: $<<combination(null_vector, ["c_1", "c_2", "c_3"][:A|length])>> = 0$.
%% else
The determinant is not zero, so $A$ is invertible and only the zero vector is sent to zero.
%% endif
[check]
%% if singular
$$Av = <<A>> <<null_vector>> = <<A.dot(null_vector)>>$$
%% elif level == 1
The rows are not proportional: $\frac{<<A[0, 0]>>}{<<A[1, 0]>>} \neq \frac{<<A[0, 1]>>}{<<A[1, 1]>>}$.
%% elif level == 2
Expanding along any other row or column must give $<<det>>$ again.
%% else
The determinant of $X^TX$ is never negative, and is positive just when the columns of $X$ are independent.
%% endif
[mistake]
%% if level == 1
Losing a sign when the second product is negative.
%% else
Only looking for proportional rows. One row can be a combination of the other two.
%% endif
"""

KIND = Kind(
    _Givens,
    _Answer,
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(
        Ask("singular", "Singular?"),
        Ask("det", r"$\det A$", backs_a_verdict=True),
        Ask("null_vector", "If singular, $v$", "scale", as_long_as="A"),
    ),
    mistakes=(
        Mistake(
            "You added the two products; the second is subtracted.",
            lambda g, s: _Answer(det=s.det + 2 * g.A[0, 1] * g.A[1, 0]),
            (1,),
        ),
        Mistake(
            "You added the middle term of the expansion; the signs go +, −, +.",
            lambda g, s: _Answer(det=g.A[0] @ [det(np.delete(g.A[1:], column, axis=1)) for column in range(3)]),
            (2, 3),
        ),
        Mistake(
            "No two rows are proportional, but one is a combination of the other two.",
            lambda g, s: _Answer(singular=False),
            (2, 3),
        ),
    ),
)
