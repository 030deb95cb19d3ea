"""Gives each card its guid, its cloze numbers and its `mod`, and says what changed since the last build."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from drillbook.cards.card import Card, Tier
from drillbook.kinds import DERIVED_KINDS
from drillbook.ledger.changes import Changes
from drillbook.ledger.cloze_numbers import cloze_numbers
from drillbook.ledger.decisions import is_wanted
from drillbook.ledger.identity import Guids, describe, front_in_format_1, is_abridged
from drillbook.ledger.inheritance import inheritances
from drillbook.ledger.matching import Matching, match
from drillbook.ledger.model import BUILT_IN, TOP, Entry, Ledger, later
from drillbook.ledger.offers import worth_matching
from drillbook.ledger.sealing import is_sealed, unsealed, unsealed_by
from drillbook.render.face import Face


class Issued(NamedTuple):
    """A card as it goes into the package. `ordinals` are in the order of the card's siblings."""

    face: Face
    entry: Entry
    ordinals: Sequence[int]


@dataclass(frozen=True)
class Scope:
    """What this build may speak for. All but `builds` and `belongs_to_another_vault` take a note's path."""

    builds: Callable[[Card], bool]
    retires: Callable[[str], bool]
    failed: Callable[[str], bool]
    refreshes: Callable[[str], bool]
    belongs_to_another_vault: Callable[[str, Entry], bool]  # a guid, were it given to this card
    skipped_guids: Collection[str] = ()
    outdated_entries: Mapping[str, Entry] = field(
        default_factory=dict
    )  # older versions of entries, which the notes may fit
    reseeds: bool = False  # the drills get other numbers


class Reconciled(NamedTuple):
    issued: list[Issued]
    entries: dict[str, Entry]
    changes: Changes
    left_out: list[Issued]  # offered, rejected, or named by the setting `skip`


def reconcile(ledger: Ledger, faces: Sequence[Face], root: str, scope: Scope, now: int) -> Reconciled:
    cards = [describe(face.card) for face in faces]
    known = _known_entries(ledger, faces, cards, scope)
    offered = {place for place, face in enumerate(faces) if face.card.tier is not Tier.SURE}
    matching = _matched(known, cards, offered)
    offered -= matching.pairs.keys()
    is_asked_twice = _twin_finder(faces, cards)
    result = Reconciled([], dict(ledger.entries), Changes(), [])
    guids = Guids(root, result.entries, scope.belongs_to_another_vault)
    last_in_note: dict[str, str] = {}
    # Of two copies the older survives, so cards of two builds differ in age even if those ran in one second.
    born = later(now, max((entry.born for entry in ledger.entries.values()), default=0))
    copies: dict[str, str] = {}
    # The offers come last, so that they alter the guid of no other card.
    for place in sorted(range(len(faces)), key=offered.__contains__):
        face, card = faces[place], cards[place]
        if not scope.builds(face.card):
            continue
        old = ledger.entries[matching.pairs[place].guid] if place in matching.pairs else None
        guid = old.guid if old else guids.derive(face.card, card, is_asked_twice(place))
        before = old or Entry(guid, "", "", "", "", "", ordinals=(), born=born)
        is_out = guid in scope.skipped_guids or not is_wanted(face.card.tier, old, ledger.decisions.get(guid))
        issued = _issue(face, card, before, last_in_note.get(card.source, TOP), root, scope, is_out, now)
        (result.left_out if is_out else result.issued).append(issued)
        if is_out and place in offered:
            continue
        result.entries[guid], last_in_note[card.source] = issued.entry, guid
        result.changes.record(old if old and old.was_sent else None, issued.entry)
        if place in matching.unsure and matching.unsure[place].was_sent and not is_out:
            result.changes.unsure.append((matching.unsure[place], issued.entry))
        if place in matching.lost_copies and not is_out:
            copies[matching.lost_copies[place].guid] = guid
    matched = {entry.guid for entry in matching.pairs.values()}
    for entry in known:
        if not (entry.guid in matched or entry.retired or scope.failed(entry.source)) and scope.retires(entry.source):
            result.entries[entry.guid] = entry._replace(retired=True, touched=later(now, entry.touched))
            result.changes.retired.append(entry)
    result.entries.update(inheritances(ledger.entries, result.entries, result.changes, copies))
    return result


def _twin_finder(faces: Sequence[Face], cards: Sequence[Entry]) -> Callable[[int], bool]:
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


def _matched(known: Sequence[Entry], cards: Sequence[Entry], offered: set[int]) -> Matching:
    if not known:
        return Matching({}, {}, {})
    strangers = offered - worth_matching(known, cards, offered) if offered else offered
    places = [place for place in range(len(cards)) if place not in strangers]
    matching = match(known, [cards[place] for place in places])
    return Matching(*({places[at]: entry for at, entry in found.items()} for found in matching))


def _known_entries(ledger: Ledger, faces: Sequence[Face], cards: Sequence[Entry], scope: Scope) -> list[Entry]:
    """The entries that a card may match, each with the text by which it is best known."""
    known = {
        guid: entry
        for guid, entry in ledger.entries.items()
        if entry.key.startswith(BUILT_IN) or not scope.failed(entry.source)
    }
    known.update((entry.guid, entry) for entry in unsealed_by(known.values(), cards))
    # After a switch of branch the notes fit the older version; after a restored backup, the later one.
    texts = {(card.source, card.front, card.back) for card in cards} if scope.outdated_entries else set()
    for guid, older in scope.outdated_entries.items():
        if guid in known and (older.source, older.front, older.back) in texts:
            known[guid] = known[guid].with_text_of(older)._replace(retired=older.retired)
    # Our prompts cannot be cut from a front that format 1 abridged, so it is found by abridging today's in that way.
    worded = (
        (front_in_format_1(face.card, card), card) for face, card in zip(faces, cards, strict=True) if face.card.prompts
    )
    if abridged := {front: card.front for front, card in worded if is_abridged(front)}:
        known.update(
            {g: entry._replace(front=abridged[entry.front]) for g, entry in known.items() if entry.front in abridged}
        )
    return [entry for entry in known.values() if not is_sealed(entry)]


def _is_only_restyled(face: Face, card: Entry, before: Entry, scope: Scope) -> bool:
    """Whether a card of format 1 differs only in how we show it.

    A plain import of it would replace the user's tags, so its `mod` stays. The add-on goes by the digest.
    """
    if before.follows or not before.digest or before.retired or face.card.findings or face.media:
        return False
    if card.kind == "drill":
        return card.key.startswith(BUILT_IN) and not scope.reseeds
    is_as_written = card.front == before.front or card.kind in DERIVED_KINDS
    is_whole = "![[" not in face.card.front + face.card.back
    hides_the_same = [each.answer for each in card.siblings] == [each.answer for each in before.deletions]
    is_in_place = (card.source, card.back, len(card.ordinals)) == (before.source, before.back, len(before.ordinals))
    return is_as_written and is_whole and hides_the_same and is_in_place


def _issue(
    face: Face, card: Entry, before: Entry, follows: str, root: str, scope: Scope, retired: bool, now: int
) -> Issued:
    ordinals: Sequence[int] = card.ordinals
    siblings, digest = before.siblings, face.digest
    if card.siblings:
        before = unsealed(before, card)
        numbers = cloze_numbers(before, card)
        by_number = {deletion.number: deletion for deletion in before.siblings}
        by_number.update((n, deletion._replace(number=n)) for n, deletion in zip(numbers, card.siblings, strict=True))
        ordinals, siblings = [number - 1 for number in numbers], tuple(sorted(by_number.values()))
        digest = hashlib.sha256(f"{digest}{numbers}".encode()).hexdigest()[:16]
    live, refreshes = tuple(sorted(ordinals)), scope.refreshes(card.source)
    deck, is_unsent = "::".join((root, *face.card.deck)), retired and not before.was_sent
    digest = "" if is_unsent else digest
    state = (card.text, deck, live, siblings, digest, retired)
    if not refreshes and state == (
        before.text,
        before.deck,
        before.ordinals,
        before.siblings,
        before.digest,
        before.retired,
    ):
        # A new neighbour is no reason for this line to win a merge.
        return Issued(face, before if before.follows == follows else before._replace(follows=follows), ordinals)
    is_news = digest != before.digest and not _is_only_restyled(face, card, before, scope)
    mod = later(now, before.mod) if (refreshes or is_news) and not is_unsent else before.mod
    entry = Entry(
        before.guid,
        card.kind,
        card.source,
        card.heading,
        card.front,
        card.back,
        card.key,
        deck=deck,
        ordinals=live,
        dropped=tuple(sorted({*before.dropped, *before.ordinals} - {*live})) if before.was_sent else (),
        siblings=siblings,
        digest=digest,
        mod=mod,
        born=before.born,
        touched=max(later(now, before.touched), before.born),
        retired=retired,
        former_decks=tuple(sorted({*before.former_decks, before.deck} - {deck, ""})) if before.was_sent else (),
        follows=follows,
        inherits=before.inherits,
        refreshed=mod if refreshes else before.refreshed,
        settled=before.settled,
        position=before.position,
    )
    return Issued(face, entry, ordinals)
