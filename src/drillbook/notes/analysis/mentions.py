"""What a whole note shows about its letters: which stand only once, and which it ties to each other."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from drillbook.maths.syntax.printer import tex_of
from drillbook.maths.syntax.tokens import COMMAND
from drillbook.maths.syntax.tree import Node, Symbol
from drillbook.notes.analysis.chains import Chain
from drillbook.notes.analysis.formulas import Formula
from drillbook.notes.analysis.operators import Uses
from drillbook.notes.analysis.rows import EQUALS
from drillbook.notes.analysis.statements import split_formula

_SHORT_SIDE = 4  # nodes
_LONG_NAME = re.compile(r"\s*([A-Z]{2,})(?:_\{?\w+\}?)?(?:\s*\(.{1,12}\))?\s*")
_BRACES = re.compile(r"[{}\s]")


class Mentions:
    """How a note uses its letters. Each part is worked out when it is first asked for."""

    def __init__(self, formulas: Sequence[Formula], chains: Sequence[Chain]) -> None:
        self._formulas, self._chains = formulas, chains
        self._sides = [side for chain in chains for side in chain.sides]

    @cached_property
    def related(self) -> set[frozenset[Node]]:
        """Pairs of letters from short equations such as |A| = |B|, after which one may stand for the other."""
        links = (pair for chain in self._chains for pair in pairwise(side.node for side in chain.sides))
        short = (pair for pair in links if all(node and len(node.walk()) <= _SHORT_SIDE for node in pair))
        pairs = ([_names(node) for node in pair if node] for pair in short)
        return {frozenset(left ^ right) for left, right in pairs if len(left - right) == len(right - left) == 1}

    @cached_property
    def opposed_numbers(self) -> set[tuple[int, frozenset[str]]]:
        """Two bare numbers that are compared, as in 5 ≠ 7, with their scope."""
        return {(formula.scope, pair) for formula in self._formulas for pair in _opposed_numbers(formula)}

    @cached_property
    def long_names(self) -> set[str]:
        """Runs of capitals, such as NR, that stand alone: as a formula, or as the left side of one."""
        alone = (*(chain.sides[0].text for chain in self._chains), *(formula.tex for formula in self._formulas))
        return {found[1] for text in alone if (found := _LONG_NAME.fullmatch(text))}

    @cached_property
    def uses(self) -> Uses:
        """How its equations use each letter. A letter that is a whole formula may only be naming an operator."""
        return Uses(side.node for chain in self._chains if chain.relations for side in chain.sides if side.node)

    def is_stray(self, name: Node) -> bool:
        """Whether a name stands only once in the whole note, as a mistyped one does."""
        if self._in_trees[name] != 1:
            return False
        written = _BRACES.sub("", tex_of(name))
        with_commands, without = self._unread_text
        return written not in (with_commands if "\\" in written else without)

    @cached_property
    def _in_trees(self) -> Counter[Node]:
        return Counter(part for side in self._sides if side.node for part in side.node.walk())

    @cached_property
    def _unread_text(self) -> tuple[str, str]:
        read = {id(side.formula) for side in self._sides}
        pieces = [formula.tex for formula in self._formulas if id(formula) not in read]
        text = ";".join(pieces + [side.text for side in self._sides if not side.node])
        return _BRACES.sub("", text), _BRACES.sub("", re.sub(COMMAND, ";", text))


def _opposed_numbers(formula: Formula) -> Iterator[frozenset[str]]:
    for statement in split_formula(formula.tex).statements:
        if statement.relations in ([EQUALS], [r"\ne"]):
            sides = ["".join(token.text for token in side).removesuffix(r"\not") for side in statement.sides]
            if all(side.removeprefix("-").isdigit() for side in sides):
                yield frozenset(sides)


def _names(node: Node) -> set[Node]:
    return {Symbol(part.base, part.lower) for part in node.walk() if isinstance(part, Symbol)}
