"""The least squares cost: residuals given; from data; at the optimum."""

from collections.abc import Iterable
from itertools import combinations

import numpy as np

from drillbook.drills.builtin import proofs
from drillbook.drills.builtin.pictures import fitting
from drillbook.drills.dice import Dice, kept, largest, normals, times, with_ones
from drillbook.drills.kind import Ask, Case, Kind, Mistake, Values
from drillbook.maths.evaluation import exact
from drillbook.maths.evaluation.exact import over


def draw(dice: Dice, level: int) -> Iterable[Values]:
    """The residuals come first. One is at least 2 in size, so that squaring matters."""
    if level == 1:
        e = dice.whole(-4, 4, 4)
        return kept(largest(e) >= 2, e=e)
    X, theta = with_ones(np.sort(dice.distinct(-2, 4, 3))), dice.nonzero(3, 2)
    e = dice.whole(-3, 3, 3) if level == 2 else normals(X) * dice.nonzero(3, 1)
    y = times(X, theta) + e
    small = (largest(e) >= 2) & (largest(e) <= 6) & (largest(y) <= 9)
    return kept(small, X=X, y=y, theta=theta) if level == 2 else kept(small, X=X, y=y)


def solve(c: Case) -> Values:
    if c.level == 1:
        return {"cost": over(c.e @ c.e, 2 * len(c.e))}
    theta = c.theta if c.level == 2 else exact.solve(c.X.T @ c.X, c.X.T @ c.y)
    e = c.y - c.X @ theta
    return {"cost": over(e @ e, 2 * len(e)), "theta": theta, "e": e}


def prove(c: Case) -> bool:
    if c.level == 1:
        return bool(2 * len(c.e) * c.cost == sum(c.e) ** 2 - 2 * sum(a * b for a, b in combinations(c.e, 2)))
    squares, G = 2 * len(c.y) * c.cost, c.X.T @ c.X
    if c.level == 2:
        return bool(squares == c.theta @ G @ c.theta - 2 * c.theta @ (c.X.T @ c.y) + c.y @ c.y)
    # The squared distance from y to the columns is a ratio of squared volumes.
    both = np.column_stack([c.X, c.y])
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
    "cost",
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(Ask("cost", "$J$"),),
    mistakes=(
        Mistake("You divided by $m$; this cost divides by $2m$.", lambda c: {"cost": 2 * c.cost}),
        Mistake("That is the sum of squares. Divide it by $2m$.", lambda c: {"cost": c.e @ c.e}),
        Mistake("You did not square the residuals.", lambda c: {"cost": over(sum(abs(c.e)), 2 * len(c.e))}),
        Mistake("You added before squaring.", lambda c: {"cost": over(sum(c.e) ** 2, 2 * len(c.e))}),
    ),
    picture=lambda c: fitting.fitted_line(c.X[:, 1], c.y, *c.theta) if c.level > 1 else "",
)
