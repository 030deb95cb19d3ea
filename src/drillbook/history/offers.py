"""Which of the cards that are only offered may be one that the ledger knows.

A vault has thousands of them and few are ever taken, so weighing them all against each lost card would be slow, and
would give a stranger many chances to take a history.
"""

from collections.abc import Hashable, Iterable, Sequence

from drillbook.history.model import Entry, note_type_of


def worth_matching(known: Iterable[Entry], cards: Sequence[Entry], offered: Iterable[int]) -> set[int]:
    """The places of the offers that the ledger has, or that share a clue with an entry whose text is gone."""
    texts = set(map(_text, cards))
    exact, clues = set[Hashable](), set[Hashable]()
    for entry in known:
        if _text(entry) in texts:
            exact.add(_text(entry))
        else:
            clues.update(_clues(entry))
    return {place for place in offered if _text(cards[place]) in exact or not clues.isdisjoint(_clues(cards[place]))}


def _text(card: Entry) -> Hashable:
    """With the note type, since a formula's drill can have the very text that the formula's card had."""
    return note_type_of(card.kind), card.source, card.front, card.back


def _clues(card: Entry) -> list[Hashable]:
    """Its section, its question under its heading, its answer, its words in its note, and its block id."""
    clues: list[Hashable] = [(card.kind, where, card.heading) for where in (card.source, card.front)]
    clues.append((card.source, "".join(filter(str.isalnum, card.back))))
    return clues + [(note_type_of(card.kind), text) for text in (card.back, card.key) if text]
