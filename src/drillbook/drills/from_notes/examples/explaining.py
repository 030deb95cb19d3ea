"""Finds the source of each number in one side of an equation, or in the prose."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, islice, product
from math import gcd, prod

import numpy as np

from drillbook.drills.from_notes import numeric_sides
from drillbook.drills.from_notes.constants import is_well_known
from drillbook.drills.from_notes.examples.numerals import Numeral, numbers_in_words
from drillbook.drills.from_notes.examples.sources import Term, along_a_list, constant, entries, steps_within
from drillbook.drills.from_notes.examples.task import Task
from drillbook.drills.from_notes.examples.trace import Ambiguous, Trace, TracedNumerals
from drillbook.drills.from_notes.surroundings import Surroundings
from drillbook.drills.second_evaluation import evaluated
from drillbook.maths.syntax.tree import Group, Matrix, Negative, Node, Number, Power, Product, Quotient, Row, Sign, Sum
from drillbook.model.card import CannotMakeCard

_IN_ANY_FORMULA = set(map(Fraction, (0, 1, 2, 100)))
_SMALL = 20  # a whole number below it may match a source by chance
_MOST_GIVENS, _MOST_PARTS = 12, 5  # that are tried as the parts of a total
_MOST_READINGS = 1500  # of one side


class Explainer:
    """Gives each numeral of a side the source that it shows. Its methods raise CannotMakeCard or Ambiguous."""

    def __init__(self, task: Task, note: Surroundings, trace: Trace) -> None:
        self.example, self.numerals, self.end, self.lists = task.example, task.numerals, task.end, task.data_lists
        self.note, self.trace, self.sources = note, trace, trace.sources
        self.by_start = {numeral.start: numeral for numeral in task.numerals}
        self.stated = {Fraction(len(each)) for each in self.lists} | numbers_in_words(task.text)

    def resolved(self, node: Node) -> Node:
        """The side with what the example has named so far put in."""
        return numeric_sides.with_names(node, self.trace.names, self.note.functions)

    def fraction_at(self, top: Numeral) -> Numeral | None:
        """The fraction that opens with this numeral, if it is in lowest terms. Otherwise it is a division."""
        text, bottom = self.example.text, next((each for each in self.numerals if each.start >= top.end), None)
        if (
            not (bottom and top.written.isdigit() and bottom.written.isdigit())
            or gcd(int(top.value), int(bottom.value)) > 1
        ):
            return None
        opening, between = (
            re.search(r"\\[dt]?frac ?\{?\Z", text[max(0, top.start - 9) : top.start]),
            text[top.end : bottom.start],
        )
        if opening and between.strip() in ("}{", "") and (text[bottom.end] == "}") == ("{" in between):
            start, end = top.start - len(opening[0]), bottom.end + ("{" in between)
        elif between.strip() == "/" and text[top.start - 1] not in "^_/" and text[bottom.end : bottom.end + 1] != "^":
            start, end = top.start, bottom.end
        else:
            return None
        return top._replace(start=start, end=end, value=top.value / (bottom.value or 1), written=text[start:end])

    def only_source(self, numeral: Numeral, may_be_constant: bool, is_loose: bool = False) -> Term:
        """The source of a number that no equation pins down."""
        found, value = self.sources.behind(numeral), numeral.value
        varying = [term for term in found if term.varies]
        if may_be_constant and not found and value <= 2:
            return constant(value)
        is_usual = value in _IN_ANY_FORMULA and not (is_loose and varying and value == 2)
        may_be_constant = may_be_constant or is_usual or value in self.stated or (is_well_known(value) and not found)
        if not (found or may_be_constant):
            raise CannotMakeCard(f"The {numeral.written} in the example's working cannot be traced to its givens.")
        rivals = frozenset().union(*(term.givens for term in varying)) if may_be_constant or found[1:] else frozenset()
        is_first_use = value in self.trace.task and value not in self.trace.used
        is_by_chance = value.denominator == 1 and value > 1 and (value < _SMALL or not found)
        if is_by_chance and not (is_first_use or is_loose or self.example.has_matrices):
            hidden = self.sources.worked_in_the_head(value) if not varying or value in self.trace.task else frozenset()
            rivals |= hidden.union(*(term.givens for term in varying)) if hidden else hidden
        if value > 2 and not varying:
            rivals |= self._parts_of(value)
        if rivals & self.trace.givens.keys():
            raise Ambiguous(rivals)
        return varying[0] if varying else constant(value)

    def _parts_of(self, total: Fraction) -> frozenset[Fraction]:
        """Givens that add up to it, or two whose product it is."""
        values = [each.value for each in self.numerals if each.start < self.end and 0 < each.value < total]
        groups = (group for size in range(2, _MOST_PARTS + 1) for group in combinations(values[:_MOST_GIVENS], size))
        fitting = (group for group in groups if sum(group) == total or (not group[2:] and prod(group) == total))
        return frozenset(value for group in fitting for value in group)

    def _numerals_in(self, node: Node, offset: int) -> list[Numeral]:
        found = (self.by_start.get(offset + part.start) for part in node.walk() if isinstance(part, Number))
        return [numeral for numeral in found if numeral]

    def with_terms(self, node: Node, offset: int, reading: TracedNumerals) -> Node:
        """The side with these numerals replaced by their sources."""
        terms = {(numeral.start - offset, numeral.end - offset): term.node for numeral, term in reading}

        def filled(part: Node) -> Node:
            if isinstance(part, Number | Quotient | Product) and (part.start, part.end) in terms:
                return Group(terms[part.start, part.end])
            return part.with_parts(filled)

        return filled(node)

    def filled(self, node: Node, offset: int, reading: TracedNumerals) -> Node:
        """The side in terms of the sources that vary, with its names put in."""
        return self.resolved(self.with_terms(node, offset, [each for each in reading if each[1].varies]))

    def _known_arrays(self, node: Node, offset: int) -> TracedNumerals:
        """For the matrices in it that the example has had before."""
        reading: TracedNumerals = []
        for matrix in (part for part in node.walk() if isinstance(part, Matrix | Row) and part not in _rows(node)):
            written = evaluated(matrix, {}) if numeric_sides.has_a_value(matrix) else np.nan
            same = [
                each
                for each in self.sources.arrays
                if each.values.shape[1:] == np.shape(written) and np.allclose(each.values[0], written)
            ]
            cells = [self._as_one_numeral(cell, offset) for cell in _cells(matrix)]
            if same and all(map(same[0].is_like, same)) and all(cells):
                reading += ((cell, _size_of(term)) for cell, term in zip(cells, entries(same[0]), strict=True) if cell)
        return reading

    def _along_a_list(self, node: Node, offset: int) -> TracedNumerals:
        """For a sum that has a worked-out term for each datum, as that of the squared deviations has."""
        for part in node.walk():
            terms = [self._as_one_numeral(term, offset) for term in part.terms] if isinstance(part, Sum) else []
            numerals = [each for each in terms if each]
            for data in (each for each in self.lists if len(each) == len(terms) == len(numerals)):
                if found := along_a_list(numerals, [self.trace.task[each.value] for each in data], self.sources):
                    return list(zip(numerals, found, strict=True))
        return []

    def _as_one_numeral(self, node: Node, offset: int) -> Numeral | None:
        node = node.inner if isinstance(node, Negative) else node
        numerals = self._numerals_in(node, offset)
        whole = self.fraction_at(numerals[0]) if len(numerals) == 2 else numerals[0] if len(numerals) == 1 else None
        return whole if whole and (whole.start, whole.end) == (offset + node.start, offset + node.end) else None

    def _open_fractions(
        self, node: Node, offset: int, settled: TracedNumerals
    ) -> Iterator[tuple[Numeral | None, list[Numeral]]]:
        """The numerals that are not settled: each fraction whole and in its parts, and any other alone."""
        numerals = [
            n for n in self._numerals_in(node, offset) if not any(s.start <= n.start < s.end for s, _ in settled)
        ]
        spans = {(offset + part.start, offset + part.end) for part in node.walk()}
        while numerals:
            whole = self.fraction_at(numerals[0])
            whole = whole if whole and (whole.start, whole.end) in spans else None
            parts, numerals = numerals[: 1 + bool(whole)], numerals[1 + bool(whole) :]
            yield whole, parts

    def defining(self, node: Node, offset: int, constants: set[Fraction]) -> TracedNumerals:
        """The sources in the first side of a chain that has a value, which nothing else confirms."""
        if offset + node.start < self.end:
            return [
                (each, self.trace.task.get(each.value) or constant(each.value))
                for each in self._numerals_in(node, offset)
                if not each.is_a_script
            ]
        listed = self._along_a_list(node, offset)
        reading = self._known_arrays(node, offset) + listed
        counts = {Fraction(len(part.terms)) for part in node.walk() if isinstance(part, Sum)}
        divisors = {
            each.value
            for part in node.walk()
            if isinstance(part, Quotient) or (isinstance(part, Product) and part.signs[-1] is Sign.SLASH)
            for each in self._numerals_in(part.parts()[-1], offset)
        }
        powers = (part for part in node.walk() if isinstance(part, Power))
        plain = {
            each
            for power in powers
            for each in self._numerals_in(power.exponent, offset)
            if each.value <= 2 and (each.value not in self.trace.givens or not numeric_sides.has_a_value(power.base))
        }
        sizes = {count - less for count in counts if count > 2 for less in range(1 + bool(listed))} & divisors
        plain.update(each for each in self._numerals_in(node, offset) if each.value in sizes - self.trace.task.keys())
        plain.update(each for each in self._numerals_in(node, offset) if each.is_of_a_power_of_ten)
        for whole, parts in self._open_fractions(node, offset, reading):
            for numeral in [whole] if whole and self.sources.behind(whole) else parts:
                is_structure = numeral.value in constants | (counts & divisors) or (
                    numeral.is_a_script and numeral.value == 3
                )
                reading.append(
                    (numeral, constant(numeral.value) if numeral in plain else self.only_source(numeral, is_structure))
                )
                self.trace.used.add(numeral.value)
                self.trace.by_value_alone.append(reading[-1])
        return reading

    def matching(self, node: Node, offset: int, value: Term, previous: Node | None) -> TracedNumerals:
        """A reading under which this side has that value, whatever the givens are."""
        steps = steps_within(previous, self.sources) if previous else []
        cells = _cells(node) if isinstance(node, Matrix | Row) else []
        is_by_cell = cells and value.values.ndim > 1 and len(cells) == value.values[0].size
        pairs = zip(cells, entries(value), strict=True) if is_by_cell else [(node, value)]
        return [each for part, wanted in pairs for each in self._search(part, offset, wanted, steps)]

    def _search(self, node: Node, offset: int, wanted: Term, steps: list[Term]) -> TracedNumerals:
        settled, others = self._known_arrays(node, offset), [wanted, *steps] if wanted.values.ndim == 1 else steps

        def options(numeral: Numeral) -> list[TracedNumerals]:
            return [[(numeral, term)] for term in (*self.sources.behind(numeral, others), constant(numeral.value))]

        choices = []
        for whole, parts in self._open_fractions(node, offset, settled):
            split = [[pair for each in picked for pair in each] for picked in product(*map(options, parts))]
            as_one = options(whole)[:-1] if whole else []
            is_reduced_later = parts[1:] and any(term.varies for each in split for _, term in each)
            choices.append([*split, *as_one] if is_reduced_later and node.start == 0 else [*as_one, *split])
        for picked in islice(product(*choices), _MOST_READINGS):
            reading = [*settled, *(pair for each in picked for pair in each)]
            filled = self.resolved(self.with_terms(node, offset, reading))
            trial = evaluated(filled, self.sources.trials[1])
            is_near = np.shape(trial) == wanted.values.shape[1:] and np.allclose(trial, wanted.values[1], rtol=1e-7)
            if is_near and (term := self.sources.term(filled)) and term.is_like(wanted):
                return reading
        text = self.example.text[offset + node.start : offset + node.end]
        raise CannotMakeCard(f"The example's {text[:40]} does not follow from the step before it.")


def _size_of(term: Term) -> Term:
    return Term(Negative(term.node), -term.values, term.givens) if term.values[0] < 0 else term


def _rows(node: Node) -> list[Row]:
    return [row for part in node.walk() if isinstance(part, Matrix) for row in part.rows]


def _cells(array: Node) -> list[Node]:
    return [cell for row in array.rows for cell in row.items] if isinstance(array, Matrix) else list(array.parts())
