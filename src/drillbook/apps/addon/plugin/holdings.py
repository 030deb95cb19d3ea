"""The Drillbook notes and cards that a collection holds."""

from __future__ import annotations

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

from .marks import DROPPED_TAG, RETIRED_TAG, WAITING_TAG, Marks, marks_in
from .schema import FIELD_SEPARATOR, ORIGIN_FIELD, Origin, origin_in

_CARDS = f"""SELECT id, nid, ord, CASE odid WHEN 0 THEN did ELSE odid END, odid, queue, data,
    (SELECT tags LIKE '% {WAITING_TAG} %' FROM notes WHERE notes.id = nid), type, due, ivl, reps, mod FROM cards"""


class CardInAnki(NamedTuple):
    """A card in the collection."""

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
    marks: Marks
    review_time: int  # of its last review; 0 if it has none, or if this version of Anki stores none

    @property
    def is_new(self) -> bool:
        return self.type == CARD_TYPE_NEW

    @property
    def is_retired(self) -> bool:
        """Whether it has left the deck, and the add-on has dealt with that."""
        return self.marks.retired is not None


class NoteInAnki(NamedTuple):
    """One of our notes in the collection."""

    id: NoteId
    mod: int
    origin: Origin | None  # None where the user has typed over it
    cards: list[CardInAnki]
    note_type: NotetypeDict
    fields: dict[str, str]


def rows(col: Collection, query: str, *arguments: int | str) -> list[Any]:
    """The result of a query in SQL."""
    assert col.db
    return list(col.db.all(query, *arguments))


def _our_note_types(col: Collection) -> list[tuple[NotetypeDict, list[str]]]:
    """Each with the names of its fields."""
    named = ((note_type, col.models.field_names(note_type)) for note_type in col.models.all())
    return [(note_type, names) for note_type, names in named if ORIGIN_FIELD in names]


def held_notes(col: Collection) -> dict[str, NoteInAnki]:
    """All our notes in the collection, by guid."""
    notes, tags = {}, {}
    query = "SELECT guid, id, mod, flds, tags FROM notes WHERE mid = ?"
    for note_type, names in _our_note_types(col):
        for guid, note, mod, text, its_tags in rows(col, query, note_type["id"]):
            fields = dict(zip(names, text.split(FIELD_SEPARATOR)))
            sent = origin_in(fields.get(ORIGIN_FIELD, ""))
            notes[guid] = NoteInAnki(note, max(mod, sent.mod) if sent else mod, sent, [], note_type, fields)
            tags[note] = its_tags.casefold().split()
    cards = cards_of(col, tags)
    for held in notes.values():
        held.cards.extend(_retired_by_its_tag(card, held.origin, tags[held.id]) for card in cards[held.id])
    return notes


def _retired_by_its_tag(card: CardInAnki, origin: Origin | None, tags: list[str]) -> CardInAnki:
    """The card, with the mark that a tag of its note stands in for."""
    is_dropped = DROPPED_TAG in tags and origin is not None and card.ordinal not in origin.card.ordinals
    if card.suspended and not card.is_retired and (is_dropped or RETIRED_TAG in tags):
        return card._replace(marks=card.marks._replace(retired=1))
    return card


def note_ids(col: Collection) -> dict[str, int]:
    """The ids of our notes, by guid."""
    note_types = ids2str(note_type["id"] for note_type, _ in _our_note_types(col))
    return dict(rows(col, f"SELECT guid, id FROM notes WHERE mid IN {note_types}"))


def cards_where(col: Collection, condition: str) -> list[CardInAnki]:
    """The cards that meet a condition in SQL."""
    cards = []
    for row in rows(col, f"{_CARDS} WHERE {condition} ORDER BY nid, ord"):
        card, note, ordinal, home, filtered, queue, text, is_tagged_as_waiting, kind, due, interval, reps, mod = row
        data = json.loads(text) if text.startswith("{") else {}
        marks = marks_in(data["cd"]) if "cd" in data else Marks()
        if is_tagged_as_waiting and marks.waiting is None:
            marks = marks._replace(waiting=1)
        place = (card, note, ordinal, home, bool(filtered), queue == QUEUE_TYPE_SUSPENDED)
        cards.append(CardInAnki(*place, kind, due, interval, reps, mod, marks, data.get("lrt", 0)))
    return cards


def cards_of(col: Collection, notes: Iterable[NoteId]) -> dict[NoteId, list[CardInAnki]]:
    """The cards of each of these notes."""
    cards: dict[NoteId, list[CardInAnki]] = {note: [] for note in notes}
    for card in cards_where(col, f"nid IN {ids2str(cards)}"):
        cards[card.note].append(card)
    return cards


def cards_by_guid(col: Collection, guids: set[str]) -> dict[str, list[CardInAnki]]:
    """The cards of those of these notes that the collection holds."""
    query = "SELECT guid, id FROM notes WHERE guid IN (SELECT value FROM json_each(?))"
    notes = dict(rows(col, query, json.dumps(list(guids)))) if guids else {}
    cards = cards_of(col, notes.values())
    return {guid: cards[note] for guid, note in notes.items()}


def origins_of(col: Collection, notes: Iterable[NoteId]) -> dict[NoteId, Origin]:
    """The origins of those of a few notes that have one. Unlike `held_notes`, it reads no other field."""
    query = f"SELECT id, field_at_index(flds, ?) FROM notes WHERE mid = ? AND id IN {ids2str(notes)}"
    return {
        note: origin
        for note_type, names in _our_note_types(col)
        for note, text in rows(col, query, names.index(ORIGIN_FIELD), note_type["id"])
        if (origin := origin_in(text))
    }
