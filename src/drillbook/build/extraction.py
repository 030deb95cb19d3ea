"""Takes the cards from one note and checks them. Nothing here makes HTML, or draws the pool of a mere suggestion."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from drillbook.build.corrected_notes import CorrectedLibrary
from drillbook.build.findings import NoteFindings
from drillbook.cards.extract import add_text_cards, finish_cards
from drillbook.cards.held import may_have_answer
from drillbook.cards.page import Page
from drillbook.checks.dollar_signs import unclosed_marks
from drillbook.checks.embeds import missing_embeds
from drillbook.checks.inspection import Inspection, inspection_of
from drillbook.deck.render.doubts import Remark
from drillbook.drills.blocks.block_drills import add_block_drill, block_drills
from drillbook.drills.from_notes.derived_drills import add_derived_drill, derived_drills
from drillbook.drills.from_notes.found import DerivedDrill, TunedPool
from drillbook.drills.variant import Variant
from drillbook.model.card import Card, Skipped, Tier
from drillbook.model.card_content import Drill
from drillbook.model.held_card import HeldCard
from drillbook.model.placed_question import PlacedQuestion
from drillbook.model.problems import Problem
from drillbook.model.schema import Question, QuestionRole, Tuning


class Pool(NamedTuple):
    """How to get the variants of a drill's card."""

    title: str
    draw: Callable[[], Sequence[Variant]]
    cue: str | None = None  # the user's Markdown with which each question opens, where all else is our own text
    rivals: tuple[str, ...] = ()  # the built-in kinds that practise the same
    tune: Callable[[Tuning], TunedPool] | None = None  # of a formula: its variants as the learner wants them
    only: int | None = None  # the place of the one variant that the card has, under the setting `fixed_drills`

    def with_variants(self, variants: list[Variant]) -> "Pool":
        """The pool of the same card, if the drill had these variants."""
        return self._replace(draw=(variants if self.only is None else [variants[self.only % len(variants)]]).copy)


class ExtractedCard(NamedTuple):
    """A card with all that is needed to render it."""

    card: Card
    doubts: Sequence[Remark] = ()
    damaged: frozenset[str] = frozenset()  # the fingerprints of formulas that are not to be shown
    pool: Pool | None = None


class ExtractedNote(NamedTuple):
    """What one note gives. Its drills follow its other cards."""

    page: Page
    inspection: Inspection
    cards: list[ExtractedCard]
    skipped: list[Skipped]
    problems: list[Problem]  # but for those of the inspection
    deck: tuple[str, ...]  # where the note's built-in drills go
    uses: tuple[tuple[str, int], ...]  # the built-in kinds and levels that its blocks ask for
    questions: list[PlacedQuestion]


def extract(page: Page, library: CorrectedLibrary, seed: int, held: Sequence[HeldCard] = ()) -> ExtractedNote:
    """The cards of a page. `held` are cards of the deck that a first reading did not give."""
    inspection = inspection_of(page.analysis, page.settings.ignore)
    problems = [*page.note.problems, *unclosed_marks(page.note), *missing_embeds(page)]
    page.seeks_held_cards = bool(held)
    block_pools, uses = _add_block_drills(page, seed)
    add_text_cards(page)
    derived = _add_derived_drills(page, inspection, seed, held)
    questions = _add_quote_cards(page, library.questions_on(page.note.source))
    found = finish_cards(page, held)
    findings = NoteFindings(page, inspection, library)
    cards = [ExtractedCard(*findings.on(placed)) for placed in page.cards if placed.card.kind != "drill"]
    for card in (card for card in found.cards if card.kind == "drill"):
        drill = derived.get(card.identity)
        whole = _derived_drill(card, drill, findings) if drill else ExtractedCard(card, pool=block_pools[card.line])
        cards += _one_for_each_variant(whole) if page.settings.fixed_drills else [whole]
    return ExtractedNote(page, inspection, cards, found.skipped, problems + found.problems, found.deck, uses, questions)


def _add_quote_cards(page: Page, questions: Mapping[str, Question]) -> list[PlacedQuestion]:
    if not questions:
        return []
    from drillbook.cards.quotes.hinting_headings import drop_hinting_headings
    from drillbook.cards.quotes.model_doubts import add_doubts
    from drillbook.cards.quotes.quote_cards import add_quote_cards

    asking = {guid: each for guid, each in questions.items() if each.role is QuestionRole.ASKS}
    doubts = {name: each for name, each in questions.items() if name not in asking}
    placed = add_quote_cards(page, asking)
    drop_hinting_headings(page, {guid for guid, each in asking.items() if each.model})
    return placed + (add_doubts(page, doubts, asking) if doubts else [])


def _add_block_drills(page: Page, seed: int) -> tuple[dict[int, Pool], tuple[tuple[str, int], ...]]:
    """Returns the pool of each block by its line, and the built-in drills that the blocks ask for."""
    drills, pools = block_drills(page, seed) if "drill" in page.settings.kinds else [], {}
    for drill in drills:
        if drill.variants:
            add_block_drill(page, drill)
            pools[drill.line] = Pool(drill.title, drill.variants.copy)
    return pools, tuple(use for drill in drills for use in drill.block.uses)


def _add_derived_drills(
    page: Page, inspection: Inspection, seed: int, held: Sequence[HeldCard]
) -> dict[tuple[str, ...], DerivedDrill]:
    """Returns them by their identity."""

    def is_held(answer: str) -> bool:
        return any(card.kind == "drill" and may_have_answer(card, answer) for card in held)

    by_identity: dict[tuple[str, ...], DerivedDrill] = {}
    for drill in derived_drills(page, inspection.maths, inspection.by_formula.keys(), seed, is_held):
        if by_identity.setdefault(drill.identity, drill) is drill:
            add_derived_drill(page, drill)
    return by_identity


def _derived_drill(card: Card, drill: DerivedDrill, findings: NoteFindings) -> ExtractedCard:
    """A drill that is not skipped has left out or mended what is damaged, and so shows no doubt."""
    checked = findings.on_drill(card, drill.formulas, shows_doubts=drill.tier is Tier.SKIPPED)
    pool = Pool(drill.title, drill.pool, drill.cue if drill.origin == "formula" else None, drill.rivals, drill.tune)
    return ExtractedCard(*checked, pool=pool)


def _one_for_each_variant(whole: ExtractedCard) -> Iterator[ExtractedCard]:
    """For the setting `fixed_drills`."""
    card, pool = whole.card, whole.pool
    assert pool and isinstance(card.content, Drill)
    (question, answer), location = card.content.identity, replace(card.location, block_id="")
    for number, variant in enumerate(pool.draw(), 1):
        identity = f"{question} #{number}", f"{answer} #{number}"
        content = Drill(variant.question, variant.solution_markdown, card.content.origin, identity)
        alone = pool._replace(draw=[variant].copy, only=number - 1)
        yield whole._replace(card=replace(card, location=location, content=content), pool=alone)
