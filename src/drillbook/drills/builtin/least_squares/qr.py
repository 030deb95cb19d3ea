"""QR factorisation: the first column; 3×2; factor, then fit."""

import numpy as np

from drillbook.drills.builtin import proofs
from drillbook.drills.dice import Dice, Draws, dot, kept, largest, times, whole_lengths
from drillbook.drills.kind import ABSENT, Ask, Givens, Kind, Mistake, Record
from drillbook.maths.evaluation import exact
from drillbook.maths.evaluation.exact import Array, Number, array, identity, over, root, unit

# Orthogonal columns of length 3, and of length 7.
_FRAMES = ([(1, 2, 2), (2, 1, -2), (2, -2, 1)], [(2, 3, 6), (3, -6, 2), (6, 2, -3)])
_COLUMNS = [
    (1, 2, 2),
    (2, 4, 4),
    (2, 3, 6),
    (1, 4, 8),
    (4, 4, 7),
    (2, 6, 9),
    (6, 6, 7),
    (0, 3, 4),
    (0, 6, 8),
    (3, 4, 12),
]


class _Givens(Givens):
    X: Array = ABSENT
    Q: Array = ABSENT
    R: Array = ABSENT
    y: Array = ABSENT


class _Answer(Record):
    q: Array = ABSENT
    r: Number = ABSENT
    Q: Array = ABSENT
    R: Array = ABSENT
    theta: Array = ABSENT


class _Solution(_Answer):
    b: Array = ABSENT
    X: Array = ABSENT


def draw(dice: Dice, level: int) -> Draws:
    if level == 1:
        X = np.stack([whole_lengths(dice, _COLUMNS), dice.whole(-3, 3, 3)], axis=2)
        return kept(largest(np.cross(X[:, :, 0], X[:, :, 1])) > 0, X=X)
    frame = dice.shuffled(dice.shuffled(dice.pick(_FRAMES), 1), 2) * dice.nonzero(1, 3, 1) * dice.nonzero(1, 1, 3)
    T = np.triu(dice.nonzero(2, 2, 2))
    T[:, (0, 1), (0, 1)] = abs(T[:, (0, 1), (0, 1)])
    X = frame[:, :, :2] @ T
    if level == 2:
        return kept(largest(X) <= 9, X=X)
    y = times(frame, np.column_stack([dice.nonzero(2, 2), dice.nonzero(1)]))
    drawn = kept((dot(y, y) <= 150) & (largest(X) <= 9), X=X, y=y)
    return (dict(zip("QR", _factors(given["X"]), strict=True), y=given["y"]) for given in drawn)


def _factors(X: Array) -> tuple[Array, Array]:
    first, second = X.T
    q = unit(first)
    rest = second - (q @ second) * q
    return np.column_stack([q, unit(rest)]), array([[root(first @ first), q @ second], [0, root(rest @ rest)]])


def solve(g: _Givens) -> _Solution:
    if g.level == 3:
        return _Solution(theta=exact.solve(g.R, g.Q.T @ g.y), b=g.Q.T @ g.y, X=g.Q @ g.R)
    if g.level == 1:
        return _Solution(q=unit(g.X[:, 0]), r=root(g.X[:, 0] @ g.X[:, 0]))
    Q, R = _factors(g.X)
    return _Solution(Q=Q, R=R)


def prove(g: _Givens, answer: _Answer) -> bool:
    if g.level == 1:
        return bool(answer.q @ answer.q == 1) and proofs.equal(answer.r * answer.q, g.X[:, 0])
    Q, R = (answer.Q, answer.R) if g.level == 2 else (g.Q, g.R)
    factors = proofs.equal(Q.T @ Q, identity(2)) and R[1, 0] == 0 and proofs.determinant(R) != 0
    X = Q @ R
    return factors and (proofs.equal(X, g.X) if g.level == 2 else proofs.is_zero(X.T @ (g.y - X @ answer.theta)))


WORDING = r"""
[question]
%% if level == 1
In $X = QR$, where $Q$ has orthonormal columns and $R$ is upper triangular, find the first column $q_1$ of $Q$ and the entry $r_{11}$ of $R$.
$$X = <<X>>$$
%% elif level == 2
Factor $X = QR$, where $Q$ is $3 \times 2$ with orthonormal columns and $R$ is upper triangular.
$$X = <<X>>$$
%% else
Factor $X = QR$, and use the factors to find the $\theta$ that minimises $\lVert y - X\theta \rVert$.
$$X = <<X>>, \quad y = <<y>>$$
%% endif
[result]
%% if level == 1
$q_1 = <<factored(q)>>$ and $r_{11} = <<r>>$, or both with the other sign
%% elif level == 2
$Q = <<factored(Q)>>$ and $R = <<R>>$. A column of $Q$ may change sign with the same row of $R$.
%% else
$\theta = <<theta>>$
%% endif
[working]
%% if level == 1
The length of the first column is $r_{11} = \sqrt{<<squares(X.T[0])>>} = \sqrt{<<r * r>>} = <<r>>$.
Divide the column by it: $q_1 = \frac{1}{<<r>>} <<X.T[0]>> = <<q>>$.
%% else
%% set rest = R[1, 1] * Q.T[1]
Normalise the first column: $r_{11} = \sqrt{<<squares(X.T[0])>>} = <<R[0, 0]>>$, so $q_1 = <<factored(Q.T[0])>>$.
Remove its direction from the second: $$r_{12} = q_1^T <<X.T[1]>> = <<R[0, 1]>>, \quad <<X.T[1]>> - r_{12} q_1 = <<rest>>$$
Normalise what is left: $r_{22} = \sqrt{<<squares(rest)>>} = <<R[1, 1]>>$, so $q_2 = <<factored(Q.T[1])>>$.
%% endif
%% if level == 3
Because $Q^TQ = I$, the normal equation shrinks to $R\theta = Q^Ty$. Here $$R = <<R>>, \quad Q^Ty = <<b>>$$
Solve from the bottom up: the second entry of $\theta$ is $<<quotient(b[1], R[1, 1])>>$, and the first is $\frac{<<b[0]>> - <<p(R[0, 1])>> \cdot <<p(theta[1])>>}{<<R[0, 0]>>} = <<theta[0]>>$.
%% endif
[check]
<<["$q_1^Tq_1 = 1$", "$q_1^Tq_2 = 0$ and $QR = X$.", "The residuals are orthogonal to both columns: $X^T(y - X\\theta) = 0$."][level - 1]>>
[mistake]
<% if level == 3 %>Stopping at $Q^Ty$.<% else %>Leaving the columns of $Q$ at their old length.<% endif %>
"""

KIND = Kind(
    _Givens,
    _Answer,
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(
        Ask("q", "$q_1$", "signs", (1,)),
        Ask("r", "$r_{11}$", "signs", (1,)),
        Ask("Q", "$Q$", "signs", (2,)),
        Ask("R", "$R$", "signs", (2,)),
        Ask("theta", r"$\theta$", levels=(3,)),
    ),
    mistakes=(
        Mistake("You did not normalise: a column of $Q$ has length 1.", lambda g, s: _Answer(q=g.X[:, 0]), (1,)),
        Mistake("You left out the square root.", lambda g, s: _Answer(q=over(s.q, s.r), r=s.r**2), (1,)),
        Mistake(
            "You did not normalise: a column of $Q$ has length 1.", lambda g, s: _Answer(Q=s.Q * s.R.diagonal()), (2,)
        ),
        Mistake("You transposed $R$. It is upper triangular.", lambda g, s: _Answer(R=s.R.T), (2,)),
        Mistake("That is $Q^Ty$. Now solve with $R$.", lambda g, s: _Answer(theta=s.b), (3,)),
        Mistake(
            "You left out the entry above the diagonal.", lambda g, s: _Answer(theta=over(s.b, g.R.diagonal())), (3,)
        ),
    ),
    largest=170,
)
