"""Whether false arithmetic is an error or only a warning. An error rests on no guess."""

import re
from collections.abc import Callable

from drillbook.checks.difference import CARRIED_ROUNDING, VERY_ROUGH, ValueDifference
from drillbook.checks.other_cuts import may_be_cut_elsewhere
from drillbook.checks.other_systems import as_a_residue
from drillbook.checks.rounding import decimals
from drillbook.maths.syntax.tree import Binder, Function, Matrix, Number, Power, Row


def is_certainly_false(difference: ValueDifference) -> bool:
    """Whether no rounding, other cut or unusual meaning of a sign could make a link in numbers true after all."""
    return not any(reason(difference) for reason in REASONS_FOR_A_WARNING)


def has_a_sign_with_other_meanings(difference: ValueDifference) -> bool:
    """Bars may be an order or another norm, a tuple may be a point of a curve, and an integral may lack its limits."""
    has_tuples = any(side.holds(Row) and not side.holds(Matrix) for side in (difference.left, difference.right))
    lacks_limits = any(isinstance(node, Binder) and not node.limits for node in difference.nodes)
    return has_tuples or lacks_limits or difference.calls(Function.ABS, Function.NORM)


def may_be_two_statements(difference: ValueDifference) -> bool:
    """A comma, a gap or the end of a row may part two things that we read as one."""
    link = difference.link
    return may_be_cut_elsewhere(link) or any(
        re.search(r"\d ?(?:(?<!\\)\\[ :;]|~)+ ?[-\d(]", text) or (r"\\" in text and "matrix}" not in text)
        for text in (link.left.text, link.right.text)
    )


def has_a_power_of_a_decimal(difference: ValueDifference) -> bool:
    """A high power enlarges the rounding of its base."""
    powers = (node for node in difference.nodes if isinstance(node, Power))
    return any(decimals(power.base) and power.exponent != Number("2") for power in powers)


def is_nearly_right(difference: ValueDifference) -> bool:
    """Rounding may explain it, unless all is in whole numbers and the result does not end in zeros."""
    if difference.is_rough:
        return difference.gives_a_handy_figure or difference.out_by <= VERY_ROUGH
    sides = difference.left, difference.right
    is_round = any(isinstance(side, Number) and side.text.endswith("00") for side in sides)
    may_be_rounded = is_round or any(map(decimals, sides)) or not difference.whole_numbers
    return may_be_rounded and difference.out_by <= CARRIED_ROUNDING


def may_be_a_remainder(difference: ValueDifference) -> bool:
    """Some modulus would make it true."""
    return as_a_residue(difference.left, difference.right) is not None


REASONS_FOR_A_WARNING: list[Callable[[ValueDifference], bool]] = [
    has_a_sign_with_other_meanings,
    may_be_two_statements,
    has_a_power_of_a_decimal,
    is_nearly_right,
    may_be_a_remainder,
]
