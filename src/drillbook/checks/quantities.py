"""Arithmetic with units, as in 4 kg · 3 m/s² = 12 N."""

import math
import re
from typing import NamedTuple

from drillbook.checks import arithmetic
from drillbook.checks.rounding import decimals, gaps, is_literal
from drillbook.checks.units import Quantities, quantities_in
from drillbook.maths.evaluation.approximate import PRECISE
from drillbook.maths.evaluation.exact import is_matrix
from drillbook.maths.evaluation.values import precise
from drillbook.maths.syntax.tree import Node, Number, Quotient
from drillbook.notes.analysis.chains import Side
from drillbook.notes.analysis.definitions import is_closed

# What may part a number without a unit from its result with one, beside a power of ten.
_UNSAID_FACTORS = (1, 6, 36, 24, 9.81, math.tau, 1.602, 4.184)
_FACTORS_OF_BYTES = tuple(bits * 1.024**power for bits in (1, 8, 1 / 8) for power in range(5))
_NEAR = 0.01
_OF_BYTES = r"\b[KMGT]?i?[Bbo](?:it|yte|ps|ctet|\b)|\bk[Bbo]"


class InNumbers(NamedTuple):
    """The sides as plain numbers, both in the unit of the right side where that has just one."""

    left: Node
    right: Node
    compared: arithmetic.Compared


def compared_with_units(left: Side, right: Side) -> InNumbers | None:
    """The sides compared; None if they have no units, or those may explain a gap. Raises one of evaluate.FAILURES."""
    one, other = quantities_in(left.text), quantities_in(right.text)
    if not (one and other and other.units):
        return None
    bare = _compared(left, one.bare, other.bare)
    if bare is None or any(map(is_matrix, bare.compared.values)):
        return None
    in_si = _in_one_unit(left, one, other, bare.right) if one.units else None
    if in_si and in_si.compared.agree:
        return in_si
    if bare.compared.agree:
        return bare
    if is_literal(bare.left) and not (isinstance(bare.left, Quotient) or "/" in one.bare):
        return None  # a scale, a price, or a conversion with a factor that we do not know
    if in_si:
        return in_si
    factors = _UNSAID_FACTORS + (_FACTORS_OF_BYTES if re.search(_OF_BYTES, right.text) else ())
    if one.units or any(unit.is_italic for unit in other.units) or _may_be_converted(bare, factors):
        return None
    # Words that we do not know may be a unit of any size, so only a near miss is taken for one.
    [(gap, size)] = gaps(bare.compared.values)
    is_a_near_miss = abs(gap) < size / 2 and (abs(gap) >= 1 or bool(decimals(bare.right)))
    return bare if is_a_near_miss or all(unit.is_known for unit in other.units) else None


def _compared(side: Side, left_text: str, right_text: str) -> InNumbers | None:
    left, right = side.rewritten(left_text).node, side.rewritten(right_text).node
    if not (left and right and is_closed(left) and is_closed(right)):
        return None
    return InNumbers(left, right, arithmetic.compare(left, right, {}, {}))


def _in_one_unit(side: Side, one: Quantities, other: Quantities, bare_right: Node) -> InNumbers | None:
    """None unless both sides have the same dimension."""
    in_si, rescaled = _compared(side, one.in_si, other.in_si), _compared(side, one.rescaled, other.rescaled)
    if not (in_si and rescaled):
        return None
    (a, b), (c, d) = ([precise(value) for value in each.compared.values] for each in (in_si, rescaled))
    [(gap, size)] = gaps([a * d, b * c])
    if abs(gap) > size * 1e-20:
        return None
    if other.units[1:] or not is_literal(bare_right):
        return in_si
    unit = other.units[0].size
    left = Quotient(in_si.left, Quotient(Number(str(unit.numerator)), Number(str(unit.denominator))))
    return InNumbers(left, bare_right, arithmetic.compare(left, bare_right, {}, {}))


def _may_be_converted(bare: InNumbers, factors: tuple[float, ...]) -> bool:
    true, written = (abs(precise(value)) for value in bare.compared.values)
    if not (true and written):
        return True
    ratios = (ratio / factor for ratio in (true / written, written / true) for factor in factors)
    return any(abs(ratio / 10 ** PRECISE.nint(PRECISE.log10(ratio)) - 1) < _NEAR for ratio in ratios)
