"""Finds every honest reading of a text, by reading it once under each convention that it leaves open."""

from collections.abc import Callable, Sequence
from typing import TypeVar

_MOST_TRIES = 64
Option = TypeVar("Option")
Result = TypeVar("Result")


class Unclear(Exception):
    """The text cannot be read in this way. The message tells the learner why."""


class Conventions:
    """One writer's answers to questions such as "is a comma a decimal point?". Each holds for the whole text."""

    def __init__(self, chosen: dict[str, int]) -> None:
        self.chosen = chosen
        self.untried: list[dict[str, int]] = []

    def choose(self, question: str, options: Sequence[Option]) -> Option:
        """The first option, when the question is new. The others are kept for later readings."""
        if question not in self.chosen:
            self.untried += [{**self.chosen, question: index} for index in range(1, len(options))]
            self.chosen[question] = 0
        return options[self.chosen[question]]

    def allow(self, question: str) -> bool:
        """No at first, and yes in a later reading."""
        return self.choose(question, (False, True))


def under_each_convention(read: Callable[[Conventions], Result]) -> list[Result]:
    """The different results, the most usual first. If there is none, raises what the most usual reading raised."""
    results: list[Result] = []
    failures: list[Unclear] = []
    waiting: list[dict[str, int]] = [{}]
    for _ in range(_MOST_TRIES):
        if not waiting:
            break
        conventions = Conventions(waiting.pop(0))
        try:
            if (result := read(conventions)) not in results:
                results.append(result)
        except Unclear as failure:
            failures.append(failure)
        waiting += conventions.untried
    if not results:
        raise failures[0]
    return results
