"""Reads a note's expression as the marker would if it were typed, and proves that reading by a second route.

The two routes share neither parser nor arithmetic, only the hidden points.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction

from drillbook.drills.marking.conventions import Unclear, under_each_convention
from drillbook.drills.marking.formula import TypedTerm
from drillbook.drills.marking.formula_parser import parse_formula
from drillbook.drills.marking.matrices import Misfit, Quantity, cells_of
from drillbook.drills.marking.points import HIDDEN_BASE, POINTS, HiddenPoint, Setting
from drillbook.drills.marking.symbols import Vocabulary, in_formula_spelling
from drillbook.drills.typed_formulas.names import is_compound, known_symbol, symbols_in
from drillbook.maths.evaluation import exact
from drillbook.maths.evaluation.approximate import QUICK
from drillbook.maths.evaluation.evaluate import FAILURES, Convention, Evaluator
from drillbook.maths.evaluation.points import Point
from drillbook.maths.evaluation.shapes import family_of
from drillbook.maths.evaluation.values import Value, real
from drillbook.maths.syntax.printer import tex_of
from drillbook.maths.syntax.tree import Application, Node, Symbol

_AGREEMENT = 1e-8
_POINTS_PROVED = 3


def readings_of(node: Node, vocabulary: Vocabulary) -> list[TypedTerm]:
    """Empty if the marker cannot read it."""
    text = in_formula_spelling(tex_of(node))
    try:
        return under_each_convention(lambda conventions: parse_formula(text, vocabulary, conventions))
    except Unclear:
        return []


def value_at(term: TypedTerm, setting: Setting, place: int) -> Quantity | None:
    """None where it has none."""
    try:
        value = HiddenPoint(setting, place).value(term)
    except Misfit:
        return None
    return value if all(map(math.isfinite, cells_of(value))) else None


def are_close(one: Sequence[float], other: Sequence[float]) -> bool:
    """Whether two values are the same, but for rounding."""
    noise = _AGREEMENT * max(map(abs, (*one, *other)))
    return len(one) == len(other) and all(abs(a - b) <= noise for a, b in zip(one, other, strict=True))


def places_with_a_value(term: TypedTerm, setting: Setting) -> Iterable[tuple[int, list[float]]]:
    """Each with the term's value there."""
    values = ((place, value_at(term, setting, place)) for place in range(POINTS))
    return ((place, cells_of(value)) for place, value in values if value is not None)


def proved_reading(node: Node, vocabulary: Vocabulary, setting: Setting) -> TypedTerm | None:
    """The reading whose values are those that the evaluator in `maths` gives the note's own tree."""
    return next((term for term in readings_of(node, vocabulary) if _is_proved(term, node, setting)), None)


def _is_proved(term: TypedTerm, node: Node, setting: Setting) -> bool:
    tree, proved = with_compounds_as_letters(node), 0
    for place, cells in places_with_a_value(term, setting):
        point = _SamePoint(HiddenPoint(setting, place), node)
        try:
            value = Evaluator(point=point, context=QUICK, convention=Convention(log_base=HIDDEN_BASE)).value(tree)
            if not are_close(cells, [float(real(cell)) for cell in exact.cells(value)]):
                return False
        except FAILURES:
            return False
        if (proved := proved + 1) == _POINTS_PROVED:
            return True
    return False


def as_a_letter(node: Node) -> Symbol:
    """A letter itself, or one that stands in for a compound."""
    return node if isinstance(node, Symbol) else Symbol(known_symbol(node).name)


def with_compounds_as_letters(node: Node) -> Node:
    """The tree for the evaluator, which would else work out a derivative or a chance. f' is just another function."""
    if is_compound(node):
        return as_a_letter(node)
    if isinstance(node, Application) and node.function.upper.endswith("'"):
        node = Application(Symbol(node.function.base, node.function.lower, node.function.upper + " "), node.arguments)
    return node.with_parts(with_compounds_as_letters) if node.parts() else node


class _SamePoint(Point):
    """Gives the evaluator the values of a hidden point."""

    def __init__(self, hidden: HiddenPoint, node: Node) -> None:
        found = symbols_in(node).items()
        names = {as_a_letter(key): known.name for key, known in found if not known.is_a_function}
        shapes = hidden.setting.shapes
        super().__init__(0, shapes={family_of(each): shapes[name] for each, name in names.items() if name in shapes})
        self._hidden, self._names = hidden, names

    def symbol(self, symbol: Symbol, outcome: int | None) -> Value:
        name = self._names.get(symbol) or known_symbol(symbol).name
        return _as_value(self._hidden.drawn_value(name, self.shapes.get(family_of(symbol))), Fraction)

    def function(self, function: Symbol, arguments: tuple[Value, ...], own: Callable[[Value], Value]) -> Value:
        given = [value.tolist() if exact.is_matrix(value) else float(real(value)) for value in arguments]
        return _as_value(self._hidden.function_value(known_symbol(function).name, given), float)


def _as_value(value: Quantity, cell: Callable[[float], Fraction | float]) -> Value:
    return exact.array([list(map(cell, row)) for row in value]) if isinstance(value, list) else cell(value)
