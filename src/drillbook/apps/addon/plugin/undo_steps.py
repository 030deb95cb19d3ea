"""Makes several changes one step of Anki's undo."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from anki.collection import Collection
from anki.errors import InvalidInput

Merge = Callable[[], object]  # to be called often in a long block, since Anki keeps only thirty steps


@contextmanager
def one_step(col: Collection, name: str) -> Iterator[Merge]:
    """Makes the changes in the block one step with this name."""
    start = col.add_custom_undo_entry(name)
    try:
        yield lambda: col.merge_undo_entries(start)
    finally:
        col.merge_undo_entries(start)


@contextmanager
def undone_with_the_last_step(col: Collection) -> Iterator[Merge]:
    """Adds the changes in the block to the latest step, if there is one."""
    last = _last_step(col)

    def merge() -> None:
        if last is not None:
            col.merge_undo_entries(last)

    yield merge
    merge()


def _last_step(col: Collection) -> int | None:
    """Anki's `last_step` also counts operations that leave no step, such as another add-on's `set_config`.

    So we count down from it to the first number that Anki accepts. Merging into the latest step merges nothing.
    """
    status = col.undo_status()
    for step in range(status.last_step, 0, -1) if status.undo else ():
        with suppress(InvalidInput):
            col.merge_undo_entries(step)
            return step
    return None
