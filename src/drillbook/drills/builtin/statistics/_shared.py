"""What the kinds of statistics share."""

from collections.abc import Callable, Iterable
from itertools import chain
from typing import Any

from drillbook.drills.kind import Case, Mistake, Values


def in_turn(*forms: Iterable[Values]) -> Iterable[Values]:
    """One instance of each form of a question after another, so that a pool holds them all."""
    return chain.from_iterable(zip(*forms, strict=False))


def only_with(given: str, message: str, **parts: Callable[[Case], Any]) -> Mistake:
    """A mistake that can be made only in the form of the question that has this given."""
    return Mistake(message, lambda c: {name: part(c) for name, part in parts.items() if hasattr(c, given)})
