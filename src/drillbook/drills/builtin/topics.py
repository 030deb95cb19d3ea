"""Which built-in kinds a note teaches, and beside which note each is placed."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache

from drillbook.drills.about import About
from drillbook.drills.builtin.catalogue import catalogue
from drillbook.drills.builtin.formula_patterns import FormulaPatterns
from drillbook.notes.language import word_count

_IN_THE_NAME, _A_FORMULA, _IN_A_HEADING = 25, 20, 10  # points for each sort of evidence
_FEWEST_MENTIONS, _MOST_MENTIONS = 2, 9  # that count, a point each
# A note with no equation, and with fewer words than that in so many characters, teaches nothing yet.
_FEWEST_WORDS, _CHARACTERS_READ = 80, 5000
_LINKS_AND_HEADINGS = re.compile(r"!?\[[^\[\]]*\]\([^()]*\)|https?://\S+|^#.*", re.MULTILINE)
_OPENING = re.compile(r"(?<![a-z])(?=(..))")  # the first two characters of whatever may be a topic


def topic_scores(name: str, headings: Sequence[str], prose: str, formulas: Sequence[str]) -> dict[str, int]:
    """For each kind that the note teaches, how strong the evidence is. `prose` holds no code and no links."""
    stated, has_equations = kinds_stated_in(formulas), any("=" in tex for tex in formulas)
    name = _plain(name if " " in name else name.replace("-", " ") + " " + name)
    named, headed = _kinds_named_in(name), _kinds_named_in(_plain("\n".join(headings))) if has_equations else set()
    if not (stated or named or headed):
        return {}
    text = _plain("\n".join((name, prose, *formulas)))
    has_substance = has_equations or word_count(_LINKS_AND_HEADINGS.sub("", prose[:_CHARACTERS_READ])) >= _FEWEST_WORDS
    scores = {}
    for kind, about in catalogue().items():
        is_titled = kind in named or (kind in headed and _mentions(about, text) > 1)
        if kind in stated or (is_titled and has_substance and _is_of_its_field(about, text)):
            evidence = ((_A_FORMULA, stated), (_IN_THE_NAME, named), (_IN_A_HEADING, headed))
            scores[kind] = sum(points for points, kinds in evidence if kind in kinds)
    return _with_mentions(scores, text) if scores else {}


def kinds_stated_in(formulas: Sequence[str]) -> list[str]:
    """The kinds whose own formula is among these, in the catalogue's order."""
    return _patterns().stated_in(formulas) if formulas else []


def place_drills(choice: str, scores: Mapping[str, Mapping[str, int]], held: Mapping[str, str]) -> dict[str, str]:
    """For each chosen kind, its note; "" where it has none. `scores` is by note, in reading order.

    `held` has the note of each kind that the deck holds already. It stays there unless only other notes teach it.
    """
    best: dict[str, tuple[str, int]] = {}
    for source, found in scores.items():
        best.update((kind, (source, score)) for kind, score in found.items() if score > best.get(kind, ("", 0))[1])
    placed = {}
    for kind in catalogue():
        before = held.get(kind, "")
        if kind in best and kind not in scores.get(before, ()):
            source = best[kind][0]
        else:
            source = before if before in scores else ""
        if choice == "all" or kind in choice.split(",") or (choice == "auto" and (kind in best or kind in held)):
            placed[kind] = source
    return placed


def _with_mentions(taught: Mapping[str, int], text: str) -> dict[str, int]:
    """Mentions add to the score of a kind that is taught, and bring in the kinds that go beside it."""
    scores = dict(taught)
    needed = {prerequisite for kind in taught for prerequisite in catalogue()[kind].prerequisites}
    for kind, about in catalogue().items():
        is_a_companion = not scores.keys().isdisjoint(about.beside)
        mentions = _mentions(about, text) if kind in scores or is_a_companion else 0
        if mentions >= (1 if kind in scores or kind in needed else _FEWEST_MENTIONS):
            scores[kind] = scores.get(kind, 0) + min(mentions, _MOST_MENTIONS)
    return scores


def _kinds_named_in(text: str) -> set[str]:
    topics = _topics_by_opening()
    openings = topics.keys() & _OPENING.findall(text)
    may_be_named = {kind for opening in openings for kind, topic in topics[opening] if topic in text}
    return {kind for kind in may_be_named if _mentions(catalogue()[kind], text)}


def _mentions(about: About, text: str) -> int:
    return len(_any_of(about.topics).findall(text)) if any(topic in text for topic in about.topics) else 0


def _is_of_its_field(about: About, text: str) -> bool:
    return not about.field or any(word in text for word in about.field)


def _plain(text: str) -> str:
    return text.lower().replace("*", "").replace("_", " ").replace("’", "'") + " "


@cache
def _any_of(topics: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{'|'.join(map(re.escape, topics))})")


@cache
def _patterns() -> FormulaPatterns:
    return FormulaPatterns({kind: about.formulas for kind, about in catalogue().items()})


@cache
def _topics_by_opening() -> dict[str, list[tuple[str, str]]]:
    topics = defaultdict(list)
    for kind, about in catalogue().items():
        for topic in about.topics:
            topics[topic[:2]].append((kind, topic))
    return topics
