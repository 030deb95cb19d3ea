r"""Decides whether `\(…\)` or `\[…\]` is mathematics, as in Anki, or only escaped brackets, as in `\[1\]`."""

import re

from drillbook.notes.markdown.dollars import is_display_maths, reads_as_prose

# Each stops at the next opening mark, so that marks which are never closed cost no search to the end of the note.
_UP_TO_CLOSER = {
    "(": re.compile(r"(?:[^\\\n]++|\\[^()\n])*+\\\)"),
    "[": re.compile(r"(?:[^\\]++|\\[^\[\]])*+\\\]"),
}
_MARKDOWN_OR_REGEX = re.compile(r"`|://|^\\?\^|\]\(|^\s*+\$|^\[\[|\\[_*][A-Za-z]{2}|\.\*|\[0-9\]|\[a-z")
_COMMAND = re.compile(r"\\(?:[A-Za-z]{2}|[{|,;\\])")
_RELATION_OR_SCRIPT = re.compile(r"[=<>≤≥≈^]|(?<![^\W\d_]{3})(?<!\\)_")
_OPERATION = re.compile(r"[\w)] ?[-+*/·×] ?[\w(]")
_WORDS = re.compile(r"[^\W\d_][^\W\d_A-Z]{3}|[^\W\d_]{2}\.? [^\W\d_]{2}|^[a-z]\.[a-z]\.")
_EAST_ASIAN = re.compile(r"[\u3040-\ud7af]")
_ENDS_A_NAME = re.compile(r"[A-Za-z0-9_]")  # as in f\(x\) and a\[i\], which some exporters write
_LETTER = re.compile(r"[^\W\d_]")
_OPENS_A_SIDE = re.compile(r"(?:^|\n|::|;|(?:Front|Back|Text):) *\Z")
_ENDS_A_SIDE = re.compile(r" *(?:$|\n|::|;|\}\})")


def end_of_maths(text: str, start: int) -> int | None:
    r"""Where the formula ends whose `\(` or `\[` is at `start`. None if there is no formula."""
    found = _UP_TO_CLOSER[text[start + 1]].match(text, start + 2)
    if found is None:
        return None
    content, before = found[0][:-2], text[max(0, start - 12) : start]
    if not content.strip() or _MARKDOWN_OR_REGEX.search(content):
        return None
    if "\n" in content:
        is_maths = is_display_maths(content, False) and (content[0] in " \n" or _is_tex(content))
    elif _COMMAND.search(content):
        is_maths = True
    elif _ENDS_A_NAME.fullmatch(before[-1:]) or _EAST_ASIAN.search(content):
        is_maths = False
    elif _is_tex(content):
        is_maths = True
    elif _WORDS.search(content):
        is_maths = False
    else:
        is_a_side = _OPENS_A_SIDE.search(before) and _ENDS_A_SIDE.match(text, found.end())
        has_maths = _LETTER.search(content) and (is_a_side or _OPERATION.search(content))
        is_maths = text[start + 1] == "(" or content[0] == content[-1] == " " or bool(has_maths)
    return found.end() if is_maths else None


def _is_tex(content: str) -> bool:
    return bool(_COMMAND.search(content) or (_RELATION_OR_SCRIPT.search(content) and not reads_as_prose(content)))
