"""Keeps the givens of a drill like those with which the note works the formula."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import combinations

from drillbook.drills import ranges
from drillbook.drills.from_notes import meanings
from drillbook.drills.from_notes.constants import is_well_known
from drillbook.drills.from_notes.formulas.conditions import RESULT, Condition
from drillbook.drills.from_notes.formulas.evidence import WorkedNumbers
from drillbook.drills.from_notes.formulas.givens import GivensDrawer
from drillbook.drills.from_notes.formulas.model import FormulaModel
from drillbook.drills.from_notes.formulas.quantities import Quantity
from drillbook.drills.ranges import Range
from drillbook.maths.syntax.tree import Negative, Node, Number, Quotient, Sum

Scalars = Mapping[Quantity, float]  # the note's numbers for the quantities that are neither lists nor arrays


def with_the_notes_numbers(model: FormulaModel, worked: WorkedNumbers) -> FormulaModel:
    """The same formula, with ranges and conditions that the note's own numbers suggest."""
    ours = model.draw.stated_ranges
    alike = {each: _range_like_the_notes(each, its, worked) for each, its in ours.items()}
    firsts = ((each, worked.values[each.key][0]) for each in model.quantities if not each.index)
    scalars = {each: value for each, value in firsts if isinstance(value, float)}
    conditions = [*model.conditions, *(each for rule in LIKENESSES for each in rule(scalars, worked))]
    constants = {each for each in model.constants if alike[each] is ours[each]}
    low, high = model.bounds
    bounds = model.bounds if isinstance(worked.result, float) and low < worked.result < high else (-math.inf, math.inf)
    return replace(model, draw=GivensDrawer(alike), conditions=conditions, constants=constants, bounds=bounds)


def _range_like_the_notes(quantity: Quantity, ours: Range, worked: WorkedNumbers) -> Range:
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


def same_order(scalars: Scalars, worked: WorkedNumbers) -> Iterator[Condition]:
    """Two values of one letter keep their order, as do the ends of intervals, and a count and its total."""
    for low, high in combinations(sorted(scalars, key=scalars.__getitem__), 2):
        are_counts = scalars[low] > 1 and scalars[low] % 1 == scalars[high] % 1 == 0
        are_comparable = (
            (low.letter and low.letter == high.letter)
            or (_is_in_a_difference(low) and _is_in_a_difference(high))
            or (are_counts and _is_a_divisor(high) and not _is_a_divisor(low))
        )
        if are_comparable and scalars[low] < scalars[high]:
            yield _less(low.members[0], high.members[0])


def shares_of_a_whole(scalars: Scalars, worked: WorkedNumbers) -> Iterator[Condition]:
    """Values of one letter that sum to 1 still do."""
    for letter in dict.fromkeys(each.letter for each in scalars if each.letter):
        shares = [each for each in scalars if each.letter == letter and 0 < scalars[each] < 1]
        if shares[1:] and math.isclose(sum(scalars[each] for each in shares), 1):
            yield Condition("", [Sum(tuple(each.members[0] for each in shares)), Number("1")], ["="])


def same_sign(scalars: Scalars, worked: WorkedNumbers) -> Iterator[Condition]:
    """The result keeps its sign."""
    if isinstance(worked.result, float):
        yield _less(Number("0"), RESULT if worked.result > 0 else Negative(RESULT))


def share_of_counts(scalars: Scalars, worked: WorkedNumbers) -> Iterator[Condition]:
    """Where numbers above 1 give one below it, that is a share."""
    are_above_one = len(scalars) == len(worked.values) and all(value > 1 for value in scalars.values())
    if are_above_one and isinstance(worked.result, float) and 0 < worked.result < 1:
        yield _less(RESULT, Number("1"))


LIKENESSES = [same_order, shares_of_a_whole, same_sign, share_of_counts]


def _is_in_a_difference(quantity: Quantity) -> bool:
    """As each letter of (d - c)/(b - a) is."""
    sums = (node for path in quantity.places for node in path[-3:-1] if isinstance(node, Sum))
    return any(len(each.terms) == 2 and isinstance(each.terms[1], Negative) and len(each.walk()) == 4 for each in sums)


def _is_a_divisor(quantity: Quantity) -> bool:
    return any(isinstance(path[-2], Quotient) and path[-2].bottom is path[-1] for path in quantity.places if path[1:])


def _less(low: Node, high: Node) -> Condition:
    return Condition("", [low, high], ["<"])
