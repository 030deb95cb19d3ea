"""Decides what each quantity of a formula may be: by its place in the formula, by the note, and then by convention."""

import math
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

from drillbook.drills import ranges
from drillbook.drills.from_notes.formulas import meanings
from drillbook.drills.from_notes.formulas.meanings import Constant
from drillbook.drills.from_notes.formulas.quantities import Quantity
from drillbook.drills.from_notes.formulas.spelling import key_of
from drillbook.drills.from_notes.formulas.statement import Statement
from drillbook.drills.from_notes.formulas.surroundings import Surroundings
from drillbook.drills.ranges import Range
from drillbook.maths.syntax.tree import (
    Cases,
    Function,
    Group,
    Negative,
    Node,
    Number,
    Power,
    Product,
    Quotient,
    Sum,
    Symbol,
    is_call,
)
from drillbook.model.card import CannotMakeCard

_OF_ANGLES = (Function.SIN, Function.COS, Function.TAN, Function.COT, Function.SEC, Function.CSC)
_ANGLES = (r"\theta", r"\phi", r"\varphi", r"\alpha", r"\beta", r"\gamma", r"\vartheta", "A", "B", "C")
_NUMBER = r"(-?[0-9]{1,4}(?:\.[0-9]{1,3})?)"
_STATES_A_RANGE = re.compile(r"\\in[\[(\\]|<|\\le")
_BELOW = r"(?:<|\\leq?)"
_MARGINS = re.compile(r"hinge|svm|support vector|perceptron|adaboost")
_STATISTIC, _LARGEST_STATISTIC = re.compile(r"[ztZT](?:_\w+)?"), 5
_OF_TESTS = re.compile(r"hypothes|z.scores?|standardi[sz]|statistic|normal distribution")
_ONLY_A_UNIT = re.compile(r"(?:measured |given |expressed )?in ")
_PREDICTIONS = (r"\haty", "p", r"\hatp", "q", "a", "h", r"\sigma")


def _parents(quantity: Quantity) -> Iterator[list[Node]]:
    """For each place where it stands: what holds it, from the inside out, less brackets."""
    return ([node for node in path[-2::-1] if not isinstance(node, Group)] for path in quantity.places)


def is_an_angle(quantity: Quantity) -> bool:
    """And stands only where degrees will do."""
    if quantity.letter not in _ANGLES:
        return False
    holders = (each[1:] if each and _is_a_multiple(each[0]) else each for each in _parents(quantity))
    return all(each and is_call(each[0], *_OF_ANGLES) for each in holders)


def _is_a_multiple(node: Node) -> bool:
    """As 2θ or θ/2."""
    return isinstance(node, Product | Quotient) and [isinstance(p, Number) for p in node.parts()].count(False) == 1


def is_complemented(quantity: Quantity) -> bool:
    """As in 1 − p."""
    pairs = (each[:2] for each in _parents(quantity))
    return any(pair[1:] and isinstance(pair[1], Sum) and pair[1].terms == (Number("1"), pair[0]) for pair in pairs)


def _is_under(quantity: Quantity, *functions: Function) -> bool:
    return any(is_call(node, *functions) for path in quantity.places for node in path[:-1])


def _powers_over(quantity: Quantity) -> Iterator[Power]:
    """Those in whose exponent it stands."""
    for path in quantity.places:
        yield from (a for a, b in zip(path, path[1:], strict=False) if isinstance(a, Power) and a.exponent is b)


def _is_added_to_a_number(quantity: Quantity) -> bool:
    """As in 2k - 1. A constant of nature has a unit, so it never is."""
    holders = (each[1:] if each and _is_a_multiple(each[0]) else each for each in _parents(quantity))
    terms = (term for each in holders if each and isinstance(each[0], Sum) for term in each[0].terms)
    return any(isinstance(term.inner if isinstance(term, Negative) else term, Number) for term in terms)


def _are_subtracted(one: Quantity, other: Quantity) -> bool:
    def terms_beside(quantity: Quantity) -> set[int]:
        holders = (each[1:] if each and isinstance(each[0], Negative) else each for each in _parents(quantity))
        sums = (each[0] for each in holders if each and isinstance(each[0], Sum))
        return {id(each) for each in sums if len(each.terms) == 2 and isinstance(each.terms[1], Negative)}

    return not (other.index or other.shape) and not terms_beside(one).isdisjoint(terms_beside(other))


def _around(constant: Range) -> Range:
    return ranges.like(Fraction(f"{float(constant.options[0]):.2g}"))


def _is_under_a_log(quantity: Quantity) -> bool:
    return any(each and is_call(each[0], Function.LN, Function.LOG) for each in _parents(quantity))


class Sorts:
    def __init__(
        self, quantities: Sequence[Quantity], statement: Statement, note: Surroundings, line: int, title: str
    ) -> None:
        self.quantities, self.right, self.note, self.line = quantities, statement.right, note, line
        self.title, self._formula = title.lower(), re.sub(r"\\cdot|\\times", "", key_of(statement.written))
        self.constants = {each: found for each in quantities if (found := self._constant(each))}
        self._subjects = [subject for subject in meanings.SUBJECTS if subject.words.search(note.lowered)]
        self._is_a_log_loss = any(each.letter in _PREDICTIONS and _is_under_a_log(each) for each in quantities)
        self.guessed: list[Quantity] = []  # of which nothing is known

    def ranges(self) -> dict[Quantity, Range]:
        """A letter of which nothing is known is of the size of what it is subtracted from, as T is in T - T_r."""
        found = {quantity: self._range_of(quantity) for quantity in self.quantities}
        for quantity in self.guessed:
            told = (each for each in self.quantities if each not in self.guessed and each not in self.constants)
            if partner := next((each for each in told if _are_subtracted(quantity, each)), None):
                found[quantity] = found[partner] if len(found[partner].options) > 1 else _around(found[partner])
        return found

    def _range_of(self, quantity: Quantity) -> Range:
        if constant := self.constants.get(quantity):
            return Range((constant.value,))
        ways = (self._beside_a_constant, self._by_its_place, self._as_stated, self._by_its_legend, self._as_exemplified)
        return next(filter(None, (way(quantity) for way in ways)), None) or self._by_convention(quantity)

    def bounds_of(self, left: str) -> tuple[float, float]:
        """Of the result."""
        key = key_of(left)
        is_a_probability = re.match(r"(?:\\mathbbP|\\Pr|Pr|P)[(\[]", key) or re.search(r"[Rr]\^2", key)
        is_conditional = re.match(r"[pq](?:_\\?\w+)?\([^()]*\|", key) and not re.search(r"e\^|\\exp", self._formula)
        if is_a_probability or is_conditional or (key == r"\eta" and "efficien" in self.note.lowered):
            return meanings.PROBABILITY.bounds
        if re.match(r"Var|\\sigma(?:\^2|_|$)|s\^2", key):
            return meanings.POSITIVE.bounds
        if _STATISTIC.fullmatch(key) and isinstance(self.right, Quotient) and _OF_TESTS.search(self.note.lowered):
            return -_LARGEST_STATISTIC, _LARGEST_STATISTIC
        for words in (key.lower(), *self.note.explanations(left, self.line)[:1], self.title):
            if (meaning := meanings.meaning_in(words)) and not re.match(r"[tzZF](?:_|$)", key.replace("F_1", "")):
                return meaning.bounds
        is_a_score = isinstance(self.right, Sum) and self.right.terms[0] == Number("1") and len(self.right.terms) == 2
        return (-1, 1) if is_a_score and isinstance(self.right.parts()[1], Negative) else (-math.inf, math.inf)

    def _explanations(self, quantity: Quantity) -> list[str]:
        return self.note.explanations(quantity.name, self.line) or self.note.explanations(
            f"{quantity.name}_{quantity.index}", self.line
        )

    def _constant(self, quantity: Quantity) -> Constant | None:
        named = [constant for constant in meanings.CONSTANTS if quantity.key in constant.names]
        told = " ".join(self._explanations(quantity)[:1]) if named else ""
        is_another = bool(told) and not re.search(
            r"[ck]onstant|light|gravit|accelerat|permit|permea|number|vacuum|free space", told
        )
        is_another |= bool(re.search(r"spring|heat|dielectric|decay|rate", told))
        is_another |= _is_added_to_a_number(quantity)
        return next((each for each in named if not is_another and self._is_meant(each)), None)

    def _is_meant(self, constant: Constant) -> bool:
        sign = meanings.SIGNS_OF_CONSTANTS.get(constant.names[0])
        is_of_physics = not meanings.LEARNING.words.search(self.note.lowered)
        # A long note names many constants, so a common letter must also stand with those that go with it.
        has_company = not (sign and constant.partners) or any(
            each.key in constant.partners or each.letter in constant.partners for each in self.quantities
        )
        return bool(
            (has_company and constant.words.search(self.note.lowered))
            or (sign and is_of_physics and re.search(sign, self._formula))
        )

    def _beside_a_constant(self, quantity: Quantity) -> Range | None:
        constants = sorted(self.constants.values(), key=lambda constant: not constant.is_extreme)
        for constant in constants:
            if found := constant.partners.get(quantity.key) or constant.partners.get(quantity.letter):
                return found
        if constants and constants[0].is_extreme and not is_an_angle(quantity):
            raise CannotMakeCard(f"it does not say how large {quantity.name} may be")
        return None

    def _by_its_place(self, quantity: Quantity) -> Range | None:
        if quantity.shape:
            return meanings.ENTRY
        rows = [each.shape[0] for each in self.quantities if each.shape and each.letter.endswith(("y", "X"))]
        if rows and quantity.key in ("n", "N", "m"):
            return Range((Fraction(rows[0]),))
        if is_an_angle(quantity):
            return meanings.ANGLE
        if is_call(quantity.written, Function.PROBABILITY) or (quantity.index and quantity.key.startswith("f_X(")):
            return meanings.PROBABILITY
        is_a_likelihood = self._formula.startswith(("P(", "p(")) and not re.search(r"e\^|\\exp|\\sigma", self._formula)
        if (is_a_likelihood and quantity.letter == r"\theta") or (quantity.letter == "Q" and "KL" in self._formula):
            return meanings.PROBABILITY
        if is_call(quantity.written, Function.VARIANCE):
            return meanings.POSITIVE
        if _is_under(quantity, Function.FACTORIAL, Function.BINOMIAL):
            return meanings.TRIALS if quantity.letter in ("n", "N") else meanings.FEW
        if _is_under(quantity, Function.FLOOR, Function.CEIL) and self.quantities[2:]:
            return meanings.COUNT if quantity is self.quantities[0] else meanings.FEW  # as a layer's size and stride
        if is_call(quantity.written, Function.ABS):
            return meanings.COUNT
        is_in_an_exponent = any(power.base != Symbol("e") for power in _powers_over(quantity))
        is_a_target = quantity.letter in ("y", "t") or (is_in_an_exponent and quantity.letter in ("x", "k"))
        if is_a_target and (is_complemented(quantity) or self._is_a_log_loss) and not _is_under_a_log(quantity):
            is_a_mixture = not (self._is_a_log_loss or re.search(r"\^|\\log|\\ln", self._formula))
            return meanings.PROBABILITY if is_a_mixture else meanings.LABEL
        if quantity.letter in ("y", "t", r"\haty") and _MARGINS.search(f"{self.note.name.lower()} {self.title}"):
            return meanings.REAL if quantity.letter == r"\haty" else meanings.SIGNED_LABEL
        if quantity.letter in _PREDICTIONS and _is_under_a_log(quantity) and (quantity.index or self._has_a_target):
            return meanings.PROBABILITY
        if is_in_an_exponent and quantity.letter != r"\gamma":
            return meanings.TRIALS if quantity.letter in ("n", "N") and self._has("k") else meanings.FEW
        return None

    def _has(self, *letters: str) -> bool:
        return any(each.letter in letters for each in self.quantities)

    @property
    def _has_a_target(self) -> bool:
        return self._has("y", "t")

    def _as_stated(self, quantity: Quantity) -> Range | None:
        name = rf"(?<![A-Za-z\\_^]){re.escape(quantity.key)}(?:_[ijk])?"
        for key in self.note.nearest_first(self.line):
            if quantity.key not in key or not _STATES_A_RANGE.search(key):  # which spares compiling the rest
                continue
            if found := re.search(
                rf"{name}\\in[\[(]{_NUMBER},{_NUMBER}[\])]|{_NUMBER}{_BELOW}{name}{_BELOW}{_NUMBER}", key
            ):
                low, high = (Fraction(end) for end in found.groups() if end)
                return ranges.between(low, high) if low < high else None
            if found := re.search(rf"{name}\\in\\((?:[-+]?[0-9]{{1,3}},){{1,9}}[-+]?[0-9]{{1,3}})\\", key):
                return ranges.of(found[1].replace(",", " "))
            if re.search(rf"\|{name}\|<1", key):
                return meanings.CORRELATION
            if re.search(rf"{name}\\in\\mathbb[NZ](?!\^)", key):
                return meanings.COUNT
        return None

    def _by_its_legend(self, quantity: Quantity) -> Range | None:
        # "m is in kilograms" leaves it to the letter to say what is measured.
        noun = {"m": "mass ", "w": "weight ", "h": "height "}.get(quantity.key.lower(), "")
        told = [noun + each if _ONLY_A_UNIT.match(each) else each for each in self._explanations(quantity)[:2]]
        found = next(filter(None, map(meanings.meaning_in, (quantity.key.lower(), *told))), None)
        is_a_change = found is meanings.TEMPERATURE and (
            quantity.key.startswith(r"\Delta") or "softmax" in self.note.lowered
        )
        return None if found is meanings.ANGLE or is_a_change else found  # an angle that stands bare is in radians

    def _as_exemplified(self, quantity: Quantity) -> Range | None:
        is_of_any_size = not (quantity.index or any(_powers_over(quantity)) or _is_under(quantity, Function.EXP))
        value = self.note.example_value(quantity.name, self.line) if is_of_any_size else None
        return ranges.like(value) if value is not None and abs(value) not in (0, 1) else None

    def _by_convention(self, quantity: Quantity) -> Range:
        if is_complemented(quantity):
            return meanings.PROBABILITY
        for name in (quantity.key, quantity.letter):
            if found := next((each.letters[name] for each in self._subjects if name in each.letters), None):
                is_a_sample = found is meanings.COUNT and name in ("n", "N") and _is_under(quantity, Function.ROOT)
                return meanings.SAMPLE_SIZE if is_a_sample else found
        is_in_a_function = any(_powers_over(quantity)) or _is_under(quantity, Function.EXP, Function.TANH, *_OF_ANGLES)
        if (
            is_in_a_function
            and self.quantities[1:]
            and all(isinstance(each[0], Product) for each in _parents(quantity))
        ):
            return meanings.SMALL
        if quantity.key == "E" and quantity.index and self._has("O"):
            return meanings.COUNT
        if quantity.index:
            return meanings.DATA
        has_branches = any(
            isinstance(node, Cases) or is_call(node, Function.MAX, Function.MIN, Function.ABS)
            for node in self.right.walk()
        )
        is_an_input = quantity.key in ("x", "z") and (has_branches or (len(self.quantities) == 1 and is_in_a_function))
        self.guessed += [quantity] * (not is_an_input)
        return meanings.REAL if is_an_input else meanings.POSITIVE
