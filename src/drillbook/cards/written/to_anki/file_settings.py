"""The lines `TARGET DECK` and `FILE TAGS`."""

import re

from drillbook.cards.page import Page
from drillbook.notes.markdown.line_content import line_content


def read_file_settings(page: Page) -> None:
    """Records on the page what they say. A note that names its deck is meant for cards."""
    names = page.syntax.to_anki
    page.target_deck = _value(page, "TARGET DECK") or _value(page, names.deck_line)
    page.file_tags = (_value(page, "FILE TAGS") or _value(page, names.tags_line)).replace("#", "").split()
    page.marked = page.marked or bool(page.target_deck)


def _value(page: Page, name: str) -> str:
    """It is on the same line after a colon, or on the next. Takes the rows of every such line, and the first value."""
    label = re.compile(rf"[*_]*+{re.escape(name)}[*_]*+ *+(?:[:：]++[*_]*+(.*)|$)", re.IGNORECASE)
    lines, values = page.document.lines, []
    for row, line in enumerate(lines if name.lower() in page.note.text.lower() else ()):
        found = label.match(page.masked.markdown(line_content(line)))
        # In small letters it may be prose, or the front of a card.
        if found is None or (name not in line and ("::" not in line or " :: " in line)):
            continue
        value = (found[1] or "").strip()
        below = [] if value else lines[row + 1 : row + 2]
        page.written_rows.update(range(row, row + 1 + len(below)))
        values.append(value or page.masked.markdown(line_content("".join(below))))
    given = page.note.frontmatter.properties.get(name.lower())
    return next(filter(None, values), given if isinstance(given, str) else "").strip("*` ")
