"""The order of a deck's new cards, and what each waits for."""

from collections.abc import Mapping
from typing import NamedTuple

from drillbook.ledger.reconcile import Reconciled
from drillbook.study.order import study_order
from drillbook.study.positions import positions_of
from drillbook.study.prerequisites import Prerequisites, prerequisites_of


class Course(NamedTuple):
    positions: Mapping[str, int]  # by guid
    prerequisites: Prerequisites


def course_of(outcome: Reconciled, known_positions: Mapping[str, int], callouts: Mapping[str, str]) -> Course:
    """`callouts` are the meanings that the user gave to types of callout."""
    prerequisites = prerequisites_of(outcome.issued, outcome.left_out)
    order = study_order(outcome.issued, prerequisites, callouts)
    return Course(positions_of([note.entry for note in order], known_positions), prerequisites)
