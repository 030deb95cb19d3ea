"""The marks of two other plugins: Flashcards, and Obsidian_to_Anki."""

import re

from drillbook.cards.clozes import add_native_cloze
from drillbook.cards.page import Page
from drillbook.cards.reverse import wants_reverse

_CARD_TAGS = ("card", "card-reverse", "card/reverse")
_FIELD = re.compile(r"(Front|Back|Text|Back Extra|Extra|Tags|Add Reverse): ?")
_CURLY = re.compile(r"(?<!\{)\{(?:c?([0-9]{1,3})[:|])?([^{}\n]++)\}(?!\})")


def card_tag(page: Page, line: str) -> str | None:
    if not page.has_card_tags:
        return None
    tags = (span.text.lower() for span in page.masked.spans_in(line, "tag"))
    return next((tag for tag in tags if tag in _CARD_TAGS and tag not in page.syntax.tags), None)


def is_card_tag(tag: str) -> bool:
    return tag.lower() in _CARD_TAGS


def file_setting(page: Page, name: str) -> str:
    """The value of `TARGET DECK` or `FILE TAGS`, on the same line after a colon or on the next. Takes its rows."""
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


def add_start_end_blocks(page: Page) -> None:
    start = None
    for row, line in enumerate(page.document.lines if "START" in page.note.text else ()):
        if line.strip() == "START":
            start = row
        elif line.strip() == "END" and start is not None:
            _add_block(page, start, row + 1)
            start = None


def _add_block(page: Page, start: int, end: int) -> None:
    note_type, *lines = [*page.document.lines[start + 1 : end - 1], ""]
    note_type = note_type.strip().lower()
    if not note_type.startswith(("basic", "cloze")):
        page.skip(
            "basic", start, page.plain(note_type), "only the note types Basic and Cloze are read from START blocks"
        )
        return
    page.written_rows.update(range(start, end))
    fields: dict[str, list[str]] = {"Front": [], "Back": [], "Tags": [], "Add Reverse": []}
    current = "Front"
    for line in lines:
        if label := _FIELD.match(line):
            current = {"Text": "Front", "Extra": "Back", "Back Extra": "Back"}.get(label[1], label[1])
        fields[current].append(line[label.end() :] if label else line)
    front, back, tags, add_reverse = (page.markdown("\n".join(field).strip()) for field in fields.values())
    before = len(page.cards)
    if note_type.startswith("cloze"):
        text = front if "{{c" in front else page.markdown(_number_curly_clozes("\n".join(fields["Front"]).strip()))
        add_native_cloze(page, start, end, text, back)
    elif front and back:
        reverse = "and reversed" in note_type or bool(add_reverse)
        page.add_written(
            "basic", start, end, front, back, reverse=reverse and wants_reverse(page.settings.reverse, front, back)
        )
    if len(page.cards) == before:
        page.warn(start, "empty-side", "This START block has an empty side, so it was left out.", "Fill it in.", front)
    else:
        page.cards[-1] = (start, end, page.cards[-1][2]._replace(tags=tuple(tags.replace("#", "").split())))


def _number_curly_clozes(text: str) -> str:
    numbers = iter(range(1, len(text) + 1))
    return _CURLY.sub(lambda found: f"{{{{c{found[1] or next(numbers)}::{found[2]}}}}}", text)
