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

from .holdings import HeldCard, HeldNote, SentCard, cards_by_guid, cards_where, held_notes, origins_of, rows
from .marks import LOGGED, RETIRED, WAITING, mark
from .review_log import ReviewLog, save
from .schedules import DAY, requeue
from .spacing import spread

WAITING_TAG = "drillbook::waiting"
_SWITCH = "drillbookLevels"  # a key of the collection's settings, so that it syncs
_FEWEST_SET_ASIDE = 3  # cards; the user who has suspended so many of a note, and all that they could, means the note


class Release(NamedTuple):
    card: HeldCard
    is_for_tomorrow: bool  # what it builds on was learnt only today


def levels_are_earned(col: Collection) -> bool:
    return bool(col.get_config(_SWITCH, True))


def switch(col: Collection, is_on: bool) -> None:
    col.set_config(_SWITCH, is_on, undoable=True)
    hold_back(col, to_hold_back(col, held_notes(col)))
    free(col, to_free(col))


def is_waiting(card: HeldCard) -> bool:
    """One that was answered after we held it back has been freed by the user, and then suspended by them."""
    reps_when_held = card.marks.get(LOGGED, [card.reps])[0]
    return bool(card.marks.get(WAITING)) and card.suspended and card.reps <= reps_when_held


def prerequisites(note: HeldNote) -> list[str]:
    guids: list[str] = note.origin.get("after", [])
    return guids


def is_still_to_learn(cards: Sequence[HeldCard]) -> bool:
    """Of one Anki note. Nothing waits for a card that the user has suspended or deleted."""
    return any(card.type != CARD_TYPE_REV and (is_waiting(card) or not card.suspended) for card in cards[:1])


def to_hold_back(col: Collection, held: Mapping[str, HeldNote]) -> list[HeldCard]:
    cards = [
        card
        for note in (held.values() if levels_are_earned(col) else ())
        if any(guid in held and is_still_to_learn(held[guid].cards) for guid in prerequisites(note))
        for card in note.cards
        if card.is_new and not (card.suspended or card.is_filtered) and WAITING not in card.marks
    ]
    log = ReviewLog(col, (card.id for card in cards))
    return [card for card in cards if not log.of(card.id)]  # one that was reset has been earned before


def hold_back(col: Collection, cards: Sequence[HeldCard]) -> None:
    if cards:
        save(col, [mark(col.get_card(card.id), WAITING, 1) for card in cards])
        col.sched.suspend_cards([card.id for card in cards])
        col.tags.bulk_add([card.note for card in cards], WAITING_TAG)


def to_free(col: Collection, only_after: str = "") -> list[Release]:
    """With `only_after`, a guid, only the cards that wait for that note are looked at."""
    waiting = marked_as_waiting(col)
    if not levels_are_earned(col):
        return [Release(card, False) for card in waiting]
    origins = origins_of(col, (card.note for card in waiting))
    needs = {card.id: origins.get(card.note, {}).get("after", []) for card in waiting}
    waiting = [card for card in waiting if not only_after or only_after in needs[card.id]]
    needed = cards_by_guid(col, {guid for card in waiting for guid in needs[card.id]})
    releases: list[Release] = []
    orphans: list[Release] = []  # freed only because the user suspended what they build on
    for card in waiting:
        before = [needed[guid] for guid in needs[card.id] if needed.get(guid)]
        if not (card.is_new and card.suspended):  # the user freed it, or it came by a schedule
            releases.append(Release(card, False))
        elif not any(map(is_still_to_learn, before)):
            release = Release(card, _were_answered_today(col, [cards[0].id for cards in before]))
            (orphans if any(cards[0].suspended for cards in before) else releases).append(release)
    aside = _notes_set_aside(col) if orphans else set()
    return releases + [release for release in orphans if release.card.note not in aside]


def marked_as_waiting(col: Collection) -> list[HeldCard]:
    return [card for card in cards_where(col, f"data LIKE '%{WAITING}%'") if card.marks.get(WAITING)]


def _were_answered_today(col: Collection, cards: Iterable[CardId]) -> bool:
    cards = list(cards)
    log = ReviewLog(col, cards)
    return any(row.time >= col.sched.day_cutoff - DAY for card in cards for row in log.reviews(card))


def _notes_set_aside(col: Collection) -> set[NoteId]:
    """The Anki notes of each note in a vault that the user has suspended as a whole."""
    by_source: dict[tuple[str, str], list[HeldCard]] = {}
    for note in held_notes(col).values():
        if note.origin:
            key = note.origin["root"], SentCard(*note.origin["card"]).source
            by_source.setdefault(key, []).extend(card for card in note.cards if RETIRED not in card.marks)
    return {
        card.note
        for cards in by_source.values()
        if all(card.suspended for card in cards) and sum(not is_waiting(card) for card in cards) >= _FEWEST_SET_ASIDE
        for card in cards
    }


def free(col: Collection, releases: Sequence[Release], may_wait_again: bool = False) -> None:
    if not releases:
        return
    cards, state = [], None if may_wait_again or not levels_are_earned(col) else 0
    for held, is_for_tomorrow in releases:
        card = mark(col.get_card(held.id), WAITING, state)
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
    """Call it straight after the answer, with which it is then undone."""
    last = rows(col, "SELECT type FROM revlog WHERE cid = ? ORDER BY id DESC LIMIT 1", card)
    answered = col.get_card(card)
    if answered.type != CARD_TYPE_REV or last not in ([[REVLOG_LRN]], [[REVLOG_RELRN]]):
        return []  # it has not just been learnt
    answer = col.undo_status().last_step
    if releases := to_free(col, only_after=answered.note().guid):
        free(col, releases)
        col.merge_undo_entries(answer)
    return releases
