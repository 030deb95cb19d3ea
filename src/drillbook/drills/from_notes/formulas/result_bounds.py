"""Between which bounds the result of a formula makes sense. A draw that gives any other is dropped."""

import math
import re

from drillbook.drills.from_notes import meanings
from drillbook.drills.from_notes.formulas.reading import FormulaReading
from drillbook.drills.ranges import Bounds
from drillbook.drills.words import QuantityWords
from drillbook.maths.syntax.tree import Negative, Number, Quotient, Sum


def probability(reading: FormulaReading) -> Bounds | None:
    """As P(A), R², an efficiency, or a p(y | x) that is no density."""
    is_one = (
        re.search(r"\A(?:\\mathbbP|\\?Pr|P)[(\[]|[Rr]\^2", reading.left)
        or (re.match(r"[pq](?:_\\?\w+)?\([^()]*\|", reading.left) and not re.search(r"e\^|\\exp", reading.key))
        or (reading.left == r"\eta" and reading.note.mentions(QuantityWords.ON_EFFICIENCY))
    )
    return (0, 1) if is_one else None


def spread(reading: FormulaReading) -> Bounds | None:
    """A variance or a standard deviation is positive."""
    return (0, math.inf) if re.match(r"Var|\\sigma(?:\^2|_|$)|s\^2", reading.left) else None


def statistic_of_a_test(reading: FormulaReading) -> Bounds | None:
    """A z or a t is seldom far from zero."""
    is_one = re.fullmatch(r"[ztZT](?:_\w+)?", reading.left) and isinstance(reading.right, Quotient)
    return (-5, 5) if is_one and reading.note.mentions(QuantityWords.ON_TESTS) else None


def named_result(reading: FormulaReading) -> Bounds | None:
    """By its own name, its legend or its title. A statistic's title names what it tests, and not itself."""
    if re.match(r"[tzZF](?:_|$)", reading.left.replace("F_1", "")):
        return None
    names = (reading.left, *reading.legend(reading.equality.left)[:1], reading.title)
    return next((numbers.bounds for numbers in map(meanings.meaning_in, names) if numbers), None)


def score(reading: FormulaReading) -> Bounds | None:
    """One less something, as 1 − a/b."""
    match reading.right:
        case Sum((Number("1"), Negative())):
            return -1, 1
    return None


RESULT_BOUNDS = [probability, spread, statistic_of_a_test, named_result, score]


def result_bounds(reading: FormulaReading) -> Bounds:
    """Those of the first rule that knows any."""
    return next(filter(None, (rule(reading) for rule in RESULT_BOUNDS)), (-math.inf, math.inf))
