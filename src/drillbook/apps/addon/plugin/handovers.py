"""Finds the cards whose schedules ours should take: another plugin's, and ours that live on in another note."""

from __future__ import annotations

import html
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from anki.collection import Collection
from anki.notes import NoteId
from anki.utils import ids2str

from .holdings import CardInAnki, NoteInAnki, cards_of, rows
from .package import Package
from .review_log import ReviewLog
from .schema import FIELD_SEPARATOR, SentCard

REPLACED_TAG = "drillbook::replaced"
_CLOZE = re.compile(r"\{\{c(\d+)::(.*?)(?:::.*?)?\}\}", re.DOTALL)
_MARKUP = re.compile(r"</?[a-zA-Z][^<>]*>|!\[\[[^\[\]]*\]\]|(?<=\])\([^()]*\)")
_WORD = re.compile(r"[^\W_]+")
_ALIKE, _WHOLE = 0.5, 0.9


class Handover(NamedTuple):
    """A card whose schedule one of ours may take."""

    giver: CardInAnki
    guid: str  # of our note, which may not have been imported yet
    ordinal: int


class Duplicate(NamedTuple):
    """A note that another plugin made of one of our cards."""

    id: NoteId
    is_replaced: bool
    handovers: list[Handover]


def inherited(held: dict[str, NoteInAnki], package: Package) -> Iterator[Handover]:
    """The cards that ours continue. One may have gone through several notes between two updates."""
    givers = {
        (guid, each.ordinal): (each.from_guid, each.from_ordinal)
        for guid, inheritances in package.manifest.inherits.items()
        for each in inheritances
    }
    for guid, ordinal in givers:
        earlier, asked = (guid, ordinal), {(guid, ordinal)}
        while guid in package.live and (earlier := givers.get(earlier, earlier)) not in asked:
            asked.add(earlier)
            cards = held[earlier[0]].cards if earlier[0] in held else []
            yield from (Handover(card, guid, ordinal) for card in cards if card.ordinal == earlier[1])


def duplicates(col: Collection, held: dict[str, NoteInAnki], package: Package) -> list[Duplicate]:
    """Finds other plugins' notes by the ids that Flashcards and Obsidian_to_Anki write beside a card."""
    claims = defaultdict(list)
    for guid, ids in package.manifest.other_plugins.items():
        for note in ids:
            claims[note].append(guid)
    query = f"SELECT id, guid, flds, tags FROM notes WHERE id IN {ids2str(claims)}"
    theirs = [(note, text, tags) for note, guid, text, tags in rows(col, query) if guid not in held]
    cards, found = cards_of(col, (note for note, _, _ in theirs)), []
    for note, text, tags in theirs:
        # An id may have been pasted along with a card that was then rewritten.
        sent = {guid: package.notes[guid].origin.card for guid in claims[note]}
        guid = max(sent, key=lambda guid: _likeness(text, f"{sent[guid].front} {sent[guid].back}"))
        by_ordinal = {card.ordinal: card for card in cards[note]}
        pairs = _counterparts(text, sent[guid])
        if handovers := [Handover(by_ordinal[old], guid, new) for old, new in pairs if old in by_ordinal]:
            found.append(Duplicate(note, REPLACED_TAG in tags.split(), handovers))
    return found


def _counterparts(their_text: str, ours: SentCard) -> Iterator[tuple[int, int]]:
    """Their ordinal and ours. Plugins number clozes as they like, so those are known by what they hide."""
    hidden = defaultdict(list)
    for number, text in _CLOZE.findall(their_text):
        hidden[int(number) - 1].append(text)
    if ours.kind != "cloze":
        if not hidden and (_share_in(ours.front, their_text) >= _WHOLE or _share_in(ours.back, their_text) >= _ALIKE):
            first_field = their_text.partition(FIELD_SEPARATOR)[0]
            is_turned = len(ours.ordinals) > 1 and _likeness(first_field, ours.back) > _likeness(
                first_field, ours.front
            )
            yield from ((1 - ordinal if is_turned else ordinal, ordinal) for ordinal in ours.ordinals)
        return
    for ordinal, text in ours.hidden.items():
        likeness = {
            old: max(_likeness(text, part) for part in [*parts, " ".join(parts)]) for old, parts in hidden.items()
        }
        best = max(likeness, key=lambda old: (likeness[old], old == ordinal), default=None)
        if best is not None and likeness[best] >= _ALIKE:
            yield best, ordinal


def _likeness(one: str, other: str) -> float:
    words = _words(one), _words(other)
    return 2 * len(words[0] & words[1]) / sum(map(len, words)) if any(words) else 1


def _share_in(part: str, whole: str) -> float:
    words = _words(part)
    return len(words & _words(whole)) / len(words) if words else 1


def _words(text: str) -> set[str]:
    """Less those in tags and in the addresses of links and pictures, which each plugin writes in its own way."""
    return set(_WORD.findall(html.unescape(_MARKUP.sub(" ", text)).casefold()))


def is_due(handover: Handover, heir: CardInAnki | None, log: ReviewLog) -> bool:
    """Whether to hand a schedule over. The one with more reviews is kept, unless the user has just set ours back."""
    giver = handover.giver
    reps = giver.reps + len(log.uncounted(giver))
    if giver.is_new and reps == giver.reps:
        return False
    return heir is None or ((heir.is_new or reps > heir.reps) and not log.was_set_back(heir.id))
