"""What the places at which a quantity stands in its formula show."""

from collections.abc import Iterator
from itertools import pairwise

from drillbook.drills.from_notes.formulas.names import ANGLE_LETTERS
from drillbook.drills.from_notes.formulas.quantities import Quantity
from drillbook.maths.syntax.tree import Function, Group, Negative, Node, Number, Power, Product, Quotient, Sum, is_call

OF_ANGLES = (Function.SIN, Function.COS, Function.TAN, Function.COT, Function.SEC, Function.CSC)
_ANGLES = (*ANGLE_LETTERS, r"\vartheta", "A", "B", "C")


def parents(quantity: Quantity) -> Iterator[list[Node]]:
    """For each place where it stands: what holds it, from the inside out, less brackets."""
    return ([node for node in path[-2::-1] if not isinstance(node, Group)] for path in quantity.places)


def is_an_angle(quantity: Quantity) -> bool:
    """Whether it is a usual letter for an angle, and stands only where degrees will do."""
    return quantity.letter in _ANGLES and all(each and is_call(each, *OF_ANGLES) for each in _holders(quantity))


def is_added_to_a_number(quantity: Quantity) -> bool:
    """As k is in 2k − 1."""
    terms = (term for each in _holders(quantity) if isinstance(each, Sum) for term in each.terms)
    return any(isinstance(term.inner if isinstance(term, Negative) else term, Number) for term in terms)


def _holders(quantity: Quantity) -> Iterator[Node | None]:
    """For each place: what holds the quantity, or a multiple of it such as 2θ or θ/2."""
    for each in parents(quantity):
        factors = each[0].parts() if each and isinstance(each[0], Product | Quotient) else ()
        is_a_multiple = sum(not isinstance(factor, Number) for factor in factors) == 1
        yield next(iter(each[1:] if is_a_multiple else each), None)


def is_complemented(quantity: Quantity) -> bool:
    """As p is in 1 − p."""
    pairs = (each[:2] for each in parents(quantity))
    return any(pair[1:] and isinstance(pair[1], Sum) and pair[1].terms == (Number("1"), pair[0]) for pair in pairs)


def is_under(quantity: Quantity, *functions: Function) -> bool:
    """Whether it stands anywhere in the argument of one of the functions."""
    return any(is_call(node, *functions) for path in quantity.places for node in path[:-1])


def is_logged(quantity: Quantity) -> bool:
    """Whether it is the whole argument of a logarithm."""
    return any(each and is_call(each[0], Function.LN, Function.LOG) for each in parents(quantity))


def bases_under(quantity: Quantity) -> list[Node]:
    """The bases of the powers in whose exponent it stands."""
    steps = (step for path in quantity.places for step in pairwise(path))
    return [outer.base for outer, inner in steps if isinstance(outer, Power) and outer.exponent is inner]


def differences_around(quantity: Quantity) -> list[Sum]:
    """The differences of two terms of which it is one."""
    holders = (each[1:] if each and isinstance(each[0], Negative) else each for each in parents(quantity))
    sums = (each[0] for each in holders if each and isinstance(each[0], Sum))
    return [each for each in sums if len(each.terms) == 2 and isinstance(each.terms[1], Negative)]
