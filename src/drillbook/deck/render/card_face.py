"""Fills the fields of a two-sided card or a cloze."""

from collections.abc import Iterable
from html import escape

from drillbook.cards.written.cloze_card import with_only
from drillbook.cards.written.reverse import is_question
from drillbook.deck.render.anki_text import inert, with_clozes
from drillbook.deck.render.context import RenderContext
from drillbook.deck.render.footer import source_html
from drillbook.deck.render.formula import text_html
from drillbook.deck.render.tokens import callout_opening
from drillbook.model.card import Card
from drillbook.model.card_kinds import full_name
from drillbook.model.problems import Refused, shorten
from drillbook.model.rendered_card import RenderedCard, face
from drillbook.notes.markdown.lexer import mask
from drillbook.notes.markdown.spans import MASK

_REVERSE_PROMPT = "Which question does this answer?"


def card_face(card: Card, rendering: RenderContext) -> RenderedCard:
    def directed(html: str) -> str:
        return f'<div dir="{rendering.direction}">{html}</div>' if rendering.direction and html else html

    context = directed(context_html(card.context, rendering))
    if card.kind == "cloze":
        card, text = _cloze(card, rendering)
        extra = rendering.html(card.extra, is_inline=card.back_is_inline) + rendering.footnotes_html()
        fields: tuple[str, ...] = (directed(text), directed(extra), context)
    else:
        front = rendering.html(card.front, asks=True, is_inline=card.front_is_inline)
        back_asks = card.reverse and not card.back.startswith(">")
        back = rendering.html(card.back, asks=back_asks, is_inline=card.back_is_inline) + rendering.footnotes_html()
        if not (front.strip() and back.strip()):
            raise Refused("empty-side", "A side of this card shows nothing, so it was left out.", "Write text there.")
        if card.flavour:
            title = f'<div class="callout-title">{inert(escape(full_name(card.flavour)))}</div>'
            front = f"{inert(callout_opening(card.flavour))}{title}{front}</div>"
        prompt = _REVERSE_PROMPT if card.reverse and is_question(card.front) else ""
        reverse = (
            ("yes", prompt, directed(context_html(card.reverse_context, rendering))) if card.reverse else ("", "", "")
        )
        fields = (directed(front), directed(back), context, *reverse)
    fields += (source_html(card.source, card.heading), rendering.other_doubts_html())
    return face(card, fields, tuple(rendering.media.values()))


def _cloze(card: Card, rendering: RenderContext) -> tuple[Card, str]:
    """The card without any siblings that its text does not show, and that text."""
    html = rendering.html(card.marked, asks=True, is_inline=card.front_is_inline)
    hints = [rendering.html(blank.hint, is_inline=True) for blank in card.blanks]
    text, asked = with_clozes(html, card.blanks, hints)
    if len(asked) == len(card.siblings):
        return card, text
    unshown = shorten(", ".join(sibling.answer for at, sibling in enumerate(card.siblings) if at not in asked))
    message = f"A cloze is in a part of this paragraph that is not shown, so it was left out: {unshown}"
    trouble = Refused("empty-side", message, "In a table, give no row more cells than the first.")
    if not asked:
        raise trouble
    rendering.troubles.append(("", trouble))
    card = with_only(card, sorted(asked))
    return card, with_clozes(html, card.blanks, hints)[0]


def context_html(parts: Iterable[str], rendering: RenderContext) -> str:
    def part_html(part: str) -> str:
        masked = mask(part)
        pieces = MASK.split(" ".join(masked.lines))
        spans = [masked.spans[int(index)] for index in pieces[1::2]]
        pieces[::2] = map(text_html, pieces[::2])
        pieces[1::2] = (
            rendering.heading_formula_html(s) if s.kind == "maths" else text_html(s.markdown) for s in spans
        )
        return "".join(pieces)

    return inert(" › ".join(part_html(part) if "$" in part else text_html(part) for part in parts))
