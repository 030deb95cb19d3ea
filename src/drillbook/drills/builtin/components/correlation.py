"""Correlation: from a covariance matrix; from data; in new units."""

from collections.abc import Iterable

import numpy as np

from drillbook.drills.builtin import proofs
from drillbook.drills.dice import Dice, determinants, gram, is_square, kept, largest
from drillbook.drills.kind import Ask, Case, Kind, Mistake, Values
from drillbook.maths.evaluation.exact import array, over, root


def draw(dice: Dice, level: int) -> Iterable[Values]:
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


def solve(c: Case) -> Values:
    working = {}
    if c.level == 2:
        means = over(array([sum(c.x), sum(c.y)]), len(c.x))
        Z = np.column_stack([c.x, c.y]) - means
        working = {"S": Z.T @ Z, "Z": Z, "means": means}
    (xx, xy), (_, yy) = working["S"] if working else c.S
    plain, scale = over(xy, root(xx * yy)), c.scales.prod() if c.level == 3 else 1
    sizes = {"xx": xx, "xy": xy, "yy": yy, "spread": root(xx * yy), "plain": plain, "scale": scale}
    return {"r": plain if scale > 0 else -plain, "covariance": scale * xy, **sizes, **working}


def prove(c: Case) -> bool:
    if c.level == 2:
        data = np.column_stack([c.x, c.y])
        S = len(data) * data.T @ data - np.outer(data.sum(axis=0), data.sum(axis=0))
    else:
        S = c.S if c.level == 1 else np.diag(c.scales) @ c.S @ np.diag(c.scales)
    if c.level == 3 and not proofs.equal(c.covariance, S[0, 1]):
        return False
    return bool(c.r**2 * S[0, 0] * S[1, 1] == S[0, 1] ** 2 and c.r * S[0, 1] > 0)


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
    "correlation",
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(Ask("covariance", "covariance", levels=(3,)), Ask("r", "$r$")),
    mistakes=(
        Mistake("You divided by the variances, not by their square roots.", lambda c: {"r": over(c.r, c.spread)}),
        Mistake("That is $r^2$.", lambda c: {"r": c.r**2}),
        Mistake("The sign is wrong: $r$ has the sign of the covariance.", lambda c: {"r": -c.r}),
        Mistake("Units cancel in $r$; only its sign can change.", lambda c: {"r": c.plain * c.scale}, (3,)),
        Mistake("The covariance is multiplied by both factors.", lambda c: {"covariance": c.xy}, (3,)),
    ),
    largest=200,
)
