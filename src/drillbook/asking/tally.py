"""What one run has cost, and what has come of it."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from drillbook.asking.requests import Purpose


@dataclass
class Cost:
    """Of the requests that were answered. Tokens are the server's count or, where it gives none, our estimate."""

    requests: int = 0
    tokens_in: int = 0
    tokens_out: int = 0
    is_estimated: bool = False


class Failed(NamedTuple):
    """A request that is still open, and why."""

    source: str
    line: int
    message: str


@dataclass
class Tally:
    """The counts of one run."""

    costs: defaultdict[Purpose, Cost] = field(default_factory=lambda: defaultdict(Cost))
    questions: int = 0  # that became cards or suggestions
    repeated: int = 0  # dropped, since a card asks their pieces already
    unusable: int = 0  # dropped, since they point at no piece or have no text
    failed_cheap_checks: Counter[str] = field(default_factory=Counter)  # by the reason
    same_pieces: int = 0  # in the second request
    nearly_the_same_pieces: int = 0
    caught: Counter[str] = field(default_factory=Counter)  # by the second request, and by the reason
    doubts: int = 0
    drills_set_up: int = 0
    drills_not_numbers: int = 0
    drills_unfit: int = 0  # whose ranges gave no variants
    failed: list[Failed] = field(default_factory=list)

    @property
    def passed(self) -> int:
        return self.same_pieces + self.nearly_the_same_pieces
