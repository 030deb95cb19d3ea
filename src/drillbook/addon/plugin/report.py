"""What a build says of itself, as `drillbook build --report` writes it."""

from __future__ import annotations

from typing import Any, NamedTuple


class Problem(NamedTuple):
    source: str
    line: int
    severity: str
    message: str
    fix: str
    text: str


class Wording(NamedTuple):
    """One of two cards that may be the same."""

    id: str
    source: str
    front: str


class Report(NamedTuple):
    failure: str  # why nothing was built; empty if all went well
    has_damaged_ledger: bool
    problems: list[Problem]
    unsure: list[tuple[Wording, Wording]]  # the retired card, and the new one
    suggested: int  # cards that are offered
    withheld: int  # cards that a finding keeps out of the deck
    keeps_ledger: bool
    vault: str  # its name in Obsidian
    folder: str  # from Obsidian's vault to ours

    def count(self, severity: str) -> int:
        return sum(problem.severity == severity for problem in self.problems)


def read_report(data: dict[str, Any]) -> Report:
    """A failed build gives only its failure, its problems and perhaps its vault."""
    return Report(
        data["failure"],
        data["damaged_ledger"],
        [Problem(*(problem[name] for name in Problem._fields)) for problem in data["problems"]],
        [(Wording(**pair["old"]), Wording(**pair["new"])) for pair in data.get("unsure", ())],
        data.get("suggested", 0),
        data.get("withheld", 0),
        data.get("keeps_ledger", True),
        data.get("vault", ""),
        data.get("folder", ""),
    )
