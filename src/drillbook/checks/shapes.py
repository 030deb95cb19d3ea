"""Finds products whose shapes cannot agree, where the note states the shapes."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator

from drillbook.checks.fault import Fault
from drillbook.checks.other_cuts import ends_in_another_subject
from drillbook.maths.evaluation.identity import Equation
from drillbook.maths.evaluation.shapes import Clash, Inference, Shape
from drillbook.maths.syntax.tree import Matrix, Number, Product, Symbol, Transpose, free_symbols, product_of
from drillbook.model.problems import Severity, shorten
from drillbook.model.shown_formula import FormulaId
from drillbook.notes.analysis.chains import Chain, Side
from drillbook.notes.analysis.note_maths import NoteMaths
from drillbook.notes.analysis.stated_shapes import by_a_literal, sizes_said_to_be_equal

_SCOPES_REMEMBERED = 12  # after that, a letter may be in use for something else
_STAR_BETWEEN = r"matrix\}\s*+(?:\*|\\ast\b)"


def clashing_shapes(maths: NoteMaths) -> Iterator[tuple[Side, Fault]]:
    """A fault for each side with a product whose shapes cannot agree.

    A shape in words holds in the next sections too, unless the note gives the name another. A literal's is local.
    """
    sides = (side for chain in maths.chains for side in chain.sides if not side.formula.is_disowned)
    if not any(side.node and side.node.holds(Product) for side in sides):
        return  # only a product can clash
    chains: dict[FormulaId, list[Chain]] = defaultdict(list)
    told: dict[Symbol, set[Shape | None]] = defaultdict(set)
    for chain in maths.chains:
        chains[chain.formula.id].append(chain)
    for stated in (*maths.shapes_in_words, *map(by_a_literal, maths.chains)):
        for name, shape in stated:
            told[name].add(shape)
    in_scope: dict[tuple[int, Symbol], set[Shape | None]] = defaultdict(set)
    for formula, stated in zip(maths.formulas, maths.shapes_in_words, strict=True):
        for name, shape in stated:
            in_scope[formula.scope, name].add(shape)
    alike, scope = sizes_said_to_be_equal(maths.formulas), -1
    shapes: dict[Symbol, Shape | None] = {}
    lasting: dict[Symbol, tuple[Shape | None, int]] = {}  # with the scope in which it was stated
    for formula, stated in zip(maths.formulas, maths.shapes_in_words, strict=True):
        if formula.scope != scope:
            scope = formula.scope
            lasting = {name: held for name, held in lasting.items() if scope - held[1] <= _SCOPES_REMEMBERED}
            shapes = {name: shape for name, (shape, _) in lasting.items()}
        # Words may follow the formula that they explain, so of two shapes in one scope either may be meant.
        shapes.update((name, shape if len(in_scope[scope, name]) == 1 else None) for name, shape in stated)
        lasting.update((name, (shape, scope)) for name, shape in stated if len(told[name]) == 1)
        for chain in chains[formula.id]:
            for name, shape in by_a_literal(chain):
                shapes[name] = None if is_only_arranged(chain.sides[-1]) else shape
            for side in chain.sides if shapes or "matrix}" in formula.tex else ():
                if not (side.formula.is_disowned or is_only_arranged(side)):
                    yield from _clashes(side, chain, Inference(shapes.get, alike, is_strict=False), maths)


def _clashes(side: Side, chain: Chain, inference: Inference, maths: NoteMaths) -> Iterator[tuple[Side, Fault]]:
    try:
        if side.node:
            inference.shape(side.node)
            if _takes_a_row_for_a_column(side, chain):
                Inference(lambda _: None, (), is_strict=True).shape(side.node)
    except Clash as clash:
        if any(reason(side, chain, maths) for reason in REASONS_FOR_NO_CLASH):
            return
        # A name may have been given to another matrix, and matrices with no equals sign may only stand side by side.
        is_certain = clash.is_certain and bool(chain.relations) and not free_symbols(clash.node)
        is_certain &= not _takes_a_row_for_a_column(side, chain)
        fix = "Check the order, and each transpose."
        severity: Severity = "error" if is_certain else "warning"
        fault = Fault("shape", str(clash), fix, shorten(side.text, 160), severity, clash.node.start, (side,))
        yield side, fault._replace(explanation=clash.explanation)


def is_only_mentioned(side: Side, chain: Chain, maths: NoteMaths) -> bool:
    """As in "BA need not equal AB", which is said of any two matrices."""
    factors = side.node.factors if isinstance(side.node, Product) else ()
    if len(factors) != 2 or not all(isinstance(factor, Symbol) for factor in factors):
        return False
    return not chain.relations or product_of(list(factors[::-1])) in (other.node for other in chain.sides)


def states_a_law(side: Side, chain: Chain, maths: NoteMaths) -> bool:
    """Such as (B + C)A = BA + CA, which is said of all matrices that fit."""
    nodes = [side.node for side in chain.sides[:3] if side.node]
    if len(nodes) != 2 or any(node.holds(Matrix, Transpose) for node in nodes):
        return False
    equation = Equation(nodes[0], nodes[1])
    return any(map(equation.holds, equation.readings(maths.hints)))


def may_be_two_statements(side: Side, chain: Chain, maths: NoteMaths) -> bool:
    """The last factor may be the name that opens the next equation."""
    return ends_in_another_subject(side, chain)


# With one of these, a product whose shapes do not agree is not doubted.
REASONS_FOR_NO_CLASH: list[Callable[[Side, Chain, NoteMaths], bool]] = [
    is_only_mentioned,
    states_a_law,
    may_be_two_statements,
]


def _takes_a_row_for_a_column(side: Side, chain: Chain) -> bool:
    """Some write every vector as a row to save space. One who writes the result as a column does not."""
    factors, result = side.node.factors if isinstance(side.node, Product) else (), chain.sides[-1].node
    matrices = [factor for factor in factors if isinstance(factor, Matrix)]
    if not (len(matrices) == len(factors) == 2 and isinstance(result, Matrix)):
        return False
    (height, width), vector, (rows, columns) = map(_size_of, (*matrices, result))
    return vector == (1, width) and width > 1 and rows == height > 1 and columns == 1


def _size_of(matrix: Matrix) -> tuple[int, int]:
    return len(matrix.rows), len(matrix.rows[0].items)


def is_only_arranged(side: Side) -> bool:
    """Whether it holds what looks like a matrix and is none: a table, a permutation in two rows, a filter."""
    if not (side.node and side.node.holds(Matrix)):
        return False
    matrices = [part for part in side.node.walk() if isinstance(part, Matrix)]
    is_a_convolution = len(matrices) > 1 and re.search(_STAR_BETWEEN, side.text) is not None
    return is_a_convolution or any(not matrix.has_brackets or _is_permutation(matrix) for matrix in matrices)


def _is_permutation(matrix: Matrix) -> bool:
    top, size = matrix.rows[0].items, len(matrix.rows[0].items)
    is_in_order = top == tuple(Number(str(place)) for place in range(1, size + 1))
    return (
        len(matrix.rows) == 2
        and size > 2
        and set(top) == set(matrix.rows[1].items)
        and (is_in_order or len(set(top)) == size)
    )
