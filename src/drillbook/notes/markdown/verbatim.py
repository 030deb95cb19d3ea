"""Turns the lexer's masks into tokens. The spans are in `env["spans"]`."""

from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

from drillbook.notes.markdown.spans import MASK, OPEN


def fenced_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """The block rule for the mask of a fence."""
    found = MASK.match(state.src, state.bMarks[start] + state.tShift[start])
    if found is None or (span := state.env["spans"][int(found[1])]).kind != "fence":
        return False
    if not silent:
        token = state.push("span", "", 0)
        token.meta["span"], token.map, token.content = span, [start, start + 1], found[0]
        state.line = start + 1
    return True


def inline_span(state: StateInline, silent: bool) -> bool:
    """The inline rule for any mask."""
    if state.src[state.pos] != OPEN or (found := MASK.match(state.src, state.pos)) is None:
        return False
    if not silent:
        state.push("span", "", 0).meta["span"] = state.env["spans"][int(found[1])]
    state.pos = found.end()
    return True
