"""Gradients in matrix form: a symmetric quadratic form; a non-symmetric matrix; a squared norm."""

from fractions import Fraction

from drillbook.drills.builtin import proofs
from drillbook.drills.builtin.calculus import _differences as differences
from drillbook.drills.builtin.calculus._polynomials import Polynomial
from drillbook.drills.dice import Dice, Draws, kept, largest, times
from drillbook.drills.kind import ABSENT, Ask, Givens, Kind, Mistake, RealNumber, Record
from drillbook.maths.evaluation.exact import Array, Number, array, over


class _Givens(Givens):
    A: Array
    b: Array
    x: Array
    is_halved: bool


class _Answer(Record):
    gradient: Array


class _Solution(_Answer):
    scale: Number
    quadratic: Array = ABSENT
    held: Polynomial = ABSENT
    errors: Array = ABSENT
    rest: Array = ABSENT


def draw(dice: Dice, level: int) -> Draws:
    x, is_halved = dice.nonzero(3, 2), dice.coin()
    if level == 3:
        A, errors = dice.nonzero(3, 2, 2), dice.nonzero(3, 2)
        b = times(A, x) - errors
        fair = (A[:, 0, 1] != A[:, 1, 0]) & (largest(b) <= 7) & b.any(axis=1)
        return kept(fair & (A[:, :, 1] * x[:, 1:] != b).all(axis=1), A=A, b=b, x=x, is_halved=is_halved)
    A = dice.nonzero(4, 2, 2)
    if level == 1:
        A[:, 1, 0] = A[:, 0, 1]
    # At level 2 the entries off the diagonal neither agree nor cancel.
    fair = ((level == 1) | (abs(A[:, 0, 1]) != abs(A[:, 1, 0]))) & (largest(times(A, x)) <= 12)
    is_halved &= (A[:, 0, 1] + A[:, 1, 0]) % 2 == 0
    return kept(fair, A=A, b=dice.nonzero(5, 2), x=x, is_halved=is_halved)


def solve(g: _Givens) -> _Solution:
    scale, ((a, upper), (lower, _)) = Fraction(1, 2) if g.is_halved else 1, g.A
    if g.level == 3:
        errors = g.A @ g.x - g.b
        return _Solution(
            gradient=2 * scale * (g.A.T @ errors), errors=errors, rest=g.A[:, 1] * g.x[1] - g.b, scale=scale
        )
    quadratic = scale * ((g.A + g.A.T) @ g.x)
    held = Polynomial.of((scale * a, scale * (upper + lower) * g.x[1] + g.b[0], 0), "t")
    return _Solution(gradient=quadratic + g.b, quadratic=quadratic, held=held, scale=scale)


def prove(g: _Givens, answer: _Answer) -> bool:
    def f(*entries: Number) -> RealNumber:
        x = array(entries)
        whole = sum((g.A @ x - g.b) ** 2) if g.level == 3 else x @ g.A @ x
        return over(whole, 2 if g.is_halved else 1) + (0 if g.level == 3 else g.b @ x)

    return proofs.equal(answer.gradient, differences.gradient(f, g.x))


def _wrong_factor(g: _Givens, s: _Solution) -> _Answer:
    linear = 0 if g.level == 3 else g.b
    return _Answer(gradient=over(s.gradient - linear, 2) + linear)


WORDING = r"""
%% set half = "\\frac{1}{2} " if is_halved else ""
%% set two = "" if is_halved else "2"
[question]
Find the gradient of $f$ at the given $x$, as a column.
$$f(x) = <<half>><% if level == 3 %>\lVert Ax - b \rVert^2<% else %>x^TAx + b^Tx<% endif %>$$
$A = <<A>>$, $b = <<b>>$, $x = <<x>>$
[result]
$\nabla f = <<gradient>>$
[working]
%% if level == 1
As $A$ is symmetric, $<<half>>x^TAx$ has the gradient $<<two>>Ax$: $$<<two>><<A>> <<x>> = <<quadratic>>$$
%% elif level == 2
As $A$ is not symmetric, $<<half>>x^TAx$ has the gradient $<<half>>(A + A^T)x$: $$<<half>><<A + A.T>> <<x>> = <<quadratic>>$$
%% endif
%% if level < 3
The term $b^Tx$ has the gradient $b$. Add it: $$<<quadratic>> + <<b>> = <<gradient>>$$
%% else
Start inside the norm: $$r = Ax - b = <<A.dot(x)>> - <<b>> = <<errors>>$$
With respect to $r$, the gradient of $<<half>>\lVert r \rVert^2$ is $<<two>>r$. The chain rule carries it back through $A^T$, so $\nabla f = <<two>>A^Tr$: $$<<two>><<A.T>> <<errors>> = <<gradient>>$$
%% endif
[check]
%% if level < 3
Hold $x_2$ at $<<x[1]>>$ and write $t$ for $x_1$. Then $f$ is $<<held.tex>>$ plus a constant. Its slope at $t = <<x[0]>>$ is $<<held.by("t").added_up(x[0])>>$, the first entry.
%% else
Hold $x_2$ at $<<x[1]>>$ and write $t$ for $x_1$. Then $<<"2" if is_halved else "">>f$ is $(<<combination([A[0, 0], rest[0]], ["t", ""])>>)^2 + (<<combination([A[1, 0], rest[1]], ["t", ""])>>)^2$. At $t = <<x[0]>>$ the slope of $f$ is $<<products(2 * scale * errors, A.T[0])>> = <<gradient[0]>>$, the first entry.
%% endif
[mistake]
<<["Losing the factor $2$ that the quadratic term brings.", "Using $2Ax$ as the gradient of $x^TAx$. That needs a symmetric $A$.", "Multiplying by $A$ where the chain rule has $A^T$."][level - 1]>>
"""

KIND = Kind(
    _Givens,
    _Answer,
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(Ask("gradient", r"$\nabla f$"),),
    mistakes=(
        Mistake("You lost the factor $2$ that comes from the square.", _wrong_factor, (1, 3)),
        Mistake(
            r"You left out the factor $\frac{1}{2}$.",
            lambda g, s: _Answer(gradient=2 * s.gradient - (g.b if g.level < 3 else 0)) if g.is_halved else None,
        ),
        Mistake("You left out $b$, the gradient of $b^Tx$.", lambda g, s: _Answer(gradient=s.quadratic), (1, 2)),
        Mistake(
            "$A$ is not symmetric, so use $A + A^T$ for $2A$.",
            lambda g, s: _Answer(gradient=2 * s.scale * (g.A @ g.x) + g.b),
            (2,),
        ),
        Mistake("Use $A + A^T$ for $2A^T$.", lambda g, s: _Answer(gradient=2 * s.scale * (g.A.T @ g.x) + g.b), (2,)),
        Mistake("Multiply by $A^T$, not by $A$.", lambda g, s: _Answer(gradient=2 * s.scale * (g.A @ s.errors)), (3,)),
        Mistake(
            "You left out the inner derivative: multiply by $A^T$.",
            lambda g, s: _Answer(gradient=2 * s.scale * s.errors),
            (3,),
        ),
        Mistake("The sign is reversed: the inside is $Ax - b$.", lambda g, s: _Answer(gradient=-s.gradient), (3,)),
    ),
)
