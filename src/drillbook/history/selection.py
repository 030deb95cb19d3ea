"""Gives each card its guid, and says whether it is in the deck. This needs no HTML."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from msgspec import Struct

from drillbook.history.identity import Guids, front_in_format_1
from drillbook.history.ledger.decisions import hand_on, why_left_out
from drillbook.history.ledger.model import Entry, Ledger, later
from drillbook.history.pairing import Pairing
from drillbook.history.twins import without_twins
from drillbook.model.card import Card, Tier
from drillbook.model.rendered_card import FoundCard
from drillbook.model.schema import Decision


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


class Selected(Struct, frozen=True, gc=False):
    """A card with its guid, and with what was decided about it."""

    place: int  # among the cards of the pairing
    found: FoundCard
    guid: str
    why_out: str  # empty for a card in the deck


class Selection(NamedTuple):
    """All the cards that this build speaks for, and the learner's decisions once they have followed their cards."""

    cards: list[Selected]
    decisions: dict[str, Decision]


def select(ledger: Ledger, pairing: Pairing, root: str, scope: Scope, now: int) -> Selection:
    """`root` is the root deck."""
    found, pairs = without_twins(pairing, ledger), pairing.matching.pairs
    offered = {place for place, each in enumerate(found) if each.card.tier is not Tier.SURE}
    offered -= {*pairs, *pairing.predecessors}
    is_asked_twice = _repeated_question_finder(pairing.found, pairing.cards)
    guids = Guids(root, ledger.entries, scope.belongs_to_another_vault)
    selected, decisions = list[Selected](), dict(ledger.decisions)
    # The offers come last, so that they alter the guid of no other card.
    for place in sorted(range(len(found)), key=offered.__contains__):
        card = found[place].card
        if not scope.builds(card):
            continue
        old = ledger.entries[pairs[place].guid] if place in pairs else None
        guid = old.guid if old else guids.derive(card, pairing.cards[place], is_asked_twice(place))
        if predecessor := pairing.predecessors.get(place):
            hand_on(decisions, ledger.entries[predecessor.guid], guid, card, now)
        elif (decision := decisions.get(guid)) and decision.heir:  # its own text is back
            decisions[guid] = decision._replace(touched=later(now, decision.touched), heir="")
        why_out = why_left_out(card, old, decisions.get(guid), guid in scope.skipped_guids)
        selected.append(Selected(place, found[place], guid, why_out))
    return Selection(selected, decisions)


def _repeated_question_finder(found: Sequence[FoundCard], described: Sequence[Entry]) -> Callable[[int], bool]:
    """Whether the note of the card at a place asks its question twice. Only notes with a new card are looked into."""
    places = defaultdict(list)
    for place, entry in enumerate(described):
        places[entry.source, entry.kind].append(place)

    @cache
    def repeated_among(source: str, kind: str) -> set[int]:
        by_question = defaultdict(list)
        for place in places[source, kind]:
            card = found[place].card
            by_question[front_in_format_1(card, described[place]), card.tier is Tier.SURE].append(place)
        return {place for same in by_question.values() if same[1:] for place in same}

    return lambda place: place in repeated_among(described[place].source, described[place].kind)
