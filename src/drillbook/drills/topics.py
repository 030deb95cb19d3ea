"""Which built-in drills a vault gets, and beside which note."""

from collections.abc import Iterable, Mapping

from drillbook.drills.catalogue import CATALOGUE, require_kind
from drillbook.problems import DrillbookError

_IN_THE_NAME = 6
_TEACHES = 2


def topic_scores(name: str, text: str) -> dict[str, int]:
    """How much a note dwells on each kind's topic. `text` should hold no code and no links to other notes."""
    name, text = name.lower(), text.lower().replace("*", "")
    scores = {}
    for kind, listing in CATALOGUE.items():
        named = any(topic in name for topic in listing.topics)
        score = _IN_THE_NAME * named + sum(text.count(topic) for topic in listing.topics)
        if score and any(word in text or word in name for word in listing.field):
            scores[kind] = score
    return scores


def parse_choice(words: Iterable[str]) -> str:
    """ "auto", "all", "none", or kinds joined by commas."""
    chosen = sorted({word.strip().lower() for text in words for word in text.split(",")} - {""})
    if len(chosen) == 1 and chosen[0] in ("auto", "all", "none"):
        return chosen[0]
    if not chosen:
        raise DrillbookError("Choose the drills with auto, all, none, or a list of kinds.")
    return ",".join(map(require_kind, chosen))


def place_drills(choice: str, scores: Mapping[str, Mapping[str, int]]) -> dict[str, str]:
    """For each chosen kind, the note that treats it most; "" where none does. `scores` is in reading order."""
    placed = {}
    for kind in CATALOGUE:
        source = max(scores, key=lambda source: scores[source].get(kind, 0), default="")
        score = scores[source].get(kind, 0) if source else 0
        if choice == "all" or kind in choice.split(",") or (choice == "auto" and score >= _TEACHES):
            placed[kind] = source if score else ""
    return placed
