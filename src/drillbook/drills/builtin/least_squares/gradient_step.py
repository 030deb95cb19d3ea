"""Gradient descent: the gradient; one step; the largest rate."""

from fractions import Fraction

import numpy as np

from drillbook.drills.builtin import proofs
from drillbook.drills.dice import Dice, Draws, kept, largest, positive_definite, times, with_ones
from drillbook.drills.kind import ABSENT, Ask, Givens, Kind, Mistake, Record
from drillbook.maths.evaluation.exact import Array, Number, array, eigenvalues, identity, over


class _Givens(Givens):
    X: Array = ABSENT
    y: Array = ABSENT
    theta: Array = ABSENT
    rate: Fraction = ABSENT
    G: Array = ABSENT
    m: int = ABSENT


class _Answer(Record):
    gradient: Array = ABSENT
    updated: Array = ABSENT
    limit: Number = ABSENT


class _Solution(_Answer):
    errors: Array = ABSENT
    top: Number = ABSENT
    lower: Number = ABSENT


def draw(dice: Dice, level: int) -> Draws:
    if level == 3:
        G = positive_definite(dice)
        return kept(largest(G) <= 11, G=G, m=dice.whole(3, 6))
    # Away from zero, so that the predictions have to be worked out.
    X, theta = with_ones(np.sort(dice.distinct(-2, 3, 3))), dice.nonzero(2, 2)
    errors = dice.whole(-3, 3, 3)
    y, pull = times(X, theta) - errors, times(X.transpose(0, 2, 1), errors)
    fair = pull.all(axis=1) & (largest(y) <= 7) & ((level == 1) | (pull % 3 == 0).all(axis=1))
    if level == 1:
        return kept(fair, X=X, y=y, theta=theta)
    drawn = kept(fair, X=X, y=y, theta=theta, rate=dice.pick((4, 5, 10)))
    return ({**given, "rate": Fraction(1, given["rate"])} for given in drawn)


def _gradient(g: _Givens, theta: Array) -> Array:
    gradient: Array = over(g.X.T @ (g.X @ theta - g.y), len(g.y))
    return gradient


def solve(g: _Givens) -> _Solution:
    if g.level == 3:
        top, lower = eigenvalues(g.G)
        return _Solution(limit=over(2 * g.m, top), top=top, lower=lower)
    gradient = _gradient(g, g.theta)
    updated = g.theta - g.rate * gradient if g.level == 2 else ABSENT
    return _Solution(gradient=gradient, updated=updated, errors=g.X @ g.theta - g.y)


def prove(g: _Givens, answer: _Answer) -> bool:
    if g.level == 3:  # a step multiplies the error by I − αG/m, whose lowest eigenvalue is −1 at the limit
        margin = 2 * g.m * identity(2) - answer.limit * g.G
        return proofs.is_semidefinite(margin) and proofs.determinant(margin) == 0

    def cost(theta: Array) -> Fraction:
        return Fraction(sum((g.X @ theta - g.y) ** 2), 2 * len(g.y))

    # For a quadratic, a central difference is exact.
    slopes = array([(cost(g.theta + step) - cost(g.theta - step)) / 2 for step in identity(2)])
    return (
        proofs.equal(answer.gradient, slopes)
        if g.level == 1
        else proofs.equal(g.theta - answer.updated, g.rate * slopes)
    )


def _in_sequence(g: _Givens, s: _Solution) -> _Answer:
    halfway = array([s.updated[0], g.theta[1]])
    return _Answer(updated=array([halfway[0], g.theta[1] - g.rate * _gradient(g, halfway)[1]]))


WORDING = r"""
[question]
The cost is $J(\theta) = \frac{1}{2m} \lVert X\theta - y \rVert^2$, with $m = <<m if level == 3 else y|length>>$.
%% if level == 3
$$G = X^TX = <<G>>$$
Gradient descent converges from every start just when its rate $\alpha$ is below a threshold $\alpha_\text{max}$. Find that threshold.
%% else
$$X = <<X>>, \quad y = <<y>>, \quad \theta = <<theta>>$$
<% if level == 1 %>Compute the gradient at $\theta$.<% else %>Take one step of gradient descent with the rate $\alpha = <<rate>>$.<% endif %>
%% endif
[result]
%% if level == 1
$\nabla J = <<gradient>>$
%% elif level == 2
$\theta_\text{new} = <<updated>>$
%% else
$\alpha_\text{max} = <<limit>>$
%% endif
[working]
%% if level == 3
The gradient is $\frac{1}{m} G(\theta - \theta^*)$. So along an eigenvector of $G$ with eigenvalue $\lambda$, each step multiplies the distance from the optimum $\theta^*$ by $1 - \alpha\lambda/m$, which must stay above $-1$.
The eigenvalues add up to $\operatorname{tr} G = <<top + lower>>$ and multiply to $\det G = <<cross(G)>> = <<top * lower>>$, so they are $<<top>>$ and $<<lower>>$.
The factor reaches $-1$ first for the larger one, at $\alpha_\text{max} = \frac{2m}{<<top>>} = <<limit>>$.
%% else
Subtract the targets from the predictions: $$X\theta - y = <<X.dot(theta)>> - <<y>> = <<errors>>$$
Multiply by $X^T$ and average: $$\nabla J = \frac{1}{m} X^T(X\theta - y) = \frac{1}{<<y|length>>} <<X.T.dot(errors)>> = <<gradient>>$$
%% endif
%% if level == 2
Step against the gradient, in both entries at once: $$\theta - \alpha <<gradient>> = <<updated>>$$
%% endif
[check]
%% if level == 3
$1 - <<limit>> \cdot \frac{<<top>>}{<<m>>} = -1$: the error flips its sign and no longer shrinks.
%% else
The first entry of the gradient is the mean error: $\frac{<<total(errors)>>}{<<y|length>>} = <<gradient[0]>>$.
%% endif
[mistake]
<<["Reversing the sign, by subtracting predictions from targets.", "Using the new first entry while computing the second.", "Using the smaller eigenvalue."][level - 1]>>
"""

KIND = Kind(
    _Givens,
    _Answer,
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(
        Ask("gradient", r"$\nabla J$", levels=(1,)),
        Ask("updated", r"new $\theta$", levels=(2,)),
        Ask("limit", r"$\alpha_\text{max}$", levels=(3,)),
    ),
    mistakes=(
        Mistake(
            "The sign is reversed: use predictions minus targets.", lambda g, s: _Answer(gradient=-s.gradient), (1,)
        ),
        Mistake("You did not divide by $m$.", lambda g, s: _Answer(gradient=s.gradient * len(g.y)), (1,)),
        Mistake(
            "You stepped uphill. Subtract the gradient.", lambda g, s: _Answer(updated=2 * g.theta - s.updated), (2,)
        ),
        Mistake("You did not divide by $m$.", lambda g, s: _Answer(updated=g.theta - g.rate * g.X.T @ s.errors), (2,)),
        Mistake(r"You used the new $\theta_0$ to update $\theta_1$. Update both at once.", _in_sequence, (2,)),
        Mistake("The largest eigenvalue sets the limit.", lambda g, s: _Answer(limit=over(2 * g.m, s.lower)), (3,)),
        Mistake(
            "There it starts to overshoot; it diverges at twice that.",
            lambda g, s: _Answer(limit=over(g.m, s.top)),
            (3,),
        ),
        Mistake("You left out the factor $1/m$ of the cost.", lambda g, s: _Answer(limit=over(2, s.top)), (3,)),
    ),
)
