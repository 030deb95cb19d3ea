"""Chooses an exam's questions."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, cycle, islice, zip_longest
from typing import TypeVar

from drillbook.pipeline.exercises import Drill, Exercise, drills_of, mixed, of_drills, taught_but_placed_elsewhere
from drillbook.pipeline.plan import Plan

T = TypeVar("T")


def exam_questions(plan: Plan, count: int, seed: int) -> list[Exercise]:
    """From the drills of the deck, easiest first. A drill that is only suggested may be unsound, and is left out."""
    drills = drills_of(issued.face.card for issued in plan.outcome.issued) + taught_but_placed_elsewhere(plan)
    chosen = Counter(islice(cycle(_widest_first(drills, random.Random(seed))), count))
    return mixed(of_drills(plan, chosen, seed, max(chosen.values(), default=0)), seed, count)


def _widest_first(drills: Sequence[Drill], dice: random.Random) -> list[Drill]:
    """Every note comes before a note comes again, and every kind before a second level of one."""
    by_kind: dict[object, list[Drill]] = {}
    for drill in dice.sample(drills, len(drills)):
        by_kind.setdefault(drill.kind or drill, []).append(drill)
    by_note: dict[str, list[list[Drill]]] = {}
    for levels in by_kind.values():
        by_note.setdefault(levels[0].source, []).append(levels)
    return _in_turns(_in_turns(by_note.values()))


def _in_turns(groups: Iterable[Sequence[T]]) -> list[T]:
    return [item for item in chain.from_iterable(zip_longest(*groups)) if item is not None]
