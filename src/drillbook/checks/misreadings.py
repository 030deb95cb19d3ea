"""Notation that means something else than our tree says, so that a step which holds it is not to be doubted."""

import re
from collections.abc import Callable
from itertools import pairwise

from drillbook.maths.evaluation.evaluate import IMAGINARY_UNITS
from drillbook.maths.syntax.tree import (
    Application,
    Binder,
    Derivative,
    Function,
    Group,
    Integral,
    Matrix,
    Negative,
    Node,
    Number,
    Power,
    Product,
    Quotient,
    Sum,
    Summation,
    Symbol,
    Transpose,
    Unread,
    free_symbols,
    is_call,
)

_COORDINATES = tuple(map(Symbol, ("x", "y", "z", "t", "u", "v", r"\theta")))
_DIMENSIONS = {Symbol(form.format(letter)) for letter in "MLT" for form in ("{}", r"\text{{{}}}", r"\mathsf{{{}}}")}
_FUNCTIONS = ("f", "g", "F", "G", "T", r"\phi", r"\varphi", r"\Phi", r"\psi")
_INDICES = set(map(Symbol, "ijkn"))
_ORDERS_OF_GROWTH = ("o", "O", r"\mathcal{O}", r"\Theta")
_OPENS_WITH_AN_ORDER = re.compile(r"(?:O|\\mathcal\s*\{?O\}?|\\Theta|\\Omega)\s*(?:\\left)?\(")


def may_be_misread(left: Node, right: Node) -> bool:
    nodes, symbols = left.walk() + right.walk(), {*free_symbols(left), *free_symbols(right)}
    has_dots = any(r"\dot" in symbol.base or r"\ddot" in symbol.base for symbol in symbols)
    is_applied_and_not = any(isinstance(node, Application) and node.function in symbols for node in nodes)
    # The e of a group, or a charge.
    has_plain_e = nodes.count(Symbol("e")) > sum(isinstance(node, Power) and node.base == Symbol("e") for node in nodes)
    counts_multisets = any(isinstance(side, Group) and is_call(side.inner, Function.BINOMIAL) for side in (left, right))
    is_telling = has_dots or is_applied_and_not or counts_multisets or (has_plain_e and _is_of_products(nodes))
    return is_telling or _is_in_dimensions(symbols, nodes) or any(sign(node) for node in nodes for sign in _SIGNS)


def gives_an_order_of_growth(side: str) -> bool:
    """In a chain that opens or ends with O(f), constants and lower terms are dropped."""
    return _OPENS_WITH_AN_ORDER.match(side) is not None


def _is_in_dimensions(symbols: set[Symbol], nodes: list[Node]) -> bool:
    """A length plus a length is a length."""
    has_powers = any(isinstance(node, Power | Quotient) for node in nodes)
    return has_powers and len(symbols) > 1 and symbols <= _DIMENSIONS


def _is_of_products(nodes: list[Node]) -> bool:
    return not any(isinstance(node, Sum | Quotient | Binder | Derivative) for node in nodes)


def _hides_a_dependence(node: Node) -> bool:
    """In dy/dx and ∫y dx, y depends on x in a way that we do not know."""
    if not isinstance(node, Derivative | Integral):
        return False
    return node.variable not in (inside := free_symbols(node.body)) and bool(inside)


def _has_a_differential(node: Node) -> bool:
    factors = node.factors if isinstance(node, Product) else ()
    return any(one == Symbol("d") and other in _COORDINATES for one, other in pairwise(factors))


def _lacks_brackets(node: Node) -> bool:
    """d/dx x² + 4x may be the derivative of the whole sum."""
    if not (isinstance(node, Sum) and isinstance(first := node.terms[0], Derivative)):
        return False
    has_another = any(isinstance(part, Derivative) for term in node.terms[1:] for part in term.walk())
    return not (has_another or isinstance(first.body, Group))


def is_a_loose_sum(node: Node) -> bool:
    """In ∑ 2n − 1, the 1 may be inside the sum."""
    pairs = pairwise(node.terms) if isinstance(node, Sum) else ()
    return any(
        isinstance(term, Summation)
        and not isinstance(term.body, Group | Quotient)
        and term.variable in term.body.walk()
        and isinstance(following.inner if isinstance(following, Negative) else following, Number)
        for term, following in pairs
    )


def _is_an_order_of_growth(node: Node) -> bool:
    """o(x) + o(x) is o(x)."""
    pairs = pairwise(node.factors) if isinstance(node, Product) else ()
    applied = [one for one, other in pairs if isinstance(other, Group)]
    names = [node.function] if isinstance(node, Application) else applied
    return any(isinstance(name, Symbol) and name.base in _ORDERS_OF_GROWTH for name in names)


def _has_a_mark_for_an_exponent(node: Node) -> bool:
    """A conjugate transpose, or the order of a derivative."""
    return isinstance(node, Power) and (node.exponent == Symbol("H") or isinstance(node.exponent, Group))


def _has_a_bracketed_letter(node: Node) -> bool:
    """[M] is a dimension or a concentration, and y[k] is an entry. Neither is a factor."""
    if isinstance(node, Group):
        return isinstance(node.inner, Symbol) and not node.inner.base.islower()
    pairs = pairwise(node.factors) if isinstance(node, Product) else ()
    return any(
        isinstance(name, Symbol | Power | Transpose) and isinstance(after, Group) and isinstance(after.inner, Symbol)
        for name, after in pairs
    )


def _applies_a_function(node: Node) -> bool:
    """As in F_X (-y), whose brackets a product would not need."""
    pairs = pairwise(node.factors) if isinstance(node, Product) else ()
    return any(
        isinstance(name, Symbol)
        and name.base in _FUNCTIONS
        and isinstance(after, Group)
        and not isinstance(after.inner, Sum)
        for name, after in pairs
    )


def _spells_the_identity(node: Node) -> bool:
    return isinstance(node, Product) and (Symbol("I"), Symbol("d")) in pairwise(node.factors)


def _is_a_known_event(node: Node) -> bool:
    return isinstance(node, Unread) and node.text in (r"\emptyset", r"\varnothing", r"\Omega")


def _is_an_entry(node: Node) -> bool:
    """Of an array called E."""
    return is_call(node, Function.EXPECTATION) and set(free_symbols(node)) <= _INDICES


def _is_a_length_or_determinant(node: Node) -> bool:
    """|3i + 4j| and |2A|."""
    if not is_call(node, Function.ABS):
        return False
    inside, is_a_multiple = free_symbols(node), isinstance(node.parts()[0], Product)
    return set(IMAGINARY_UNITS) <= set(inside) or (is_a_multiple and any(each.base.isupper() for each in inside))


def _is_a_numbered_name(node: Node) -> bool:
    return isinstance(node, Power) and isinstance(node.base, Symbol) and node.exponent == Number("1")


def _has_two_indices(node: Node) -> bool:
    """A capital with a letter above and something below is a count, such as Cₙᵏ, or a tensor."""
    if not (isinstance(node, Power) and isinstance(node.base, Symbol) and node.base.lower):
        return False
    return node.base.base.lstrip("\\")[0].isupper() and bool(free_symbols(node.exponent))


def _is_a_binomial(node: Node) -> bool:
    """Written as a column of two."""
    is_a_pair = isinstance(node, Matrix) and [len(row.items) for row in node.rows] == [1, 1]
    return is_a_pair and not _INDICES.isdisjoint(free_symbols(node.parts()[0]))


_SIGNS: tuple[Callable[[Node], bool], ...] = (
    _hides_a_dependence,
    _has_a_differential,
    _lacks_brackets,
    is_a_loose_sum,
    _is_an_order_of_growth,
    _has_a_mark_for_an_exponent,
    _has_a_bracketed_letter,
    _applies_a_function,
    _spells_the_identity,
    _is_a_known_event,
    _is_an_entry,
    _is_a_length_or_determinant,
    _is_a_numbered_name,
    _has_two_indices,
    _is_a_binomial,
)
