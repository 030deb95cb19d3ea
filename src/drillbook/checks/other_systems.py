"""Evidence that a line which fails in ordinary numbers belongs to another system: residues, other bases, logic."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from functools import cached_property, reduce
from itertools import combinations, pairwise, product
from math import gcd
from operator import or_, xor

from drillbook.checks.rounding import is_literal
from drillbook.maths.evaluation.evaluate import FAILURES, Evaluator
from drillbook.maths.evaluation.identity import BARRED_LETTER
from drillbook.maths.evaluation.values import real, whole
from drillbook.maths.syntax.tree import (
    Group,
    Negative,
    Node,
    Number,
    Power,
    Product,
    Sign,
    Sum,
    Symbol,
    free_symbols,
    has_a_slash,
)
from drillbook.notes.analysis.chains import Side
from drillbook.notes.analysis.note_maths import NoteMaths

_MOST_TRUTH_VALUES = 6
_MOST_COMPARED = 60  # false lines of one note
_NUMBERS_IN_A_LAW = 3  # as in 2 + 2 = 2
_TOO_MANY_SLIPS = 3
_MOST_DIGITS = 18
_BASES = (2, 8, 16)
_WORD_SIZES = (2**8, 2**16, 2**32)


class OtherSystems:
    """What the equations of one note show, when they are taken together."""

    def __init__(self, maths: NoteMaths) -> None:
        self.maths = maths

    def explain_numbers(self, left: Node, right: Node) -> bool:
        """Whether a line in numbers that fails may hold in another system."""
        return any(sign(self, left, right) for sign in SIGNS_OF_ANOTHER_SYSTEM)

    def explain_letters(self, left: Node, right: Node) -> bool:
        """Whether a line in letters that fails holds in logic, or stands in a note that follows its laws."""
        return _is_boolean(left, right) and (_holds_in_logic(left, right) or self._has_laws_of_logic)

    def recurs(self, left: Node, right: Node) -> bool:
        """Whether a line stands twice, as a slip seldom does. A flashcard does not count: it copies slips too."""
        return self._times_stated[left, right] > 1

    @cached_property
    def _links(self) -> list[tuple[Side, Node, Node]]:
        pairs = (pair for chain in self.maths.chains for pair in pairwise(chain.sides))
        return [(right, left.node, right.node) for left, right in pairs if left.node and right.node]

    @cached_property
    def _times_stated(self) -> Counter[tuple[Node, Node]]:
        return Counter((left, right) for side, left, right in self._links if not side.formula.is_in_flashcard)

    @cached_property
    def lines_with_a_common_modulus(self) -> set[tuple[Node, Node]]:
        """The false lines that hold by the same modulus as another."""
        lines = dict.fromkeys((left, right) for _, left, right in self._links)
        residues = [(line, found) for line in lines if (found := as_a_residue(*line))][:_MOST_COMPARED]
        return {
            line
            for (one, (gap, result)), (other, (other_gap, other_result)) in combinations(residues, 2)
            if gcd(gap, other_gap) > max(result, other_result, 1)
            for line in (one, other)
        }

    @cached_property
    def lines_that_label_one_total(self) -> set[tuple[Node, Node]]:
        """The false sums whose true total is missed by several."""
        by_total: dict[int, set[tuple[Node, Node]]] = defaultdict(set)
        for _, left, right in self._links:
            if isinstance(left, Sum) and isinstance(right, Number) and all(map(_is_whole, (*left.terms, right))):
                total = sum(int(term.text) for term in left.terms if isinstance(term, Number))
                by_total[total].update([(left, right)] if total != int(right.text) else ())
        return {line for lines in by_total.values() if len(lines) >= _TOO_MANY_SLIPS for line in lines}

    @cached_property
    def _has_laws_of_logic(self) -> bool:
        """Such as x + x = x, which hold for 0 and 1 and for no other numbers."""
        return any(
            _is_boolean(left, right) and _holds_in_logic(left, right) and not _holds_for_larger_numbers(left, right)
            for _, left, right in self._links
        )


def is_a_law(systems: OtherSystems, left: Node, right: Node) -> bool:
    """A line as short as 2 + 2 = 2 that stands twice. In logic, 2 + 3 = 7 is the stock example of a proposition."""
    numbers = _numbers(left, right)
    is_short = len(numbers) <= _NUMBERS_IN_A_LAW and all(len(number.text) == 1 for number in numbers)
    return is_short and (systems.recurs(left, right) or systems.maths.is_on_logic)


def leaves_0_or_1(systems: OtherSystems, left: Node, right: Node) -> bool:
    """Nobody miscalculates 7 · 13 as 1."""
    return (residue := as_a_residue(left, right)) is not None and residue[1] in (0, 1)


def shares_a_modulus(systems: OtherSystems, left: Node, right: Node) -> bool:
    """3 · 4 = 2 and 4 + 4 = 3 both hold modulo 5."""
    return (left, right) in systems.lines_with_a_common_modulus


def labels_a_total(systems: OtherSystems, left: Node, right: Node) -> bool:
    """After 2 + 5 = 18, 3 + 4 = 17 and 1 + 6 = 18, the sign means "is worth": nobody gets 7 wrong three times."""
    return (left, right) in systems.lines_that_label_one_total


def overflows(systems: OtherSystems, left: Node, right: Node) -> bool:
    """255 + 3 = 2 holds in a byte."""
    try:
        gap = Sum((left, Negative(right)))
        return all(map(_is_of_a_ring, gap.walk())) and abs(whole(Evaluator().value(gap))) in _WORD_SIZES
    except FAILURES:
        return False


def holds_in_another_base(systems: OtherSystems, left: Node, right: Node) -> bool:
    """As 17 + 1 = 20 does in base 8. Small sums hold in one by chance, as 9 + 8 = 11 does, so a number must be long."""
    numbers = _numbers(left, right)
    if not all(map(_is_of_a_ring, left.walk() + right.walk())) or sum(len(each.text) > 1 for each in numbers) < 2:
        return False
    for base in (base for base in _BASES if all(int(max(number.text)) < base for number in numbers)):
        evaluator = Evaluator({number: int(number.text, base) for number in numbers})
        try:
            # Other bases are seldom written with a sign.
            if real(evaluator.value(left)) == real(evaluator.value(right)) >= 0:
                return True
        except FAILURES:
            return False
    return False


SIGNS_OF_ANOTHER_SYSTEM: list[Callable[[OtherSystems, Node, Node], bool]] = [
    is_a_law,
    leaves_0_or_1,
    shares_a_modulus,
    labels_a_total,
    overflows,
    holds_in_another_base,
]


def _numbers(left: Node, right: Node) -> list[Number]:
    return [node for node in left.walk() + right.walk() if isinstance(node, Number)]


def _is_whole(node: Node) -> bool:
    return isinstance(node, Number) and node.text.isdecimal() and len(node.text) <= _MOST_DIGITS


def as_a_residue(left: Node, right: Node) -> tuple[int, int] | None:
    """Where the right side may be the left one reduced by some modulus: how far apart they are, and the right side."""
    is_whole = all(_is_of_a_ring(node) for node in left.walk())
    if not (is_whole and isinstance(right, Number) and right.text.isdigit()) or is_literal(left):
        return None
    try:
        gap = abs(whole(Evaluator().value(left)) - int(right.text))
    except FAILURES:
        return None
    return (gap, int(right.text)) if gap > max(int(right.text), 1) else None


def _is_of_a_ring(node: Node) -> bool:
    if isinstance(node, Number):
        return node.text.isdigit()
    if isinstance(node, Power):
        return isinstance(node.exponent, Number)
    return isinstance(node, Sum | Negative | Group) or (isinstance(node, Product) and Sign.SLASH not in node.signs)


def _is_boolean(left: Node, right: Node) -> bool:
    nodes = left.walk() + right.walk()
    are_truths = all(node.text in ("0", "1") for node in nodes if isinstance(node, Number))
    has_only_and_or = all(isinstance(node, Sum | Product | Group | Symbol | Number) for node in nodes)
    divides = any(map(has_a_slash, nodes))
    return are_truths and has_only_and_or and not divides and 0 < len(_variables(left, right)) <= _MOST_TRUTH_VALUES


def _unnegated(symbol: Symbol) -> Symbol:
    bar = BARRED_LETTER.fullmatch(symbol.base)
    return Symbol(bar[1] if bar else symbol.base, symbol.lower, symbol.upper.removesuffix("'"))


def _variables(left: Node, right: Node) -> list[Symbol]:
    return list(dict.fromkeys(map(_unnegated, free_symbols(left) + free_symbols(right))))


def _holds_in_logic(left: Node, right: Node) -> bool:
    """With + as "or", or as "either … or"."""
    names = _variables(left, right)
    cases = [dict(zip(names, truths, strict=True)) for truths in product((False, True), repeat=len(names))]
    return any(
        all(_truth(left, case, is_exclusive) == _truth(right, case, is_exclusive) for case in cases)
        for is_exclusive in (False, True)
    )


def _truth(node: Node, case: Mapping[Symbol, bool], is_exclusive: bool) -> bool:
    if isinstance(node, Symbol):
        return case[node] if node in case else not case[_unnegated(node)]
    if isinstance(node, Number):
        return node.text == "1"
    truths = [_truth(part, case, is_exclusive) for part in node.parts()]
    return reduce(xor if is_exclusive else or_, truths) if isinstance(node, Sum) else all(truths)


def _holds_for_larger_numbers(left: Node, right: Node) -> bool:
    names = dict.fromkeys(free_symbols(left) + free_symbols(right))
    evaluator = Evaluator({name: 2 + place**2 for place, name in enumerate(names)})
    try:
        return bool(evaluator.value(left) == evaluator.value(right))
    except FAILURES:
        return True
