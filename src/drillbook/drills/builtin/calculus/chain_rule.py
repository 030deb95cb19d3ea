"""The chain rule: one composition; with a product; several paths."""

from collections.abc import Callable
from functools import partial

import numpy as np
from msgspec.structs import replace

from drillbook.drills.builtin.calculus import _compositions as compositions
from drillbook.drills.builtin.calculus import _differences as differences
from drillbook.drills.builtin.calculus._compositions import CUBE, EXP, FOURTH, LOG, RECIPROCAL, ROOT, SQUARE, Outer
from drillbook.drills.builtin.calculus._polynomials import Polynomial, gradients, with_powers
from drillbook.drills.builtin.pictures import calculus
from drillbook.drills.dice import Dice, Draws, kept, largest
from drillbook.drills.kind import ABSENT, Ask, Kind, Mistake, Record
from drillbook.maths.evaluation.exact import Array, Number

OUTERS = {1: (CUBE, FOURTH, RECIPROCAL, ROOT, LOG), 2: (SQUARE, CUBE, ROOT, EXP, EXP)}
POWERS = [((2, 0), (1, 1)), ((1, 1), (0, 2)), ((2, 1), (0, 1)), ((1, 2), (1, 0)), ((2, 0), (0, 2))]


class _Givens(compositions.CompositionGivens):
    inner: Array = ABSENT
    factor: Array = ABSENT
    terms: Array = ABSENT
    u: Array = ABSENT
    v: Array = ABSENT
    at: int


class _Answer(Record):
    slope: Number


class _Solution(_Answer):
    U: Polynomial
    du: int
    nudge: Callable[[str], str]  # the check, which is costly and so waits until a draw is kept
    outer: Outer = ABSENT
    u: int = ABSENT
    rate: Number = ABSENT
    P: Polynomial = ABSENT
    first: int = ABSENT
    q: Number = ABSENT
    dq: Number = ABSENT
    z: Polynomial = ABSENT
    V: Polynomial = ABSENT
    middle: tuple[int, ...] = ABSENT
    dv: int = ABSENT
    zu: int = ABSENT
    zv: int = ABSENT


def draw(dice: Dice, level: int) -> Draws:
    """The value of the inner function comes first, and fixes its constant term."""
    at, a, b = dice.nonzero(3), dice.pick((1, 1, 2, 3, -1)), dice.whole(-4, 4)
    slope, linear = 2 * a * at + b, np.stack([dice.whole(1, 3), dice.whole(-4, 4)], axis=1)
    chosen = dice.whole(0, 4)
    u = dice.nonzero(3) if level == 3 else compositions.inputs_for(OUTERS[level], chosen, dice.whole(0, 119))
    inner, other = np.stack([a, b, u - a * at * at - b * at], axis=1), linear[:, 0] * at + linear[:, 1]
    fair = (abs(slope) > 1) & (abs(slope) <= 9) & (largest(inner) <= 12) & (u != at) & inner[:, 1:].any(axis=1)
    if level == 1:
        return compositions.named(OUTERS[1], kept(fair, chosen=chosen, inner=inner, at=at))
    fair &= (other != 0) & (abs(other) <= 4)
    if level == 2:
        return compositions.named(OUTERS[2], kept(fair, chosen=chosen, inner=inner, factor=linear, at=at))
    terms = with_powers(np.stack([dice.whole(1, 2), dice.nonzero(3)], axis=1), dice.pick(POWERS))
    partials = gradients(terms, np.stack([u, other], axis=1))
    fair &= partials.all(axis=1) & (largest(partials) <= 12) & (linear[:, 0] > 1)
    return kept(fair, terms=terms, u=inner, v=linear, at=at)


def solve(g: _Givens) -> _Solution:
    nudge = partial(compositions.nudged, _function(g), g.at)
    if g.level == 3:
        z, U, V = Polynomial(g.terms, "uv"), Polynomial.of(g.u, "t"), Polynomial.of(g.v, "t")
        middle, du, dv = (U.at(g.at), V.at(g.at)), U.by("t").at(g.at), V.by("t").at(g.at)
        zu, zv = z.gradient(middle)
        return _Solution(slope=zu * du + zv * dv, U=U, du=du, nudge=nudge, z=z, V=V, middle=middle, dv=dv, zu=zu, zv=zv)
    outer, U = compositions.outer_of(g), Polynomial.of(g.inner)
    u, du = U.at(g.at), U.by("x").at(g.at)
    rate = outer.slope(u)
    composed = _Solution(slope=rate * du, U=U, du=du, nudge=nudge, outer=outer, u=u, rate=rate)
    if g.level == 1:
        return composed
    assert outer.value
    P, q, dq = Polynomial.of(g.factor), outer.value(u), composed.slope
    return replace(composed, slope=g.factor[0] * q + P.at(g.at) * dq, P=P, first=P.at(g.at), q=q, dq=dq)


def _function(g: _Givens) -> differences.Function:
    if g.level == 3:
        z, u, v = (
            differences.in_two_variables(g.terms),
            differences.in_one_variable(g.u),
            differences.in_one_variable(g.v),
        )
        return lambda t: z(u(t), v(t))
    outer, inner = compositions.outer_of(g).precise, differences.in_one_variable(g.inner)
    factor = differences.in_one_variable(g.factor if g.level == 2 else [1])
    return lambda x: factor(x) * outer(inner(x))


def prove(g: _Givens, answer: _Answer) -> bool:
    return differences.has_slope(_function(g), g.at, answer.slope)


def _at_the_wrong_place(g: _Givens, s: _Solution) -> _Answer | None:
    return None if s.outer is ROOT else _Answer(slope=s.outer.slope(g.at) * s.du)


WORDING = r"""
[question]
%% if level == 1
Find $f'(<<at>>)$. $$f(x) = <<outer.around(U.tex)>>$$
%% elif level == 2
Find $f'(<<at>>)$. $$f(x) = <<"(" ~ P.tex ~ ")" if factor[1] else P.tex>> \cdot <<outer.around(U.tex)>>$$
%% else
Find $\frac{dz}{dt}$ at $t = <<at>>$. $$z = <<z.tex>>$$
Here $u = <<U.tex>>$ and $v = <<V.tex>>$.
%% endif
[result]
<% if level < 3 %>$f'(<<at>>) = <<slope>>$<% else %>$\frac{dz}{dt} = <<slope>>$<% endif %>
[working]
%% if level < 3
The inner function is $u = <<U.tex>>$. At $x = <<at>>$ its value is $<<U.added_up(at)>>$.
Its derivative is $<<U.by("x").tex>>$, which there is $<<U.by("x").added_up(at)>>$.
The outer function $<<outer.name>>$ has the derivative $<<outer.derivative>>$. At $u = <<u>>$ that is $<<rate>>$.
%% endif
%% if level == 1
Multiply the two slopes: $f'(<<at>>) = <<products([rate], [du])>> = <<slope>>$.
%% elif level == 2
So the second factor has the value $<<q>>$ and the slope $<<products([rate], [du])>> = <<dq>>$. The first has the value $<<first>>$ and the slope $<<factor[0]>>$.
By the product rule, multiply each slope by the other value, and add: $$<<products([factor[0], dq], [q, first])>> = <<slope>>$$
%% else
At $t = <<at>>$ the values are $u = <<middle[0]>>$ and $v = <<middle[1]>>$.
The path through $u$ has $\frac{\partial z}{\partial u} = <<z.by("u").tex>>$, which is $<<z.by("u").added_up(*middle)>>$, and $\frac{du}{dt} = <<U.by("t").tex>>$, which is $<<du>>$.
The path through $v$ has $\frac{\partial z}{\partial v} = <<z.by("v").tex>>$, which is $<<z.by("v").added_up(*middle)>>$, and $\frac{dv}{dt} = <<dv>>$.
Multiply along each path, and add the paths: $$<<products([zu, zv], [du, dv])>> = <<slope>>$$
%% endif
[check]
Nudge $<<"x" if level < 3 else "t">>$ both ways on a calculator: <<nudge("f(#)" if level < 3 else "z(#)")>>.
[mistake]
<<["Leaving out the derivative of the inner function.", "Multiplying the slopes of the two factors. The product rule has two terms.", "Following only one path. A change in $t$ reaches $z$ through both $u$ and $v$."][level - 1]>>
"""

_NO_INNER = "You left out the derivative of the inner function."
KIND = Kind(
    _Givens,
    _Answer,
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(Ask("slope", "derivative"),),
    mistakes=(
        Mistake(_NO_INNER, lambda g, s: _Answer(slope=s.rate), (1,)),
        Mistake("That is the inner slope alone. Multiply it by the outer one.", lambda g, s: _Answer(slope=s.du), (1,)),
        Mistake("Take the outer derivative at the inner value, not at $x$.", _at_the_wrong_place, (1,)),
        Mistake(_NO_INNER, lambda g, s: _Answer(slope=g.factor[0] * s.q + s.first * s.rate), (2,)),
        Mistake(
            "You multiplied the factors' slopes. Use the product rule.",
            lambda g, s: _Answer(slope=g.factor[0] * s.dq),
            (2,),
        ),
        Mistake("The first factor changes too. Add its term.", lambda g, s: _Answer(slope=s.first * s.dq), (2,)),
        Mistake("You left out the path through $v$.", lambda g, s: _Answer(slope=s.zu * s.du), (3,)),
        Mistake("You left out the path through $u$.", lambda g, s: _Answer(slope=s.zv * s.dv), (3,)),
        Mistake(
            "Multiply each partial derivative by the slope of its variable.",
            lambda g, s: _Answer(slope=s.zu + s.zv),
            (3,),
        ),
    ),
    picture=lambda g, s: (
        calculus.paths((g.at, *s.middle, s.z.at(*s.middle)), (s.du, s.zu, s.dv, s.zv)) if g.level == 3 else ""
    ),
)
