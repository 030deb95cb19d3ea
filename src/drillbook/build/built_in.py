"""Puts the built-in drills among the notes' cards."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from msgspec import msgpack

from drillbook.build.cache import Cache
from drillbook.build.drill_places import Places
from drillbook.build.progress import Progress
from drillbook.build.reading import Reading
from drillbook.build.workers import spread
from drillbook.deck.render.drill_face import drill_fields, render_drill, solution_markdown
from drillbook.drills.builtin.catalogue import catalogue
from drillbook.model.card import Card, Location, Placement
from drillbook.model.card_content import Drill
from drillbook.model.rendered_card import FoundCard
from drillbook.model.schema import BEFORE_LEVEL, BUILT_IN, kind_tag
from drillbook.notes.vault.index import note_name

_SECONDS_A_POOL = 0.04


class DrillCard(NamedTuple):
    """What a drill's card holds, wherever it is placed."""

    key: str
    front: str
    back: str
    fields: tuple[str, ...]


def _drill_cards(drill: tuple[str, int], seed: int, fixed: bool) -> bytes:
    from drillbook.drills.builtin.pools import kind_variants

    kind, level = drill
    pool = kind_variants(kind, level, seed)
    title, key = f"{catalogue()[kind].title}{BEFORE_LEVEL}level {level}", f"{BUILT_IN}{kind}/{level}"
    groups = {f"{key}/{number}": [variant] for number, variant in enumerate(pool, 1)} if fixed else {key: pool}
    return msgpack.encode(
        [
            DrillCard(key, group[0].question, solution_markdown(group[0]), drill_fields(title, group))
            for key, group in groups.items()
        ]
    )


def _drawn(
    wanted: list[tuple[str, int]], seed: int, fixed: bool, cache: Cache, jobs: int, progress: Progress
) -> dict[tuple[str, int], list[DrillCard]]:
    key = f"{seed} {fixed}".encode()
    drawn = {drill: cache.get(f"drill:{drill}", key, list[DrillCard]) or [] for drill in wanted}
    missing = sorted(drill for drill in wanted if not drawn[drill])  # by kind, which one worker alone then loads
    results = spread(partial(_drill_cards, seed=seed, fixed=fixed), missing, len(missing) * _SECONDS_A_POOL, jobs)
    for done, (encoded, drill) in enumerate(zip(results, missing, strict=True), 1):
        cache.put(f"drill:{drill}", key, encoded)
        drawn[drill] = msgpack.decode(encoded, type=list[DrillCard])
        progress("Drawing drills", done, len(missing))
    return drawn


def with_drills(
    readings: Sequence[Reading], places: Places, seed: int, fixed: bool, cache: Cache, jobs: int, progress: Progress
) -> list[FoundCard]:
    """All cards in reading order: a note's drills follow its facts, easiest first."""
    wanted = [(kind, level) for level in (1, 2, 3) for kind in catalogue() if (kind, level) in places]
    beside: dict[str, list[tuple[str, int, DrillCard]]] = defaultdict(list)
    for (kind, level), cards in _drawn(wanted, seed, fixed, cache, jobs, progress).items():
        beside[places[kind, level]] += [(kind, level, card) for card in cards]
    found: list[FoundCard] = []
    for reading in (*readings, Reading("", deck=("Drills",))):
        found += reading.cards
        found += (_placed(reading, *drill) for drill in beside.get(reading.source, ()))
    return found


def _placed(note: Reading, kind: str, level: int, drill: DrillCard) -> FoundCard:
    context = (note_name(note.source),) if note.source else ()
    tags = (kind_tag("drill"), f"{kind_tag('drill')}::{kind}", f"drillbook::level::{level}")
    card = Card(
        Location(note.source, note.last_line, note.last_line, context=context, block_id=drill.key),
        Drill(drill.front, drill.back, "built-in", identity=(drill.fields[0], "")),
        Placement(deck=note.deck, tags=tags),
    )
    return render_drill(card, drill.fields)
