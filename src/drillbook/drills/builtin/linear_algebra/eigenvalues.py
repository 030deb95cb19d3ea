"""Eigenvalues: the characteristic polynomial; a block splits off; a function of the matrix."""

from collections.abc import Iterable
from fractions import Fraction

import numpy as np

from drillbook.drills.builtin import proofs
from drillbook.drills.dice import Dice, Draws, determinants, is_square, kept
from drillbook.drills.kind import ABSENT, Ask, Givens, Kind, Mistake, Record
from drillbook.maths.evaluation.exact import Array, Number, array, det, eigenvalues, identity, inverse
from drillbook.maths.printing.latex import combination


class _Givens(Givens):
    A: Array
    power: int = ABSENT
    shift: int = ABSENT


class _Answer(Record):
    eigenvalues: Array


class _Solution(_Answer):
    factors: str
    block: Array
    roots: Array
    apart: list[int]
    trace: int
    product: Number
    line: str  # with two zeros, at level 2
    place: int


def draw(dice: Dice, level: int) -> Draws:
    """The 2×2 block is not symmetric, and has two different whole eigenvalues."""
    A = dice.nonzero(6 if level == 1 else 5, 2, 2)
    trace = A[:, 0, 0] + A[:, 1, 1]
    square = trace**2 - 4 * determinants(A)
    fair = (square > 0) & is_square(abs(square)) & (A[:, 0, 1] != A[:, 1, 0])
    if level == 1:
        return kept(fair, A=A)
    if level == 3:
        power = dice.pick((-1, 2, 3))
        small = (power != 3) | (abs(trace) + np.sqrt(abs(square)) <= 8)  # no cube above 64
        return kept(fair & small & (determinants(A) != 0), A=A, power=power, shift=dice.nonzero(4))
    whole = dice.nonzero(5, 3, 3)
    whole[:, 1:, 1:], whole[:, 0, 1:] = A, 0
    whole = np.where(dice.coin()[:, None, None], whole, whole.swapaxes(1, 2))
    order = dice.distinct(0, 2, 3)
    whole = whole[np.arange(dice.size)[:, None, None], order[:, :, None], order[:, None, :]]
    return kept(fair, A=whole)


def _rising(values: Iterable[Number]) -> Array:
    return array(sorted(values))


def _mapped(values: Iterable[Number], power: int, shift: int) -> Array:
    return _rising(Fraction(value) ** power + shift for value in values)


def solve(g: _Givens) -> _Solution:
    block, apart, line, place = g.A, [], "", 0
    if g.level == 2:
        lines = {"row": g.A, "column": g.A.T}
        line, place = next((name, i) for name, M in lines.items() for i in range(3) if list(M[i]).count(0) == 2)
        block, apart = np.delete(np.delete(g.A, place, 0), place, 1), [g.A[place, place]]
    roots = _rising(eigenvalues(block))
    # A root of zero leaves a bare λ, which goes first.
    brackets = ("(" + combination((1, -root), (r"\lambda", "")) + ")" for root in roots if root)
    return _Solution(
        eigenvalues=_mapped(roots, g.power, g.shift) if g.level == 3 else _rising([*roots, *apart]),
        factors=(r"\lambda" if 0 in roots else "") + "".join(brackets),
        block=block,
        roots=roots,
        apart=apart,
        trace=block.trace(),
        product=det(block),
        line=line,
        place=place,
    )


def prove(g: _Givens, answer: _Answer) -> bool:
    """Two monic polynomials of degree n are the same if they agree at n points."""
    size = len(g.A)
    B = g.A
    if g.level == 3:
        B = (inverse(g.A) if g.power < 0 else np.linalg.matrix_power(g.A, g.power)) + g.shift * identity(size)
    return len(answer.eigenvalues) == size and all(
        proofs.determinant(B - point * identity(size)) == np.prod(answer.eigenvalues - point) for point in range(size)
    )


WORDING = r"""
%% set name = "M" if level == 2 else "A"
[question]
%% if level == 3
Find both eigenvalues of $B = <<combination([1, shift], ["A^{" ~ power ~ "}", "I"])>>$, in any order.
%% else
Find <<"both" if level == 1 else "all three">> eigenvalues of $A$, in any order.<<" If one is a double root, repeat it." if level == 2 else "">>
%% endif
$$A = <<A>>$$
[result]
The eigenvalues<<" of $B$" if level == 3 else "">> are <<listed(eigenvalues)>>
[working]
%% if level == 2
Expand $\det(A - \lambda I)$ along <<line>> <<place + 1>>, which has two zeros. That gives the factor $<<apart[0]>> - \lambda$, so $<<apart[0]>>$ is an eigenvalue.
The other two are those of the block without row <<place + 1>> and column <<place + 1>>: $$M = <<block>>$$
%% elif level == 3
There is no need to compute $B$. Start with the eigenvalues of $A$.
%% endif
<<"The eigenvalues" if level == 1 else "They">> are the roots of $\det(<<name>> - \lambda I)$, which is $$(<<block[0, 0]>> - \lambda)(<<block[1, 1]>> - \lambda) - <<p(block[0, 1])>> \cdot <<p(block[1, 0])>>$$
Multiply out and factorise: $$<<combination([1, -trace, product], ["\\lambda^2", "\\lambda", ""])>> = <<factors>>$$ The roots are <<listed(roots)>>.
%% if level == 3
$B$ has the eigenvectors of $A$, and each $\lambda$ becomes $<<combination([1, shift], ["\\lambda^{" ~ power ~ "}", ""])>>$: <% for root in roots %>$$<<total([p(root) ~ "^{" ~ power ~ "}", shift])>> = <<(over(1, root) if power < 0 else root ** power) + shift>>$$ <% endfor %>
%% endif
[check]
%% if level == 3
The eigenvalues of $A$ add up to its trace, $<<total(A.diagonal())>> = <<trace>>$, and multiply to its determinant, $<<cross(A)>> = <<product>>$.
%% else
They add up to the trace, $<<total(A.diagonal())>> = <<A.trace()>>$. <<"They" if level == 1 else "Those of $M$">> multiply to <<"the" if level == 1 else "its">> determinant, $<<cross(block)>> = <<product>>$.
%% endif
[mistake]
<<["Reading them off the diagonal, which works for a triangular matrix but not here.", "Multiplying the whole cubic out, which hides the factor that you already have.", "Applying the power to each entry of $A$. It applies to each eigenvalue."][level - 1]>>
"""

KIND = Kind(
    _Givens,
    _Answer,
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(Ask("eigenvalues", "eigenvalues", "set"),),
    mistakes=(
        Mistake(
            "That is the diagonal, but this matrix is not triangular.",
            lambda g, s: _Answer(eigenvalues=_rising(g.A.diagonal())),
            (1, 2),
        ),
        Mistake(
            r"The roots of the quadratic have the wrong signs: a factor $\lambda - r$ has the root $r$.",
            lambda g, s: _Answer(eigenvalues=_rising([*-s.roots, *s.apart])),
            (1, 2),
        ),
        Mistake("Those are the eigenvalues of $A$, not of $B$.", lambda g, s: _Answer(eigenvalues=s.roots), (3,)),
        Mistake(
            "Adding $cI$ adds $c$ to every eigenvalue.",
            lambda g, s: _Answer(eigenvalues=_mapped(s.roots, g.power, 0)),
            (3,),
        ),
        Mistake(
            "You shifted before taking the power. The power comes first.",
            lambda g, s: _Answer(eigenvalues=_mapped(s.roots + g.shift, g.power, 0)),
            (3,),
        ),
    ),
)
