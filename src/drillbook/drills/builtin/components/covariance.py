"""The covariance matrix: centred; not centred; three features."""

from itertools import combinations

import numpy as np

from drillbook.drills.builtin import proofs
from drillbook.drills.dice import Dice, Draws, gram, kept, largest
from drillbook.drills.kind import Ask, Givens, Kind, Mistake, Record
from drillbook.maths.evaluation.exact import Array, over


class _Givens(Givens):
    X: Array


class _Answer(Record):
    S: Array


class _Solution(_Answer):
    mean: Array
    Z: Array
    n: int


def draw(dice: Dice, level: int) -> Draws:
    """Deviations that sum to zero, plus a mean."""
    points, features = ((4, 2), (4, 2), (3, 3))[level - 1]
    deviations = dice.centred(3, points, features)
    X = deviations + (dice.whole(1, 5, 1, features) if level > 1 else 0)
    return kept((largest(deviations) <= 3) & gram(deviations).all(axis=(1, 2)), X=X)


def solve(g: _Givens) -> _Solution:
    mean = over(g.X.sum(axis=0), len(g.X))
    Z = g.X - mean
    return _Solution(S=over(Z.T @ Z, len(Z) - 1), mean=mean, Z=Z, n=len(Z))


def prove(g: _Givens, answer: _Answer) -> bool:
    pairwise = sum(np.outer(a - b, a - b) for a, b in combinations(g.X, 2))
    return proofs.equal(answer.S * len(g.X) * (len(g.X) - 1), pairwise)


WORDING = r"""
[question]
Each row of $X$ is one of $n = <<n>>$ <<"centred " if level == 1 else "">>points. Find the sample covariance matrix $S$, dividing by $n - 1$.
$$X = <<X>>$$
[result]
$S = <<factored(S)>>$
[working]
%% set centred = "X" if level == 1 else "Z"
%% if level > 1
The columns have the means <<listed(mean)>>. Subtract them: $$Z = <<Z>>$$
%% endif
Take the dot product of every pair of columns: $$<<centred>>^T<<centred>> = <<Z.T.dot(Z)>>$$
Divide: $$S = \frac{1}{n - 1} <<centred>>^T<<centred>> = <<S>>$$
[check]
$S$ is symmetric, and its trace is the total variance: $\operatorname{tr} S = \frac{<<total((Z * Z).sum(axis=1))>>}{<<n - 1>>} = <<S.trace()>>$, from the squared distance of each point to the mean.
[mistake]
<% if level == 1 %>Pairing the points instead of the features. $S$ has one row for each feature.<% else %>Not centring first.<% endif %>
"""

KIND = Kind(
    _Givens,
    _Answer,
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(Ask("S", "$S$"),),
    mistakes=(
        Mistake("You divided by $n$; this one divides by $n - 1$.", lambda g, s: _Answer(S=over(s.Z.T @ s.Z, s.n))),
        Mistake("You did not divide by $n - 1$.", lambda g, s: _Answer(S=s.Z.T @ s.Z)),
        Mistake("You did not subtract the means.", lambda g, s: _Answer(S=over(g.X.T @ g.X, s.n - 1)), (2, 3)),
        Mistake("You paired the points, not the features.", lambda g, s: _Answer(S=over(s.Z @ s.Z.T, s.n - 1)), (3,)),
    ),
)
