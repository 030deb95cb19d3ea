"""Positive definite?: a quadratic form; leading minors; the Cholesky factor."""

import numpy as np

from drillbook.drills.builtin import proofs
from drillbook.drills.dice import Dice, Draws, determinants, gram, kept, largest
from drillbook.drills.drill import Rejected
from drillbook.drills.kind import ABSENT, Ask, Givens, Kind, Mistake, Record
from drillbook.maths.evaluation.exact import Array, Number, array, det, over, primitive, root


class _Givens(Givens):
    coefficients: Array = ABSENT
    A: Array = ABSENT


class _Answer(Record):
    definite: bool = ABSENT
    det: int = ABSENT
    minors: Array = ABSENT
    factor: Array = ABSENT


class _Solution(_Answer):
    A: Array = ABSENT
    failing: int = ABSENT
    witness: Array | None = ABSENT
    blocks: list[Array] = ABSENT
    cofactors: list[Number] = ABSENT


def draw(dice: Dice, level: int) -> Draws:
    """The determinant is small, so that the verdict does not show in the size of the entries."""
    if level == 1:
        a, b, d = dice.whole(1, 9), dice.nonzero(6), dice.whole(1, 9)
        sign = np.where((a * d > b * b) & (dice.whole(0, 5) == 0), -1, 1)
        return kept(abs(a * d - b * b) <= 9, coefficients=np.stack([a, 2 * b, d], axis=1) * sign[:, None])
    if level == 3:
        U = np.triu(dice.nonzero(3, 3, 3), 1) + dice.whole(1, 3, 3, 1) * np.eye(3, dtype=int)
        return kept((largest(gram(U)) <= 19) & (U[:, 0, 0] * U[:, 1, 1] > 1), A=gram(U))
    upper = np.triu(dice.nonzero(3, 3, 3), 1)
    A = upper + upper.swapaxes(1, 2) + dice.whole(1, 5, 3, 1) * np.eye(3, dtype=int)
    second, third = determinants(A[:, :2, :2]), determinants(A)
    # The other cases are thinned, so that a positive determinant often misleads.
    misleading = (second < 0) & (third > 0)
    return kept((abs(third) <= 12) & (misleading | ((second > 0) & (dice.whole(0, 5) == 0))), A=A)


def _cholesky(A: Array) -> Array:
    L = array(0 * A)
    for row in range(len(A)):
        for column in range(row + 1):
            rest = A[row, column] - sum(L[row, :column] * L[column, :column])
            L[row, column] = root(rest) if row == column else over(rest, L[column, column])
    return L


def _witness(A: Array, size: int) -> Array:
    """A vector at which the form is not positive, if the leading minor of this size is the first that is not."""
    leading = [[1], [-A[0, 1], A[0, 0]]][size - 1] if size < 3 else np.cross(A[0], A[1])
    return primitive(array([*leading] + [0] * (len(A) - size)))


def solve(g: _Givens) -> _Solution:
    if g.level == 3:
        return _Solution(factor=_cholesky(g.A))
    A = g.A if g.level == 2 else over(g.coefficients[[[0, 1], [1, 2]],], array([[1, 2], [2, 1]]))
    minors = array([A[0, 0], *(det(A[:size, :size]) for size in range(2, len(A) + 1))])
    failing = next((size for size, minor in enumerate(minors, 1) if minor <= 0), 0)
    witness = _witness(A, failing) if failing else None
    if witness is not None and max(abs(witness)) > 9:
        raise Rejected("the witness is too large for a quick check")
    blocks = [np.delete(A[1:], column, axis=1) for column in range(3)] if g.level == 2 else []
    return _Solution(
        definite=not failing,
        det=minors[-1],
        minors=minors,
        A=A,
        failing=failing,
        witness=witness,
        blocks=blocks,
        cofactors=list(map(det, blocks)),
    )


def prove(g: _Givens, answer: _Answer) -> bool:
    if g.level == 1:  # q(x, 1) has no real root, and is positive somewhere
        a, b, d = g.coefficients
        return bool(-4 * answer.det == b * b - 4 * a * d and answer.definite == (b * b < 4 * a * d and a + b + d > 0))
    if g.level == 2:
        minors = [proofs.determinant(g.A[:size, :size]) for size in (1, 2, 3)]
        return list(answer.minors) == minors and answer.definite == (proofs.is_semidefinite(g.A) and minors[2] != 0)
    L = answer.factor
    return proofs.equal(L @ L.T, g.A) and proofs.is_zero(np.triu(L, 1)) and min(L.diagonal()) > 0


WORDING = r"""
[question]
%% if level == 1
Is this quadratic form positive definite?
$$q = <<combination(coefficients, ["x^2", "xy", "y^2"])>>$$
Also give $\det A$, where $A$ is the symmetric matrix with $q = v^TAv$ for $v = (x, y)^T$.
%% elif level == 2
Is $A$ positive definite?
$$A = <<A>>$$
Also give its leading principal minors $D_1$, $D_2$ and $D_3$, where $D_k$ comes from the first $k$ rows and columns.
%% else
Show that $A$ is positive definite by finding its Cholesky factor: the lower triangular $L$ with a positive diagonal and $LL^T = A$.
$$A = <<A>>$$
%% endif
[result]
%% if level == 3
$L = <<factor>>$
%% else
<<"Positive" if definite else "Not positive">> definite: <% if level == 1 %>$\det A = <<det>>$<<", but the diagonal is negative" if failing == 1 else "">><% else %>the minors are <<listed(minors)>><% endif %>
%% endif
[working]
%% if level == 1
The coefficient of $xy$ is shared between two entries, so halve it: $$A = <<A>>$$
The leading minors are $D_1 = <<A[0, 0]>>$ and $D_2 = <<cross(A)>> = <<det>>$.
%% elif level == 2
$D_1 = <<A[0, 0]>>$ and $D_2 = <<cross(A[:2].T[:2])>> = <<minors[1]>>$.
For $D_3$, the minors of the first row are $<<cross(blocks[0])>> = <<cofactors[0]>>$, then $<<cross(blocks[1])>> = <<cofactors[1]>>$, then $<<cross(blocks[2])>> = <<cofactors[2]>>$.
Expand with the signs $+, -, +$: $$<<A[0, 0]>> \cdot <<p(cofactors[0])>> - <<p(A[0, 1])>> \cdot <<p(cofactors[1])>> + <<p(A[0, 2])>> \cdot <<p(cofactors[2])>> = <<det>>$$
%% endif
%% if level < 3
By Sylvester's criterion, every leading minor must be positive. <% if definite %>Each one is.<% else %>$D_<<failing>>$ is not.<% endif %>
%% else
%% set L = factor
Each entry of $A$ is the dot product of two rows of $L$. The first column gives $l_{11} = \sqrt{<<A[0, 0]>>} = <<L[0, 0]>>$, then $l_{21} = \frac{<<A[1, 0]>>}{<<L[0, 0]>>} = <<L[1, 0]>>$ and $l_{31} = \frac{<<A[2, 0]>>}{<<L[0, 0]>>} = <<L[2, 0]>>$.
In the second column, first subtract what is known: $$l_{22} = \sqrt{<<A[1, 1]>> - <<squared(L[1, 0])>>} = <<L[1, 1]>>$$ $$l_{32} = \frac{<<A[2, 1]>> - <<products([L[2, 0]], [L[1, 0]])>>}{<<L[1, 1]>>} = <<L[2, 1]>>$$
Likewise in the third: $$l_{33} = \sqrt{<<A[2, 2]>> - <<squared(L[2, 0])>> - <<squared(L[2, 1])>>} = <<L[2, 2]>>$$
$L$ is invertible, so $v^TAv$, the squared length of $L^Tv$, is positive for every $v \neq 0$.
%% endif
[check]
%% if level == 3
The last two rows of $L$ must give $a_{32}$ back: $$<<products(L[2][:2], L[1][:2])>> = <<A[2, 1]>>$$
%% elif not definite
Here is a vector for which $v^TAv$ is not positive: $$v = <<witness>>, \quad Av = <<A.dot(witness)>>$$ $$<<products(witness, A.dot(witness))>> = <<witness.dot(A).dot(witness)>>$$
%% elif level == 1
Completing the square leaves two positive weights: $$q = <<combination([A[0, 0], over(det, A[0, 0])], ["\\left(" ~ combination([1, over(A[0, 1], A[0, 0])], ["x", "y"]) ~ "\\right)^2", "y^2"])>>$$
%% else
Then the other 2×2 principal minors must be positive too: $<<cross(A[::2].T[::2])>> = <<determinant(A[::2].T[::2])>>$ and $<<cross(blocks[0])>> = <<cofactors[0]>>$.
%% endif
[mistake]
<<["Taking positive coefficients for a proof, or putting the whole coefficient of $xy$ into both entries.", "Stopping at a positive diagonal or a positive determinant. Neither is enough.", "Not subtracting the earlier columns before taking the root or dividing."][level - 1]>>
"""


def _why_not(g: _Givens, s: _Solution) -> str:
    if s.det > 0:
        return "A positive determinant is not enough: two negative eigenvalues give one too."
    return "A positive diagonal is not enough." if s.det else "The determinant is zero, so it is only semidefinite."


KIND = Kind(
    _Givens,
    _Answer,
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(
        Ask("definite", "Positive definite?", levels=(1, 2)),
        Ask("det", r"$\det A$", levels=(1,)),
        Ask("minors", "$D_1, D_2, D_3$", levels=(2,)),
        Ask("factor", "$L$", levels=(3,)),
    ),
    mistakes=(
        Mistake(_why_not, lambda g, s: _Answer(definite=True), (1, 2)),
        Mistake(
            "You put the whole coefficient of $xy$ into both entries. Each gets half.",
            lambda g, s: _Answer(det=s.det - 3 * s.A[0, 1] ** 2),
            (1,),
        ),
        Mistake(
            "You added the middle term of the expansion; the signs go +, −, +.",
            lambda g, s: _Answer(minors=array([*s.minors[:2], s.A[0] @ s.cofactors])),
            (2,),
        ),
        Mistake("That is $L^T$. The zeros belong above the diagonal.", lambda g, s: _Answer(factor=s.factor.T), (3,)),
        Mistake(
            "That is the $L$ of elimination. Multiply each column by the root of its pivot.",
            lambda g, s: _Answer(factor=over(s.factor, s.factor.diagonal())),
            (3,),
        ),
    ),
)
