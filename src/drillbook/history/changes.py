"""What a build changed, for its summary."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from drillbook.history.ledger.model import Entry


@dataclass
class Changes:
    """The entries that one build made or changed, by what happened to them."""

    new: list[Entry] = field(default_factory=list)
    changed: list[Entry] = field(default_factory=list)
    moved: list[tuple[Entry, Entry]] = field(default_factory=list)  # as it was, and as it is
    retired: list[Entry] = field(default_factory=list)
    restored: list[tuple[Entry, Sequence[int]]] = field(default_factory=list)  # with the ordinals that are back
    dropped: list[tuple[Entry, Sequence[int]]] = field(default_factory=list)  # with the ordinals that are gone
    unsure: list[tuple[Entry, Entry]] = field(default_factory=list)  # a retired card, and a new one that may be it
    still_rejected: list[Entry] = field(default_factory=list)  # new cards, each in the place of a rejected one

    def record(self, old: Entry | None, entry: Entry) -> None:
        """Lists an entry under each way in which it differs from its `old` version."""
        if old is entry or (entry.retired and (old is None or old.retired)):
            return
        if old is None:
            self.new.append(entry)
            return
        if entry.retired:
            self.retired.append(entry)
            return
        if (old.source, old.deck.casefold()) != (entry.source, entry.deck.casefold()):
            self.moved.append((old, entry))
        only_moved = old.source != entry.source and (old.front, old.back) == (entry.front, entry.back)
        if entry.mod != old.mod and not only_moved:
            self.changed.append(entry)
        if back := [ordinal for ordinal in entry.ordinals if old.retired or ordinal in old.dropped]:
            self.restored.append((entry, back))
        if gone := [ordinal for ordinal in old.ordinals if ordinal not in entry.ordinals]:
            self.dropped.append((entry, gone))
