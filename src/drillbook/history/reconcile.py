"""Gives each card its guid, says whether it is in the deck, and records what changed since the last build."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from drillbook.history.changes import Changes
from drillbook.history.decisions import hand_on, why_left_out
from drillbook.history.identity import Guids, front_in_format_1
from drillbook.history.inheritance import inheritances
from drillbook.history.issuing import Issued, Issuer
from drillbook.history.model import TOP, Decision, Entry, Ledger, Verdict, later
from drillbook.history.pairing import Pairing
from drillbook.history.twins import without_twins
from drillbook.model.card import Card, Tier
from drillbook.model.rendered_card import RenderedCard

_REPLACED = "its text has changed so much that it is a new card"
_COPIED = "it was a copy of another card, which stays"


@dataclass(frozen=True)
class Scope:
    """What this build may speak for. `retires`, `failed` and `refreshes` take a note's path."""

    builds: Callable[[Card], bool]
    retires: Callable[[str], bool]
    failed: Callable[[str], bool]
    refreshes: Callable[[str], bool]
    belongs_to_another_vault: Callable[[str, Entry], bool]  # a guid, were it given to this card
    why_gone: Callable[[Entry], str]  # of an entry for which the notes gave no card; empty if it is to stay
    skipped_guids: Collection[str] = ()
    reseeds: bool = False  # the drills get other numbers


class Reconciled(NamedTuple):
    issued: list[Issued]
    entries: dict[str, Entry]
    changes: Changes
    left_out: list[Issued]  # offered, rejected, or named by the setting `skip`
    decisions: dict[str, Decision]


def reconcile(ledger: Ledger, pairing: Pairing, root: str, scope: Scope, now: int) -> Reconciled:
    result = Reconciled([], dict(ledger.entries), Changes(), [], dict(ledger.decisions))
    _issue_cards(ledger, pairing, root, scope, now, result)
    copies = _retire_unpaired(ledger, pairing, scope, now, result)
    result.entries.update(inheritances(ledger.entries, result.entries, result.changes, copies))
    return result


def _issue_cards(ledger: Ledger, pairing: Pairing, root: str, scope: Scope, now: int, result: Reconciled) -> None:
    faces, cards, pairs = without_twins(pairing, ledger), pairing.cards, pairing.matching.pairs
    offered = {place for place, face in enumerate(faces) if face.card.tier is not Tier.SURE}
    offered -= {*pairs, *pairing.predecessors}
    is_asked_twice = _twin_finder(pairing.faces, cards)
    guids = Guids(root, result.entries, scope.belongs_to_another_vault)
    issuer = Issuer(root, now, scope.refreshes, scope.reseeds)
    last_in_note: dict[str, str] = {}
    # Of two copies the older survives, so cards of two builds differ in age even if those ran in one second.
    born = later(now, max((entry.born for entry in ledger.entries.values()), default=0))
    # The offers come last, so that they alter the guid of no other card.
    for place in sorted(range(len(faces)), key=offered.__contains__):
        face, card = faces[place], cards[place]
        if not scope.builds(face.card):
            continue
        old = ledger.entries[pairs[place].guid] if place in pairs else None
        guid = old.guid if old else guids.derive(face.card, card, is_asked_twice(place))
        if predecessor := pairing.predecessors.get(place):
            hand_on(result.decisions, ledger.entries[predecessor.guid], guid, face.card, now)
        elif (decision := result.decisions.get(guid)) and decision.heir:  # its own text is back
            result.decisions[guid] = Decision(later(now, decision.touched), decision.verdict)
        why_out = why_left_out(face.card, old, result.decisions.get(guid), guid in scope.skipped_guids)
        before = old or Entry(guid, "", "", "", "", "", ordinals=(), born=born)
        issued = issuer.issue(face, card, before, last_in_note.get(card.source, TOP), why_out)
        (result.left_out if why_out else result.issued).append(issued)
        if why_out and not old and guid not in result.decisions:
            continue
        result.entries[guid], last_in_note[card.source] = issued.entry, guid
        result.changes.record(old if old and old.was_sent else None, issued.entry)
        if predecessor and ledger.choice_on(predecessor.guid) is Verdict.REJECTED:
            result.changes.still_rejected.append(issued.entry)
        may_be = pairing.matching.unsure.get(place) or predecessor
        if may_be and may_be.was_sent and may_be.front and not why_out:
            result.changes.unsure.append((may_be, issued.entry))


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


def _twin_finder(faces: Sequence[RenderedCard], cards: Sequence[Entry]) -> Callable[[int], bool]:
    """Whether the note of the card at a place asks its question twice. Only notes with a new card are looked into."""
    places = defaultdict(list)
    for place, card in enumerate(cards):
        places[card.source].append(place)

    @cache
    def twins_in(source: str) -> set[int]:
        by_question = defaultdict(list)
        for place in places[source]:
            card, described = faces[place].card, cards[place]
            by_question[card.kind, front_in_format_1(card, described), card.tier is Tier.SURE].append(place)
        return {place for same in by_question.values() if same[1:] for place in same}

    return lambda place: place in twins_in(cards[place].source)
