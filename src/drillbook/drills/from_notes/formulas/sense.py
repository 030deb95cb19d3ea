"""Whether some givens are such as a teacher would set for a formula."""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from drillbook.drills.from_notes.formulas.conditions import RESULT
from drillbook.drills.from_notes.formulas.model import Model
from drillbook.drills.from_notes.formulas.quantities import Quantity
from drillbook.drills.second_evaluation import Doubles, entries, evaluated
from drillbook.maths.syntax.tree import Call, Function, Negative, Node, Number, Power, Quotient, Sum, Symbol, ungrouped

_LARGEST_EXPONENT, _LARGEST_CUBED = 7, 5
_MANY_GIVENS = 4
_TOTAL = re.compile(r"[Tt]ot|^SS_?T|^TSS")
_LOWEST, _HIGHEST = re.compile(r"min|low"), re.compile(r"max|high|up")


class _Demand(NamedTuple):
    """What each entry of a part of the formula must pass."""

    part: Node
    test: Callable[[Any], bool]
    only_of_positive_givens: bool = False


class Sense:
    """The demands of one formula, found once and put to each draw."""

    def __init__(self, model: Model) -> None:
        self._ascending = [(low.members[0], high.members[0]) for low, high in _ascending(model)]
        self._conditions = model.conditions
        givens = len({member for quantity in model.quantities for member in quantity.members})
        self._demands = [demand for node in model.body.walk() for demand in _demands(node, givens)]

    def allows(self, known: Doubles) -> bool:
        if not all(known[low] < known[high] for low, high in self._ascending):
            return False
        if not all(condition.holds(known) for condition in self._conditions):
            return False
        failed = (each for each in self._demands if not all(map(each.test, entries(evaluated(each.part, known)))))
        return all(each.only_of_positive_givens and not _are_positive(known) for each in failed)


def _are_positive(known: Doubles) -> bool:
    return all(entry > 0 for name, value in known.items() if name != RESULT for entry in entries(value))


def _ascending(model: Model) -> list[tuple[Quantity, Quantity]]:
    """A value lies between its least and its greatest, and a part is less than its total."""
    scalars = [each for each in model.quantities if each.letter and not (each.index or each.shape)]

    def rank(key: str) -> int:
        return bool(_HIGHEST.search(key)) - bool(_LOWEST.search(key))

    pairs = ((a, b) for a in scalars for b in scalars if a.letter == b.letter and rank(a.key) < rank(b.key))
    totals = [each for each in scalars if _TOTAL.search(each.key)]
    shares = (
        (part, totals[-1]) for part in scalars if totals and part is not totals[-1] and _is_a_part(part, totals[-1])
    )
    by_key = {each.key: each for each in scalars}
    ends = [(by_key["a"], by_key["b"])] if by_key.keys() >= {"a", "b"} and model.has_an_interval else []
    return [*pairs, *shares, *ends]


def _is_a_part(part: Quantity, total: Quantity) -> bool:
    are_words = all(len(each.letter) > 1 and each.letter[0] != "\\" for each in (part, total))
    return part.letter == total.letter or are_words


def _is_a_difference(node: Node) -> bool:
    return isinstance(inner := ungrouped(node), Sum) and any(isinstance(term, Negative) for term in inner.terms)


def _demands(node: Node, givens: int) -> Iterator[_Demand]:
    match node:
        case Quotient(_, bottom) if _is_a_difference(bottom):  # as n − p − 1 and b − a are
            yield _Demand(bottom, lambda value: value > 0, only_of_positive_givens=True)
        case Power(Symbol("e"), exponent) | Call(Function.EXP, (exponent,)):
            yield _Demand(exponent, lambda value: abs(value) <= _LARGEST_EXPONENT)
        case Power(base, exponent) if _is_a_difference(base) and not isinstance(exponent, Number):
            yield _Demand(base, lambda value: value > 0)
            if _is_a_difference(exponent):
                yield _Demand(exponent, lambda value: value >= 0)
        case Power(_, exponent) if _is_a_difference(exponent):  # as n − k is
            yield _Demand(exponent, lambda value: value >= 0)
        case Power(Symbol() as base, Symbol()):
            yield _Demand(base, lambda value: value > 0)
        case Power(Symbol() as base, Number("3" | "4" | "5")) if givens >= _MANY_GIVENS:
            yield _Demand(base, lambda value: abs(value) <= _LARGEST_CUBED)
        case Call(Function.BINOMIAL, (whole, part)):
            yield _Demand(part, lambda value: value > 0)
            yield _Demand(Sum((whole, Negative(part))), lambda value: value > 0)
        case Call(Function.FACTORIAL, (whole,)):
            yield _Demand(whole, lambda value: value >= 0 and value % 1 == 0)
