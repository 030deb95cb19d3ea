"""A card keeps its history when the learner corrects one of its lines, or takes that back, however much changes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from drillbook.history.ledger.model import Entry
from drillbook.model.schema import Correction

_EITHER_VERSION = "\ufdef"


def corrected_entries(
    entries: Iterable[Entry], cards: Sequence[Entry], corrections: Iterable[Correction]
) -> Iterator[Entry]:
    """Each entry that differs from one of today's cards only by corrections, with the text of that card."""
    versions = defaultdict[str, set[str]](set)
    for correction in (each for each in corrections if each.new):
        versions[correction.source] |= {_bare(correction.old), _bare(correction.new)}
    if not versions:
        return
    longest_first = {source: sorted(pieces, key=len, reverse=True) for source, pieces in versions.items()}
    either = {source: re.compile("|".join(map(re.escape, pieces))) for source, pieces in longest_first.items()}

    def by_outline(some: Iterable[Entry], taken: set[tuple[str, ...]]) -> dict[tuple[str, ...], list[Entry]]:
        found = defaultdict(list)
        for each in (each for each in some if each.text not in taken):
            sides = (either[each.source].sub(_EITHER_VERSION, _bare(side)) for side in (each.front, each.back))
            found[each.kind, each.source, *sides].append(each)
        return found

    old = [entry for entry in entries if entry.source in either and (entry.is_set_aside or not entry.retired)]
    new = [card for card in cards if card.source in either]
    changed = by_outline(new, {entry.text for entry in old})
    for outline, alike in by_outline(old, {card.text for card in new}).items():
        if len(alike) == len(changed.get(outline, ())) == 1:
            yield alike[0].with_text_of(changed[outline][0])._replace(follows=alike[0].follows)


def _bare(text: str) -> str:
    return "".join(text.split())
