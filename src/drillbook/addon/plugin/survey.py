"""Compares the collection with a package, and lists the work. It changes nothing."""

from __future__ import annotations

import zlib
from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass, field

from anki.collection import Collection

from .holdings import PLACED, RETIRED, HeldCard, HeldNote, rows
from .package import Package, Schedule

_LARGE_SHARE = 0.3
_FEWEST_TO_ASK = 5


@dataclass
class Work:
    package: Package
    new: list[str] = field(default_factory=list)
    changed: dict[str, HeldNote] = field(default_factory=dict)
    moves: list[tuple[HeldCard, str]] = field(default_factory=list)
    retirements: list[tuple[HeldNote, HeldCard, str]] = field(default_factory=list)  # with the tag
    returns: list[tuple[HeldNote, HeldCard]] = field(default_factory=list)
    schedules: list[tuple[HeldCard, Schedule]] = field(default_factory=list)
    restyled: list[str] = field(default_factory=list)  # ids of note types

    def __bool__(self) -> bool:
        return any((self.new, self.changed, self.moves, self.retirements, self.returns, self.schedules, self.restyled))


RETIRED_TAG, DROPPED_TAG = "drillbook::retired", "drillbook::dropped"


def deck_mark(name: str) -> int:
    return zlib.crc32(name.casefold().encode())


def deck_names(col: Collection) -> dict[int, str]:
    return {deck.id: deck.name for deck in col.decks.all_names_and_ids()}


def survey(col: Collection, held: dict[str, HeldNote], package: Package, absent: Container[str]) -> Work:
    """`absent` are guids that are not to be brought in, though `held` lacks them."""
    work, decks = Work(package), deck_names(col)
    work.new = [guid for guid in package.notes if guid not in held and guid not in absent]
    reviewed = {card for (card,) in rows(col, "SELECT DISTINCT cid FROM revlog")} if package.schedules else set()
    for guid, note in held.items():
        if not package.knows(guid):
            continue
        live, incoming = package.live.get(guid), package.notes.get(guid)
        # A later `mod` with the same content is `build --refresh`.
        if live and incoming and (note.origin.get("hash") != live["hash"] or incoming.mod > note.mod):
            work.changed[guid] = note
        for card in note.cards:
            if live is None or card.ordinal not in live["ordinals"]:
                work.retirements += [(note, card, DROPPED_TAG if live else RETIRED_TAG)] * (RETIRED not in card.marks)
                continue
            if RETIRED in card.marks:
                work.returns.append((note, card))
            if _is_left_behind(
                card, decks.get(card.home, ""), live["deck"], [*live["former"], note.origin.get("deck", "")]
            ):
                work.moves.append((card, live["deck"]))
            if card.is_new and card.id not in reviewed and (schedule := package.schedules.get((guid, card.ordinal))):
                work.schedules.append((card, schedule))
    ours = {str(note_type["id"]): note_type["mod"] for note_type in col.models.all()}
    work.restyled = [key for key, theirs in package.note_types.items() if theirs["mod"] > ours.get(key, theirs["mod"])]
    return work


def _is_left_behind(card: HeldCard, deck: str, wanted: str, former: list[str]) -> bool:
    """A card in a deck that the vault never gave it, or back in one that we moved it from, is where the user put it."""
    if deck.casefold() == wanted.casefold():
        return False
    if PLACED in card.marks:
        return bool(card.marks[PLACED] == deck_mark(deck))
    return deck.casefold() in map(str.casefold, former)


def strangers(held: dict[str, HeldNote], package: Package, all_packages: Sequence[Package]) -> list[HeldNote]:
    """The notes of this vault that its ledger does not know."""
    # A lost ledger may also have forgotten the root deck. Then only the vault's name is left to go by.
    is_unheard_of = not any(map(package.knows, held))
    return [
        note
        for guid, note in held.items()
        if note.origin.get("root") == package.root or (is_unheard_of and note.origin.get("vault") == package.vault)
        if not any(other.knows(guid) for other in all_packages)
    ]


def large_retirements(col: Collection, held: dict[str, HeldNote], work: Work) -> list[tuple[str, int, int]]:
    """The decks that would lose a large share of their cards: the name, how many, and of how many."""
    decks = deck_names(col)

    def by_deck(cards: list[HeldCard]) -> Counter[str]:
        paths = (decks.get(card.home, "").split("::") for card in cards if not card.suspended)
        return Counter("::".join(path[:depth]) for path in paths for depth in range(1, len(path) + 1))

    going = by_deck([card for _, card, _ in work.retirements])
    active = by_deck([card for note in held.values() for card in note.cards] if going else [])
    return [
        (deck, number, active[deck])
        for deck, number in sorted(going.items())
        if number >= max(_FEWEST_TO_ASK, _LARGE_SHARE * active[deck])
    ]
