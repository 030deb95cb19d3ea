"""The properties that Logseq writes under a bullet for its own use, and that it never shows."""

import re

from drillbook.notes.markdown.spans import Masked

_PROPERTY = re.compile(
    r"[ \t]*+(?:id:: (?=\d*+[a-f-])[0-9a-f-]{6,}+|collapsed:: (?:true|false)|"
    r"(?:card-(?:last-[a-z]++|repeats|ease-factor|next-schedule)|logseq\.[\w.-]++|background-color):: .*)[ \t]*|"
    r"[ \t]++id:: \S++[ \t]*"
)


def without_properties(masked: Masked) -> Masked:
    """The text less the lines that are only a property of Logseq."""
    kept = [row for row, line in enumerate(masked.lines) if not (":: " in line and _PROPERTY.fullmatch(line))]
    if len(kept) == len(masked.lines):
        return masked
    return masked._replace(lines=[masked.lines[row] for row in kept], numbers=[masked.numbers[row] for row in kept])
