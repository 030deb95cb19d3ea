"""Gradient descent: the gradient; one step; the largest rate."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

import numpy as np

from drillbook.drills.builtin import proofs
from drillbook.drills.dice import Dice, kept, largest, positive_definite, times, with_ones
from drillbook.drills.kind import Ask, Case, Kind, Mistake, Values
from drillbook.maths.evaluation.exact import array, eigenvalues, identity, over


def draw(dice: Dice, level: int) -> Iterable[Values]:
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


def _gradient(c: Case, theta: Any) -> Any:
    return over(c.X.T @ (c.X @ theta - c.y), len(c.y))


def solve(c: Case) -> Values:
    if c.level == 3:
        top, lower = eigenvalues(c.G)
        return {"limit": over(2 * c.m, top), "top": top, "lower": lower}
    gradient = _gradient(c, c.theta)
    updated = c.theta - c.rate * gradient if c.level == 2 else None
    return {"gradient": gradient, "updated": updated, "errors": c.X @ c.theta - c.y}


def prove(c: Case) -> bool:
    if c.level == 3:  # a step multiplies the error by I − αG/m, whose lowest eigenvalue is −1 at the limit
        margin = 2 * c.m * identity(2) - c.limit * c.G
        return proofs.is_semidefinite(margin) and proofs.determinant(margin) == 0

    def cost(theta: Any) -> Fraction:
        return Fraction(sum((c.X @ theta - c.y) ** 2), 2 * len(c.y))

    # For a quadratic, a central difference is exact.
    slopes = array([(cost(c.theta + step) - cost(c.theta - step)) / 2 for step in identity(2)])
    return proofs.equal(c.gradient, slopes) if c.level == 1 else proofs.equal(c.theta - c.updated, c.rate * slopes)


def _in_sequence(c: Case) -> Values:
    halfway = array([c.updated[0], c.theta[1]])
    return {"updated": array([halfway[0], c.theta[1] - c.rate * _gradient(c, halfway)[1]])}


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
    "gradient-step",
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
        Mistake("The sign is reversed: use predictions minus targets.", lambda c: {"gradient": -c.gradient}, (1,)),
        Mistake("You did not divide by $m$.", lambda c: {"gradient": c.gradient * len(c.y)}, (1,)),
        Mistake("You stepped uphill. Subtract the gradient.", lambda c: {"updated": 2 * c.theta - c.updated}, (2,)),
        Mistake("You did not divide by $m$.", lambda c: {"updated": c.theta - c.rate * c.X.T @ c.errors}, (2,)),
        Mistake(r"You used the new $\theta_0$ to update $\theta_1$. Update both at once.", _in_sequence, (2,)),
        Mistake("The largest eigenvalue sets the limit.", lambda c: {"limit": over(2 * c.m, c.lower)}, (3,)),
        Mistake(
            "There it starts to overshoot; it diverges at twice that.", lambda c: {"limit": over(c.m, c.top)}, (3,)
        ),
        Mistake("You left out the factor $1/m$ of the cost.", lambda c: {"limit": over(2, c.top)}, (3,)),
    ),
)
