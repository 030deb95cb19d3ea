"""Finds which quantities of a formula are vectors or matrices."""

import re
from collections.abc import Sequence
from itertools import combinations

from drillbook.drills.from_notes.formulas.quantities import Quantity, is_a_quantity
from drillbook.drills.from_notes.formulas.surroundings import Surroundings
from drillbook.maths.evaluation.layouts import Layout, guesses, layout_of
from drillbook.maths.evaluation.shapes import Clash, family_of
from drillbook.maths.syntax import lexicon
from drillbook.maths.syntax.printer import tex_of
from drillbook.maths.syntax.tree import (
    Application,
    Derivative,
    Function,
    Negative,
    Node,
    Number,
    Power,
    Product,
    Symbol,
    is_call,
)
from drillbook.model.card import CannotMakeCard

_ANY_MATRIX = ("X", "W", "A", "B", "M")  # others are mostly orthogonal, diagonal or symmetric
_OF_MATRICES = re.compile(r"(?<!confusion )matri|operator|матриц")
_UNIT_VECTOR = re.compile(
    r"unit[ -](?:vector|length|norm)|enhedsvektor|einheitsvektor|ve[ct]+(?:or|eur|ore)(?:es)? unit[aá]|versor"
)
_ALWAYS_NUMBERS = (r"\eta", r"\lambda", r"\gamma", r"\sigma", "k", "t")
UNKNOWN_SHAPES = "we cannot tell the shapes of its vectors and matrices"
_A_DOT = re.compile(r"(?<![\\\w])(?<!\\cdot )[abhknqruvwxy] \\cdot [abhknqruvwxy](?![\w^(]| \\cdot)")
_HAS_UNIT_LENGTH = re.compile(r"\\hat[rneijkuz]")
_MARK = re.compile("|".join(map(re.escape, lexicon.VECTOR_MARKS)))


def is_marked(tex: str) -> bool:
    return _MARK.match(tex) is not None


def set_shapes(quantities: Sequence[Quantity], right: Node, note: Surroundings) -> None:
    letters = [each for each in quantities if isinstance(each.written, Symbol)]
    if any(_HAS_UNIT_LENGTH.fullmatch(each.letter) for each in letters):
        raise CannotMakeCard("one of its vectors may have to be of unit length")
    vector = next((each.written for each in letters if is_marked(each.name)), None)
    gradients = [each for each in quantities if vector and _is_a_gradient(each.written)]
    plain = _with_letters_only(right, vector)
    readings = guesses([plain], note.hints.arrays)
    if not readings:
        if any(_may_be_a_matrix(each, note) for each in letters):
            raise CannotMakeCard("its letters may be matrices of any shape")
        if any(r"\textbf" in each.name + each.label for each in letters) or _may_hold_vectors(right, note):
            raise CannotMakeCard(UNKNOWN_SHAPES)
        return
    if any(isinstance(each.written, Application | Derivative) and each not in gradients for each in quantities):
        raise CannotMakeCard(UNKNOWN_SHAPES)
    bare = [_MARK.sub("", each.letter) for each in letters]
    if any(each.index for each in quantities) or any(r"\hat" in letter and letter != r"\haty" for letter in bare):
        raise CannotMakeCard("it mixes vectors with a sum or a unit vector")
    if _UNIT_VECTOR.search(note.lowered) and not {"u", "w", "v", "n", "e", r"\mu"}.isdisjoint(bare):
        raise CannotMakeCard("one of its vectors may have to be of unit length")
    for roles in readings:
        try:
            layout = layout_of([plain], roles)
        except Clash:
            continue
        shapes = [_shape(each, layout) for each in letters]
        has_a_matrix = any(shape and 1 not in shape for shape in shapes)
        if has_a_matrix and any(r"\vec" in each.name for each in letters) and not _OF_MATRICES.search(note.lowered):
            continue  # the M of M·a is a mass
        if not has_a_matrix and len({max(shape) for shape in shapes if shape}) > 1:
            continue  # nothing joins vectors of two lengths, so some are numbers
        if any(shape and letter in _ALWAYS_NUMBERS for letter, shape in zip(bare, shapes, strict=True)):
            continue
        if all(letter in _ANY_MATRIX for letter, shape in zip(bare, shapes, strict=True) if shape and 1 not in shape):
            arrays = {letter for letter, shape in zip(bare, shapes, strict=True) if shape}
            if any(letter in arrays and not shape for letter, shape in zip(bare, shapes, strict=True)):
                raise CannotMakeCard("it holds a vector and its length, or one of its entries")
            for quantity, shape in zip(letters, shapes, strict=True):
                quantity.shape = shape
                if shape and _is_inverted(quantity):
                    raise CannotMakeCard("it is too long to work by hand")
            if any(_MARK.search(each.name.partition("_")[0]) and not each.shape for each in letters):
                raise CannotMakeCard(UNKNOWN_SHAPES)
            _require_free_arrays(letters)
            for gradient in gradients:
                gradient.shape = next(each.shape for each in letters if each.written is vector)
            return
    raise CannotMakeCard(UNKNOWN_SHAPES)


def _require_free_arrays(letters: Sequence[Quantity]) -> None:
    """Not every array may be drawn freely: e_1 is a basis vector, and Cramer's M_j is made from M."""
    if any(each.shape and _MARK.sub("", each.letter) == "e" and "_" in each.key for each in letters):
        raise CannotMakeCard("one of its vectors may have to be of unit length")
    for one, other in combinations((each for each in letters if each.shape and 1 not in each.shape), 2):
        if one.letter == other.letter and one.letter in (one.key, other.key):
            raise CannotMakeCard(
                f"its matrices {one.name} and {other.name} depend on each other in a way that we cannot follow"
            )
    determinants = {
        each.shape for each in letters if any(is_call(node, Function.DET) for path in each.places for node in path)
    }
    if len(determinants - {None}) > 1:
        raise CannotMakeCard(UNKNOWN_SHAPES)


def _shape(quantity: Quantity, layout: Layout) -> tuple[int, int] | None:
    return layout.get(family_of(quantity.written)) if isinstance(quantity.written, Symbol) else None


def _is_a_gradient(node: Node) -> bool:
    return isinstance(node, Derivative) and bool(_MARK.search(tex_of(node)) or r"\nabla" in tex_of(node))


def _with_letters_only(node: Node, vector: Node | None) -> Node:
    """A gradient is shaped as that vector, and a probability is a number."""
    if is_a_quantity(node):
        return node if isinstance(node, Symbol) else vector if vector and _is_a_gradient(node) else Number("2")
    return node.with_parts(lambda part: _with_letters_only(part, vector))


def _may_hold_vectors(right: Node, note: Surroundings) -> bool:
    """It has a norm, or a dot between two letters in a note on vectors."""
    is_a_dot = _A_DOT.search(tex_of(right)) and re.search(r"ve[ck]t|vetor|dot product|inner product", note.lowered)
    return bool(is_a_dot) or any(is_call(node, Function.NORM) for node in right.walk())


def _is_inverted(quantity: Quantity) -> bool:
    parents = (path[-2] for path in quantity.places if path[1:])
    return any(isinstance(each, Power) and each.exponent == Negative(Number("1")) for each in parents)


def _may_be_a_matrix(quantity: Quantity, note: Surroundings) -> bool:
    if not (isinstance(symbol := quantity.written, Symbol) and len(symbol.base) == 1 and symbol.base.isupper()):
        return False
    is_a_factor = any(isinstance(path[-2], Product) for path in quantity.places if path[1:])
    is_likely = _OF_MATRICES.search(note.lowered) or (symbol.base == "W" and "layer" in note.lowered)
    return _is_inverted(quantity) or family_of(symbol) in note.hints.arrays or (is_a_factor and bool(is_likely))
