"""Lists what was typed in Anki, so that it can be carried into the notes."""

from __future__ import annotations

import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from html import escape
from pathlib import Path

from .links import note_link
from .stored_files import EditInAnki, StoredFile

EDITS_TITLE = "Edits Made in Anki"
_SHOWN = 200


def _replaced_edits(folder: Path) -> StoredFile[list[EditInAnki]]:
    return StoredFile(folder / "replaced-edits.json", list[EditInAnki])


def record_replaced(folder: Path, edits: Iterable[EditInAnki]) -> None:
    """Keeps the text that an update replaces, of which Anki has no trace once its undo is gone."""
    if new := [replace(edit, day=time.strftime("%Y-%m-%d")) for edit in edits]:
        file = _replaced_edits(folder)
        earlier = file.read()
        file.write([*(edit for edit in new if edit not in earlier), *earlier])


def edits_html(folder: Path, kept: Sequence[EditInAnki]) -> str:
    """The page of the edits that were replaced, and of those that are `kept`."""
    sections = {
        "Replaced, because the note changed too": _replaced_edits(folder).read(),
        "Kept until the note changes: carry these into it": kept,
    }
    parts = [
        f"<h3>{title}</h3>{''.join(map(_edit_html, edits[:_SHOWN]))}" for title, edits in sections.items() if edits
    ]
    return "".join(parts) or "<p>You have edited no card of Drillbook's in Anki.</p>"


def _edit_html(edit: EditInAnki) -> str:
    card = edit.origin.card
    where = [note_link(edit.origin, card.source), escape(card.front[:80]), escape(edit.field), edit.day]
    sides = f"In Anki: <b>{escape(edit.typed[:5000])}</b><br>In the note: {escape(edit.from_note[:5000])}"
    return f"<p>{' · '.join(filter(None, where))}<br>{sides}</p>"
