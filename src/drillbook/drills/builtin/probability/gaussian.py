"""The normal distribution: standardise; an interval; a sum or a difference."""

from fractions import Fraction
from statistics import NormalDist

from drillbook.drills.builtin.pictures import probability
from drillbook.drills.builtin.probability._shared import divided
from drillbook.drills.dice import Dice, Draws, kept
from drillbook.drills.kind import ABSENT, Ask, Givens, Kind, Mistake, Record
from drillbook.maths.evaluation.exact import Array, Number, over, root

_PHI = {over(halves, 2): Fraction(area, 10**4) for halves, area in enumerate((6915, 8413, 9332, 9772, 9938), 1)}
_EVERY_PHI = _PHI | {-z: 1 - area for z, area in _PHI.items()}


class _Givens(Givens):
    mean: int = ABSENT
    variance: int = ABSENT
    low: int = ABSENT
    high: int = ABSENT
    means: Array = ABSENT
    variances: Array = ABSENT
    sign: int = ABSENT
    bound: Number = ABSENT
    above: bool = ABSENT


class _Answer(Record):
    variance: Number = ABSENT
    probability: Number = ABSENT


class _Solution(_Answer):
    mean: int
    deviation: Number
    ends: tuple[Number | None, Number | None]
    bounds: list[Number]
    scores: list[Number]
    areas: list[Fraction]
    phi: dict[Number, Fraction]


def draw(dice: Dice, level: int) -> Draws:
    """Every bound lies a tabled number of standard deviations from the mean."""
    deviation, halves = dice.pick((2, 3, 4, 5, 6, 7, 8, 10, 12)), dice.nonzero(5, 2)
    offsets, fair = halves * deviation[:, None] // 2, (halves * deviation[:, None] % 2 == 0).all(axis=1)
    mean, variance, above = dice.whole(5, 60), deviation**2, dice.coin()
    if level == 1:
        return kept(fair, mean=mean, variance=variance, bound=mean + offsets[:, 0], above=above)
    if level == 2:
        low, high = mean + offsets.T
        return kept(fair & (low < high), mean=mean, variance=variance, low=low, high=high)
    means, sign, part = dice.whole(2, 30, 2), dice.nonzero(1), 1 + dice.whole(0, 10**6) % (variance - 1)
    variances = part[:, None] * (1, -1) + variance[:, None] * (0, 1)
    # This bound may be a half, so that each variance can go with each probability.
    bound = 2 * (means[:, 0] + sign * means[:, 1]) + halves[:, 0] * deviation
    return divided(kept(bound != 0, means=means, variances=variances, sign=sign, bound=bound, above=above), bound=2)


def solve(g: _Givens) -> _Solution:
    mean, variance = (g.mean, g.variance) if g.level < 3 else (g.means @ (1, g.sign), sum(g.variances))
    ends = (g.low, g.high) if g.level == 2 else (g.bound, None) if g.above else (None, g.bound)
    deviation, bounds = root(variance), [end for end in ends if end is not None]
    scores = [over(bound - mean, deviation) for bound in bounds]
    areas = [_EVERY_PHI[z] for z in scores]
    area = areas[1] - areas[0] if g.level == 2 else 1 - areas[0] if g.above else areas[0]
    return _Solution(
        probability=area,
        mean=mean,
        variance=variance,
        deviation=deviation,
        ends=ends,
        bounds=bounds,
        scores=scores,
        areas=areas,
        phi=_PHI,
    )


def prove(g: _Givens, answer: _Answer) -> bool:
    """By the library's distribution, without standardising, and rounded as the table is."""
    if g.level == 3:
        x, y = (NormalDist(mean, variance**0.5) for mean, variance in zip(g.means, g.variances, strict=True))
        normal = x + y * g.sign
    else:
        normal = NormalDist(g.mean, g.variance**0.5)

    def below(bound: Number) -> int:
        return int(round(10**4 * normal.cdf(float(bound)), 0))

    if g.level == 2:
        area = below(g.high) - below(g.low)
    elif g.above:
        area = 10**4 - below(g.bound)
    else:
        area = below(g.bound)
    return bool(10**4 * answer.probability == area and (g.level < 3 or answer.variance == round(normal.variance)))


def _over_the_variance(g: _Givens, s: _Solution) -> _Answer | None:
    """Nothing where that leads off the table."""
    areas = [_EVERY_PHI.get(over(z, s.deviation), 0) for z in s.scores]
    area = areas[1] - areas[0] if g.level == 2 else 1 - areas[0] if g.above else areas[0]
    return _Answer(probability=area) if all(areas) else None


def _without_the_sign(g: _Givens, s: _Solution) -> _Answer | None:
    low, high = (_PHI[max(z, -z)] for z in s.scores)
    return _Answer(probability=abs(high - low)) if s.scores[0] < 0 < s.scores[1] else None


WORDING = r"""
%% set name = "X" if level < 3 else "X + Y" if sign > 0 else "X - Y"
%% set event = low ~ " < X < " ~ high if level == 2 else name ~ (" > " if above else " < ") ~ decimal(bound)
[question]
%% if level < 3
$X$ is normal with mean $<<mean>>$ and variance $<<variance>>$. Find $P(<<event>>)$.
%% else
$X$ and $Y$ are independent and normal. $X$ has mean $<<means[0]>>$ and variance $<<variances[0]>>$. $Y$ has mean $<<means[1]>>$ and variance $<<variances[1]>>$. Find the variance of $<<name>>$, and $P(<<event>>)$.
%% endif
Use these values of $\Phi$, the standard normal's area to the left of $z$:
$$\begin{bmatrix} z & \Phi(z)<% for z, area in phi.items() %> \\ <<decimal(z)>> & <<decimal(area)>><% endfor %> \end{bmatrix}$$
[hint]
Give the probability to three or four decimal places.
[result]
<% if level == 3 %>The variance is $<<variance>>$, and <% endif %>$P(<<event>>) \approx <<decimal(probability)>>$
[working]
%% if level == 3
$<<name>>$ is normal too. Its mean is $<<total([means[0], sign * means[1]])>> = <<mean>>$. The variances add<<"" if sign > 0 else ", also in a difference">>: $<<total(variances)>> = <<variance>>$.
%% endif
The standard deviation is $\sqrt{<<variance>>} = <<deviation>>$.
Standardise: <% for end, z in zip(bounds, scores) %>$\frac{<<decimal(end)>> - <<p(mean)>>}{<<deviation>>} = <<decimal(z)>>$<<"." if loop.last else " and ">><% endfor %>

%% for z, area in zip(scores, areas) if z < 0
By symmetry, the area to the left of $<<decimal(z)>>$ is $1 - <<decimal(1 - area)>> = <<decimal(area)>>$.
%% endfor
%% if level == 2
Take the area to the left of the upper end, less that of the lower: $<<decimal(areas[1])>> - <<decimal(areas[0])>> = <<decimal(probability)>>$.
%% elif above
The area to the right is the rest: $1 - <<decimal(areas[0])>> = <<decimal(probability)>>$.
%% elif scores[0] > 0
The table gives the area to the left of $<<decimal(scores[0])>>$ as $<<decimal(probability)>>$.
%% endif
[check]
%% if level == 2
With the two tails it makes the whole: $<<decimal(areas[0])>> + <<decimal(probability)>> + <<decimal(1 - areas[1])>> = 1$.
%% else
The shaded side <<"holds the mean, so its area is above" if (scores[0] < 0) == above else "does not hold the mean, so its area is below">> a half.
%% endif
[mistake]
%% if level == 3
<<"Adding the standard deviations. It is the variances that add." if sign > 0 else "Subtracting the variances. A difference is as uncertain as a sum.">>
%% elif level == 2 and scores[0] < 0
Dropping the sign of a negative $z$. The table has $\Phi(z)$, and $\Phi(-z)$ is $1 - \Phi(z)$.
%% else
Dividing by the variance. A $z$-score counts standard deviations.
%% endif
"""

KIND = Kind(
    _Givens,
    _Answer,
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(
        Ask("variance", "variance", levels=(3,)),
        Ask("probability", "probability", within=lambda _: Fraction(1, 2000)),
    ),
    mistakes=(
        Mistake("That is the area that is not asked for.", lambda g, s: _Answer(probability=1 - s.probability)),
        Mistake("You divided by the variance, not by the standard deviation.", _over_the_variance),
        Mistake("You dropped the sign of the lower $z$.", _without_the_sign, (2,)),
        Mistake("Subtract the area to the left of the lower end.", lambda g, s: _Answer(probability=s.areas[1]), (2,)),
        Mistake(
            "Variances add, also in a difference.",
            lambda g, s: _Answer(variance=g.variances @ (1, -1)) if g.sign < 0 else None,
            (3,),
        ),
        Mistake("That is the standard deviation.", lambda g, s: _Answer(variance=s.deviation), (3,)),
    ),
    picture=lambda g, s: probability.bell(s.mean, s.deviation, *s.ends),
    largest=150,
)
