"""A fit with no intercept: the slope; the residuals; the extra error."""

from collections.abc import Iterable

import numpy as np

from drillbook.drills.builtin import proofs
from drillbook.drills.builtin.pictures import fitting
from drillbook.drills.dice import Dice, dot, kept, largest
from drillbook.drills.kind import Ask, Case, Kind, Mistake, Values
from drillbook.maths.evaluation.exact import over


def draw(dice: Dice, level: int) -> Iterable[Values]:
    """The points lie on y = ax + b with b ≠ 0, so all of the error is the price of leaving b out."""
    x = np.sort(dice.distinct(-3, 4, 3))
    y = dice.nonzero(3, 1) * x + dice.nonzero(6, 1)
    nice = dot(x, x) <= (30 if level == 1 else 7) * np.gcd(dot(x, y), dot(x, x))
    return kept(nice & (dot(x, y) != 0) & (largest(y) <= 9), x=x, y=y)


def solve(c: Case) -> Values:
    slope, true_slope = over(c.x @ c.y, c.x @ c.x), over(c.y[1] - c.y[0], c.x[1] - c.x[0])
    e = c.y - slope * c.x
    return {"slope": slope, "residuals": e, "error": e @ e, "a": true_slope, "b": c.y[0] - true_slope * c.x[0]}


def prove(c: Case) -> bool:
    e = c.y - c.slope * c.x
    if c.level == 3:
        both = np.column_stack([c.x, c.y])
        return bool(c.x @ e == 0 and c.error * (c.x @ c.x) == proofs.determinant(both.T @ both))
    return bool(c.x @ e == 0) and (c.level == 1 or proofs.equal(c.residuals, e))


def _with_slope(c: Case, slope: object) -> Values:
    e = c.y - slope * c.x
    return {"slope": slope, "residuals": e, "error": e @ e}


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
    "no-intercept",
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(Ask("slope", r"$\theta$"), Ask("residuals", "$e$", levels=(2,)), Ask("error", "$e^Te$", levels=(3,))),
    mistakes=(
        Mistake("You kept the true slope. A line through the origin has to tilt.", lambda c: _with_slope(c, c.a)),
        Mistake("You divided the sums; use $x^Ty$ and $x^Tx$.", lambda c: {"slope": over(sum(c.y), sum(c.x))}),
        Mistake("A residual is the target minus the prediction.", lambda c: {"residuals": -c.residuals}, (2,)),
    ),
    picture=lambda c: fitting.fitted_line(c.x, c.y, 0, c.slope),
    largest=200,
)
