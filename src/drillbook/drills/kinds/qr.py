from collections.abc import Iterable

import numpy as np

from drillbook.drills import proofs
from drillbook.drills.dice import Dice, dot, kept, largest, times, whole_lengths
from drillbook.drills.kind import Ask, Case, Kind, Mistake, Values
from drillbook.maths import exact
from drillbook.maths.exact import array, identity, over, root, unit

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


def draw(dice: Dice, level: int) -> Iterable[Values]:
    if level == 1:
        X = np.stack([whole_lengths(dice, _COLUMNS), dice.whole(-3, 3, 3)], axis=2)
        return kept(largest(np.cross(X[:, :, 0], X[:, :, 1])) > 0, X=X)
    frame = dice.shuffled(dice.shuffled(dice.pick(_FRAMES), 1), 2) * dice.nonzero(1, 3, 1) * dice.nonzero(1, 1, 3)
    T = np.triu(dice.nonzero(2 if level == 2 else 3, 2, 2))
    T[:, (0, 1), (0, 1)] = abs(T[:, (0, 1), (0, 1)])
    if level == 2:
        X = frame[:, :, :2] @ T
        return kept(largest(X) <= 9, X=X)
    y = times(frame, np.column_stack([dice.nonzero(2, 2), dice.nonzero(1)]))
    drawn = kept(dot(y, y) <= 150, Q=frame[:, :, :2], R=T, y=y)
    return ({**given, "Q": over(given["Q"], root(sum(given["Q"][:, 0] ** 2)))} for given in drawn)


def solve(c: Case) -> Values:
    if c.level == 3:
        return {"theta": exact.solve(c.R, c.Q.T @ c.y), "b": c.Q.T @ c.y}
    first, second = c.X.T
    q, length = unit(first), root(first @ first)
    if c.level == 1:
        return {"q": q, "r": length}
    rest = second - (q @ second) * q
    R = array([[length, q @ second], [0, root(rest @ rest)]])
    return {"Q": np.column_stack([q, unit(rest)]), "R": R, "rest": rest}


def prove(c: Case) -> bool:
    if c.level == 1:
        return bool(c.q @ c.q == 1) and proofs.equal(c.r * c.q, c.X[:, 0])
    factors = proofs.equal(c.Q.T @ c.Q, identity(2)) and c.R[1, 0] == 0 and proofs.determinant(c.R) != 0
    X = c.Q @ c.R
    return factors and (proofs.equal(X, c.X) if c.level == 2 else proofs.is_zero(X.T @ (c.y - X @ c.theta)))


KIND = Kind(
    "qr",
    draw,
    solve,
    prove,
    asks=(
        Ask("q", "$q_1$", "signs", (1,)),
        Ask("r", "$r_{11}$", "signs", (1,)),
        Ask("Q", "$Q$", "signs", (2,)),
        Ask("R", "$R$", "signs", (2,)),
        Ask("theta", r"$\theta$", levels=(3,)),
    ),
    mistakes=(
        Mistake("You did not normalise: a column of $Q$ has length 1.", lambda c: {"q": c.X[:, 0]}, (1,)),
        Mistake("You left out the square root.", lambda c: {"q": over(c.q, c.r), "r": c.r**2}, (1,)),
        Mistake("You did not normalise: a column of $Q$ has length 1.", lambda c: {"Q": c.Q * c.R.diagonal()}, (2,)),
        Mistake("You transposed $R$. It is upper triangular.", lambda c: {"R": c.R.T}, (2,)),
        Mistake("That is $Q^Ty$. Now solve with $R$.", lambda c: {"theta": c.b}, (3,)),
        Mistake("You left out the entry above the diagonal.", lambda c: {"theta": over(c.b, c.R.diagonal())}, (3,)),
    ),
    largest=170,
)
