"""A linear system: one elimination; elimination in two rounds; a free variable."""

import numpy as np

from drillbook.drills.builtin import proofs
from drillbook.drills.builtin.pictures.linear_algebra import crossing_lines
from drillbook.drills.dice import Dice, Draws, has_parallel_rows, kept, largest, times
from drillbook.drills.kind import ABSENT, Ask, Givens, Kind, Mistake, Record
from drillbook.maths.evaluation.exact import Array, array, over
from drillbook.maths.printing.latex import combination


class _Givens(Givens):
    A: Array
    b: Array


class _Answer(Record):
    solution: Array = ABSENT
    direction: Array = ABSENT


class _Solution(_Answer):
    rows: Array
    rounds: list[tuple[str, Array]]
    U: Array
    right: Array


def draw(dice: Dice, level: int) -> Draws:
    """A = LU, so that every multiplier is whole. At level 3 the last row of U is zero."""
    size = 2 if level == 1 else 3
    L = np.tril(dice.nonzero(3 if level == 1 else 2, size, size), -1) + np.eye(size, dtype=int)
    U, x = np.triu(dice.nonzero(3, size, size)), dice.nonzero(4, size)
    U[:, 0, 0] = dice.whole(1, 4 if level == 1 else 2)
    if level == 3:
        U[:, 2], x[:, 2] = 0, 0
        U[:, :, 2] = times(U[:, :, :2], dice.nonzero(3, 2))
    A = L @ U
    fair = (largest(A) <= (9 if level == 1 else 7)) & A.all(axis=(1, 2)) & ~has_parallel_rows(A)
    return kept(fair & (largest(times(A, x)) <= 20) & (U[:, 1, -1] != 0), A=A, b=times(A, x))


def _rounds(rows: Array) -> list[tuple[str, Array]]:
    """The moves that clear each column, and the augmented matrix after them."""
    rounds = []
    for top in range(len(rows) - 1):
        rows, moves = rows.copy(), []
        for row in range(top + 1, len(rows)):
            multiplier = over(rows[row, top], rows[top, top])
            rows[row] -= multiplier * rows[top]
            moves.append(rf"$R_{row + 1} \to {combination((1, -multiplier), (f'R_{row + 1}', f'R_{top + 1}'))}$")
        rounds.append((" and ".join(moves), rows))
    return rounds


def _substituted(U: Array, right: Array, free: int = 0, sign: int = -1) -> Array:
    """From the last row up. An unknown without a pivot is `free`."""
    x = array([free] * len(U))
    for row in reversed(range(len(U))):
        if U[row, row]:
            x[row] = over(right[row] + sign * sum(U[row, row + 1 :] * x[row + 1 :]), U[row, row])
    return x


def solve(g: _Givens) -> _Solution:
    rows = np.column_stack([g.A, g.b])
    rounds = _rounds(rows)
    U, right = rounds[-1][1][:, :-1], rounds[-1][1][:, -1]
    direction = _substituted(U, 0 * right, free=1) if g.level == 3 else ABSENT
    return _Solution(solution=_substituted(U, right), direction=direction, rows=rows, rounds=rounds, U=U, right=right)


def prove(g: _Givens, answer: _Answer) -> bool:
    if not proofs.equal(g.A @ answer.solution, g.b):
        return False
    if g.level < 3:
        return bool(proofs.determinant(g.A))
    return proofs.is_null_vector(g.A, answer.direction) and answer.solution[2] == 0 != answer.direction[2]


WORDING = r"""
%% macro terms(row, values)
<% for a, value in zip(row, values) %> <<"-" if a < 0 else "+">> <<a|abs>> \cdot <<p(value)>><% endfor %>
%%- endmacro
%% set names = ["x", "y", "z"][:A|length]
[question]
%% if level < 3
Solve for <<listed(names)>>.
%% else
The solutions $(x, y, z)$ of this system form a line.
%% endif
%% for row, value in zip(A, b)
$$<<combination(row, names)>> = <<value>>$$
%% endfor
%% if level == 3
Find the solution $p$ that has $z = 0$, and a direction $d \neq 0$ of the line, of any length.
%% endif
[result]
%% if level < 3
<% for name in names %>$<<name>> = <<solution[loop.index0]>>$<<"" if loop.last else ", ">><% endfor %>
%% else
$p = <<solution>>$, and $d = <<direction>>$ or any non-zero multiple
%% endif
[working]
Write each equation as a row, with its right-hand side last: $$<<rows>>$$
%% for moves, stage in rounds
Clear the $<<names[loop.index0]>>$ column below its pivot, with <<moves>>: $$<<stage>>$$
%% endfor
%% if level < 3
%% for row in range(A|length)|reverse
%% if loop.first
The last row says $<<combination(U[row], names)>> = <<right[row]>>$<% if U[row, row] != 1 %>, so $<<names[row]>> = <<solution[row]>>$<% endif %>.
%% else
Put <<"that" if loop.index == 2 else "both">> into row <<row + 1>>: $$<<combination([U[row, row]], [names[row]])>><<terms(U[row][row + 1:], solution[row + 1:])>> = <<right[row]>>$$ So $<<names[row]>> = <<solution[row]>>$.
%% endif
%% endfor
%% else
%% set y = combination([solution[1], direction[1]], ["", "t"])
The last row is all zero, so $z$ is free: call it $t$. Row 2 says $<<combination(U[1], ["x", "y", "t"])>> = <<right[1]>>$, so $y = <<y>>$.
Put that into row 1: $$<<combination(U[0], ["x", "(" ~ y ~ ")", "t"])>> = <<right[0]>>$$ So $x = <<combination([solution[0], direction[0]], ["", "t"])>>$.
The constants make $p$, and the coefficients of $t$ make $d$. Every solution is $p + td$.
%% endif
[check]
%% if level < 3
The last equation holds as it was given: $$<<terms(A[-1], solution).lstrip(" +")>> = <<b[-1]>>$$
%% else
In the last equation, $p$ gives the right-hand side and $d$ gives zero: $$<<terms(A[-1], solution).lstrip(" +")>> = <<b[-1]>>$$ $$<<terms(A[-1], direction).lstrip(" +")>> = 0$$
%% endif
[mistake]
<<"Leaving the right-hand side out of a row operation." if level < 3 else "Keeping the sign of the $t$ terms when they move to the other side.">>
"""

KIND = Kind(
    _Givens,
    _Answer,
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(
        Ask("solution", "$(x, y)$", levels=(1,)),
        Ask("solution", "$(x, y, z)$", levels=(2,)),
        Ask("solution", "$p$", levels=(3,)),
        Ask("direction", "$d$", "scale", levels=(3,)),
    ),
    mistakes=(
        Mistake(
            "You left the right-hand side out of the row operations.",
            lambda g, s: _Answer(solution=_substituted(s.U, g.b)),
        ),
        Mistake(
            "A known term changes its sign when it moves to the other side.",
            lambda g, s: _Answer(solution=_substituted(s.U, s.right, sign=1)),
        ),
        Mistake(
            "The terms of the free variable change their sign when they move to the other side.",
            lambda g, s: _Answer(direction=s.direction * array([-1, -1, 1])),
            (3,),
        ),
        Mistake(
            "That is another solution. A direction is the difference of two solutions.",
            lambda g, s: _Answer(direction=s.solution + s.direction),
            (3,),
        ),
    ),
    picture=lambda g, s: crossing_lines(g.A, s.solution) if g.level == 1 else "",
)
