"""The whole state of the deck, for the add-on: many builds may pass between two imports."""

import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct, json

from drillbook.history.issuing import Issued
from drillbook.history.ledger.model import Ledger
from drillbook.history.ledger.sealing import sealed
from drillbook.model.schema import MANIFEST_ENTRY, MANIFEST_FORMAT, Choices, LiveNote, Manifest, Tuning, deck_checksum


class _Digest(Struct, gc=False):
    hash: str


class _Digests(Struct):
    """As much of a manifest, of any format, as every build reads."""

    choices: Choices
    live: dict[str, _Digest]


def holds_other_content(package: Path, root: str, ledger: Ledger) -> bool:
    """Whether the file is a package of ours for this root deck, with a card that the ledger lacks or has otherwise."""
    try:
        with zipfile.ZipFile(package) as archive:
            state = json.decode(archive.read(MANIFEST_ENTRY), type=_Digests)
    except (OSError, zipfile.BadZipFile, zlib.error, KeyError, ValueError):
        return False
    known = ledger.entries
    differs = (guid not in known or known[guid].digest != card.hash for guid, card in state.live.items())
    return state.choices.root == root and any(differs)


def manifest(ledger: Ledger, notes: Sequence[Issued]) -> bytes:
    """The manifest as JSON. Of a card that is not among the notes it holds no text, path or deck."""
    entries = [ledger.entries[guid] for guid in sorted(ledger.entries)]
    packed = {note.entry.guid: note.card.plugin_history.anki_ids for note in notes}
    retired = [entry for entry in entries if entry.retired]
    state = Manifest(
        MANIFEST_FORMAT,
        ledger.choices,
        live={
            entry.guid: LiveNote(
                entry.deck if entry.guid in packed else "",
                entry.ordinals,
                entry.digest,
                list(map(deck_checksum, entry.former_decks)),
            )
            for entry in entries
            if not entry.retired
        },
        retired={entry.guid: entry.mod for entry in retired},
        inherits={entry.guid: entry.inherits for entry in entries if entry.inherits},
        other_plugins={guid: ids for guid, ids in packed.items() if ids},
        decisions={guid: each._replace(tuning=Tuning()) for guid, each in ledger.decisions.items() if not each.remark},
        sealed=list(map(sealed, retired)),
    )
    return json.encode(state)
