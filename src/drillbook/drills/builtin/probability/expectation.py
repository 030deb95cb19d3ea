"""Expectation and variance: the mean; the variance; a linear combination."""

from fractions import Fraction
from itertools import combinations, product

import numpy as np

from drillbook.drills.builtin.pictures import probability
from drillbook.drills.builtin.probability._shared import divided, split
from drillbook.drills.dice import Dice, Draws, dot, kept, largest
from drillbook.drills.kind import ABSENT, Ask, Givens, Kind, Mistake, Record
from drillbook.maths.evaluation.exact import Array, Number, over


class _Givens(Givens):
    x: Array = ABSENT
    chances: Array = ABSENT
    means: Array = ABSENT
    variances: Array = ABSENT
    weights: Array = ABSENT
    constant: int = ABSENT


class _Answer(Record):
    mean: Number = ABSENT
    variance: Number = ABSENT


class _Solution(_Answer):
    mean_square: Fraction = ABSENT
    pivot: int = ABSENT
    parts: Array = ABSENT


def draw(dice: Dice, level: int) -> Draws:
    """At level 3, Z is the `weights` times X and Y, plus the `constant`."""
    if level == 3:
        weights, variances = dice.nonzero(4, 2), dice.whole(2, 9, 2)
        fair = (
            (weights.min(axis=1) < 0)
            & (weights[:, 0] > 0)
            & (largest(weights) > 1)
            & (dot(weights**2, variances) <= 120)
        )
        return kept(fair, means=dice.nonzero(6, 2), variances=variances, weights=weights, constant=dice.nonzero(9))
    count = 4 if level == 1 else 3
    x, tenths = np.sort(dice.distinct(-3, 6, count)), split(dice, 10, count)
    fair = (dot(x, tenths) != 0) & (dot(x, tenths) <= 40) & (x[:, -2] >= 0)
    return divided(kept(fair, x=x, chances=tenths), chances=10)


def solve(g: _Givens) -> _Solution:
    if g.level == 3:
        parts = g.weights**2 * g.variances
        return _Solution(mean=g.weights @ g.means + g.constant, variance=sum(parts), parts=parts)
    mean, mean_square = g.chances @ g.x, g.chances @ g.x**2
    pivot = g.x[1] or g.x[2]  # for the check, which would repeat the working from 0
    return _Solution(mean=mean, mean_square=mean_square, variance=mean_square - mean**2, pivot=pivot)


def prove(g: _Givens, answer: _Answer) -> bool:
    if g.level == 3:
        # Of 2v equally likely values, one is v below the mean and one v above, which gives the variance v.
        samples = ([m - v, m + v, *[m] * (2 * v - 2)] for m, v in zip(g.means, g.variances, strict=True))
        z = [g.weights[0] * x + g.weights[1] * y + g.constant for x, y in product(*samples)]
        return bool(
            sum(z) == answer.mean * len(z) and sum((each - answer.mean) ** 2 for each in z) == answer.variance * len(z)
        )
    sample = [x for x, chance in zip(g.x, g.chances, strict=True) for _ in range(int(10 * chance))]
    has_the_spread = g.level == 1 or 100 * answer.variance == sum((a - b) ** 2 for a, b in combinations(sample, 2))
    return bool(10 * answer.mean == sum(sample) and has_the_spread)


WORDING = r"""
[question]
%% if level < 3
The table gives the distribution of $X$.
$$<<table([chances], ["P(x)"], ["x"] + x.tolist())>>$$
Find $E[X]$<% if level == 2 %> and $\operatorname{Var}(X)$<% endif %>.
%% else
$X$ and $Y$ are independent. $X$ has mean $<<means[0]>>$ and variance $<<variances[0]>>$. $Y$ has mean $<<means[1]>>$ and variance $<<variances[1]>>$.
Find the mean and the variance of $$Z = <<combination([weights[0], weights[1], constant], ["X", "Y", ""])>>$$
%% endif
[result]
%% set name = "X" if level < 3 else "Z"
$E[<<name>>] = <<decimal(mean)>>$<% if level > 1 %> and $\operatorname{Var}(<<name>>) = <<decimal(variance)>>$<% endif %>

[working]
%% if level == 1
Weight each value by its probability: <% for value, chance in zip(x, chances) %>$<<decimal_product([value, chance])>> = <<decimal(value * chance)>>$<<"." if loop.last else ", ">><% endfor %>

Add them up: $<<decimal_sum(x * chances)>> = <<decimal(mean)>>$.
%% elif level == 2
Weight each value by its probability: $$<<decimal_products(x, chances)>> = <<decimal(mean)>>$$
Weight the squares in the same way, for $E[X^2]$: $$<<decimal_products(x * x, chances)>> = <<decimal(mean_square)>>$$
The variance is $E[X^2] - E[X]^2$: $$<<decimal(mean_square)>> - <<decimal_product([mean])>>^2 = <<decimal_sum([mean_square, -mean * mean])>> = <<decimal(variance)>>$$
%% else
The mean is linear, so put in the means: $$<<products(weights, means)>> <<"+" if constant > 0 else "-">> <<constant|abs>> = <<mean>>$$
A factor scales a variance by its square, and the constant moves $Z$ without spreading it. Independent parts add their variances: $$<<squared(weights[0])>> \cdot <<variances[0]>> + <<squared(weights[1])>> \cdot <<variances[1]>> = <<total(parts)>> = <<variance>>$$
%% endif
[check]
%% if level == 1
Measure from $<<pivot>>$. The values become <<listed(x - pivot)>>, with the mean $<<decimal(mean - pivot)>>$, and $<<decimal_sum([pivot, mean - pivot])>> = <<decimal(mean)>>$.
%% elif level == 2
%% set shifted = chances.dot((x - pivot) ** 2)
A shift keeps the variance. Measured from $<<pivot>>$ the values are <<listed(x - pivot)>>, with the mean $<<decimal(mean - pivot)>>$ and the mean square $<<decimal(shifted)>>$, and $<<decimal(shifted)>> - <<decimal((mean - pivot) ** 2)>> = <<decimal(variance)>>$.
%% else
Independent noise never cancels, so the variance must be above that of either part, $<<parts[0]>>$ and $<<parts[1]>>$.
%% endif
[mistake]
%% if level == 1
Averaging the values as if they were equally likely.
%% elif level == 2
Stopping at $E[X^2]$. That is the variance only if the mean is zero.
%% else
Subtracting a variance because $Y$ is subtracted. The sign is squared away.
%% endif
"""

KIND = Kind(
    _Givens,
    _Answer,
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(Ask("mean", "mean"), Ask("variance", "variance", levels=(2, 3))),
    mistakes=(
        Mistake(
            "You did not weight the values by their probabilities.",
            lambda g, s: _Answer(mean=over(sum(g.x), len(g.x))),
            (1, 2),
        ),
        Mistake(
            "The probabilities add up to 1 already, so do not divide again.",
            lambda g, s: _Answer(mean=over(s.mean, len(g.x))),
            (1, 2),
        ),
        Mistake(
            "That is $E[X^2]$. Subtract the square of the mean.", lambda g, s: _Answer(variance=s.mean_square), (2,)
        ),
        Mistake(
            "You subtracted the mean, not its square.", lambda g, s: _Answer(variance=s.mean_square - s.mean), (2,)
        ),
        Mistake("The constant moves the mean.", lambda g, s: _Answer(mean=s.mean - g.constant), (3,)),
        Mistake("Variances add, also in a difference.", lambda g, s: _Answer(variance=s.parts[0] - s.parts[1]), (3,)),
        Mistake("You did not square the factors.", lambda g, s: _Answer(variance=abs(g.weights) @ g.variances), (3,)),
        Mistake("Square the factors, with their signs.", lambda g, s: _Answer(variance=g.weights @ g.variances), (3,)),
        Mistake(
            "A constant does not change the variance.", lambda g, s: _Answer(variance=s.variance + g.constant), (3,)
        ),
    ),
    picture=lambda g, s: probability.bars(g.x, g.chances, g.x, s.mean) if g.level < 3 else "",
)
