"""The hidden points at which formulas are compared. A value follows from its symbol's name, so no card stores it."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from drillbook.drills.marking.formula import CONSTANTS, TypedTerm
from drillbook.drills.marking.matrices import Misfit, Quantity, cells_of, operated

POINTS = 24
HIDDEN_BASE = 7  # of a bare log, so that it equals no logarithm with a base
_RANGES = ((0.15, 0.9), (1.1, 2.9), (0.2, 2.5))  # the first suits probabilities
_MOST_TERMS = 600  # of a sum, with the sums around it
_WORD = 2**32


class Setting(NamedTuple):
    """What the symbols of a formula stand for."""

    shapes: Mapping[str, tuple[int, int]]  # of those that are no numbers. That of I is (1, 1)
    counts: Sequence[str] = ()  # whole numbers
    is_entrywise: bool = False  # a function of one vector gives a vector


def drawn(name: str) -> float:
    """Between 0 and 1, by FNV-1a with a last stir."""
    state = 2166136261
    for character in name:
        state = (state ^ ord(character)) * 16777619 % _WORD
    for _ in range(2):
        state = (state ^ state >> 15) * 2246822507 % _WORD
    return state / _WORD


class HiddenPoint:
    """Gives each symbol a value, and so each term."""

    def __init__(self, setting: Setting, place: int) -> None:
        self.setting, self.place = setting, place
        self.indices: dict[str, int] = {}  # of the sums that are under way
        self.repeats = 1.0  # how many terms those have in all

    def drawn_value(self, name: str, shape: tuple[int, int] | None) -> Quantity:
        """Numbers are positive, and entries have either sign."""
        if shape == (1, 1):
            return [[1.0]]
        if shape:
            rows, columns = map(range, shape)
            return [[2 * drawn(f"{self.place} {name} {row} {column}") - 1 for column in columns] for row in rows]
        share, (low, high) = drawn(f"{self.place} {name}"), _RANGES[self.place % len(_RANGES)]
        return float(2 + int(7 * share)) if name in self.setting.counts else low + share * (high - low)

    def function_value(self, name: str, arguments: Sequence[Quantity]) -> Quantity:
        """Of a function that we do not know: a smooth one, with values between 0 and 1."""
        if self.setting.is_entrywise and len(arguments) == 1 and isinstance(rows := arguments[0], list):
            return [[self._smooth(name, [cell]) for cell in row] for row in rows]
        return self._smooth(name, [cell for argument in arguments for cell in cells_of(argument)])

    def _smooth(self, name: str, cells: list[float]) -> float:
        mixed = sum((0.3 + drawn(f"{self.place} {name} {at}")) * cell for at, cell in enumerate([1.0, *cells]))
        return (1 + 3 * mixed * mixed) / (9 + mixed + 3 * mixed * mixed)

    def _indexed(self, name: str) -> str:
        """While i is 2, x_{i-1} is x_{1}."""

        def index(found: re.Match[str]) -> str:
            return str(self.indices[found[1]] + int(found[2] or 0)) if found[1] in self.indices else found[0]

        letter, brace, scripts = name.partition("{")
        return letter + brace + re.sub("([a-z])([-+][0-9])?", index, scripts)

    def value(self, term: TypedTerm) -> Quantity:
        """NaN where it has none. Raises Misfit."""
        if term.kind == "number":
            return float(term.text)
        if term.kind == "name":
            return CONSTANTS.get(term.text, float(HIDDEN_BASE))
        if term.kind == "symbol":
            if term.text in self.indices:
                return float(self.indices[term.text])
            return self.drawn_value(self._indexed(term.text), self.setting.shapes.get(term.text))
        if term.kind == "apply":
            function, *arguments = term.operands
            return self.function_value(self._indexed(function.text), list(map(self.value, arguments)))
        if term.kind in ("sum", "prod"):
            return self._series(term)
        if term.kind in ("*", "·"):
            return self._product(_factors(term))
        return operated(term.kind, list(map(self.value, term.operands)))

    def _product(self, factors: list[tuple[str, TypedTerm]]) -> Quantity:
        result = self.value(factors[0][1])
        for at, (sign, factor) in enumerate(factors[1:], 1):
            value = self.value(factor)
            try:
                result = operated(sign, [result, value])
            except Misfit:  # what follows may make a number first, as in X yᵀy
                return operated(sign, [result, self._product(factors[at:])])
        return result

    def _series(self, term: TypedTerm) -> Quantity:
        body, index, *limits = term.operands
        low, high = (cells_of(self.value(limit))[0] for limit in limits)
        if not (low.is_integer() and high.is_integer() and 0 < (high - low + 1) * self.repeats <= _MOST_TERMS):
            return math.nan
        outer, repeats, values = self.indices, self.repeats, []
        self.repeats *= high - low + 1
        for at in range(int(low), int(high) + 1):
            self.indices = {**outer, index.text: at}
            values.append(self.value(body))
        self.indices, self.repeats, result = outer, repeats, values[0]
        for value in values[1:]:
            result = operated("+" if term.kind == "sum" else "*", [result, value])
        return result


def _factors(term: TypedTerm) -> list[tuple[str, TypedTerm]]:
    """Each with the sign before it."""
    return [*_factors(term.operands[0]), (term.kind, term.operands[1])] if term.kind in ("*", "·") else [("", term)]
