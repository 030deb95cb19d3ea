"""Runs the lines of a block on one draw, and tests its answers with its own checks."""

import operator
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from drillbook.drills.blocks.reading import BlockLine, DrillBlock, refusal
from drillbook.drills.drill import Rejected, marked_as
from drillbook.drills.second_evaluation import Double, Doubles, agree, doubles, evaluated
from drillbook.drills.values import Known, as_fraction, computed, is_fraction
from drillbook.maths.evaluation.evaluate import Undefined
from drillbook.maths.evaluation.exact import array, cells, is_matrix
from drillbook.maths.evaluation.operations import differences
from drillbook.maths.evaluation.values import Identity, Mismatch, Value, is_exact, number, real
from drillbook.maths.printing.latex import plain_text
from drillbook.maths.syntax.tree import Node, NotUnderstood, TooLarge
from drillbook.model.problems import Refused

_ORDERS = {"<": operator.lt, ">": operator.gt, "≤": operator.le, "≥": operator.ge}
_PLACES = tuple(Fraction(hundredths, 100) for hundredths in (37, 83, 129, 191, 263, 419))  # of a variable
_FEWEST_PLACES = 3
# Further points, in hundredths, with a column for each variable. Without them 3x would pass for 3|x|.
_OTHER_SIGNS = ((-59, -113, -241), (-113, 59, -71), (-241, -71, 113), (71, -241, -59))
_NOISE = 1e-11


class BlockValues(NamedTuple):
    """What the lines of a block come to on one draw. The value of an expression is the column of its values at
    the `points`.
    """

    known: dict[Node, Value]
    traps: dict[BlockLine, Value | None]  # None where the wrong method gives nothing that could be typed
    points: list[Known]


class Runner:
    """Computes the lines of a block. It counts its work, and the reasons for which each line rejected a draw."""

    def __init__(self, block: DrillBlock) -> None:
        self.block, self.work = block, 0
        self.rejections: Counter[tuple[BlockLine, str]] = Counter()

    def _rejection(self, step: BlockLine, reason: str) -> Rejected:
        self.rejections[step, reason] += 1
        return Rejected(reason)

    def values(self, nodes: Sequence[Node], known: Known, line: int) -> list[Value]:
        """Raises an ArithmeticError where these numbers give no value."""
        try:
            values, work = computed(nodes, known)
        except Undefined as error:
            names = [step.label for step in self.block.of("pick", "let", "answer") if step.name in known]
            fix = f"The names so far are {', '.join(names)}. " if names else ""
            fix += 'Ask for an expression as in "answer f(x) = …", and give a unit as in "answer E = … in J".'
            raise refusal(line, f"{error} above this line.", fix) from None
        except (NotUnderstood, TooLarge) as error:
            raise refusal(line, f"This line cannot be computed: {error}.") from None
        except Mismatch as error:
            raise refusal(line, f"The shapes do not agree: {error}.", "Check the order, and each transpose.") from None
        self.work += work * (1 if all(isinstance(v, Identity) or is_exact(cells(v)[0]) for v in values) else 3)
        return values

    def run(self, picks: Known) -> BlockValues:
        """The values of all lines, for these picks. Raises Rejected."""
        drawn = BlockValues({}, {}, [])
        known = drawn.known
        # The trap of an expression waits for all its points, since it may be right at the positive ones.
        late = [step for step in self.block.of("trap") if self._answer_to(step).variables]
        for step in self.block.steps:
            self.work += 5 + (len(cells(picks[step.name])) if step.keyword == "pick" else 0)
            try:
                if step.keyword == "pick":
                    known[step.name] = picks[step.name]
                elif step.keyword == "need" and not self._holds(step, drawn):
                    raise self._rejection(step, "this need was never met")
                elif step.keyword == "answer":
                    known[step.name] = self._markable(step, self._value(step, step, drawn))
                elif step.keyword == "let" and not step.variables:
                    known[step.name] = self._value(step, step, drawn)
                elif step.keyword == "trap" and step not in late:
                    drawn.traps[step] = self._trapped(step, drawn)
            except ArithmeticError as error:
                is_by_zero = isinstance(error, ZeroDivisionError)
                reason = "divided by zero or inverted a singular matrix" if is_by_zero else "had no real value"
                raise self._rejection(step, f"this line always {reason}") from None
        if drawn.points:
            self._add_points_of_other_signs(drawn)
        drawn.traps.update({step: self._trapped(step, drawn) for step in late})
        return drawn

    def _add_points_of_other_signs(self, drawn: BlockValues) -> None:
        """They only sharpen the marking. So they reject no draw, and do not count as work, which limits the draws."""
        work, answers = self.work, [step for step in self.block.of("answer") if step.variables]
        conditions = [step for step in self.block.of("need", "check") if any(map(self.block.has_variables, step.nodes))]
        others = {name: value for name, value in drawn.known.items() if not isinstance(value, Identity)}
        again = {name: doubles(value) for name, value in others.items()}
        for places in _OTHER_SIGNS:
            point: Known = {name: Fraction(places[at % 3], 100) for at, name in enumerate(self.block.variables)}
            there = drawn._replace(points=[point])
            with suppress(ArithmeticError, Refused):
                values = {step: self._value(step, step, there) for step in answers}
                agreed = (agree(values[step], _evaluated_again(step, again, [point])) for step in answers)
                if all(agreed) and all(self._holds(step, there) for step in conditions):
                    drawn.points.append(point)
                    for step, value in values.items():
                        drawn.known[step.name] = array(
                            [[cell] for cell in (*cells(drawn.known[step.name]), *cells(value))]
                        )
        self.work = work

    def _markable(self, step: BlockLine, value: Value) -> Value:
        if isinstance(value, Identity):
            raise refusal(step.line, "This answer has no size.")
        if step.rule == "scale" and not is_matrix(value):
            raise refusal(step.line, "Only a vector can be up to scale.")
        if step.rule == "scale" and not any(cells(value)):
            raise self._rejection(step, "this answer was always zero")
        return value

    def _value(self, step: BlockLine, answer: BlockLine, drawn: BlockValues) -> Value:
        """Of a line, in the form of that answer."""
        if not answer.variables:
            value = self.values(step.nodes, drawn.known, step.line)[0]
            return array([[cell] for cell in sorted(cells(value), key=as_fraction)]) if answer.rule == "set" else value
        if not drawn.points:
            drawn.points.extend(self._points(step, drawn.known))
        values = [self.values(step.nodes, {**drawn.known, **point}, step.line)[0] for point in drawn.points]
        if any(isinstance(value, Identity) or is_matrix(value) for value in values):
            raise refusal(step.line, "An answer in a variable must be a number, not a matrix.")
        return array([[value] for value in values])

    def _points(self, step: BlockLine, known: Known) -> list[Known]:
        points: list[Known] = []
        for at in range(len(_PLACES)):
            point: Known = {name: _PLACES[at - 2 * column] for column, name in enumerate(self.block.variables)}
            try:
                self.values(step.nodes, {**known, **point}, step.line)
            except ArithmeticError:
                continue
            points.append(point)
        if len(points) < _FEWEST_PLACES:
            raise self._rejection(step, "this answer had no value at most points between 0 and 5")
        return points

    def _answer_to(self, trap: BlockLine) -> BlockLine:
        return next(answer for answer in self.block.of("answer") if answer.name == trap.name)

    def _trapped(self, step: BlockLine, drawn: BlockValues) -> Value | None:
        answer = self._answer_to(step)
        try:
            wrong = self._value(step, answer, drawn)
        except ArithmeticError:
            return None
        if not isinstance(wrong, Identity) and _marked(answer, wrong) == _marked(answer, drawn.known[step.name]):
            raise self._rejection(step, "this trap always gave the right answer")
        return None if isinstance(wrong, Identity) else wrong

    def _holds(self, step: BlockLine, drawn: BlockValues) -> bool:
        has_variables = any(part in self.block.variables for node in step.nodes for part in node.walk())
        points = drawn.points if has_variables and drawn.points else [{}]
        return all(_compares(step, self.values(step.nodes, {**drawn.known, **at}, step.line)) for at in points)

    def _failed_check(self, drawn: BlockValues) -> BlockLine | None:
        for step in self.block.of("check"):
            try:
                if not self._holds(step, drawn):
                    return step
            except ArithmeticError:
                return step
        return None

    def prove(self, drawn: BlockValues) -> bool:
        """By the block's checks, and by computing every line once more. Raises Refused or Rejected if not."""
        if failed := self._failed_check(drawn):
            steps = (step for step in self.block.of("pick", "answer") if not step.variables)
            shown = ", ".join(f"{step.label} = {plain_text(drawn.known[step.name])}" for step in steps)
            raise refusal(failed.line, f"This check is false for {shown}.", "Mend the answer or the check.")
        again: dict[Node, Double] = {step.name: doubles(drawn.known[step.name]) for step in self.block.of("pick")}
        for step in self.block.of("let", "answer"):
            if step.keyword == "answer" or not step.variables:
                again[step.name] = _evaluated_again(step, again, drawn.points)
            is_huge = (
                step.keyword == "answer" and max(abs(as_fraction(c)) for c in cells(drawn.known[step.name])) > 1e300
            )
            if step.keyword == "answer" and not (is_huge or agree(drawn.known[step.name], again[step.name])):
                raise self._rejection(step, "a second evaluation of this answer never agreed with the first")
        return True

    def accepted_wrong_answer(self, drawn: BlockValues) -> str:
        """One that the checks let pass, if there is any."""
        for answer in self.block.of("answer"):
            right = drawn.known[answer.name]
            if answer.variables:  # it is written into the checks, if they name it
                if not any(answer.nodes[0] in node.walk() for step in self.block.of("check") for node in step.nodes):
                    return f"any {answer.label}"
                continue
            traps = (value for step, value in drawn.traps.items() if step.name == answer.name and value is not None)
            for wrong in (*_near_misses(right), *(trap for trap in traps if len(cells(trap)) == len(cells(right)))):
                # Zero is a multiple of anything, and is never accepted when typed.
                if _marked(answer, wrong) == _marked(answer, right) or (
                    answer.rule == "scale" and not any(cells(wrong))
                ):
                    continue
                if self._accepts(
                    drawn, answer, array(cells(wrong)).reshape(right.shape) if is_matrix(right) else wrong
                ):
                    return f"{answer.label} = {plain_text(wrong)}, where {plain_text(right)} is right"
        return ""

    def _accepts(self, drawn: BlockValues, answer: BlockLine, wrong: Value) -> bool:
        changed = drawn._replace(known={**drawn.known, answer.name: wrong})
        try:
            for step in self.block.of("let"):
                if step.line > answer.line and not step.variables:
                    changed.known[step.name] = self._value(step, step, changed)
        except ArithmeticError:
            return False
        return self._failed_check(changed) is None


def _evaluated_again(step: BlockLine, known: Doubles, points: Sequence[Known]) -> Double:
    if step.variables:
        places = ({name: float(as_fraction(at)) for name, at in point.items()} for point in points)
        return np.array([evaluated(step.nodes[0], {**known, **place}) for place in places])
    value = evaluated(step.nodes[0], known)
    return np.sort(np.reshape(value, (-1, 1)), axis=0) if step.rule == "set" and np.ndim(value) else value


def _compares(step: BlockLine, values: list[Value]) -> bool:
    if step.nice:
        return all(is_fraction(cell) and cell.denominator <= step.nice for cell in cells(values[0]))
    for left, relation, right in zip(values, step.relations, values[1:], strict=False):
        try:
            gaps = _gaps(left, right, is_bound=relation in _ORDERS)
        except (Mismatch, TypeError) as error:
            raise refusal(step.line, "The two sides differ in shape.", "Check each transpose.") from error
        if relation in _ORDERS and not all(_ORDERS[relation](gap, 0) for gap in gaps):
            return False
        if relation not in _ORDERS and any(gaps) != (relation == "≠"):
            return False
    return True


def _gaps(left: Value, right: Value, is_bound: bool) -> list[Fraction | float]:
    """0 where irrational values agree as far as they are known. A matrix is bounded by a number entry by entry."""
    noise = Fraction(0)
    numbers = [cell for side in (left, right) if not isinstance(side, Identity) for cell in cells(side)]
    if not all(map(is_exact, numbers)):
        left, right = (side if isinstance(side, Identity) else _in_fractions(side) for side in (left, right))
        noise = Fraction(_NOISE) * max([Fraction(1), *(abs(as_fraction(cell)) for cell in numbers)])
    if is_bound and not (is_matrix(left) and is_matrix(right)):
        gaps = [number(one) + -number(other) for one in cells(left) for other in cells(right)]
    else:
        gaps = differences(left, right)
    return [gap if gap > noise or gap < -noise else 0 for gap in map(real, gaps)]


def _in_fractions(value: Value) -> Value:
    return array([list(map(as_fraction, row)) for row in value]) if is_matrix(value) else as_fraction(value)


def _marked(answer: BlockLine, value: Value) -> Hashable:
    return marked_as(answer.rule, value)


def _near_misses(right: Value) -> Iterator[Value]:
    entries = [number(cell) for cell in cells(right)]
    misses = [[factor * entry for entry in entries] for factor in (-1, 2, 0)]
    for index, shift in [(index, 1) for index in range(min(len(entries), 9))] if entries[1:] else ((0, 1), (0, -1)):
        misses.append([entry + shift if at == index else entry for at, entry in enumerate(entries)])
    return (array(miss).reshape(right.shape) if is_matrix(right) else miss[0] for miss in misses)
