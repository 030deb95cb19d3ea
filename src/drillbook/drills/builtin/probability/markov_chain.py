"""A Markov chain: two steps; stationary, two states; three balance equations."""

from itertools import product

import numpy as np

from drillbook.drills import values
from drillbook.drills.builtin import proofs
from drillbook.drills.builtin.pictures import probability
from drillbook.drills.builtin.probability._shared import divided, split
from drillbook.drills.dice import Dice, Draws, kept
from drillbook.drills.kind import ABSENT, Ask, Givens, Kind, Mistake, Record
from drillbook.maths.evaluation.exact import Array, array, over


class _Givens(Givens):
    P: Array
    start: int = ABSENT


class _Answer(Record):
    distribution: Array = ABSENT
    stationary: Array = ABSENT


class _Solution(_Answer):
    even: Array = ABSENT
    averaged: Array = ABSENT
    first: int = ABSENT
    second: int = ABSENT
    last: int = ABSENT
    leaving: Array = ABSENT
    weights: Array = ABSENT


def draw(dice: Dice, level: int) -> Draws:
    """With three states, some move between two of them is impossible."""
    if level == 2:
        P = np.stack([split(dice, 20, 2), split(dice, 20, 2)], axis=1)
        return divided(kept(P[:, 0, 0] != P[:, 1, 0], P=P), P=20)
    P = np.stack([split(dice, 10, 3), split(dice, 10, 3), np.insert(split(dice, 10, 2), 0, 0, axis=1)], axis=1)
    # The weight of the last state comes out whole, once the first two have their smallest whole ratio.
    common = np.gcd(P[:, 1, 0], 10 - P[:, 0, 0])
    first, second = P[:, 1, 0] // common, (10 - P[:, 0, 0]) // common
    third, left = np.divmod(first * P[:, 0, 2] + second * P[:, 1, 2], P[:, 2, 1])
    order = dice.distinct(0, 2, 3)
    P = P[np.arange(dice.size)[:, None, None], order[:, :, None], order[:, None, :]]
    if level == 1:
        start = dice.whole(0, 2)
        return divided(kept(P[np.arange(dice.size), start].min(axis=1) > 0, P=P, start=start), P=10)
    return divided(kept((left == 0) & (first + second + third <= 20), P=P), P=10)


def solve(g: _Givens) -> _Solution:
    if g.level == 1:
        return _Solution(distribution=g.P[g.start] @ g.P)
    # State `first` is entered only from `second`, so their ratio comes at once.
    last, first = np.argwhere(g.P == 0).tolist()[0] if g.level == 3 else (2, 0)
    second, leaving = 3 - first - last, 1 - g.P.diagonal()
    weights = array([0] * len(g.P))
    weights[first], weights[second] = over(g.P[second, first], leaving[first]).as_integer_ratio()
    if g.level == 3:
        weights[last] = over(weights @ g.P[:, last], leaving[last])
    stationary, even, averaged = (over(each, sum(each)) for each in (weights, array([1] * len(g.P)), g.P.sum(axis=0)))
    return _Solution(
        stationary=stationary,
        even=even,
        averaged=averaged,
        first=first,
        second=second,
        last=last,
        leaving=leaving,
        weights=weights,
    )


def prove(g: _Givens, answer: _Answer) -> bool:
    if g.level == 1:
        # A hundred equally likely pairs of draws, each from ten tickets.
        tickets = [[state for state, chance in enumerate(row) for _ in range(int(10 * chance))] for row in g.P]
        ends = [tickets[middle][ticket] for middle, ticket in product(tickets[g.start], range(10))]
        return [ends.count(state) for state in range(3)] == list(100 * answer.distribution)
    # Each state leads to every other within two steps, so only one distribution stays as it is.
    is_connected = ((g.P != 0) @ (g.P != 0)).all()
    return bool(
        is_connected and sum(answer.stationary) == 1 and proofs.equal(answer.stationary @ g.P, answer.stationary)
    )


WORDING = r"""
%% set S = "ABC"
[question]
A Markov chain has the states <<"A and B" if level == 2 else "A, B and C">>, in that order. Each row of $P$ gives the probabilities of moving from one state, and adds up to $1$.
$$P = <<decimals(P)>>$$
%% if level == 1
The chain starts in <<S[start]>>. Find the probability of each state after two steps.
[result]
$<<decimal(distribution[0])>>$ for A, $<<decimal(distribution[1])>>$ for B and $<<decimal(distribution[2])>>$ for C
[working]
After one step the distribution is the row of <<S[start]>>: $<<decimal(P[start, 0])>>$, $<<decimal(P[start, 1])>>$ and $<<decimal(P[start, 2])>>$.
%% for end in range(3)
<% if loop.first %>Multiply it by each column of $P$, which adds up the paths through A, B and C. <% endif %>To <<S[end]>>: $$<<decimal_products(P[start], P.T[end])>> = <<decimal(distribution[end])>>$$
%% endfor
[check]
The chain must be somewhere: $<<decimal_sum(distribution)>> = 1$.
[mistake]
Squaring the entries one by one. Two steps take the matrix product $P^2$.
%% else
Find its stationary distribution.
[hint]
Give fractions, or decimals to three significant figures.
[result]
<% for share in stationary %>$<<share>>$<<also(share)>> for <<S[loop.index0]>><<"" if loop.last else " and " if loop.revindex == 2 else ", ">><% endfor %>

[working]
%% set F, G, L = S[first], S[second], S[last]
A stationary $\pi$ has $\pi P = \pi$: as much flows out of each state as into it. The chain leaves <<F>> with probability $<<decimal(leaving[first])>>$, and enters it only from <<G>>: $$<<decimal(leaving[first])>> \pi_<<F>> = <<decimal(P[second, first])>> \pi_<<G>>$$
So give <<F>> the weight $<<weights[first]>>$ and <<G>> the weight $<<weights[second]>>$.
%% if level == 3
%% set inflow = weights[last] * leaving[last]
Into <<L>> flows $<<decimal_products(weights[[first, second]], P.T[last][[first, second]])>> = <<decimal(inflow)>>$. The chain leaves <<L>> with probability $<<decimal(leaving[last])>>$, so its weight is $\frac{<<decimal(inflow)>>}{<<decimal(leaving[last])>>} = <<weights[last]>>$.
%% endif
Divide the weights by their sum, $<<total(weights)>> = <<weights.sum()>>$.
[check]
One step leaves the weight of <<G>> as it is: $$<<decimal_products(weights, P.T[second])>> = <<weights[second]>>$$
[mistake]
Solving $P\pi = \pi$. The rows add up to one, so that always gives equal shares.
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
        Ask("distribution", "distribution", levels=(1,)),
        Ask("stationary", "distribution", levels=(2, 3), within=values.tolerance),
    ),
    mistakes=(
        Mistake("That is after one step.", lambda g, s: _Answer(distribution=g.P[g.start]), (1,)),
        Mistake(
            "You squared the entries. Take the matrix product.",
            lambda g, s: _Answer(distribution=g.P[g.start] ** 2),
            (1,),
        ),
        Mistake(
            "You read $P$ by columns. Here each row starts from a state.",
            lambda g, s: _Answer(distribution=g.P @ g.P[:, g.start]),
            (1,),
        ),
        Mistake(
            r"That solves $P\pi = \pi$. Here $\pi$ is a row, with $\pi P = \pi$.",
            lambda g, s: _Answer(stationary=s.even),
            (2, 3),
        ),
        Mistake(
            "You averaged the rows, which is only one step from equal shares.",
            lambda g, s: _Answer(stationary=s.averaged),
            (2, 3),
        ),
        Mistake(
            "You swapped the states. The one that is harder to leave gets more.",
            lambda g, s: _Answer(stationary=s.stationary[::-1]),
            (2,),
        ),
    ),
    picture=lambda g, s: probability.states("ABC", g.P),
)
