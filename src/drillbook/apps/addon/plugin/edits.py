"""Text that the user typed into our notes in Anki. It stays until the note's own text changes."""

from __future__ import annotations

import re
from urllib.parse import quote

from .holdings import NoteInAnki
from .package import Incoming
from .schema import (
    FIELD_SEPARATOR,
    FINDINGS_FIELD,
    KEPT_OF_A_LONG_TEXT,
    NUMBER_MARK,
    PROMPTED_KINDS,
    VAULT_MARK,
    Origin,
    SentCard,
    field_checksums,
    short_hash,
)
from .stored_files import EditInAnki

_TEXT_FIELDS_OF_FORMAT_1 = ("Front", "Back", "Text", "Extra", "Question", "Solution")
_CLOZE_NUMBER = re.compile(r"(?<=\{\{c)\d+(?=::)|(?<=[\" ]hide-)\d+")


def edits_of(note: NoteInAnki, incoming: Incoming) -> list[EditInAnki]:
    """What was typed into this note, where the package says otherwise."""
    if not (was := note.origin):
        return []
    names, values = incoming.names_in(note.note_type), incoming.values
    typed = [note.fields.get(name, "") for name in names]
    checksums = field_checksums(typed)
    if was.sent:
        edited = [index for index, sent in enumerate(was.sent) if checksums[index] != sent]
    else:
        edited = _perhaps_edited_in_format_1(was, typed, incoming.names)
    edited = [i for i in edited if names[i] in note.fields and [checksums[i]] != field_checksums([values[i]])]
    if not edited:
        return []
    origin = incoming.origin
    is_refreshed = origin.refreshed > was.refreshed
    stays = not is_refreshed and _has_the_same_text(was, origin.card)
    # What was typed into a field that we leave empty contradicts nothing in the note.
    return [
        EditInAnki("", origin, names[i], typed[i], values[i], stays or not (values[i] or is_refreshed)) for i in edited
    ]


def _has_the_same_text(sent: Origin, now: SentCard) -> bool:
    was = sent.card
    had_our_prompt = sent.format == 1 and was.kind in PROMPTED_KINDS
    same_front = was.front.startswith(now.front[:KEPT_OF_A_LONG_TEXT]) if had_our_prompt else was.front == now.front
    return same_front and (was.back, was.hidden) == (now.back, now.hidden)


def _perhaps_edited_in_format_1(sent: Origin, values: list[str], names: list[str]) -> list[int]:
    """Format 1 hashed all fields as one, so it says only whether any was edited."""
    text = FIELD_SEPARATOR.join([*values[: names.index(FINDINGS_FIELD) + 1], *sent.tags])
    text = text.replace(f"?vault={quote(sent.vault, safe='')}&amp;", f"?vault={VAULT_MARK}&amp;")
    if sent.hash in _hashes_in_format_1(text, sent.card.kind):
        return []
    return [index for index, name in enumerate(names) if name in _TEXT_FIELDS_OF_FORMAT_1]


def _hashes_in_format_1(text: str, kind: str) -> list[str]:
    if kind != "cloze":
        return [short_hash(text)]
    in_reading_order = list(dict.fromkeys(map(int, _CLOZE_NUMBER.findall(text))))
    return [
        short_hash(f"{short_hash(_unnumbered(text, numbers))}{numbers}")
        for numbers in (in_reading_order, sorted(in_reading_order))
    ]


def _unnumbered(text: str, numbers: list[int]) -> str:
    return _CLOZE_NUMBER.sub(lambda found: f"{NUMBER_MARK}{numbers.index(int(found[0]))}{NUMBER_MARK}", text)
