"""What the parser reads as a product, but may be a unit, a remark, a differential or an operator.

Each rule looks at one product and at the TeX in which it has its place, and gives its reason or nothing.
"""

import re

from drillbook.maths.syntax import lexicon, tree
from drillbook.maths.syntax.tokens import is_letter, word_of
from drillbook.maths.syntax.tree import Function, Node, Product, Sign, Symbol

NOT_A_FACTOR = "It holds a unit, a remark or a differential."
_WIDE_SPACE = re.compile(r"\\[ ;:]|~|\\(?:q?quad|h?space)|\\,\s*\\,")
_IN_SQUARE_BRACKETS = re.compile(r"(?:\\left)?\[[^+-]*\]")
_OPERATORS = (r"\Delta", r"\nabla", r"\partial", r"\triangle")
_OF_AN_ARGUMENT = (Function.SIN, Function.COS, Function.TAN, Function.LN, Function.LOG, Function.EXP)
_ANGULAR = (r"\omega", r"\pi", "k")  # after which an argument goes on without brackets


def loose_word(product: Product, tex: str) -> str:
    """A word beside a letter, with no sign between them. It is a factor if in capitals, or after a coefficient."""
    for before, after in neighbours(product):
        one, other = without_a_power(before), without_a_power(after)
        is_a_coefficient = isinstance(one, tree.Number) or (isinstance(one, Symbol) and one.base in lexicon.GREEK)
        is_a_factor = _word(other).isupper() or (is_a_coefficient and after is not product.factors[-1])
        if (_word(other) and not is_a_factor) or (_word(one) and isinstance(other, Symbol)):
            return NOT_A_FACTOR
    return ""


def differential(product: Product, tex: str) -> str:
    """As dx or δx."""
    pairs = (map(without_a_power, pair) for pair in neighbours(product))
    following = (other for one, other in pairs if one in (Symbol("d"), Symbol(r"\delta")))
    return NOT_A_FACTOR if any(isinstance(each, Symbol) and is_letter(each.base) for each in following) else ""


def factor_set_apart(product: Product, tex: str) -> str:
    """What follows a wide space, or ends a product in square brackets, is a unit or a remark."""
    gaps = (tex[before.end : after.start] for before, after in neighbours(product))
    last = tex[product.factors[-1].start : product.end] if product.signs[-1] is Sign.NONE else ""
    return NOT_A_FACTOR if any(map(_WIDE_SPACE.search, gaps)) or _IN_SQUARE_BRACKETS.fullmatch(last) else ""


def operator(product: Product, tex: str) -> str:
    """Δ, ∇, ∂ or δ before another factor."""
    letters = (each for each in product.factors[:-1] if isinstance(each, Symbol))
    has_one = any(each.base in _OPERATORS or each == Symbol(r"\delta") for each in letters)
    return "One of its letters may act on the next, as Δ does." if has_one else ""


def ohms(product: Product, tex: str) -> str:
    """An Ω at the end is the unit."""
    return NOT_A_FACTOR if product.factors[-1] == Symbol(r"\Omega") else ""


UNCLEAR_PRODUCTS = [loose_word, differential, factor_set_apart, operator, ohms]


def why_unclear(side: Node, tex: str) -> str:
    """The reason for the first product in the side that a rule refuses, or that may reach past a function."""
    for node in side.walk():
        if isinstance(node, Product) and (reasons := [why for rule in UNCLEAR_PRODUCTS if (why := rule(node, tex))]):
            return reasons[0]
        if tree.is_call(node, *_OF_AN_ARGUMENT) and _may_end_sooner(node.parts()[0], tex):
            return "It does not show where a function's argument ends."
    return ""


def _may_end_sooner(argument: Node, tex: str) -> bool:
    """As in F cos θ d."""
    letters = tree.free_symbols(argument) if isinstance(argument, Product) else []
    is_bracketed = tex[: argument.start].rstrip().endswith(("(", "[", "{"))
    return len(letters) > 1 and not is_bracketed and letters[0].base not in _ANGULAR


def neighbours(product: Product, sign: Sign = Sign.NONE) -> list[tuple[Node, Node]]:
    """Each two factors with that sign between them."""
    steps = zip(product.factors, product.signs, product.factors[1:], strict=False)
    return [(before, after) for before, between, after in steps if between is sign]


def without_a_power(node: Node) -> Node:
    """The base of a power, or else the node itself."""
    return node.base if isinstance(node, tree.Power) else node


def _word(node: Node) -> str:
    return word_of(node.base) if isinstance(node, Symbol) else ""
