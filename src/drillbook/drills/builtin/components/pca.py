"""The first principal component: centred; not centred; with scores."""

import numpy as np

from drillbook.drills.builtin import proofs
from drillbook.drills.builtin.pictures import fitting
from drillbook.drills.dice import Dice, Draws, determinants, dot, gram, is_square, kept, largest, times
from drillbook.drills.kind import ABSENT, Ask, Givens, Kind, Mistake, Record
from drillbook.maths.evaluation.exact import Array, Number, eigenvalues, identity, null_direction, over


class _Givens(Givens):
    X: Array


class _Answer(Record):
    direction: Array = ABSENT
    variance: Number = ABSENT
    scores: Array = ABSENT


class _Solution(_Answer):
    mean: Array
    Z: Array
    M: Array
    top: Number
    lower: Number
    shifted: Array


def draw(dice: Dice, level: int) -> Draws:
    """The discriminant is a square, and no point lies on the axis, where it would show the answer."""
    Z, mean = dice.centred(3, 4, 2), dice.whole(1, 5, 2)
    M = gram(Z)
    tilt = M[:, 0, 0] - M[:, 1, 1]
    discriminant = tilt**2 + 4 * M[:, 0, 1] ** 2
    v = np.stack([2 * M[:, 0, 1], np.rint(np.sqrt(discriminant)).astype(int) - tilt], axis=1)
    across = v[:, ::-1] * [1, -1]
    fair = is_square(discriminant) & (M[:, 0, 1] != 0) & (determinants(M) > 0) & (largest(Z) <= 3)
    fair &= times(Z, across).all(axis=1) & (M[:, 0, 0] * M[:, 1, 1] <= 200)
    # With the mean along an axis, leaving the data uncentred would find that axis too.
    fair &= (level == 1) | ((dot(mean, v) != 0) & (dot(mean, across) != 0))
    return kept(fair, X=Z if level == 1 else Z + mean[:, None, :])


def solve(g: _Givens) -> _Solution:
    mean = over(g.X.sum(axis=0), len(g.X))
    Z = g.X - mean
    M = Z.T @ Z
    top, lower = eigenvalues(M)
    v = null_direction(M - top * identity(2))
    return _Solution(
        direction=v,
        variance=over(top, len(Z) - 1),
        scores=Z @ v,
        mean=mean,
        Z=Z,
        M=M,
        top=top,
        lower=lower,
        shifted=M - top * identity(2),
    )


def prove(g: _Givens, answer: _Answer) -> bool:
    n, v = len(g.X), answer.direction
    stretched = n * g.X - g.X.sum(axis=0)  # n times the deviations
    along, across = stretched @ v, stretched @ (v[::-1] * [1, -1])
    principal = along @ across == 0 and along @ along > across @ across
    if g.level == 3 and not proofs.equal(n * answer.scores, along):
        return False
    return bool(principal and answer.variance * (n - 1) * n * n * (v @ v) == along @ along)


WORDING = r"""
[question]
Each row of $X$ is one of $n = <<X|length>>$ <<"centred " if level == 1 else "">>points.
$$X = <<X>>$$
Find the direction $v \neq 0$ of the first principal component, of any length, and the variance along it, dividing by $n - 1$.
%% if level == 3
Also give the score of each centred point on it, to any common scale.
%% endif
[result]
$v = <<direction>>$ or any non-zero multiple, with variance $<<variance>>$<% if level == 3 %>. The scores are proportional to <<listed(scores)>>.<% endif %>
[working]
%% set centred = "X" if level == 1 else "Z"
%% if level > 1
The columns have the means <<listed(mean)>>. Subtract them: $$Z = <<Z>>$$
%% endif
Leave the division by $n - 1$ until the end: $$M = <<centred>>^T<<centred>> = <<M>>$$
The eigenvalues add up to $\operatorname{tr} M = <<top + lower>>$ and multiply to $\det M = <<cross(M)>> = <<top * lower>>$, so they are $<<top>>$ and $<<lower>>$.
The direction is orthogonal to the rows of $$M - <<top>>I = <<shifted>>$$ <<finding_a_null_vector(shifted)>>
The variance along it is $<<quotient(top, (X|length) - 1)>>$.
%% if level == 3
Project the centred points. Dividing by the length of $v$ would give the scores in the data's own units: $$Zv = <<scores>>$$
%% endif
[check]
$$Mv = <<M.dot(direction)>> = <<top>> v$$
[mistake]
<% if level == 1 %>Taking the regression line. It minimises vertical distances; the principal axis minimises perpendicular ones.<% else %>Not centring first, which pulls the axis towards the mean.<% endif %>
"""

KIND = Kind(
    _Givens,
    _Answer,
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(Ask("direction", "$v$", "scale"), Ask("variance", "variance"), Ask("scores", "scores", "scale", (3,))),
    mistakes=(
        Mistake(
            "That is the regression line, which measures errors vertically.", lambda g, s: _Answer(direction=s.M[0])
        ),
        Mistake(
            "That is the second component, with the least variance.",
            lambda g, s: _Answer(direction=s.direction[::-1] * [1, -1], variance=over(s.lower, len(g.X) - 1)),
        ),
        Mistake("You did not divide by $n - 1$.", lambda g, s: _Answer(variance=s.top)),
        Mistake(
            "You divided by $n$; this one divides by $n - 1$.", lambda g, s: _Answer(variance=over(s.top, len(g.X)))
        ),
        Mistake(
            "You projected the points without centring them.", lambda g, s: _Answer(scores=g.X @ s.direction), (3,)
        ),
    ),
    picture=lambda g, s: fitting.projections(g.X, s.mean, s.direction),
    largest=200,
)
