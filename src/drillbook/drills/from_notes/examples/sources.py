"""What a number in an example may come from. Each source is known by its values under a few trial givens."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np

from drillbook.drills.from_notes.examples.numerals import Numeral
from drillbook.drills.second_evaluation import Double, Floats, evaluated, is_finite
from drillbook.drills.substitution import literal
from drillbook.maths.syntax import tree
from drillbook.maths.syntax.tree import Group, Negative, Node, Number, Product, Sign, Sum, Symbol, Transpose

TRIALS = 4  # the first is the example's own givens
_MOST_COMBINED = 12  # sources


class Term(NamedTuple):
    """An expression in the sources, with its value in each trial."""

    node: Node
    values: Floats  # its first axis runs over the trials
    givens: frozenset[Fraction]  # on which it depends, each by its value in the example

    @property
    def varies(self) -> bool:
        """Whether it changes with the givens."""
        return not np.allclose(self.values, self.values[0], rtol=1e-9, atol=1e-12)

    def is_like(self, other: "Term") -> bool:
        """Whether the two agree in every trial, and so are taken for one formula."""
        return self.values.shape == other.values.shape and np.allclose(self.values, other.values, rtol=1e-7, atol=1e-12)


class Sources:
    """The givens and the results of one example so far. `program` computes each result from what is before it."""

    def __init__(self) -> None:
        self.program: list[tuple[Symbol, Node]] = []
        self.trials: list[dict[Node, Double]] = [{} for _ in range(TRIALS)]
        self.numbers: list[Term] = []
        self.arrays: list[Term] = []
        self._givens: dict[str, frozenset[Fraction]] = {}  # by the name of a symbol

    def term(self, node: Node) -> Term | None:
        """The expression as a term, or None if it has no value in some trial."""
        found = [evaluated(node, known) for known in self.trials]
        if not all(map(is_finite, found)):
            return None
        symbols = (part.base for part in node.walk() if isinstance(part, Symbol))
        return Term(node, np.array(found), frozenset().union(*(self._givens.get(name, ()) for name in symbols)))

    def given(self, value: Fraction, trials: Sequence[Fraction]) -> Term:
        """A new source that is drawn, with its value in the example and in the further trials."""
        return self._named(np.array([float(each) for each in (value, *trials)]), frozenset([value]))

    def computed(self, term: Term) -> Term:
        """A new source that stands for the value of the term."""
        named = self._named(term.values, term.givens)
        assert isinstance(named.node, Symbol)
        self.program.append((named.node, term.node))
        return named

    def _named(self, values: Floats, givens: frozenset[Fraction]) -> Term:
        symbol = Symbol(f"#{len(self._givens)}")
        self._givens[symbol.base] = givens
        for known, value in zip(self.trials, values, strict=True):
            known[symbol] = value
        self.add(term := Term(symbol, values, givens))
        return term

    def add(self, term: Term) -> None:
        """Makes the term, and each of its entries, something that a later numeral may show."""
        if term.values.ndim == 1:
            if not any(map(term.is_like, self.numbers)):
                self.numbers.append(term)
        elif isinstance(term.node, Symbol):
            self.arrays += (term, Term(Transpose(term.node), term.values.transpose(0, 2, 1), term.givens))
            for entry in entries(term):
                self.add(entry)

    def behind(self, numeral: Numeral, others: Sequence[Term] = ()) -> list[Term]:
        """All that the numeral may show, each once: a source or its negative, in percent, or what it leaves of 1."""
        found: list[Term] = []
        for term in (*others, *self.numbers):
            size, node = abs(term.values[0]), Negative(term.node) if term.values[0] < 0 else term.node
            forms: list[tuple[float, Node]] = [(size, node)]
            if 0 < term.values[0] < 1:
                forms.append((1 - size, Sum((Number("1"), Negative(Group(node))))))
            if numeral.is_percent:
                forms += [(100 * value, Product((Number("100"), Group(form)), (Sign.DOT,))) for value, form in forms]
            matches = (
                self.term(form)
                for value, form in forms[: 1 if size == 0.5 == numeral.value else None]
                if numeral.shows(value)
            )
            found += (each for each in matches if each and not any(map(each.is_like, found)))
        exact = [term for term in found if np.isclose(term.values[0], float(numeral.value), rtol=1e-9, atol=1e-12)]
        return exact or found

    def worked_in_the_head(self, value: Fraction) -> frozenset[Fraction]:
        """The givens of which one unwritten step would make that value."""
        terms = [term for term in self.numbers if term.values[0]][-_MOST_COMBINED:]
        steps = [
            *(
                (a, b, result)
                for a, b in combinations(terms, 2)
                for result in (a.values + b.values, a.values * b.values)
            ),
            *((a, b, a.values - b.values) for a, b in permutations(terms, 2)),
            *((a, b, a.values / np.where(b.values, b.values, 1)) for a, b in permutations(terms, 2)),
            *((a, a, result) for a in terms for result in (a.values**2, a.values - 1, a.values + 1)),
            *((a, a, result) for a in terms for result in (a.values / 2, 2 * a.values)),
        ]
        telling = ((a, b) for a, b, result in steps if np.isclose(result[0], float(value)) and np.ptp(result) > 1e-9)
        return frozenset().union(*(a.givens | b.givens for a, b in telling if 1 not in (a.values[0], b.values[0])))


def constant(value: Fraction) -> Term:
    """A term that is the same in every trial."""
    return Term(literal(value), np.full(TRIALS, float(value)), frozenset())


def entries(array: Term) -> Iterator[Term]:
    """Row by row, of an array that has a name or is the transpose of one."""
    is_turned = isinstance(array.node, Transpose)
    name = array.node.parts()[0] if is_turned else array.node
    assert isinstance(name, Symbol)
    for row, column in np.ndindex(*array.values.shape[1:]):
        place = f"{column + 1}{row + 1}" if is_turned else f"{row + 1}{column + 1}"
        yield Term(Symbol(name.base, place), array.values[:, row, column], array.givens)


def steps_within(node: Node, sources: Sources) -> list[Term]:
    """What a writer may work out on the way from this side to the next."""
    found = [term for part in node.walk()[1:] if part.parts() and (term := sources.term(part))]
    for part in node.walk():
        factors = part.factors if isinstance(part, Product) and Sign.SLASH not in part.signs else ()
        for one, other in zip(factors, factors[1:], strict=False):
            left, right = _cells(one, sources), _cells(other, sources)
            products = (Product((Group(a), Group(b)), (Sign.DOT,)) for a in left for b in right)
            found += filter(None, map(sources.term, products))
        if isinstance(part, tree.Quotient):
            found += filter(None, map(sources.term, part.parts()))
    return [term for term in found if term.values.ndim == 1]


def _cells(node: Node, sources: Sources) -> list[Node]:
    """Of a factor that is a number, a matrix that is written out, or one that has a name."""
    term = sources.term(node)
    if term is None or term.values.ndim == 1:
        return [node] if term else []
    if isinstance(node.parts()[0] if isinstance(node, Transpose) else node, Symbol):
        return [entry.node for entry in entries(term)]
    return [cell for row in node.parts() for cell in row.parts() or [row]]


def along_a_list(numerals: Sequence[Numeral], data: Sequence[Term], sources: Sources) -> list[Term]:
    """The data, their squares or their squared deviations from one source, if the numerals show just that."""

    def squared(node: Node) -> Node:
        return tree.Power(Group(node), Number("2"))

    rows = [[each.node for each in data], [squared(each.node) for each in data]]
    rows += ([squared(Sum((each.node, Negative(Group(centre.node))))) for each in data] for centre in sources.numbers)
    readings = ([term for term in map(sources.term, row) if term] for row in rows)
    fitting = [
        terms
        for terms in readings
        if len(terms) == len(numerals) and all(map(Numeral.shows, numerals, (term.values[0] for term in terms)))
    ]
    return fitting[0] if len(fitting) == 1 else []
