"""Lagrange multipliers: on a line; on a circle; under an inequality."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from drillbook.drills.builtin import proofs
from drillbook.drills.builtin.calculus import _differences as differences
from drillbook.drills.builtin.pictures import calculus
from drillbook.drills.dice import Dice, dot, kept, largest
from drillbook.drills.kind import Ask, Case, Kind, Mistake, Values
from drillbook.maths.evaluation.exact import array, over, root
from drillbook.maths.printing.latex import combination


def draw(dice: Dice, level: int) -> Iterable[Values]:
    """The point where a level curve touches the constraint comes first."""
    point = dice.nonzero(4, 2)
    if level == 2:
        slopes = point // np.gcd.reduce(point, axis=1)[:, None] * dice.nonzero(6, 1)
        fair = (largest(slopes) <= 8) & (dot(slopes, slopes) <= 100) & (abs(point[:, 0]) != abs(point[:, 1]))
        return kept(fair, slopes=slopes, radius_squared=dot(point, point), is_maximum=dot(slopes, point) > 0)
    weights, centre = dice.whole(1, 4 if level == 1 else 2, 2), dice.whole(-3, 3, 2) * (level == 3)
    pull = weights * (point - centre)
    normal = pull // np.maximum(np.gcd.reduce(pull, axis=1), 1)[:, None]
    normal *= (np.sign(normal[:, 0]) if level == 1 else dice.pick((1, 1, -1)))[:, None]
    line = {"normal": normal, "bound": dot(normal, point)}
    fair = normal.all(axis=1) & (largest(normal) <= 4) & (abs(line["bound"]) <= 20)
    if level == 1:
        return kept(fair & (weights[:, 0] != weights[:, 1]), weights=weights, **line)
    fair &= centre.all(axis=1) & (normal.max(axis=1) > 0)
    return kept(fair, weights=weights, centre=centre, **line)


def solve(c: Case) -> Values:
    if c.level == 2:
        size = root(over(c.slopes @ c.slopes, 4 * c.radius_squared))
        multiplier = size if c.is_maximum else -size
        return {"point": over(c.slopes, 2 * multiplier), "multiplier": multiplier, "size": size}
    centre, rates = c.centre if c.level == 3 else array([0, 0]), over(c.normal, 2 * c.weights)
    on_the_line = over(c.bound - c.normal @ centre, c.normal @ rates)
    multiplier = max(on_the_line, 0) if c.level == 3 else on_the_line
    offsets = [combination((1, -middle), (name, "")) for name, middle in zip("xy", centre, strict=True)]
    offsets = [f"({offset})" if c.level == 3 else offset for offset in offsets]
    working = {"middle": centre, "rates": rates, "on_the_line": on_the_line, "offsets": offsets}
    return {"point": centre + over(multiplier * c.normal, 2 * c.weights), "multiplier": multiplier, **working}


def prove(c: Case) -> bool:
    """An allowed point where the Lagrangian is lowest or highest, and equals f, is the optimum."""

    def slack(x: Any, y: Any) -> Any:
        return x * x + y * y - c.radius_squared if c.level == 2 else c.normal[0] * x + c.normal[1] * y - c.bound

    def lagrangian(x: Any, y: Any) -> Any:
        (a, b), (u, v) = c.slopes if c.level == 2 else c.weights, c.centre if c.level == 3 else (0, 0)
        return (a * x + b * y if c.level == 2 else a * (x - u) ** 2 + b * (y - v) ** 2) - c.multiplier * slack(x, y)

    left = slack(*c.point)
    is_allowed = left == 0 if c.level < 3 else left >= 0 and c.multiplier >= 0 and left * c.multiplier == 0
    curves_rightly = c.level != 2 or (c.multiplier > 0) == c.is_maximum
    return bool(is_allowed and curves_rightly and proofs.is_zero(differences.gradient(lagrangian, c.point)))


def picture(c: Case) -> str:
    if c.level == 2:
        return calculus.circle_and_level_line(c.radius_squared, c.point)
    value = c.weights @ (c.point - c.middle) ** 2
    return calculus.line_and_level_curve(c.normal, c.bound, c.middle, c.weights, value, c.point, c.level == 3)


def _as_an_equation(c: Case) -> Values:
    return {} if c.multiplier else {"point": c.centre + c.on_the_line * c.rates, "multiplier": c.on_the_line}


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
    "lagrange",
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(Ask("point", "$(x, y)$"), Ask("multiplier", r"$\lambda$")),
    mistakes=(
        Mistake(
            r"The sign is reversed: this Lagrangian subtracts the term with $\lambda$.",
            lambda c: {"multiplier": -c.multiplier} if c.multiplier else {},
            (1, 3),
        ),
        Mistake(
            "You lost the factor $2$ from differentiating a square.",
            lambda c: (
                {"multiplier": c.multiplier * 2 if c.level == 2 else over(c.multiplier, 2)} if c.multiplier else {}
            ),
        ),
        Mistake(
            "That point of the line is nearest to the origin, but $f$ weights $x$ and $y$ differently.",
            lambda c: {"point": over(c.bound * c.normal, c.normal @ c.normal)},
            (1,),
        ),
        Mistake(
            "That belongs to the other candidate. Compare $f$ at both.",
            lambda c: {"point": -c.point, "multiplier": -c.multiplier},
            (2,),
        ),
        Mistake(
            "The free minimum breaks the constraint.",
            lambda c: {"point": c.centre, "multiplier": 0} if c.multiplier else {},
            (3,),
        ),
        Mistake("The free minimum is allowed, so the constraint is inactive.", _as_an_equation, (3,)),
    ),
    picture=picture,
)
