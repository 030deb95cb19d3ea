"""The cards that have left the deck. They are read from the collection, so the list outlives a restart, and syncs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from .holdings import CardInAnki, NoteInAnki
from .links import note_link
from .schema import SentCard
from .survey import Work


class Departure(NamedTuple):
    """A card that has left the deck."""

    guid: str
    link: str  # to its note, as HTML. It and `front` are empty if the user has typed over the note's origin
    front: str
    reason: str  # empty where the whole Anki note has left, for which the build gives the reason
    is_new: bool  # this update suspended it


def departures(held: Mapping[str, NoteInAnki], works: Sequence[Work]) -> list[Departure]:
    """Those of this update, and then the earlier ones that are still suspended, the latest first."""
    leaving = {card.id for work in works for _, card, _ in work.retirements}
    returning = {card.id for work in works for _, card in work.returns}
    live = {guid for work in works for guid in work.package.live}
    cards = [
        (guid, card)
        for guid, note in held.items()
        for card in note.cards
        if card.id in leaving or (card.is_retired and card.suspended and card.id not in returning)
        if any(work.package.knows(guid) for work in works)
    ]
    cards.sort(key=lambda pair: (0, 0) if pair[1].id in leaving else (1, -pair[1].mod))
    return [_departure(guid, held[guid], card, guid in live, card.id in leaving) for guid, card in cards]


def _departure(guid: str, note: NoteInAnki, card: CardInAnki, note_stays: bool, is_new: bool) -> Departure:
    if not note.origin:
        return Departure(guid, "", "", "this part of the card is no longer in the note" if note_stays else "", is_new)
    sent = note.origin.card
    reason = _why_dropped(sent, card.ordinal) if note_stays else ""
    return Departure(guid, note_link(note.origin, sent.source), sent.front, reason, is_new)


def _why_dropped(sent: SentCard, ordinal: int) -> str:
    if sent.kind != "cloze":
        return "the note no longer asks it in reverse" if ordinal else "the note now asks it only in reverse"
    cloze = f"the cloze “{sent.hidden[ordinal]}”" if ordinal in sent.hidden else f"cloze {ordinal + 1}"
    return f"{cloze} is no longer in this paragraph"
