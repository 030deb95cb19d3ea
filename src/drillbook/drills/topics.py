"""Which built-in drills a vault gets, and beside which note."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache

from drillbook.drills.catalogue import CATALOGUE, require_kind
from drillbook.problems import DrillbookError

_IN_THE_NAME = 6
_TEACHES = 2
_LONGEST_WORD = {
    phrase: max(phrase.split(), key=len) for listing in CATALOGUE.values() for phrase in listing.topics + listing.field
}


@cache
def _finder() -> re.Pattern[str]:
    return re.compile("|".join(map(re.escape, set(_LONGEST_WORD.values()))))


@lru_cache(maxsize=50_000)
def _phrases_that_may_hold(word: str) -> list[str]:
    """Notes share most of their words, so this spares each note a search for every phrase."""
    return [phrase for phrase, part in _LONGEST_WORD.items() if part in word] if _finder().search(word) else []


def topic_scores(name: str, text: str) -> dict[str, int]:
    """How much a note dwells on each kind's topic. `text` should hold no code and no links to other notes."""
    name, text = name.lower(), text.lower().replace("*", "")
    both = f"{name}\n{text}"
    present = {phrase for word in set(both.split()) for phrase in _phrases_that_may_hold(word) if phrase in both}
    scores = {}
    for kind, listing in CATALOGUE.items() if present else ():
        if (found := present.intersection(listing.topics)) and not present.isdisjoint(listing.field):
            scores[kind] = _IN_THE_NAME * any(topic in name for topic in found) + sum(map(text.count, found))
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
    best: dict[str, tuple[str, int]] = {}
    for source, found in scores.items():
        best.update((kind, (source, score)) for kind, score in found.items() if score > best.get(kind, ("", 0))[1])
    placed = {}
    for kind in CATALOGUE:
        source, score = best.get(kind, ("", 0))
        if choice == "all" or kind in choice.split(",") or (choice == "auto" and score >= _TEACHES):
            placed[kind] = source
    return placed
