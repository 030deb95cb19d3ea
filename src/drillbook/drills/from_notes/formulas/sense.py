"""Whether some givens are such as a teacher would set for a formula, and the result is one that makes sense."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from drillbook.drills.from_notes.formulas.arrays import is_marked
from drillbook.drills.from_notes.formulas.conditions import RESULT
from drillbook.drills.from_notes.formulas.model import FormulaModel
from drillbook.drills.ranges import Bounds
from drillbook.drills.second_evaluation import Double, Doubles, entries, evaluated, is_finite
from drillbook.drills.words import QuantityWords
from drillbook.maths.syntax.tree import Call, Function, Negative, Node, Number, Power, Quotient, Sum, Symbol, ungrouped

_LARGEST_EXPONENT, _LARGEST_CUBED = 7, 5
_MANY_GIVENS = 4
_MOST_ENTRIES, _LARGEST_ENTRY = 4, 1000  # of a result that is a vector or a matrix


class Demand(NamedTuple):
    """What each entry of a part of the formula must pass."""

    part: Node
    test: Callable[[float], bool] = lambda value: value > 0
    only_of_positive_givens: bool = False


def ascending_interval(model: FormulaModel) -> Iterator[Demand]:
    """a is less than b in a note on intervals."""
    letters = {each.key: each.members[0] for each in model.reading.letters if not each.index}
    if letters.keys() >= {"a", "b"} and model.reading.note.mentions(QuantityWords.ON_INTERVALS):
        yield Demand(Sum((letters["b"], Negative(letters["a"]))))


def positive_divisor(model: FormulaModel) -> Iterator[Demand]:
    """As n − p − 1 and b − a are."""
    divisors = (node.bottom for node in model.body.walk() if isinstance(node, Quotient))
    return (Demand(each, only_of_positive_givens=True) for each in divisors if _is_a_difference(each))


def modest_exponential(model: FormulaModel) -> Iterator[Demand]:
    """Nobody asks for e^40."""
    for node in model.body.walk():
        match node:
            case Power(Symbol("e"), exponent) | Call(Function.EXP, (exponent,)):
                yield Demand(exponent, lambda value: abs(value) <= _LARGEST_EXPONENT)


def positive_base(model: FormulaModel) -> Iterator[Demand]:
    """As that of r^n or of (1 − p)^k."""
    for power in _powers(model):
        are_letters = isinstance(power.base, Symbol) and isinstance(power.exponent, Symbol)
        if are_letters or (_is_a_difference(power.base) and not isinstance(power.exponent, Number)):
            yield Demand(power.base)


def unsigned_exponent(model: FormulaModel) -> Iterator[Demand]:
    """As n − k is."""
    exponents = (power.exponent for power in _powers(model))
    return (Demand(each, lambda value: value >= 0) for each in exponents if _is_a_difference(each))


def small_cubes(model: FormulaModel) -> Iterator[Demand]:
    """Among many givens, one that is raised high stays small."""
    for power in _powers(model) if sum(len(each.members) for each in model.quantities) >= _MANY_GIVENS else ():
        if isinstance(power.base, Symbol) and power.exponent in (Number("3"), Number("4"), Number("5")):
            yield Demand(power.base, lambda value: abs(value) <= _LARGEST_CUBED)


def proper_choice(model: FormulaModel) -> Iterator[Demand]:
    """In "n choose k", k lies between 0 and n."""
    for node in model.body.walk():
        match node:
            case Call(Function.BINOMIAL, (whole, part)):
                yield from (Demand(part), Demand(Sum((whole, Negative(part)))))


DEMANDS = [
    ascending_interval,
    positive_divisor,
    modest_exponential,
    positive_base,
    unsigned_exponent,
    small_cubes,
    proper_choice,
]


def _powers(model: FormulaModel) -> Iterator[Power]:
    """But for those of e."""
    powers = (node for node in model.body.walk() if isinstance(node, Power))
    return (each for each in powers if not (isinstance(each.base, Symbol) and each.base.base == "e"))


def _is_a_difference(node: Node) -> bool:
    return isinstance(inner := ungrouped(node), Sum) and any(isinstance(term, Negative) for term in inner.terms)


class Sense:
    """The demands of one formula, found once and put to each draw. A result that is a number lies within `bounds`.

    Unless it `is_demanding`, any givens will do, and a result of any size.
    """

    def __init__(self, model: FormulaModel, bounds: Bounds, is_demanding: bool = True) -> None:
        self._model, self._bounds = model, bounds
        self._demands = [demand for rule in DEMANDS for demand in rule(model)] if is_demanding else []
        self._may_be_of_any_size = bool(model.constants or model.worked) or not is_demanding
        self._wants_an_array = is_marked(model.reading.equality.left)
        self._may_be_zero = model.has_branches and not model.reading.lists

    def allows(self, givens: Doubles, result: Double) -> bool:
        """Whether a draw meets the note's conditions and our own demands."""
        if not (is_finite(result) and self._allows_result(result)):
            return False
        if not all(condition.holds({**givens, RESULT: result}) for condition in self._model.conditions):
            return False
        failed = (each for each in self._demands if not all(map(each.test, entries(evaluated(each.part, givens)))))
        return all(each.only_of_positive_givens and not _are_positive(givens) for each in failed)

    def _allows_result(self, result: Double) -> bool:
        if isinstance(result, np.ndarray):
            is_modest = result.size <= _MOST_ENTRIES and 0 < np.abs(result).max() < _LARGEST_ENTRY
            return bool(is_modest) and self._allows_shape(result.shape)
        if self._wants_an_array:
            return False
        low, high = self._bounds
        if abs(result) < 1e-300:
            return self._may_be_zero and low <= 0 <= high
        return low < result < high and (self._may_be_of_any_size or 1e-3 <= abs(result) < 1e6)

    def _allows_shape(self, shape: tuple[int, ...]) -> bool:
        reading = self._model.reading
        arrays, written = [each for each in reading.quantities if each.shape], reading.equality.written
        # The next state of a vector has that vector's size.
        if shape[0] == 1 or any(each.shape != shape for each in arrays if reading.left.startswith(each.letter)):
            return False
        # Whoever marks vectors with arrows would have marked this one, unless it is a cross product.
        return r"\vec" in reading.left or r"\vec" not in written or (r"\times" in written and len(arrays) > 1)


def _are_positive(givens: Doubles) -> bool:
    return all(entry > 0 for value in givens.values() for entry in entries(value))
