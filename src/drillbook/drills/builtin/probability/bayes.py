"""Bayes' rule: one test; three causes; two pieces of evidence."""

from fractions import Fraction
from math import prod

import numpy as np

from drillbook.drills import values
from drillbook.drills.builtin.pictures import probability
from drillbook.drills.builtin.probability._shared import divided, split
from drillbook.drills.dice import Dice, Draws, kept
from drillbook.drills.kind import ABSENT, Ask, Givens, Kind, Mistake, Record
from drillbook.maths.evaluation.exact import Array, Number, over

_LARGEST_DENOMINATOR = 60


class _Givens(Givens):
    prior: Fraction = ABSENT
    if_ill: Array = ABSENT
    if_well: Array = ABSENT
    shares: Array = ABSENT
    rates: Array = ABSENT
    machine: int = ABSENT
    second_is_positive: bool = ABSENT


class _Answer(Record):
    posterior: Number


class _Solution(_Answer):
    paths: list[list[Number]]  # the probability of a cause, and then of each result under it
    asked: int
    joints: list[Number]
    likelihood: Number


def draw(dice: Dice, level: int) -> Draws:
    """In per cent. `if_ill` and `if_well` hold each test's chance of being positive."""
    if level == 2:
        shares, rates, machine = 10 * split(dice, 10, 3), dice.distinct(1, 9, 3), dice.whole(0, 2)
        drawn = kept(
            (shares * rates).sum(axis=1) <= 10 * _LARGEST_DENOMINATOR, shares=shares, rates=rates, machine=machine
        )
        return divided(drawn, shares=100, rates=100)
    if level == 1:
        prior, positive = dice.pick((1, 2, 4, 5, 10, 15, 20, 25, 30, 40)), dice.pick([(1,)]) > 0
        if_ill, if_well = (
            dice.pick((60, 70, 75, 80, 85, 90, 95, 96, 98, 99), 1),
            dice.pick((1, 2, 4, 5, 10, 15, 20, 25, 30), 1),
        )
    else:
        prior, positive = dice.pick((10, 20, 25, 30, 40)), dice.pick([(1, 1), (1, 0)]) > 0
        if_ill, if_well = 10 * dice.whole(6, 9, 2), 10 * dice.whole(1, 4, 2)
    ill = prior * np.where(positive, if_ill, 100 - if_ill).prod(axis=1)
    well = (100 - prior) * np.where(positive, if_well, 100 - if_well).prod(axis=1)
    simple = (ill + well) // np.gcd(ill, well) <= _LARGEST_DENOMINATOR
    second = {"second_is_positive": positive[:, 1]} if level == 3 else {}
    drawn = kept(simple, prior=prior, if_ill=if_ill, if_well=if_well, **second)
    return divided(drawn, prior=100, if_ill=100, if_well=100)


def solve(g: _Givens) -> _Solution:
    if g.level == 2:
        paths, asked = [list(path) for path in zip(g.shares, g.rates, strict=True)], g.machine
    else:
        paths, asked = [[g.prior, *g.if_ill], [1 - g.prior, *g.if_well]], 0
    if g.level == 3 and not g.second_is_positive:
        paths = [[prior, first, 1 - second] for prior, first, second in paths]
    joints = [prod(path) for path in paths]
    posterior, likelihood = over(joints[asked], sum(joints)), prod(paths[asked][1:])
    return _Solution(posterior=posterior, paths=paths, asked=asked, joints=joints, likelihood=likelihood)


def _from_only(s: _Solution, steps: slice) -> _Answer:
    """The posterior from only these steps of each path."""
    return _Answer(posterior=over(prod(s.paths[s.asked][steps]), sum(prod(path[steps]) for path in s.paths)))


def prove(g: _Givens, answer: _Answer) -> bool:
    """By odds, which need no total probability."""
    if g.level == 2:
        against = sum(over(g.shares, g.shares[g.machine]) * over(g.rates, g.rates[g.machine]))
        return bool(answer.posterior * against == 1)
    odds = over(g.prior, 1 - g.prior) * over(g.if_ill[0], g.if_well[0])
    if g.level == 3:
        ill, well = g.if_ill[1], g.if_well[1]
        odds *= over(ill, well) if g.second_is_positive else over(ill - 1, well - 1)
    return bool(answer.posterior == odds * (1 - answer.posterior))


def picture(g: _Givens, s: _Solution) -> str:
    if g.level == 2:
        return probability.tree("ABC", ["F"], s.paths, s.asked)
    seen = "+" if g.level == 1 else "++" if g.second_is_positive else "+-"
    return probability.tree(("ill", "well"), seen, s.paths, s.asked)


WORDING = r"""
%% set evidence = joints|sum
[question]
%% if level == 2
Machines A, B and C make $<<percentage(shares[0])>>$, $<<percentage(shares[1])>>$ and $<<percentage(shares[2])>>$ of a factory's parts.
Of A's parts $<<percentage(rates[0])>>$ are faulty, of B's $<<percentage(rates[1])>>$ and of C's $<<percentage(rates[2])>>$.
A part picked at random is faulty. What is the probability that <<"ABC"[machine]>> made it?
%% else
In a group of people, $<<percentage(prior)>>$ are ill and the rest are well.
%% for test in (["A test"] if level == 1 else ["One test", "A second test"])
<<test>> is positive for $<<percentage(if_ill[loop.index0])>>$ of the ill and for $<<percentage(if_well[loop.index0])>>$ of the well.
%% endfor
%% if level == 3
The two results are independent among the ill, and also among the well.
%% endif
A person picked at random tests positive<% if level == 3 %> on <<"both" if second_is_positive else "the first and negative on the second">><% endif %>. What is the probability that this person is ill?
%% endif
[hint]
Give a fraction, or a decimal to three significant figures.
[result]
The probability is $<<posterior>>$<<also(posterior)>>.
[working]
%% if level == 3 and not second_is_positive
The second test is negative for $1 - <<decimal(if_ill[1])>> = <<decimal(paths[0][2])>>$ of the ill, and for $1 - <<decimal(if_well[1])>> = <<decimal(paths[1][2])>>$ of the well.
%% endif
%% set seen = ["and positive", "and faulty", "with these results"][level - 1]
%% for cause in (["From A", "From B", "From C"] if level == 2 else ["Ill", "Well"])
<% if loop.first %>Multiply along each path. <% endif %><<cause>> <<seen>>: $<<decimal_product(paths[loop.index0])>> = <<decimal(joints[loop.index0])>>$.
%% endfor
Add the paths for the probability of <<["a positive result", "a faulty part (F)", "these results"][level - 1]>>: $<<decimal_sum(joints)>> = <<decimal(evidence)>>$.
Bayes' rule takes the share of the path that is asked about: $\frac{<<decimal(joints[asked])>>}{<<decimal(evidence)>>} = <<posterior>>$.
[check]
%% if level == 2
%% set is_worse = likelihood > evidence
The fault rate of <<"ABC"[machine]>>, $<<percentage(likelihood)>>$, is <<"above" if is_worse else "below">> the factory's $<<percentage(evidence)>>$, so a fault must <<"raise" if is_worse else "lower">> its probability from $<<decimal(shares[machine])>>$.
%% else
The prior odds times <<"the" if level == 1 else "each">> likelihood ratio are $<% for ill, well in zip(*paths) %><<over(ill, well)>><% if not loop.last %> \cdot <% endif %><% endfor %> = <<over(*joints)>>$. That is $<<posterior.numerator>>$ ill to $<<posterior.denominator - posterior.numerator>>$ well.
%% endif
[mistake]
%% if level == 1
Answering $<<percentage(likelihood)>>$. That is how often the ill test positive, not how often those who test positive are ill.
%% elif level == 2
Comparing the fault rates alone. Each counts in proportion to how much its machine makes.
%% else
Starting again from the prior for the second test. Its prior is the posterior after the first.
%% endif
"""

KIND = Kind(
    _Givens,
    _Answer,
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(Ask("posterior", "probability", within=values.tolerance),),
    mistakes=(
        Mistake(
            "That is the probability of the evidence given the cause. Turn it round.",
            lambda g, s: _Answer(posterior=s.likelihood),
        ),
        Mistake(
            "That is the joint probability. Divide it by that of the evidence.",
            lambda g, s: _Answer(posterior=s.joints[s.asked]),
        ),
        Mistake(
            "You left out the prior, as if the causes were equally common.", lambda g, s: _from_only(s, slice(1, None))
        ),
        Mistake("That is the prior, which ignores the evidence.", lambda g, s: _Answer(posterior=s.paths[s.asked][0])),
        Mistake("You used only the first test.", lambda g, s: _from_only(s, slice(2)), (3,)),
    ),
    picture=picture,
)
