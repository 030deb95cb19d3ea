"""Brings one card's entry up to date: its text, its cloze numbers and its `mod`."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from msgspec import Struct

from drillbook.history.ledger.cloze_numbers import cloze_numbers
from drillbook.history.ledger.model import Entry, later
from drillbook.history.ledger.sealing import unsealed
from drillbook.history.selection import Selected
from drillbook.model.card import Card
from drillbook.model.card_kinds import DERIVED_KINDS
from drillbook.model.rendered_card import RenderedCard
from drillbook.model.schema import BUILT_IN


class Listed(Struct, frozen=True, gc=False):
    """A card with its entry in the ledger. `ordinals` are in the order of the card's siblings."""

    card: Card
    entry: Entry
    ordinals: Sequence[int]
    rendered: RenderedCard | None


class Issued(Listed, frozen=True):
    """A card as it goes into the package."""

    rendered: RenderedCard


@dataclass(frozen=True)
class Issuer:
    """Writes the entries of one build."""

    root: str
    now: int
    refreshes: Callable[[str], bool]  # takes a note's path
    reseeds: bool

    def issue(self, selected: Selected, described: Entry, before: Entry, follows: str) -> Listed:
        """`follows` is the guid of the card above it. A card in the deck comes back as `Issued`."""
        found, why_out = selected.found, selected.why_out
        sent = None if why_out else found.rendered
        entry, ordinals = self._entry(found.card, sent, described, before, follows, why_out)
        return (
            Issued(found.card, entry, ordinals, sent) if sent else Listed(found.card, entry, ordinals, found.rendered)
        )

    def _entry(
        self, shown: Card, sent: RenderedCard | None, card: Entry, before: Entry, follows: str, why_out: str
    ) -> tuple[Entry, Sequence[int]]:
        """A card that is left out keeps the digest and the `mod` with which it was last sent."""
        ordinals: Sequence[int] = card.ordinals
        siblings, digest, is_out = before.siblings, sent.digest if sent else "", sent is None
        if card.siblings:
            before = unsealed(before, card)
            numbers = cloze_numbers(before, card)
            by_number = {deletion.number: deletion for deletion in before.siblings}
            by_number.update((n, each._replace(number=n)) for n, each in zip(numbers, card.siblings, strict=True))
            ordinals, siblings = [number - 1 for number in numbers], tuple(sorted(by_number.values()))
            digest = hashlib.sha256(f"{digest}{numbers}".encode()).hexdigest()[:16]
        live, refreshes = tuple(sorted(ordinals)), self.refreshes(card.source)
        deck, is_unsent = "::".join((self.root, *shown.placement.deck)), is_out and not before.was_sent
        digest = "" if is_unsent else before.digest if is_out else digest
        was = (before.text, before.deck, before.ordinals, before.siblings, before.digest, before.retired)
        if not refreshes and was == (card.text, deck, live, siblings, digest, is_out):
            # New surroundings are no reason for this line to win a merge.
            if (before.follows, before.anchor, before.is_set_aside) != (follows, card.anchor, is_out) or is_out:
                before = before._replace(follows=follows, anchor=card.anchor, is_set_aside=is_out, why_out=why_out)
            return before, ordinals
        is_news = sent is not None and digest != before.digest and not self._is_only_restyled(shown, sent, card, before)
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
        return entry, ordinals

    def _is_only_restyled(self, shown: Card, sent: RenderedCard, card: Entry, before: Entry) -> bool:
        """Whether a card of format 1 differs only in how we show it.

        A plain import of it would replace the user's tags, so its `mod` stays. The add-on goes by the digest.
        """
        if before.follows or not before.digest or before.retired or shown.findings or sent.media:
            return False
        if card.kind == "drill":
            return card.key.startswith(BUILT_IN) and not self.reseeds
        is_as_written = card.front == before.front or card.kind in DERIVED_KINDS
        is_whole = "![[" not in shown.front + shown.back
        hides_the_same = [each.answer for each in card.siblings] == [each.answer for each in before.deletions]
        is_in_place = (card.source, card.back, len(card.ordinals)) == (before.source, before.back, len(before.ordinals))
        return is_as_written and is_whole and hides_the_same and is_in_place
