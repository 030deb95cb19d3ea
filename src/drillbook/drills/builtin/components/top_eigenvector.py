"""The top eigenvector: symmetric; not symmetric; 3×3."""

import numpy as np

from drillbook.drills.builtin import proofs
from drillbook.drills.dice import Dice, Draws, dot, kept, largest, outer
from drillbook.drills.kind import ABSENT, Ask, Givens, Kind, Mistake, Record
from drillbook.maths.evaluation.exact import Array, Number, array, det, identity, null_direction, over, root

# Drawn before the matrix: most small symmetric matrices with whole eigenvalues have the eigenvector (1, ±1).
DIRECTIONS = [(a, sign * b) for a, b in ((1, 2), (2, 1), (1, 3), (3, 1), (2, 3), (3, 2)) for sign in (1, -1)]


class _Givens(Givens):
    A: Array
    known: int = ABSENT


class _Answer(Record):
    eigenvalue: int = ABSENT
    vector: Array = ABSENT


class _Solution(_Answer):
    shifted: Array
    trace: int
    determinant: Number
    sum: int
    product: Number
    lower: int


def draw(dice: Dice, level: int) -> Draws:
    """A = cI + vuᵀ has the eigenvector v. In three dimensions A = cI + vvᵀ + j·uuᵀ, with u ⊥ v."""
    if level < 3:
        v = dice.pick(DIRECTIONS)
        u = v if level == 1 else dice.nonzero(3, 2)
        A = dice.whole(-6, 6, 1, 1) * np.eye(2, dtype=int) + outer(v, u)
        is_as_wanted = (level == 1) | (A[:, 0, 1] != A[:, 1, 0])
        return kept(is_as_wanted & (dot(u, v) > 0) & (largest(A) <= 11) & A.all(axis=(1, 2)), A=A)
    v, u = dice.whole(-2, 2, 3), dice.whole(-1, 1, 3)
    c, j = dice.nonzero(3), dice.nonzero(2)
    A = c[:, None, None] * np.eye(3, dtype=int) + outer(v, v) + j[:, None, None] * outer(u, u)
    fair = (dot(u, v) == 0) & u.any(axis=1) & (dot(v, v) > np.maximum(2, j * dot(u, u))) & (largest(A) <= 7)
    return kept(fair & ((A == 0).sum(axis=(1, 2)) <= 2), A=A, known=c)


def solve(g: _Givens) -> _Solution:
    trace, determinant = g.A.trace(), det(g.A)
    total, product = (trace - g.known, over(determinant, g.known)) if g.level == 3 else (trace, determinant)
    gap = root(total * total - 4 * product)
    top, lower = over(total + gap, 2), over(total - gap, 2)
    shifted = g.A - top * identity(len(g.A))
    return _Solution(
        eigenvalue=top,
        vector=null_direction(shifted),
        shifted=shifted,
        trace=trace,
        determinant=determinant,
        sum=total,
        product=product,
        lower=lower,
    )


def prove(g: _Givens, answer: _Answer) -> bool:
    if g.level == 3 and (g.known >= answer.eigenvalue or proofs.determinant(g.A - np.diag([g.known] * 3))):
        return False
    if g.level == 2:  # the other eigenvalue is the rest of the trace
        return bool(2 * answer.eigenvalue > g.A.trace()) and proofs.is_null_vector(
            g.A - np.diag([answer.eigenvalue] * 2), answer.vector
        )
    return proofs.is_top_eigenpair(g.A, answer.eigenvalue, answer.vector)


WORDING = r"""
[question]
Find the largest eigenvalue $\lambda$ of $A$, counting its sign, and an eigenvector $v \neq 0$ for it, of any length.
$$A = <<A>>$$
%% if level == 3
One of the lower eigenvalues is $<<known>>$.
%% endif
[result]
$\lambda = <<eigenvalue>>$, and $v = <<vector>>$ or any non-zero multiple
[working]
%% if level < 3
The eigenvalues add up to $\operatorname{tr} A = <<total(A.diagonal())>> = <<trace>>$, and multiply to $\det A = <<cross(A)>> = <<determinant>>$.
%% else
<<expanding(A)>>
The eigenvalues add up to $\operatorname{tr} A = <<total(A.diagonal())>> = <<trace>>$, and multiply to $\det A = <<determinant>>$.
So the two that are left add up to $<<trace>> - <<p(known)>> = <<sum>>$, and multiply to $\frac{<<determinant>>}{<<known>>} = <<product>>$.
%% endif
They are the roots of $<<combination([1, -sum, product], ["t^2", "t", ""])>>$, which are $<<eigenvalue>>$ and $<<lower>>$. The largest is $\lambda = <<eigenvalue>>$.
The eigenvector is orthogonal to every row of $$A - \lambda I = <<shifted>>$$ <<finding_a_null_vector(shifted)>>
[check]
$$Av = <<A.dot(vector)>> = <<p(eigenvalue)>> <<vector>>$$
[mistake]
%% if level == 2
Working with the columns. Unless $A$ is symmetric, that gives an eigenvector of $A^T$.
%% else
Taking the eigenvector of a lower eigenvalue. "Largest" counts the sign, so it is not always the farthest from zero.
%% endif
"""

KIND = Kind(
    _Givens,
    _Answer,
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(Ask("eigenvalue", r"$\lambda$"), Ask("vector", "$v$", "scale")),
    mistakes=(
        Mistake(
            "That belongs to a lower eigenvalue. The top one is the largest, counting its sign.",
            lambda g, s: _Answer(eigenvalue=s.lower, vector=null_direction(g.A - s.lower * identity(len(g.A)))),
        ),
        Mistake(
            "The diagonal holds the eigenvalues only in a triangular matrix.",
            lambda g, s: _Answer(eigenvalue=max(g.A.diagonal())),
        ),
        Mistake("You swapped the entries of the vector.", lambda g, s: _Answer(vector=array(s.vector[::-1])), (1, 2)),
        Mistake(
            "That is an eigenvector of $A^T$. Use the rows of $A - \\lambda I$, not its columns.",
            lambda g, s: _Answer(vector=null_direction(s.shifted.T)),
            (2,),
        ),
    ),
    largest=150,
)
