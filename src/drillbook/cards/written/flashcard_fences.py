"""The cards that version 2 of the Flashcards plugin keeps in a `flashcard` code block."""

import re

from drillbook.cards.page import Spot
from drillbook.cards.written.cloze_card import add_deletions, add_native_cloze
from drillbook.cards.written.cloze_patterns import numbered_deletions
from drillbook.cards.written.flashcard_rows import Rows
from drillbook.cards.written.reverse import wants_reverse
from drillbook.model.card_content import Flashcard
from drillbook.notes.markdown.lexer import mask

_KEY = re.compile(r"^(front|back|content|type):", re.MULTILINE)


def add_fenced_card(rows: Rows, row: int) -> int | None:
    """The row after the card. None if there is none; `lost_cards` warns of a block that could not be read."""
    page = rows.page
    fence = page.masked.sole_span(rows.lines[row])
    if fence is None or fence.language != "flashcard":
        return None
    _, *parts = _KEY.split(fence.text)
    fields = {key: value.strip() for key, value in zip(parts[::2], parts[1::2], strict=True)}
    front, back = (page.markdown_of(fields.get(key, "")) for key in ("front", "back"))
    sort, end = fields.get("type") or "basic", rows.after_its_id(row + 1)
    is_two_way = sort == "reversed" and wants_reverse(page.settings.reverse, front, back)
    spot, sides = Spot(row, end), Flashcard(front, back, is_two_way, "\n" not in front, "\n" not in back)
    if sort == "cloze":
        masked = mask(front)
        text = "\n".join(masked.lines)
        is_read = add_native_cloze(page, spot, sides) or add_deletions(
            page, spot, text, numbered_deletions(text), masked.markdown, sides
        )
    elif is_read := bool(sort in ("basic", "reversed") and front and back):
        page.add_written(spot, sides)
    if not is_read:
        return None
    page.written_rows.update(range(row, end))
    return end
