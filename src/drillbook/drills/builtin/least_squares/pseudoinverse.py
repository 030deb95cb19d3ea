"""The pseudoinverse: a column; rank one; the shortest solution."""

from collections.abc import Iterable

import numpy as np

from drillbook.drills.builtin import proofs
from drillbook.drills.dice import Dice, determinants, gram, kept, largest, outer, times
from drillbook.drills.kind import Ask, Case, Kind, Mistake, Values
from drillbook.maths.evaluation import exact
from drillbook.maths.evaluation.exact import over


def draw(dice: Dice, level: int) -> Iterable[Values]:
    if level < 3:
        A = dice.nonzero(4, 3, 1) if level == 1 else outer(dice.nonzero(3, 2), dice.nonzero(3, 2))
        return kept((A * A).sum(axis=(1, 2)) <= 65, A=A)
    columns = dice.whole(-1, 2, 3, 2)
    theta, A = times(columns, dice.nonzero(2, 2)), columns.transpose(0, 2, 1)
    y = times(A, theta)
    return kept((determinants(gram(columns)) != 0) & (largest(y) <= 9) & (abs(theta).min(axis=1) > 0), A=A, y=y)


def solve(c: Case) -> Values:
    if c.level == 3:
        weights = exact.solve(c.A @ c.A.T, c.y)
        return {"theta": c.A.T @ weights, "weights": weights}
    size = (c.A * c.A).sum()
    return {"pseudoinverse": over(c.A.T, size), "size": size}


def prove(c: Case) -> bool:
    if c.level == 3:  # the shortest solution is the one in the row space
        return proofs.equal(c.A @ c.theta, c.y) and proofs.largest_minor(np.vstack([c.A, c.theta])) == 2
    A, P = c.A, c.pseudoinverse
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
    "pseudoinverse",
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(Ask("pseudoinverse", "$A^+$", levels=(1, 2)), Ask("theta", r"$\theta$", levels=(3,))),
    mistakes=(
        Mistake("You took the reciprocal of each entry.", lambda c: {"pseudoinverse": over(c.A.T**0, c.A.T)}, (1, 2)),
        Mistake("You did not divide by the sum of the squares.", lambda c: {"pseudoinverse": c.A.T}, (1, 2)),
        Mistake("You did not transpose.", lambda c: {"pseudoinverse": c.pseudoinverse.T}, (2,)),
        Mistake(
            "That solves the equations, but is not the shortest solution.",
            lambda c: {"theta": np.append(exact.solve(c.A[:, :2], c.y), 0)},
            (3,),
        ),
        Mistake("That is $A^Ty$; you left out the inverse of $AA^T$.", lambda c: {"theta": c.A.T @ c.y}, (3,)),
    ),
)
