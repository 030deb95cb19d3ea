"""A formula made ready for numbers: what is computed, from which ranges, and whether the note works it itself."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from drillbook.drills.from_notes import meanings
from drillbook.drills.from_notes.formulas.conditions import Condition, conditions_of
from drillbook.drills.from_notes.formulas.evidence import WorkedNumbers, WrittenOut, worked_in_the_note
from drillbook.drills.from_notes.formulas.givens import DEPENDENT_GIVENS, GivensDrawer
from drillbook.drills.from_notes.formulas.infer_ranges import constants_in, infer_ranges
from drillbook.drills.from_notes.formulas.places import is_an_angle
from drillbook.drills.from_notes.formulas.quantities import LENGTH, Expansion, Quantity, replaced
from drillbook.drills.from_notes.formulas.reading import FormulaReading
from drillbook.drills.from_notes.formulas.result_bounds import result_bounds
from drillbook.drills.from_notes.formulas.slips import LikelySlip, slips_in
from drillbook.drills.ranges import Bounds, Range
from drillbook.drills.words import DrillWords, says
from drillbook.maths.syntax.tree import Call, Cases, Function, Node, Number, is_call
from drillbook.model.card import CannotMakeCard

_LONGEST_LIST = 12
_OF_ANGLES = (Function.SIN, Function.COS, Function.TAN, Function.ARCSIN, Function.ARCCOS, Function.ARCTAN)
_BASES = {DrillWords.NATURAL_LOGARITHM: "", DrillWords.DECIMAL_LOGARITHM: "10", DrillWords.BINARY_LOGARITHM: "2"}


@dataclass
class FormulaModel:
    """All that is needed to draw givens for one reading of a formula, and to compute with them."""

    reading: FormulaReading
    body: Node  # the right side in the members of the quantities
    slips: Sequence[LikelySlip]  # likewise
    draw: GivensDrawer
    conditions: list[Condition]
    bounds: Bounds  # of the result
    conventions: list[str]  # sentences for the front
    constants: set[Quantity]  # of nature
    worked: WorkedNumbers | None  # the numbers with which the note works it, if we get the same result

    @property
    def quantities(self) -> list[Quantity]:
        """Those of the right side, in reading order."""
        return self.reading.quantities

    @property
    def has_branches(self) -> bool:
        """Whether it chooses between cases, as a hinge loss does."""
        return self.body.holds(Cases) or self.body.calls(Function.MAX)


def model_of(reading: FormulaReading) -> FormulaModel:
    """Chooses the ranges, and looks for the note's own working. Raises CannotMakeCard."""
    constants = constants_in(reading)
    if len(constants) == len(reading.quantities):
        raise CannotMakeCard("It holds only constants.")
    if reason := reading.first_reason(DEPENDENT_GIVENS):
        raise CannotMakeCard(reason)
    conditions = conditions_of(reading)
    ranges = {each: _fitted(each, its, conditions) for each, its in infer_ranges(reading, constants).items()}
    base = _base_of_logarithms(reading)
    ours = _written_out(reading.right, reading.expansion, base)
    values = {quantity.key: float(constant.value) for quantity, constant in constants.items()}
    worked = worked_in_the_note(reading, ours, _of_other_lengths(reading, base), values)
    conventions = list(_conventions(reading, base))
    draw, bounds = GivensDrawer(ranges), result_bounds(reading)
    return FormulaModel(reading, ours.body, ours.slips, draw, conditions, bounds, conventions, set(constants), worked)


def _fitted(quantity: Quantity, ours: Range, conditions: Sequence[Condition]) -> Range:
    """Another range, where ours can hardly meet the conditions on this letter alone."""
    if quantity.index and any(each.members == set(quantity.members) for each in conditions):
        return meanings.PROBABILITY  # they sum to 1
    member = quantity.members[0]
    own = [each for each in conditions if each.members == {member}]
    for its in (ours, meanings.PROBABILITY, meanings.REAL, meanings.COUNT, meanings.MONEY) if own else ():
        met = [option for option in its.options if all(each.holds({member: float(option)}) for each in own)]
        if len(met) >= min(3, len(its.options)):
            return its if its is ours else its._replace(options=tuple(met))
    return ours


def _has_a_bare_logarithm(node: Node) -> bool:
    return any(is_call(part, Function.LOG) and not part.parts()[1:] for part in node.walk())


def _base_of_logarithms(reading: FormulaReading) -> str:
    """By the words of the title, or else of the note. Empty for the natural logarithm."""
    texts = (f"{reading.title} {reading.note.name}", reading.note.prose) if _has_a_bare_logarithm(reading.right) else ()
    return next((base for text in texts for words, base in _BASES.items() if says(words, text)), "")


def _angles(expansion: Expansion) -> set[Node]:
    return {member for each in expansion.quantities.values() if is_an_angle(each) for member in each.members}


def _written_out(right: Node, expansion: Expansion, base: str) -> WrittenOut:
    """In the members of the quantities, with a base for each logarithm and angles in degrees."""
    angles = _angles(expansion)

    def with_conventions(node: Node) -> Node | None:
        if is_call(node, Function.LOG) and not node.parts()[1:]:
            inside = replaced(node.parts()[0], with_conventions)
            return Call(Function.LOG, (inside, Number(base))) if base else Call(Function.LN, (inside,))
        return Call(Function.DEGREES, (node,)) if node in angles else None

    body = replaced(expansion.body, with_conventions) if angles or right.calls(Function.LOG) else expansion.body
    slips = [slip._replace(right=replaced(expansion(slip.right), with_conventions)) for slip in slips_in(right)]
    return WrittenOut(list(expansion.quantities.values()), body, slips)


def _of_other_lengths(reading: FormulaReading, base: str) -> Iterator[WrittenOut]:
    """Our lists have three entries, and those of the note's example may have any number."""
    for length in (2, *range(LENGTH + 1, _LONGEST_LIST + 1)) if reading.lists else ():
        with suppress(CannotMakeCard):
            yield _written_out(reading.right, Expansion(reading.equality.left, reading.right, "", length), base)


def _conventions(reading: FormulaReading, base: str) -> Iterator[str]:
    for name, definition in reading.definitions.items():
        yield f"${name}$ is the sigmoid." if "e^{-z}" in definition else f"${name}$ is as in your note."
    if _has_a_bare_logarithm(reading.right):
        yield f"Take logarithms to base {base}." if base else "Take natural logarithms."
    angles = _angles(reading.expansion)
    arguments = (node.parts()[0] for node in reading.expansion.body.walk() if is_call(node, *_OF_ANGLES))
    if any(angles.isdisjoint(each.walk()) for each in arguments):
        yield "Give the angle in radians." if angles else "Angles are in radians."
