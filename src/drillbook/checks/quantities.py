"""Arithmetic with units, as in 4 kg · 3 m/s² = 12 N."""

from typing import NamedTuple

from drillbook.checks import arithmetic
from drillbook.checks.rounding import gaps, is_literal
from drillbook.maths.approximate import PRECISE, converted
from drillbook.maths.exact import is_matrix
from drillbook.maths.tree import Node, Number, Quotient
from drillbook.maths.units import Quantities, quantities_in
from drillbook.note_maths.chains import Side
from drillbook.note_maths.definitions import is_closed

# What may part a number without a unit from its result with one, beside a power of ten.
_UNSAID_FACTORS = (1, 6, 36, 24, 8, 9.81, 2 * PRECISE.pi, 1.602, 4.184, 1.024)
_NEAR = 0.02


class InNumbers(NamedTuple):
    """The sides as plain numbers, both in the unit of the right side where that has just one."""

    left: Node
    right: Node
    compared: arithmetic.Compared


def compared_with_units(left: Side, right: Side) -> InNumbers | None:
    """None if they have no units, or if their units may explain why they differ. Raises one of evaluate.FAILURES."""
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
    if is_literal(bare.left) and not isinstance(bare.left, Quotient):
        return None  # a scale, a price, or a conversion with a factor that we do not know
    if in_si:
        return in_si
    is_plain = not one.units and all(unit.is_known for unit in other.units)
    return bare if is_plain and not _may_be_converted(bare) else None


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
    (a, b), (c, d) = ([converted(value, PRECISE) for value in each.compared.values] for each in (in_si, rescaled))
    [(gap, size)] = gaps([a * d, b * c])
    if abs(gap) > size * 1e-20:
        return None
    if other.units[1:] or not is_literal(bare_right):
        return in_si
    unit = other.units[0].size
    left = Quotient(in_si.left, Quotient(Number(str(unit.numerator)), Number(str(unit.denominator))))
    return InNumbers(left, bare_right, arithmetic.compare(left, bare_right, {}, {}))


def _may_be_converted(bare: InNumbers) -> bool:
    true, written = (abs(converted(value, PRECISE)) for value in bare.compared.values)
    if not (true and written):
        return True
    ratios = (ratio / factor for ratio in (true / written, written / true) for factor in _UNSAID_FACTORS)
    return any(abs(ratio / 10 ** PRECISE.nint(PRECISE.log10(ratio)) - 1) < _NEAR for ratio in ratios)
