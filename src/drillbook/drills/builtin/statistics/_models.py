"""The models of one parameter θ whose likelihood is maximised."""

from collections.abc import Callable, Sequence
from math import exp, factorial
from typing import NamedTuple

from drillbook.maths.evaluation.exact import Array, Number, over


class LikelihoodModel(NamedTuple):
    """An observation's factor is a power of θ times a power of `other`, unless the likelihood peaks at an `edge`."""

    level: int
    values: Sequence[int]  # that the data are drawn from
    size: int
    law: str
    density: Callable[[int, float], float]
    slip: str
    slipped: Callable[[Array], Number]
    other: str = ""
    powers: Callable[[int], tuple[int, int]] | None = None
    edge: Callable[[Array], Number] | None = None


DECAY, COMPLEMENT = r"e^{-\theta}", r"1 - \theta"

MODELS = {
    "bernoulli": LikelihoodModel(
        level=1,
        values=(0, 1),
        size=9,
        law=r"Each is $1$ with probability $\theta$, and otherwise $0$.",
        density=lambda x, t: t if x else 1 - t,
        other=COMPLEMENT,
        powers=lambda x: (x, 1 - x),
        slip="Dividing the ones by the zeros, which gives the odds and not the share.",
        slipped=lambda x: over(sum(x), len(x) - sum(x)),
    ),
    "geometric": LikelihoodModel(
        level=1,
        values=range(1, 7),
        size=4,
        law=r"Each counts the tries up to and including a first success: $$P(x) = \theta (1 - \theta)^{x - 1}$$",
        density=lambda x, t: t * (1 - t) ** (x - 1),
        other=COMPLEMENT,
        powers=lambda x: (1, x - 1),
        slip="Dividing the successes by the failures, and not by all the tries.",
        slipped=lambda x: over(len(x), sum(x) - len(x)),
    ),
    "poisson": LikelihoodModel(
        level=1,
        values=range(7),
        size=5,
        law=r"Each is a Poisson count: $$P(x) = \frac{\theta^x e^{-\theta}}{x!}$$",
        density=lambda x, t: t**x * exp(-t) / factorial(x),
        other=DECAY,
        powers=lambda x: (x, 1),
        slip="Taking one over the mean. That suits waiting times, not counts.",
        slipped=lambda x: over(len(x), sum(x)),
    ),
    "exponential": LikelihoodModel(
        level=1,
        values=range(1, 9),
        size=4,
        law=r"Each is a waiting time $x > 0$ with the density $$f(x) = \theta e^{-\theta x}$$",
        density=lambda x, t: t * exp(-t * x),
        other=DECAY,
        powers=lambda x: (1, x),
        slip="Giving the mean wait. The rate is one over it.",
        slipped=lambda x: over(sum(x), len(x)),
    ),
    "rayleigh": LikelihoodModel(
        level=3,
        values=range(1, 5),
        size=4,
        law=r"For $x > 0$ their density is $$f(x) = 2 \theta x e^{-\theta x^2}$$",
        density=lambda x, t: 2 * t * x * exp(-t * x * x),
        other=DECAY,
        powers=lambda x: (1, x * x),
        slip="Squaring the sum of the observations, where their squares are added.",
        slipped=lambda x: over(len(x), sum(x) ** 2),
    ),
    "erlang": LikelihoodModel(
        level=3,
        values=range(1, 9),
        size=3,
        law=r"For $x > 0$ their density is $$f(x) = \theta^2 x e^{-\theta x}$$",
        density=lambda x, t: t * t * x * exp(-t * x),
        other=DECAY,
        powers=lambda x: (2, x),
        slip=r"Taking one over the mean. Here each observation brings $\theta^2$, not $\theta$.",
        slipped=lambda x: over(len(x), sum(x)),
    ),
    "three_outcomes": LikelihoodModel(
        level=3,
        values=(1, 2, 3),
        size=6,
        law=r"Each is $1$ with probability $\theta$, $2$ with probability $\theta (1 - \theta)$, and $3$ with probability $(1 - \theta)^2$.",
        density=lambda x, t: (t, t * (1 - t), (1 - t) ** 2)[x - 1],
        other=COMPLEMENT,
        powers=lambda x: (int(x < 3), x - 1),
        slip=r"Taking the share of ones. The twos and threes tell of $\theta$ too.",
        slipped=lambda x: over(list(x).count(1), len(x)),
    ),
    "uniform": LikelihoodModel(
        level=3,
        values=range(1, 16),
        size=4,
        law=r"Each is uniform on the interval $0 \le x \le \theta$.",
        density=lambda x, t: (x <= t) / t,
        edge=max,
        slip="Doubling the mean. That matches the means, but does not maximise the likelihood.",
        slipped=lambda x: over(2 * sum(x), len(x)),
    ),
    "delayed": LikelihoodModel(
        level=3,
        values=range(2, 13),
        size=4,
        law=r"Their density is $0$ for $x < \theta$. For $x \ge \theta$ it is $$f(x) = e^{-(x - \theta)}$$",
        density=lambda x, t: (x >= t) * exp(t - x),
        edge=min,
        slip=r"Taking the largest observation. No observation may lie below $\theta$.",
        slipped=max,
    ),
}
