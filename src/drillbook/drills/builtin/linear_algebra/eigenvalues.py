"""Eigenvalues: the characteristic polynomial; a block splits off; a function of the matrix."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

import numpy as np

from drillbook.drills.builtin import proofs
from drillbook.drills.dice import Dice, determinants, is_square, kept
from drillbook.drills.kind import Ask, Case, Kind, Mistake, Values
from drillbook.maths.evaluation.exact import array, det, eigenvalues, identity, inverse
from drillbook.maths.printing.latex import combination


def draw(dice: Dice, level: int) -> Iterable[Values]:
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


def _rising(values: Iterable[Any]) -> Any:
    return array(sorted(values))


def _mapped(values: Iterable[Any], power: int, shift: int) -> Any:
    return _rising(Fraction(value) ** power + shift for value in values)


def solve(c: Case) -> Values:
    block, working, apart = c.A, {}, []
    if c.level == 2:
        lines = {"row": c.A, "column": c.A.T}
        line, place = next((name, i) for name, M in lines.items() for i in range(3) if list(M[i]).count(0) == 2)
        block, apart = np.delete(np.delete(c.A, place, 0), place, 1), [c.A[place, place]]
        working = {"line": line, "place": place}
    roots = _rising(eigenvalues(block))
    # A root of zero leaves a bare λ, which goes first.
    brackets = ("(" + combination((1, -root), (r"\lambda", "")) + ")" for root in roots if root)
    return {
        "eigenvalues": _mapped(roots, c.power, c.shift) if c.level == 3 else _rising([*roots, *apart]),
        "factors": r"\lambda" * (0 in roots) + "".join(brackets),
        "block": block,
        "roots": roots,
        "apart": apart,
        "trace": block.trace(),
        "product": det(block),
        **working,
    }


def prove(c: Case) -> bool:
    """Two monic polynomials of degree n are the same if they agree at n points."""
    size = len(c.A)
    B = c.A
    if c.level == 3:
        B = (inverse(c.A) if c.power < 0 else np.linalg.matrix_power(c.A, c.power)) + c.shift * identity(size)
    return len(c.eigenvalues) == size and all(
        proofs.determinant(B - point * identity(size)) == np.prod(c.eigenvalues - point) for point in range(size)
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
    "eigenvalues",
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(Ask("eigenvalues", "eigenvalues", "set"),),
    mistakes=(
        Mistake(
            "That is the diagonal, but this matrix is not triangular.",
            lambda c: {"eigenvalues": _rising(c.A.diagonal())},
            (1, 2),
        ),
        Mistake(
            r"The roots of the quadratic have the wrong signs: a factor $\lambda - r$ has the root $r$.",
            lambda c: {"eigenvalues": _rising([*-c.roots, *c.apart])},
            (1, 2),
        ),
        Mistake("Those are the eigenvalues of $A$, not of $B$.", lambda c: {"eigenvalues": c.roots}, (3,)),
        Mistake(
            "Adding $cI$ adds $c$ to every eigenvalue.", lambda c: {"eigenvalues": _mapped(c.roots, c.power, 0)}, (3,)
        ),
        Mistake(
            "You shifted before taking the power. The power comes first.",
            lambda c: {"eigenvalues": _mapped(c.roots + c.shift, c.power, 0)},
            (3,),
        ),
    ),
)
