"""The few entries that each card is compared with, which keeps matching linear in the number of cards."""

import itertools
from collections import defaultdict
from collections.abc import Hashable, Mapping

from drillbook.history.ledger.model import Entry, note_type_of
from drillbook.history.matching.notes import EditedNotes

_COMMON_FEATURE = 40  # cards; a word or a pair of words in more of them finds nothing
_FEATURES_TRIED = 16
_CANDIDATES = 4
_SMALL_NOTE = 12  # unmatched cards; so few are all compared


def candidates(entries: Mapping[str, Entry], cards: Mapping[int, Entry], notes: EditedNotes) -> dict[int, list[str]]:
    """For each card's place, the guids of the entries that share its rarest words, or were in its note."""

    def features(entry: Entry) -> list[Hashable]:
        front, back = notes.words(entry.front).tokens, notes.words(entry.back).tokens
        pairs = (*itertools.pairwise(front), *itertools.pairwise(back))
        in_note = notes.renamed.get(entry.source, entry.source)
        return list(dict.fromkeys(((in_note, front), (in_note, back), front, back, *front, *back, *pairs)))

    holders: dict[tuple[str, Hashable], list[str]] = defaultdict(list)
    by_note: dict[tuple[str, str], list[str]] = defaultdict(list)
    traces = {text for card in cards.values() for text in (card.source, card.front, card.back)}
    for guid, entry in entries.items():
        note_type, source = note_type_of(entry.kind), notes.renamed.get(entry.source, entry.source)
        # Retired cards pile up for years. One is looked into only if its note or one of its sides is here again.
        if entry.retired and traces.isdisjoint((source, entry.front, entry.back)):
            continue
        by_note[note_type, source].append(guid)
        for feature in features(entry):
            holders[note_type, feature].append(guid)
    found = {}
    for place, card in cards.items():
        note_type = note_type_of(card.kind)
        lists = (holders.get((note_type, feature), []) for feature in features(card))
        votes: dict[str, float] = defaultdict(float)
        for guids in sorted((guids for guids in lists if 0 < len(guids) <= _COMMON_FEATURE), key=len)[:_FEATURES_TRIED]:
            for guid in guids:
                votes[guid] += 1 / len(guids)
        in_note = by_note.get((note_type, card.source), [])
        found[place] = sorted(votes, key=votes.__getitem__, reverse=True)[:_CANDIDATES]
        found[place] += in_note if len(in_note) <= _SMALL_NOTE else []
    return found
