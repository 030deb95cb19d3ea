"""What the ledger remembers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from drillbook.model.anchor import Anchor
from drillbook.model.schema import Choices, ClozeDeletion, Correction, Decision, Inheritance, Question, Tuning, Verdict

TOP = "^"  # what the first card of a note follows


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
    siblings: tuple[ClozeDeletion, ...] = ()  # each cloze number ever given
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
    def text(self) -> tuple[str, str, str, str, str, str]:
        """All that it is known by, but for its neighbours."""
        return self.kind, self.source, self.heading, self.front, self.back, self.key

    @property
    def was_sent(self) -> bool:
        """Whether a package has held it. One that the learner has only decided on has no `mod`."""
        return self.mod > 0

    @property
    def deletions(self) -> list[ClozeDeletion]:
        """The deletions that are in the note now."""
        return [deletion for deletion in self.siblings if deletion.number - 1 in self.ordinals]

    def with_text_of(self, other: "Entry") -> "Entry":
        """This entry, known by the other's words and place."""
        names = ("kind", "source", "heading", "front", "back", "key", "follows", "anchor")
        return self._replace(**{name: getattr(other, name) for name in names})


class Revision(NamedTuple):
    """The version of a note type's templates that was last sent."""

    digest: str
    mod: int


@dataclass(frozen=True)
class Ledger:
    """All that one vault's builds remember."""

    choices: Choices = field(default_factory=Choices)
    note_types: Mapping[str, Revision] = field(default_factory=dict)
    entries: Mapping[str, Entry] = field(default_factory=dict)
    decisions: Mapping[str, Decision] = field(default_factory=dict)  # by guid
    corrections: Mapping[str, Correction] = field(default_factory=dict)  # by the id of the finding
    questions: Mapping[str, Question] = field(default_factory=dict)  # by guid
    asked: Mapping[str, int] = field(default_factory=dict)  # when a model saw each section, by that section's digest

    def choice_on(self, guid: str) -> Verdict | None:
        """Whether a card is accepted or rejected. None if it is neither, or if its choice has gone to another."""
        decision = self.decisions.get(guid)
        return decision.verdict if decision and decision.is_a_choice and not decision.heir else None

    def tuning_of(self, guid: str) -> Tuning:
        """What the learner has set for a drill, unless that has gone to another with the choice."""
        decision = self.decisions.get(guid)
        return decision.tuning if decision and not decision.heir else Tuning()


def note_type_of(kind: str) -> str:
    """Which of our three note types holds a card of this kind."""
    return kind if kind in ("cloze", "drill") else "basic"


def later(now: int, before: int) -> int:
    """The time to give a change. Anki compares whole seconds, and ignores a change whose time did not rise."""
    return max(now, before + 1)
