"""Compares the collection with a package, and lists the work. It changes nothing."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container
from dataclasses import dataclass, field, replace

from anki.collection import Collection

from .edits import edits_of
from .handovers import Duplicate, Handover, duplicates, inherited, is_due
from .holdings import CardInAnki, NoteInAnki
from .marks import DROPPED_TAG, RETIRED_TAG
from .package import Package, PluginSchedule
from .queue_front import own_position
from .review_log import LogRow, ReviewLog, was_changed_by_us
from .schedules import KEEPS_REVIEW_TIME
from .schema import Origin, deck_checksum
from .stored_files import EditInAnki

_LARGE_SHARE = 0.3
_FEWEST_TO_ASK = 5


@dataclass
class Work:
    """All that an update has to do for one package. It is false if there is nothing."""

    package: Package
    new: list[str] = field(default_factory=list)
    changed: dict[str, NoteInAnki] = field(default_factory=dict)
    moves: list[tuple[CardInAnki, str]] = field(default_factory=list)
    retirements: list[tuple[NoteInAnki, CardInAnki, str]] = field(default_factory=list)  # with the tag
    returns: list[tuple[NoteInAnki, CardInAnki]] = field(default_factory=list)
    schedules: list[tuple[CardInAnki, PluginSchedule]] = field(default_factory=list)
    restyled: list[str] = field(default_factory=list)  # ids of note types
    mends: list[tuple[CardInAnki, list[LogRow]]] = field(default_factory=list)  # with the reviews that it lost
    handovers: list[Handover] = field(default_factory=list)
    duplicates: list[Duplicate] = field(default_factory=list)  # other plugins' notes, still to be replaced
    edits: dict[str, list[EditInAnki]] = field(default_factory=dict)  # by guid; no work in themselves
    positions: list[tuple[CardInAnki, int]] = field(
        default_factory=list
    )  # new cards that belong elsewhere in the order
    origins: list[tuple[NoteInAnki, Origin]] = field(default_factory=list)  # of notes that wait for others than before

    def __bool__(self) -> bool:
        on_notes = (self.new, self.changed, self.restyled, self.duplicates, self.origins)
        on_schedules = (self.schedules, self.mends, self.handovers, self.positions)
        return any((*on_notes, *on_schedules, self.moves, self.retirements, self.returns))


def deck_names(col: Collection) -> dict[int, str]:
    return {deck.id: deck.name for deck in col.decks.all_names_and_ids()}


def survey(
    col: Collection, held: dict[str, NoteInAnki], package: Package, absent: Container[str], others: Container[str]
) -> Work:
    """Lists the work. The guids `absent` stay out, though `held` lacks them. Another vault speaks for `others`."""
    work, decks = Work(package), deck_names(col)
    work.new = [guid for guid in package.notes if guid not in held and guid not in absent and guid not in others]
    own = {guid: note for guid, note in held.items() if package.knows(guid) and guid not in others}
    for guid, note in own.items():
        _survey_text(work, guid, note)
        _survey_cards(work, guid, note, decks)
        _survey_order(work, guid, note)
    _survey_progress(col, work, held, own)
    work.restyled = outdated_note_types(col, package)
    return work


def outdated_note_types(col: Collection, package: Package) -> list[str]:
    """The ids of the note types that Anki holds in an older style than the package."""
    ours = {str(note_type["id"]): note_type["mod"] for note_type in col.models.all()}
    return [key for key, theirs in package.note_types.items() if theirs["mod"] > ours.get(key, theirs["mod"])]


def _survey_text(work: Work, guid: str, note: NoteInAnki) -> None:
    package = work.package
    if (incoming := package.notes.get(guid)) is None:
        return
    if edits := edits_of(note, incoming):
        work.edits[guid] = edits
    sent = note.origin and (note.origin.hash, note.origin.folder)
    # A later `mod` with the same content is `build --refresh`.
    is_sent_again = incoming.mod > note.mod or not all(edit.is_kept for edit in edits)
    if is_sent_again or sent != (package.live[guid].hash, package.choices.folder):
        work.changed[guid] = note


def _survey_cards(work: Work, guid: str, note: NoteInAnki, decks: dict[int, str]) -> None:
    live = work.package.live.get(guid)
    for card in note.cards:
        if live is None or card.ordinal not in live.ordinals:
            if not card.is_retired:
                work.retirements.append((note, card, DROPPED_TAG if live else RETIRED_TAG))
            continue
        if card.is_retired:
            work.returns.append((note, card))
        former = [*live.former, deck_checksum(note.origin.deck if note.origin else "")]
        if live.deck and _is_left_behind(card, decks.get(card.home, ""), live.deck, former):
            work.moves.append((card, live.deck))


def _survey_order(work: Work, guid: str, note: NoteInAnki) -> None:
    new = [card for card in note.cards if card.is_new]
    if not (new and note.origin and guid in work.package.notes):
        return
    incoming = work.package.notes[guid].origin
    if guid not in work.changed and incoming.after != note.origin.after:
        work.origins.append((note, replace(note.origin, after=incoming.after)))
    for card in new:
        # A card that is not where we last put it was moved by the user, or out of a run of drills.
        position = own_position(card.due)
        given = card.marks.position or note.origin.position or position
        if position == given != incoming.position and not card.is_filtered:
            work.positions.append((card, incoming.position))


def _is_left_behind(card: CardInAnki, deck: str, wanted: str, former: list[int]) -> bool:
    """A card in a deck that the vault never gave it, or back in one that we moved it from, is where the user put it."""
    if deck.casefold() == wanted.casefold():
        return False
    if not deck:  # a phone's later review took it back to a deck that our move had removed
        return True
    if card.marks.placed is not None:
        return card.marks.placed == deck_checksum(deck)
    return deck_checksum(deck) in former


def _survey_progress(col: Collection, work: Work, held: dict[str, NoteInAnki], own: dict[str, NoteInAnki]) -> None:
    """Lists the reviews to mend, and the schedules to take from a plugin or another card."""
    package, arriving = work.package, {*own, *work.new}
    cards = {(guid, card.ordinal): card for guid, note in own.items() for card in note.cards}
    theirs = [found for found in duplicates(col, held, package) if found.handovers[0].guid in arriving]
    offered = [*inherited(held, package), *(handover for found in theirs for handover in found.handovers)]
    offered = [h for h in offered if h.guid in arriving and h.ordinal in package.live[h.guid].ordinals]
    touched = {card.id: card for card in (*cards.values(), *(h.giver for h in offered)) if was_changed_by_us(card)}
    # Release 1 imported schedules with no time of their last review, from which FSRS reckons.
    needs_time = col.get_config("fsrs", False) and KEEPS_REVIEW_TIME
    scheduled = ((cards[key], known) for key, known in package.schedules.items() if key in cards)
    unstudied = [(card, known) for card, known in scheduled if card.is_new or (needs_time and not card.review_time)]
    heirs = [cards.get((handover.guid, handover.ordinal)) for handover in offered]
    log = ReviewLog(col, [*touched, *(card.id for card, _ in unstudied), *(heir.id for heir in heirs if heir)])
    work.mends = [(card, lost) for card in touched.values() if (lost := log.uncounted(card))]
    work.schedules = [(card, known) for card, known in unstudied if not log.of(card.id)]
    work.handovers = [handover for handover, heir in zip(offered, heirs) if is_due(handover, heir, log)]
    work.duplicates = [found for found in theirs if not found.is_replaced]


def large_retirements(col: Collection, held: dict[str, NoteInAnki], work: Work) -> list[tuple[str, int, int]]:
    """The decks that would lose a large share of their cards: the name, how many, and of how many."""
    decks = deck_names(col)

    def by_deck(cards: list[CardInAnki]) -> Counter[str]:
        paths = (decks.get(card.home, "").split("::") for card in cards if not card.suspended)
        return Counter("::".join(path[:depth]) for path in paths for depth in range(1, len(path) + 1))

    going = by_deck([card for _, card, _ in work.retirements])
    active = by_deck([card for note in held.values() for card in note.cards] if going else [])
    return [
        (deck, number, active[deck])
        for deck, number in sorted(going.items())
        if number >= max(_FEWEST_TO_ASK, _LARGE_SHARE * active[deck])
    ]
