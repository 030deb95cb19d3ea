"""Does the listed work, as one step of Anki's undo. It deletes no card, and changes no note type's fields."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from anki.collection import Collection, ImportAnkiPackageOptions, ImportAnkiPackageRequest, OpChanges
from anki.consts import CARD_TYPE_NEW
from anki.decks import DeckId
from anki.models import NotetypeId

from . import decks, exam_plans, locks, schedules
from .deletions import Deletions
from .handovers import REPLACED_TAG
from .holdings import held_notes, rows
from .marks import DROPPED_TAG, RETIRED_TAG, WAITING_TAG, mark
from .mending import mended
from .queue_front import in_the_same_lane
from .review_log import ReviewLog, save
from .runner import Failed
from .schema import ORIGIN_FIELD, SPARE_FIELDS, deck_checksum, to_json
from .spacing import spread
from .survey import Work, deck_names, outdated_note_types
from .undo_steps import Merge

UNDO_NAME = "Drillbook Update"
# Anki keeps the options of any import as the dialog's defaults.
_IMPORT_DEFAULTS = ("mergeNotetypes", "updateNotes", "updateNotetypes", "withScheduling", "withDeckConfigs")
_CARD_IDS = "SELECT guid, ord, cards.id FROM cards JOIN notes ON notes.id = nid"


def apply(col: Collection, works: Sequence[Work], deletions: Deletions) -> OpChanges:
    """Does the work for all packages. If any part fails, all is undone."""
    presets = {work.package.choices.root: decks.preset_for(col, work.package.choices.root) for work in works}
    older_decks, older_notes = deck_names(col), held_notes(col) if exam_plans.exams_to_plan(col) else {}
    start = col.add_custom_undo_entry(UNDO_NAME)

    def merge() -> OpChanges:
        return col.merge_undo_entries(start)  # often, since Anki keeps only thirty steps

    try:
        for work in works:
            # Mends come before any card is marked anew, and moves before a new sibling joins the others.
            for step in (
                _mend,
                _move,
                _restyle,
                _import_new,
                _update_notes,
                _reorder,
                _schedule,
                _hand_over,
                _bring_back,
                _retire,
            ):
                step(col, work, merge)
                merge()
        for root, preset in presets.items():
            for deck in decks.with_presets(col, root, preset, older_decks):
                col.decks.update_dict(deck)
                merge()
        _pace(col, list(presets), merge)
        if older_notes:
            exam_plans.follow_renamed_notes(col, older_notes, held_notes(col))
            exam_plans.replan(col, merge)
        deletions.record(guid for work in works for guid in work.new)
        return merge()
    except BaseException:
        merge()
        col.undo()
        raise


def _mend(col: Collection, work: Work, merge: Merge) -> None:
    save(col, [mended(col, col.get_card(card.id), reviews) for card, reviews in work.mends])


def _move(col: Collection, work: Work, merge: Merge) -> None:
    cards = []
    targets: dict[str, DeckId] = {}
    for held, name in work.moves:
        if name not in targets:
            targets[name] = _deck_like(col, name, held.home)
            merge()
        card = mark(col.get_card(held.id), placed=deck_checksum(name))
        # A card in a filtered deck stays there, and goes to its new home afterwards.
        card.did, card.odid = (card.did, targets[name]) if card.odid else (targets[name], card.odid)
        cards.append(card)
    save(col, cards)
    emptied = {held.home for held, _ in work.moves} & {DeckId(deck) for deck in deck_names(col)}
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
    # Another vault's package may have brought a note type in since the survey.
    for key in sorted({*work.restyled, *outdated_note_types(col, work.package)}):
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
    col.models._clear_cache()
    users_types = {str(each["id"]): each for each in col.models.all() if str(each["id"]) in work.package.note_types}
    part = work.package.only(work.new, users_types)
    col.import_anki_package(ImportAnkiPackageRequest(package_path=str(part), options=options))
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
        kept = {edit.field for edit in work.edits.get(guid, ()) if edit.is_kept}
        for ours, name, value in zip(incoming.names, incoming.names_in(held.note_type), incoming.values):
            if name in note and name not in kept and (value or ours not in SPARE_FIELDS):
                note[name] = value
        sent = {tag.casefold() for tag in held.origin.tags} if held.origin else set()
        note.tags = [*incoming.tags, *(tag for tag in note.tags if tag.casefold() not in sent)]
        notes.append(note)
    for entry, name in work.package.media_of(work.changed):
        if not Path(col.media.dir(), name).exists():
            col.media.write_data(name, work.package.read(entry))
    col.update_notes(notes)


def _reorder(col: Collection, work: Work, merge: Merge) -> None:
    notes = []
    for held, origin in work.origins:
        notes.append(col.get_note(held.id))
        notes[-1][ORIGIN_FIELD] = origin.as_field(to_json)
    col.update_notes(notes)
    cards = []
    for card, position in ((col.get_card(held_card.id), position) for held_card, position in work.positions):
        if card.type == CARD_TYPE_NEW:  # and not just mended
            card.due = in_the_same_lane(card.due, position)
            cards.append(mark(card, position=position))
    save(col, cards)


def _pace(col: Collection, roots: Sequence[str], merge: Merge) -> None:
    locks.free(col, locks.to_free(col))
    held = held_notes(col)
    locks.hold_back(col, waiting := locks.to_hold_back(col, held))
    merge()
    notes = {card.note for card in waiting}
    for root in {note.origin.root for note in held.values() if note.origin and note.id in notes}:
        decks.explain_waiting(col, root)
        merge()
    spread(col, filter(None, map(col.decks.id_for_name, roots)))


def _schedule(col: Collection, work: Work, merge: Merge) -> None:
    """For cards that were imported without their progress, and have not been studied since."""
    cards = ((col.get_card(held.id), known) for held, known in work.schedules)
    # One in a filtered deck waits until it leaves.
    save(col, [schedules.from_plugin(col, card, known) for card, known in cards if not card.odid])


def _hand_over(col: Collection, work: Work, merge: Merge) -> None:
    # A card that the user had suspended stays out of the reviews under its new name.
    paused = [h for found in work.duplicates for h in found.handovers if h.giver.suspended and not h.giver.is_retired]
    if not (work.handovers or paused):
        return
    ids = {(guid, ordinal): card for guid, ordinal, card in rows(col, _CARD_IDS)}
    log, heirs = ReviewLog(col, (handover.giver.id for handover in work.handovers)), {}
    for giver, guid, ordinal in sorted(work.handovers, key=lambda handover: handover.giver.reps):
        if card := ids.get((guid, ordinal)):
            last_review = max((row.time for row in log.reviews(giver.id)), default=None)
            heirs[card] = schedules.from_card(col.get_card(card), col.get_card(giver.id), last_review)
    save(col, list(heirs.values()))
    col.sched.suspend_cards([ids[guid, ordinal] for _, guid, ordinal in paused if (guid, ordinal) in ids])


def _bring_back(col: Collection, work: Work, merge: Merge) -> None:
    save(col, [mark(col.get_card(card.id), retired=None) for _, card in work.returns])
    col.sched.unsuspend_cards([card.id for _, card in work.returns if card.marks.retired and card.suspended])
    back = {card.id for _, card in work.returns}
    notes = {note.id: note for note, _ in work.returns}
    partly = {note.id for note in notes.values() if any(c.is_retired and c.id not in back for c in note.cards)}
    col.tags.bulk_remove(list(notes), f"{RETIRED_TAG} {DROPPED_TAG}")
    col.tags.bulk_add(list(partly), DROPPED_TAG)


def _retire(col: Collection, work: Work, merge: Merge) -> None:
    replaced = {handover.giver.id: handover.giver for found in work.duplicates for handover in found.handovers}
    cards = [*(card for _, card, _ in work.retirements), *replaced.values()]
    # A card that waited was suspended by us. If it comes back it is woken, and may wait again.
    waiting = [card for card in cards if locks.is_waiting(card)]
    save(col, [mark(col.get_card(card.id), waiting=None) for card in waiting])
    col.tags.bulk_remove([card.note for card in waiting], WAITING_TAG)
    by_us = {card.id: locks.is_waiting(card) or not card.suspended for card in cards}
    save(col, [mark(col.get_card(card), retired=int(is_by_us)) for card, is_by_us in by_us.items()])
    col.sched.suspend_cards([card.id for card in cards])
    for tag in (RETIRED_TAG, DROPPED_TAG):
        col.tags.bulk_add(list({note.id for note, _, given in work.retirements if given == tag}), tag)
    col.tags.bulk_add([found.id for found in work.duplicates], REPLACED_TAG)
