"""Confidence intervals: known σ; unknown σ or a proportion; the sample size needed."""

from fractions import Fraction
from math import ceil, floor
from statistics import NormalDist

from msgspec.structs import replace

from drillbook.drills.builtin.pictures import statistics
from drillbook.drills.builtin.statistics._quantiles import CONFIDENCES, PROBABILITIES, Z, student
from drillbook.drills.builtin.statistics._shared import in_turn
from drillbook.drills.dice import Dice, Draws, kept
from drillbook.drills.drill import Rejected
from drillbook.drills.kind import ABSENT, Ask, Givens, Kind, Mistake, NumberOrArray, Record
from drillbook.maths.evaluation.exact import Array, Number, over, root

# Successes and trials whose standard error is a short decimal.
_POLLS = ((10, 100), (20, 100), (50, 100), (80, 100), (90, 100), (60, 150), (90, 150))


class _Givens(Givens):
    sigma: int = ABSENT
    successes: int = ABSENT
    s: int = ABSENT
    n: int = ABSENT
    mean: int = ABSENT
    width: int = ABSENT
    percent: int = ABSENT
    percentage_points: int = ABSENT
    margin: int = ABSENT
    confidence: int
    degrees: Array = ABSENT
    t: Array = ABSENT
    probabilities: Array = ABSENT
    z: NumberOrArray


class _Answer(Record):
    lower: Number = ABSENT
    upper: Number = ABSENT
    size: int = ABSENT


class _Solution(_Answer):
    critical: Fraction
    row: Array = ABSENT  # of the table, which holds the critical value
    centre: Number = ABSENT
    error: Number = ABSENT
    reach: Fraction = ABSENT
    spread: Number = ABSENT
    side: int = ABSENT
    least: Number = ABSENT
    wanted: Number = ABSENT


def draw(dice: Dice, level: int) -> Draws:
    confidence, table = dice.pick(CONFIDENCES), {"probabilities": PROBABILITIES, "z": Z}
    if level == 3:
        margin = dice.whole(1, 6)
        halves = margin * dice.whole(3, 12)
        sigma, whole = halves // 2, halves % 2 == 0
        percent, points = dice.pick((10, 20, 50, 80, 90)), dice.pick((5, 8, 10))
        is_nearly_normal = 2 * points <= 50 - abs(percent - 50)
        forms = (
            kept(whole, sigma=sigma, margin=margin, confidence=confidence),
            kept(whole & dice.coin(), sigma=sigma, width=2 * margin, confidence=confidence),
            kept(is_nearly_normal, percent=percent, percentage_points=points, confidence=confidence),
        )
        return ({**given, **table} for given in in_turn(*forms))
    side = dice.pick((3, 4, 5, 6, 8, 10) if level == 1 else (2, 3, 4))
    halves = side * dice.pick((1, 3, 4, 5, 6) if level == 1 else (3, 4, 5, 6))
    sample = {"n": side**2, "mean": dice.whole(20, 90), "confidence": confidence}
    if level == 1:
        return (
            {**given, "z": Z[CONFIDENCES.index(given["confidence"])]}
            for given in kept(halves % 2 == 0, sigma=halves // 2, **sample)
        )
    degrees = side[:, None] ** 2 - dice.whole(1, 2, 1) + (0, 1, 2)
    # With 16 values the rows differ so little that the wrong one would often be marked as close.
    fair = (halves % 2 == 0) & ((side < 4) | ((confidence > 90) & (halves >= 16)))
    means = (
        {**given, "t": student(given["degrees"])} for given in kept(fair, s=halves // 2, **sample, degrees=degrees)
    )
    successes, n = dice.pick(_POLLS).T
    return (
        {**given, **table}
        for given in in_turn(means, kept(dice.coin(), successes=successes, n=n, confidence=confidence), means)
    )


def solve(g: _Givens) -> _Solution:
    if g.level == 1:
        return _interval(g, g.z)
    row = g.z if g.t is ABSENT else g.t[list(g.degrees).index(g.n - 1)]
    critical = row[CONFIDENCES.index(g.confidence)]
    return replace(_interval(g, critical) if g.level == 2 else _sample_size(g, critical), row=row)


def _interval(g: _Givens, critical: Fraction) -> _Solution:
    centre: Number
    if g.successes is ABSENT:
        centre, spread = g.mean, g.sigma if g.level == 1 else g.s
        error = over(spread, root(g.n))
    else:
        centre, spread = over(g.successes, g.n), ABSENT
        error = root(over(centre * (1 - centre), g.n))
    reach = critical * error
    lower, upper = centre - reach, centre + reach
    return _Solution(
        lower=lower, upper=upper, critical=critical, spread=spread, centre=centre, error=error, reach=reach
    )


def _sample_size(g: _Givens, critical: Fraction) -> _Solution:
    spread: Number
    if g.percent is ABSENT:
        spread, wanted = g.sigma, over(g.width, 2) if g.margin is ABSENT else g.margin
    else:
        spread, wanted = over(root(g.percent * (100 - g.percent)), 100), over(g.percentage_points, 100)
    least = over(critical * spread, wanted)
    if least > 14 or 100 % least.denominator or least.denominator == 1:
        raise Rejected("the square is awkward")
    exact = NormalDist().inv_cdf((100 + g.confidence) / 200)
    if ceil((float(least / critical) * exact) ** 2) != ceil(least**2):
        raise Rejected("the table's rounding decides the answer")
    return _Solution(
        size=ceil(least**2), critical=critical, spread=spread, least=least, side=ceil(least), wanted=wanted
    )


def prove(g: _Givens, answer: _Answer) -> bool:
    """With no roots: each end is so far from the estimate that the squared test statistic is the squared quantile."""
    variance: Number
    critical = g.z
    if g.level > 1:
        row = dict(zip(g.degrees + 1, g.t, strict=True))[g.n] if g.t is not ABSENT else g.z
        [critical] = (q for p, q in zip(g.probabilities, row, strict=True) if 100 * (p - (1 - p)) == g.confidence)
    if g.level == 3:
        variance = g.percent * (100 - g.percent) if g.percent is not ABSENT else g.sigma**2
        width = g.width if g.width is not ABSENT else 2 * (g.percentage_points if g.percent is not ABSENT else g.margin)
        is_the_least = (answer.size - 1) * width**2 < 4 * critical**2 * variance <= answer.size * width**2
        return bool(is_the_least and answer.size.denominator == 1)
    if g.successes is not ABSENT:
        total, variance = g.successes, over(g.successes * (g.n - g.successes), g.n**2)
    else:
        total, variance = g.n * g.mean, (g.sigma if g.level == 1 else g.s) ** 2
    return answer.lower < answer.upper and all(
        (g.n * end - total) ** 2 == critical**2 * g.n * variance for end in (answer.lower, answer.upper)
    )


def picture(g: _Givens, s: _Solution) -> str:
    if g.level == 3:
        return statistics.shrinking_margin(s.size)
    values = [("± one standard deviation of the values", s.spread)] if s.spread is not ABSENT else []
    return statistics.intervals(
        s.centre, [*values, ("± one standard error", s.error), (f"the {g.confidence}% interval", s.reach)]
    )


WORDING = r"""
[question]
%% if successes is defined
In a random sample of $<<n>>$ people, $<<successes>>$ say yes. Find the two-sided $<<confidence>>\%$ confidence interval for the proportion, by the normal approximation (Wald).
%% elif level == 1
A normal population has the known standard deviation $\sigma = <<sigma>>$. A random sample of $<<n>>$ values has mean $<<mean>>$.
Find the two-sided $<<confidence>>\%$ confidence interval for the population mean. The critical value is $<<decimal(z)>>$.
%% elif level == 2
A random sample of $<<n>>$ values from a normal population has mean $<<mean>>$ and standard deviation $s = <<s>>$ (dividing by $n - 1$). Find the two-sided $<<confidence>>\%$ confidence interval for the population mean.
%% elif percent is defined
A proportion is thought to be $<<decimal(over(percent, 100))>>$. Its two-sided $<<confidence>>\%$ confidence interval, by the normal approximation, must have a margin of error of at most $<<decimal(wanted)>>$. Find the smallest sample size $n$.
%% else
A normal population has the known standard deviation $\sigma = <<sigma>>$. The two-sided $<<confidence>>\%$ confidence interval for its mean must <% if width is defined %>be at most $<<width>>$ wide from end to end<% else %>have a margin of error of at most $<<margin>>$<% endif %>. Find the smallest sample size $n$.
%% endif
%% if level > 1
<% macro line(numbers) %><% for q in numbers %> & <<rounded(q, 2)>><% endfor %><% endmacro %>
Use these quantiles. Each has the probability $p$ below it.
$$\begin{bmatrix} p<% for each in probabilities %> & <<decimal(each)>><% endfor %><% if t is defined %><% for k, numbers in zip(degrees, t) %> \\ t_{<<k>>}<<line(numbers)>><% endfor %><% endif %> \\ z<<line(z)>> \end{bmatrix}$$
%% endif
[result]
<% if level == 3 %>$n = <<size>>$<% else %>From $<<decimal(lower)>>$ to $<<decimal(upper)>>$<% endif +%>
[working]
%% set q = rounded(critical, 2)
%% if t is defined
Since $\sigma$ is estimated, use $t$ with $<<n>> - 1 = <<n - 1>>$ degrees of freedom.
%% endif
%% if level > 1
%% set tail = over(100 - confidence, 200)
Each tail holds $<<decimal(tail)>>$, so take the column $<<decimal(1 - tail)>>$. The critical value is $<<q>>$.
%% endif
%% if level == 3
%% if percent is defined
One yes-or-no answer has the standard deviation $\sqrt{<<decimal(over(percent, 100))>> \cdot <<decimal(over(100 - percent, 100))>>} = <<decimal(spread)>>$.
%% elif width is defined
The margin of error is half the width: $<<quotient(width, 2)>>$.
%% endif
The margin is $<<q>> \cdot <<decimal(spread)>> / \sqrt{n}$. For it to be at most $<<decimal(wanted)>>$, the root of $n$ must be at least $$\frac{<<q>> \cdot <<decimal(spread)>>}{<<decimal(wanted)>>} = <<decimal(least)>>$$
Square it: $<<decimal(least)>>^2 = <<decimal(least ** 2)>>$. Round up to $n = <<size>>$.
%% else
%% if successes is defined
The estimate is $\frac{<<successes>>}{<<n>>} = <<decimal(centre)>>$. Its standard error is $$\sqrt{\frac{<<decimal(centre)>> \cdot <<decimal(1 - centre)>>}{<<n>>}} = <<decimal(error)>>$$
%% else
The standard error of the mean is $\frac{<<spread>>}{\sqrt{<<n>>}} = <<decimal(error)>>$.
%% endif
The margin of error is $<<q>> \cdot <<decimal(error)>> = <<decimal(reach)>>$.
The ends are $<<decimal(centre)>> - <<decimal(reach)>> = <<decimal(lower)>>$ and $<<decimal(centre)>> + <<decimal(reach)>> = <<decimal(upper)>>$.
%% endif
[check]
%% if level == 3
Try the squares on either side. The margin is $\frac{<<decimal(critical * spread)>>}{<<side - 1>>}$ for $<<(side - 1) ** 2>>$ values, which is above $<<decimal(wanted)>>$, and $\frac{<<decimal(critical * spread)>>}{<<side>>}$ for $<<side ** 2>>$, which is below.
%% else
The width is $<<decimal(upper)>> - <<decimal(lower)>> = <<decimal(2 * reach)>>$. Half of it, divided by the standard error, gives back $<<q>>$.
%% endif
[mistake]
%% if level == 3
Rounding down. With $<<size - 1>>$ values the margin is still too large.
%% elif t is defined
Using $z$ although $\sigma$ is estimated, which makes the interval too narrow.
%% elif level == 2
Taking a column that leaves $<<100 - confidence>>\%$ in one tail. The two tails share it.
%% else
Leaving out $\sqrt{n}$. The interval is for the mean, which varies less than single values do.
%% endif
%% if level < 3
[hint]
Give <<"three" if successes is defined else "two">> decimal places or more.
%% endif
"""


def _within(end: Number) -> Fraction:
    """Three decimal places for a proportion, and two for a mean."""
    return Fraction(1, 2000 if end < 1 else 200)


def _ends(s: _Solution, reach: Number) -> _Answer:
    return _Answer(lower=s.centre - reach, upper=s.centre + reach)


def _one_sided(g: _Givens, s: _Solution) -> _Answer | None:
    """Where the table has a column for the confidence itself."""
    for probability, critical in zip(g.probabilities, s.row, strict=True):
        if 100 * probability == g.confidence:
            return (
                _ends(s, critical * s.error)
                if g.level == 2
                else _Answer(size=ceil((s.least * critical / s.critical) ** 2))
            )
    return None


KIND = Kind(
    _Givens,
    _Answer,
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(
        Ask("lower", "lower end", levels=(1, 2), within=_within),
        Ask("upper", "upper end", levels=(1, 2), within=_within),
        Ask("size", "$n$", levels=(3,)),
    ),
    mistakes=(
        Mistake(
            r"You did not divide by $\sqrt{n}$.",
            lambda g, s: _ends(s, s.critical * s.spread) if s.spread is not ABSENT else None,
            (1, 2),
        ),
        Mistake(r"You divided by $n$, not by $\sqrt{n}$.", lambda g, s: _ends(s, s.reach / root(g.n)), (1,)),
        Mistake(
            "That is one standard error each way. Multiply it by the critical value.",
            lambda g, s: _ends(s, s.error),
            (1, 2),
        ),
        Mistake(
            r"You used $z$. With $\sigma$ estimated, use $t$.",
            lambda g, s: _ends(s, g.z[CONFIDENCES.index(g.confidence)] * s.error) if g.t is not ABSENT else None,
            (2,),
        ),
        Mistake(
            "There are $n - 1$ degrees of freedom, not $n$.",
            lambda g, s: (
                _ends(s, student([g.n])[0, CONFIDENCES.index(g.confidence)] * s.error) if g.t is not ABSENT else None
            ),
            (2,),
        ),
        Mistake("That column leaves all the rest in one tail. Share it between the two.", _one_sided, (2, 3)),
        Mistake("Round up, or the margin is too large.", lambda g, s: _Answer(size=floor(s.least**2)), (3,)),
        Mistake(r"That is $\sqrt{n}$. Square it before rounding up.", lambda g, s: _Answer(size=s.side), (3,)),
        Mistake(
            "The margin is half the width.",
            lambda g, s: _Answer(size=ceil(s.least**2 / 4)) if g.width is not ABSENT else None,
            (3,),
        ),
    ),
    picture=picture,
    largest=200,
)
