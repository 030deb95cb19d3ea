"""What the ledger remembers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import NamedTuple

from drillbook.model.anchor import Anchor

BUILT_IN = "drill:"  # opens the key of a built-in drill; a block id can hold no colon
TOP = "^"  # what the first card of a note follows


class Deletion(NamedTuple):
    """One number of a cloze, with what it hides and the words around that. Blank if the number is in dispute."""

    number: int
    answer: str = ""
    before: str = ""
    after: str = ""


class Inheritance(NamedTuple):
    """One of an entry's cards continues a card of another Anki note, whose schedule the add-on hands over."""

    ordinal: int
    from_guid: str
    from_ordinal: int


class Entry(NamedTuple):
    """One Anki note. The order of the fields is the ledger's format, so a new one goes last."""

    guid: str
    kind: str
    source: str
    heading: str
    front: str  # the user's words alone; of a cloze, its whole text
    back: str
    key: str = ""  # a block id, or a built-in drill's name
    deck: str = ""
    ordinals: tuple[int, ...] = (0,)
    dropped: tuple[int, ...] = ()  # ordinals that Anki may still hold
    siblings: tuple[Deletion, ...] = ()  # each cloze number ever given
    digest: str = ""
    mod: int = 0
    born: int = 0
    touched: int = 0  # when this line last changed; the later one wins a merge
    retired: bool = False
    former_decks: tuple[str, ...] = ()  # a card that Anki holds in any other deck was put there by the user
    follows: str = ""  # the guid of the card above it in its note, or TOP; empty where that is not known
    inherits: tuple[Inheritance, ...] = ()
    refreshed: int = 0  # when `--refresh` last asked to overwrite what was typed in Anki
    settled: int = 0  # the cloze numbers of any version touched up to then have been reconciled with these
    position: int = 0  # its number among the new cards, which Anki keeps from the first import; 0 for none
    is_set_aside: bool = False  # retired, though its text was in the notes when they were last read
    why_out: str = ""  # of a retired card, for the learner
    anchor: Anchor | None = None  # its place in its note, for a card that our rules formed

    @property
    def text(self) -> tuple[str, ...]:
        """All that it is known by, but for its neighbours."""
        return self.kind, self.source, self.heading, self.front, self.back, self.key

    @property
    def was_sent(self) -> bool:
        """Whether a package has held it. One that the learner has only decided on has no `mod`."""
        return self.mod > 0

    @property
    def deletions(self) -> list[Deletion]:
        """Those that are in the note now."""
        return [deletion for deletion in self.siblings if deletion.number - 1 in self.ordinals]

    def with_text_of(self, other: "Entry") -> "Entry":
        """This entry, known by the other's words and place."""
        names = ("kind", "source", "heading", "front", "back", "key", "follows", "anchor")
        return self._replace(**{name: getattr(other, name) for name in names})


class Choices(NamedTuple):
    """What a later build would otherwise need flags for, and which vault this is."""

    root: str = ""
    vault: str = ""  # its name in Obsidian
    drills: str = "auto"
    seed: int = 0
    touched: int = 0
    folder: str = ""  # from Obsidian's vault to ours, where ours is a part of it
    lineage: str = ""  # the same in every version of one ledger, and another in a vault of the same name


class Revision(NamedTuple):
    """Of a note type's templates."""

    digest: str
    mod: int


class Verdict(StrEnum):
    ACCEPTED = auto()
    REJECTED = auto()
    UNDECIDED = auto()  # an undo, which must outlast the older line in a merge
    WITHDRAWN = auto()  # the undo of an acceptance, which leaves the card out though a build has sent it


class Decision(NamedTuple):
    """It has a line of its own, so that an edit of the card on another computer does not undo it. The later wins."""

    touched: int
    verdict: Verdict
    heir: str = ""  # the guid of the card that took this one's place, and the decision with it

    @property
    def is_a_choice(self) -> bool:
        return self.verdict in (Verdict.ACCEPTED, Verdict.REJECTED)


@dataclass(frozen=True)
class Ledger:
    choices: Choices = field(default_factory=Choices)
    note_types: Mapping[str, Revision] = field(default_factory=dict)
    entries: Mapping[str, Entry] = field(default_factory=dict)
    decisions: Mapping[str, Decision] = field(default_factory=dict)  # by guid

    def choice_on(self, guid: str) -> Verdict | None:
        """None for a card on which there is no choice, or whose choice has gone to another."""
        decision = self.decisions.get(guid)
        return decision.verdict if decision and decision.is_a_choice and not decision.heir else None


def note_type_of(kind: str) -> str:
    return kind if kind in ("cloze", "drill") else "basic"


def later(now: int, before: int) -> int:
    """Anki compares whole seconds, and ignores a change whose time did not rise."""
    return max(now, before + 1)
