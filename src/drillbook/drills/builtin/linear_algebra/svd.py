"""The singular value decomposition: singular values; singular vectors; the best rank-one approximation."""

from fractions import Fraction

import numpy as np

from drillbook.drills import values
from drillbook.drills.builtin import proofs
from drillbook.drills.builtin.pictures import fitting
from drillbook.drills.builtin.pictures.linear_algebra import stretched_circle
from drillbook.drills.dice import Dice, Draws, determinants, gram, is_square, kept
from drillbook.drills.kind import ABSENT, Ask, Givens, Kind, Mistake, RealNumber, Record
from drillbook.maths.evaluation.exact import Array, Number, array, eigenvalues, identity, over, primitive
from drillbook.maths.evaluation.surds import approximate, square_root


class _Givens(Givens):
    A: Array


class _Answer(Record):
    first: RealNumber = ABSENT
    second: RealNumber = ABSENT
    right: Array = ABSENT
    left: Array = ABSENT
    nearest: Array = ABSENT
    error: RealNumber = ABSENT


class _Solution(_Answer):
    G: Array
    top: Number
    lower: Number
    shifted: Array
    other: Array


def draw(dice: Dice, level: int) -> Draws:
    """AᵀA is not diagonal and has whole eigenvalues. The singular values are their roots, and seldom whole."""
    A = dice.whole(-3, 3, 3, 2)
    G = gram(A)
    spread, coupling = abs(G[:, 0, 0] - G[:, 1, 1]), abs(G[:, 0, 1])
    fair = is_square(spread**2 + 4 * coupling**2) & (coupling > 0) & abs(A).sum(axis=2).all(axis=1)
    if level == 3:  # v has the entries 1 and 2 or 1 and 3, so that B is in fifths or tenths
        fair &= (2 * spread == 3 * coupling) | (3 * spread == 8 * coupling)
    return kept(fair & (determinants(G) > 0) & (determinants(G) <= 200), A=A)


def _root(square: Number) -> RealNumber:
    return square_root(Fraction(square))


def solve(g: _Givens) -> _Solution:
    G = g.A.T @ g.A
    top, lower = eigenvalues(G)
    shifted = G - top * identity(2)
    v, other = primitive(array([shifted[0, 1], -shifted[0, 0]])), primitive(shifted[0])
    nearest = over(np.outer(g.A @ v, v), v @ v) if g.level == 3 else ABSENT
    return _Solution(
        right=v,
        left=g.A @ v,
        nearest=nearest,
        first=_root(top),
        second=_root(lower),
        error=_root(lower),
        G=G,
        top=top,
        lower=lower,
        shifted=shifted,
        other=other,
    )


def prove(g: _Givens, answer: _Answer) -> bool:
    """By AAᵀ or by orthogonality, neither of which the solver uses."""
    if g.level == 1:
        shifted = (g.A @ g.A.T - np.diag([size * size] * 3) for size in (answer.first, answer.second))
        return not any(map(proofs.determinant, shifted)) and approximate(answer.first) > approximate(answer.second) > 0
    if g.level == 2:
        square = answer.first * answer.first
        is_top = values.is_rational(square) and proofs.is_top_eigenpair(g.A @ g.A.T, square, answer.left)
        parallel = proofs.largest_minor(array([answer.left @ g.A, answer.right])) == 1 and any(answer.right)
        return is_top and parallel and approximate(answer.first) > 0
    # Two parts of rank one with orthogonal rows and orthogonal columns are the two terms of the decomposition.
    rest = g.A - answer.nearest
    apart = proofs.is_zero(answer.nearest @ rest.T) and proofs.is_zero(answer.nearest.T @ rest)
    larger = (answer.nearest * answer.nearest).sum() > (rest * rest).sum() == answer.error * answer.error
    return apart and larger and proofs.largest_minor(answer.nearest) == 1 and approximate(answer.error) > 0


WORDING = r"""
%% macro rooted(square, value)
\sqrt{<<square>>}<% if total([value]) != "\\sqrt{" ~ square ~ "}" %> = <<value>><% endif %>
%%- endmacro
[question]
%% if level == 1
Find the singular values $\sigma_1 \ge \sigma_2$ of $A$.
%% elif level == 2
Find the largest singular value $\sigma_1$ of $A$, and its right and left singular vectors $v$ and $u$. Any non-zero multiple of each will do.
%% else
Find the matrix $B$ of rank one that is nearest to $A$ in the Frobenius norm, and the error $\lVert A - B \rVert_F$.
%% endif
$$A = <<A>>$$
[hint]
Type a root as sqrt(5), or give three significant figures.
[result]
%% if level == 1
$\sigma_1 = <<first>>$ and $\sigma_2 = <<second>>$
%% elif level == 2
$\sigma_1 = <<first>>$, with $v = <<right>>$ and $u = <<left>>$ or non-zero multiples
%% else
$B = <<factored(nearest)>>$, with the error $<<error>>$
%% endif
[working]
Take the dot products of the columns: $$A^TA = <<G>>$$
Its eigenvalues add up to $<<total(G.diagonal())>> = <<top + lower>>$ and multiply to $<<cross(G)>> = <<top * lower>>$, so they are $<<top>>$ and $<<lower>>$.
%% if level == 1
The singular values are their square roots: $\sigma_1 = <<rooted(top, first)>>$ and $\sigma_2 = <<rooted(lower, second)>>$.
%% else
<% if level == 2 %>So $\sigma_1 = <<rooted(top, first)>>$. <% endif %>The right singular vector $v$ is an eigenvector for the larger one: $$A^TA - <<top>>I = <<shifted>>$$ The first row asks for $<<combination(shifted[0], ["v_1", "v_2"])>> = 0$, so take $v = <<right>>$.
%% endif
%% if level == 2
$A$ sends it to the left one: $$u = Av = <<left>>$$ In the decomposition, each is scaled to length $1$.
%% elif level == 3
Keep only the first term of the decomposition. It projects each row of $A$ on $v$: $$B = \frac{(Av)v^T}{v^Tv} = \frac{1}{<<right.dot(right)>>} <<left>> <<right.reshape(1, -1)>>$$
The error is the singular value that was dropped: $\sigma_2 = <<rooted(lower, second)>>$.
%% endif
[check]
%% if level == 1
Their squares add up to the sum of all the squared entries of $A$: $$<<total((A * A).ravel())>> = <<top + lower>>$$
%% elif level == 2
$A$ stretches $v$ by $\sigma_1$, so the squared lengths have the ratio $\sigma_1^2$: $$\frac{<<squares(left)>>}{<<squares(right)>>} = <<top>>$$
%% else
The squared entries of what is left add up to $\sigma_2^2 = <<lower>>$: $$A - B = <<factored(A - nearest)>>$$
%% endif
[mistake]
<<["Stopping at the eigenvalues of $A^TA$, which are the squares of the singular values.", "Mixing up the sides: $v$ belongs to $A^TA$, and $u$ to $AA^T$.", "Not dividing by $v^Tv$. The term $\\sigma_1 uv^T$ needs vectors of length $1$."][level - 1]>>
"""


def picture(g: _Givens, s: _Solution) -> str:
    if g.level == 3:
        return fitting.projections(g.A, (0, 0), s.right)
    return stretched_circle(s.top**0.5, s.lower**0.5) if g.level == 1 else ""


KIND = Kind(
    _Givens,
    _Answer,
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(
        Ask("first", r"$\sigma_1$", levels=(1, 2), within=values.tolerance),
        Ask("second", r"$\sigma_2$", levels=(1,), within=values.tolerance),
        Ask("right", "$v$", "scale", levels=(2,)),
        Ask("left", "$u$", "scale", levels=(2,)),
        Ask("nearest", "$B$", levels=(3,)),
        Ask("error", "error", levels=(3,), within=values.tolerance),
    ),
    mistakes=(
        Mistake(
            "That is an eigenvalue of $A^TA$. Take its square root.",
            lambda g, s: _Answer(first=s.top, second=s.lower, error=s.lower),
        ),
        Mistake(
            "That is the length of a column, which is a singular value only if the columns are orthogonal.",
            lambda g, s: _Answer(first=_root(max(s.G.diagonal())), second=_root(min(s.G.diagonal()))),
            (1, 2),
        ),
        Mistake(
            "That belongs to the smaller singular value.",
            lambda g, s: _Answer(first=s.second, right=s.other, left=g.A @ s.other),
            (1, 2),
        ),
        Mistake(
            "You kept the term of the smaller singular value.", lambda g, s: _Answer(nearest=g.A - s.nearest), (3,)
        ),
        Mistake("You did not divide by $v^Tv$.", lambda g, s: _Answer(nearest=np.outer(s.left, s.right)), (3,)),
        Mistake("That is the singular value that is kept.", lambda g, s: _Answer(error=s.first), (3,)),
    ),
    picture=picture,
    largest=200,
)
