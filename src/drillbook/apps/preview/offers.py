"""Renders a card that is not in the deck, when the page shows it."""

import threading
from functools import lru_cache

from drillbook.build.built_in import render_suggestion
from drillbook.build.extraction import ExtractedCard
from drillbook.build.reader import Reader
from drillbook.build.rendering import NoteRenderer
from drillbook.history.identity import Address, address_of
from drillbook.model.card import Card
from drillbook.model.problems import Refused
from drillbook.model.rendered_card import RenderedCard
from drillbook.notes.vault.note import parse_note
from drillbook.notes.vault.text import read_text
from drillbook.notes.vault.vault import Vault

_NOTES_KEPT = 8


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
            if found := self._cards_of(card.source).get(address_of(card)):
                renderer, extracted = found
                return renderer.render(extracted)[0].rendered
        return None

    def _extract(self, source: str) -> dict[Address, tuple[NoteRenderer, ExtractedCard]]:
        reader = self._reader
        try:
            page = reader.page(parse_note(source, read_text(reader.vault.index.path(source))))
        except Refused:
            return {}
        if page is None:
            return {}
        note = reader.extract(page)
        renderer = NoteRenderer(note, reader.library)
        return {address_of(extracted.card): (renderer, extracted) for extracted in note.cards}
