"""Keeps each cloze's number while others come and go. A number is never given to another deletion."""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from drillbook.history.ledger.model import Entry
from drillbook.history.ledger.sealing import is_sealed
from drillbook.model.schema import ClozeDeletion

IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff"  # and kana: with no spaces between words, each counts as one
_WORD = rf"[{IDEOGRAPHS}]|[^\W_{IDEOGRAPHS}]+|[-+<>=]"  # slow to compile, and seldom needed
_ADDRESS = re.compile(r"(?<=\])\([^\s]{0,400}\)")
_ENOUGH_CONTEXT = 10  # bytes beside a deletion that, if the same, show that it stands where it stood
_TELLING_ANSWER = 4  # letters; a shorter answer, such as "1" or "no", recurs by chance
_STILL_IN_USE = 0.01  # settles a tie with a deletion that was dropped earlier
_ALIKE, _NEARLY_EQUAL = 0.5, 0.8  # of two answers
_ONE_SIDE_ALIKE, _BOTH_SIDES_ALIKE = 0.25, 0.75  # of their surroundings


class _Option(NamedTuple):
    fit: float
    was: int
    now: int


def cloze_numbers(old: Entry, new: Entry) -> list[int]:
    """The number of each of `new.siblings`, which are numbered in reading order."""
    if old.siblings == new.siblings and old.ordinals == new.ordinals:
        return [deletion.number for deletion in new.siblings]
    followed = follow(old, new)
    fresh = itertools.count(max((deletion.number for deletion in old.siblings), default=0) + 1)
    return [followed.get(deletion.number) or next(fresh) for deletion in new.siblings]


def follow(old: Entry, new: Entry, by_place: bool = True) -> dict[int, int]:
    """The old number for each of the new entry's numbers that continues one: by hidden text first, by place last."""
    followed = _best(_with_the_same_answer(old, new))
    if old.front == new.front:
        by_place = False  # no word was rewritten, so other words are hidden now
    taken = set(followed.values())
    gone = [deletion for deletion in old.deletions if deletion.answer and deletion.number not in taken]
    come = [deletion for deletion in new.deletions if deletion.number not in followed]
    edited = (_Option(_fit_of_edit(a, b, by_place), a.number, b.number) for a, b in itertools.product(gone, come))
    return followed | _best(option for option in edited if option.fit)


def _best(options: Iterable[_Option]) -> dict[int, int]:
    followed: dict[int, int] = {}
    taken = set()
    for _, was, now in sorted(options, key=lambda option: (-option.fit, option.now, option.was)):
        if now not in followed and was not in taken:
            followed[now] = was
            taken.add(was)
    return followed


def _with_the_same_answer(old: Entry, new: Entry) -> Iterator[_Option]:
    """A deletion that was dropped earlier may come back. An answer that recurs is told apart by its surroundings."""
    earlier = defaultdict(list)
    for deletion in old.siblings:
        earlier[words(deletion.answer)].append(deletion)
    repeats = Counter(words(d.answer) for d in old.deletions) | Counter(words(d.answer) for d in new.deletions)
    for now in new.deletions:
        answer = words(now.answer)
        is_telling = len("".join(answer).encode()) >= _TELLING_ANSWER and repeats[answer] == 1
        for was in earlier[answer] if now.answer else ():
            if (place := same_surroundings(was, now)) or is_telling:
                yield _Option(
                    place + _STILL_IN_USE if was.number - 1 in old.ordinals else place, was.number, now.number
                )


def _fit_of_edit(was: ClozeDeletion, now: ClozeDeletion, by_place: bool) -> float:
    """0 where they are two deletions. Otherwise, the more the surer."""
    before, after, place = words(was.answer), words(now.answer), same_surroundings(was, now)
    if place < _ONE_SIDE_ALIKE and min(len(before), len(after)) < 3:
        return 0
    likeness = _likeness(before, after)
    if likeness >= (_ALIKE if place >= _ONE_SIDE_ALIKE else _NEARLY_EQUAL):
        return 1 + likeness + place
    return place if by_place and place >= _BOTH_SIDES_ALIKE else 0


@lru_cache(maxsize=4096)
def words(text: str) -> tuple[str, ...]:
    """The words by which two hidden texts are compared."""
    return tuple(re.findall(_WORD, _ADDRESS.sub("", text).casefold())) or (text,)


def _likeness(one: Sequence[str], other: Sequence[str]) -> float:
    """From 0 to 1. An answer that only grew or shrank is alike, by however much."""
    from rapidfuzz.distance import Indel

    shared = (Counter(one) & Counter(other)).total()
    by_words = 2 * shared / (len(one) + len(other))
    by_letters = Indel.normalized_similarity(" ".join(one), " ".join(other), score_cutoff=_NEARLY_EQUAL)
    return max(by_words, by_letters, _ALIKE + by_words / 4 if shared == min(len(one), len(other)) else 0)


def same_surroundings(one: ClozeDeletion, other: ClozeDeletion) -> float:
    """How alike the surroundings of two deletions are: from 0 to 1, and half of that for each side."""
    return (_same_start(one.before[::-1], other.before[::-1]) + _same_start(one.after, other.after)) / 2


def _same_start(one: str, other: str) -> float:
    if one == other:
        return 1
    alike = itertools.takewhile(lambda pair: pair[0] == pair[1], zip(one.casefold(), other.casefold(), strict=False))
    shared = sum(len(letter.encode()) for letter, _ in alike)  # in bytes, as an ideograph says more than a letter
    return min(1, shared / _ENOUGH_CONTEXT) if shared > 2 else 0


def disputed_numbers(one: Entry, other: Entry) -> set[int]:
    """Numbers that two versions of an entry, grown apart, gave to different deletions."""
    if is_sealed(one) or is_sealed(other):
        return set()
    theirs = {deletion.number: deletion for deletion in other.deletions if deletion.answer}
    differing = {d.number for d in one.deletions if d.answer and theirs.get(d.number, d).answer != d.answer}
    followed = follow(one, other) if differing else {}
    return {number for number in differing if followed.get(number) != number}


def is_renumbered(sent: Entry, ours: Entry) -> bool:
    """Whether importing our version would part reviews from the texts that they were made on."""
    if sent.siblings == ours.siblings:
        return False
    in_dispute = {deletion.number for deletion in ours.siblings if not deletion.answer} | disputed_numbers(sent, ours)
    has_moved = any(now != was for now, was in follow(sent, ours).items())
    return has_moved or any(deletion.number in in_dispute for deletion in sent.deletions)
