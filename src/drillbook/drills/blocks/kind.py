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
from drillbook.drills.substitution import folded, literal
from drillbook.drills.values import Known
from drillbook.drills.variant import POOL_SIZE, Variant
from drillbook.maths.evaluation.exact import array, cells
from drillbook.maths.evaluation.values import Identity, Value, bounded
from drillbook.maths.syntax.printer import tex_of
from drillbook.maths.syntax.tree import Node, free_symbols
from drillbook.model import limits

_UNVERIFIED = "This drill has no check, so its answer is unverified."
_WEAK = "The check of this drill accepts wrong answers too, so its answer is unverified."
_DECIMAL = re.compile(r"(?<!\.)\.[0-9]|[0-9](?:[eE]-?[0-9]|%)| \\cdot 10\^\{-")
_AFTER_A_RESULT = {"scale": " or any non-zero multiple", "set": " in any order"}


class BlockPool(NamedTuple):
    """The variants of a block's drill."""

    variants: list[Variant]
    doubt: str  # a wrong answer that the checks let pass


def block_variants(block: DrillBlock, seed: int, count: int = POOL_SIZE) -> BlockPool:
    """Draws a block's pool. Raises Refused, with the line to mend."""
    drill = _BlockDrill(block, count)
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

    def __init__(self, block: DrillBlock, count: int) -> None:
        self.block, self.runner, self.count, self.draws = block, Runner(block), count, 0
        self.question, self.working = BlockProse(block.question, block), BlockProse(block.working, block)
        self.messages = {step: BlockProse([(step.line, step.message)], block) for step in block.of("trap")}
        with_decimals = {step.keyword for step in block.of("pick", "let", "answer") if _DECIMAL.search(step.written)}
        self.in_decimals = bool(with_decimals) or any(step.unit for step in block.steps)
        self.picks_decimals = "pick" in with_decimals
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
        part = partial(AnswerPart, within=partial(self.within, self.places(drawn)), points=points)
        return [
            part(step.label, f"${self.label(step)}$", drawn.known[step.name], step.rule, unit=step.unit)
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

    def label(self, step: BlockLine) -> str:
        return self.block.names.in_tex(step.label)

    def places(self, drawn: BlockValues, *steps: BlockLine) -> int | None:
        """The block's precision, unless it would round an answer, or one of these lines, to zero."""
        if (places := self.block.places) is None:
            return None
        for step in (*self.block.of("answer"), *steps):
            value = 0 if step.variables else drawn.known[step.name]
            sizes = [0] if isinstance(value, Identity) else [abs(values.as_fraction(cell)) for cell in cells(value)]
            if 0 < max(sizes) < values.half_unit(places):
                return None
        return places

    def within(self, places: int | None, number: Value) -> Fraction:
        if places is not None:
            return values.half_unit(places)
        if not values.is_fraction(number):
            return values.half_unit(values.places_for(number))
        is_long = self.picks_decimals and (100 * number).denominator > 1 and -10 < number < 10
        return values.half_unit(max(2, values.places_for(number, 2))) if is_long else Fraction(0)

    def shown(self, drawn: BlockValues, node: Node, line: int) -> str:
        """A placeholder's expression."""
        try:
            if self.block.has_variables(node):
                return tex_of(folded(node, partial(self.constant, drawn, line, node), self.in_decimals))
            value = self.runner.values([node], drawn.known, line)[0]
        except ArithmeticError:
            raise refusal(line, f"<<{tex_of(node)}>> has no value for some draws.", "Add a need.") from None
        if not (self.in_decimals and values.is_fraction(value)) or values.ends(value):
            return values.shown(value, self.in_decimals)
        # What the question gives stays exact.
        is_exact = line in dict(self.block.question) or values.is_short_fraction(value)
        return tex_of(literal(value)).replace("(", "").replace(")", "") if is_exact else values.rounded(value)

    def constant(self, drawn: BlockValues, line: int, whole: Node, part: Node) -> Value | None:
        """The value of a part, unless it holds a variable, or the index of a sum around it."""
        if self.block.has_variables(part) or not {*free_symbols(part)} <= {*free_symbols(whole)}:
            return None
        return self.runner.values([part], drawn.known, line)[0]

    def equals(self, step: BlockLine, drawn: BlockValues) -> str:
        if step.variables:
            return f"= {self.shown(drawn, step.nodes[0], step.line)}"
        value, places = drawn.known[step.name], self.places(drawn, step)
        wants_figures = places is None and (self.in_decimals or self.block.places is not None)
        if wants_figures and values.is_fraction(value) and not values.ends(value):
            return values.result(value)
        return values.equals(value, wants_figures or self.in_decimals, places)

    def worked(self, step: BlockLine, drawn: BlockValues) -> str:
        sides = dict.fromkeys((f"= {step.written}", self.equals(step, drawn)))
        return f"$${self.label(step)} {' '.join(sides)}{self.block.unit_in_tex(step.name)}$$"

    def write(self, picks: Known, drawn: BlockValues) -> DrillText:
        block, shown = self.block, partial(self.shown, drawn)
        results = (
            f"${self.label(step)} {self.equals(step, drawn)}{block.unit_in_tex(step.name)}$"
            + _AFTER_A_RESULT.get(step.rule, "")
            for step in block.of("answer")
        )
        working = self.working.filled(shown)
        steps = [self.worked(step, drawn) for step in block.of("let", "answer")]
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
        if (places := self.places(drawn)) is not None:
            noun = "place" if places == 1 else "places"
            return f"Round to {places} decimal {noun}, or type it exactly, as in 2/3 or sqrt(2)."
        is_rational = all(values.is_rational(cell) for name in self.labels for cell in cells(drawn.known[name]))
        return "" if is_rational and self.block.places is None else values.HOW_TO_TYPE


def _picked(step: BlockLine, indices: Batch) -> Value:
    if not step.shape:
        return step.options[int(indices)] * step.scale
    return bounded(array([[step.options[index] * step.scale for index in row] for row in indices.tolist()]))
