"""`==highlighted text==`."""

from markdown_it.rules_inline import StateInline


def highlight(state: StateInline, silent: bool) -> bool:
    start, limit = state.pos + 2, state.posMax
    if silent or not state.src.startswith("==", state.pos) or start >= limit or state.src[start] in "= \t\n":
        return False
    end = state.src.find("==", start, limit)
    if end < 0:
        return False
    state.push("mark_open", "mark", 1)
    state.pos, state.posMax = start, end
    state.md.inline.tokenize(state)
    state.push("mark_close", "mark", -1)
    state.pos, state.posMax = end + 2, limit
    return True
