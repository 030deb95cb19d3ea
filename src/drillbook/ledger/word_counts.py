"""In how many cards a word occurs, before or after an edit, whichever is more."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import islice

from drillbook.ledger.model import Entry
from drillbook.ledger.wording import Tokens

_SEARCHES = 40


class WordCounts:
    """A few edits ask about few words, and a search for each is quicker than counting all words of all cards."""

    def __init__(self, sides: Sequence[Sequence[Entry]], tokens: Callable[[str], Tokens]) -> None:
        self.sides, self.tokens = sides, tokens
        self.searches = 0

    def up_to(self, most: int, word: str) -> int:
        self.searches += 1
        if self.searches > _SEARCHES or word == "not":  # which also stands for "n't"
            return min(most, self._all[word])
        spelt = word.casefold().removesuffix("y")  # which also stands for "ies"
        found = (
            (entry for entry, text in side if spelt in text and word in self._words(entry)) for side in self._texts
        )
        return max(len(list(islice(entries, most))) for entries in found)

    def _words(self, entry: Entry) -> set[str]:
        return {*self.tokens(entry.front), *self.tokens(entry.back)}

    @cached_property
    def _texts(self) -> list[list[tuple[Entry, str]]]:
        return [[(entry, f"{entry.front} {entry.back}".casefold()) for entry in side] for side in self.sides]

    @cached_property
    def _all(self) -> Counter[str]:
        old, new = (Counter(word for entry in side for word in self._words(entry)) for side in self.sides)
        return old | new
