"""Ridge regression: one feature; a singular X; a free intercept."""

import numpy as np

from drillbook.drills.builtin import proofs
from drillbook.drills.dice import Dice, Draws, determinants, gram, kept, outer, times, whole_lengths, with_ones
from drillbook.drills.kind import ABSENT, Ask, Givens, Kind, Mistake, NumberOrArray, Record
from drillbook.maths.evaluation import exact
from drillbook.maths.evaluation.exact import Array, Number, adjugate, array, det, identity, over


class _Givens(Givens):
    x: Array = ABSENT
    X: Array = ABSENT
    y: Array
    penalty: int


class _Answer(Record):
    theta: NumberOrArray


class _Solution(_Answer):
    G: Array = ABSENT
    b: Array = ABSENT
    D: Array = ABSENT
    M: Array = ABSENT
    d: Number = ABSENT
    adjugate: Array = ABSENT


def draw(dice: Dice, level: int) -> Draws:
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


def _penalised(g: _Givens) -> Array:
    return array([[int(g.level == 2), 0], [0, 1]])


def solve(g: _Givens) -> _Solution:
    if g.level == 1:
        return _Solution(theta=over(g.x @ g.y, g.x @ g.x + g.penalty))
    G, b, D = g.X.T @ g.X, g.X.T @ g.y, _penalised(g)
    M = G + g.penalty * D
    return _Solution(theta=exact.solve(M, b), G=G, b=b, D=D, M=M, d=det(M), adjugate=adjugate(M))


def prove(g: _Givens, answer: _Answer) -> bool:
    if g.level == 1:
        return bool(g.x @ (g.y - answer.theta * g.x) == g.penalty * answer.theta)
    return proofs.equal(g.X.T @ (g.y - g.X @ answer.theta), g.penalty * _penalised(g) @ answer.theta)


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
    _Givens,
    _Answer,
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(Ask("theta", r"$\theta$"),),
    mistakes=(
        Mistake("You left out the penalty.", lambda g, s: _Answer(theta=over(g.x @ g.y, g.x @ g.x)), (1,)),
        Mistake(
            r"You subtracted $\lambda$; it is added.",
            lambda g, s: _Answer(theta=over(g.x @ g.y, g.x @ g.x - g.penalty)),
            (1,),
        ),
        Mistake("You left out the penalty.", lambda g, s: _Answer(theta=exact.solve(s.G, s.b)), (3,)),
        Mistake(
            r"You added $\lambda$ to every entry. It goes on the diagonal only.",
            lambda g, s: _Answer(theta=exact.solve(s.G + g.penalty, s.b)),
            (2, 3),
        ),
        Mistake(
            "You penalised the intercept too.",
            lambda g, s: _Answer(theta=exact.solve(s.G + g.penalty * identity(2), s.b)),
            (3,),
        ),
        Mistake("You did not divide by the determinant.", lambda g, s: _Answer(theta=s.adjugate @ s.b), (2, 3)),
    ),
)
