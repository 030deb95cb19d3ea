"""A note's chains: expressions that are said to be equal, also where one runs over several formulas."""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from drillbook.maths.syntax.parser import Notation, name_of, parse
from drillbook.maths.syntax.tokens import Token, tokenize
from drillbook.maths.syntax.tree import Application, Node, NotUnderstood, TooLarge
from drillbook.model.shown_formula import Extent
from drillbook.notes.analysis.formulas import Formula
from drillbook.notes.analysis.rows import LINKS
from drillbook.notes.analysis.statements import Statement, split_formula

_HOLDS_A_CHAIN = re.compile(r"[=≈＝≔]|\\approx|\\simeq|matrix\}")
_HAS_DENSITIES = re.compile(r"(?<![A-Za-z\\])p\s*(?:\\left)?\([^()]{1,60}(?:\||\\mid|\\vert)")
_GOES_ON = re.compile(r"(?:\s|&|\\begin\{\w+\*?\})*+(?:=|\\approx)")


class _Parsed(NamedTuple):
    node: Node | None  # None if it cannot be read
    maybe_applied: Set[str]  # names before a bracket that were read as factors


class _Reader:
    """Reads the sides of one note. A name that is plainly applied in it, as in g(x), is a function in g(x + 1) too."""

    def __init__(self, formulas: Sequence[Formula]) -> None:
        self.sides: list[Sequence[Token]] = []
        self._has_densities = any(_HAS_DENSITIES.search(each.tex) for each in formulas if "(" in each.tex)
        self._alone: dict[int, _Parsed] = {}  # by the `id` of a side's tokens

    def read(self, side: Sequence[Token]) -> _Parsed:
        alone = self._read_alone(side)
        if not (alone.maybe_applied and (applied := self._functions & alone.maybe_applied)):
            return alone
        again = self._parse(side, Notation(applied | {"f"}, has_densities=self._has_densities))
        return again if again.node else _Parsed(None, alone.maybe_applied)

    def read_new(self, tokens: Sequence[Token]) -> _Parsed:
        """Of a side that does not stand in the note."""
        return self._parse(tokens, Notation(self._functions, has_densities=self._has_densities))

    @cached_property
    def _functions(self) -> frozenset[str]:
        nodes = (part for side in self.sides if (node := self._read_alone(side).node) for part in node.walk())
        return frozenset(("f", *(name_of(node.function) for node in nodes if isinstance(node, Application))))

    def _read_alone(self, side: Sequence[Token]) -> _Parsed:
        if id(side) not in self._alone:
            self._alone[id(side)] = self._parse(side, Notation(has_densities=self._has_densities))
        return self._alone[id(side)]

    @staticmethod
    def _parse(side: Sequence[Token], notation: Notation) -> _Parsed:
        try:
            return _Parsed(parse(side, notation), notation.maybe_applied)
        except (NotUnderstood, TooLarge):
            return _Parsed(None, frozenset())


@dataclass(slots=True, eq=False)
class Side:
    """It is parsed when its tree is first asked for, which it seldom is unless the note asserts it."""

    formula: Formula
    tokens: Sequence[Token]
    _reader: _Reader
    _parsed: _Parsed | None = None

    @property
    def node(self) -> Node | None:
        """None if it cannot be read."""
        return (self._parsed or self._read()).node

    @property
    def maybe_applied(self) -> Set[str]:
        return (self._parsed or self._read()).maybe_applied

    def _read(self) -> _Parsed:
        self._parsed = self._reader.read(self.tokens)
        return self._parsed

    def rewritten(self, text: str) -> "Side":
        """Another text in its place, read in the notation of its note."""
        tokens = tokenize(text)
        return Side(self.formula._replace(tex=text), tokens, self._reader, self._reader.read_new(tokens))

    @property
    def end(self) -> int:
        return self.tokens[-1].end if self.tokens else 0

    @property
    def start(self) -> int:
        return self.tokens[0].start if self.tokens else 0

    @property
    def text(self) -> str:
        return self.formula.tex[self.start : self.end]

    @property
    def extent(self) -> Extent:
        """Where it stands in the user's own TeX. If a macro hides the signs beside it, that is all of its formula."""
        formula, tokens = self.formula, self.tokens
        if formula.tex != formula.span.text:
            expanded, written = (split_formula(tex).sides for tex in (formula.tex, formula.span.text))
            tokens = written[expanded.index(tokens)] if len(expanded) == len(written) and tokens in expanded else ()
        return Extent(formula.id, tokens[0].start, tokens[-1].end) if tokens else formula.extent


class Chain(NamedTuple):
    """A relation stands between each two sides. A lone expression is a chain of one side."""

    sides: list[Side]
    relations: list[str]
    statement: Statement  # the one that it opens in
    follows_words: list[bool]  # for each relation: whether words stand between its sides

    @property
    def formula(self) -> Formula:
        return self.sides[0].formula


def chains_of(formulas: Sequence[Formula], wants_all: bool) -> list[Chain]:
    """Unless `wants_all`, a formula with no equals sign and no matrix is read only where the next goes on from it."""
    chains: list[Chain] = []
    last_display: Chain | None = None
    reader = _Reader(formulas)
    for at, formula in enumerate(formulas):
        is_wanted = wants_all or _HOLDS_A_CHAIN.search(formula.tex)
        if not (is_wanted or (at + 1 < len(formulas) and _GOES_ON.match(formulas[at + 1].tex))):
            last_display = None if formula.span.kind == "display" else last_display
            continue
        found = [chain for each in split_formula(formula.tex).statements for chain in _cut(each, formula, reader)]
        earlier = None
        if found and not found[0].sides[0].tokens:
            has_words = bool(formula.before.strip("> \n"))
            is_adjacent = bool(chains) and chains[-1].sides[-1].formula is formulas[at - 1] and not has_words
            earlier = chains[-1] if is_adjacent else last_display if formula.span.kind == "display" else None
        if earlier and earlier.formula.scope == formula.scope:
            continuation, found[0] = found[0], earlier
            earlier.sides.extend(continuation.sides[1:])
            earlier.relations.extend(continuation.relations)
            earlier.follows_words.extend(not is_adjacent and not place for place in range(len(continuation.relations)))
        chains += found[1:] if found and found[0] is earlier else found
        if formula.span.kind == "display":
            last_display = found[-1] if found else None
    reader.sides += (side.tokens for chain in chains for side in chain.sides)
    return chains


def _cut(statement: Statement, formula: Formula, reader: _Reader) -> Iterator[Chain]:
    """At each relation that is no equality."""
    start = 0
    for end, relation in enumerate([*statement.relations, ""], 1):
        if relation not in LINKS:
            sides, relations = statement.sides[start:end], statement.relations[start : end - 1]
            yield Chain([Side(formula, side, reader) for side in sides], relations, statement, [False] * len(relations))
            start = end
