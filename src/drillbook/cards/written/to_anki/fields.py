"""The fields of one of the plugin's notes, and the card that they make."""

import re
from collections import defaultdict
from typing import NamedTuple

from drillbook.cards.page import Page, Spot
from drillbook.cards.plugin_marks.plugin_ids import ANKI_ID
from drillbook.cards.written.cloze_card import add_deletions, add_native_cloze
from drillbook.cards.written.cloze_patterns import curly_deletions
from drillbook.cards.written.reverse import wants_reverse
from drillbook.cards.written.to_anki.note_types import FieldRole, NoteType
from drillbook.model.card_content import Flashcard
from drillbook.notes.markdown.lexer import mask

# The plugin can be told to write its ids without the comment around them.
ID = re.compile(r"<!-- ?ID: ?(\d+) ?-->|(?<!\S)ID: (1\d{12})\b")
_BULLET = re.compile(r"[-*] +[^\d\s]|1\. ")


class Place(NamedTuple):
    """Lines of the file."""

    first: int
    last: int


class Fields:
    """Gathers the text of one of the plugin's notes, by the role of each field."""

    def __init__(self, note_type: NoteType, anki_id: str) -> None:
        self.note_type, self.anki_id = note_type, anki_id
        self._texts: dict[FieldRole, list[str]] = defaultdict(list)

    def add(self, role: FieldRole, markdown: str, name: str = "") -> None:
        """Adds the text of a field. That of a further field is shown with its `name`."""
        if markdown.strip():
            self._texts[role].append(f"**{name}:** {markdown}" if role is FieldRole.FURTHER and name else markdown)

    def text(self, role: FieldRole) -> str:
        """All the text of the fields with this role."""
        return "\n".join(self._texts[role]).strip()

    @property
    def back(self) -> str:
        """The answer, with the further fields below it."""
        return "\n\n".join(filter(None, [self.text(FieldRole.BACK), *self._texts[FieldRole.FURTHER]]))


def split_id(text: str) -> tuple[str, str]:
    """The text without its ids, and the last of them."""
    ids = [found[1] or found[2] for found in ID.finditer(text)]
    return (re.sub(rf"\n[ \t]*(?:{ID.pattern})[ \t]*(?=\n|$)|{ID.pattern}", "", text), ids[-1]) if ids else (text, "")


def _is_inline(field: str) -> bool:
    """One line, as after a label, unless it is a bullet with a word."""
    return "\n" not in field and not _BULLET.match(field)


def add_card(page: Page, fields: Fields, place: Place, curly: bool, highlights: bool) -> bool:
    """False if the fields make no card. `curly` and `highlights` say what else is a cloze, beside `{{c1::…}}`."""
    rows = page.document.rows_of(*place)
    front, back = fields.text(FieldRole.FRONT), fields.back
    spot = Spot(rows.start, rows.stop, tags=tuple(fields.text(FieldRole.TAGS).replace("#", "").split()))
    if fields.anki_id or place.first == place.last:  # one line may hold several notes
        anki_ids = (int(fields.anki_id),) if ANKI_ID.fullmatch(fields.anki_id) else ()
        spot = spot._replace(block_id=fields.anki_id, anki_ids=anki_ids)
    if not rows:  # it is hidden in a comment
        spot = spot._replace(line=place.first, last_line=place.last)
    is_marked_two_way = fields.note_type.is_reversed or bool(fields.text(FieldRole.ADD_REVERSE))
    is_two_way = is_marked_two_way and wants_reverse(page.settings.reverse, front, back)
    sides = Flashcard(front, back, is_two_way, _is_inline(front), _is_inline(back))
    may_be_cloze = fields.note_type.is_cloze or not (back or fields.note_type.name.lower().startswith("basic"))
    if may_be_cloze and add_native_cloze(page, spot, sides):
        return True
    if fields.note_type.is_cloze:
        masked = mask(front)
        text = "\n".join(masked.lines)
        deletions = curly_deletions(text, highlights) if curly else []
        return add_deletions(page, spot, text, deletions, masked.markdown, sides)
    if front and back:
        page.add_written(spot, sides)
    return bool(front and back)
