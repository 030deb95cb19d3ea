"""Residuals are orthogonal: is it optimal?; one missing; two missing."""

import numpy as np

from drillbook.drills.builtin import proofs
from drillbook.drills.builtin.pictures import fitting
from drillbook.drills.dice import Dice, Draws, dot, kept, largest, times, with_ones
from drillbook.drills.kind import ABSENT, Ask, Givens, Kind, Mistake, NumberOrArray, Record
from drillbook.maths.evaluation import exact
from drillbook.maths.evaluation.exact import Array, array, design_matrix, over


class _Givens(Givens):
    X: Array = ABSENT
    y: Array = ABSENT
    theta: Array = ABSENT
    x: Array = ABSENT
    known: Array = ABSENT


class _Answer(Record):
    optimal: bool = ABSENT
    balance: Array = ABSENT
    missing: NumberOrArray = ABSENT


class _Solution(_Answer):
    e: Array = ABSENT
    pull: int = ABSENT


def draw(dice: Dice, level: int) -> Draws:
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


def solve(g: _Givens) -> _Solution:
    if g.level == 1:
        e = g.y - g.X @ g.theta
        return _Solution(optimal=not any(g.X.T @ e), balance=g.X.T @ e, e=e)
    pull = g.x[: len(g.known)] @ g.known
    if g.level == 2:
        return _Solution(missing=over(-pull, g.x[3]), pull=pull)
    return _Solution(missing=exact.solve(design_matrix(g.x[2:]).T, array([-sum(g.known), -pull])), pull=pull)


def prove(g: _Givens, answer: _Answer) -> bool:
    if g.level > 1:
        e = np.append(g.known, answer.missing)
        return bool(g.x @ e == 0 and (g.level == 2 or sum(e) == 0))
    G, b = g.X.T @ g.X, g.X.T @ g.y
    by_cramer = array([proofs.determinant(np.column_stack(pair)) for pair in ((b, G[1]), (G[0], b))])
    is_the_fit = proofs.equal(by_cramer, g.theta * proofs.determinant(G))
    return answer.optimal == is_the_fit and proofs.equal(answer.balance, b - G @ g.theta)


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
    _Givens,
    _Answer,
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(
        Ask("optimal", "Optimal?", levels=(1,)),
        Ask("balance", "$X^Te$", levels=(1,), backs_a_verdict=True),
        Ask("missing", "$e_4$", levels=(2,)),
        Ask("missing", "$e_3, e_4$", levels=(3,)),
    ),
    mistakes=(
        Mistake(
            "The residuals add up to zero, but must be orthogonal to $x$ too.", lambda g, s: _Answer(optimal=True), (1,)
        ),
        Mistake(
            "With no intercept the residuals need not add up to zero.",
            lambda g, s: _Answer(missing=-sum(g.known)),
            (2,),
        ),
        Mistake("You lost a sign in moving the known terms across.", lambda g, s: _Answer(missing=-s.missing), (2, 3)),
        Mistake("Those add up to zero, but are not orthogonal to $x$.", lambda g, s: _Answer(missing=-g.known), (3,)),
    ),
    picture=lambda g, s: fitting.fitted_line(g.X[:, 1], g.y, *g.theta) if g.level == 1 else "",
)
