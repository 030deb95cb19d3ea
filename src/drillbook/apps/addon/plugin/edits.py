"""Text that the user typed into our notes in Anki. It stays until the note's own text changes."""

from __future__ import annotations

import hashlib
import re
import unicodedata
import zlib
from typing import Any, NamedTuple
from urllib.parse import quote

from .holdings import HeldNote, SentCard
from .package import Incoming

_TEXT_FIELDS = ("Front", "Back", "Text", "Extra", "Question", "Solution")
_LAST_HASHED = "Findings"
_CLOZE_NUMBER = re.compile(r"(?<=\{\{c)\d+(?=::)|(?<=[\" ]hide-)\d+")
_VAULT, _NUMBER = "\ufdd4", "\ufdd6"  # what stood for the vault's name and a cloze's number when format 1 was hashed


class Edit(NamedTuple):
    origin: dict[str, Any]  # of the note as the vault has it now
    field: str  # by its name in the user's note type
    typed: str
    from_note: str
    is_kept: bool


def edits_of(note: HeldNote, incoming: Incoming) -> list[Edit]:
    if not note.origin:
        return []
    names, values = incoming.names_in(note.note_type), incoming.values
    if "sent" in note.origin:
        edited = [i for i, sent in enumerate(note.origin["sent"]) if _checksum(note.fields.get(names[i], "")) != sent]
    else:
        edited = _perhaps_edited_in_format_1(note, incoming, names)
    edited = [i for i in edited if names[i] in note.fields and _checksum(note.fields[names[i]]) != _checksum(values[i])]
    if not edited:
        return []
    origin = incoming.origin
    is_refreshed = origin.get("refreshed", 0) > note.origin.get("refreshed", 0)
    stays = not is_refreshed and _has_the_same_text(note, incoming.card)
    # What was typed into a field that we leave empty contradicts nothing in the note.
    return [
        Edit(origin, names[i], note.fields[names[i]], values[i], stays or not (values[i] or is_refreshed))
        for i in edited
    ]


def _checksum(text: str) -> int:
    return zlib.crc32(unicodedata.normalize("NFC", text).encode())


def _has_the_same_text(note: HeldNote, now: SentCard) -> bool:
    was = SentCard(*note.origin["card"])
    had_our_prompt = note.origin["format"] == 1 and was.kind in ("callout", "formula", "step")
    same_front = was.front.startswith(now.front[:400]) if had_our_prompt else was.front == now.front
    return same_front and (was.back, was.hidden) == (now.back, now.hidden)


def _perhaps_edited_in_format_1(note: HeldNote, incoming: Incoming, names: list[str]) -> list[int]:
    """Format 1 hashed all fields as one, so it says only whether any was edited."""
    hashed = [note.fields.get(name, "") for name in names[: incoming.names.index(_LAST_HASHED) + 1]]
    text = "\x1f".join([*hashed, *note.origin["tags"]])
    text = text.replace(f"?vault={quote(note.origin['vault'], safe='')}&amp;", f"?vault={_VAULT}&amp;")
    if note.origin["hash"] in _hashes_in_format_1(text, SentCard(*note.origin["card"]).kind):
        return []
    return [index for index, name in enumerate(incoming.names) if name in _TEXT_FIELDS]


def _hashes_in_format_1(text: str, kind: str) -> list[str]:
    if kind != "cloze":
        return [_hash(text)]
    in_reading_order = list(dict.fromkeys(map(int, _CLOZE_NUMBER.findall(text))))
    return [
        _hash(f"{_hash(_unnumbered(text, numbers))}{numbers}")
        for numbers in (in_reading_order, sorted(in_reading_order))
    ]


def _unnumbered(text: str, numbers: list[int]) -> str:
    return _CLOZE_NUMBER.sub(lambda found: f"{_NUMBER}{numbers.index(int(found[0]))}{_NUMBER}", text)


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
