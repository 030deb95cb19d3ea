"""The normal equation: three points; four points; two features."""

from collections.abc import Iterable

import numpy as np

from drillbook.drills.builtin import proofs
from drillbook.drills.builtin.pictures import fitting
from drillbook.drills.dice import Dice, determinants, gram, kept, largest, normals, times, with_ones
from drillbook.drills.kind import Ask, Case, Kind, Mistake, Values
from drillbook.maths.evaluation.exact import adjugate, array, det, over


def draw(dice: Dice, level: int) -> Iterable[Values]:
    """y = Xθ + r, where r is orthogonal to the columns of X and is not zero."""
    if level == 2:
        X = with_ones(np.sort(dice.distinct(-2, 3, 4)))
        first, last = normals(X[:, :3]) * dice.whole(-2, 2, 1), normals(X[:, 1:]) * dice.whole(-2, 2, 1)
        r = np.pad(first, ((0, 0), (0, 1))) + np.pad(last, ((0, 0), (1, 0)))
        doubled_theta = dice.nonzero(5, 2)
        doubled = times(X, doubled_theta) + r
        halves = (doubled_theta % 2).any(axis=1) & (doubled % 2 == 0).all(axis=1)
        return kept(halves & r.any(axis=1) & (largest(doubled) <= 14), X=X, y=doubled // 2)
    # Centred features keep the three-parameter fit small enough for the hand.
    X = with_ones(np.sort(dice.distinct(-2, 4, 3)) if level == 1 else dice.centred(2, 4, 2))
    r = normals(X) * dice.nonzero(1, 1)
    y = times(X, dice.nonzero(3, X.shape[2])) + r
    small = (largest(y) <= 9) & (largest(r) <= 4) & (largest(X) <= (4 if level == 1 else 2))
    return kept(small & (determinants(gram(X)) != 0), X=X, y=y)


def solve(c: Case) -> Values:
    G, b = c.X.T @ c.X, c.X.T @ c.y
    block = G[-2:, -2:]
    d, scaled = det(block), adjugate(block) @ b[-2:]
    intercept = [over(b[0], G[0, 0])] if c.level == 3 else []
    theta = array([*intercept, *over(scaled, d)])
    working = {"G": G, "b": b, "block": block, "d": d, "adjugate": adjugate(block), "scaled": scaled}
    return {"theta": theta, "e": c.y - c.X @ theta, **working}


def prove(c: Case) -> bool:
    return proofs.is_zero(c.X.T @ (c.y - c.X @ c.theta)) and proofs.largest_minor(c.X) == len(c.theta)


def _with(c: Case, last_two: object) -> Values:
    return {"theta": np.concatenate([c.theta[:-2], array(last_two)])}


def _end_points(c: Case) -> Values:
    slope = over(c.y[-1] - c.y[0], c.X[-1, 1] - c.X[0, 1])
    # With the right slope the shortcut is as good as right, whatever its intercept.
    return {"theta": c.theta if slope == c.theta[1] else array([c.y[0] - slope * c.X[0, 1], slope])}


WORDING = r"""
[question]
%% if level < 3
Fit $\hat y = \theta_0 + \theta_1 x$ by least squares. The first column of $X$ is for the intercept.
%% else
Fit $\hat y = \theta_0 + \theta_1 x_1 + \theta_2 x_2$ by least squares. The first column of $X$ is for the intercept.
%% endif
$$X = <<X>>, \quad y = <<y>>$$
Find $\theta$.
[result]
$\theta = <<theta>>$, so $\hat y = <<combination(theta, ["", "x"] if level < 3 else ["", "x_1", "x_2"])>>$
[working]
Form both sides of the normal equation $X^TX\theta = X^Ty$: $$X^TX = <<G>>, \quad X^Ty = <<b>>$$
%% if level < 3
The determinant is $\det(X^TX) = <<cross(G)>> = <<d>>$.
For the inverse, swap the diagonal, negate the other two entries, and divide by the determinant: $$\theta = \frac{1}{<<d>>} <<adjugate>> <<b>> = \frac{1}{<<d>>} <<scaled>> = <<theta>>$$
%% else
Both features sum to zero, so the first row stands alone: $\theta_0 = \frac{<<b[0]>>}{<<G[0, 0]>>} = <<theta[0]>>$.
The other two rows are a $2 \times 2$ system, with determinant $<<cross(block)>> = <<d>>$.
Swap its diagonal, negate the other two entries, and divide: $$\begin{bmatrix} \theta_1 \\ \theta_2 \end{bmatrix} = \frac{1}{<<d>>} <<adjugate>> <<b[1:]>> = <<theta[1:]>>$$
%% endif
[check]
The residuals must be orthogonal to every column of $X$: $$e = y - X\theta = <<e>>, \quad X^Te = <<X.T.dot(e)>>$$
[mistake]
Forgetting to divide by the determinant, or to change the two signs in the adjugate.
"""

KIND = Kind(
    "normal-equation",
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(Ask("theta", r"$\theta$"),),
    mistakes=(
        Mistake("You did not divide by the determinant.", lambda c: _with(c, c.scaled)),
        Mistake(
            "You did not change the signs of the adjugate's off-diagonal entries.",
            lambda c: _with(c, over((c.adjugate * array([[1, -1], [-1, 1]])) @ c.b[-2:], c.d)),
        ),
        Mistake(
            "You did not swap the diagonal entries in the adjugate.",
            lambda c: _with(c, over(c.adjugate[::-1, ::-1] @ c.b[-2:], c.d)),
        ),
        Mistake("That is the line through the two end points, which ignores the rest.", _end_points, (1, 2)),
        Mistake(
            "You fitted each column on its own, which works only when the columns are orthogonal.",
            lambda c: {"theta": over(c.b, c.G.diagonal())},
        ),
    ),
    picture=lambda c: fitting.fitted_line(c.X[:, 1], c.y, *c.theta) if c.level < 3 else "",
)
