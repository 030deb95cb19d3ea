"""Lists what was typed in Anki, so that it can be carried into the notes."""

from __future__ import annotations

import time
from collections.abc import Iterable
from html import escape
from pathlib import Path
from typing import Any

from .edits import Edit
from .holdings import SentCard
from .links import note_link
from .stored_files import read_json, reading, write_json

EDITS_TITLE = "Edits Made in Anki"
_FILE = "replaced-edits.json"
_SHOWN = 200


def record_replaced(folder: Path, edits: Iterable[Edit]) -> None:
    """Anki keeps no trace of the text after its undo is gone, so this file does."""
    if new := [{"day": time.strftime("%Y-%m-%d"), **edit._asdict()} for edit in edits]:
        earlier = read_json(folder / _FILE, [])
        write_json(folder / _FILE, [*(edit for edit in new if edit not in earlier), *earlier])


def edits_html(folder: Path, kept: Iterable[Edit]) -> str:
    with reading(folder / _FILE, []) as replaced:
        sections = {"Replaced, because the note changed too": [_edit_html(edit) for edit in replaced[:_SHOWN]]}
    sections["Kept until the note changes: carry these into it"] = [_edit_html(each._asdict()) for each in kept]
    parts = [f"<h3>{heading}</h3>{''.join(edits[:_SHOWN])}" for heading, edits in sections.items() if edits]
    return "".join(parts) or "<p>You have edited no card of Drillbook's in Anki.</p>"


def _edit_html(edit: dict[str, Any]) -> str:
    card = SentCard(*edit["origin"]["card"])
    where = [
        note_link(edit["origin"], card.source),
        escape(card.front[:80]),
        escape(edit["field"]),
        edit.get("day", ""),
    ]
    sides = f"In Anki: <b>{escape(edit['typed'][:5000])}</b><br>In the note: {escape(edit['from_note'][:5000])}"
    return f"<p>{' · '.join(filter(None, where))}<br>{sides}</p>"
