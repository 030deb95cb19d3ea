"""Links that open a note in Obsidian."""

from __future__ import annotations

from html import escape
from typing import Any
from urllib.parse import quote

from .holdings import SentCard


def file_link(vault: str, file: str, title: str) -> str:
    """HTML. Without a vault it is the title alone."""
    address = f"obsidian://open?vault={quote(vault, safe='')}&amp;file={quote(file, safe='')}"
    return f'<a href="{address}">{escape(title)}</a>' if vault else escape(title)


def note_link(origin: dict[str, Any], title: str) -> str:
    """A built-in drill may have no note, and then no link."""
    source = SentCard(*origin["card"]).source
    return file_link(origin["vault"] if source else "", origin.get("folder", "") + source, title)
