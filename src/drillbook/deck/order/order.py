"""The order of new cards: the facts as the notes give them, with steps and drills spread among them.

Between two facts there are at most three drills and two steps, so that no longer run can form when the add-on holds
some of them back.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from drillbook.deck.order.prerequisites import Prerequisites
from drillbook.deck.order.roles import StudyRole, built_in_level, is_a_definition, role_of
from drillbook.history.issuing import Issued
from drillbook.model.card_kinds import WRITTEN_KINDS
from drillbook.model.schema import MOST_IN_A_ROW

_MOST_IN_A_ROW = {role: MOST_IN_A_ROW[role] for role in (StudyRole.STEP, StudyRole.DRILL)}
_BACKLOG_FOR_ONE_MORE = 5  # so many more cards are ready, and one more goes between two facts
# How many cards come between a card and what it builds on. Anki offers twenty new cards a day.
_AFTER_A_DRILL, _AFTER_ANOTHER_CARD = 20, 2


def study_order(notes: Sequence[Issued], prerequisites: Prerequisites, callouts: Mapping[str, str]) -> list[Issued]:
    """`notes` are in reading order. `callouts` are the meanings that the user gave to types of callout."""
    facts: list[Issued] = []
    arrivals: dict[int, list[Issued]] = defaultdict(list)  # by the number of facts that must come first
    for _, grouped in groupby(notes, key=lambda note: note.entry.source):
        of_note = list(grouped)
        if all(note.entry.kind in WRITTEN_KINDS for note in of_note):  # which keep their order
            facts += of_note
            continue
        own = [note for note in of_note if role_of(note.card) is StudyRole.FACT]
        definitions = {note.entry.guid for note in own if is_a_definition(note.card, callouts)}
        for after, note in _arrivals(of_note, len(own), definitions) if len(own) < len(of_note) else ():
            arrivals[len(facts) + after].append(note)
        facts += sorted(own, key=lambda note: note.entry.guid not in definitions)
    if not arrivals:
        return facts
    order = _Order(prerequisites)
    for done in range(len(facts) + 1):
        for note in arrivals.get(done, ()):
            order.offer(note)
        order.add_those_ready()
        if done < len(facts):
            order.add(facts[done])
    order.add_the_rest()
    return order.notes


def _arrivals(of_note: Sequence[Issued], facts: int, definitions: set[str]) -> Iterator[tuple[int, Issued]]:
    """Each step and drill of a note, with how many of the note's facts come before it."""
    others = [note for note in of_note if role_of(note.card) is StudyRole.FACT and note.entry.guid not in definitions]
    # A built-in drill belongs to the whole note, so its kinds are spread over all but the opening third.
    levels = [built_in_level(note.card) for note in of_note]
    kinds = {kind: place for place, kind in enumerate(dict.fromkeys(level[0] for level in levels if level))}
    first = max(len(definitions), -(-facts // 3))
    read = 0
    for note, level in zip(of_note, levels, strict=True):
        role = role_of(note.card)
        if level:
            yield first + (facts - first) * kinds[level[0]] // len(kinds), note
        elif role is StudyRole.DRILL:  # they are listed after the note's other cards
            yield len(definitions) + sum(fact.card.line <= note.card.line for fact in others), note
        elif role is StudyRole.STEP:
            yield len(definitions) + read, note
        elif note.entry.guid not in definitions:
            read += 1


class _Order:
    """A step or a drill that is offered is added once all that it builds on lies far enough back."""

    def __init__(self, prerequisites: Prerequisites) -> None:
        self.notes: list[Issued] = []
        self._prerequisites = prerequisites
        self._earliest_after: dict[str, int] = {}  # by guid, the first place for what builds on that note
        self._blocked: dict[str, list[Issued]] = defaultdict(list)  # by the guid that they wait for
        self._queues: dict[StudyRole, list[tuple[int, int, Issued]]] = {role: [] for role in _MOST_IN_A_ROW}
        self._queued = 0

    def offer(self, note: Issued) -> None:
        needed = self._prerequisites.get(note.entry.guid, ())
        if missing := next((guid for guid in needed if guid not in self._earliest_after), None):
            self._blocked[missing].append(note)
            return
        earliest = max([len(self.notes), *map(self._earliest_after.__getitem__, needed)])
        self._queued += 1
        heapq.heappush(self._queues[role_of(note.card)], (earliest, self._queued, note))

    def add(self, note: Issued) -> None:
        self.notes.append(note)
        distance = _AFTER_A_DRILL if role_of(note.card) is StudyRole.DRILL else _AFTER_ANOTHER_CARD
        self._earliest_after[note.entry.guid] = len(self.notes) + distance
        for waiting in self._blocked.pop(note.entry.guid, ()):
            self.offer(waiting)

    def add_those_ready(self) -> None:
        for role, queue in self._queues.items():
            for taken in range(_MOST_IN_A_ROW[role]):
                if len(queue) <= taken * _BACKLOG_FOR_ONE_MORE or queue[0][0] > len(self.notes):
                    break
                self.add(heapq.heappop(queue)[2])

    def add_the_rest(self) -> None:
        """With no facts left, drills keep the steps apart for as long as there are any."""
        while any(self._queues.values()):
            for role, most in ((StudyRole.DRILL, _MOST_IN_A_ROW[StudyRole.DRILL]), (StudyRole.STEP, 1)):
                for _ in range(min(most, len(self._queues[role]))):
                    self.add(heapq.heappop(self._queues[role])[2])
