"""Which letters of an equation are vectors or matrices, and of what sizes, where nothing says so."""

from collections.abc import Collection, Iterator, Sequence
from enum import Enum
from itertools import count

from drillbook.maths.evaluation.evaluate import CONSTANTS, IDENTITY
from drillbook.maths.evaluation.shapes import NUMBER, ONE, OPEN, Clash, Family, Inference, Shape, described, family_of
from drillbook.maths.syntax import lexicon
from drillbook.maths.syntax.tree import (
    Binder,
    Call,
    Function,
    Group,
    Matrix,
    Node,
    Number,
    Power,
    Product,
    Quotient,
    Row,
    Symbol,
    Transpose,
    free_symbols,
    is_call,
    ungrouped,
)

Layout = dict[Family, tuple[int, int]]  # the rows and columns of each family that is no number
_SIZES = (3, 2, 4)  # unequal, so that a lost transpose shows. The first allows a cross product
_USUALLY_NUMBERS = frozenset(r"c k m n N t s r d \alpha \lambda \eta \sigma \gamma \rho \tau \kappa \omega".split())
_MOST_GUESSES = 8
_OF_ARRAYS = (Function.NORM, Function.DET, Function.TRACE)


class LetterRole(Enum):
    """What a letter stands for."""

    NUMBER, COLUMN, ROW, MATRIX = range(4)


Roles = dict[Family, LetterRole]


def _is_capital(family: Family) -> bool:
    return family[0].rstrip("}").rpartition("{")[2].lstrip("\\")[:1].isupper() and "\\text" not in family[0]


def _last_factor(node: Node) -> Node:
    node = ungrouped(node)
    return _last_factor(node.factors[-1]) if isinstance(node, Product) else node


def marked_arrays(node: Node) -> set[Family]:
    """The letters that the expression itself shows to be no numbers."""
    found = set()
    for part in node.walk():
        if isinstance(part, Symbol):
            if part.base.partition("{")[0] in lexicon.VECTOR_MARKS:
                found.add(family_of(part))
        elif isinstance(part, Transpose) or is_call(part, *_OF_ARRAYS):
            if isinstance(last := _last_factor(part.parts()[0]), Symbol):
                found.add(family_of(last))
            elif not isinstance(last, Matrix | Row):
                found.update(family for family in map(family_of, free_symbols(last)) if not _is_usually_number(family))
        elif isinstance(part, Power) and isinstance(part.base, Group) and isinstance(part.base.inner, Product):
            families = [family_of(symbol) for symbol in free_symbols(part.base)]
            if len(families) > 1 and all(map(_is_capital, families)) and not isinstance(part.exponent, Number):
                found.update(families)  # as in (AB)^{-1}
    return found


def _is_usually_number(family: Family) -> bool:
    return family[0] in _USUALLY_NUMBERS or "\\text" in family[0]


def _sure_numbers(node: Node) -> Iterator[Symbol]:
    for part in node.walk():
        inside: Sequence[Node] = ()
        if isinstance(part, Matrix | Row):
            inside = [part]
        elif isinstance(part, Quotient | Power):
            inside = [part.bottom if isinstance(part, Quotient) else part.exponent]
        elif isinstance(part, Binder):
            inside = [*part.limits, part.variable]
        elif isinstance(part, Call) and part.function in (Function.SIN, Function.COS, Function.ROOT):
            inside = part.arguments
        for each in inside:
            if not marked_arrays(each) and not any(is_call(inner, Function.ABS) for inner in each.walk()):
                yield from free_symbols(each)


def guesses(sides: Sequence[Node], arrays: Collection[Family]) -> list[Roles]:
    """Roles for the letters, the likeliest first; none if all are numbers. The note shows `arrays` elsewhere."""
    marked = set().union(*map(marked_arrays, sides))
    if not marked:
        return []
    numbers = {family_of(symbol) for side in sides for symbol in (*_sure_numbers(side), *CONSTANTS)} - marked
    families = dict.fromkeys(family_of(s) for side in sides for s in free_symbols(side) if family_of(s) not in numbers)
    uses_bold = any(family[0].partition("{")[0] in lexicon.VECTOR_MARKS for family in marked)
    likely, open_roles = {}, []
    for family in families:
        is_array = family in marked or (family in arrays and not uses_bold)
        if not is_array and (_is_usually_number(family) or (uses_bold and not _is_capital(family))):
            likely[family] = LetterRole.NUMBER
        else:
            likely[family] = LetterRole.MATRIX if _is_capital(family) else LetterRole.COLUMN
        if not is_array:
            open_roles.append((family, LetterRole.COLUMN if likely[family] is LetterRole.NUMBER else LetterRole.NUMBER))
        if likely[family] is LetterRole.MATRIX and not IDENTITY.fullmatch(family[0]):
            open_roles.append((family, LetterRole.COLUMN))
    turned: Roles = {family: LetterRole.ROW if role is LetterRole.COLUMN else role for family, role in likely.items()}
    only_marked = {
        f: (LetterRole.COLUMN if uses_bold else role) if f in marked else LetterRole.NUMBER
        for f, role in likely.items()
    }
    others: list[Roles] = [turned, only_marked, *(likely | {family: role} for family, role in open_roles)]
    return [likely, *[roles for roles in others if roles != likely][:_MOST_GUESSES]]


def layout_of(sides: Sequence[Node], roles: Roles, is_square: bool = False) -> Layout:
    """Sizes that differ wherever the sides allow it. Raises Clash if none fit."""
    shapes = {}
    for number, (family, role) in enumerate(roles.items()):
        rows, columns = f"{OPEN}{number} rows", f"{OPEN}{number} columns"
        shapes[family] = Shape(
            rows if role in (LetterRole.COLUMN, LetterRole.MATRIX) else ONE,
            columns if role in (LetterRole.ROW, LetterRole.MATRIX) else ONE,
        )
    identities = count()

    def shape_of(symbol: Symbol) -> Shape:
        if IDENTITY.fullmatch(symbol.base):
            return Shape(size := f"{OPEN}I{next(identities)}", size)
        return shapes.get(family_of(symbol), NUMBER)

    inference = Inference(shape_of)
    first, *others = (inference.shape(side) for side in sides)
    for side, shape in zip(sides[1:], others, strict=True):
        if not (first and shape) or Number("0") in sides or inference.agree(first, shape):
            continue
        # A gradient is a row to some and a column to others.
        if not (ONE in first[:2] and inference.agree(first, Shape(shape.columns, shape.rows))):
            raise Clash(f"{described(first)} cannot equal a{described(shape)[1:]}.", side)
    sizes: dict[str, int] = {}

    def number_of(size: str) -> int:
        name = inference.size(size)
        return (
            int(name)
            if name.isdigit()
            else sizes.setdefault(name, _SIZES[0 if is_square else len(sizes) % len(_SIZES)])
        )

    return {f: (number_of(s.rows), number_of(s.columns)) for f, s in shapes.items() if not s.is_number}
