"""Tells the `>` of ">38 °C" or "- >= 30" from the one that opens a quote."""

import re
from collections.abc import Sequence

from drillbook.notes.markdown.spans import CONTAINER, leading

# The number may be the opening of a cloze. `1. ` is a list in a quote.
_COMPARED = re.compile(r"(?:==|\{\{c\d++::|\ufdd2\d++;)?(?:=(?!=)|[-−$€£]?\.?\d++(?![.)] ))")


def comparison_sign(lines: Sequence[str], row: int) -> int | None:
    """Its place in the line, if the line opens with one. It is a quote mark if a line beside it is in that quote."""
    container = _before_a_number(lines[row])
    if not container:
        return None
    sign = container.rindex(">")
    if container[:sign].rstrip().endswith(("-", "*", "+", ".", ")")):  # each bullet would open a quote of its own
        return sign if not _is_quoted(lines, row + 1, container) else None
    return None if any(_is_quoted(lines, near, container) for near in (row - 1, row + 1)) else sign


def _before_a_number(line: str) -> str:
    container = leading(CONTAINER, line)
    return container if container.rstrip().endswith(">") and _COMPARED.match(line, len(container)) else ""


def _is_quoted(lines: Sequence[str], row: int, container: str) -> bool:
    """As deep as `container`. With its sign directly before a number, or after a bullet, it is another comparison."""
    if not 0 <= row < len(lines):
        return False
    own = leading(CONTAINER, lines[row])
    has_a_bullet = own.rpartition(">")[0].strip("> \t")
    return own.count(">") >= container.count(">") and not (has_a_bullet or _before_a_number(lines[row]).endswith(">"))
