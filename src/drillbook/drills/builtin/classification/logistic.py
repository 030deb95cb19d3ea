"""Logistic regression: a probability; the loss and its gradient; a step and its boundary."""

from fractions import Fraction

import numpy as np

from drillbook.drills import values
from drillbook.drills.builtin.classification._shared import TINY, decimals, written_score
from drillbook.drills.builtin.pictures import classification
from drillbook.drills.dice import Dice, Draws, dot, kept
from drillbook.drills.kind import ABSENT, Ask, Givens, Kind, Mistake, NumberOrArray, RealNumber, Record
from drillbook.maths.evaluation.approximate import PRECISE, converted
from drillbook.maths.evaluation.exact import Array, Number, over
from drillbook.maths.printing.latex import combination


class _Givens(Givens):
    w: Array = ABSENT
    b: Number = ABSENT
    base: int = ABSENT
    w_multiples: Array = ABSENT
    b_multiple: int = ABSENT
    x: Array
    y: NumberOrArray = ABSENT
    rate: int = ABSENT


class _Answer(Record):
    probability: RealNumber = ABSENT
    loss: RealNumber = ABSENT
    gradient: Array = ABSENT
    w: Fraction = ABSENT
    b: Number = ABSENT
    boundary: Fraction = ABSENT


class _Solution(_Answer):
    z: Number = ABSENT
    weights: str = ABSENT
    score: str = ABSENT
    log: list[str] = ABSENT
    n: int = ABSENT
    own: Fraction = ABSENT
    errors: Array = ABSENT
    by_w: Fraction = ABSENT
    by_b: Number = ABSENT


def draw(dice: Dice, level: int) -> Draws:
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


def _sigmoid(z: RealNumber) -> RealNumber:
    return 1 / (1 + PRECISE.exp(-converted(z, PRECISE)))


def _loss(probability: Number) -> RealNumber:
    return -PRECISE.ln(converted(probability, PRECISE))


def solve(g: _Givens) -> _Solution:
    if g.level == 1:
        z = g.w @ g.x + g.b
        return _Solution(probability=_sigmoid(z), z=z, weights=decimals(g.w), score=written_score(g.w, g.x, g.b))
    if g.level == 2:
        n = g.w_multiples @ g.x + g.b_multiple
        p = 1 / (1 + Fraction(g.base) ** -n)
        own = p if g.y else 1 - p
        return _Solution(
            loss=_loss(own),
            gradient=(p - g.y) * g.x,
            log=[rf"\ln {g.base}"],
            n=n,
            probability=p,
            own=own,
            score=written_score(g.w_multiples, g.x, g.b_multiple),
        )
    errors = Fraction(1, 2) - g.y
    by_w, by_b = errors @ g.x / 3, over(sum(errors), 3)
    w, b = -g.rate * by_w, -g.rate * by_b
    return _Solution(w=w, b=b, boundary=-b / w, errors=errors, by_w=by_w, by_b=by_b)


def prove(g: _Givens, answer: _Answer) -> bool:
    """The score is the log-odds, and the derivatives are difference quotients of the loss."""

    def loss(z: RealNumber, y: int) -> RealNumber:
        return PRECISE.ln(1 + PRECISE.exp(-z if y else z))

    def agree(*pairs: tuple[RealNumber, RealNumber]) -> bool:
        return all(abs(converted(one, PRECISE) - converted(other, PRECISE)) < 1e-15 for one, other in pairs)

    if g.level == 1:
        return 0 < answer.probability < 1 and agree(
            (PRECISE.ln(answer.probability / (1 - answer.probability)), g.b + sum(g.w * g.x))
        )
    if g.level == 2:
        z = PRECISE.ln(g.base) * (g.b_multiple + sum(g.w_multiples * g.x))
        slopes = [(loss(z + TINY * x, g.y) - answer.loss) / TINY for x in g.x]
        return agree((answer.loss, loss(z, g.y)), *zip(slopes, answer.gradient, strict=True))
    falls = [3 * PRECISE.ln2 - sum(loss(TINY * x, y) for x, y in zip(xs, g.y, strict=True)) for xs in (g.x, (1, 1, 1))]
    moves = [g.rate * fall / (3 * TINY) for fall in falls]
    return agree(*zip(moves, (answer.w, answer.b), strict=True)) and answer.w * answer.boundary + answer.b == 0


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


def picture(g: _Givens, s: _Solution) -> str:
    if g.level == 1:
        return classification.sigmoid(float(s.z), f"{float(s.z):g}", values.rounded(s.probability, 3))
    if g.level == 2:
        return classification.sigmoid(s.n * np.log(g.base), combination([s.n], [f" ln {g.base}"]), str(s.probability))
    return classification.fitted_sigmoid(g.x, g.y, s.w, s.b, s.boundary)


KIND = Kind(
    _Givens,
    _Answer,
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
    mistakes=(
        Mistake(
            "That is for class $0$. The sigmoid has $e^{-z}$ in it.",
            lambda g, s: _Answer(probability=1 - s.probability),
            (1,),
        ),
        Mistake("You left out the bias.", lambda g, s: _Answer(probability=_sigmoid(s.z - g.b)), (1,)),
        Mistake("That is the score. Put it through the sigmoid.", lambda g, s: _Answer(probability=s.z), (1,)),
        Mistake("You took the probability of the other class.", lambda g, s: _Answer(loss=_loss(1 - s.own)), (2,)),
        Mistake("The loss is minus the logarithm, and so is positive.", lambda g, s: _Answer(loss=-s.loss), (2,)),
        Mistake("The error is $p - y$, not $y - p$.", lambda g, s: _Answer(gradient=-s.gradient), (2,)),
        Mistake(
            "The factor $p(1 - p)$ cancels out.", lambda g, s: _Answer(gradient=s.own * (1 - s.own) * s.gradient), (2,)
        ),
        Mistake("You stepped with the gradient. Descent goes against it.", lambda g, s: _Answer(w=-s.w, b=-s.b), (3,)),
        Mistake(
            "You summed over the examples; this loss is their mean.", lambda g, s: _Answer(w=3 * s.w, b=3 * s.b), (3,)
        ),
        Mistake(
            r"A score of $0$ predicts $\frac{1}{2}$, not $0$.", lambda g, s: _Answer(b=over(g.rate * sum(g.y), 3)), (3,)
        ),
        Mistake("The score is zero at $-b/w$, not at $b/w$.", lambda g, s: _Answer(boundary=-s.boundary), (3,)),
    ),
    picture=picture,
)
