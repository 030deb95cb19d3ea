"""Confidence intervals: known σ; unknown σ or a proportion; the sample size needed."""

from collections.abc import Iterable
from fractions import Fraction
from math import ceil, floor
from statistics import NormalDist
from typing import Any

from drillbook.drills.builtin.pictures import statistics
from drillbook.drills.builtin.statistics._quantiles import CONFIDENCES, PROBABILITIES, Z, student
from drillbook.drills.builtin.statistics._shared import in_turn
from drillbook.drills.dice import Dice, kept
from drillbook.drills.kind import Ask, Case, Kind, Mistake, Rejected, Values
from drillbook.maths.evaluation.exact import over, root

# Successes and trials whose standard error is a short decimal.
_POLLS = ((10, 100), (20, 100), (50, 100), (80, 100), (90, 100), (60, 150), (90, 150))


def draw(dice: Dice, level: int) -> Iterable[Values]:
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


def solve(c: Case) -> Values:
    column = CONFIDENCES.index(c.confidence)
    row = c.t[list(c.degrees).index(c.n - 1)] if hasattr(c, "t") else c.z
    critical = c.z if c.level == 1 else row[column]
    found = {"critical": critical, "column": column, "row": row, "tail": over(100 - c.confidence, 200)}
    if c.level == 3:
        spread = c.sigma if hasattr(c, "sigma") else over(root(c.percent * (100 - c.percent)), 100)
        wanted = (
            over(c.percentage_points, 100)
            if hasattr(c, "percent")
            else c.margin
            if hasattr(c, "margin")
            else over(c.width, 2)
        )
        least = over(critical * spread, wanted)
        if least > 14 or 100 % least.denominator or least.denominator == 1:
            raise Rejected("the square is awkward")
        exact = NormalDist().inv_cdf(float(PROBABILITIES[column]))
        if ceil((float(least / critical) * exact) ** 2) != ceil(least**2):
            raise Rejected("the table's rounding decides the answer")
        return {
            "size": ceil(least**2),
            "least": least,
            "side": ceil(least),
            "spread": spread,
            "wanted": wanted,
            **found,
        }
    if hasattr(c, "successes"):
        centre = over(c.successes, c.n)
        error = root(centre * (1 - centre) / c.n)
    else:
        centre, spread = c.mean, c.sigma if c.level == 1 else c.s
        error, found = over(spread, root(c.n)), {"spread": spread, "side": root(c.n), **found}
    reach = critical * error
    return {"lower": centre - reach, "upper": centre + reach, "centre": centre, "error": error, "reach": reach, **found}


def prove(c: Case) -> bool:
    """With no roots: each end is so far from the estimate that the squared test statistic is the squared quantile."""
    critical = c.z
    if c.level > 1:
        row = dict(zip(c.degrees + 1, c.t, strict=True))[c.n] if hasattr(c, "t") else c.z
        [critical] = (q for p, q in zip(c.probabilities, row, strict=True) if 100 * (p - (1 - p)) == c.confidence)
    if c.level == 3:
        variance = c.percent * (100 - c.percent) if hasattr(c, "percent") else c.sigma**2
        width = c.width if hasattr(c, "width") else 2 * (c.percentage_points if hasattr(c, "percent") else c.margin)
        return bool((c.size - 1) * width**2 < 4 * critical**2 * variance <= c.size * width**2)
    if hasattr(c, "successes"):
        total, variance = c.successes, Fraction(c.successes * (c.n - c.successes), c.n**2)
    else:
        total, variance = c.n * c.mean, (c.sigma if c.level == 1 else c.s) ** 2
    return c.lower < c.upper and all(
        (c.n * end - total) ** 2 == critical**2 * c.n * variance for end in (c.lower, c.upper)
    )


def picture(c: Case) -> str:
    if c.level == 3:
        return statistics.shrinking_margin(c.size)
    values = [("± one standard deviation of the values", c.spread)] if hasattr(c, "spread") else []
    return statistics.intervals(
        c.centre, [*values, ("± one standard error", c.error), (f"the {c.confidence}% interval", c.reach)]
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


def _within(end: Any) -> Fraction:
    """Three decimal places for a proportion, and two for a mean."""
    return Fraction(1, 2000 if end < 1 else 200)


def _ends(c: Case, reach: Any) -> Values:
    return {"lower": c.centre - reach, "upper": c.centre + reach}


def _one_sided(c: Case) -> Values:
    """Where the table has a column for the confidence itself."""
    for probability, critical in zip(c.probabilities, c.row, strict=True):
        if 100 * probability == c.confidence:
            return (
                _ends(c, critical * c.error) if c.level == 2 else {"size": ceil((c.least * critical / c.critical) ** 2)}
            )
    return {}


KIND = Kind(
    "confidence-interval",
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
            lambda c: _ends(c, c.critical * c.spread) if hasattr(c, "spread") else {},
            (1, 2),
        ),
        Mistake(r"You divided by $n$, not by $\sqrt{n}$.", lambda c: _ends(c, c.reach / c.side), (1,)),
        Mistake(
            "That is one standard error each way. Multiply it by the critical value.",
            lambda c: _ends(c, c.error),
            (1, 2),
        ),
        Mistake(
            r"You used $z$. With $\sigma$ estimated, use $t$.",
            lambda c: _ends(c, c.z[c.column] * c.error) if hasattr(c, "t") else {},
            (2,),
        ),
        Mistake(
            "There are $n - 1$ degrees of freedom, not $n$.",
            lambda c: _ends(c, student([c.n])[0, c.column] * c.error) if hasattr(c, "t") else {},
            (2,),
        ),
        Mistake("That column leaves all the rest in one tail. Share it between the two.", _one_sided, (2, 3)),
        Mistake("Round up, or the margin is too large.", lambda c: {"size": floor(c.least**2)}, (3,)),
        Mistake(r"That is $\sqrt{n}$. Square it before rounding up.", lambda c: {"size": c.side}, (3,)),
        Mistake(
            "The margin is half the width.",
            lambda c: {"size": ceil(c.least**2 / 4)} if hasattr(c, "width") else {},
            (3,),
        ),
    ),
    picture=picture,
    largest=200,
)
