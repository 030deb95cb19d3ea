"""Decides which built-in drills the deck has, beside which notes, and which drills of formulas they replace."""

from collections.abc import Sequence

from drillbook.build.reading import Reading
from drillbook.drills.builtin.catalogue import catalogue
from drillbook.drills.builtin.topics import place_drills
from drillbook.history.ledger.model import Ledger
from drillbook.model.card import Tier
from drillbook.model.schema import BUILT_IN, Choices
from drillbook.notes.vault.vault import Vault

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


def without_rivals(readings: Sequence[Reading], places: Places) -> list[Reading]:
    """A built-in kind is offered in place of the drill of its formula in the same note.

    That drill is only skipped, so it stays in a deck that holds it.
    """
    return [_without_rivals(reading, places) for reading in readings]


def _without_rivals(reading: Reading, places: Places) -> Reading:
    beaten = {at: kind for at, kind in reading.rivals if places.get((kind, 1)) == reading.source}
    if not beaten:
        return reading
    cards = list(reading.cards)
    for at, kind in beaten.items():
        cards[at] = cards[at].with_tier(Tier.SKIPPED, f"the built-in drill {kind} practises it")
    return reading._replace(cards=tuple(cards))
