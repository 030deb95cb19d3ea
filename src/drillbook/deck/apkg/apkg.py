"""The .apkg file. The same notes and ledger give the same bytes."""

import json
import shutil
import sqlite3
import tempfile
import zipfile
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import BinaryIO

from drillbook.deck.apkg.collection import write_collection
from drillbook.deck.apkg.manifest import manifest
from drillbook.deck.apkg.note_types import Design
from drillbook.deck.order.course import Course
from drillbook.files import durable
from drillbook.history.issuing import Issued
from drillbook.history.ledger.model import Ledger
from drillbook.model.problems import DrillbookError
from drillbook.model.rendered_card import Media
from drillbook.model.schema import COLLECTION_ENTRY, MANIFEST_ENTRY, MEDIA_ENTRY
from drillbook.notes.vault.index import FileIndex

_PACKED_ALREADY = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".mp3", ".m4a", ".ogg", ".mp4", ".webm", ".mkv")
_CHUNK = 2**22  # bytes
_UNIX = 3


def write_package(
    path: Path, notes: Sequence[Issued], ledger: Ledger, course: Course, looks: Mapping[str, Design], files: FileIndex
) -> None:
    """Writes the notes, the manifest and the media."""
    with (
        durable(path) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        tempfile.TemporaryDirectory(prefix="drillbook-") as folder,  # in memory, the collection would be there thrice
        ThreadPoolExecutor() as pool,
    ):
        try:
            write_collection(collection := Path(folder, COLLECTION_ENTRY), notes, ledger, course, looks)
        except sqlite3.OperationalError as error:
            raise DrillbookError(f"The package could not be drafted in {folder} ({error}). Make room there.") from error
        packing = pool.submit(_pack, archive, COLLECTION_ENTRY, collection.open("rb"))  # zlib lets other threads run
        state = manifest(ledger, notes)
        media = sorted({item.name: item for note in notes for item in note.rendered.media}.values())
        packing.result()
        archive.writestr(_entry(MANIFEST_ENTRY), state, compresslevel=1)
        _pack_media(archive, media, files)
        for entry in archive.infolist():
            entry.create_system, entry.external_attr = _UNIX, 0o644 << 16


def _pack_media(archive: zipfile.ZipFile, media: Sequence[Media], files: FileIndex) -> None:
    """Each file is named by its number, and the entry `media` has the names."""
    archive.writestr(_entry(MEDIA_ENTRY), json.dumps({str(index): item.name for index, item in enumerate(media)}))
    for index, item in enumerate(media):
        entry = _entry(str(index), compress=not item.name.endswith(_PACKED_ALREADY))
        if not item.source:
            archive.writestr(entry, item.text)
            continue
        try:
            source = files.path(item.source).open("rb")
        except OSError as error:
            raise DrillbookError(f"{item.source} vanished during the build ({error.strerror}). Build again.") from error
        _pack(archive, entry, source)


def _pack(archive: zipfile.ZipFile, entry: str | zipfile.ZipInfo, source: BinaryIO) -> None:
    with source, archive.open(entry, "w") as target:
        shutil.copyfileobj(source, target, _CHUNK)


def _entry(name: str, compress: bool = True) -> zipfile.ZipInfo:
    entry = zipfile.ZipInfo(name)  # dated 1980, whenever it is written
    entry.compress_type = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
    return entry
