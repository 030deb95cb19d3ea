"""The foot of a card's back: the link to its note."""

from functools import lru_cache

from drillbook.deck.render.anki_text import inert
from drillbook.deck.render.formula import text_html
from drillbook.deck.render.links import note_url
from drillbook.notes.vault.index import note_name


@lru_cache(maxsize=256)
def source_html(source: str, heading: str = "") -> str:
    """The link to a note, or to a heading in it."""
    return inert(f'<a href="{note_url(source, heading)}">{text_html(note_name(source))}</a>') if source else ""
