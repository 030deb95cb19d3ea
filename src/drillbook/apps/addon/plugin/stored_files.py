"""The add-on's JSON files and what they hold. One that cannot be read is never taken for empty, nor saved over."""

import itertools
import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, NamedTuple, Optional, TypeVar

from .schema import Origin, from_json, to_json

T = TypeVar("T")


class VaultLocation(NamedTuple):
    """Where a vault and its ledger lie."""

    path: str
    state: str = ""  # the ledger's folder, where it is not the vault


@dataclass
class StoredSettings:
    """`settings.json`. The dictionaries are by profile."""

    vaults: dict[str, list[VaultLocation]] = field(default_factory=dict)
    replaces: dict[str, Optional[bool]] = field(default_factory=dict)
    command: list[str] = field(default_factory=list)
    instead_of: list[str] = field(default_factory=list)  # the command that the add-on came with at that time


@dataclass
class SeenNotes:
    """A file in `records/`: the notes of one collection, as this computer last saw them."""

    deleted: list[str] = field(default_factory=list)  # guids
    ids: dict[str, int] = field(default_factory=dict)  # of the notes that were there, by guid


@dataclass
class EditInAnki:
    """Text that the user typed into a field. `replaced-edits.json` lists those that an update replaced."""

    day: str  # on which it was replaced; empty until then
    origin: Origin  # of the note as the vault has it now
    field: str  # by its name in the user's note type
    typed: str
    from_note: str
    is_kept: bool


class CardVersion(NamedTuple):
    """A marked card at one moment. `drillbook-marks.json` lists them."""

    id: int
    mod: int
    reps: int
    suspended: int
    home: int
    position: Optional[int]  # of a new card
    custom_data: str


class UnreadableFile(Exception):
    """A file of the add-on's is damaged or cannot be opened. The message is for the user."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(f"{path} could not be read ({cause}). It was left as it is.")
        self.path = path

    def set_aside(self) -> None:
        """Keeps the file under another name, so that a new one can be started."""
        names = (self.path.with_name(f"{self.path.name}.unreadable-{number}") for number in itertools.count(1))
        self.path.rename(next(name for name in names if not name.exists()))


class StoredFile(Generic[T]):
    """A JSON file that holds a value of one type."""

    def __init__(self, path: Path, shape: type[T]) -> None:
        self.path, self._shape = path, shape

    def read(self) -> T:
        """A missing file gives an empty value. One of another type counts as damaged."""
        try:
            return from_json(self._shape, json.loads(self.path.read_bytes())) if self.path.exists() else self._shape()
        except OSError as error:
            raise UnreadableFile(self.path, error.strerror or "it cannot be opened") from error
        except (ValueError, TypeError) as error:
            raise UnreadableFile(self.path, "it is damaged") from error

    def write(self, value: T) -> None:
        """Replaces the file at one stroke."""
        self.read()  # which refuses a file that is there and cannot be read
        self.path.parent.mkdir(parents=True, exist_ok=True)
        draft = self.path.with_suffix(".tmp")
        with draft.open("wb") as file:
            file.write(to_json(value))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self.path)
