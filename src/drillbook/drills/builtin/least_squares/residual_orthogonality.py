"""Residuals are orthogonal: is it optimal?; one missing; two missing."""

from collections.abc import Iterable

import numpy as np

from drillbook.drills.builtin import proofs
from drillbook.drills.builtin.pictures import fitting
from drillbook.drills.dice import Dice, dot, kept, largest, times, with_ones
from drillbook.drills.kind import Ask, Case, Kind, Mistake, Values
from drillbook.maths.evaluation import exact
from drillbook.maths.evaluation.exact import array, design_matrix, over


def draw(dice: Dice, level: int) -> Iterable[Values]:
    x = np.sort(dice.distinct(-2, 4, 4))
    if level == 2:
        known = dice.nonzero(4, 3)
        return kept(
            (dot(x[:, :3], known) % x[:, 3] == 0) & (dot(x[:, :3], known) != 0) & (x[:, 3] > 1), x=x, known=known
        )
    e = dice.centred(3, 4)
    if level == 3:
        return kept((dot(x, e) == 0) & e.all(axis=1), x=x, known=e[:, :2])
    # The residuals of a decoy add up to zero too, and only just miss being orthogonal to x.
    X, theta = with_ones(x), dice.nonzero(2, 2)
    y = times(X, theta) + e
    return kept(
        (abs(dot(x, e)) <= 2) & (largest(e) >= 1) & (largest(e) <= 3) & (largest(y) <= 9), X=X, y=y, theta=theta
    )


def solve(c: Case) -> Values:
    if c.level == 1:
        e = c.y - c.X @ c.theta
        return {"optimal": not any(c.X.T @ e), "balance": c.X.T @ e, "e": e}
    pull = c.x[: len(c.known)] @ c.known
    if c.level == 2:
        return {"missing": over(-pull, c.x[3]), "pull": pull}
    return {"missing": exact.solve(design_matrix(c.x[2:]).T, array([-sum(c.known), -pull])), "pull": pull}


def prove(c: Case) -> bool:
    if c.level > 1:
        e = np.append(c.known, c.missing)
        return bool(c.x @ e == 0 and (c.level == 2 or sum(e) == 0))
    G, b = c.X.T @ c.X, c.X.T @ c.y
    by_cramer = array([proofs.determinant(np.column_stack(pair)) for pair in ((b, G[1]), (G[0], b))])
    is_the_fit = proofs.equal(by_cramer, c.theta * proofs.determinant(G))
    return c.optimal == is_the_fit and proofs.equal(c.balance, b - G @ c.theta)


WORDING = r"""
[question]
%% if level == 1
Is $\theta$ the least squares fit? Decide without solving, from $X^Te$, where $e = y - X\theta$.
$$X = <<X>>, \quad y = <<y>>, \quad \theta = <<theta>>$$
%% else
A line <<"through the origin" if level == 2 else "with an intercept">> was fitted by least squares to four points, at these values of $x$: <<listed(x)>>.
The first <<"three" if level == 2 else "two">> residuals are <<listed(known)>>. Find <<"$e_4$" if level == 2 else "$e_3$ and $e_4$">>.
%% endif
[result]
%% if level == 1
<<"Optimal" if optimal else "Not optimal">>: $X^Te = <<balance>>$
%% elif level == 2
$e_4 = <<missing>>$
%% else
$e_3 = <<missing[0]>>$ and $e_4 = <<missing[1]>>$
%% endif
[working]
%% if level == 1
$$e = y - X\theta = <<y>> - <<X.dot(theta)>> = <<e>>$$
With the column of ones: $<<total(e)>> = <<balance[0]>>$.
With the other column: $<<products(X.T[1], e)>> = <<balance[1]>>$. The fit is optimal just when both are zero.
%% elif level == 2
The residuals are orthogonal to the only column, $x$. The known ones give $<<products(x[:3], known)>> = <<pull>>$.
So $<<combination([x[3]], ["e_4"])>> = <<(-pull)>>$, and $e_4 = <<missing>>$.
%% else
The residuals are orthogonal to the column of ones, so $e_3 + e_4 = <<(-known.sum())>>$.
They are orthogonal to $x$. The known ones give $<<products(x[:2], known)>> = <<pull>>$, so $<<combination(x[2:], ["e_3", "e_4"])>> = <<(-pull)>>$.
Eliminate $e_3$: $e_4 = \frac{<<(-pull)>> - <<p(x[2])>> \cdot <<p(-known.sum())>>}{<<x[3]>> - <<p(x[2])>>} = <<missing[1]>>$. Then $e_3 = <<(-known.sum())>> - <<p(missing[1])>> = <<missing[0]>>$.
%% endif
[check]
%% if level == 1
$X^Te$ is $X^Ty - X^TX\theta$, the gap between the two sides of the normal equation.
%% else
$<<products(x, known.tolist() + ([missing] if level == 2 else missing.tolist()))>> = 0$
%% endif
[mistake]
<% if level == 2 %>Making the residuals add up to zero, which needs an intercept.<% else %>Stopping once the residuals add up to zero. They are orthogonal to every column of $X$, though not in general to $y$.<% endif %>
"""

KIND = Kind(
    "residual-orthogonality",
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(
        Ask("optimal", "Optimal?", levels=(1,)),
        Ask("balance", "$X^Te$", levels=(1,), witness=True),
        Ask("missing", "$e_4$", levels=(2,)),
        Ask("missing", "$e_3, e_4$", levels=(3,)),
    ),
    mistakes=(
        Mistake("The residuals add up to zero, but must be orthogonal to $x$ too.", lambda c: {"optimal": True}, (1,)),
        Mistake("With no intercept the residuals need not add up to zero.", lambda c: {"missing": -sum(c.known)}, (2,)),
        Mistake("You lost a sign in moving the known terms across.", lambda c: {"missing": -c.missing}, (2, 3)),
        Mistake("Those add up to zero, but are not orthogonal to $x$.", lambda c: {"missing": -c.known}, (3,)),
    ),
    picture=lambda c: fitting.fitted_line(c.X[:, 1], c.y, *c.theta) if c.level == 1 else "",
)
