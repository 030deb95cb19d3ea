"""`==highlighted text==`."""

from markdown_it.rules_inline import StateInline


def highlight(state: StateInline, silent: bool) -> bool:
    """The inline rule for `==text==`."""
    start, limit = state.pos + 2, state.posMax
    if silent or not state.src.startswith("==", state.pos) or start >= limit or state.src[start] in "= \t\n":
        return False
    end = state.src.find("==", start, limit)
    if end < 0 or _compares(state.src, start, end):
        return False
    state.push("mark_open", "mark", 1)
    state.pos, state.posMax = start, end
    state.md.inline.tokenize(state)
    state.push("mark_close", "mark", -1)
    state.pos, state.posMax = end + 2, limit
    return True


def _compares(text: str, start: int, end: int) -> bool:
    """As in `x==1 or y==2`, where both pairs of marks stand between operands."""
    outside = text[max(0, start - 3) : start - 2] + text[end + 2 : end + 3]
    return len(outside) == 2 and outside.isascii() and outside.isalnum() and " " in text[start:end]
