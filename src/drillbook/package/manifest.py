"""The whole state of the deck, for the add-on: many builds may pass between two imports."""

import zipfile
import zlib
from pathlib import Path

from msgspec import json

from drillbook.ledger.model import Ledger

MANIFEST = "drillbook.json"


def live_guids(package: Path, root: str) -> set[str]:
    """Empty unless the file is a package of ours for this root deck."""
    try:
        with zipfile.ZipFile(package) as archive:
            state = json.decode(archive.read(MANIFEST))
        return set(state["live"]) if state["choices"]["root"] == root else set()
    except (OSError, zipfile.BadZipFile, zlib.error, KeyError, TypeError, ValueError):
        return set()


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
