"""A traced example as a text with slots: what it asks for, what its givens may become, and how they are written."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction

import numpy as np

from drillbook.drills import values
from drillbook.drills.from_notes.examples.numerals import Changes, Numeral, written_like
from drillbook.drills.from_notes.examples.task import NO_TASK, SMALL, Task
from drillbook.drills.from_notes.examples.trace import Trace, TracedResult
from drillbook.drills.words import DrillWords, says
from drillbook.maths.evaluation.evaluate import Definition
from drillbook.maths.evaluation.values import Value
from drillbook.maths.syntax.tree import Symbol
from drillbook.model.card import CannotMakeCard
from drillbook.notes.language import any_language

_MOST_TYPED = 6  # entries of a result
_SENTENCE_END = re.compile(r"\$\$|\.(?= )|(?=\n)|\Z")
_BEFORE_A_RESULT = re.compile(r"(=) *-?\Z")
_COMPARISON = re.compile(r"\$[^$]*(?:[<>]|\\[lg]eq?\b)")


class ExampleTemplate:
    """The example's task is the question, and its text from there to `stop` the working. Raises CannotMakeCard."""

    def __init__(self, task: Task, trace: Trace, functions: Mapping[Symbol, Definition]) -> None:
        self.task, self.text, self.trace, self.functions = task, task.example.text, trace, functions
        self.data = {each.value for run in task.data_lists for each in run}
        self.asked = self._asked()
        # A remark after the result would not know that the numbers have changed.
        self.stop = next(_SENTENCE_END.finditer(self.text, self.text.index("$", self.asked.end))).end()
        self.slots = [(numeral, term) for numeral, term in trace.slots if numeral.start < self.stop]
        working = re.sub(r"\$\$?([^$<>]*?)\$\$?", _if_comparing, self.text[task.end : self.stop])
        if verdict := any_language().find(DrillWords.VERDICT, working) or _COMPARISON.search(working):
            raise CannotMakeCard(f'The example\'s "{verdict[0][-20:]}" may not hold of other numbers.')
        self.rounded = {
            numeral
            for numeral, term in trace.slots
            if not np.isclose(term.values[0], float(numeral.value), rtol=1e-9, atol=1e-12)
        }
        denominators = [numeral.value.denominator for numeral, _ in trace.slots if numeral.is_a_fraction]
        self._largest_denominator = 5 * max(denominators, default=0)
        self._has_decimals = any(numeral.places for numeral, _ in trace.slots)

    def _asked(self) -> TracedResult:
        """The last of the results that draw on the most givens."""
        verification = any_language().pattern(DrillWords.VERIFIES, r"(?m)^[-*_ ]*{}").search(self.text, self.task.end)
        results = [each for each in self.trace.results if not verification or each.start < verification.start()]
        asked = max(results, key=lambda each: (len(each.value.givens), each.start), default=None)
        if not (asked and asked.value.varies):
            raise CannotMakeCard("None of the example's givens can be changed safely.")
        is_asked_for = "?" in self.task.text or says(DrillWords.ASKS, self.task.text)
        if asked.name is None and not (is_asked_for and asked is results[-1]):
            raise CannotMakeCard("The example's result has no name by which to ask for it.")
        if asked.value.values[0].size > _MOST_TYPED:
            raise CannotMakeCard("The example's result is too large to type.")
        if not re.search(r"[^\W\d_]{2,}", re.sub(r"\$[^$]*\$", "", self.task.text)):
            raise CannotMakeCard(NO_TASK)
        return asked

    def options(self) -> dict[Fraction, tuple[Fraction, ...]]:
        """What each given may become. A small one that the working does not use may be a label, as in "state 2"."""
        in_the_working = (term.givens for numeral, term in self.slots if numeral.start >= self.task.end)
        used = self.asked.value.givens.union(*in_the_working)
        givens = (each for each, _ in self.trace.slots if each.start < self.task.end)
        return {
            each.value: each.alike if each.value in used or each.value > SMALL else (each.value,)
            for each in givens
            if each.value in self.trace.givens
        }

    def tolerance(self, number: Value) -> Fraction:
        """By how much a typed decimal may miss. Whoever rounds on the way, as the example does, may be a little out."""
        of_the_result = (each for each, _ in self.trace.slots if each.start >= self.asked.start)
        places = [numeral.places for numeral in of_the_result if numeral in self.rounded]
        as_shown = values.half_unit(places[0]) if places and not values.ends(number) else Fraction(0)
        tolerance = max(values.tolerance(number), min(as_shown, abs(values.as_fraction(number)) / 20))
        return 3 * tolerance if any(numeral.start < self.asked.start for numeral in self.rounded) else tolerance

    def rewritten(self, numbers: Sequence[Value]) -> tuple[Changes, set[Numeral]] | None:
        """The changes that put these numbers into the slots, and the slots in which they are rounded.

        None unless each is of the sign, the size and the niceness of the example's own.
        """
        changes, rounded, last = Changes(), set(self.rounded), self.slots[-1][0]
        # Nothing is computed from the result, so it may be rounded where the example's own came out even.
        sign = _BEFORE_A_RESULT.search(self.text, self.asked.start, last.start)
        if sign and last.places and last.start < self.asked.end and not _has_places(numbers[-1], last.places + 1):
            changes[sign.span(1)] = r"\approx" if self.text[sign.end(1)] == " " else r"\approx "
            rounded.add(last)
        for (numeral, _), number in zip(self.slots, numbers, strict=True):
            size, is_rounded = values.as_fraction(number), numeral in rounded
            if not (self._is_of_its_size(numeral, size) and self._is_as_nice(numeral, number, is_rounded)):
                return None
            new = written_like(numeral, size, is_rounded, bool(self._largest_denominator), self.text)
            changes[numeral.start, numeral.end] = new
        return changes, rounded

    def _is_of_its_size(self, numeral: Numeral, new: Fraction) -> bool:
        old, whole = numeral.value, 100 if numeral.is_percent else 1
        is_a_share = (
            0 < old < whole and (numeral.places > 0 or numeral.is_percent) and not self.task.example.has_matrices
        )
        return old / 20 <= new <= 20 * old and (new < whole or not is_a_share)

    def _is_as_nice(self, numeral: Numeral, new: Value, is_rounded: bool) -> bool:
        if is_rounded:
            return values.as_fraction(new) >= Fraction(10, 10**numeral.places)  # so that two figures are left
        if numeral.is_a_fraction or (self._largest_denominator and not numeral.places):
            return values.is_rational(new) and values.as_fraction(new).denominator <= self._largest_denominator
        may_be_longer = self._has_decimals and numeral.start >= self.task.end
        return _has_places(new, numeral.places + 1 if may_be_longer else numeral.places)


def _has_places(number: Value, most: int) -> bool:
    """Whether it is a decimal that ends after so many places."""
    return values.is_rational(number) and (values.as_fraction(number) * 10**most).denominator == 1


def _if_comparing(formula: re.Match[str]) -> str:
    return formula[0] if re.search(r"\\[lg]eq?\b", formula[1]) else " "
