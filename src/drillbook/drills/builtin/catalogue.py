"""The list of built-in kinds. It is data, in catalogue.toml, so that a build loads only the kinds that it draws."""

import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

import msgspec

from drillbook.drills.about import About
from drillbook.model.problems import DrillbookError, suggestion


class Topic(NamedTuple):
    """A kind that a note teaches, or only touches on."""

    kind: str
    strength: tuple[int, int, int]  # how well the note's name fits it, how strong the evidence is, and its mentions
    doubt: str  # why the note is not taken to teach it

    @property
    def is_taught(self) -> bool:
        return not self.doubt


@cache
def catalogue() -> dict[str, About]:
    """Each kind by its name, in teaching order: as in the file, but after its prerequisites."""
    subjects = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    declared = {
        kind: msgspec.convert({"subject": subject, **table}, About)
        for subject, tables in subjects.items()
        for kind, table in tables.items()
    }
    ordered: dict[str, About] = {}

    def add(kind: str) -> None:
        if kind not in ordered:
            for prerequisite in declared[kind].prerequisites:
                add(prerequisite)
            ordered[kind] = declared[kind]

    for kind in declared:
        add(kind)
    return ordered


def module_of(kind: str) -> str:
    """The name of the module that declares the kind."""
    return f"drillbook.drills.builtin.{catalogue()[kind].subject}.{kind.replace('-', '_')}"


def is_a_kind(name: str) -> bool:
    return name in catalogue()


def require_kind(name: str) -> str:
    """The name, if a built-in kind has it. Raises DrillbookError with the likeliest one if not."""
    if not is_a_kind(name):
        raise DrillbookError(f'There is no drill "{name}". {suggestion(name, catalogue())}')
    return name
