"""Writing files so that a crash or a full disk leaves the earlier version whole."""

import errno
import glob
import os
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import platformdirs

NOTE_SUFFIXES = (".md", ".txt")
# Windows refuses to replace a file while OneDrive, a virus scanner or an indexer has it open.
_WAITS_IN_SECONDS = (0.05, 0.1, 0.2, 0.4, 0.8, 1.6, 3.2) if sys.platform == "win32" else ()


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """A path beside `target` that replaces it if the block ends well, and vanishes if not."""
    target = Path(os.path.realpath(target))  # a symbolic link is written through
    if target.suffix.lower() in NOTE_SUFFIXES:
        raise PermissionError(errno.EPERM, "it is a link to a note", str(target))
    temporary = target.with_name(f".{target.name}.{os.urandom(4).hex()}.tmp")
    try:
        yield temporary
        with suppress(OSError):  # there may be no earlier version, or no permissions on this disk
            shutil.copymode(target, temporary)
        _replace(temporary, target)
    finally:
        temporary.unlink(missing_ok=True)


def remove_drafts(target: Path) -> None:
    """Those that `staged` left when a process was killed. Call it only while no other may be writing the target."""
    target = Path(os.path.realpath(target))
    with suppress(OSError):
        for draft in target.parent.glob(f".{glob.escape(target.name)}.{'[0-9a-f]' * 8}.tmp"):
            draft.unlink()


def _replace(new: Path, target: Path) -> None:
    for seconds in _WAITS_IN_SECONDS:
        with suppress(PermissionError):
            new.replace(target)
            return
        time.sleep(seconds)
    new.replace(target)


@contextmanager
def durable(path: Path) -> Iterator[BinaryIO]:
    """A new file whose bytes are on the disk when the block ends."""
    with path.open("wb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


def write_atomically(target: Path, data: bytes) -> None:
    """Replaces the file with these bytes, or leaves it as it was."""
    with staged(target) as temporary, durable(temporary) as file:
        file.write(data)


def data_folder() -> Path:
    """Holds what this computer knows beyond the vault. It is no cache, which a system may clear unasked."""
    return Path(os.environ.get("DRILLBOOK_CACHE") or platformdirs.user_data_dir("drillbook", appauthor=False))


def cache_folder() -> Path:
    """Holds caches and locks. It is outside every vault, and may be deleted at any time."""
    return Path(os.environ.get("DRILLBOOK_CACHE") or platformdirs.user_cache_dir("drillbook", appauthor=False))
