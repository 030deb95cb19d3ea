"""Keeps a copy of our marks beside the collection, and puts them back when another add-on has cleared them.

FSRS Helper's "Clear custom data" does that. But a card also loses its marks when it goes back to an earlier version,
by an undo, a backup or a phone's later change. Our change went with them then, so they must stay away.
"""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from anki.cards import Card, CardId
from anki.collection import Collection
from anki.consts import CARD_TYPE_NEW, QUEUE_TYPE_SUSPENDED
from anki.utils import ids2str

from .holdings import rows
from .marks import DROPPED_TAG, HAS_MARKS, RETIRED_TAG, WAITING_TAG, Marks, marks_in, needs_packing, with_marks
from .review_log import ReviewLog
from .stored_files import CardVersion, StoredFile, UnreadableFile
from .undo_steps import undone_with_the_last_step

_FILE = "drillbook-marks.json"
_NOT_YET_SYNCED = -1  # a card's `usn` after a change on this computer
_VERSIONS = f"""SELECT id, mod, reps, queue = {QUEUE_TYPE_SUSPENDED}, CASE odid WHEN 0 THEN did ELSE odid END,
    CASE WHEN type != {CARD_TYPE_NEW} THEN NULL WHEN odid THEN odue ELSE due END,
    CASE WHEN json_valid(data) THEN coalesce(json_extract(data, '$.cd'), '') ELSE '' END FROM cards"""


def keep_marks(col: Collection) -> bool:
    """Restores cleared marks, and brings the copy up to date. Returns whether a card was changed."""
    file = StoredFile(Path(col.path).with_name(_FILE), list[CardVersion])
    copied = {each.id: each for each in file.read()}
    marked = _versions(col, HAS_MARKS)
    unmarked = _versions(col, f"id IN {ids2str(copied.keys() - marked.keys())}").values()
    cards = []
    for now in [*unmarked, *(each for each in marked.values() if needs_packing(each.custom_data))]:
        card = col.get_card(CardId(now.id))
        marks = marks_in(now.custom_data) if now.id in marked else _cleared_marks(col, card, now, copied[now.id])
        if marks != Marks():
            card.custom_data = with_marks(card.custom_data, marks)
            cards.append(card)
    if cards:
        with undone_with_the_last_step(col):
            col.update_cards(cards)
        marked = _versions(col, HAS_MARKS)
    if marked != copied:
        file.write(list(marked.values()))
    return bool(cards)


def keep_marks_quietly(col: Collection) -> bool:
    """For the moments between updates. The next update says what is wrong with the file."""
    with suppress(UnreadableFile, OSError):
        return keep_marks(col)
    return False


def _versions(col: Collection, condition: str) -> dict[int, CardVersion]:
    return {row[0]: CardVersion(*row) for row in rows(col, f"{_VERSIONS} WHERE {condition}")}


def _cleared_marks(col: Collection, card: Card, now: CardVersion, copy: CardVersion) -> Marks:
    """Those of the copy that still hold for a card that has none."""
    has_moved = (now.home, now.position) != (copy.home, copy.position)
    if now.mod < copy.mod or (now.mod == copy.mod and has_moved):  # `mod` counts whole seconds
        return Marks()  # an undo, or a backup
    marks = marks_in(copy.custom_data)
    if card.usn != _NOT_YET_SYNCED:  # so it may be a phone's version
        if has_moved or now.suspended != copy.suspended:
            return Marks()
        if now.reps != copy.reps or any(row.time > copy.mod for row in ReviewLog(col, [card.id]).of(card.id)):
            marks = marks._replace(logged=None)
    # The tags know whether the card has come back or was freed since the copy was made.
    if marks.retired is not None and not any(map(card.note().has_tag, (RETIRED_TAG, DROPPED_TAG))):
        marks = marks._replace(retired=None)
    if marks.waiting and not card.note().has_tag(WAITING_TAG):
        marks = marks._replace(waiting=None)
    return marks
