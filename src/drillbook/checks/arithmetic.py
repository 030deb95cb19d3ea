"""Finds false equations. A false alarm costs more than a miss, so it abstains wherever it is unsure."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from drillbook.checks.formulas import Fault, Formula
from drillbook.checks.rounding import is_literal, may_be_rounded, rounded_inputs
from drillbook.maths.evaluate import Evaluator
from drillbook.maths.expression import Node, NotUnderstood, TooLarge, parse
from drillbook.maths.latex import plain_text
from drillbook.maths.operations import Identity, Mismatch, differences, is_matrix
from drillbook.maths.statements import chains
from drillbook.problems import shorten

_SUPPOSES = re.compile(
    r"\b(?:if|when(?:ever)?|unless|or|either|whether|case|at|until|hvis|når|eller|wenn|falls|oder)\b[^.:\n]{0,30}$",
    re.I,
)
_TO_BE_SOLVED = re.compile(
    r"\b(?:solv\w+|suppos\w+|assum\w+|if|when|set(?:ting)?|let|find|such that|requir\w+|want|need|must|equations?|"
    r"constraints?|conditions?|new|now|another|check|test|try|løs\w*|antag|hvis|ligning\w*)\b[^.]*\.?[>\s]*$",
    re.IGNORECASE,
)


class _Side(NamedTuple):
    tex: str
    node: Node
    value: Any


class Arithmetic:
    """Reads one note's formulas in order, and remembers the names of the current example."""

    def __init__(self) -> None:
        self.known: dict[Node, Any] = {}
        self.rounded: set[Node] = set()  # names whose value was a rounded decimal
        self.scope = -1
        self.last: _Side | None = None  # what a formula that opens with "=" continues
        self.confirmed = 0

    def check(self, formula: Formula) -> Iterator[Fault]:
        if formula.scope != self.scope:
            self.known, self.rounded, self.scope, self.last = {}, set(), formula.scope, None
        named: set[Node] = set()
        last, self.last = self.last, None
        for pieces in chains(formula.tex) if formula.asserted else ():
            try:
                worth_reading = len(pieces) > 1 or pieces[0][:1].isdigit() or pieces[0].startswith(r"\frac")
                sides = [self._side(piece) for piece in pieces] if worth_reading else []
            except TooLarge as error:
                message = f"This equation was not checked: {error}."
                yield Fault("too-large", message, "", shorten(" = ".join(pieces)), "warning")
                continue
            if not pieces[0] and sides and not formula.before.strip("> \n"):
                sides[0] = last
            subject = sides[0].node if sides[1:] and sides[0] and self._is_defined_by(sides) else None
            valued = [side for side in sides[subject is not None :] if side and side.value is not None]
            if fault := self._compare(valued, formula):
                yield fault
            if subject:
                self._define(subject, sides[1:], formula, again=subject in named)
                named.add(subject)
            last, self.last = None, sides[-1] if sides else None

    def _side(self, tex: str) -> _Side | None:
        try:
            node = parse(tex)
        except (NotUnderstood, TooLarge):
            return None
        try:
            return _Side(tex, node, Evaluator(self.known).value(node))
        except (NotUnderstood, Mismatch, ArithmeticError):
            return _Side(tex, node, None)

    def _is_defined_by(self, sides: Sequence[_Side | None]) -> bool:
        """A name on the left is being given a value, perhaps a new one."""
        first = sides[0]
        return first is not None and (first.node.op == "name" or first.value is None or first.node in self.known)

    def _define(self, subject: Node, sides: Sequence[_Side | None], formula: Formula, again: bool) -> None:
        valued = [side for side in sides if side and side.value is not None]
        old = self.known.pop(subject, None)
        if not valued:
            # "X = QR" says something of X; a new matrix of unknowns replaces it.
            if is_matrix(old) and all(side and side.node.op == "product" for side in sides):
                self.known[subject] = old
            return
        value = valued[-1].value
        listed = re.match(r"[\s,*_]*(?:or|eller|oder)\b", formula.after) or re.search(
            r"\\[lc]?dots|\\lor|\\vee", formula.tex
        )
        if is_matrix(value) or (subject.op == "name" and not (again or listed or _SUPPOSES.search(formula.before))):
            self.known[subject] = value
            if rounded_inputs(valued[-1].node) or not self.rounded.isdisjoint(valued[-1].node.walk()):
                self.rounded.add(subject)
            self.confirmed += len(valued) == 1 and old is not None and _agree(old, value) is True

    def _compare(self, sides: Sequence[_Side], formula: Formula) -> Fault | None:
        for left, right in zip(sides, sides[1:], strict=False):
            agree = _agree(left.value, right.value)
            self.confirmed += agree is True
            if agree is False and not self._excused(left, right, formula):
                left, right = (right, left) if is_literal(left.node) and not is_literal(right.node) else (left, right)
                true, written = (shorten(plain_text(side.value), 200) for side in (left, right))
                message = f"{_subject(left)} is {true}, not {written}."
                fix = "Correct this result, or the numbers that it is computed from."
                return Fault("arithmetic", message, fix, shorten(f"{left.tex} = {right.tex}", 160))
        return None

    def _excused(self, left: _Side, right: _Side, formula: Formula) -> bool:
        nodes = left.node.walk() + right.node.walk()
        names = [node for node in nodes if node.op == "name" and node in self.known]
        numbers = [node.text for node in nodes if node.op == "number"]
        if not names and not is_matrix(left.value) and all(set(number) <= set("01") for number in numbers):
            return True  # binary, or Boolean
        divides = not is_matrix(left.value) and any(node.op in ("fraction", "product") for node in nodes)
        if is_literal(left.node) and is_literal(right.node) and not divides:
            return True  # a contradiction, or row operations joined by "="
        if isinstance(left.value, Identity) or isinstance(right.value, Identity):
            return not (is_matrix(left.value) or is_matrix(right.value))
        if names and _is_to_be_solved(left, right, formula, all(not is_matrix(self.known[name]) for name in names)):
            return True
        return may_be_rounded(left.node, right.node, self.known, not self.rounded.isdisjoint(names))


def _is_to_be_solved(left: _Side, right: _Side, formula: Formula, only_numbers: bool) -> bool:
    """A letter that had a value may be an unknown again, or a unit."""
    if not only_numbers:
        return bool(re.search(r"(?i)\b(?:solve|suppose|assume|such that|whether)\b[^.]*$", formula.before))
    parts = right.node.parts
    has_unit = right.node.op == "product" and parts[0].op == "number" and right.node.text.endswith(" ")
    is_rule = (
        any(node.op == "name" for node in right.node.walk()) and not is_literal(left.node) and left.tex[:1].isalpha()
    )
    return has_unit or is_rule or right.value == Fraction(0) or _TO_BE_SOLVED.search(formula.before) is not None


def _agree(left: Any, right: Any) -> bool | None:
    try:
        return not any(differences(left, right))
    except (Mismatch, TooLarge, ArithmeticError):
        return None


def _subject(side: _Side) -> str:
    text = " ".join(side.tex.split())
    return text if len(text) <= 50 else "The left side"
