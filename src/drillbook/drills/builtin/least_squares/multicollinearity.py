"""Multicollinearity: a multiple; three features; equal predictions."""

import numpy as np

from drillbook.drills.builtin import proofs
from drillbook.drills.dice import Dice, Draws, has_parallel_rows, kept, largest, times, with_ones
from drillbook.drills.kind import ABSENT, Ask, Givens, Kind, Mistake, Record
from drillbook.maths.evaluation.exact import Array, Number, array, null_direction, over


class _Givens(Givens):
    X: Array
    theta: Array = ABSENT


class _Answer(Record):
    z: Array = ABSENT
    other: Array = ABSENT


class _Solution(_Answer):
    slope: Number = ABSENT
    offset: Number = ABSENT
    weights: Array = ABSENT


def draw(dice: Dice, level: int) -> Draws:
    """The relation comes first: the last feature is made of the others, and from level 2 of an offset too."""
    if level == 2:
        # The first rows differ in one feature at a time, so that each weight can be read off.
        start, steps = dice.whole(-2, 3, 1, 2), dice.nonzero(2, 1, 2) * np.array([[0, 0], [1, 0], [1, 1]])
        free = with_ones(np.concatenate([start + steps, dice.whole(-2, 3, 1, 2)], axis=1))
        X = np.concatenate([free, times(free, dice.nonzero(3, 3))[:, :, None]], axis=2)
        return kept((largest(X) <= 9) & ~has_parallel_rows(X) & ~has_parallel_rows(X.transpose(0, 2, 1)), X=X)
    base = dice.distinct(-3, 4, 4)
    first = base * (dice.pick((1, 1, 2, 3), 1) if level == 1 else 1)
    multiple, offset = base * dice.nonzero(5 if level == 1 else 3, 1), dice.nonzero(4, 1)
    second = multiple if level == 1 else multiple + offset
    X = with_ones(np.stack([first, second], axis=2))
    fair = (largest(X) <= 12) & (abs(first) != abs(second)).any(axis=1)
    return kept(fair, X=X, theta=dice.nonzero(3, 3)) if level == 3 else kept(fair, X=X)


def solve(g: _Givens) -> _Solution:
    if g.level == 2:
        z = null_direction(g.X)
        return _Solution(z=z, weights=over(-z[:3], z[3]))
    (_, x1, y1), (_, x2, y2) = g.X[:2]
    slope, z = over(y2 - y1, x2 - x1), null_direction(g.X)
    return _Solution(z=z, other=g.theta + z if g.level == 3 else ABSENT, slope=slope, offset=y1 - slope * x1)


WORDING = r"""
[question]
The columns of this design matrix are dependent.
$$X = <<X>><% if level == 3 %>, \quad \theta = <<theta>><% endif %>$$
%% if level == 3
Find a different vector $\theta'$ that makes the same predictions as $\theta$.
%% else
Show it, with a vector $z \neq 0$ such that $Xz = 0$.
%% endif
[result]
%% if level == 3
$\theta' = <<other>>$, or $\theta$ plus any other non-zero multiple of $z = <<z>>$
%% else
$z = <<z>>$ or any non-zero multiple
%% endif
[working]
%% if level == 2
Try $c_4 = a c_1 + b c_2 + d c_3$ for the columns $c_i$.
From row 1 to row 2, $c_3$ stays as it is, so $b = \frac{<<X[1, 3]>> - <<p(X[0, 3])>>}{<<X[1, 1]>> - <<p(X[0, 1])>>} = <<weights[1]>>$.
From row 2 to row 3, $c_2$ stays as it is, so $d = \frac{<<X[2, 3]>> - <<p(X[1, 3])>>}{<<X[2, 2]>> - <<p(X[1, 2])>>} = <<weights[2]>>$.
Row 1 then gives $a = <<X[0, 3]>> - (<<products(weights[1:], X[0][1:3])>>) = <<weights[0]>>$, and row 4 agrees.
Move everything to one side: $<<combination(z, ["c_1", "c_2", "c_3", "c_4"])>> = 0$. So $z = <<z>>$.
%% else
From the first two rows, the last column rises against the middle one with the slope $\frac{<<X[1, 2]>> - <<p(X[0, 2])>>}{<<X[1, 1]>> - <<p(X[0, 1])>>} = <<slope>>$.
The offset is $<<X[0, 2]>> - <<p(slope)>> \cdot <<p(X[0, 1])>> = <<offset>>$, and the other rows agree. With $c_1$ for the column of ones, $c_3 = <<combination([offset, slope], ["c_1", "c_2"])>>$.
Move everything to one side: $<<combination(z, ["c_1", "c_2", "c_3"])>> = 0$. So $z = <<z>>$.
%% endif
%% if level == 3
Adding $z$ changes no prediction: $$\theta' = \theta + z = <<other>>$$
%% endif
[check]
%% if level == 3
$$X\theta = X\theta' = <<X.dot(theta)>>$$
%% else
$$Xz = <<X.dot(z)>>$$
%% endif
[mistake]
<% if level == 1 %>Getting one feature's sign wrong, or swapping their weights.<% else %>Looking only for one feature that is a multiple of the other. The column of ones can be part of the relation.<% endif %>
"""

KIND = Kind(
    _Givens,
    _Answer,
    draw,
    solve,
    prove=lambda g, answer: proofs.is_null_vector(g.X, answer.other - g.theta if g.level == 3 else answer.z),
    wording=WORDING,
    asks=(Ask("z", "$z$", "scale", (1, 2)), Ask("other", r"$\theta'$", "scale", (3,), origin="theta")),
    mistakes=(
        Mistake(
            "One sign is wrong: move every term to one side.",
            lambda g, s: _Answer(z=np.append(s.z[:-1], -s.z[-1])),
            (1, 2),
        ),
        Mistake("You swapped the weights of the two features.", lambda g, s: _Answer(z=s.z[[0, 2, 1]]), (1,)),
        Mistake("You overlooked the column of ones.", lambda g, s: _Answer(z=np.append(0, s.z[1:])), (2,)),
        Mistake("The intercept must change too.", lambda g, s: _Answer(other=g.theta + s.z * array([0, 1, 1])), (3,)),
        Mistake(r"That vector predicts zero. Add it to $\theta$.", lambda g, s: _Answer(other=s.z), (3,)),
    ),
)
