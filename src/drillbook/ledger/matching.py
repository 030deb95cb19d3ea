"""Pairs this build's cards with the ledger's entries: by what is certain first, by likeness last."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple

from drillbook.ledger.likeness import Judge
from drillbook.ledger.model import BUILT_IN, Entry, note_type_of

# Caps on the work for one card, which keep matching linear in the number of cards.
_COMMON_FEATURE = 40
_FEATURES = 16
_CANDIDATES = 4
_SMALL_NOTE = 12
_MARGIN = 0.02
_RANDOM_ID_LENGTH = 6


class Matching(NamedTuple):
    """Both map the place of a card among the new ones to an entry."""

    pairs: dict[int, Entry]
    unsure: dict[int, Entry]


def match(old: Sequence[Entry], new: Sequence[Entry]) -> Matching:
    matcher = _Matcher(old, new)
    matcher.by_key()
    matcher.by_text()
    return Matching(matcher.pairs, matcher.by_likeness())


class _Matcher:
    def __init__(self, old: Sequence[Entry], new: Sequence[Entry]) -> None:
        self.old, self.new = old, new
        # Of two entries with one text, the live one and then the older one has the history.
        self.free = {entry.guid: entry for entry in sorted(old, key=attrgetter("retired", "born"))}
        self.waiting = dict(enumerate(new))
        self.pairs: dict[int, Entry] = {}

    def pair(self, place: int, entry: Entry) -> None:
        self.pairs[place] = self.free.pop(entry.guid)
        del self.waiting[place]

    def pair_equal(self, key: Callable[[Entry], Hashable], retired: bool) -> None:
        if not (self.waiting and self.free):
            return
        entries = defaultdict(list)
        for entry in reversed(self.free.values()):
            if entry.retired == retired:
                entries[key(entry)].append(entry)
        for place, card in list(self.waiting.items()) if entries else ():
            if equal := entries.get(key(card)):
                self.pair(place, equal.pop())

    def by_key(self) -> None:
        """A short block id such as `^q1` may be used in many notes, so alone it does not settle a move."""
        scopes: tuple[Callable[[Entry], Hashable], ...] = (
            lambda entry: "" if entry.key.startswith(BUILT_IN) else entry.source,
            lambda entry: "" if len(entry.key) >= _RANDOM_ID_LENGTH else entry.front,
            lambda entry: entry.back,
        )
        keyed_entries = [entry for entry in self.free.values() if entry.key]
        keyed_cards = [(place, card) for place, card in self.waiting.items() if card.key]
        for scope in scopes:
            entries, cards = defaultdict(list), defaultdict(list)
            for entry in keyed_entries:
                if entry.guid in self.free:
                    entries[note_type_of(entry.kind), entry.key, scope(entry)].append(entry)
            for place, card in keyed_cards:
                if place in self.waiting:
                    cards[note_type_of(card.kind), card.key, scope(card)].append(place)
            for key, places in cards.items():
                found = entries.get(key, [])
                if len(places) == 1 and found and (len(found) == 1 or found[1].retired or key[1].startswith(BUILT_IN)):
                    self.pair(places[0], found[0])
        for entry in keyed_entries:
            if entry.key.startswith(BUILT_IN):
                self.free.pop(entry.guid, None)
        for place, card in keyed_cards:
            if card.key.startswith(BUILT_IN):
                self.waiting.pop(place, None)

    def by_text(self) -> None:
        for retired in (False, True):
            self.pair_equal(attrgetter("kind", "front", "back", "source", "heading"), retired)
            self.pair_equal(lambda e: (e.kind, e.front, e.back, e.source), retired)
            self.pair_equal(lambda e: (e.kind, e.front, e.back, e.source.rpartition("/")[2]), retired)
            self.pair_equal(lambda e: (e.kind, e.front, e.back, e.heading), retired)
            self.pair_equal(lambda e: (e.kind, e.front, e.back), retired)

    def renamed_notes(self) -> dict[str, str]:
        """Where most of a vanished note's cards went, or else the one new note of the same name."""
        present = {card.source for card in self.new}
        arrived = defaultdict(list)
        for source in present - {entry.source for entry in self.old if not entry.retired}:
            arrived[source.rpartition("/")[2]].append(source)
        gone = {entry.source for entry in self.free.values()} - present
        renamed = {source: found[0] for source in gone if len(found := arrived[source.rpartition("/")[2]]) == 1}
        moves = Counter(
            (entry.source, self.new[place].source) for place, entry in self.pairs.items() if entry.source in gone
        )
        renamed.update(move for move, _ in reversed(moves.most_common()))
        return renamed

    def by_likeness(self) -> dict[int, Entry]:
        """Pairs the cards that are each other's clear best, and returns the near misses."""
        if not self.free or not self.waiting:
            return {}
        judge = Judge(self.old, self.new, self.renamed_notes())
        accepted, doubtful = [], []
        for place, guid in _candidates(judge, self.free, self.waiting):
            verdict = judge.verdict(self.free[guid], self.waiting[place])
            if verdict.same_card:
                accepted.append((verdict.score, place, guid))
            if verdict.worth_asking:
                doubtful.append((verdict.score, place, guid))
        rivals: dict[int | str, list[tuple[float, int, str]]] = defaultdict(list)
        for option in accepted:
            rivals[option[1]].append(option)
            rivals[option[2]].append(option)

        def is_open(option: tuple[float, int, str]) -> bool:
            return option[1] in self.waiting and option[2] in self.free

        for option in filter(is_open, sorted(accepted, reverse=True)):
            score, place, guid = option
            others = (other for other in rivals[place] + rivals[guid] if other is not option and is_open(other))
            if all(other[0] < score - _MARGIN for other in others):
                self.pair(place, self.free[guid])
        unsure = {}
        for _, place, guid in filter(is_open, sorted(doubtful, reverse=True)):
            unsure[place] = self.free.pop(guid)
            del self.waiting[place]
        return unsure


def _candidates(judge: Judge, entries: dict[str, Entry], cards: dict[int, Entry]) -> Iterable[tuple[int, str]]:
    """For each card, the few entries that share its rarest words and pairs of words, and its close neighbours."""

    def features(entry: Entry) -> list[Hashable]:
        front, back = judge.tokens(entry.front), judge.tokens(entry.back)
        pairs = (*itertools.pairwise(front), *itertools.pairwise(back))
        return list(dict.fromkeys((front, back, *front, *back, *pairs)))

    postings: dict[tuple[str, Hashable], list[str]] = defaultdict(list)
    by_note: dict[tuple[str, str], list[str]] = defaultdict(list)
    for guid, entry in entries.items():
        by_note[entry.kind, judge.renamed.get(entry.source, entry.source)].append(guid)
        for feature in features(entry):
            postings[entry.kind, feature].append(guid)
    for place, card in cards.items():
        lists = (
            found
            for feature in features(card)
            if 0 < len(found := postings.get((card.kind, feature), [])) <= _COMMON_FEATURE
        )
        votes: dict[str, float] = defaultdict(float)
        for found in sorted(lists, key=len)[:_FEATURES]:
            for guid in found:
                votes[guid] += 1 / len(found)
        best = sorted(votes, key=votes.__getitem__, reverse=True)[:_CANDIDATES]
        neighbours = by_note.get((card.kind, card.source), [])
        yield from (
            (place, guid) for guid in dict.fromkeys(best + (neighbours if len(neighbours) <= _SMALL_NOTE else []))
        )
