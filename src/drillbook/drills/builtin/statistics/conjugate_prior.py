"""Conjugate priors: Beta and Bernoulli; the MAP against the mean; a Gaussian mean."""

from fractions import Fraction
from math import ceil, floor, sqrt

from drillbook.drills.builtin.pictures import statistics
from drillbook.drills.builtin.statistics._densities import beta, gamma, gaussian
from drillbook.drills.builtin.statistics._shared import in_turn
from drillbook.drills.dice import Dice, Draws, kept
from drillbook.drills.drill import Rejected
from drillbook.drills.kind import ABSENT, Ask, Givens, Kind, Mistake, Record
from drillbook.maths.evaluation.exact import Array, Number, over


class _Givens(Givens):
    a: int = ABSENT
    b: int = ABSENT
    heads: int = ABSENT
    counts: Array = ABSENT
    prior_mean: int = ABSENT
    prior_variance: int = ABSENT
    noise_variance: int = ABSENT
    n: int = ABSENT
    sample_mean: int = ABSENT


class _Answer(Record):
    new_a: int = ABSENT
    new_b: int = ABSENT
    mean: Number = ABSENT
    mode: Number = ABSENT
    variance: Number = ABSENT


class _Solution(_Answer):
    old_mean: Number = ABSENT
    mle: Number = ABSENT
    of_prior: Number = ABSENT
    of_data: Number = ABSENT


def draw(dice: Dice, level: int) -> Draws:
    if level == 3:
        variances = {
            "prior_variance": dice.pick((1, 2, 3, 4, 6, 9)),
            "noise_variance": dice.pick((2, 3, 4, 6, 8, 9, 12)),
        }
        n, prior_mean, sample_mean = dice.whole(2, 8), dice.whole(0, 10), dice.whole(1, 12)
        fair = (abs(prior_mean - sample_mean) >= 2) & (abs(prior_mean - sample_mean) <= 6)
        return kept(fair, prior_mean=prior_mean, **variances, n=n, sample_mean=sample_mean)
    heads, tails = dice.whole(2, 10), dice.whole(2, 10)
    coins = kept(heads != tails, a=dice.whole(2, 6), b=dice.whole(2, 6), heads=heads, n=heads + tails)
    if level == 1:
        return coins
    counts = dice.whole(0, 6, 4)
    rates = (
        kept(counts[:, :n].any(axis=1) & dice.coin(), a=dice.whole(2, 7), b=dice.whole(1, 4), counts=counts[:, :n])
        for n in (3, 4)
    )
    return in_turn(coins, in_turn(*rates))


def solve(g: _Givens) -> _Solution:
    if g.level == 3:
        of_prior, of_data = over(1, g.prior_variance), over(g.n, g.noise_variance)
        variance = over(1, of_prior + of_data)
        mean = variance * (of_prior * g.prior_mean + of_data * g.sample_mean)
        if mean.denominator > 5 or (of_prior * variance).denominator > 10:
            raise Rejected("the weights are awkward")
        return _Solution(mean=mean, variance=variance, of_prior=of_prior, of_data=of_data)
    if g.counts is not ABSENT:
        a, b, mle = g.a + sum(g.counts), g.b + len(g.counts), over(sum(g.counts), len(g.counts))
        return _Solution(new_a=a, new_b=b, mean=over(a, b), mode=over(a - 1, b), old_mean=over(g.a, g.b), mle=mle)
    a, b, mle = g.a + g.heads, g.b + g.n - g.heads, over(g.heads, g.n)
    mean, mode = over(a, a + b), over(a - 1, a + b - 2)
    return _Solution(new_a=a, new_b=b, mean=mean, mode=mode, old_mean=over(g.a, g.a + g.b), mle=mle)


def _slope(g: _Givens, t: Fraction) -> Fraction:
    """Of the logarithm of the prior times the likelihood."""
    if g.level == 3:
        return (g.prior_mean - t) / g.prior_variance + g.n * (g.sample_mean - t) / g.noise_variance
    if g.counts is not ABSENT:
        return (g.a - 1) / t - g.b + sum(x / t - 1 for x in g.counts)
    return (g.a - 1) / t - (g.b - 1) / (1 - t) + (g.heads - g.n * t) / (t * (1 - t))


def prove(g: _Givens, answer: _Answer) -> bool:
    """By parts, the mean is the peak of θ times a Gamma density, and of θ(1 - θ) times a Beta density."""
    mean = Fraction(answer.mean)
    if g.level == 3:
        return bool(_slope(g, mean) == 0 and _slope(g, mean - answer.variance) == 1)
    estimates = (mean, answer.mode) if g.level == 2 else (mean,)
    if min(estimates) <= 0 or (g.counts is ABSENT and max(estimates) >= 1):
        return False
    if _slope(g, mean) + 1 / mean != (0 if g.counts is not ABSENT else 1 / (1 - mean)):
        return False
    if g.level == 2:
        return bool(_slope(g, Fraction(answer.mode)) == 0)
    return all(
        _slope(g, t) == (answer.new_a - 1) / t - (answer.new_b - 1) / (1 - t) for t in (Fraction(1, 2), Fraction(1, 3))
    )


def picture(g: _Givens, s: _Solution) -> str:
    if g.level == 3:
        reaches = [
            mean + side * 3 * sqrt(variance)
            for mean, variance in ((g.prior_mean, g.prior_variance / 2), (s.mean, s.variance))
            for side in (-1, 1)
        ]
        prior, posterior = gaussian(g.prior_mean, g.prior_variance), gaussian(float(s.mean), float(s.variance))
        return statistics.updated(prior, posterior, floor(min(reaches)), ceil(max(reaches)), s.mean)
    density, high = (gamma, ceil(2 * max(s.mean, s.old_mean))) if g.counts is not ABSENT else (beta, 1)
    return statistics.updated(density(g.a, g.b), density(s.new_a, s.new_b), 0, high, s.mean)


WORDING = r"""
[question]
%% if level == 3
An unknown $\mu$ has a Gaussian prior with mean $<<prior_mean>>$ and variance $<<prior_variance>>$.
You take $<<n>>$ independent readings, each Gaussian with mean $\mu$ and variance $<<noise_variance>>$. Their average is $<<sample_mean>>$.
Find the mean and the variance of the posterior of $\mu$.
%% elif counts is defined
A Poisson rate $\theta$ has a Gamma prior with shape $<<a>>$ and rate $<<b>>$: its density is a multiple of $\theta<% if a > 2 %>^{<<a - 1>>}<% endif %> e^{<<combination([-b], ["\\theta"])>>}$.
You observe the independent counts <<listed(counts)>>.
%% else
A coin shows heads with probability $\theta$, whose prior is $\text{Beta}(<<a>>, <<b>>)$. In $<<n>>$ tosses it shows $<<heads>>$ heads.
%% endif
%% if level == 1
Find the posterior $\text{Beta}(a, b)$ and its mean.
%% elif level == 2
Find the posterior mean of $\theta$ and its MAP estimate.
%% endif
[result]
%% if level == 1
$\text{Beta}(<<new_a>>, <<new_b>>)$, with mean $<<mean>>$
%% elif level == 2
The mean is $<<mean>>$ and the MAP is $<<mode>>$.
%% else
The mean is $<<mean>>$ and the variance is $<<variance>>$.
%% endif
[working]
%% if level == 3
A precision is one over a variance. The prior has $<<of_prior>>$, and the $<<n>>$ readings together have $<<quotient(n, noise_variance)>>$.
Precisions add: $<<of_prior>> + <<of_data>> = <<of_prior + of_data>>$. So the variance is $<<variance>>$.
Weight the prior mean and the average by their shares of the precision: $$<<products([of_prior * variance, of_data * variance], [prior_mean, sample_mean])>> = <<mean>>$$
%% elif counts is defined
The counts add up to $<<counts.sum()>>$, so the likelihood is a multiple of $\theta<% if counts.sum() > 1 %>^{<<counts.sum()>>}<% endif %> e^{-<<counts|length>>\theta}$.
Multiplying by the prior adds the powers. The posterior is a Gamma with shape $<<a>> + <<counts.sum()>> = <<new_a>>$ and rate $<<b>> + <<counts|length>> = <<new_b>>$.
Its mean is the shape over the rate: $<<quotient(new_a, new_b)>>$.
The MAP is the peak of $\theta^{<<new_a - 1>>} e^{-<<new_b>>\theta}$, which is at $\frac{<<new_a>> - 1}{<<new_b>>} = <<mode>>$.
%% else
There are $<<heads>>$ heads and $<<n - heads>>$ tails, so the likelihood is a multiple of $\theta^{<<heads>>} (1 - \theta)^{<<n - heads>>}$.
The prior is proportional to $\theta^{<<a - 1>>} (1 - \theta)^{<<b - 1>>}$, and multiplying by it adds the powers. The posterior is a Beta with the parameters $<<a>> + <<heads>> = <<new_a>>$ and $<<b>> + <<n - heads>> = <<new_b>>$.
Its mean is $\frac{<<new_a>>}{<<new_a>> + <<new_b>>} = <<mean>>$.
%% if level == 2
The MAP is the peak of $\theta^{<<new_a - 1>>} (1 - \theta)^{<<new_b - 1>>}$, which is at $\frac{<<new_a - 1>>}{<<new_a - 1>> + <<new_b - 1>>} = <<mode>>$.
%% endif
%% endif
[check]
%% if level == 3
The mean lies between $<<prior_mean>>$ and $<<sample_mean>>$, nearer to the more precise. The variance is below both the prior's $<<prior_variance>>$ and the average's $<<over(noise_variance, n)>>$.
%% else
The posterior mean lies between the prior mean, $<<old_mean>>$, and the <<"mean count" if counts is defined else "share of heads">>, $<<mle>>$.
%% if level == 2
The MAP lies <<"below" if mode < mean else "above">> the posterior mean, since the longer tail is on the <<"right" if mode < mean else "left">>.
%% endif
%% endif
[mistake]
%% if level == 1
Adding all the tosses to the second parameter. It counts only the tails.
%% elif level == 2
Taking the mean for the MAP. The density's power of $\theta$ is one less than the first parameter.
%% else
Treating the average as one reading. Its variance is $<<n>>$ times smaller.
%% endif
"""


def _weighted(g: _Givens, of_prior: Number, of_data: Number) -> Number:
    return Fraction(of_prior * g.prior_mean + of_data * g.sample_mean, of_prior + of_data)


KIND = Kind(
    _Givens,
    _Answer,
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(
        Ask("new_a", "$a$", levels=(1,)),
        Ask("new_b", "$b$", levels=(1,)),
        Ask("mean", "mean"),
        Ask("mode", "MAP", levels=(2,)),
        Ask("variance", "variance", levels=(3,)),
    ),
    mistakes=(
        Mistake(
            "Add only the tails to the second parameter.",
            lambda g, s: _Answer(new_b=g.b + g.n, mean=over(s.new_a, s.new_a + g.b + g.n)),
            (1,),
        ),
        Mistake(
            "Those are the density's powers. Each parameter is one more.",
            lambda g, s: _Answer(new_a=s.new_a - 1, new_b=s.new_b - 1),
            (1,),
        ),
        Mistake(
            "That is the maximum likelihood estimate, which ignores the prior.",
            lambda g, s: _Answer(mean=s.mle, mode=s.mle),
            (1, 2),
        ),
        Mistake("That is the posterior's peak, the MAP, and not its mean.", lambda g, s: _Answer(mean=s.mode), (1, 2)),
        Mistake("That is the posterior's mean. The MAP is its peak.", lambda g, s: _Answer(mode=s.mean), (2,)),
        Mistake(
            "Add the number of counts to the rate, not $1$.",
            lambda g, s: _Answer(mean=over(s.new_a, g.b + 1), mode=over(s.new_a - 1, g.b + 1)),
            only_with="counts",
        ),
        Mistake(
            "You treated the average as one reading.",
            lambda g, s: _Answer(
                mean=_weighted(g, g.noise_variance, g.prior_variance), variance=over(g.n, g.n * s.of_prior + s.of_data)
            ),
            (3,),
        ),
        Mistake(
            "You weighted by the variances. Weight by the precisions.",
            lambda g, s: _Answer(mean=_weighted(g, s.of_data, s.of_prior)),
            (3,),
        ),
        Mistake(
            "That is the precision. The variance is one over it.",
            lambda g, s: _Answer(variance=s.of_prior + s.of_data),
            (3,),
        ),
    ),
    picture=picture,
)
