"""Reconstruction error: one point; a data set; the best k."""

from itertools import combinations

import numpy as np

from drillbook.drills.builtin.pictures import fitting
from drillbook.drills.dice import Dice, Draws, dot, kept, largest, times, whole_lengths
from drillbook.drills.kind import ABSENT, Ask, Givens, Kind, Mistake, Record
from drillbook.maths.evaluation.exact import Array, Number, array, unit


class _Givens(Givens):
    x: Array = ABSENT
    X: Array = ABSENT
    w: Array = ABSENT
    eigenvalues: Array = ABSENT
    n: int = ABSENT
    k: int = ABSENT
    budget: int = ABSENT


class _Answer(Record):
    count: int = ABSENT
    error: Number = ABSENT


class _Solution(_Answer):
    held: Number
    whole: int = ABSENT
    scores: Array = ABSENT
    rows: Array = ABSENT
    lost: int = ABSENT
    ordered: Array = ABSENT


def draw(dice: Dice, level: int) -> Draws:
    if level == 3:
        # The budget lies between the errors with k components and with one fewer.
        values, n, k = dice.distinct(1, 9, 4), dice.whole(4, 9), dice.whole(1, 3)
        errors = (n - 1)[:, None] * np.cumsum(np.sort(values), axis=1)
        allowed, too_large = (np.take_along_axis(errors, (last - k)[:, None], axis=1)[:, 0] for last in (3, 4))
        budget = (allowed // 5 + dice.whole(1, 3)) * 5
        return kept(budget < too_large, eigenvalues=values, n=n, k=k, budget=budget)
    w = whole_lengths(dice, [(3, 4)])
    X = dice.whole(-9, 9, 1, 2) if level == 1 else dice.centred(6, 3, 2)
    along, across = times(X, w), times(X, w[:, ::-1] * [1, -1])
    fair = (along % 5 == 0).all(axis=1) & along.any(axis=1) & across.all(axis=1) & (largest(X) <= 9)
    fair &= (level == 1) | (dot(along, along) > dot(across, across))
    drawn = kept(fair, x=X[:, 0], w=w) if level == 1 else kept(fair, X=X, w=w)
    return ({**given, "w": unit(given["w"])} for given in drawn)


def solve(g: _Givens) -> _Solution:
    if g.level == 3:
        ordered = array(sorted(g.eigenvalues, reverse=True))
        count = next(first for first in range(5) if (g.n - 1) * sum(ordered[first:]) <= g.budget)
        held, lost = sum(ordered[:count]), sum(ordered[count:])
        return _Solution(count=count, error=(g.n - 1) * lost, held=(g.n - 1) * held, lost=lost, ordered=ordered)
    X = g.x[None, :] if g.level == 1 else g.X
    scores, whole = X @ g.w, (X * X).sum()
    return _Solution(error=whole - scores @ scores, held=scores @ scores, whole=whole, scores=scores, rows=X)


def prove(g: _Givens, answer: _Answer) -> bool:
    if g.level == 3:
        least, with_one_fewer = (
            (g.n - 1) * min(map(sum, combinations(g.eigenvalues, left))) for left in (4 - g.k, 5 - g.k)
        )
        return bool(answer.count == g.k and answer.error == least <= g.budget < with_one_fewer)
    residuals = [x - np.outer(g.w, g.w) @ x for x in ([g.x] if g.level == 1 else g.X)]
    return bool(g.w @ g.w == 1 and answer.error == sum(residual @ residual for residual in residuals))


WORDING = r"""
[question]
%% if level == 1
The point $x$ is replaced by its projection on the line along the unit vector $w$. Find the squared error.
$$x = <<x>>, \quad w = <<factored(w)>>$$
%% elif level == 2
Each row of $X$ is a centred point, and is replaced by its projection on the line along the unit vector $w$. Find the sum of the squared errors.
$$X = <<X>>, \quad w = <<factored(w)>>$$
%% else
The sample covariance matrix of $n = <<n>>$ points, with the divisor $n - 1$, has the eigenvalues <<listed(eigenvalues)>>.
The points are to be rebuilt from their mean and their first $k$ principal components, with a sum of squared errors of at most $<<budget>>$. Find the smallest such $k$, and that sum.
%% endif
[result]
The squared error is $<<error>>$<<" in all" if level > 1 else "">><% if level == 3 %>, with $k = <<count>>$<% endif %>
[working]
%% if level == 3
In order, the eigenvalues are <<listed(ordered)>>. The dropped ones are the variance that is lost.
A variance is a sum of squares divided by $n - 1$, so the error is $<<n - 1>>$ times what is dropped.
With <<["no component", "one component", "two components"][k - 1]>> it is $<<n - 1>> \cdot (<<total(ordered[k - 1:])>>) = <<(n - 1) * ordered[k - 1:].sum()>>$, which is too much.
With one component more, $<<lost>>$ is dropped, and it is $<<n - 1>> \cdot <<lost>> = <<error>>$, which is within the budget.
%% else
%% if level == 1
The score is $w^Tx = \frac{<<products(5 * w, x)>>}{5} = <<scores[0]>>$, so the projection keeps $<<squared(scores[0])>> = <<held>>$.
%% else
The scores are $Xw = <<scores>>$, so the projections keep $<<squares(scores)>> = <<held>>$.
%% endif
The whole is $<<squares(rows.ravel())>> = <<whole>>$.
By Pythagoras, the squared error is the rest: $<<whole>> - <<held>> = <<error>>$.
%% endif
[check]
%% if level == 3
What is kept and what is lost make the whole: $<<total(ordered[:k])>> + \frac{<<error>>}{<<n - 1>>} = <<ordered.sum()>>$, the sum of the eigenvalues.
%% else
%% set across = w[::-1] * [1, -1]
Measure along the perpendicular instead: $\left\lVert <<"x^T" if level == 1 else "X">> <<across>> \right\rVert^2 = <<error>>$.
%% endif
[mistake]
Reporting what is kept instead of what is lost.
"""

KIND = Kind(
    _Givens,
    _Answer,
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(Ask("count", "$k$", levels=(3,), choices=3), Ask("error", "error")),
    mistakes=(
        Mistake("That is the part that is kept. The error is the rest.", lambda g, s: _Answer(error=s.held)),
        Mistake("You did not square the scores.", lambda g, s: _Answer(error=s.whole - sum(abs(s.scores))), (1, 2)),
        Mistake("That is the variance lost. Multiply it by $n - 1$.", lambda g, s: _Answer(error=s.lost), (3,)),
        Mistake("The covariance divided by $n - 1$, not by $n$.", lambda g, s: _Answer(error=g.n * s.lost), (3,)),
    ),
    picture=lambda g, s: fitting.scree(s.ordered, g.k) if g.level == 3 else fitting.projections(s.rows, (0, 0), g.w),
    largest=200,
)
