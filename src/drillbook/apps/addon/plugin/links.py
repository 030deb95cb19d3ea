"""Links that open a note in Obsidian."""

from __future__ import annotations

from html import escape
from urllib.parse import quote

from .schema import Origin


def note_address(vault: str, file: str) -> str:
    return f"obsidian://open?vault={quote(vault, safe='')}&file={quote(file, safe='')}"


def file_link(vault: str, file: str, title: str) -> str:
    """A link in HTML. Without a vault it is the title alone."""
    return f'<a href="{escape(note_address(vault, file))}">{escape(title)}</a>' if vault else escape(title)


def note_link(origin: Origin, title: str) -> str:
    """A link to the note that a card comes from. A built-in drill may have no note, and then no link."""
    source = origin.card.source
    return file_link(origin.vault if source else "", origin.folder + source, title)
