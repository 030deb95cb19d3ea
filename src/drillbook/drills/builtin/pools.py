"""Draws the variants of a built-in kind."""

import importlib
import re
from collections.abc import Hashable, Iterator
from itertools import islice
from typing import Generic

from drillbook.drills.builtin.catalogue import module_of
from drillbook.drills.builtin.wording import write_out
from drillbook.drills.dice import Dice
from drillbook.drills.drill import AnswerPart, DrillSource, DrillText, Rejected, Values, WrongAnswer
from drillbook.drills.kind import ABSENT, A, G, Givens, Kind, Record, S, fields_of
from drillbook.drills.pool import Instance, TooFew, fill_pool
from drillbook.drills.variant import POOL_SIZE, Variant
from drillbook.model.problems import DrillbookError


def kind_variants(name: str, level: int, seed: int, count: int = POOL_SIZE) -> list[Variant]:
    """So many variants of the built-in kind of that name."""
    return [instance.variant for instance in KindLevel(name, load_kind(name), level).instances(seed, count)]


def load_kind(name: str) -> Kind[Givens, Record, Record]:
    """Runs the module of the built-in kind of that name, which loads NumPy."""
    kind: Kind[Givens, Record, Record] = importlib.import_module(module_of(name)).KIND
    return kind


def largest_number(*texts: str, fewest_digits: int = 1) -> int:
    """The largest whole number in the texts that has so many digits or more; 0 if there is none."""
    # Not after a point. The search is quick because it opens with a digit, and passes over the many short numbers.
    found = re.findall(rf"[0-9](?<![.0-9].)[0-9]{{{fewest_digits - 1},}}", " ".join(texts))
    return max(map(int, found), default=0)


class KindLevel(DrillSource[G, S], Generic[G, A, S]):
    """One level of a built-in kind, as the engine draws from it."""

    def __init__(self, name: str, kind: Kind[G, A, S], level: int) -> None:
        self.name, self.kind, self.level = name, kind, level
        self.asks = [ask for ask in kind.asks if level in ask.levels]
        self.known_mistakes = [mistake for mistake in kind.mistakes if level in mistake.levels]

    def instances(self, seed: int, count: int) -> list[Instance[G, S]]:
        """From pool after pool. An instance comes again only when new ones have grown scarce."""
        return list(islice(self._without_end(Dice(seed, self.name, self.level)), count))

    def _without_end(self, dice: Dice) -> Iterator[Instance[G, S]]:
        used: set[Hashable] = set()
        while True:
            try:
                pool = fill_pool(self, dice, POOL_SIZE, used)
            except TooFew:
                message = f"The drill {self.name}, level {self.level}, could not fill its pool."
                raise DrillbookError(f"{message} This is a bug in Drillbook.") from None
            yield from (pool[index] for index in dice.order(len(pool)))

    def draw(self, dice: Dice) -> Iterator[G]:
        return (self.kind.givens(level=self.level, **values) for values in self.kind.draw(dice, self.level))

    def named(self, givens: G) -> Values:
        fields = fields_of(givens)
        del fields["level"]
        return fields

    def solve(self, givens: G) -> S:
        return self.kind.solve(givens)

    def parts(self, givens: G, solution: S) -> list[AnswerPart]:
        return [
            AnswerPart(
                ask.name,
                ask.label,
                getattr(solution, ask.name),
                ask.rule,
                ask.within,
                ask.choices,
                ask.backs_a_verdict,
                getattr(givens, ask.origin) if ask.origin else None,
                len(getattr(givens, ask.as_long_as)) if ask.as_long_as else 0,
            )
            for ask in self.asks
        ]

    def mistakes(self, givens: G, solution: S) -> Iterator[WrongAnswer]:
        for mistake in self.known_mistakes:
            if mistake.only_with and getattr(givens, mistake.only_with) is ABSENT:
                continue
            try:
                answer = mistake.gives(givens, solution)
            except ZeroDivisionError:  # then the wrong method gives no answer at all
                continue
            if answer is not None:
                message = mistake.message(givens, solution) if callable(mistake.message) else mistake.message
                yield WrongAnswer(message, fields_of(answer))

    def prove(self, givens: G, solution: S) -> bool:
        answer = self.kind.answer(**{ask.name: getattr(solution, ask.name) for ask in self.asks})
        return self.kind.prove(givens, answer)

    def write(self, givens: G, solution: S) -> DrillText:
        text = write_out(self.kind.wording, fields_of(givens) | fields_of(solution))
        shown, largest = (text.question, text.result, *text.steps, text.check, text.warning), self.kind.largest
        if largest_number(*shown, fewest_digits=len(str(largest))) > largest:
            raise Rejected("a number is too large")
        return text._replace(picture=self.kind.picture(givens, solution)) if self.kind.picture else text
