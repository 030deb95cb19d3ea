"""Decides whether a formula or an example gives a drill, and draws its pool no earlier than it is needed."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Generic, NamedTuple, Protocol, TypeVar

from drillbook.drills.variant import DERIVED_POOL_SIZE, Variant
from drillbook.model.card import CannotMakeCard

TRIAL_SIZE = 3  # variants that a suggestion must show before it is offered


class Order(NamedTuple):
    """How many variants to draw, and how few will do."""

    size: int
    fewest: int

    def draws(self, for_each_variant: int) -> int:
        """A trial may draw as often as a pool, so that it passes wherever a pool can be filled."""
        return for_each_variant * max(self.size, DERIVED_POOL_SIZE)


class Recipe(Protocol):
    """One way to read a formula or an example and to give it new numbers."""

    @property
    def why_unsure(self) -> str:
        """What is guessed in this reading, or nothing."""

    def variants(self, order: Order) -> list[Variant]:
        """The same for the same order. Raises CannotMakeCard if there are too few."""


R = TypeVar("R", bound=Recipe)


class Pool(Generic[R]):
    """The variants of the first recipe that gives enough of them. Raises CannotMakeCard if none does.

    With `draws_now` the whole pool decides which recipe that is, and whether the drill is sure. Without it, or where no
    pool can be filled, a short trial decides, which only a recipe that is not sure can pass.
    """

    def __init__(self, recipes: Sequence[R], size: int, draws_now: bool) -> None:
        self._recipes, self._size = recipes, size
        self._full: list[Variant] | None = None  # empty once it is known that none can be filled
        on_trial = [recipe for recipe in recipes if recipe.why_unsure]
        if draws_now:
            try:
                self.recipe, self._full = _first_that_gives(recipes, Order(size, DERIVED_POOL_SIZE))
            except CannotMakeCard:
                if not on_trial:
                    raise
                self._full = []
        if not self._full:
            self.recipe, self._trial = _first_that_gives(on_trial, Order(TRIAL_SIZE, TRIAL_SIZE))
        self.sample = (self._full or self._trial)[0]

    def can_be_filled(self) -> bool:
        """Whether there are enough variants for a whole pool. Asking draws it."""
        if self._full is None:
            self._full = []
            with suppress(CannotMakeCard):
                _, self._full = _first_that_gives(self._recipes, Order(self._size, DERIVED_POOL_SIZE))
        return bool(self._full)

    def variants(self) -> list[Variant]:
        """The whole pool, or else as many variants as can be drawn."""
        if self.can_be_filled() and self._full:
            return self._full
        with suppress(CannotMakeCard):
            return max(self.recipe.variants(Order(self._size, TRIAL_SIZE)), self._trial, key=len)
        return self._trial


def _first_that_gives(recipes: Iterable[R], order: Order) -> tuple[R, list[Variant]]:
    reasons: list[CannotMakeCard] = []
    for recipe in recipes:
        try:
            return recipe, recipe.variants(order)
        except CannotMakeCard as reason:
            reasons.append(reason)
    raise reasons[0]
