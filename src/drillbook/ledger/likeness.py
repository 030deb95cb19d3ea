"""Judges whether an edited card is an earlier one. A wrong "yes" costs more than a wrong "no"."""

import re
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from operator import attrgetter
from typing import NamedTuple

from drillbook.ledger.model import Entry
from drillbook.ledger.word_counts import WordCounts
from drillbook.ledger.wording import Difference, Tokens, difference, is_symbol, tokenize

_ITEM = re.compile(r"(?:^|(?<=[.!?:])) (?:[-*]|\d+\.) ")
_TELLING_ANSWER = 4  # words
_UNMISTAKABLE = 8
_RARE = 50  # cards


class Verdict(NamedTuple):
    same_card: bool
    score: float
    worth_asking: bool


def _keeps_an_item(old: Entry, new: Entry) -> bool:
    """A list is one cloze, and an item that is word for word the same must not lose its history to its neighbours."""
    before, after = (set(_ITEM.split(f" {entry.front}")[1:]) for entry in (old, new))
    hidden = [{sibling[1] for sibling in entry.siblings} for entry in (old, new)]
    return any(answer in item and item.count(" ") > 3 for item in before & after for answer in hidden[0] & hidden[1])


class Judge:
    """Knows all cards before and after, since what is rare among them says more than what is common."""

    def __init__(self, old: Sequence[Entry], new: Sequence[Entry], renamed: dict[str, str]) -> None:
        self.old, self.new, self.renamed = [entry for entry in old if not entry.retired], new, renamed
        self.tokens: Callable[[str], Tokens] = cache(tokenize)
        self.cards_with = WordCounts((self.old, new), self.tokens)

    def _repeated(self, *fields: str) -> set[object]:
        """The values that several cards share, before or after."""
        sides = (Counter(map(attrgetter(*fields), side)) for side in (self.old, self.new))
        return {value for counts in sides for value, cards in counts.items() if cards > 1}

    @cached_property
    def _shared_fronts(self) -> set[object]:
        return self._repeated("front")

    @cached_property
    def _shared_places(self) -> set[object]:
        return self._repeated("front", "source", "heading")

    @cached_property
    def _shared_backs(self) -> set[object]:
        return self._repeated("back")

    def _is_a_word(self, token: str) -> bool:
        return self.cards_with.up_to(2, token) > 1

    def _keeps_its_subject(self, change: Difference) -> bool:
        """Only common words were replaced, and a rarer one stayed."""
        if change.symbolic or change.turned or not (change.kept and change.removed):
            return False
        rarest = min(self.cards_with.up_to(_RARE, token) for token in change.kept)
        if rarest == _RARE:
            rarest = min(self.cards_with.up_to(sys.maxsize, token) for token in change.kept)
        common = 4 * rarest + 4
        return all(self.cards_with.up_to(common, token) == common for token in change.removed)

    def verdict(self, old: Entry, new: Entry) -> Verdict:
        front = difference(self.tokens(old.front), self.tokens(new.front), self._is_a_word)
        back = difference(self.tokens(old.back), self.tokens(new.back), self._is_a_word)
        same_note = self.renamed.get(old.source, old.source) == new.source
        same_place = same_note and old.heading == new.heading
        if old.kind == "cloze":
            same = self._same_cloze(old, new, front, back) or (same_note and _keeps_an_item(old, new))
        elif old.kind == "drill":
            same = same_note and (front.same or back.same or min(front.similarity, back.similarity) >= 0.8)
        elif old.kind == "formula" and same_note and old.back == new.back and old.back not in self._shared_backs:
            same = True  # its cue may have been renamed, but the card is its formula
        elif front.same:
            same = self._answer_edited(old, new, back, same_note, same_place)
        else:
            same = self._question_edited(old, new, front, back, same_note)
        score = front.similarity + back.similarity + 0.2 * same_note + 0.1 * same_place + 0.1 * (not old.retired)
        return Verdict(
            same, score, not old.retired and (front.similarity >= 0.6 or (back.similarity >= 0.8 and same_note))
        )

    def _answer_edited(self, old: Entry, new: Entry, back: Difference, same_note: bool, same_place: bool) -> bool:
        if back.same or (back.similarity >= 0.6 and (same_note or not back.substituted)):
            return True
        if same_place:
            return self._shared_places.isdisjoint((entry.front, entry.source, entry.heading) for entry in (old, new))
        # Away from its heading, a short front such as "Complexity?" may be about something else.
        alone = self._shared_fronts.isdisjoint((old.front, new.front))
        return alone and (same_note or old.front == new.front) and len(self.tokens(new.front)) >= 2 + old.retired

    def _question_edited(self, old: Entry, new: Entry, front: Difference, back: Difference, same_note: bool) -> bool:
        touched_up = (
            not back.substituted and not back.reordered and not back.turned and (back.appended or not back.symbolic)
        )
        touched_up = touched_up and (
            back.similarity >= 0.6 or (back.appended and not is_symbol((back.added + back.removed)[0]))
        )
        words = sum(not is_symbol(token) for token in back.kept)
        unique = self._shared_backs.isdisjoint((old.back, new.back))
        if touched_up and unique and words >= _UNMISTAKABLE:
            return same_note or front.similarity >= 0.3
        if front.turned:
            return False
        if not front.substituted:
            if front.similarity < 0.5 and not (len(front.kept) >= 2 or (unique and back.same)):
                return False
            if front.symbolic or (front.reordered and any(map(is_symbol, front.kept)) and not unique):
                return touched_up and (words >= 2 or (unique and back.same)) and (unique or front.similarity >= 0.8)
            if touched_up:
                return True
            return not (front.typos or front.reordered or back.symbolic or back.turned) and back.similarity >= 0.7
        if touched_up and unique and words >= _TELLING_ANSWER and not (front.swaps_one_word or front.symbolic):
            return same_note or front.similarity >= 0.3
        alike = touched_up or (
            back.similarity >= 0.75 and not (back.symbolic or back.turned) and self._keeps_its_subject(back)
        )
        return alike and (unique or same_note) and self._keeps_its_subject(front)

    def _same_cloze(self, old: Entry, new: Entry, text: Difference, hidden: Difference) -> bool:
        """Here `front` is the whole text, and `back` what it hides."""
        if text.same:
            return True
        before, after = (
            {sibling[1] for sibling in entry.siblings if sibling[0] - 1 in entry.ordinals} for entry in (old, new)
        )
        if not Counter(text.removed) - Counter(hidden.removed) and not Counter(text.added) - Counter(hidden.added):
            return len(before - after) <= 1 and len(text.kept) - len(hidden.kept) >= 2 and not text.reordered
        if not (before & after or (hidden.similarity >= 0.6 and not hidden.substituted)):
            return False
        if not text.substituted:
            return len(text.kept) >= 3 and (not text.turned or len(text.kept) >= _UNMISTAKABLE)
        if len(text.kept) >= 2 * _UNMISTAKABLE and text.similarity >= 0.7:
            return True
        reworded = (
            len(text.kept) >= 5 and text.similarity >= 0.6 and not (text.swaps_one_word or text.symbolic or text.turned)
        )
        return before <= after and (reworded or self._keeps_its_subject(text))
