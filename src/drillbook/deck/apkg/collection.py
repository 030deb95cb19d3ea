"""The SQLite collection inside a package, written with genanki."""

import hashlib
import itertools
import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from datetime import UTC, date, datetime, time
from functools import cache
from pathlib import Path

import genanki

from drillbook.deck.apkg.fields import note_fields
from drillbook.deck.apkg.note_types import NOTE_TYPES, Design
from drillbook.deck.order.course import Course
from drillbook.history.issuing import Issued
from drillbook.history.ledger.model import Ledger, note_type_of
from drillbook.model.card import Schedule
from drillbook.model.schema import COLLECTION_CREATED, DAY, ID_FIELD, ORIGIN_FIELD, SPARE_FIELDS

_NOON = time(12, tzinfo=UTC)  # which is on that date in nearly every time zone
_QUICK = "PRAGMA page_size = 16384; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF"
_BATCH = 500  # notes
_SORTED_BY = 20  # characters; Anki fills this column anew on import
_UNSEARCHED = ("Variants", ORIGIN_FIELD)
_FOLDED = (*_UNSEARCHED, ID_FIELD, *SPARE_FIELDS)


class _Note(genanki.Note):  # type: ignore[misc]
    """Our fields are escaped and our tags hold no space, and genanki's checks of both are most of its time."""

    tags = sort_field = guid = None

    def _check_invalid_html_tags_in_fields(self) -> None:
        pass


class _Batch:
    """Stands in for a cursor while genanki writes, and passes its rows to SQLite many at a time."""

    def __init__(self, cursor: sqlite3.Cursor) -> None:
        self.cursor = cursor
        self.lastrowid: object = 0
        self.rows: dict[str, list[Sequence[object]]] = defaultdict(list)

    def execute(self, statement: str, row: Sequence[object]) -> None:
        self.rows[statement].append(row)
        self.lastrowid = row[0]

    def flush(self) -> None:
        for statement, rows in self.rows.items():
            self.cursor.executemany(statement, rows)
            rows.clear()


class _ScheduledCard(genanki.Card):  # type: ignore[misc]
    def __init__(self, ordinal: int, schedule: Schedule) -> None:
        super().__init__(ordinal)
        self.schedule = schedule

    def write_to_db(self, cursor: _Batch, *arguments: object) -> None:
        super().write_to_db(cursor, *arguments)
        known = self.schedule
        due = (date.fromisoformat(known.due) - COLLECTION_CREATED).days
        # FSRS reckons from the last review, which an SM-2 schedule gives only as its due date less its interval.
        reviewed = datetime.combine(date.fromisoformat(known.due), _NOON).timestamp() - known.interval * DAY
        reviewed = min(reviewed, datetime.now(UTC).timestamp())
        memory = {"s": known.stability, "d": known.difficulty} if known.stability else {}
        data = json.dumps({**memory, "lrt": known.last_review or max(1, int(reviewed))})
        row = (due, known.interval, known.ease * 10, known.reps, known.lapses, data)
        cursor.execute(
            "UPDATE cards SET type=2, queue=2, due=?, ivl=?, factor=?, reps=?, lapses=?, data=? WHERE id=?",
            (*row, cursor.lastrowid),
        )


_plain_card = cache(genanki.Card)


def _cards(ordinals: Sequence[int], schedules: Sequence[Schedule | None]) -> Iterable[genanki.Card]:
    """genanki's own guess at a note's cards can silently be none."""
    if not schedules:
        return map(_plain_card, ordinals)
    pairs = itertools.zip_longest(ordinals, schedules[: len(ordinals)])
    return [_ScheduledCard(ordinal, schedule) if schedule else _plain_card(ordinal) for ordinal, schedule in pairs]


def write_collection(
    path: Path, notes: Sequence[Issued], ledger: Ledger, course: Course, looks: Mapping[str, Design]
) -> None:
    """Makes the database that holds these notes, with their cards, decks and note types."""
    types = {kind: note_type_of(kind) for kind in {note.entry.kind for note in notes}}
    models = {name: _model(name, looks[name]) for name in NOTE_TYPES if name in types.values()}
    decks = _decks(note.entry.deck for note in notes)
    with closing(sqlite3.connect(path)) as connection:
        cursor = connection.executescript(_QUICK)
        # Given the decks, genanki would read and write the list of all of them again for each one.
        genanki.Package([]).write_to_db(cursor, 0, None)
        _describe(
            cursor, decks.values(), [model.to_json(ledger.note_types[name].mod, 1) for name, model in models.items()]
        )
        # An index is quicker to make at the end than to keep up row by row.
        indexes = cursor.execute("SELECT name, sql FROM sqlite_master WHERE type = 'index'").fetchall()
        cursor.executescript("".join(f"DROP INDEX {name};" for name, _ in indexes))
        ids, batch = _ids(notes), _Batch(cursor)
        for start in range(0, len(notes), _BATCH):
            for issued in notes[start : start + _BATCH]:
                card, entry, fields = issued.card, issued.entry, note_fields(issued, ledger, course)
                model, position = models[types[entry.kind]], course.positions[entry.guid]
                note = _Note(model, fields, fields[0][:_SORTED_BY], card.placement.tags, entry.guid, position)
                note.cards = _cards(issued.ordinals, card.plugin_history.schedules)
                note.write_to_db(batch, entry.mod, decks[entry.deck.casefold()].deck_id, ids)
            batch.flush()
        cursor.executescript(";".join(statement for _, statement in indexes))
        connection.commit()


def _ids(notes: Sequence[Issued]) -> Iterator[int]:
    """Anki shows an id as the time when the note was added, and refuses one from the future."""
    latest = max(note.entry.born for note in notes)
    return itertools.count(latest * 1000 - sum(1 + len(note.ordinals) for note in notes))


def _model(name: str, look: Design) -> genanki.Model:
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


def _decks(names: Iterable[str]) -> dict[str, genanki.Deck]:
    """With their parents, by lower-case name: to Anki, "Maths" and "maths" are one deck."""
    decks: dict[str, genanki.Deck] = {}
    for name in dict.fromkeys(names):
        parent = ""
        for part in name.split("::"):
            path = f"{parent}::{part}" if parent else part
            if (key := path.casefold()) not in decks:
                decks[key] = genanki.Deck(2**31 + int(hashlib.sha256(key.encode()).hexdigest()[:12], 16), path)
            parent = decks[key].name
    return decks


def _describe(cursor: sqlite3.Cursor, decks: Iterable[genanki.Deck], models: list[dict[str, object]]) -> None:
    settings, listed = map(json.loads, cursor.execute("SELECT conf, decks FROM col").fetchone())
    listed.update((str(deck.deck_id), deck.to_json()) for deck in decks)
    # With the creation date pinned to UTC, a due date means the same day in every time zone.
    settings.update(schedVer=2, creationOffset=0)
    by_id = {model["id"]: model for model in models}
    cursor.execute("UPDATE col SET conf=?, decks=?, models=?", tuple(map(json.dumps, (settings, listed, by_id))))
