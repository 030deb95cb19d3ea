"""Drills for practice outside Anki: in the terminal, as JSON, or on an exam paper."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import chain, cycle, islice, zip_longest
from pathlib import Path
from typing import NamedTuple, TypeVar

from drillbook.build.plan import Plan
from drillbook.build.reader import Reader
from drillbook.cards.extract import add_text_cards
from drillbook.cards.page import Page
from drillbook.checks.inspection import inspection_of
from drillbook.deck.order.roles import built_in_level
from drillbook.deck.render.context import RenderContext
from drillbook.drills.blocks.block_drills import BlockDrill, block_drills
from drillbook.drills.builtin.catalogue import catalogue
from drillbook.drills.builtin.pools import kind_variants
from drillbook.drills.from_notes.derived_drills import derived_drills
from drillbook.drills.variant import DERIVED_POOL_SIZE, POOL_SIZE, Variant
from drillbook.history.issuing import Issued, Listed
from drillbook.maths.syntax.macros import Macros
from drillbook.model.card import Card
from drillbook.model.card_content import Drill
from drillbook.model.card_kinds import DERIVED_DRILLS
from drillbook.model.problems import DrillbookError, Problem, Refused
from drillbook.model.schema import BEFORE_LEVEL, BUILT_IN, Verdict
from drillbook.notes.vault.note import parse_note
from drillbook.notes.vault.text import read_text
from drillbook.notes.vault.vault import open_vault

T = TypeVar("T")
_Spot = tuple[int, tuple[str, ...]]  # the line and the identity of a note's own drill
_DOUBTED = "Drillbook doubts the formula behind this drill. To see why: drillbook check PATH"


class Exercise(NamedTuple):
    """One question of a drill. A drill from a note has the note's name as its kind, and level 1."""

    kind: str
    level: int
    title: str
    variant: Variant
    source: str = ""
    line: int = 0
    rendering: RenderContext | None = None  # renders the Markdown of a drill from a note
    doubt: str = ""  # why it may be wrong, if it is only suggested or `check` doubts it
    is_corrected: bool = False  # whether it is made from a line that the learner has corrected
    identity: tuple[str, ...] = ()  # as in its place


class DrillPlace(NamedTuple):
    """Where exercises come from: a place in a note and, if the drill is built in, its kind and level."""

    source: str
    line: int
    kind: str = ""
    level: int = 1
    doubt: str = ""
    identity: tuple[str, ...] = ()  # of a formula or an example, since a note that lost its line breaks has one line


def of_kind(kind: str, level: int, seed: int, count: int, source: str = "", line: int = 0) -> list[Exercise]:
    """Exercises of one level of a built-in kind."""
    title = f"{catalogue()[kind].title}{BEFORE_LEVEL}level {level}"
    return [Exercise(kind, level, title, variant, source, line) for variant in kind_variants(kind, level, seed, count)]


def of_blocks(path: Path, seed: int, count: int) -> tuple[list[Exercise], list[Problem]]:
    """Exercises of the blocks of one note, also where the settings keep it out of the deck."""
    vault = open_vault(path)
    try:
        note = parse_note(vault.scope, read_text(path))
    except Refused as refusal:
        raise DrillbookError(f"{path} could not be read.", [refusal.problem(vault.scope)]) from None
    page, exercises = (
        Page(note, vault.settings, vault.syntax, lambda link: True, Macros(vault.preamble)),
        list[Exercise](),
    )
    for drill in _blocks(page, seed, count):
        exercises += _repeated(page, drill.row, drill.line, drill.title, drill.variants, count)
        for kind, level in drill.block.uses:
            exercises += of_kind(kind, level, seed, count, note.source, drill.line)
    return exercises, page.problems


def of_plan(
    plan: Plan, origins: Collection[str] | None, seed: int, count: int, level: int | None = None
) -> tuple[list[Exercise], list[Problem]]:
    """Exercises of the drills from these origins.

    With no `origins`, of the deck and all that the notes teach, and of suggestions only where that is nothing.
    """
    if origins is None:
        drills = drills_of(plan.outcome.issued) + taught_but_placed_elsewhere(plan) or drills_of(plan.suggested)
    else:
        notes = (*plan.outcome.issued, *plan.suggested)
        drills = drills_of(n for n in notes if isinstance(n.card.content, Drill) and n.card.content.origin in origins)
    wanted = [drill for drill in drills if not drill.kind or level in (None, drill.level)]
    return of_drills(plan, wanted, seed, count), drill_problems(plan)


def drill_problems(plan: Plan) -> list[Problem]:
    """The mistakes in the vault's `drill` blocks."""
    return [problem for problem in plan.problems if problem.code in ("drill", "weak-check")]


def drills_of(notes: Iterable[Issued | Listed]) -> list[DrillPlace]:
    """The drills among these cards, each once."""
    return list(dict.fromkeys(place_of(note) for note in notes if note.card.kind == "drill"))


def place_of(note: Issued | Listed) -> DrillPlace:
    """Of a drill's card."""
    card = note.card
    doubt = f"This drill is only suggested, and may be wrong. {card.doubt}" if note.entry.retired else ""
    kind, level = built_in_level(card) or ("", 1)
    return DrillPlace(card.source, card.line, kind, level, _DOUBTED if card.findings else doubt, _identity(card))


def _identity(card: Card) -> tuple[str, ...]:
    """Less the number that each variant has under the setting `fixed_drills`."""
    is_derived = isinstance(card.content, Drill) and card.content.origin in DERIVED_DRILLS
    return tuple(re.sub(r" #[0-9]+\Z", "", text) for text in card.identity) if is_derived else ()


def taught_but_placed_elsewhere(plan: Plan, is_wanted: Callable[[str], bool] = lambda source: True) -> list[DrillPlace]:
    """The built-in drills that these notes teach and do not hold: a deck has each kind beside one note only."""
    listed = (note for note in (*plan.outcome.issued, *plan.outcome.left_out) if is_wanted(note.card.source))
    placed, guids = {drill.kind for drill in drills_of(listed)}, built_in_guids(plan)
    topics = ((topic, note) for note in plan.own_readings if is_wanted(note.source) for topic in note.topics)
    taught = {topic.kind: note for topic, note in topics if topic.is_taught and topic.kind not in placed}

    def is_allowed(guid: str | None) -> bool:
        if guid and (plan.after.choice_on(guid) is Verdict.REJECTED or guid in plan.vault.settings.skip):
            return False
        return plan.after.choices.drills == "auto" or bool(guid and not plan.after.entries[guid].retired)

    return [
        DrillPlace(note.source, note.last_line, kind, level)
        for kind, note in taught.items()
        for level in catalogue()[kind].level_numbers
        if is_allowed(guids.get((kind, level)))
    ]


def built_in_guids(plan: Plan) -> dict[tuple[str, int], str]:
    """The guid of each built-in kind and level that the ledger knows, wherever it stands."""
    guids = {}
    for entry in sorted(plan.after.entries.values(), key=lambda entry: not entry.retired):
        if entry.key.startswith(BUILT_IN):
            kind, level, *_ = entry.key.removeprefix(BUILT_IN).split("/")
            guids[kind, int(level)] = entry.guid
    return guids


def of_drills(plan: Plan, drills: Iterable[DrillPlace], seed: int, count: int) -> list[Exercise]:
    """`count` exercises of each drill, note by note."""
    by_note: dict[str, list[DrillPlace]] = defaultdict(list)
    for drill in drills:
        by_note[drill.source].append(drill)
    exercises: list[Exercise] = []
    for source, of_note in by_note.items():
        if doubts := {(drill.line, drill.identity): drill.doubt for drill in of_note if not drill.kind}:
            own = _of_note(plan, source, doubts.keys(), seed, count)
            exercises += (each._replace(doubt=doubts[each.line, each.identity]) for each in own)
        for drill in of_note:
            exercises += of_kind(drill.kind, drill.level, seed, count, source, drill.line) if drill.kind else ()
    return exercises


def mixed(exercises: Iterable[Exercise], seed: int, most: int | None = None) -> list[Exercise]:
    """The exercises shuffled, easier levels first. Within a level, every drill comes once before any comes again."""
    seen: Counter[tuple[str, int, int]] = Counter()
    dice, ranked = random.Random(seed), []
    for exercise in exercises:
        seen[key := (exercise.kind, exercise.level, exercise.line)] += 1
        ranked.append(((seen[key], dice.random()), exercise))
    chosen = [exercise for _, exercise in sorted(ranked, key=lambda each: each[0])[:most]]
    return sorted(chosen, key=lambda exercise: exercise.level)


def in_turns(groups: Iterable[Sequence[T]]) -> list[T]:
    """The first of each group, then the second of each, and so on."""
    return [item for item in chain.from_iterable(zip_longest(*groups)) if item is not None]


def _of_note(plan: Plan, source: str, wanted: Collection[_Spot], seed: int, count: int) -> Iterator[Exercise]:
    """Of the note's own drills. They are found again, since their pools have another seed and size."""
    reader = Reader(plan.vault, seed)
    page = reader.page_of(source)
    if page is None:
        return
    cards = (note.card for note in plan.outcome.issued if note.card.source == source)
    held = {identity[1] for identity in map(_identity, cards) if identity}
    rendering = RenderContext(page, reader.library)
    for block in (each for each in _blocks(page, seed, count) if (each.line, ()) in wanted):
        exercises = _repeated(page, block.row, block.line, block.title, block.variants, count)
        yield from (each._replace(rendering=rendering) for each in exercises)
    corrected = {each.in_cards.formula for each in page.note.corrections if each.changes_its_line}
    add_text_cards(page)
    inspection, size = inspection_of(page.analysis, page.settings.ignore), max(count, DERIVED_POOL_SIZE)
    derived = derived_drills(page, inspection.maths, inspection.by_formula.keys(), seed, held.__contains__, size)
    notes = (note for note in (*plan.outcome.issued, *plan.suggested) if note.card.source == source)
    tunings = {
        _identity(note.card): tuning for note in notes if (tuning := plan.after.tuning_of(note.entry.guid)).is_set
    }
    for drill in (each for each in derived if (each.line, each.identity) in wanted):
        own, is_corrected = tunings.get(drill.identity), not corrected.isdisjoint(drill.formulas)
        pool = drill.tune(own).variants if drill.tune and own else drill.pool()
        for each in _repeated(page, drill.rows.start, drill.line, drill.title, pool, count):
            yield each._replace(rendering=rendering, is_corrected=is_corrected, identity=drill.identity)


def _blocks(page: Page, seed: int, count: int) -> list[BlockDrill]:
    """A whole pool is drawn even for one question, so that a false check cannot slip through."""
    return block_drills(page, seed, max(count, POOL_SIZE))


def _repeated(page: Page, row: int, line: int, title: str, pool: Sequence[Variant], count: int) -> Iterator[Exercise]:
    whole_title = " › ".join(dict.fromkeys((*page.context(row), title)))
    for variant in islice(cycle(pool), count):
        yield Exercise(page.note.name, 1, whole_title, variant, page.note.source, line)
