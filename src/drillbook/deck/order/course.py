"""The order of a deck's new cards, and what each waits for."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from operator import attrgetter
from typing import NamedTuple

from drillbook.deck.order.order import study_order
from drillbook.deck.order.positions import positions_of
from drillbook.deck.order.prerequisites import Prerequisites, prerequisites_of
from drillbook.history.ledger.model import Entry
from drillbook.history.reconcile import Reconciled
from drillbook.notes.vault.vault import reading_order


class Course(NamedTuple):
    """Where each card comes among the new ones, and what it waits for."""

    positions: Mapping[str, int]  # by guid
    prerequisites: Prerequisites

    def recorded_in(self, entries: Mapping[str, Entry]) -> dict[str, Entry]:
        """The entries with their positions. A new position is no reason for a line to win a merge."""
        moved = ((entries[guid], at) for guid, at in self.positions.items() if entries[guid].position != at)
        return {**entries, **{entry.guid: entry._replace(position=at) for entry, at in moved}}


def course_of(outcome: Reconciled, callouts: Mapping[str, str], comes_first: Callable[[str], bool]) -> Course:
    """`callouts` are the meanings that the user gave to types of callout. `comes_first` takes a note's path."""
    prerequisites = prerequisites_of(outcome.issued, outcome.left_out)
    order = _with_first_ahead(
        [note.entry for note in study_order(outcome.issued, prerequisites, callouts)], prerequisites, comes_first
    )
    before, after = _around(order, outcome.entries)
    positions = positions_of([*before, *order, *after])
    return Course({entry.guid: positions[entry.guid] for entry in order}, prerequisites)


def _with_first_ahead(
    order: list[Entry], prerequisites: Prerequisites, comes_first: Callable[[str], bool]
) -> list[Entry]:
    """What those cards build on comes ahead with them, from whichever note."""
    ahead, is_first = set[str](), cache(comes_first)
    for entry in reversed(order):
        if entry.guid in ahead or is_first(entry.source):
            ahead.update((entry.guid, *prerequisites.get(entry.guid, ())))
    return sorted(order, key=lambda entry: entry.guid not in ahead) if ahead else order


def _around(built: Sequence[Entry], entries: Mapping[str, Entry]) -> tuple[list[Entry], list[Entry]]:
    """Where only a part of the vault is built, the deck's cards from the notes before it and after it."""
    others = (entries[guid] for guid in entries.keys() - {entry.guid for entry in built})
    placed = sorted(
        (entry for entry in others if entry.position and not entry.retired), key=attrgetter("position", "guid")
    )
    if not (placed and (notes := sorted(map(reading_order, {entry.source for entry in built} - {""})))):
        return [], []
    before = [entry for entry in placed if entry.source and reading_order(entry.source) < notes[0]]
    return before, [entry for entry in placed if reading_order(entry.source) > notes[-1]]
