"""Keeps the givens of a drill like those with which the note works the formula."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations

from drillbook.drills import ranges
from drillbook.drills.from_notes.examples.setting import is_well_known
from drillbook.drills.from_notes.formulas import meanings
from drillbook.drills.from_notes.formulas.conditions import RESULT, Condition
from drillbook.drills.from_notes.formulas.evidence import Worked
from drillbook.drills.from_notes.formulas.quantities import Quantity
from drillbook.drills.ranges import Range
from drillbook.maths.syntax.tree import Negative, Node, Number, Quotient, Sum


def range_like_the_notes(quantity: Quantity, ours: Range, worked: Worked) -> Range:
    """Ours, if the note's number could have come from it."""
    numbers = [each for each in worked.values[quantity.key] if isinstance(each, float)]
    if quantity.index:
        return meanings.PROBABILITY if all(0 < each < 1 for each in numbers) else ours
    if not numbers:
        return ours
    exact = Fraction(f"{numbers[0]:.6g}")
    fits = min(ours.options) <= exact <= max(ours.options) or math.isclose(exact, ours.options[0], rel_tol=0.02)
    if fits or exact in (0, 1) or (ours is meanings.PROBABILITY and 0 < exact < 1):
        return ours
    is_a_constant = exact.denominator > 1 and is_well_known(exact)
    return Range((exact,)) if is_a_constant else ranges.like(Fraction(f"{numbers[0]:.2g}"))


def conditions_like_the_notes(quantities: Sequence[Quantity], worked: Worked) -> Iterator[Condition]:
    """Shares that sum to 1 still do, a part stays less than its whole, and the result keeps its sign."""
    numbers = {
        each: value for each in quantities if not each.index and isinstance(value := worked.values[each.key][0], float)
    }
    for one, other in combinations(sorted(numbers, key=numbers.__getitem__), 2):
        is_a_count = numbers[one] > 1 and numbers[one] % 1 == numbers[other] % 1 == 0
        are_comparable = (
            (one.letter and one.letter == other.letter)
            or (_is_in_a_difference(one) and _is_in_a_difference(other))
            or (is_a_count and _is_a_divisor(other) and not _is_a_divisor(one))
        )
        if are_comparable and numbers[one] < numbers[other]:
            yield _like([one.members[0], other.members[0]], "<")
    for letter in dict.fromkeys(each.letter for each in numbers if each.letter):
        shares = [each for each in numbers if each.letter == letter and 0 < numbers[each] < 1]
        if shares[1:] and math.isclose(sum(numbers[each] for each in shares), 1):
            yield _like([Sum(tuple(each.members[0] for each in shares)), Number("1")], "=")
    if isinstance(worked.result, float):
        yield _like([Number("0"), RESULT if worked.result > 0 else Negative(RESULT)], "<")
        if 0 < worked.result < 1 and len(numbers) == len(quantities) and all(value > 1 for value in numbers.values()):
            yield _like([RESULT, Number("1")], "<")


def _is_in_a_difference(quantity: Quantity) -> bool:
    """As each letter of (d - c)/(b - a) is."""
    holders = (node for path in quantity.places for node in path[-3:-1] if isinstance(node, Sum))
    return any(
        len(each.terms) == 2 and isinstance(each.terms[1], Negative) and len(each.walk()) == 4 for each in holders
    )


def _is_a_divisor(quantity: Quantity) -> bool:
    return any(isinstance(path[-2], Quotient) and path[-2].bottom is path[-1] for path in quantity.places if path[1:])


def _like(sides: Sequence[Node], relation: str) -> Condition:
    return Condition("", sides, [relation])
