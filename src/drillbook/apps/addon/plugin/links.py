"""Links that open a note in Obsidian."""

from __future__ import annotations

from html import escape
from urllib.parse import quote

from .schema import Origin


def file_link(vault: str, file: str, title: str) -> str:
    """A link in HTML. Without a vault it is the title alone."""
    address = f"obsidian://open?vault={quote(vault, safe='')}&amp;file={quote(file, safe='')}"
    return f'<a href="{address}">{escape(title)}</a>' if vault else escape(title)


def note_link(origin: Origin, title: str) -> str:
    """A link to the note that a card comes from. A built-in drill may have no note, and then no link."""
    source = origin.card.source
    return file_link(origin.vault if source else "", origin.folder + source, title)
