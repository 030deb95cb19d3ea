"""Emphasis in Chinese, Japanese and Korean, which put no space between a word and a bracket."""

from markdown_it.rules_inline import StateInline, emphasis


def _is_cjk(character: str) -> bool:
    """Compared, since a pattern with such ranges takes longer to compile than a note does to read."""
    return (
        "\u2e80" <= character <= "\ua4cf"
        or "\uac00" <= character <= "\ud7af"
        or "\uf900" <= character <= "\ufaff"
        or "\uff00" <= character <= "\uffef"
        or "\U00020000" <= character <= "\U0003ffff"
    )


def emphasis_marks(state: StateInline, silent: bool) -> bool:
    """CommonMark wants a space outside `**「…」**`. A character of these scripts does as well."""
    start = state.pos
    if not emphasis.tokenize(state, silent):
        return False
    before, after = state.src[start - 1 : start], state.src[state.pos : min(state.pos + 1, state.posMax)]
    if state.src[start] == "*" and not (before + after).isascii():
        for delimiter in state.delimiters[start - state.pos :]:
            delimiter.open |= bool(_is_cjk(before) and before.isalpha() and after.strip())
            delimiter.close |= bool(_is_cjk(after) and after.isalpha() and before.strip())
            delimiter.close |= bool(_is_cjk(before) and after.isalnum() and _is_open(state, start))
    return True


def _is_open(state: StateInline, position: int) -> bool:
    """Whether the marks at `position` are the second of a pair, as in `**注意：**A`."""
    return state.src.count(state.src[position : state.pos], max(0, position - 200), position) % 2 == 1
