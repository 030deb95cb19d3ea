"""Finds the edits of one token that turn a false equation into an identity."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from itertools import chain
from typing import NamedTuple

from drillbook.maths.evaluation.evaluate import FAILURES, IDENTITY, Evaluator
from drillbook.maths.evaluation.exact import cells
from drillbook.maths.evaluation.identity import Assumptions, Equation, are_close
from drillbook.maths.evaluation.layouts import LetterRole
from drillbook.maths.evaluation.shapes import Clash, family_of
from drillbook.maths.evaluation.values import Identity, Value, number, real
from drillbook.maths.syntax.edits import Edit, Slip, Vocabulary, edits, paths
from drillbook.maths.syntax.tree import (
    Application,
    Binder,
    Group,
    Node,
    Number,
    Product,
    Quotient,
    Sign,
    Sum,
    Symbol,
    Unread,
)
from drillbook.model import limits

_MOST_LETTERS = 8
_POINTS_FOR_A_MEND = 4  # among hundreds of edits, one may agree at two by chance
_ZERO = 1e-9
_STEPS_TO_SET_UP = 3  # for each node of an equation
_LONG_PART = 5  # nodes
_OF_SHAPES = (Slip.TRANSPOSE, Slip.ORDER)


class Mend(NamedTuple):
    """An edit after which an equation holds."""

    side: int  # 0 or 1
    edit: Edit
    mended: Node  # that whole side
    is_trivial: bool  # the sides are then the same but for order and brackets
    is_proven: bool  # not if the sides have a value at so few points that they may agree by chance


def mends(equation: Equation, assumed: Assumptions, is_plausible: Callable[[Edit], bool]) -> Iterator[Mend]:
    """The mends of an equation, those of the right side first. Each search stops after limits.MENDING_STEPS."""
    vocabulary, copied = _vocabulary(equation, assumed), _copied_parts(equation)
    found = [
        (side, edit)
        for side in (1, 0)
        for edit in edits(equation.written[side], vocabulary, copied)
        if is_plausible(edit)
    ]
    # These may change which sizes must agree, so each needs a point of its own.
    of_shapes = [(side, edit) for side, edit in found if vocabulary.arrays and edit.slip in _OF_SHAPES]
    others = [(side, edit) for side, edit in found if not (vocabulary.arrays and edit.slip in _OF_SHAPES)]
    most_work = equation.allowed(limits.MENDING_STEPS, assumed)
    for candidates in (of_shapes, _quick_hits(equation, assumed, others, is_plausible)):
        work = 0
        for side, edit in candidates:
            sides = list(equation.written)
            sides[side] = edit.applied()
            mended = Equation(sides[0], sides[1])
            if mended.holds(assumed, _POINTS_FOR_A_MEND):
                is_trivial = _outline(sides[0], assumed) == _outline(sides[1], assumed)
                yield Mend(side, edit, sides[side], is_trivial, mended.points_compared > 1)
            if (work := work + mended.work + _STEPS_TO_SET_UP * len(mended.nodes)) > most_work:
                break


def _copied_parts(equation: Equation) -> set[Node]:
    """Long parts that stand as often on one side as on the other. A slip is not to be looked for inside them."""
    left, right = (Counter(part for part in side.walk() if len(part.walk()) >= _LONG_PART) for side in equation.written)
    return {part for part, number in left.items() if right[part] == number}


def _vocabulary(equation: Equation, assumed: Assumptions) -> Vocabulary:
    bound = [node.variable for node in equation.nodes if isinstance(node, Binder)]
    in_order = (
        node for node in equation.nodes if isinstance(node, Symbol) and (node in equation.symbols or node in bound)
    )
    letters = [
        letter for letter in dict.fromkeys(in_order) if not IDENTITY.fullmatch(letter.base) and letter.base != r"\infty"
    ][:_MOST_LETTERS]
    roles = assumed.roles or {}
    return Vocabulary(
        letters,
        list(dict.fromkeys(node.text for node in equation.nodes if isinstance(node, Number))),
        [letter for letter in letters if roles.get(family_of(letter), LetterRole.NUMBER) is not LetterRole.NUMBER],
        list(dict.fromkeys(node.function for node in equation.nodes if isinstance(node, Application))),
        list(dict.fromkeys(node for node in equation.nodes if isinstance(node, Unread)))[:_MOST_LETTERS],
    )


def _quick_hits(
    equation: Equation, assumed: Assumptions, tried: list[tuple[int, Edit]], is_plausible: Callable[[Edit], bool]
) -> Iterator[tuple[int, Edit]]:
    """Edits after which the sides agree at one point, on a value other than 0, which any two could be made to have."""
    try:
        layout = equation.layout(assumed)
    except Clash:
        return
    if not tried or (seed := next(equation.disagreeing_seeds(assumed, layout), None)) is None:
        return
    evaluator = equation.evaluator(assumed, layout, seed, equation.context)
    evaluator.most_work = equation.allowed(limits.MENDING_STEPS, assumed)
    values = [evaluator.remember(side) for side in equation.sides]  # so only the path to an edit is computed again
    for side in (1, 0):
        solved = filter(is_plausible, _solved(equation, side, evaluator, values))
        other = values[1 - side]
        is_zero = not isinstance(other, Identity) and max(map(abs, cells(other))) < _ZERO
        for edit in () if is_zero else chain((edit for place, edit in tried if place == side), solved):
            if evaluator.work > evaluator.most_work:
                return
            try:
                if are_close(evaluator.value(equation.compared(edit.applied())), other, equation.tolerance):
                    yield side, edit
            except FAILURES:
                continue


def _solved(equation: Equation, side: int, evaluator: Evaluator, values: list[Value]) -> Iterator[Edit]:
    """For each number, the whole number that would do in its place, if the side is linear in it."""
    for path in paths(equation.written[side]):
        if isinstance(old := path[-1], Number) and old.text.isdigit():
            try:
                larger = Edit(Slip.NUMBER, path, Number(str(int(old.text) + 1)))
                rise = number(evaluator.value(equation.compared(larger.applied()))) - number(values[side])
                wanted = int(old.text) + real((number(values[1 - side]) - number(values[side])) / rise)
                if 0 < wanted < 1e9 and abs(wanted - round(wanted)) < 1e-5:
                    yield Edit(Slip.NUMBER, path, Number(str(round(wanted))))
            except FAILURES:
                continue


def _outline(node: Node, assumed: Assumptions) -> Hashable:
    """The same for two expressions that differ only in brackets, and in the order of terms or of numbers' factors."""
    if isinstance(node, Group):
        return _outline(node.inner, assumed)
    if isinstance(node, Quotient) and node.bottom == Number("1"):
        return _outline(node.top, assumed)
    if isinstance(node, Symbol | Number | Unread):
        return node
    parts = [_outline(part, assumed) for part in node.parts()]
    if isinstance(node, Sum) or (isinstance(node, Product) and not assumed.roles and Sign.SLASH not in node.signs):
        parts.sort(key=repr)
    return type(node).__name__, getattr(node, "function", None), tuple(parts)
