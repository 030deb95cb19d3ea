"""This computer's copy of each ledger that it saved. It lies out of reach of git and of syncs."""

import os
from contextlib import suppress
from pathlib import Path

from drillbook.files import data_folder, durable, remove_drafts, staged
from drillbook.history.ledger.folders import file_name_for

_SUFFIX = ".ledger.cache"


def path_of(ledger: Path, root: str) -> Path:
    """Where the copy of this ledger, with this root deck, lies."""
    return data_folder() / f"{file_name_for(root.casefold())}-{file_name_for(ledger.resolve())}{_SUFFIX}"


def keep(ledger: Path, root: str, data: bytes) -> None:
    """Saves the copy. If that fails, it is left to the last package and the add-on to notice an older ledger."""
    copy = path_of(ledger, root)
    with suppress(OSError):
        copy.parent.mkdir(parents=True, exist_ok=True)
        remove_drafts(copy)
        with staged(copy) as draft, durable(draft) as file:
            file.writelines([os.fsencode(ledger.resolve()), b"\0", data])


def last_saved(ledger: Path, root: str) -> bytes | None:
    """What the copy holds, if there is one."""
    try:
        return path_of(ledger, root).read_bytes().partition(b"\0")[2]
    except OSError:
        return None


def others_with_root(ledger: Path, root: str) -> list[Path]:
    """Where the other ledgers lie that were saved on this computer with this root deck."""
    own, found = path_of(ledger, root), []
    for copy in sorted(own.parent.glob(f"{file_name_for(root.casefold())}-*{_SUFFIX}")):
        if copy != own:
            with suppress(OSError):
                found.append(Path(os.fsdecode(copy.read_bytes().partition(b"\0")[0])))
    return found
