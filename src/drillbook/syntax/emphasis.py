"""Where emphasis differs from CommonMark's: beside Chinese, Japanese and Korean, and in what is typed as code."""

import re

from markdown_it.rules_inline import StateInline, emphasis

# The stars of `2*3*4` and `x**2 + y**2`. Those of `habl*o*` and `H**2**O` are not both between operands.
_OPERATORS = re.compile(
    r"(?<=[A-Za-z0-9)\]])(?:\*(?=[A-Za-z0-9(])[^*\n]{0,200}[A-Za-z0-9)\]]\*[A-Za-z0-9(]|"
    r"\*\*(?=[-0-9(])[^*\n]{0,200}(?:\*[^*\n]{1,200})?[A-Za-z0-9)\]]\*\*[-0-9(])"
)
_DUNDER = re.compile(r"__[a-z]++__")
_PYTHON_NAMES = frozenset({*dir(type), *dir(int), *dir(list), "__main__", "__next__", "__enter__", "__exit__"})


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
    if not silent and (literal := _typed_as_code(state.src, start)):
        state.pending += literal
        state.pos += len(literal)
        return True
    if not emphasis.tokenize(state, silent):
        return False
    before, after = state.src[start - 1 : start], state.src[state.pos : min(state.pos + 1, state.posMax)]
    if state.src[start] == "*" and not (before + after).isascii():
        for delimiter in state.delimiters[start - state.pos :]:
            delimiter.open |= bool(_is_cjk(before) and before.isalpha() and after.strip())
            delimiter.close |= bool(_is_cjk(after) and after.isalpha() and before.strip())
            delimiter.close |= bool(_is_cjk(before) and after.isalnum() and _is_open(state, start))
    return True


def _typed_as_code(text: str, start: int) -> str:
    """The operator, or Python's name such as `__init__`, that stands at `start`."""
    if _OPERATORS.match(text, start):
        return "**" if text.startswith("**", start) else "*"
    name = _DUNDER.match(text, start)
    return name[0] if name and name[0] in _PYTHON_NAMES else ""


def _is_open(state: StateInline, position: int) -> bool:
    """Whether the marks at `position` are the second of a pair, as in `**注意：**A`."""
    return state.src.count(state.src[position : state.pos], max(0, position - 200), position) % 2 == 1
