"""What one build did to the cards that the user wrote, as pairs for someone to read.

Nothing here uses the rules of matching, so that a fault in them cannot hide a pair.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from rapidfuzz import fuzz, process

from drillbook.history.issuing import Issued
from drillbook.history.ledger.model import Ledger
from drillbook.model.card_content import Cloze

_LIKE_ELSEWHERE = 60  # of 100; a new card in the same note is shown however unlike it is
_SHOWN = 2


class Version(NamedTuple):
    """A card as one commit has it. A cloze's `hidden` texts are by their numbers in Anki."""

    source: str
    line: int
    heading: str
    front: str
    back: str
    hidden: dict[int, str]
    continues: tuple[tuple[int, str, int], ...]  # its number, and the guid and number of the card that it took over

    @property
    def text(self) -> str:
        return f"{self.front} {self.back}"


class Pair(NamedTuple):
    """`outcome` is one of these:

    restyled  it kept its history, and only markup, punctuation or letter case changed
    kept      it kept its history, and words changed: is it the same card?
    handed    it was retired, and the add-on gives its schedule to the cards in `after`: are they the same?
    retired   it did not keep it: is one of the new cards in `after` the same card?
    """

    outcome: str
    before: Version
    after: list[Version]


def version(note: Issued, ledger: Ledger) -> Version:
    card = note.card
    siblings = card.content.siblings if isinstance(card.content, Cloze) else ()
    hidden = {ordinal + 1: sibling.answer for ordinal, sibling in zip(note.ordinals, siblings, strict=False)}
    continues = tuple(
        (ordinal + 1, guid, theirs + 1) for ordinal, guid, theirs in ledger.entries[note.entry.guid].inherits
    )
    return Version(card.source, card.line, card.location.heading, card.front, card.back, hidden, continues)


def pairs(
    before: Mapping[str, Version], after: Mapping[str, Version], earlier: Mapping[str, Version]
) -> Iterator[Pair]:
    """All are by guid. `earlier` has the last version of every card so far, since a retired one may come back."""
    for guid, new in after.items():
        old = earlier.get(guid)
        if old and (old.front, old.back, old.hidden) != (new.front, new.back, new.hidden):
            yield Pair("restyled" if _words(old) == _words(new) else "kept", old, [new])
    arrived = [new for guid, new in after.items() if guid not in before]
    texts = [new.text for new in arrived]
    heirs = defaultdict(list)
    for new in after.values():
        for guid in dict.fromkeys(guid for _, guid, _ in new.continues):
            heirs[guid].append(new)
    for guid, old in before.items():
        if guid not in after and heirs[guid]:
            yield Pair("handed", old, heirs[guid])
        elif guid not in after:
            ranked = process.extract(old.text, texts, scorer=fuzz.token_set_ratio, processor=str.lower, limit=None)
            beside = [index for _, _, index in ranked if arrived[index].source == old.source]
            alike = [index for _, score, index in ranked if score >= _LIKE_ELSEWHERE]
            if shown := list(dict.fromkeys(beside[:_SHOWN] + alike[:_SHOWN])):
                yield Pair("retired", old, [arrived[index] for index in shown])


def _words(card: Version) -> list[object]:
    texts = [card.front, card.back, *card.hidden.values()]
    return [list(card.hidden), *(re.findall(r"\w+|[-+^<>/]", text.casefold()) for text in texts)]
