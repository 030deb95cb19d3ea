"""The choice of drills that `--drills` or the setting makes."""

from collections.abc import Iterable

from drillbook.drills.builtin.catalogue import require_kind
from drillbook.model.card_kinds import DERIVED_DRILLS
from drillbook.model.problems import DrillbookError


def parse_choice(words: Iterable[str]) -> str:
    """ "auto", "all", "none", or kinds joined by commas."""
    chosen = sorted({word.strip().lower() for text in words for word in text.split(",")} - {""})
    if len(chosen) == 1 and chosen[0] in ("auto", "all", "none"):
        return chosen[0]
    if not chosen:
        raise DrillbookError("Choose the drills with auto, all, none, or a list of kinds.")
    return ",".join(word if word in DERIVED_DRILLS else require_kind(word) for word in chosen)


def is_chosen(kind: str, choice: str) -> bool:
    """Whether the choice leaves room for it."""
    return choice in ("auto", "all") or kind in choice.split(",")
