"""Fills the fields of a drill: one fixed variant, and the pool that the card's script chooses from."""

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from html import escape

from msgspec import json

from drillbook.deck.render.anki_text import inert
from drillbook.deck.render.footer import source_html
from drillbook.deck.render.formula import formula_html, text_html
from drillbook.drills.variant import Variant
from drillbook.model.card import Card
from drillbook.model.rendered_card import FoundCard, Media, RenderedCard

_FORMULA = re.compile(r"\$(?:\$(.[^$\n]*+(?:\$(?!\$)[^$\n]*+)*+)\$\$|(.[^$\n]*+)\$)")
Render = Callable[[str], str]
# The variants of a pool share their words, and many of their formulas.
_text_html, _formula_html = lru_cache(1024)(text_html), lru_cache(1024)(formula_html)


@lru_cache(maxsize=256)  # the variants of a pool share many sentences
def plain_html(text: str) -> str:
    """For our own templates, which hold only words and maths."""
    pieces = _FORMULA.split(text)
    html = [_text_html(pieces[0])]
    for at in range(1, len(pieces), 3):
        display, inline, after = pieces[at : at + 3]
        html += _formula_html(display or inline, inline is None), _text_html(after)
    return "".join(html)


def after_a_cue(cue: str, markdown: Render) -> Render:
    """For our own text, where a question opens with the user's. Markdown is slow, so that is rendered once."""
    opening = markdown(cue) if cue else ""

    @cache
    def html(text: str) -> str:
        if not (cue and text.startswith(cue)):
            return plain_html(text)
        rest = text.removeprefix(cue)
        return opening + (f"<p>{plain_html(rest.strip())}</p>" if rest.startswith("\n") else plain_html(rest))

    return html


def drill_fields(title: str, pool: Sequence[Variant], html: Render = plain_html) -> tuple[str, ...]:
    """The title, the two sides of the first variant, and the pool."""
    sides = [(html(variant.question), solution_html(variant, html)) for variant in pool]
    templates = (
        f'<template data-key="{_key(variant, html)}"><div>{question}</div><div>{solution}</div></template>'
        for variant, (question, solution) in zip(pool, sides, strict=True)
    )
    return (inert(text_html(title)), *sides[0], "".join(templates))


def render_drill(card: Card, fields: tuple[str, ...], media: tuple[Media, ...] = (), doubts: str = "") -> FoundCard:
    """`doubts` is HTML, for the foot of the back."""
    context = inert(text_html(" › ".join(card.location.context)))
    fields += (context, source_html(card.source, card.location.heading), doubts)
    return FoundCard(card, RenderedCard.of(fields, card.tags, media))


def solution_html(variant: Variant, html: Render) -> str:
    """The result with its picture, its working, its check and the typical mistake."""
    steps = "".join(f"<li>{html(step)}</li>" for step in variant.steps)
    asides = (("check", "Check", variant.check), ("pitfall", "Typical mistake", variant.warning))
    notes = "".join(
        f'<div class="aside {role}"><b>{name}.</b> {html(text)}</div>' for role, name, text in asides if text
    )
    return f'<div class="result">{html(variant.result)}</div>{variant.picture}<ol class="working">{steps}</ol>{notes}'


def _key(variant: Variant, html: Render) -> str:
    key = {
        **variant.key,
        "parts": [{**part, "label": html(part["label"])} for part in variant.key["parts"]],
        "mistakes": [{**mistake, "message": html(mistake["message"])} for mistake in variant.key["mistakes"]],
    }
    return inert(escape(json.encode(key).decode()))
