"""The sample variance: from data; from sums or counts; a new point or unit."""

import numpy as np

from drillbook.drills.builtin import proofs
from drillbook.drills.builtin.statistics._shared import in_turn
from drillbook.drills.dice import Dice, Draws, dot, kept, largest
from drillbook.drills.kind import ABSENT, Ask, Givens, Kind, Mistake, Record
from drillbook.maths.evaluation.exact import Array, Number, array, over


class _Givens(Givens):
    x: Array = ABSENT
    n: int = ABSENT
    sum_x: int = ABSENT
    sum_of_squares: int = ABSENT
    counts: Array = ABSENT
    old_mean: int = ABSENT
    old_variance: int = ABSENT
    added: int = ABSENT
    scale: int = ABSENT
    shift: int = ABSENT


class _Answer(Record):
    mean: Number = ABSENT
    variance: Number = ABSENT


class _Solution(_Answer):
    scatter: Number  # the sum of the squared deviations
    size: int
    deviations: Array = ABSENT


def draw(dice: Dice, level: int) -> Draws:
    if level == 1:
        return in_turn(*(_data(dice, size) for size in (4, 5, 6)))
    if level == 2:
        return in_turn(_sums(dice), _counts(dice))
    n, mean, variance = dice.whole(3, 8), dice.whole(3, 12), dice.whole(2, 9)
    added, scale = mean + (n + 1) * dice.nonzero(2), dice.pick((-3, -2, 2, 3, 4, 5))
    joined = kept((added > 0) & (abs(added - mean) <= 10), n=n, old_mean=mean, old_variance=variance, added=added)
    old = {"n": dice.whole(5, 30), "old_mean": dice.whole(2, 9), "old_variance": dice.whole(2, 7)}
    return in_turn(joined, kept(dice.coin(), **old, scale=scale, shift=dice.nonzero(12)), joined)


def _data(dice: Dice, size: int) -> Draws:
    deviations = dice.centred(4, size)
    x = deviations + dice.whole(3, 12, 1)
    return kept((largest(deviations) >= 2) & (largest(deviations) <= 5) & (x.min(axis=1) >= 0), x=x)


def _sums(dice: Dice) -> Draws:
    """Of real data, so that the sums are possible."""
    n = dice.whole(5, 11)
    x = dice.whole(0, 7, 11) * (np.arange(11) < n[:, None])
    total, squares = x.sum(axis=1), dot(x, x)
    fair = (total**2 % n == 0) & (total > n) & (squares <= 200) & (n * squares > total**2)
    return kept(fair, n=n, sum_x=total, sum_of_squares=squares)


def _counts(dice: Dice) -> Draws:
    x, counts = np.sort(dice.distinct(0, 6, 3)) + dice.whole(1, 6, 1), dice.whole(2, 5, 3)
    return kept((dot(x, counts) % counts.sum(axis=1) == 0), x=x, counts=counts)


def solve(g: _Givens) -> _Solution:
    n, deviations = g.n, ABSENT
    if g.x is not ABSENT:
        counts = array([1] * len(g.x)) if g.counts is ABSENT else g.counts
        n = sum(counts)
        mean = over(counts @ g.x, n)
        deviations = g.x - mean
        scatter = counts @ deviations**2
    elif g.level == 2:
        mean = over(g.sum_x, n)
        scatter = g.sum_of_squares - n * mean**2
    elif g.added is not ABSENT:
        n, mean = n + 1, over(n * g.old_mean + g.added, n + 1)
        scatter = (g.n - 1) * g.old_variance + g.n * (g.old_mean - mean) ** 2 + (g.added - mean) ** 2
    else:
        mean, scatter = g.scale * g.old_mean + g.shift, (n - 1) * g.scale**2 * g.old_variance
    return _Solution(mean=mean, variance=over(scatter, n - 1), scatter=scatter, size=n, deviations=deviations)


def prove(g: _Givens, answer: _Answer) -> bool:
    """The rows (1, x) have a Gram matrix whose determinant is n(n - 1)s²."""
    if g.x is not ABSENT:
        rows = array([[1, x] for x in np.repeat(g.x, 1 if g.counts is ABSENT else list(g.counts))])
        G = rows.T @ rows
    elif g.level == 2:
        G = array([[g.n, g.sum_x], [g.sum_x, g.sum_of_squares]])
    else:
        row = array([[1, g.old_mean]])
        G = g.n * row.T @ row + array([[0, 0], [0, (g.n - 1) * g.old_variance]])
        if g.added is not ABSENT:
            row = array([[1, g.added]])
            G += row.T @ row
        else:
            change = array([[1, 0], [g.shift, g.scale]])
            G = change @ G @ change.T
    n, total = G[0]
    return bool(n * answer.mean == total and proofs.determinant(G) == n * (n - 1) * answer.variance)


WORDING = r"""
[question]
%% if level == 1
A sample holds the values <<listed(x)>>.
%% elif counts is defined
In a sample, the value $<<x[0]>>$ occurs $<<counts[0]>>$ times, $<<x[1]>>$ occurs $<<counts[1]>>$ times and $<<x[2]>>$ occurs $<<counts[2]>>$ times. There are no others.
%% elif level == 2
A sample of $<<n>>$ values has $\sum x_i = <<sum_x>>$ and $\sum x_i^2 = <<sum_of_squares>>$.
%% else
A sample of $<<n>>$ values has mean $<<old_mean>>$ and sample variance $<<old_variance>>$.
<% if added is defined %>The value $<<added>>$ is added to the sample.<% else %>Each value $x$ is replaced by $<<combination([scale, shift], ["x", ""])>>$.<% endif +%>
%% endif
%% if level < 3
Find the mean $\bar x$ and the sample variance $s^2$, dividing by $n - 1$.
%% else
Find the new mean $\bar x$ and sample variance $s^2$. Each variance divides by one less than the size of its sample.
%% endif
[result]
$\bar x = <<mean>>$ and $s^2 = <<variance>>$
[working]
%% if level == 1
The values add up to $<<x.sum()>>$, so $\bar x = <<quotient(x.sum(), size)>>$.
Subtract the mean from each. The deviations are <<listed(deviations)>>.
Add their squares: $<<total(deviations * deviations)>> = <<scatter>>$.
%% elif counts is defined
There are $<<total(counts)>> = <<size>>$ values. They add up to $<<products(counts, x)>> = <<counts.dot(x)>>$, so $\bar x = <<quotient(counts.dot(x), size)>>$.
The deviations are <<listed(deviations)>>. Count each square as often as its value occurs: $$<<products(counts, deviations * deviations)>> = <<scatter>>$$
%% elif level == 2
The mean is $\bar x = <<quotient(sum_x, n)>>$.
The squared deviations add up to $\sum x_i^2 - n \bar x^2$: $$<<sum_of_squares>> - <<n>> \cdot <<squared(mean)>> = <<scatter>>$$
%% elif added is defined
The new mean is $\bar x = \frac{<<n>> \cdot <<old_mean>> + <<added>>}{<<size>>} = <<mean>>$.
About their own mean, the old values' squared deviations add up to $<<n - 1>> \cdot <<old_variance>> = <<(n - 1) * old_variance>>$.
Measuring these $<<n>>$ values from the new mean adds $<<n>> \cdot (<<old_mean>> - <<mean>>)^2 = <<n * (old_mean - mean) ** 2>>$.
The new value adds $(<<added>> - <<mean>>)^2 = <<(added - mean) ** 2>>$, which makes $<<scatter>>$ in all.
%% else
The mean changes as each value does: $\bar x = <<scale>> \cdot <<total([old_mean, shift])>> = <<mean>>$.
The shift moves the values and the mean alike, so each deviation is only multiplied by $<<scale>>$.
Deviations are squared: $s^2 = <<squared(scale)>> \cdot <<old_variance>> = <<variance>>$.
%% endif
%% if scale is not defined
Divide by one less than the $<<size>>$ values: $s^2 = <<quotient(scatter, size - 1)>>$.
%% endif
[check]
%% if level == 1
The deviations add up to zero: $<<total(deviations)>> = 0$.
%% elif counts is defined
With their counts, the deviations add up to zero: $<<products(counts, deviations)>> = 0$.
%% elif level == 2
Work back to the sum of squares: $<<n - 1>> \cdot <<variance>> + <<sum_x>> \cdot <<mean>> = <<sum_of_squares>>$.
%% elif added is defined
The sum of squared deviations grows by the product of the new value's deviations from the two means: $<<(n - 1) * old_variance>> + <<products([added - old_mean], [added - mean])>> = <<scatter>>$.
%% else
The values $0$ and $1$ become $<<shift>>$ and $<<scale + shift>>$. Their squared distance grows from $1$ to $(<<scale + shift>> - <<p(shift)>>)^2 = <<scale ** 2>>$, and the variance by the same factor.
%% endif
[mistake]
%% if level == 1
Dividing by $n$. The mean was fitted to the same data, which leaves $n - 1$ free deviations.
%% elif level == 2
<% if counts is defined %>Counting each value once, however often it occurs.<% else %>Subtracting $\bar x^2$ once, and not once for each value.<% endif +%>
%% else
<% if added is defined %>Forgetting that the old values' deviations change when the mean moves.<% else %>Changing the variance as the mean changes. It ignores the shift, and takes the square of the factor.<% endif +%>
%% endif
"""


KIND = Kind(
    _Givens,
    _Answer,
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(Ask("mean", r"$\bar x$"), Ask("variance", "$s^2$")),
    mistakes=(
        Mistake("You divided by $n$, not by $n - 1$.", lambda g, s: _Answer(variance=over(s.scatter, s.size)), (1, 2)),
        Mistake(
            "That is the sum of squared deviations. Divide it by $n - 1$.",
            lambda g, s: _Answer(variance=s.scatter),
            (1, 2),
        ),
        Mistake(
            "You did not square the deviations.",
            lambda g, s: _Answer(variance=over(sum(abs(s.deviations)), s.size - 1)),
            (1,),
        ),
        Mistake(
            "You counted each value once.",
            lambda g, s: _Answer(mean=over(sum(g.x), 3), variance=over(s.deviations @ s.deviations, s.size - 1)),
            only_with="counts",
        ),
        Mistake(
            r"Subtract $n \bar x^2$, not $\bar x^2$.",
            lambda g, s: _Answer(variance=over(g.sum_of_squares - s.mean**2, g.n - 1)),
            only_with="sum_x",
        ),
        Mistake(
            "You divided by the new size, not by one less.",
            lambda g, s: _Answer(variance=over(s.scatter, s.size)),
            only_with="added",
        ),
        Mistake(
            "The old values' deviations change too, since the mean moves.",
            lambda g, s: _Answer(variance=over(s.scatter - g.n * (g.old_mean - s.mean) ** 2, g.n)),
            only_with="added",
        ),
        Mistake(
            "The variance takes the square of the factor.",
            lambda g, s: _Answer(variance=abs(g.scale) * g.old_variance),
            only_with="scale",
        ),
        Mistake(
            "A shift does not change the variance.",
            lambda g, s: _Answer(variance=s.variance + g.shift),
            only_with="scale",
        ),
    ),
    largest=200,
)
