"""Newton's method: towards a root; towards a minimum; in two dimensions."""

import numpy as np

from drillbook.drills.builtin import proofs
from drillbook.drills.builtin.calculus import _differences as differences
from drillbook.drills.builtin.calculus._polynomials import (
    Polynomial,
    derivatives,
    gradients,
    hessians,
    with_linear_part,
    with_powers,
)
from drillbook.drills.builtin.pictures import calculus
from drillbook.drills.dice import Dice, Draws, determinants, kept, largest, times
from drillbook.drills.kind import ABSENT, Ask, Givens, Kind, Mistake, NumberOrArray, Record
from drillbook.maths.evaluation import exact
from drillbook.maths.evaluation.exact import Array, over

# With positive first and last coefficients, each of these has a minimum.
QUARTICS = [((4, 0), (1, 1), (0, 2)), ((0, 4), (1, 1), (2, 0)), ((2, 2), (2, 0), (0, 2))]


class _Givens(Givens):
    coefficients: Array = ABSENT
    terms: Array = ABSENT
    start: NumberOrArray


class _Answer(Record):
    landing: NumberOrArray


class _Solution(_Answer):
    step: NumberOrArray
    f: Polynomial
    top: int = ABSENT
    bottom: int = ABSENT
    gradient: Array = ABSENT
    H: Array = ABSENT


def draw(dice: Dice, level: int) -> Draws:
    """Only steps that improve on the start, and land on a simple fraction."""
    if level == 3:
        start, powers, middle = dice.nonzero(2, 2), dice.pick(QUARTICS), dice.nonzero(4)
        middle = np.where(powers[:, 1, 1] == 0, abs(middle), middle)
        terms = with_powers(np.stack([np.ones_like(middle), middle, dice.whole(1, 3)], axis=1), powers)
        H, halves = hessians(terms, start), dice.nonzero(2, 2)
        pull = times(H, halves)
        terms = with_linear_part(terms, pull // 2 - gradients(terms, start))
        fair = (determinants(H) > 0) & (largest(H) <= 12) & (largest(terms) <= 12) & (pull % 2 == 0).all(axis=1)
        falls = derivatives(terms, start - halves / 2) < derivatives(terms, start)
        return kept(fair & falls & pull.all(axis=1), terms=terms, start=start)
    start, degree = dice.nonzero(3 if level == 1 else 2), level + 2
    coefficients = np.hstack([dice.whole(1, 2, 1), dice.whole(-3, 3, degree - 2), dice.whole(-9, 9, 2)])
    if level == 2:
        coefficients[:, -1] = 0
    terms = with_powers(coefficients, dice.pick([[(power,) for power in range(degree, -1, -1)]]))
    axes = () if level == 1 else (0,)
    top, bottom = derivatives(terms, start[:, None], *axes), derivatives(terms, start[:, None], *axes, 0)
    landing = (start - top / np.where(bottom, bottom, 1))[:, None]
    fair = (top != 0) & (abs(top) < abs(bottom)) & (abs(bottom) <= 40) & (abs(bottom) <= 8 * np.gcd(top, bottom))
    left = abs(derivatives(terms, landing, *axes))
    fair &= (2 * left < abs(top)) & (8 * left > abs(top))  # enough is left for the picture to show two curves
    if level == 2:
        fair &= (bottom > 0) & (derivatives(terms, landing) < derivatives(terms, start[:, None]))
    return kept(fair, coefficients=coefficients, start=start)


def solve(g: _Givens) -> _Solution:
    if g.level == 3:
        f = Polynomial(g.terms)
        gradient, H = f.gradient(g.start), f.hessian(g.start)
        step = exact.solve(H, gradient)
        return _Solution(landing=g.start - step, step=step, f=f, gradient=gradient, H=H)
    f = Polynomial.of(g.coefficients)
    target = f if g.level == 1 else f.by("x")
    top, bottom = target.at(g.start), target.by("x").at(g.start)
    return _Solution(landing=g.start - over(top, bottom), step=over(top, bottom), f=f, top=top, bottom=bottom)


def prove(g: _Givens, answer: _Answer) -> bool:
    """The tangent is zero where the step lands, or the quadratic approximation is lowest there."""
    moved = answer.landing - g.start
    if g.level == 3:
        f = differences.in_two_variables(g.terms)
        H = differences.hessian(f, g.start)
        return proofs.is_semidefinite(H) and proofs.is_zero(differences.gradient(f, g.start) + H @ moved)
    f = differences.in_one_variable(g.coefficients)
    slope, curvature = differences.slope(f, g.start), differences.curvature(f, g.start)
    return bool(f(g.start) + slope * moved == 0 if g.level == 1 else curvature > 0 and slope + curvature * moved == 0)


def picture(g: _Givens, s: _Solution) -> str:
    if g.level == 3:
        return ""
    model = Polynomial.of((s.bottom, s.top) if g.level == 1 else (s.bottom / 2, s.top, s.f.at(g.start)))
    return calculus.newton(
        differences.in_one_variable(g.coefficients.tolist()), lambda x: model.at(x - g.start), g.start, s.landing
    )


WORDING = r"""
[question]
%% if level == 1
Take one step of Newton's method for finding a root of $f$, from $x_0 = <<start>>$. Where does it land? $$f(x) = <<f.tex>>$$
%% elif level == 2
Take one full step of Newton's method for minimising $f$, from $x_0 = <<start>>$. Where does it land? $$f(x) = <<f.tex>>$$
%% else
Take one full step of Newton's method for minimising $f$, from the point <<points([start])>>. Where does it land? $$f = <<f.tex>>$$
%% endif
[result]
<% if level < 3 %>$x_1 = <<landing>>$<% else %>$(x, y) = (<<landing[0]>>, <<landing[1]>>)$<% endif %>
[working]
%% set fx = f.by("x")
%% if level == 1
The value at the start is $f(<<start>>) = <<f.added_up(start)>>$.
The derivative is $f'(x) = <<fx.tex>>$, so the slope there is $<<fx.added_up(start)>>$.
Follow the tangent to where it is zero: $$x_1 = x_0 - \frac{f(x_0)}{f'(x_0)}$$ $$<<start>> - \frac{<<top>>}{<<bottom>>} = <<landing>>$$
%% elif level == 2
A minimum is a root of $f'(x) = <<fx.tex>>$. At the start that is $<<fx.added_up(start)>>$.
The curvature is $f''(x) = <<fx.by("x").tex>>$, which there is $<<fx.by("x").added_up(start)>>$.
Go to the bottom of the parabola with that slope and curvature: $$x_1 = x_0 - \frac{f'(x_0)}{f''(x_0)}$$ $$<<start>> - \frac{<<top>>}{<<bottom>>} = <<landing>>$$
%% else
The first derivatives are $f_x = <<fx.tex>>$ and $f_y = <<f.by("y").tex>>$.
The second are $f_{xx} = <<fx.by("x").tex>>$, $f_{xy} = <<fx.by("y").tex>>$ and $f_{yy} = <<f.by("y").by("y").tex>>$.
At the start, the gradient is $g = <<gradient>>$ and the Hessian is $H = <<H>>$.
Solve $Hs = g$. <<solving(H, gradient, "s")>>
Subtract that from the start: $$<<start>> - <<step>> = <<landing>>$$
%% endif
[check]
%% if level < 3
The step moves $x$ by $<<(-step)>>$. The <<"tangent's height" if level == 1 else "parabola's slope">> there is $<<top>> + <<products([bottom], [-step])>> = 0$.
%% else
$Hs$ gives the gradient back: $$<<H>> <<step>> = <<gradient>>$$
%% endif
[mistake]
<<["Dividing the slope by the value. The value goes on top.", "Using $f / f'$, which looks for a root of $f$ and not for a minimum.", "Dividing each entry of the gradient by the diagonal of $H$, which ignores the mixed derivative."][level - 1]>>
"""

KIND = Kind(
    _Givens,
    _Answer,
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(Ask("landing", "new point"),),
    mistakes=(
        Mistake("You added the correction. Subtract it.", lambda g, s: _Answer(landing=g.start + s.step)),
        Mistake("That is the move alone. Add it to the start.", lambda g, s: _Answer(landing=-s.step)),
        Mistake("Your fraction is upside down.", lambda g, s: _Answer(landing=g.start - over(s.bottom, s.top)), (1, 2)),
        Mistake(
            "That heads for a root of $f$. A minimum is a root of $f'$.",
            lambda g, s: _Answer(landing=g.start - over(s.f.at(g.start), s.top)),
            (2,),
        ),
        Mistake(
            "That is a gradient step. Divide by the curvature.", lambda g, s: _Answer(landing=g.start - s.top), (2,)
        ),
        Mistake(
            "That is a gradient step. Multiply by $H^{-1}$.", lambda g, s: _Answer(landing=g.start - s.gradient), (3,)
        ),
        Mistake(
            "You used only the diagonal of $H$.",
            lambda g, s: _Answer(landing=g.start - over(s.gradient, s.H.diagonal())),
            (3,),
        ),
    ),
    picture=picture,
    largest=150,
)
