"""The three note types. Their ids, fields and templates are frozen: Anki stops updating notes if one is added."""

import hashlib
from functools import cache
from typing import NamedTuple

from drillbook import resources
from drillbook.model.schema import FINDINGS_FIELD, ID_FIELD, ORIGIN_FIELD, SPARE_FIELDS

_LAST_FIELDS = ("Source", FINDINGS_FIELD, ID_FIELD, ORIGIN_FIELD, *SPARE_FIELDS)


class FrozenNoteType(NamedTuple):
    """What is frozen of a note type."""

    id: int
    name: str
    fields: tuple[str, ...]
    templates: tuple[str, ...]


class Design(NamedTuple):
    """How a note type looks. Unlike its fields, this may change between releases."""

    sides: tuple[tuple[str, str], ...]
    css: str

    @property
    def digest(self) -> str:
        """Changes whenever the look does."""
        return hashlib.sha256(repr(tuple(self)).encode()).hexdigest()[:16]


NOTE_TYPES = {
    "basic": FrozenNoteType(
        1731640271001,
        "Drillbook Card",
        ("Front", "Back", "Context", "Reverse", "ReversePrompt", "ReverseContext", *_LAST_FIELDS),
        ("Forward", "Reverse"),
    ),
    "cloze": FrozenNoteType(1731640271002, "Drillbook Cloze", ("Text", "Extra", "Context", *_LAST_FIELDS), ("Cloze",)),
    "drill": FrozenNoteType(
        1731640271003,
        "Drillbook Drill",
        ("Title", "Question", "Solution", "Variants", "Context", *_LAST_FIELDS),
        ("Drill",),
    ),
}


def designs() -> dict[str, Design]:
    """The look of each note type, from the templates."""
    return {name: _design(name) for name in NOTE_TYPES}


@cache
def _design(name: str) -> Design:
    environment = resources.environment("cards", trim_blocks=True)
    faces = [environment.get_template(f"{template.lower()}.html") for template in NOTE_TYPES[name].templates]
    sides = tuple((face.render(back=False).strip(), face.render(back=True).strip()) for face in faces)
    return Design(sides, environment.get_template("style.css").render(note_type=name))
