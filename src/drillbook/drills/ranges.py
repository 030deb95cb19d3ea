"""The numbers that a given may take."""

import math
from fractions import Fraction
from typing import NamedTuple

from drillbook.drills.values import significant_digits

Bounds = tuple[float, float]  # with neither end
_MEASURED = 3  # significant digits, from which a value is taken for a constant of nature or of a material


class Range(NamedTuple):
    """The `options` from which a given is drawn. `bounds` hold any value of this sort, also one that is computed."""

    options: tuple[Fraction, ...]
    bounds: Bounds = (-math.inf, math.inf)
    is_whole: bool = False

    def times(self, power: int) -> "Range":
        """The options times that power of ten."""
        return Range(tuple(option * Fraction(10) ** power for option in self.options))

    def finer(self) -> "Range":
        """With more options, for a formula that has few givens."""
        low, high = min(self.options), max(self.options)
        if len(self.options) <= 3:
            return self
        if self.is_whole:
            return self._replace(options=tuple(map(Fraction, range(int(low), int(max(high, low + 28)) + 1))))
        unit = Fraction(10) ** math.floor(math.log10(high - low))
        step = next(unit / parts for parts in (1, 2, 5, 10, 20, 50) if (high - low) * parts / unit >= 32)
        options = (step * at for at in range(math.ceil(low / step), math.floor(high / step) + 1))
        return self._replace(options=tuple(filter(None, options)))


def range_of(numbers: str, low: float = -math.inf, high: float = math.inf, is_whole: bool = False) -> Range:
    """From the numbers with spaces between them, and the bounds."""
    return Range(tuple(map(Fraction, numbers.split())), (low, high), is_whole)


def between(low: Fraction, high: Fraction) -> Range:
    """In round steps, with neither end."""
    step = Fraction(10) ** math.floor(math.log10((high - low) / 4))
    options = (step * at for at in range(math.floor(low / step) + 1, math.ceil(high / step)))
    return Range(tuple(filter(None, options)), (float(low), float(high)))


def like(value: Fraction) -> Range:
    """Numbers of the same sign, size and roundness. One that was measured stays as it is, as do 0 and ±1."""
    size, sign = abs(value), -1 if value < 0 else 1
    if size in (0, 1) or significant_digits(size) >= _MEASURED:
        return Range((value,))
    lead = Fraction(10) ** math.floor(math.log10(size) + 1e-12)
    step = lead if significant_digits(size) == 1 and not 1 <= size / lead < 3 else lead / 10
    if size.denominator == 1:
        step = max(step * (5 if step < lead and size % (5 * step) == 0 and size >= 50 else 1), Fraction(1))
    elif step < lead and size % (5 * step) == 0:
        step = 5 * step if size > 1 or significant_digits(size) > 1 else lead
    low, high = size / 2, 2 * size
    if size / step < 10:
        low, high = step, 9 * step
    options = (step * at for at in range(math.ceil(low / step), math.floor(high / step) + 1))
    kept = (option for option in options if option != 1 and (option < 1) == (size < 1))
    return Range(tuple(sign * option for option in kept), is_whole=size.denominator == 1)
