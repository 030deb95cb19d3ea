"""The lines `TARGET DECK` and `FILE TAGS`."""

from drillbook.cards.page import Page


def target_deck(page: Page) -> str:
    return _value(page, "TARGET DECK") or _value(page, page.syntax.to_anki.deck_line)


def file_tags(page: Page) -> list[str]:
    return (_value(page, "FILE TAGS") or _value(page, page.syntax.to_anki.tags_line)).replace("#", "").split()


def _value(page: Page, name: str) -> str:
    """It is on the same line after a colon, or on the next. Takes its rows."""
    lines = page.document.lines
    for row, line in enumerate(lines if name in page.note.text else ()):
        if line.startswith(name + ":") and (value := line[len(name) + 1 :].strip()):
            page.written_rows.add(row)
            return page.masked.markdown(value)
        if line.strip(": ") == name and row + 1 < len(lines):
            page.written_rows.update((row, row + 1))
            return page.masked.markdown(lines[row + 1])
    given = page.note.frontmatter.properties.get(name.lower())
    return given if isinstance(given, str) else ""
