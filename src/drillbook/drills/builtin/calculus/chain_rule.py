"""The chain rule: one composition; with a product; several paths."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from drillbook.drills.builtin.calculus import _differences as differences
from drillbook.drills.builtin.calculus._compositions import (
    CUBE,
    EXP,
    FOURTH,
    LOG,
    RECIPROCAL,
    ROOT,
    SQUARE,
    inputs_for,
    named,
    nudged,
    outer_of,
)
from drillbook.drills.builtin.calculus._polynomials import Polynomial, gradients, with_powers
from drillbook.drills.builtin.pictures import calculus
from drillbook.drills.dice import Dice, kept, largest
from drillbook.drills.kind import Ask, Case, Kind, Mistake, Values

OUTERS = {1: (CUBE, FOURTH, RECIPROCAL, ROOT, LOG), 2: (SQUARE, CUBE, ROOT, EXP, EXP)}
POWERS = [((2, 0), (1, 1)), ((1, 1), (0, 2)), ((2, 1), (0, 1)), ((1, 2), (1, 0)), ((2, 0), (0, 2))]


def draw(dice: Dice, level: int) -> Iterable[Values]:
    """The value of the inner function comes first, and fixes its constant term."""
    at, a, b = dice.nonzero(3), dice.pick((1, 1, 2, 3, -1)), dice.whole(-4, 4)
    slope, linear = 2 * a * at + b, np.stack([dice.whole(1, 3), dice.whole(-4, 4)], axis=1)
    chosen = dice.whole(0, 4)
    u = dice.nonzero(3) if level == 3 else inputs_for(OUTERS[level], chosen, dice.whole(0, 119))
    inner, other = np.stack([a, b, u - a * at * at - b * at], axis=1), linear[:, 0] * at + linear[:, 1]
    fair = (abs(slope) > 1) & (abs(slope) <= 9) & (largest(inner) <= 12) & (u != at) & inner[:, 1:].any(axis=1)
    if level == 1:
        return named(OUTERS[1], kept(fair, chosen=chosen, inner=inner, at=at))
    fair &= (other != 0) & (abs(other) <= 4)
    if level == 2:
        return named(OUTERS[2], kept(fair, chosen=chosen, inner=inner, factor=linear, at=at))
    terms = with_powers(np.stack([dice.whole(1, 2), dice.nonzero(3)], axis=1), dice.pick(POWERS))
    partials = gradients(terms, np.stack([u, other], axis=1))
    fair &= partials.all(axis=1) & (largest(partials) <= 12) & (linear[:, 0] > 1)
    return kept(fair, terms=terms, u=inner, v=linear, at=at)


def solve(c: Case) -> Values:
    if c.level == 3:
        z, U, V = Polynomial(c.terms, "uv"), Polynomial.of(c.u, "t"), Polynomial.of(c.v, "t")
        middle, du, dv = (U.at(c.at), V.at(c.at)), U.by("t").at(c.at), V.by("t").at(c.at)
        zu, zv = z.gradient(middle)
        working = {"z": z, "U": U, "V": V, "middle": middle, "du": du, "dv": dv, "zu": zu, "zv": zv}
        return {"slope": zu * du + zv * dv, "nudge": lambda: nudged(_function(c), c.at, "z(#)"), **working}
    outer, U = outer_of(c), Polynomial.of(c.inner)
    u, du = U.at(c.at), U.by("x").at(c.at)
    working = {"outer": outer, "U": U, "u": u, "du": du, "rate": outer.slope(u)}
    working["nudge"] = lambda: nudged(_function(c), c.at, "f(#)")
    if c.level == 1:
        return {"slope": outer.slope(u) * du, **working}
    assert outer.value
    P, q, dq = Polynomial.of(c.factor), outer.value(u), outer.slope(u) * du
    return {"slope": c.factor[0] * q + P.at(c.at) * dq, "P": P, "first": P.at(c.at), "q": q, "dq": dq, **working}


def _function(c: Case) -> differences.Function:
    if c.level == 3:
        z, u, v = (
            differences.in_two_variables(c.terms),
            differences.in_one_variable(c.u),
            differences.in_one_variable(c.v),
        )
        return lambda t: z(u(t), v(t))
    outer, inner = outer_of(c).precise, differences.in_one_variable(c.inner)
    factor = differences.in_one_variable(c.factor if c.level == 2 else [1])
    return lambda x: factor(x) * outer(inner(x))


def prove(c: Case) -> bool:
    return differences.has_slope(_function(c), c.at, c.slope)


def _at_the_wrong_place(c: Case) -> dict[str, Any]:
    return {} if c.outer is ROOT else {"slope": c.outer.slope(c.at) * c.du}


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
Nudge $<<"x" if level < 3 else "t">>$ both ways on a calculator: <<nudge()>>.
[mistake]
<<["Leaving out the derivative of the inner function.", "Multiplying the slopes of the two factors. The product rule has two terms.", "Following only one path. A change in $t$ reaches $z$ through both $u$ and $v$."][level - 1]>>
"""

_NO_INNER = "You left out the derivative of the inner function."
KIND = Kind(
    "chain-rule",
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(Ask("slope", "derivative"),),
    mistakes=(
        Mistake(_NO_INNER, lambda c: {"slope": c.rate}, (1,)),
        Mistake("That is the inner slope alone. Multiply it by the outer one.", lambda c: {"slope": c.du}, (1,)),
        Mistake("Take the outer derivative at the inner value, not at $x$.", _at_the_wrong_place, (1,)),
        Mistake(_NO_INNER, lambda c: {"slope": c.factor[0] * c.q + c.first * c.rate}, (2,)),
        Mistake(
            "You multiplied the factors' slopes. Use the product rule.", lambda c: {"slope": c.factor[0] * c.dq}, (2,)
        ),
        Mistake("The first factor changes too. Add its term.", lambda c: {"slope": c.first * c.dq}, (2,)),
        Mistake("You left out the path through $v$.", lambda c: {"slope": c.zu * c.du}, (3,)),
        Mistake("You left out the path through $u$.", lambda c: {"slope": c.zv * c.dv}, (3,)),
        Mistake(
            "Multiply each partial derivative by the slope of its variable.", lambda c: {"slope": c.zu + c.zv}, (3,)
        ),
    ),
    picture=lambda c: (
        calculus.paths((c.at, *c.middle, c.z.at(*c.middle)), (c.du, c.zu, c.dv, c.zv)) if c.level == 3 else ""
    ),
)
