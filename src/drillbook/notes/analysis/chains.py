"""A note's chains: expressions that are said to be equal, also where one runs over several formulas."""

import re
from collections.abc import Iterator, Sequence, Set
from functools import cached_property
from typing import NamedTuple

from drillbook.maths.syntax.parser import Notation, name_of, parse
from drillbook.maths.syntax.tokens import Token, tokenize
from drillbook.maths.syntax.tree import Application, Node, NotUnderstood, TooLarge
from drillbook.model.shown_formula import Extent
from drillbook.notes.analysis.formulas import Formula
from drillbook.notes.analysis.rows import LINKS
from drillbook.notes.analysis.statements import Statement, split_formula

# These decide whether a formula is worth tokenizing, and so cannot ask the tokenizer.
_HOLDS_A_CHAIN = re.compile(r"[=≈＝≔]|\\approx|\\simeq|matrix\}")
_GOES_ON = re.compile(r"(?:\s|&|\\begin\{\w+\*?\})*+(?:=|\\approx)")
_HAS_DENSITIES = re.compile(r"p(?<![A-Za-z\\]p)\s*(?:\\left)?\([^()]{1,60}(?:\||\\mid|\\vert)")
_ALWAYS_A_FUNCTION = frozenset("f")


class _Parsed(NamedTuple):
    node: Node | None  # None if it cannot be read
    maybe_applied: Set[str]  # names before a bracket that were read as factors


class _SideParser:
    """Parses the sides of one note. A name that is plainly applied in it, as in g(x), is a function in g(x + 1) too."""

    def __init__(self, formulas: Sequence[Formula]) -> None:
        self.sides: list[Sequence[Token]] = []
        self._has_densities = any(_HAS_DENSITIES.search(each.tex) for each in formulas if "(" in each.tex)
        self._alone: dict[int, _Parsed] = {}  # by the `id` of a side's tokens

    def parse(self, side: Sequence[Token]) -> _Parsed:
        alone = self._parse_alone(side)
        if not (alone.maybe_applied and (applied := self._functions & alone.maybe_applied)):
            return alone
        again = self._parse_with(side, applied | _ALWAYS_A_FUNCTION)
        return again if again.node else _Parsed(None, alone.maybe_applied)

    def parse_new(self, side: Sequence[Token]) -> _Parsed:
        """For a side that does not stand in the note."""
        return self._parse_with(side, self._functions)

    @cached_property
    def _functions(self) -> frozenset[str]:
        nodes = (part for side in self.sides if (node := self._parse_alone(side).node) for part in node.walk())
        return _ALWAYS_A_FUNCTION.union(name_of(node.function) for node in nodes if isinstance(node, Application))

    def _parse_alone(self, side: Sequence[Token]) -> _Parsed:
        if (parsed := self._alone.get(id(side))) is None:
            parsed = self._alone[id(side)] = self._parse_with(side, _ALWAYS_A_FUNCTION)
        return parsed

    def _parse_with(self, side: Sequence[Token], functions: frozenset[str]) -> _Parsed:
        notation = Notation(functions, has_densities=self._has_densities)
        try:
            return _Parsed(parse(side, notation), notation.maybe_applied)
        except (NotUnderstood, TooLarge):
            return _Parsed(None, frozenset())


class Side:
    """One expression of a chain, from `start` up to `end` in its formula's `tex`. It is parsed only if asked."""

    def __init__(self, formula: Formula, tokens: Sequence[Token], parser: _SideParser) -> None:
        self.formula, self.tokens, self._parser = formula, tokens, parser
        self.start, self.end = (tokens[0].start, tokens[-1].end) if tokens else (0, 0)
        self.text = formula.tex[self.start : self.end]
        self._parsed: _Parsed | None = None

    @cached_property
    def node(self) -> Node | None:
        """Its tree, or None if it cannot be read."""
        return self._parse().node

    @property
    def maybe_applied(self) -> Set[str]:
        """The names before a bracket that were read as factors, and may be functions."""
        return self._parse().maybe_applied

    @property
    def extent(self) -> Extent:
        """Where it stands in the user's own TeX. If a macro hides the signs beside it, that is all of its formula."""
        formula, tokens = self.formula, self.tokens
        if formula.tex != formula.span.text:
            expanded, written = (split_formula(tex).sides for tex in (formula.tex, formula.span.text))
            tokens = written[expanded.index(tokens)] if len(expanded) == len(written) and tokens in expanded else ()
        return Extent(formula.id, tokens[0].start, tokens[-1].end) if tokens else formula.extent

    def rewritten(self, text: str) -> "Side":
        """Another text in its place, read in the notation of its note."""
        side = Side(self.formula._replace(tex=text), tokenize(text), self._parser)
        side._parsed = self._parser.parse_new(side.tokens)
        return side

    def _parse(self) -> _Parsed:
        if self._parsed is None:
            self._parsed = self._parser.parse(self.tokens)
        return self._parsed


class Chain(NamedTuple):
    """Sides that are said to be equal, with a relation between each two. A lone expression is a chain of one side."""

    sides: list[Side]
    relations: list[str]
    statement: Statement  # the one that it opens in
    follows_words: list[bool]  # for each relation: whether words stand between its sides

    @property
    def formula(self) -> Formula:
        """The one that it opens in."""
        return self.sides[0].formula


def chains_of(formulas: Sequence[Formula], wants_all: bool) -> list[Chain]:
    """The chains of a note's formulas, in order. A formula that opens with an equals sign goes on from an earlier one.

    Unless `wants_all`, a formula with no equals sign and no matrix is read only where the next goes on from it.
    """
    chains: list[Chain] = []
    last_display: Chain | None = None
    parser = _SideParser(formulas)
    for at, formula in enumerate(formulas):
        is_display, found = formula.span.kind == "display", list[Chain]()
        is_wanted = wants_all or _HOLDS_A_CHAIN.search(formula.tex)
        if is_wanted or (at + 1 < len(formulas) and _GOES_ON.match(formulas[at + 1].tex)):
            for statement in split_formula(formula.tex).statements:
                found += _cut(statement, formula, parser)
        last = found[-1] if found else None
        if found and not found[0].sides[0].tokens:
            follows_a_chain = bool(chains) and chains[-1].sides[-1].formula is formulas[at - 1]
            is_adjacent = follows_a_chain and not formula.before.strip("> \n")
            earlier = chains[-1] if is_adjacent else last_display if is_display else None
            if earlier and earlier.formula.scope == formula.scope:
                _go_on(earlier, found.pop(0), after_words=not is_adjacent)
                last = found[-1] if found else earlier
        chains += found
        if is_display:
            last_display = last
    parser.sides += [side.tokens for chain in chains for side in chain.sides]
    return chains


def _go_on(chain: Chain, continuation: Chain, after_words: bool) -> None:
    chain.sides.extend(continuation.sides[1:])
    chain.relations.extend(continuation.relations)
    chain.follows_words.extend(after_words and place == 0 for place in range(len(continuation.relations)))


def _cut(statement: Statement, formula: Formula, parser: _SideParser) -> Iterator[Chain]:
    """At each relation that is no equality."""
    start = 0
    for end, relation in enumerate([*statement.relations, ""], 1):
        if relation not in LINKS:
            sides = [Side(formula, side, parser) for side in statement.sides[start:end]]
            relations = statement.relations[start : end - 1]
            yield Chain(sides, relations, statement, [False for _ in relations])
            start = end
