"""A paragraph of one line that opens with a letter. It can be nothing else, so no other rule need be tried."""

from markdown_it.rules_block import StateBlock
from markdown_it.token import Token


def lone_line(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    text = state.src[state.bMarks[start] : state.eMarks[start]]
    if not (text[:1].isalpha() and state.isEmpty(start + 1)):
        return False
    rows, level = [start, start + 1], state.level
    state.tokens += (
        Token("paragraph_open", "p", 1, map=rows, level=level, block=True),
        Token("inline", "", 0, map=rows, level=level + 1, children=[], content=text.strip(), block=True),
        Token("paragraph_close", "p", -1, level=level, block=True),
    )
    state.line = start + 1
    return True
