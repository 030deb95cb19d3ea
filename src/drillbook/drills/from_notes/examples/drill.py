"""A worked example as a source of questions: it draws givens, redoes each step, and has the new text confirmed."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, count
from typing import NamedTuple

import numpy as np

from drillbook.drills import values
from drillbook.drills.dice import Dice
from drillbook.drills.drill import AnswerPart, DrillText, Rejected, Values
from drillbook.drills.from_notes import numeric_sides
from drillbook.drills.from_notes.drill import ANSWER, DrillFromNote
from drillbook.drills.from_notes.examples.numerals import Changes, Numeral, spliced
from drillbook.drills.from_notes.examples.template import ExampleTemplate
from drillbook.drills.from_notes.examples.trace import ShownSide, TracedResult
from drillbook.drills.from_notes.pools import PoolOrder
from drillbook.drills.pool import Instance
from drillbook.drills.second_evaluation import Doubles, agree, doubles, evaluated
from drillbook.drills.variant import Variant
from drillbook.drills.words import DrillWords, either
from drillbook.maths.evaluation.evaluate import FAILURES
from drillbook.maths.evaluation.exact import cells
from drillbook.maths.evaluation.values import Value
from drillbook.maths.syntax.tokens import tokenize
from drillbook.maths.syntax.tree import Node

NewGivens = dict[Fraction, Fraction]  # by their values in the example
_DRAWS_A_VARIANT = 100
_FOLLOWS_THE_NOTE = "These are the steps of the example in your note, with new numbers."


class SolvedExample(NamedTuple):
    """An example that was worked again with one draw's givens."""

    answer: Value
    known: dict[Node, Value]  # the value of every source
    numbers: list[Value]  # for the slots
    changes: Changes
    rounded: set[Numeral]


class ExampleDrill(DrillFromNote[NewGivens, SolvedExample]):
    """The question and the working are the example's own text, with new numbers in its slots."""

    name = "example"

    def __init__(self, template: ExampleTemplate, order: PoolOrder) -> None:
        super().__init__(order)
        self.template, self.text, self.trace, self.asked = template, template.text, template.trace, template.asked
        self.draws_left = order.draws(_DRAWS_A_VARIANT)
        # Each given often stays as it is, since that keeps more of the later numbers simple.
        self.options = {old: (*each, *[old] * (len(each) // 3)) for old, each in template.options().items()}
        shares = {value for value in template.data if value < 1}
        ordered = (
            [] if template.task.example.has_matrices else sorted({each.value for each in template.task.givens} - shares)
        )
        self.ascending = [pair for pair in combinations(ordered, 2) if _keep_their_order(*pair)]

    def draw(self, dice: Dice) -> Iterator[NewGivens]:
        if not self.draws_left:
            return
        picks = {old: dice.whole(0, len(each) - 1).tolist() for old, each in self.options.items()}
        for row in range(min(dice.size, self.draws_left)):
            self.draws_left -= 1
            drawn = {old: each[picks[old][row]] for old, each in self.options.items()}
            is_in_order = all(drawn.get(low, low) < drawn.get(high, high) for low, high in self.ascending)
            if is_in_order and any(old != new for old, new in drawn.items()):
                yield drawn

    def named(self, givens: NewGivens) -> Values:
        return {str(old): new for old, new in givens.items()}

    def solve(self, givens: NewGivens) -> SolvedExample:
        known: dict[Node, Value] = {term.node: givens[old] for old, term in self.trace.givens.items()}
        try:
            for name, node in self.trace.sources.program:
                [known[name]], _ = values.computed([node], known)
            numbers = [values.computed([term.node], known)[0][0] for _, term in self.template.slots]
            rewritten = self.template.rewritten(numbers)
        except FAILURES:
            raise Rejected("a step has no value") from None
        if rewritten is None:
            raise Rejected("a number is not like the example's")
        changes, rounded = rewritten
        changes |= dict.fromkeys(self.trace.dropped, "")
        return SolvedExample(known[self.asked.value.node], known, numbers, changes, rounded)

    def parts(self, givens: NewGivens, solution: SolvedExample) -> list[AnswerPart]:
        name = self.asked.name
        is_steady = name and not any(name[0] <= numeral.start < name[1] for numeral, _ in self.trace.slots)
        label = f"${self.text[slice(*name)]}$" if name and is_steady else "The result"
        return [AnswerPart(ANSWER, label, solution.answer, within=self.template.tolerance)]

    def is_confirmed(self, givens: NewGivens, solution: SolvedExample) -> bool:
        """The second evaluation redoes every step, and reads each side of each equation again from the new text."""
        known = {term.node: doubles(givens[old]) for old, term in self.trace.givens.items()}
        for name, node in self.trace.sources.program:
            known[name] = evaluated(node, known)
        slots = (evaluated(term.node, known) for _, term in self.template.slots)
        shown = (side for side in self.trace.shown if side.start < self.template.stop)
        return (
            agree(solution.answer, known[self.asked.value.node])
            and all(map(agree, solution.numbers, slots))
            and all(self._is_true_as_printed(side, solution, known) for side in shown)
        )

    def _is_true_as_printed(self, side: ShownSide, solution: SolvedExample, known: Doubles) -> bool:
        node = numeric_sides.read(tokenize(spliced(self.text, side.start, side.end, solution.changes)))
        if node is None:
            return False
        value = evaluated(numeric_sides.with_names(node, side.names, self.template.functions), known)
        wanted, is_rounded = known[side.value.node], any(side.start <= n.start < side.end for n in solution.rounded)
        return np.shape(value) == np.shape(wanted) and np.allclose(value, wanted, 0.02 if is_rounded else 1e-9, 1e-12)

    def write(self, givens: NewGivens, solution: SolvedExample) -> DrillText:
        task = spliced(self.text, 0, self.template.task.end, solution.changes).strip()
        working = spliced(self.text, self.template.task.end, self.template.stop, solution.changes).strip()
        name, result = self._name(self.asked, solution), values.result(solution.answer)
        asks_for_two = re.search(rf"(?i){either(DrillWords.FIND)} [^.]* {either(DrillWords.AND)} ", task)
        if name and (asks_for_two or f"${name}$" not in task):
            is_an_update = re.search(rf"(?<!\$)\${re.escape(name)} = *(?:[-(0-9]|\\begin)", task)
            task += f"\n\nGive the new ${name}$." if is_an_update else f"\n\nGive ${name}$."
        return DrillText(
            task,
            f"${name} {result}$" if name else f"${result.removeprefix('= ')}$",
            _steps(working),
            _FOLLOWS_THE_NOTE,
            hint=values.HOW_TO_TYPE if any(map(self.template.tolerance, cells(solution.answer))) else "",
        )

    def in_the_notes_names(self, instance: Instance[NewGivens, SolvedExample]) -> Variant:
        """A given that has no symbol is named by the words before it."""
        solution, variant = instance.solution, instance.variant
        named = [each for each in self.trace.named if each.name and each.start < self.trace.results[0].start]
        given = {self._name(each, solution): values.to_json(solution.known[each.value.node]) for each in named}
        covered = frozenset[Fraction]().union(*(each.value.givens for each in named))
        for (numeral, term), number in zip(self.template.slots, solution.numbers, strict=True):
            if numeral.start < self.template.task.end and not term.givens <= covered:
                words = " ".join(re.findall(r"[^\W\d_]+", self.text[: numeral.start])[-2:]) or "given"
                names = (f"{words} {at}" if at > 1 else words for at in count(1))
                given[next(name for name in names if name not in given)] = values.to_json(number)
        answer = {self._name(self.asked, solution) or ANSWER: variant.answer[ANSWER]}
        return variant._replace(given=given, answer=answer)

    def _name(self, result: TracedResult, solution: SolvedExample) -> str:
        return spliced(self.text, *result.name, solution.changes) if result.name else ""


def _keep_their_order(low: Fraction, high: Fraction) -> bool:
    """Two counts do, as successes and trials must, and so do two shares."""
    return (low > 1 and low.denominator == high.denominator == 1) or 0 < low < high < 1


def _steps(working: str) -> tuple[str, ...]:
    """The card numbers them, so "Step 2:" goes."""
    parts = re.split(rf"(?m)^[-*_# ]*(?i:{either(DrillWords.STEP)}) [0-9]+[*_]*[:.][*_]* *", working)
    steps = (step.strip() for step in parts if step.strip())
    return tuple(step.replace("**", "", 1) if step.count("**") % 2 else step for step in steps)
