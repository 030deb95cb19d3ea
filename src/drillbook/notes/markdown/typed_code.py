r"""Code that was typed without backticks keeps every character: `2*3*4`, `__init__`, `\d+\.\d+`, `fs[i](x)`."""

import re

from markdown_it.rules_inline import StateInline

_OPERAND = r"[A-Za-z0-9)\]]"
_CODE = re.compile(
    # Both stars stand between operands, which those of `habl*o*` and `H**2**O` do not.
    rf"(?<={_OPERAND})\*(?=[A-Za-z0-9(][^*\n]{{0,200}}(?<={_OPERAND})\*[A-Za-z0-9(])|"
    rf"(?<={_OPERAND})\*\*(?=[-0-9(][^*\n]{{0,200}}(?:\*[^*\n]{{1,200}})?(?<={_OPERAND})\*\*[-0-9(])|"
    r"(?<=[A-Za-z0-9])\[(?=\w{1,20}\]\([\w, ]*+\))|"
    r"(?<!\S)\\\.|(?P<name>__[a-z]++__)"
)
_PYTHON_NAMES = frozenset({*dir(type), *dir(int), *dir(list), "__main__", "__next__", "__enter__", "__exit__"})
_BACKSLASH_AND_LETTER = re.compile(r"\\[A-Za-z]")
_LONGEST_WORD = 60


def typed_code(state: StateInline, silent: bool) -> bool:
    """The inline rule that keeps code which was typed without backticks as it is."""
    found = _CODE.match(state.src, state.pos, state.posMax)
    text = found[0] if found and (not found["name"] or found["name"] in _PYTHON_NAMES) else _kept_escape(state)
    if not text:
        return False
    if not silent:
        state.pending += text
    state.pos += len(text)
    return True


def _kept_escape(state: StateInline) -> str:
    """A backslash before a letter escapes nothing, so the others of that word, a path or a regex, do not either."""
    source, start = state.src, state.pos
    if source[start] != "\\" or not source[start + 1 : min(start + 2, state.posMax)].strip():
        return ""
    before = re.split(r"\s", source[max(0, start - _LONGEST_WORD) : start])[-1]
    word = before + source[start : start + _LONGEST_WORD].split()[0]
    return source[start : start + 2] if source[start + 1].isascii() and _BACKSLASH_AND_LETTER.search(word) else ""
