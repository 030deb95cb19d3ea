"""Brings the ledger's entries up to date with the selected cards, and records what changed since the last build."""

from typing import NamedTuple

from drillbook.history.changes import Changes
from drillbook.history.inheritance import inheritances
from drillbook.history.issuing import Issued, Issuer, Listed
from drillbook.history.ledger.model import TOP, Entry, Ledger, later
from drillbook.history.pairing import Pairing
from drillbook.history.selection import Scope, Selection
from drillbook.model.schema import Decision, Verdict

_REPLACED = "its text has changed so much that it is a new card"
_COPIED = "it was a copy of another card, which stays"


class Reconciled(NamedTuple):
    """The cards of a build, and the ledger's entries and decisions after it."""

    issued: list[Issued]
    entries: dict[str, Entry]
    changes: Changes
    left_out: list[Listed]  # offered, rejected, or named by the setting `skip`
    decisions: dict[str, Decision]


def reconcile(ledger: Ledger, pairing: Pairing, selection: Selection, root: str, scope: Scope, now: int) -> Reconciled:
    """Each card that is selected for the deck has been rendered."""
    result = Reconciled([], dict(ledger.entries), Changes(), [], selection.decisions)
    _issue_cards(ledger, pairing, selection, Issuer(root, now, scope.refreshes, scope.reseeds), result)
    copies = _retire_unpaired(ledger, pairing, scope, now, result)
    result.entries.update(inheritances(ledger.entries, result.entries, result.changes, copies))
    return result


def _issue_cards(ledger: Ledger, pairing: Pairing, selection: Selection, issuer: Issuer, result: Reconciled) -> None:
    last_in_note: dict[str, str] = {}
    # Of two copies the older survives, so cards of two builds differ in age even if those ran in one second.
    born = later(issuer.now, max((entry.born for entry in ledger.entries.values()), default=0))
    for selected in selection.cards:
        guid, place = selected.guid, selected.place
        described, old = pairing.cards[place], ledger.entries.get(guid)
        before = old or Entry(guid, "", "", "", "", "", ordinals=(), born=born)
        listed = issuer.issue(selected, described, before, last_in_note.get(described.source, TOP))
        entry = listed.entry
        if isinstance(listed, Issued):
            result.issued.append(listed)
        else:
            result.left_out.append(listed)
            if not old and guid not in result.decisions:
                continue
        result.entries[guid], last_in_note[described.source] = entry, guid
        result.changes.record(old if old and old.was_sent else None, entry)
        predecessor = pairing.predecessors.get(place)
        if predecessor and ledger.choice_on(predecessor.guid) is Verdict.REJECTED:
            result.changes.still_rejected.append(entry)
        may_be = pairing.matching.unsure.get(place) or predecessor
        if may_be and may_be.was_sent and may_be.front and not selected.why_out:
            result.changes.unsure.append((may_be, entry))


def _retire_unpaired(ledger: Ledger, pairing: Pairing, scope: Scope, now: int, result: Reconciled) -> dict[str, str]:
    """Returns the guid that survives each lost copy."""
    pairs = pairing.matching.pairs
    copies = {copy.guid: pairs[place].guid for place, copy in pairing.matching.lost_copies.items()}
    replaced = {old.guid for old, _ in result.changes.unsure}
    paired = {entry.guid for entry in pairs.values()}
    for guid, entry in ledger.entries.items():
        was_in_the_notes = entry.is_set_aside or not entry.retired
        if guid in paired or not was_in_the_notes or scope.failed(entry.source) or not scope.retires(entry.source):
            continue
        why = _COPIED if guid in copies else _REPLACED if guid in replaced else scope.why_gone(entry)
        if not why:
            continue
        gone = entry._replace(retired=True, is_set_aside=False, why_out=why, touched=later(now, entry.touched))
        result.entries[guid] = gone
        if not entry.retired:
            result.changes.retired.append(gone)
    in_deck = {note.entry.guid for note in result.issued} if copies else set()
    return {copy: survivor for copy, survivor in copies.items() if survivor in in_deck}
