"""Does the listed work, as one step of Anki's undo. It deletes no card, and changes no note type's fields."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from pathlib import Path

from anki.cards import Card, FSRSMemoryState
from anki.collection import Collection, ImportAnkiPackageOptions, ImportAnkiPackageRequest, OpChanges
from anki.consts import CARD_TYPE_REV, QUEUE_TYPE_NEW, QUEUE_TYPE_REV
from anki.decks import DeckId
from anki.models import NotetypeId

from .deletions import Deletions
from .holdings import PLACED, RETIRED
from .runner import Failed
from .survey import DROPPED_TAG, RETIRED_TAG, Work, deck_mark

UNDO_NAME = "Drillbook Update"
# Anki keeps the options of any import as the dialog's defaults.
_IMPORT_DEFAULTS = ("mergeNotetypes", "updateNotes", "updateNotetypes", "withScheduling", "withDeckConfigs")


def apply(col: Collection, works: Sequence[Work], deletions: Deletions) -> OpChanges:
    """If any part fails, all is undone."""
    start = col.add_custom_undo_entry(UNDO_NAME)

    def merge() -> OpChanges:
        return col.merge_undo_entries(start)  # often, since Anki keeps only thirty steps

    try:
        for work in works:
            # Moves come first, so that a new sibling joins the others in their new deck.
            for step in (_move, _restyle, _import_new, _update_notes, _schedule, _bring_back, _retire):
                step(col, work, merge)
                merge()
        deletions.record(col, (guid for work in works for guid in work.new))
        return merge()
    except BaseException:
        merge()
        col.undo()
        raise


Merge = Callable[[], object]


def _marked(card: Card, key: str, value: int | None) -> Card:
    marks = {**json.loads(card.custom_data or "{}"), key: value}
    card.custom_data = json.dumps(
        {name: mark for name, mark in marks.items() if mark is not None}, separators=(",", ":")
    )
    return card


def _move(col: Collection, work: Work, merge: Merge) -> None:
    cards = []
    targets: dict[str, DeckId] = {}
    for held, name in work.moves:
        if name not in targets:
            targets[name] = _deck_like(col, name, held.home)
            merge()
        card = _marked(col.get_card(held.id), PLACED, deck_mark(name))
        # A card in a filtered deck stays there, and goes to its new home afterwards.
        card.did, card.odid = (card.did, targets[name]) if card.odid else (targets[name], card.odid)
        cards.append(card)
    col.update_cards(cards)
    emptied = {held.home for held, _ in work.moves}
    emptied.update([parent["id"] for deck in emptied for parent in col.decks.parents(deck)])
    for deck in sorted(emptied, key=lambda deck: -len(col.decks.name(deck))):
        if not col.decks.children(deck) and not col.decks.card_count(deck, include_subdecks=True):
            col.decks.remove([deck])
            merge()


def _deck_like(col: Collection, name: str, old: DeckId) -> DeckId:
    """A deck that is made for a move keeps the options of the one that it replaces."""
    if (existing := col.decks.id_for_name(name)) is not None:
        if col.decks.is_filtered(existing):
            raise Failed(f"Cards belong in the deck {name}, but a filtered deck has that name. Rename it.")
        return existing
    deck = col.decks.new_deck()
    deck.name, deck.normal.config_id = name, col.decks.config_dict_for_deck_id(old)["id"]
    return DeckId(col.decks.add_deck(deck).id)


def _restyle(col: Collection, work: Work, merge: Merge) -> None:
    for key in work.restyled:
        theirs = work.package.note_types[key]
        col.models._clear_cache()
        if ours := col.models.get(NotetypeId(int(key))):
            sides = {template["id"]: template for template in theirs["tmpls"]}
            for template in ours["tmpls"]:
                template.update({side: sides.get(template.get("id"), template)[side] for side in ("qfmt", "afmt")})
            col.models.update_dict({**ours, "css": theirs["css"]})


def _import_new(col: Collection, work: Work, merge: Merge) -> None:
    if not work.new:
        return
    defaults = {key: col.get_config(key) for key in _IMPORT_DEFAULTS}
    options = ImportAnkiPackageOptions(with_scheduling=True)
    col.import_anki_package(ImportAnkiPackageRequest(package_path=str(work.package.only(work.new)), options=options))
    col.models._clear_cache()
    for key, value in defaults.items():
        if value is None:
            col.remove_config(key)
        else:
            col.set_config(key, value, undoable=True)


def _update_notes(col: Collection, work: Work, merge: Merge) -> None:
    """An import would skip a note that was touched in Anki since the build, and would drop the user's tags."""
    notes = []
    for guid, held in work.changed.items():
        note, incoming = col.get_note(held.id), work.package.notes[guid]
        for name, value in incoming.by_name().items():
            if name in note and (value or not name.startswith("Spare")):
                note[name] = value
        sent = {tag.casefold() for tag in held.origin.get("tags", ())}
        note.tags = [*incoming.tags, *(tag for tag in note.tags if tag.casefold() not in sent)]
        notes.append(note)
    for entry, name in work.package.media_of(work.changed):
        if not Path(col.media.dir(), name).exists():
            col.media.write_data(name, work.package.read(entry))
    col.update_notes(notes)


def _schedule(col: Collection, work: Work, merge: Merge) -> None:
    """For cards that were imported without their progress, and have not been studied since."""
    today = date.fromtimestamp(col.sched.day_cutoff) - timedelta(1)
    cards = []
    for held, known in work.schedules:
        if (card := col.get_card(held.id)).odid:
            continue  # until it leaves the filtered deck
        card.type, card.due = CARD_TYPE_REV, col.sched.today + (known.due - today).days
        card.queue = QUEUE_TYPE_REV if card.queue == QUEUE_TYPE_NEW else card.queue
        card.ivl, card.factor, card.reps, card.lapses = known.interval, known.factor, known.reps, known.lapses
        if known.memory:
            card.memory_state = FSRSMemoryState(stability=known.memory["s"], difficulty=known.memory["d"])
        cards.append(card)
    col.update_cards(cards)


def _bring_back(col: Collection, work: Work, merge: Merge) -> None:
    col.update_cards([_marked(col.get_card(card.id), RETIRED, None) for _, card in work.returns])
    col.sched.unsuspend_cards([card.id for _, card in work.returns if card.marks[RETIRED] and card.suspended])
    back = {card.id for _, card in work.returns}
    notes = {note.id: note for note, _ in work.returns}
    partly = {note.id for note in notes.values() if any(RETIRED in c.marks and c.id not in back for c in note.cards)}
    col.tags.bulk_remove(list(notes), f"{RETIRED_TAG} {DROPPED_TAG}")
    col.tags.bulk_add(list(partly), DROPPED_TAG)


def _retire(col: Collection, work: Work, merge: Merge) -> None:
    cards = [card for _, card, _ in work.retirements]
    col.update_cards([_marked(col.get_card(card.id), RETIRED, int(not card.suspended)) for card in cards])
    col.sched.suspend_cards([card.id for card in cards])
    for tag in (RETIRED_TAG, DROPPED_TAG):
        col.tags.bulk_add(list({note.id for note, _, given in work.retirements if given == tag}), tag)
