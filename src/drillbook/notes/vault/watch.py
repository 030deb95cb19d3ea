"""Waits for the user to save."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import watchfiles

from drillbook.notes.vault.index import LEDGERS_AND_COPIES
from drillbook.notes.vault.obsidian import SETTINGS_FILES

_QUIET_MILLISECONDS = 120  # an editor may empty a file before it fills it
_LONGEST_WAIT_MILLISECONDS = 1000
_OUR_OWN = (".apkg", ".ledger", ".cache", ".lock")


def saves(root: Path, ledger_folder: Path | None = None) -> Iterator[None]:
    """Yields once the watch is in place, and again after each change that may alter a card.

    A change of the ledger counts only if its folder is given, since a build changes the ledger itself.
    """

    def matters(change: watchfiles.Change, name: str) -> bool:
        path = Path(name)
        if not path.is_relative_to(root) or path.suffix in _OUR_OWN:
            return False
        inside = path.relative_to(root)
        hidden = any(part.startswith(".") for part in inside.parts)
        # A file in a new folder may be written before that folder is watched, so the folder counts too.
        holds_settings = any(Path(file).is_relative_to(inside) for file in SETTINGS_FILES)
        return (holds_settings or not hidden) and not (change.name == "modified" and path.is_dir())

    changes = watchfiles.watch(
        root,
        watch_filter=matters,
        debounce=_LONGEST_WAIT_MILLISECONDS,
        step=_QUIET_MILLISECONDS,
        rust_timeout=_QUIET_MILLISECONDS,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    seen = None
    for changed in changes:
        stamps = _ledger_stamps(ledger_folder) if ledger_folder else {}
        if changed or stamps != seen:
            seen = stamps
            yield


def _ledger_stamps(folder: Path) -> dict[Path, tuple[int, int, int]]:
    """The ledger is polled, since its folder may not exist yet and it may be a link to anywhere."""
    stamps = {}
    with suppress(OSError):  # a file that goes just now changes the stamps again
        for path in folder.glob(LEDGERS_AND_COPIES):
            status = path.stat()
            stamps[path] = status.st_ino, status.st_size, status.st_mtime_ns
    return stamps
