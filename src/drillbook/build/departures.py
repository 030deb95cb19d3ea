"""Says why a note gives no cards, and why the notes no longer give a card that the ledger has."""

import re
from collections.abc import Callable, Container, Sequence

from drillbook.build.reading import Reading
from drillbook.drills.from_notes.reasons import DOUBTED_EXAMPLE
from drillbook.files import NOTE_SUFFIXES
from drillbook.history.ledger.model import Entry
from drillbook.model.card_kinds import DERIVED_DRILLS, WRITTEN_KINDS
from drillbook.model.problems import shorten
from drillbook.model.schema import BUILT_IN
from drillbook.notes.vault.vault import Vault

_COMPARED_CHARACTERS = 60
_NO_LONGER_WRITTEN = "the note no longer has it as a card"
_NO_LONGER_THERE = "its text is no longer in the note in a form that makes a card"
_NUMBERED = re.compile(r" #\d+\Z")  # as each set of numbers is, where drills are fixed
_CALLOUT_TYPE = re.compile(r"\A\[!.*?\]")


def why_no_cards(vault: Vault, readings: Sequence[Reading], giving: Container[str]) -> dict[str, str]:
    """A sentence for each note in the vault's scope that is not among those `giving` cards."""
    by_source = {reading.source: reading for reading in readings}

    def reason(source: str) -> str:
        if source in vault.copies:
            return vault.copies[source]
        if vault.excludes(source):
            return "A setting excludes the note."
        if source not in by_source:
            return "Beside Markdown notes, a .txt file is not read. Rename it to .md."
        if by_source[source].failed:
            return "The note could not be read."
        why = by_source[source].why_switched_off or "nothing in the note makes a card"
        return f"{why[0].upper()}{why[1:]}."

    notes = (source for source in vault.index.on_disk if source.lower().endswith(NOTE_SUFFIXES))
    return {source: reason(source) for source in notes if vault.in_scope(source) and source not in giving}


def why_gone(vault: Vault, readings: Sequence[Reading]) -> Callable[[Entry], str]:
    """Empty for a card that stays in Anki as it is. Of two readings of a note, the later counts."""
    by_source = {reading.source: reading for reading in readings}

    def reason(entry: Entry) -> str:
        reading = by_source.get(entry.source)
        if entry.source in vault.index.on_disk and vault.excludes(entry.source):
            return "a setting excludes its note"
        if entry.key.startswith(BUILT_IN):
            return "your choice of drills leaves it out"
        if entry.source in vault.copies:
            return "its note is a conflicted copy of another"
        if reading is None:
            return _why_moved_out(vault, entry.source)
        if reading.why_switched_off:
            return reading.why_switched_off
        if entry.kind not in reading.kinds:
            return f"the setting kinds leaves out {entry.kind}"
        if entry.kind == "quote":
            why_open = next((each.why_open for each in reading.questions if each.id == entry.guid), "you removed it")
            return why_open or _why_passed_over(entry, reading) or "it cannot be shown"
        why = _why_passed_over(entry, reading)
        if why.endswith(DOUBTED_EXAMPLE):  # its variants were drawn before the slip, and are right
            return ""
        if entry.kind == "drill" and bool(_NUMBERED.search(entry.front)) != vault.settings.fixed_drills:
            return "the setting fixed_drills has changed"
        if entry.kind == "drill":
            why = f"no sound drill can be made of it: {why}" if why else _why_no_drill(reading, vault)
        return why or (_NO_LONGER_WRITTEN if entry.kind in WRITTEN_KINDS else _NO_LONGER_THERE)

    return reason


def _why_moved_out(vault: Vault, source: str) -> str:
    name = "/" + source.rpartition("/")[2]
    is_in_excluded = any(path.endswith(name) and vault.excludes(path) for path in vault.index.on_disk)
    return "its note is now in a folder that a setting excludes" if is_in_excluded else "its note is gone"


def _why_passed_over(entry: Entry, reading: Reading) -> str:
    sides = [_opening(entry.front), _opening(entry.back)]
    for skipped in reading.skipped:
        text = _opening(_CALLOUT_TYPE.sub("", skipped.text))
        is_it = text and any(side and (side.startswith(text) or text.startswith(side)) for side in sides)
        if skipped.kind == entry.kind and is_it:
            return skipped.reason
    return ""


def _opening(text: str) -> str:
    """Less what differs between a card's side and the way that it is listed."""
    return "".join(filter(str.isalnum, shorten(text, _COMPARED_CHARACTERS)))


def _why_no_drill(reading: Reading, vault: Vault) -> str:
    if error := next((problem for problem in reading.problems if problem.code == "drill"), None):
        return f"the drill block at line {error.line} has an error"
    is_narrowed = len(vault.settings.derived_drills) < len(DERIVED_DRILLS)
    return "your choice of drills leaves it out, or its text is no longer in the note" if is_narrowed else ""
