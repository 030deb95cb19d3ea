"""Finds cards that live on in another Anki note.

A paragraph of clozes was split or joined, a cloze became a flashcard or the reverse, or a copy took over.
Anki cannot move a card to another note, so the ledger only records these, and the add-on hands the schedules over.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from drillbook.history.changes import Changes
from drillbook.history.ledger.cloze_numbers import same_surroundings, words
from drillbook.history.ledger.model import Entry
from drillbook.history.matching.difference import TokenDifference, Usage, difference
from drillbook.history.matching.tokens import tokenize
from drillbook.model.schema import ClozeDeletion, Inheritance

_SAME_PLACE = 0.5  # the words on one side of the deletion are the same
_MOST_RIVALS = 40  # cards with one answer; more would cost quadratic time, and could not be told apart


class _AnkiCard(NamedTuple):
    entry: Entry
    ordinal: int
    deletion: ClozeDeletion | None

    @property
    def key(self) -> tuple[object, ...]:
        """Its answer and its note."""
        answer = self.deletion.answer if self.deletion else (self.entry.back, self.entry.front)[self.ordinal]
        return words(answer), self.entry.source

    @property
    def question(self) -> str:
        if self.deletion:  # the middle of a long paragraph is not kept, but the words beside each deletion are
            return f"{self.deletion.before} {self.deletion.after} {self.entry.front}"
        return (self.entry.front, self.entry.back)[self.ordinal]

    def fit(self, other: "_AnkiCard") -> float:
        """0 where the two ask different things. Otherwise, the more the surer."""
        if self.deletion and other.deletion:
            place = same_surroundings(self.deletion, other.deletion)
            paragraphs = _compared(self.entry.front, other.entry.front) if place >= _SAME_PLACE else None
            # Paragraphs in one pattern, on two subjects, have the same words beside their deletions too.
            return place + paragraphs.similarity if paragraphs and not _are_twins(paragraphs) else 0
        if not (self.deletion or other.deletion):
            return self.question == other.question
        cloze, flashcard = (self, other) if self.deletion else (other, self)
        return set(tokenize(flashcard.question).tokens) <= set(tokenize(cloze.question).tokens)


@lru_cache(maxsize=256)
def _compared(one: str, other: str) -> TokenDifference:
    return difference(tokenize(one), tokenize(other), Usage({}, {}))


def _are_twins(paragraphs: TokenDifference) -> bool:
    return paragraphs.is_small_substitution and (paragraphs.changes_specifics or paragraphs.is_swap)


def _cards(entry: Entry, ordinals: Iterable[int]) -> Iterator[_AnkiCard]:
    deletions = {deletion.number - 1: deletion for deletion in entry.siblings}
    return (_AnkiCard(entry, ordinal, deletions.get(ordinal)) for ordinal in ordinals if entry.kind != "drill")


def inheritances(
    before: Mapping[str, Entry], after: Mapping[str, Entry], changes: Changes, copies: Mapping[str, str]
) -> dict[str, Entry]:
    """The entries that gained an inheritance, by guid. `copies` has the guid that survives each lost copy."""
    survivors = {entry.guid: after[copies[entry.guid]] for entry in changes.retired if entry.guid in copies}
    retired = (entry._replace(source=survivors.get(entry.guid, entry).source) for entry in changes.retired)
    gone = [card for entry in retired for card in _cards(entry, entry.ordinals)]
    gone += (card for entry, ordinals in changes.dropped for card in _cards(before[entry.guid], ordinals))
    givers = defaultdict(list)
    for card in gone:
        givers[card.key].append(card)
    heirs: dict[str, Entry] = {}
    surviving = (card for entry in survivors.values() for card in _cards(entry, entry.ordinals))
    for card in (*surviving, *_arrivals(before, changes)) if gone else ():
        rivals = [giver for giver in givers.get(card.key, ())[:_MOST_RIVALS] if giver.entry.guid != card.entry.guid]
        fits = [card.fit(giver) for giver in rivals]
        if (fit := max(fits, default=0)) and fits.count(fit) == 1:
            best = rivals[fits.index(fit)]
            givers[card.key].remove(best)
            heir = heirs.get(card.entry.guid) or after[card.entry.guid]
            inherited = Inheritance(card.ordinal, best.entry.guid, best.ordinal)
            heirs[heir.guid] = heir._replace(inherits=(*heir.inherits, inherited))
    return heirs


def _arrivals(before: Mapping[str, Entry], changes: Changes) -> Iterator[_AnkiCard]:
    """The cards that are new in their note."""
    entries = [*changes.new, *changes.changed, *(entry for _, entry in changes.moved)]
    for entry in {entry.guid: entry for entry in entries}.values():
        old = before.get(entry.guid)
        stayed = old.ordinals if old and not old.retired and old.source == entry.source else ()
        yield from _cards(entry, (ordinal for ordinal in entry.ordinals if ordinal not in stayed))
