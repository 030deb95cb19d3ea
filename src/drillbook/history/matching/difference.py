"""How two texts differ, in the terms that tell a rewording from another question."""

import math
from collections.abc import Callable, Iterable, Mapping
from enum import Enum, auto
from functools import cache, lru_cache
from operator import mul
from typing import NamedTuple

from drillbook.history.matching.tokens import (
    MatchingWords,
    Tokenized,
    Tokens,
    is_ideograph,
    is_picture,
    is_symbol,
    listed,
    without_accents,
)

_MOST_RESPELLINGS_TRIED = 400
_SHORTEST_STEM = 4
_LONGEST_ENDING = 3
_LONGEST_SWAP = 4  # tokens
_WORDS_IN_A_PICTURE = 4
_RARE, _RARE_SHARE = 2, 0.03  # a token in more of a note's cards weighs less


class Usage:
    """In how many of a note's `cards` each token occurs, before and after the edit."""

    def __init__(self, before: Mapping[str, int], after: Mapping[str, int], cards: int = 0) -> None:
        self.before, self.after = before, after
        rare = max(_RARE, _RARE_SHARE * cards)
        self.weight: Callable[[str], float] = cache(
            lambda token: rare / max(before.get(token, 0), after.get(token, 0), rare)
        )


class TokenDifference(NamedTuple):
    """What an edit did to the tokens of one text. A respelt word counts as kept."""

    removed: list[str]
    added: list[str]
    kept: list[str]
    similarity: float  # from 0 to 1, by weight
    is_same: bool = False  # but for sure slips of the finger
    may_be_respelt: bool = False  # or may be another word one letter away, as alkane and alkene
    is_reordered: bool = False
    is_swap: bool = False  # a few tokens stand where others stood and nothing else changed, or one name for another
    changes_specifics: bool = False  # names, numbers, mathematics or code

    @property
    def is_substituted(self) -> bool:
        """Some tokens went, and others came."""
        return bool(self.removed and self.added)

    @property
    def is_part(self) -> bool:
        """One text holds all of the other, and more."""
        return bool(self.kept) and bool(self.removed) != bool(self.added)

    @property
    def is_small_substitution(self) -> bool:
        return self.is_substituted and max(len(self.removed), len(self.added)) <= _LONGEST_SWAP

    @property
    def is_turned(self) -> bool:
        """A word such as "not" or "second" has come or gone."""
        changed = self.removed + self.added
        return len(changed) <= 2 * _LONGEST_SWAP and not listed(MatchingWords.TURNING).isdisjoint(changed)


def size(tokens: Iterable[str], usage: Usage | None = None) -> float:
    """How many words the tokens count for. With `usage`, those that many cards hold count less."""
    distinct = set(tokens)
    sizes = map(_size_of, distinct)
    return sum(map(mul, sizes, map(usage.weight, distinct)) if usage else sizes)


@lru_cache(maxsize=16384)
def _size_of(token: str) -> float:
    """A symbol or an ideograph is half a word."""
    return _WORDS_IN_A_PICTURE if is_picture(token) else 0.5 if is_symbol(token) or is_ideograph(token) else 1


def difference(old: Tokenized, new: Tokenized, usage: Usage) -> TokenDifference:
    """Compares two texts token by token. Where their spaces stand does not count."""
    if "".join(old.tokens) == "".join(new.tokens):
        return TokenDifference([], [], list(new.tokens), 1, is_same=True)
    respelt, is_doubtful = _respellings(old, new, usage)
    before = tuple(respelt.get(token, token) for token in old.tokens) if respelt else old.tokens
    kept, removed = _partition(before, new.tokens)
    kept_in_new, added = _partition(new.tokens, before)
    shared, gone, come = (sum(map(usage.weight, tokens)) for tokens in (kept, removed, added))
    return TokenDifference(
        removed,
        added,
        kept,
        similarity=shared / math.sqrt((shared + gone) * (shared + come)) if shared else 0,
        is_same=before == new.tokens and not is_doubtful,
        may_be_respelt=is_doubtful,
        is_reordered=kept != kept_in_new,
        is_swap=bool(removed and added and kept) and _is_swap(before, new.tokens),
        changes_specifics=not (old.specific.isdisjoint(removed) and new.specific.isdisjoint(added)),
    )


class Spelling(Enum):
    """What a word that came is to one that went."""

    SAME_WORD = auto()
    PERHAPS_THE_SAME = auto()
    ANOTHER_WORD = auto()


def another_ending(word: str, other: str, usage: Usage) -> Spelling | None:
    """A word stays the same with another ending or accent."""
    return Spelling.SAME_WORD if is_inflection(word, other) else None


def both_in_use(word: str, other: str, usage: Usage) -> Spelling | None:
    """Neither is a slip if other cards go on using the one, and used the other before."""
    return Spelling.ANOTHER_WORD if word in usage.after and other in usage.before else None


def letters_swapped(word: str, other: str, usage: Usage) -> Spelling | None:
    """The same letters in nearly the same order are a slip of the finger."""
    return Spelling.SAME_WORD if sorted(word) == sorted(other) and _is_near(word, other) else None


def a_letter_away(word: str, other: str, usage: Usage) -> Spelling | None:
    """It may be a slip, or another word, as alkane and alkene are."""
    return Spelling.PERHAPS_THE_SAME if _is_near(word, other) else None


SPELLINGS = [another_ending, both_in_use, letters_swapped, a_letter_away]  # the first that applies


def _respellings(old: Tokenized, new: Tokenized, usage: Usage) -> tuple[dict[str, str], bool]:
    """The new spelling of each word that has one, and whether any might be another word instead."""
    before, after = set(old.tokens), set(new.tokens)
    if not (gone := [token for token in dict.fromkeys(old.tokens) if token not in after and not is_symbol(token)]):
        return {}, False
    come = [token for token in dict.fromkeys(new.tokens) if token not in before and not is_symbol(token)]
    respelt, is_doubtful = {}, False
    for word in gone if len(gone) * len(come) <= _MOST_RESPELLINGS_TRIED else ():
        for other in (other for other in come if _shares_an_end(word, other)):
            spelling = next(filter(None, (rule(word, other, usage) for rule in SPELLINGS)), Spelling.ANOTHER_WORD)
            if spelling is not Spelling.ANOTHER_WORD:
                respelt[word] = other
                is_doubtful |= spelling is Spelling.PERHAPS_THE_SAME
                come.remove(other)
                break
    return respelt, is_doubtful


def _shares_an_end(one: str, other: str) -> bool:
    """As every respelling does, which spares most pairs of words the slower tests."""
    return one[0] == other[0] or one[-1] == other[-1] or one == other[::-1] or not (one[0] + other[0]).isascii()


def is_inflection(one: str, other: str) -> bool:
    """Whether two words differ only in their endings or accents."""
    short, long = sorted((without_accents(one), without_accents(other)), key=len)
    stem = short.rstrip("ey")
    has_ending = len(stem) >= _SHORTEST_STEM and long.startswith(stem) and len(long) - len(stem) <= _LONGEST_ENDING
    return short == long or has_ending


def _is_near(one: str, other: str) -> bool:
    from rapidfuzz.distance import OSA

    letters = len(one) + len(other)
    allowed = 2 if letters >= 16 and one[0] == other[0] else 1 if letters >= 7 or sorted(one) == sorted(other) else 0
    return OSA.distance(one, other, score_cutoff=allowed) <= allowed


def _is_swap(old: Tokens, new: Tokens) -> bool:
    shortest = min(len(old), len(new))
    start = next((index for index in range(shortest) if old[index] != new[index]), shortest)
    end = next((index for index in range(shortest - start) if old[-1 - index] != new[-1 - index]), shortest - start)
    return max(len(old), len(new)) - start - end <= _LONGEST_SWAP


def _partition(tokens: Tokens, others: Tokens) -> tuple[list[str], list[str]]:
    available = dict.fromkeys(tokens + others, 0)
    for token in others:
        available[token] += 1
    shared: list[str] = []
    own: list[str] = []
    for token in tokens:
        (shared if available[token] > 0 else own).append(token)
        available[token] -= 1
    return shared, own
