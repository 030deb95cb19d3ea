"""Logistic regression: a probability; the loss and its gradient; a step and its boundary."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

import numpy as np

from drillbook.drills import values
from drillbook.drills.builtin.classification._shared import decimals, written_score
from drillbook.drills.builtin.pictures import classification
from drillbook.drills.dice import Dice, dot, kept
from drillbook.drills.kind import Ask, Case, Kind, Mistake, Values
from drillbook.maths.evaluation.approximate import PRECISE, converted
from drillbook.maths.evaluation.exact import over
from drillbook.maths.printing.latex import combination

_TINY = PRECISE.mpf(10) ** -20


def draw(dice: Dice, level: int) -> Iterable[Values]:
    w, x, b = dice.nonzero(5 if level == 1 else 2, 2), dice.nonzero(3, 2), dice.nonzero(5 if level == 1 else 3)
    size = abs(dot(w, x) + b)
    if level == 1:
        halved = kept((size > 0) & (size <= 7), w=w, b=b, x=x)
        return ({**given, "w": over(given["w"], 2), "b": over(given["b"], 2)} for given in halved)
    if level == 2:  # Weights that are multiples of one logarithm make the probability a fraction.
        base, y = dice.pick((2, 2, 2, 3, 3, 5, 7)), dice.whole(0, 1)
        return kept((size > 0) & (size <= 4) & (base**size <= 16), base=base, w_multiples=w, b_multiple=b, x=x, y=y)
    x, y = np.sort(dice.distinct(-3, 4, 3)), dice.whole(0, 1, 3)
    slopes_the_right_way = dot(2 * y - 1, x) * (y[:, 2] - y[:, 0]) > 0
    return kept(slopes_the_right_way, x=x, y=y, rate=dice.pick((1, 2, 3, 4, 6)))


def _sigmoid(z: Any) -> Any:
    return 1 / (1 + PRECISE.exp(-converted(z, PRECISE)))


def _loss(probability: Fraction) -> Any:
    return -PRECISE.ln(converted(probability, PRECISE))


def solve(c: Case) -> Values:
    if c.level == 1:
        z = c.w @ c.x + c.b
        working = {"z": z, "weights": decimals(c.w), "score": written_score(c.w, c.x, c.b)}
        return {"probability": _sigmoid(z), **working}
    if c.level == 2:
        n = c.w_multiples @ c.x + c.b_multiple
        p = 1 / (1 + Fraction(c.base) ** -n)
        own = p if c.y else 1 - p
        working = {"n": n, "probability": p, "own": own, "score": written_score(c.w_multiples, c.x, c.b_multiple)}
        return {"loss": _loss(own), "gradient": (p - c.y) * c.x, "log": [rf"\ln {c.base}"], **working}
    errors = Fraction(1, 2) - c.y
    by_w, by_b = errors @ c.x / 3, sum(errors) / 3
    w, b = -c.rate * by_w, -c.rate * by_b
    return {"w": w, "b": b, "boundary": -b / w, "errors": errors, "by_w": by_w, "by_b": by_b}


def prove(c: Case) -> bool:
    """The score is the log-odds, and the derivatives are difference quotients of the loss."""

    def loss(z: Any, y: int) -> Any:
        return PRECISE.ln(1 + PRECISE.exp(-z if y else z))

    def agree(*pairs: tuple[Any, Any]) -> bool:
        return all(abs(converted(one, PRECISE) - converted(other, PRECISE)) < 1e-15 for one, other in pairs)

    if c.level == 1:
        return 0 < c.probability < 1 and agree((PRECISE.ln(c.probability / (1 - c.probability)), c.b + sum(c.w * c.x)))
    if c.level == 2:
        z = PRECISE.ln(c.base) * (c.b_multiple + sum(c.w_multiples * c.x))
        slopes = [(loss(z + _TINY * x, c.y) - c.loss) / _TINY for x in c.x]
        return agree((c.loss, loss(z, c.y)), *zip(slopes, c.gradient, strict=True))
    falls = [3 * PRECISE.ln2 - sum(loss(_TINY * x, y) for x, y in zip(xs, c.y, strict=True)) for xs in (c.x, (1, 1, 1))]
    moves = [c.rate * fall / (3 * _TINY) for fall in falls]
    return agree(*zip(moves, (c.w, c.b), strict=True)) and c.w * c.boundary + c.b == 0


WORDING = r"""
[question]
%% if level == 1
A logistic regression for the probability of class $1$ has the weights $w = <<weights>>$ and the bias $b = <<decimal(b)>>$.
Find that probability $p$ at $x = <<points([x])[1:-1]>>$. Give it exactly, or by calculator to three decimal places.
%% elif level == 2
A logistic regression for the probability of class $1$ has the weights $w = (<<combination(w_multiples[:1], log)>>, <<combination(w_multiples[1:], log)>>)$ and the bias $b = <<combination([b_multiple], log)>>$.
The example $x = <<points([x])[1:-1]>>$ is of class $y = <<y>>$.
Find its cross-entropy loss $L$, with the natural logarithm, and the gradient $\nabla_w L$.
%% else
A logistic regression for the probability of class $1$ has one weight $w$ and a bias $b$. Both start at zero.
The examples $(x, y)$ are <<points(zip(x[:2], y[:2]))>> and <<points([(x[2], y[2])])>>.
Take one step of gradient descent on the mean cross-entropy loss (natural logarithm), with the learning rate $\alpha = <<rate>>$.
Find the new $w$ and $b$, and the boundary: the $x$ at which both classes are then equally likely.
%% endif
[result]
%% if level == 1
%% set power = "e" if z == -1 else "e^{%s}" % decimal(-z)
$p = \frac{1}{1 + <<power>>}$ (about $<<rounded(probability, 3)>>$)
%% elif level == 2
$L = \ln <<1 / own>>$ (about $<<rounded(loss, 3)>>$) and $\nabla_w L = <<gradient>>$
%% else
$w = <<w>>$, $b = <<b>>$, and the boundary is at $<<boundary>>$
%% endif
[working]
%% if level == 1
The score is $z = w^Tx + b$: $$<<score>> = <<decimal(z)>>$$
The sigmoid turns it into a probability: $$p = \frac{1}{1 + e^{-z}} = \frac{1}{1 + <<power>>}$$
%% elif level == 2
Count the multiples of $<<log[0]>>$ in the score $z = w^Tx + b$: $$<<score>> = <<n>>$$
So $z = <<combination([n], log)>>$ and $e^{-z} = <<1 / probability - 1>>$. The sigmoid gives $$p = \frac{1}{1 + <<1 / probability - 1>>} = <<probability>>$$
The true class has the probability <% if y %>$p$<% else %>$1 - p = <<own>>$<% endif %>, so $$L = -\ln <<own>> = \ln <<1 / own>>$$
The gradient $(p - y)x$ is the error times the input: $$\left(<<probability>> - <<y>>\right) <<x>> = <<gradient>>$$
%% else
Every score is $0$, so every prediction is $p = \frac{1}{2}$. The errors $p - y$ are <<listed(errors)>>.
The derivative by $w$ is the mean of $(p - y)x$: $$\frac{1}{3} \left(<<total(errors * x)>>\right) = <<by_w>>$$
The derivative by $b$ is the mean of $p - y$: $$\frac{1}{3} \left(<<total(errors)>>\right) = <<by_b>>$$
Step against the gradient: $$w = 0 - <<rate>> \cdot <<p(by_w)>> = <<w>>$$ $$b = 0 - <<rate>> \cdot <<p(by_b)>> = <<b>>$$
The boundary is where the score $wx + b$ is zero, at $-\frac{b}{w} = <<boundary>>$.
%% endif
[check]
%% if level == 1
The score is <<"positive, so $p$ is above" if z > 0 else "negative, so $p$ is below">> $0.5$.
%% elif level == 2
A step against the gradient must <<"raise" if y else "lower">> the score of this example, so the gradient is a <<"negative" if y else "positive">> multiple of $x$.
%% else
The score at the boundary is $<<total([w * boundary, b])>> = 0$. The first step moves $b$ towards the more common class, which is class $<<1 if y.sum() > 1 else 0>>$.
%% endif
[mistake]
%% if level == 1
Losing the minus sign in $e^{-z}$, which gives the probability of class $0$.
%% elif level == 2
Keeping the sigmoid's derivative $p(1 - p)$ in the gradient. It cancels against that of the logarithm.
%% else
Predicting $0$ at the start. A score of $0$ is a probability of $\frac{1}{2}$.
%% endif
[hint]
%% if level < 3
Give <<"p" if level == 1 else "L">> to three decimal places, or type it exactly, as in <<"2/e^3" if level == 1 else "ln(7/2)">>.
%% endif
"""

MISTAKES = (
    Mistake(
        "That is for class $0$. The sigmoid has $e^{-z}$ in it.", lambda c: {"probability": 1 - c.probability}, (1,)
    ),
    Mistake("You left out the bias.", lambda c: {"probability": _sigmoid(c.z - c.b)}, (1,)),
    Mistake("That is the score. Put it through the sigmoid.", lambda c: {"probability": c.z}, (1,)),
    Mistake("You took the probability of the other class.", lambda c: {"loss": _loss(1 - c.own)}, (2,)),
    Mistake("The loss is minus the logarithm, and so is positive.", lambda c: {"loss": -c.loss}, (2,)),
    Mistake("The error is $p - y$, not $y - p$.", lambda c: {"gradient": -c.gradient}, (2,)),
    Mistake("The factor $p(1 - p)$ cancels out.", lambda c: {"gradient": c.own * (1 - c.own) * c.gradient}, (2,)),
    Mistake("You stepped with the gradient. Descent goes against it.", lambda c: {"w": -c.w, "b": -c.b}, (3,)),
    Mistake("You summed over the examples; this loss is their mean.", lambda c: {"w": 3 * c.w, "b": 3 * c.b}, (3,)),
    Mistake(r"A score of $0$ predicts $\frac{1}{2}$, not $0$.", lambda c: {"b": over(c.rate * sum(c.y), 3)}, (3,)),
    Mistake("The score is zero at $-b/w$, not at $b/w$.", lambda c: {"boundary": -c.boundary}, (3,)),
)


def picture(c: Case) -> str:
    if c.level == 1:
        return classification.sigmoid(float(c.z), f"{float(c.z):g}", values.rounded(c.probability, 3))
    if c.level == 2:
        return classification.sigmoid(c.n * np.log(c.base), combination([c.n], [f" ln {c.base}"]), str(c.probability))
    return classification.fitted_sigmoid(c.x, c.y, c.w, c.b, c.boundary)


KIND = Kind(
    "logistic",
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(
        Ask("probability", "$p$", levels=(1,), within=lambda _: values.half_unit(3)),
        Ask("loss", "$L$", levels=(2,), within=lambda _: values.half_unit(3)),
        Ask("gradient", r"$\nabla_w L$", levels=(2,), within=values.tolerance),
        Ask("w", "$w$", levels=(3,), within=values.tolerance),
        Ask("b", "$b$", levels=(3,), within=values.tolerance),
        Ask("boundary", "boundary", levels=(3,), within=values.tolerance),
    ),
    mistakes=MISTAKES,
    picture=picture,
)
