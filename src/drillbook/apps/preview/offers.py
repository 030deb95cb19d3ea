"""Renders what the plan has no HTML for: a card that is not in the deck, and a drill while it is being tuned."""

import threading
from functools import lru_cache
from typing import NamedTuple

from drillbook.build.built_in import render_suggestion
from drillbook.build.extraction import ExtractedCard
from drillbook.build.reader import Reader
from drillbook.build.rendering import NoteRenderer
from drillbook.deck.render.drill_face import plain_html
from drillbook.drills.from_notes.found import TunedPool
from drillbook.history.identity import Address, address_of
from drillbook.model.card import Card
from drillbook.model.held_card import HeldCard
from drillbook.model.rendered_card import RenderedCard
from drillbook.model.schema import Tuning
from drillbook.notes.vault.vault import Vault

_NOTES_KEPT, _SAMPLES = 8, 3


class TunedDrill(NamedTuple):
    """A formula's drill under a tuning that need not be saved. With no variants it has no HTML."""

    pool: TunedPool
    samples: str = ""
    rendered: RenderedCard | None = None


class OfferRenderer:
    """For the cards of one plan."""

    def __init__(self, vault: Vault, seed: int) -> None:
        self._reader, self._lock = Reader(vault, seed), threading.Lock()
        self._cards_of = lru_cache(_NOTES_KEPT)(self._extract)

    def render(self, card: Card) -> RenderedCard | None:
        """None if its note has changed since the plan. Raises Refused for a card that cannot be shown."""
        with self._lock:
            if built_in := render_suggestion(card, self._reader.seed, self._reader.vault.settings.fixed_drills):
                return built_in
            if found := self._cards_of(card.source, ()).get(address_of(card)):
                renderer, extracted = found
                return renderer.render(extracted)[0].rendered
        return None

    def tune(self, card: Card, tuning: Tuning) -> TunedDrill | None:
        """None if its note has changed since the plan, or if it is no formula's drill. Raises Refused."""
        # Today's rules may make it only because the deck has it.
        held = (HeldCard("", card.kind, card.identity[:1], card.identity[1:], None, True),) if card.identity else ()
        with self._lock:
            at = address_of(card)
            found = self._cards_of(card.source, ()).get(at) or self._cards_of(card.source, held).get(at)
            if not (found and (pool := found[1].pool) and pool.tune):
                return None
            (renderer, extracted), tuned = found, pool.tune(tuning)
            if not tuned.variants:
                return TunedDrill(tuned)
            drill, _ = renderer.render(extracted._replace(pool=pool.with_variants(tuned.variants)))
        return TunedDrill(tuned, _samples_html(tuned, pool.cue or ""), drill.rendered)

    def _extract(self, source: str, held: tuple[HeldCard, ...]) -> dict[Address, tuple[NoteRenderer, ExtractedCard]]:
        reader = self._reader
        if (page := reader.page_of(source)) is None:
            return {}
        note = reader.extract(page, held)
        renderer = NoteRenderer(note, reader.library)
        return {address_of(extracted.card): (renderer, extracted) for extracted in note.cards}


def _samples_html(pool: TunedPool, cue: str) -> str:
    """Without the cue, which stands on the card above them."""
    samples = (
        f"<li>{plain_html(each.question.removeprefix(cue).strip())}<div>{plain_html(each.result)}</div></li>"
        for each in pool.variants[:_SAMPLES]
    )
    return f'<div class="db"><ol class="samples">{"".join(samples)}</ol></div>'
