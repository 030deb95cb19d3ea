"""Puts the built-in drills among the notes' cards. No pool is drawn for one that is only suggested."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from msgspec import msgpack

from drillbook.build.cache import Cache
from drillbook.build.drill_places import Level, Place, Places
from drillbook.build.progress import Progress
from drillbook.build.reading import Reading
from drillbook.build.workers import spread
from drillbook.deck.order.roles import built_in_level
from drillbook.deck.render.drill_face import drill_fields, render_drill
from drillbook.drills.builtin.catalogue import catalogue
from drillbook.model.card import Card, Location, Placement, Tier
from drillbook.model.card_content import Drill
from drillbook.model.rendered_card import FoundCard, RenderedCard
from drillbook.model.schema import BEFORE_LEVEL, BUILT_IN, kind_tag
from drillbook.notes.vault.index import note_name

_SECONDS_A_POOL = 0.04
_BACK_OF_A_SUGGESTION = "The answer and its working, with new numbers at each review."


class _DrillCard(NamedTuple):
    """What a drill's card holds, wherever it is placed. A suggestion has no `fields`."""

    key: str
    front: str
    back: str
    fields: tuple[str, ...] = ()


def with_drills(
    readings: Sequence[Reading], places: Places, seed: int, fixed: bool, cache: Cache, jobs: int, progress: Progress
) -> list[FoundCard]:
    """All cards in reading order: a note's drills follow its facts, easiest first."""
    levels = [(kind, number) for number in (1, 2, 3) for kind in catalogue() if (kind, number) in places]
    drawn = _drawn([each for each in levels if not places[each].is_only_suggested], seed, fixed, cache, jobs, progress)
    beside = defaultdict[str, list[tuple[Level, _DrillCard]]](list)
    for level in levels:
        beside[places[level].source] += [(level, card) for card in drawn.get(level) or [_suggestion(level, fixed)]]
    found: list[FoundCard] = []
    for reading in (*readings, Reading("", deck=("Drills",))):
        found += reading.cards
        found += (_placed(reading, level, places[level], card) for level, card in beside.get(reading.source, ()))
    return found


def render_suggestion(card: Card, seed: int, fixed: bool) -> RenderedCard | None:
    """Draws the pool of a built-in drill that is suggested. None for any other card."""
    level = built_in_level(card)
    return render_drill(card, _drill_cards(level, seed, fixed)[0].fields).rendered if level else None


def _title(level: Level) -> str:
    return f"{catalogue()[level[0]].title}{BEFORE_LEVEL}level {level[1]}"


def _key(level: Level, fixed: bool, variant: int = 1) -> str:
    return f"{BUILT_IN}{level[0]}/{level[1]}" + (f"/{variant}" if fixed else "")


def _suggestion(level: Level, fixed: bool) -> _DrillCard:
    """Where each variant is a card of its own, the first stands for all."""
    kind, number = level
    front = f"{_title(level)}: {catalogue()[kind].levels[number - 1]}"
    return _DrillCard(_key(level, fixed), front, _BACK_OF_A_SUGGESTION)


def _drill_cards(level: Level, seed: int, fixed: bool) -> list[_DrillCard]:
    from drillbook.drills.builtin.pools import kind_variants

    pool, title = kind_variants(*level, seed), _title(level)
    groups = [[variant] for variant in pool] if fixed else [pool]
    return [
        _DrillCard(_key(level, fixed, at), group[0].question, group[0].solution_markdown, drill_fields(title, group))
        for at, group in enumerate(groups, 1)
    ]


def _encoded_cards(level: Level, seed: int, fixed: bool) -> bytes:
    return msgpack.encode(_drill_cards(level, seed, fixed))


def _drawn(
    wanted: list[Level], seed: int, fixed: bool, cache: Cache, jobs: int, progress: Progress
) -> dict[Level, list[_DrillCard]]:
    key = f"{seed} {fixed}".encode()
    drawn = {level: cache.get(f"drill:{level}", key, list[_DrillCard]) or [] for level in wanted}
    missing = sorted(level for level in wanted if not drawn[level])  # by kind, which one worker alone then loads
    results = spread(partial(_encoded_cards, seed=seed, fixed=fixed), missing, len(missing) * _SECONDS_A_POOL, jobs)
    for done, (encoded, level) in enumerate(zip(results, missing, strict=True), 1):
        cache.put(f"drill:{level}", key, encoded)
        drawn[level] = msgpack.decode(encoded, type=list[_DrillCard])
        progress("Drawing drills", done, len(missing))
    return drawn


def _placed(note: Reading, level: Level, place: Place, drill: _DrillCard) -> FoundCard:
    context = (note_name(note.source),) if note.source else ()
    tags = (kind_tag("drill"), f"{kind_tag('drill')}::{level[0]}", f"drillbook::level::{level[1]}")
    tier, doubt = (Tier.SURE, "") if place.is_sure_of(drill.key) else (Tier.SUGGESTED, place.doubt)
    card = Card(
        Location(note.source, note.last_line, note.last_line, context=context, block_id=drill.key),
        Drill(drill.front, drill.back, "built-in", identity=(_title(level), "")),
        Placement(tier, doubt, note.deck, tags),
    )
    return render_drill(card, drill.fields) if drill.fields else FoundCard(card)
