"""The places where a note computes with numbers: `m = 4`, or `z = (85 - 70)/6 = 2.5`."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from drillbook.drills.from_notes import numeric_sides
from drillbook.drills.from_notes.spelling import key_of
from drillbook.maths.evaluation.evaluate import CONSTANTS
from drillbook.maths.syntax.tokens import Token, is_letter, starts_symbol, word_of
from drillbook.maths.syntax.tree import Node, Symbol
from drillbook.model.shown_formula import FormulaId
from drillbook.notes.analysis.chains import Chain, Side

_REACH = 40  # lines below a given, in which it still holds
_MOST_TRIED = 15  # calculations on each side of a line
_OPENS_WITH_A_NUMBER = re.compile(r"(?:[-(\[]|\\[dt]?frac|\\sqrt)*[0-9]")
_SCRIPTS_AND_ARGUMENTS = re.compile(r"[_(\[].*")
_UNIT = Token(r"\text{unit}", 0, 0)


@dataclass(eq=False)
class Calculation:
    """A chain of equal sides, which may go on over several lines."""

    name: str  # the key of its left side; empty if it opens with numbers
    sides: list[Side]  # those after the name
    line: int
    scope: int

    @property
    def steps(self) -> list[Node]:
        """The sides that hold nothing but numbers, less their units."""
        return [node for node in self._nodes if _is_in_numbers(node)]

    @property
    def formulas(self) -> list[Node]:
        """The sides in letters."""
        return [node for node in self._nodes if not _is_in_numbers(node)]

    @cached_property
    def _nodes(self) -> list[Node]:
        return [node for side in self.sides if (node := _read(side))]

    def states(self, right: Node) -> bool:
        """Whether it repeats that side of a formula."""
        return any(side.node == right for side in self.sides)


def stem_of(name: str) -> str:
    """Equal for z and z_1, and for f(x) and f(2)."""
    return _SCRIPTS_AND_ARGUMENTS.sub("", name)


class Calculations:
    """Those of one note, by their names. None is taken from a formula that is `doubted` or not asserted."""

    def __init__(self, chains: Sequence[Chain], doubted: Collection[FormulaId]) -> None:
        self._by_name: dict[str, list[Calculation]] = defaultdict(list)
        self._by_stem: dict[str, list[Calculation]] = defaultdict(list)
        last: Calculation | None = None
        for chain in chains:
            if not chain.relations or any(
                side.formula.id in doubted or not side.formula.is_asserted for side in chain.sides
            ):
                continue
            name = key_of(chain.sides[0].text)
            if _OPENS_WITH_A_NUMBER.match(name) or not any(starts_symbol(each.text) for each in chain.sides[0].tokens):
                name = ""
            if name and last and (last.name, last.scope) == (name, chain.formula.scope) and _is_unfinished(last):
                last.sides += chain.sides[1:]
                continue
            rest = chain.sides[1:] if name else list(chain.sides)
            last = Calculation(name, rest, chain.formula.span.line, chain.formula.scope)
            self._by_name[name].append(last)
            self._by_stem[stem_of(name)].append(last)

    def above(self, at: Calculation) -> list[Calculation]:
        """The last few of its name, itself among them."""
        return [each for each in _around(self._by_name.get(at.name, []), at.line) if each.line <= at.line]

    def that_may_work(self, name: str, line: int) -> list[Calculation]:
        """For the formula of that name on that line, the nearest first."""
        unnamed = [each for each in _around(self._by_name.get("", []), line) if 0 <= each.line - line <= _REACH]
        alike = _around(self._by_stem.get(stem_of(name), []), line)
        found = dict.fromkeys(_around(self._by_name.get(name, []), line) + alike + unnamed)
        with_numbers = (each for each in found if any(map(str.isdigit, each.sides[-1].text)))
        return sorted(with_numbers, key=lambda each: abs(each.line - line))

    def given(self, name: str, at: Calculation) -> Calculation | None:
        """The one that gives the name its value there: the last before it, or else the next in the same example."""
        near = (each for each in _around(self._by_name.get(name, []), at.line) if abs(each.line - at.line) <= _REACH)
        valued = [each for each in near if each is not at and each.steps]
        before = [each for each in valued if each.line <= at.line]
        own = [each for each in (*reversed(before), *valued) if each.scope == at.scope]
        return next(iter(own + before[-1:]), None)


def _around(calculations: list[Calculation], line: int) -> list[Calculation]:
    """Only a few on each side, so that a long note takes no longer for each formula."""
    at = bisect_left(calculations, line, key=lambda each: each.line)
    return calculations[max(0, at - _MOST_TRIED) : at + _MOST_TRIED]


def _is_in_numbers(node: Node) -> bool:
    """An I is a letter here, and no identity matrix."""
    return numeric_sides.has_a_value(node) and all(
        part in CONSTANTS for part in node.walk() if isinstance(part, Symbol)
    )


def _read(side: Side) -> Node | None:
    """In numbers if it can be. One that opens with an unknown letter cannot, which spares parsing it again."""
    if side.tokens and is_letter(first := side.tokens[0].text) and Symbol(first) not in CONSTANTS:
        return side.node
    in_numbers = numeric_sides.read(_with_units_as_words(side.tokens))
    return in_numbers if in_numbers and _is_in_numbers(in_numbers) else side.node


def _is_unfinished(calculation: Calculation) -> bool:
    """It ends in an expression in numbers, so the next line of that name goes on from it."""
    last = _read(calculation.sides[-1])
    return last is not None and _is_in_numbers(last) and len(last.walk()) > 2


def _with_units_as_words(tokens: Sequence[Token]) -> list[Token]:
    """Letters that follow a number are its unit, as in 12 V, 3 m/s and 5 \\frac{m}{s}."""
    changed: list[Token] = []
    at = 0
    while at < len(tokens):
        text, before = tokens[at].text, changed[-1] if changed else Token(" ", 0, 0)
        follows_a_number = before.text[-1].isdigit() or (before.text == "}" and _ends_a_power_of_ten(changed))
        goes_on = before is _UNIT or (before.text == "/" and changed[-2:-1] == [_UNIT])
        if follows_a_number and text == r"\frac" and (length := _length_of_a_unit_fraction(tokens[at + 1 : at + 12])):
            changed.append(_UNIT)
            at += length
        elif (goes_on or (follows_a_number and text != "e")) and _may_be_a_unit(text):
            changed.append(_UNIT)
        else:
            changed.append(tokens[at])
        at += 1
    return changed


def _length_of_a_unit_fraction(tokens: Sequence[Token]) -> int:
    """How many of the tokens after a \\frac are such as {m}{s^2}; 0 if they are not."""
    shape = "".join("u" if _may_be_a_unit(each.text) else each.text for each in tokens)
    return found.end() if (found := re.match(r"\{u+\}\{u+(?:\^[0-9])?\}", shape)) else 0


def _may_be_a_unit(text: str) -> bool:
    return (is_letter(text) and text != r"\pi") or (bool(word_of(text).strip()) and not numeric_sides.is_an_or(text))


def _ends_a_power_of_ten(tokens: Sequence[Token]) -> bool:
    return re.search(r"10\^\{-?[0-9]+\}\Z", "".join(token.text for token in tokens[-6:])) is not None
