"""Puts a ledger that was read from a package in place of a lost or damaged one."""

from dataclasses import replace
from pathlib import Path

from drillbook.ledger.merge import merge_ledgers
from drillbook.ledger.model import Ledger
from drillbook.ledger.store import DamagedLedger, LedgerStore


def restore(store: LedgerStore, found: Ledger) -> Path | None:
    """A sound ledger is added to, not replaced. Returns where a damaged one was kept."""
    try:
        current = store.load()
    except DamagedLedger:
        kept = store.keep_damaged()
        store.save(found)
        return kept
    if found.entries.keys() <= current.entries.keys():
        store.save(merge_ledgers([current, found]))
        return None
    # A build made after the loss gave new guids to edited cards, and those must not outrank the ones with a history.
    # An entry that never changed can go, since a card that matches no other is given the same guid again.
    entries = {
        guid: entry if guid in found.entries else entry._replace(retired=True)
        for guid, entry in current.entries.items()
        if guid in found.entries or entry.touched != entry.born
    }
    store.save(replace(merge_ledgers([replace(current, entries=entries), found]), choices=found.choices))
    return None
