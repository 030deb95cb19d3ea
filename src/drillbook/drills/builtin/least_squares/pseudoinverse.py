"""The pseudoinverse: a column; rank one; the shortest solution."""

import numpy as np

from drillbook.drills.builtin import proofs
from drillbook.drills.dice import Dice, Draws, determinants, gram, kept, largest, outer, times
from drillbook.drills.kind import ABSENT, Ask, Givens, Kind, Mistake, Record
from drillbook.maths.evaluation import exact
from drillbook.maths.evaluation.exact import Array, over


class _Givens(Givens):
    A: Array
    y: Array = ABSENT


class _Answer(Record):
    pseudoinverse: Array = ABSENT
    theta: Array = ABSENT


class _Solution(_Answer):
    size: int = ABSENT


def draw(dice: Dice, level: int) -> Draws:
    if level < 3:
        A = dice.nonzero(4, 3, 1) if level == 1 else outer(dice.nonzero(3, 2), dice.nonzero(3, 2))
        return kept((A * A).sum(axis=(1, 2)) <= 65, A=A)
    columns = dice.whole(-1, 2, 3, 2)
    theta, A = times(columns, dice.nonzero(2, 2)), columns.transpose(0, 2, 1)
    y = times(A, theta)
    return kept((determinants(gram(columns)) != 0) & (largest(y) <= 9) & (abs(theta).min(axis=1) > 0), A=A, y=y)


def solve(g: _Givens) -> _Solution:
    if g.level == 3:
        weights = exact.solve(g.A @ g.A.T, g.y)
        return _Solution(theta=g.A.T @ weights)
    size = (g.A * g.A).sum()
    return _Solution(pseudoinverse=over(g.A.T, size), size=size)


def prove(g: _Givens, answer: _Answer) -> bool:
    if g.level == 3:  # the shortest solution is the one in the row space
        return proofs.equal(g.A @ answer.theta, g.y) and proofs.largest_minor(np.vstack([g.A, answer.theta])) == 2
    A, P = g.A, answer.pseudoinverse
    penrose = ((A @ P @ A, A), (P @ A @ P, P), (A @ P, (A @ P).T), (P @ A, (P @ A).T))
    return all(proofs.equal(*sides) for sides in penrose)


WORDING = r"""
[question]
%% if level == 3
Many vectors solve $A\theta = y$. Find the shortest, which is $A^+y$.
$$A = <<A>>, \quad y = <<y>>$$
%% else
Find the Moore–Penrose pseudoinverse $A^+$ of this <<"column" if level == 1 else "matrix of rank one">>.
$$A = <<A>>$$
%% endif
[result]
<% if level == 3 %>$\theta = <<theta>>$<% else %>$A^+ = <<factored(pseudoinverse)>>$<% endif %>
[working]
%% if level == 3
The rows are independent, so $A^+$ is $A^T(AA^T)^{-1}$. First solve $AA^Tc = y$, where $$AA^T = <<A.dot(A.T)>>$$
<<solving(A.dot(A.T), y, "c")>>
Combine the rows with these weights: $$\theta = A^Tc = <<theta>>$$
%% else
For rank one, $A^+$ is the transpose divided by the sum of all squared entries: $<<squares(A.ravel())>> = <<size>>$.
$$A^+ = \frac{1}{<<size>>} A^T = <<pseudoinverse>>$$
%% endif
[check]
%% if level == 1
$A^+A = 1$
%% elif level == 2
$AA^+A = A$, and $\operatorname{tr}(A^+A) = 1$, which is the rank.
%% else
$A\theta = <<y>>$, and $\theta$ is a combination of the rows, so none of its length is wasted in the null space.
%% endif
[mistake]
<% if level == 3 %>Setting one entry to zero and solving for the others.<% else %>Taking the reciprocal of each entry.<% endif %>
"""

KIND = Kind(
    _Givens,
    _Answer,
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(Ask("pseudoinverse", "$A^+$", levels=(1, 2)), Ask("theta", r"$\theta$", levels=(3,))),
    mistakes=(
        Mistake(
            "You took the reciprocal of each entry.", lambda g, s: _Answer(pseudoinverse=over(g.A.T**0, g.A.T)), (1, 2)
        ),
        Mistake("You did not divide by the sum of the squares.", lambda g, s: _Answer(pseudoinverse=g.A.T), (1, 2)),
        Mistake("You did not transpose.", lambda g, s: _Answer(pseudoinverse=s.pseudoinverse.T), (2,)),
        Mistake(
            "That solves the equations, but is not the shortest solution.",
            lambda g, s: _Answer(theta=np.append(exact.solve(g.A[:, :2], g.y), 0)),
            (3,),
        ),
        Mistake("That is $A^Ty$; you left out the inverse of $AA^T$.", lambda g, s: _Answer(theta=g.A.T @ g.y), (3,)),
    ),
)
