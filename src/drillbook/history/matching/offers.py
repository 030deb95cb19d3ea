"""Which of the cards that are only offered may be one that the ledger knows.

A vault has thousands of them and few are ever taken, so weighing them all against each lost card would be slow, and
would give a stranger many chances to take a history.
"""

from collections.abc import Hashable, Iterable, Sequence
from operator import attrgetter

from drillbook.history.ledger.model import Entry, note_type_of

_text = attrgetter("kind", "source", "front", "back")


def worth_matching(known: Sequence[Entry], cards: Sequence[Entry], offered: Iterable[int]) -> set[int]:
    """The places of the offers that the ledger has, or that share a clue with an entry whose text is gone."""
    texts = set(map(_text, known))
    missing = texts.difference(map(_text, cards))
    gone = [entry for entry in known if _text(entry) in missing] if missing else []
    clues, edited = {clue for entry in gone for clue in _clues(entry, True)}, {entry.source for entry in gone}

    def is_worth_it(card: Entry) -> bool:
        return _text(card) in texts or (bool(clues) and not clues.isdisjoint(_clues(card, card.source in edited)))

    return {place for place in offered if is_worth_it(cards[place])}


def _clues(card: Entry, with_words: bool) -> list[Hashable]:
    """Its section, its question under its heading, its answer, its block id, and its words in its note."""
    clues: list[Hashable] = [(card.kind, where, card.heading) for where in (card.source, card.front)]
    clues += [(note_type_of(card.kind), text) for text in (card.back, card.key) if text]
    if with_words:
        clues.append((card.source, "".join(filter(str.isalnum, card.back))))
    return clues
