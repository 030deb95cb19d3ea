"""The catalogue entry of a built-in kind: its levels, what it builds on, and how a note shows that it teaches it."""

from msgspec import Struct


class About(Struct, frozen=True, forbid_unknown_fields=True):
    """One table of builtin/catalogue.toml.

    A note teaches the kind if it states one of `formulas` (see builtin/formula_patterns.py). It also does if its name
    holds one of `topics`, or a heading over equations does, and its text has one of the words in `field`, where any are
    given. Elsewhere in a note, `topics` count only if it teaches one of the kinds in `beside`.
    """

    title: str
    levels: tuple[str, ...]  # the idea of each, from one to three
    topics: tuple[str, ...]  # in lower case and in any language; each may be the start of a word
    formulas: tuple[str, ...] = ()
    field: tuple[str, ...] = ()
    beside: tuple[str, ...] = ()
    prerequisites: tuple[str, ...] = ()  # the kinds that a student should learn first
    subject: str = ""  # the folder of its module, from the table's name

    @property
    def level_numbers(self) -> range:
        return range(1, len(self.levels) + 1)
