"""A `drill` block as a drill."""

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from drillbook.drills import values
from drillbook.drills.blocks.reading import BlockLine, DrillBlock, refusal
from drillbook.drills.blocks.text import BlockProse
from drillbook.drills.blocks.values import BlockValues, Runner
from drillbook.drills.dice import Batch, Dice
from drillbook.drills.drill import AnswerPart, DrillSource, DrillText, Values, WrongAnswer
from drillbook.drills.pool import Instance, TooFew, fill_pool
from drillbook.drills.substitution import folded
from drillbook.drills.values import Known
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


class BlockPool(NamedTuple):
    """The variants of a block's drill."""

    variants: list[Variant]
    doubt: str  # a wrong answer that the checks let pass


def block_variants(block: DrillBlock, macros: Macros, seed: int, count: int = POOL_SIZE) -> BlockPool:
    """Draws a block's pool. Raises Refused, with the line to mend."""
    drill = _BlockDrill(block, macros, count)
    try:
        # Only the picks seed it, so that rewording a drill leaves its numbers alone.
        pool = fill_pool(drill, Dice(seed, *(step.written for step in block.of("pick"))), count)
    except TooFew as few:
        (step, reason), _ = max(drill.runner.rejections.items(), key=lambda item: (item[0][0].line, item[1]))
        message = f"In {few.draws:,} different draws, {reason}."
        raise refusal(step.line, message, "Widen the picks, or mend this line.") from None
    doubts = (drill.runner.accepted_wrong_answer(instance.solution) for instance in pool if block.of("check"))
    doubt = next(filter(None, doubts), "")
    variants = map(drill.finished, pool)
    return BlockPool([variant._replace(check=_WEAK) if doubt else variant for variant in variants], doubt)


class _BlockDrill(DrillSource[Known, BlockValues]):
    name, fewest = "block", 1

    def __init__(self, block: DrillBlock, macros: Macros, count: int) -> None:
        self.block, self.runner, self.count, self.draws = block, Runner(block), count, 0
        self.question, self.working = BlockProse(block.question, macros), BlockProse(block.working, macros)
        self.messages = {step: BlockProse([(step.line, step.message)], macros) for step in block.of("trap")}
        self.in_decimals = any(re.search(r"[0-9]\.[0-9]", step.written) for step in block.of("pick"))
        self.labels = {step.name: step.label for step in block.of("answer")}

    def draw(self, dice: Dice) -> Iterator[Known]:
        steps, pools = self.block.of("pick"), max(1, self.count // POOL_SIZE)
        if self.draws >= limits.DRILL_DRAWS * pools or self.runner.work > limits.DRILL_WORK * pools:
            return
        batches = [dice.whole(0, len(step.options) - 1, *step.shape) for step in steps]
        for index in range(dice.size):
            self.draws += 1
            yield {step.name: _picked(step, batch[index]) for step, batch in zip(steps, batches, strict=True)}
            if self.runner.work > limits.DRILL_WORK * pools:
                return

    def named(self, picks: Known) -> Values:
        return {step.label: picks[step.name] for step in self.block.of("pick")}

    def solve(self, picks: Known) -> BlockValues:
        return self.runner.run(picks)

    def parts(self, picks: Known, drawn: BlockValues) -> list[AnswerPart]:
        points = [{tex_of(name): float(values.as_fraction(at)) for name, at in point.items()} for point in drawn.points]
        return [
            AnswerPart(step.label, f"${step.label}$", drawn.known[step.name], step.rule, self.within, points=points)
            for step in self.block.of("answer")
        ]

    def mistakes(self, picks: Known, drawn: BlockValues) -> Iterator[WrongAnswer]:
        for step, wrong in drawn.traps.items():
            if wrong is not None:
                yield WrongAnswer(self.message(step, drawn), {self.labels[step.name]: wrong})

    def prove(self, picks: Known, drawn: BlockValues) -> bool:
        return self.runner.prove(drawn)

    def finished(self, instance: Instance[Known, BlockValues]) -> Variant:
        """In JSON, an answer in a variable is its expression, and not its values at the points."""
        steps = (step for step in self.block.of("answer") if step.variables)
        expressions = {step.label: self.shown(instance.solution, step.nodes[0], step.line) for step in steps}
        return instance.variant._replace(answer={**instance.variant.answer, **expressions}).with_flat_columns()

    def message(self, step: BlockLine, drawn: BlockValues) -> str:
        return self.messages[step].filled(partial(self.shown, drawn))

    def within(self, number: Value) -> Fraction:
        if self.block.places is not None:
            return values.half_unit(self.block.places)
        if not values.is_rational(number):
            return values.half_unit(values.places_for(number))
        is_long = self.in_decimals and (100 * number).denominator > 1
        return values.half_unit(max(2, values.places_for(number, 2))) if is_long else Fraction(0)

    def shown(self, drawn: BlockValues, node: Node, line: int) -> str:
        """A placeholder's expression."""
        node = self.block.with_expressions(node)
        try:
            if self.block.has_variables(node):
                return tex_of(folded(node, partial(self.constant, drawn, line)))
            return values.shown(self.runner.values([node], drawn.known, line)[0], self.in_decimals)
        except ArithmeticError:
            raise refusal(line, f"<<{tex_of(node)}>> has no value for some draws.", "Add a need.") from None

    def constant(self, drawn: BlockValues, line: int, node: Node) -> Value:
        return None if self.block.has_variables(node) else self.runner.values([node], drawn.known, line)[0]

    def equals(self, step: BlockLine, drawn: BlockValues) -> str:
        if step.variables:
            return f"= {self.shown(drawn, step.nodes[0], step.line)}"
        return values.equals(drawn.known[step.name], self.in_decimals, self.block.places)

    def write(self, picks: Known, drawn: BlockValues) -> DrillText:
        block, shown = self.block, partial(self.shown, drawn)
        results = (
            f"${step.label} {self.equals(step, drawn)}${_AFTER_A_RESULT.get(step.rule, '')}"
            for step in block.of("answer")
        )
        working = self.working.filled(shown)
        lines = ((step, f"= {step.written}", self.equals(step, drawn)) for step in block.of("let", "answer"))
        steps = [f"$${step.label} {' '.join(dict.fromkeys(sides))}$$" for step, *sides in lines]
        checks = ", ".join(f"${step.written}$" for step in block.of("check") if not step.nice)
        return DrillText(
            self.question.filled(shown),
            " and ".join(results),
            tuple(re.split(r"\n{2,}", working) if working else steps),
            checks if block.of("check") else _UNVERIFIED,
            " ".join(dict.fromkeys(self.message(step, drawn) for step in self.messages)),
            self.hint(drawn),
        )

    def hint(self, drawn: BlockValues) -> str:
        if any(step.variables for step in self.block.of("answer")):
            return "Type an expression, such as 3(x+1)^2 or 2x e^(-x)."
        if (places := self.block.places) is not None:
            noun = "place" if places == 1 else "places"
            return f"Round to {places} decimal {noun}, or type it exactly, as in 2/3 or sqrt(2)."
        is_rational = all(values.is_rational(cell) for name in self.labels for cell in cells(drawn.known[name]))
        return "" if is_rational else values.HOW_TO_TYPE


def _picked(step: BlockLine, indices: Batch) -> Value:
    if not step.shape:
        return Fraction(step.options[int(indices)])
    return bounded(array([[step.options[index] for index in row] for row in indices.tolist()]))
