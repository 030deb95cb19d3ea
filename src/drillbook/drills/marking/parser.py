"""Parses what a learner types, such as 3/sqrt(10) or 6(3x+1). It is no TeX: `x^10` is a tenth power.

list    = sum {"," sum}
sum     = product {("+" | "-") product}
product = signed {("*" | "/") signed | power}
signed  = {"+" | "-"} power
power   = atom {"%" | "°" | "!"} ["^" signed]
atom    = number | name | "(" list ")" | "|" sum "|" | function ["^" signed] argument
"""

from drillbook.drills.marking.conventions import Conventions, Unclear
from drillbook.drills.marking.formula import TypedTerm, last_place, number
from drillbook.drills.marking.tokens import TypedToken, tokens_of, with_commas_for_spaces

_DEEPEST = 30
_ONE = number("1")
_MINUS_ONE = TypedTerm("negative", (_ONE,))


def parse_typed(text: str, variables: tuple[str, ...], conventions: Conventions, is_a_list: bool = False) -> TypedTerm:
    """One reading of a text that is in one spelling. Raises Unclear."""
    tokens = tokens_of(text, variables, conventions)
    parser = TypedParser(text, with_commas_for_spaces(text, tokens, conventions) if is_a_list else tokens, conventions)
    term = parser.entries()
    parser.close("end")
    return term


def bracketed(term: TypedTerm) -> TypedTerm:
    return term if term.kind == "list" else TypedTerm("()", (term,))


def unbracketed(term: TypedTerm) -> TypedTerm:
    return term.operands[0] if term.kind == "()" else term


class TypedParser:
    """A recursive descent, with a method for each rule of the grammar."""

    def __init__(self, text: str, tokens: list[TypedToken], conventions: Conventions) -> None:
        self.text, self.conventions = text, conventions
        self.tokens = [*tokens, TypedToken("end", len(text), len(text))]
        self.at = self.depth = self.open_bars = 0

    @property
    def next(self) -> str:
        return self.tokens[self.at].kind

    def take(self) -> TypedToken:
        self.at += 1
        return self.tokens[self.at - 1]

    def missing(self, what: str) -> Unclear:
        before = self.text[: self.tokens[self.at].start].strip()
        return Unclear(f"{what} is missing after “{before}”." if before else f"{what} is missing at the start.")

    def close(self, kind: str) -> None:
        if self.next == ")" and kind == "end":
            raise Unclear("A bracket is closed that was never opened.")
        if self.next != kind:
            raise self.missing("A sign such as + or *" if self.next == "number" else f"The closing {kind}")
        self.take()

    def entries(self) -> TypedTerm:
        entries = [self.sum()]
        while self.next == ",":
            self.take()
            entries.append(self.sum())
        return TypedTerm("list", tuple(entries)) if entries[1:] else entries[0]

    def sum(self) -> TypedTerm:
        term = self.product()
        while self.next in ("+", "-"):
            term = TypedTerm(self.take().kind, (term, self.product()))
        return term

    def is_at_a_factor(self) -> bool:
        """One that needs no sign before it. A number does, since x2 may be a square; but 7!3! is clear."""
        if self.next == "number":
            return self.tokens[self.at - 1].kind == "!"
        return self.next in ("name", "function", "(") or (self.next == "|" and not self.open_bars)

    def touches_a_factor(self) -> bool:
        return self.is_at_a_factor() and self.tokens[self.at - 1].end == self.tokens[self.at].start

    def with_touching_factors(self, term: TypedTerm, sign: str) -> TypedTerm:
        """What follows a / or a ^ may end before each sort of factor, as in `e^-2x(1-2x)`."""
        longer = term
        while self.touches_a_factor() and self.conventions.allow(f"{sign} takes in a {self.next}"):
            longer = TypedTerm("*", (longer, self.power()))
        return term if longer is term else bracketed(longer)

    def product(self) -> TypedTerm:
        term = self.signed()
        while self.next in ("*", "/") or self.is_at_a_factor():
            sign = self.take().kind if self.next in ("*", "/") else ""
            term = self.divided(term) if sign == "/" else self.times(term, sign)
        return term

    def times(self, left: TypedTerm, sign: str) -> TypedTerm:
        return TypedTerm("*", (left, self.signed()), sign)

    def divided(self, top: TypedTerm) -> TypedTerm:
        bottom = self.with_touching_factors(self.signed(), "/")
        if bottom.kind == "%" and top.kind != "%" and not self.conventions.allow("1/2% is 1/(2%)"):
            return TypedTerm("%", (bracketed(TypedTerm("/", (top, *bottom.operands))),))
        return TypedTerm("/", (top, bottom))

    def signed(self) -> TypedTerm:
        self.depth += 1
        if self.depth > _DEEPEST:
            raise Unclear("This is too long.")
        sign = self.take().kind if self.next in ("+", "-") else ""
        term = self.signed() if sign else self.power()
        self.depth -= 1
        return TypedTerm("negative", (term,)) if sign == "-" else term

    def power(self) -> TypedTerm:
        base = self.atom()
        while self.next in ("%", "°", "!"):
            base = TypedTerm(self.take().kind, (base,))
        if self.next != "^":
            return base
        self.take()
        exponent = self.signed()
        if (base.kind == "number" or base.text == "e") and exponent.kind != "()" and self.next == "name":
            exponent = self.with_touching_factors(exponent, "^")
        # Nobody writes x^1/2 for x/2, but x^2/2 is never x.
        may_be_divided = exponent in (_ONE, _MINUS_ONE) or (base.text == "e" and not last_place(exponent))
        if may_be_divided and self.next == "/" and self.conventions.allow("x^1/2 is x^(1/2)"):
            self.take()
            exponent = bracketed(TypedTerm("/", (exponent, self.signed())))
        return TypedTerm("^", (base, exponent))

    def atom(self) -> TypedTerm:
        if self.next not in ("number", "name", "function", "(", "|"):
            raise self.missing("A number")
        token = self.take()
        if token.kind == "(":
            inside = self.entries()
            self.close(")")
            return bracketed(inside)
        if token.kind == "|":
            self.open_bars += 1
            inside = self.sum()
            self.open_bars -= 1
            self.close("|")
            return TypedTerm("abs", (inside,))
        return self.call(token.term) if token.kind == "function" else token.term

    def call(self, function: TypedTerm) -> TypedTerm:
        if function.kind == "frac":
            return bracketed(TypedTerm("/", (self.brackets(), self.brackets())))
        if function.kind == "binom":
            return TypedTerm("binom", (unbracketed(self.brackets()), unbracketed(self.brackets())))
        if self.next != "^":
            return self.applied(function)
        self.take()
        # In sin^2(x) the bracket is no factor of the exponent.
        exponent = self.signed()
        has_an_inverse = function.kind in ("sin", "cos", "tan")
        if has_an_inverse and unbracketed(exponent) == _MINUS_ONE:
            return self.applied(TypedTerm(f"arc{function.kind}"))
        return TypedTerm("^", (self.applied(function), exponent))

    def brackets(self) -> TypedTerm:
        if self.next != "(":
            raise self.missing("A bracket")
        return self.atom()

    def applied(self, function: TypedTerm) -> TypedTerm:
        argument = unbracketed(self.atom() if self.next == "(" else self.bare_argument(function.kind))
        if function.kind == "log" and argument.kind == "list" and len(argument.operands) == 2:
            return TypedTerm("log", argument.operands[:: self.conventions.choose("log(8, 2) or log(2, 8)", (1, -1))])
        if function.operands == (TypedTerm("name", text="e"),):
            return TypedTerm("ln", (argument,))
        return TypedTerm(function.kind, (argument, *function.operands))

    def bare_argument(self, function: str) -> TypedTerm:
        """With no brackets, `sin 2x` is usually sin(2x), and `√2x` usually √2 times x."""
        is_a_root = function in ("sqrt", "cbrt")
        term = self.signed()
        if self.next == "name" and self.conventions.choose(f"{function} 2x", (not is_a_root, is_a_root)):
            while self.next == "name":
                term = TypedTerm("*", (term, self.power()))
        if self.next == "/" and not is_a_root and self.conventions.allow("ln 7/2 is ln(7/2)"):
            self.take()
            term = TypedTerm("/", (term, self.signed()))
        return term
