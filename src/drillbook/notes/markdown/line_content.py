"""What a line says, without the marks that place it in a list, a quote or a heading."""

import re

from drillbook.notes.markdown.callout import HEADER
from drillbook.notes.markdown.spans import CONTAINER, leading
from drillbook.notes.markdown.task import CHECKBOX

HEADING_MARKS = re.compile(r"(?!# of )#{1,6} +")


def line_content(line: str) -> str:
    """A line less its quote marks, bullet, checkbox, callout header and heading marks."""
    if line[:1].isalpha():
        return line
    text = line[len(leading(CONTAINER, line)) :]
    for marker in (CHECKBOX if text != line else None, HEADER, HEADING_MARKS):
        text = text[len(leading(marker, text)) :] if marker else text
    return text
