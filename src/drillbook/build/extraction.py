"""Takes the cards from one note and checks them. Nothing here makes HTML, or draws the pool of a mere suggestion."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from drillbook.build.derived_drills import DerivedDrill, add_derived_drill, derived_drills
from drillbook.build.findings import NoteFindings, damaged_working, flagged, withheld
from drillbook.build.note_drills import add_drill, note_drills, titles_of
from drillbook.cards.extract import add_text_cards, finish_cards
from drillbook.cards.held import may_have_answer
from drillbook.cards.page import Page
from drillbook.checks.certainty import unclosed_marks
from drillbook.checks.embeds import missing_embeds
from drillbook.checks.inspection import Inspection, inspect
from drillbook.deck.render.card_face import render_card
from drillbook.deck.render.context import RenderContext
from drillbook.deck.render.doubts import Doubt
from drillbook.deck.render.drill_face import solution_markdown
from drillbook.drills.variant import Variant
from drillbook.maths.syntax.macros import Macros
from drillbook.maths.syntax.tex import fingerprint
from drillbook.model.card import Card, Skipped, Tier
from drillbook.model.card_content import Drill
from drillbook.model.held_card import HeldCard
from drillbook.model.problems import Problem, Refused
from drillbook.notes.vault.library import Library


class Pool(NamedTuple):
    """How to get the variants of a drill's card."""

    title: str
    draw: Callable[[], Sequence[Variant]]
    cue: str | None = None  # the user's Markdown with which each question opens, where all else is our own text
    rivals: tuple[str, ...] = ()  # the built-in kinds that practise the same


class ExtractedCard(NamedTuple):
    """A card with all that is needed to render it."""

    card: Card
    doubts: Sequence[Doubt] = ()
    damaged: frozenset[str] = frozenset()  # the fingerprints of formulas that are not to be shown
    pool: Pool | None = None


class ExtractedNote(NamedTuple):
    """What one note gives. Its drills follow its other cards."""

    page: Page
    macros: Macros
    inspection: Inspection
    cards: list[ExtractedCard]
    skipped: list[Skipped]
    problems: list[Problem]  # but for those of the inspection
    deck: tuple[str, ...]  # where the note's built-in drills go
    uses: tuple[tuple[str, int], ...]  # the built-in kinds and levels that its blocks ask for


def extract(page: Page, macros: Macros, library: Library, seed: int, held: Sequence[HeldCard] = ()) -> ExtractedNote:
    """`macros` are the vault's. `held` are cards of the deck that a first reading did not give."""
    macros = macros.extended(page.document.formulas)
    inspection = inspect(page.note, macros, page.settings)
    problems = [*page.note.problems, *unclosed_marks(page.note), *missing_embeds(page)]
    page.seeks_held_cards = bool(held)
    block_pools, uses = _add_block_drills(page, macros, seed)
    add_text_cards(page)
    derived = _add_derived_drills(page, inspection, seed, held)
    found = finish_cards(page, held)
    findings = NoteFindings(inspection)
    cards = [_judged(card, findings, page, macros, library) for card in found.cards if card.kind != "drill"]
    for card in (card for card in found.cards if card.kind == "drill"):
        drill = derived.get(card.identity)
        whole = _derived_drill(card, drill, findings) if drill else ExtractedCard(card, pool=block_pools[card.line])
        cards += _one_for_each_variant(whole) if page.settings.fixed_drills else [whole]
    return ExtractedNote(page, macros, inspection, cards, found.skipped, problems + found.problems, found.deck, uses)


def _add_block_drills(page: Page, macros: Macros, seed: int) -> tuple[dict[int, Pool], tuple[tuple[str, int], ...]]:
    """Returns the pool of each block by its line, and the built-in drills that the blocks ask for."""
    drills = list(note_drills(page, macros, seed)) if "drill" in page.settings.kinds else []
    titles, pools = titles_of(drills), {}
    for drill in drills:
        if drill.has_variants:
            add_drill(page, drill)
            pools[drill.span.line] = Pool(titles[drill.span.line], drill.pool)
    return pools, tuple(use for drill in drills for use in drill.block.uses)


def _add_derived_drills(
    page: Page, inspection: Inspection, seed: int, held: Sequence[HeldCard]
) -> dict[tuple[str, ...], DerivedDrill]:
    """Returns them by their identity."""

    def is_held(answer: str) -> bool:
        return any(card.kind == "drill" and may_have_answer(card, answer) for card in held)

    by_identity: dict[tuple[str, ...], DerivedDrill] = {}
    for drill in derived_drills(page, inspection, seed, is_held=is_held):
        if by_identity.setdefault(drill.identity, drill) is drill:
            add_derived_drill(page, drill)
    return by_identity


def _judged(card: Card, findings: NoteFindings, page: Page, macros: Macros, library: Library) -> ExtractedCard:  # TEMP
    doubts = findings.on(card)
    if any(mark in card.front + card.back + card.extra for mark in ("![", "[^", "^[")) or "$" in "".join(card.context):
        rendering = RenderContext(page, macros, library)
        try:
            render_card(card, rendering)
        except Refused:
            return ExtractedCard(card)
        for note, formula in rendering.borrowed:
            theirs = NoteFindings(inspect(note, macros.extended(note.document.formulas), page.settings))
            doubts += theirs.in_formula(formula)
    if not doubts:
        return ExtractedCard(card)
    damaged = damaged_working(card, doubts)
    if card.kind == "cloze":  # beside the line, a correction would show what is hidden
        doubts = [doubt._replace(beside=()) for doubt in doubts]
    card = flagged(card if damaged else withheld(card, doubts), doubts)
    return ExtractedCard(card, list(dict.fromkeys(doubts)), damaged)


def _derived_drill(card: Card, drill: DerivedDrill, findings: NoteFindings) -> ExtractedCard:
    """A drill that is not skipped has left out or mended what is damaged, and so shows no doubt."""
    formulas = dict.fromkeys(fingerprint(each.span.text) for each in drill.formulas if drill.tier is Tier.SKIPPED)
    doubts = [doubt for formula in formulas for doubt in findings.in_formula(formula)]
    pool = Pool(drill.title, drill.pool, drill.cue if drill.origin == "formula" else None, drill.rivals)
    return ExtractedCard(flagged(card, doubts), doubts, pool=pool)


def _one_for_each_variant(whole: ExtractedCard) -> Iterator[ExtractedCard]:
    """For the setting `fixed_drills`."""
    card, pool = whole.card, whole.pool
    assert pool and isinstance(card.content, Drill)
    (question, answer), location = card.content.identity, replace(card.location, block_id="")
    for number, variant in enumerate(pool.draw(), 1):
        identity = f"{question} #{number}", f"{answer} #{number}"
        content = Drill(variant.question, solution_markdown(variant), card.content.origin, identity)
        alone = pool._replace(draw=[variant].copy)
        yield whole._replace(card=replace(card, location=location, content=content), pool=alone)
