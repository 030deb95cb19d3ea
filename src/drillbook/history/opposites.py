"""Tells an edit that turns a fact into its counterpart from one that rewords it.

"An endothermic reaction absorbs heat" and "An exothermic reaction releases heat" are nearly the same text. No list of
opposites is needed to see it: a word has been replaced in the question, and another word in the answer.
"""

from collections import Counter
from collections.abc import Callable

from drillbook.history.difference import is_inflection
from drillbook.history.model import Entry
from drillbook.history.tokens import Words, is_symbol

_MOST_REPLACED = 4  # words on one side; with more it was rewritten

Tokens = Counter[str]
Replacement = tuple[set[str], set[str]]  # the words that went, and those that came


def says_the_opposite(old: Entry, new: Entry, words: Callable[[str], Words]) -> bool:
    in_front = _replacement(Counter(words(old.front).tokens), Counter(words(new.front).tokens))
    in_back = _replacement(Counter(words(old.back).tokens), Counter(words(new.back).tokens))
    if not (in_front and in_back) or old.kind == "drill":
        return False
    if all(map(is_symbol, set().union(*in_front, *in_back))):  # an example with other numbers is weighed as such
        return False
    if old.kind != "cloze":
        return _is_more_than(in_back, in_front)  # the same on both sides is a term or a symbol that was renamed
    # A cloze's front holds its back. One hidden word may be corrected, and a deletion that stays shows a list.
    untouched = {each[1:3] for each in old.deletions} & {each[1:3] for each in new.deletions}
    return not untouched and (_is_more_than(in_front, in_back) or len(old.deletions) > 1)


def _is_more_than(one: Replacement, other: Replacement) -> bool:
    return bool(one[0] - other[0] and one[1] - other[1])


def _replacement(before: Tokens, after: Tokens) -> Replacement | None:
    """None unless a few words stand for a few others, mended slips aside."""
    gone, come = set(before - after), set(after - before)
    if max(len(gone), len(come)) > 2 * _MOST_REPLACED:
        return None
    slips = [(one, other) for one in gone for other in come if _is_a_slip(one, other)]
    gone, come = gone - {one for one, _ in slips}, come - {other for _, other in slips}
    return (gone, come) if gone and come and max(len(gone), len(come)) <= _MOST_REPLACED else None


def _is_a_slip(one: str, other: str) -> bool:
    """Another ending, two letters swapped, or one too many. A changed letter or a prefix may make another word."""
    short, long = sorted((one, other), key=len)
    lacks_a_letter = len(short) > 2 and any(long[:at] + long[at + 1 :] == short for at in range(1, len(long)))
    return long.isalpha() and (is_inflection(one, other) or sorted(one) == sorted(other) or lacks_a_letter)
