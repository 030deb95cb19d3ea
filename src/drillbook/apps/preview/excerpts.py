"""Typesets text of a note that is on no card: what was passed over, and the front of a card that is gone."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from html import escape

from drillbook.build.corrected_notes import CorrectedLibrary
from drillbook.cards.page import Page
from drillbook.deck.render.context import RenderContext
from drillbook.deck.render.question import question_html
from drillbook.maths.syntax.macros import Macros
from drillbook.model.card import Skipped
from drillbook.model.problems import Refused, shorten
from drillbook.model.rendered_card import Media
from drillbook.model.schema import OpenQuestion
from drillbook.notes.markdown.document import Document
from drillbook.notes.markdown.spans import CONTAINER, leading
from drillbook.notes.vault.note import parse_note
from drillbook.notes.vault.vault import Vault

_WHOLE_BLOCKS = ("paragraph", "callout", "table", "fence")


class NoteExcerpts:
    """Of one note, which may have been deleted."""

    def __init__(self, vault: Vault, source: str) -> None:
        self._library = library = CorrectedLibrary(vault)
        note = (library.note(source) if source in vault.index.on_disk else None) or parse_note(source, "")
        macros = Macros(vault.preamble)
        self._page = Page(note, vault.settings, vault.syntax, lambda link: library.exists(link, source), macros)

    def markdown_of(self, skipped: Skipped) -> str:
        """A `Skipped` holds only the start of its text, cut perhaps inside a formula, so the rest is from the note."""

        def likeness(piece: str) -> tuple[float, int]:
            return SequenceMatcher(None, shorten(piece.strip("$")), skipped.text.strip("$")).ratio(), len(piece)

        return max(_pieces_on(self._page.document, skipped.line), key=likeness, default=skipped.text)

    def html(self, markdown: str) -> tuple[str, dict[str, Media]]:
        rendering = RenderContext(self._page, self._library)
        return f'<div class="db"><div class="side" dir="auto">{_html(rendering, markdown)}</div></div>', rendering.media

    def then_and_now(self, card: OpenQuestion) -> tuple[str, dict[str, Media]]:
        """A quote card's question, with its text as it was and as it is."""
        rendering = RenderContext(self._page, self._library)
        texts = ("It was", card.was), ("It is now", card.now)
        rows = "".join(f'<dt>{label}</dt><dd dir="auto">{_html(rendering, text)}</dd>' for label, text in texts if text)
        question = f'<p dir="auto"><b>{question_html(card.front, rendering.macros.expand)}</b></p>'
        return (
            f'<div class="db"><div class="side">{question}<dl class="versions">{rows}</dl></div></div>',
            rendering.media,
        )


def _html(rendering: RenderContext, markdown: str) -> str:
    try:
        return rendering.html(markdown)
    except Refused:
        return f"<code>{escape(shorten(markdown))}</code>"


def _pieces_on(document: Document, line: int) -> Iterator[str]:
    """The Markdown of each row, formula and block that starts on a line. Where breaks were lost, those are many."""
    rows, masked = document.rows_of(line, line), document.masked
    blocks = [block for block in document.blocks if block.start in rows and block.kind in _WHOLE_BLOCKS]
    heads = {block.start for block in blocks if block.kind != "paragraph"}  # alone, these would be shown raw
    for text in (document.lines[row] for row in rows if row not in heads):
        yield masked.markdown(text.removeprefix(leading(CONTAINER, text)))
    yield from (span.markdown for span in masked.spans if span.line == line and span.kind == "display")
    for block in blocks:
        yield masked.markdown(document.text_of(block.start, block.end, block.level))
