"""The fields of an Anki note, and the record in one of them from which a lost ledger is recovered."""

from binascii import b2a_base64, crc32
from typing import Any

from msgspec import json

from drillbook.deck.apkg.note_types import SPARE_FIELDS
from drillbook.deck.order.course import Course
from drillbook.deck.render.anki_text import numbered
from drillbook.deck.render.links import with_vault
from drillbook.history.issuing import Issued
from drillbook.history.model import Choices
from drillbook.history.sealing import shareable_deletions
from drillbook.notes.vault.text import nfc


def shown_fields(issued: Issued, choices: Choices) -> list[str]:
    """The first fields of its note type, which are all that a card shows."""
    fields = with_vault("\x1f".join(issued.face.fields), choices.vault, choices.folder).split("\x1f")
    if issued.entry.kind == "cloze":
        fields[0] = numbered(fields[0], [ordinal + 1 for ordinal in issued.ordinals])
    return fields


def note_fields(issued: Issued, choices: Choices, course: Course) -> list[str]:
    fields = shown_fields(issued, choices)
    return [*fields, issued.entry.guid, _origin(issued, choices, course, fields), *[""] * len(SPARE_FIELDS)]


def _origin(issued: Issued, choices: Choices, course: Course, fields: list[str]) -> str:
    """Base64, so that neither Anki's editor nor its search meddles with it."""
    entry = issued.entry
    record: dict[str, Any] = {
        "format": 2,
        "root": choices.root,
        "vault": choices.vault,
        "hash": entry.digest,
        "card": (*entry.text, entry.ordinals, shareable_deletions(entry)),
        "deck": entry.deck,
        "tags": issued.face.card.tags,
        "mod": entry.mod,
        "position": course.positions[entry.guid],
        # By these the add-on knows which fields were edited in Anki, which stores them in NFC.
        "sent": list(map(crc32, nfc("\x1f".join(fields)).encode().split(b"\x1f"))),
    }
    if entry.kind == "drill":
        record["drills"] = [choices.drills, choices.seed]
    if prerequisites := course.prerequisites.get(entry.guid):
        record["after"] = prerequisites
    if entry.refreshed:
        record["refreshed"] = entry.refreshed
    if choices.folder:
        record["folder"] = choices.folder
    return b2a_base64(json.encode(record), newline=False).decode()
