"""Reads one LaTeX expression into a tree. What could mean two things is not read at all."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from drillbook import limits

_TOKEN = re.compile(
    r"\\(?:begin|end) *\{[^{}]*\}|\\(?:text|mathrm|operatorname|textrm) *\{ *[A-Za-z]+ *\}|\\[A-Za-z]+|\\.|\S",
    re.DOTALL,
)
_IGNORED = re.compile(r"\\(?:left|right|[Bb]igg?[lr]?|displaystyle|textstyle|q?quad|boxed|[,;:! \n])|~")
_NUMBER = re.compile(r"(?:0|[1-9][0-9]{0,199})(?:\.[0-9]{1,50})?|\.[0-9]{1,50}")
_SAME_AS = {
    **{r"\dfrac": r"\frac", r"\tfrac": r"\frac", r"\lVert": r"\|", r"\rVert": r"\|", r"\Vert": r"\|", "‖": r"\|"},
    **{r"\lvert": "|", r"\rvert": "|", r"\vert": "|", "−": "-", "·": r"\cdot", "⋅": r"\cdot", "×": r"\times"},
    **{r"\div": "/", "÷": "/", r"\top": "T", r"\intercal": "T", r"\dbinom": r"\binom", r"\tbinom": r"\binom"},
}
_GREEK = frozenset(
    "\\" + name
    for name in """alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi rho
    sigma tau upsilon phi varphi chi psi omega Gamma Theta Lambda Xi Pi Sigma Phi Psi Omega ell""".split()
)
_DECORATIONS = frozenset(
    "\\" + name for name in "hat widehat bar tilde vec mathbf boldsymbol bm pmb mathcal mathsf mathit".split()
)
_FUNCTIONS = {"det": "det", "tr": "trace", "trace": "trace", "rank": "rank", "gcd": "gcd", "min": "min", "max": "max"}
_BRACKETS = {"(": ")", "[": "]", "{": "}"}
_ENCLOSURES = {
    "|": ("|", "abs"),
    r"\|": (r"\|", "norm"),
    r"\lfloor": (r"\rfloor", "floor"),
    r"\lceil": (r"\rceil", "ceil"),
}
_MATRICES = {"matrix", "bmatrix", "pmatrix", "smallmatrix", "vmatrix", "array"}


class Node(NamedTuple):
    """`text` is a name, a number as written, or the signs between a product's factors (" " where there is none)."""

    op: str
    parts: tuple["Node", ...] = ()
    text: str = ""

    def walk(self) -> list["Node"]:
        return [self, *(node for part in self.parts for node in part.walk())]


class NotUnderstood(Exception):
    pass


class TooLarge(Exception):
    pass


@lru_cache(maxsize=2048)
def parse(tex: str) -> Node:
    if len(tex) > limits.EXPRESSION_CHARACTERS:
        raise TooLarge(f"it is over {limits.EXPRESSION_CHARACTERS:,} characters long")
    parser = _Parser(tex)
    node = parser.sum()
    parser.expect("")
    return node


def number_of(node: Node) -> Fraction:
    return Fraction(node.text) if "." in node.text else Fraction(int(node.text))


class _Parser:
    def __init__(self, tex: str) -> None:
        self.tokens: list[str] = []
        self.glued: list[bool] = []  # to the token before, with no space between
        end = -1
        for found in _TOKEN.finditer(tex):
            if not _IGNORED.fullmatch(found[0]):
                self.tokens.append(_SAME_AS.get(found[0], found[0].replace(" ", "")))
                self.glued.append(found.start() == end)
                end = found.end()
        self.tokens.append("")
        self.glued.append(False)
        self.at = self.depth = 0
        self.closers: list[str] = []

    @property
    def next(self) -> str:
        return self.tokens[self.at]

    def take(self) -> str:
        if not self.next:
            raise NotUnderstood("it ends too soon")
        self.at += 1
        return self.tokens[self.at - 1]

    def accept(self, *tokens: str) -> str:
        return self.take() if self.next in tokens else ""

    def expect(self, token: str) -> None:
        if self.next != token:
            raise NotUnderstood(f'"{self.next}" is not understood here' if self.next else f'"{token}" is missing')
        self.at += bool(token)

    def sum(self) -> Node:
        terms = [self.term()]
        while self.accept("+") or self.next == "-":
            terms.append(self.term())
        return terms[0] if len(terms) == 1 else Node("sum", tuple(terms))

    def term(self) -> Node:
        return Node("negative", (self.product(),)) if self.accept("-") else self.product()

    def product(self) -> Node:
        factors, signs = [self.factor()], ""
        while (sign := self.accept(r"\cdot", r"\times", "/")) or self.starts_factor():
            if not sign and (signs.endswith("/") or self.next.isdigit()):
                raise NotUnderstood("a product needs \\cdot or brackets here")
            factor = Node("negative", (self.factor(),)) if sign and self.accept("-") else self.factor()
            is_plain_fraction = factor.op == "fraction" and all(part.op == "number" for part in factor.parts)
            if not sign and factors[-1].op == "number" and is_plain_fraction:
                raise NotUnderstood("this may be a mixed number or a product")
            factors.append(factor)
            signs += {r"\cdot": "·", r"\times": "×"}.get(sign, sign or " ")
        return Node("product", tuple(factors), signs) if signs else factors[0]

    def starts_factor(self) -> bool:
        closes = self.next.startswith(r"\end") or self.next in self.closers[-1:]
        return not closes and self.next not in ("", "+", "-", ",", "&", r"\\", ")", "]", "}")

    def factor(self) -> Node:
        self.depth += 1
        if self.depth > limits.NESTING:
            raise TooLarge(f"it is nested more than {limits.NESTING} deep")
        node = self.atom()
        if node.op == "norm" and self.accept("_") and self.script() not in ("2", "F"):
            raise NotUnderstood("only the Euclidean norm is known")
        if self.accept("^"):
            exponent = self.argument()
            is_transpose = exponent.op == "name" and exponent.text in ("T", r"\mathsf{T}", r"\text{T}")
            node = Node("transpose", (node,)) if is_transpose else Node("power", (node, exponent))
        if mark := self.accept("!", r"\%"):
            node = Node("factorial" if mark == "!" else "percent", (node,))
        self.depth -= 1
        return node

    def argument(self) -> Node:
        """What TeX takes as one: a group, or a single token."""
        if self.next == "{":
            return self.factor_in_braces()
        token = self.take()
        if not (token.isalnum() or token in _GREEK):
            raise NotUnderstood(f'"{token}" is not understood here')
        return Node("number" if token in "0123456789" else "name", text=token)

    def factor_in_braces(self) -> Node:
        self.take()
        return self.enclosed("}")

    def enclosed(self, closer: str) -> Node:
        self.closers.append(closer)
        items = [self.sum()]
        while closer in (")", "]") and self.accept(","):
            items.append(self.sum())
        self.expect(self.closers.pop())
        return items[0] if len(items) == 1 else Node("list", tuple(items))

    def script(self) -> str:
        """A subscript or the argument of a decoration, as text."""
        if not self.accept("{"):
            return self.take()
        text, depth = "", 1
        while depth := depth + {"{": 1, "}": -1}.get(token := self.take(), 0):
            text += token
        return text

    def atom(self) -> Node:
        token = self.take()
        word = token.partition("{")[2][:-1] or token.lstrip("\\")
        if token in "0123456789.":
            return self.number(token)
        if token in _BRACKETS:
            inner = self.enclosed(_BRACKETS[token])
            return Node("group", (inner,)) if token != "{" and inner.op in ("number", "fraction") else inner
        if token == "|" and self.glued[self.at] and self.accept("|"):
            inner = self.enclosed("|")
            self.expect("|")
            return Node("norm", (inner,))
        if token in _ENCLOSURES:
            return Node(_ENCLOSURES[token][1], (self.enclosed(_ENCLOSURES[token][0]),))
        if token in (r"\frac", r"\binom"):
            return Node("fraction" if token == r"\frac" else "binomial", (self.argument(), self.argument()))
        if token == r"\sqrt":
            degree = self.enclosed("]") if self.accept("[") else Node("number", text="2")
            return Node("root", (self.argument(), degree))
        if token.startswith(r"\begin") and word in _MATRICES:
            return self.matrix(word)
        if token[0] == "\\" and word.lower() in _FUNCTIONS:
            return self.function(_FUNCTIONS[word.lower()])
        return self.name(token, word)

    def number(self, text: str) -> Node:
        while self.glued[self.at] and self.next in "0123456789.":
            text += self.take()
        if not _NUMBER.fullmatch(text):
            raise NotUnderstood(f"{text[:20]} is not a plain number")
        return Node("number", text=text)

    def function(self, name: str) -> Node:
        bracketed = self.next in _BRACKETS
        node = Node(name, (self.atom() if bracketed else self.factor(),))
        if not bracketed and self.starts_factor():
            raise NotUnderstood(f"{name} needs brackets here")
        return node

    def name(self, token: str, word: str) -> Node:
        if token in _DECORATIONS:
            token += f"{{{self.script()}}}"
        elif token.endswith("}") and not token.startswith((r"\begin", r"\end")):
            token = rf"\text{{{word}}}"
        elif not (token.isalpha() or token in _GREEK):
            raise NotUnderstood(f'"{token}" is not understood')
        while True:
            ahead = "".join(self.tokens[self.at : self.at + 4])
            if self.accept("_"):
                token += f"_{{{self.script()}}}"
            elif ahead.startswith(("^*", "^+", "^{*}", "^{+}", r"^\star", r"^\ast", r"^\dagger")):
                token += self.take() + self.script()
            elif self.accept("'"):
                token += "'"
            else:
                return Node("name", text=token)

    def matrix(self, environment: str) -> Node:
        if environment == "array":
            self.script()
        end, rows = rf"\end{{{environment}}}", []
        self.closers.append(end)
        while not self.accept(end):
            cells = [self.sum()]
            while self.accept("&"):
                cells.append(self.sum())
            rows.append(Node("row", tuple(cells)))
            if self.next != end:
                self.expect(r"\\")
        self.closers.pop()
        if len({len(row.parts) for row in rows}) != 1:
            raise NotUnderstood("the rows of a matrix differ in length")
        if self.accept("_") and r"\times" not in self.script():
            raise NotUnderstood("a matrix has a subscript")
        return Node("det", (Node("matrix", tuple(rows)),)) if environment == "vmatrix" else Node("matrix", tuple(rows))
