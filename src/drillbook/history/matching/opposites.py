"""Tells an edit that turns a fact into its counterpart from one that rewords it.

"An endothermic reaction absorbs heat" and "An exothermic reaction releases heat" are nearly the same text. No list of
opposites is needed to see it: a word has been replaced in the question, and another word in the answer.
"""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from drillbook.history.ledger.model import Entry
from drillbook.history.matching.difference import is_inflection
from drillbook.history.matching.tokens import Tokenized, is_symbol

_MOST_REPLACED = 4  # words on one side; with more it was rewritten


class ReplacedWords(NamedTuple):
    """The words that went from one side of a card, and those that came."""

    gone: set[str]
    come: set[str]

    def goes_beyond(self, other: "ReplacedWords") -> bool:
        """Whether a word is replaced here that is not replaced in the other."""
        return bool(self.gone - other.gone and self.come - other.come)


class DoubleReplacement(NamedTuple):
    """An edit that replaced a few words on each side of a card."""

    old: Entry
    new: Entry
    in_front: ReplacedWords
    in_back: ReplacedWords


def a_drill(edit: DoubleReplacement) -> bool:
    """A drill's sides are a title and a formula, and state no fact."""
    return edit.old.kind == "drill"


def other_numbers(edit: DoubleReplacement) -> bool:
    """An example with other numbers or symbols is weighed as such."""
    return all(map(is_symbol, set().union(*edit.in_front, *edit.in_back)))


def a_term_renamed(edit: DoubleReplacement) -> bool:
    """The answer has only the replacement that the question has."""
    return edit.old.kind != "cloze" and not edit.in_back.goes_beyond(edit.in_front)


def a_hidden_word_corrected(edit: DoubleReplacement) -> bool:
    """Only the one hidden text has changed, which a cloze's front holds too."""
    return edit.old.kind == "cloze" and len(edit.old.deletions) <= 1 and not edit.in_front.goes_beyond(edit.in_back)


def a_deletion_stays(edit: DoubleReplacement) -> bool:
    """One deletion is untouched, as in a list of which another item was replaced."""
    before, after = ({(each.answer, each.before) for each in card.deletions} for card in (edit.old, edit.new))
    return not before.isdisjoint(after)


HARMLESS_REPLACEMENTS = [a_drill, other_numbers, a_term_renamed, a_hidden_word_corrected, a_deletion_stays]


def says_the_opposite(old: Entry, new: Entry, words: Callable[[str], Tokenized]) -> bool:
    """Whether words were replaced on both sides, and none of the `HARMLESS_REPLACEMENTS` explains that."""
    in_front = _replaced(words(old.front), words(new.front))
    in_back = in_front and _replaced(words(old.back), words(new.back))
    if not (in_front and in_back):
        return False
    return not any(explains(DoubleReplacement(old, new, in_front, in_back)) for explains in HARMLESS_REPLACEMENTS)


def _replaced(old: Tokenized, new: Tokenized) -> ReplacedWords | None:
    """None unless a few words stand for a few others, mended slips aside."""
    before, after = Counter(old.tokens), Counter(new.tokens)
    gone, come = set(before - after), set(after - before)
    if max(len(gone), len(come)) > 2 * _MOST_REPLACED:
        return None
    slips = [(one, other) for one in gone for other in come if _is_a_slip(one, other)]
    gone, come = gone - {one for one, _ in slips}, come - {other for _, other in slips}
    return ReplacedWords(gone, come) if gone and come and max(len(gone), len(come)) <= _MOST_REPLACED else None


def _is_a_slip(one: str, other: str) -> bool:
    """Another ending, two letters swapped, or one too many. A changed letter or a prefix may make another word."""
    short, long = sorted((one, other), key=len)
    lacks_a_letter = len(short) > 2 and any(long[:at] + long[at + 1 :] == short for at in range(1, len(long)))
    return long.isalpha() and (is_inflection(one, other) or sorted(one) == sorted(other) or lacks_a_letter)
