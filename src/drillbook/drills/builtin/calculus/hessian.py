"""The Hessian: the matrix; classify a stationary point; find the extremum."""

import numpy as np

from drillbook.drills.builtin import proofs
from drillbook.drills.builtin.calculus import _differences as differences
from drillbook.drills.builtin.calculus._polynomials import (
    Polynomial,
    gradients,
    hessians,
    with_linear_part,
    with_powers,
)
from drillbook.drills.dice import Dice, Draws, determinants, kept, largest
from drillbook.drills.kind import ABSENT, Ask, Givens, Kind, Mistake, Record
from drillbook.maths.evaluation.exact import Array, Number, array, det, over, primitive, root

CUBICS = [((3, 0), (1, 1), (0, 2)), ((0, 3), (2, 0), (1, 1)), ((2, 1), (2, 0), (0, 2)), ((1, 2), (2, 0), (0, 2))]
MINIMUM, SADDLE, MAXIMUM = 1, 0, -1


class _Givens(Givens):
    terms: Array
    point: Array = ABSENT
    is_minimum: bool = ABSENT


class _Answer(Record):
    hessian: Array = ABSENT
    det: Number = ABSENT
    shape: int = ABSENT
    extremum: Array = ABSENT


class _Solution(_Answer):
    f: Polynomial
    across: Array = ABSENT
    saddle: Array = ABSENT
    m: int = ABSENT
    quadratic: Polynomial = ABSENT
    both: list[Array] = ABSENT


def draw(dice: Dice, level: int) -> Draws:
    point = dice.nonzero(2, 2)
    if level == 3:  # the stationary points lie on y = mx, at x = r and x = s
        a, c, (m, r), s = dice.nonzero(1), dice.nonzero(3), (dice.nonzero(2), dice.nonzero(3)), dice.whole(-3, 3)
        coefficients = np.stack([a, c * m * m - 3 * a * (r + s) // 2, -2 * c * m, c, 3 * a * r * s], axis=1)
        terms = with_powers(coefficients, dice.pick([((3, 0), (2, 0), (1, 1), (0, 2), (1, 0))]))
        fair = ((r + s) % 2 == 0) & (a * c * (r - s) > 0) & (largest(terms[:, :4]) <= 9)
        return kept(fair, terms=terms, is_minimum=c > 0)
    if level == 1:
        mixed = dice.pick([(2, 1), (1, 2), (2, 2), (3, 1), (1, 3)], 1)
        powers = np.concatenate([mixed, dice.whole(2, 3, 2, 1) * np.eye(2, dtype=int)], axis=1)
        terms = with_powers(np.hstack([dice.whole(1, 2, 1), dice.nonzero(3, 2)]), powers)
        return kept(largest(hessians(terms, point)) <= 30, terms=terms, point=point)
    terms = with_powers(np.hstack([dice.nonzero(1, 1), dice.nonzero(5, 2)]), dice.pick(CUBICS))
    terms, H = with_linear_part(terms, -gradients(terms, point)), hessians(terms, point)
    # The diagonal has one sign, so that it never gives a saddle away.
    fair = (H[:, 0, 0] * H[:, 1, 1] > 0) & (determinants(H) != 0) & (largest(H) <= 12) & (largest(terms) <= 15)
    return kept(fair, terms=terms, point=point)


def solve(g: _Givens) -> _Solution:
    f = Polynomial(g.terms)
    if g.level == 3:
        a, square, mixed, last, linear = g.terms[:, 0]
        m = over(-mixed, 2 * last)
        quadratic = (3 * a, 2 * square + mixed * m, linear)
        gap = root(quadratic[1] ** 2 - 4 * quadratic[0] * linear)
        both = [over(sign * gap - quadratic[1], 6 * a) * array([1, m]) for sign in (-1, 1)]
        saddle, extremum = sorted(both, key=lambda point: det(f.hessian(point)))
        return _Solution(extremum=extremum, saddle=saddle, f=f, m=m, quadratic=Polynomial.of(quadratic), both=both)
    H = f.hessian(g.point)
    shape = SADDLE if det(H) < 0 else MINIMUM if H[0, 0] > 0 else MAXIMUM
    return _Solution(hessian=H, det=det(H), shape=shape, f=f, across=primitive(array([-H[0, 1], H[0, 0]])))


def _shape(H: Array) -> int:
    return MINIMUM if proofs.is_semidefinite(H) else MAXIMUM if proofs.is_semidefinite(-H) else SADDLE


def prove(g: _Givens, answer: _Answer) -> bool:
    f, point = differences.in_two_variables(g.terms), answer.extremum if g.level == 3 else g.point
    H = differences.hessian(f, point)
    if g.level == 1:
        return proofs.equal(answer.hessian, H)
    if not (proofs.is_zero(differences.gradient(f, point)) and proofs.determinant(H)):
        return False
    if g.level == 3:  # a cubic has at most one strict minimum: the line through two would hold two
        return _shape(H) == (MINIMUM if g.is_minimum else MAXIMUM)
    return bool(answer.det == proofs.determinant(H) and answer.shape == _shape(H))


def _by_the_diagonal(g: _Givens, s: _Solution) -> _Answer | None:
    return _Answer(shape=MINIMUM if s.hessian[0, 0] > 0 else MAXIMUM) if s.shape == SADDLE else None


WORDING = r"""
%% set fx, fy = f.by("x"), f.by("y")
[question]
%% if level == 1
Find the Hessian $H$ of $f$ at $(x, y) = (<<point[0]>>, <<point[1]>>)$.
%% elif level == 2
The point $(x, y) = (<<point[0]>>, <<point[1]>>)$ is stationary. Find the determinant of the Hessian $H$ there, and classify the point.
%% else
Find the point $(x, y)$ where $f$ has a local <<"minimum" if is_minimum else "maximum">>.
%% endif
$$f = <<f.tex>>$$
%% if level == 2
For its type, answer $1$ for a local minimum, $-1$ for a local maximum or $0$ for a saddle.
%% endif
[result]
%% if level == 1
$H = <<hessian>>$
%% elif level == 2
$\det H = <<det>>$, type $<<shape>>$: a <<["saddle", "local minimum", "local maximum"][shape]>>
%% else
$(x, y) = (<<extremum[0]>>, <<extremum[1]>>)$
%% endif
[working]
The first derivatives are $f_x = <<fx.tex>>$ and $f_y = <<fy.tex>>$.
%% if level == 3
Both must vanish. The second gives $y = <<combination([m], ["x"])>>$, which turns the first into $<<quadratic.tex>>$. Its roots give the stationary points <<points(both)|replace("$, $", "$ and $")>>.
%% endif
%% if level == 1
%% for name, second in (("xx", fx.by("x")), ("xy", fx.by("y")), ("yy", fy.by("y")))
<<"Differentiate again:" if loop.first else "Likewise">> $f_{<<name>>} = <<second.tex>>$<% if second.filled(*point) != second.tex %>, which at the point is $<<second.filled(*point)>> = <<second.at(*point)>>$<% endif %>.
%% endfor
%% else
Differentiate again: $f_{xx} = <<fx.by("x").tex>>$, $f_{xy} = <<fx.by("y").tex>>$ and $f_{yy} = <<fy.by("y").tex>>$.
%% endif
%% if level < 3
<<"Arrange them" if level == 1 else "Put in the point">>: $$H = \begin{bmatrix} f_{xx} & f_{xy} \\ f_{xy} & f_{yy} \end{bmatrix} = <<hessian>>$$
%% else
At <<points([saddle])>> the Hessian's determinant is $<<cross(f.hessian(saddle))>> = <<determinant(f.hessian(saddle))>>$. It is negative, so that is a saddle.
At <<points([extremum])>> it is $<<cross(f.hessian(extremum))>> = <<determinant(f.hessian(extremum))>>$. It is positive and $f_{yy}$ is <<"positive" if is_minimum else "negative">>, so that is the <<"minimum" if is_minimum else "maximum">>.
%% endif
%% if level == 2
The determinant is $<<cross(hessian)>> = <<det>>$.
<% if shape %>It is positive, so $f$ curves the same way in every direction. As $f_{xx}$ is <<"positive, that is upwards" if shape > 0 else "negative, that is downwards">>.<% else %>It is negative, so $f$ curves upwards in one direction and downwards in another.<% endif %>

%% endif
[check]
%% if level == 1
The other order gives the same mixed derivative: by $x$, $<<fy.tex>>$ has the derivative $<<fy.by("x").tex>>$.
%% elif level == 2
Along $v = (<<across[0]>>, <<across[1]>>)$ the second derivative is $v^THv = <<across.dot(hessian).dot(across)>>$. Its sign is <<"that of" if shape else "opposite to that of">> $f_{xx}$.
%% else
At that point $f_x$ is $<<fx.added_up(*extremum)>>$ and $f_y$ is $<<fy.added_up(*extremum)>>$.
%% endif
[mistake]
<<["Doubling the mixed derivative. Each of its two entries holds it once.", "Judging by the diagonal alone. A large mixed derivative makes a saddle.", "Taking any stationary point for the extremum. One of them is a saddle."][level - 1]>>
"""

KIND = Kind(
    _Givens,
    _Answer,
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(
        Ask("hessian", "$H$", levels=(1,)),
        Ask("det", r"$\det H$", levels=(2,)),
        Ask("shape", "type", levels=(2,), choices=3),
        Ask("extremum", "$(x, y)$", levels=(3,)),
    ),
    mistakes=(
        Mistake(
            "You left out the mixed derivative.", lambda g, s: _Answer(hessian=np.diag(s.hessian.diagonal())), (1,)
        ),
        Mistake(
            "You doubled the mixed derivative.", lambda g, s: _Answer(hessian=s.hessian * array([[1, 2], [2, 1]])), (1,)
        ),
        Mistake("$f_{xx}$ goes at the top left.", lambda g, s: _Answer(hessian=s.hessian[::-1, ::-1]), (1,)),
        Mistake("Subtract the square of $f_{xy}$.", lambda g, s: _Answer(det=s.hessian.diagonal().prod()), (2,)),
        Mistake(
            "You added the square of $f_{xy}$. Subtract it.",
            lambda g, s: _Answer(det=s.det + 2 * s.hessian[0, 1] ** 2),
            (2,),
        ),
        Mistake("The diagonal is not enough. A negative determinant means a saddle.", _by_the_diagonal, (2,)),
        Mistake(
            "Positive curvature means a minimum, and negative a maximum.",
            lambda g, s: _Answer(shape=-s.shape) if s.shape else None,
            (2,),
        ),
        Mistake("That stationary point is the saddle.", lambda g, s: _Answer(extremum=s.saddle), (3,)),
    ),
    largest=150,
)
