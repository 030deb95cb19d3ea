"""Which symbols of a formula are vectors or matrices, and of what sizes. A second guess only prevents a Wrong."""

from collections.abc import Collection, Iterator, Sequence
from itertools import permutations

from drillbook.drills.marking.points import Setting
from drillbook.drills.typed_formulas.names import symbols_in
from drillbook.drills.typed_formulas.reading import as_a_letter, with_compounds_as_letters
from drillbook.maths.evaluation.evaluate import IDENTITY
from drillbook.maths.evaluation.layouts import Layout, guesses, layout_of, marked_arrays
from drillbook.maths.evaluation.shapes import Clash, Family, family_of
from drillbook.maths.syntax.tree import (
    Application,
    Binder,
    Function,
    Group,
    Negative,
    Node,
    Number,
    Power,
    Product,
    Symbol,
    Transpose,
    free_symbols,
    is_call,
    ungrouped,
)

Shapes = dict[str, tuple[int, int]]
_SIZES = (3, 2, 4)  # those that `layout_of` gives


def is_capital(symbol: Symbol) -> bool:
    """Whether it is one capital letter, under whatever marks."""
    letter = symbol.base.rstrip("}").rpartition("{")[2]
    return letter.lstrip("\\")[:1].isupper() and (len(letter) == 1 or (letter[0] == "\\" and " " not in letter))


def shows_arrays(nodes: Sequence[Node]) -> bool:
    """Whether the expressions themselves show that not all their letters are numbers."""
    return any(marked_arrays(with_compounds_as_letters(node)) for node in nodes)


def likely_arrays(nodes: Sequence[Node], in_note: Collection[Family], is_on_matrices: bool) -> list[Symbol]:
    """Letters that are no numbers elsewhere in the note, or are capitals that are inverted or may be matrices."""
    parts = [part for node in nodes for part in with_compounds_as_letters(node).walk()]
    inverted = (part.base for part in parts if isinstance(part, Power) and part.exponent == Negative(Number("1")))
    products = (part for part in parts if isinstance(part, Product) and is_on_matrices)
    multiplied = (part for part in products if not isinstance(part.factors[0], Number))  # unlike 4AC
    capitals = (each for part in (*inverted, *multiplied) for each in free_symbols(part) if is_capital(each))
    letters = (part for part in parts if isinstance(part, Symbol))
    return list(dict.fromkeys([*capitals, *(each for each in letters if family_of(each) in in_note)]))


def counts_in(nodes: Sequence[Node]) -> list[str]:
    """The symbols that must be whole numbers."""
    whole: list[Node] = []
    for part in (part for node in nodes for part in node.walk()):
        if isinstance(part, Binder):
            whole += part.limits
        elif is_call(part, Function.FACTORIAL, Function.BINOMIAL):
            whole += part.parts()
        elif isinstance(part, Power) and isinstance(ungrouped(part.base), Negative):
            whole.append(part.exponent)
    return sorted({symbol.name for node in whole for symbol in symbols_in(node).values()})


def array_settings(nodes: Sequence[Node], likely: Sequence[Symbol], in_note: Collection[Family]) -> Iterator[Setting]:
    """The ways in which the expressions, which are equal, fit together as arrays. The likeliest comes first."""
    trees, counts = [with_compounds_as_letters(node) for node in nodes], counts_in(nodes)
    marked = set().union(*map(marked_arrays, trees))
    hints = [Transpose(letter) for letter in likely] if not marked else []
    for roles in guesses([*trees, *hints], {*in_note, *map(family_of, likely)}):
        for is_entrywise in (False, True):
            try:
                layout = layout_of([_passed_through(tree) for tree in trees] if is_entrywise else trees, roles)
            except Clash:
                continue
            if layout:
                yield Setting(_by_name(layout, nodes), counts, is_entrywise)
            break


def with_other_sizes(setting: Setting) -> Iterator[Setting]:
    """XᵀX has an inverse only if X is tall, and XXᵀ only if it is wide."""
    for order in permutations(_SIZES):
        size = {1: 1, **dict(zip(_SIZES, order, strict=True))}
        yield setting._replace(shapes={name: (size[r], size[c]) for name, (r, c) in setting.shapes.items()})


def _passed_through(node: Node) -> Node:
    """With each function of one argument left out, as it keeps the shape."""
    if isinstance(node, Application) and len(node.arguments) == 1:
        return Group(_passed_through(node.arguments[0]))
    return node.with_parts(_passed_through) if node.parts() else node


def _by_name(layout: Layout, nodes: Sequence[Node]) -> Shapes:
    shapes: Shapes = {}
    for key, known in (item for node in nodes for item in symbols_in(node).items() if not item[1].is_a_function):
        if IDENTITY.fullmatch((letter := as_a_letter(key)).base):
            shapes[known.name] = 1, 1
        elif shape := layout.get(family_of(letter)):
            shapes[known.name] = shape
    return shapes
