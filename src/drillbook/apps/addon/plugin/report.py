"""What a build says of itself, as `drillbook build --report` writes it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple


class Problem(NamedTuple):
    source: str
    line: int
    severity: str
    message: str
    fix: str
    text: str


class Wording(NamedTuple):
    """A card, as the report names it."""

    id: str
    source: str
    front: str


class RetiredCard(NamedTuple):
    id: str
    source: str
    front: str
    reason: str


class UnplacedChoice(NamedTuple):
    """An accepted or rejected card that the build cannot find in the notes."""

    id: str
    source: str
    front: str
    verdict: str


class Report(NamedTuple):
    failure: str  # why nothing was built; empty if all went well
    has_damaged_ledger: bool
    problems: list[Problem]
    vault: str  # its name in Obsidian
    folder: str  # from Obsidian's vault to ours
    # A failed build has none of the rest.
    unsure: Sequence[tuple[Wording, Wording]] = ()  # the retired card, and the new one
    retired: Sequence[RetiredCard] = ()  # by this build or an earlier one
    unplaced: Sequence[UnplacedChoice] = ()
    unconfirmed: Sequence[Wording] = ()  # drills that stay only because the deck has them
    suggested: int = 0  # cards that are offered
    withheld: int = 0  # cards that a finding keeps out of the deck
    keeps_ledger: bool = True

    def count(self, severity: str) -> int:
        return sum(problem.severity == severity for problem in self.problems)


def read_report(data: dict[str, Any]) -> Report:
    problems = [Problem(*(problem[name] for name in Problem._fields)) for problem in data["problems"]]
    place = data.get("vault", ""), data.get("folder", "")  # which a build lacks that could not open its vault
    report = Report(data["failure"], data["damaged_ledger"], problems, *place)
    if report.failure:
        return report
    return report._replace(
        unsure=[(Wording(**pair["old"]), Wording(**pair["new"])) for pair in data["unsure"]],
        retired=[RetiredCard(*(card[name] for name in RetiredCard._fields)) for card in data["retired"]],
        unplaced=[UnplacedChoice(*(choice[name] for name in UnplacedChoice._fields)) for choice in data["unplaced"]],
        unconfirmed=[Wording(**card) for card in data["unconfirmed"]],
        suggested=data["suggested"],
        withheld=data["withheld"],
        keeps_ledger=data["keeps_ledger"],
    )
