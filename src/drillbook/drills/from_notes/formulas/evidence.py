"""Looks for a place where the note works a formula with numbers, and gets what our reading of the formula gets."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from drillbook.drills.from_notes.calculations import Calculation, stem_of
from drillbook.drills.from_notes.formulas.bindings import Binding, are_equal, bindings, is_one_number, value_of
from drillbook.drills.from_notes.formulas.quantities import Quantity, is_a_quantity
from drillbook.drills.from_notes.formulas.reading import FormulaReading
from drillbook.drills.from_notes.formulas.slips import LikelySlip
from drillbook.drills.second_evaluation import Double, evaluated
from drillbook.maths.syntax.tree import Matrix, Node, Number, Quotient, Row, Symbol

_CARRIED_ROUNDING = 0.005  # by which a result of three figures may miss, since the note rounded on the way
_FEWEST_PARTS = {"similar": 3, "none": 4}  # letters and numbers in a formula that a line works under another name
_AN_INDEX = re.compile(r"(?:_[0-9ijknt,]+)?")


class WrittenOut(NamedTuple):
    """The formula as we would compute it, with its sums written out to one length."""

    quantities: Sequence[Quantity]
    body: Node
    slips: Sequence[LikelySlip]


class WorkedNumbers(NamedTuple):
    """The note's own numbers, by the key of each quantity."""

    values: dict[str, list[Double]]
    result: Double


def worked_in_the_note(
    reading: FormulaReading, ours: WrittenOut, longer: Iterable[WrittenOut], constants: dict[str, float]
) -> WorkedNumbers | None:
    """`longer` has our reading with lists of other lengths. `constants` are those of nature, by their keys."""
    calculations = reading.note.calculations.that_may_work(reading.left, reading.formula.span.line)
    with_results = [(each, results) for each in calculations if (results := _results(each))]
    forms = [ours, *longer] if with_results else []
    for (calculation, results), form in product(with_results, forms):
        for known, is_shown in _Search(reading, form, calculation, constants).givens():
            value = evaluated(form.body, known)
            if any(_is_shown_as(value, each) and _is_telling(form, known, each, is_shown) for each in results):
                return WorkedNumbers({each.key: [known[at] for at in each.members] for each in form.quantities}, value)
    return None


def _results(calculation: Calculation) -> list[Node]:
    """There are two in 2000 J = 2 kJ. A fraction before the end is a step, and no result."""
    *earlier, last = calculation.steps or [Symbol("")]
    is_a_result = is_one_number(last) or isinstance(last, Matrix | Row) or (bool(earlier) and len(last.walk()) <= 4)
    return [each for each in earlier if isinstance(each, Number)] + ([last] if is_a_result else [])


class _Search:
    """For the numbers that one calculation puts into the formula."""

    def __init__(
        self, reading: FormulaReading, form: WrittenOut, calculation: Calculation, constants: dict[str, float]
    ) -> None:
        self.right, self.name, self.form = reading.equality.right, reading.left, form
        self.calculation, self.calculations = calculation, reading.note.calculations
        self.constants: Binding = {
            each.members[0]: constants[each.key] for each in form.quantities if each.key in constants
        }
        self.nearby: Binding = {}
        self.in_the_example: Binding = {}
        for quantity in form.quantities:
            if given := self.calculations.given(quantity.key, calculation):
                values = _spread(quantity, value_of(given.steps[-1]))
                (self.in_the_example if given.scope == calculation.scope else self.nearby).update(values)
        self.arguments = self._arguments()
        self.in_the_example.update(self.arguments)

    def givens(self) -> Iterator[tuple[Binding, bool]]:
        """Each with whether a line shows all of them in their places."""
        kinship = self._kinship()
        parts = sum(isinstance(node, Symbol | Number) for node in self.form.body.walk())
        if kinship is None or parts < _FEWEST_PARTS.get(kinship, 0):
            return
        members = {member: each for each in self.form.quantities for member in each.members}
        lines = (step for step in self.calculation.steps[:-1] if not self._is_of_a_rival(step))
        shown = [each for step in lines for each in bindings(self.form.body, step) if self._fits_the_example(each)]
        for binding in shown + ([{}] if kinship != "none" else []):
            known = {**self.constants, **self.nearby, **self.in_the_example, **binding}
            if all(member in known and _has_its_shape(each, known[member]) for member, each in members.items()):
                yield known, len(binding) == len(members)

    def _kinship(self) -> str | None:
        """How well the calculation's name fits the formula's; None if it is that of something else."""
        name = self.calculation.name
        if name == self.name or self.arguments or self.calculation.states(self.right):
            return "same"
        if not name:
            return "none"
        scripts = [re.sub(r"[(\[].*", "", each).removeprefix(stem_of(each)) for each in (name, self.name)]
        return "similar" if scripts[0] == scripts[1] or any(map(_AN_INDEX.fullmatch, scripts)) else None

    def _arguments(self) -> Binding:
        """What f(2) gives to the x of f(x), and P(X = 3) to the k of P(X = k)."""
        by_key = {each.key: each.members[0] for each in self.form.quantities if not each.index}
        ours, its = (re.split(r"([(),;=|])", name) for name in (self.name, self.calculation.name))
        differing = [(one, other) for one, other in zip(ours, its, strict=False) if one != other]
        if len(ours) == len(its) and all(a in by_key and re.fullmatch(r"-?\d+(?:\.\d+)?", b) for a, b in differing):
            return {by_key[key]: float(number) for key, number in differing}
        return {}

    def _fits_the_example(self, binding: Binding) -> bool:
        """With x = 85 and μ = 70, the line 85 - 70 does not work μ - x. A unit's prefix may differ."""
        pairs = (
            (value, self.in_the_example[member]) for member, value in binding.items() if member in self.in_the_example
        )
        return all(are_equal(one, other) or _differ_by_a_prefix(one, other) for one, other in pairs)

    def _is_of_a_rival(self, step: Node) -> bool:
        """P = 3 · 4 works P = VI, and not P = Fv, if that is the last formula of this shape above it."""
        if self.calculation.states(self.right):
            return False
        above = self.calculations.above(self.calculation)
        formulas = [node for each in above for node in each.formulas if not is_a_quantity(node)]
        ours = _letters_in(self.right)
        alike = (each for each in reversed(formulas) if _letters_in(each) == ours or any(bindings(each, step)))
        nearest = next(alike, None)
        return nearest is not None and _letters_in(nearest) != ours


def _letters_in(node: Node) -> set[str]:
    return {part.base.lower() for part in node.walk() if isinstance(part, Symbol)}


def _spread(quantity: Quantity, value: Double) -> Binding:
    if not quantity.index:
        return {quantity.members[0]: value}
    entries = np.ravel(value).tolist()
    return dict(zip(quantity.members, entries, strict=True)) if len(entries) == len(quantity.members) else {}


def _has_its_shape(quantity: Quantity, value: Double) -> bool:
    if not np.isfinite(value).all():
        return False
    return (
        (1 in np.shape(value)) == (1 in quantity.shape) and np.ndim(value) > 0 if quantity.shape else not np.ndim(value)
    )


def _differ_by_a_prefix(one: Double, other: Double) -> bool:
    if not (isinstance(one, float) and isinstance(other, float) and one * other > 0):
        return False
    power = math.log10(one / other)
    return abs(power) > 1.5 and math.isclose(power, round(power), abs_tol=1e-9)


def _is_shown_as(ours: Double, result: Node) -> bool:
    """Exactly, or rounded to decimals with two figures or more."""
    theirs = value_of(result)
    if not isinstance(ours, float | np.ndarray) or not np.isfinite(ours).all() or np.size(ours) != np.size(theirs):
        return False
    if are_equal(np.ravel(ours), np.ravel(theirs)):
        return True
    numbers = [node.text for node in result.walk() if isinstance(node, Number)]
    if np.ndim(theirs) or not is_one_number(result) or result.holds(Quotient):
        return False
    figures = re.sub(r"\D", "", numbers[0]).lstrip("0")
    # A whole number may have been rounded up or down on purpose, as a sample size is, and our formula would not say so.
    if len(figures) < 2 or (isinstance(result, Number) and result.text.isdigit()):
        return False
    half_a_unit = 0.5001 * abs(float(theirs)) / int(figures)
    carried = _CARRIED_ROUNDING * abs(float(theirs)) if len(figures) > 2 else 0
    return abs(float(ours) - float(theirs)) <= max(half_a_unit, carried)


def _is_telling(form: WrittenOut, known: Binding, result: Node, is_shown: bool) -> bool:
    """A wrong reading would give 0 or 1 as easily, and 2 + 2 is also 2 · 2."""
    value, ours = value_of(result), evaluated(form.body, known)
    if np.isin(np.abs(value), (0, 1)).all() or (
        not is_shown and any(are_equal(value, each) for each in known.values())
    ):
        return False
    for quantity in form.quantities:
        changed = [{**known, **{at: known[at] * by + by - 1 for at in quantity.members[:1]}} for by in (0.5, 2)]
        if not quantity.index and all(are_equal(evaluated(form.body, each), ours) for each in changed):
            return False
    if is_shown:
        return True
    numbers = [each for each in known.values() if isinstance(each, float)]
    are_plain = {0, 1} & set(numbers) or (len(numbers) > 1 and set(numbers) == {2})
    has_lists = any(each.index for each in form.quantities)
    return (has_lists or not are_plain) and not any(
        _is_shown_as(evaluated(slip.right, known), result) for slip in form.slips
    )
