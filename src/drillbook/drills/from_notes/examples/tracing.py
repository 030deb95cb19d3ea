"""Traces every number of an example to its givens. Where a number has two explanations, the givens behind it stay."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from drillbook.drills.from_notes import numeric_sides
from drillbook.drills.from_notes.examples.explaining import Explainer
from drillbook.drills.from_notes.examples.fixed_numbers import fixed_numbers
from drillbook.drills.from_notes.examples.givens import add_givens
from drillbook.drills.from_notes.examples.sources import Term, constant
from drillbook.drills.from_notes.examples.task import Task, is_written_out
from drillbook.drills.from_notes.examples.trace import Ambiguous, ShownSide, Trace, TracedNumerals, TracedResult
from drillbook.drills.from_notes.surroundings import Surroundings
from drillbook.drills.second_evaluation import evaluated
from drillbook.maths.syntax.tree import Node, Symbol, ungrouped
from drillbook.model.card import CannotMakeCard
from drillbook.notes.analysis.chains import Chain, Side
from drillbook.notes.analysis.definitions import is_name


def trace_of(task: Task, chains: Sequence[Chain], note: Surroundings) -> Trace:
    """Follows the example's `chains` from the givens of its task on. Raises CannotMakeCard."""
    fixed = fixed_numbers(task)
    while True:
        try:
            return _Tracer(task, note).run(chains, fixed)
        except Ambiguous as ambiguity:
            if ambiguity.givens <= fixed:
                raise CannotMakeCard("The example's numbers can be traced in more than one way.") from None
            fixed |= ambiguity.givens


class _Tracer:
    def __init__(self, task: Task, note: Surroundings) -> None:
        self.task, self.example, self.end, self.note = task, task.example, task.end, note
        self.trace = Trace()
        self.sources = self.trace.sources
        self.explainer = Explainer(task, note, self.trace)
        self.waiting = list(task.numerals)
        self.percents = {numeral.value for numeral in task.numerals if numeral.is_percent}
        self.last_sides: dict[Node, Node] = {}  # by a result's source: the next display may go on from there

    def run(self, chains: Sequence[Chain], fixed: set[Fraction]) -> Trace:
        add_givens(self.trace, self.task, fixed)
        for chain in chains:
            self._loose_before(self._span(chain.sides[0])[0])
            self._chain(chain)
        self._loose_before(len(self.example.text))
        idle = (each for each in self.task.givens if each.value not in self.trace.used)
        if unused := [each for each in idle if not self.task.may_go_unused(each)]:
            raise CannotMakeCard(f"The {unused[0].written} in the example's task is not used.")
        return self.trace

    def _span(self, side: Side) -> tuple[int, int]:
        start = self.example.offset_of(side.formula) + side.start
        return start, start + len(side.text)

    def _take(self, reading: TracedNumerals) -> None:
        for numeral, term in reading:
            self.waiting = [each for each in self.waiting if not numeral.start <= each.start < numeral.end]
            if term.varies:
                self.trace.slots.append((numeral, term))
            if numeral.start >= self.end:
                self.sources.add(term)
                self.trace.used.update((numeral.value, 1 - numeral.value, *term.givens))
                self.trace.used.update(self.percents & {100 * numeral.value, 100 - 100 * numeral.value})

    def _loose_before(self, position: int, constants: bool = False) -> None:
        """Numbers outside the sides that have a value. `constants`: they stand in a formula that is to be used."""
        while self.waiting and (numeral := self.waiting[0]).start < position:
            if numeral.start < self.end:
                self._take(
                    [(numeral, constant(numeral.value) if numeral.is_a_script else self.trace.task[numeral.value])]
                )
            elif numeral.is_of_a_power_of_ten or (numeral.is_a_script and numeral.value <= 3):
                self._take([(numeral, constant(numeral.value))])
            else:
                whole = self.explainer.fraction_at(numeral)
                numeral = whole if whole and self.sources.behind(whole) else numeral
                self._take([(numeral, self.explainer.only_source(numeral, may_be_constant=constants, is_loose=True))])

    def _chain(self, chain: Chain) -> None:
        nodes = [numeric_sides.read(side.tokens) for side in chain.sides]
        subject = nodes[0] if chain.relations else None
        value: Term | None = None
        previous: Node | None = None  # the last side that had a value, in terms of the sources
        is_computed, constants, earlier = False, set[Fraction](), list(self.sources.numbers)
        for at, (side, node) in enumerate(zip(chain.sides, nodes, strict=True)):
            start, end = self._span(side)
            is_named_anew = not at and isinstance(node, Symbol) and bool(chain.relations)
            if node is None and value and "matrix}" in side.text and chain.sides[at - 1].formula is side.formula:
                self.trace.dropped.append((self._span(chain.sides[at - 1])[1], end))
                self.waiting = [each for each in self.waiting if not start <= each.start < end]
            elif (
                node is None
                or is_named_anew
                or not chain.relations
                or not numeric_sides.has_a_value(self.explainer.resolved(node))
            ):
                if node is None and at and start >= self.end and any(start <= n.start < end for n in self.waiting):
                    raise CannotMakeCard(f"The example's {side.text[:40]} cannot be read.")
                constants.update(each.value for each in self.waiting if start <= each.start < end and nodes[at + 1 :])
                self._loose_before(end, constants=bool(at and nodes[at + 1 :]))
            else:
                self._loose_before(start)
                if value is None and start >= self.end and (formula := self._formula_for(subject, node)):
                    value, previous = self.sources.computed(formula), self.last_sides.get(formula.node, formula.node)
                    is_computed = True
                offset = start - side.start
                reading = (
                    self.explainer.matching(node, offset, value, previous)
                    if value
                    else self.explainer.defining(node, offset, constants)
                )
                self._take(reading)
                self._loose_before(end)
                previous = self.explainer.filled(node, offset, reading)
                is_computed |= not is_written_out(node) and start >= self.end
                value = value or self.trace.computed(previous)
                self.trace.shown.append(ShownSide(start, end, dict(self.trace.names), value))
        if value and previous:
            self.last_sides[value.node] = previous
        is_restated = value is not None and any(map(value.is_like, earlier)) and subject not in self.trace.names
        self._learn(chain, nodes, value, is_computed and not is_restated)

    def _learn(self, chain: Chain, nodes: Sequence[Node | None], value: Term | None, is_computed: bool) -> None:
        subject, place = nodes[0], self._span(chain.sides[0])
        has_a_name = subject is not None and not numeric_sides.has_a_value(subject)
        if value:
            end = self._span(chain.sides[-1])[1]
            result = TracedResult(place if has_a_name or subject is None else None, value, place[0], end)
            (self.trace.results if is_computed else self.trace.named).append(result)
        if not (subject and has_a_name and chain.relations):
            return
        if value:
            self.trace.names[ungrouped(subject)] = value.node
        elif is_name(subject) and (rule := nodes[-1]) and subject not in rule.walk():
            offset = self.example.offset_of(chain.sides[-1].formula)
            self.trace.names[subject] = self.explainer.with_terms(rule, offset, self.trace.slots)

    def _formula_for(self, subject: Node | None, side: Node) -> Term | None:
        """A rule of the example or of the note for this name, if it gives the value that the example gets."""
        own = self.trace.names.get(subject) if subject else None
        stated = (
            chain.sides[1].node
            for chain in self.note.maths.chains
            if chain.relations and chain.sides[0].node == subject
        )
        written = evaluated(self.explainer.resolved(side), self.sources.trials[0])
        for rule in (own, *stated) if subject else ():
            has_letters = rule is not None and (rule is own or not numeric_sides.has_a_value(rule))
            term = (
                self.sources.term(self.explainer.resolved(rule))
                if rule and has_letters and numeric_sides.has_a_value(self.explainer.resolved(rule))
                else None
            )
            if term and np.shape(written) == term.values.shape[1:] and np.allclose(written, term.values[0], rtol=1e-3):
                return term
        return None
