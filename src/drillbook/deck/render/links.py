"""Links that open a note in Obsidian."""

from functools import lru_cache
from urllib.parse import quote

from drillbook.model.rendered_card import FOLDER_MARK
from drillbook.model.schema import VAULT_MARK


@lru_cache(maxsize=4096)
def link_url(target: str, anchor: str = "") -> str:
    """Escaped for an attribute. The vault's name is filled in last, so that renaming the vault changes no card."""
    target = target.removesuffix(".md") + (f"#{anchor}" if anchor else "")
    return f"obsidian://open?vault={VAULT_MARK}&amp;file={_quoted(target)}"


def note_url(source: str, anchor: str = "") -> str:
    """A link is written for Obsidian's whole vault, but a source is a path from our root, which may lie deeper."""
    return link_url(source, anchor).replace("file=", f"file={FOLDER_MARK}", 1)


@lru_cache(maxsize=16)
def _quoted(text: str) -> str:
    return quote(text, safe="", errors="replace")


def with_vault(html: str, vault_name: str, folder: str) -> str:
    """Fills in the vault's name and our folder in every link."""
    return html.replace(VAULT_MARK, _quoted(vault_name)).replace(FOLDER_MARK, _quoted(folder))
