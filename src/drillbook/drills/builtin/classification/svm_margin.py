"""The margin of a support vector machine: distance and margin; slack and hinge loss; from the support vectors."""

from fractions import Fraction

import numpy as np

from drillbook.drills import values
from drillbook.drills.builtin.classification._shared import decimals, written_score
from drillbook.drills.builtin.pictures import classification
from drillbook.drills.dice import Dice, Draws, dot, kept, times
from drillbook.drills.kind import ABSENT, Ask, Givens, Kind, Mistake, RealNumber, Record
from drillbook.maths.evaluation.approximate import PRECISE, converted
from drillbook.maths.evaluation.exact import Array, Number, array, over


class _Givens(Givens):
    w: Array = ABSENT
    b: Number = ABSENT
    x: Array = ABSENT
    examples: Array = ABSENT
    labels: Array = ABSENT
    C: int = ABSENT
    positive: Array = ABSENT
    negative: Array = ABSENT


class _Answer(Record):
    distance: RealNumber = ABSENT
    width: RealNumber = ABSENT
    slacks: Array = ABSENT
    objective: Fraction = ABSENT
    w: Array = ABSENT
    b: Number = ABSENT


class _Solution(_Answer):
    score: int = ABSENT
    square: int = ABSENT
    length: RealNumber = ABSENT
    written: list[str] | str = ABSENT
    margins: Array = ABSENT
    weights: str = ABSENT
    all_slacks: str = ABSENT
    gap: Array = ABSENT


def draw(dice: Dice, level: int) -> Draws:
    if level == 1:
        w, b, x = dice.nonzero(4, 2), dice.nonzero(4), dice.nonzero(3, 2)
        size = abs(dot(w, x) + b)
        return kept((dot(w, w) <= 25) & (size >= 3) & (size <= 12), w=w, b=b, x=x)
    if level == 3:
        positive, negative = dice.whole(-3, 3, 2), dice.whole(-3, 3, 2)
        gap = positive - negative
        fair = gap.all(axis=1) & (dot(gap, gap) <= 32) & (dot(gap, gap) > 2) & (dot(gap, positive + negative) != 0)
        return kept(fair, positive=positive, negative=negative)
    # In halves. One point is beyond the margin, one is inside it, and one is on the wrong side.
    w, b, points = dice.nonzero(2, 2), dice.nonzero(3), dice.whole(-3, 3, 3, 2)
    scores = times(points, w) + b[:, None]
    sizes = np.sort(abs(scores))
    is_wrong = abs(scores) == np.where(dice.coin(), sizes[:, 1], sizes[:, 2])[:, None]
    labels = np.sign(scores) * np.where(is_wrong, -1, 1)
    fair = (sizes[:, 0] == 1) & (sizes[:, 1] > 2) & (sizes[:, 1] < sizes[:, 2]) & (sizes[:, 2] <= 7)
    given = kept(fair & (abs(labels.sum(axis=1)) == 1), w=w, b=b, examples=points, labels=labels, C=dice.whole(2, 4))
    return ({**each, "w": over(each["w"], 2), "b": over(each["b"], 2)} for each in given)


def solve(g: _Givens) -> _Solution:
    if g.level == 1:
        score, square = g.w @ g.x + g.b, g.w @ g.w
        length = Fraction(5) if square == 25 else PRECISE.sqrt(square)
        return _Solution(
            distance=abs(score) / length,
            width=2 / length,
            score=score,
            square=square,
            length=length,
            written=written_score(g.w, g.x, g.b),
        )
    if g.level == 2:
        margins = g.labels * (g.examples @ g.w + g.b)
        slacks = array([max(0, 1 - margin) for margin in margins])
        written = [written_score(g.w, x, g.b) for x in g.examples]
        return _Solution(
            slacks=slacks,
            objective=over(g.w @ g.w, 2) + g.C * sum(slacks),
            margins=margins,
            written=written,
            weights=decimals(g.w),
            all_slacks=decimals(slacks),
        )
    gap = g.positive - g.negative
    w = over(2 * gap, gap @ gap)
    return _Solution(w=w, b=1 - w @ g.positive, gap=gap)


def prove(g: _Givens, answer: _Answer) -> bool:
    w, b = (answer.w, answer.b) if g.level == 3 else (g.w, g.b)

    def score(point: Array) -> Number:
        return b + sum(weight * cell for weight, cell in zip(w, point, strict=True))

    def is_height(height: RealNumber, point: Array, level: int) -> bool:
        """Of a triangle whose base lies on the line where the score is `level`."""
        x, y = array([Fraction(level - g.b, g.w[0]), 0]) - point
        twice_the_area = abs(x * g.w[0] + y * g.w[1])
        return bool(abs(converted(height, PRECISE) * PRECISE.hypot(*g.w) - converted(twice_the_area, PRECISE)) < 1e-30)

    if g.level == 1:
        return is_height(answer.distance, g.x, 0) and is_height(answer.width, array([0, Fraction(1 - g.b, g.w[1])]), -1)
    if g.level == 2:  # Each slack is the least that meets its constraint.
        spare = [
            label * score(x) + slack - 1 for x, label, slack in zip(g.examples, g.labels, answer.slacks, strict=True)
        ]
        is_least = all(min(pair) == 0 for pair in zip(spare, answer.slacks, strict=True))
        return is_least and bool(2 * (answer.objective - sum(g.C * answer.slacks)) == g.w[0] ** 2 + g.w[1] ** 2)
    # No margin is wider than the distance between the two points.
    is_widest = sum(w**2) * sum((g.positive - g.negative) ** 2) == 4
    return bool(is_widest and (score(g.positive), score(g.negative)) == (1, -1))


WORDING = r"""
[question]
%% if level == 1
A hard-margin support vector machine has the score $w^Tx + b$, with $w = <<points([w])[1:-1]>>$ and $b = <<b>>$. Its support vectors score $\pm 1$.
Find the distance $d$ from the point <<points([x])>> to the boundary, and the full width $m$ of the margin, from edge to edge.
%% elif level == 2
A soft-margin support vector machine has the score $w^Tx + b$, with $w = <<weights>>$ and $b = <<decimal(b)>>$.
%% for x, label in zip(examples, labels)
<<"The example" if loop.first else "and" if loop.last else "">> $x_<<loop.index>> = <<points([x])[1:-1]>>$ has the label $<<"+1" if label > 0 else "-1">>$<<"." if loop.last else ",">>
%% endfor
Find their slacks (hinge losses) $\xi$, and the objective $J = \frac{1}{2} \lVert w \rVert^2 + C \sum_i \xi_i$ for $C = <<C>>$.
%% else
A hard-margin support vector machine has only two support vectors: <<points([positive])>> with the label $+1$, and <<points([negative])>> with the label $-1$.
Find $w$ and $b$, scaled so that each support vector's score $w^Tx + b$ is its label.
%% endif
[result]
%% if level == 1
%% set root = 5 if square == 25 else "\\sqrt{%d}" % square
$d = \frac{<<score|abs>>}{<<root>>}$<<also(distance)>> and $m = \frac{2}{<<root>>}$<<also(width)>>
%% elif level == 2
$\xi = <<all_slacks>>$ and $J = <<decimal(objective)>>$
%% else
$w = <<w>>$ and $b = <<b>>$
%% endif
[working]
%% if level == 1
The point's score is $<<written>> = <<score>>$.
Moving a distance of $1$ in the direction of $w$ changes the score by $$\lVert w \rVert = \sqrt{<<squares(w)>>} = <<root>>$$
The boundary has the score $0$, so $$d = \frac{\lvert w^Tx + b \rvert}{\lVert w \rVert} = \frac{<<score|abs>>}{<<root>>}$$
The edges have the scores $-1$ and $1$, so $$m = \frac{2}{\lVert w \rVert} = \frac{2}{<<root>>}$$
%% elif level == 2
A slack is how far the label times the score falls short of $1$, or $0$ if it does not.
%% for sum, label, margin, slack in zip(written, labels, margins, slacks)
$x_<<loop.index>>$ scores $$<<sum>> = <<decimal(label * margin)>>$$ Times its label that is $<<decimal(margin)>>$, so <% if slack %>$\xi_<<loop.index>> = 1 <<"-" if margin > 0 else "+">> <<decimal(margin|abs)>> = <<decimal(slack)>>$<% else %>$\xi_<<loop.index>> = 0$<% endif %>.
%% endfor
The slacks add up to $<<decimal(slacks.sum())>>$. With $\lVert w \rVert^2 = <<decimal(w[0] ** 2)>> + <<decimal(w[1] ** 2)>> = <<decimal(w.dot(w))>>$: $$J = \frac{<<decimal(w.dot(w))>>}{2} + <<C>> \cdot <<decimal(slacks.sum())>> = <<decimal(objective)>>$$
%% else
The margin is widest where the boundary is at right angles to the step between the points. Since $w$ is also at right angles to the boundary, it is a multiple of that step: $$v = <<positive>> - <<negative>> = <<gap>>$$
Along $v$ the score must rise by $2$, from $-1$ to $1$: $$w = \frac{2v}{\lVert v \rVert^2} = \frac{2}{<<gap.dot(gap)>>} <<gap>> = <<w>>$$
At the positive point $w^Tx$ is $<<total(w * positive)>> = <<1 - b>>$. Its score must be $1$, so $b = 1 - <<p(1 - b)>> = <<b>>$.
%% endif
[check]
%% if level == 1
The score changes by $2$ across the margin, and by $<<score|abs>>$ from the boundary to the point. So $d$ is $<<decimal(over(score|abs, 2))>>$ times $m$.
%% elif level == 2
The slack is $0$ beyond the margin, below $1$ inside it on the correct side, and above $1$ on the wrong side.
%% else
The negative point scores $<<total((w * negative).tolist() + [b])>> = -1$.
%% endif
[mistake]
%% if level == 1
Taking the score for the distance. It must be divided by $\lVert w \rVert$.
%% elif level == 2
Giving no slack to a point that is classified correctly. Inside the margin it has some.
%% else
Taking the step itself for $w$. It has the right direction, but the scores $\pm 1$ fix the length.
%% endif
[hint]
%% if level == 1
Type each exactly, as in 7/sqrt(6), or give three significant figures.
%% endif
"""


def picture(g: _Givens, s: _Solution) -> str:
    if g.level == 1:
        return classification.margin(g.w, g.b, [g.x], [s.score], [""])
    if g.level == 2:
        return classification.margin(g.w, g.b, g.examples, g.labels, ("x₁", "x₂", "x₃"))
    return classification.margin(s.w, s.b, [g.positive, g.negative], (1, -1), ("+1", "-1"))


KIND = Kind(
    _Givens,
    _Answer,
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(
        Ask("distance", "$d$", levels=(1,), within=values.tolerance),
        Ask("width", "$m$", levels=(1,), within=values.tolerance),
        Ask("slacks", r"$\xi$", levels=(2,)),
        Ask("objective", "$J$", levels=(2,)),
        Ask("w", "$w$", levels=(3,), within=values.tolerance),
        Ask("b", "$b$", levels=(3,), within=values.tolerance),
    ),
    mistakes=(
        Mistake(
            r"That is the score. Divide its size by $\lVert w \rVert$.",
            lambda g, s: _Answer(distance=abs(s.score)),
            (1,),
        ),
        Mistake("A distance is never negative.", lambda g, s: _Answer(distance=-s.distance), (1,)),
        Mistake("You left out the bias.", lambda g, s: _Answer(distance=abs(s.score - g.b) / s.length), (1,)),
        Mistake("That is from the boundary to one edge. Double it.", lambda g, s: _Answer(width=s.width / 2), (1,)),
        Mistake(
            r"You divided by $\lVert w \rVert^2$. Take its square root.",
            lambda g, s: _Answer(distance=over(abs(s.score), s.square), width=over(2, s.square)),
            (1,),
        ),
        Mistake(
            "A slack is never negative. Beyond the margin it is $0$.", lambda g, s: _Answer(slacks=1 - s.margins), (2,)
        ),
        Mistake(
            "A point inside the margin has slack too.",
            lambda g, s: _Answer(slacks=np.where(s.margins < 0, s.slacks, 0)),
            (2,),
        ),
        Mistake(
            "Measure from the margin's edge, not the boundary.",
            lambda g, s: _Answer(slacks=np.maximum(0, -s.margins)),
            (2,),
        ),
        Mistake(
            r"You left out the $\frac{1}{2}$.", lambda g, s: _Answer(objective=g.w @ g.w + g.C * sum(s.slacks)), (2,)
        ),
        Mistake(
            r"That is the direction of $w$. Scale it so that the points score $\pm 1$.",
            lambda g, s: _Answer(w=s.gap),
            (3,),
        ),
        Mistake(
            "The score rises by $2$ between the points, not by $1$.",
            lambda g, s: _Answer(w=over(s.w, 2), b=over(s.b, 2)),
            (3,),
        ),
        Mistake("The sign is wrong. The positive point must score $+1$.", lambda g, s: _Answer(w=-s.w, b=-s.b), (3,)),
    ),
    picture=picture,
)
