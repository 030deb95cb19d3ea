"""Follows each correction as its note is edited or renamed, and lists those whose formula has gone."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache

from drillbook.build.corrected_notes import analysis_of
from drillbook.build.reading import Reading
from drillbook.model.problems import Refused
from drillbook.model.schema import Correction, DecidedLine, LineVerdict
from drillbook.notes.squeezed import squeezed
from drillbook.notes.vault.library import Library
from drillbook.notes.vault.text import read_text
from drillbook.notes.vault.vault import Vault

_MOST_OTHER_NOTES = 20  # that are parsed in the search for one formula


def unplaced_corrections(vault: Vault, readings: Sequence[Reading]) -> dict[str, Correction]:
    """Those whose formulas are not in their notes in any form. A note that was not read says nothing."""
    if not vault.corrections:
        return {}
    read = {reading.source for reading in readings if reading.gives_cards}
    found = {name for reading in readings for name in (*(each.id for each in reading.corrections), *reading.lapsed)}
    return {
        name: each
        for name, each in vault.corrections.items()
        if each.verdict is not LineVerdict.UNDECIDED and name not in found
        if each.source in read or each.source not in vault.index.on_disk
    }


def moved_corrections(vault: Vault, readings: Sequence[Reading]) -> dict[str, Correction]:
    """The unplaced corrections whose formulas now stand in other notes, each with its new note."""
    if not (unplaced := unplaced_corrections(vault, readings)):
        return {}
    from drillbook.checks.correcting.placing import NoteFormulas

    library, sources = Library(vault.index), [reading.source for reading in readings if reading.gives_cards]

    @cache
    def text_of(source: str) -> str:
        with suppress(Refused):
            return squeezed(read_text(vault.index.path(source)))
        return ""

    def homes(correction: Correction) -> Iterator[str]:
        piece = squeezed(correction.old)
        others = [source for source in sources if source != correction.source and piece in text_of(source)]
        for source in others[:_MOST_OTHER_NOTES]:
            if (note := library.note(source)) and NoteFormulas(analysis_of(note, vault)).has_moved_here(correction):
                yield source

    found = ((name, each, next(homes(each), None)) for name, each in unplaced.items())
    return {name: each._replace(source=source, moves=each.moves + 1) for name, each, source in found if source}


def corrections_as_found(corrections: Mapping[str, Correction], readings: Sequence[Reading]) -> dict[str, Correction]:
    """For the ledger: each with today's surroundings, so that many small edits do not add up to lose it."""
    placed = (each for reading in readings for each in reading.corrections if each.correction != corrections[each.id])
    return {**corrections, **{each.id: each.correction._replace(moves=each.correction.moves + 1) for each in placed}}


def decided_lines(vault: Vault, readings: Sequence[Reading]) -> list[DecidedLine]:
    """The verdicts that hold or cannot be placed, in the notes that the user named."""
    lines = [(each.id, each.correction, each.line) for reading in readings for each in reading.corrections]
    lines += ((name, each, 0) for name, each in unplaced_corrections(vault, readings).items())
    return [
        DecidedLine(name, each.source, line, each.verdict, each.old, each.new)
        for name, each, line in lines
        if vault.in_scope(each.source)
    ]
