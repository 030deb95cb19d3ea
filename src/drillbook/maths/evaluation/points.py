"""A seeded random point: values for every unknown symbol, function and event. The same on every run."""

import re
import zlib
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from math import prod

from drillbook.maths.evaluation import exact
from drillbook.maths.evaluation.shapes import Family, family_of
from drillbook.maths.evaluation.surds import Scalar
from drillbook.maths.evaluation.values import Value, number
from drillbook.maths.syntax.printer import tex_of
from drillbook.maths.syntax.tree import Symbol

# In hundredths. The first suits series and probabilities; with the others a root or a logarithm may have a value.
_RANGES = ((15, 60), (110, 290), (20, 250), (15, 45), (60, 95), (20, 900))
# The first are small, since most equations fail at the first point, and sums cost by their length.
_COUNTS = ((3, 2, 4, 5, 6), (5, 3, 2, 4, 7), (7, 2, 4, 3, 6), (6, 5, 3, 2, 4), (8, 3, 5, 6, 2), (4, 3, 1, 2, 5))
_SMALL_COUNTS = ((2, 1, 3), (3, 2, 1), (4, 2, 3))
_RANDOM = r"(?:\\\w+\{)*(?:[A-MO-Zxyz]|\\(?:var)?epsilon)\}*|\\hat.*"
_WORLDS = 2
IN_OUTCOME = " in outcome "
SOME_FUNCTION, THE_EVENTS = "some function", "the events"  # told to a reader in words


@lru_cache(maxsize=8192)
def _hash(text: str) -> int:
    # A checksum alone is linear, so that the values of like names would be related.
    return (zlib.crc32(text.encode()) * 0x9E3779B97F4A7C15 + 1) ** 3 % (2**61 - 1)


@lru_cache(maxsize=8192)
def _drawn_number(seed: int, name: str, is_small: bool, is_entry: bool) -> Fraction:
    drawn = _hash(f"{seed} {name}")
    if is_small:
        halves = seed >= len(_RANGES) * 2  # where whole numbers gave no value
        return Fraction(drawn % 3 + (not is_entry), 4 if halves else 1)
    low, high = _RANGES[seed % len(_RANGES)]
    value = Fraction(low * 997 + drawn % ((high - low) * 997), 99_700)
    return value * (-1) ** (drawn >> 40 & 1) if is_entry else -value if seed < 0 else value


class Point:
    """Values for all that is unknown in an expression, each drawn from its name and the seed."""

    def __init__(
        self,
        seed: int,
        counts: Iterable[str] = (),
        shapes: Mapping[Family, tuple[int, int]] | None = None,
        is_symmetric: bool = False,
        is_small: bool = False,
    ) -> None:
        """`counts` are letters that must be whole numbers, the largest first. `is_small`: fit for a counter-example.

        Other letters are positive, unless the seed is negative.
        """
        self.seed, self.shapes, self.is_symmetric, self.is_small = seed, shapes or {}, is_symmetric, is_small
        tables = _SMALL_COUNTS if is_small else _COUNTS
        table = tables[seed % len(tables)]
        self.counts = {name: table[place % len(table)] for place, name in enumerate(counts)}
        self._weights: dict[tuple[str, int], list[Scalar]] = {}
        self.values: dict[str, Value] = {}  # of the symbols that were drawn
        self.shown: dict[str, Value | str] = {}  # all that was drawn, as a reader is to be told it

    def _number(self, name: str, is_entry: bool = False) -> Fraction:
        return _drawn_number(self.seed, name, self.is_small, is_entry)

    def symbol(self, symbol: Symbol, outcome: int | None) -> Value:
        """The value of a symbol. A random variable has one in each outcome."""
        name = tex_of(symbol)
        if outcome is not None and re.fullmatch(_RANDOM, symbol.base):
            name += f"{IN_OUTCOME}{outcome}"
        if name not in self.values:
            self.values[name] = self.shown[name] = self._drawn(symbol, name)
        return self.values[name]

    def _drawn(self, symbol: Symbol, name: str) -> Value:
        if name in self.counts:
            return Fraction(self.counts[name])
        rows, columns = self.shapes.get(family_of(symbol), (1, 1))
        if rows == columns == 1:
            return self._number(name)
        order = sorted if self.is_symmetric and rows == columns else list
        places = [[order((row, column)) for column in range(columns)] for row in range(rows)]
        return exact.array([[self._number(f"{name} {place}", is_entry=True) for place in row] for row in places])

    def function(self, function: Symbol, arguments: tuple[Value, ...], own: Callable[[Value], Value]) -> Value:
        """The value of an unknown function: a smooth one with no symmetry, whose values stay between 0 and 1."""
        name, cells = tex_of(function), [cell for value in arguments for cell in exact.cells(value)]
        if self.is_small and len(cells) == 1:
            self.shown[f"{name}(t)"] = f"t^2 + {(constant := self._number(name))}"
            return (at := number(cells[0])) * at + number(own(constant))
        self.shown[rf"{name}(\cdot)"] = SOME_FUNCTION
        if (key := (name, len(cells))) not in self._weights:
            self._weights[key] = [number(own(self._number(f"{name} {place}"))) for place in range(len(cells) + 1)]
        mixed, *weights = self._weights[key]
        for weight, cell in zip(weights, cells, strict=True):
            mixed = mixed + weight * number(cell)
        return (1 + 3 * mixed * mixed) / (9 + mixed + 3 * mixed * mixed)

    def chance(self, truths: Mapping[str, bool]) -> Fraction:
        """The chance that these events happen or not. In each of two equally likely worlds they are independent."""
        self.shown[THE_EVENTS] = "dependent on each other"

        parts = 4 if self.is_small else 97

        def in_world(world: int, event: str, truth: bool) -> int:
            share = 1 + _hash(f"{self.seed} {world} {event}") % (parts - 1)
            return share if truth else parts - share

        shares = (prod(in_world(world, *event) for event in truths.items()) for world in range(_WORLDS))
        return Fraction(sum(shares), _WORLDS * parts ** len(truths))
