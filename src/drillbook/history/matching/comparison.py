"""How the text of a card differs from that of an earlier one. What that says is weighed in `weighing.py`."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from drillbook.history.ledger.cloze_numbers import follow
from drillbook.history.ledger.model import Entry
from drillbook.history.matching.difference import TokenDifference, Usage, difference, size
from drillbook.history.matching.notes import EditedNotes
from drillbook.history.matching.tokens import Tokenized, is_ideograph, is_placeholder

Replacement = tuple[frozenset[str], frozenset[str]]  # the tokens removed, and those added
_SEVERAL = 3


class CardComparison(NamedTuple):
    """Two cards, side by side. A cloze's answer is all that is hidden. Sizes are in words."""

    question: TokenDifference
    answer: TokenDifference
    question_kept: float
    answer_kept: float
    rare_question_kept: float  # where what many of the note's cards say counts less
    rare_answer_kept: float
    letters: float  # from 0 to 1, of both sides as they are written: this sees order and punctuation
    only_marks_moved: bool = False  # a cloze has the same text, and may hide other parts of it
    deletions: int = 0  # before or after, whichever is fewer
    deletions_followed: int = 0
    deletions_untouched: int = 0  # with the same words on both sides

    @property
    def replacement(self) -> Replacement:
        """What was replaced in the question."""
        return frozenset(self.question.removed), frozenset(self.question.added)


class Sides:
    """The differences of two cards' questions and answers, which each of the `CORRECTIONS` may change in turn."""

    def __init__(self, old: Entry, new: Entry, words: Callable[[str], Tokenized], usage: Usage) -> None:
        self.old, self.new, self.words, self.usage = old, new, words, usage
        self.question = difference(words(old.front), words(new.front), usage)
        self.answer = difference(words(old.back), words(new.back), usage)
        self.only_marks_moved = False


def placeholder_filled(sides: Sides) -> None:
    """An answer that replaces "TODO" has only grown."""
    if is_placeholder(sides.old.back) and not is_placeholder(sides.new.back):
        sides.answer = difference(Tokenized((), frozenset()), sides.words(sides.new.back), sides.usage)


def one_keystroke(sides: Sides) -> None:
    """One keystroke in an ordinary word is a slip if the answer stays. In a short word nothing else shows that."""
    question, usage = sides.question, sides.usage
    if not (sides.answer.is_same and question.is_substituted) or question.changes_specifics:
        return
    from rapidfuzz.distance import OSA

    are_both_in_use = question.removed[0] in usage.after and question.added[0] in usage.before
    is_a_word = not any(map(is_ideograph, question.removed + question.added))
    if is_a_word and not are_both_in_use and OSA.distance(sides.old.front, sides.new.front, score_cutoff=1) == 1:
        sides.question = TokenDifference([], [], list(sides.words(sides.new.front).tokens), 1, may_be_respelt=True)


def other_words_hidden(sides: Sides) -> None:
    """A cloze's text is as it was, whatever it hides now."""
    if sides.old.kind == "cloze":
        sides.only_marks_moved = sides.question.is_same


def what_a_cloze_shows(sides: Sides) -> None:
    """A cloze's question is its text less what is hidden."""
    if sides.old.kind == "cloze" and not sides.only_marks_moved:
        before, after = (_without(sides.words(card.front), sides.words(card.back)) for card in (sides.old, sides.new))
        shown = difference(before, after, sides.usage)
        # Where words were hidden or uncovered as well, the whole text has changed less than what shows.
        if shown.similarity >= sides.question.similarity or sides.answer.is_substituted:
            sides.question = shown


CORRECTIONS = [placeholder_filled, one_keystroke, other_words_hidden, what_a_cloze_shows]


def compare(old: Entry, new: Entry, notes: EditedNotes) -> CardComparison:
    """Compares an earlier card with one that may be it."""
    usage = notes.usage(old.source, new.source)
    sides = Sides(old, new, notes.words, usage)
    for correct in CORRECTIONS:
        correct(sides)
    question, answer = sides.question, sides.answer
    sizes = size(question.kept), size(answer.kept), size(question.kept, usage), size(answer.kept, usage)
    comparison = CardComparison(question, answer, *sizes, letter_likeness(old, new), sides.only_marks_moved)
    return _with_deletions(comparison, old, new) if old.kind == "cloze" else comparison


def general_changes(neighbours: Iterable[tuple[int, str, CardComparison]]) -> set[Replacement]:
    """What was replaced in several questions whose answers stayed, as when a term is renamed.

    `neighbours` are a card's place, the guid of an entry that stood near it, and how the two differ.
    """
    cards, entries = defaultdict(set), defaultdict(set)
    for place, guid, comparison in neighbours:
        if comparison.answer.is_same and comparison.question.kept:
            cards[comparison.replacement].add(place)
            entries[comparison.replacement].add(guid)
    return {change for change in cards if min(len(cards[change]), len(entries[change])) >= _SEVERAL}


@cache
def _similarity() -> Callable[[str, str], float]:
    """Loaded by the first build that has an edited card."""
    from rapidfuzz.distance import Indel

    return Indel.normalized_similarity


def letter_likeness(old: Entry, new: Entry) -> float:
    """How alike two cards are, letter for letter: from 0 to 1."""
    return _similarity()(f"{old.front} {old.back}", f"{new.front} {new.back}")


def _without(text: Tokenized, hidden: Tokenized) -> Tokenized:
    left, shown = Counter(hidden.tokens), []
    for token in reversed(text.tokens):  # a word that stands twice is more often hidden the second time
        left[token] -= 1
        if left[token] < 0:
            shown.append(token)
    return text._replace(tokens=tuple(reversed(shown)))


def _with_deletions(comparison: CardComparison, old: Entry, new: Entry) -> CardComparison:
    before, after = ({deletion.number: deletion for deletion in entry.siblings} for entry in (old, new))
    followed = [(before[was], after[now]) for now, was in follow(old, new, by_place=False).items()]
    return comparison._replace(
        deletions=min(len(old.ordinals), len(new.ordinals)),
        deletions_followed=len(followed),
        deletions_untouched=sum(was.answer == now.answer and was.before == now.before for was, now in followed),
    )
