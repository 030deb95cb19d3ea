"""The matrix product: rows times columns; shapes and transposes; a diagonal in between."""

import numpy as np

from drillbook.drills.builtin import proofs
from drillbook.drills.dice import Dice, Draws, kept, largest
from drillbook.drills.kind import ABSENT, Ask, Givens, Kind, Mistake, Record
from drillbook.maths.evaluation.exact import Array, array


class _Givens(Givens):
    A: Array
    D: Array = ABSENT
    B: Array


class _Answer(Record):
    product: Array


class _Solution(_Answer):
    left: Array
    right: Array
    layers: list[Array]


def draw(dice: Dice, level: int) -> Draws:
    if level == 2:
        A, B = dice.whole(-3, 4, 2, 3), dice.whole(-3, 4, 2, 3)
        # With more brackets, a row times a column would not fit a phone.
        narrow = (A < 0).sum(axis=2).max(axis=1) + (B < 0).sum(axis=2).max(axis=1) <= 3
        wide = kept(narrow & ((A == 0).sum(axis=(1, 2)) + (B == 0).sum(axis=(1, 2)) <= 2), A=A, B=B)
        return ({"A": given["A"].T, "B": given["B"].T} if index % 2 else given for index, given in enumerate(wide))
    A, B = dice.nonzero(4, 2, 2), dice.nonzero(4 if level == 1 else 3, 2, 2)
    if level == 1:
        return kept(largest(A @ B) <= 20, A=A, B=B)
    D = dice.pick((-2, -1, 2, 3), 2, 1) * np.eye(2, dtype=int)
    return kept((largest(A @ D) <= 9) & (largest(A @ D @ B) <= 25), A=A, D=D, B=B)


def _factors(g: _Givens) -> tuple[Array, Array]:
    if g.level == 2:
        return (g.A.T, g.B) if len(g.A) == 3 else (g.A, g.B.T)
    return g.A * g.D.diagonal() if g.level == 3 else g.A, g.B


def solve(g: _Givens) -> _Solution:
    left, right = _factors(g)
    product = array([[sum(row * column) for column in right.T] for row in left])
    layers = [np.outer(column, row) for column, row in zip(left.T, right, strict=True)]
    return _Solution(product=product, left=left, right=right, layers=layers)


def prove(g: _Givens, answer: _Answer) -> bool:
    """The product acts on each of two independent vectors as its factors do in turn."""
    probes = array([[1, 1], [1, -1]])
    if g.level == 2:
        return proofs.equal(
            answer.product @ probes, g.A.T @ (g.B @ probes) if len(g.A) == 3 else g.A @ (g.B.T @ probes)
        )
    return proofs.equal(answer.product @ probes, g.A @ (g.D @ (g.B @ probes) if g.level == 3 else g.B @ probes))


WORDING = r"""
%% set tall = A|length == 3
%% set name = ["AB", "A^TB" if tall else "AB^T", "ADB"][level - 1]
[question]
%% if level == 2
One of the products $A^TB$ and $AB^T$ is a 2×2 matrix. Call it $C$, and compute it.
$$A = <<A>>$$
$$B = <<B>>$$
%% else
Compute the matrix product $C = <<name>>$.
$$A = <<A>>, \quad B = <<B>>$$
%% endif
%% if level == 3
$$D = <<D>>$$
%% endif
[result]
$C = <<name>> = <<product>>$
[working]
%% if level == 2
A product has the rows of its first factor and the columns of its second. So $<<name>>$, a 2×3 times a 3×2, is the one: $$<<"A^T" if tall else "B^T">> = <<left if tall else right>>$$
%% endif
%% if level < 3
Entry $c_{ij}$ is row $i$ of $<<"A^T" if tall else "A">>$ times column $j$ of $<<"B^T" if level == 2 and not tall else "B">>$. In the first row: <% for j in range(2) %>$$<<products(left[0], right.T[j])>> = <<product[0, j]>>$$ <% endfor %>
In the second row: <% for j in range(2) %>$$<<products(left[1], right.T[j])>> = <<product[1, j]>>$$ <% endfor %>
%% else
A diagonal matrix on the right scales the columns, here by <<listed(D.diagonal())>>: $$AD = <<left>>$$
Multiply each column of $AD$ by the matching row of $B$: <% for k in range(2) %>$$<<left.T[k]>> <<right[k].reshape(1, -1)>> = <<layers[k]>>$$ <% endfor %>
Add these two outer products: $$C = <<product>>$$
%% endif
[check]
The left matrix of the last product, times the row sums of the right one, gives the row sums of $C$: $$<<left>> <<right.sum(axis=1)>> = <<product.sum(axis=1)>>$$
[mistake]
<<["Multiplying entry by entry, or in the other order: $BA$ is not $AB$.", "Swapping the roles of $A$ and $B$, which gives the transpose of $C$.", "Scaling the rows of $A$. That is $DA$, not $AD$."][level - 1]>>
"""


def _reshaped(g: _Givens, s: _Solution) -> _Answer:
    return _Answer(product=g.A.reshape(2, 3) @ g.B.reshape(3, 2))


KIND = Kind(
    _Givens,
    _Answer,
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(Ask("product", "$C$"),),
    mistakes=(
        Mistake(
            "You multiplied entry by entry. Take rows times columns.", lambda g, s: _Answer(product=g.A * g.B), (1,)
        ),
        Mistake("That is $BA$. The order matters.", lambda g, s: _Answer(product=g.B @ g.A), (1,)),
        Mistake("You used the rows of $B$, not its columns.", lambda g, s: _Answer(product=g.A @ g.B.T), (1,)),
        Mistake("That is the transpose: the first factor gives the rows.", lambda g, s: _Answer(product=s.product.T)),
        Mistake("You refilled the matrix in reading order. A transpose turns each row into a column.", _reshaped, (2,)),
        Mistake(
            "That is $DAB$. On the right, $D$ scales columns.", lambda g, s: _Answer(product=g.D @ g.A @ g.B), (3,)
        ),
        Mistake("That is $ABD$. On the left, $D$ scales rows.", lambda g, s: _Answer(product=g.A @ g.B @ g.D), (3,)),
    ),
)
