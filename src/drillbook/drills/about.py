"""The catalogue entry of a built-in kind: its levels, what it builds on, and how a note shows that it teaches it."""

from msgspec import Struct


class About(Struct, frozen=True, forbid_unknown_fields=True):
    """One table of builtin/catalogue.toml.

    The rules in builtin/topics.py look for its `topics` in a note's titles and for its `formulas` under them (see
    builtin/formula_patterns.py). A topic counts only with a formula or a word of `field`, where any are given. A note
    that teaches a kind in `beside` and mentions this one gets it as a suggestion.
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
