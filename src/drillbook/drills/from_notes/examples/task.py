"""The task of a worked example: where it ends and the working begins, and which numbers it gives."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from drillbook.drills.from_notes import numeric_sides
from drillbook.drills.from_notes.examples.example import WorkedExample
from drillbook.drills.from_notes.examples.numerals import Numeral
from drillbook.drills.from_notes.meanings import CRITICAL_VALUE
from drillbook.drills.words import DrillWords, either
from drillbook.maths.syntax.tree import Function, Matrix, Negative, Node, Number, Product, Quotient, Row, is_call
from drillbook.notes.analysis.chains import Chain
from drillbook.notes.language import any_language

NO_TASK = "The example has no task with givens before its working."
SMALL = 12  # a whole number up to this may be a label, or a constant of a formula
_CONFIDENCE_LEVELS = frozenset(map(Fraction, "90 95 99 0.9 0.95 0.99 0.01 0.05 0.1".split()))
_SENTENCE_START = re.compile(r"\n|(?<=[.?!] )")
_SCIENTIFIC = re.compile(r"-?[0-9.]+ ?\\(?:times|cdot) ?10\^\S+(?: ?\\[ ,;]|\Z)")


@dataclass
class Task:
    """The text of an example up to `end`. `numerals` are those of the whole example."""

    example: WorkedExample
    numerals: Sequence[Numeral]
    end: int

    @property
    def text(self) -> str:
        """The task as it is written."""
        return self.example.text[: self.end]

    @cached_property
    def givens(self) -> list[Numeral]:
        """The numerals in the task."""
        return [each for each in self.numerals if each.start < self.end]

    @cached_property
    def data_lists(self) -> list[list[Numeral]]:
        """Three or more givens in a row, with commas between them."""
        comma = re.compile(rf"\$?,(?: {either(DrillWords.AND)})?(?:\\[ ,;]| )*\$?")
        runs: list[list[Numeral]] = []
        for numeral in (each for each in self.givens if not each.is_a_script):
            if runs and comma.fullmatch(self.example.text, runs[-1][-1].end, numeral.start):
                runs[-1].append(numeral)
            else:
                runs.append([numeral])
        return [run for run in runs if run[2:]]

    @cached_property
    def confidence_levels(self) -> frozenset[Fraction]:
        """The numbers that may be one, if the example has a critical value."""
        has_one = any(abs(each.value - value) < 0.006 for each in self.numerals for value in CRITICAL_VALUE.options)
        return _CONFIDENCE_LEVELS if has_one else frozenset()

    def may_go_unused(self, given: Numeral) -> bool:
        """Whether the working need not use it. Another may be tied to the rest unseen, as in "the 30th percentile"."""
        is_in_a_fraction = re.search(r"=\s*\\[dt]?frac\{[0-9]+\}\{\Z", self.example.text[: given.start])
        return given.value <= 1 or given.is_a_script or given.value in self.confidence_levels or bool(is_in_a_fraction)


def task_ends(example: WorkedExample, chains: Sequence[Chain]) -> list[int]:
    """At the first word of the working, or else at the sentence in which the first thing is computed."""
    working = any_language().pattern(DrillWords.WORKING, r"(?m)^[-*_# ]*{}").search(example.text)
    ends = {working.start()} if working else set()
    if first := next(filter(_computes, chains), None):
        before = example.text[: example.offset_of(first.formula)]
        words = before.rstrip("$\n ")
        prose = re.sub(r"\$[^$]*\$", lambda found: "$" * len(found[0]), words)
        sentence = max((found.end() for found in _SENTENCE_START.finditer(prose)), default=0)
        is_a_lead_in = not re.search(r"[.?]\W*\Z", words) and not re.search("[0-9]", words[sentence:])
        ends.add(sentence if is_a_lead_in else len(before.rstrip("$")))
    return sorted(ends - {0})


def is_written_out(node: Node) -> bool:
    """Whether it is a number or an array of numbers, with nothing to compute."""
    is_a_frame = isinstance(node, Negative | Matrix | Row) or is_call(node, Function.PERCENT, Function.DEGREES)
    return isinstance(node, Number) or (is_a_frame and all(map(is_written_out, node.parts())))


def _computes(chain: Chain) -> bool:
    """Unlike a formula in letters, or a given such as μ = E[X] = 5 or p = 1/20."""
    last = numeric_sides.read(chain.sides[-1].tokens) if chain.relations else None
    last = last.inner if isinstance(last, Negative) else last
    if not (last and numeric_sides.has_a_value(last)):
        return False
    is_a_fraction = isinstance(last, Quotient | Product) and [type(part) for part in last.parts()] == [Number] * 2
    is_a_value = is_written_out(last) or is_a_fraction or bool(_SCIENTIFIC.match(chain.sides[-1].text))
    earlier = filter(None, (numeric_sides.read(side.tokens) for side in chain.sides[:-1]))
    return not is_a_value or any(numeric_sides.has_a_value(node) or len(node.walk()) > 4 for node in earlier)
