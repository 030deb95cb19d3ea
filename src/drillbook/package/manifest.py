"""The whole state of the deck, for the add-on: many builds may pass between two imports."""

from msgspec import json

from drillbook.ledger.model import Ledger

MANIFEST = "drillbook.json"


def manifest(ledger: Ledger) -> bytes:
    entries = [ledger.entries[guid] for guid in sorted(ledger.entries)]
    state = {
        "format": 1,
        "choices": ledger.choices._asdict(),
        "live": {
            entry.guid: {
                "deck": entry.deck,
                "ordinals": entry.ordinals,
                "hash": entry.digest,
                "former": entry.former_decks,
            }
            for entry in entries
            if not entry.retired
        },
        # Whole, since the package has no note to recover them from.
        "retired": {entry.guid: entry for entry in entries if entry.retired},
    }
    return json.encode(state)
