"""The rank: 3×2; 3×4; a repeated row."""

import numpy as np

from drillbook.drills.builtin import proofs
from drillbook.drills.dice import Dice, Draws, has_parallel_rows, kept, largest
from drillbook.drills.kind import Ask, Givens, Kind, Mistake, Record
from drillbook.maths.evaluation.exact import Array, array, echelon, null_vector, primitive
from drillbook.maths.printing.latex import combination


class _Givens(Givens):
    A: Array


class _Answer(Record):
    rank: int


class _Solution(_Answer):
    stages: list[tuple[str, Array]]
    witness: Array | None
    minor: Array


def draw(dice: Dice, level: int) -> Draws:
    """A product of thin factors, with ±1 in one cell for the full rank, so that the two look alike."""
    rows, inner, columns = ((3, 1, 2), (3, 2, 4), (3, 2, 3))[level - 1]
    limit = 4 if level == 1 else 2
    A = dice.nudged(dice.nonzero(limit, rows, inner) @ dice.whole(-limit, limit, inner, columns), dice.coin())
    if level == 1:
        return kept(A.all(axis=(1, 2)) & (largest(A) <= 12), A=A)
    fair = (A[:, 0, 0] == 1) & (A[:, 1, 0] != 0) & ~has_parallel_rows(A) & (largest(A) <= 5)
    if level == 3:
        repeated = np.take_along_axis(A, dice.whole(0, 2, 1, 1), axis=1)
        A = np.concatenate([A[:, :1], dice.shuffled(np.concatenate([A[:, 1:], repeated], axis=1), 1)], axis=1)
    return kept(fair, A=A)


def _stages(A: Array) -> list[tuple[str, Array]]:
    """The moves that clear each column without fractions, and the matrix after them."""
    stages, top = [], 0
    for column in range(A.shape[1]):
        below = [row for row in range(top, len(A)) if A[row, column]]
        if not below:
            continue
        A, moves = A.copy(), [f"rows {top + 1} and {below[0] + 1} swapped first"] if below[0] != top else []
        A[[top, below[0]]] = A[[below[0], top]]
        for row in below[1:]:
            own, pivots = primitive(array([A[top, column], -A[row, column]]))
            A[row] = own * A[row] + pivots * A[top]
            moves.append(rf"$R_{row + 1} \to {combination((own, pivots), (f'R_{row + 1}', f'R_{top + 1}'))}$")
        if moves:
            stages.append((", ".join(moves), A))
        top += 1
    return stages


def solve(g: _Givens) -> _Solution:
    stages, tall = _stages(g.A), g.A.T if g.level == 2 else g.A
    independent = tall[echelon(tall.T)[1]]
    return _Solution(
        rank=sum(map(any, stages[-1][1].tolist())),
        stages=stages,
        witness=null_vector(tall),
        minor=independent.T if g.level == 2 else independent,
    )


WORDING = r"""
[question]
%% if level == 3
Two examples in this design matrix are the same. Find its rank, which decides whether $A^TA$ is invertible.
%% else
Find the rank of $A$.
%% endif
$$A = <<A>>$$
[result]
The rank is $<<rank>>$<% if level == 3 %>, so $A^TA$ is <<"invertible" if rank == 3 else "singular">><% endif %>
[working]
%% for moves, stage in stages
Clear the entries below the pivot, with <<moves>>: $$<<stage>>$$
%% endfor
Row operations keep the rank. <<["One row is", "Two rows are", "Three rows are"][rank - 1]>> left that <<"is" if rank == 1 else "are">> not zero.
%% if level == 3
$A^TA$ is 3×3 and has the same rank as $A$, so it is invertible only if that is $3$.
%% endif
[check]
%% if witness is none
This square part of $A$ is invertible: $\det <<minor>> = <<determinant(minor)>>$.
%% elif level == 2
The rows are dependent: $$<<witness.reshape(1, -1)>> A = <<witness.dot(A).reshape(1, -1)>>$$
%% else
The columns are dependent: $$A <<witness>> = <<A.dot(witness)>>$$
%% endif
[mistake]
<<["Checking only two of the rows.", "Only looking for proportional rows. One row can be a combination of the other two.", "Thinking that a repeated row makes $A^TA$ singular. Only dependent columns do."][level - 1]>>
"""

KIND = Kind(
    _Givens,
    _Answer,
    draw,
    solve,
    prove=lambda g, answer: bool(answer.rank == proofs.largest_minor(g.A)),
    wording=WORDING,
    asks=(Ask("rank", "rank", choices=2),),
    mistakes=(
        Mistake("That is the most that the shape allows; here one is lost.", lambda g, s: _Answer(rank=min(g.A.shape))),
        Mistake("A repeated row costs no rank if the others are independent.", lambda g, s: _Answer(rank=2), (3,)),
    ),
)
