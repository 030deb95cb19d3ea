"""Reads a vault's notes."""

from collections.abc import Sequence

from drillbook.pipeline.progress import Progress
from drillbook.pipeline.reading import Reader, Reading
from drillbook.problems import Refused
from drillbook.vault.text import read_bytes
from drillbook.vault.vault import Vault


def read_notes(vault: Vault, sources: Sequence[str], seed: int, progress: Progress) -> list[Reading]:
    reader = Reader(vault, seed)
    readings = []
    for source in sources:
        try:
            readings.append(reader.read(source, read_bytes(vault.index.path(source))))
        except Refused as refusal:
            readings.append(Reading(source, problems=(refusal.problem(source),), failed=True))
        progress("Reading notes", len(readings), len(sources))
    return readings
