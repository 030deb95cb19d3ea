"""Gives each card its guid and its `mod`, and says what changed since the last build."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Collection, Container, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from drillbook.cards.card import BLANK_END, BLANK_START, Card
from drillbook.ledger.cloze_numbers import cloze_numbers
from drillbook.ledger.matching import match
from drillbook.ledger.model import BUILT_IN, Entry, Ledger, later
from drillbook.render.face import Face

_BLANK_MARKS = re.compile(f"{BLANK_START}[0-9]+;|;{BLANK_END}")
_TEXT_KEPT = 400  # characters at each end of a long text


class Issued(NamedTuple):
    """`ordinals` are in the order of the card's siblings."""

    face: Face
    entry: Entry
    ordinals: Sequence[int]


@dataclass(frozen=True)
class Reach:
    """Which notes this build may speak for."""

    builds: Callable[[Card], bool]
    retires: Callable[[str], bool]
    failed: Callable[[str], bool]
    refreshes: Callable[[str], bool]
    skipped_guids: Collection[str] = ()


@dataclass
class Changes:
    new: list[Entry] = field(default_factory=list)
    changed: list[Entry] = field(default_factory=list)
    moved: list[tuple[Entry, Entry]] = field(default_factory=list)  # as it was, and as it is
    retired: list[Entry] = field(default_factory=list)
    restored: list[tuple[Entry, Sequence[int]]] = field(default_factory=list)
    dropped: list[tuple[Entry, Sequence[int]]] = field(default_factory=list)
    unsure: list[tuple[Entry, Entry]] = field(default_factory=list)


class Reconciled(NamedTuple):
    issued: list[Issued]
    entries: dict[str, Entry]
    changes: Changes
    skipped: list[Card]


def reconcile(ledger: Ledger, faces: Sequence[Face], root: str, reach: Reach, now: int) -> Reconciled:
    seen = [_sighting(face.card) for face in faces]
    known = [
        entry for entry in ledger.entries.values() if entry.key.startswith(BUILT_IN) or not reach.failed(entry.source)
    ]
    matching = match(known, seen)
    fronts = Counter((entry.kind, entry.source, entry.front) for entry in seen)
    result = Reconciled([], dict(ledger.entries), Changes(), [])
    guids = _Guids(root, result.entries)
    for place, (face, sighting) in enumerate(zip(faces, seen, strict=True)):
        if not reach.builds(face.card):
            continue
        old = matching.pairs.get(place)
        has_twin = old is None and fronts[sighting.kind, sighting.source, sighting.front] > 1
        guid = old.guid if old else guids.derive(sighting, has_twin)
        issued = _issue(face, sighting, old, guid, root, now, reach)
        result.entries[guid] = issued.entry
        _record(result.changes, old, issued.entry)
        if issued.entry.retired:
            result.skipped.append(face.card)
            continue
        result.issued.append(issued)
        if place in matching.unsure:
            result.changes.unsure.append((matching.unsure[place], issued.entry))
    matched = {entry.guid for entry in matching.pairs.values()}
    for entry in known:
        if not (entry.guid in matched or entry.retired or reach.failed(entry.source)) and reach.retires(entry.source):
            result.entries[entry.guid] = entry._replace(retired=True, touched=later(now, entry.touched))
            result.changes.retired.append(entry)
    return result


def _identity_text(markdown: str) -> str:
    is_tidy = markdown.isascii() and markdown.isprintable() and "  " not in markdown
    text = markdown.strip() if is_tidy else " ".join(markdown.split())
    if len(text) <= 2 * _TEXT_KEPT:
        return text
    return f"{text[:_TEXT_KEPT]} …{hashlib.sha256(text.encode()).hexdigest()[:8]}… {text[-_TEXT_KEPT:]}"


def _sighting(card: Card) -> Entry:
    front, back = card.identity or (_BLANK_MARKS.sub("", card.marked) if card.marked else card.front, card.back)
    siblings: tuple[tuple[int, str, str, str], ...] = ()
    ordinals: tuple[int, ...] = (0, 1) if card.reverse else (0,)
    if card.siblings:
        siblings = tuple((n, _identity_text(s.answer), s.before, s.after) for n, s in enumerate(card.siblings, 1))
        ordinals = tuple(range(len(siblings)))
    front, back = _identity_text(front), _identity_text(back)
    return Entry("", card.kind, card.source, card.heading, front, back, card.block_id, "", ordinals, (), siblings)


class _Guids:
    """Derives guids from what a card is, so that a lost ledger duplicates no untouched card."""

    def __init__(self, root: str, taken: Container[str]) -> None:
        self.root, self.taken = root, taken
        self.attempts: Counter[str] = Counter()

    def derive(self, card: Entry, has_twin: bool) -> str:
        parts = [card.key] if card.key.startswith(BUILT_IN) else [card.source, card.kind, card.front]
        seed = "\x1f".join([self.root, *parts, *[card.back] * has_twin])
        while True:
            digest = hashlib.sha256(f"{seed}\x1f{self.attempts[seed]}".encode()).digest()
            self.attempts[seed] += 1
            # Lower case and digits only, since Anki's search ignores case and gives meaning to punctuation.
            if (guid := digest[:8].hex()) not in self.taken:
                return guid


def _issue(face: Face, seen: Entry, old: Entry | None, guid: str, root: str, now: int, reach: Reach) -> Issued:
    card, before = face.card, old or Entry(guid, "", "", "", "", "", ordinals=(), born=now)
    ordinals: Sequence[int] = seen.ordinals
    siblings, digest = before.siblings, face.digest
    if card.siblings:
        current = [
            sibling._replace(answer=numbered[1]) for sibling, numbered in zip(card.siblings, seen.siblings, strict=True)
        ]
        numbers = cloze_numbers(before.siblings, before.ordinals, current)
        by_number = {sibling[0]: sibling for sibling in before.siblings}
        by_number.update((number, (number, *sibling)) for number, sibling in zip(numbers, current, strict=True))
        ordinals, siblings = [number - 1 for number in numbers], tuple(sorted(by_number.values()))
        digest = hashlib.sha256(f"{digest}{numbers}".encode()).hexdigest()[:16]
    live = tuple(sorted(ordinals))
    dropped = (
        before.dropped if live == before.ordinals else tuple(sorted({*before.dropped, *before.ordinals} - {*live}))
    )
    mod = before.mod if digest == before.digest and not reach.refreshes(card.source) else later(now, before.mod)
    deck, retired = "::".join((root, *card.deck)), guid in reach.skipped_guids
    state = (guid, *seen[1:7], deck, live, dropped, siblings, digest, mod, before.born)
    if (*state, before.touched, retired, before.former_decks) == old:
        return Issued(face, before, ordinals)
    former = tuple(sorted({*before.former_decks, before.deck} - {deck, ""})) if old else ()
    return Issued(face, Entry(*state, later(now, before.touched), retired, former), ordinals)


def _record(changes: Changes, old: Entry | None, entry: Entry) -> None:
    if old is entry or (entry.retired and (old is None or old.retired)):
        return
    if old is None:
        changes.new.append(entry)
        return
    if entry.retired:
        changes.retired.append(entry)
        return
    moved = (old.source, old.deck.casefold()) != (entry.source, entry.deck.casefold())
    if moved:
        changes.moved.append((old, entry))
    if entry.mod != old.mod and not (old.source != entry.source and (old.front, old.back) == (entry.front, entry.back)):
        changes.changed.append(entry)
    if back := [ordinal for ordinal in entry.ordinals if old.retired or ordinal in old.dropped]:
        changes.restored.append((entry, back))
    if gone := [ordinal for ordinal in old.ordinals if ordinal not in entry.ordinals]:
        changes.dropped.append((entry, gone))
