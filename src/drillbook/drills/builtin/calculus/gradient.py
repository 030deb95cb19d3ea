"""The gradient: partial derivatives; through a composition; a directional derivative."""

from collections.abc import Callable
from functools import partial

import numpy as np

from drillbook.drills.builtin import proofs
from drillbook.drills.builtin.calculus import _compositions as compositions
from drillbook.drills.builtin.calculus import _differences as differences
from drillbook.drills.builtin.calculus._compositions import CUBE, LOG, RECIPROCAL, ROOT, SQUARE, Outer
from drillbook.drills.builtin.calculus._polynomials import Polynomial, derivatives, gradients, with_powers
from drillbook.drills.builtin.pictures import calculus
from drillbook.drills.dice import Dice, Draws, dot, kept, largest, whole_lengths
from drillbook.drills.kind import ABSENT, Ask, Kind, Mistake, Record
from drillbook.maths.evaluation.exact import Array, Number, array, over, root

OUTERS = (SQUARE, CUBE, RECIPROCAL, ROOT, LOG)
MIXED = [(1, 1), (2, 1), (1, 2)]


class _Givens(compositions.CompositionGivens):
    terms: Array = ABSENT
    inner: Array = ABSENT
    point: Array
    direction: Array = ABSENT


class _Answer(Record):
    gradient: Array = ABSENT
    slope: Number = ABSENT


class _Solution(_Answer):
    f: Polynomial
    partials: Array
    held: Polynomial = ABSENT
    outer: Outer = ABSENT
    u: int = ABSENT
    rate: Number = ABSENT
    nudge: Callable[[], str] = ABSENT  # the check, which is costly and so waits until a draw is kept
    length: Number = ABSENT


def draw(dice: Dice, level: int) -> Draws:
    """The first term holds both variables, so that one has to be held fixed."""
    point, first = dice.nonzero(3, 2), dice.whole(1, 3, 1)
    if level == 2:
        powers = np.stack([dice.pick(MIXED), dice.pick([(1, 0), (2, 0), (0, 1), (0, 2)]), 0 * point], axis=1)
        terms, chosen = with_powers(np.hstack([first, dice.nonzero(3, 1), 0 * first]), powers), dice.whole(0, 4)
        terms[:, 2, 0] = compositions.inputs_for(OUTERS, chosen, dice.whole(0, 119)) - derivatives(terms, point)
        slopes = gradients(terms, point)
        fair = slopes.all(axis=1) & (largest(slopes) <= 9) & (largest(terms) <= 9)
        return compositions.named(OUTERS, kept(fair, chosen=chosen, inner=terms, point=point))
    mixed, highest = (dice.pick([*MIXED[1:], (2, 2), (3, 1), (1, 3)]), 3) if level == 1 else (dice.pick(MIXED), 2)
    powers = np.concatenate([mixed[:, None], dice.whole(1, highest, 2, 1) * np.eye(2, dtype=int)], axis=1)
    terms = with_powers(np.hstack([first, dice.nonzero(4, 2)]), powers)
    slopes = gradients(terms, point)
    fair = slopes.all(axis=1) & (largest(slopes) <= (30 if level == 1 else 9))
    if level == 1:
        return kept(fair, terms=terms, point=point)
    direction = whole_lengths(dice, [(3, 4), (3, 4), (3, 4), (6, 8), (5, 12)])
    return kept(
        fair & (dot(slopes, direction) != 0) & (largest(slopes) >= 3), terms=terms, point=point, direction=direction
    )


def solve(g: _Givens) -> _Solution:
    f = Polynomial(g.inner if g.level == 2 else g.terms)
    partials, (x, y) = f.gradient(g.point), g.point
    if g.level == 1:
        held = [sum(a * y**j for a, i, j in f.terms if i == power) for power in (3, 2, 1, 0)]
        return _Solution(gradient=partials, held=Polynomial.of(held), f=f, partials=partials)
    if g.level == 3:
        length = root(g.direction @ g.direction)
        return _Solution(slope=over(partials @ g.direction, length), length=length, f=f, partials=partials)
    outer, u = compositions.outer_of(g), f.at(x, y)
    nudge = partial(compositions.nudged, lambda moved: outer.precise(f.at(moved, y)), x, f"f(#, {y})")
    rate = outer.slope(u)
    return _Solution(gradient=rate * partials, f=f, partials=partials, outer=outer, u=u, rate=rate, nudge=nudge)


def prove(g: _Givens, answer: _Answer) -> bool:
    if g.level == 2:
        outer, inner = compositions.outer_of(g).precise, differences.in_two_variables(g.inner)
        lines = (differences.along(lambda x, y: outer(inner(x, y)), g.point, axis) for axis in ((1, 0), (0, 1)))
        return all(differences.has_slope(line, 0, slope) for line, slope in zip(lines, answer.gradient, strict=True))
    f = differences.in_two_variables(g.terms)
    if g.level == 1:
        return proofs.equal(answer.gradient, differences.gradient(f, g.point))
    rise = differences.slope(differences.along(f, g.point, g.direction))
    return bool(rise * answer.slope > 0 and rise**2 == answer.slope**2 * sum(g.direction**2))


def _without_the_fixed_factor(g: _Givens, s: _Solution) -> _Answer:
    (a, i, j), (x, y) = g.terms[0], g.point
    lone = array([a * i * x ** (i - 1), a * j * y ** (j - 1)])
    return _Answer(gradient=Polynomial(g.terms[1:]).gradient(g.point) + lone)


WORDING = r"""
%% set x, y = point
[question]
%% if level < 3
Find the gradient of $f$ at $(x, y) = (<<x>>, <<y>>)$.
%% else
Find the directional derivative of $f$ at $(x, y) = (<<x>>, <<y>>)$, per unit of distance, in the direction of $v = (<<direction[0]>>, <<direction[1]>>)$.
%% endif
$$f(x, y) = <<outer.around(f.tex) if level == 2 else f.tex>>$$
[result]
<% if level < 3 %>$\nabla f = <<gradient>>$<% else %>$D_v f = <<slope>>$<% endif %>
[working]
%% if level == 2
The inner function is $u = <<f.tex>>$. At the point it is $<<f.added_up(x, y)>>$.
%% endif
%% for name, fixed in ("xy", "yx")
Hold $<<fixed>>$ fixed: $\frac{\partial <<"u" if level == 2 else "f">>}{\partial <<name>>} = <<f.by(name).tex>>$. At the point it is $<<f.by(name).added_up(x, y)>>$.
%% endfor
%% if level == 2
The outer function $<<outer.name>>$ has the derivative $<<outer.derivative>>$. At $u = <<u>>$ that is $<<rate>>$.
It scales both partial derivatives: $$\nabla f = <<rate>> <<partials>> = <<gradient>>$$
%% elif level == 3
The length of $v$ is $\sqrt{<<squares(direction)>>} = <<length>>$.
Take the dot product of the gradient with $v$, and divide by that length: $$\frac{<<products(partials, direction)>>}{<<length>>} = <<slope>>$$
%% endif
[check]
%% if level == 1
Put in $y = <<y>>$ first. That leaves $<<held.tex>>$, whose slope at $x = <<x>>$ is $<<held.by("x").added_up(x)>>$.
%% elif level == 2
Nudge $x$ both ways on a calculator, for the first entry: <<nudge()>>.
%% else
No direction is steeper than the gradient, whose length is $\sqrt{<<partials.dot(partials)>>}$. Indeed $<<slope|abs>> \le \sqrt{<<partials.dot(partials)>>}$.
%% endif
[mistake]
<<["Dropping the fixed variable from a product. It stays, like any constant factor.", "Leaving out the outer derivative, or the inner ones.", "Using $v$ as it stands, without dividing by its length."][level - 1]>>
"""

KIND = Kind(
    _Givens,
    _Answer,
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(Ask("gradient", r"$\nabla f$", levels=(1, 2)), Ask("slope", "$D_v f$", levels=(3,))),
    mistakes=(
        Mistake("The derivative by $x$ comes first.", lambda g, s: _Answer(gradient=s.gradient[::-1]), (1, 2)),
        Mistake("In a product, the fixed variable stays as a factor.", _without_the_fixed_factor, (1,)),
        Mistake(
            "That is the inner gradient. Multiply it by the outer derivative.",
            lambda g, s: _Answer(gradient=s.partials),
            (2,),
        ),
        Mistake(
            "You left out the inner function's partial derivatives.",
            lambda g, s: _Answer(gradient=array([s.rate] * 2)),
            (2,),
        ),
        Mistake("You did not divide by the length of $v$.", lambda g, s: _Answer(slope=s.slope * s.length), (3,)),
        Mistake(
            "Divide by the length of $v$, not by its square.", lambda g, s: _Answer(slope=over(s.slope, s.length)), (3,)
        ),
    ),
    picture=lambda g, s: calculus.component(s.partials, g.direction) if g.level == 3 else "",
)
