"""The add-on's JSON files. One that cannot be read is never taken for empty, and never saved over."""

from __future__ import annotations

import itertools
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any


class UnreadableFile(Exception):
    """The message is for the user."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(f"{path} could not be read ({cause}). It was left as it is.")
        self.path = path

    def set_aside(self) -> None:
        """Keeps the file under another name, so that a new one can be started."""
        names = (self.path.with_name(f"{self.path.name}.unreadable-{number}") for number in itertools.count(1))
        self.path.rename(next(name for name in names if not name.exists()))


@contextmanager
def reading(path: Path, if_missing: object) -> Iterator[Any]:
    """Gives the file's value. Take it apart inside the block, where a value of the wrong shape counts as damage."""
    try:
        value = json.loads(path.read_bytes()) if path.exists() else if_missing
        if not isinstance(value, type(if_missing)):
            raise TypeError
        yield value
    except OSError as error:
        raise UnreadableFile(path, error.strerror or "it cannot be opened") from error
    except (ValueError, TypeError, LookupError, AttributeError) as error:
        raise UnreadableFile(path, "it is damaged") from error


def read_json(path: Path, if_missing: object) -> Any:
    with reading(path, if_missing) as value:
        return value


def write_json(path: Path, value: object) -> None:
    read_json(path, value)  # which refuses a file that is there and cannot be read
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".tmp")
    with draft.open("w", encoding="utf-8") as file:
        file.write(json.dumps(value))
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
