"""The names that a block has introduced, and how a formula that uses them is read."""

import re
from collections.abc import Mapping
from itertools import accumulate
from typing import NamedTuple

from drillbook.maths.syntax import lexicon, tex
from drillbook.maths.syntax.macros import Macros
from drillbook.maths.syntax.parser import Notation, name_of, parse
from drillbook.maths.syntax.tokens import tokenize
from drillbook.maths.syntax.tree import (
    Application,
    Binder,
    Derivative,
    Group,
    Node,
    NotUnderstood,
    Row,
    Symbol,
    TooLarge,
    product_of,
    ungrouped,
)

_MOST_PARTS = 200  # of a function that is written out, since each use may multiply their number
_WORD = r"[^\W\d_]\w*(?: [^\W\d_]{2,})*"
_COMMANDS = {"abs": r"\left|@\right|", "norm": r"\left\|@\right\|", "floor": r"\lfloor @ \rfloor"}
_COMMANDS |= {"ceil": r"\lceil @ \rceil", "^": "^{@}", "log2": r"\log_2(@)", "log10": r"\log_{10}(@)"}
_COMMANDS |= {name: rf"\{name}(@)" for name in "min max gcd arcsin arccos arctan sinh cosh tanh".split()}
_COMMANDS |= {name: rf"\operatorname{{{name}}}(@)" for name in ("rank", "trace")}
_COMMAND = re.compile(rf"(?:(?<![\\A-Za-z])(?:{'|'.join(name for name in _COMMANDS if name != '^')})|\^)(?=\()")
# These are read as commands too, but shown as they were typed.
_FUNCTIONS = "exp|ln|log|sin|cos|tan|sqrt|det|mean|eig"
_FUNCTION = re.compile(rf"(?<![\\A-Za-z])({_FUNCTIONS})(?=\()|\\(?:operatorname|text|mathrm)\{{(mean|eig)\}}")
# After a command's backslash, or as the whole of a subscript or of a \text, a word is part of another name.
_NO_PART_OF_A_NAME = r"(?<![\\_])(?<![^\W\d])(?<!_\{)(?<!text\{)(?<!math(?:it|rm)\{)"
_LONG_SCRIPT = re.compile(r"(?<=\^)(?:-(?:[0-9]+|[a-zA-Z](?![\w^]))|[0-9]+\.[0-9]+|[0-9]{2,})|(?<=_)[0-9]{2,}")
_POWER_OF_TEN = re.compile(r"(?<![\w.^])([0-9]+(?:\.[0-9]+)?)[eE]([-+]?[0-9]+)(?![\w.])")


class BlockFunction(NamedTuple):
    """What `let f(x) = …` or `answer f(x) = …` names."""

    variables: tuple[Symbol, ...]
    body: Node


class BlockNames:
    """Each letter is a variable, but for the longer names that the lines so far have introduced."""

    def __init__(self, macros: Macros) -> None:
        self.macros = macros
        self.symbols: set[Symbol] = set()
        self.words: dict[str, str] = {}  # a name such as TP, with its TeX
        self.phrases: dict[str, str] = {}  # a name such as P(A|B), with the symbol that stands in for it
        self.functions: dict[Symbol, BlockFunction] = {}

    def symbol_for(self, label: str) -> Symbol | None:
        """The symbol that the text is, if it is one."""
        try:
            node = self._parsed(self.in_tex(label))
        except (NotUnderstood, TooLarge):
            return None
        return node if isinstance(node, Symbol) else None

    def introduce(self, label: str) -> Symbol | None:
        """Makes a name of the label. A sum or a list cannot be one."""
        if self.symbol_for(label) is None and label and len(tex.split_at(label, ("+", "-", ","))) == 1:
            if re.fullmatch(_WORD, label):
                self.words[label] = _word_in_tex(label)
            else:
                plain = re.sub("[^A-Za-z0-9]", "", label)
                self.phrases[label] = rf"\mathit{{{plain}N{len(self.phrases)}}}"
        return self.symbol_for(label)

    def in_tex(self, text: str) -> str:
        """A formula as the card shows it. What was typed as in a program, such as `lr * abs(x)^(n+1)`, becomes TeX."""
        # `mu` is a Greek letter, unless m and u are names.
        words = {name[1:]: name for name in lexicon.GREEK if not self.symbols.issuperset(map(Symbol, name[1:]))}
        words |= self.words
        either = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
        own = "|".join(map(re.escape, self.words)) or "(?!)"
        text = re.sub(rf"\\(?:text|mathrm|mathit)\{{({own})\}}", r" \1 ", text).strip()

        def word(found: re.Match[str]) -> str:
            is_called = _FUNCTION.match(text, found.start()) or _COMMAND.match(text, found.start())
            is_an_exponent = text[: found.start()].endswith("^")
            return found[0] if is_called else f"{{{words[found[0]]}}}" if is_an_exponent else words[found[0]]

        text = re.sub(rf"{_NO_PART_OF_A_NAME}(?:{either})(?![^\W_])", word, text)
        if self.words:  # or two long names would look like one
            text = re.sub(r"(\\mathit\{[^{}]*\}|\w(?= \\mathit)) (?=\w|\\mathit)", r"\1\\,", text)
        if self.symbols.isdisjoint((Symbol("e"), Symbol("E"))):
            text = _POWER_OF_TEN.sub(_power_of_ten, text)
        text = re.sub(r"(?<=[0-9])%", r"\\%", text.replace("**", "^"))
        return _with_commands(_LONG_SCRIPT.sub(r"{\g<0>}", text))

    def read(self, text: str) -> Node:
        """The tree of a formula, with each function written out. Raises NotUnderstood or TooLarge."""
        node = self._parsed(self.in_tex(text))
        return ungrouped(self._written_out(node)) if self.functions else node

    def _parsed(self, text: str) -> Node:
        for phrase in sorted(self.phrases, key=len, reverse=True):
            pattern = " *".join(map(re.escape, self.in_tex(phrase).replace(" ", "")))
            text = re.sub(
                rf"(?<![\\_^]){pattern}(?!(?<=\w)\w)", f"{{{self.phrases[phrase]}}}".replace("\\", r"\\"), text
            )
        text = _FUNCTION.sub(lambda name: f"\\{name[1] or name[2]} ", self.macros.expand(text.strip().strip("$")))
        functions = frozenset(map(name_of, self.functions))
        return parse(tokenize(text, True), Notation(functions, only_letters=True, has_number_factors=True))

    def _function(self, name: Symbol) -> BlockFunction | None:
        """f' is the derivative of f, unless a line names it."""
        if name in self.symbols or not name.upper.endswith("'"):
            return self.functions.get(name)
        function = self._function(Symbol(name.base, name.lower, name.upper[:-1]))
        if function is None or function.variables[1:]:
            return None
        return function._replace(body=Derivative(function.variables[0], Group(function.body)))

    def _written_out(self, node: Node) -> Node:
        if isinstance(node, Symbol):
            named = self._function(node)
            return Group(named.body) if named else node
        if not isinstance(node, Application):
            return node.with_parts(self._written_out)
        arguments = tuple(map(self._written_out, node.arguments))
        if function := self._function(node.function):
            return Group(_applied(function, arguments))
        return product_of([node.function, Row(arguments) if arguments[1:] else Group(*arguments)])


def _word_in_tex(word: str) -> str:
    """`v0` and `n_pos` have a subscript, and `learning_rate` has none."""
    base, index = re.split(r"_|(?=[0-9])|$", word, maxsplit=1)
    if len(base) > 1 and f"\\{base}" not in lexicon.GREEK:
        return r"\mathit{" + re.sub("[_ ]", r"\\ ", word) + "}"
    return (f"\\{base}" if base[1:] else base) + (f"_{{{index.replace('_', ',')}}}" if index else "")


def _power_of_ten(found: re.Match[str]) -> str:
    if re.fullmatch("[2-9]e[-+][0-9]", found[0]):
        raise NotUnderstood(rf"{found[0]} may be {found[1]} \cdot 10^{{{found[2]}}} or {found[1]} e {found[2]}")
    return rf"({found[1]} \cdot 10^{{{int(found[2])}}})"


def _with_commands(text: str) -> str:
    for found in reversed(list(_COMMAND.finditer(text))):
        depths = accumulate({"(": 1, ")": -1}.get(sign, 0) for sign in text[found.end() :])
        if end := next((at for at, depth in enumerate(depths, found.end()) if not depth), 0):
            command = _COMMANDS[found[0]].replace("@", text[found.end() + 1 : end])
            text = text[: found.start()] + command + text[end + 1 :]
    return text


def _applied(function: BlockFunction, arguments: tuple[Node, ...]) -> Node:
    """Its body, with the arguments in place of its variables."""
    if len(arguments) != len(function.variables):
        raise NotUnderstood(f"a function of {len(function.variables)} is given {len(arguments)} arguments")
    changes: dict[Node, Node] = {old: new for old, new in zip(function.variables, arguments, strict=True) if old != new}
    parts = function.body.walk()
    bound = {part.variable for part in parts if isinstance(part, Binder | Derivative)}
    indexed = {
        Symbol(text) for part in parts if isinstance(part, Symbol) and part.lower for text in (part.base, part.lower)
    }
    for old, new in changes.items():
        is_renamed = isinstance(new, Symbol) and new not in parts and arguments.count(new) == 1
        if old in indexed or (not is_renamed and not bound.isdisjoint((old, *new.walk()))):
            raise NotUnderstood("with a sum, derivative or index in the function, its argument must be another name")
    body = _replaced(function.body, changes)
    if changes and len(body.walk()) > _MOST_PARTS:
        raise TooLarge("its functions are too long when they are written out")
    return body


def _replaced(node: Node, changes: Mapping[Node, Node]) -> Node:
    if (new := changes.get(node)) is None:
        return node.with_parts(lambda part: _replaced(part, changes))
    return new if isinstance(new, Symbol | Group) else Group(new)
