"""Makes a source of each number in an example's task."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations

from drillbook.drills.from_notes.examples.sources import TRIALS, constant
from drillbook.drills.from_notes.examples.task import Task
from drillbook.drills.from_notes.examples.trace import Ambiguous, Trace
from drillbook.drills.substitution import literal
from drillbook.maths.syntax.tree import Group, Number, Product, Quotient, Sign, Sum


def add_givens(trace: Trace, task: Task, fixed: set[Fraction]) -> None:
    """Equal givens stay equal, and a total stays a total. Raises Ambiguous."""
    has_totals = not (task.example.has_matrices or task.data_lists)
    values = [numeral.value for numeral in task.givens if not numeral.is_a_script]
    percents = {numeral.value for numeral in task.givens if numeral.is_percent}
    tied: dict[Fraction, tuple[Fraction, dict[Fraction, int]]] = {}
    for value, base, others in _relations(values, percents, has_totals):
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


def _relations(
    values: Sequence[Fraction], percents: set[Fraction], has_totals: bool
) -> Iterator[tuple[Fraction, Fraction, dict[Fraction, int]]]:
    """Givens that may follow from others, as a total does: each with a constant, and multiples of those others."""
    shares = [value for value in values if 0 < value < 1]
    for group, whole in ((shares, Fraction(1)), ([value for value in values if value in percents], Fraction(100))):
        for parts in (group, *combinations(group, 2), *combinations(group, 3)):
            if sum(parts) == whole and (others := [part for part in parts if part != max(parts)]):
                yield max(parts), whole / parts.count(max(parts)), {part: -others.count(part) for part in others}
    for total in values if has_totals else ():
        smaller = [value for value in values if 0 < value < total]
        for parts in (smaller, *combinations(smaller, 2)):
            if sum(parts) == total:
                yield total, Fraction(0), {part: parts.count(part) for part in parts}


def _trial_values(value: Fraction, number: int) -> list[Fraction]:
    """Irregular, so that two formulas agree on them only if they are one. Whole numbers keep their order."""
    if value.denominator == 1:
        return [
            value * (trial + 1) + (number * trial * trial + trial) % (trial + 1) + (trial == 1)
            for trial in range(1, TRIALS)
        ]
    return [value * Fraction(61 + (17 * number + 11 * trial * (number + 1)) % 35, 101) for trial in range(1, TRIALS)]
