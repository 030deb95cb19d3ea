"""Conjugate priors: Beta and Bernoulli; the MAP against the mean; a Gaussian mean."""

from collections.abc import Iterable
from fractions import Fraction
from math import ceil, floor, sqrt
from typing import Any

from drillbook.drills.builtin.pictures import statistics
from drillbook.drills.builtin.statistics._densities import beta, gamma, gaussian
from drillbook.drills.builtin.statistics._shared import in_turn, only_with
from drillbook.drills.dice import Dice, kept
from drillbook.drills.kind import Ask, Case, Kind, Mistake, Rejected, Values
from drillbook.maths.evaluation.exact import over


def draw(dice: Dice, level: int) -> Iterable[Values]:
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


def solve(c: Case) -> Values:
    if c.level == 3:
        of_prior, of_data = over(1, c.prior_variance), over(c.n, c.noise_variance)
        variance = over(1, of_prior + of_data)
        mean = variance * (of_prior * c.prior_mean + of_data * c.sample_mean)
        if mean.denominator > 5 or (of_prior * variance).denominator > 10:
            raise Rejected("the weights are awkward")
        return {"mean": mean, "variance": variance, "of_prior": of_prior, "of_data": of_data}
    if hasattr(c, "counts"):
        a, b = c.a + sum(c.counts), c.b + len(c.counts)
        means = {"mean": over(a, b), "prior_mean": over(c.a, c.b), "mle": over(sum(c.counts), len(c.counts))}
        mode = over(a - 1, b)
    else:
        a, b = c.a + c.heads, c.b + c.n - c.heads
        means = {"mean": over(a, a + b), "prior_mean": over(c.a, c.a + c.b), "mle": over(c.heads, c.n)}
        mode = over(a - 1, a + b - 2)
    return {"new_a": a, "new_b": b, "mode": mode, **means}


def _slope(c: Case, t: Fraction) -> Any:
    """Of the logarithm of the prior times the likelihood."""
    if c.level == 3:
        return (c.prior_mean - t) / c.prior_variance + c.n * (c.sample_mean - t) / c.noise_variance
    if hasattr(c, "counts"):
        return (c.a - 1) / t - c.b + sum(x / t - 1 for x in c.counts)
    return (c.a - 1) / t - (c.b - 1) / (1 - t) + (c.heads - c.n * t) / (t * (1 - t))


def prove(c: Case) -> bool:
    """By parts, the mean is the peak of θ times a Gamma density, and of θ(1 - θ) times a Beta density."""
    mean = Fraction(c.mean)
    if c.level == 3:
        return bool(_slope(c, mean) == 0 and _slope(c, mean - c.variance) == 1)
    if _slope(c, mean) + 1 / mean != (0 if hasattr(c, "counts") else 1 / (1 - mean)):
        return False
    if c.level == 2:
        return bool(_slope(c, Fraction(c.mode)) == 0)
    return all(_slope(c, t) == (c.new_a - 1) / t - (c.new_b - 1) / (1 - t) for t in (Fraction(1, 2), Fraction(1, 3)))


def picture(c: Case) -> str:
    if c.level == 3:
        reaches = [
            mean + side * 3 * sqrt(variance)
            for mean, variance in ((c.prior_mean, c.prior_variance / 2), (c.mean, c.variance))
            for side in (-1, 1)
        ]
        prior, posterior = gaussian(c.prior_mean, c.prior_variance), gaussian(float(c.mean), float(c.variance))
        return statistics.updated(prior, posterior, floor(min(reaches)), ceil(max(reaches)), c.mean)
    density, high = (gamma, ceil(2 * max(c.mean, c.prior_mean))) if hasattr(c, "counts") else (beta, 1)
    return statistics.updated(density(c.a, c.b), density(c.new_a, c.new_b), 0, high, c.mean)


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
The posterior mean lies between the prior mean, $<<prior_mean>>$, and the <<"mean count" if counts is defined else "share of heads">>, $<<mle>>$.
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


def _weighted(c: Case, of_prior: Any, of_data: Any) -> Any:
    return over(of_prior * c.prior_mean + of_data * c.sample_mean, of_prior + of_data)


KIND = Kind(
    "conjugate-prior",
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
            lambda c: {"new_b": c.b + c.n, "mean": over(c.new_a, c.new_a + c.b + c.n)},
            (1,),
        ),
        Mistake(
            "Those are the density's powers. Each parameter is one more.",
            lambda c: {"new_a": c.new_a - 1, "new_b": c.new_b - 1},
            (1,),
        ),
        Mistake(
            "That is the maximum likelihood estimate, which ignores the prior.",
            lambda c: {"mean": c.mle} | ({"mode": c.mle} if c.level == 2 else {}),
            (1, 2),
        ),
        Mistake("That is the posterior's peak, the MAP, and not its mean.", lambda c: {"mean": c.mode}, (1, 2)),
        Mistake("That is the posterior's mean. The MAP is its peak.", lambda c: {"mode": c.mean}, (2,)),
        only_with(
            "counts",
            "Add the number of counts to the rate, not $1$.",
            mean=lambda c: over(c.new_a, c.b + 1),
            mode=lambda c: over(c.new_a - 1, c.b + 1),
        ),
        Mistake(
            "You treated the average as one reading.",
            lambda c: {
                "mean": _weighted(c, c.noise_variance, c.prior_variance),
                "variance": over(c.n, c.n * c.of_prior + c.of_data),
            },
            (3,),
        ),
        Mistake(
            "You weighted by the variances. Weight by the precisions.",
            lambda c: {"mean": _weighted(c, c.of_data, c.of_prior)},
            (3,),
        ),
        Mistake(
            "That is the precision. The variance is one over it.", lambda c: {"variance": c.of_prior + c.of_data}, (3,)
        ),
    ),
    picture=picture,
)
