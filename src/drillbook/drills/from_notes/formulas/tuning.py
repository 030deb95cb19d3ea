"""Draws a formula's variants from the ranges and under the conditions that the learner has set."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice

from drillbook.drills import values
from drillbook.drills.dice import Dice
from drillbook.drills.drill import Rejected
from drillbook.drills.from_notes.formulas.conditions import RESULT
from drillbook.drills.from_notes.formulas.drill import FormulaDrill, SolvedFormula, by_member, in_doubles
from drillbook.drills.from_notes.formulas.givens import Givens, GivensDrawer
from drillbook.drills.from_notes.formulas.model import FormulaModel
from drillbook.drills.from_notes.formulas.places import is_an_angle
from drillbook.drills.from_notes.formulas.quantities import Quantity
from drillbook.drills.from_notes.formulas.recipes import FormulaRecipe
from drillbook.drills.from_notes.formulas.sense import Sense
from drillbook.drills.from_notes.formulas.typed_conditions import TypedCondition, plain_name, read_conditions
from drillbook.drills.from_notes.formulas.typed_ranges import CannotUse, range_in_words, read_range
from drillbook.drills.from_notes.found import SymbolInUse, TunedPool
from drillbook.drills.from_notes.pools import TRIAL_SIZE, LazyPool, PoolOrder
from drillbook.drills.from_notes.spelling import key_of
from drillbook.drills.ranges import Range
from drillbook.drills.second_evaluation import entries, evaluated
from drillbook.drills.variant import Variant
from drillbook.maths.evaluation.evaluate import FAILURES
from drillbook.maths.evaluation.exact import cells
from drillbook.maths.syntax.printer import tex_of
from drillbook.maths.syntax.tree import Derivative
from drillbook.model import limits
from drillbook.model.card import CannotMakeCard
from drillbook.model.schema import Tuning

_DRAWS_A_VARIANT = 100  # more than usual, since few draws may meet a condition
_LONGEST_TYPED = 200  # characters


def tuned_pool(pool: LazyPool[FormulaRecipe], size: int, tuning: Tuning) -> TunedPool:
    """The variants under a tuning, or else what is wrong with it, field by field."""
    recipe = pool.recipe_in_use
    model, by_key = recipe.model, {each.key: each for each in recipe.model.quantities}
    ranges, faults, gone = dict[Quantity, Range](), dict[Quantity | None, str](), list[SymbolInUse]()
    for symbol, typed, is_whole in tuning.ranges:
        if not (quantity := by_key.get(key_of(symbol))):
            fault = f"The formula no longer has the symbol {plain_name(symbol)}."
            gone.append(SymbolInUse(symbol, plain_name(symbol), "", "", "", fault))
            continue
        try:
            ranges[quantity] = read_range(_limited(typed), is_whole, model.draw.ranges[quantity])
        except CannotUse as reason:
            faults[quantity] = str(reason)
    try:
        conditions = read_conditions(_limited(tuning.conditions), model.quantities, model.reading.equality.left)
    except CannotUse as reason:
        faults[None] = str(reason)
    variants: list[Variant] = []
    if not (faults or gone):
        variants, faults = _drawn(recipe, ranges, conditions, size) if tuning.is_set else (pool.variants(), {})
    stored = {key_of(each.symbol): each.symbol for each in tuning.ranges}
    symbols = [
        SymbolInUse(
            stored.get(each.key, each.name),
            plain_name(each.label if isinstance(each.written, Derivative) else each.name),
            _meaning(each, model),
            "any that fits" if each in model.draw.tied else range_in_words(model.draw.ranges[each].options),
            range_in_words(ranges[each].options) if each in ranges else "",
            faults.get(each, ""),
        )
        for each in model.quantities
    ]
    return TunedPool([*symbols, *gone], faults.get(None, ""), variants)


def _limited(typed: str) -> str:
    if len(typed) > _LONGEST_TYPED:
        raise CannotUse(f"This may have {_LONGEST_TYPED} characters at most.")
    return typed


def _meaning(quantity: Quantity, model: FormulaModel) -> str:
    """What the note says of it, and what we take it for."""
    note, line = model.reading.note, model.reading.formula.span.line
    said = (note.meaning_to_show(name, plain_name(name), line) for name in (quantity.name, tex_of(quantity.written)))
    sorts = {
        "a constant of nature": quantity in model.constants,
        "in degrees": is_an_angle(quantity),
        "each entry": bool(quantity.index or quantity.shape),
        "made to fit the others": quantity in model.draw.tied,
    }
    return "; ".join([*islice(filter(None, said), 1), *(sort for sort in sorts if sorts[sort])])


def _drawn(
    recipe: FormulaRecipe, ranges: Mapping[Quantity, Range], conditions: Sequence[TypedCondition], size: int
) -> tuple[list[Variant], dict[Quantity | None, str]]:
    """Our own guesses at what makes sense hold too, unless they rule out most of what the learner asks for."""
    pools: list[list[Variant]] = []
    for keeps_guesses in (True, False):
        drill = _TunedDrill(recipe, ranges, conditions, size, keeps_guesses)
        with suppress(CannotMakeCard):
            pools.append(drill.variants(Dice(recipe.seed, tex_of(recipe.model.reading.equality.right)), ""))
            if 2 * len(pools[0]) >= size:
                break
    if not pools:
        return [], dict([drill.why_none()])
    return pools[0] if 2 * len(pools[0]) >= len(pools[-1]) else pools[-1], {}


class _TunedDrill(FormulaDrill):
    def __init__(
        self,
        recipe: FormulaRecipe,
        ranges: Mapping[Quantity, Range],
        conditions: Sequence[TypedCondition],
        size: int,
        keeps_guesses: bool,
    ) -> None:
        ours = recipe.model
        # Shares of a whole stay so, and a draw that leaves the learner's range is dropped. Above 1 they are no shares.
        own = {each: its for each, its in ranges.items() if each not in ours.draw.tied or max(its.options) > 1}
        stated = ", ".join(dict.fromkeys(f"${each.tex}$" for each in conditions if each.tex))
        model = replace(
            ours,
            draw=GivensDrawer(ours.draw.ranges | own, is_final=True),
            conditions=[each for each in ours.conditions if each.written or keeps_guesses],
            conventions=[f"Here {stated}.", *ours.conventions] if stated else ours.conventions,
            constants=ours.constants - ranges.keys(),
        )
        has_negatives = any(min(its.options) < 0 for its in ranges.values())
        self.bounds = recipe.bounds if keeps_guesses and not has_negatives else ours.bounds
        if not all(each.tex for each in conditions):  # the learner has said what the result may be
            self.bounds = (-math.inf, math.inf)
        super().__init__(model, recipe.cue, self.bounds, PoolOrder(size, TRIAL_SIZE))
        self.sense = Sense(model, self.bounds, keeps_guesses)
        self.ranges, self.conditions, self.work = ranges, conditions, 0
        self.most_draws, self.has_a_result = size * _DRAWS_A_VARIANT, True
        self.tied = [each for each in ranges if each in model.draw.tied]
        self.ever_met: set[Quantity | str] = set()  # the tied ranges, and the conditions as they were typed

    def draw(self, dice: Dice) -> Iterator[Givens]:
        for givens in super().draw(dice):
            if self.work > limits.DRILL_WORK:
                self.draws = self.most_draws
                return
            yield givens

    def solve(self, givens: Givens) -> SolvedFormula:
        for quantity in self.tied:
            if not all(_is_in(self.ranges[quantity], values.as_fraction(cell)) for cell in cells(givens[quantity])):
                raise Rejected("it is out of the learner's range")
            self.ever_met.add(quantity)
        known = by_member(givens)
        self._require([each for each in self.conditions if each.tex], known)
        solution = super().solve(givens)
        # The first evaluation takes what is tiny for 0, and the second cannot tell that from a rounding error.
        if not any(cells(solution.answer)) and any(entries(evaluated(self.model.body, in_doubles(known)))):
            raise Rejected("the result is too small")
        self.ever_met.add("")
        self._require([each for each in self.conditions if not each.tex], known | {RESULT: solution.answer})
        return solution

    def _require(self, conditions: Sequence[TypedCondition], known: values.Known) -> None:
        for condition in conditions:
            try:
                sides, work = values.computed(condition.sides, known)
                is_met = condition.is_met_by(sides)
            except FAILURES:
                is_met, work = False, limits.DRILL_WORK // self.most_draws
            self.work += work
            if not is_met:
                raise Rejected("it does not meet the learner's condition")
            self.ever_met.add(condition.typed)

    def why_none(self) -> tuple[Quantity | None, str]:
        """The symbol beside which the reason belongs, or None for the conditions, and the reason."""
        if quantity := next((each for each in self.tied if each not in self.ever_met), None):
            return quantity, "This number is made to fit the others, and never came out in this range. Widen it."
        has_a_result, field = "" in self.ever_met, next(iter(self.ranges), None)
        for condition in self.conditions:
            if condition.typed not in self.ever_met and (condition.tex or has_a_result):
                return None, f'No numbers from these ranges were found that meet "{condition.typed}".'
        if has_a_result:
            return None if self.conditions else field, "That leaves too few variants. A drill needs two at least."
        reason = "No numbers from these ranges were found for which the formula has a value other than 0"
        if written := next((each.written for each in self.model.conditions if each.written), ""):
            reason += f" and the note's condition {plain_name(written)} holds"
        if (low := self.bounds[0]) > -math.inf:
            reason += f". Its result is taken to lie above {low:g}"
            reason += f" and below {self.bounds[1]:g}" if self.bounds[1] < math.inf else ""
            reason += ', unless you add a condition on it, such as "answer > 0"'
        return field, f"{reason}."


def _is_in(numbers: Range, number: Fraction) -> bool:
    return min(numbers.options) <= number <= max(numbers.options) and (number.denominator == 1 or not numbers.is_whole)
