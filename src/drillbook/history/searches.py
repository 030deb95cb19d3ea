"""Anki searches that select exactly the cards that an import cannot deal with."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from drillbook.history.ledger.model import Entry
from drillbook.model.schema import ID_FIELD


def notes_search(entries: Iterable[Entry]) -> str:
    """A search for these Anki notes."""
    guids = sorted(entry.guid for entry in entries)
    # One pattern, because Anki cannot run a search of a thousand terms.
    return f"{ID_FIELD}:{guids[0]}" if len(guids) == 1 else f'"{ID_FIELD}:re:^({"|".join(guids)})$"'


def cards_search(cards: Iterable[tuple[Entry, Sequence[int]]]) -> str:
    """A search for some cards of Anki notes, each given with their ordinals."""
    by_ordinal = defaultdict(list)
    for entry, ordinals in cards:
        for ordinal in ordinals:
            by_ordinal[ordinal].append(entry)
    return " or ".join(f"(card:{ordinal + 1} {notes_search(by_ordinal[ordinal])})" for ordinal in sorted(by_ordinal))
