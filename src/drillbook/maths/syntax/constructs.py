"""One rule for each construct that opens with a token of its own: brackets, fractions, functions, matrices."""

from collections.abc import Sequence

from drillbook.maths.syntax.calculus import derivative
from drillbook.maths.syntax.cursor import text_of
from drillbook.maths.syntax.expressions import Construct, Parser
from drillbook.maths.syntax.tokens import Token, split, starts_symbol, word_of
from drillbook.maths.syntax.tree import (
    Application,
    Call,
    Cases,
    Comparison,
    Evaluation,
    Function,
    Group,
    Matrix,
    Negative,
    Node,
    NotUnderstood,
    Number,
    Power,
    Quotient,
    Row,
    Symbol,
    free_symbols,
    only_variable,
    product_of,
)

_COMPARISONS = ("=", "<", ">", r"\le", r"\ge", r"\ne")
_NAMED = {function.value: function for function in Function if function.value[0] == "\\"}
_NAMED |= {r"\trace": Function.TRACE, r"\Tr": Function.TRACE, r"\Re": Function.REAL_PART}
_NAMED |= {r"\Im": Function.IMAGINARY_PART}
_INVERSES = {Function.SIN: Function.ARCSIN, Function.COS: Function.ARCCOS, Function.TAN: Function.ARCTAN}
_OF_ONE_FACTOR = (Function.DET, Function.TRACE, Function.RANK, Function.GCD)
_ENCLOSURES = {r"\lvert": Function.ABS, r"\lVert": Function.NORM, r"\lfloor": Function.FLOOR, r"\lceil": Function.CEIL}
_BRACKETS = ("(", "[", "{")
_MATRICES = ("matrix", "bmatrix", "pmatrix", "smallmatrix", "vmatrix", "array")
_OTHERWISE = ("otherwise", "else", "sinon", "sonst", "ellers", "altrimenti", "иначе")


def _braces(parser: Parser) -> Node:
    inside = parser.enclosed()
    (top, *rest), marks = split(inside, (r"\over", r"\choose"))
    if len(marks) != 1:
        return parser.read(inside)
    parts = parser.read(top), parser.read(rest[0])
    return Quotient(*parts) if marks[0].text == r"\over" else Call(Function.BINOMIAL, parts)


def _brackets(parser: Parser) -> Node:
    is_square = parser.next == "["
    items = [parser.read(item) for item in split(parser.enclosed(), (",",))[0]]
    if items[1:]:
        return Row(tuple(items))
    if isinstance(inner := items[0], Matrix) and not inner.has_brackets:
        return Matrix(inner.rows)
    at = parser.at
    lower, upper = parser.scripts()
    if lower and upper:
        # A limit may name its variable, as in x=0.
        ends = tuple(parser.read(split(limit, ("=",))[0][-1]) for limit in (lower, upper))
        return Evaluation(only_variable(inner), ends, inner)
    parser.move_to(at)
    is_a_power = isinstance(inner, Power) and isinstance(inner.base, Symbol)
    if is_square and is_a_power and not (upper or parser.notation.only_letters) and parser.starts_factor():
        raise NotUnderstood("this may ask for a coefficient")
    is_a_modulus = isinstance(inner, Number) or inner == product_of([Number("2"), Symbol(r"\pi")])
    if is_square and is_a_modulus and not (parser.next or parser.notation.only_letters):
        raise NotUnderstood("this may be a modulus")
    return Group(inner)


def _angle_brackets(parser: Parser) -> Node:
    """Around numbers they make a vector. Around letters they may be an inner product, a span or a mean."""
    row = Row(tuple(parser.read(item) for item in split(parser.enclosed(), (",",))[0]))
    if len(row.items) < 2 or free_symbols(row) or row.holds(Matrix) or any(item.holds(Row) for item in row.items):
        raise NotUnderstood("angle brackets are read only around a list of numbers")
    return row


def _bars(parser: Parser) -> Node:
    bar = parser.take()
    is_double = bar == "|" and parser.is_glued and bool(parser.accept("|"))
    parser.bars.append(bar)
    inner = parser.sum()
    for _ in range(1 + is_double):
        parser.expect(bar)
    parser.bars.pop()
    return _length(parser, Call(Function.NORM if is_double or bar != "|" else Function.ABS, (inner,)))


def _enclosure(parser: Parser) -> Node:
    function, inner = _ENCLOSURES[parser.next], parser.read(parser.enclosed())
    if function is Function.ABS and isinstance(inner, Matrix) and not inner.has_brackets:
        return Call(Function.DET, (Matrix(inner.rows),))
    return _length(parser, Call(function, (inner,)))


def _length(parser: Parser, length: Call) -> Node:
    if parser.next == "^":
        at = parser.at
        lower, upper = parser.scripts()
        if not lower:
            parser.move_to(at)
            return length
        return Power(_of_kind(length, lower), parser.read(upper))
    return _of_kind(length, parser.argument()) if parser.accept("_") else length


def _of_kind(length: Call, subscript: Sequence[Token]) -> Node:
    if text_of(subscript) not in ("2", "F"):
        raise NotUnderstood("only the Euclidean norm is known")
    return length


def _fraction(parser: Parser) -> Node:
    parser.take()
    top, bottom = parser.argument(), parser.argument()
    return derivative(parser, top, bottom) or Quotient(parser.read(top), parser.read(bottom))


def _binomial(parser: Parser) -> Node:
    parser.take()
    return Call(Function.BINOMIAL, (parser.read(parser.argument()), parser.read(parser.argument())))


def _root(parser: Parser) -> Node:
    parser.take()
    degree = (parser.read(parser.enclosed()),) if parser.next == "[" else ()
    return Call(Function.ROOT, (parser.read(parser.enclosed() if parser.next == "(" else parser.argument()), *degree))


def _annotated(parser: Parser) -> Node:
    is_cancelled = "cancel" in parser.take()
    inner = parser.read(parser.argument())
    if any(parser.scripts()) and is_cancelled:
        raise NotUnderstood("what is cancelled leaves something behind")
    return Group(inner)


def _function(parser: Parser) -> Node:
    name = parser.take()
    function, (lower, upper) = _NAMED[name], parser.scripts()
    if function in (Function.MIN, Function.MAX) and (lower or parser.next not in (*_BRACKETS, r"\{")):
        return Application(Symbol(name, text_of(lower)), (parser.product(),))
    if lower and function is not Function.LOG:
        raise NotUnderstood(f"{name} has a subscript")
    arguments = _arguments(parser, function) + ((parser.read(lower),) if lower else ())
    if not upper:
        return Call(function, arguments)
    exponent = parser.read(upper)
    if exponent != Negative(Number("1")):
        return Power(Call(function, arguments), exponent)
    if function not in _INVERSES:
        raise NotUnderstood("this may be an inverse or a reciprocal")
    return Call(_INVERSES[function], arguments)


def _arguments(parser: Parser, function: Function) -> tuple[Node, ...]:
    """Without brackets, `\\sin 2x \\cos x` is the sine of 2x."""
    if parser.next in (*_BRACKETS, r"\{"):
        items = tuple(parser.read(item) for item in split(parser.enclosed(), (",",))[0])
        return (Row(items),) if items[1:] and function is not Function.COVARIANCE else items
    first, factors = parser.at, [parser.signed(parser.factor)]
    while parser.starts_factor() and (starts_symbol(parser.next) or isinstance(factors[-1], Number)):
        if function in _OF_ONE_FACTOR:
            raise NotUnderstood(f"{function.value[1:]} needs brackets here")
        if parser.next in _NAMED or parser.next[-1].isdigit():
            break
        factors.append(parser.factor())
    if parser.next == "/" and parser.peek(1) not in _NAMED:
        raise NotUnderstood(f"{function.value[1:]} needs brackets here")
    return (parser.placed(product_of(factors), first),)


def _rows(parser: Parser) -> list[list[Sequence[Token]]]:
    is_array = parser.next == r"\begin{array}"
    inside = parser.within(parser.enclosed())
    if is_array:
        inside.argument()
    return [split(row, ("&",))[0] for row in split(inside.tokens[inside.at : -1], ("\\\\",))[0] if row]


def _matrix(parser: Parser) -> Node:
    environment = parser.next[7:-1]
    rows = tuple(Row(tuple(map(parser.read, row))) for row in _rows(parser))
    if len({len(row.items) for row in rows}) != 1:
        raise NotUnderstood("the rows of a matrix differ in length")
    if parser.accept("_") and r"\times" not in text_of(parser.argument()):
        raise NotUnderstood("a matrix has a subscript")
    matrix = Matrix(rows, environment[0] in "bpv")
    return Call(Function.DET, (matrix,)) if environment == "vmatrix" else matrix


def _cases(parser: Parser) -> Node:
    values: list[Node] = []
    conditions: list[Comparison] = []
    for value, *rest in _rows(parser):
        written = [token for cell in rest for token in cell if token.text not in (",", ".")]
        words = " ".join(word_of(token.text) for token in written).split()
        sides, relations = split([token for token in written if not word_of(token.text)], _COMPARISONS)
        if len(conditions) < len(values) or not (relations or any(word.strip(",.") in _OTHERWISE for word in words)):
            raise NotUnderstood("the condition of a case cannot be read")
        values.append(parser.read(value[:-1] if value and value[-1].text == "," else value))
        if relations:
            conditions.append(Comparison(tuple(map(parser.read, sides)), tuple(mark.text for mark in relations)))
    if not conditions:
        raise NotUnderstood("no case has a condition")
    return Cases(tuple(values), tuple(conditions))


CONSTRUCTS: dict[str, Construct] = {
    "{": _braces,
    "(": _brackets,
    "[": _brackets,
    r"\langle": _angle_brackets,
    "|": _bars,
    r"\|": _bars,
    r"\frac": _fraction,
    r"\binom": _binomial,
    r"\sqrt": _root,
    r"\begin{cases}": _cases,
    **dict.fromkeys((r"\underbrace", r"\overbrace", r"\cancel", r"\bcancel"), _annotated),
    **dict.fromkeys(_ENCLOSURES, _enclosure),
    **dict.fromkeys(_NAMED, _function),
    **dict.fromkeys((rf"\begin{{{name}}}" for name in _MATRICES), _matrix),
}
