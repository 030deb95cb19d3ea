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

from .holdings import CardInAnki, NoteInAnki, held_notes, rows
from .links import note_link
from .locks import is_waiting
from .mistakes import counts_in, messages_in
from .practice import practisable_cards
from .review_log import AGAIN
from .schema import BEFORE_LEVEL, BUILT_IN, DAY, Origin

DAYS = 90  # of answers that are counted
MASTERED_DAYS = 21  # the interval from which Anki calls a card mature
LAST_ANSWERS = 3  # an "Again" among them makes a card forgotten
_ANSWERS = f"""SELECT cid, ease, type FROM revlog
    WHERE id > ? AND ease > 0 AND (type != {REVLOG_CRAM} OR factor > 0) ORDER BY id"""


class Standing(Enum):
    """How the learner stands with one card."""

    MASTERED = "mastered"
    LEARNING = "learning"
    FORGOTTEN = "forgotten"
    WAITING = "waiting"
    NEW = "new"


@dataclass
class StudyArea:
    """A note, or a kind of drill."""

    title: str
    link: str  # HTML
    cards: dict[CardId, Standing] = field(default_factory=dict)
    learnt: set[CardId] = field(default_factory=set)  # past their learning steps, and not forgotten
    failures: int = 0
    answers: int = 0
    can_be_practised: bool = False
    mistakes: Counter[str] = field(default_factory=Counter)  # by message
    recall: float | None = None  # on the day of an exam

    def count(self, standing: Standing) -> int:
        return sum(each is standing for each in self.cards.values())

    @property
    def is_begun(self) -> bool:
        return any(each not in (Standing.NEW, Standing.WAITING) for each in self.cards.values())

    @property
    def weakness(self) -> tuple[bool, float]:
        """Sorts areas: those with a forgotten card are weaker, and then those that are failed more often."""
        # A share of few answers says little, so each is given a few more.
        return bool(self.count(Standing.FORGOTTEN)), self.failures / (self.answers + 5)


@dataclass
class WeakSpots:
    """The notes and the kinds of drill, the weakest first."""

    notes: list[StudyArea]
    kinds: list[StudyArea]

    @property
    def forgotten(self) -> set[CardId]:
        """The forgotten cards of all areas."""
        cards = (item for area in (*self.notes, *self.kinds) for item in area.cards.items())
        return {card for card, standing in cards if standing is Standing.FORGOTTEN}


def weak_spots(col: Collection) -> WeakSpots:
    """Reads how the learner stands from the collection's cards and its log of reviews."""
    log, practisable = defaultdict(list), practisable_cards(col)
    for card_id, button, kind in rows(col, _ANSWERS, int(time.time() - DAYS * DAY) * 1000):
        log[card_id].append((button, kind))
    notes: dict[tuple[str, str], StudyArea] = {}
    kinds: dict[tuple[str, str], StudyArea] = {}
    known = [(note, note.origin) for note in held_notes(col).values() if note.origin]
    for note, origin in sorted(known, key=lambda pair: pair[1].position):
        for card in note.cards:
            if card.suspended and not is_waiting(card):
                continue
            # A fact that is not yet learnt cannot be forgotten, but a drill can be failed at any time.
            is_drill = origin.card.kind == "drill"
            buttons = [button for button, kind in log[card.id] if is_drill or kind == REVLOG_REV]
            standing = _standing(card, buttons)
            is_learnt = card.type == CARD_TYPE_REV and standing is not Standing.FORGOTTEN
            for area in _areas_of(origin, notes, kinds):
                area.cards[card.id] = standing
                area.learnt.update([card.id] if is_learnt else [])
                area.failures += buttons.count(AGAIN)
                area.can_be_practised |= card.id in practisable
                area.answers += len(buttons)
                area.mistakes.update(_mistakes(note, card))
    ranked = (sorted(each.values(), key=lambda area: area.weakness, reverse=True) for each in (notes, kinds))
    return WeakSpots(*ranked)


def _areas_of(
    origin: Origin, notes: dict[tuple[str, str], StudyArea], kinds: dict[tuple[str, str], StudyArea]
) -> list[StudyArea]:
    """The note and the kind of drill that a card counts for. Those that are lacking are added."""
    card = origin.card
    name = posixpath.splitext(card.source)[0]
    titles = [(notes, name)] if name else []
    if card.key.startswith(BUILT_IN):
        titles.append((kinds, html.unescape(card.front).partition(BEFORE_LEVEL)[0]))
    elif card.kind == "drill":
        titles.append((kinds, " › ".join(filter(None, [posixpath.basename(name), card.heading]))))
    return [
        areas.setdefault((origin.root, title), StudyArea(title, note_link(origin, title))) for areas, title in titles
    ]


def _standing(card: CardInAnki, buttons: list[int]) -> Standing:
    if card.is_new:
        return Standing.WAITING if is_waiting(card) else Standing.NEW
    if card.type == CARD_TYPE_REV and card.interval >= MASTERED_DAYS:
        return Standing.MASTERED
    return Standing.FORGOTTEN if AGAIN in buttons[-LAST_ANSWERS:] else Standing.LEARNING


def _mistakes(note: NoteInAnki, card: CardInAnki) -> dict[str, int]:
    counts = counts_in(card.marks)
    messages = messages_in(note.fields.values()) if counts else {}
    return {messages[code]: count for code, count in counts.items() if code in messages}
