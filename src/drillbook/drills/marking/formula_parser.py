"""Parses a typed formula, such as (X'X)^-1 X'y. To the grammar of `parser.py` it adds these.

atom = (… | "‖" sum "‖" | symbol "(" list ")" | ("sum" | "prod") ["_" index ["^" atom]] product) {"'"}
"""

from drillbook.drills.marking.conventions import Conventions, Unclear
from drillbook.drills.marking.formula import TypedTerm, last_place, number
from drillbook.drills.marking.parser import TypedParser, bracketed, unbracketed
from drillbook.drills.marking.symbols import Vocabulary, formula_tokens

_OF_TWO = {"dot": "·", "pow": "^", "max": "max", "min": "min"}


def parse_formula(text: str, vocabulary: Vocabulary, conventions: Conventions) -> TypedTerm:
    """One reading of an expression that is in the spelling of formulas. Raises Unclear."""
    parser = _FormulaParser(text, vocabulary, conventions)
    term = parser.sum()
    parser.close("end")
    if any(part.kind == "list" for part in parts_of(term)):
        raise Unclear("A list stands where one value is wanted.")
    return term


def parts_of(term: TypedTerm) -> list[TypedTerm]:
    """The term and all that it holds."""
    return [term, *(part for operand in term.operands for part in parts_of(operand))]


class _FormulaParser(TypedParser):
    def __init__(self, text: str, vocabulary: Vocabulary, conventions: Conventions) -> None:
        super().__init__(text, formula_tokens(text, vocabulary, conventions), conventions)
        self.usual_range, self.open_norms = vocabulary.usual_range, 0

    def is_at_a_factor(self) -> bool:
        return super().is_at_a_factor() or (self.next == "‖" and not self.open_norms)

    def times(self, left: TypedTerm, sign: str) -> TypedTerm:
        is_a_dot = sign and self.text[self.tokens[self.at - 1].start] == "·"
        return TypedTerm("·", (left, self.signed())) if is_a_dot else super().times(left, sign)

    def atom(self) -> TypedTerm:
        term = self.norm() if self.next == "‖" else super().atom()
        while self.next == "'":
            if last_place(term):
                raise Unclear("Put brackets around what is transposed.")
            term = TypedTerm("transpose", (term,))
            if self.take().term.kind == "inv":
                term = TypedTerm("inv", (term,))
        return term

    def norm(self) -> TypedTerm:
        self.take()
        self.open_norms += 1
        inside = self.sum()
        self.open_norms -= 1
        self.close("‖")
        return TypedTerm("norm", (inside,))

    def brackets(self) -> TypedTerm:
        """TeX needs none around one letter, and what follows the bracket belongs to the whole."""
        return super().atom()

    def call(self, function: TypedTerm) -> TypedTerm:
        return self.series(function.kind) if function.kind in ("sum", "prod") else super().call(function)

    def applied(self, function: TypedTerm) -> TypedTerm:
        is_plain = function.kind != "symbol" and function.kind not in _OF_TWO
        if self.next != "(":
            if not is_plain:
                raise self.missing("A bracket")
            return super().applied(function)
        if function.kind == "symbol":
            return TypedTerm("apply", (function, *self.arguments()))
        inside = unbracketed(self.brackets())
        arguments = inside.operands if inside.kind == "list" else (inside,)
        if is_plain:
            is_natural = function.operands == (TypedTerm("name", text="e"),)
            return TypedTerm("ln", (inside,)) if is_natural else TypedTerm(function.kind, (inside, *function.operands))
        if len(arguments) != 2:
            raise Unclear(f"{function.kind} takes two values.")
        if function.kind in ("max", "min"):
            return TypedTerm(function.kind, arguments)
        return bracketed(TypedTerm(_OF_TWO[function.kind], tuple(map(bracketed, arguments))))

    def arguments(self) -> list[TypedTerm]:
        """Of a function of the note. A bar parts them as a comma does, as in q(z | x)."""
        self.open_bars += 1
        arguments: list[TypedTerm] = []
        while not arguments or self.next in (",", "|"):
            self.take()
            arguments.append(self.sum())
        self.open_bars -= 1
        self.close(")")
        return arguments

    def series(self, kind: str) -> TypedTerm:
        is_bare = self.next != "_"
        index, low, high = self.limits()
        may_end_sooner = is_bare and self.next == "(" and self.conventions.allow("sum(…) ends at its bracket")
        return TypedTerm(kind, (self.brackets() if may_end_sooner else self.product(), index, low, high))

    def limits(self) -> tuple[TypedTerm, TypedTerm, TypedTerm]:
        index, low, high = self.usual_range or (None, number("1"), None)
        if self.next == "_":
            self.take()
            is_bracketed = self.next == "(" and bool(self.take())
            index = self.take().term if self.next == "name" else None
            if is_bracketed and self.next == "=":
                self.take()
                low = self.sum()
            if is_bracketed:
                self.close(")")
        if self.next == "^":
            self.take()
            high = unbracketed(self.brackets())
        if not (index and index.kind == "symbol" and high):
            raise Unclear("Say what the sum runs over, as in sum_(i=1)^n.")
        return index, low, high
