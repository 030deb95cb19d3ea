"""Tells an edit that turns a fact into its counterpart from one that rewords it.

"An endothermic reaction absorbs heat" and "An exothermic reaction releases heat" are nearly the same text. No list of
opposites is needed to see it: a word has been replaced in the question, and another word in the answer.
"""

from collections import Counter
from collections.abc import Callable

from drillbook.ledger.difference import is_inflection
from drillbook.ledger.model import Entry
from drillbook.ledger.tokens import Words

_MOST_REPLACED = 4  # words on one side; with more it was rewritten

Tokens = Counter[str]


def says_the_opposite(old: Entry, new: Entry, words: Callable[[str], Words]) -> bool:
    fronts, backs = (
        [Counter(words(text).tokens) for text in texts] for texts in ((old.front, new.front), (old.back, new.back))
    )
    if old.kind == "cloze":  # whose front holds its back
        fronts = [front - back for front, back in zip(fronts, backs, strict=True)]
    in_question, in_answer = _replacement(*fronts), _replacement(*backs)
    # The same replacement on both sides is a term or a symbol that was renamed.
    return bool(in_question and in_answer and in_question != in_answer)


def _replacement(before: Tokens, after: Tokens) -> tuple[set[str], set[str]] | None:
    """The few words that went and those that came for them, mended slips aside."""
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
