"""Prints where each built-in kind goes in some vaults, as JSON lines, for a judge who has not seen the rules.

python -m benchmarks.placements VAULT…
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

from drillbook.build.drill_places import places_of
from drillbook.build.reader import Reader
from drillbook.build.reading import Reading
from drillbook.drills.builtin.catalogue import catalogue
from drillbook.drills.builtin.topics import topics_of
from drillbook.history.ledger.model import Ledger
from drillbook.model.problems import Refused
from drillbook.model.schema import Choices
from drillbook.notes.vault.note import parse_note
from drillbook.notes.vault.text import read_text
from drillbook.notes.vault.vault import Vault, open_vault


def readings(vault: Vault) -> Iterator[Reading]:
    """Of each note only its topics, which is much quicker than a build."""
    reader = Reader(vault, seed=0)
    for source in filter(vault.in_scope, vault.notes(set())):
        try:
            page = reader.page(parse_note(source, read_text(vault.index.path(source))))
        except Refused:
            continue
        if page and "drill" in page.settings.kinds:
            yield Reading(source, topics=topics_of(page.analysis))


def placements(path: Path) -> Iterator[dict[str, object]]:
    """As a first build with the default choice of drills makes them, but for `use` blocks."""
    vault = open_vault(path)
    for (kind, level), place in places_of(list(readings(vault)), Choices(), vault, Ledger()).items():
        if level == 1:
            yield {
                "kind": kind,
                "title": catalogue()[kind].title,
                "levels": catalogue()[kind].levels,
                "note": str(vault.index.path(place.source)),
                "state": "suggested" if place.is_only_suggested else "deck",
            }


if __name__ == "__main__":
    for name in sys.argv[1:]:
        for placement in placements(Path(name)):
            print(json.dumps(placement, ensure_ascii=False))
