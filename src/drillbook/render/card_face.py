"""Fills the fields of a two-sided card or a cloze."""

import re
from collections.abc import Iterable
from html import escape

from drillbook.cards.card import Card
from drillbook.cards.reverse import is_question
from drillbook.kinds import full_name
from drillbook.problems import Refused
from drillbook.render.anki_text import inert, with_clozes
from drillbook.render.face import Face, face
from drillbook.render.footer import findings_html, source_html
from drillbook.render.formula import formula_html, text_html
from drillbook.render.scene import Scene
from drillbook.render.tokens import callout_opening

_MATHS = re.compile(r"\$([^$]+)\$")
_REVERSE_PROMPT = "Which question does this answer?"


def card_face(card: Card, scene: Scene) -> Face:
    context = context_html(card.context, scene)
    closing = (source_html(card.source, card.heading), findings_html(card.findings))
    if card.kind == "cloze":
        text, asked = with_clozes(scene.html(card.marked), card.blanks, [scene.html(b.hint) for b in card.blanks])
        if len(asked) < len(card.siblings):
            raise Refused("empty-side", "A cloze is in a part of this paragraph that is not shown, so it was left out.")
        fields: tuple[str, ...] = (text, scene.html(card.extra) + scene.footnotes_html(), context, *closing)
    else:
        front, back = scene.html(card.front), scene.html(card.back) + scene.footnotes_html()
        if not (front.strip() and back.strip()):
            raise Refused("empty-side", "A side of this card shows nothing, so it was left out.", "Write text there.")
        if card.flavour:
            title = f'<div class="callout-title">{inert(escape(full_name(card.flavour)))}</div>'
            front = f"{inert(callout_opening(card.flavour))}{title}{front}</div>"
        prompt = _REVERSE_PROMPT if card.reverse and is_question(card.front) else ""
        reverse = ("yes", prompt, context_html(card.reverse_context, scene)) if card.reverse else ("", "", "")
        fields = (front, back, context, *reverse, *closing)
    return face(card, fields, tuple(scene.media.values()))


def context_html(parts: Iterable[str], scene: Scene) -> str:
    def part_html(part: str) -> str:
        pieces = _MATHS.split(part)
        pieces[::2] = map(text_html, pieces[::2])
        pieces[1::2] = (formula_html(scene.macros.expand(tex), False) for tex in pieces[1::2])
        return "".join(pieces)

    return inert(" › ".join(part_html(part) if "$" in part else text_html(part) for part in parts))
