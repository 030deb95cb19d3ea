"""The ways in which a formula can safely be read. Most formulas are refused here, before any number is drawn."""

from collections.abc import Iterator

from drillbook.drills.from_notes.formulas.arrays import set_shapes
from drillbook.drills.from_notes.formulas.eligibility import NOT_WORTH_PRACTISING
from drillbook.drills.from_notes.formulas.equality import Equality, equalities_of
from drillbook.drills.from_notes.formulas.misreadings import MISREADINGS
from drillbook.drills.from_notes.formulas.non_numbers import NON_NUMBERS
from drillbook.drills.from_notes.formulas.quantities import Expansion, replaced
from drillbook.drills.from_notes.formulas.reading import FormulaReading
from drillbook.drills.from_notes.spelling import key_of
from drillbook.drills.from_notes.surroundings import Surroundings
from drillbook.drills.words import DrillWords
from drillbook.maths.evaluation.evaluate import Definition
from drillbook.maths.syntax.parser import parse_text
from drillbook.maths.syntax.printer import tex_of
from drillbook.maths.syntax.tree import Application, Group, Node, Number, Symbol
from drillbook.model.card import CannotMakeCard
from drillbook.notes.analysis.formulas import Formula

_ANY_FUNCTION = ("f", "g", "h", "F", "u", "y")
_SIGMOID = r"\frac{1}{1 + e^{-z}}"


def readings_of(formula: Formula, note: Surroundings, title: str, may_be_poor: bool) -> list[FormulaReading]:
    """For each right side: with the note's own functions written out, and then with their values given.

    Raises CannotMakeCard if there is none.
    """
    readings, reasons = list[FormulaReading](), list[CannotMakeCard]()
    for equality in equalities_of(formula, note):
        if isinstance(equality, CannotMakeCard):
            reasons.append(equality)
            continue
        for right, definitions in _right_sides(equality, note):
            try:
                expansion = Expansion(equality.left, right, "" if definitions else formula.tex)
                reading = FormulaReading(formula, equality, right, definitions, expansion, note, title.lower())
                _examine(reading, may_be_poor)
            except CannotMakeCard as reason:
                reasons += [] if definitions else [reason]  # the user is told of the formula as it is written
            else:
                readings.append(reading)
    if not readings:
        raise reasons[0]
    return sorted(readings, key=lambda reading: bool(reading.why_poor))


def _examine(reading: FormulaReading, may_be_poor: bool) -> None:
    """Notes in the reading whether it is a poor one, and the shapes of its quantities. Raises CannotMakeCard."""
    if not reading.quantities:
        raise CannotMakeCard("It has no letters to give values to.")
    reading.why_poor = reading.first_reason(NOT_WORTH_PRACTISING)
    if reading.why_poor and not may_be_poor:
        raise CannotMakeCard(reading.why_poor)
    if reason := reading.first_reason(MISREADINGS):
        raise CannotMakeCard(reason)
    set_shapes(reading)
    if reason := reading.first_reason(NON_NUMBERS):
        raise CannotMakeCard(reason)


def _right_sides(equality: Equality, note: Surroundings) -> Iterator[tuple[Node, dict[str, str]]]:
    """Each with the definitions that were put into it."""
    used: dict[str, str] = {}

    def written_out(node: Node) -> Node:
        if not isinstance(node, Application):
            return node.with_parts(written_out)
        if not (definition := _definition_of(node, equality.left, note)):
            return node
        head = Application(node.function, definition.parameters)
        used[tex_of(node.function)] = f"{tex_of(head)} = {tex_of(definition.body)}"
        arguments = (each if isinstance(each, Symbol | Number) else Group(each) for each in node.arguments)
        given: dict[Node, Node] = dict(zip(definition.parameters, arguments, strict=True))
        return Group(replaced(definition.body, given.get))

    if equality.right.holds(Application):
        right = written_out(equality.right)
        if used:
            yield right, used
    yield equality.right, {}


def _definition_of(applied: Application, left: str, note: Surroundings) -> Definition | None:
    """If it is safe to write the function out."""
    name, definition = tex_of(applied.function), note.functions.get(applied.function)
    if name == r"\sigma" and not definition and note.mentions(DrillWords.ON_THE_SIGMOID):
        definition = Definition(parse_text(_SIGMOID), (Symbol("z"),))
    if (
        not definition
        or len(definition.parameters) != len(applied.arguments)
        or key_of(left).startswith(key_of(name) + "(")  # it is the formula itself
        or definition.body.holds(Application)  # which would only ask for the value of another function
        or not set(definition.parameters) <= set(definition.body.walk())  # it depends on them unseen
        or name.rstrip("'") in _ANY_FUNCTION
    ):
        return None
    return definition
