"""Links that open a note in Obsidian."""

from functools import lru_cache
from urllib.parse import quote

from drillbook.render.anki_text import VAULT


@lru_cache(maxsize=4096)
def obsidian_url(source: str, anchor: str = "") -> str:
    """Escaped for an attribute. The vault's name is filled in last, so that renaming the vault changes no card."""
    target = source.removesuffix(".md") + (f"#{anchor}" if anchor else "")
    return f"obsidian://open?vault={VAULT}&amp;file={quote(target, safe='', errors='replace')}"


@lru_cache(maxsize=1)
def _quoted(vault_name: str) -> str:
    return quote(vault_name, safe="")


def with_vault(html: str, vault_name: str) -> str:
    return html.replace(VAULT, _quoted(vault_name))
