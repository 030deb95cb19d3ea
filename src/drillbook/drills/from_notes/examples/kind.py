"""A worked example as a kind of drill."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from drillbook.drills import engine, values
from drillbook.drills.dice import Dice
from drillbook.drills.from_notes.examples import sides
from drillbook.drills.from_notes.examples.finding import Example
from drillbook.drills.from_notes.examples.guesses import guess_in
from drillbook.drills.from_notes.examples.numerals import Numeral, numerals_of, spliced, written_like
from drillbook.drills.from_notes.examples.setting import SMALL, data_lists, fixed_values, options_for, task_ends
from drillbook.drills.from_notes.examples.trace import Ambiguous, Result, Trace
from drillbook.drills.from_notes.examples.tracing import Tracer
from drillbook.drills.from_notes.formulas.surroundings import Surroundings
from drillbook.drills.from_notes.pools import Order, Pool
from drillbook.drills.kind import Ask, Case, Kind, Rejected, Text, Values
from drillbook.drills.second_evaluation import agree, doubles, evaluated
from drillbook.drills.variant import DERIVED_POOL_SIZE, Variant
from drillbook.maths.evaluation.evaluate import FAILURES
from drillbook.maths.evaluation.exact import cells
from drillbook.maths.evaluation.operations import Value
from drillbook.maths.syntax.tokens import tokenize
from drillbook.maths.syntax.tree import Node, NotUnderstood
from drillbook.model.card import CannotMakeCard
from drillbook.notes.analysis.chains import Chain, chains_of

Changes = dict[tuple[int, int], str]  # the new text for each stretch
_MOST_NUMERALS = 200
_DRAWS_A_VARIANT = 100
_ANSWER = "answer"
_FOLLOWS_THE_NOTE = "These are the steps of the example in your note, with new numbers."
_SENTENCE_END = re.compile(r"\$\$|\.(?= )|(?=\n)|\Z")
_ASKS = re.compile(r"\?|\b(?:find|compute|calculate|evaluate|determine)\b", re.IGNORECASE)
_BEFORE_A_RESULT = re.compile(r"(=) *-?\Z")
_VERIFIES = re.compile(r"^[-*_ ]*(?:verif|check|sanity|kontrol|probe|провер)", re.IGNORECASE | re.MULTILINE)
# What these say may be false of other numbers.
_VERDICT = re.compile(
    r"\b(?:reject\w*|significant\w*|singular|invertible|(?:con|di)verg\w+|greater|less|more|fewer|larger?|smaller?|"
    r"(?:high|low)(?:er|est)?|only|(?:un)?likely|twice|half|doubl\w+|even|odd|prime|class|predicts?|rare\w*|better|worse|"
    r"best|exceeds?|above|below|same|equal|(?:in)?dependent|strong\w*|weak\w*|within|outside|almost|nearly)\b|"
    r"\$[^$]*(?:[<>]|\\[lg]eq?\b)",
    re.IGNORECASE,
)


class ExampleRecipe(NamedTuple):
    """One tracing of an example's numbers, for one place at which its task may end."""

    drill: "_ExampleDrill"
    seed: int
    why_unsure: str  # empty if nothing about it is guessed

    @property
    def task_end(self) -> int:
        """In the example's text."""
        return self.drill.end

    def variants(self, order: Order) -> list[Variant]:
        """Raises CannotMakeCard."""
        drill = self.drill
        drill.draws_left, drill.fewest = order.draws(_DRAWS_A_VARIANT), order.fewest
        try:
            pool = engine.pool_of(drill.kind, Dice(self.seed, *drill.trace.givens), order.size)
        except engine.TooFew:
            reason = f"fewer than {DERIVED_POOL_SIZE} sets of givens keep its numbers as simple as they are"
            raise CannotMakeCard(reason) from None
        return [drill.keyed(instance.case, variant) for instance, variant in pool]


def example_pool(example: Example, note: Surroundings, seed: int, count: int) -> Pool[ExampleRecipe]:
    """Raises CannotMakeCard."""
    try:
        numerals = numerals_of(example)
    except (NotUnderstood, ValueError):
        raise CannotMakeCard("one of its numbers cannot be read") from None
    if example.obstacle or len(numerals) > _MOST_NUMERALS:
        raise CannotMakeCard(example.obstacle or "it is too long to work in one review")
    if any(each.value < 0 for each in numerals):
        raise CannotMakeCard("it holds dots, or numbers in a remark")
    chains = chains_of([each.formula for each in example.formulas], wants_all=True)
    reason = CannotMakeCard("it has no task with givens before its working")
    recipes: list[ExampleRecipe] = []
    for end in task_ends(example, chains):
        try:
            drill = _ExampleDrill(example, _traced(example, chains, numerals, end, note), end, note)
        except CannotMakeCard as unfair:
            reason = unfair
        else:
            recipes.append(ExampleRecipe(drill, seed, guess_in(example, numerals, end, drill.trace, drill.asked)))
    if not recipes:
        raise reason
    # The ledger knows the drill by its task, so a trial must not choose between two ends of the task.
    return Pool(recipes, count, draws_now=len(recipes) > 1 or not recipes[0].why_unsure)


def _traced(example: Example, chains: Sequence[Chain], numerals: list[Numeral], end: int, note: Surroundings) -> Trace:
    fixed = set(fixed_values(example, numerals, end))
    while True:
        try:
            return Tracer(example, numerals, end, note).run(chains, fixed)
        except Ambiguous as ambiguity:
            if ambiguity.givens <= fixed:
                raise CannotMakeCard("its numbers can be traced in more than one way") from None
            fixed |= ambiguity.givens


class _ExampleDrill:
    def __init__(self, example: Example, trace: Trace, end: int, note: Surroundings) -> None:
        self.text, self.trace, self.end, self.functions = example.text, trace, end, note.functions
        self.draws_left = self.fewest = 0
        self.asked = self._asked()
        # A remark after the result would not know that the numbers have changed.
        self.stop = next(_SENTENCE_END.finditer(self.text, self.text.index("$", self.asked.end))).end()
        self.slots = [(numeral, term) for numeral, term in trace.slots if numeral.start < self.stop]
        # A small number that the working does not use may be a label, as in "state 2".
        used = self.asked.value.givens.union(*(term.givens for numeral, term in self.slots if numeral.start >= end))
        self.options = {
            numeral.value: options_for(numeral).options
            if numeral.value in used or numeral.value > SMALL
            else (numeral.value,)
            for numeral, _ in trace.slots
            if numeral.start < end and numeral.value in trace.givens
        }
        if verdict := _VERDICT.search(re.sub(r"\$\$?([^$<>]*?)\$\$?", _if_comparing, self.text[end : self.stop])):
            raise CannotMakeCard(f'its "{verdict[0][-20:]}" may not hold of other numbers')
        denominators = [numeral.value.denominator for numeral, _ in trace.slots if numeral.is_a_fraction]
        self.largest_denominator = 5 * max(denominators, default=0)
        self.has_decimals = any(numeral.places for numeral, _ in trace.slots)
        self.is_rounded = {
            numeral: not np.isclose(term.values[0], float(numeral.value), rtol=1e-9, atol=1e-12)
            for numeral, term in trace.slots
        }
        numerals = numerals_of(example)
        shares = {each.value for data in data_lists(example, numerals, end) for each in data if each.value < 1}
        in_the_task = {each.value for each in numerals if each.start < end}
        self.ordered = [] if "matrix}" in self.text else sorted(in_the_task - shares)
        # Nothing is computed from the result, so it may be rounded where the example's own came out even.
        self.last = self.slots[-1][0]
        sign = _BEFORE_A_RESULT.search(self.text, self.asked.start, self.last.start)
        self.last_sign = sign.span(1) if sign and self.last.places and self.last.start < self.asked.end else None

    def _asked(self) -> Result:
        """The last of the results that draw on the most givens."""
        verification = _VERIFIES.search(self.text, self.end)
        results = [each for each in self.trace.results if not verification or each.start < verification.start()]
        asked = max(results, key=lambda each: (len(each.value.givens), each.start), default=None)
        if not (asked and asked.value.varies):
            raise CannotMakeCard("none of its givens can be changed safely")
        if asked.name is None and (asked is not results[-1] or not _ASKS.search(self.text, 0, self.end)):
            raise CannotMakeCard("its result has no name by which to ask for it")
        if asked.value.values[0].size > 6:
            raise CannotMakeCard("its result is too large to type")
        if len(re.findall(r"[^\W\d_]{2,}", re.sub(r"\$[^$]*\$", "", self.text[: self.end]))) < 1:
            raise CannotMakeCard("it has no task with givens before its working")
        return asked

    @property
    def kind(self) -> Kind:
        name = self.asked.name
        is_steady = name and not any(name[0] <= numeral.start < name[1] for numeral, _ in self.trace.slots)
        label = f"${self.text[slice(*name)]}$" if name and is_steady else "The result"
        return Kind(
            "example",
            self.draw,
            self.solve,
            lambda case: agree(case.answer, case.second),
            (Ask(_ANSWER, label, within=self.within),),
            (),
            write=self.write,
            fewest=self.fewest,
        )

    def within(self, number: Value) -> Fraction:
        """Whoever rounds on the way, as the example does, may be a little out."""
        places = [
            numeral.places
            for numeral, is_rounded in self.is_rounded.items()
            if is_rounded and numeral.start >= self.asked.start
        ]
        is_carried = any(
            is_rounded and numeral.start < self.asked.start for numeral, is_rounded in self.is_rounded.items()
        )
        as_shown = values.half_unit(places[0]) if places and not values.ends(number) else Fraction(0)
        return max(values.tolerance(number), min(as_shown, abs(values.as_fraction(number)) / 20)) * (1 + 2 * is_carried)

    def draw(self, dice: Dice, level: int) -> Iterator[Values]:
        # Each given often stays as it is, since that keeps more of the later numbers simple.
        options = {value: (*each, *[value] * (len(each) // 3)) for value, each in self.options.items()}
        picks = (
            {value: dice.whole(0, len(each) - 1).tolist() for value, each in options.items()} if self.draws_left else {}
        )
        for row in range(min(dice.size, self.draws_left)):
            self.draws_left -= 1
            drawn = {value: options[value][picks[value][row]] for value in options}
            pairs = combinations([(old, drawn.get(old, old)) for old in self.ordered], 2)
            if all(one[1] < other[1] for one, other in pairs if _are_comparable(one[0], other[0])) and any(
                map(Fraction.__ne__, drawn, drawn.values())
            ):
                yield {str(old): new for old, new in drawn.items()}

    def solve(self, case: Case) -> Values:
        known: dict[Node, Any] = {term.node: getattr(case, str(old)) for old, term in self.trace.givens.items()}
        in_doubles = {name: doubles(value) for name, value in known.items()}
        try:
            for name, node in self.trace.sources.program:
                [known[name]], in_doubles[name] = values.computed([node], known)[0], evaluated(node, in_doubles)
            changes, is_rounded = self._changes(known)
        except FAILURES:
            raise Rejected("a step has no value") from None
        answer, second = known[self.asked.value.node], in_doubles[self.asked.value.node]
        if not (agree(answer, second) and self._is_true_as_printed(changes, is_rounded, in_doubles)):
            raise Rejected("doubles cannot confirm it")
        return {
            _ANSWER: answer,
            "second": second,
            "known": known,
            "changes": changes | dict.fromkeys(self.trace.dropped, ""),
        }

    def _changes(self, known: dict[Node, Any]) -> tuple[Changes, dict[Numeral, bool]]:
        """With which of the new numbers are rounded."""
        changes, is_rounded = {}, dict(self.is_rounded)
        for numeral, term in self.slots:
            [value], _ = values.computed([term.node], known)
            is_long = not values.is_rational(value) or (value * 10 ** (numeral.places + 1)).denominator > 1
            if numeral is self.last and self.last_sign and is_long:
                changes[self.last_sign], is_rounded[numeral] = (
                    r"\approx" + " " * (self.text[self.last_sign[1]] != " "),
                    True,
                )
            changes[numeral[:2]] = self._written(numeral, value, is_rounded[numeral])
        return changes, is_rounded

    def _written(self, numeral: Numeral, value: Value, is_rounded: bool) -> str:
        """Raises Rejected unless the new number is of the same sign, size and niceness."""
        old, size = numeral.value, values.as_fraction(value)
        whole = 100 if numeral.is_percent else 1
        is_a_share = 0 < old < whole and (numeral.places > 0 or numeral.is_percent) and "matrix}" not in self.text
        is_alike = size == 0 if not old else old / 20 <= size <= 20 * old and (size < whole or not is_a_share)
        if is_rounded:
            is_nice = size >= Fraction(10, 10**numeral.places)
        elif not values.is_rational(value):
            is_nice = False
        elif numeral.is_a_fraction or (self.largest_denominator and not numeral.places):
            is_nice = size.denominator <= self.largest_denominator
        else:
            is_nice = (
                size * 10 ** (numeral.places + (self.has_decimals and numeral.start >= self.end))
            ).denominator == 1
        if not (is_alike and is_nice):
            raise Rejected("a number is not like the example's")
        return written_like(numeral, size, is_rounded, bool(self.largest_denominator), self.text)

    def _is_true_as_printed(
        self, changes: Changes, is_rounded: dict[Numeral, bool], in_doubles: dict[Node, Any]
    ) -> bool:
        """Each side is read again from the new text."""
        for shown in (each for each in self.trace.shown if each.start < self.stop):
            node = sides.read(tokenize(spliced(self.text, shown.start, shown.end, changes)))
            value = evaluated(sides.with_names(node, shown.names, self.functions), in_doubles) if node else np.nan
            has_rounding = any(is_rounded[each] and shown.start <= each.start < shown.end for each in is_rounded)
            wanted = in_doubles[shown.value.node]
            if np.shape(value) != np.shape(wanted) or not np.allclose(
                value, wanted, rtol=0.02 if has_rounding else 1e-9, atol=1e-12
            ):
                return False
        return True

    def _name(self, result: Result, case: Case) -> str:
        return spliced(self.text, *result.name, case.changes) if result.name else ""

    def write(self, case: Case) -> Text:
        task, name = spliced(self.text, 0, self.end, case.changes).strip(), self._name(self.asked, case)
        working = spliced(self.text, self.end, self.stop, case.changes).strip()
        result = values.result(case.answer)
        is_an_update = re.search(rf"(?<!\$)\${re.escape(name)} = *(?:[-(0-9]|\\begin)", task) is not None
        is_named = f"${name}$" in task and not re.search(r"[Ff]ind [^.]* and ", task)
        return Text(
            task if not name or is_named else f"{task}\n\nGive {'the new ' * is_an_update}${name}$.",
            f"${name} {result}$" if name else f"${result.removeprefix('= ')}$",
            _steps(working),
            _FOLLOWS_THE_NOTE,
            hint=values.HOW_TO_TYPE if any(map(self.within, cells(case.answer))) else "",
        )

    def keyed(self, case: Case, variant: Variant) -> Variant:
        """By the note's own symbols. A given that has none is keyed by the words before it."""
        named = [each for each in self.trace.named if each.name and each.start < self.trace.results[0].start]
        given = {self._name(each, case): values.to_json(case.known[each.value.node]) for each in named}
        covered = frozenset().union(*(each.value.givens for each in named))
        for numeral, term in self.trace.slots:
            if numeral.start < self.end and not term.givens <= covered:
                words = " ".join(re.findall(r"[^\W\d_]+", self.text[: numeral.start])[-2:]) or "given"
                key = next(
                    each for at in range(_MOST_NUMERALS) if (each := words + f" {at + 1}" * bool(at)) not in given
                )
                given[key] = values.to_json(values.computed([term.node], case.known)[0][0])
        answer = {self._name(self.asked, case) or _ANSWER: variant.answer[_ANSWER]}
        return variant._replace(given=given, answer=answer).with_flat_columns()


def _if_comparing(formula: re.Match[str]) -> str:
    return formula[0] if re.search(r"\\[lg]eq?\b", formula[1]) else " "


def _are_comparable(one: Fraction, other: Fraction) -> bool:
    """Two counts keep their order, as successes and trials must, and so do two shares."""
    return (one > 1 and other > 1 and one.denominator == other.denominator == 1) or (one < 1 and other < 1 and one > 0)


def _steps(working: str) -> tuple[str, ...]:
    """The card numbers them, so "Step 2:" goes."""
    parts = re.split(r"^[-*_# ]*Step [0-9]+[*_]*[:.][*_]* *", working, flags=re.MULTILINE)
    steps = parts if parts[1:] else [working]
    return tuple(_paired(step.strip()) for step in steps if step.strip())


def _paired(step: str) -> str:
    return step.replace("**", "", 1) if step.count("**") % 2 else step
