"""Pairs the entries that a first reading left over with the cards of a second, so that no rule retires a held card."""

from collections.abc import Iterator, Sequence

from drillbook.cards.note_text import squeezed
from drillbook.history.identity import describe
from drillbook.history.matching import Matching, match
from drillbook.history.model import BUILT_IN, Entry
from drillbook.history.pairing import Pairing
from drillbook.model.card import Card, Tier
from drillbook.model.card_content import Derived
from drillbook.model.card_kinds import DERIVED_KINDS
from drillbook.model.rendered_card import RenderedCard

KEPT = "Drillbook would not make this card today, and keeps it because your deck has had it"


def lost_entries(pairing: Pairing) -> list[Entry]:
    """Those that our rules had formed, and that no card matches."""
    formed = (entry for entry in pairing.unpaired if entry.kind in (*DERIVED_KINDS, "drill") and entry.front)
    return [entry for entry in formed if not entry.key.startswith(BUILT_IN)]


def with_kept_cards(pairing: Pairing, again: Sequence[RenderedCard]) -> Pairing:
    """Of the faces that a second reading gave, only those are taken that a lost entry matches."""
    if not (found := list(_found(pairing, again))):
        return pairing
    notes = {source: place for place, source in enumerate(dict.fromkeys(card.source for card in pairing.cards))}
    faces = [*pairing.faces, *(face for face, _ in found)]
    cards = [*pairing.cards, *(describe(face.card) for face, _ in found)]
    pairs = pairing.matching.pairs | {at: entry for at, (_, entry) in enumerate(found, len(pairing.faces))}
    with_kept = {face.card.source for face, _ in found}

    def reading_order(place: int) -> tuple[int, str, bool, int]:
        card = faces[place].card
        line = card.line if card.source in with_kept and card.kind != "drill" else 0
        return notes.get(card.source, len(notes)), card.source, card.kind == "drill", line

    order = sorted(range(len(faces)), key=reading_order)
    moved, guids = {old: new for new, old in enumerate(order)}, {entry.guid for _, entry in found}
    unsure = {place: entry for place, entry in pairing.matching.unsure.items() if entry.guid not in guids}
    by_place = (pairs, unsure, pairing.matching.lost_copies)
    return Pairing(
        [faces[place] for place in order],
        [cards[place] for place in order],
        Matching(*({moved[place]: entry for place, entry in each.items()} for each in by_place)),
        [entry for entry in pairing.unpaired if entry.guid not in guids],
    )


def _found(pairing: Pairing, again: Sequence[RenderedCard]) -> Iterator[tuple[RenderedCard, Entry]]:
    if not again:
        return
    lost, sources = {entry.guid: entry for entry in lost_entries(pairing)}, {face.card.source for face in again}
    had, answers, paired_answers = set[tuple[str, ...]](), set[tuple[str, str]](), set[tuple[str, str]]()
    for place, card in enumerate(pairing.cards):
        if card.source in sources:
            had.add(card.text)
            (paired_answers if place in pairing.matching.pairs else answers).add((card.source, squeezed(card.back)))
    answers |= paired_answers

    def is_free(card: Entry, entry: Entry, taken: set[tuple[str, str]]) -> bool:
        """Not where another card has taken over its answer, as after a copy was deleted."""
        was_alone = entry.anchor is None and not entry.retired  # an earlier release may have made both
        return was_alone or card.kind == "drill" or (card.source, squeezed(card.back)) not in taken

    formed = [face for face in again if not _quoted_for(face.card) and describe(face.card).text not in had]
    for place, entry in sorted(match(list(lost.values()), [describe(face.card) for face in formed]).pairs.items()):
        if is_free(describe(formed[place].card), entry, paired_answers):
            yield _as_kept(formed[place]), lost.pop(entry.guid)
    for face in again:
        if (quoted := lost.get(_quoted_for(face.card))) and is_free(card := describe(face.card), quoted, answers):
            # Anki has it with its hints, which the ledger lacks, so it is not sent again while its text stays.
            if card.text == quoted.text and quoted.digest and not face.card.findings:
                face = face._replace(digest=quoted.digest)
            yield _as_kept(face), lost.pop(quoted.guid)


def _as_kept(face: RenderedCard) -> RenderedCard:
    has_its_reason = face.card.tier is Tier.SKIPPED and (face.card.findings or face.card.kind == "drill")
    return face if has_its_reason else face._replace(card=face.card.with_tier(Tier.SKIPPED, KEPT))


def _quoted_for(card: Card) -> str:
    return card.content.quoted_for if isinstance(card.content, Derived) else ""
