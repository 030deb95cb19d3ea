"""Says that two cards are one, where a build could not tell."""

from dataclasses import replace

from drillbook.ledger.model import Entry, Ledger, later, note_type_of
from drillbook.problems import DrillbookError


def join(ledger: Ledger, old_guid: str, new_guid: str, now: int) -> tuple[Ledger, Entry]:
    """The old entry takes the new one's text, so the next build gives it that card. Returns the one left over."""
    for guid in (old_guid, new_guid):
        if guid not in ledger.entries:
            raise DrillbookError(f'The ledger has no card "{guid}". A build prints the ids, as does: drillbook cards')
    old, new = ledger.entries[old_guid], ledger.entries[new_guid]
    if not old.retired:
        raise DrillbookError(f"{old_guid} is still in {old.source}. Name first the card that was retired.")
    if new.retired:
        raise DrillbookError(f"{new_guid} is retired. Name second the card that is in your notes now.")
    if note_type_of(old.kind) != note_type_of(new.kind):
        raise DrillbookError("Anki cannot turn a cloze, a drill and a two-sided card into one another.")
    text = {name: getattr(new, name) for name in ("kind", "source", "heading", "front", "back", "key")}
    joined = old._replace(**text, retired=False, touched=later(now, old.touched))
    spare = new._replace(front="", back="", key="", retired=True, touched=later(now, new.touched))
    return replace(ledger, entries={**ledger.entries, old_guid: joined, new_guid: spare}), new
