"""A fit with no intercept: the slope; the residuals; the extra error."""

import numpy as np

from drillbook.drills.builtin import proofs
from drillbook.drills.builtin.pictures import fitting
from drillbook.drills.dice import Dice, Draws, dot, kept, largest
from drillbook.drills.kind import ABSENT, Ask, Givens, Kind, Mistake, Record
from drillbook.maths.evaluation.exact import Array, Number, over


class _Givens(Givens):
    x: Array
    y: Array


class _Answer(Record):
    slope: Number = ABSENT
    residuals: Array = ABSENT
    error: Number = ABSENT


class _Solution(_Answer):
    a: int
    b: int


def draw(dice: Dice, level: int) -> Draws:
    """The points lie on y = ax + b with b ≠ 0, so all of the error is the price of leaving b out."""
    x = np.sort(dice.distinct(-3, 4, 3))
    y = dice.nonzero(3, 1) * x + dice.nonzero(6, 1)
    nice = dot(x, x) <= (30 if level == 1 else 7) * np.gcd(dot(x, y), dot(x, x))
    return kept(nice & (dot(x, y) != 0) & (largest(y) <= 9), x=x, y=y)


def solve(g: _Givens) -> _Solution:
    slope, true_slope = over(g.x @ g.y, g.x @ g.x), over(g.y[1] - g.y[0], g.x[1] - g.x[0])
    e = g.y - slope * g.x
    return _Solution(slope=slope, residuals=e, error=e @ e, a=true_slope, b=g.y[0] - true_slope * g.x[0])


def prove(g: _Givens, answer: _Answer) -> bool:
    e = g.y - answer.slope * g.x
    if g.level == 3:
        both = np.column_stack([g.x, g.y])
        return bool(g.x @ e == 0 and answer.error * (g.x @ g.x) == proofs.determinant(both.T @ both))
    return bool(g.x @ e == 0) and (g.level == 1 or proofs.equal(answer.residuals, e))


def _with_slope(g: _Givens, slope: Number) -> _Answer:
    e = g.y - slope * g.x
    return _Answer(slope=slope, residuals=e, error=e @ e)


WORDING = r"""
[question]
These points lie exactly on a line with slope $<<a>>$ and intercept $<<b>>$, but the model $\hat y = \theta x$ has no intercept.
$$x = <<x>>, \quad y = <<y>>$$
Find $\theta$ by least squares<<[".", ", and the residuals $e = y - \\hat y$.", ", and the sum of squared residuals $e^Te$."][level - 1]>>
[result]
$\theta = <<slope>>$<% if level == 2 %> and $e = <<residuals>>$<% elif level == 3 %> and $e^Te = <<error>>$<% endif %>
[working]
$x^Ty = <<products(x, y)>> = <<x.dot(y)>>$ and $x^Tx = <<squares(x)>> = <<x.dot(x)>>$.
With one column, the normal equation is one division: $\theta = \frac{x^Ty}{x^Tx} = <<quotient(x.dot(y), x.dot(x))>>$.
%% if level == 2
$$e = y - \theta x = <<y>> - <<slope * x>> = <<residuals>>$$
%% elif level == 3
The fit and the residuals are orthogonal, so $e^Te = y^Ty - \theta x^Ty = <<y.dot(y)>> - <<slope * x.dot(y)>> = <<error>>$. With an intercept it would be zero.
%% endif
[check]
The residuals are orthogonal to $x$: $x^T(y - \theta x) = 0$. Without an intercept they need not add up to zero.
[mistake]
Keeping the true slope, $<<a>>$, and dropping only the intercept.
"""

KIND = Kind(
    _Givens,
    _Answer,
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(Ask("slope", r"$\theta$"), Ask("residuals", "$e$", levels=(2,)), Ask("error", "$e^Te$", levels=(3,))),
    mistakes=(
        Mistake("You kept the true slope. A line through the origin has to tilt.", lambda g, s: _with_slope(g, s.a)),
        Mistake("You divided the sums; use $x^Ty$ and $x^Tx$.", lambda g, s: _Answer(slope=over(sum(g.y), sum(g.x)))),
        Mistake("A residual is the target minus the prediction.", lambda g, s: _Answer(residuals=-s.residuals), (2,)),
    ),
    picture=lambda g, s: fitting.fitted_line(g.x, g.y, 0, s.slope),
    largest=200,
)
