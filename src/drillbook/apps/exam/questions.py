"""Chooses an exam's questions."""

import random
from collections import Counter
from collections.abc import Sequence
from itertools import cycle, islice

from drillbook.build.exercises import (
    DrillPlace,
    Exercise,
    drills_of,
    in_turns,
    mixed,
    of_drills,
    taught_but_placed_elsewhere,
)
from drillbook.build.plan import Plan


def exam_questions(plan: Plan, count: int, seed: int) -> list[Exercise]:
    """From the deck, easiest first. A drill that is only suggested or is doubted may be wrong, and is left out."""
    drills = [drill for drill in drills_of(plan.outcome.issued) if not drill.doubt] + taught_but_placed_elsewhere(plan)
    chosen = Counter(islice(cycle(_widest_first(drills, random.Random(seed))), count))
    return mixed(of_drills(plan, chosen, seed, max(chosen.values(), default=0)), seed, count)


def _widest_first(drills: Sequence[DrillPlace], dice: random.Random) -> list[DrillPlace]:
    """Every note comes before a note comes again, and every kind before a second level of one."""
    by_kind: dict[object, list[DrillPlace]] = {}
    for drill in dice.sample(drills, len(drills)):
        by_kind.setdefault(drill.kind or drill, []).append(drill)
    by_note: dict[str, list[list[DrillPlace]]] = {}
    for levels in by_kind.values():
        by_note.setdefault(levels[0].source, []).append(levels)
    return in_turns(in_turns(by_note.values()))
