"""Which built-in kinds a note teaches, and beside which note each is placed."""

import re
from collections.abc import Mapping, Sequence
from functools import cache

from drillbook.drills.about import About
from drillbook.drills.builtin.catalogue import catalogue
from drillbook.drills.builtin.formula_patterns import Patterns
from drillbook.notes.language import word_count

_IN_THE_NAME, _A_FORMULA, _IN_A_HEADING = 25, 20, 10
_FEWEST_MENTIONS, _MOST_MENTIONS = 2, 9  # that count
_STUB, _READ = 80, 5000  # a note with no equation and fewer words than that in so many characters teaches nothing yet
_LINKS_AND_HEADINGS = re.compile(r"!?\[[^\[\]]*\]\([^()]*\)|https?://\S+|^#.*", re.MULTILINE)


@cache
def _any_of(topics: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{'|'.join(map(re.escape, topics))})")


def _count(about: About, text: str) -> int:
    return len(_any_of(about.topics).findall(text)) if any(topic in text for topic in about.topics) else 0


def _plain(text: str) -> str:
    return text.lower().replace("*", "").replace("_", " ").replace("’", "'") + " "


@cache
def _patterns() -> Patterns:
    return Patterns({kind: about.formulas for kind, about in catalogue().items()})


@cache
def _all_topics() -> list[tuple[str, str]]:
    return [(kind, topic) for kind, about in catalogue().items() for topic in about.topics]


def _kinds_named_in(text: str) -> set[str]:
    may_be_named = {kind for kind, topic in _all_topics() if topic in text}
    return {kind for kind in may_be_named if _count(catalogue()[kind], text)}


def kinds_stated_in(formulas: Sequence[str]) -> list[str]:
    return _patterns().stated_in(formulas) if formulas else []


def topic_scores(name: str, headings: Sequence[str], prose: str, formulas: Sequence[str]) -> dict[str, int]:
    """For each kind that the note teaches, how strong the evidence is. `prose` holds no code and no links."""
    stated, has_equations = kinds_stated_in(formulas), any("=" in tex for tex in formulas)
    name = _plain(name if " " in name else name.replace("-", " ") + " " + name)
    named, headed = _kinds_named_in(name), _kinds_named_in(_plain("\n".join(headings))) if has_equations else set()
    if not (stated or named or headed):
        return {}
    text = _plain("\n".join((name, prose, *formulas)))
    has_substance = has_equations or word_count(_LINKS_AND_HEADINGS.sub("", prose[:_READ])) >= _STUB
    scores = {}
    for kind, about in catalogue().items():
        in_the_name, in_a_heading = kind in named, kind in headed
        is_titled = (in_the_name or (in_a_heading and _count(about, text) > 1)) and _is_of_its_field(about, text)
        if kind in stated or (is_titled and has_substance):
            scores[kind] = _A_FORMULA * (kind in stated) + _IN_THE_NAME * in_the_name + _IN_A_HEADING * in_a_heading
    needed = {prerequisite for kind in scores for prerequisite in catalogue()[kind].prerequisites}
    for kind, about in catalogue().items() if scores else ():
        is_a_companion = not scores.keys().isdisjoint(about.beside)
        mentions = _count(about, text) if kind in scores or is_a_companion else 0
        if mentions >= (1 if kind in scores or kind in needed else _FEWEST_MENTIONS):
            scores[kind] = scores.get(kind, 0) + min(mentions, _MOST_MENTIONS)
    return scores


def _is_of_its_field(about: About, text: str) -> bool:
    return not about.field or any(word in text for word in about.field)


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
