"""Decides which built-in drills the deck has, beside which notes, and which drills of formulas they replace."""

from collections.abc import Sequence

from drillbook.cards.card import Skipped
from drillbook.drills.catalogue import catalogue
from drillbook.drills.topics import place_drills
from drillbook.ledger.model import BUILT_IN, Choices, Ledger
from drillbook.pipeline.reading import Reading
from drillbook.problems import shorten
from drillbook.vault.vault import Vault

Places = dict[tuple[str, int], str]  # the note beside which each kind and level stands


def _held(ledger: Ledger) -> Places:
    live = (entry for entry in ledger.entries.values() if entry.key.startswith(BUILT_IN) and not entry.retired)
    keys = ((entry.key.removeprefix(BUILT_IN).split("/"), entry.source) for entry in live)
    return {(kind, int(level)): source for (kind, level, *_), source in keys}


def places_of(readings: Sequence[Reading], choices: Choices, vault: Vault, before: Ledger) -> Places:
    """A drill that the ledger holds stays, until the user makes another choice of drills or excludes its note."""
    choice = choices.drills if "drill" in vault.settings.kinds else "none"
    held = _held(before) if before.choices.drills == choice else {}
    held = {drill: source for drill, source in held.items() if not (source and vault.excludes(source))}
    scores = {reading.source: dict(reading.topics) for reading in readings}
    taught = {kind for found in scores.values() for kind in found}
    placed = place_drills(choice, scores, {kind: source for (kind, _), source in held.items()})
    places = {
        (kind, level): source
        for kind, source in placed.items()
        for level in catalogue()[kind].level_numbers
        if choice != "auto" or kind in taught or (kind, level) in held
    }
    places.update((use, reading.source) for reading in reversed(readings) for use in reading.uses)
    return places


def without_rivals(readings: Sequence[Reading], places: Places, before: Ledger) -> list[Reading]:
    """A built-in kind takes the place of the drill of its formula in the same note, unless the deck has that one."""
    held = {
        (entry.source, entry.back) for entry in before.entries.values() if entry.kind == "drill" and not entry.retired
    }
    return [_without_rivals(reading, places, held) for reading in readings]


def _without_rivals(reading: Reading, places: Places, held: set[tuple[str, str]]) -> Reading:
    beaten = {
        at: kind
        for at, kind in reading.rivals
        if places.get((kind, 1)) == reading.source and (reading.source, reading.faces[at].card.identity[1]) not in held
    }
    if not beaten:
        return reading
    cards = {reading.faces[at].card.line: (reading.faces[at].card, kind) for at, kind in beaten.items()}
    skipped = (
        Skipped(card.source, card.line, "drill", shorten(card.identity[1]), f"the built-in drill {kind} practises it")
        for card, kind in cards.values()
    )
    faces = tuple(face for at, face in enumerate(reading.faces) if at not in beaten)
    return reading._replace(faces=faces, skipped=(*reading.skipped, *skipped))
