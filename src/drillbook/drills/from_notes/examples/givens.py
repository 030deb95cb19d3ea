"""Makes a source of each number in an example's task."""

from collections.abc import Sequence
from fractions import Fraction

from drillbook.drills.from_notes.examples.numerals import Numeral
from drillbook.drills.from_notes.examples.setting import relations
from drillbook.drills.from_notes.examples.sources import TRIALS, constant
from drillbook.drills.from_notes.examples.trace import Ambiguous, Trace
from drillbook.drills.substitution import literal
from drillbook.maths.syntax.tree import (
    Group,
    Number,
    Product,
    Quotient,
    Sign,
    Sum,
)


def give(trace: Trace, task: Sequence[Numeral], fixed: set[Fraction], has_totals: bool) -> None:
    """Equal givens stay equal, and a total stays a total. Raises Ambiguous."""
    values = [numeral.value for numeral in task if not numeral.is_a_script]
    percents = {numeral.value for numeral in task if numeral.is_percent}
    tied: dict[Fraction, tuple[Fraction, dict[Fraction, int]]] = {}
    for value, base, others in relations(values, percents, has_totals):
        involved = {value, *others}
        if involved <= fixed:
            continue
        if (
            value in fixed
            or value in tied
            or not tied.keys().isdisjoint(others)
            or any(value in each for _, each in tied.values())
        ) and tied.get(value) != (base, others):
            raise Ambiguous(frozenset(involved))
        tied[value] = base, others
    terms = {value: constant(value) for value in values if value in fixed}
    for at, value in enumerate(each for each in dict.fromkeys(values) if each not in fixed and each not in tied):
        terms[value] = trace.givens[value] = trace.sources.given(value, _trial_values(value, at))
    for value, (base, others) in tied.items():
        parts = (
            Product((Group(literal(Fraction(times))), terms[other].node), (Sign.DOT,))
            for other, times in others.items()
        )
        terms[value] = trace.computed(Sum((literal(base), *parts)))
    trace.task = terms
    if has_totals and values[2:] and all(value.denominator == 1 for value in values) and not percents:
        trace.computed(Sum(tuple(terms[value].node for value in values)))  # as that of a table of counts
    for value, term in terms.items():
        trace.sources.add(term)
        if value in percents and (share := trace.sources.term(Quotient(term.node, Number("100")))):
            trace.sources.add(share)


def _trial_values(value: Fraction, number: int) -> list[Fraction]:
    """Irregular, so that two formulas agree on them only if they are one. Whole numbers keep their order."""
    if value.denominator == 1:
        return [
            value * (trial + 1) + (number * trial * trial + trial) % (trial + 1) + (trial == 1)
            for trial in range(1, TRIALS)
        ]
    return [value * Fraction(61 + (17 * number + 11 * trial * (number + 1)) % 35, 101) for trial in range(1, TRIALS)]
