"""The notes before and after an edit: what each holds, and which became which."""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property, lru_cache
from pathlib import PurePosixPath

from drillbook.history.ledger.model import Entry
from drillbook.history.matching.difference import Usage
from drillbook.history.matching.tokens import (
    MatchingWords,
    Tokenized,
    Tokens,
    is_ideograph,
    is_symbol,
    is_verdict,
    listed,
    tokenize,
)
from drillbook.notes.language import any_language
from drillbook.notes.vault.index import note_name

_FIGURES = re.compile(r"[\d$`]|\w\(")
_TELLING_WORD = 6  # letters; "true" and "false" answer anything
_MOVED_TOGETHER = 2  # cards; an edited one that went the same way is as good as in its note
_WHOLE_QUESTION = 6  # words that say something
_BARE_QUESTION = 2
_IDEOGRAPHS_FOR_A_WORD = 3  # counting those that only ask, which are not left out as such words are


def _by_source(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    grouped = defaultdict(list)
    for entry in entries:
        grouped[entry.source].append(entry)
    return dict(grouped)


def file_name(source: str) -> str:
    """The last part of a note's path."""
    return source.rpartition("/")[2]


def _count_words(tokens: Iterable[str]) -> float:
    return sum(1 / _IDEOGRAPHS_FOR_A_WORD if is_ideograph(token) else 1 for token in tokens)


class EditedNotes:
    """The cards of each note, before and after. A note is looked into only when asked about, which is seldom."""

    def __init__(self, old: Sequence[Entry], new: Sequence[Entry]) -> None:
        self.before, self.after = _by_source(entry for entry in old if not entry.retired), _by_source(new)
        self.words: Callable[[str], Tokenized] = cache(tokenize)
        self.renamed: dict[str, str] = {}
        self._moves: Counter[tuple[str, str]] = Counter()
        self._new_headings: set[tuple[str, str, str]] = set()  # a note, a heading that is gone, and its successor
        self.usage = lru_cache(maxsize=64)(self._usage)
        self._token_counts = cache(self._count_tokens)
        self._questions = cache(self._count_questions)
        self._answers_by_question = cache(self._list_answers)
        self._headings = cache(lambda source: {"", *(card.heading for card in self._cards(source, True))})
        self._is_mostly_copied = cache(self._is_mostly_elsewhere)
        self.are_look_alikes = cache(self._are_look_alikes)

    def _usage(self, old_source: str, new_source: str) -> Usage:
        cards = len(self._cards(new_source, True))
        return Usage(self._token_counts(old_source, False), self._token_counts(new_source, True), cards)

    def _cards(self, source: str, is_after: bool) -> list[Entry]:
        return (self.after if is_after else self.before).get(source, [])

    def _count_tokens(self, source: str, is_after: bool) -> Counter[str]:
        cards = self._cards(source, is_after)
        return Counter(
            token for card in cards for token in {*self.words(card.front).tokens, *self.words(card.back).tokens}
        )

    def _count_questions(self, source: str, is_after: bool) -> Counter[tuple[str, str]]:
        return Counter((card.heading, card.front) for card in self._cards(source, is_after))

    def is_asked_twice(self, old: Entry, new: Entry) -> bool:
        """Whether the question stands twice under one heading, before or after."""
        before, after = self._questions(old.source, False), self._questions(new.source, True)
        return max(before[old.heading, old.front], after[new.heading, new.front]) > 1

    def names_its_subject(self, card: Entry) -> bool:
        """Whether the question would ask the same in another note, as "What is the time complexity?" would not."""
        tokens = self.words(card.front).tokens
        names_its_note = _count_words({*self.words(note_name(card.source)).tokens} & {*tokens}) > 0.5
        is_any_of_its_kind = any_language().pattern(MatchingWords.INDEFINITE, r"{} \w").search(card.front)
        return _count_words(tokens) >= _WHOLE_QUESTION or names_its_note or bool(is_any_of_its_kind)

    def _list_answers(self, source: str, is_after: bool) -> dict[Tokens, Entry]:
        return {self.words(card.front).tokens: card for card in self._cards(source, is_after)}

    def _are_look_alikes(self, old_source: str, new_source: str) -> bool:
        """Notes on two subjects that ask the same questions, such as "Is it stable?", and answer many otherwise."""
        old_name, new_name = {*self._name(old_source)}, {*self._name(new_source)}
        if old_name == new_name or (old_name and old_name < new_name):
            return False
        before, after = self._answers_by_question(old_source, False), self._answers_by_question(new_source, True)
        shared = before.keys() & after.keys()
        leaning = {front for front in shared if not self.names_its_subject(before[front])}
        differing = {front for front in leaning if self._is_another_answer(before[front], after[front])}
        verdicts = {front for front in leaning - differing if is_verdict(before[front].back)}
        by_chance = {front for front in verdicts if _count_words(front) <= _BARE_QUESTION}
        if shared == by_chance:
            return 0 < len(shared) < min(len(before), len(after))
        return len(differing) >= max(1, len(shared - by_chance) // 2)

    def _is_another_answer(self, old: Entry, new: Entry) -> bool:
        before, after = (set(self.words(card.back).tokens) for card in (old, new))
        return not (before <= after or after <= before or self.answer_alike_in_words(old, new))

    def answer_alike_in_words(self, old: Entry, new: Entry) -> bool:
        """Whether one answer says most of what the other does. Where there are numbers, a small change is another."""
        if _FIGURES.search(old.back) or _FIGURES.search(new.back):
            return False
        before, after = ({t for t in self.words(card.back).tokens if not is_symbol(t)} for card in (old, new))
        shared = before & after
        return 3 * len(shared) >= 2 * min(len(before), len(after)) and any(len(t) >= _TELLING_WORD for t in shared)

    def keeps_heading(self, old: Entry, new: Entry) -> bool:
        """Whether the old card's heading is still over some card of the new one's note."""
        return old.heading in self._headings(new.source)

    def learn(self, pairs: Sequence[tuple[Entry, Entry]], waiting: Iterable[Entry]) -> None:
        """Finds renamed notes and headings, from the `pairs` that have moved and the entries that are `waiting`.

        A vanished note became the one where most of its cards went, or else the one new note of its name.
        """
        arrived = defaultdict(list)
        for source in self.after.keys() - self.before.keys():
            arrived[self._name(source)].append(source)
        gone = {entry.source for entry in waiting} - self.after.keys()
        self.renamed = {source: found[0] for source in gone if len(found := arrived[self._name(source)]) == 1}
        self._moves = Counter((old.source, new.source) for old, new in pairs if old.source != new.source)
        reheaded = ((old, new) for old, new in pairs if old.heading != new.heading and self.names_its_subject(old))
        self._new_headings = {
            (new.source, old.heading, new.heading) for old, new in reheaded if not self.keeps_heading(old, new)
        }
        self.renamed.update(move for move, _ in reversed(self._moves.most_common()) if move[0] in gone)

    def _name(self, source: str) -> Tokens:
        """The same after a change of folder, case, punctuation or plural. `Peru/index.md` is named by its folder."""
        name = note_name(source).casefold()
        if name in listed(MatchingWords.ANY_NOTE) or self._namesakes[file_name(source)] > 1:
            name = f"{PurePosixPath(source).parent.name.casefold()} {name}"
        return self.words(name).tokens

    @cached_property
    def _namesakes(self) -> Counter[str]:
        """How many notes have each file name at one time."""
        return Counter(map(file_name, self.before)) | Counter(map(file_name, self.after))

    def is_same_note(self, old: Entry, new: Entry) -> bool:
        """Whether two cards are in the same note, though it may have been renamed or split."""
        moved_with_others = self._moves[old.source, new.source] >= _MOVED_TOGETHER
        return moved_with_others or self.renamed.get(old.source, old.source) == new.source

    def is_same_section(self, old: Entry, new: Entry) -> bool:
        """Whether two cards of one note are under the same heading, though it may have been renamed."""
        if (new.source, old.heading, new.heading) in self._new_headings and len(self.words(old.front).tokens) > 1:
            return True
        before, after = (set(self.words(card.heading).tokens) for card in (old, new))
        return before == after or (bool(before and after) and (before <= after or after <= before))

    def is_copy(self, original: Entry, twin: Entry) -> bool:
        """Whether a card that shares a side with another is a copy of it, and not one that agrees by chance."""
        fronts, backs = (self.words(original.front), self.words(twin.front)), (original.back, twin.back)
        before, after = (set(self.words(back).tokens) for back in backs)
        if fronts[0].tokens != fronts[1].tokens or not (before <= after or after <= before):
            return False
        if original.source == twin.source:  # where a note asks one question twice, each answer is its own card
            return before == after
        if before != after and any(map(_FIGURES.search, backs)):
            return False
        if self.names_its_subject(original):
            return True
        is_telling = not (is_verdict(original.back) or _FIGURES.search(original.back))
        is_copied = is_telling or self._is_mostly_copied(original.source)
        return is_copied and not self.are_look_alikes(original.source, twin.source)

    def _is_mostly_elsewhere(self, source: str) -> bool:
        """Whether most cards that the note had are in other notes now, as after it was copied or split."""
        cards = self._cards(source, False)
        return 2 * sum(bool(self._sources_by_text[card.front, card.back] - {source}) for card in cards) > len(cards)

    @cached_property
    def _sources_by_text(self) -> dict[tuple[str, str], set[str]]:
        sources = defaultdict(set)
        for card in itertools.chain.from_iterable(self.after.values()):
            sources[card.front, card.back].add(card.source)
        return sources
