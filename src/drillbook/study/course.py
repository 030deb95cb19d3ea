"""The order of a deck's new cards, and what each waits for."""

from collections.abc import Mapping
from typing import NamedTuple

from drillbook.ledger.model import Entry
from drillbook.ledger.reconcile import Reconciled
from drillbook.study.order import study_order
from drillbook.study.positions import positions_of
from drillbook.study.prerequisites import Prerequisites, prerequisites_of


class Course(NamedTuple):
    positions: Mapping[str, int]  # by guid
    prerequisites: Prerequisites

    def recorded_in(self, entries: Mapping[str, Entry]) -> dict[str, Entry]:
        """The entries with their positions. A new position is no reason for a line to win a merge."""
        moved = ((entries[guid], at) for guid, at in self.positions.items() if entries[guid].position != at)
        return {**entries, **{entry.guid: entry._replace(position=at) for entry, at in moved}}


def course_of(outcome: Reconciled, callouts: Mapping[str, str]) -> Course:
    """`callouts` are the meanings that the user gave to types of callout."""
    prerequisites = prerequisites_of(outcome.issued, outcome.left_out)
    order = study_order(outcome.issued, prerequisites, callouts)
    return Course(positions_of([note.entry for note in order]), prerequisites)
