"""The densities of the conjugate priors, in floats, for their pictures."""

from math import exp, factorial, pi, sqrt

from drillbook.drills.builtin.pictures.statistics import Curve


def beta(a: int, b: int) -> Curve:
    scale = factorial(a + b - 1) / (factorial(a - 1) * factorial(b - 1))
    return lambda t: scale * t ** (a - 1) * (1 - t) ** (b - 1)


def gamma(shape: int, rate: int) -> Curve:
    scale = rate**shape / factorial(shape - 1)
    return lambda t: scale * t ** (shape - 1) * exp(-rate * t)


def gaussian(mean: float, variance: float) -> Curve:
    return lambda t: exp(-((t - mean) ** 2) / (2 * variance)) / sqrt(2 * pi * variance)
