"""Emphasis in Chinese, Japanese and Korean, which put no space between a word and a bracket."""

import re

from markdown_it.rules_inline import StateInline, emphasis

_CJK = re.compile(r"[\u2e80-\ua4cf\uac00-\ud7af\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff]")


def emphasis_marks(state: StateInline, silent: bool) -> bool:
    """CommonMark wants a space outside `**「…」**`. A character of these scripts does as well."""
    start = state.pos
    if not emphasis.tokenize(state, silent):
        return False
    before, after = state.src[start - 1 : start], state.src[state.pos : min(state.pos + 1, state.posMax)]
    if state.src[start] == "*" and not (before + after).isascii():
        for delimiter in state.delimiters[start - state.pos :]:
            delimiter.open |= bool(_CJK.match(before) and before.isalpha() and after.strip())
            delimiter.close |= bool(_CJK.match(after) and after.isalpha() and before.strip())
            delimiter.close |= bool(_CJK.match(before) and after.isalnum() and _is_open(state, start))
    return True


def _is_open(state: StateInline, position: int) -> bool:
    """Whether the marks at `position` are the second of a pair, as in `**注意：**A`."""
    return state.src.count(state.src[position : state.pos], max(0, position - 200), position) % 2 == 1
