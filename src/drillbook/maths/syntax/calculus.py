"""The parser's rules for sums, products, integrals, derivatives and limits."""

import re
from collections.abc import Sequence

from drillbook.maths.syntax.cursor import text_of
from drillbook.maths.syntax.expressions import Construct, Parser
from drillbook.maths.syntax.tokens import Token, split, starts_symbol
from drillbook.maths.syntax.tree import (
    Application,
    Derivative,
    Integral,
    Multiplication,
    Node,
    NotUnderstood,
    Number,
    Product,
    Quotient,
    Summation,
    Symbol,
    free_symbols,
    product_of,
)

_DIFFERENTIALS = ("d", r"\partial")
_ORDERS = ("1", "2", "3")


def _series(parser: Parser) -> Node:
    kind = Summation if parser.take() == r"\sum" else Multiplication
    lower, upper = parser.scripts()
    body = parser.signed(parser.product)
    (name, *rest), marks = split(lower, ("=", r"\in"))
    variable = _symbol(parser, name) if name else _usual_index(body)
    if upper and (not marks or marks[0].text == "="):
        return kind(variable, (parser.read(rest[0]) if rest else Number("1"), parser.read(upper)), body)
    if upper or marks[1:] or (marks and marks[0].text == "=" and text_of(rest[0]) != "1"):
        raise NotUnderstood("the range of a sum cannot be read")
    # Sums over two sets are two sums, so the set's name stays in the tree.
    over = Symbol(r"\in", text_of(rest[0])) if marks and marks[0].text == r"\in" else None
    return kind(variable, (), product_of([Application(over, (variable,)), body]) if over else body)


def _usual_index(body: Node) -> Symbol:
    indices = {
        index for symbol in free_symbols(body) for index in re.findall(r"\b[ijkn]\b", symbol.lower + symbol.upper)
    }
    if len(indices) != 1:
        raise NotUnderstood("it does not say what the sum runs over")
    return Symbol(indices.pop())


def _symbol(parser: Parser, tokens: Sequence[Token]) -> Symbol:
    inner = parser.within(tokens)
    symbol = inner.symbol()
    inner.expect("")
    return symbol


def _integral(parser: Parser) -> Node:
    parser.take()
    lower, upper = parser.scripts()
    if bool(lower) != bool(upper):
        raise NotUnderstood("an integral over a region cannot be computed")
    ends = tuple(parser.read(split(limit, ("=",))[0][-1]) for limit in (lower, upper) if limit)
    parser.integrals += 1
    body = Number("1") if parser.is_at_differential() else parser.sum()
    has_differential = parser.is_at_differential()
    parser.integrals -= 1
    if has_differential:
        parser.take()
        variable = parser.symbol()
        if body == Number("1") and parser.starts_factor():
            raise NotUnderstood("the integrand may follow the differential")
        return Integral(variable, ends, body)
    match body:
        case Quotient(Product((*factors, Symbol("d", "", ""), Symbol() as variable)), bottom):
            return Integral(variable, ends, Quotient(product_of(factors or [Number("1")]), bottom))
    raise NotUnderstood("an integral has no dx")


def derivative(parser: Parser, top: Sequence[Token], bottom: Sequence[Token]) -> Node | None:
    """The derivative that a fraction stands for; None if it is an ordinary one."""
    if not top or top[0].text not in _DIFFERENTIALS or len(bottom) < 2:
        return None
    if parser.notation.only_letters and top[0].text == "d" and top[1:] and top[1].text != "^":
        return None  # d is a variable
    if bottom[0].text not in _DIFFERENTIALS or not (starts_symbol(bottom[1].text) or bottom[1].text == "{"):
        return None
    above, below, variables = parser.within(top[1:]), parser.within(bottom), []
    while below.accept(*_DIFFERENTIALS):
        variable = _symbol(parser, below.enclosed()) if below.next == "{" else below.symbol()
        variables += [variable] * _order(below)
    below.expect("")
    if _order(above) != len(variables):
        raise NotUnderstood("the orders of a derivative differ")
    body = above.whole() if above.next else _operand(parser)
    for variable in variables:
        body = Derivative(variable, body)
    return body


def _order(parser: Parser) -> int:
    order = text_of(parser.argument()) if parser.accept("^") else "1"
    if order not in _ORDERS:
        raise NotUnderstood("the order of a derivative is not known")
    return int(order)


def _operand(parser: Parser) -> Node:
    return parser.factor() if parser.next in ("(", "[") else parser.signed(parser.product)


def _gradient(parser: Parser) -> Node:
    parser.take()
    lower, upper = parser.scripts()
    if upper:
        raise NotUnderstood("only a first gradient is known")
    if lower:
        return Derivative(_symbol(parser, lower), _operand(parser))
    return Application(Symbol(r"\nabla"), (parser.factor(),))


def _operator(parser: Parser) -> Node:
    name = parser.take()
    return Application(Symbol(name, text_of(parser.scripts()[0])), (parser.signed(parser.product),))


CONSTRUCTS: dict[str, Construct] = {
    r"\sum": _series,
    r"\prod": _series,
    r"\int": _integral,
    r"\nabla": _gradient,
    **dict.fromkeys((r"\lim", r"\sup", r"\inf", r"\arg", r"\argmin", r"\argmax", r"\dim"), _operator),
}
