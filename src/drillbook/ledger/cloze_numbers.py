"""Keeps each cloze's number while others come and go. A number is never given to another deletion."""

from collections.abc import Callable, Collection, Sequence

from drillbook.cards.card import Sibling
from drillbook.ledger.wording import difference, tokenize

Numbered = tuple[int, str, str, str]


def cloze_numbers(known: Sequence[Numbered], live: Collection[int], siblings: Sequence[Sibling]) -> list[int]:
    """`live` are the ordinals that the note had at the last build."""
    free = {item[0]: Sibling(*item[1:]) for item in sorted(known, key=lambda item: item[0] - 1 not in live)}
    numbers: dict[int, int] = {}

    def pair(alike: Callable[[Sibling, Sibling], bool], only_live: bool = False) -> None:
        for index, sibling in enumerate(siblings):
            if index not in numbers:
                found = (n for n, old in free.items() if alike(old, sibling) and (n - 1 in live or not only_live))
                if (number := next(found, None)) is not None:
                    numbers[index] = number
                    del free[number]

    def same(key: Callable[[Sibling], object]) -> Callable[[Sibling, Sibling], bool]:
        return lambda old, new: key(old) == key(new)

    pair(same(lambda sibling: sibling))
    pair(same(lambda sibling: (sibling.answer, _last_word(sibling.before), sibling.after.split()[:1])))
    pair(same(lambda sibling: (sibling.answer, _last_word(sibling.before))))
    pair(same(lambda sibling: (sibling.answer, sibling.after.split()[:1])))
    # An answer that stands twice in the text is told apart by its neighbours alone.
    pair(lambda old, new: old.answer == new.answer and sum(other.answer == new.answer for other in siblings) == 1)
    pair(_touched_up, only_live=True)
    # The answer was rewritten where it stands, and the old one is not merely unmarked beside it.
    pair(lambda old, new: (old.before, old.after) == (new.before, new.after), only_live=True)
    fresh = iter(range(max((item[0] for item in known), default=0) + 1, 2**15))
    return [numbers.get(index) or next(fresh) for index in range(len(siblings))]


def _last_word(text: str) -> str:
    return text.rpartition(" ")[2]


def _touched_up(old: Sibling, new: Sibling) -> bool:
    change = difference(tokenize(old.answer), tokenize(new.answer), lambda word: False)
    beside = _last_word(old.before) == _last_word(new.before) or old.after.split()[:1] == new.after.split()[:1]
    return beside and not change.substituted and not change.turned and change.similarity >= 0.5
