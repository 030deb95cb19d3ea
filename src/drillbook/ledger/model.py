"""What the ledger remembers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

BUILT_IN = "drill:"  # opens the key of a built-in drill; a block id can hold no colon


class Entry(NamedTuple):
    """One Anki note. The order of the fields is the ledger's format, version 1."""

    guid: str
    kind: str
    source: str
    heading: str
    front: str
    back: str
    key: str = ""  # a block id, or a built-in drill's name
    deck: str = ""
    ordinals: tuple[int, ...] = (0,)
    dropped: tuple[int, ...] = ()  # ordinals that Anki may still hold
    siblings: tuple[tuple[int, str, str, str], ...] = ()  # each cloze number ever given, with its Sibling
    digest: str = ""
    mod: int = 0
    born: int = 0
    touched: int = 0  # when this line last changed; the later one wins a merge
    retired: bool = False
    former_decks: tuple[str, ...] = ()  # a card that Anki holds in any other deck was put there by the user


class Choices(NamedTuple):
    """What a later build would otherwise need flags for."""

    root: str = ""
    vault: str = ""
    drills: str = "auto"
    seed: int = 0
    touched: int = 0


class Revision(NamedTuple):
    """Of a note type's templates."""

    digest: str
    mod: int


@dataclass(frozen=True)
class Ledger:
    choices: Choices = field(default_factory=Choices)
    note_types: Mapping[str, Revision] = field(default_factory=dict)
    entries: Mapping[str, Entry] = field(default_factory=dict)


def note_type_of(kind: str) -> str:
    return kind if kind in ("cloze", "drill") else "basic"


def later(now: int, before: int) -> int:
    """Anki compares whole seconds, and ignores a change whose time did not rise."""
    return max(now, before + 1)
