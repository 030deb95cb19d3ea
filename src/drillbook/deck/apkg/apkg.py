"""The .apkg file. The same notes and ledger give the same bytes."""

import json
import shutil
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from drillbook.deck.apkg.collection import collection_bytes
from drillbook.deck.apkg.manifest import manifest
from drillbook.deck.apkg.note_types import Design
from drillbook.deck.order.course import Course
from drillbook.files import durable
from drillbook.history.issuing import Issued
from drillbook.history.model import Ledger
from drillbook.model.problems import DrillbookError
from drillbook.model.schema import COLLECTION_ENTRY, MANIFEST_ENTRY, MEDIA_ENTRY
from drillbook.notes.vault.index import FileIndex

_PACKED_ALREADY = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".mp3", ".m4a", ".ogg", ".mp4", ".webm", ".mkv")


def write_package(
    path: Path, notes: Sequence[Issued], ledger: Ledger, course: Course, looks: Mapping[str, Design], files: FileIndex
) -> None:
    """Writes the notes, their media and the manifest."""
    media = sorted({item.name: item for note in notes for item in note.face.media}.values())
    names = json.dumps({str(index): item.name for index, item in enumerate(media)})
    with durable(path) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr(_entry(COLLECTION_ENTRY), collection_bytes(notes, ledger, course, looks), compresslevel=1)
        archive.writestr(_entry(MANIFEST_ENTRY), manifest(ledger, notes), compresslevel=1)
        archive.writestr(_entry(MEDIA_ENTRY), names)
        for index, item in enumerate(media):
            entry = _entry(str(index), compress=not item.name.endswith(_PACKED_ALREADY))
            if not item.source:
                archive.writestr(entry, item.text)
                continue
            try:
                source = files.path(item.source).open("rb")
            except OSError as error:
                raise DrillbookError(
                    f"{item.source} vanished during the build ({error.strerror}). Build again."
                ) from error
            with source, archive.open(entry, "w") as target:
                shutil.copyfileobj(source, target)


def _entry(name: str, compress: bool = True) -> zipfile.ZipInfo:
    entry = zipfile.ZipInfo(name)  # dated 1980, whenever it is written
    entry.compress_type = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
    entry.create_system, entry.external_attr = 3, 0o644 << 16
    return entry
