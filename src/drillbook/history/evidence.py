"""How the text of a card differs from that of an earlier one. What that says is weighed in `weighing.py`."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from drillbook.history.cloze_numbers import follow
from drillbook.history.difference import Difference, difference, is_one_slip, respelt_as, size
from drillbook.history.model import Entry
from drillbook.history.notes import Notes
from drillbook.history.tokens import Words, is_placeholder

Replacement = tuple[frozenset[str], frozenset[str]]  # the tokens removed, and those added
_SEVERAL = 3


class Wording(NamedTuple):
    """A cloze's question is the text that shows, and its answer all that is hidden. Sizes are in words."""

    question: Difference
    answer: Difference
    question_kept: float
    answer_kept: float
    rare_question_kept: float  # where what many of the note's cards say counts less
    rare_answer_kept: float
    letters: float  # from 0 to 1, of both sides as they are written: this sees order and punctuation
    only_marks_moved: bool = False  # the same text, with other parts hidden or the separator elsewhere
    deletions: int = 0  # before or after, whichever is fewer
    deletions_followed: int = 0
    deletions_untouched: int = 0  # with the same words on both sides

    @property
    def replacement(self) -> Replacement:
        return frozenset(self.question.removed), frozenset(self.question.added)


def general_changes(neighbours: Iterable[tuple[int, str, Wording]]) -> set[Replacement]:
    """What was replaced in several questions whose answers stayed, as when a term is renamed.

    `neighbours` are a card's place, the guid of an entry that stood near it, and how the two differ.
    """
    cards, entries = defaultdict(set), defaultdict(set)
    for place, guid, wording in neighbours:
        if wording.answer.is_same and wording.question.kept:
            cards[wording.replacement].add(place)
            entries[wording.replacement].add(guid)
    return {change for change in cards if min(len(cards[change]), len(entries[change])) >= _SEVERAL}


@cache
def _similarity() -> Callable[[str, str], float]:
    """Loaded by the first build that has an edited card."""
    from rapidfuzz.distance import Indel

    return Indel.normalized_similarity


def letter_likeness(old: Entry, new: Entry) -> float:
    return _similarity()(f"{old.front} {old.back}", f"{new.front} {new.back}")


def compare(old: Entry, new: Entry, notes: Notes) -> Wording:
    usage = notes.usage(old.source, new.source)
    old_back, new_back = notes.words(old.back), notes.words(new.back)
    if is_placeholder(old.back) and not is_placeholder(new.back):
        old_back = Words((), frozenset())
    old_front, new_front = notes.words(old.front), notes.words(new.front)
    question, answer = difference(old_front, new_front, usage), difference(old_back, new_back, usage)
    if answer.is_same and is_one_slip(old.front, new.front, question, usage):
        question = respelt_as(new_front.tokens)
    only_marks_moved = question.is_same if old.kind == "cloze" else _unspaced(old) == _unspaced(new)
    if old.kind == "cloze" and not only_marks_moved:
        shown = difference(_without(old_front, old_back), _without(new_front, new_back), usage)
        # Where words were hidden or uncovered as well, the whole text has changed less than what shows.
        question = shown if shown.similarity >= question.similarity or answer.is_substituted else question
    sizes = size(question.kept), size(answer.kept), size(question.kept, usage), size(answer.kept, usage)
    wording = Wording(question, answer, *sizes, letter_likeness(old, new), only_marks_moved)
    return _with_deletions(wording, old, new) if old.kind == "cloze" else wording


def _unspaced(card: Entry) -> str:
    return (card.front + card.back).replace(" ", "")


def _without(text: Words, hidden: Words) -> Words:
    left, shown = Counter(hidden.tokens), []
    for token in reversed(text.tokens):  # a word that stands twice is more often hidden the second time
        left[token] -= 1
        if left[token] < 0:
            shown.append(token)
    return text._replace(tokens=tuple(reversed(shown)))


def _with_deletions(wording: Wording, old: Entry, new: Entry) -> Wording:
    before, after = ({deletion.number: deletion for deletion in entry.siblings} for entry in (old, new))
    followed = [(before[was], after[now]) for now, was in follow(old, new, by_place=False).items()]
    return wording._replace(
        deletions=min(len(old.ordinals), len(new.ordinals)),
        deletions_followed=len(followed),
        deletions_untouched=sum(was.answer == now.answer and was.before == now.before for was, now in followed),
    )
