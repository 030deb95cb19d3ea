"""Pairs the entries that a first reading left over with the cards of a second, so that no rule retires a held card."""

from collections.abc import Iterator, Sequence
from functools import cache

from msgspec.structs import replace

from drillbook.history.identity import describe
from drillbook.history.ledger.model import Entry
from drillbook.history.matching.matcher import Matching, match
from drillbook.history.pairing import Pairing
from drillbook.model.card import Card, Tier
from drillbook.model.card_content import Derived
from drillbook.model.card_kinds import DERIVED_KINDS
from drillbook.model.rendered_card import FoundCard
from drillbook.model.schema import BUILT_IN
from drillbook.notes.squeezed import squeezed
from drillbook.notes.vault.vault import reading_order

KEPT = "Drillbook would not make this card today, and keeps it because your deck has had it"


def lost_entries(pairing: Pairing) -> list[Entry]:
    """Those that our rules had formed, and that no card matches."""
    formed = (entry for entry in pairing.unpaired if entry.kind in (*DERIVED_KINDS, "drill") and entry.front)
    return [entry for entry in formed if not entry.key.startswith(BUILT_IN)]


def with_kept_cards(pairing: Pairing, again: Sequence[FoundCard]) -> Pairing:
    """Of the cards that a second reading gave, only those are taken that a lost entry matches."""
    if not (kept := list(_kept(pairing, again))):
        return pairing
    found = [*pairing.found, *(each for each, _ in kept)]
    cards = [*pairing.cards, *(describe(each.card) for each, _ in kept)]
    pairs = pairing.matching.pairs | {at: entry for at, (_, entry) in enumerate(kept, len(pairing.found))}
    with_kept, order_of = {each.card.source for each, _ in kept}, cache(reading_order)

    def place_in_the_vault(place: int) -> tuple[bool, tuple[str, str], bool, int]:
        card = found[place].card
        line = card.line if card.source in with_kept and card.kind != "drill" else 0
        return not card.source, order_of(card.source), card.kind == "drill", line

    order = sorted(range(len(found)), key=place_in_the_vault)
    moved, guids = {old: new for new, old in enumerate(order)}, {entry.guid for _, entry in kept}
    unsure = {place: entry for place, entry in pairing.matching.unsure.items() if entry.guid not in guids}
    by_place = (pairs, unsure, pairing.matching.lost_copies)
    return Pairing(
        [found[place] for place in order],
        [cards[place] for place in order],
        Matching(*({moved[place]: entry for place, entry in table.items()} for table in by_place)),
        [entry for entry in pairing.unpaired if entry.guid not in guids],
    )


def _kept(pairing: Pairing, again: Sequence[FoundCard]) -> Iterator[tuple[FoundCard, Entry]]:
    if not again:
        return
    lost, sources = {entry.guid: entry for entry in lost_entries(pairing)}, {each.card.source for each in again}
    had, paired_answers, new_answers = set[tuple[str, ...]](), set[tuple[str, str, str]](), set[tuple[str, str]]()
    for place, card in enumerate(pairing.cards):
        if card.source in sources:
            had.add(card.text)
            if place in pairing.matching.pairs:
                paired_answers.add((card.source, card.kind, squeezed(card.back)))
            elif pairing.found[place].card.tier is Tier.SURE and card.kind != "quote":
                new_answers.add((card.source, squeezed(card.back)))

    def is_free(card: Entry, entry: Entry, is_quoted: bool) -> bool:
        """Not where another card has taken over its answer, as after a copy was deleted."""
        was_alone = entry.anchor is None and not entry.retired  # an earlier release may have made both
        answer = squeezed(card.back)
        is_taken = (card.source, card.kind, answer) in paired_answers
        return (
            was_alone or card.kind == "drill" or not (is_taken or (is_quoted and (card.source, answer) in new_answers))
        )

    formed = [each for each in again if not _quoted_for(each.card) and describe(each.card).text not in had]
    for place, entry in sorted(match(list(lost.values()), [describe(each.card) for each in formed]).pairs.items()):
        if is_free(describe(formed[place].card), entry, is_quoted=False):
            yield _as_kept(formed[place]), lost.pop(entry.guid)
    for each in again:
        if (quoted := lost.get(_quoted_for(each.card))) and is_free(
            card := describe(each.card), quoted, is_quoted=True
        ):
            # Anki has it with its hints, which the ledger lacks, so it is not sent again while its text stays.
            if card.text == quoted.text and quoted.digest and each.rendered and not each.card.findings:
                each = FoundCard(each.card, replace(each.rendered, digest=quoted.digest))
            yield _as_kept(each), lost.pop(quoted.guid)


def _as_kept(found: FoundCard) -> FoundCard:
    has_its_reason = found.card.tier is Tier.SKIPPED and (found.card.findings or found.card.kind == "drill")
    return found if has_its_reason else found.with_tier(Tier.SKIPPED, KEPT)


def _quoted_for(card: Card) -> str:
    return card.content.quoted_for if isinstance(card.content, Derived) else ""
