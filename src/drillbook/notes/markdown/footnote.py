"""`[^label]`, `^[an inline footnote]` and the line `[^label]: text`."""

import re

from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

_REFERENCE = re.compile(r"\[\^(?P<label>[^\[\]\s]{1,100}+)\]|\^\[(?P<text>[^\[\]\n]{1,2000}+)\]")
_DEFINITION = re.compile(r"\[\^([^\[\]\s]{1,100}+)\]:[ \t]*(.*)")


def footnote_definition(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """The block rule for `[^label]: text`."""
    found = _DEFINITION.match(state.src, state.bMarks[start] + state.tShift[start], state.eMarks[start])
    if found is None or silent:
        return found is not None
    stop = start + 1
    while stop < end and not state.isEmpty(stop) and state.sCount[stop] > state.blkIndent + 1:
        stop += 1
    token = state.push("footnote_definition", "", 0)
    token.info, token.map = found[1], [start, stop]
    token.content = " ".join([found[2], *state.getLines(start + 1, stop, state.blkIndent, False).split()])
    state.line = stop
    return True


def footnote_reference(state: StateInline, silent: bool) -> bool:
    """The inline rule for `[^label]` and `^[text]`."""
    if silent or state.src[state.pos] not in "[^":
        return False
    found = _REFERENCE.match(state.src, state.pos, state.posMax)
    if found is None:
        return False
    token = state.push("footnote_reference", "", 0)
    token.info, token.content = found["label"] or "", found["text"] or ""
    state.pos = found.end()
    return True
