"""The expressions whose symbols we cannot be sure of, and which so get no box."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from drillbook.drills.from_notes.formulas.unclear_products import neighbours, why_unclear
from drillbook.drills.typed_formulas.names import is_compound, symbols_in
from drillbook.drills.typed_formulas.shapes import shows_arrays
from drillbook.maths.syntax import tree
from drillbook.maths.syntax.parser import name_of
from drillbook.maths.syntax.tree import Function, Node, Sign, Symbol
from drillbook.notes.analysis.chains import Side
from drillbook.notes.analysis.definitions import is_closed
from drillbook.notes.analysis.symbols import is_particular

_USUALLY_FUNCTIONS = frozenset(r"f g h u O o \phi \varphi \psi \Phi \Gamma \sigma \delta \Theta \Omega \ell".split())
_A_QUANTITY = (
    re.compile(  # a coefficient of 1, or one with more digits, before a letter; or brackets that ask for a unit
        r"(?<![\d.,^_])(?<![\^_]\{)(?!0[.,]5\D)(?:1|\d[\d.,]*\d)(?<!frac\d\d)(?<!frac1)(?<!frac 1)"
        r"(?:\s|\\[ ,;]|\\space)*(?:[A-Za-z]|\\(?:text|mathrm|mu\b|frac\{[A-Za-z]+\}\{s))|^\[[^\[\]+-]*\]\S*$"
    )
)
_A_LOOSE_STAR = re.compile(r"\\(?:ast|star)\b|[)\]}]\s*\*\s*[A-Za-z\\]+[(\[]")


def _parts(node: Node) -> list[Node]:
    """All that it holds, but for what is inside a compound."""
    return [] if is_compound(node) else [node, *(each for part in node.parts() for each in _parts(part))]


def particular_numbers(side: Side, node: Node) -> bool:
    """A calculation is no formula, and a tiny constant would hide a wrong term."""
    return is_particular(side.text) or any(map(tree.is_power_of_ten, node.walk()))


def entry_of_a_sequence(side: Side, node: Node) -> bool:
    """x[n - 1] is no product."""
    products = (part for part in _parts(node) if isinstance(part, tree.Product))
    pairs = (pair for part in products for pair in neighbours(part))
    return any(isinstance(one, Symbol) and side.formula.tex.startswith("[", other.start) for one, other in pairs)


def function_or_factor(side: Side, node: Node) -> bool:
    """As in g(x + 1), or in y(t) - y."""
    applied = {name_of(part.function) for part in _parts(node) if isinstance(part, tree.Application)}
    letters = {name_of(key) for key in symbols_in(node) if isinstance(key, Symbol)}
    may_be_applied = {name.rstrip("_") for name in side.maybe_applied}
    is_named = any(name in _USUALLY_FUNCTIONS or name.startswith(r"\math") for name in may_be_applied)
    return is_named or not applied.isdisjoint(letters)


def one_name_for_two_symbols(side: Side, node: Node) -> bool:
    """As v and its bold form, which are typed alike."""
    return max(Counter(symbol.name for symbol in symbols_in(node).values()).values(), default=0) > 1


def imaginary_unit(side: Side, node: Node) -> bool:
    """Our values are real, so e^{ix} would not equal cos x + i sin x."""
    return not {Symbol("i"), Symbol("j")}.isdisjoint(tree.free_symbols(node))


def letter_e(side: Side, node: Node) -> bool:
    """Among vectors, an e with no power is an error or a unit vector."""
    bases = sum(isinstance(part, tree.Power) and part.base == Symbol("e") for part in node.walk())
    return shows_arrays([node]) and tree.free_symbols(node).count(Symbol("e")) > bases


def transposed_function(side: Side, node: Node) -> bool:
    """We take the value of a function to be a number, which φ(x)ᵀ is not."""
    turned = (part.inner for part in _parts(node) if isinstance(part, tree.Transpose))
    return any(isinstance(each, tree.Application) for each in turned)


def other_product(side: Side, node: Node) -> bool:
    """A cross product, or a convolution."""
    is_crossed = any(isinstance(part, tree.Product) and Sign.CROSS in part.signs for part in node.walk())
    return (is_crossed and shows_arrays([node])) or _A_LOOSE_STAR.search(side.text.replace("^", "")) is not None


def operator_as_a_function(side: Side, node: Node) -> bool:
    """A limit or an argmax is no function of its argument's value."""
    functions = (part.function.base for part in _parts(node) if isinstance(part, tree.Application))
    return any(re.fullmatch(r"\\(?:lim|sup|inf|arg\w*|min|max|dim|nabla|in)|O|o", name) for name in functions)


def angle_or_percentage(side: Side, node: Node) -> bool:
    """Its letters may then be in degrees, or in per cent."""
    return node.calls(Function.DEGREES, Function.PERCENT)


def unit_or_differential(side: Side, node: Node) -> bool:
    """What only looks like a factor."""
    return bool(why_unclear(node, side.formula.tex))


REFUSALS: list[Callable[[Side, Node], bool]] = [
    particular_numbers,
    entry_of_a_sequence,
    function_or_factor,
    one_name_for_two_symbols,
    imaginary_unit,
    letter_e,
    transposed_function,
    other_product,
    operator_as_a_function,
    angle_or_percentage,
    unit_or_differential,
]


def is_a_calculation(sides: Sequence[Side]) -> bool:
    """Whether an equation works out particular numbers, so that the letters after them are units, as in 13 mA."""
    has_arithmetic = any(side.node and is_closed(side.node) and side.node.holds(tree.Sum) for side in sides[1:])
    return has_arithmetic or any(_A_QUANTITY.search(side.text) for side in sides)


def is_refused(side: Side) -> bool:
    """Whether the side cannot be parsed, or a rule refuses it."""
    return not side.node or any(rule(side, side.node) for rule in REFUSALS)
