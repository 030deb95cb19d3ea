"""The Drillbook notes and cards that a collection holds."""

from __future__ import annotations

import base64
import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from anki.cards import CardId
from anki.collection import Collection
from anki.consts import CARD_TYPE_NEW, QUEUE_TYPE_SUSPENDED
from anki.decks import DeckId
from anki.models import NotetypeDict
from anki.notes import NoteId
from anki.utils import ids2str

from .marks import DROPPED_TAG, RETIRED, RETIRED_TAG, WAITING, WAITING_TAG, marks_in

ORIGIN = "DrillbookOrigin"
_CARDS = f"""SELECT id, nid, ord, CASE odid WHEN 0 THEN did ELSE odid END, odid, queue, data,
    (SELECT tags LIKE '% {WAITING_TAG} %' FROM notes WHERE notes.id = nid), type, due, ivl, reps, mod FROM cards"""


class HeldCard(NamedTuple):
    id: CardId
    note: NoteId
    ordinal: int
    home: DeckId  # also while it is in a filtered deck
    is_filtered: bool
    suspended: bool
    type: int
    due: int  # of a new card, its position
    interval: int  # in days
    reps: int
    mod: int
    marks: dict[str, Any]
    review_time: int  # of its last review; 0 if it has none, or if this version of Anki stores none

    @property
    def is_new(self) -> bool:
        return self.type == CARD_TYPE_NEW


class HeldNote(NamedTuple):
    """`origin` is what Drillbook last sent: the vault, the source, the content's hash, the deck and the tags."""

    id: NoteId
    mod: int
    origin: dict[str, Any]
    cards: list[HeldCard]
    note_type: NotetypeDict
    fields: dict[str, str]


class SentCard(NamedTuple):
    """What the ledger knew a note by when it was sent: `card` in its origin."""

    kind: str
    source: str
    heading: str
    front: str
    back: str
    key: str
    ordinals: list[int]
    deletions: list[list[Any]]  # a number, its hidden text, and the words before and after

    @property
    def hidden(self) -> dict[int, str]:
        """The hidden text of each ordinal that is in use."""
        return {number - 1: text for number, text, *_ in self.deletions if number - 1 in self.ordinals}


def rows(col: Collection, query: str, *arguments: int | str) -> list[Any]:
    assert col.db
    return list(col.db.all(query, *arguments))


def _our_note_types(col: Collection) -> list[tuple[NotetypeDict, list[str]]]:
    """Each with the names of its fields."""
    named = ((note_type, col.models.field_names(note_type)) for note_type in col.models.all())
    return [(note_type, names) for note_type, names in named if ORIGIN in names]


def held_notes(col: Collection) -> dict[str, HeldNote]:
    """By guid."""
    notes, tags = {}, {}
    query = "SELECT guid, id, mod, flds, tags FROM notes WHERE mid = ?"
    for note_type, names in _our_note_types(col):
        for guid, note, mod, text, its_tags in rows(col, query, note_type["id"]):
            fields = dict(zip(names, text.split("\x1f")))
            sent = decoded(fields.get(ORIGIN, ""))
            notes[guid] = HeldNote(note, max(mod, sent.get("mod", 0)), sent, [], note_type, fields)
            tags[note] = its_tags
    cards = cards_of(col, tags)
    for held in notes.values():
        for card in cards[held.id]:
            if card.suspended and _is_tagged_as_retired(card, held, tags[held.id].casefold().split()):
                card.marks.setdefault(RETIRED, 1)
    return {guid: note._replace(cards=cards[note.id]) for guid, note in notes.items()}


def _is_tagged_as_retired(card: HeldCard, note: HeldNote, tags: list[str]) -> bool:
    if DROPPED_TAG in tags and note.origin and card.ordinal not in SentCard(*note.origin["card"]).ordinals:
        return True
    return RETIRED_TAG in tags


def note_ids(col: Collection) -> dict[str, int]:
    """Of our notes, by guid."""
    note_types = ids2str(note_type["id"] for note_type, _ in _our_note_types(col))
    return dict(rows(col, f"SELECT guid, id FROM notes WHERE mid IN {note_types}"))


def cards_where(col: Collection, condition: str) -> list[HeldCard]:
    """`condition` is SQL."""
    cards = []
    for row in rows(col, f"{_CARDS} WHERE {condition} ORDER BY nid, ord"):
        card, note, ordinal, home, filtered, queue, text, is_tagged_as_waiting, kind, due, interval, reps, mod = row
        data = json.loads(text) if text.startswith("{") else {}
        marks = marks_in(data["cd"]) if "cd" in data else {}
        if is_tagged_as_waiting:
            marks.setdefault(WAITING, 1)
        place = (card, note, ordinal, home, bool(filtered), queue == QUEUE_TYPE_SUSPENDED)
        cards.append(HeldCard(*place, kind, due, interval, reps, mod, marks, data.get("lrt", 0)))
    return cards


def cards_of(col: Collection, notes: Iterable[NoteId]) -> dict[NoteId, list[HeldCard]]:
    cards: dict[NoteId, list[HeldCard]] = {note: [] for note in notes}
    for card in cards_where(col, f"nid IN {ids2str(cards)}"):
        cards[card.note].append(card)
    return cards


def cards_by_guid(col: Collection, guids: set[str]) -> dict[str, list[HeldCard]]:
    query = "SELECT guid, id FROM notes WHERE guid IN (SELECT value FROM json_each(?))"
    notes = dict(rows(col, query, json.dumps(list(guids)))) if guids else {}
    cards = cards_of(col, notes.values())
    return {guid: cards[note] for guid, note in notes.items()}


def origins_of(col: Collection, notes: Iterable[NoteId]) -> dict[NoteId, dict[str, Any]]:
    """Quicker than `held_notes` for a few notes, as it reads no other field."""
    query = f"SELECT id, field_at_index(flds, ?) FROM notes WHERE mid = ? AND id IN {ids2str(notes)}"
    return {
        note: decoded(origin)
        for note_type, names in _our_note_types(col)
        for note, origin in rows(col, query, names.index(ORIGIN), note_type["id"])
    }


def encoded(origin: dict[str, Any]) -> str:
    return base64.b64encode(json.dumps(origin).encode()).decode()


def decoded(origin: str) -> dict[str, Any]:
    """Empty where the user has typed over the field."""
    try:
        record = json.loads(base64.b64decode(origin))
    except ValueError:
        return {}
    return record if isinstance(record, dict) and "card" in record else {}
