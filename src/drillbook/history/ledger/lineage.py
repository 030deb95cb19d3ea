"""Versions of one ledger: telling them from another vault's, and bringing an older one up to date."""

import hashlib
from dataclasses import replace

from drillbook.history.ledger import text
from drillbook.history.ledger.cloze_numbers import is_renumbered
from drillbook.history.ledger.merge import latest_revisions, superseding, with_learners_data
from drillbook.history.ledger.model import Entry, Ledger


def with_lineage(ledger: Ledger) -> Ledger:
    """Names a new ledger after its contents, so the same notes at the same time still give the same bytes."""
    if ledger.choices.lineage or not ledger.entries:
        return ledger
    return replace(ledger, choices=replace(ledger.choices, lineage=hashlib.sha256(text.dump(ledger)).hexdigest()[:12]))


def is_version_of(ledger: Ledger, other: Ledger) -> bool:
    """Whether both are one vault's. Format 1 had no lineage, and is known by a card made in the same second."""
    if ledger.choices.lineage:
        return ledger.choices.lineage == other.choices.lineage
    return any(guid in other.entries and other.entries[guid].born == e.born for guid, e in ledger.entries.items())


def catch_up(ledger: Ledger, sent: Ledger) -> Ledger:
    """Takes from another version the cards that it lacks, and those that were sent to Anki since."""
    entries = dict(ledger.entries)
    for guid, theirs in sent.entries.items():
        if (ours := entries.get(guid)) is None:
            entries[guid] = theirs
        elif theirs.mod > ours.mod:
            entries[guid] = superseding(theirs._replace(touched=max(theirs.touched, ours.touched)), ours)
    revisions = latest_revisions(ledger.note_types.items(), sent.note_types.items())
    choices = replace(ledger.choices, lineage=ledger.choices.lineage or sent.choices.lineage)
    return with_learners_data(replace(ledger, choices=choices, note_types=revisions, entries=entries), sent)


def would_lose_history(sent: Ledger, built: Ledger) -> bool:
    """Whether a build went without something that an earlier package knows."""

    def is_lost(theirs: Entry) -> bool:
        ours = built.entries.get(theirs.guid)
        return ours is None or (ours.retired and theirs.mod > ours.mod) or is_renumbered(theirs, ours)

    return any(is_lost(entry) for entry in sent.entries.values() if not entry.retired)
