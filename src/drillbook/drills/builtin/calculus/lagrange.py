"""Lagrange multipliers: on a line; on a circle; under an inequality."""

import numpy as np

from drillbook.drills.builtin import proofs
from drillbook.drills.builtin.calculus import _differences as differences
from drillbook.drills.builtin.pictures import calculus
from drillbook.drills.dice import Dice, Draws, dot, kept, largest
from drillbook.drills.kind import ABSENT, Ask, Givens, Kind, Mistake, RealNumber, Record
from drillbook.maths.evaluation.exact import Array, Number, array, over, root
from drillbook.maths.printing.latex import combination


class _Givens(Givens):
    weights: Array = ABSENT
    slopes: Array = ABSENT
    radius_squared: int = ABSENT
    is_maximum: bool = ABSENT
    centre: Array = ABSENT
    normal: Array = ABSENT
    bound: int = ABSENT


class _Answer(Record):
    point: Array = ABSENT
    multiplier: Number = ABSENT


class _Solution(_Answer):
    middle: Array = ABSENT
    rates: Array = ABSENT
    on_the_line: int = ABSENT
    offsets: list[str] = ABSENT
    size: Number = ABSENT


def draw(dice: Dice, level: int) -> Draws:
    """The point where a level curve touches the constraint comes first."""
    point = dice.nonzero(4, 2)
    if level == 2:
        slopes = point // np.gcd.reduce(point, axis=1)[:, None] * dice.nonzero(6, 1)
        fair = (largest(slopes) <= 8) & (dot(slopes, slopes) <= 100) & (abs(point[:, 0]) != abs(point[:, 1]))
        return kept(fair, slopes=slopes, radius_squared=dot(point, point), is_maximum=dot(slopes, point) > 0)
    weights, centre = dice.whole(1, 4 if level == 1 else 2, 2), dice.whole(-3, 3, 2)
    pull = weights * (point - centre if level == 3 else point)
    normal = pull // np.maximum(np.gcd.reduce(pull, axis=1), 1)[:, None]
    normal *= (np.sign(normal[:, 0]) if level == 1 else dice.pick((1, 1, -1)))[:, None]
    line = {"normal": normal, "bound": dot(normal, point)}
    fair = normal.all(axis=1) & (largest(normal) <= 4) & (abs(line["bound"]) <= 20)
    if level == 1:
        return kept(fair & (weights[:, 0] != weights[:, 1]), weights=weights, **line)
    fair &= centre.all(axis=1) & (normal.max(axis=1) > 0)
    return kept(fair, weights=weights, centre=centre, **line)


def solve(g: _Givens) -> _Solution:
    if g.level == 2:
        size = root(over(g.slopes @ g.slopes, 4 * g.radius_squared))
        multiplier = size if g.is_maximum else -size
        return _Solution(point=over(g.slopes, 2 * multiplier), multiplier=multiplier, size=size)
    centre, rates = g.centre if g.level == 3 else array([0, 0]), over(g.normal, 2 * g.weights)
    on_the_line = over(g.bound - g.normal @ centre, g.normal @ rates)
    multiplier = max(on_the_line, 0) if g.level == 3 else on_the_line
    offsets = [combination((1, -middle), (name, "")) for name, middle in zip("xy", centre, strict=True)]
    offsets = [f"({offset})" if g.level == 3 else offset for offset in offsets]
    return _Solution(
        point=centre + over(multiplier * g.normal, 2 * g.weights),
        multiplier=multiplier,
        middle=centre,
        rates=rates,
        on_the_line=on_the_line,
        offsets=offsets,
    )


def prove(g: _Givens, answer: _Answer) -> bool:
    """An allowed point where the Lagrangian is lowest or highest, and equals f, is the optimum."""

    def slack(x: Number, y: Number) -> Number:
        return x * x + y * y - g.radius_squared if g.level == 2 else g.normal[0] * x + g.normal[1] * y - g.bound

    def lagrangian(x: Number, y: Number) -> RealNumber:
        (a, b), (u, v) = g.slopes if g.level == 2 else g.weights, g.centre if g.level == 3 else (0, 0)
        return (a * x + b * y if g.level == 2 else a * (x - u) ** 2 + b * (y - v) ** 2) - answer.multiplier * slack(
            x, y
        )

    left = slack(*answer.point)
    is_allowed = left == 0 if g.level < 3 else left >= 0 and answer.multiplier >= 0 and left * answer.multiplier == 0
    curves_rightly = g.level != 2 or (answer.multiplier > 0) == g.is_maximum
    return bool(is_allowed and curves_rightly and proofs.is_zero(differences.gradient(lagrangian, answer.point)))


def picture(g: _Givens, s: _Solution) -> str:
    if g.level == 2:
        return calculus.circle_and_level_line(g.radius_squared, s.point)
    value = g.weights @ (s.point - s.middle) ** 2
    return calculus.line_and_level_curve(g.normal, g.bound, s.middle, g.weights, value, s.point, g.level == 3)


def _as_an_equation(g: _Givens, s: _Solution) -> _Answer | None:
    return None if s.multiplier else _Answer(point=g.centre + s.on_the_line * s.rates, multiplier=s.on_the_line)


WORDING = r"""
%% set L = "\\lambda"
%% set k = radius_squared if level == 2 else bound
%% set g = "x^2 + y^2" if level == 2 else combination(normal, "xy")
[question]
<<"Maximise" if level == 2 and is_maximum else "Minimise">> $f = <<combination(slopes, "xy") if level == 2 else combination(weights, [offsets[0] ~ "^2", offsets[1] ~ "^2"])>>$ subject to $<<g>> <<"\\ge" if level == 3 else "=">> <<k>>$.
Find the point, and the multiplier $\lambda$ in the Lagrangian $$f - \lambda \cdot (<<g>><<" - " if k > 0 else " + " if k else "">><<k|abs if k else "">>)$$
[result]
$(x, y) = (<<point[0]>>, <<point[1]>>)$ and $\lambda = <<multiplier>>$
[working]
%% if level == 2
Set both partial derivatives of the Lagrangian to zero: $2\lambda x = <<slopes[0]>>$ and $2\lambda y = <<slopes[1]>>$.
Square, add, and use the constraint: $4\lambda^2 \cdot <<k>> = <<squares(slopes)>>$. So $\lambda^2 = <<size * size>>$, and $\lambda$ is either $<<size>>$ or $<<(-size)>>$.
Divide by $2\lambda$ for the candidates. At <<points([over(slopes, 2 * size)])>>, $f$ is $<<slopes.dot(point)|abs>>$. At <<points([over(slopes, -2 * size)])>> it is $<<(-(slopes.dot(point)|abs))>>$.
The <<"maximum is the first" if is_maximum else "minimum is the second">>, with $\lambda = <<multiplier>>$.
%% else
%% if level == 3
Without the constraint, the minimum is at <<points([centre])>>. There $<<g>>$ is $<<products(normal, centre)>> = <<normal.dot(centre)>>$.
%% endif
%% if multiplier
<% if level == 3 %>That is below $<<k>>$, so the constraint is active: it holds as an equation. <% endif %>Set both partial derivatives of the Lagrangian to zero: $<<2 * weights[0]>><<offsets[0]>> = <<combination([normal[0]], [L])>>$ and $<<2 * weights[1]>><<offsets[1]>> = <<combination([normal[1]], [L])>>$.
So $x = <<combination([middle[0], rates[0]], ["", L])>>$ and $y = <<combination([middle[1], rates[1]], ["", L])>>$.
Put these in the constraint: $<<combination([normal.dot(middle), normal.dot(rates)], ["", L])>> = <<k>>$. So $\lambda = <<multiplier>>$, which gives the point <<points([point])>>.
%% else
That is above $<<k>>$, so the point is allowed, and it is the answer.
The constraint is inactive. A small change in its bound changes nothing, so $\lambda = 0$.
%% endif
%% endif
[check]
%% if level == 2
The point is on the circle: $<<squares(point)>> = <<k>>$.
%% elif multiplier
The point is on the line: $<<products(normal, point)>> = <<k>>$. The gradient of $f$ there, <<points([2 * weights * (point - middle)])>>, is $<<multiplier>>$ times <<points([normal])>>.
%% else
There $f$ is $0$, and a sum of squares cannot be lower.
%% endif
[mistake]
<<["Reversing the sign of $\\lambda$. It depends on how the Lagrangian is written.", "Stopping at the first candidate. One is the maximum and the other the minimum.", "Treating the inequality as an equation without trying the free minimum. If that gives a negative $\\lambda$, the constraint is not active."][level - 1]>>
"""

KIND = Kind(
    _Givens,
    _Answer,
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(Ask("point", "$(x, y)$"), Ask("multiplier", r"$\lambda$")),
    mistakes=(
        Mistake(
            r"The sign is reversed: this Lagrangian subtracts the term with $\lambda$.",
            lambda g, s: _Answer(multiplier=-s.multiplier) if s.multiplier else None,
            (1, 3),
        ),
        Mistake(
            "You lost the factor $2$ from differentiating a square.",
            lambda g, s: (
                _Answer(multiplier=s.multiplier * 2 if g.level == 2 else over(s.multiplier, 2))
                if s.multiplier
                else None
            ),
        ),
        Mistake(
            "That point of the line is nearest to the origin, but $f$ weights $x$ and $y$ differently.",
            lambda g, s: _Answer(point=over(g.bound * g.normal, g.normal @ g.normal)),
            (1,),
        ),
        Mistake(
            "That belongs to the other candidate. Compare $f$ at both.",
            lambda g, s: _Answer(point=-s.point, multiplier=-s.multiplier),
            (2,),
        ),
        Mistake(
            "The free minimum breaks the constraint.",
            lambda g, s: _Answer(point=g.centre, multiplier=0) if s.multiplier else None,
            (3,),
        ),
        Mistake("The free minimum is allowed, so the constraint is inactive.", _as_an_equation, (3,)),
    ),
    picture=picture,
)
