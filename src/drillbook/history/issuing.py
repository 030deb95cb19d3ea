"""Brings one card's entry up to date: its text, its cloze numbers and its `mod`."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from drillbook.history.cloze_numbers import cloze_numbers
from drillbook.history.model import BUILT_IN, Entry, later
from drillbook.history.sealing import unsealed
from drillbook.model.card import Card
from drillbook.model.card_kinds import DERIVED_KINDS
from drillbook.model.rendered_card import RenderedCard


class Issued(NamedTuple):
    """A card as it goes into the package. `ordinals` are in the order of the card's siblings."""

    face: RenderedCard
    entry: Entry
    ordinals: Sequence[int]

    @property
    def card(self) -> Card:
        return self.face.card


@dataclass(frozen=True)
class Issuer:
    root: str
    now: int
    refreshes: Callable[[str], bool]  # takes a note's path
    reseeds: bool

    def issue(self, face: RenderedCard, card: Entry, before: Entry, follows: str, why_out: str) -> Issued:
        """`why_out` is empty for a card in the deck."""
        ordinals: Sequence[int] = card.ordinals
        siblings, digest, is_out = before.siblings, face.digest, bool(why_out)
        if card.siblings:
            before = unsealed(before, card)
            numbers = cloze_numbers(before, card)
            by_number = {deletion.number: deletion for deletion in before.siblings}
            by_number.update((n, each._replace(number=n)) for n, each in zip(numbers, card.siblings, strict=True))
            ordinals, siblings = [number - 1 for number in numbers], tuple(sorted(by_number.values()))
            digest = hashlib.sha256(f"{digest}{numbers}".encode()).hexdigest()[:16]
        live, refreshes = tuple(sorted(ordinals)), self.refreshes(card.source)
        deck, is_unsent = "::".join((self.root, *face.card.placement.deck)), is_out and not before.was_sent
        digest = "" if is_unsent else digest
        was = (before.text, before.deck, before.ordinals, before.siblings, before.digest, before.retired)
        if not refreshes and was == (card.text, deck, live, siblings, digest, is_out):
            # New surroundings are no reason for this line to win a merge.
            if (before.follows, before.anchor, before.is_set_aside) != (follows, card.anchor, is_out) or is_out:
                before = before._replace(follows=follows, anchor=card.anchor, is_set_aside=is_out, why_out=why_out)
            return Issued(face, before, ordinals)
        is_news = digest != before.digest and not self._is_only_restyled(face, card, before)
        mod = later(self.now, before.mod) if (refreshes or is_news) and not is_unsent else before.mod
        entry = Entry(
            before.guid,
            card.kind,
            card.source,
            card.heading,
            card.front,
            card.back,
            card.key,
            deck=deck,
            ordinals=live,
            dropped=tuple(sorted({*before.dropped, *before.ordinals} - {*live})) if before.was_sent else (),
            siblings=siblings,
            digest=digest,
            mod=mod,
            born=before.born,
            touched=max(later(self.now, before.touched), before.born),
            retired=is_out,
            former_decks=tuple(sorted({*before.former_decks, before.deck} - {deck, ""})) if before.was_sent else (),
            follows=follows,
            inherits=before.inherits,
            refreshed=mod if refreshes else before.refreshed,
            settled=before.settled,
            position=before.position,
            is_set_aside=is_out,
            why_out=why_out,
            anchor=card.anchor,
        )
        return Issued(face, entry, ordinals)

    def _is_only_restyled(self, face: RenderedCard, card: Entry, before: Entry) -> bool:
        """Whether a card of format 1 differs only in how we show it.

        A plain import of it would replace the user's tags, so its `mod` stays. The add-on goes by the digest.
        """
        if before.follows or not before.digest or before.retired or face.card.findings or face.media:
            return False
        if card.kind == "drill":
            return card.key.startswith(BUILT_IN) and not self.reseeds
        is_as_written = card.front == before.front or card.kind in DERIVED_KINDS
        is_whole = "![[" not in face.card.front + face.card.back
        hides_the_same = [each.answer for each in card.siblings] == [each.answer for each in before.deletions]
        is_in_place = (card.source, card.back, len(card.ordinals)) == (before.source, before.back, len(before.ordinals))
        return is_as_written and is_whole and hides_the_same and is_in_place
