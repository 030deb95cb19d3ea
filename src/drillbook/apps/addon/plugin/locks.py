"""Holds new cards back until what they build on is learnt.

A card that waits is suspended, marked and tagged. What it waits for is in its note, so any computer can free it.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from anki.cards import CardId
from anki.collection import Collection
from anki.consts import (
    CARD_TYPE_NEW,
    CARD_TYPE_REV,
    QUEUE_TYPE_NEW,
    QUEUE_TYPE_SIBLING_BURIED,
    REVLOG_LRN,
    REVLOG_RELRN,
)
from anki.notes import NoteId

from .decks import lent_to_practice
from .holdings import CardInAnki, NoteInAnki, cards_by_guid, cards_where, held_notes, origins_of
from .marks import HAS_WAITING_MARK, WAITING_TAG, mark
from .review_log import AGAIN, ReviewLog, save
from .schedules import requeue
from .schema import DAY
from .spacing import spread
from .undo_steps import undone_with_the_last_step

_SWITCH = "drillbookLevels"  # a key of the collection's settings, so that it syncs
_FEWEST_SET_ASIDE = 3  # cards; the user who has suspended so many of a note, and all that they could, means the note


class Release(NamedTuple):
    """A waiting card that is to be freed."""

    card: CardInAnki
    is_for_tomorrow: bool  # what it builds on was learnt only today


def levels_are_earned(col: Collection) -> bool:
    return bool(col.get_config(_SWITCH, True))


def switch(col: Collection, is_on: bool) -> None:
    """Turns "Levels Are Earned" on or off, and holds back or frees the cards."""
    col.set_config(_SWITCH, is_on, undoable=True)
    hold_back(col, to_hold_back(col, held_notes(col)))
    free(col, to_free(col))


def is_waiting(card: CardInAnki) -> bool:
    """Whether we hold the card back. One that was answered since was freed by the user, and then suspended by them."""
    reps_when_held = card.marks.logged[0] if card.marks.logged else 0
    return bool(card.marks.waiting) and card.suspended and card.reps <= reps_when_held


def is_still_to_learn(cards: Sequence[CardInAnki], log: ReviewLog) -> bool:
    """Whether others wait for the Anki note of these cards. None waits for one that the user suspended or deleted."""
    if not cards or (cards[0].suspended and not is_waiting(cards[0])):
        return False
    # In a preset with no learning steps, even "Again" makes it a review card.
    return cards[0].type != CARD_TYPE_REV or log.was_failed(cards[0].id)


def to_hold_back(col: Collection, held: Mapping[str, NoteInAnki]) -> list[CardInAnki]:
    """The new cards that build on one which is still to learn."""
    candidates = [
        (card, [held[guid].cards for guid in note.origin.after if guid in held])
        for note in (held.values() if levels_are_earned(col) else ())
        if note.origin and note.origin.after
        for card in note.cards
        if card.is_new and not (card.suspended or card.is_filtered) and card.marks.waiting is None
    ]
    log = ReviewLog(col, {each.id for card, before in candidates for cards in ([card], *before) for each in cards})
    return [
        card
        for card, before in candidates
        if any(is_still_to_learn(cards, log) for cards in before)
        if not log.of(card.id)  # one that was reset has been earned before
    ]


def hold_back(col: Collection, cards: Sequence[CardInAnki]) -> None:
    """Suspends, marks and tags the cards."""
    if cards:
        save(col, [mark(col.get_card(card.id), waiting=1) for card in cards])
        col.sched.suspend_cards([card.id for card in cards])
        col.tags.bulk_add([card.note for card in cards], WAITING_TAG)


def to_free(col: Collection, only_after: str = "") -> list[Release]:
    """The cards that need wait no longer. With `only_after`, a guid, only those that wait for that note."""
    lent = lent_to_practice(col)
    waiting = [card for card in marked_as_waiting(col) if card.id not in lent]
    if not levels_are_earned(col):
        return [Release(card, False) for card in waiting]
    origins = origins_of(col, (card.note for card in waiting))
    needs = {card.id: origins[card.note].after if card.note in origins else () for card in waiting}
    waiting = [card for card in waiting if not only_after or only_after in needs[card.id]]
    needed = cards_by_guid(col, {guid for card in waiting for guid in needs[card.id]})
    log = ReviewLog(col, (card.id for cards in needed.values() for card in cards))
    releases: list[Release] = []
    orphans: list[Release] = []  # freed only because the user suspended what they build on
    for card in waiting:
        before = [needed[guid] for guid in needs[card.id] if needed.get(guid)]
        if not (card.is_new and card.suspended):  # the user freed it, or it came by a schedule
            releases.append(Release(card, False))
        elif not any(is_still_to_learn(cards, log) for cards in before):
            release = Release(card, _were_answered_today(col, log, [cards[0].id for cards in before]))
            (orphans if any(cards[0].suspended for cards in before) else releases).append(release)
    aside = _notes_set_aside(col) if orphans else set()
    return releases + [release for release in orphans if release.card.note not in aside]


def marked_as_waiting(col: Collection) -> list[CardInAnki]:
    is_tagged = f"nid IN (SELECT id FROM notes WHERE tags LIKE '% {WAITING_TAG} %')"
    return [card for card in cards_where(col, f"{HAS_WAITING_MARK} OR {is_tagged}") if card.marks.waiting]


def _were_answered_today(col: Collection, log: ReviewLog, cards: Iterable[CardId]) -> bool:
    return any(row.time >= col.sched.day_cutoff - DAY for card in cards for row in log.reviews(card))


def _notes_set_aside(col: Collection) -> set[NoteId]:
    """The Anki notes of each note in a vault that the user has suspended as a whole."""
    by_source: dict[tuple[str, str], list[CardInAnki]] = {}
    for note in held_notes(col).values():
        if note.origin:
            key = note.origin.root, note.origin.card.source
            by_source.setdefault(key, []).extend(card for card in note.cards if not card.is_retired)
    return {
        card.note
        for cards in by_source.values()
        if all(card.suspended for card in cards) and sum(not is_waiting(card) for card in cards) >= _FEWEST_SET_ASIDE
        for card in cards
    }


def free(col: Collection, releases: Sequence[Release], may_wait_again: bool = False) -> None:
    """Wakes the cards, takes their tag away, and spreads them among the new cards to come."""
    if not releases:
        return
    cards, state = [], None if may_wait_again or not levels_are_earned(col) else 0
    for held, is_for_tomorrow in releases:
        card = mark(col.get_card(held.id), waiting=state)
        if is_waiting(held):
            # Every client wakes a buried card when the day turns.
            card.queue = QUEUE_TYPE_SIBLING_BURIED if is_for_tomorrow else QUEUE_TYPE_NEW
            card = card if card.type == CARD_TYPE_NEW else requeue(card)
        cards.append(card)
    save(col, cards)
    col.tags.bulk_remove([release.card.note for release in releases], WAITING_TAG)
    woken = [release for release in releases if is_waiting(release.card) and release.card.is_new]
    spread(col, {release.card.home for release in woken}, {release.card.id for release in woken})


def free_after_answer(col: Collection, card: CardId) -> list[Release]:
    """Frees the cards that waited for this one. Call it straight after the answer, with which it is then undone."""
    answered, answers = col.get_card(card), ReviewLog(col, [card]).reviews(card)[-2:]
    was_being_learnt = any(row.kind in (REVLOG_LRN, REVLOG_RELRN) or row.button == AGAIN for row in answers)
    if answered.type != CARD_TYPE_REV or not was_being_learnt:
        return []
    if releases := to_free(col, only_after=answered.note().guid):
        with undone_with_the_last_step(col):
            free(col, releases)
    return releases
