"""How the learner stands with each note and each kind of drill."""

from __future__ import annotations

import html
import posixpath
import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from enum import Enum

from anki.cards import CardId
from anki.collection import Collection
from anki.consts import CARD_TYPE_REV, REVLOG_CRAM, REVLOG_REV

from .holdings import HeldCard, HeldNote, SentCard, held_notes, rows
from .links import note_link
from .locks import is_waiting
from .mistakes import counts_in, messages_in
from .practice import practisable_cards
from .review_log import AGAIN
from .schedules import DAY

DAYS = 90  # of answers that are counted
MASTERED_DAYS = 21  # the interval from which Anki calls a card mature
LAST_ANSWERS = 3  # an "Again" among them makes a card forgotten
_BUILT_IN = "drill:"
_ANSWERS = f"""SELECT cid, ease, type FROM revlog
    WHERE id > ? AND ease > 0 AND (type != {REVLOG_CRAM} OR factor > 0) ORDER BY id"""


class Standing(Enum):
    MASTERED = "mastered"
    LEARNING = "learning"
    FORGOTTEN = "forgotten"
    WAITING = "waiting"
    NEW = "new"


@dataclass
class Subject:
    """A note, or a kind of drill."""

    title: str
    link: str  # HTML
    cards: dict[CardId, Standing] = field(default_factory=dict)
    failures: int = 0
    answers: int = 0
    can_be_practised: bool = False
    mistakes: Counter[str] = field(default_factory=Counter)  # by message

    def count(self, standing: Standing) -> int:
        return sum(each is standing for each in self.cards.values())

    @property
    def weakness(self) -> tuple[bool, float]:
        # A share of few answers says little, so each is given a few more.
        return bool(self.count(Standing.FORGOTTEN)), self.failures / (self.answers + 5)


@dataclass
class WeakSpots:
    """The weakest come first."""

    notes: list[Subject]
    kinds: list[Subject]

    @property
    def forgotten(self) -> set[CardId]:
        cards = (item for subject in (*self.notes, *self.kinds) for item in subject.cards.items())
        return {card for card, standing in cards if standing is Standing.FORGOTTEN}


def weak_spots(col: Collection) -> WeakSpots:
    log, practisable = defaultdict(list), practisable_cards(col)
    for card_id, button, kind in rows(col, _ANSWERS, int(time.time() - DAYS * DAY) * 1000):
        log[card_id].append((button, kind))
    notes: dict[tuple[str, str], Subject] = {}
    kinds: dict[tuple[str, str], Subject] = {}
    for note in sorted(held_notes(col).values(), key=lambda note: note.origin.get("position", 0)):
        for card in note.cards if note.origin else ():
            if card.suspended and not is_waiting(card):
                continue
            # A fact that is not yet learnt cannot be forgotten, but a drill can be failed at any time.
            is_drill = SentCard(*note.origin["card"]).kind == "drill"
            buttons = [button for button, kind in log[card.id] if is_drill or kind == REVLOG_REV]
            for subject in _subjects_of(note, notes, kinds):
                subject.cards[card.id] = _standing(card, buttons)
                subject.failures += buttons.count(AGAIN)
                subject.can_be_practised |= card.id in practisable
                subject.answers += len(buttons)
                subject.mistakes.update(_mistakes(note, card))
    ranked = (sorted(each.values(), key=lambda subject: subject.weakness, reverse=True) for each in (notes, kinds))
    return WeakSpots(*ranked)


def _subjects_of(
    note: HeldNote, notes: dict[tuple[str, str], Subject], kinds: dict[tuple[str, str], Subject]
) -> list[Subject]:
    """Those that are lacking are added."""
    card = SentCard(*note.origin["card"])
    name = posixpath.splitext(card.source)[0]
    titles = [(notes, name)] if name else []
    if card.key.startswith(_BUILT_IN):
        titles.append((kinds, html.unescape(card.front).partition(" · ")[0]))
    elif card.kind == "drill":
        titles.append((kinds, " › ".join(filter(None, [posixpath.basename(name), card.heading]))))
    return [
        subjects.setdefault((note.origin["root"], title), Subject(title, note_link(note.origin, title)))
        for subjects, title in titles
    ]


def _standing(card: HeldCard, buttons: list[int]) -> Standing:
    if card.is_new:
        return Standing.WAITING if is_waiting(card) else Standing.NEW
    if card.type == CARD_TYPE_REV and card.interval >= MASTERED_DAYS:
        return Standing.MASTERED
    return Standing.FORGOTTEN if AGAIN in buttons[-LAST_ANSWERS:] else Standing.LEARNING


def _mistakes(note: HeldNote, card: HeldCard) -> dict[str, int]:
    counts = counts_in(card.marks)
    messages = messages_in(note.fields.values()) if counts else {}
    return {messages[code]: count for code, count in counts.items() if code in messages}
