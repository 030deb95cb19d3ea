"""A card with its HTML."""

import hashlib
from typing import NamedTuple

from drillbook.model.card import Card

FOLDER_MARK = "\ufdd7"  # stands in a link for the vault's folder, which is filled in when the card is shown


class Media(NamedTuple):
    """A file of the vault, or one that we drew and whose `text` is here."""

    name: str
    source: str = ""
    text: str = ""


class RenderedCard(NamedTuple):
    """`fields` are the first fields of the card's note type, in order. `digest` covers them and the tags."""

    card: Card
    fields: tuple[str, ...]
    media: tuple[Media, ...]
    digest: str


def face(card: Card, fields: tuple[str, ...], media: tuple[Media, ...] = ()) -> RenderedCard:
    # Format 1 had no such mark, and a digest that changed would send every card again.
    digest = hashlib.sha256("\x1f".join(fields + card.tags).replace(FOLDER_MARK, "").encode()).hexdigest()[:16]
    return RenderedCard(card, fields, media, digest)
