"""What a typed formula is marked against. A card stores it as JSON, so a field may be added but never changed.

A symbol is given by its place in `symbols`. A term is such a place, the text of a number, or a list of an operation
and its operands. A field that would be empty is left out.
"""

from collections.abc import Sequence
from typing import TypeAlias, TypedDict

from drillbook.drills.marking.formula import TypedTerm

PackedTerm: TypeAlias = "int | str | list[PackedTerm]"
PackedShapes = list[tuple[int, int, int]]  # each array with its rows and columns


class FormulaKey(TypedDict, total=False):
    """`templates/cards/marking/formula_key.js` reads it."""

    symbols: list[tuple[str, ...]]  # each name, and then its spellings
    functions: list[int]
    listed: list[int]  # the symbols that the box may show
    answers: list[PackedTerm]  # the right sides
    firm: list[int]  # the places of the answers whose symbols are free of each other, so that a form can be Wrong
    check: tuple[int, float]  # a point, and the size of the first answer there as the build has proved it
    left: list[str]  # the spellings of the left side
    left_term: PackedTerm
    needs_left: bool  # the front does not show it, and it is no mere name
    shown: list[PackedTerm]  # on the front
    others: list[PackedTerm]  # that the note gives elsewhere for the same left side
    definitions: list[tuple[int, list[int], PackedTerm, bool]]  # a symbol, its parameters, its body, and if it is sure
    range: list[PackedTerm]  # the index and the limits of a sum that is typed with none
    shapes: PackedShapes
    other_shapes: list[PackedShapes]
    counts: list[int]
    is_entrywise: bool
    symmetric: list[int]  # matrices that may be
    laws: list[str]  # that the matrices may follow: "square", "orthonormal", "commuting"


def packed(term: TypedTerm, names: Sequence[str]) -> PackedTerm:
    """Brackets are left out, but for those that keep a product's factors together."""
    if term.kind == "symbol":
        return names.index(term.text)
    if term.kind in ("number", "name"):
        return term.text
    if term.kind == "()" and term.operands[0].kind not in ("*", "·"):
        return packed(term.operands[0], names)
    return [term.kind, *(packed(operand, names) for operand in term.operands)]
