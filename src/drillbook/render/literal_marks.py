"""Keeps a sign that opens a line, such as the `>` of ">38 °C", from being taken for Markdown and lost."""

import re

from drillbook.cards.card import BLANK_START
from drillbook.syntax.spans import CONTAINER, leading

# Put before a line, this keeps it from opening a block. It is taken out of the HTML again.
TEXT_GUARD = "\ufdd8 "

_OPENS_BLOCK = re.compile(r"[-+*>#_<\[]|\d+[.)]|```|~~~")
# As the whole of a side: marks with nothing after them, a sign before a number, or a year.
_ONLY_LOOKS_LIKE_A_BLOCK = re.compile(r"(?:[-+*>#_ ]++|\d++[.)]|(?:[-+] [\d.,]++|\d{3,}+[.)])(?: .*)?)")
_COMPARED = re.compile(rf"(?:{BLANK_START}\d++;)?(?:=(?!=)|[-−$€£]?\.?\d++(?![.)] ))")


def guarded(markdown: str, is_inline: bool) -> str:
    """`is_inline`: the first line was typed in the middle of a line of the note, where nothing opens a block."""
    is_text = _OPENS_BLOCK.match(markdown) if is_inline else _ONLY_LOOKS_LIKE_A_BLOCK.fullmatch(markdown)
    return TEXT_GUARD + markdown if is_text else markdown


def with_comparisons_escaped(lines: list[str]) -> list[str]:
    """`>38` and `- >= 30` open no quote, unless a line beside them is in that quote too."""
    if not any(">" in line for line in lines):
        return lines
    containers = [leading(CONTAINER, line) for line in lines]
    compares = [
        container.rstrip().endswith(">") and _COMPARED.match(line, len(container)) is not None
        for line, container in zip(lines, containers, strict=True)
    ]
    escaped = list(lines)
    for row in (row for row in range(len(lines)) if compares[row]):
        beside = (near for near in (row - 1, row + 1) if 0 <= near < len(lines) and not compares[near])
        if all(containers[near].count(">") < containers[row].count(">") for near in beside):
            sign = containers[row].rindex(">")
            escaped[row] = f"{lines[row][:sign]}\\{lines[row][sign:]}"
    return escaped
