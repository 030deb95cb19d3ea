"""Ridge regression: one feature; a singular X; a free intercept."""

from collections.abc import Iterable

import numpy as np

from drillbook.drills.builtin import proofs
from drillbook.drills.dice import Dice, determinants, gram, kept, outer, times, whole_lengths, with_ones
from drillbook.drills.kind import Ask, Case, Kind, Mistake, Values
from drillbook.maths.evaluation import exact
from drillbook.maths.evaluation.exact import Array, adjugate, array, det, identity, over


def draw(dice: Dice, level: int) -> Iterable[Values]:
    penalty, y = dice.whole(1, 5), dice.whole(-3, 5, 3)
    if level == 1:
        x = dice.nonzero(3, 3)
        return kept((x * y).sum(axis=1) != 0, x=x, y=y, penalty=penalty)
    X = (
        outer(dice.whole(-1, 2, 3), whole_lengths(dice, [(1, 2), (1, 2), (1, 3)]))
        if level == 2
        else with_ones(np.sort(dice.distinct(-2, 3, 3)))
    )
    M = gram(X) + penalty[:, None, None] * np.diag([level == 2, 1])
    b = times(X.transpose(0, 2, 1), y)
    scaled = np.stack(
        [M[:, 1, 1] * b[:, 0] - M[:, 0, 1] * b[:, 1], M[:, 0, 0] * b[:, 1] - M[:, 0, 1] * b[:, 0]], axis=1
    )
    nice = determinants(M) <= 9 * np.gcd(np.gcd.reduce(scaled, axis=1), determinants(M))
    return kept(nice & scaled.all(axis=1) & ((X == 0).sum(axis=(1, 2)) < 3), X=X, y=y, penalty=penalty)


def _penalised(c: Case) -> Array:
    return array([[int(c.level == 2), 0], [0, 1]])


def solve(c: Case) -> Values:
    if c.level == 1:
        return {"theta": over(c.x @ c.y, c.x @ c.x + c.penalty)}
    G, b, D = c.X.T @ c.X, c.X.T @ c.y, _penalised(c)
    M = G + c.penalty * D
    return {"theta": exact.solve(M, b), "G": G, "b": b, "D": D, "M": M, "d": det(M), "adjugate": adjugate(M)}


def prove(c: Case) -> bool:
    if c.level == 1:
        return bool(c.x @ (c.y - c.theta * c.x) == c.penalty * c.theta)
    return proofs.equal(c.X.T @ (c.y - c.X @ c.theta), c.penalty * _penalised(c) @ c.theta)


WORDING = r"""
[question]
%% if level == 1
Find the number $\theta$ that minimises $\lVert y - \theta x \rVert^2 + \lambda\theta^2$, for $\lambda = <<penalty>>$. There is no intercept.
$$x = <<x>>, \quad y = <<y>>$$
%% else
%% if level == 2
Find the $\theta$ that minimises $\lVert y - X\theta \rVert^2 + \lambda \lVert \theta \rVert^2$, for $\lambda = <<penalty>>$. Both entries are penalised.
%% else
Find the $\theta$ that minimises $\lVert y - X\theta \rVert^2 + \lambda \theta_1^2$, for $\lambda = <<penalty>>$. The intercept $\theta_0$ is not penalised.
%% endif
$$X = <<X>>, \quad y = <<y>>$$
%% endif
[result]
$\theta = <<theta>>$
[working]
%% if level == 1
$x^Ty = <<products(x, y)>> = <<x.dot(y)>>$ and $x^Tx = <<squares(x)>> = <<x.dot(x)>>$.
The penalty adds $\lambda$ to the denominator: $$\theta = \frac{x^Ty}{x^Tx + \lambda} = <<quotient(x.dot(y), x.dot(x) + penalty)>>$$
%% else
Form both sides<% if level == 2 %>. $X^TX$ is singular, so least squares alone has no single answer<% endif %>: $$X^TX = <<G>>, \quad X^Ty = <<b>>$$
Add $\lambda$ on the diagonal<% if level == 3 %>, but not for the intercept<% endif %>: $$M = X^TX + \lambda <<"I" if level == 2 else D>> = <<M>>$$
With $\det M = <<cross(M)>> = <<d>>$: $$\theta = M^{-1}X^Ty = \frac{1}{<<d>>} <<adjugate>> <<b>> = <<theta>>$$
%% endif
[check]
%% if level == 1
The slope shrinks towards zero: without the penalty it would be $<<quotient(x.dot(y), x.dot(x))>>$.
%% else
$$M\theta = <<b>> = X^Ty$$
%% endif
[mistake]
<<["Leaving out the penalty.", "Adding $\\lambda$ to every entry of $X^TX$.", "Penalising the intercept."][level - 1]>>
"""

KIND = Kind(
    "ridge",
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(Ask("theta", r"$\theta$"),),
    mistakes=(
        Mistake("You left out the penalty.", lambda c: {"theta": over(c.x @ c.y, c.x @ c.x)}, (1,)),
        Mistake(
            r"You subtracted $\lambda$; it is added.", lambda c: {"theta": over(c.x @ c.y, c.x @ c.x - c.penalty)}, (1,)
        ),
        Mistake("You left out the penalty.", lambda c: {"theta": exact.solve(c.G, c.b)}, (3,)),
        Mistake(
            r"You added $\lambda$ to every entry. It goes on the diagonal only.",
            lambda c: {"theta": exact.solve(c.G + c.penalty, c.b)},
            (2, 3),
        ),
        Mistake(
            "You penalised the intercept too.",
            lambda c: {"theta": exact.solve(c.G + c.penalty * identity(2), c.b)},
            (3,),
        ),
        Mistake("You did not divide by the determinant.", lambda c: {"theta": c.adjugate @ c.b}, (2, 3)),
    ),
)
