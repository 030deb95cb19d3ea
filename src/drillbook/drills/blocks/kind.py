"""A `drill` block as a kind of drill."""

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from drillbook.drills import engine, values
from drillbook.drills.blocks.reading import Block, Step, refusal
from drillbook.drills.blocks.text import Prose
from drillbook.drills.blocks.values import Drawn, Runner
from drillbook.drills.dice import Dice
from drillbook.drills.kind import Ask, Case, Kind, Mistake, Text, Values
from drillbook.drills.substitution import folded
from drillbook.drills.variant import POOL_SIZE, Variant
from drillbook.maths.evaluation.exact import array, cells
from drillbook.maths.evaluation.operations import Value, bounded
from drillbook.maths.syntax.macros import Macros
from drillbook.maths.syntax.printer import tex_of
from drillbook.maths.syntax.tree import Node
from drillbook.model import limits

_UNVERIFIED = "This drill has no check, so its answer is unverified."
_WEAK = "The check of this drill accepts wrong answers too, so its answer is unverified."
_AFTER_A_RESULT = {"scale": " or any non-zero multiple", "set": " in any order"}


class Written(NamedTuple):
    variants: list[Variant]
    doubt: str  # a wrong answer that the checks let pass


def block_variants(block: Block, macros: Macros, seed: int, count: int = POOL_SIZE) -> Written:
    drill = _BlockDrill(block, macros, count)
    try:
        # Only the picks seed it, so that rewording a drill leaves its numbers alone.
        pool = engine.pool_of(drill.kind, Dice(seed, *(step.written for step in block.of("pick"))), count)
    except engine.TooFew as few:
        (step, reason), _ = max(few.rejections.items(), key=lambda item: (item[0][0].line, item[1]))
        message = f"In {few.draws:,} different draws, {reason}."
        raise refusal(step.line, message, "Widen the picks, or mend this line.") from None
    doubts = (drill.runner.accepted_wrong_answer(instance.case.drawn) for instance, _ in pool if block.of("check"))
    doubt = next(filter(None, doubts), "")
    variants = (variant.with_flat_columns() for _, variant in pool)
    return Written([variant._replace(check=_WEAK) if doubt else variant for variant in variants], doubt)


class _BlockDrill:
    def __init__(self, block: Block, macros: Macros, count: int) -> None:
        self.block, self.runner, self.count, self.draws = block, Runner(block), count, 0
        self.question, self.working = Prose(block.question, macros), Prose(block.working, macros)
        self.messages = {step: Prose([(step.line, step.message)], macros) for step in block.of("trap")}
        self.in_decimals = any(re.search(r"[0-9]\.[0-9]", step.written) for step in block.of("pick"))
        self.labels = {step.name: step.label for step in block.of("answer")}

    @property
    def kind(self) -> Kind:
        asks = (
            Ask(step.label, f"${step.label}$", step.rule, within=self.within, points=_points)
            for step in self.block.of("answer")
        )
        mistakes = (Mistake(partial(self.message, step), partial(self.trapped, step)) for step in self.messages)
        return Kind(
            "block",
            self.draw,
            self.solve,
            lambda case: self.runner.prove(case.drawn),
            tuple(asks),
            tuple(mistakes),
            write=self.write,
            fewest=1,
        )

    def draw(self, dice: Dice, level: int) -> Iterator[Values]:
        steps, pools = self.block.of("pick"), max(1, self.count // POOL_SIZE)
        if self.draws >= limits.DRILL_DRAWS * pools or self.runner.work > limits.DRILL_WORK * pools:
            return
        batches = [dice.whole(0, len(step.options) - 1, *step.shape).tolist() for step in steps]
        for index in range(dice.size):
            self.draws += 1
            yield {step.label: _picked(step, batch[index]) for step, batch in zip(steps, batches, strict=True)}
            if self.runner.work > limits.DRILL_WORK * pools:
                return

    def solve(self, case: Case) -> Values:
        drawn = self.runner.run({step.name: getattr(case, step.label) for step in self.block.of("pick")})
        expressions = {step.label: self.equals(step, drawn)[2:] for step in self.block.of("answer") if step.variables}
        return {
            "drawn": drawn,
            "expressions": expressions,
            **{label: drawn.known[name] for name, label in self.labels.items()},
        }

    def trapped(self, step: Step, case: Case) -> Values:
        wrong = case.drawn.traps[step]
        return {} if wrong is None else {self.labels[step.name]: wrong}

    def message(self, step: Step, case: Case) -> str:
        return self.messages[step].filled(partial(self.shown, case.drawn))

    def within(self, number: Value) -> Fraction:
        if self.block.places is not None:
            return values.half_unit(self.block.places)
        if not values.is_rational(number):
            return values.half_unit(values.places_for(number))
        is_long = self.in_decimals and (100 * number).denominator > 1
        return values.half_unit(max(2, values.places_for(number, 2))) if is_long else Fraction(0)

    def shown(self, drawn: Drawn, node: Node, line: int) -> str:
        """A placeholder's expression."""
        node = self.block.with_expressions(node)
        try:
            if self.block.has_variables(node):
                return tex_of(folded(node, partial(self.constant, drawn, line)))
            return values.shown(self.runner.values([node], drawn.known, line)[0], self.in_decimals)
        except ArithmeticError:
            raise refusal(line, f"<<{tex_of(node)}>> has no value for some draws.", "Add a need.") from None

    def constant(self, drawn: Drawn, line: int, node: Node) -> Value:
        return None if self.block.has_variables(node) else self.runner.values([node], drawn.known, line)[0]

    def equals(self, step: Step, drawn: Drawn) -> str:
        if step.variables:
            return f"= {self.shown(drawn, step.nodes[0], step.line)}"
        return values.equals(drawn.known[step.name], self.in_decimals, self.block.places)

    def write(self, case: Case) -> Text:
        block, drawn = self.block, case.drawn
        shown = partial(self.shown, drawn)
        results = (
            f"${step.label} {self.equals(step, drawn)}${_AFTER_A_RESULT.get(step.rule, '')}"
            for step in block.of("answer")
        )
        working = self.working.filled(shown)
        lines = ((step, f"= {step.written}", self.equals(step, drawn)) for step in block.of("let", "answer"))
        steps = [f"$${step.label} {' '.join(dict.fromkeys(sides))}$$" for step, *sides in lines]
        checks = ", ".join(f"${step.written}$" for step in block.of("check") if not step.nice)
        return Text(
            self.question.filled(shown),
            " and ".join(results),
            tuple(re.split(r"\n{2,}", working) if working else steps),
            checks if block.of("check") else _UNVERIFIED,
            " ".join(dict.fromkeys(self.message(step, case) for step in self.messages)),
            self.hint(drawn),
        )

    def hint(self, drawn: Drawn) -> str:
        if any(step.variables for step in self.block.of("answer")):
            return "Type an expression, such as 3(x+1)^2 or 2x e^(-x)."
        if (places := self.block.places) is not None:
            return f"Round to {places} decimal place{'s' * (places != 1)}, or type it exactly, as in 2/3 or sqrt(2)."
        is_rational = all(values.is_rational(cell) for name in self.labels for cell in cells(drawn.known[name]))
        return "" if is_rational else values.HOW_TO_TYPE


def _points(case: Case) -> list[dict[str, float]]:
    return [{tex_of(name): float(place) for name, place in point.items()} for point in case.drawn.points]


def _picked(step: Step, indices: Any) -> Value:
    if not step.shape:
        return Fraction(step.options[indices])
    return bounded(array([[step.options[index] for index in row] for row in indices]))
