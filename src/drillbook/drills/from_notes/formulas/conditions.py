"""The conditions under which a note states a formula, such as "where 0 ≤ u < b". Every draw meets them."""

import math
import operator
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from drillbook.drills.from_notes.formulas.names import statements_in
from drillbook.drills.from_notes.formulas.provisos import provisos_of
from drillbook.drills.from_notes.formulas.quantities import is_a_quantity, quantity_leaves
from drillbook.drills.from_notes.formulas.reading import FormulaReading
from drillbook.drills.from_notes.spelling import key_of
from drillbook.drills.second_evaluation import Doubles, evaluated
from drillbook.drills.words import DrillWords, either
from drillbook.maths.syntax.parser import Notation, parse
from drillbook.maths.syntax.printer import tex_of
from drillbook.maths.syntax.tokens import Token, is_letter
from drillbook.maths.syntax.tree import Binder, Call, Function, Node, NotUnderstood, Number, Sum, Symbol, TooLarge
from drillbook.model.card import CannotMakeCard
from drillbook.notes.analysis.rows import LINKS
from drillbook.notes.language import any_language

RESULT = Symbol("#result")
_HOLDS: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt,
    ">": operator.gt,
    r"\le": operator.le,
    r"\ge": operator.ge,
    r"\ne": operator.ne,
    "=": math.isclose,
    r"\ll": lambda small, large: 10 * abs(small) <= abs(large),
    r"\gg": lambda large, small: 10 * abs(small) <= abs(large),
}
_AN_INTERVAL = re.compile(r"\\in\s*(?:\\left)?([\[(])([^,()\[\]]+),([^,()\[\]]+?)(?:\\right)?([\])])")
_COUNTED_UP = re.compile(
    r"(?:=|\\in\s*\\\{)\s*([0-9]),[0-9, ]*(?:\\[lc]?dots|\.\.\.|…)[, ]*([A-Za-z](?: ?- ?1)?)?(?:\\\})?"
)
_WHOLE = re.compile(r"\\mathbb[NZ](?:\^?\+|_0)?")
_NOT_AN_ORDER = re.compile(r"\\n?mid(?![a-z])|\\perp|\\parallel|\\pmod|\\bmod|\\mod|\\notin|[<>]|\\[lg]eq?(?![a-z])")


class Condition(NamedTuple):
    """Relations that must hold between some expressions."""

    written: str  # empty if it is our own
    sides: Sequence[Node]  # in the members of the quantities, and RESULT
    relations: Sequence[str]

    def holds(self, known: Doubles) -> bool:
        """Whether these numbers meet it."""
        values = [value for side in self.sides if isinstance(value := evaluated(side, known), float)]
        if len(values) < len(self.sides):
            return False
        return all(_HOLDS[mark](*pair) for mark, *pair in zip(self.relations, values, values[1:], strict=False))

    @property
    def members(self) -> set[Node]:
        """The letters that it restricts."""
        return {node for side in self.sides for node in side.walk() if is_a_quantity(node)}


def conditions_of(reading: FormulaReading) -> list[Condition]:
    """Those in the formula itself and in the words around it. Raises CannotMakeCard for one that we cannot test."""
    formula, note = reading.formula, reading.note
    for quantity in reading.quantities:
        if any(map(_asks_for_a_rare_number, note.legend_beside(quantity.name, formula))):
            raise CannotMakeCard(f"The note wants a special sort of number for {quantity.name}, which we cannot draw.")
    reader, formulas = _ConditionReader(reading), (formula, *provisos_of(formula, note))
    return [condition for each in formulas for condition in reader.conditions_in(each.tex)]


def _asks_for_a_rare_number(legend: str) -> bool:
    """As "an odd prime" does."""
    opening = rf"(?:{either(DrillWords.ALL)} |an? )?(?:\w+ )?{{}}"
    return any_language().pattern(DrillWords.RARE_NUMBERS, opening).match(legend) is not None


class _ConditionReader:
    def __init__(self, reading: FormulaReading) -> None:
        quantities = self.quantities = reading.quantities
        self.note, self.left = reading.note, reading.left
        self.by_key = {each.key: each for each in quantities if not each.shape}
        self.by_key |= {key_of(tex_of(each.written)): each for each in quantities if each.index}

    def conditions_in(self, written: str) -> Iterator[Condition]:
        for quantity in self.quantities:
            if quantity.index and re.search(
                rf"\\sum[^=]*(?:=[01][^=]*)?{re.escape(quantity.key)}_\w=1\b(?!\.\d)", key_of(written)
            ):
                yield Condition(written, (Sum(tuple(quantity.members)), Number("1")), "=")
        tex = _COUNTED_UP.sub(_as_inequalities, written)
        tex = re.sub(rf"([^\s,$]+)\s*{_AN_INTERVAL.pattern}", _between, tex)
        listed: list[Sequence[Token]] = []  # the a of "a, b > 0"
        for found in statements_in(tex, self.note):
            if not all(found.sides):
                continue
            if not found.relations:
                self._require_testable(found.sides, tex)
                listed += found.sides
                continue
            if (
                found.relations[0] in LINKS
                and key_of(tex[found.sides[0][0].start : found.sides[0][-1].end]) == self.left
            ):
                continue  # the formula itself
            for first in (*listed, found.sides[0]) if found.relations[0] != "=" else found.sides[:1]:
                yield from self._of_one_statement([first, *found.sides[1:]], found.relations, tex)
            listed = []

    def _of_one_statement(
        self, sides: Sequence[Sequence[Token]], relations: list[str], tex: str
    ) -> Iterator[Condition]:
        written = tex[sides[0][0].start : sides[-1][-1].end]
        is_whole = relations == [r"\in"] and _WHOLE.fullmatch(key_of(tex[sides[1][0].start : sides[1][-1].end]))
        try:
            nodes = [parse(side, Notation()) for side in (sides[:1] if is_whole else sides)]
        except (NotUnderstood, TooLarge):
            self._require_testable(sides, tex)
            return
        if is_whole:
            nodes, relations = [nodes[0], Call(Function.FLOOR, (nodes[0],))], ["="]
        for at, relation in enumerate(relations):
            pair = nodes[at : at + 2]
            keys = [{key_of(tex_of(leaf)) for leaf in quantity_leaves(node)} for node in pair]
            names = keys[0] | keys[1]
            if relation not in _HOLDS or not names or not names <= {*self.by_key, self.left}:
                continue
            # An equation that defines the result, or gives a letter a value, restricts nothing.
            is_a_value = not keys[1] and len(names) == 1
            if any(node.holds(Binder) for node in pair) or (relation == "=" and (self.left in names or is_a_value)):
                continue
            places = max(len(self.by_key[name].members) if name in self.by_key else 1 for name in names)
            for place in range(places):
                yield Condition(written, [self._in_members(node, place) for node in pair], [relation])

    def _in_members(self, node: Node, place: int) -> Node:
        if not is_a_quantity(node):
            return node.with_parts(lambda part: self._in_members(part, place))
        quantity = self.by_key.get(key_of(tex_of(node)))
        return quantity.members[place if quantity.index else 0] if quantity else RESULT

    def _require_testable(self, sides: Sequence[Sequence[Token]], tex: str) -> None:
        """Of what we cannot read, such as a | b."""
        written = tex[sides[0][0].start : sides[-1][-1].end]
        letters = {token.text for side in sides for token in side if is_letter(token.text)}
        ours = {each.letter for each in self.quantities} | {each.key for each in self.quantities}
        outside_brackets = re.sub(r"\([^()]*\)|\[[^\[\]]*\]|\\(?:math|bold|vec)\w*", "", written)
        is_ours = all(any(name.endswith(letter) or name.endswith(letter + "}") for name in ours) for letter in letters)
        if letters and is_ours and _NOT_AN_ORDER.search(outside_brackets) and "cases" not in written:
            raise CannotMakeCard(f"We cannot choose numbers that meet its condition {written}.")


def _as_inequalities(counted: re.Match[str]) -> str:
    """For the "= 0, 1, …, n" that follows a letter."""
    name = re.search(r"\\?[A-Za-z]+(?=\s*\Z)", counted.string[: counted.start()])
    if name is None:
        return counted[0]
    return rf"\in \mathbb Z; {counted[1]} \le {name[0]}" + (rf" \le {counted[2]}" if counted[2] else "")


def _between(interval: re.Match[str]) -> str:
    name, opening, low, high, closing = interval.groups()
    marks = [r"\le" if bracket in "[]" else "<" for bracket in (opening, closing)]
    return f"{low} {marks[0]} {name} {marks[1]} {high}"
