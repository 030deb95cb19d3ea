"""Stands a fingerprint in for text that a package may not hold, and knows that text again when it comes back.

People share packages, so one holds no words of a card or a cloze that has left the deck. A ledger that is recovered
from it must still give such a card its guid, its cloze numbers and the learner's choice.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from drillbook.history.ledger.model import Entry, note_type_of
from drillbook.model.schema import BUILT_IN, ClozeDeletion

_SEAL = "\ufdef"  # opens a fingerprint; no note holds this character
_DIGITS = 12
_DIGITS_OF_AN_ANSWER = 2  # enough to tell two cards with one question apart, and too few to guess an answer from


def _fingerprint(*texts: str, digits: int = _DIGITS) -> str:
    return _SEAL + hashlib.sha256("\x1f".join(texts).encode()).hexdigest()[:digits]


def _sealed_front(entry: Entry) -> str:
    if entry.key.startswith(BUILT_IN):
        return _fingerprint(entry.key)
    return _fingerprint(note_type_of(entry.kind), entry.source, entry.front)


def _sealed_back(entry: Entry) -> str:
    return _fingerprint(entry.back, digits=_DIGITS_OF_AN_ANSWER)


def _sealed_deletion(deletion: ClozeDeletion) -> ClozeDeletion:
    """A number in dispute stays blank."""
    if not deletion.answer or deletion.answer.startswith(_SEAL):
        return deletion
    return ClozeDeletion(deletion.number, _fingerprint(deletion.before, deletion.answer, deletion.after))


def is_sealed(entry: Entry) -> bool:
    """Whether the entry has fingerprints in place of its text."""
    return entry.front.startswith(_SEAL)


def sealed(entry: Entry) -> Entry:
    """A retired entry as a package may hold it. It is built up from nothing, so that a new field stays out."""
    if is_sealed(entry) or not entry.front:
        front, back = entry.front, entry.back
    else:
        front, back = _sealed_front(entry), _sealed_back(entry)
    return Entry(
        entry.guid,
        entry.kind,
        source="",
        heading="",
        front=front,
        back=back,
        ordinals=entry.ordinals,
        dropped=entry.dropped,
        siblings=tuple(map(_sealed_deletion, entry.siblings)),
        digest=entry.digest,
        mod=entry.mod,
        born=entry.born,
        touched=entry.touched,
        retired=True,
        inherits=entry.inherits,
        refreshed=entry.refreshed,
        settled=entry.settled,
        position=entry.position,
    )


def shareable_deletions(entry: Entry) -> tuple[ClozeDeletion, ...]:
    """The deletions of a card in the deck, with those that it has dropped sealed."""
    return tuple(each if each.number - 1 in entry.ordinals else _sealed_deletion(each) for each in entry.siblings)


def unsealed(entry: Entry, other: Entry) -> Entry:
    """The entry, with as much of its sealed text as the other has in plain."""
    if any(each.answer.startswith(_SEAL) for each in entry.siblings):
        plain = {_sealed_deletion(each).answer: each for each in other.siblings if each.answer}
        siblings = (plain.get(each.answer, each)._replace(number=each.number) for each in entry.siblings)
        entry = entry._replace(siblings=tuple(siblings))
    if is_sealed(entry) and entry.front == _sealed_front(other):
        return entry.with_text_of(other)._replace(deck=other.deck, why_out=other.why_out)
    return entry


def unsealed_by(entries: Iterable[Entry], cards: Sequence[Entry]) -> Iterator[Entry]:
    """Those of the sealed entries whose text one of the cards has, with that text."""
    if not (hidden := list(filter(is_sealed, entries))):
        return
    by_front = defaultdict(list)
    for card in cards:
        by_front[_sealed_front(card)].append(card)
    for entry in hidden:
        found = by_front.get(entry.front, [])
        if len(found) > 1:
            found = [card for card in found if _sealed_back(card) == entry.back]
        if found:
            yield unsealed(entry, found[0])
