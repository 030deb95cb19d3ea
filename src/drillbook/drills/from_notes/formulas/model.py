"""A formula made ready for numbers, or the reason why it would make a poor drill."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from drillbook.drills.from_notes.formulas import meanings
from drillbook.drills.from_notes.formulas.arrays import set_shapes
from drillbook.drills.from_notes.formulas.conditions import Condition, conditions_of
from drillbook.drills.from_notes.formulas.evidence import Reading, Worked, worked_in_the_note
from drillbook.drills.from_notes.formulas.givens import Draw
from drillbook.drills.from_notes.formulas.likeness import conditions_like_the_notes, range_like_the_notes
from drillbook.drills.from_notes.formulas.misreadings import require_plain_arithmetic
from drillbook.drills.from_notes.formulas.non_numbers import require_numbers
from drillbook.drills.from_notes.formulas.quantities import LENGTH, Expansion, Quantity
from drillbook.drills.from_notes.formulas.slips import Slipped, slips_in
from drillbook.drills.from_notes.formulas.sorts import Sorts, is_an_angle
from drillbook.drills.from_notes.formulas.spelling import key_of
from drillbook.drills.from_notes.formulas.statement import Statement
from drillbook.drills.from_notes.formulas.surroundings import Surroundings
from drillbook.drills.from_notes.formulas.worth import why_not_worth_a_drill
from drillbook.drills.ranges import Range
from drillbook.maths.evaluation.evaluate import Definition
from drillbook.maths.syntax.parser import parse_text
from drillbook.maths.syntax.printer import tex_of
from drillbook.maths.syntax.tree import (
    Application,
    Call,
    Cases,
    Function,
    Group,
    Node,
    Number,
    Symbol,
    is_call,
)
from drillbook.model.card import CannotMakeCard
from drillbook.notes.analysis.formulas import Formula

_LONGEST_LIST = 12
_ANY_FUNCTION = ("f", "g", "h", "F", "u", "y")
_SIGMOID = Definition(parse_text(r"\frac{1}{1 + e^{-z}}"), (Symbol("z"),))
_OF_ANGLES = (Function.SIN, Function.COS, Function.TAN, Function.ARCSIN, Function.ARCCOS, Function.ARCTAN)
_LOG_BASES = (
    (re.compile(r"cross.entropy|loss|likelihood|logit|odds|return"), ""),
    (re.compile(r"decibel|\bdb\b|\bph\b|magnitude|bode"), "10"),
    (re.compile(r"\bbits?\b|shannon|information|gini|decision tree"), "2"),
)


@dataclass
class Model:
    statement: Statement
    expansion: Expansion
    body: Node  # in the members of the quantities
    slips: list[Slipped]  # likewise
    draw: Draw
    conditions: list[Condition]
    bounds: tuple[float, float]
    conventions: list[str]  # sentences for the front
    definitions: list[str]  # that were put in, as TeX
    constants: set[Quantity]  # of nature
    has_an_interval: bool  # so that a is less than b
    why_poor: str  # empty if it is worth practising
    worked: Worked | None  # the numbers with which the note works it, if we get the same result

    @property
    def quantities(self) -> list[Quantity]:
        return list(self.expansion.quantities.values())

    @property
    def has_branches(self) -> bool:
        """Whether it chooses between cases, as a hinge loss does."""
        return self.body.holds(Cases) or self.body.calls(Function.MAX)


def model_of(
    statement: Statement, formula: Formula, note: Surroundings, title: str, puts_in: bool, may_be_poor: bool
) -> Model:
    """`puts_in`: the functions that the note defines are written out. Raises CannotMakeCard."""
    definitions: dict[str, str] = {}
    line, right = (
        formula.span.line,
        _with_functions_put_in(statement, note, definitions) if puts_in else statement.right,
    )
    if puts_in and not definitions:
        raise CannotMakeCard("the note defines none of its functions")
    expansion = Expansion(statement.left, right, "" if definitions else statement.tex)
    quantities = list(expansion.quantities.values())
    if not quantities:
        raise CannotMakeCard("it has no letters to give values to")
    if (why_poor := why_not_worth_a_drill(statement, right, expansion)) and not may_be_poor:
        raise CannotMakeCard(why_poor)
    require_plain_arithmetic(statement, right, expansion)
    set_shapes(quantities, right, note)
    require_numbers(statement._replace(right=right), quantities, note, line)
    sorts = Sorts(quantities, statement._replace(right=right), note, line, title)
    if all(quantity in sorts.constants for quantity in quantities):
        raise CannotMakeCard("it holds only constants")
    base = _log_base(title, note)
    conditions = conditions_of(statement, formula, quantities, note)
    ranges = {quantity: _fitted(quantity, its, conditions) for quantity, its in sorts.ranges().items()}
    slips = [slip._replace(right=_computable(expansion, slip.right, base)) for slip in slips_in(right)]
    readings = [Reading(quantities, _computable(expansion, right, base), [slip.right for slip in slips])]
    if any(each.index for each in quantities) and note.calculations.that_may_work(key_of(statement.left), line):
        readings += _of_other_lengths(statement, right, base)
    constants = {quantity.key: float(constant.value) for quantity, constant in sorts.constants.items()}
    return Model(
        statement,
        expansion,
        readings[0].body,
        slips,
        Draw(ranges),
        conditions,
        sorts.bounds_of(statement.left),
        _conventions(expansion, right, definitions, base),
        list(definitions.values()),
        set(sorts.constants),
        bool(re.search(r"uniform|interval|\[a, ?b\]", note.lowered)),
        why_poor,
        worked_in_the_note(statement, line, readings, note.calculations, constants),
    )


def with_the_notes_numbers(model: Model, worked: Worked) -> Model:
    """The same formula, with givens like those with which the note works it."""
    ranges = {each: range_like_the_notes(each, ours, worked) for each, ours in model.draw.stated_ranges.items()}
    conditions = [*model.conditions, *conditions_like_the_notes(model.quantities, worked)]
    constants = {each for each in model.constants if ranges[each] is model.draw.stated_ranges[each]}
    low, high = model.bounds
    bounds = model.bounds if isinstance(worked.result, float) and low < worked.result < high else (-math.inf, math.inf)
    return replace(model, draw=Draw(ranges), conditions=conditions, constants=constants, bounds=bounds)


def _fitted(quantity: Quantity, ours: Range, conditions: Sequence[Condition]) -> Range:
    """Another range, where ours can hardly meet the conditions on this letter alone."""
    own = [each for each in conditions if each.members == {quantity.members[0]}]
    if quantity.index and any(each.members == set(quantity.members) for each in conditions):
        return meanings.PROBABILITY  # they sum to 1

    for its in (ours, meanings.PROBABILITY, meanings.REAL, meanings.COUNT, meanings.MONEY):
        met = [
            option for option in its.options if all(each.holds({quantity.members[0]: float(option)}) for each in own)
        ]
        if len(met) >= min(3, len(its.options)):
            return its if its is ours else its._replace(options=tuple(met))
    return ours


def with_more_numbers(model: Model) -> Model:
    """For a formula whose conditions rule out most small numbers."""
    ranges = model.draw.stated_ranges
    wider = {each: meanings.UP_TO_TWENTY for each, its in ranges.items() if its is meanings.POSITIVE}
    return replace(model, draw=Draw({**ranges, **wider}))


def _log_base(title: str, note: Surroundings) -> str:
    """Empty for the natural logarithm."""
    texts = f"{title.lower()} {note.name.lower()}", note.lowered
    return next((base for text in texts for words, base in _LOG_BASES if words.search(text)), "")


def _angles(expansion: Expansion) -> set[Node]:
    return {member for each in expansion.quantities.values() if is_an_angle(each) for member in each.members}


def _computable(expansion: Expansion, expression: Node, base: str) -> Node:
    """In the members of the quantities, with a base for each logarithm and angles in degrees."""
    angles = _angles(expansion)

    def with_conventions(node: Node) -> Node | None:
        if isinstance(node, Call) and node.function is Function.LOG and not node.arguments[1:]:
            inside = _mapped(node.arguments[0], with_conventions)
            return Call(Function.LOG, (inside, Number(base))) if base else Call(Function.LN, (inside,))
        return Call(Function.DEGREES, (node,)) if node in angles else None

    return _mapped(expansion(expression), with_conventions)


def _of_other_lengths(statement: Statement, right: Node, base: str) -> Iterator[Reading]:
    """Our lists have three entries, and those of the note's example may have any number."""
    for length in (2, *range(LENGTH + 1, _LONGEST_LIST + 1)):
        with suppress(CannotMakeCard):
            expansion = Expansion(statement.left, right, "", length)
            slips = [_computable(expansion, slip.right, base) for slip in slips_in(right)]
            yield Reading(list(expansion.quantities.values()), _computable(expansion, right, base), slips)


def _conventions(expansion: Expansion, right: Node, definitions: dict[str, str], base: str) -> list[str]:
    angles = _angles(expansion)
    conventions = [
        f"${name}$ is {'the sigmoid' if 'e^{-z}' in tex else 'as in your note'}." for name, tex in definitions.items()
    ]
    if any(is_call(node, Function.LOG) and not node.parts()[1:] for node in right.walk()):
        conventions.append(f"Take logarithms to base {base}." if base else "Take natural logarithms.")
    if any(is_call(node, *_OF_ANGLES) and angles.isdisjoint(node.parts()[0].walk()) for node in expansion.body.walk()):
        conventions.append("Give the angle in radians." if angles else "Angles are in radians.")
    return conventions


def _mapped(node: Node, replacement: Callable[[Node], Node | None]) -> Node:
    return replacement(node) or node.with_parts(lambda part: _mapped(part, replacement))


def _with_functions_put_in(statement: Statement, note: Surroundings, used: dict[str, str]) -> Node:
    def written_out(node: Node) -> Node | None:
        if not isinstance(node, Application):
            return None
        name, definition = node.function, note.functions.get(node.function)
        if name == Symbol(r"\sigma") and not definition and re.search(r"sigmoid|logistic", note.lowered):
            definition = _SIGMOID
        is_its_own = key_of(statement.left).startswith(key_of(tex_of(name)) + "(")
        if (
            not definition
            or len(definition.parameters) != len(node.arguments)
            or is_its_own
            or definition.body.holds(Application)  # which would only ask for the value of another function
            or not set(definition.parameters) <= set(definition.body.walk())  # it depends on them unseen
            or tex_of(name).rstrip("'") in _ANY_FUNCTION
        ):
            return node
        used[tex_of(name)] = f"{tex_of(Application(name, definition.parameters))} = {tex_of(definition.body)}"
        arguments = (each if isinstance(each, Symbol | Number) else Group(each) for each in node.arguments)
        given: dict[Node, Node] = dict(zip(definition.parameters, arguments, strict=True))
        return Group(_mapped(definition.body, given.get))

    return _mapped(statement.right, written_out)
