"""Maximum likelihood: a rate or a share; Gaussian mean and variance; unfamiliar densities and edges."""

from math import ceil, exp, prod, sqrt

from drillbook.drills.builtin.pictures import statistics
from drillbook.drills.builtin.statistics._models import COMPLEMENT, MODELS, LikelihoodModel
from drillbook.drills.builtin.statistics._shared import in_turn
from drillbook.drills.dice import Dice, Draws, kept, largest
from drillbook.drills.drill import Rejected
from drillbook.drills.kind import ABSENT, Ask, Givens, Kind, Mistake, Record
from drillbook.maths.evaluation.exact import Array, Number, array, over

_NUDGE = 1e-5  # far less than the gap between two possible answers, and far more than the noise of a float


class _Givens(Givens):
    """The data go by the name of their model."""

    exponential: Array = ABSENT
    bernoulli: Array = ABSENT
    geometric: Array = ABSENT
    poisson: Array = ABSENT
    gaussian: Array = ABSENT
    three_outcomes: Array = ABSENT
    rayleigh: Array = ABSENT
    erlang: Array = ABSENT
    delayed: Array = ABSENT
    uniform: Array = ABSENT


class _Answer(Record):
    estimate: Number = ABSENT
    mean: Number = ABSENT
    variance: Number = ABSENT


class _Solution(_Answer):
    x: Array
    n: int
    powers: Array = ABSENT
    a: int = ABSENT
    b: int = ABSENT
    model: LikelihoodModel = ABSENT
    is_share: bool = ABSENT
    d: Array = ABSENT
    scatter: int = ABSENT


def draw(dice: Dice, level: int) -> Draws:
    if level == 2:
        forms = []
        for size in (4, 5):
            deviations = dice.centred(4, size)
            fair = (largest(deviations) >= 2) & (largest(deviations) <= 5)
            forms.append(kept(fair, gaussian=deviations + dice.whole(2, 12, 1)))
        return in_turn(*forms)
    samples = {name: dice.pick(model.values, model.size) for name, model in MODELS.items() if model.level == level}
    return in_turn(*(kept(x.min(axis=1) < x.max(axis=1), **{name: x}) for name, x in samples.items()))


def _sample(g: _Givens) -> tuple[LikelihoodModel, Array]:
    return next((model, getattr(g, name)) for name, model in MODELS.items() if getattr(g, name) is not ABSENT)


def solve(g: _Givens) -> _Solution:
    if g.level == 2:
        x, n = g.gaussian, len(g.gaussian)
        d = x - over(sum(x), n)
        return _Solution(mean=over(sum(x), n), variance=over(d @ d, n), x=x, n=n, d=d, scatter=d @ d)
    model, x = _sample(g)
    is_share = model.other == COMPLEMENT
    if model.edge:
        return _Solution(estimate=model.edge(x), x=x, n=len(x), model=model, is_share=is_share)
    assert model.powers
    powers = array(list(map(model.powers, x))).T
    a, b = powers.sum(axis=1)
    if min(a, b) < 2:
        raise Rejected("a power would not be written")
    return _Solution(
        estimate=over(a, a + b if is_share else b),
        powers=powers,
        a=a,
        b=b,
        x=x,
        n=len(x),
        model=model,
        is_share=is_share,
    )


def _likelihood(model: LikelihoodModel, data: Array, theta: float) -> float:
    return prod(model.density(x, theta) for x in data)


def _gaussian_likelihood(data: Array, mean: float, variance: float) -> float:
    return prod(exp(-((x - mean) ** 2) / (2 * variance)) / sqrt(variance) for x in data)


def prove(g: _Givens, answer: _Answer) -> bool:
    """Each likelihood has one peak, so it is where the product of the densities falls on every side."""
    if g.level == 2:
        mean, variance = float(answer.mean), float(answer.variance)
        if variance <= 0:
            return False
        steps = ((0, 0), (_NUDGE, 0), (-_NUDGE, 0), (0, _NUDGE), (0, -_NUDGE))
        peak, *beside = (_gaussian_likelihood(g.gaussian, mean + i, variance * (1 + j)) for i, j in steps)
    elif answer.estimate <= 0:
        return False
    else:
        peak, *beside = (_likelihood(*_sample(g), float(answer.estimate) + step) for step in (0, _NUDGE, -_NUDGE))
    return peak > max(beside)


def picture(g: _Givens, s: _Solution) -> str:
    if g.level == 2:
        return statistics.likelihood(
            lambda v: _gaussian_likelihood(s.x, float(s.mean), v),
            s.variance,
            ceil(4 * s.variance),
            f"σ², at μ = {s.mean}",
        )
    reach = (2 if s.model.edge else 3) * s.estimate
    high = 1 if s.is_share else ceil(reach) if reach > 1 else ceil(10 * reach) / 10
    return statistics.likelihood(lambda theta: _likelihood(s.model, s.x, theta), s.estimate, high, "θ")


WORDING = r"""
[question]
The observations <<listed(x)>> are independent.
%% if level == 2
They come from a Gaussian with unknown mean $\mu$ and variance $\sigma^2$. Find the maximum likelihood estimates of both.
%% else
<<model.law>>
Find the maximum likelihood estimate of $\theta$.
%% endif
[result]
<% if level == 2 %>$\hat\mu = <<mean>>$ and $\hat\sigma^2 = <<variance>>$<% else %>$\hat\theta = <<estimate>>$<% endif +%>
[working]
%% if level == 2
Write $v$ for the variance and $S$ for $\sum (x_i - \mu)^2$. Up to a constant, the log-likelihood is $$-\frac{<<n>>}{2} \ln v - \frac{S}{2v}$$
Whatever $v$ is, the best $\mu$ makes $S$ smallest. That is the mean: $\hat\mu = <<quotient(x.sum(), n)>>$.
The deviations are <<listed(d)>>. Their squares add up to $<<total(d * d)>> = <<scatter>>$.
The derivative in $v$ is $-\frac{<<n>>}{2v} + \frac{<<scatter>>}{2v^2}$. It is zero at $\hat\sigma^2 = <<quotient(scatter, n)>>$.
%% elif uniform is defined
Each density is $\frac{1}{\theta}$ if the observation is at most $\theta$, and otherwise $0$. So the likelihood is $0$ for $\theta < <<estimate>>$.
From there on it is $\theta^{-<<n>>}$, which only falls. Its derivative is never zero.
The peak is at the edge, the largest observation: $\hat\theta = <<estimate>>$.
%% elif delayed is defined
One observation below $\theta$ makes the likelihood $0$. So it is $0$ for $\theta > <<estimate>>$.
The observations add up to $<<total(x)>> = <<x.sum()>>$. Up to that edge the likelihood is $e^{<<n>>\theta - <<x.sum()>>}$, which only rises.
The peak is at the edge, the smallest observation: $\hat\theta = <<estimate>>$.
%% else
<% macro added(terms) %><% if terms.min() == terms.max() %><<n>> \cdot <<terms[0]>><% else %><<total(terms.tolist()|select)>><% endif %> = <<terms.sum()>><% endmacro %>
Multiply the $<<n>>$ <<"probabilities" if is_share or poisson is defined else "densities">>. The powers of $\theta$ add up to $<<added(powers[0])>>$, and those of $<<model.other>>$ to $<<added(powers[1])>>$.
%% if is_share
The likelihood is $\theta^{<<a>>} (1 - \theta)^{<<b>>}$. Its logarithm is $$<<a>> \ln \theta + <<b>> \ln(1 - \theta)$$
The derivative is $\frac{<<a>>}{\theta} - \frac{<<b>>}{1 - \theta}$. It is zero where $<<a>>(1 - \theta)$ equals $<<b>>\theta$, so $\hat\theta = <<quotient(a, a + b)>>$.
%% else
The likelihood is a multiple of $\theta^{<<a>>} e^{-<<b>>\theta}$. Up to a constant, its logarithm is $$<<a>> \ln \theta - <<b>>\theta$$
The derivative is $\frac{<<a>>}{\theta} - <<b>>$. It is zero at $\hat\theta = <<quotient(a, b)>>$.
%% endif
%% endif
[check]
%% if level == 2
The deviations add up to zero: $<<total(d)>> = 0$.
%% elif uniform is defined
Any smaller $\theta$ makes the observation $<<estimate>>$ impossible. A larger one, such as $<<estimate>> + 1 = <<estimate + 1>>$, lowers each density from $<<over(1, estimate)>>$ to $<<over(1, estimate + 1)>>$.
%% elif delayed is defined
Any larger $\theta$ makes the observation $<<estimate>>$ impossible. A smaller one, such as $<<estimate - 1>>$, divides each density by $e$.
%% else
At the estimate the derivative is $<<a>> \cdot <<over(1, estimate)>> - <<b>><% if is_share %> \cdot <<over(1, 1 - estimate)>><% endif %> = 0$. It is positive before and negative after, so this is a maximum.
%% endif
[mistake]
<% if level == 2 %>Dividing by $n - 1$. That estimate is unbiased, but it does not maximise the likelihood.<% else %><<model.slip>><% endif +%>
"""

KIND = Kind(
    _Givens,
    _Answer,
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(
        Ask("estimate", r"$\hat\theta$", levels=(1, 3)),
        Ask("mean", r"$\hat\mu$", levels=(2,)),
        Ask("variance", r"$\hat\sigma^2$", levels=(2,)),
    ),
    mistakes=(
        Mistake(lambda g, s: s.model.slip, lambda g, s: _Answer(estimate=s.model.slipped(s.x)), (1, 3)),
        Mistake(
            "You divided by $n - 1$. Maximum likelihood divides by $n$.",
            lambda g, s: _Answer(variance=over(s.scatter, s.n - 1)),
            (2,),
        ),
        Mistake(
            "That is the sum of squared deviations. Divide it by $n$.", lambda g, s: _Answer(variance=s.scatter), (2,)
        ),
        Mistake("You did not subtract the mean.", lambda g, s: _Answer(variance=over(s.x @ s.x, s.n)), (2,)),
    ),
    picture=picture,
)
