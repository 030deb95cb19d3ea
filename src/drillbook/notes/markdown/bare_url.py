"""An address typed without brackets, which Obsidian shows as a link."""

import re

from markdown_it.rules_inline import StateInline

_REST = re.compile(r"://[^\s<>\[\]\ufdd0-\ufdef]*[^\s<>\[\]\ufdd0-\ufdef.,;:!?)'\"*_=]")


def bare_url(state: StateInline, silent: bool) -> bool:
    """The inline rule that makes a link of an address such as https://example.org."""
    if silent or state.src[state.pos] != ":" or state.linkLevel:
        return False
    scheme = next((name for name in ("https", "http") if state.src.endswith(name, 0, state.pos)), "")
    rest = _REST.match(state.src, state.pos, state.posMax) if scheme and state.pending.endswith(scheme) else None
    if rest is None:
        return False
    state.pending = state.pending.removesuffix(scheme)
    state.push("link_open", "a", 1).attrSet("href", state.md.normalizeLink(scheme + rest[0]))
    state.push("text", "", 0).content = scheme + rest[0]
    state.push("link_close", "a", -1)
    state.pos = rest.end()
    return True
