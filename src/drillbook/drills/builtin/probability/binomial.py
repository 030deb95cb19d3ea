"""The binomial distribution: exactly k; at least or at most; from mean and variance."""

from collections.abc import Sequence
from fractions import Fraction
from math import comb

from drillbook.drills import values
from drillbook.drills.builtin.pictures import probability
from drillbook.drills.builtin.probability._shared import divided
from drillbook.drills.dice import Dice, Draws, kept
from drillbook.drills.drill import Rejected
from drillbook.drills.kind import ABSENT, Ask, Givens, Kind, Mistake, Record
from drillbook.maths.evaluation.exact import Number, over


class _Givens(Givens):
    n: int = ABSENT
    k: int = ABSENT
    chance: Fraction = ABSENT
    at_least: bool = ABSENT
    mean: int = ABSENT
    variance: Number = ABSENT


class _Answer(Record):
    probability: Number = ABSENT
    success: Number = ABSENT
    trials: Number = ABSENT


class _Solution(_Answer):
    ways: list[int] = ABSENT
    masses: list[Fraction] = ABSENT
    wanted: Sequence[int] = ABSENT
    added: Sequence[int] = ABSENT
    failure: Number = ABSENT


def draw(dice: Dice, level: int) -> Draws:
    if level == 3:
        n, percent = dice.whole(5, 60), dice.pick((10, 20, 25, 30, 40, 60, 70, 75, 80, 90))
        drawn = kept(n * percent % 100 == 0, mean=n * percent // 100, variance=n * percent * (100 - percent))
        return divided(drawn, variance=100**2)
    n, k, tenths = dice.whole(3, 6), dice.whole(1, 5), dice.whole(1, 9)
    if level == 1:
        return divided(kept(k < n, n=n, k=k, chance=tenths), chance=10)
    at_least = dice.coin()
    below = k + ~at_least  # how many counts lie below the cut; one side of it has at most two
    return divided(
        kept((k < n) & ((below <= 2) | (below >= n - 1)), n=n, k=k, chance=tenths, at_least=at_least), chance=10
    )


def solve(g: _Givens) -> _Solution:
    if g.level == 3:
        failure = over(g.variance, g.mean)
        return _Solution(trials=over(g.mean, 1 - failure), success=1 - failure, failure=failure)
    counts, hits, misses = range(g.n + 1), int(10 * g.chance), int(10 - 10 * g.chance)
    ways = [comb(g.n, k) for k in counts]
    masses = [Fraction(ways[k] * hits**k * misses ** (g.n - k), 10**g.n) for k in counts]
    wanted = [g.k] if g.level == 1 else counts[g.k :] if g.at_least else counts[: g.k + 1]
    added = min(wanted, [k for k in counts if k not in wanted], key=len)
    answer = sum(masses[k] for k in wanted)
    if not 1 < 1000 * answer < 980:
        raise Rejected("all but certain, or all but impossible")
    return _Solution(probability=answer, ways=ways, masses=masses, wanted=wanted, added=added)


def _weights(trials: int, chance: Number) -> list[int]:
    """In proportion to the probability of each count, built up one trial at a time."""
    weights, hit, miss = [1], chance.numerator, chance.denominator - chance.numerator
    for _ in range(trials):
        weights = [same * miss + fewer * hit for same, fewer in zip([*weights, 0], [0, *weights], strict=True)]
    return weights


def prove(g: _Givens, answer: _Answer) -> bool:
    if g.level == 3:
        weights = _weights(int(answer.trials), answer.success)
        first, second = (sum(weight * (k - g.mean) ** power for k, weight in enumerate(weights)) for power in (1, 2))
        return bool(answer.trials == len(weights) - 1 and first == 0 and second == g.variance * sum(weights))
    weights = _weights(g.n, g.chance)
    fitting = (w for k, w in enumerate(weights) if k == g.k or (g.level == 2 and (k > g.k) == g.at_least))
    return bool(answer.probability * sum(weights) == sum(fitting))


WORDING = r"""
[question]
%% if level == 3
$X$ counts the successes in $n$ independent trials, each of which succeeds with probability $p$. It has mean $<<mean>>$ and variance $<<decimal(variance)>>$. Find $n$ and $p$.
[result]
$n = <<trials>>$ and $p = <<decimal(success)>>$
[working]
The mean is $np$ and the variance is $np(1 - p)$, so the variance over the mean is $1 - p$. Here it is $\frac{<<decimal(variance)>>}{<<mean>>} = <<decimal(failure)>>$.
So $p = 1 - <<decimal(failure)>> = <<decimal(success)>>$.
The mean now gives $n = \frac{<<mean>>}{<<decimal(success)>>} = <<trials>>$.
[check]
These give back the variance: $<<trials>> \cdot <<decimal(success)>> \cdot <<decimal(failure)>> = <<decimal(variance)>>$.
[mistake]
Taking the variance over the mean for $p$. It is the probability of a failure.
%% else
Each of $<<n>>$ independent trials succeeds with probability $<<decimal(chance)>>$. What is the probability of <<"exactly" if level == 1 else "at least" if at_least else "at most">> $<<k>>$ success<<"es" if k > 1 else "">>?
[hint]
Give the exact decimal, or three significant figures.
[result]
The probability is $<<decimal(probability)>>$.
[working]
%% macro power(base, exponent)
<<decimal(base)>><% if exponent > 1 %>^<<exponent>><% endif %>
%%- endmacro
%% if level == 1
%% set one_order = masses[k] / ways[k]
Any one order of $<<k>>$ success<<"es" if k > 1 else "">> and $<<n - k>>$ failure<<"s" if n - k > 1 else "">> has the probability $$<<power(chance, k)>> \cdot <<power(1 - chance, n - k)>> = <<decimal(one_order)>>$$
There are $\binom{<<n>>}{<<k>>} = <<ways[k]>>$ such orders.
Multiply: $<<ways[k]>> \cdot <<decimal(one_order)>> = <<decimal(probability)>>$.
[check]
In $n$ trials, the probability of $k$ successes is that of $k - 1$ times $\frac{n - k + 1}{k} \cdot \frac{p}{1 - p}$. For $<<k - 1>>$ it is $<<decimal(masses[k - 1])>>$: $$<<decimal(masses[k - 1])>> \cdot \frac{<<n - k + 1>>}{<<k>>} \cdot \frac{<<decimal(chance)>>}{<<decimal(1 - chance)>>} = <<decimal(probability)>>$$
[mistake]
Leaving out the binomial coefficient, and so counting only one order of the successes.
%% else
%% set parts = masses[added[0]:added[-1] + 1]
The counts that fit are <<listed(wanted)>>.<% if added != wanted %> It is quicker to find the opposite event, which is the count<<"s" if added[1:] else "">> <<listed(added)>>.<% endif %>

%% for j in added
For exactly $<<j>>$: $$<% if 0 < j < n %>\binom{<<n>>}{<<j>>} \cdot <<power(chance, j)>> \cdot <<power(1 - chance, n - j)>><% else %><<power(chance if j else 1 - chance, n)>><% endif %> = <<decimal(masses[j])>>$$
%% endfor
<% if added == wanted %>Add them: $<<decimal_sum(parts)>><% else %>Subtract from one: $1<% for part in parts %> - <<decimal(part)>><% endfor %><% endif %> = <<decimal(probability)>>$.
[check]
%% set centre = n * chance
The likely counts gather round the mean, $<<n>> \cdot <<decimal(chance)>> = <<decimal(centre)>>$.
%% if wanted[0] <= centre <= wanted[-1]
The counts that fit take it in, so the answer must be at least a half.
%% elif wanted[0] - 1 < centre < wanted[-1] + 1
The counts that fit come close to it, so the answer should be neither near $0$ nor near $1$.
%% else
The counts that fit lie in a tail, so the answer must be below a half.
%% endif
[mistake]
Leaving out $<<k>>$ itself. "At <<"least" if at_least else "most">>" includes it.
%% endif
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
        Ask("probability", "probability", levels=(1, 2), within=lambda p: values.half_unit(values.places_for(p))),
        Ask("trials", "$n$", levels=(3,)),
        Ask("success", "$p$", levels=(3,)),
    ),
    mistakes=(
        Mistake(
            "That is one order only. Multiply by the number of orders.",
            lambda g, s: _Answer(probability=s.masses[g.k] / s.ways[g.k]),
            (1,),
        ),
        Mistake(
            "You swapped the probabilities of success and failure.",
            lambda g, s: _Answer(probability=s.masses[g.n - g.k]),
            (1,),
        ),
        Mistake(
            "You left out the factor for the trials that fail.",
            lambda g, s: _Answer(probability=s.ways[g.k] * g.chance**g.k),
            (1,),
        ),
        Mistake(
            lambda g, s: f"You left out the count ${g.k}$ itself.",
            lambda g, s: _Answer(probability=s.probability - s.masses[g.k]),
            (2,),
        ),
        Mistake(
            lambda g, s: f"That is the probability of exactly ${g.k}$.",
            lambda g, s: _Answer(probability=s.masses[g.k]),
            (2,),
        ),
        Mistake(
            "That is the probability of the opposite event.", lambda g, s: _Answer(probability=1 - s.probability), (2,)
        ),
        Mistake(
            "The variance over the mean is $1 - p$, not $p$.",
            lambda g, s: _Answer(success=s.failure, trials=over(g.mean, s.failure)),
            (3,),
        ),
    ),
    picture=lambda g, s: probability.bars(range(g.n + 1), s.masses, s.wanted) if g.level < 3 else "",
)
