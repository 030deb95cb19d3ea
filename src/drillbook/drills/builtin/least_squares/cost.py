"""The least squares cost: residuals given; from data; at the optimum."""

from itertools import combinations

import numpy as np

from drillbook.drills.builtin import proofs
from drillbook.drills.builtin.pictures import fitting
from drillbook.drills.dice import Dice, Draws, kept, largest, normals, times, with_ones
from drillbook.drills.kind import ABSENT, Ask, Givens, Kind, Mistake, Record
from drillbook.maths.evaluation import exact
from drillbook.maths.evaluation.exact import Array, Number, over


class _Givens(Givens):
    e: Array = ABSENT
    X: Array = ABSENT
    y: Array = ABSENT
    theta: Array = ABSENT


class _Answer(Record):
    cost: Number


class _Solution(_Answer):
    e: Array
    theta: Array = ABSENT


def draw(dice: Dice, level: int) -> Draws:
    """The residuals come first. One is at least 2 in size, so that squaring matters."""
    if level == 1:
        e = dice.whole(-4, 4, 4)
        return kept(largest(e) >= 2, e=e)
    X, theta = with_ones(np.sort(dice.distinct(-2, 4, 3))), dice.nonzero(3, 2)
    e = dice.whole(-3, 3, 3) if level == 2 else normals(X) * dice.nonzero(3, 1)
    y = times(X, theta) + e
    small = (largest(e) >= 2) & (largest(e) <= 6) & (largest(y) <= 9)
    return kept(small, X=X, y=y, theta=theta) if level == 2 else kept(small, X=X, y=y)


def solve(g: _Givens) -> _Solution:
    if g.level == 1:
        return _Solution(cost=over(g.e @ g.e, 2 * len(g.e)), e=g.e)
    theta = g.theta if g.level == 2 else exact.solve(g.X.T @ g.X, g.X.T @ g.y)
    e = g.y - g.X @ theta
    return _Solution(cost=over(e @ e, 2 * len(e)), theta=theta, e=e)


def prove(g: _Givens, answer: _Answer) -> bool:
    if g.level == 1:
        return bool(2 * len(g.e) * answer.cost == sum(g.e) ** 2 - 2 * sum(a * b for a, b in combinations(g.e, 2)))
    squares, G = 2 * len(g.y) * answer.cost, g.X.T @ g.X
    if g.level == 2:
        return bool(squares == g.theta @ G @ g.theta - 2 * g.theta @ (g.X.T @ g.y) + g.y @ g.y)
    # The squared distance from y to the columns is a ratio of squared volumes.
    both = np.column_stack([g.X, g.y])
    return bool(squares * proofs.determinant(G) == proofs.determinant(both.T @ both))


WORDING = r"""
[question]
%% if level == 1
A model leaves the residuals <<listed(e)>> on $m = <<e|length>>$ examples.
Compute the cost $J = \frac{1}{2m} \sum_i e_i^2$.
%% else
<% if level == 2 %>Compute the cost<% else %>Find the smallest value, over all $\theta$, of the cost<% endif %> $J = \frac{1}{2m} \lVert y - X\theta \rVert^2$ for $m = <<y|length>>$ examples.
$$X = <<X>>, \quad y = <<y>><% if level == 2 %>, \quad \theta = <<theta>><% endif %>$$
%% endif
[result]
$J = <<cost>>$
[working]
%% if level == 3
The best $\theta$ solves the normal equation $X^TX\theta = X^Ty$: $$X^TX = <<X.T.dot(X)>>, \quad X^Ty = <<X.T.dot(y)>>$$
<<solving(X.T.dot(X), X.T.dot(y), "\\theta")>>
%% endif
%% if level > 1
Subtract the predictions from the targets: $$e = y - X\theta = <<y>> - <<X.dot(theta)>> = <<e>>$$
%% endif
Square each residual and add: $<<squares(e)>> = <<e.dot(e)>>$.
Divide by $2m = <<2 * e|length>>$: $J = <<quotient(e.dot(e), 2 * e|length)>>$.
[check]
%% if level == 3
At the optimum the residuals add up to zero: $<<total(e)>> = 0$.
%% else
$2J = <<2 * cost>>$ is the mean squared residual, so it lies between the smallest square, $<<(e * e).min()>>$, and the largest, $<<(e * e).max()>>$.
%% endif
[mistake]
Dividing by $m$ where the cost has $2m$.
"""

KIND = Kind(
    _Givens,
    _Answer,
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(Ask("cost", "$J$"),),
    mistakes=(
        Mistake("You divided by $m$; this cost divides by $2m$.", lambda g, s: _Answer(cost=2 * s.cost)),
        Mistake("That is the sum of squares. Divide it by $2m$.", lambda g, s: _Answer(cost=s.e @ s.e)),
        Mistake("You did not square the residuals.", lambda g, s: _Answer(cost=over(sum(abs(s.e)), 2 * len(s.e)))),
        Mistake("You added before squaring.", lambda g, s: _Answer(cost=over(sum(s.e) ** 2, 2 * len(s.e)))),
    ),
    picture=lambda g, s: fitting.fitted_line(g.X[:, 1], g.y, *s.theta) if g.level > 1 else "",
)
