"""The whole state of the deck, for the add-on: many builds may pass between two imports."""

import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct, json

from drillbook.history.issuing import Issued
from drillbook.history.model import Ledger
from drillbook.history.sealing import sealed

MANIFEST = "drillbook.json"
_FORMAT = 2


class _Digest(Struct):
    hash: str


class _Digests(Struct):
    """As much of a manifest as every build reads."""

    choices: dict[str, object]
    live: dict[str, _Digest]


def holds_other_content(package: Path, root: str, ledger: Ledger) -> bool:
    """Whether the file is a package of ours for this root deck, with a card that the ledger lacks or has otherwise."""
    try:
        with zipfile.ZipFile(package) as archive:
            state = json.decode(archive.read(MANIFEST), type=_Digests)
    except (OSError, zipfile.BadZipFile, zlib.error, KeyError, ValueError):
        return False
    known = ledger.entries
    differs = (guid not in known or known[guid].digest != card.hash for guid, card in state.live.items())
    return state.choices.get("root") == root and any(differs)


def manifest(ledger: Ledger, notes: Sequence[Issued]) -> bytes:
    """Of a card that is not among the notes it holds no text, path or deck."""
    entries = [ledger.entries[guid] for guid in sorted(ledger.entries)]
    packed = {note.entry.guid for note in notes}
    state = {
        "format": _FORMAT,
        "choices": ledger.choices._asdict(),
        "live": {
            entry.guid: {
                "deck": entry.deck if entry.guid in packed else "",
                "ordinals": entry.ordinals,
                "hash": entry.digest,
                "former": [_deck_mark(deck) for deck in entry.former_decks],
            }
            for entry in entries
            if not entry.retired
        },
        "retired": {entry.guid: entry.mod for entry in entries if entry.retired},
        "inherits": {entry.guid: entry.inherits for entry in entries if entry.inherits},
        "other_plugins": {note.entry.guid: note.face.card.anki_ids for note in notes if note.face.card.anki_ids},
        # For a recovery, since the package has no note for these.
        "decisions": ledger.decisions,
        "sealed": [sealed(entry) for entry in entries if entry.retired],
    }
    return json.encode(state)


def _deck_mark(name: str) -> int:
    """As the add-on knows a deck without its name, which was a folder's and may be private."""
    return zlib.crc32(name.casefold().encode())
