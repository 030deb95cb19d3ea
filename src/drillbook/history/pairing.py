"""Says which of today's cards is which of the ledger's, and where a choice goes whose card has changed."""

from collections.abc import Callable, Mapping, Sequence, Set
from typing import NamedTuple

from drillbook.history.anchors import may_be_reworded, successors
from drillbook.history.corrected_entries import corrected_entries
from drillbook.history.identity import describe, front_in_format_1, is_abridged
from drillbook.history.ledger.model import Entry, Ledger
from drillbook.history.ledger.sealing import is_sealed, unsealed_by
from drillbook.history.matching.matcher import Matching, match
from drillbook.history.matching.offers import worth_matching
from drillbook.model.card import Tier
from drillbook.model.card_content import Quote
from drillbook.model.rendered_card import FoundCard
from drillbook.model.schema import BUILT_IN


class Pairing(NamedTuple):
    """The dictionaries are by a card's place among those `found`."""

    found: Sequence[FoundCard]
    cards: list[Entry]  # the same cards, as the ledger would know them
    matching: Matching
    unpaired: list[Entry]  # where `retired` says that the text had left the notes before this build
    predecessors: Mapping[int, Entry] = {}  # an entry that keeps its reviews, but whose choice goes to this card


def pair(
    ledger: Ledger, found: Sequence[FoundCard], has_failed: Callable[[str], bool], outdated: Mapping[str, Entry]
) -> Pairing:
    """`has_failed` takes a note's path. `outdated` are older versions of entries, which the notes may fit."""
    cards = [describe(each.card) for each in found]
    known = _known_entries(ledger, found, cards, has_failed, outdated)
    # A quote card has the guid of its question, so it is never matched.
    quotes = {place: each.card.content.id for place, each in enumerate(found) if isinstance(each.card.content, Quote)}
    offered = {place for place, each in enumerate(found) if each.card.tier is not Tier.SURE} - quotes.keys()
    matching = _matched([entry for entry in known if entry.kind != "quote"], cards, offered, quotes.keys())
    matching.pairs.update((place, ledger.entries[guid]) for place, guid in quotes.items() if guid in ledger.entries)
    paired = {entry.guid for entry in (*matching.pairs.values(), *matching.lost_copies.values())}
    return Pairing(found, cards, matching, [entry for entry in known if entry.guid not in paired])


def with_successors(pairing: Pairing, ledger: Ledger, is_excluded: Callable[[str], bool]) -> Pairing:
    """`is_excluded` takes a note's path. The text of such a note is where it was, so no card has taken its place."""
    cards, pairs, unsure = pairing.cards, dict(pairing.matching.pairs), pairing.matching.unsure
    gone = [
        entry for entry in pairing.unpaired if entry.front and entry.kind != "quote" and not is_excluded(entry.source)
    ]
    chosen = [entry for entry in gone if ledger.choice_on(entry.guid) or ledger.tuning_of(entry.guid).is_set]
    held = [entry for entry in gone if not entry.retired and entry.guid not in ledger.decisions]
    # A card that the user wrote has no anchor. Its choice goes to the card that the matching was unsure of.
    near = {at: e for at, e in unsure.items() if ledger.choice_on(e.guid) and may_be_reworded(e, cards[at])}
    predecessors = {}
    for place, entry in (near | successors(chosen, held, cards, pairs)).items():
        if entry.was_sent:
            predecessors[place] = entry
        else:  # it has no reviews to protect, so it keeps its guid
            pairs[place] = entry
    return pairing._replace(matching=pairing.matching._replace(pairs=pairs), predecessors=predecessors)


def _matched(known: Sequence[Entry], cards: Sequence[Entry], offered: set[int], left_out: Set[int]) -> Matching:
    if not known:
        return Matching({}, {}, {})
    strangers = offered - worth_matching(known, cards, offered) if offered else offered
    places = [place for place in range(len(cards)) if place not in strangers and place not in left_out]
    matching = match(known, [cards[place] for place in places])
    return Matching(*({places[at]: entry for at, entry in pairs.items()} for pairs in matching))


def _known_entries(
    ledger: Ledger,
    found: Sequence[FoundCard],
    cards: Sequence[Entry],
    has_failed: Callable[[str], bool],
    outdated: Mapping[str, Entry],
) -> list[Entry]:
    """The entries that a card may match, each with the text by which it is best known."""
    known = {
        guid: entry
        for guid, entry in ledger.entries.items()
        if entry.key.startswith(BUILT_IN) or not has_failed(entry.source)
    }
    known.update((entry.guid, entry) for entry in unsealed_by(known.values(), cards))
    known.update({entry.guid: entry for entry in corrected_entries(known.values(), cards, ledger.corrections.values())})
    # After a switch of branch the notes fit the older version; after a restored backup, the later one.
    texts = {(card.source, card.front, card.back) for card in cards} if outdated else set()
    for guid, older in outdated.items():
        if guid in known and (older.source, older.front, older.back) in texts:
            known[guid] = known[guid].with_text_of(older)._replace(retired=older.retired)
    # Our prompts cannot be cut from a front that format 1 abridged, so it is found by abridging today's in that way.
    worded = (
        (front_in_format_1(each.card, card), card) for each, card in zip(found, cards, strict=True) if each.card.prompts
    )
    if abridged := {front: card.front for front, card in worded if is_abridged(front)}:
        known.update(
            {g: entry._replace(front=abridged[entry.front]) for g, entry in known.items() if entry.front in abridged}
        )
    # To the matching, "retired" says that a text had left the notes. That of a rejected card had not.
    return [e._replace(retired=False) if e.is_set_aside else e for e in known.values() if not is_sealed(e)]
