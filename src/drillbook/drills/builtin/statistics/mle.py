"""Maximum likelihood: a rate or a share; Gaussian mean and variance; unfamiliar densities and edges."""

from collections.abc import Iterable
from math import ceil, exp, prod, sqrt

from drillbook.drills.builtin.pictures import statistics
from drillbook.drills.builtin.statistics._models import COMPLEMENT, MODELS, Model
from drillbook.drills.builtin.statistics._shared import in_turn
from drillbook.drills.dice import Dice, kept, largest
from drillbook.drills.kind import Ask, Case, Kind, Mistake, Rejected, Values
from drillbook.maths.evaluation.exact import Array, array, over

_NUDGE = 1e-5  # far less than the gap between two possible answers, and far more than the noise of a float


def draw(dice: Dice, level: int) -> Iterable[Values]:
    """The data go by the name of their model."""
    if level == 2:
        forms = []
        for size in (4, 5):
            deviations = dice.centred(4, size)
            fair = (largest(deviations) >= 2) & (largest(deviations) <= 5)
            forms.append(kept(fair, gaussian=deviations + dice.whole(2, 12, 1)))
        return in_turn(*forms)
    samples = {name: dice.pick(model.values, model.size) for name, model in MODELS.items() if model.level == level}
    return in_turn(*(kept(x.min(axis=1) < x.max(axis=1), **{name: x}) for name, x in samples.items()))


def _sample(c: Case) -> tuple[Model, Array]:
    return next((model, getattr(c, name)) for name, model in MODELS.items() if hasattr(c, name))


def solve(c: Case) -> Values:
    if c.level == 2:
        x, n = c.gaussian, len(c.gaussian)
        d = x - over(sum(x), n)
        return {"mean": over(sum(x), n), "variance": over(d @ d, n), "x": x, "n": n, "d": d, "scatter": d @ d}
    model, x = _sample(c)
    shown = {"model": model, "x": x, "n": len(x), "is_share": model.other == COMPLEMENT}
    if model.edge:
        return {"estimate": model.edge(x), **shown}
    assert model.powers
    powers = array(list(map(model.powers, x))).T
    a, b = powers.sum(axis=1)
    if min(a, b) < 2:
        raise Rejected("a power would not be written")
    return {"estimate": over(a, a + b if shown["is_share"] else b), "powers": powers, "a": a, "b": b, **shown}


def _likelihood(model: Model, data: Array, theta: float) -> float:
    return prod(model.density(x, theta) for x in data)


def _gaussian_likelihood(data: Array, mean: float, variance: float) -> float:
    return prod(exp(-((x - mean) ** 2) / (2 * variance)) / sqrt(variance) for x in data)


def prove(c: Case) -> bool:
    """Each likelihood has one peak, so it is where the product of the densities falls on every side."""
    if c.level == 2:
        mean, variance = float(c.mean), float(c.variance)
        steps = ((0, 0), (_NUDGE, 0), (-_NUDGE, 0), (0, _NUDGE), (0, -_NUDGE))
        peak, *beside = (_gaussian_likelihood(c.gaussian, mean + i, variance * (1 + j)) for i, j in steps)
    else:
        peak, *beside = (_likelihood(*_sample(c), float(c.estimate) + step) for step in (0, _NUDGE, -_NUDGE))
    return peak > max(beside)


def picture(c: Case) -> str:
    if c.level == 2:
        return statistics.likelihood(
            lambda v: _gaussian_likelihood(c.x, float(c.mean), v),
            c.variance,
            ceil(4 * c.variance),
            f"σ², at μ = {c.mean}",
        )
    reach = (2 if c.model.edge else 3) * c.estimate
    high = 1 if c.is_share else ceil(reach) if reach > 1 else ceil(10 * reach) / 10
    return statistics.likelihood(lambda theta: _likelihood(c.model, c.x, theta), c.estimate, high, "θ")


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
    "mle",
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
        Mistake(lambda c: c.model.slip, lambda c: {"estimate": c.model.slipped(c.x)}, (1, 3)),
        Mistake(
            "You divided by $n - 1$. Maximum likelihood divides by $n$.",
            lambda c: {"variance": over(c.scatter, c.n - 1)},
            (2,),
        ),
        Mistake("That is the sum of squared deviations. Divide it by $n$.", lambda c: {"variance": c.scatter}, (2,)),
        Mistake("You did not subtract the mean.", lambda c: {"variance": over(c.x @ c.x, c.n)}, (2,)),
    ),
    picture=picture,
)
