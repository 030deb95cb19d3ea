"""Drills for practice outside Anki."""

import random
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, cycle, islice, zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from drillbook.deck.order.roles import built_in_level
from drillbook.drills.builtin.catalogue import catalogue
from drillbook.drills.builtin.pools import kind_variants
from drillbook.drills.variant import DERIVED_POOL_SIZE, POOL_SIZE, Variant
from drillbook.model.card_kinds import DERIVED_DRILL_TAG
from drillbook.model.problems import DrillbookError, Problem, Refused

if TYPE_CHECKING:
    from drillbook.build.plan import Plan
    from drillbook.cards.page import Page
    from drillbook.deck.render.context import RenderContext
    from drillbook.history.issuing import Issued
    from drillbook.maths.syntax.macros import Macros
    from drillbook.model.card import Card


T = TypeVar("T")


class Exercise(NamedTuple):
    """A drill from a note has the note's name as its kind, and level 1."""

    kind: str
    level: int
    title: str
    variant: Variant
    source: str = ""
    line: int = 0
    rendering: "RenderContext | None" = None  # renders the Markdown of a drill from a note
    doubt: str = ""  # why it may be wrong, if it is only suggested or `check` doubts it


class Drill(NamedTuple):
    """Where exercises come from: a place in a note and, if it is built in, its kind and level."""

    source: str
    line: int
    kind: str = ""
    level: int = 1
    doubt: str = ""


def of_kind(kind: str, level: int, seed: int, count: int, source: str = "", line: int = 0) -> list[Exercise]:
    title, drawn = f"{catalogue()[kind].title} · level {level}", kind_variants(kind, level, seed, count)
    return [Exercise(kind, level, title, variant, source, line) for variant in drawn]


def of_blocks(path: Path, seed: int, count: int) -> tuple[list[Exercise], list[Problem]]:
    """Of one note, also where the settings keep it out of the deck."""
    from drillbook.cards.page import Page
    from drillbook.maths.syntax.macros import Macros
    from drillbook.notes.vault.note import parse_note
    from drillbook.notes.vault.text import read_text
    from drillbook.notes.vault.vault import open_vault

    vault = open_vault(path)
    try:
        note = parse_note(vault.scope, read_text(path))
    except Refused as refusal:
        raise DrillbookError(f"{path} could not be read.", [refusal.problem(vault.scope)]) from None
    page = Page(note, vault.settings, vault.syntax, lambda link: True)
    macros = Macros(vault.preamble).extended(note.document.formulas)
    return list(_from_blocks(page, macros, seed, count, with_uses=True)), page.problems


def of_plan(
    plan: "Plan", origins: Collection[str] | None, seed: int, count: int, level: int | None = None
) -> tuple[list[Exercise], list[Problem]]:
    """With no `origins`, of the deck and all that the notes teach, and of suggestions only where that is nothing."""
    if origins is None:
        drills = drills_of(plan.outcome.issued) + taught_but_placed_elsewhere(plan) or drills_of(plan.suggested)
    else:
        notes = (*plan.outcome.issued, *plan.suggested)
        drills = drills_of(note for note in notes if _origin(note.face.card) in origins)
    wanted = [drill for drill in drills if not drill.kind or level in (None, drill.level)]
    return of_drills(plan, wanted, seed, count), drill_problems(plan)


def drill_problems(plan: "Plan") -> list[Problem]:
    return [problem for problem in plan.problems if problem.code in ("drill", "weak-check")]


def drills_of(notes: Iterable["Issued"]) -> list[Drill]:
    return list(dict.fromkeys(_drill_of(note) for note in notes if note.face.card.kind == "drill"))


def _drill_of(note: "Issued") -> Drill:
    card = note.face.card
    drill = Drill(card.source, card.line, *built_in_level(card) or ())
    if card.findings:
        return drill._replace(doubt="Drillbook doubts the formula behind this drill. To see why: drillbook check PATH")
    if note.entry.retired:
        return drill._replace(doubt=f"This drill is only suggested, and may be wrong: {card.doubt}.")
    return drill


def taught_but_placed_elsewhere(plan: "Plan") -> list[Drill]:
    """A deck has each built-in kind beside one note, though several may teach it."""
    placed = {drill.kind for drill in drills_of((*plan.outcome.issued, *plan.outcome.left_out))}  # or rejected
    taught = {kind: note for note in plan.own_readings for kind, _ in note.topics if kind not in placed}
    return [
        Drill(note.source, note.last_line, kind, level)
        for kind, note in (taught.items() if plan.after.choices.drills == "auto" else ())
        for level in catalogue()[kind].level_numbers
    ]


def of_drills(plan: "Plan", drills: Iterable[Drill], seed: int, count: int) -> list[Exercise]:
    """Note by note."""
    by_note: dict[str, list[Drill]] = {}
    for drill in drills:
        by_note.setdefault(drill.source, []).append(drill)
    exercises: list[Exercise] = []
    for source, of_note in by_note.items():
        if doubts := {drill.line: drill.doubt for drill in of_note if not drill.kind}:
            own = (each for each in _from_note(plan, source, seed, count) if each.line in doubts)
            exercises += (each._replace(doubt=doubts[each.line]) for each in own)
        for drill in of_note:
            exercises += of_kind(drill.kind, drill.level, seed, count, source, drill.line) if drill.kind else ()
    return exercises


def mixed(exercises: Iterable[Exercise], seed: int, most: int | None = None) -> list[Exercise]:
    """Easier levels first. Within a level, every drill comes once before any comes again."""
    seen: Counter[tuple[str, int, int]] = Counter()
    dice, ranked = random.Random(seed), []
    for exercise in exercises:
        seen[key := (exercise.kind, exercise.level, exercise.line)] += 1
        ranked.append(((seen[key], dice.random()), exercise))
    chosen = [exercise for _, exercise in sorted(ranked, key=lambda each: each[0])[:most]]
    return sorted(chosen, key=lambda exercise: exercise.level)


def in_turns(groups: Iterable[Sequence[T]]) -> list[T]:
    return [item for item in chain.from_iterable(zip_longest(*groups)) if item is not None]


def _origin(card: "Card") -> str:
    if built_in_level(card):
        return "built-in"
    return next((each for each in ("formula", "example") if DERIVED_DRILL_TAG + each in card.tags), "block")


def _from_note(plan: "Plan", source: str, seed: int, count: int) -> Iterator[Exercise]:
    from drillbook.build.derived_drills import DerivedDrill, derived_drills
    from drillbook.build.reader import Reader
    from drillbook.cards.extract import extract_cards
    from drillbook.checks.inspection import inspect
    from drillbook.deck.render.context import RenderContext
    from drillbook.notes.vault.note import parse_note
    from drillbook.notes.vault.text import read_text

    reader = Reader(plan.vault, seed)
    page = reader.page(parse_note(source, read_text(Path(plan.vault.index.on_disk[source]))))
    if page is None:
        return
    macros, derived = reader.macros.extended(page.document.formulas), list[DerivedDrill]()
    inspection, size = inspect(page.note, macros, page.settings), max(count, DERIVED_POOL_SIZE)
    cards = (note.face.card for note in plan.outcome.issued if note.face.card.source == source)
    held = {re.sub(r" #[0-9]+\Z", "", card.identity[1]) for card in cards if card.kind == "drill"}
    extract_cards(page, macros, lambda: derived.extend(derived_drills(page, inspection, seed, size, held.__contains__)))
    exercises = list(_from_blocks(page, macros, seed, count, with_uses=False))
    for drill in derived:
        exercises += _repeated(page, drill.start, drill.line, drill.title, drill.variants, count)
    rendering = RenderContext(page, macros, reader.library)
    yield from (exercise._replace(rendering=rendering) for exercise in exercises)


def _from_blocks(page: "Page", macros: "Macros", seed: int, count: int, with_uses: bool) -> Iterator[Exercise]:
    from drillbook.build.note_drills import note_drills, titles_of

    # A whole pool is drawn even for one question, so that a false check cannot slip through.
    drills = list(note_drills(page, macros, seed, max(count, POOL_SIZE)))
    titles = titles_of(drills)
    for drill in drills:
        yield from _repeated(page, drill.row, drill.span.line, titles.get(drill.span.line, ""), drill.variants, count)
        for kind, level in drill.block.uses if with_uses else ():
            yield from of_kind(kind, level, seed, count, page.note.source, drill.span.line)


def _repeated(page: "Page", row: int, line: int, title: str, pool: Sequence[Variant], count: int) -> Iterator[Exercise]:
    whole_title = " › ".join(dict.fromkeys((*page.context(row), title)))
    for variant in islice(cycle(pool), count):
        yield Exercise(page.note.name, 1, whole_title, variant, page.note.source, line)
