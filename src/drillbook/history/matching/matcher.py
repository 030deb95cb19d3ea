"""Pairs this build's cards with the ledger's entries: by what is certain first, by likeness last."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import islice
from operator import attrgetter
from typing import NamedTuple, TypeVar

from drillbook.history.ledger.model import Entry, note_type_of
from drillbook.history.matching.candidates import candidates
from drillbook.history.matching.comparison import Replacement, compare, general_changes, letter_likeness
from drillbook.history.matching.gaps import Gaps
from drillbook.history.matching.notes import EditedNotes, file_name
from drillbook.history.matching.weighing import SAME_CARD, WORTH_ASKING, Pair, points_of
from drillbook.model.card_kinds import DERIVED_KINDS
from drillbook.model.schema import BUILT_IN, PROMPTED_KINDS

Key = TypeVar("Key")
Answer = tuple[str, str, str, str]  # a kind, a note, a heading and a text
_text_and_place = attrgetter("kind", "front", "back", "source", "heading")
_PUNCTUATION = re.compile(r"[\s*_$]|[.,;:!](?!\d)")
_TELLING_ANSWER = 20  # characters
_DISPLAY = re.compile(r"\$\$.+?\$\$")
_END_OF_A_CALLOUT = 100  # characters, which stay wherever its body is cut into question and answer
_RANDOM_ID_LENGTH = 6
_MOST_TWINS = 40  # cards with one text that are looked through for one that may pair
_MARGIN = 0.05  # points by which a pair must beat its rivals
_CLOSE_RIVAL = 3  # points
_NEARER, _FAR_NEARER = 0.01, 0.1
_SURE = SAME_CARD + 4
# The points that a pair needs, and with how many entries a card is compared. Each round's pairs show the next where
# its cards stand, so the surest go first. Most edits are slight, and end in the first round, which is the cheapest.
_ROUNDS = ((_SURE, 3), (_SURE, None), (SAME_CARD, None), (SAME_CARD, None))


class _Option(NamedTuple):
    points: float
    place: int
    guid: str
    letters: float
    sameness: int  # 1 if the question is as it was, 2 if its heading is too
    is_part: bool  # one answer is a part of the other

    def beats(self, other: "_Option") -> bool:
        """Points alone may not carry a pair past a close rival whose text is nearer, letter for letter."""
        lead = self.points - other.points
        if self.is_part and other.is_part and min(self.points, other.points) >= SAME_CARD:
            return lead >= 0  # a card was split or two were joined, so either pair is right
        if lead > _MARGIN:
            return lead >= _CLOSE_RIVAL or self.sameness > other.sameness or other.letters <= self.letters + _NEARER
        # Of two sure pairs with equal points, the far nearer one is taken.
        return self.points >= _SURE and self.letters > other.letters + _FAR_NEARER and not other.beats(self)


class Matching(NamedTuple):
    """What matching found. Each part maps the place of a card among the new ones to an entry."""

    pairs: dict[int, Entry]
    unsure: dict[int, Entry]
    lost_copies: dict[int, Entry]  # a second entry of the same card, which is about to be retired


def match(old: Sequence[Entry], new: Sequence[Entry]) -> Matching:
    """Says which of the `old` entries each of the `new` cards is."""
    matcher = _Matcher(old, new)
    matcher.by_key()
    matcher.by_being_untouched()
    matcher.by_text()
    matcher.by_what_is_asked_for()
    unsure = matcher.by_evidence()
    lost_copies = matcher.prefer_originals()
    return Matching(matcher.pairs, unsure, lost_copies)


class _Matcher:
    def __init__(self, old: Sequence[Entry], new: Sequence[Entry]) -> None:
        self.old, self.new = old, new
        # Of two entries with one text, the live one and then the older one has the history.
        self.free = {entry.guid: entry for entry in sorted(old, key=attrgetter("retired", "is_set_aside", "born"))}
        self.waiting = dict(enumerate(new))
        self.pairs: dict[int, Entry] = {}
        self.moved: list[tuple[Entry, Entry]] = []  # the pairs that differ in their note or their heading

    @cached_property
    def notes(self) -> EditedNotes:
        return EditedNotes(self.old, self.new)

    def pair(self, place: int, entry: Entry) -> None:
        self.pairs[place] = self.free.pop(entry.guid)
        card = self.waiting.pop(place)
        if entry.source != card.source or entry.heading != card.heading:
            self.moved.append((entry, card))

    def pair_equal(self, key: Callable[[Entry], Hashable], retired: bool) -> None:
        if not (self.waiting and self.free):
            return
        entries = defaultdict(list)
        for entry in reversed(self.free.values()):
            if entry.retired == retired:
                entries[key(entry)].append(entry)
        if twins := {text for text, equal in entries.items() if len(equal) > 1}:
            for text, count in Counter(filter(twins.__contains__, map(key, self.waiting.values()))).items():
                # The oldest live on, each in the place that it had.
                entries[text][-count:] = sorted(entries[text][-count:], key=lambda entry: -entry.position)
        for place, card in list(self.waiting.items()) if entries else ():
            if (equal := entries.get(key(card))) and self.may_have_moved(equal[-1], card):
                self.pair(place, equal.pop())

    def may_have_moved(self, entry: Entry, card: Entry) -> bool:
        """Merge sort and heap sort may give the same answer to "How fast is it?"."""
        if entry.source == card.source or not self.notes.are_look_alikes(entry.source, card.source):
            return True
        return self.notes.names_its_subject(entry)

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

    def by_being_untouched(self) -> None:
        """A short way for nearly all cards of a build: to the one live entry with the same text in the same place."""
        live = [entry for entry in self.free.values() if not entry.retired]
        untouched = dict(zip(map(_text_and_place, live), live, strict=True))
        if len(untouched) < len(live):
            counts = Counter(map(_text_and_place, live))
            untouched = {text: entry for text, entry in untouched.items() if counts[text] == 1}
        for place, card in list(self.waiting.items()):
            entry = untouched.get(_text_and_place(card))
            if entry and len(entry.ordinals) == len(card.ordinals) and self.free.pop(entry.guid, None):
                self.pairs[place] = entry
                del self.waiting[place]

    def by_text(self) -> None:
        for retired in (False, True):
            self.pair_equal(lambda e: (e.kind, e.front, e.back, e.source, e.heading, len(e.ordinals)), retired)
            self.pair_equal(_text_and_place, retired)
            self.pair_equal(lambda e: (e.kind, e.front, e.back, e.source), retired)
            self.pair_equal(lambda e: (e.kind, e.front, e.back, file_name(e.source)), retired)
            self.pair_equal(lambda e: (e.kind, e.front, e.back, e.heading), retired)
            self.pair_equal(lambda e: (e.kind, e.front, e.back), retired)

    def by_what_is_asked_for(self) -> None:
        """We chose the front of a derived card, and a later release may choose better. Its answer says which it is."""
        for answer_of in (_answer_in_its_section, _answer_in_its_note):
            entries = _alone_with_their_answer(self.free.items(), answer_of, takes_the_first=False)
            cards = _alone_with_their_answer(self.waiting.items(), answer_of, takes_the_first=True) if entries else {}
            for answer, place in cards.items():
                if answer in entries:
                    self.pair(place, self.free[entries[answer]])

    def by_evidence(self) -> dict[int, Entry]:
        """Pairs the cards that are each other's clear best, and returns the near misses."""
        if not self.free or not self.waiting:
            return {}
        self.learn_renames()
        likely = candidates(self.free, self.waiting, self.notes)
        comparison = cache(lambda guid, place: compare(self.free[guid], self.new[place], self.notes))
        general: set[Replacement] = set()

        def options(most: int | None) -> Iterator[_Option]:
            gaps = Gaps(self.notes, self.new, self.pairs)
            compared = [
                (place, entry.guid, comparison(entry.guid, place), gaps.nearness(entry.guid, place))
                for place, card in self.waiting.items()
                for entry in self.nearest(card, (*likely[place], *gaps.neighbours(place)), most)
            ]
            general.update(general_changes((p, g, change) for p, g, change, nearness in compared if nearness))
            for place, guid, change, nearness in compared:
                is_general = change.replacement in general
                pair = Pair(self.free[guid], self.new[place], change, nearness, is_general, self.notes)
                if (points := points_of(pair)) >= WORTH_ASKING:
                    asks_the_same = pair.old.front == pair.new.front or (change.deletions and change.question.is_same)
                    sameness = (2 if pair.old.heading == pair.new.heading else 1) if asks_the_same else 0
                    yield _Option(points, place, guid, change.letters, sameness, change.answer.is_part)

        ranked: list[_Option] = []
        matched = None
        for needed, most in _ROUNDS:
            if matched != (len(self.pairs), most) and self.waiting and self.free:
                matched = len(self.pairs), most
                self.learn_renames()
                ranked = sorted(options(most), reverse=True)
            self.pair_clear_best(ranked, needed)
        return self.near_misses(ranked)

    def nearest(self, card: Entry, guids: Iterable[str], most: int | None) -> list[Entry]:
        """Of these entries, those that the card could still be, nearest first."""
        entries = (self.free[guid] for guid in dict.fromkeys(guids) if guid in self.free)
        of_its_type = (entry for entry in entries if note_type_of(entry.kind) == note_type_of(card.kind))
        return sorted(of_its_type, key=lambda entry: -letter_likeness(entry, card))[:most]

    def learn_renames(self) -> None:
        self.notes.learn(self.moved, self.free.values())

    def is_open(self, option: _Option) -> bool:
        return option.place in self.waiting and option.guid in self.free

    def pair_clear_best(self, ranked: list[_Option], needed: float) -> None:
        rivals: dict[int | str, list[_Option]] = defaultdict(list)
        for option in ranked:
            rivals[option.place].append(option)
            rivals[option.guid].append(option)
        for option in filter(self.is_open, ranked):
            if option.points < needed:
                break
            others = filter(self.is_open, rivals[option.place] + rivals[option.guid])
            if all(option.beats(other) or self.are_twins(option, other) for other in others):
                self.pair(option.place, self.free[option.guid])

    def are_twins(self, one: _Option, other: _Option) -> bool:
        """Between cards with the very same text there is no wrong choice."""
        entries, cards = (self.free[one.guid], self.free[other.guid]), (self.new[one.place], self.new[other.place])
        return all((a.front, a.back, a.source) == (b.front, b.back, b.source) for a, b in (entries, cards))

    def near_misses(self, ranked: list[_Option]) -> dict[int, Entry]:
        unsure: dict[int, Entry] = {}
        offered = set()
        for _, place, guid, *_ in filter(self.is_open, ranked):
            if place not in unsure and guid not in offered and not self.free[guid].retired:
                unsure[place] = self.free[guid]
                offered.add(guid)
        return unsure

    def prefer_originals(self) -> dict[int, Entry]:
        """Where one of two copies is gone, the older entry lives on in the other's place. Returns those that do not."""
        gone: dict[Hashable, dict[str, Entry]] = defaultdict(dict)
        for entry in self.free.values():
            for key in () if entry.retired or entry.is_set_aside else _sides(entry):
                gone[key][entry.guid] = entry
        lost = {}
        for place, kept in self.pairs.items() if gone else ():
            twins = (twin for key in _sides(kept) if key in gone for twin in islice(gone[key].values(), _MOST_TWINS))
            if twin := next((e for e in twins if self.notes.is_copy(e, self.new[place])), None):
                for key in _sides(twin):
                    del gone[key][twin.guid]
                self.pairs[place], lost[place] = (
                    (twin, kept) if twin.born < kept.born or not kept.was_sent else (kept, twin)
                )
        return lost


def _answer_in_its_section(card: Entry) -> Answer | None:
    """A formula's legend does not count."""
    if card.kind not in PROMPTED_KINDS:
        return None
    answer = formula[0] if card.kind == "formula" and (formula := _DISPLAY.search(card.back)) else card.back
    return card.kind, card.source, card.heading, answer[-_END_OF_A_CALLOUT:] if card.kind == "callout" else answer


def _answer_in_its_note(card: Entry) -> Answer | None:
    """Under any heading, for any kind of derived card, and whatever its punctuation."""
    answer = _PUNCTUATION.sub("", card.back).casefold()
    return ("", card.source, "", answer) if card.kind in DERIVED_KINDS and len(answer) >= _TELLING_ANSWER else None


def _alone_with_their_answer(
    cards: Iterable[tuple[Key, Entry]], answer_of: Callable[[Entry], Answer | None], takes_the_first: bool
) -> dict[Answer, Key]:
    """`takes_the_first`: of equal formulas in a section, the first counts as alone."""
    keys: dict[Answer, list[Key]] = defaultdict(list)
    for key, card in cards:
        if not card.retired and (answer := answer_of(card)):
            keys[answer].append(key)
    return {
        answer: found[0]
        for answer, found in keys.items()
        if len(found) == 1 or (takes_the_first and answer[0] == "formula")
    }


def _sides(entry: Entry) -> tuple[Hashable, ...]:
    """A copy is looked for by its whole text first, and then by either side, as it may have been touched up."""
    return (entry.kind, entry.front, entry.back), (entry.kind, entry.front, None), (entry.kind, None, entry.back)
