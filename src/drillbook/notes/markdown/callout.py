"""`> [!type] Title`: turns the quote that it opens into a callout."""

import re

from markdown_it.rules_block import StateBlock

HEADER = re.compile(r"\[!([^\]|\n]{1,60})(?:\|[^\]\n]{0,200})?\](?P<fold>[+-]?)(?:[:：](?![:：]))?[ \t]*")


def callout_type(header: re.Match[str]) -> str:
    """The type that a match of `HEADER` names, in small letters."""
    return header[1].strip(" :").lower()


def callout_title(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """The block rule for the line `[!type] Title` that opens a quote."""
    if not state.tokens or state.tokens[-1].type != "blockquote_open":
        return False
    header = HEADER.match(state.src, state.bMarks[start] + state.tShift[start], state.eMarks[start])
    if header is None:
        return False
    state.tokens[-1].info = name = callout_type(header) or "note"
    state.tokens[-1].meta["folded"] = header["fold"] == "-"
    state.push("callout_title_open", "div", 1).info = name
    title = state.push("inline", "", 0)
    title.content = state.src[header.end() : state.eMarks[start]].strip().lstrip("#").lstrip()
    title.map, title.children = [start, start + 1], []
    state.push("callout_title_close", "div", -1)
    # Obsidian keeps an unquoted line under the title inside the callout.
    if start + 1 < end and state.sCount[start + 1] < 0:
        state.sCount[start + 1] = 0
    state.line = start + 1
    return True
