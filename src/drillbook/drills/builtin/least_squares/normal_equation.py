"""The normal equation: three points; four points; two features."""

import numpy as np

from drillbook.drills.builtin import proofs
from drillbook.drills.builtin.pictures import fitting
from drillbook.drills.dice import Dice, Draws, determinants, gram, kept, largest, normals, times, with_ones
from drillbook.drills.kind import Ask, Givens, Kind, Mistake, Record
from drillbook.maths.evaluation.exact import Array, Number, adjugate, array, det, over


class _Givens(Givens):
    X: Array
    y: Array


class _Answer(Record):
    theta: Array


class _Solution(_Answer):
    e: Array
    G: Array
    b: Array
    block: Array
    d: Number
    adjugate: Array
    scaled: Array


def draw(dice: Dice, level: int) -> Draws:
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


def solve(g: _Givens) -> _Solution:
    G, b = g.X.T @ g.X, g.X.T @ g.y
    block = G[-2:, -2:]
    d, scaled = det(block), adjugate(block) @ b[-2:]
    intercept = [over(b[0], G[0, 0])] if g.level == 3 else []
    theta = array([*intercept, *over(scaled, d)])
    return _Solution(
        theta=theta, e=g.y - g.X @ theta, G=G, b=b, block=block, d=d, adjugate=adjugate(block), scaled=scaled
    )


def prove(g: _Givens, answer: _Answer) -> bool:
    return proofs.is_zero(g.X.T @ (g.y - g.X @ answer.theta)) and proofs.largest_minor(g.X) == len(answer.theta)


def _with(s: _Solution, last_two: Array) -> _Answer:
    return _Answer(theta=np.concatenate([s.theta[:-2], array(last_two)]))


def _end_points(g: _Givens, s: _Solution) -> _Answer:
    slope = over(g.y[-1] - g.y[0], g.X[-1, 1] - g.X[0, 1])
    # With the right slope the shortcut is as good as right, whatever its intercept.
    return _Answer(theta=s.theta if slope == s.theta[1] else array([g.y[0] - slope * g.X[0, 1], slope]))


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
    _Givens,
    _Answer,
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(Ask("theta", r"$\theta$"),),
    mistakes=(
        Mistake("You did not divide by the determinant.", lambda g, s: _with(s, s.scaled)),
        Mistake(
            "You did not change the signs of the adjugate's off-diagonal entries.",
            lambda g, s: _with(s, over((s.adjugate * array([[1, -1], [-1, 1]])) @ s.b[-2:], s.d)),
        ),
        Mistake(
            "You did not swap the diagonal entries in the adjugate.",
            lambda g, s: _with(s, over(s.adjugate[::-1, ::-1] @ s.b[-2:], s.d)),
        ),
        Mistake("That is the line through the two end points, which ignores the rest.", _end_points, (1, 2)),
        Mistake(
            "You fitted each column on its own, which works only when the columns are orthogonal.",
            lambda g, s: _Answer(theta=over(s.b, s.G.diagonal())),
        ),
    ),
    picture=lambda g, s: fitting.fitted_line(g.X[:, 1], g.y, *s.theta) if g.level < 3 else "",
)
