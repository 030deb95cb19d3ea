"""Draws a formula's givens in batches, so that they fit each other: a distribution sums to 1, a mean is the mean."""

import math
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import permutations, product

import numpy as np

from drillbook.drills.dice import Batch, Dice
from drillbook.drills.from_notes import meanings
from drillbook.drills.from_notes.formulas.places import is_complemented
from drillbook.drills.from_notes.formulas.quantities import LENGTH, Quantity
from drillbook.drills.from_notes.formulas.reading import FormulaReading
from drillbook.drills.ranges import Range
from drillbook.maths.evaluation.exact import array
from drillbook.maths.evaluation.values import Value
from drillbook.maths.syntax.tree import Call, Function, Multiplication, Node, Unread, is_call

Givens = dict[Quantity, Value]  # a list is a column
_ENOUGH = 40  # different givens
_MOST_EVENTS = 3
_TENTHS = 10
_AN_OUTCOME = re.compile(r"[Pp]\((\w)=-?[0-9](\|[^()]*)?\)")
_MEAN = re.compile(r"\\bar|\\overline|\\mu\Z")
_SPREAD = re.compile(r"\\sigma(?:_\w)?|[sS](?:_\w)?|Var.*|SD|std")


def _event(quantity: Quantity) -> Node | None:
    return quantity.written.parts()[0] if is_call(quantity.written, Function.PROBABILITY) else None


def means_of_groups(reading: FormulaReading) -> str:
    """A list of means would have to fit lists that it does not show."""
    has_one = any(each.key.startswith((r"\bar", r"\overline")) for each in reading.lists)
    return "It holds the means of several groups." if has_one else ""


def mean_of_no_list(reading: FormulaReading) -> str:
    """The μ of Σ (x_i − μ)² p_i is not the plain mean of either list."""
    means = (each for each in reading.quantities if _MEAN.match(each.key) and not each.index)
    has_one = reading.lists and not set(means) <= _means(reading.quantities).keys()
    return "It does not show of which list its mean is." if has_one else ""


def summary_of_a_list(reading: FormulaReading) -> str:
    """A standard deviation beside its data, or the n beside the frequencies that add up to it."""
    keys = [each.key for each in reading.quantities if not each.index]
    has_a_spread = any(map(_SPREAD.fullmatch, keys)) and any(
        r"\mu" not in each.key for each in _means(reading.quantities)
    )
    has_a_total = ("n" in keys or "N" in keys) and any(each.letter in ("n", "N", "f") for each in reading.lists)
    are_arguments = any(isinstance(path[-2], Call) for each in reading.lists for path in each.places)
    if has_a_spread or (has_a_total and not are_arguments):
        return "One of its quantities follows from the others in a way that it does not state."
    return ""


DEPENDENT_GIVENS = [means_of_groups, mean_of_no_list, summary_of_a_list]  # which we cannot draw so that they fit


def _means(quantities: Collection[Quantity]) -> dict[Quantity, Quantity]:
    """Each quantity that is the mean of a list, with that list."""
    lists = [each for each in quantities if each.index]

    def is_mean(mean: Quantity, data: Quantity) -> bool:
        names = (rf"\bar{data.key}", rf"\overline{data.key}", rf"\mu_{data.key}")
        return mean.key.lower() in map(str.lower, names) or (mean.key in (r"\mu", r"\hat\mu") and len(lists) == 1)

    return {mean: data for data in lists for mean in quantities if not mean.index and is_mean(mean, data)}


class GivensDrawer:
    """Call it for a batch of givens. Where the `stated_ranges` allow too few, one of them is made finer.

    That is not done where it `is_final`.
    """

    def __init__(self, ranges: Mapping[Quantity, Range], is_final: bool = False) -> None:
        self.stated_ranges, self.ranges = ranges, dict(ranges)
        possible = math.prod(len(each.options) ** _cells(quantity) for quantity, each in ranges.items())
        if possible < _ENOUGH and not is_final:
            widest = max(ranges, key=lambda each: (len(ranges[each].options) > 3, not ranges[each].is_whole))
            self.ranges[widest] = ranges[widest].finer()
        lists, self.means = [quantity for quantity in ranges if quantity.index], _means(ranges)
        self.counts = [each for key in "OE" for each in lists if each.key == key]  # observed, and expected
        sizes = [each for each in ranges if each.letter in ("n", "N") and not each.index]
        self.parts = [each for each in sizes if each.key != each.letter]  # as n_L and n_R are of n
        self.whole = next((each for each in sizes if each not in self.parts and self.parts[1:]), None)
        self.shares = [[each] for each in lists if self._is_a_distribution(each, ranges[each])]
        chances = [quantity for quantity in ranges if not quantity.index and _event(quantity)]
        if len(cases := _partition(chances)) > 1:
            self.shares.append(cases)
        self.joint = [] if len(cases) > 1 else chances
        pair = [each for each in ranges if each.key in ("p", "q") and not each.index]
        if len(pair) == 2 and all(max(self.ranges[each].options) < 1 for each in pair):
            self.shares.append(pair)

    @property
    def tied(self) -> set[Quantity]:
        """Those that are made to fit others, and so may leave their own ranges."""
        asked = [event for event in map(_event, self.joint) if event]
        shares, joint = (each for group in self.shares for each in group), self.joint if _must_fit(asked) else ()
        return {*shares, *joint, *self.means, *self.counts[:-1], *filter(None, [self.whole])}

    def _is_a_distribution(self, quantity: Quantity, its: Range) -> bool:
        """Or a one-hot label."""
        is_binary = any(is_complemented(each) for each in self.ranges if each.index)
        if its not in (meanings.PROBABILITY, meanings.LABEL) or is_binary:
            return False
        is_a_factor = any(isinstance(node, Multiplication) for path in quantity.places for node in path)
        return not is_a_factor and not (
            "|" in quantity.key and quantity.index not in quantity.key.partition("|")[0][1:]
        )

    def __call__(self, dice: Dice) -> Iterator[Givens]:
        picks = {each: dice.whole(0, len(its.options) - 1, _cells(each)) for each, its in self.ranges.items()}
        shares = [(group, self._shares(dice, group)) for group in self.shares]
        joint = _joint_probabilities(dice, self.joint)
        for row in range(dice.size if joint is None else len(joint)):
            cells = {each: [self.ranges[each].options[at] for at in rows[row].tolist()] for each, rows in picks.items()}
            for group, tenths in shares:
                drawn = [Fraction(part, _TENTHS) for part in tenths[row]]
                cells.update(zip(group, [[part] for part in drawn] if group[1:] else [drawn], strict=True))
            cells.update((each, [value]) for each, value in zip(self.joint, joint[row] if joint else (), strict=False))
            if self.counts[1:]:
                observed, expected = (cells[each] for each in self.counts)
                observed[-1] += sum(expected) - sum(observed)
                if observed[-1] <= 0:
                    continue
            if shares and any(len(set(cells[each])) < LENGTH for each in self.ranges if each.key == each.index == "x"):
                continue  # an outcome has one probability
            if self.whole:
                cells[self.whole] = [sum((cells[each][0] for each in self.parts), Fraction(0))]
            for mean, data in self.means.items():
                cells[data][-1] += -sum(cells[data]) % LENGTH if self.ranges[data] is meanings.DATA else 0
                cells[mean] = [sum(cells[data], Fraction(0)) / LENGTH]
            yield {quantity: _shaped(quantity, values) for quantity, values in cells.items()}

    def _shares(self, dice: Dice, group: Sequence[Quantity]) -> list[list[int]]:
        """Tenths that sum to 1."""
        parts = len(group) if group[1:] else LENGTH
        if self.ranges[group[0]] is meanings.LABEL:
            shares = _TENTHS * (dice.distinct(0, parts - 1, parts) == 0)
        else:
            shares = np.diff(np.sort(dice.distinct(1, _TENTHS - 1, parts - 1)), prepend=0, append=_TENTHS)
        rows: list[list[int]] = shares.tolist()
        return rows


def _partition(chances: Sequence[Quantity]) -> list[Quantity]:
    """Those that sum to 1, as in P(B | A₁) P(A₁) + P(B | A₂) P(A₂), or as P(X = 0) and P(X = 1)."""
    events = [event for event in map(_event, chances) if event]
    conditions = {event.parts()[1] for event in events if is_call(event, Function.GIVEN)}
    cases = [each for each in chances if _event(each) in conditions and isinstance(_event(each), Unread)]
    outcomes = [each for each in chances if _AN_OUTCOME.fullmatch(each.key)]
    return outcomes if not cases[1:] and len({_AN_OUTCOME.sub(r"\1\2", each.key) for each in outcomes}) == 1 else cases


def _cells(quantity: Quantity) -> int:
    return math.prod(quantity.shape) if quantity.shape else len(quantity.members)


def _shaped(quantity: Quantity, cells: list[Fraction]) -> Value:
    return array(cells).reshape(quantity.shape or (LENGTH, 1)) if cells[1:] else cells[0]


def _events_in(asked: Sequence[Node]) -> list[Unread]:
    return list(dict.fromkeys(part for event in asked for part in event.walk() if isinstance(part, Unread)))


def _must_fit(asked: Sequence[Node]) -> bool:
    """Whether the chances of these events restrict each other, and are few enough for us to see to that."""
    are_plain = all(isinstance(event, Unread) for event in asked)
    return len(asked) > 1 and len(_events_in(asked)) <= _MOST_EVENTS and not are_plain


def _joint_probabilities(dice: Dice, chances: Sequence[Quantity]) -> list[list[Fraction]] | None:
    """All from one distribution over the events, and each in hundredths. None if they need not fit each other."""
    asked = [event for event in map(_event, chances) if event]
    if not _must_fit(asked):
        return None
    events = _events_in(asked)
    outcomes = np.array(list(product((True, False), repeat=len(events))))
    rows: list[list[Fraction]] = []
    for order in permutations(events):
        truth, weights = dict(zip(order, outcomes.T, strict=True)), _weights(dice, outcomes)
        pairs = [event.parts() if is_call(event, Function.GIVEN) else [event] for event in asked]
        bottoms = np.stack([weights @ _holds(pair[1:], truth, len(outcomes)) for pair in pairs], axis=1)
        tops = np.stack([weights @ _holds(pair, truth, len(outcomes)) for pair in pairs], axis=1)
        is_round = ((100 * tops % np.maximum(bottoms, 1) == 0) & (tops > 0) & (tops < bottoms)).all(axis=1)
        rows += (
            list(map(Fraction, *pair)) for pair in zip(tops[is_round].tolist(), bottoms[is_round].tolist(), strict=True)
        )
    return [rows[at] for at in dice.order(len(rows))[: dice.size]]


def _weights(dice: Dice, outcomes: Batch) -> Batch:
    """Of each outcome. Each event has a chance in tenths, given the events before it."""
    weights = np.ones((dice.size, len(outcomes)), dtype=np.int64)
    for at in range(outcomes.shape[1]):
        history = outcomes[:, :at] @ 2 ** np.arange(at)
        chance = dice.whole(1, _TENTHS - 1, 2**at)[:, history]
        weights *= np.where(outcomes[:, at], chance, _TENTHS - chance)
    return weights


def _holds(events: Sequence[Node], truth: Mapping[Unread, Batch], outcomes: int) -> Batch:
    """In which outcomes they all happen."""
    holds = np.ones(outcomes, dtype=bool)
    for event in events:
        if isinstance(event, Unread):
            holds &= truth[event]
        elif is_call(event, Function.OR):
            holds &= np.any([_holds([part], truth, outcomes) for part in event.parts()], axis=0)
        else:
            holds &= _holds(event.parts(), truth, outcomes) ^ is_call(event, Function.NOT)
    return holds
