"""Decides whether a formula or an example gives a drill, and draws its pool no earlier than it is needed."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Generic, NamedTuple, Protocol, TypeVar

from drillbook.drills.variant import DERIVED_POOL_SIZE, Variant
from drillbook.model.card import CannotMakeCard

TRIAL_SIZE = 2  # variants that a suggestion must show before it is offered


class PoolOrder(NamedTuple):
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

    def variants(self, order: PoolOrder) -> list[Variant]:
        """The same for the same order. Raises CannotMakeCard if there are too few."""


R = TypeVar("R", bound=Recipe)


class LazyPool(Generic[R]):
    """The variants of the first recipe that gives enough of them. Raises CannotMakeCard if none does.

    With `draws_now` the whole pool decides which `recipe` that is, and so whether the drill is sure. Without it, or
    where no pool can be filled, a short trial decides. A sure recipe passes a trial only if the drill `is_held`.
    """

    def __init__(self, recipes: Sequence[R], size: int, draws_now: bool, is_held: bool) -> None:
        self._recipes, self._size = recipes, size
        if (draws_now or is_held) and not isinstance(self._filled, CannotMakeCard):
            self.recipe, self._first = self._filled
        elif on_trial := [recipe for recipe in recipes if recipe.why_unsure or is_held]:
            self.recipe, self._first = _first_that_gives(on_trial, PoolOrder(TRIAL_SIZE, TRIAL_SIZE))
        else:
            raise CannotMakeCard(str(self._filled))
        self.sample = self._first[0]

    @property
    def recipe_in_use(self) -> R:
        """That of the `variants`, which may be a later one than passed the trial. Asking draws the pool."""
        return self.recipe if isinstance(self._filled, CannotMakeCard) else self._filled[0]

    def can_be_filled(self) -> bool:
        """Whether there are enough variants for a whole pool. Asking draws it."""
        return not isinstance(self._filled, CannotMakeCard)

    def variants(self) -> list[Variant]:
        """The whole pool, or else as many variants as can be drawn."""
        if not isinstance(self._filled, CannotMakeCard):
            return self._filled[1]
        with suppress(CannotMakeCard):
            return self.recipe.variants(PoolOrder(self._size, TRIAL_SIZE))
        return self._first

    @cached_property
    def _filled(self) -> tuple[R, list[Variant]] | CannotMakeCard:
        try:
            return _first_that_gives(self._recipes, PoolOrder(self._size, DERIVED_POOL_SIZE))
        except CannotMakeCard as reason:
            return reason


def _first_that_gives(recipes: Iterable[R], order: PoolOrder) -> tuple[R, list[Variant]]:
    reasons: list[CannotMakeCard] = []
    for recipe in recipes:
        try:
            return recipe, recipe.variants(order)
        except CannotMakeCard as reason:
            reasons.append(reason)
    raise reasons[0]
