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
    # A build made after the loss gave new guids to edited cards. Those must not outrank the ones with a history.
    unproven = {guid: e._replace(retired=True) for guid, e in current.entries.items() if guid not in found.entries}
    lost = bool(found.entries.keys() - current.entries.keys())
    merged = merge_ledgers([replace(current, entries={**current.entries, **unproven}) if lost else current, found])
    store.save(replace(merged, choices=found.choices) if lost else merged)
    return None
