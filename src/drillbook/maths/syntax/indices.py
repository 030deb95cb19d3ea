"""Puts the values of running indices into subscripts, so that x_i is x_2 while i is 2."""

import re
from collections.abc import Mapping
from functools import lru_cache

from drillbook.maths.syntax.tree import Symbol

_INDEX = r"\\text\{[^{}]*\}|\\[A-Za-z]+|[0-9]?[A-Za-z](?:[-+][0-9]{1,3}(?![0-9A-Za-z]))?"
_PARTS = r"([0-9]?)([A-Za-z])(.*)"


def with_indices(script: str, indices: Mapping[str, int]) -> str:
    """A script with the values put in. It knows a letter, its multiple and its neighbours: i, 2i, i+1."""

    def value(found: re.Match[str]) -> str:
        parts = re.fullmatch(_PARTS, found[0])
        if not parts or parts[2] not in indices:
            return found[0]
        return str(int(parts[1] or 1) * indices[parts[2]] + int(parts[3] or 0))

    return re.sub(_INDEX, value, script)


def resolved(symbol: Symbol, indices: Mapping[str, int]) -> Symbol:
    """The symbol with the values put into both its scripts."""
    return _resolved(symbol.base, symbol.lower, symbol.upper, tuple(indices.items()))


@lru_cache(maxsize=4096)
def _resolved(base: str, lower: str, upper: str, indices: tuple[tuple[str, int], ...]) -> Symbol:
    return Symbol(base, with_indices(lower, dict(indices)), with_indices(upper, dict(indices)))
