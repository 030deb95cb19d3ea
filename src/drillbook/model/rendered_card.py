"""A card's HTML, which is made only once the card is wanted."""

import hashlib
from typing import NamedTuple

from msgspec import Struct

from drillbook.model.card import Card, Tier
from drillbook.model.schema import FIELD_SEPARATOR

FOLDER_MARK = "\ufdd7"  # stands in a link for the vault's folder, which is filled in when the card is shown


class Media(NamedTuple):
    """A file of the vault, or one that we drew and whose `text` is here."""

    name: str
    source: str = ""
    text: str = ""


class RenderedCard(Struct, frozen=True, array_like=True, gc=False):
    """`fields` are the first fields of the card's note type, in order. `digest` covers them and the tags."""

    fields: tuple[str, ...]
    media: tuple[Media, ...]
    digest: str

    @staticmethod
    def of(fields: tuple[str, ...], tags: tuple[str, ...], media: tuple[Media, ...] = ()) -> "RenderedCard":
        """Works out the digest."""
        # Format 1 had no such mark, and a digest that changed would send every card again.
        text = FIELD_SEPARATOR.join(fields + tags).replace(FOLDER_MARK, "")
        return RenderedCard(fields, media, hashlib.sha256(text.encode()).hexdigest()[:16])


class FoundCard(Struct, frozen=True, array_like=True, gc=False):
    """A card that the notes give, with its HTML if that has been made."""

    card: Card
    rendered: RenderedCard | None = None

    def with_tier(self, tier: Tier, doubt: str) -> "FoundCard":
        return FoundCard(self.card.with_tier(tier, doubt), self.rendered)
