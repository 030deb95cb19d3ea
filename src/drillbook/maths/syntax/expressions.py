"""The core of the parser: sums, products, powers and names. What could mean two things is not read."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from drillbook.maths.syntax import lexicon
from drillbook.maths.syntax.cursor import Cursor, text_of
from drillbook.maths.syntax.tokens import Token, is_letter, split, starts_symbol, word_of
from drillbook.maths.syntax.tree import (
    Application,
    Call,
    Derivative,
    Function,
    Group,
    Negative,
    Node,
    NotUnderstood,
    Number,
    Power,
    Product,
    Quotient,
    Sign,
    Sum,
    Symbol,
    TooLarge,
    Transpose,
    is_power_of_ten,
    only_variable,
)
from drillbook.model import limits

SomeNode = TypeVar("SomeNode", bound=Node)
_NUMBER = re.compile(r"(?:0|[1-9][0-9]{0,199})(?:,[0-9]{1,50}){0,20}(?:\.[0-9]{1,50})?|\.[0-9]{1,50}")
_SIGNS = {sign.value: sign for sign in Sign}
_TRANSPOSES = ("T", r"\mathsf{T}", r"\text{T}", r"\mathbf{T}")
_NAME_MARK = re.compile(r"\\cdot|\+|\\star|\\dagger")  # a star is read as a dot
_UPPER_INDEX = re.compile(r"\((?:[0-9]+|[a-zA-Z](?:[-+]1)?)\)|\[[a-zA-Z0-9+-]{1,3}\]")
_PRIMES = re.compile(r"(?:\\prime|')+")
_SUFFIXES = {"!": Function.FACTORIAL, r"\%": Function.PERCENT, r"\degree": Function.DEGREES}
_EMPHASES = (r"\mathbf", r"\boldsymbol", r"\underline")
_ARGUMENT_MARKS = (",", ";")
_ENDINGS = frozenset(("", "+", "-", ",", "&", "\\\\", ")", "]", "}", *_SIGNS))


class Notation(Struct):
    """How a text is to be read, and what reading it has shown."""

    functions: frozenset[str] = frozenset("f")  # names that are applied to whatever bracket follows them
    only_letters: bool = False  # each letter is a variable, as in a drill block
    has_densities: bool = False  # `p(x)` is a probability
    has_number_factors: bool = False  # `p 2^n` is a product
    maybe_applied: set[str] = set()  # names that were read as a factor before a bracket


def name_of(function: Symbol) -> str:
    """The name under which `Notation` lists a function. All of f_1, f_2 and f_x have one."""
    return f"{function.base}_" if function.lower else function.base


# Reads what opens with the next token. It gives None, and takes no token, if that is an ordinary name after all.
Construct = Callable[["Parser"], Node | None]


class Parser(Cursor):
    """A recursive descent. It knows no construct itself, and is given each under the token that opens it."""

    def __init__(
        self, tokens: Sequence[Token], notation: Notation, constructs: Mapping[str, Construct], depth: int = 0
    ) -> None:
        super().__init__(tokens)
        self.notation, self.constructs, self.depth = notation, constructs, depth
        self.bars: list[str] = []  # those that are open
        self.integrals = 0  # that still wait for their "dx"

    def within(self, tokens: Sequence[Token]) -> "Parser":
        """A parser for tokens that were taken from this one, such as an argument."""
        return Parser(tokens, self.notation, self.constructs, self.depth)

    def read(self, tokens: Sequence[Token]) -> Node:
        """The expression that those tokens make."""
        if len(tokens) == 1 and self.depth < limits.NESTING and (leaf := self._leaf(tokens[0])):
            return leaf
        return self.within(tokens).whole()

    @staticmethod
    def _leaf(token: Token) -> Node | None:
        """Most arguments, exponents and entries are one letter or digit, which needs no parser of its own."""
        text = token.text
        if len(text) == 1 and text.isascii() and text.isalnum():
            return (Number(text) if text.isdigit() else Symbol(text)).placed(token.start, token.end)
        return None

    def whole(self) -> Node:
        """The expression that all the remaining tokens make."""
        node = self.sum()
        self.expect("")
        return node

    def placed(self, node: SomeNode, first: int) -> SomeNode:
        """The node, placed from the token at `first` to the last one taken."""
        return node.placed(self.tokens[first].start, self.tokens[self.at - 1].end)

    def sum(self) -> Node:
        first = self.at
        terms: list[Node] = []
        while not terms or self.next in ("+", "-"):
            if self.next == "+":
                self.take()
            terms.append(self._term())
        return terms[0] if len(terms) == 1 else self.placed(Sum(tuple(terms)), first)

    def _term(self) -> Node:
        if self.next != "-":
            return self.product()
        first = self.at
        self.take()
        return self.placed(Negative(self.signed(self.product)), first)

    def signed(self, read: Callable[[], Node]) -> Node:
        """What `read` gives, with a minus before it if one stands there."""
        first = self.at
        return self.placed(Negative(read()), first) if self.accept("-") else read()

    def product(self) -> Node:
        first, factors = self.at, [self.factor()]
        signs: list[Sign] = []
        while True:
            if self.next in _SIGNS:
                sign = _SIGNS[self.take()]
                if self.is_at_differential():
                    break
                factors.append(self.signed(self.factor if sign is Sign.SLASH else partial(self._mapped, factors[-1])))
                if signs[-1:] == [Sign.SLASH] and is_power_of_ten(factors[-1]) and not self.notation.only_letters:
                    raise NotUnderstood("the power of ten may belong to the divisor")
            elif self.starts_factor():
                sign = Sign.NONE
                follows_a_factorial = self.tokens[self.at - 1].text == "!" and self.peek(1) == "!"  # as in 3!4!
                stands_apart = not (self.is_glued or isinstance(factors[-1], Number))
                may_be_a_number = follows_a_factorial or (self.notation.has_number_factors and stands_apart)
                if signs[-1:] == [Sign.SLASH] or (self.next[-1].isdigit() and not may_be_a_number):
                    raise NotUnderstood("a product needs \\cdot or brackets here")
                factors.append(self.factor())
                if isinstance(factors[-2], Number) and _is_plain_fraction(factors[-1]):
                    raise NotUnderstood("this may be a mixed number or a product")
            else:
                break
            signs.append(sign)
        return self.placed(Product(tuple(factors), tuple(signs)), first) if signs else factors[0]

    def _mapped(self, before: Node) -> Node:
        """After a dot or a cross, as in u · Av or u · 2v, a matrix or a number goes with the vector that follows it."""
        first, factor = self.at, self.factor()
        is_capital = isinstance(factor, Symbol) and factor.base.isupper()
        is_a_multiple = _is_vector(before) and isinstance(factor, Symbol | Number) and not _is_vector(factor)
        has_operand = self.starts_factor() and (self.next == "(" or self.next in lexicon.VECTOR_MARKS)
        if self.notation.only_letters or not ((is_capital or is_a_multiple) and has_operand):
            return factor
        return self.placed(Product((factor, self.factor()), (Sign.NONE,)), first)

    def starts_factor(self) -> bool:
        return not (self.next in _ENDINGS or self.next in self.bars[-1:] or self.is_at_differential())

    def is_at_differential(self) -> bool:
        return bool(self.integrals) and self.next == "d" and starts_symbol(self.peek(1))

    def factor(self) -> Node:
        self.depth += 1
        if self.depth > limits.NESTING:
            raise TooLarge(f"it is nested more than {limits.NESTING} deep")
        first = self.at
        node = self.placed(self._atom(), first)
        if self.next == "'" and isinstance(node, Group):
            while self.accept("'"):
                node = self.placed(Derivative(only_variable(node), node), first)
        if self.next == "^":
            self.take()
            node = self.placed(self._raised(node, self.argument()), first)
        if self.next in _SUFFIXES:
            node = self.placed(Call(_SUFFIXES[self.take()], (node,)), first)
        self.depth -= 1
        return node

    def _raised(self, base: Node, exponent: Sequence[Token]) -> Node:
        written = text_of(exponent)
        if written == r"\circ":
            return Call(Function.DEGREES, (base,))
        if written.removeprefix("-") in _TRANSPOSES and not (isinstance(base, Number) or base == Symbol("e")):
            return Power(Transpose(base), Negative(Number("1"))) if written[0] == "-" else Transpose(base)
        return Power(base, self.read(exponent))

    def _atom(self) -> Node:
        if (construct := self.constructs.get(self.next)) and (node := construct(self)):
            return node
        if self.next[-1:].isdigit():
            if not _NUMBER.fullmatch(text := self.take()):
                raise NotUnderstood(f"{text[:20]} is not a plain number")
            return Number(text)
        if self.next in _EMPHASES and self.peek(1) == "{" and self.peek(3) == "}" and _is_no_vector(self.peek(2)):
            self.take()
            return self.read(self.enclosed())
        symbol = self.symbol()
        if symbol.base.endswith("{0}"):  # the zero vector
            return Number("0")
        return self._application(symbol) if self.next == "(" else symbol

    def _application(self, symbol: Symbol) -> Node:
        """The symbol applied to the bracket after it, or alone if it is a factor, as it is in `f (1 - p)`."""
        bracket, is_glued = self.at, self.is_glued or self.tokens[self.at].end - self.tokens[self.at].start > 1
        inside = self.enclosed()
        is_named = (
            bool(word_of(symbol.base))
            or (is_glued and name_of(symbol) in self.notation.functions)
            or "'" in symbol.upper
        )
        arguments, _ = split(inside, _ARGUMENT_MARKS)
        if len(split(inside, ("|",))[1]) == 1:  # a condition, as in N(x | m, s)
            arguments, _ = split(inside, (*_ARGUMENT_MARKS, "|"))
        if self.notation.only_letters:
            is_applied = name_of(symbol) in self.notation.functions
        else:
            is_applied = is_named or bool(arguments[1:]) or self._is_one_name(inside)
        if is_applied:
            return Application(symbol, tuple(map(self.read, arguments)))
        if is_glued:
            self.notation.maybe_applied.add(name_of(symbol))
        self.move_to(bracket)
        return symbol

    def _is_one_name(self, tokens: Sequence[Token]) -> bool:
        """Nobody puts brackets around a lone factor."""
        inner = self.within(tokens)
        if len(tokens) == 1 or not starts_symbol(inner.next):
            return len(tokens) == 1
        inner.symbol()
        return not inner.next

    def symbol(self) -> Symbol:
        """A name, with the scripts that belong to it and are no exponent."""
        first = self.at
        symbol = self._unscripted()
        lower, upper = symbol.lower, symbol.upper
        while self.next in ("_", "^", "'"):
            mark, at = self.take(), self.at - 1
            script = "'" if mark == "'" else text_of(self.argument())
            if mark == "_" and not lower:
                lower = script
            elif mark == "_":
                raise NotUnderstood("a symbol has two subscripts")
            elif _PRIMES.fullmatch(script):
                upper += script.replace(r"\prime", "'")
            elif (
                _NAME_MARK.fullmatch(script) or self._is_upper_index(symbol, script) or _is_prior(symbol, lower, script)
            ):
                upper += script.replace(r"\cdot", "*")
            else:
                if self.next == "_" and not lower:  # as in x^2_i
                    before = self.at
                    self.take()
                    lower = text_of(self.argument())
                    self.tokens[before - 1] = replace(self.tokens[before - 1], end=self.tokens[self.at - 1].end)
                    del self.tokens[before : self.at]
                self.move_to(at)
                break
        return self.placed(Symbol(symbol.base, lower, upper), first)

    def _is_upper_index(self, symbol: Symbol, script: str) -> bool:
        is_an_order = script[:1] + script[-1:] == "()" and self.next == "(" and self.is_glued  # of a derivative
        is_index = is_an_order or _UPPER_INDEX.fullmatch(script) is not None
        return is_index and not self.notation.only_letters and symbol.base != "e"

    def _unscripted(self) -> Symbol:
        text = self.take()
        if text in lexicon.DECORATIONS:
            if self.depth > limits.NESTING:
                raise TooLarge(f"it is nested more than {limits.NESTING} deep")
            inner = self.within(self.argument() if self.next not in lexicon.DECORATIONS else [])
            inner.depth += 1
            if all(token.text.isalnum() for token in inner.tokens[:-1]) and inner.next:
                return Symbol(f"{text}{{{text_of(inner.tokens[:-1])}}}")
            decorated = inner.symbol()  # \hat{y_i} is \hat{y}_i
            inner.expect("")
            return Symbol(f"{text}{{{decorated.base}}}", decorated.lower, decorated.upper)
        if text == r"\Delta" and is_letter(self.next):
            return Symbol(rf"\Delta {self.take()}")
        if not starts_symbol(text):
            raise NotUnderstood(f'"{text}" is not understood')
        return Symbol(text)


def _is_prior(symbol: Symbol, lower: str, script: str) -> bool:
    """The minus of P_t^- is part of a name. That of e^-x is a sign, and that of NO_3^- a charge."""
    return script == "-" and (lower[:1].isalpha() or symbol.base.partition("{")[0] in lexicon.DECORATIONS)


def _is_no_vector(text: str) -> bool:
    """A number in bold is a result, unless it is a vector of zeros or of ones."""
    return text[-1:].isdigit() and text not in ("0", "1")


def _is_plain_fraction(node: Node) -> bool:
    return isinstance(node, Quotient) and isinstance(node.top, Number) and isinstance(node.bottom, Number)


def _is_vector(node: Node) -> bool:
    return isinstance(node, Symbol) and node.base.partition("{")[0] in lexicon.VECTOR_MARKS
