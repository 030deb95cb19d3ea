"""Notation that means something else than our tree says, so that a step which holds it is not to be doubted."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise

from drillbook.checks.link import ChainLink
from drillbook.checks.operators import may_hold_an_operator
from drillbook.checks.other_cuts import may_hold_two_things
from drillbook.checks.step import OpenStep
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
    Unread,
    free_symbols,
    is_call,
)

_COORDINATES = tuple(map(Symbol, ("x", "y", "z", "t", "u", "v", r"\theta")))
_DIMENSIONS = {Symbol(form.format(letter)) for letter in "MLT" for form in ("{}", r"\text{{{}}}", r"\mathsf{{{}}}")}
_INDICES = set(map(Symbol, "ijkn"))


def may_be_misread(step: OpenStep) -> bool:
    """Whether the trees of a step may not say what its writer meant."""
    return any(sign(step) for sign in MISREAD_STEPS) or any(sign(node) for node in step.nodes for sign in MISREAD_PARTS)


def may_be_misread_as_written(link: ChainLink) -> bool:
    """Whether the TeX of a link, or of its chain, shows something that the trees have lost."""
    return any(sign(link) for sign in MISREAD_LINKS)


def has_a_labelled_value(link: ChainLink) -> bool:
    """The next side may use the value that stands under a brace."""
    return re.search(r"\}\s*[_^]\s*\{\s*=|\\(?:under|over)brace\b(?!.*\\text)", link.left.text) is not None


def has_a_convolution(link: ChainLink) -> bool:
    """The star of f(t) * g(t) is no product."""
    convolution = r"[A-Za-z](?:_\w)?([(\[]\w[)\]])\s*(?:\*|\\ast\b)\s*\\?[A-Za-z]+(?:_\w)?\1"
    return any(re.search(convolution, side.text) for side in (link.left, link.right))


def is_in_units(link: ChainLink) -> bool:
    """The letters of kg or mol are no factors."""
    return re.search(r"(?<![A-Za-z\\])(?:kg|mol|kJ|Hz|dB)", link.right.text) is not None


def drops_constants(link: ChainLink) -> bool:
    """In a chain that opens or ends with O(f), constants and lower terms are dropped."""
    if any(side.node and side.node.holds(Binder) for side in (link.left, link.right)):
        return False
    order = r"(?:O|\\mathcal\s*\{?O\}?|\\Theta|\\Omega)\s*(?:\\left)?\("
    return any(re.match(order, link.chain.sides[end].text) for end in (0, -1))


MISREAD_LINKS: list[Callable[[ChainLink], bool]] = [
    has_a_labelled_value,
    has_a_convolution,
    is_in_units,
    may_hold_two_things,
    drops_constants,
]


def _symbols(step: OpenStep) -> set[Symbol]:
    return {*free_symbols(step.left), *free_symbols(step.right)}


def has_a_dotted_letter(step: OpenStep) -> bool:
    """ẋ is a derivative of x, and no letter of its own."""
    return any(r"\dot" in symbol.base or r"\ddot" in symbol.base for symbol in _symbols(step))


def has_a_function_as_a_letter(step: OpenStep) -> bool:
    """One name stands both as f(x) and as f."""
    return any(isinstance(node, Application) and node.function in _symbols(step) for node in step.nodes)


def counts_multisets(step: OpenStep) -> bool:
    """A binomial in a second pair of brackets is another number."""
    return any(isinstance(side, Group) and is_call(side.inner, Function.BINOMIAL) for side in (step.left, step.right))


def is_in_dimensions(step: OpenStep) -> bool:
    """A length plus a length is a length."""
    return step.holds(Power, Quotient) and len(symbols := _symbols(step)) > 1 and symbols <= _DIMENSIONS


MISREAD_STEPS: list[Callable[[OpenStep], bool]] = [
    has_a_dotted_letter,
    has_a_function_as_a_letter,
    counts_multisets,
    is_in_dimensions,
    may_hold_an_operator,
]


def _neighbouring_factors(node: Node) -> Iterator[tuple[Node, Node]]:
    return pairwise(node.factors if isinstance(node, Product) else ())


def hides_a_dependence(node: Node) -> bool:
    """In dy/dx and ∫y dx, y depends on x in a way that we do not know."""
    if not isinstance(node, Derivative | Integral):
        return False
    return node.variable not in (inside := free_symbols(node.body)) and bool(inside)


def has_a_differential(node: Node) -> bool:
    """dx is no product."""
    return any(one == Symbol("d") and other in _COORDINATES for one, other in _neighbouring_factors(node))


def may_lack_brackets(node: Node) -> bool:
    """In d/dx x² + 4x and in ∑ 2n − 1, the operator may be meant to take in the terms that follow it."""
    terms = node.terms if isinstance(node, Sum) else ()
    if terms and isinstance(terms[0], Derivative) and not isinstance(terms[0].body, Group):
        return not any(term.holds(Derivative) for term in terms[1:])
    return any(
        isinstance(term, Summation)
        and not isinstance(term.body, Group | Quotient)
        and term.variable in term.body.walk()
        and isinstance(following.inner if isinstance(following, Negative) else following, Number)
        for term, following in pairwise(terms)
    )


def has_a_mark_for_an_exponent(node: Node) -> bool:
    """A conjugate transpose, or the order of a derivative."""
    return isinstance(node, Power) and (node.exponent == Symbol("H") or isinstance(node.exponent, Group))


def is_a_known_event(node: Node) -> bool:
    """The empty event and the certain one have a probability that we do not draw."""
    return isinstance(node, Unread) and node.text in (r"\emptyset", r"\varnothing", r"\Omega")


def is_a_length_or_determinant(node: Node) -> bool:
    """|3i + 4j| and |2A| are no absolute values."""
    if not is_call(node, Function.ABS):
        return False
    inside, is_a_multiple = free_symbols(node), isinstance(node.parts()[0], Product)
    return set(IMAGINARY_UNITS) <= set(inside) or (is_a_multiple and any(each.base.isupper() for each in inside))


def is_a_numbered_name(node: Node) -> bool:
    """Nobody writes M¹ for a power."""
    return isinstance(node, Power) and isinstance(node.base, Symbol) and node.exponent == Number("1")


def has_two_indices(node: Node) -> bool:
    """A capital with a letter above and something below is a count, such as Cₙᵏ, or a tensor."""
    if not (isinstance(node, Power) and isinstance(node.base, Symbol) and node.base.lower):
        return False
    return node.base.base.lstrip("\\")[0].isupper() and bool(free_symbols(node.exponent))


def is_a_binomial(node: Node) -> bool:
    """A column of two with a count on top."""
    is_a_pair = isinstance(node, Matrix) and [len(row.items) for row in node.rows] == [1, 1]
    return is_a_pair and not _INDICES.isdisjoint(free_symbols(node.parts()[0]))


MISREAD_PARTS: list[Callable[[Node], bool]] = [
    hides_a_dependence,
    has_a_differential,
    may_lack_brackets,
    has_a_mark_for_an_exponent,
    is_a_known_event,
    is_a_length_or_determinant,
    is_a_numbered_name,
    has_two_indices,
    is_a_binomial,
]
