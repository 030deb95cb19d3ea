"""Reviews that a sync kept in the log but took from the card.

In a sync the newer whole card wins. So when we change a card that a phone has reviewed and not yet synced, the review
is left only as a row of the log. Each card that we change is marked with its counts, and is mended when rows appear
that it has not counted.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from anki.cards import Card, CardId
from anki.collection import Collection
from anki.consts import REVLOG_CRAM, REVLOG_REV
from anki.utils import ids2str

from .holdings import CardInAnki, rows
from .marks import mark

AGAIN, HARD, GOOD = 1, 2, 3  # Anki's buttons


class LogRow(NamedTuple):
    """One row of Anki's review log."""

    id: int  # its time in milliseconds
    button: int  # 0 where the card was reset or rescheduled by hand
    interval: int  # days, or minus seconds
    ease: int
    kind: int

    @property
    def time(self) -> int:
        return self.id // 1000

    @property
    def is_lapse(self) -> bool:
        return self.button == AGAIN and self.kind in (REVLOG_REV, REVLOG_CRAM)  # the latter is a review that came early

    @property
    def is_reset(self) -> bool:
        return not (self.button or self.ease)


class ReviewLog:
    """The rows of some cards, oldest first, less previews, which change no card."""

    def __init__(self, col: Collection, cards: Iterable[CardId]) -> None:
        self._rows: dict[CardId, list[LogRow]] = defaultdict(list)
        query = f"SELECT cid, id, ease, ivl, factor, type FROM revlog WHERE cid IN {ids2str(cards)} ORDER BY id"
        for card, *values in rows(col, query):
            row = LogRow(*values)
            if row.kind != REVLOG_CRAM or row.ease:
                self._rows[card].append(row)

    def of(self, card: CardId) -> list[LogRow]:
        """All rows of one card."""
        return self._rows.get(card, [])

    def reviews(self, card: CardId) -> list[LogRow]:
        """The rows of one card at which a button was pressed."""
        return [row for row in self.of(card) if row.button]

    def was_set_back(self, card: CardId) -> bool:
        """Whether the card's last change was "Again", or was made by hand."""
        return any(row.button <= AGAIN for row in self.of(card)[-1:])

    def was_failed(self, card: CardId) -> bool:
        """Whether the card's last change was "Again"."""
        return any(row.button == AGAIN for row in self.of(card)[-1:])

    def uncounted(self, card: CardInAnki) -> list[LogRow]:
        """The reviews that the card has lost. A later reset, or a change by hand, is the last word, and leaves none."""
        log, reviews = self.of(card.id), self.reviews(card.id)
        if not (log and log[-1].button):
            return []
        if card.marks.logged is None:
            # Release 1 left no counts. Then the card must be new, which no reviewed card is.
            return reviews[card.reps :] if card.is_new and len(log) == len(reviews) else []
        reps, logged = card.marks.logged
        counted_since = card.reps - reps
        missing = len(reviews) - logged - counted_since
        if missing <= 0 or counted_since < 0:
            return []
        # A reset may set the card's count to 0, and it then says nothing of the reviews before.
        start = reviews[logged - 1] if reps and logged else reviews[logged]
        if any(row.is_reset and row.id > start.id for row in log):
            return []
        if not counted_since and logged and reviews[-2].time < reviews[-1].time == card.review_time:
            return reviews[logged - 1 : -1]  # they are older than the review that the card had when we marked it
        return reviews[logged : logged + missing]


def was_changed_by_us(card: CardInAnki) -> bool:
    """Whether a change of ours may have cost the card a phone's review."""
    return any(each is not None for each in (card.marks.logged, card.marks.placed, card.marks.retired))


def save(col: Collection, cards: list[Card]) -> None:
    """Every card that we change is saved here."""
    log = ReviewLog(col, (card.id for card in cards))
    col.update_cards([mark(card, logged=[card.reps, len(log.reviews(card.id))]) for card in cards])
