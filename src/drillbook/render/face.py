"""A card with its HTML."""

import hashlib
from typing import NamedTuple

from drillbook.cards.card import Card
from drillbook.render.media import Media


class Face(NamedTuple):
    """`fields` are the first fields of the card's note type, in order. `digest` covers them and the tags."""

    card: Card
    fields: tuple[str, ...]
    media: tuple[Media, ...]
    digest: str


def face(card: Card, fields: tuple[str, ...], media: tuple[Media, ...] = ()) -> Face:
    digest = hashlib.sha256("\x1f".join(fields + card.tags).encode()).hexdigest()[:16]
    return Face(card, fields, media, digest)
