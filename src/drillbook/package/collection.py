"""The SQLite collection inside a package, written with genanki."""

import hashlib
import itertools
import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from datetime import date
from typing import Any

import genanki

from drillbook.cards.card import Schedule
from drillbook.ledger.model import Ledger, note_type_of
from drillbook.ledger.reconcile import Issued
from drillbook.ledger.searches import ID_FIELD
from drillbook.package.fields import note_fields
from drillbook.package.note_types import NOTE_TYPES, ORIGIN_FIELD, SPARE_FIELDS, Design

_CREATED = date(2014, 9, 19)  # genanki's collection; a review is due so many days after it
_UNSEARCHED = ("Variants", ORIGIN_FIELD)
_FOLDED = (*_UNSEARCHED, ID_FIELD, *SPARE_FIELDS)


class _Note(genanki.Note):  # type: ignore[misc]
    def _check_invalid_html_tags_in_fields(self) -> None:
        """Our fields are escaped already, and genanki's search for stray tags is most of its time."""


class _Card(genanki.Card):  # type: ignore[misc]
    def __init__(self, ordinal: int, schedule: Schedule | None) -> None:
        super().__init__(ordinal)
        self.schedule = schedule

    def write_to_db(self, cursor: sqlite3.Cursor, *arguments: Any) -> None:
        super().write_to_db(cursor, *arguments)
        if (schedule := self.schedule) is not None:
            memory = {"s": schedule.stability, "d": schedule.difficulty, "lrt": schedule.last_review or None}
            cursor.execute(
                "UPDATE cards SET type=2, queue=2, due=?, ivl=?, factor=?, reps=?, lapses=?, data=? WHERE id=?",
                (
                    (date.fromisoformat(schedule.due) - _CREATED).days,
                    schedule.interval,
                    schedule.ease * 10,
                    schedule.reps,
                    schedule.lapses,
                    json.dumps(memory) if schedule.stability else "",
                    cursor.lastrowid,
                ),
            )


def collection_bytes(notes: Sequence[Issued], ledger: Ledger, looks: Mapping[str, Design]) -> bytes:
    used = {note_type_of(note.entry.kind) for note in notes}
    models = {name: _model(name, looks[name]) for name in NOTE_TYPES if name in used}
    decks = _decks(note.entry.deck for note in notes)
    with closing(sqlite3.connect(":memory:")) as connection:
        cursor = connection.cursor()
        # Given the decks, genanki would read and write the list of all of them again for each one.
        genanki.Package([]).write_to_db(cursor, 0, None)
        _describe(
            cursor, decks.values(), [model.to_json(ledger.note_types[name].mod, 1) for name, model in models.items()]
        )
        ids = _ids(notes)
        for position, (face, entry, ordinals) in enumerate(notes, start=1):
            fields = note_fields(notes[position - 1], ledger.choices)
            note = _Note(
                models[note_type_of(entry.kind)], fields, fields[0][:200], face.card.tags, entry.guid, position
            )
            # genanki's own guess at a note's cards can silently be none.
            note.cards = list(map(_Card, ordinals, itertools.chain(face.card.schedules, itertools.repeat(None))))
            note.write_to_db(cursor, entry.mod, decks[entry.deck.casefold()].deck_id, ids)
        connection.commit()
        return connection.serialize()


def _ids(notes: Sequence[Issued]) -> Iterator[int]:
    """Anki shows an id as the time when the note was added, and refuses one from the future."""
    latest = max(note.entry.born for note in notes)
    return itertools.count(latest * 1000 - sum(1 + len(note.ordinals) for note in notes))


def _model(name: str, look: Design) -> Any:
    note_type = NOTE_TYPES[name]
    fields = [
        {
            "name": field,
            "id": note_type.id * 100 + index,
            "collapsed": field in _FOLDED,
            "excludeFromSearch": field in _UNSEARCHED,
        }
        for index, field in enumerate(note_type.fields)
    ]
    templates = [
        {"name": template, "id": note_type.id * 100 + 50 + index, "qfmt": front, "afmt": back}
        for index, (template, (front, back)) in enumerate(zip(note_type.templates, look.sides, strict=True))
    ]
    model = genanki.Model(note_type.id, note_type.name, fields, templates, look.css, int(name == "cloze"))
    # Which fields a card needs. Anki works it out anew on import, so genanki need not.
    model._req = [[index, "any", [0]] for index in range(len(templates))]
    return model


def _decks(names: Iterable[str]) -> dict[str, Any]:
    """With their parents, by lower-case name: to Anki, "Maths" and "maths" are one deck."""
    decks: dict[str, Any] = {}
    for name in dict.fromkeys(names):
        parent = ""
        for part in name.split("::"):
            path = f"{parent}::{part}" if parent else part
            if (key := path.casefold()) not in decks:
                decks[key] = genanki.Deck(2**31 + int(hashlib.sha256(key.encode()).hexdigest()[:12], 16), path)
            parent = decks[key].name
    return decks


def _describe(cursor: sqlite3.Cursor, decks: Iterable[Any], models: list[dict[str, Any]]) -> None:
    settings, listed = map(json.loads, cursor.execute("SELECT conf, decks FROM col").fetchone())
    listed.update((str(deck.deck_id), deck.to_json()) for deck in decks)
    # With the creation date pinned to UTC, a due date means the same day in every time zone.
    settings.update(schedVer=2, creationOffset=0)
    by_id = {model["id"]: model for model in models}
    cursor.execute("UPDATE col SET conf=?, decks=?, models=?", tuple(map(json.dumps, (settings, listed, by_id))))
