"""Explained variance: the share; the fewest components; from standard deviations."""

from fractions import Fraction
from itertools import accumulate, combinations

import numpy as np

from drillbook.drills.builtin.pictures import fitting
from drillbook.drills.dice import Dice, Draws, kept
from drillbook.drills.kind import ABSENT, Ask, Givens, Kind, Mistake, Record
from drillbook.maths.evaluation.exact import Array, Number, array, over, root


class _Givens(Givens):
    eigenvalues: Array
    k: int = ABSENT
    percent: int = ABSENT


class _Answer(Record):
    count: int = ABSENT
    share: Number = ABSENT


class _Solution(_Answer):
    ordered: Array
    whole: int
    running: list[int]
    spreads: list[Number]


def draw(dice: Dice, level: int) -> Draws:
    """Five different eigenvalues, in no order, with a round total or whole roots."""
    if level == 3:
        squares = dice.distinct(1, 8, 5) ** 2
        above = 5 * squares > squares.sum(axis=1, keepdims=True)
        return kept(
            (5 * squares != squares.sum(axis=1, keepdims=True)).all(axis=1) & (above.sum(axis=1) > 1),
            eigenvalues=squares,
        )
    total = dice.pick((20, 25, 40, 50), 1)
    cuts = np.sort(dice.whole(1, 49, 4) * total // 50)
    values = np.diff(cuts, axis=1, prepend=0, append=total)
    ordered = np.sort(values)
    fair = np.diff(ordered, axis=1, prepend=0).min(axis=1) > 0
    if level == 1:
        return kept(fair, eigenvalues=values, k=dice.whole(1, 3))
    percent = dice.pick((70, 75, 80, 85, 90))
    reached = 100 * np.cumsum(ordered[:, ::-1], axis=1) >= percent[:, None] * total
    return kept(fair & ~reached[:, 0] & reached[:, 3], eigenvalues=values, percent=percent)


def _keep(g: _Givens, values: Array) -> _Answer:
    total = sum(values)
    if g.level == 1:
        count = g.k
    elif g.level == 2:
        count = next(k for k, held in enumerate(accumulate(values), 1) if 100 * held >= g.percent * total)
    else:
        count = sum(len(values) * value > total for value in values)
    return _Answer(count=count, share=over(sum(values[:count]), total))


def solve(g: _Givens) -> _Solution:
    ordered = array(sorted(g.eigenvalues, reverse=True))
    first = _keep(g, ordered)
    return _Solution(
        count=first.count,
        share=first.share,
        ordered=ordered,
        whole=sum(ordered),
        running=list(accumulate(ordered)),
        spreads=list(map(root, g.eigenvalues)) if g.level == 3 else [],
    )


def prove(g: _Givens, answer: _Answer) -> bool:
    def best(count: int) -> Fraction:
        return Fraction(max(map(sum, combinations(g.eigenvalues, count))), sum(g.eigenvalues))

    if g.level == 1:
        return bool(answer.share == best(g.k))
    if answer.count not in range(1, len(g.eigenvalues)):
        return False
    if g.level == 2:
        return bool(answer.share == best(answer.count) >= Fraction(g.percent, 100) > best(answer.count - 1))
    average = Fraction(1, len(g.eigenvalues))
    return bool(
        answer.share == best(answer.count)
        and answer.share - best(answer.count - 1) > average > best(answer.count + 1) - answer.share
    )


WORDING = r"""
[question]
%% if level == 3
The scores on the five principal components have the standard deviations <<listed(spreads)>>.
%% else
A covariance matrix has the eigenvalues <<listed(eigenvalues)>>.
%% endif
%% if level == 1
What share of the variance <<["does the first principal component", "do the first two principal components", "do the first three principal components"][k - 1]>> explain?
%% elif level == 2
What is the smallest number of principal components that explains at least <<percent>>% of the variance, and what share do they explain?
%% else
Kaiser's rule keeps the components whose eigenvalue is above the average. How many does it keep, and what share of the variance do they explain?
%% endif
[result]
<% if level > 1 %>$<<count>>$ component<<"s" if count > 1 else "">>, with a share of <% endif %>$<<share>><% if level < 3 %> = <<percentage(share)>><% endif %>$
[working]
%% if level == 3
Each eigenvalue is the variance of a component, so square them: <<listed(eigenvalues)>>.
%% endif
Put them in order and add them up: $<<total(ordered)>> = <<whole>>$.
%% if level == 2
The target is $<<percent>>\% \cdot <<whole>> = <<decimal(over(percent * whole, 100))>>$. The running totals are <<listed(running[:count])>>, and the last of these is the first to reach it.
%% elif level == 3
The average is $<<quotient(whole, 5)>>$. Above it: <<listed(ordered[:count])>>.
%% endif
The share is $<% if count > 1 %>\frac{<<total(ordered[:count])>>}{<<whole>>} = <% endif %><<quotient(running[count - 1], whole)>>$.
[check]
The components left out hold the rest: $<<share>> + \frac{<<total(ordered[count:])>>}{<<whole>>} = 1$.
[mistake]
%% if level == 3
Taking shares of the standard deviations. Only variances add up.
%% else
Squaring the eigenvalues. Singular values are squared; eigenvalues of the covariance matrix are variances already.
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
        Ask("count", "components", levels=(2,), choices=3),
        Ask("count", "components", levels=(3,), choices=2),
        Ask("share", "share"),
    ),
    mistakes=(
        Mistake(
            "You squared the eigenvalues. They are variances already.", lambda g, s: _keep(g, s.ordered**2), (1, 2)
        ),
        Mistake(
            "Square the standard deviations first. Variances add up, and they do not.",
            lambda g, s: _Answer(share=over(sum(sorted(s.spreads)[-s.count :]), sum(s.spreads))),
            (3,),
        ),
        Mistake("Put the eigenvalues in order first.", lambda g, s: _keep(g, g.eigenvalues), (1, 2)),
        Mistake("That is the share that is left out.", lambda g, s: _Answer(share=1 - s.share)),
    ),
    picture=lambda g, s: fitting.scree(s.ordered, s.count),
    largest=200,
)
