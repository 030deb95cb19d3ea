"""Keeps a sign that opens a line, such as the `>` of ">38 °C", from being taken for Markdown and lost."""

import re

from drillbook.notes.markdown.comparison import comparison_sign

# Put before a line, this keeps it from opening a block. It is taken out of the HTML again.
TEXT_GUARD = "\ufdd8 "

_OPENS_BLOCK = re.compile(r"[-+*>#_<\[]|\d+[.)]|```|~~~")
# As the whole of a side: marks with nothing after them, a sign before a number, or a year.
_ONLY_LOOKS_LIKE_A_BLOCK = re.compile(r"(?:[-+*>#_ ]++|\d++[.)]|[-+] [\d.,]++ ?\S{0,3}|\d{3,}+[.)] .*|# of .*)")


def guarded(markdown: str, is_inline: bool) -> str:
    """`is_inline`: the first line was typed in the middle of a line of the note, where nothing opens a block."""
    is_text = _OPENS_BLOCK.match(markdown) if is_inline else _ONLY_LOOKS_LIKE_A_BLOCK.fullmatch(markdown)
    return TEXT_GUARD + markdown if is_text else markdown


def with_comparisons_escaped(lines: list[str]) -> list[str]:
    """`>38` opens no quote, and an `=` between two lines makes no heading of the first."""
    escaped = list(lines)
    for row, line in enumerate(lines):
        if line.strip() == "=":
            escaped[row] = line.replace("=", "\\=")
        elif ">" in line and (sign := comparison_sign(lines, row)) is not None:
            escaped[row] = f"{line[:sign]}\\{line[sign:]}"
    return escaped
