"""Finds which quantities of a formula are vectors or matrices, and refuses the formula where that is unsure."""

import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import combinations

from drillbook.drills.from_notes.formulas.quantities import Quantity, is_a_quantity
from drillbook.drills.from_notes.formulas.reading import FormulaReading
from drillbook.drills.from_notes.surroundings import Surroundings
from drillbook.drills.words import DrillWords, says
from drillbook.maths.evaluation.layouts import guesses, layout_of
from drillbook.maths.evaluation.shapes import Clash, family_of
from drillbook.maths.syntax import lexicon, tree
from drillbook.maths.syntax.printer import tex_of
from drillbook.maths.syntax.tree import Derivative, Node, Symbol
from drillbook.model.card import CannotMakeCard
from drillbook.notes.language import any_language

Shapes = Mapping[Quantity, tuple[int, int]]  # of the letters that are vectors or matrices
UNKNOWN_SHAPES = "We cannot tell the shapes of its vectors and matrices."
_OF_UNIT_LENGTH = "One of its vectors may have to be of unit length."
_ANY_MATRIX = ("X", "W", "A", "B", "M")  # others are mostly orthogonal, diagonal or symmetric
_ALWAYS_NUMBERS = (r"\eta", r"\lambda", r"\gamma", r"\sigma", "k", "t")
_A_DOT = re.compile(r"(?<![\\\w])(?<!\\cdot )[abhknqruvwxy] \\cdot [abhknqruvwxy](?![\w^(]| \\cdot)")
_MARK = re.compile("|".join(map(re.escape, lexicon.VECTOR_MARKS)))


def is_marked(tex: str) -> bool:
    """Whether a name is written as a vector: in bold, or with an arrow."""
    return _MARK.match(tex) is not None


def set_shapes(reading: FormulaReading) -> None:
    """Gives each vector and matrix its shape. Raises CannotMakeCard."""
    letters = reading.letters
    if any(re.fullmatch(r"\\hat[rneijkuz]", each.letter) for each in letters):
        raise CannotMakeCard(_OF_UNIT_LENGTH)
    vector = next((each for each in letters if is_marked(each.name)), None)
    plain = _with_letters_only(reading.right, vector.written if vector else None)
    possible_roles = guesses([plain], reading.note.maths.hints.arrays)
    if reason := reading.first_reason(UNSAFE_ARRAYS if possible_roles else UNMARKED_ARRAYS):
        raise CannotMakeCard(reason)
    for roles in possible_roles:
        with suppress(Clash):
            layout = layout_of([plain], roles)
            symbols = ((each, each.written) for each in letters if isinstance(each.written, Symbol))
            shapes = {each: shape for each, symbol in symbols if (shape := layout.get(family_of(symbol)))}
            if not any(rule(shapes, reading) for rule in UNLIKELY_SHAPES):
                break
    else:
        if possible_roles:
            raise CannotMakeCard(UNKNOWN_SHAPES)
        return
    for quantity in reading.quantities:
        quantity.shape = shapes.get(vector if vector and _is_a_gradient(quantity.written) else quantity)
    if reason := reading.first_reason(DEPENDENT_ARRAYS):
        raise CannotMakeCard(reason)


def _is_a_gradient(node: Node) -> bool:
    return isinstance(node, Derivative) and bool(_MARK.search(tex_of(node)) or r"\nabla" in tex_of(node))


def _with_letters_only(node: Node, vector: Node | None) -> Node:
    """A gradient is shaped as that vector, and a probability is a number."""
    if is_a_quantity(node):
        return node if isinstance(node, Symbol) else vector if vector and _is_a_gradient(node) else tree.Number("2")
    return node.with_parts(lambda part: _with_letters_only(part, vector))


def _unmarked(quantity: Quantity) -> str:
    return _MARK.sub("", quantity.letter)


def _is_on_matrices(note: Surroundings) -> bool:
    if note.mentions(DrillWords.NO_MATRIX):
        return says(DrillWords.ON_MATRICES, any_language().without(DrillWords.NO_MATRIX, note.prose))
    return note.mentions(DrillWords.ON_MATRICES)


def _matrices(shapes: Shapes) -> list[Quantity]:
    return [quantity for quantity, shape in shapes.items() if 1 not in shape]


def capital_as_a_matrix(reading: FormulaReading) -> str:
    """A capital that is inverted, or is a matrix elsewhere in the note, or is a factor in a note on matrices."""
    note, minus_one = reading.note, tree.Negative(tree.Number("1"))
    for letter in reading.letters:
        if not (isinstance(symbol := letter.written, Symbol) and len(symbol.base) == 1 and symbol.base.isupper()):
            continue
        parents = [path[-2] for path in letter.places if path[1:]]
        is_inverted = any(isinstance(each, tree.Power) and each.exponent == minus_one for each in parents)
        is_likely = any(isinstance(each, tree.Product) for each in parents) and (
            _is_on_matrices(note) or (symbol.base == "W" and note.mentions(DrillWords.ON_LAYERS))
        )
        if is_inverted or is_likely or family_of(symbol) in note.maths.hints.arrays:
            return "Its letters may be matrices of any shape."
    return ""


def letter_as_a_vector(reading: FormulaReading) -> str:
    """It has bold text, a norm, or a dot between two letters in a note on vectors."""
    is_bold = any(r"\textbf" in each.name + each.label for each in reading.letters)
    has_a_dot = _A_DOT.search(tex_of(reading.right)) and reading.note.mentions(DrillWords.ON_VECTORS)
    return UNKNOWN_SHAPES if is_bold or has_a_dot or reading.right.calls(tree.Function.NORM) else ""


UNMARKED_ARRAYS = [capital_as_a_matrix, letter_as_a_vector]  # for a formula that does not show any array


def function_among_arrays(reading: FormulaReading) -> str:
    """φ(x) may have any shape. Only a gradient is known to have that of its vector."""
    has_a_vector = any(is_marked(each.name) for each in reading.letters)
    applied = (each.written for each in reading.quantities if isinstance(each.written, tree.Application | Derivative))
    return "" if all(has_a_vector and _is_a_gradient(each) for each in applied) else UNKNOWN_SHAPES


def sum_or_hat_among_arrays(reading: FormulaReading) -> str:
    """We draw no lists of vectors, and a hat may mark a direction."""
    has_a_hat = any(r"\hat" in letter and letter != r"\haty" for letter in map(_unmarked, reading.letters))
    return "It mixes vectors with a sum or a unit vector." if reading.lists or has_a_hat else ""


def unit_vector(reading: FormulaReading) -> str:
    """The note speaks of unit vectors, and the formula has a letter that is usual for one."""
    has_one = not {"u", "w", "v", "n", "e", r"\mu"}.isdisjoint(map(_unmarked, reading.letters))
    return _OF_UNIT_LENGTH if has_one and reading.note.mentions(DrillWords.ON_UNIT_VECTORS) else ""


UNSAFE_ARRAYS = [function_among_arrays, sum_or_hat_among_arrays, unit_vector]  # for a formula that shows some


def matrix_beside_arrows(shapes: Shapes, reading: FormulaReading) -> bool:
    """Where vectors have arrows and the note has no matrices, the M of M·a is a mass."""
    has_arrows = any(r"\vec" in each.name for each in reading.letters)
    return bool(_matrices(shapes)) and has_arrows and not _is_on_matrices(reading.note)


def vectors_of_two_lengths(shapes: Shapes, reading: FormulaReading) -> bool:
    """With no matrix to join them, some of them are numbers."""
    return not _matrices(shapes) and len({max(shape) for shape in shapes.values()}) > 1


def number_as_an_array(shapes: Shapes, reading: FormulaReading) -> bool:
    """A learning rate or a time is no vector."""
    return any(_unmarked(each) in _ALWAYS_NUMBERS for each in shapes)


def special_matrix(shapes: Shapes, reading: FormulaReading) -> bool:
    """Q, D or Σ cannot be filled with any numbers."""
    return any(_unmarked(each) not in _ANY_MATRIX for each in _matrices(shapes))


UNLIKELY_SHAPES = [matrix_beside_arrows, vectors_of_two_lengths, number_as_an_array, special_matrix]


def vector_and_its_length(reading: FormulaReading) -> str:
    """The same letter, once as a vector and once as a number."""
    arrays = {_unmarked(each) for each in reading.quantities if each.shape and isinstance(each.written, Symbol)}
    has_both = any(_unmarked(each) in arrays for each in reading.letters)
    return "It holds a vector and its length, or one of its entries." if has_both else ""


def marked_letter_as_a_number(reading: FormulaReading) -> str:
    """A letter has a vector's mark under another one, as the dot of a derivative, and got no shape."""
    return UNKNOWN_SHAPES if any(_MARK.search(each.name.partition("_")[0]) for each in reading.letters) else ""


def basis_vector(reading: FormulaReading) -> str:
    """As e_1."""
    has_one = any(each.shape and _unmarked(each) == "e" and "_" in each.key for each in reading.quantities)
    return _OF_UNIT_LENGTH if has_one else ""


def related_matrices(reading: FormulaReading) -> str:
    """Cramer's M_j is made from M."""
    for one, other in combinations((each for each in reading.quantities if each.shape and 1 not in each.shape), 2):
        if one.letter == other.letter and one.letter in (one.key, other.key):
            return f"Its matrices {one.name} and {other.name} depend on each other in a way that we cannot follow."
    return ""


DEPENDENT_ARRAYS = [vector_and_its_length, marked_letter_as_a_number, basis_vector, related_matrices]  # once shaped
