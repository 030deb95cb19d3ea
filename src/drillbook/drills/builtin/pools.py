"""Draws the variants of a built-in kind."""

from drillbook.drills import engine
from drillbook.drills.variant import POOL_SIZE, Variant


def kind_variants(name: str, level: int, seed: int, count: int = POOL_SIZE) -> list[Variant]:
    """So many variants of the built-in kind of that name."""
    return engine.variants(engine.load_kind(name), level, seed, count)
