"""Correlation: from a covariance matrix; from data; in new units."""

import numpy as np

from drillbook.drills.builtin import proofs
from drillbook.drills.dice import Dice, Draws, determinants, gram, is_square, kept, largest
from drillbook.drills.kind import ABSENT, Ask, Givens, Kind, Mistake, Record
from drillbook.maths.evaluation.exact import Array, Number, array, over, root


class _Givens(Givens):
    S: Array = ABSENT
    x: Array = ABSENT
    y: Array = ABSENT
    scales: Array = ABSENT
    shifts: Array = ABSENT


class _Answer(Record):
    covariance: int = ABSENT
    r: Number = ABSENT


class _Solution(_Answer):
    S: Array
    spread: Number
    plain: Number  # the correlation in the old units
    scale: int
    Z: Array = ABSENT
    means: Array = ABSENT


def draw(dice: Dice, level: int) -> Draws:
    """The product of the variances is a square, so that r is a fraction."""
    deviations = dice.centred(4, 4, 2)
    if level == 2:
        S = gram(deviations)
    else:
        variances, covariance = dice.whole(1, 5, 2) ** 2 * dice.whole(1, 2, 1), dice.nonzero(9)
        S = np.stack([variances[:, 0], covariance, covariance, variances[:, 1]], axis=1).reshape(-1, 2, 2)
    fair = is_square(S[:, 0, 0] * S[:, 1, 1]) & (determinants(S) > 0) & (S[:, 0, 0] != S[:, 1, 1]) & (S[:, 0, 1] != 0)
    if level == 2:
        data = deviations + dice.whole(1, 5, 1, 2)
        return kept(fair & (largest(deviations) <= 5), x=data[:, :, 0], y=data[:, :, 1])
    if level == 1:
        return kept(fair, S=S)
    scales = dice.nonzero(3, 2)
    return kept(fair & (largest(scales) > 1), S=S, scales=scales, shifts=dice.nonzero(9, 2))


def solve(g: _Givens) -> _Solution:
    S, means, Z = g.S, ABSENT, ABSENT
    if g.level == 2:
        means = over(array([sum(g.x), sum(g.y)]), len(g.x))
        Z = np.column_stack([g.x, g.y]) - means
        S = Z.T @ Z
    spread, scale = root(S[0, 0] * S[1, 1]), g.scales.prod() if g.level == 3 else 1
    plain = over(S[0, 1], spread)
    r = plain if scale > 0 else -plain
    return _Solution(r=r, covariance=scale * S[0, 1], S=S, spread=spread, plain=plain, scale=scale, Z=Z, means=means)


def prove(g: _Givens, answer: _Answer) -> bool:
    if g.level == 2:
        data = np.column_stack([g.x, g.y])
        S = len(data) * data.T @ data - np.outer(data.sum(axis=0), data.sum(axis=0))
    else:
        S = g.S if g.level == 1 else np.diag(g.scales) @ g.S @ np.diag(g.scales)
    if g.level == 3 and not proofs.equal(answer.covariance, S[0, 1]):
        return False
    return bool(answer.r**2 * S[0, 0] * S[1, 1] == S[0, 1] ** 2 and answer.r * S[0, 1] > 0)


WORDING = r"""
[question]
%% if level == 2
Find the correlation $r$ of the points <<points(zip(x, y))>>.
%% else
Two features $x$ and $y$ have this covariance matrix.
$$S = <<S>>$$
%% if level == 1
Find their correlation $r$.
%% else
In new units, $u = <<combination([scales[0], shifts[0]], ["x", ""])>>$ and $v = <<combination([scales[1], shifts[1]], ["y", ""])>>$. Find the covariance and the correlation $r$ of $u$ and $v$.
%% endif
%% endif
[result]
<% if level == 3 %>The covariance is $<<covariance>>$, and <% endif %>$r = <<r>>$
[working]
%% set (xx, xy), (_, yy) = S
%% if level == 2
The means are <<listed(means)>>. Subtract them: $$Z = <<Z>>$$
The sums of squares and products are $$Z^TZ = <<S>>$$ Dividing them all by $n - 1$ would not change $r$.
%% endif
<% if level == 3 %>In the old units, divide<% else %>Divide<% endif %> the entry off the diagonal by the root of the product of those on it: $$\frac{<<xy>>}{\sqrt{<<xx>> \cdot <<yy>>}} = <<quotient(xy, spread)>>$$
%% if level == 3
Shifts change nothing. The covariance takes both factors: $<<p(scales[0])>> \cdot <<p(scales[1])>> \cdot <<p(xy)>> = <<covariance>>$.
In $r$ their sizes cancel, and <<"their signs agree" if scale > 0 else "their opposite signs reverse it">>: $r = <<r>>$.
%% endif
[check]
$r$ lies between $-1$ and $1$, and has the sign of the covariance.
[mistake]
<% if level == 3 %>Forgetting that one negative factor reverses the sign of $r$.<% else %>Dividing by the variances instead of the standard deviations.<% endif %>
"""

KIND = Kind(
    _Givens,
    _Answer,
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(Ask("covariance", "covariance", levels=(3,)), Ask("r", "$r$")),
    mistakes=(
        Mistake(
            "You divided by the variances, not by their square roots.", lambda g, s: _Answer(r=over(s.r, s.spread))
        ),
        Mistake("That is $r^2$.", lambda g, s: _Answer(r=s.r**2)),
        Mistake("The sign is wrong: $r$ has the sign of the covariance.", lambda g, s: _Answer(r=-s.r)),
        Mistake("Units cancel in $r$; only its sign can change.", lambda g, s: _Answer(r=s.plain * s.scale), (3,)),
        Mistake("The covariance is multiplied by both factors.", lambda g, s: _Answer(covariance=s.S[0, 1]), (3,)),
    ),
    largest=200,
)
