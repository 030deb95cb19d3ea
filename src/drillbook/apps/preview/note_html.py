"""A whole note as HTML, in which each word says where it stands among the note's pieces."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from markdown_it.token import Token
from markdown_it.utils import EnvType, OptionsDict

from drillbook.apps.preview.anki_template import with_players
from drillbook.apps.preview.word_places import Stretch, place_words
from drillbook.cards.quotes.quotable import Quotable
from drillbook.deck.render.anki_text import inert
from drillbook.deck.render.context import RenderContext
from drillbook.deck.render.formula import text_html
from drillbook.deck.render.literal_marks import with_comparisons_escaped
from drillbook.deck.render.media import placeholder_html
from drillbook.deck.render.sanitize import sanitize
from drillbook.deck.render.tokens import CardRenderer, Tokens
from drillbook.model.problems import Refused, shorten
from drillbook.notes.analysis.pieces import PieceSort
from drillbook.notes.markdown.markdown import parser
from drillbook.notes.markdown.spans import Span
from drillbook.notes.markdown.wikilink import Wikilink
from drillbook.notes.vault.library import Library

# These stand for our own tags until the HTML is sanitized, so that a note cannot write such a tag itself.
_OPEN, _CLOSE = "\ufde0", "\ufde1"
_OPENING = re.compile(f"{_OPEN}(word|whole|card)([0-9a-z,]+);")


class NoteBlock(NamedTuple):
    """Its HTML counts pieces from `first_piece`, so an edit above it leaves that HTML as it is."""

    html: str
    first_piece: int


class NoteRendering(RenderContext):
    """Renders one note as its cards would show it."""

    def __init__(self, note: Quotable, library: Library) -> None:
        super().__init__(note.page, library)
        self._quotable = note

    def blocks(self, flashcards: Mapping[int, str]) -> list[NoteBlock]:
        """`flashcards` has the guid of the card that is written in each row."""
        document, pieces = self._quotable.page.document, self._quotable.pieces
        lines = with_comparisons_escaped(document.lines)
        env: EnvType = {"spans": document.masked.spans, "lines": lines, "rendering": self}
        env.update(folds=False, furigana=self._furigana, references=dict(document.references))
        tokens = parser().parse("\n".join(lines) + "\n", env)
        self._note_rows_of_formulas(tokens)
        place_words(self._quotable, tokens, flashcards)
        starts, blocks = [piece.start for piece in pieces], []
        for block in _outermost_blocks(tokens):
            env["first_piece"] = bisect_left(starts, (block[0].map or [0])[0])
            self.holds_html = False
            html = _RENDERER.render(block, parser().options, env)
            html = inert(sanitize(html, self._packaged_source) if self.holds_html else html)
            # With no quotation marks, which would end an attribute that the note has left open.
            html = _OPENING.sub(r"<span data-\1=\2>", html).replace(_CLOSE, "</span>")
            blocks.append(NoteBlock(with_players(html), env["first_piece"]))
        return [block for block in (*blocks, NoteBlock(self.footnotes_html(), len(pieces))) if block.html]

    def _note_rows_of_formulas(self, tokens: Sequence[Token]) -> None:
        """Gives the token of a formula whose rows are pieces the number of each, and where it ends in the TeX."""
        rows, spans = defaultdict[int, list[tuple[int, int]]](list), self._quotable.page.masked.spans
        for number, piece in enumerate(self._quotable.pieces):
            if piece.sort is PieceSort.DISPLAY_ROW:
                rows[id(spans[piece.formulas[0].id])].append((number, piece.formulas[0].parts[0].end))
        for child in (child for token in tokens for child in token.children or ()):
            if child.type == "span" and id(child.meta["span"]) in rows:
                child.meta["rows"] = rows[id(child.meta["span"])]

    def span_html(self, span: Span) -> str:
        """The page typesets each formula when it comes near the screen."""
        html = super().span_html(span)
        return f'<span class="formula {span.kind}">{html}</span>' if span.kind in ("maths", "display") else html

    def _embed(self, link: Wikilink, written: str) -> str:
        """Each has the limits of a card, and one that is beyond them does not cost the rest of the note."""
        if self._embedding:
            return super()._embed(link, written)
        self._embeds = self._characters = 0
        outer = self.note, self.macros
        try:
            return super()._embed(link, written)
        except Refused:
            (self.note, self.macros), self._embedding = outer, []
            return placeholder_html(shorten(link.target))


def _outermost_blocks(tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    start = depth = 0
    for end, token in enumerate(tokens, 1):
        depth += token.nesting
        if not depth:
            yield tokens[start:end]
            start = end


def _placed(html: str, stretch: Stretch, env: EnvType) -> str:
    if stretch.piece < 0 or not html:
        return f"{_OPEN}card{stretch.card};{html}{_CLOSE}" if stretch.card else html
    place = f"{stretch.piece - env['first_piece']},{stretch.first},{stretch.end}"
    return f"{_OPEN}{'word' if stretch.text else 'whole'}{place};{html}{_CLOSE}"


def _whole(html: str, token: Token, env: EnvType) -> str:
    return _placed(html, token.meta["stretches"][0], env) if "stretches" in token.meta else html


class _PlacingRenderer(CardRenderer):
    def text(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        stretches = tokens[idx].meta.get("stretches") or [Stretch((), tokens[idx].content)]
        return "".join(_placed(text_html(stretch.text), stretch, env) for stretch in stretches)

    def span(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        token = tokens[idx]
        if "rows" not in token.meta:
            return _whole(super().span(tokens, idx, options, env), token, env)
        tex = token.meta["span"].text
        for number, end in reversed(token.meta["rows"]):  # by these the page tells the typeset rows apart
            tex = f"{tex[:end]}\\class{{ends-piece-{number - env['first_piece']}}}{{}}{tex[end:]}"
        return str(env["rendering"].span_html(token.meta["span"]._replace(text=tex)))

    def image(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        return _whole(super().image(tokens, idx, options, env), tokens[idx], env)

    def code_inline(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        return _whole(super().code_inline(tokens, idx, options, env), tokens[idx], env)

    def furigana(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        return _whole(super().furigana(tokens, idx, options, env), tokens[idx], env)


_RENDERER = _PlacingRenderer()
