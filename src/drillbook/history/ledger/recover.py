"""Mends a lost, damaged or outdated ledger with one that was read from a package."""

from dataclasses import replace
from pathlib import Path

from drillbook.history.ledger.cloze_numbers import is_renumbered
from drillbook.history.ledger.decisions import with_choices_of
from drillbook.history.ledger.lineage import with_lineage
from drillbook.history.ledger.merge import superseding, with_learners_data
from drillbook.history.ledger.model import Entry, Ledger
from drillbook.history.ledger.sealing import unsealed
from drillbook.history.ledger.store import LedgerStore
from drillbook.model.problems import DamagedLedger
from drillbook.model.schema import ClozeDeletion

_CLOCK_AHEAD = 3600  # seconds: quick builds push a `mod` ahead of the clock, and two computers may disagree


def restore(store: LedgerStore, found: Ledger) -> Path | None:
    """Adds what was `found` to a sound ledger, or replaces a damaged one. Returns where that was kept."""
    kept = None
    try:
        mended = _mended(store.load(), found)
    except DamagedLedger:
        mended, kept = found, store.keep_damaged()
    if copy := store.last_saved_here(found.choices.root):
        mended = with_choices_of(mended, copy)
    # Under a new lineage, no build will bring back what a package made since the loss holds.
    store.save(with_lineage(replace(mended, choices=replace(mended.choices, lineage=""))))
    return kept


def _mended(current: Ledger, found: Ledger) -> Ledger:
    missed = [entry for guid, entry in found.entries.items() if _was_missed(entry, current.entries.get(guid))]
    loss = min((entry.touched for entry in missed), default=None)
    entries = dict(found.entries)
    for guid, ours in current.entries.items():
        if guid in found.entries:
            entries[guid] = _mended_entry(ours, found.entries[guid])
        elif loss is None or guid in current.decisions or ours.born < loss - _CLOCK_AHEAD:
            entries[guid] = ours
        # A build made since the loss gave new guids to edited cards, and those must not outrank the ones with a
        # history. An entry that never changed can go, since a card that matches no other gets the same guid again.
        elif ours.touched != ours.born:
            entries[guid] = ours._replace(retired=True)
    is_whole = found.entries.keys() <= current.entries.keys() and current.choices.touched >= found.choices.touched
    choices = current.choices if is_whole else found.choices
    return with_learners_data(replace(current, choices=choices, entries=entries), found)


def _was_missed(sent: Entry, ours: Entry | None) -> bool:
    return ours is None or sent.touched > ours.mod


def _mended_entry(ours: Entry, sent: Entry) -> Entry:
    sent = unsealed(sent, ours)
    if _was_missed(sent, ours):
        entry = superseding(sent._replace(touched=max(sent.touched, ours.touched + 1)), ours)
    else:
        entry = superseding(ours, sent)
    if not is_renumbered(sent, ours):
        return entry
    # The reviews are under the numbers that Anki holds, so those stand, and ours for the same texts are given up.
    answers = {deletion.answer for deletion in sent.deletions}
    siblings = {own.number: ClozeDeletion(own.number) if own.answer in answers else own for own in ours.siblings}
    siblings.update((deletion.number, deletion) for deletion in sent.siblings)
    touched = entry.touched + 1
    return entry._replace(
        siblings=tuple(sorted(siblings.values())), ordinals=sent.ordinals, digest="", touched=touched, settled=touched
    )
