"""Fills the fields of a two-sided card or a cloze."""

from collections.abc import Iterable
from html import escape

from msgspec.structs import replace

from drillbook.cards.written.cloze_card import with_only
from drillbook.cards.written.reverse import is_question
from drillbook.deck.render.anki_text import inert, with_clozes
from drillbook.deck.render.context import RenderContext
from drillbook.deck.render.derivation import derivation_sides
from drillbook.deck.render.footer import source_html
from drillbook.deck.render.formula import text_html
from drillbook.deck.render.question import question_html
from drillbook.deck.render.tokens import callout_opening
from drillbook.model.card import Card
from drillbook.model.card_content import Cloze, Derived, Flashcard, Quote
from drillbook.model.card_kinds import full_name
from drillbook.model.problems import Refused, shorten
from drillbook.model.rendered_card import FoundCard, RenderedCard
from drillbook.notes.markdown.lexer import mask
from drillbook.notes.markdown.spans import MASK

_REVERSE_PROMPT = "Which question does this answer?"


def render_card(card: Card, rendering: RenderContext) -> FoundCard:
    """A cloze comes back without the siblings that it does not show. Raises Refused if a side shows nothing."""

    def directed(html: str) -> str:
        return f'<div dir="{rendering.direction}">{html}</div>' if rendering.direction and html else html

    content, location = card.content, card.location
    context = directed(context_html(location.context, rendering))
    if isinstance(content, Cloze):
        card, text = _cloze(card, content, rendering)
        extra = rendering.html(content.extra, is_inline=content.extra_is_inline) + rendering.footnotes_html()
        fields: tuple[str, ...] = (directed(text), directed(extra), context)
    else:
        sides = content if isinstance(content, Flashcard) else Flashcard(card.front, card.back)
        if isinstance(content, Derived) and content.lines:
            front, back = derivation_sides(content, rendering)
        elif isinstance(content, Quote) or (isinstance(content, Derived) and content.own_question):
            front, back = _with_a_typed_question(content, rendering)
        else:
            front, back = _two_sides(sides, rendering)
        if isinstance(content, Derived) and content.callout_type and not content.own_question:
            title = f'<div class="callout-title">{inert(escape(full_name(content.callout_type)))}</div>'
            front = f"{inert(callout_opening(content.callout_type))}{title}{front}</div>"
        reverse = ("", "", "")
        if sides.is_two_way:
            prompt = _REVERSE_PROMPT if is_question(sides.question) else ""
            reverse = ("yes", prompt, directed(context_html(sides.reverse_context, rendering)))
        fields = (directed(front), directed(back), context, *reverse)
    fields += (source_html(location.source, location.heading), rendering.other_doubts_html())
    return FoundCard(card, RenderedCard.of(fields, card.tags, tuple(rendering.media.values())))


def _two_sides(sides: Flashcard, rendering: RenderContext) -> tuple[str, str]:
    front = rendering.html(sides.question, asks=True, is_inline=sides.front_is_inline)
    back_asks = sides.is_two_way and not sides.back.startswith(">")
    back = rendering.html(sides.back, asks=back_asks, is_inline=sides.back_is_inline) + rendering.footnotes_html()
    if not (front.strip() and back.strip()):
        raise Refused("empty-side", "A side of this card shows nothing, so it was left out.", "Write text there.")
    return front, back


def _with_a_typed_question(content: Quote | Derived, rendering: RenderContext) -> tuple[str, str]:
    front = question_html(
        content.question if isinstance(content, Quote) else content.own_question, rendering.macros.expand
    )
    if isinstance(content, Derived) and content.keeps_its_start:
        front = f"{rendering.html(content.question, asks=True)}<p>{front}</p>"
    return front, rendering.html(content.back) + rendering.footnotes_html()


def _cloze(card: Card, cloze: Cloze, rendering: RenderContext) -> tuple[Card, str]:
    """The card without any siblings that its text does not show, and that text."""
    html = rendering.html(cloze.marked, asks=True, is_inline=cloze.text_is_inline)
    hints = [rendering.html(blank.hint, is_inline=True) for blank in cloze.blanks]
    text, asked = with_clozes(html, cloze.blanks, hints)
    if len(asked) == len(cloze.siblings):
        return card, text
    unshown = shorten(", ".join(sibling.answer for at, sibling in enumerate(cloze.siblings) if at not in asked))
    message = f"A cloze is in a part of this paragraph that is not shown, so it was left out: {unshown}"
    trouble = Refused("empty-side", message, "In a table, give no row more cells than the first.")
    if not asked:
        raise trouble
    rendering.troubles.append(("", trouble))
    shown = with_only(cloze, sorted(asked))
    schedules = card.plugin_history.schedules
    past = replace(card.plugin_history, schedules=tuple(schedules[at] for at in sorted(asked)) if schedules else ())
    return replace(card, content=shown, plugin_history=past), with_clozes(html, shown.blanks, hints)[0]


def context_html(parts: Iterable[str], rendering: RenderContext) -> str:
    """The headings above a card, on one line."""

    def part_html(part: str) -> str:
        masked = mask(part)
        pieces = MASK.split(" ".join(masked.lines))
        spans = [masked.spans[int(index)] for index in pieces[1::2]]
        pieces[::2] = map(text_html, pieces[::2])
        pieces[1::2] = (rendering.span_html(s) if s.kind == "maths" else text_html(s.markdown) for s in spans)
        return "".join(pieces)

    return inert(" › ".join(part_html(part) if "$" in part else text_html(part) for part in parts))
