"""Reads one note: parses it, checks it, and renders its cards."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property

from msgspec.structs import replace

from drillbook.build.derived_drills import DerivedDrill, add_derived_drill, derived_drills
from drillbook.build.findings import NoteFindings, damaged_working, flagged, withheld
from drillbook.build.note_drills import add_drill, note_drills, titles_of
from drillbook.build.reading import Reading
from drillbook.cards.extract import extract_cards
from drillbook.cards.held import HeldCard
from drillbook.cards.page import Page, has_tag
from drillbook.checks.certainty import unclosed_marks
from drillbook.checks.embeds import missing_embeds
from drillbook.checks.inspection import inspect, silenced_lines, unsilenced
from drillbook.checks.study import other_plugins_cards, study_problems
from drillbook.deck.render.card_face import card_face
from drillbook.deck.render.context import RenderContext
from drillbook.deck.render.doubts import Doubt
from drillbook.deck.render.drill_face import after_a_cue, drill_face, drill_fields
from drillbook.drills.topics import topic_scores
from drillbook.drills.variant import Variant
from drillbook.maths.syntax.macros import Macros
from drillbook.maths.syntax.tex import fingerprint
from drillbook.model.card import Card, Skipped, Tier
from drillbook.model.problems import Problem, Refused, shorten
from drillbook.model.rendered_card import RenderedCard
from drillbook.notes.vault.library import Library
from drillbook.notes.vault.note import Note, parse_note
from drillbook.notes.vault.settings import note_settings
from drillbook.notes.vault.text import decode
from drillbook.notes.vault.vault import Vault


class Reader:
    def __init__(self, vault: Vault, seed: int) -> None:
        self.vault, self.seed, self.library = vault, seed, Library(vault.index)

    @cached_property
    def macros(self) -> Macros:
        return Macros(self.vault.preamble)

    def read(self, source: str, data: bytes, held: Sequence[HeldCard] = ()) -> Reading:
        """`held` are cards of the deck that a first reading did not give."""
        self.library.lookups.clear()
        try:
            page = self._page_or_reason(parse_note(source, decode(data)))
            reading = (
                Reading(source, why_switched_off=page)
                if isinstance(page, str)
                else _NoteReader(self, page, held).read()
            )
            self.library.require_downloaded()
            return reading
        except Refused as refusal:
            return Reading(source, problems=(refusal.problem(source),), failed=True)
        except Exception as error:  # a bug of ours must not cost the user the rest of the deck
            message = f"Drillbook failed on this note ({type(error).__name__}: {error}), so it was skipped."
            problem = Problem(source, 1, "error", "internal", message, "Please report this.")
            return Reading(source, problems=(problem,), failed=True)

    def page(self, note: Note) -> Page | None:
        """None for a note that is not to make cards."""
        page = self._page_or_reason(note)
        return None if isinstance(page, str) else page

    def _page_or_reason(self, note: Note) -> Page | str:
        vault = self.vault
        settings = note_settings(vault.settings, note.frontmatter.properties, note.text)
        if settings is None:
            return "the note is switched off with drillbook: false"
        if note.why_no_cards:
            return note.why_no_cards
        page = Page(note, settings, vault.syntax, lambda link: self.library.exists(link, note.source))
        if has_tag(page.all_tags, settings.exclude_tags + vault.syntax.ignored_tags):
            return "a setting excludes a tag of the note"
        if settings.include_tags and not has_tag(page.all_tags, settings.include_tags):
            return "the note has no tag that the setting include_tags names"
        return page


class _NoteReader:
    def __init__(self, reader: Reader, page: Page, held: Sequence[HeldCard]) -> None:
        self.reader, self.page, self.note, self.held = reader, page, page.note, held
        self.macros = reader.macros.extended(page.document.formulas)
        self.inspection = inspect(page.note, self.macros, page.settings)
        self.problems = [*page.note.problems, *unclosed_marks(page.note), *missing_embeds(page)]
        self.unshown: list[Skipped] = []
        self.findings = NoteFindings(self.inspection)
        self.embedded = {page.note.source: self.findings}
        self.derived: dict[tuple[str, ...], DerivedDrill] = {}  # by the identity of each of its cards

    def read(self) -> Reading:
        page, note, has_drills = self.page, self.note, "drill" in self.page.settings.kinds
        drills = list(note_drills(page, self.macros, self.reader.seed)) if has_drills else []
        pools = {drill.span.line: drill.variants for drill in drills if drill.variants}
        self.titles = titles_of(drills)
        for drill in drills:
            if drill.variants:
                add_drill(page, drill)
        found = extract_cards(page, self.macros, self._add_derived_drills, self.held)
        faces = [
            face
            for card in sorted(found.cards, key=lambda card: card.kind == "drill")
            for face in self._faces(card, pools.get(card.line, []))
        ]
        derived = ((at, self.derived.get(face.card.identity)) for at, face in enumerate(faces))
        self.problems += other_plugins_cards(face.card for face in faces if face.card.tier is Tier.SURE)
        problems = {*unsilenced(self.problems + found.problems, note, page.settings.ignore), *self.inspection.problems}
        return Reading(
            note.source,
            tuple(faces),
            tuple(found.skipped + self.unshown),
            tuple(sorted(problems)),
            tuple(self._topics().items()) if has_drills else (),
            tuple(use for drill in drills for use in drill.block.uses),
            found.deck,
            note.text.rstrip("\n").count("\n") + 1,
            tuple(sorted(self.reader.library.lookups)),
            self.inspection.equations,
            (0,) if "duplicate-front" in page.settings.ignore else silenced_lines(note, "duplicate-front"),
            rivals=tuple((at, kind) for at, drill in derived if drill for kind in drill.rivals),
            kinds=tuple(page.settings.kinds),
        )

    @cached_property
    def _lines_by_markdown(self) -> dict[str, list[int]]:
        """The lines on which each embed or fence is written."""
        lines: dict[str, list[int]] = {}
        for span in self.page.masked.spans:
            lines.setdefault(span.markdown, []).append(span.line)
        return lines

    def _topics(self) -> dict[str, int]:
        document = self.note.document
        headings = [block.text for block in document.blocks if block.kind in ("heading", "callout")]
        formulas = [each.tex for each in self.inspection.maths.formulas] if self.inspection.maths else document.formulas
        return topic_scores(self.note.name, headings, "\n".join(document.lines), formulas)

    def _add_derived_drills(self) -> None:
        for drill in derived_drills(self.page, self.inspection, self.reader.seed, is_held=self._holds_drill):
            if self.derived.setdefault(drill.identity, drill) is drill:
                add_derived_drill(self.page, drill)

    def _holds_drill(self, answer: str) -> bool:
        return any(card.kind == "drill" and card.may_have_answer(answer) for card in self.held)

    def _faces(self, card: Card, pool: list[Variant]) -> list[RenderedCard]:
        rendering = RenderContext(self.page, self.macros, self.reader.library)
        try:
            faces = list(
                self._drill_faces(card, pool, rendering)
                if card.kind == "drill"
                else self._checked_face(card, rendering)
            )
        except Refused as refusal:
            if card.tier is Tier.SURE:
                self.problems.append(refusal.problem(self.note.source, card.line))
            reason = f"it cannot be shown: {refusal.message}"
            self.unshown.append(Skipped(card.source, card.line, card.kind, shorten(card.front), reason))
            return []
        if card.tier is not Tier.SURE:
            return faces
        for written, trouble in rendering.troubles:
            lines = self._lines_by_markdown.get(written, [])
            line = lines[later] if (later := bisect_left(lines, card.line)) < len(lines) else card.line
            self.problems.append(trouble.problem(self.note.source, line)._replace(severity="warning"))
        self.problems += study_problems(card) if faces and faces[0].card.tier is Tier.SURE else ()
        return faces

    def _checked_face(self, card: Card, rendering: RenderContext) -> Iterator[RenderedCard]:
        face = card_face(card, rendering)
        doubts = self.findings.on(card)
        doubts += (
            doubt for note, formula in rendering.borrowed for doubt in self._findings_of(note).in_formula(formula)
        )
        if not doubts:
            yield face
            return
        damaged = damaged_working(card, doubts)
        if card.kind == "cloze":  # beside the line, a correction would show what is hidden
            doubts = [doubt._replace(beside=()) for doubt in doubts]
        again = RenderContext(self.page, self.macros, self.reader.library, list(dict.fromkeys(doubts)), damaged)
        yield card_face(flagged(card if damaged else withheld(card, doubts), doubts), again)

    def _findings_of(self, note: Note) -> NoteFindings:
        if note.source not in self.embedded:
            macros = self.macros.extended(note.document.formulas)
            self.embedded[note.source] = NoteFindings(inspect(note, macros, self.page.settings))
        return self.embedded[note.source]

    def _drill_faces(self, card: Card, pool: list[Variant], rendering: RenderContext) -> Iterator[RenderedCard]:
        fixed, derived = self.page.settings.fixed_drills, self.derived.get(card.identity)
        title, pool = (derived.title, derived.variants) if derived else (self.titles[card.line], pool)
        is_ours = derived and derived.origin == "formula"
        html = after_a_cue(derived.cue, rendering.separate_html) if derived and is_ours else rendering.separate_html
        doubts = self._doubts_on_drill(derived) if derived else []
        if doubts:  # on the back, where the formula stands
            card = flagged(card, doubts)
        foot = RenderContext(self.page, self.macros, self.reader.library, doubts).other_doubts_html()
        for number, group in enumerate([[variant] for variant in pool] if fixed else [pool], 1):
            fields = drill_fields(title, group, html)
            if fixed:
                identity = (f"{card.identity[0]} #{number}", f"{card.identity[1]} #{number}")
                back = "\n\n".join((group[0].result, *group[0].steps))
                content = replace(card.content, question=group[0].question, back=back, identity=identity)
                numbered = replace(card, content=content, location=replace(card.location, block_id=""))
                self.derived.update([(identity, derived)] if derived else ())
            yield drill_face(numbered if fixed else card, fields, tuple(rendering.media.values()), foot)

    def _doubts_on_drill(self, drill: DerivedDrill) -> list[Doubt]:
        """A drill that is not skipped has left out or mended what is damaged."""
        formulas = dict.fromkeys(fingerprint(each.span.text) for each in drill.formulas if drill.tier is Tier.SKIPPED)
        return [doubt for formula in formulas for doubt in self.findings.in_formula(formula)]
