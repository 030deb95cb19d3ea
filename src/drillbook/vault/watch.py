"""Waits for the user to save."""

from collections.abc import Iterator
from pathlib import Path

import watchfiles

from drillbook.vault.obsidian import SETTINGS_FILES

_QUIET_MILLISECONDS = 120  # an editor may empty a file before it fills it
_LONGEST_WAIT_MILLISECONDS = 1000
_OUR_OWN = (".apkg", ".ledger", ".cache", ".lock")


def saves(root: Path) -> Iterator[None]:
    """Yields once the watch is in place, and again after each change that may alter a card."""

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
    for count, changed in enumerate(changes):
        if changed or not count:
            yield
