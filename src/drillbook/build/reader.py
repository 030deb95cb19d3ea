"""Takes one note through its stages: parse, analyse, extract, and render the cards that are wanted."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

from drillbook.build.corrected_notes import CorrectedLibrary
from drillbook.build.extraction import ExtractedNote, extract
from drillbook.build.reading import Reading
from drillbook.build.rendering import NoteRenderer
from drillbook.cards.page import Page, has_tag
from drillbook.checks.card_problems import other_plugins_cards, study_problems
from drillbook.checks.inspection import silenced_lines, unsilenced
from drillbook.drills.builtin.topics import topics_of
from drillbook.history.identity import Address, CardText, address_of, describe, text_of
from drillbook.maths.syntax.macros import Macros
from drillbook.model.card import Skipped, Tier
from drillbook.model.card_content import Derived
from drillbook.model.held_card import HeldCard
from drillbook.model.problems import Problem, Refused, shorten
from drillbook.model.rendered_card import FoundCard
from drillbook.model.schema import Question, Tuning
from drillbook.notes.vault.note import Note
from drillbook.notes.vault.settings import note_settings
from drillbook.notes.vault.text import decode, read_text
from drillbook.notes.vault.vault import Vault


class Reader:
    """Reads the notes of one vault."""

    def __init__(self, vault: Vault, seed: int) -> None:
        self.vault, self.seed, self.library = vault, seed, CorrectedLibrary(vault)

    @cached_property
    def macros(self) -> Macros:
        return Macros(self.vault.preamble)

    def read(
        self,
        source: str,
        data: bytes,
        held: Sequence[HeldCard] = (),
        wanted: Collection[CardText] = (),
        tunings: Sequence[tuple[Address, Tuning | Question]] = (),
    ) -> Reading:
        """The sure cards are rendered, and the `wanted` ones.

        `held` are cards of the deck that a first reading did not give. Then all cards are rendered.
        With `tunings`, the reading has only those cards. A drill's is its ranges, and a derived card's its question.
        """
        self.library.lookups.clear()
        try:
            page = self._page_or_reason(self.library.parse(source, decode(data)))
            if isinstance(page, str):
                return Reading(source, why_switched_off=page)
            note = self.extract(page, held)
            reading = self._tuned(note, dict(tunings)) if tunings else self._reading(note, None if held else wanted)
            self.library.require_downloaded()
            return reading
        except Refused as refusal:
            return Reading(source, problems=(refusal.problem(source),), failed=True)
        except Exception as error:  # a bug of ours must not cost the user the rest of the deck
            message = f"Drillbook failed on this note ({type(error).__name__}: {error}), so it was skipped."
            problem = Problem(source, 1, "error", "internal", message, "Please report this.")
            return Reading(source, problems=(problem,), failed=True)

    def extract(self, page: Page, held: Sequence[HeldCard] = ()) -> ExtractedNote:
        return extract(page, self.library, self.seed, held)

    def page_of(self, source: str) -> Page | None:
        """The note as it is on disk now. None if it cannot be read, or is not to make cards."""
        try:
            return self.page(self.library.parse(source, read_text(self.vault.index.path(source))))
        except Refused:
            return None

    def page(self, note: Note) -> Page | None:
        page = self._page_or_reason(note)
        return None if isinstance(page, str) else page

    def _page_or_reason(self, note: Note) -> Page | str:
        vault = self.vault
        settings = note_settings(vault.settings, note.frontmatter.properties, note.text)
        if settings is None:
            return "the note is switched off with drillbook: false"
        if note.why_no_cards:
            return note.why_no_cards
        page = Page(note, settings, vault.syntax, lambda link: self.library.exists(link, note.source), self.macros)
        if has_tag(page.all_tags, settings.exclude_tags + vault.syntax.ignored_tags):
            return "a setting excludes a tag of the note"
        if settings.include_tags and not has_tag(page.all_tags, settings.include_tags):
            return "the note has no tag that the setting include_tags names"
        return page

    def _tuned(self, note: ExtractedNote, tunings: Mapping[Address, Tuning | Question]) -> Reading:
        """A drill that its tuning does not fit has no HTML, and the reason as its doubt."""
        from drillbook.cards.quotes.rewording import reworded, still_fits  # which most vaults need not load

        renderer, cards = NoteRenderer(note, self.library), list[FoundCard]()
        for extracted in note.cards:
            card, pool = extracted.card, extracted.pool
            tuning = tunings.get(address_of(card))
            if isinstance(tuning, Question) and isinstance(card.content, Derived):
                if still_fits(tuning, card, note.page.language):
                    cards.append(renderer.render(extracted._replace(card=reworded(card, tuning.text)))[0])
            elif pool and pool.tune and isinstance(tuning, Tuning):
                tuned = pool.tune(tuning)
                if tuned.variants:
                    cards.append(renderer.render(extracted._replace(pool=pool.with_variants(tuned.variants)))[0])
                else:
                    cards.append(FoundCard(card.with_tier(card.tier, tuned.first_fault)))
        return Reading(note.page.note.source, tuple(cards), lookups=tuple(sorted(self.library.lookups)))

    def _reading(self, note: ExtractedNote, wanted: Collection[CardText] | None) -> Reading:
        """With no `wanted`, every card is rendered."""
        page, source, settings = note.page, note.page.note.source, note.page.settings
        renderer = NoteRenderer(note, self.library)
        cards, rivals = list[FoundCard](), list[tuple[int, str]]()
        skipped, problems = list(note.skipped), list(note.problems)
        for extracted in note.cards:
            card, is_sure = extracted.card, extracted.card.tier is Tier.SURE
            found = FoundCard(card)
            try:
                if is_sure or wanted is None or (wanted and text_of(describe(card)) in wanted):
                    found, warnings = renderer.render(extracted)
                    problems += [*warnings, *study_problems(card)] if is_sure else ()
            except Refused as refusal:
                problems += [refusal.problem(source, card.line)] if is_sure else ()
                reason = f"it cannot be shown: {refusal.message}"
                skipped.append(Skipped(source, card.line, card.kind, shorten(card.front), reason))
                continue
            rivals += [(len(cards), kind) for kind in extracted.pool.rivals] if extracted.pool else ()
            cards.append(found)
        problems += other_plugins_cards(found.card for found in cards if found.card.tier is Tier.SURE)
        return Reading(
            source,
            cards=tuple(cards),
            skipped=tuple(skipped),
            problems=tuple(sorted({*unsilenced(problems, page.note, settings.ignore), *note.inspection.problems})),
            topics=topics_of(page.analysis) if "drill" in settings.kinds else (),
            uses=note.uses,
            deck=note.deck,
            last_line=page.note.text.rstrip("\n").count("\n") + 1,
            lookups=tuple(sorted(self.library.lookups)),
            equations=note.inspection.equations,
            may_repeat=(0,) if "duplicate-front" in settings.ignore else silenced_lines(page.note, "duplicate-front"),
            rivals=tuple(rivals),
            kinds=tuple(settings.kinds),
            corrections=page.note.corrections,
            questions=tuple(note.questions),
            lapsed=self.library.lapsed_in(page.note),
        )
