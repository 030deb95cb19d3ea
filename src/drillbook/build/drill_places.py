"""Decides which built-in drills are in the deck or suggested, beside which notes, and which drills they replace."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from drillbook.build.reading import Reading
from drillbook.drills.builtin.catalogue import Topic, catalogue
from drillbook.history.ledger.model import Entry, Ledger
from drillbook.model.card import Tier
from drillbook.model.schema import BUILT_IN, Choices, Verdict
from drillbook.notes.vault.vault import Vault

Level = tuple[str, int]  # a kind, and one of its levels


class Place(NamedTuple):
    """The note beside which a level of a built-in kind stands; "" if it has none."""

    source: str
    doubt: str = ""  # why it is not in the deck unasked
    is_taken: bool = False  # the learner has accepted it, or Anki has had it
    on_approval: frozenset[str] = frozenset()  # the keys of its cards whose acceptance can be, or was, taken back

    @property
    def is_only_suggested(self) -> bool:
        return bool(self.doubt) and not self.is_taken

    def is_sure_of(self, key: str) -> bool:
        """Whether a card of it is in the deck with no choice of its own. A level that was taken is, as a whole."""
        return not self.doubt or (self.is_taken and key not in self.on_approval)


Places = dict[Level, Place]


def places_of(readings: Sequence[Reading], choices: Choices, vault: Vault, before: Ledger) -> Places:
    """A drill that the ledger holds stays, until the user makes another choice of drills or excludes its note."""
    choice = choices.drills if "drill" in vault.settings.kinds else "none"
    entries = _built_in_entries(before)
    held = dict(_held(entries, vault)) if before.choices.drills == choice else {}
    held_kinds = {kind: source for (kind, _), source in held.items()}
    topics = defaultdict[str, dict[str, Topic]](dict)
    for reading in readings:
        for topic in reading.topics:
            topics[topic.kind][reading.source] = topic
    sources, places = {reading.source for reading in readings}, Places()
    for kind, about in catalogue().items():
        source = _note_for(topics[kind], held_kinds[kind] if held_kinds.get(kind) in sources else "")
        for level in ((kind, number) for number in about.level_numbers):
            if choice == "all" or kind in choice.split(","):
                places[level] = Place(source)
            elif choice == "auto" and (topics[kind] or level in held):
                places[level] = _place(source, _doubt(topics[kind], source), entries[level], before)
    places.update((use, Place(reading.source)) for reading in reversed(readings) for use in reading.uses)
    return places


def without_rivals(readings: Sequence[Reading], places: Places) -> list[Reading]:
    """A built-in kind in the deck takes the place of the drill of its formula in the same note.

    That drill is only skipped, so it stays in a deck that holds it.
    """
    in_deck = {(kind, place.source) for (kind, _), place in places.items() if not place.is_only_suggested}
    return [_without_rivals(reading, in_deck) for reading in readings]


def _built_in_entries(ledger: Ledger) -> defaultdict[Level, list[Entry]]:
    entries = defaultdict[Level, list[Entry]](list)
    for entry in ledger.entries.values():
        if entry.key.startswith(BUILT_IN):
            kind, level, *_ = entry.key.removeprefix(BUILT_IN).split("/")
            entries[kind, int(level)].append(entry)
    return entries


def _held(entries: Mapping[Level, Sequence[Entry]], vault: Vault) -> Iterator[tuple[Level, str]]:
    for level, of_level in entries.items():
        sources = (entry.source for entry in of_level if not entry.retired)
        yield from ((level, source) for source in sources if not (source and vault.excludes(source)))


def _note_for(topics: Mapping[str, Topic], held_by: str) -> str:
    """The note that teaches a kind best. A held kind moves only from a note that has dropped it to one that has not."""
    best = max(topics, key=lambda source: (topics[source].is_taught, topics[source].strength), default="")
    return held_by if held_by in topics or (held_by and not (best and topics[best].is_taught)) else best


def _doubt(topics: Mapping[str, Topic], source: str) -> str:
    if any(topic.is_taught for topic in topics.values()):
        return ""
    return topics[source].doubt if source in topics else "No note teaches this any more."


def _place(source: str, doubt: str, entries: Sequence[Entry], ledger: Ledger) -> Place:
    verdicts = {entry.key: ledger.decisions[entry.guid].verdict for entry in entries if entry.guid in ledger.decisions}
    is_taken = Verdict.ACCEPTED in verdicts.values() or any(entry.was_sent for entry in entries)
    on_approval = (key for key, verdict in verdicts.items() if verdict in (Verdict.ACCEPTED, Verdict.WITHDRAWN))
    return Place(source, doubt, is_taken, frozenset(on_approval))


def _without_rivals(reading: Reading, in_deck: set[tuple[str, str]]) -> Reading:
    beaten = {at: kind for at, kind in reading.rivals if (kind, reading.source) in in_deck}
    if not beaten:
        return reading
    cards = list(reading.cards)
    for at, kind in beaten.items():
        cards[at] = cards[at].with_tier(Tier.SKIPPED, f"the built-in drill {kind} practises it")
    return reading._replace(cards=tuple(cards))
