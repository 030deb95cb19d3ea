"""The Drillbook notes and cards that a collection holds."""

from __future__ import annotations

import base64
import json
from typing import Any, NamedTuple

from anki.cards import CardId
from anki.collection import Collection
from anki.decks import DeckId
from anki.notes import NoteId

ORIGIN = "DrillbookOrigin"
# Keys of a card's custom data, which Anki syncs and undoes with the card.
RETIRED = "dbOff"  # 1 if we suspended it, 0 if the user had already
PLACED = "dbDeck"  # a checksum of the deck that we last moved it to
_CARDS = "SELECT nid, id, ord, CASE odid WHEN 0 THEN did ELSE odid END, queue, type, data FROM cards"


class HeldCard(NamedTuple):
    id: CardId
    ordinal: int
    home: DeckId  # also while it is in a filtered deck
    suspended: bool
    is_new: bool
    marks: dict[str, Any]


class HeldNote(NamedTuple):
    """`origin` is what Drillbook last sent: the vault, the source, the content's hash, the deck and the tags."""

    id: NoteId
    mod: int
    origin: dict[str, Any]
    cards: list[HeldCard]


def rows(col: Collection, query: str, *arguments: int) -> list[Any]:
    assert col.db
    return list(col.db.all(query, *arguments))


def held_notes(col: Collection) -> dict[str, HeldNote]:
    """By guid."""
    notes = {}
    for note_type in col.models.all():
        names = col.models.field_names(note_type)
        if ORIGIN in names:
            query = "SELECT guid, id, mod, field_at_index(flds, ?) FROM notes WHERE mid = ?"
            for guid, note, mod, origin in rows(col, query, names.index(ORIGIN), note_type["id"]):
                sent = _decoded(origin)
                notes[guid] = HeldNote(note, max(mod, sent.get("mod", 0)), sent, [])
    by_id = {note.id: note for note in notes.values()}
    for note, card, ordinal, home, queue, kind, data in rows(col, _CARDS):
        if note in by_id:
            marks = json.loads(json.loads(data).get("cd") or "{}") if '"cd"' in data else {}
            by_id[note].cards.append(HeldCard(card, ordinal, home, queue == -1, kind == 0, marks))
    return notes


def _decoded(origin: str) -> dict[str, Any]:
    """Empty where the user has typed over the field."""
    try:
        record = json.loads(base64.b64decode(origin))
    except ValueError:
        return {}
    return record if isinstance(record, dict) and "card" in record else {}
