"""Makes the HTML of a note's cards, one by one as they are wanted."""

from bisect import bisect_left
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec.structs import replace

from drillbook.build.extraction import ExtractedCard, ExtractedNote, Pool
from drillbook.deck.render.card_fields import render_card
from drillbook.deck.render.context import RenderContext
from drillbook.deck.render.drill_face import after_a_cue, drill_fields, render_drill
from drillbook.deck.render.formula_box import with_box
from drillbook.model.problems import Problem, Refused
from drillbook.model.rendered_card import FoundCard
from drillbook.notes.vault.library import Library

if TYPE_CHECKING:
    from drillbook.drills.typed_formulas.box import NoteBoxes


class NoteRenderer:
    """Renders the cards of one note."""

    def __init__(self, note: ExtractedNote, library: Library) -> None:
        self._note, self._library = note, library

    def render(self, extracted: ExtractedCard) -> tuple[FoundCard, list[Problem]]:
        """The card with its HTML, and a warning for each embed or diagram that it cannot show. Raises Refused."""
        card, note = extracted.card, self._note
        if extracted.pool:
            rendering = RenderContext(note.page, self._library)
            found = self._drill(extracted, extracted.pool, rendering)
        else:
            rendering = RenderContext(note.page, self._library, extracted.doubts, extracted.damaged)
            found = render_card(card, rendering)
            found = found if extracted.damaged else self._with_its_box(found, rendering)
        problems = (
            trouble.problem(card.source, self._line_of(text, card.line)) for text, trouble in rendering.troubles
        )
        return found, [problem._replace(severity="warning") for problem in problems]

    def _with_its_box(self, found: FoundCard, rendering: RenderContext) -> FoundCard:
        try:
            key = self._boxes and self._boxes.key_for(found.card)
        except Exception as error:  # a bug in what is optional must not cost the user the note's cards
            message = f"Drillbook failed on this formula ({type(error).__name__}: {error}), so its card has no box."
            rendering.troubles.append(("", Refused("internal", message, "Please report this.")))
            return found
        return with_box(found, key) if key else found

    def _drill(self, extracted: ExtractedCard, pool: Pool, rendering: RenderContext) -> FoundCard:
        card, variants = extracted.card, pool.draw()
        html = rendering.separate_html if pool.cue is None else after_a_cue(pool.cue, rendering.separate_html)
        fields = drill_fields(pool.title, variants, html)
        # A doubt goes on the back, where the formula stands.
        foot = RenderContext(self._note.page, self._library, extracted.doubts).other_doubts_html()
        content = replace(card.content, question=variants[0].question, back=variants[0].solution_markdown)
        return render_drill(replace(card, content=content), fields, tuple(rendering.media.values()), foot)

    def _line_of(self, markdown: str, card_line: int) -> int:
        """The first line, from the card's own on, that holds this embed or fence."""
        lines = self._lines_by_markdown.get(markdown, [])
        return lines[later] if (later := bisect_left(lines, card_line)) < len(lines) else card_line

    @cached_property
    def _boxes(self) -> "NoteBoxes | None":
        inspection = self._note.inspection
        if not inspection.maths:
            return None
        from drillbook.drills.typed_formulas.box import NoteBoxes  # which a vault with no equation need not load

        return NoteBoxes(self._note.page.analysis, inspection.maths, inspection.by_formula.keys())

    @cached_property
    def _lines_by_markdown(self) -> dict[str, list[int]]:
        lines: dict[str, list[int]] = {}
        for span in self._note.page.masked.spans:
            lines.setdefault(span.markdown, []).append(span.line)
        return lines
